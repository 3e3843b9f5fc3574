/* Interpolates one run between two keys. */
#ifndef SNW_CLIP_EXACT_INTERPOLATE_LANES_H
#define SNW_CLIP_EXACT_INTERPOLATE_LANES_H

#include "runtime/clip/exact/layout.h"
#include "runtime/math/row_lanes.h"
#include "runtime/math/slerp_lanes.h"

/* Where each character stands in one group. */
typedef struct snw_batch {
    /* LINEAR: short_arc_weight of u, and of 1 - u. CUBICSPLINE: the Hermite basis. */
    _Alignas(32) float terms[8][SNW_BATCH];
    const float *keys[SNW_BATCH], *next_keys[SNW_BATCH];
    float *values[SNW_BATCH]; /* Of its pose. */
    size_t count;             /* Any after these repeat the last. */
    snw_idle_blocks idle;
} snw_batch;

/* The characters of one vector. */
typedef struct cursor {
    const float *key[CHARACTERS], *next_key[CHARACTERS];
    float *values[CHARACTERS];
    lanes4 to, from; /* Their terms. */
} cursor;

SNW_INLINE lanes4 load_terms(const snw_batch *batch, size_t first, size_t i) {
    return (lanes4){splat_row(batch->terms[first] + i), splat_row(batch->terms[first + 1] + i),
                    splat_row(batch->terms[first + 2] + i), splat_row(batch->terms[first + 3] + i)};
}

SNW_INLINE cursor cursor_at(const snw_batch *batch, size_t i, sinew_interpolation mode) {
    cursor at = {0};
    for (size_t k = 0; k < CHARACTERS; k++) {
        at.key[k] = batch->keys[i + k];
        at.next_key[k] = batch->next_keys[i + k];
        at.values[k] = batch->values[i + k];
    }
    if (mode != SINEW_INTERPOLATION_STEP) {
        at.to = load_terms(batch, 0, i);
    }
    if (mode == SINEW_INTERPOLATION_LINEAR) {
        at.from = load_terms(batch, 4, i);
    }
    return at;
}

/* Written on differences, so that a value that holds, and one on its key, keep their bits. A cubic's value
 * and out-tangent are `stride` and twice `stride` floats after its in-tangent. */
SNW_INLINE lanes interpolate_floats(const cursor *at, size_t offset, size_t stride,
                                    sinew_interpolation mode) {
    if (mode == SINEW_INTERPOLATION_STEP) {
        return load_row(at->key, offset);
    }
    if (mode == SINEW_INTERPOLATION_LINEAR) {
        const lanes from = load_row(at->key, offset);
        return lanes_fma(lanes_sub(load_row(at->next_key, offset), from), at->to.x, from);
    }
    const lanes from = load_row(at->key, offset + stride);
    const lanes bend = lanes_fma(load_row(at->key, offset + 2 * stride), at->to.y,
                                 lanes_mul(load_row(at->next_key, offset), at->to.z));
    return lanes_add(from,
                     lanes_fma(lanes_sub(load_row(at->next_key, offset + stride), from), at->to.x, bend));
}

/* A mask over the lanes from `lane` on. Those past the run hold whatever follows it in the record. */
SNW_INLINE lanes is_in_run(size_t lane, size_t width) {
    static const float numbers[SNW_ROW] = {0, 1, 2, 3, 4, 5, 6, 7};
    return lanes_less(load_row((const float *const[2]){numbers, numbers}, lane),
                      lanes_splat((float)(int)width));
}

/* The lanes from `lane` on, of the run at `offset`. */
SNW_INLINE lanes4 interpolate_rotations(const cursor *at, size_t offset, size_t lane, size_t width,
                                        sinew_interpolation mode, snw_run_kind kind) {
    offset += lane;
    if (mode == SINEW_INTERPOLATION_LINEAR) {
        const lanes4 from = load_rotations(at->key, offset, width);
        const lanes4 to = load_rotations(at->next_key, offset, width);
        if (kind == SNW_RUN_WIDE_ROTATIONS) { /* Even there, few keys are far apart or of opposite signs. */
            const lanes limit =
                lanes_select(is_in_run(lane, width), lanes_splat(SNW_SHORT_ARC), lanes_splat(INFINITY));
            const lanes is_wide = lanes_less(limit, one_minus_dot(from, to));
            if (SNW_SELDOM(lanes_any(is_wide))) {
                return lanes4_select(is_wide, slerp_wide(from, to, at->to.x),
                                     slerp_short(from, to, at->from, at->to, false));
            }
        }
        return slerp_short(from, to, at->from, at->to, kind == SNW_RUN_FLIPPING_ROTATIONS);
    }
    const lanes4 q = {interpolate_floats(at, offset, 4 * width, mode),
                      interpolate_floats(at, offset + width, 4 * width, mode),
                      interpolate_floats(at, offset + 2 * width, 4 * width, mode),
                      interpolate_floats(at, offset + 3 * width, 4 * width, mode)};
    return mode == SINEW_INTERPOLATION_STEP ? q : lanes4_normalise(q);
}

#endif
