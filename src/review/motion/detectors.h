/* The detectors behind snw_find_mistakes. Each fills in a mistake whose animation is set already, and returns
 * whether there is one. Those that take a stage look at its current clip. */
#ifndef SNW_MOTION_DETECTORS_H
#define SNW_MOTION_DETECTORS_H

#include "review/motion/summary.h"
#include "runtime/base/map.h"

/* For a caller that has a stage already. `*unchecked` counts the clips that were past its budget. */
sinew_status snw_find_mistakes_on(snw_stage *stage, snw_mistakes *out, uint32_t *unchecked,
                                  sinew_error *error);

bool snw_detect_spikes(snw_stage *stage, snw_mistake *mistake);
bool snw_detect_other_units(const snw_stage *stage, snw_mistake *mistake);
bool snw_detect_other_time_units(const snw_stage *stage, snw_mistake *mistake);

/* duplicates.c: the clips that were seen so far. Start from {0}. */
typedef struct snw_seen_clips {
    snw_map by_targets;
    struct snw_seen_clip *items; /* By animation. */
} snw_seen_clips;

bool snw_detect_duplicate(const snw_stage *stage, snw_seen_clips *seen, snw_mistake *mistake);

#endif
