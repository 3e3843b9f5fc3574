/* Turns a clip's cubic tracks into LINEAR ones, within a distance in the world. */
#ifndef SNW_MEASURE_FLATTEN_H
#define SNW_MEASURE_FLATTEN_H

#include "measure/body.h"

/* A boolean steps whatever it declares, so it has no curve. */
bool snw_is_curve(const sinew_rig *rig, const sinew_track *track);

/* `bodies` are two of the clip's rig, and `arena` gives the allocator and the limit. `*out` has the same
 * tracks in the same order, and `gap` is measured on it. */
sinew_status snw_flatten(snw_body bodies[2], const sinew_clip *clip, const sinew_bake_options *options,
                         const snw_arena *arena, sinew_clip **out, sinew_gap *gap, sinew_error *error);

#endif
