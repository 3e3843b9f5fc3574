/* The mixing rules of mix.h, over the arithmetic of mix_lanes.h. */
#include "runtime/pose/mix_lanes.h"

SNW_INLINE lanes pull_of(const snw_mix_job *job, size_t k, size_t lane) {
    return lanes_mul(lanes_splat(job->weights[k]), lanes_load(job->coverages[k] + lane));
}

/* One number weighs each input, so a float needs no division. Rotations are left for normalise_rotations. */
SNW_INLINE lanes4 mix_evenly(const snw_mix_job *job, size_t count, const lanes *shares, size_t offset,
                             size_t lane, snw_unit_kind kind) {
    const lanes4 first = load_value(job->inputs[0] + offset, kind);
    mean sum = mean_start(first, shares[0], kind);
    for (size_t k = 1; k < count; k++) {
        const lanes4 value = load_value(job->inputs[k] + offset, kind);
        if (kind == SNW_UNIT_FLOAT) { /* On differences, so that a value that all agree on keeps its bits. */
            sum.value.x = lanes_fma(lanes_sub(value.x, first.x), shares[k], sum.value.x);
        } else {
            sum = mean_add(sum, value, shares[k], kind);
        }
    }
    const lanes4 value = kind == SNW_UNIT_ROTATION ? sum.value : mean_finish(sum, kind);
    if (kind == SNW_UNIT_FLOAT || !job->coverages[0]) {
        return value;
    }
    return select_value(lanes_less(lanes_splat(0), lanes_load(job->coverages[0] + lane)), value, first);
}

/* In a pass of its own, as the processor overlaps two short chains of operations better than one long one. */
static void normalise_rotations(const snw_units *units, const snw_mix_job *jobs, size_t count) {
    for (size_t unit = 0; unit < units->starts[SNW_UNIT_TRANSLATION]; unit++) {
        const size_t offset = units->offsets[unit];
        if (units->idle & snw_block_bit(offset)) {
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            for (size_t step = 0; step < SNW_ROW; step += LANES) {
                float *rotations = jobs[i].output + offset + step;
                lanes4_store(rotations, SNW_ROW, lanes4_normalise(lanes4_load(rotations, SNW_ROW)));
            }
        }
    }
}

SNW_INLINE lanes4 mix_by_lane(const snw_mix *mix, const snw_mix_job *job, size_t offset, size_t lane,
                              snw_unit_kind kind) {
    mean sum;
    if (mix->resumes) {
        sum = (mean){load_value(job->output + offset, kind), lanes_load(job->coverage + lane),
                     lanes_load(job->heaviest + lane)};
    } else {
        const lanes pull = pull_of(job, 0, lane);
        sum = mean_start(load_value(job->inputs[0] + offset, kind),
                         mix->rule == SNW_MIX_OVER ? lanes_fnma(pull_of(job, 1, lane), pull, pull) : pull,
                         kind);
    }
    for (size_t k = !mix->resumes; k < mix->input_count; k++) {
        sum = mean_add(sum, load_value(job->inputs[k] + offset, kind), pull_of(job, k, lane), kind);
    }
    lanes coverage = sum.total;
    if (mix->is_partial) {
        lanes_store(job->heaviest + lane, sum.heaviest);
    } else if (!mix->keeps_total) {
        coverage = lanes_min(lanes_mul(coverage, lanes_splat(job->factor)), lanes_splat(1));
        coverage = mix->mask ? lanes_mul(coverage, lanes_load(mix->mask + lane)) : coverage;
    }
    lanes_store(job->coverage + lane, coverage);
    return mix->is_partial ? sum.value : mean_finish(sum, kind);
}

SNW_INLINE lanes4 add(const snw_mix *mix, const snw_mix_job *job, size_t offset, size_t lane,
                      snw_unit_kind kind) {
    lanes4 value = load_value(job->inputs[0] + offset, kind);
    if (job->coverages[0]) {
        value = fill_with_rest(value, pull_of(job, 0, lane), load_value(mix->rest + offset, kind), kind);
    }
    if (mix->input_count > 1) {
        value = add_difference(
            value, load_value(job->inputs[1] + offset, kind), load_value(mix->reference + offset, kind),
            job->coverages[1] ? pull_of(job, 1, lane) : lanes_splat(job->weights[1]), kind);
    }
    return value;
}

/* The units from `first` up to `end`. `count` is that of an even mix's inputs. */
SNW_INLINE void mix_units(const snw_units *units, size_t first, size_t end, const snw_mix *mix,
                          const snw_mix_job *job, const lanes *shares, snw_mix_rule rule, size_t count,
                          snw_unit_kind kind) {
    const uint32_t *offsets = units->offsets;
    const snw_idle_blocks idle = kind == SNW_UNIT_ROTATION ? units->idle : 0;
    for (size_t unit = first; unit < end; unit++) {
        if (SNW_SELDOM(idle != 0) && idle & snw_block_bit(offsets[unit])) {
            continue;
        }
        for (size_t step = 0; step < SNW_ROW; step += LANES) {
            const size_t offset = offsets[unit] + step;
            const size_t lane = unit * SNW_ROW + step;
            const lanes4 value = rule == SNW_MIX_EVEN  ? mix_evenly(job, count, shares, offset, lane, kind)
                                 : rule == SNW_MIX_ADD ? add(mix, job, offset, lane, kind)
                                                       : mix_by_lane(mix, job, offset, lane, kind);
            store_value(job->output + offset, value, kind);
        }
    }
}

/* Few poses have colours or booleans, so one copy of this serves every rule. */
static void mix_other_units(const snw_units *units, const snw_mix *mix, const snw_mix_job *job,
                            const lanes *shares) {
    for (snw_unit_kind kind = SNW_UNIT_HSL; kind < SNW_UNIT_KINDS; kind++) {
        mix_units(units, units->starts[kind], units->starts[kind + 1], mix, job, shares, mix->rule,
                  mix->input_count, kind);
    }
}

SNW_INLINE void mix_jobs(const snw_units *units, const snw_mix *given, const snw_mix_job *jobs,
                         size_t job_count, snw_mix_rule rule, size_t count) {
    const snw_mix mix = *given;
    const uint32_t *starts = units->starts;
    for (size_t i = 0; i < job_count; i++) {
        snw_mix_job job; /* A copy, which the compiler knows that no store changes. */
        float total = FLT_MIN;
        if (rule == SNW_MIX_EVEN) {
            job.output = jobs[i].output;
            job.coverages[0] = jobs[i].coverages[0];
            job.inputs[0] = jobs[i].inputs[0];
        } else {
            job = jobs[i];
        }
        for (size_t k = 0; rule == SNW_MIX_EVEN && k < count; k++) {
            job.inputs[k] = jobs[i].inputs[k];
            total += jobs[i].weights[k];
        }
        lanes shares[SNW_MIX_INPUTS];
        for (size_t k = 0; k < SNW_MIX_INPUTS; k++) {
            shares[k] = lanes_splat(rule == SNW_MIX_EVEN && k < count ? jobs[i].weights[k] * (1 / total) : 0);
        }
        mix_units(units, 0, starts[SNW_UNIT_TRANSLATION], &mix, &job, shares, rule, count, SNW_UNIT_ROTATION);
        if (rule == SNW_MIX_ADD) {
            mix_units(units, starts[SNW_UNIT_TRANSLATION], starts[SNW_UNIT_SCALE], &mix, &job, shares, rule,
                      count, SNW_UNIT_FLOAT);
            mix_units(units, starts[SNW_UNIT_SCALE], starts[SNW_UNIT_FLOAT], &mix, &job, shares, rule, count,
                      SNW_UNIT_SCALE);
        }
        mix_units(units, starts[rule == SNW_MIX_ADD ? SNW_UNIT_FLOAT : SNW_UNIT_TRANSLATION],
                  starts[SNW_UNIT_HSL], &mix, &job, shares, rule, count, SNW_UNIT_FLOAT);
        if (SNW_SELDOM(starts[SNW_UNIT_HSL] < starts[SNW_UNIT_KINDS])) {
            mix_other_units(units, given, &jobs[i],
                            (const lanes[]){shares[0], shares[1], shares[2], shares[3]});
        }
    }
}

void SNW_KERNEL(snw_mix)(const snw_units *units, const snw_mix *mix, const snw_mix_job *jobs, size_t count) {
    if (mix->rule == SNW_MIX_ADD) {
        mix_jobs(units, mix, jobs, count, SNW_MIX_ADD, 0);
    } else if (mix->rule != SNW_MIX_EVEN) {
        mix_jobs(units, mix, jobs, count, SNW_MIX_MEAN, 0);
    } else if (mix->input_count == 2) { /* With a constant count, the loop over the inputs unrolls. */
        mix_jobs(units, mix, jobs, count, SNW_MIX_EVEN, 2);
    } else if (mix->input_count == 3) {
        mix_jobs(units, mix, jobs, count, SNW_MIX_EVEN, 3);
    } else {
        mix_jobs(units, mix, jobs, count, SNW_MIX_EVEN, SNW_MIX_INPUTS);
    }
    if (mix->rule == SNW_MIX_EVEN) {
        normalise_rotations(units, jobs, count);
    }
}
