/* The workloads in which a crowd plays one clip. */
#include "bench/bench.h"

#include <math.h>

typedef struct crowd {
    sinew_clip_time *characters;
    sinew_pose **poses;
    double duration;
    double step;      /* Below the duration, so that one subtraction wraps. */
    uint32_t *random; /* A range uses that of its first character. */
    const sinew_clip *scalar_clip;
    sinew_output output;
} crowd;

static double advanced(double seconds, double step, double duration) {
    const double next = seconds + step;
    return next >= duration ? next - duration : next;
}

static sinew_status evaluate(const crowd *all, size_t first, size_t count, const sinew_output *output,
                             const cli_range *range) {
    return sinew_evaluate_clips(all->characters, first, count, output, range->scratch, range->error);
}

static sinew_status play_together(void *state, const cli_range *range) {
    crowd *all = state;
    for (size_t i = range->first; i < range->first + range->count; i++) {
        all->characters[i].seconds = advanced(all->characters[i].seconds, all->step, all->duration);
    }
    const sinew_output output = cli_range_output(&all->output, range);
    return evaluate(all, range->first, range->count, &output, range);
}

static sinew_status play_one_by_one(void *state, const cli_range *range) {
    crowd *all = state;
    const sinew_output output = cli_range_output(&all->output, range);
    for (size_t i = range->first; i < range->first + range->count; i++) {
        all->characters[i].seconds = advanced(all->characters[i].seconds, all->step, all->duration);
        SNW_TRY(evaluate(all, i, 1, &output, range));
    }
    return SINEW_OK;
}

static sinew_status seek_together(void *state, const cli_range *range) {
    crowd *all = state;
    uint32_t random = all->random[range->first];
    for (size_t i = range->first; i < range->first + range->count; i++) {
        all->characters[i].seconds = cli_next_random(&random) * all->duration;
    }
    all->random[range->first] = random;
    const sinew_output output = cli_range_output(&all->output, range);
    return evaluate(all, range->first, range->count, &output, range);
}

static sinew_status pose_scalar(const void *state, size_t character, sinew_pose *pose, sinew_error *error) {
    const crowd *all = state;
    return sinew_clip_sample(all->scalar_clip, all->characters[character].seconds, pose, error);
}

static sinew_status time_crowd(cli_bench *bench, crowd *all, cli_crowd_frame *frame) {
    const sinew_clip *clip = NULL;
    SNW_TRY(sinew_asset_clip(bench->asset, bench->animations[0], &clip, &bench->call->error));
    SNW_TRY(sinew_asset_clip(bench->reference, bench->animations[0], &all->scalar_clip, &bench->call->error));
    all->characters = SNW_NEW(&bench->call->arena, sinew_clip_time, bench->characters);
    all->random = SNW_NEW(&bench->call->arena, uint32_t, bench->characters);
    if (!all->characters || !all->random) {
        return snw_arena_failure(&bench->call->arena, &bench->call->error);
    }
    all->duration = sinew_clip_duration(clip);
    all->step = all->duration > 0 ? fmod(CLI_FRAME_SECONDS, all->duration) : 0;
    for (uint32_t i = 0; i < bench->characters; i++) {
        all->characters[i] = (sinew_clip_time){clip, fmod(i * CLI_PHASE_STEP, 1) * all->duration};
        all->random[i] = i + 1;
    }
    return cli_bench_time_crowd(bench, frame, all, sinew_rig_scratch_size(sinew_asset_rig(bench->asset)));
}

static sinew_status time_poses(cli_bench *bench, crowd *all, cli_crowd_frame *frame) {
    for (size_t i = 0; i < bench->characters; i++) {
        SNW_TRY(sinew_pose_create(sinew_asset_rig(bench->asset), &all->poses[i], &bench->call->error));
    }
    all->output.poses = all->poses;
    bench->output_bytes = cli_bench_joints(bench->asset) * sizeof(sinew_transform);
    SNW_TRY(time_crowd(bench, all, frame));
    return cli_bench_check_poses(bench, pose_scalar, all, bench->characters, all->poses);
}

static sinew_status bench_poses(cli_bench *bench, cli_crowd_frame *frame) {
    crowd all = {.poses = SNW_NEW(&bench->call->arena, sinew_pose *, bench->characters)};
    if (!all.poses) {
        return snw_arena_failure(&bench->call->arena, &bench->call->error);
    }
    const sinew_status status = time_poses(bench, &all, frame);
    for (size_t i = 0; i < bench->characters; i++) {
        sinew_pose_destroy(all.poses[i]);
    }
    return status;
}

static sinew_status bench_matrices(cli_bench *bench, cli_crowd_frame *frame) {
    crowd all = {0};
    SNW_TRY(cli_bench_crowd_output(bench, &all.output));
    SNW_TRY(time_crowd(bench, &all, frame));
    return cli_bench_check_matrices(bench, pose_scalar, &all, &all.output);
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

sinew_status cli_bench_crowd_output(cli_bench *bench, sinew_output *out) {
    const size_t floats = (size_t)cli_bench_joints(bench->asset) * 12;
    *out = cli_bench_matrix_output(bench->asset,
                                   snw_arena_floats(&bench->call->arena, floats * bench->characters));
    out->details = bench->details;
    bench->output_bytes = floats * sizeof(float);
    return snw_arena_status(&bench->call->arena, &bench->call->error);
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
