/* The `load` workload. The file and its buffers are read once, so that the disk is no part of the figure. */
#include "bench/bench.h"

#include <string.h>

typedef struct held_file {
    struct held_file *next;
    const char *name;
    snw_text bytes;
} held_file;

typedef struct loader {
    cli_bench *bench;
    size_t folder_size; /* Of the model's path, with the last slash. */
    held_file *files;
    const void *model;
    size_t model_size;
    bool is_pack;
    sinew_load_options options;
    sinew_asset *asset;
} loader;

/* The model has already loaded from the disk, where each of its URIs was held to the root. */
static bool read_held(void *user, const char *name, const void **data, size_t *size) {
    loader *state = user;
    held_file *file = state->files;
    while (file && strcmp(file->name, name) != 0) {
        file = file->next;
    }
    if (!file) {
        snw_arena *arena = &state->bench->call->arena;
        held_file fresh = {state->files, snw_arena_string(arena, name), snw_text_make(NULL)};
        snw_text path = snw_text_make(NULL);
        snw_text_bytes(&path, state->bench->path, name[0] == '/' ? 0 : state->folder_size);
        snw_text_add(&path, name);
        const bool read = path.status == SINEW_OK && cli_read_whole(snw_text_string(&path), &fresh.bytes);
        snw_text_free(&path);
        file = read ? SNW_COPY(arena, held_file, &fresh, 1) : NULL;
        if (!file) {
            snw_text_free(&fresh.bytes);
            return false;
        }
        state->files = file;
    }
    *data = snw_text_string(&file->bytes);
    *size = file->bytes.size;
    return true;
}

static void unload(void *user) {
    loader *state = user;
    sinew_asset_destroy(state->asset);
    state->asset = NULL;
}

static sinew_status load(void *user) {
    loader *state = user;
    if (state->is_pack) {
        return cli_open_pack(state->bench->call, state->model, state->model_size, &state->options,
                             &state->asset);
    }
    return sinew_gltf_load(state->model, state->model_size, &state->options, &state->asset,
                           &state->bench->call->error);
}

static sinew_status pose_scalar(const void *state, size_t character, sinew_pose *pose, sinew_error *error) {
    const sinew_clip_time *moments = state;
    return sinew_clip_sample(moments[character].clip, moments[character].seconds, pose, error);
}

static sinew_status check_clips(cli_bench *bench, const sinew_asset *asset) {
    sinew_error *error = &bench->call->error;
    sinew_pose *pose = NULL;
    sinew_status status = sinew_pose_create(sinew_asset_rig(asset), &pose, error);
    for (uint32_t a = 0; status == SINEW_OK && a < sinew_asset_animation_count(bench->reference); a++) {
        const sinew_clip *wanted = sinew_asset_animation(bench->reference, a)->clip;
        if (wanted) {
            sinew_clip_time moment = {.seconds = 0.37 * sinew_clip_duration(wanted)};
            status = sinew_asset_clip(asset, a, &moment.clip, error);
            status =
                status == SINEW_OK ? sinew_clip_sample(moment.clip, moment.seconds, pose, error) : status;
            const sinew_clip_time scalar = {sinew_asset_animation(bench->reference, a)->clip, moment.seconds};
            cli_bench one = *bench;
            one.animations = &a;
            one.animation_count = 1;
            status =
                status == SINEW_OK ? cli_bench_check_poses(&one, pose_scalar, &scalar, 1, &pose) : status;
        }
    }
    sinew_pose_destroy(pose);
    return status;
}

static sinew_status time_loading(loader *state, const sinew_files *files) {
    cli_bench *bench = state->bench;
    state->options = cli_load_options(bench->call);
    state->options.files = files;
    state->options.skip_meshes = !bench->with_meshes;
    if (!read_held(state, bench->path + state->folder_size, &state->model, &state->model_size)) {
        return SNW_FAIL(&bench->call->error, SINEW_ERROR_IO, "cannot read %s into memory", bench->path);
    }
    state->is_pack = cli_is_pack(bench->path);
    bench->instances = 1;
    SNW_TRY(cli_bench_time(bench, load, unload, state));
    return check_clips(bench, state->asset);
}

sinew_status cli_bench_load(cli_bench *bench) {
    const char *slash = strrchr(bench->path, '/');
    loader state = {.bench = bench, .folder_size = slash ? (size_t)(slash - bench->path) + 1 : 0};
    const sinew_files files = {.read = read_held, .user = &state};
    const sinew_status status = time_loading(&state, &files);
    unload(&state);
    for (held_file *file = state.files; file; file = file->next) {
        snw_text_free(&file->bytes);
    }
    return status;
}
