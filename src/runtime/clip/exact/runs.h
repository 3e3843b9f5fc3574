/* Interpolates a group's runs for a batch of characters whose keys have been found. */
#ifndef SNW_CLIP_EXACT_RUNS_H
#define SNW_CLIP_EXACT_RUNS_H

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

/* sample_runs for a full batch. */
typedef void snw_sample_runs_kernel(const snw_group *group, const snw_batch *batch);
SNW_DECLARE_WIDE_KERNEL(snw_sample_runs_kernel, snw_sample_runs);

#define ROW_VECTORS (LANES < SNW_ROW ? SNW_ROW / LANES : 1)

/* The characters of one vector. */
typedef struct cursor {
    const float *key[CHARACTERS], *next_key[CHARACTERS];
    float *values[CHARACTERS];
    lanes4 to, from; /* Their terms. */
} cursor;

#if LANES > SNW_ROW
SNW_INLINE void scatter_rows(const cursor *at, const snw_scatter *scatter, const lanes *from, size_t rows) {
    rows_scatter_two(at->values[0] + scatter->offset, at->values[1] + scatter->offset, from, rows,
                     scatter->from);
}
#else
SNW_INLINE void scatter_rows(const cursor *at, const snw_scatter *scatter, const lanes *from, size_t rows) {
    float *to = at->values[0] + scatter->offset;
#if LANES == SNW_ROW
    rows_scatter(to, scatter->others ? scatter->others : to, from, rows, scatter->from);
#else
    const float *next = (const float *)from + scatter->from[scatter->targets % 8];
    for (uint32_t targets = scatter->targets; targets; targets >>= 4, next++) {
        for (size_t row = 0; row < rows; row++) {
            memcpy(to + row * SNW_ROW + targets % 8, next + row * SNW_ROW, sizeof *to);
        }
    }
#endif
}
#endif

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

SNW_INLINE lanes4 interpolate_rotations(const cursor *at, size_t offset, size_t width,
                                        sinew_interpolation mode, snw_run_kind kind) {
    if (mode == SINEW_INTERPOLATION_LINEAR) {
        const lanes4 from = load_rotations(at->key, offset, width);
        const lanes4 to = load_rotations(at->next_key, offset, width);
        if (kind == SNW_RUN_ROTATIONS) {
            return slerp_short(from, to, at->from, at->to, false);
        }
        const lanes4 q = slerp_short(from, to, at->from, at->to, true);
        if (kind == SNW_RUN_WIDE_ROTATIONS) { /* Even there, few keys are far apart. */
            const lanes is_wide = lanes_less(lanes_abs(lanes4_dot(from, to)), lanes_splat(1 - SNW_SHORT_ARC));
            return lanes_any(is_wide) ? lanes4_select(is_wide, slerp_wide(from, to, at->to.x), q) : q;
        }
        return q;
    }
    const lanes4 q = {interpolate_floats(at, offset, 4 * width, mode),
                      interpolate_floats(at, offset + width, 4 * width, mode),
                      interpolate_floats(at, offset + 2 * width, 4 * width, mode),
                      interpolate_floats(at, offset + 3 * width, 4 * width, mode)};
    return mode == SINEW_INTERPOLATION_STEP ? q : lanes4_normalise(q);
}

/* How far the sampler is through a group. */
typedef struct progress {
    const snw_run *run;
    const snw_scatter *scatter;
    size_t offset; /* In a record. */
} progress;

SNW_INLINE progress sample_rotations(const cursor *at, progress next, sinew_interpolation mode) {
    const snw_run run = *next.run++;
    const size_t offset = next.offset;
    next.offset += run.width * snw_run_rows(SNW_RUN_ROTATIONS, mode);
    if (!run.scatter_count) {
        const size_t block = next.scatter++->offset;
        for (size_t lane = 0; lane < SNW_ROW; lane += LANES) {
            store_block(at->values, block + lane,
                        interpolate_rotations(at, offset + lane, SNW_ROW, mode, run.kind));
        }
        return next;
    }
    lanes sampled[4 * ROW_VECTORS];
    for (size_t i = 0; i < ROW_VECTORS && (i == 0 || i * LANES < run.width); i++) {
        const lanes4 q = interpolate_rotations(at, offset + i * LANES, run.width, mode, run.kind);
        sampled[i] = q.x;
        sampled[i + ROW_VECTORS] = q.y;
        sampled[i + 2 * ROW_VECTORS] = q.z;
        sampled[i + 3 * ROW_VECTORS] = q.w;
    }
    const snw_scatter *end = next.scatter + run.scatter_count;
    do {
        scatter_rows(at, next.scatter, sampled, 4);
    } while (++next.scatter < end);
    return next;
}

SNW_INLINE bool skip_if_idle(progress *next, snw_idle_blocks idle, sinew_interpolation mode) {
    const snw_scatter *end = next->scatter + (next->run->scatter_count ? next->run->scatter_count : 1);
    for (const snw_scatter *scatter = next->scatter; scatter < end; scatter++) {
        if (!(idle & snw_block_bit(scatter->offset))) {
            return false;
        }
    }
    *next = (progress){next->run + 1, end,
                       next->offset + next->run->width * snw_run_rows(SNW_RUN_ROTATIONS, mode)};
    return true;
}

SNW_INLINE progress sample_floats(const snw_batch *batch, size_t count, progress next,
                                  sinew_interpolation mode) {
    const snw_run run = *next.run++;
    lanes sampled[SNW_BATCH / CHARACTERS][ROW_VECTORS];
    SNW_UNROLL_FULLY
    for (size_t i = 0; i < count; i += CHARACTERS) {
        const cursor at = cursor_at(batch, i, mode);
        for (size_t k = 0; k < ROW_VECTORS; k++) {
            sampled[i / CHARACTERS][k] = interpolate_floats(&at, next.offset + k * LANES, run.width, mode);
        }
    }
    next.offset += run.width * snw_run_rows(SNW_RUN_FLOATS, mode);
    const snw_scatter *end = next.scatter + run.scatter_count;
    do {
        const snw_scatter scatter = *next.scatter;
        SNW_UNROLL_FULLY
        for (size_t i = 0; i < count; i += CHARACTERS) {
            const cursor at = cursor_at(batch, i, SINEW_INTERPOLATION_STEP);
            if (run.scatter_count) {
                scatter_rows(&at, &scatter, sampled[i / CHARACTERS], 1);
            }
            for (size_t k = 0; !run.scatter_count && k < ROW_VECTORS; k++) {
                store_row(at.values, scatter.offset + k * LANES, sampled[i / CHARACTERS][k]);
            }
        }
    } while (++next.scatter < end);
    return next;
}

/* Rotations, which come first, go character by character, so that the terms stay in registers. Floats take
 * little arithmetic, so they go run by run, and each scatter is read once. */
SNW_INLINE void sample_runs(const snw_group *group, const snw_batch *batch, size_t count,
                            sinew_interpolation mode) {
    const progress start = {group->runs, group->scatters, 0};
    const snw_run *floats = group->runs + group->rotation_run_count;
    const snw_run *end = group->runs + group->run_count;
    progress next = start;
    const size_t used = count == 1 ? 1 : batch->count;
    const snw_idle_blocks idle = count == 1 ? 0 : batch->idle;
    for (size_t i = 0; start.run < floats && i < used; i += CHARACTERS) {
        const cursor at = cursor_at(batch, i, mode);
        next = start;
        do {
            if (!SNW_SELDOM(idle != 0) || !skip_if_idle(&next, idle, mode)) {
                next = sample_rotations(&at, next, mode);
            }
        } while (next.run < floats);
    }
    while (next.run < end) {
        next = sample_floats(batch, count, next, mode);
    }
}

#endif
