/* Turns a clip's cubic tracks into LINEAR ones, within a distance in the world. */
#ifndef SNW_FIT_FLATTEN_H
#define SNW_FIT_FLATTEN_H

#include "offline/measure/compare.h"

/* A boolean steps whatever it declares, so it has no curve. */
bool snw_is_curve(const sinew_rig *rig, const sinew_track *track);

typedef struct snw_flattener {
    snw_body *bodies;
    const sinew_bake_options *options;
    snw_arena *arena;
    struct snw_leverage *levers; /* For each node. Between clips, they are those of the rest pose. */
    snw_comparer comparer;
    const sinew_clip *clip;
    sinew_error *error;
} snw_flattener;

/* `bodies` are two of one rig, at rest. Every failure goes to `error`. */
sinew_status snw_flattener_init(snw_flattener *f, snw_body bodies[2], const sinew_bake_options *options,
                                snw_arena *arena, sinew_error *error);

/* `*out` has the same tracks in the same order, and `gap` is measured on it. */
sinew_status snw_flatten(snw_flattener *f, const sinew_clip *clip, sinew_clip **out, sinew_gap *gap);

#endif
