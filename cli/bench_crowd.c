/* The workloads in which a crowd plays one clip. */
#include "bench.h"

#include <math.h>

enum {
    CHARACTERS = 1024
};

#define FRAME_SECONDS (1.0 / 60)
#define PHASE_STEP 0.618034 /* The golden ratio spreads any number of characters evenly. */

typedef struct crowd {
    sinew_clip_time characters[CHARACTERS];
    sinew_pose *poses[CHARACTERS];
    double duration;
    double step; /* Below the duration, so that one subtraction wraps. */
    uint32_t random;
    sinew_output output;
    sinew_scratch scratch;
    sinew_error *error;
} crowd;

static double advanced(double seconds, double step, double duration) {
    const double next = seconds + step;
    return next >= duration ? next - duration : next;
}

static sinew_status evaluate(const crowd *all, size_t first, size_t count) {
    return sinew_evaluate_clips(all->characters, first, count, &all->output, all->scratch, all->error);
}

static sinew_status play_together(void *state) {
    crowd *all = state;
    for (size_t i = 0; i < CHARACTERS; i++) {
        all->characters[i].seconds = advanced(all->characters[i].seconds, all->step, all->duration);
    }
    return evaluate(all, 0, CHARACTERS);
}

static sinew_status play_one_by_one(void *state) {
    crowd *all = state;
    for (size_t i = 0; i < CHARACTERS; i++) {
        all->characters[i].seconds = advanced(all->characters[i].seconds, all->step, all->duration);
        SNW_TRY(evaluate(all, i, 1));
    }
    return SINEW_OK;
}

static sinew_status seek_together(void *state) {
    crowd *all = state;
    for (size_t i = 0; i < CHARACTERS; i++) {
        all->random = all->random * 1664525U + 1013904223U;
        all->characters[i].seconds = (all->random >> 8) * 0x1p-24 * all->duration;
    }
    return evaluate(all, 0, CHARACTERS);
}

static sinew_status gather(cli_bench *bench, crowd *all) {
    const sinew_clip *clip = NULL;
    all->error = &bench->call->error;
    SNW_TRY(sinew_asset_clip(bench->asset, bench->animations[0], &clip, all->error));
    all->duration = sinew_clip_duration(clip);
    all->step = all->duration > 0 ? fmod(FRAME_SECONDS, all->duration) : 0;
    all->random = 1;
    for (size_t i = 0; i < CHARACTERS; i++) {
        all->characters[i] = (sinew_clip_time){clip, fmod((double)i * PHASE_STEP, 1) * all->duration};
    }
    bench->instances = CHARACTERS;
    all->scratch.size = sinew_rig_scratch_size(sinew_asset_rig(bench->asset));
    all->scratch.memory = snw_arena_uninitialised(&bench->call->arena, all->scratch.size, 1);
    return snw_arena_status(&bench->call->arena, all->error);
}

static sinew_status time_poses(cli_bench *bench, crowd *all, sinew_status (*frame)(void *)) {
    SNW_TRY(gather(bench, all));
    for (size_t i = 0; i < CHARACTERS; i++) {
        SNW_TRY(sinew_pose_create(sinew_asset_rig(bench->asset), &all->poses[i], all->error));
    }
    all->output.poses = all->poses;
    SNW_TRY(cli_bench_time(bench, frame, NULL, all));
    return cli_bench_check_poses(bench, bench->animations[0], all->characters, CHARACTERS, all->poses);
}

static sinew_status bench_poses(cli_bench *bench, sinew_status (*frame)(void *)) {
    crowd all = {0};
    const sinew_status status = time_poses(bench, &all, frame);
    for (size_t i = 0; i < CHARACTERS; i++) {
        sinew_pose_destroy(all.poses[i]);
    }
    return status;
}

static sinew_status bench_matrices(cli_bench *bench, sinew_status (*frame)(void *)) {
    crowd all = {0};
    float *rows =
        snw_arena_floats(&bench->call->arena, (size_t)cli_bench_joints(bench->asset) * 12 * CHARACTERS);
    SNW_TRY(gather(bench, &all));
    all.output = cli_bench_matrix_output(bench->asset, rows);
    SNW_TRY(cli_bench_time(bench, frame, NULL, &all));
    return cli_bench_check_matrices(bench, bench->animations[0], all.characters, CHARACTERS, rows);
}

uint32_t cli_bench_joints(const sinew_asset *asset) {
    const sinew_skin *skin = sinew_asset_skin(asset, 0);
    return skin ? sinew_skin_describe(skin)->joint_count : sinew_rig_node_count(sinew_asset_rig(asset));
}

sinew_output cli_bench_matrix_output(const sinew_asset *asset, float *rows) {
    sinew_output output = {.skin = sinew_asset_skin(asset, 0)};
    *(output.skin ? &output.palette : &output.world) =
        (sinew_matrices){.data = rows, .layout = SINEW_MATRIX_3X4_ROWS};
    return output;
}

sinew_status cli_bench_sample(cli_bench *bench) {
    return bench_poses(bench, play_together);
}

sinew_status cli_bench_seek(cli_bench *bench) {
    return bench_poses(bench, seek_together);
}

sinew_status cli_bench_frame(cli_bench *bench) {
    return bench_matrices(bench, play_together);
}

sinew_status cli_bench_single(cli_bench *bench) {
    return bench_matrices(bench, play_one_by_one);
}
