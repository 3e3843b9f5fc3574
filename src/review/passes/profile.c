/* Reads a profile. What it extends is read first into the same struct, and each key then replaces or adds. */
#include "review/passes/profile.h"

#include "io/gltf/import/load.h"
#include "io/gltf/read/disk.h"
#include "io/json/settings.h"
#include "io/text/number.h"
#include "runtime/base/error.h"
#include "runtime/base/nearest.h"

#include <stdio.h>

enum {
    MAX_CHAIN = 16,
    MAX_RATE = 10000
};

const char *const snw_declared_paths[] = {"translation", "rotation", "scale", "weights", "pointer", NULL};

typedef struct reader {
    sinew_profile *profile;
    sinew_error *error;
    const char *file;       /* For messages. */
    const char *key, *part; /* The top-level key being read, and the member within it or NULL. */
} reader;

static sinew_status refuse(const reader *in, const char *problem) {
    const char *slash = in->part ? "/" : "";
    const char *part = in->part ? in->part : "";
    snw_error_set(in->error, SINEW_ERROR_INVALID, "in %s, \"%s%s%s\" %s", in->file, in->key, slash, part,
                  problem);
    snw_error_point(in->error, "/%s%s%s", in->key, slash, part);
    return SINEW_ERROR_INVALID;
}

static sinew_status need_type(const reader *in, snw_json value, snw_json_type type) {
    if (snw_json_type_of(value) == type) {
        return SINEW_OK;
    }
    char problem[64];
    snprintf(problem, sizeof problem, "must be %s, not %s", snw_json_type_name(type),
             snw_json_type_name(snw_json_type_of(value)));
    return refuse(in, problem);
}

/* Finds `word` among `choices`. A failure starts with `problem`, and gives the nearest choice or else all. */
static sinew_status choose(const reader *in, const char *word, const char *const *choices,
                           const char *problem, uint32_t *out) {
    snw_hint hint;
    const uint32_t choice = snw_settings_choose(word, choices, &hint);
    if (choice != SINEW_NONE) {
        *out = choice;
        return SINEW_OK;
    }
    char text[800];
    snprintf(text, sizeof text, "%s; %s", problem, hint.text);
    return refuse(in, text);
}

static sinew_status choose_value(const reader *in, snw_json value, const char *const *choices,
                                 uint32_t *out) {
    SNW_TRY(need_type(in, value, SNW_JSON_STRING));
    sinew_error problem;
    snw_error_set(&problem, SINEW_OK, "cannot be \"%s\"", snw_json_text(value).bytes);
    return choose(in, snw_json_text(value).bytes, choices, problem.message, out);
}

static sinew_status read_text(const reader *in, snw_json value, const char **out) {
    SNW_TRY(need_type(in, value, SNW_JSON_STRING));
    *out = snw_arena_string(&in->profile->arena, snw_json_text(value).bytes);
    return snw_arena_status(&in->profile->arena, in->error);
}

static sinew_status read_name_or_index(const reader *in, snw_json value, const char **out) {
    if (snw_settings_is_count(value)) {
        *out = snw_arena_string(&in->profile->arena, snw_number_rounded(snw_json_number(value), 17).text);
        return snw_arena_status(&in->profile->arena, in->error);
    }
    return snw_json_type_of(value) == SNW_JSON_STRING ? read_text(in, value, out)
                                                      : refuse(in, "takes a name or an index");
}

static sinew_status read_texts(const reader *in, snw_json list, snw_sentences *out,
                               sinew_status (*read_item)(const reader *, snw_json, const char **)) {
    SNW_TRY(need_type(in, list, SNW_JSON_ARRAY));
    for (snw_json_cursor item = snw_json_items(list); snw_json_next_item(&item);) {
        const char *text = NULL;
        SNW_TRY(read_item(in, item.value, &text));
        snw_sentences_add(out, &in->profile->arena, text);
    }
    return SINEW_OK;
}

/* Sets one flag for each choice: whether `list` has it. */
static sinew_status read_set(const reader *in, snw_json list, const char *const *choices, bool *flags) {
    SNW_TRY(need_type(in, list, SNW_JSON_ARRAY));
    for (size_t i = 0; choices[i]; i++) {
        flags[i] = false;
    }
    for (snw_json_cursor item = snw_json_items(list); snw_json_next_item(&item);) {
        uint32_t choice = 0;
        SNW_TRY(choose_value(in, item.value, choices, &choice));
        flags[choice] = true;
    }
    return SINEW_OK;
}

static sinew_status read_paths(const reader *in, snw_json list, snw_answer answer) {
    bool listed[SNW_DECLARED_PATHS] = {0};
    SNW_TRY(read_set(in, list, snw_declared_paths, listed));
    for (size_t i = 0; i < SNW_DECLARED_PATHS; i++) {
        if (listed[i] || answer == SNW_YES) {
            in->profile->plays[i] = listed[i] ? answer : SNW_NO;
        }
    }
    return SINEW_OK;
}

static sinew_status read_cubic_play(const reader *in, snw_json value, snw_cubic_play *out) {
    static const char *const kinds[] = {"unknown", "exact", "union_of_keys", "off_spec", "resampled", NULL};
    uint32_t kind = SNW_CUBIC_AT_RATE;
    const double rate = snw_json_number(value);
    const snw_json_string word = snw_json_text(value);
    if (word.size && word.bytes[0] >= '0' && word.bytes[0] <= '9') {
        return refuse(in, "takes a rate as a number, without quotes");
    }
    if (snw_json_type_of(value) == SNW_JSON_STRING) {
        SNW_TRY(choose_value(in, value, kinds, &kind));
    } else if (rate <= 0 || rate > MAX_RATE) {
        return refuse(in, "takes a word such as \"exact\", or a rate above 0 and up to 10000");
    }
    *out = (snw_cubic_play){(snw_cubic_kind)kind, rate};
    return SINEW_OK;
}

static sinew_status read_cubic(reader *in, snw_json value) {
    for (size_t i = 0; snw_json_type_of(value) != SNW_JSON_OBJECT && i < SNW_DECLARED_PATHS; i++) {
        SNW_TRY(read_cubic_play(in, value, &in->profile->cubic[i]));
    }
    for (snw_json_cursor member = snw_json_members(value); snw_json_next_member(&member);) {
        uint32_t path = 0;
        in->part = member.key.bytes;
        SNW_TRY(choose(in, in->part, snw_declared_paths, "is not a path", &path));
        SNW_TRY(read_cubic_play(in, member.value, &in->profile->cubic[path]));
    }
    return SINEW_OK;
}

static sinew_status read_bound(const reader *in, snw_json value, snw_bound *out) {
    const bool none = snw_json_equals(snw_json_text(value), "none");
    if (!snw_settings_is_count(value) && !none && !snw_json_equals(snw_json_text(value), "unknown")) {
        return refuse(in, "takes a whole number from 0 up, \"none\" or \"unknown\"");
    }
    *out = (snw_bound){none || snw_settings_is_count(value),
                       none ? UINT32_MAX : (uint32_t)snw_json_number(value)};
    return SINEW_OK;
}

static sinew_status read_clip(const reader *in, snw_json object, snw_clip_need *clip) {
    static const char *const keys[] = {"required", "loop", NULL};
    SNW_TRY(need_type(in, object, SNW_JSON_OBJECT));
    for (snw_json_cursor member = snw_json_members(object); snw_json_next_member(&member);) {
        sinew_error part;
        snw_error_set(&part, SINEW_OK, "%s/%s", in->part, member.key.bytes);
        reader inner = *in;
        inner.part = part.message;
        uint32_t key = 0;
        SNW_TRY(choose(&inner, member.key.bytes, keys, "is not a key", &key));
        SNW_TRY(need_type(&inner, member.value, SNW_JSON_BOOL));
        *(key ? &clip->loop : &clip->required) = snw_json_is_true(member.value);
    }
    return SINEW_OK;
}

static sinew_status read_clips(reader *in, snw_json object, snw_map *by_name) {
    sinew_profile *profile = in->profile;
    snw_arena *arena = &profile->arena;
    SNW_TRY(need_type(in, object, SNW_JSON_OBJECT));
    for (snw_json_cursor member = snw_json_members(object); snw_json_next_member(&member);) {
        in->part = member.key.bytes;
        const char *name = snw_arena_string(arena, in->part);
        profile->clips = snw_arena_grow(arena, profile->clips, profile->clip_count, &profile->clip_capacity,
                                        sizeof(snw_clip_need));
        const uint32_t index = name && profile->clips ? snw_map_add(by_name, arena, name, strlen(name),
                                                                    (uint32_t)profile->clip_count)
                                                      : SINEW_NONE;
        if (index == SINEW_NONE) {
            return snw_arena_failure(arena, in->error);
        }
        profile->clip_count += index == profile->clip_count;
        profile->clips[index].name = name;
        SNW_TRY(read_clip(in, member.value, &profile->clips[index]));
    }
    return SINEW_OK;
}

static sinew_status read_severities(reader *in, snw_json object) {
    static const char *const levels[] = {"off", "error", "warning", "info", NULL};
    SNW_TRY(need_type(in, object, SNW_JSON_OBJECT));
    for (snw_json_cursor member = snw_json_members(object); snw_json_next_member(&member);) {
        in->part = member.key.bytes;
        snw_rule_id rule = 0;
        sinew_error unknown;
        if (snw_find_rule(in->part, &rule, &unknown) != SINEW_OK) {
            char problem[600];
            snprintf(problem, sizeof problem, "is wrong: %s", unknown.message);
            return refuse(in, problem);
        }
        uint32_t level = 0;
        SNW_TRY(choose_value(in, member.value, levels, &level));
        in->profile->overrides[rule] = (uint8_t)(SNW_OFF + level);
    }
    return SINEW_OK;
}

/* In the order that they take effect. The limits come first, in that of snw_limit. */
enum {
    KEY_VERSION = SNW_LIMIT_COUNT,
    KEY_EXTENDS,
    KEY_NAME,
    KEY_SOURCE,
    KEY_SCENE,
    KEY_PATHS,
    KEY_UNKNOWN_PATHS,
    KEY_NODES,
    KEY_CUBIC,
    KEY_SKIPS,
    KEY_ANIMATIONS,
    KEY_SEVERITY,
    KEY_NOTES,
    KEY_LACKS_EXTENSIONS,
    KEY_COUNT
};
static const char *const top_keys[KEY_COUNT + 1] = {"max_joints", "max_influences", "max_morph_targets",
                                                    "max_skins",  "version",        "extends",
                                                    "name",       "source",         "scene",
                                                    "paths",      "unknown_paths",  "nodes",
                                                    "cubic",      "skips",          "animations",
                                                    "severity",   "notes",          "lacks_extensions"};

static sinew_status read_key(reader *in, uint32_t key, snw_json value, snw_map *clips) {
    static const char *const skips[] = {"sparse_times",        "sparse_values", "one_key",
                                        "quantized_rotations", "non_joints",    NULL};
    sinew_profile *profile = in->profile;
    switch (key) {
    case KEY_VERSION:
        return snw_json_number(value) == 1 ? SINEW_OK : refuse(in, "must be 1");
    case KEY_EXTENDS:
        return need_type(in, value, SNW_JSON_STRING);
    case KEY_NAME:
        return read_text(in, value, &profile->name);
    case KEY_SOURCE:
        return read_text(in, value, &profile->source);
    case KEY_SCENE:
        return read_name_or_index(in, value, &profile->scene);
    case KEY_PATHS:
        return read_paths(in, value, SNW_YES);
    case KEY_UNKNOWN_PATHS:
        return read_paths(in, value, SNW_UNKNOWN);
    case KEY_NODES:
        profile->lists_nodes = true;
        profile->nodes.count = 0;
        return read_texts(in, value, &profile->nodes, read_name_or_index);
    case KEY_CUBIC:
        return read_cubic(in, value);
    case KEY_SKIPS:
        return read_set(in, value, skips, profile->skips);
    case KEY_ANIMATIONS:
        return read_clips(in, value, clips);
    case KEY_SEVERITY:
        return read_severities(in, value);
    case KEY_LACKS_EXTENSIONS:
        return read_texts(in, value, &profile->lacked_extensions, read_text);
    case KEY_NOTES:
        return read_texts(in, value, &profile->notes, read_text);
    default:
        return read_bound(in, value, &profile->limits[key]);
    }
}

static sinew_status read_keys(reader *in, snw_json root, snw_map *clips) {
    snw_json values[KEY_COUNT] = {0};
    for (snw_json_cursor member = snw_json_members(root); snw_json_next_member(&member);) {
        uint32_t key = 0;
        in->key = member.key.bytes;
        SNW_TRY(choose(in, in->key, top_keys, "is not a key", &key));
        values[key] = member.value;
    }
    for (uint32_t key = 0; key < KEY_COUNT; key++) {
        in->key = top_keys[key];
        in->part = NULL;
        if (snw_json_exists(values[key])) {
            SNW_TRY(read_key(in, key, values[key], clips));
        }
    }
    return snw_arena_status(&in->profile->arena, in->error);
}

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
        const reader in = {.error = error, .file = last->name, .key = "extends"};
        if (all->count == MAX_CHAIN) {
            return refuse(&in, "makes a chain of more than 16 profiles");
        }
        const char *folder = last->real_path ? snw_disk_folder(&all->arena, last->real_path) : NULL;
        SNW_TRY(snw_arena_status(&all->arena, error));
        sinew_error cause;
        const sinew_status status = open_layer(all, snw_json_text(base).bytes, folder, &cause);
        if (status == SINEW_ERROR_OUT_OF_MEMORY || status == SINEW_ERROR_LIMIT) {
            return SNW_FAIL(error, status, "%s", cause.message);
        }
        if (status != SINEW_OK) {
            char problem[600];
            snprintf(problem, sizeof problem, "is wrong: %s", cause.message);
            return refuse(&in, problem);
        }
    }
}

static sinew_status read_chain(chain *all, sinew_profile *profile, sinew_error *error) {
    SNW_TRY(open_bases(all, error));
    snw_map clips = {0};
    for (size_t i = all->count; i-- > 0;) {
        const struct layer *layer = &all->layers[i];
        reader in = {.profile = profile, .error = error, .file = layer->name};
        profile->name = snw_arena_string(&profile->arena, layer->name);
        SNW_TRY(read_keys(&in, layer->root, &clips));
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
