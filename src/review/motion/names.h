/* What a name suggests. A name may be NULL. */
#ifndef SNW_MOTION_NAMES_H
#define SNW_MOTION_NAMES_H

#include <stdbool.h>

/* A figure of rigid parts has no skin, so only this word in a node's name tells it from a machine. */
bool snw_names_hips(const char *name);

/* "Walk_Loop" and "runcycle" do; "Bicycle" and "Loop_Start" do not. */
bool snw_names_loop(const char *name);

bool snw_names_pose(const char *name);

#endif
