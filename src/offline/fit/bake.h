/* Turns a clip's cubic tracks into LINEAR ones, or drops its needless keys, within a distance in the world.
 */
#ifndef SNW_FIT_BAKE_H
#define SNW_FIT_BAKE_H

#include "offline/measure/distance.h"
#include "offline/measure/levers.h"

/* It serves all of one model's clips. */
typedef struct snw_baker {
    snw_arena *arena;
    const snw_model *model;
    sinew_bake_options options; /* With the tolerance filled in. */
    bool reduces;               /* Set after snw_baker_init: it drops keys from every track instead. */
    snw_comparison *comparison;
    snw_levers levers;
    struct snw_node_plan *nodes; /* With one more, above those that the clip moves. */
    const sinew_clip_desc *clip;
    struct snw_curve_plan *curves;
} snw_baker;

sinew_status snw_baker_init(snw_baker *baker, const snw_model *model, sinew_bake_options options,
                            snw_arena *arena, sinew_error *error);

/* `*out` has the same tracks in the same order, which live in the baker's arena. `gap` is between the two. */
sinew_status snw_bake_tracks(snw_baker *baker, const sinew_clip_desc *clip, sinew_clip_desc *out,
                             sinew_gap *gap, sinew_error *error);

#endif
