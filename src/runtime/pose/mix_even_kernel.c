/* SNW_MIX_EVEN for rotations and floats, which is most of all mixing. One number weighs each input, so a
 * float needs no division. */
#include "runtime/math/row_lanes.h"
#include "runtime/pose/mix_lanes.h"

/* The characters of one vector. If the jobs run out, the last is repeated. */
typedef struct cursor {
    const float *inputs[SNW_MIX_INPUTS][CHARACTERS];
    float *outputs[CHARACTERS];
    lanes shares[SNW_MIX_INPUTS];
} cursor;

/* By input, and then by job. */
typedef struct shares {
    float of[SNW_MIX_INPUTS][SNW_BATCH];
} shares;

/* All are found before the first is used, which then has no division to wait for. */
SNW_INLINE void find_shares(const snw_mix_job *jobs, size_t job_count, size_t count, shares *out) {
    for (size_t i = 0; i < job_count || i % CHARACTERS; i++) {
        const float *weights = jobs[i < job_count ? i : i - 1].weights;
        float total = FLT_MIN;
        for (size_t k = 0; k < count; k++) {
            total += weights[k];
        }
        for (size_t k = 0; k < count; k++) {
            out->of[k][i] = weights[k] * (1 / total);
        }
    }
}

SNW_INLINE cursor cursor_at(const snw_mix_job *jobs, const shares *all, size_t first, size_t job_count,
                            size_t count) {
    cursor at;
    for (size_t i = 0; i < CHARACTERS; i++) {
        const snw_mix_job *job = &jobs[first + i < job_count ? first + i : first];
        at.outputs[i] = job->output;
        for (size_t k = 0; k < count; k++) {
            at.inputs[k][i] = job->inputs[k];
        }
    }
    for (size_t k = 0; k < count; k++) {
        at.shares[k] = splat_row(all->of[k] + first);
    }
    return at;
}

/* Lanes that the inputs do not cover keep the first's bits. */
SNW_INLINE void sum_rotations(const cursor *at, size_t count, size_t offset, const float *coverage) {
    const lanes4 first = load_rotations(at->inputs[0], offset, SNW_ROW);
    mean sum = mean_start(first, at->shares[0], SNW_UNIT_ROTATION);
    for (size_t k = 1; k < count; k++) {
        sum = mean_add(sum, load_rotations(at->inputs[k], offset, SNW_ROW), at->shares[k], SNW_UNIT_ROTATION);
    }
    if (coverage) {
        const lanes covered = load_row((const float *const[2]){coverage, coverage}, 0);
        sum.value = lanes4_select(lanes_less(lanes_splat(0), covered), sum.value, first);
    }
    store_block(at->outputs, offset, sum.value);
}

/* On differences, so that a value that all agree on keeps its bits. */
SNW_INLINE void mix_floats(const cursor *at, size_t count, size_t offset) {
    const lanes first = load_row(at->inputs[0], offset);
    lanes sum = first;
    for (size_t k = 1; k < count; k++) {
        sum = lanes_fma(lanes_sub(load_row(at->inputs[k], offset), first), at->shares[k], sum);
    }
    store_row(at->outputs, offset, sum);
}

SNW_INLINE void mix_jobs(snw_units units, const snw_mix_job *jobs, size_t job_count, size_t count) {
    const float *coverage = jobs->coverages[0];
    shares all;
    find_shares(jobs, job_count, count, &all);
    for (size_t i = 0; i < job_count; i += CHARACTERS) {
        const cursor at = cursor_at(jobs, &all, i, job_count, count);
        for (size_t unit = 0; unit < units.starts[SNW_UNIT_TRANSLATION]; unit++) {
            const size_t offset = units.offsets[unit];
            for (size_t step = 0; !(units.idle && units.idle & snw_block_bit(offset)) && step < SNW_ROW;
                 step += LANES) {
                sum_rotations(&at, count, offset + step, coverage ? coverage + unit * SNW_ROW + step : NULL);
            }
        }
        for (size_t unit = units.starts[SNW_UNIT_TRANSLATION]; unit < units.starts[SNW_UNIT_HSL]; unit++) {
            for (size_t step = 0; step < SNW_ROW; step += LANES) {
                mix_floats(&at, count, units.offsets[unit] + step);
            }
        }
    }
}

/* In a pass of its own, as the processor overlaps two short chains of operations better than one long one. */
static void normalise_rotations(snw_units units, const snw_mix_job *jobs, size_t count) {
    for (size_t unit = 0; unit < units.starts[SNW_UNIT_TRANSLATION]; unit++) {
        const size_t offset = units.offsets[unit];
        for (size_t i = 0; !(units.idle & snw_block_bit(offset)) && i < count; i += CHARACTERS) {
            float *const outputs[2] = {jobs[i].output, jobs[i + 1 < count ? i + 1 : i].output};
            for (size_t step = 0; step < SNW_ROW; step += LANES) {
                store_block(
                    outputs, offset + step,
                    lanes4_normalise(load_rotations((const float *const *)outputs, offset + step, SNW_ROW)));
            }
        }
    }
}

void SNW_KERNEL(snw_mix_even)(const snw_units *units, const snw_mix *mix, const snw_mix_job *jobs,
                              size_t count) {
    if (mix->input_count == 2) { /* With a constant count, the loop over the inputs unrolls. */
        mix_jobs(*units, jobs, count, 2);
    } else if (mix->input_count == 3) {
        mix_jobs(*units, jobs, count, 3);
    } else {
        mix_jobs(*units, jobs, count, SNW_MIX_INPUTS);
    }
    normalise_rotations(*units, jobs, count);
}
