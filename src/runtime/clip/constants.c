#include "runtime/clip/constants.h"

#include <math.h>

enum {
    ROW_BYTES = SNW_ROW * sizeof(float),
    MOST_SPARE_BYTES = 512 /* What a whole pose, which is quicker to copy, may cost beyond its rows. */
};

bool snw_constants_build(snw_constants *constants, const sinew_rig *rig, const uint32_t *offsets,
                         const float *rows, uint32_t count, snw_arena *arena) {
    const uint64_t hashes[] = {snw_hash(offsets, count * sizeof *offsets),
                               snw_hash(rows, (size_t)count * ROW_BYTES)};
    *constants = (snw_constants){.hash = snw_hash(hashes, sizeof hashes) | 1, .base = rig->rest};
    for (size_t i = 0; i < (size_t)count * SNW_ROW; i++) {
        if (isnan(rows[i])) {
            snw_row_set_add(&constants->moving, offsets[i / SNW_ROW]);
        }
    }
    if (count * (ROW_BYTES + sizeof *offsets) + MOST_SPARE_BYTES < rig->pose_size * sizeof(float)) {
        constants->offsets = SNW_COPY(arena, uint32_t, offsets, count);
        constants->rows = snw_arena_copy(arena, rows, count, ROW_BYTES);
        constants->row_count = count;
        return constants->rows != NULL;
    }
    float *whole = SNW_COPY(arena, float, rig->rest, rig->pose_size);
    for (size_t i = 0; whole && i < count; i++) {
        memcpy(whole + offsets[i], rows + i * SNW_ROW, ROW_BYTES);
    }
    constants->base = whole;
    return whole != NULL;
}

const float *snw_constants_find(const snw_constants *constants, uint32_t offset) {
    static const float unknown[SNW_ROW] = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    if (constants->only_marks_rows && snw_row_set_has(&constants->moving, offset)) {
        return unknown + offset % SNW_ROW;
    }
    for (size_t low = 0, high = constants->row_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (offset < constants->offsets[middle]) {
            high = middle;
        } else if (offset < constants->offsets[middle] + SNW_ROW) {
            return constants->rows + middle * SNW_ROW + offset % SNW_ROW;
        } else {
            low = middle + 1;
        }
    }
    return constants->base + offset;
}
