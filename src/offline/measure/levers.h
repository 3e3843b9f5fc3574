/* How far an error in one value can move a point. */
#ifndef SNW_MEASURE_LEVERS_H
#define SNW_MEASURE_LEVERS_H

#include "offline/measure/model.h"

/* One lever for each of the model's values (see snw_track_values): the most that any point moves in the
 * world, at any time of the clip, for each unit of error in a translation's length, a rotation's radians, a
 * scale's largest component, or a weight. A property's is 1. So a point's error is at most the sum of lever
 * times error over its node, that node's ancestors and its mesh's weights, while the wrong values stay within
 * the range of the right ones.
 *
 * They live in the arena. NULL if it failed. */
const double *snw_levers(const snw_model *model, const sinew_clip_desc *clip, snw_arena *arena);

#endif
