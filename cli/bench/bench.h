/* What the workloads of `bench` share. To add one, write a cli_workload and list it in bench.c. */
#ifndef CLI_BENCH_H
#define CLI_BENCH_H

#include "model/choose.h"
#include "sinew/evaluate.h"

#define CLI_FRAME_SECONDS (1.0 / 60)
#define CLI_PHASE_STEP 0.618034 /* The golden ratio spreads any number of characters evenly. */

/* From 0 to below 1, in steps that a float holds exactly. */
static inline double cli_next_random(uint32_t *state) {
    *state = *state * 1664525U + 1013904223U;
    return (*state >> 8) * 0x1p-24;
}

typedef struct cli_bench {
    cli_call *call;
    const char *path;
    const sinew_asset *asset;
    const sinew_asset *reference; /* The same file on the scalar path. */
    uint32_t *animations;         /* Those that --animation names, or else the first. */
    size_t animation_count;
    size_t threads, characters;
    const sinew_detail **details; /* For each character, the same one; or NULL. */
    const sinew_detail *scalar_detail;
    bool with_meshes;       /* For `load` and `skin`. */
    bool with_goals;        /* For `character`. */
    size_t instances;       /* Set by the workload: the ops in one frame. */
    size_t output_bytes;    /* Set by the workload: what one op gives the host. */
    double write_ns_per_op; /* With --floor. */
    double ns_per_op;       /* Set by cli_bench_time. */
    double plain_ns_per_op; /* What the workload is compared with, or 0. */
    double bind_ns_per_op;  /* Of `properties`. */
} cli_bench;

/* Times its work, then checks the results against `reference`. */
typedef sinew_status cli_workload(cli_bench *bench);
cli_workload cli_bench_sample, cli_bench_seek, cli_bench_frame, cli_bench_single, cli_bench_blend,
    cli_bench_skin, cli_bench_load, cli_bench_properties;
cli_workload cli_bench_root_motion, cli_bench_events, cli_bench_character;

/* Runs `frame` many times and keeps the fastest. `prepare`, unless NULL, runs untimed before each. */
sinew_status cli_bench_time(cli_bench *bench, sinew_status (*frame)(void *), void (*prepare)(void *),
                            void *state);

/* One thread's part of a crowd. */
typedef struct cli_range {
    size_t first, count;
    uint64_t frame;
    sinew_scratch scratch;
    sinew_error *error;
} cli_range;

static inline sinew_output cli_range_output(const sinew_output *output, const cli_range *range) {
    sinew_output now = *output;
    now.frame = range->frame;
    return now;
}

/* As cli_bench_time, with each frame of a crowd spread over the bench's threads. */
typedef sinew_status cli_crowd_frame(void *state, const cli_range *range);
sinew_status cli_bench_time_crowd(cli_bench *bench, cli_crowd_frame *frame, void *state, size_t scratch_size);

/* What a crowd's matrices are: the first skin's palette, or with no skin every node's world matrix. */
uint32_t cli_bench_joints(const sinew_asset *asset);
sinew_output cli_bench_matrix_output(const sinew_asset *asset, float *rows);

/* The same for the bench's crowd, in new memory. */
sinew_status cli_bench_crowd_output(cli_bench *bench, sinew_output *out);

/* Gives a pose of the reference the values that one character should have. */
typedef sinew_status cli_poser(const void *state, size_t character, sinew_pose *pose, sinew_error *error);

/* Each fails unless a crowd's results are what the scalar path gives. */
sinew_status cli_bench_check_poses(cli_bench *bench, cli_poser *poser, const void *state, size_t count,
                                   sinew_pose *const *poses);
sinew_status cli_bench_check_matrices(cli_bench *bench, cli_poser *poser, const void *state,
                                      const sinew_output *timed);
sinew_status cli_bench_check_floats(cli_bench *bench, const char *quantity, const float *got,
                                    const float *wanted, size_t count);

#endif
