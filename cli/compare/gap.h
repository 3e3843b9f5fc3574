/* What bake and diff share: their tolerance, and how they tell of a gap. */
#ifndef CLI_GAP_H
#define CLI_GAP_H

#include "shell/command.h"
#include "sinew/motion.h"

#define CLI_DEGREES_PER_RADIAN 57.29577951308232

extern const cli_option cli_tolerance_option;

/* A space, and the name in quotes. */
void cli_add_name(snw_text *out, const char *name);

/* `node 5 "gripper"`, or `node 5` where it has no name. */
void cli_add_named(snw_text *out, const char *kind, uint32_t index, const char *name);

/* `0.012 at 1.37 s, on node 5 "gripper"`, and then the animation if it is wanted. */
void cli_add_gap(snw_text *out, const sinew_gap *gap, bool with_animation);

#endif
