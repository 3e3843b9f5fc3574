/* The exact codec: a clip's keys as floats, arranged for SIMD.
 *
 * Values that move are grouped by timeline and interpolation, so one search serves a group. A group stores
 * one record for each key, and a record holds each of the group's runs: up to SNW_ROW rotations or floats
 * side by side, a lane each, with no padding. A run has a row for each component, and if it is cubic three
 * sets of those rows: the in-tangents, the values and the out-tangents. */
#ifndef SNW_CLIP_EXACT_LAYOUT_H
#define SNW_CLIP_EXACT_LAYOUT_H

#include "runtime/clip/clip.h"
#include "runtime/clip/timeline.h"
#include "runtime/clip/track.h"

typedef enum snw_run_kind {
    SNW_RUN_FLOATS,
    SNW_RUN_ROTATIONS,
    /* LINEAR rotations that need more work: */
    SNW_RUN_FLIPPING_ROTATIONS, /* Somewhere, a key has the opposite sign to the one before. */
    SNW_RUN_WIDE_ROTATIONS      /* Somewhere, two neighbouring keys are farther apart than SNW_SHORT_ARC. */
} snw_run_kind;

typedef struct snw_run {
    uint8_t kind;
    uint8_t width;
    uint8_t scatter_count; /* 0: the run is a whole row of the pose, and one scatter gives its offset. */
} snw_run;

/* Takes some lanes of a run to one row of the pose, or for rotations to one block of four rows. */
typedef struct snw_scatter {
    const float *others; /* The row's other lanes, if they are all constants. That saves reading the pose. */
    uint32_t offset;
    uint32_t targets;     /* The lanes of the row that it fills, from the lowest four bits on, each plus 8. */
    int8_t from[SNW_ROW]; /* For each lane of the row, the lane of the run; or -1. */
} snw_scatter;

typedef struct snw_group {
    snw_timeline timeline;
    const float *records; /* Padded, so that a whole vector may be read at any lane. */
    const snw_run *runs;
    const snw_scatter *scatters;            /* Of all the runs, in order. */
    uint32_t run_count, rotation_run_count; /* The rotations come first. */
    uint32_t first_offset;                  /* Of its first lane, in the pose. */
    uint32_t record_floats;
    sinew_interpolation mode;
} snw_group;

/* A rotation, or one component of a track, that is sampled in double precision from its source keys. */
typedef struct snw_precise {
    const sinew_track *track;
    sinew_value_type type;
    uint32_t component;
    uint32_t offset;
} snw_precise;

typedef struct snw_key_times {
    const float *times; /* Followed by infinity. */
    uint32_t count;
} snw_key_times;

typedef struct snw_exact {
    snw_group *groups; /* `group_count`, and then `lone_count` that each hold one LINEAR rotation alone. */
    snw_precise *precise;
    uint32_t group_count, lone_count, precise_count;
    /* Only for giving the tracks back: see directory.c. */
    snw_key_times *timelines;
    const sinew_track *precise_tracks;
    const unsigned char *directory;
} snw_exact;

static inline size_t snw_run_rows(snw_run_kind kind, sinew_interpolation mode) {
    return (size_t)(kind == SNW_RUN_FLOATS ? 1 : 4) * (mode == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1);
}

/* Tracks that have been checked, and have their widths. */
typedef struct snw_source_tracks {
    sinew_track *tracks;
    uint32_t
        *timelines; /* Of each track: those with equal times share a number. They first appear in order. */
    uint32_t count, timeline_count;
} snw_source_tracks;

/* Where the keys of a rotation, or of one component of any other track, are stored. */
typedef struct snw_lane {
    uint32_t track, component;
    uint32_t pose_offset;
    uint32_t group;
    uint32_t record_offset;
    uint8_t run_width; /* 0: it is in no run. */
    bool is_altered;   /* What is stored is not the source's to the bit. */
} snw_lane;

/* What encoding found out about one track. */
typedef struct snw_stored_track {
    snw_motion motion;
    snw_lane *lanes; /* One for a rotation, or else one for each component. NULL unless SNW_MOTION_FLOAT. */
} snw_stored_track;

extern const snw_codec snw_exact_codec;

/* Sets the clip's `keys` and `constants`. False if memory ran out. */
bool snw_exact_encode(sinew_clip *clip, const snw_source_tracks *source, snw_arena *temporary);

/* The last step of that. */
const unsigned char *snw_exact_write_directory(sinew_clip *clip, const snw_source_tracks *source,
                                               const snw_stored_track *stored, snw_arena *temporary);

/* Writes `width` STEP or LINEAR rotations into a run of each record, at unit length. `keys` has a pointer for
 * each lane. With `drops_tiny`, components under SNW_TINY_COMPONENT become 0, as slerp needs where it is not
 * fused. */
typedef struct snw_rotations_written {
    snw_run_kind kind;
    float changes[SNW_ROW]; /* Not 0 for a lane in which some key may have changed. */
} snw_rotations_written;
typedef snw_rotations_written snw_write_rotations_kernel(const snw_group *group, const float *const *keys,
                                                         float *run, size_t width, bool drops_tiny);
SNW_DECLARE_KERNEL(snw_write_rotations_kernel, snw_write_rotations);

SNW_DECLARE_KERNEL(snw_sample_kernel, snw_sample_exact);

#endif
