/* Turns a clip's cubic tracks into LINEAR ones, within a distance in the world. */
#ifndef SNW_FIT_BAKE_H
#define SNW_FIT_BAKE_H

#include "offline/measure/distance.h"

/* A boolean steps whatever it declares, so it has no curve. */
bool snw_is_curve(const sinew_rig *rig, const sinew_track *track);

/* `comparison` is of the model with itself. `*out` has the same tracks in the same order; they and their new
 * keys live in the arena. `gap` is between the two. */
sinew_status snw_bake_tracks(const snw_model *model, snw_comparison *comparison, const sinew_clip_desc *clip,
                             const sinew_bake_options *options, snw_arena *arena, sinew_clip_desc *out,
                             sinew_gap *gap, sinew_error *error);

#endif
