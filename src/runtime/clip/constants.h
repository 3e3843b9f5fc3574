/* The values that a clip holds for its whole length: the rest pose, and the tracks that never move. A lane
 * that does move holds NaN here. */
#ifndef SNW_CLIP_CONSTANTS_H
#define SNW_CLIP_CONSTANTS_H

#include "runtime/pose/pose.h"

#include <string.h>

typedef struct snw_constants {
    uint64_t hash; /* Odd. */
    snw_row_set moving;
    const float *base; /* The rest pose; or, where most rows differ from that, a whole pose of its own. */
    /* The rows that differ from `base`, by rising offset in the pose. */
    const uint32_t *offsets;
    const float *rows;
    uint32_t row_count;
    /* The codec keeps its constants itself, and writes them over `base`. Their rows count as moving. */
    bool only_marks_rows;
} snw_constants;

/* Copies the rows that differ from rest into `arena`. False if that failed. */
bool snw_constants_build(snw_constants *constants, const sinew_rig *rig, const uint32_t *offsets,
                         const float *rows, uint32_t count, snw_arena *arena);

/* Where the value at an offset in the pose is kept. */
const float *snw_constants_find(const snw_constants *constants, uint32_t offset);

#endif
