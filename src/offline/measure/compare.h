/* Finds how far two bodies stray while each plays a clip. */
#ifndef SNW_MEASURE_COMPARE_H
#define SNW_MEASURE_COMPARE_H

#include "offline/measure/limb.h"
#include "offline/measure/strays.h"

typedef struct snw_comparer {
    snw_body *bodies;
    snw_arena *arena;
    snw_strays strays;
    snw_limb limb;
    snw_limb alone;                   /* One part, without its ancestors. */
    snw_peak *suspects[SNW_MEASURES]; /* When each part strays farthest by its own tracks. */
    uint64_t budget;
} snw_comparer;

/* The bodies are at rest. `partners` gives each part of the first its part in the second, or SINEW_NONE. */
sinew_status snw_comparer_init(snw_comparer *comparer, snw_body bodies[2], const uint32_t *partners,
                               snw_arena *arena, sinew_error *error);

/* A NULL clip is the rest pose. The gap gets no animation and no names, and its property's path is the first
 * rig's. */
sinew_status snw_compare(snw_comparer *comparer, const sinew_clip *const clips[2], sinew_gap *gap,
                         sinew_error *error);

#endif
