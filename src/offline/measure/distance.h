/* The distance between two motions: the farthest apart that they put any point of a node in world space, at
 * any time. docs/baking.md defines it.
 *
 *     snw_model_init(&model, &arena, asset, NULL, error);
 *     snw_comparison_create(&model, &model, NULL, &arena, &comparison, error);
 *     snw_is_within(comparison, &source, &compressed, 0.001, &within, error);    for each clip
 *
 * Tracks have their `width` filled in, and are valid for their model's rig. */
#ifndef SNW_MEASURE_DISTANCE_H
#define SNW_MEASURE_DISTANCE_H

#include "offline/measure/model.h"
#include "sinew/motion.h"

/* Two models with their targets paired, and working memory. It serves any number of clips on one thread. */
typedef struct snw_comparison snw_comparison;

/* `partners` gives each target of the first model its own target in the second, or SINEW_NONE. NULL pairs
 * them by index. The comparison lives and grows in the arena, and borrows the models. */
sinew_status snw_comparison_create(const snw_model *first, const snw_model *second, const uint32_t *partners,
                                   snw_arena *arena, snw_comparison **out, sinew_error *error);

typedef struct snw_measure_options {
    double tolerance;  /* The search goes on until the distance is above this, or the bound is not. */
    bool only_verdict; /* It stops there, and does not narrow the bound to the distance. */
    bool angle;        /* It finds the gap's angle too. */
    /* If not NULL, the work that it may do, which it takes away: about a microsecond each. Otherwise the
     * limit grows with the input, and is far above what real files need. */
    uint64_t *budget;
    bool may_give_up; /* The caller can do without a verdict, so a small clip gets only a small budget. */
} snw_measure_options;

/* How far apart two sets of tracks are, where and when. One without tracks is the rest pose. The gap gets no
 * animation and no names, and its property's path is the first rig's. */
sinew_status snw_measure(snw_comparison *comparison, const sinew_clip_desc *first,
                         const sinew_clip_desc *second, const snw_measure_options *options, sinew_gap *gap,
                         sinew_error *error);

/* The work that the last such call did, in the units of its budget. */
uint64_t snw_last_measure_work(const snw_comparison *comparison);

/* The distance at `steps` + 1 even times from 0 to `end`. */
sinew_status snw_sample_distance(snw_comparison *comparison, const sinew_clip_desc *first,
                                 const sinew_clip_desc *second, double end, uint32_t steps, float *distances,
                                 sinew_error *error);

/* True only if they are within the tolerance at every time. */
static inline sinew_status snw_is_within(snw_comparison *comparison, const sinew_clip_desc *first,
                                         const sinew_clip_desc *second, double tolerance, bool *within,
                                         sinew_error *error) {
    sinew_gap gap = {0};
    const snw_measure_options options = {.tolerance = tolerance, .only_verdict = true};
    const sinew_status status = snw_measure(comparison, first, second, &options, &gap, error);
    *within = status == SINEW_OK && gap.bound <= tolerance;
    return status;
}

#define SNW_NO_GAP ((sinew_gap){.animation = SINEW_NONE, .node = SINEW_NONE})

/* Makes `worst` the worse of the two, in distance, bound and angle. */
void snw_gap_merge(sinew_gap *worst, const sinew_gap *other);

/* Copies the names of the gap's animation and node, and its property's path, into `arena`. */
void snw_gap_name(sinew_gap *gap, snw_arena *arena, const sinew_asset *asset);

#endif
