/* Writes a group's runs into the poses of a batch of characters whose keys have been found. */
#ifndef SNW_CLIP_EXACT_RUNS_H
#define SNW_CLIP_EXACT_RUNS_H

#include "runtime/clip/exact/interpolate_lanes.h"

/* sample_runs for a full batch. */
typedef void snw_sample_runs_kernel(const snw_group *group, const snw_batch *batch);
SNW_DECLARE_WIDE_KERNEL(snw_sample_runs_kernel, snw_sample_runs);

#define ROW_VECTORS (LANES < SNW_ROW ? SNW_ROW / LANES : 1)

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

/* How far the sampler is through a group. */
typedef struct progress {
    const snw_run *run;
    const snw_scatter *scatter;
    size_t offset; /* In a record. */
} progress;

SNW_INLINE progress after_rotations(progress at, sinew_interpolation mode) {
    return (progress){at.run + 1, at.scatter + (at.run->scatter_count ? at.run->scatter_count : 1),
                      at.offset + at.run->width * snw_run_rows(SNW_RUN_ROTATIONS, mode)};
}

SNW_INLINE void sample_rotations(const cursor *at, snw_run run, const snw_scatter *scatter, size_t offset,
                                 sinew_interpolation mode) {
    if (!run.scatter_count) {
        const size_t block = scatter->offset;
        for (size_t lane = 0; lane < SNW_ROW; lane += LANES) {
            store_block(at->values, block + lane,
                        interpolate_rotations(at, offset, lane, SNW_ROW, mode, run.kind));
        }
        return;
    }
    lanes sampled[4 * ROW_VECTORS];
    for (size_t i = 0; i < ROW_VECTORS && (i == 0 || i * LANES < run.width); i++) {
        const lanes4 q = interpolate_rotations(at, offset, i * LANES, run.width, mode, run.kind);
        sampled[i] = q.x;
        sampled[i + ROW_VECTORS] = q.y;
        sampled[i + 2 * ROW_VECTORS] = q.z;
        sampled[i + 3 * ROW_VECTORS] = q.w;
    }
    const snw_scatter *end = scatter + run.scatter_count;
    do {
        scatter_rows(at, scatter, sampled, 4);
    } while (++scatter < end);
}

SNW_INLINE bool is_idle(progress at, snw_idle_blocks idle) {
    const snw_scatter *end = after_rotations(at, SINEW_INTERPOLATION_STEP).scatter;
    while (at.scatter < end && idle & snw_block_bit(at.scatter->offset)) {
        at.scatter++;
    }
    return at.scatter == end;
}

SNW_INLINE bool has_one_target(snw_scatter scatter) {
    return scatter.targets < 16;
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
        if (LANES == SNW_ROW && count > 1 && has_one_target(scatter)) { /* A copy beats a shuffle. */
            const float *from = (const float *)sampled + next.scatter->from[scatter.targets % 8];
            SNW_UNROLL_FULLY
            for (size_t i = 0; i < count; i++) {
                memcpy(batch->values[i] + scatter.offset + scatter.targets % 8, from + i * SNW_ROW,
                       sizeof *from);
            }
            continue;
        }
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

#if LANES > SNW_ROW
/* Character by character, so that the terms stay in registers. */
SNW_INLINE progress sample_all_rotations(const snw_group *group, const snw_batch *batch, size_t count,
                                         snw_idle_blocks idle, sinew_interpolation mode) {
    const progress start = {group->runs, group->scatters, 0};
    const snw_run *end = group->runs + group->rotation_run_count;
    progress next = start;
    for (size_t i = 0; start.run < end && i < count; i += CHARACTERS) {
        const cursor at = cursor_at(batch, i, mode);
        for (next = start; next.run < end; next = after_rotations(next, mode)) {
            if (!SNW_SELDOM(idle != 0) || !is_idle(next, idle)) {
                sample_rotations(&at, *next.run, next.scatter, next.offset, mode);
            }
        }
    }
    return next;
}
#else
/* With its keys at one run and its values at one block, so that each row is at a constant offset. */
SNW_INLINE cursor cursor_in_run(const snw_batch *batch, size_t i, size_t run, size_t block,
                                sinew_interpolation mode) {
    cursor at = cursor_at(batch, i, mode);
    at.key[0] += run;
    at.next_key[0] += run;
    at.values[0] += block;
    return at;
}

/* For a run whose lanes are the first of one block, and so need no shuffle. */
SNW_INLINE void sample_block_start(const cursor *at, snw_run run, const float *others,
                                   sinew_interpolation mode) {
    for (size_t lane = 0; lane < SNW_ROW && (lane == 0 || lane < run.width); lane += LANES) {
        const lanes4 q = interpolate_rotations(at, 0, lane, run.width, mode, run.kind);
        store_block(at->values, lane,
                    lanes4_select(is_in_run(lane, run.width), q, lanes4_load(others + lane, SNW_ROW)));
    }
}

/* Each shape of run has its own loop, which need not test for the others. */
SNW_INLINE void sample_for_each(const snw_batch *batch, size_t count, progress next, uint8_t kind,
                                sinew_interpolation mode) {
    const snw_run run = {kind, next.run->width, next.run->scatter_count};
    const snw_scatter first = *next.scatter;
    if (!run.scatter_count) {
        for (size_t i = 0; i < count; i++) {
            const cursor at = cursor_in_run(batch, i, next.offset, first.offset, mode);
            sample_rotations(&at, run, &(snw_scatter){0}, 0, mode);
        }
    } else if (first.others && next.scatter->from[run.width - 1] == run.width - 1) {
        for (size_t i = 0; i < count; i++) {
            const cursor at = cursor_in_run(batch, i, next.offset, first.offset, mode);
            sample_block_start(&at, run, first.others, mode);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            const cursor at = cursor_in_run(batch, i, next.offset, 0, mode);
            sample_rotations(&at, run, next.scatter, 0, mode);
        }
    }
}

/* Run by run, as these widths have too few registers to hold a character's terms. */
SNW_INLINE progress sample_all_rotations(const snw_group *group, const snw_batch *batch, size_t count,
                                         snw_idle_blocks idle, sinew_interpolation mode) {
    progress next = {group->runs, group->scatters, 0};
    for (; next.run < group->runs + group->rotation_run_count; next = after_rotations(next, mode)) {
        if (SNW_SELDOM(idle != 0) && is_idle(next, idle)) {
            continue;
        }
        if (mode != SINEW_INTERPOLATION_LINEAR || next.run->kind == SNW_RUN_ROTATIONS) {
            sample_for_each(batch, count, next, SNW_RUN_ROTATIONS, mode);
        } else if (next.run->kind == SNW_RUN_FLIPPING_ROTATIONS) {
            sample_for_each(batch, count, next, SNW_RUN_FLIPPING_ROTATIONS, mode);
        } else {
            sample_for_each(batch, count, next, SNW_RUN_WIDE_ROTATIONS, mode);
        }
    }
    return next;
}
#endif

/* Floats take little arithmetic, so they go run by run, and each scatter is read once. */
SNW_INLINE void sample_runs(const snw_group *group, const snw_batch *batch, size_t count,
                            sinew_interpolation mode) {
    const snw_run *end = group->runs + group->run_count;
    progress next =
        sample_all_rotations(group, batch, count == 1 ? 1 : batch->count, count == 1 ? 0 : batch->idle, mode);
    while (next.run < end) {
        next = sample_floats(batch, count, next, mode);
    }
}

#endif
