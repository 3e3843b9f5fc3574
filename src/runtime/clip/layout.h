/* A clip's keys, arranged for sampling.
 *
 * What never moves is a list of rows to lay over the rest pose. What moves is grouped by timeline and
 * interpolation, so one search serves the group. A group stores one record per key, and a record holds each
 * of the group's runs: up to SNW_ROW rotations or floats, a lane each, in the rows that the table below
 * gives. A dense run has the lanes of a row of the pose, constant ones too, and is stored there whole. A
 * loose run has only moving values, is not padded, and is scattered; so memory stays linear in the keys.
 *
 *                floats                     rotations
 *   STEP         value                      x y z w
 *   LINEAR       value                      x y z w; of the arc to the next key, angle^2, angle / sin, cos
 *   CUBICSPLINE  value, leaving, arriving   the same for x y z w; the tangents are times the interval */
#ifndef SNW_CLIP_LAYOUT_H
#define SNW_CLIP_LAYOUT_H

#include "runtime/clip/timeline.h"
#include "runtime/clip/track.h"

#include <string.h>

enum {
    SNW_SLERP_ROWS = 7
};

static inline size_t snw_run_rows(sinew_interpolation mode, bool is_rotation) {
    const size_t components = is_rotation ? 4 : 1;
    if (mode == SINEW_INTERPOLATION_CUBICSPLINE) {
        return 3 * components;
    }
    return is_rotation && mode == SINEW_INTERPOLATION_LINEAR ? SNW_SLERP_ROWS : components;
}

/* In the order that they take in a record. */
typedef enum snw_run_kind {
    SNW_DENSE_ROTATIONS,
    SNW_DENSE_FLOATS,
    SNW_LOOSE_ROTATIONS,
    SNW_LOOSE_FLOATS,
    SNW_RUN_KINDS
} snw_run_kind;

typedef struct snw_group {
    snw_timeline timeline;
    const float *records;           /* Padded, so that a whole vector may be read at any lane. */
    const uint32_t *offsets;        /* In the pose, by kind: of each dense run, and of each loose lane. */
    uint32_t counts[SNW_RUN_KINDS]; /* Of those offsets. */
    uint32_t record_floats;
    sinew_interpolation mode;
} snw_group;

/* A row of the pose that differs from rest. A lane that moves holds NaN. */
typedef struct snw_patch {
    uint32_t offset;
    float values[SNW_ROW];
} snw_patch;

/* A rotation or one float that is sampled in double precision. */
typedef struct snw_precise {
    const sinew_track *track;
    sinew_value_type type;
    uint32_t component;
    uint32_t offset;
} snw_precise;

typedef struct snw_layout {
    uint64_t constants; /* The hash of the patches; never 0. */
    snw_row_set moving;
    snw_group *groups; /* `group_count`, and then `lone_count` that each hold one LINEAR rotation alone. */
    snw_precise *precise;
    snw_patch *patches;
    float *patched; /* The rest pose with the patches on it, if they are much of it; or NULL. */
    uint32_t group_count, lone_count, precise_count, patch_count;
} snw_layout;

/* `tracks` are checked and are kept. Those with the same times have the same `timelines` number. */
sinew_status snw_layout_build(const sinew_rig *rig, const sinew_track *tracks, const uint32_t *timelines,
                              uint32_t track_count, snw_arena *arena, snw_layout *layout, sinew_error *error);

static inline void snw_layout_patch(const snw_layout *layout, const sinew_rig *rig, float *values) {
    memcpy(values, rig->rest, rig->pose_size * sizeof(float));
    for (const snw_patch *patch = layout->patches; patch < layout->patches + layout->patch_count; patch++) {
        memcpy(values + patch->offset, patch->values, sizeof patch->values);
    }
}

/* Where one lane's keys go: its first float in the first record, and the floats from one row to the next. */
typedef struct snw_lane_keys {
    const snw_group *group;
    float *first;
    size_t stride;
} snw_lane_keys;

void snw_keys_write_cubic_rotation(snw_lane_keys lane, const sinew_track *track);
void snw_keys_write_float(snw_lane_keys lane, const sinew_track *track, size_t component,
                          sinew_value_type type);
void snw_keys_write_constant(snw_lane_keys lane, size_t row, float value);

/* One lane's rotations, `step` floats apart; 0 for a constant. */
typedef struct snw_rotation_keys {
    const float *values;
    size_t step;
} snw_rotation_keys;

/* Writes all `width` lanes of a STEP or LINEAR run of rotations. */
typedef void snw_write_rotations_kernel(const snw_group *group, const snw_rotation_keys *given, float *run,
                                        size_t width);
SNW_DECLARE_KERNEL(snw_write_rotations_kernel, snw_write_rotations);

#endif
