/* Mixing poses, for graphs and for the public pose operations alike.
 *
 * Mixing goes unit by unit. A unit is one row of a pose, or for rotations and hues one block of four rows. A
 * lane array has a row for each unit, and holds something that varies by target, such as a mask. */
#ifndef SNW_POSE_MIX_H
#define SNW_POSE_MIX_H

#include "runtime/pose/pose.h"

/* In the order of a pose's regions. */
typedef enum snw_unit_kind {
    SNW_UNIT_ROTATION,
    SNW_UNIT_TRANSLATION,
    SNW_UNIT_SCALE,
    SNW_UNIT_FLOAT,
    SNW_UNIT_HSL,
    SNW_UNIT_OKLCH,
    SNW_UNIT_BOOL,
    SNW_UNIT_KINDS
} snw_unit_kind;

/* Those of kind k are numbered from starts[k] up to starts[k + 1]. */
typedef struct snw_units {
    const uint32_t *offsets; /* In the pose. */
    uint32_t starts[SNW_UNIT_KINDS + 1];
    snw_idle_blocks idle;
} snw_units;

static inline uint32_t snw_unit_rows(snw_unit_kind kind) {
    return kind == SNW_UNIT_ROTATION || kind == SNW_UNIT_HSL || kind == SNW_UNIT_OKLCH ? 4 : 1;
}

/* Where a kind's region starts in a pose; for SNW_UNIT_KINDS, the pose's size. */
static inline uint32_t snw_region_start(const sinew_rig *rig, snw_unit_kind kind) {
    const uint32_t starts[] = {0,        rig->translations, rig->scales,   rig->floats,
                               rig->hsl, rig->oklch,        rig->booleans, rig->pose_size};
    return starts[kind];
}

/* Weights that sum to 1 may leave this much uncovered, which is not worth a mix. */
#define SNW_UNCOVERED_ROUNDING 2e-7F

enum {
    SNW_MIX_INPUTS = 4
};

typedef enum snw_mix_rule {
    SNW_MIX_EVEN, /* The weighted mean, of inputs that all cover the lanes that the first does. */
    SNW_MIX_MEAN, /* The mean by weight times coverage, lane by lane. */
    SNW_MIX_OVER, /* The second input over the first. */
    SNW_MIX_ADD /* The first, filled up with rest; plus the second's difference from `reference`, if there is
                   one. */
} snw_mix_rule;

/* What is the same for all the characters of a batch. */
typedef struct snw_mix {
    snw_mix_rule rule;
    uint32_t input_count;
    bool resumes;     /* MEAN: the output holds an unfinished mean, to add to. */
    bool is_partial;  /* MEAN: it leaves one, whose coverage is the total so far. */
    bool keeps_total; /* MEAN: the coverage is the total, for the caller to scale. */
    /* MEAN and OVER: a rotation that no input covers is their mean by weight, as model space depends on it.
     * Otherwise it is zeros. */
    bool mixes_uncovered;
    const float *mask; /* MEAN and OVER: a lane array that scales the coverage; or NULL. */
    const float *rest, *reference;
} snw_mix;

/* One character's part. The output may be an input. */
typedef struct snw_mix_job {
    const float *inputs[SNW_MIX_INPUTS];
    const float *coverages[SNW_MIX_INPUTS]; /* Lane arrays. NULL, for EVEN and ADD only: all 1. */
    float weights[SNW_MIX_INPUTS];
    float factor; /* MEAN: the coverage is the total times this, up to 1. */
    float *output;
    float *coverage,
        *heaviest; /* Lane arrays for MEAN and OVER to write; the second serves an unfinished mean. */
} snw_mix_job;

typedef void snw_mix_kernel(const snw_units *units, const snw_mix *mix, const snw_mix_job *jobs,
                            size_t count);
SNW_DECLARE_KERNEL(snw_mix_kernel, snw_mix);
SNW_DECLARE_WIDE_KERNEL(snw_mix_kernel, snw_mix_even);

/* An even mix has at least two inputs, and its jobs share one coverage. */
static inline void snw_mix_poses(sinew_simd simd, const snw_units *units, const snw_mix *mix,
                                 const snw_mix_job *jobs, size_t count) {
    if (mix->rule == SNW_MIX_EVEN) {
        SNW_DISPATCH_WIDE(simd, snw_mix_even)(units, mix, jobs, count);
    }
    if (mix->rule != SNW_MIX_EVEN || units->starts[SNW_UNIT_HSL] < units->starts[SNW_UNIT_KINDS]) {
        SNW_DISPATCH(simd, snw_mix)(units, mix, jobs, count);
    }
}

#endif
