/* Loads a profile and those that it extends. The farthest is applied first, to the same struct. */
#include "io/gltf/read/disk.h"
#include "io/json/settings.h"
#include "review/passes/profile.h"
#include "runtime/base/nearest.h"

#include <stdio.h>

enum {
    MAX_CHAIN = 16
};

/* A profile and those that it extends, nearest first. */
typedef struct chain {
    snw_arena arena;
    const sinew_load_options *options;
    struct layer {
        snw_json root;
        const char *name;
        const char *real_path; /* NULL unless it is a file. */
    } layers[MAX_CHAIN];
    size_t count;
} chain;

static sinew_status parse_layer(chain *all, snw_bytes text, const sinew_limits *limits, const char *name,
                                sinew_error *error) {
    struct layer *layer = &all->layers[all->count++];
    layer->name = name;
    sinew_error cause;
    const sinew_status status =
        snw_settings_parse(&all->arena, text.data, text.size, limits, &layer->root, &cause);
    if (status != SINEW_OK) {
        return SNW_FAIL(error, status, "in %s, %s", name, cause.message);
    }
    if (snw_json_type_of(layer->root) != SNW_JSON_OBJECT) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "%s must be a JSON object", name);
    }
    return SINEW_OK;
}

static sinew_status fail_to_find(const char *name, const char *cause, sinew_error *error) {
    if (strchr(name, '/') || strstr(name, ".json")) {
        return SNW_FAIL(error, SINEW_ERROR_IO, "%s", cause);
    }
    snw_nearest nearest = {.wanted = name};
    char all[160] = "";
    for (uint32_t i = 0; sinew_profile_builtin_name(i); i++) {
        snw_nearest_offer(&nearest, sinew_profile_builtin_name(i));
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s%s", i ? ", " : "",
                 sinew_profile_builtin_name(i));
    }
    if (nearest.best) {
        return SNW_FAIL(error, SINEW_ERROR_IO, "no profile \"%s\" is built in (did you mean \"%s\"?); %s",
                        name, nearest.best, cause);
    }
    return SNW_FAIL(error, SINEW_ERROR_IO, "no profile \"%s\" is built in (only %s); %s", name, all, cause);
}

/* A file is sought in `folder`; NULL means that only built-in profiles can be named. */
static sinew_status open_layer(chain *all, const char *name, const char *folder, sinew_error *error) {
    const char *builtin = snw_builtin_profile(name);
    if (builtin) {
        return parse_layer(all, (snw_bytes){(const unsigned char *)builtin, strlen(builtin)}, NULL, name,
                           error);
    }
    const char *path = NULL;
    sinew_error cause = {.message = "a profile in memory cannot extend a file"};
    const sinew_status found =
        folder ? snw_disk_resolve(&all->arena, folder, "/", name, &path, &cause) : SINEW_ERROR_IO;
    if (found != SINEW_OK) {
        return found == SINEW_ERROR_IO ? fail_to_find(name, cause.message, error)
                                       : snw_arena_failure(&all->arena, error);
    }
    for (size_t i = 0; i < all->count; i++) {
        if (all->layers[i].real_path && strcmp(all->layers[i].real_path, path) == 0) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID, "%s extends itself", name);
        }
    }
    snw_bytes text = {0};
    SNW_TRY(snw_disk_read(&all->arena, path, name, UINT64_MAX, all->options, &text, error));
    all->layers[all->count].real_path = path;
    return parse_layer(all, text, &all->options->limits, name, error);
}

static sinew_status open_bases(chain *all, sinew_error *error) {
    for (;;) {
        const struct layer *last = &all->layers[all->count - 1];
        const snw_json base = snw_json_get(last->root, "extends");
        if (snw_json_type_of(base) != SNW_JSON_STRING) {
            return SINEW_OK;
        }
        const char *folder = last->real_path ? snw_disk_folder(&all->arena, last->real_path) : NULL;
        SNW_TRY(snw_arena_status(&all->arena, error));
        sinew_error cause = {.message = "it makes a chain of more than 16 profiles"};
        const sinew_status status = all->count == MAX_CHAIN
                                        ? SINEW_ERROR_INVALID
                                        : open_layer(all, snw_json_text(base).bytes, folder, &cause);
        if (status == SINEW_ERROR_OUT_OF_MEMORY || status == SINEW_ERROR_LIMIT) {
            return SNW_FAIL(error, status, "%s", cause.message);
        }
        if (status != SINEW_OK) {
            snw_error_set(error, SINEW_ERROR_INVALID, "in %s, \"extends\" is wrong: %s", last->name,
                          cause.message);
            snw_error_point(error, "/extends");
            return SINEW_ERROR_INVALID;
        }
    }
}

/* Takes the joints of the model that a layer names, if it names one. */
static sinew_status read_reference(chain *all, const struct layer *layer, sinew_profile *profile,
                                   sinew_error *error) {
    const snw_json name = snw_json_get(layer->root, "joints");
    if (snw_json_type_of(name) != SNW_JSON_STRING) {
        return SINEW_OK;
    }
    const char *folder = layer->real_path ? snw_disk_folder(&all->arena, layer->real_path) : NULL;
    SNW_TRY(snw_arena_status(&all->arena, error));
    const char *path = NULL;
    sinew_error cause = {.message = "a profile in memory cannot name a file"};
    sinew_status status =
        folder ? snw_disk_resolve(&all->arena, folder, "/", snw_json_text(name).bytes, &path, &cause)
               : SINEW_ERROR_IO;
    sinew_load_options options = *all->options;
    options.skip_meshes = true;
    sinew_asset *asset = NULL;
    status = status == SINEW_OK ? sinew_gltf_load_file(path, &options, &asset, &cause) : status;
    status = status == SINEW_OK ? snw_list_joints(asset, &profile->arena, &profile->joints, &cause) : status;
    sinew_asset_destroy(asset);
    if (status == SINEW_OK && !profile->joints.count) {
        status = SNW_FAIL(&cause, SINEW_ERROR_INVALID, "the model has no joint with a name");
    }
    if (status != SINEW_OK) {
        status =
            status == SINEW_ERROR_OUT_OF_MEMORY || status == SINEW_ERROR_LIMIT ? status : SINEW_ERROR_INVALID;
        snw_error_set(error, status, "in %s, \"joints\" is wrong: %s", layer->name, cause.message);
        snw_error_point(error, "/joints");
    }
    return status;
}

static sinew_status read_chain(chain *all, sinew_profile *profile, sinew_error *error) {
    SNW_TRY(open_bases(all, error));
    for (size_t i = all->count; i-- > 0;) {
        const struct layer *layer = &all->layers[i];
        profile->name = snw_arena_string(&profile->arena, layer->name);
        SNW_TRY(snw_read_profile_keys(profile, layer->root, layer->name, error));
        SNW_TRY(read_reference(all, layer, profile, error));
    }
    return SINEW_OK;
}

/* By `name` if there is one, and otherwise from `text`. */
static sinew_status load(const char *name, snw_bytes text, const sinew_load_options *options,
                         sinew_profile **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    if (!name && !text.data) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the profile's name or text is NULL");
    }
    const sinew_load_options loading = options ? *options : (sinew_load_options){0};
    SNW_TRY(snw_check_load_options(&loading, error));
    sinew_profile *profile = snw_arena_object(loading.allocator, sizeof *profile);
    if (!profile) {
        return SNW_OUT_OF_MEMORY(error);
    }
    chain all = {.arena = snw_arena_make(loading.allocator), .options = &loading};
    sinew_status status = name ? open_layer(&all, name, "./", error)
                               : parse_layer(&all, text, &loading.limits, "the profile", error);
    if (status == SINEW_OK) {
        status = read_chain(&all, profile, error);
    }
    snw_arena_free(&all.arena);
    *out = snw_arena_finish(profile, status);
    return status;
}

sinew_status sinew_profile_load(const void *json, size_t size, const sinew_load_options *options,
                                sinew_profile **out, sinew_error *error) {
    return load(NULL, (snw_bytes){size ? json : "", size}, options, out, error);
}

sinew_status sinew_profile_load_file(const char *name_or_path, const sinew_load_options *options,
                                     sinew_profile **out, sinew_error *error) {
    return load(name_or_path, (snw_bytes){0}, options, out, error);
}

void sinew_profile_destroy(sinew_profile *profile) {
    if (profile) {
        snw_arena_free(&profile->arena);
    }
}
