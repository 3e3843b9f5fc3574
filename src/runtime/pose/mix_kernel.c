/* The mixing rules of mix.h, over the arithmetic of mix_lanes.h. Of an even mix, this does only the colours
 * and booleans. */
#include "runtime/pose/mix_lanes.h"

SNW_INLINE lanes pull_of(const snw_mix_job *job, size_t k, size_t lane) {
    return lanes_mul(lanes_splat(job->weights[k]), lanes_load(job->coverages[k] + lane));
}

/* Whatever the inputs cover. */
SNW_INLINE lanes4 mean_by_weight(const snw_mix *mix, const snw_mix_job *job, size_t offset,
                                 snw_unit_kind kind) {
    float total = FLT_MIN;
    for (size_t k = 0; k < mix->input_count; k++) {
        total += job->weights[k];
    }
    mean sum = mean_start(load_value(job->inputs[0] + offset, kind),
                          lanes_splat(job->weights[0] * (1 / total)), kind);
    for (size_t k = 1; k < mix->input_count; k++) {
        sum = mean_add(sum, load_value(job->inputs[k] + offset, kind),
                       lanes_splat(job->weights[k] * (1 / total)), kind);
    }
    return mean_finish(sum, kind);
}

SNW_INLINE lanes4 mix_evenly(const snw_mix *mix, const snw_mix_job *job, size_t offset, size_t lane,
                             snw_unit_kind kind) {
    const lanes4 first = load_value(job->inputs[0] + offset, kind);
    const lanes4 value = mean_by_weight(mix, job, offset, kind);
    return job->coverages[0]
               ? lanes4_select(lanes_less(lanes_splat(0), lanes_load(job->coverages[0] + lane)), value, first)
               : value;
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
    if (kind == SNW_UNIT_ROTATION && SNW_SELDOM(mix->mixes_uncovered) && !mix->is_partial) {
        sum.value = lanes4_select(lanes_less(lanes_splat(0), sum.total), sum.value,
                                  mean_by_weight(mix, job, offset, kind));
    }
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

/* The units from `first` up to `end`. */
SNW_INLINE void mix_units(const snw_units *units, size_t first, size_t end, const snw_mix *mix,
                          const snw_mix_job *job, snw_mix_rule rule, snw_unit_kind kind) {
    const uint32_t *offsets = units->offsets;
    const snw_idle_blocks idle = kind == SNW_UNIT_ROTATION ? units->idle : 0;
    for (size_t unit = first; unit < end; unit++) {
        if (SNW_SELDOM(idle != 0) && idle & snw_block_bit(offsets[unit])) {
            continue;
        }
        for (size_t step = 0; step < SNW_ROW; step += LANES) {
            const size_t offset = offsets[unit] + step;
            const size_t lane = unit * SNW_ROW + step;
            const lanes4 value = rule == SNW_MIX_EVEN  ? mix_evenly(mix, job, offset, lane, kind)
                                 : rule == SNW_MIX_ADD ? add(mix, job, offset, lane, kind)
                                                       : mix_by_lane(mix, job, offset, lane, kind);
            store_value(job->output + offset, value, kind);
        }
    }
}

/* Few poses have colours or booleans, so one copy of this serves every rule. */
static void mix_other_units(const snw_units *units, const snw_mix *mix, const snw_mix_job *job) {
    for (snw_unit_kind kind = SNW_UNIT_HSL; kind < SNW_UNIT_KINDS; kind++) {
        mix_units(units, units->starts[kind], units->starts[kind + 1], mix, job, mix->rule, kind);
    }
}

/* It takes copies, which the compiler knows that no store changes. */
SNW_INLINE void mix_job(const snw_units *units, snw_mix mix, snw_mix_job job, snw_mix_rule rule) {
    const uint32_t *starts = units->starts;
    mix_units(units, 0, starts[SNW_UNIT_TRANSLATION], &mix, &job, rule, SNW_UNIT_ROTATION);
    if (rule == SNW_MIX_ADD) {
        mix_units(units, starts[SNW_UNIT_TRANSLATION], starts[SNW_UNIT_SCALE], &mix, &job, rule,
                  SNW_UNIT_FLOAT);
        mix_units(units, starts[SNW_UNIT_SCALE], starts[SNW_UNIT_FLOAT], &mix, &job, rule, SNW_UNIT_SCALE);
    }
    mix_units(units, starts[rule == SNW_MIX_ADD ? SNW_UNIT_FLOAT : SNW_UNIT_TRANSLATION],
              starts[SNW_UNIT_HSL], &mix, &job, rule, SNW_UNIT_FLOAT);
}

void SNW_KERNEL(snw_mix)(const snw_units *units, const snw_mix *mix, const snw_mix_job *jobs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (mix->rule == SNW_MIX_ADD) {
            mix_job(units, *mix, jobs[i], SNW_MIX_ADD);
        } else if (mix->rule != SNW_MIX_EVEN) {
            mix_job(units, *mix, jobs[i], SNW_MIX_MEAN);
        }
        if (SNW_SELDOM(units->starts[SNW_UNIT_HSL] < units->starts[SNW_UNIT_KINDS])) {
            mix_other_units(units, mix, &jobs[i]);
        }
    }
}
