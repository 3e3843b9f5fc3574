/* Root motion of one clip, in double precision.
 *
 * F(t) is the chosen part of the node's motion since time 0, as a rigid move of the scene: a turn about the
 * vertical through the node, and a shift. The pose keeps inverse(F(t)) times the motion, so F(t) times the
 * pose is the clip as it was authored. */
#ifndef SNW_CLIP_ROOT_MOTION_H
#define SNW_CLIP_ROOT_MOTION_H

#include "runtime/clip/clip.h"
#include "sinew/graph.h"

/* A turn about Y, and then a shift. */
typedef struct snw_rigid {
    double shift[3];
    double yaw;
} snw_rigid;

typedef struct snw_root_path snw_root_path;

/* NULL if the clip drives neither the node nor an ancestor, or if the arena failed. */
const snw_root_path *snw_root_path_plan(const sinew_clip *clip, sinew_root_motion motion, snw_arena *arena);

/* Whether the clip drives an ancestor. Taking the motion out then drives the node, with tracks or without. */
bool snw_root_is_carried(const snw_root_path *path);

/* The step from one time to another, across `loops` ends of the clip (negative in reverse). Its yaw is within
 * half a turn of 0. */
snw_rigid snw_root_step(const snw_root_path *path, double from, double loops, double to);

/* Takes the motion out of a pose's values, which are the clip's at `seconds`. */
void snw_root_remove(const snw_root_path *path, double seconds, float *values);

#endif
