/* Holds a workload's results to the scalar path, one character at a time, so that no figure is reported for
 * work that was skipped or wrong. */
#include "bench/bench.h"
#include "io/text/number.h"

#include <math.h>

/* Shares of a quantity's size. Each path may be half of this from the exact value. */
#define LOCAL_TOLERANCE 2e-5
#define WORLD_TOLERANCE 2e-4

enum {
    MOST_CHECKED = 2048 /* Characters, spread over a larger crowd. */
};

typedef struct gap {
    const char *quantity;
    double widest;
    double size; /* The largest magnitude among the values that rounding comes from. */
} gap;

/* The scalar path's side of a comparison. */
typedef struct twin {
    const sinew_rig *rig;
    sinew_pose *pose;
    sinew_error *error;
} twin;

static void measure(gap *so_far, const float *got, const float *wanted, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (isfinite(wanted[i])) {
            so_far->widest =
                isnan(got[i]) ? INFINITY : fmax(so_far->widest, fabs((double)got[i] - wanted[i]));
            so_far->size = fmax(so_far->size, fabs((double)wanted[i]));
        }
    }
}

static sinew_status judge(const gap *found, double tolerance, sinew_error *error) {
    if (found->widest <= tolerance * fmax(1, found->size)) {
        return SINEW_OK;
    }
    const snw_number widest = snw_number_rounded(found->widest, 3);
    return SNW_FAIL(error, SINEW_ERROR_INVALID, "the workload's %s differ from the scalar path's by %s",
                    found->quantity, widest.text);
}

/* The largest number in the keys of the animations' tracks for a path. */
static double largest_key(const cli_bench *bench, sinew_path path) {
    gap keys = {0};
    for (size_t a = 0; a < bench->animation_count; a++) {
        const sinew_clip *clip = sinew_asset_animation(bench->reference, bench->animations[a])->clip;
        for (uint32_t t = 0; sinew_clip_track(clip, t); t++) {
            const sinew_track *track = sinew_clip_track(clip, t);
            const size_t per_key = track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1;
            if (track->path == path) {
                measure(&keys, track->values, track->values, per_key * track->key_count * track->width);
            }
        }
    }
    return keys.size;
}

static sinew_status make_twin(cli_bench *bench, twin *scalar) {
    *scalar = (twin){.rig = sinew_asset_rig(bench->reference), .error = &bench->call->error};
    SNW_TRY(snw_arena_status(&bench->call->arena, scalar->error));
    return sinew_pose_create(scalar->rig, &scalar->pose, scalar->error);
}

/* `gaps` is indexed by path, from translation to weights. */
static sinew_status measure_pose(const twin *scalar, const sinew_pose *pose, float *const weights[2],
                                 gap *gaps) {
    for (uint32_t node = 0; node < sinew_rig_node_count(scalar->rig); node++) {
        sinew_transform got;
        sinew_transform wanted;
        SNW_TRY(sinew_pose_get_transform(pose, node, &got, scalar->error));
        SNW_TRY(sinew_pose_get_transform(scalar->pose, node, &wanted, scalar->error));
        SNW_TRY(sinew_pose_get_weights(pose, node, weights[0], scalar->error));
        SNW_TRY(sinew_pose_get_weights(scalar->pose, node, weights[1], scalar->error));
        float dot = 0;
        for (size_t i = 0; i < 4; i++) {
            dot += got.rotation[i] * wanted.rotation[i];
        }
        for (size_t i = 0; dot < 0 && i < 4; i++) {
            got.rotation[i] = -got.rotation[i];
        }
        measure(&gaps[SINEW_PATH_TRANSLATION], got.translation, wanted.translation, 3);
        measure(&gaps[SINEW_PATH_ROTATION], got.rotation, wanted.rotation, 4);
        measure(&gaps[SINEW_PATH_SCALE], got.scale, wanted.scale, 3);
        measure(&gaps[SINEW_PATH_WEIGHTS], weights[0], weights[1],
                sinew_rig_node(scalar->rig, node)->weight_count);
    }
    return SINEW_OK;
}

sinew_status cli_bench_check_poses(cli_bench *bench, cli_poser *poser, const void *state, size_t count,
                                   sinew_pose *const *poses) {
    const sinew_rig *rig = sinew_asset_rig(bench->reference);
    float *const weights[2] = {cli_value_room(bench->call, rig), cli_value_room(bench->call, rig)};
    twin scalar;
    SNW_TRY(make_twin(bench, &scalar));
    gap gaps[] = {{"translations", 0, largest_key(bench, SINEW_PATH_TRANSLATION)},
                  {"rotations", 0, 1},
                  {"scales", 0, largest_key(bench, SINEW_PATH_SCALE)},
                  {"morph weights", 0, largest_key(bench, SINEW_PATH_WEIGHTS)}};
    sinew_status status = SINEW_OK;
    for (size_t i = 0; status == SINEW_OK && i < count; i++) {
        status = poser(state, i, scalar.pose, scalar.error);
        status = status == SINEW_OK ? measure_pose(&scalar, poses[i], weights, gaps) : status;
    }
    for (size_t i = 0; status == SINEW_OK && i < SNW_COUNT_OF(gaps); i++) {
        status = judge(&gaps[i], LOCAL_TOLERANCE, scalar.error);
    }
    sinew_pose_destroy(scalar.pose);
    return status;
}

sinew_status cli_bench_check_matrices(cli_bench *bench, cli_poser *poser, const void *state,
                                      const sinew_output *timed) {
    const float *rows = timed->skin ? timed->palette.data : timed->world.data;
    const size_t floats = 12 * (size_t)cli_bench_joints(bench->reference);
    float *wanted = snw_arena_floats(&bench->call->arena, floats);
    sinew_scratch scratch = {.size = sinew_rig_scratch_size(sinew_asset_rig(bench->reference))};
    scratch.memory = snw_arena_uninitialised(&bench->call->arena, scratch.size, 1);
    twin scalar;
    SNW_TRY(make_twin(bench, &scalar));
    sinew_output output = cli_bench_matrix_output(bench->reference, wanted);
    output.poses = &scalar.pose;
    output.details = &bench->scalar_detail;
    gap axes = {.quantity = "matrix axes"};
    gap origins = {.quantity = "matrix origins", .size = largest_key(bench, SINEW_PATH_TRANSLATION)};
    sinew_status status = SINEW_OK;
    for (size_t i = 0; status == SINEW_OK && i < bench->characters;
         i += 1 + bench->characters / MOST_CHECKED) {
        status = poser(state, i, scalar.pose, scalar.error);
        status = status == SINEW_OK ? sinew_evaluate_poses(0, 1, &output, scratch, scalar.error) : status;
        for (size_t row = 0; row < floats; row += 4) {
            measure(&axes, rows + i * floats + row, wanted + row, 3);
            measure(&origins, rows + i * floats + row + 3, wanted + row + 3, 1);
        }
    }
    sinew_pose_destroy(scalar.pose);
    SNW_TRY(status);
    SNW_TRY(judge(&axes, WORLD_TOLERANCE, scalar.error));
    return judge(&origins, WORLD_TOLERANCE, scalar.error);
}

sinew_status cli_bench_check_floats(cli_bench *bench, const char *quantity, const float *got,
                                    const float *wanted, size_t count) {
    gap found = {.quantity = quantity};
    measure(&found, got, wanted, count);
    return judge(&found, WORLD_TOLERANCE, &bench->call->error);
}
