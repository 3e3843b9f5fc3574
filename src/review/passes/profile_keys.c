/* Reads the keys of a profile. Each replaces or adds to what an extended profile gave. */
#include "io/json/settings.h"
#include "io/text/number.h"
#include "review/passes/profile_reader.h"

#include <stdio.h>

enum {
    MAX_RATE = 10000
};

const char *const snw_declared_paths[] = {"translation", "rotation", "scale", "weights", "pointer", NULL};

sinew_status snw_refuse_key(const snw_key_reader *in, const char *problem) {
    const char *slash = in->part ? "/" : "";
    const char *part = in->part ? in->part : "";
    snw_error_set(in->error, SINEW_ERROR_INVALID, "in %s, \"%s%s%s\" %s", in->file, in->key, slash, part,
                  problem);
    snw_error_point(in->error, "/%s%s%s", in->key, slash, part);
    return SINEW_ERROR_INVALID;
}

sinew_status snw_need_type(const snw_key_reader *in, snw_json value, snw_json_type type) {
    if (snw_json_type_of(value) == type) {
        return SINEW_OK;
    }
    char problem[64];
    snprintf(problem, sizeof problem, "must be %s, not %s", snw_json_type_name(type),
             snw_json_type_name(snw_json_type_of(value)));
    return snw_refuse_key(in, problem);
}

sinew_status snw_choose_word(const snw_key_reader *in, const char *word, const char *const *choices,
                             const char *problem, uint32_t *out) {
    snw_hint hint;
    const uint32_t choice = snw_settings_choose(word, choices, &hint);
    if (choice != SINEW_NONE) {
        *out = choice;
        return SINEW_OK;
    }
    char text[800];
    snprintf(text, sizeof text, "%s; %s", problem, hint.text);
    return snw_refuse_key(in, text);
}

sinew_status snw_choose_value(const snw_key_reader *in, snw_json value, const char *const *choices,
                              uint32_t *out) {
    SNW_TRY(snw_need_type(in, value, SNW_JSON_STRING));
    sinew_error problem;
    snw_error_set(&problem, SINEW_OK, "cannot be \"%s\"", snw_json_text(value).bytes);
    return snw_choose_word(in, snw_json_text(value).bytes, choices, problem.message, out);
}

static sinew_status read_text(const snw_key_reader *in, snw_json value, const char **out) {
    SNW_TRY(snw_need_type(in, value, SNW_JSON_STRING));
    *out = snw_arena_string(&in->profile->arena, snw_json_text(value).bytes);
    return snw_arena_status(&in->profile->arena, in->error);
}

sinew_status snw_read_name_or_index(const snw_key_reader *in, snw_json value, const char **out) {
    if (snw_settings_is_count(value)) {
        *out = snw_arena_string(&in->profile->arena, snw_number_rounded(snw_json_number(value), 17).text);
        return snw_arena_status(&in->profile->arena, in->error);
    }
    return snw_json_type_of(value) == SNW_JSON_STRING ? read_text(in, value, out)
                                                      : snw_refuse_key(in, "takes a name or an index");
}

static sinew_status read_texts(const snw_key_reader *in, snw_json list, snw_strings *out,
                               sinew_status (*read_item)(const snw_key_reader *, snw_json, const char **)) {
    SNW_TRY(snw_need_type(in, list, SNW_JSON_ARRAY));
    for (snw_json_cursor item = snw_json_items(list); snw_json_next_item(&item);) {
        const char *text = NULL;
        SNW_TRY(read_item(in, item.value, &text));
        snw_strings_add(out, &in->profile->arena, text);
    }
    return SINEW_OK;
}

/* Sets one flag for each choice: whether `list` has it. */
static sinew_status read_set(const snw_key_reader *in, snw_json list, const char *const *choices,
                             bool *flags) {
    SNW_TRY(snw_need_type(in, list, SNW_JSON_ARRAY));
    for (size_t i = 0; choices[i]; i++) {
        flags[i] = false;
    }
    for (snw_json_cursor item = snw_json_items(list); snw_json_next_item(&item);) {
        uint32_t choice = 0;
        SNW_TRY(snw_choose_value(in, item.value, choices, &choice));
        flags[choice] = true;
    }
    return SINEW_OK;
}

static sinew_status read_paths(const snw_key_reader *in, snw_json list, snw_answer answer) {
    bool listed[SNW_DECLARED_PATHS] = {0};
    SNW_TRY(read_set(in, list, snw_declared_paths, listed));
    /* Ruling pointers out, or calling them unknown, drops the patterns of an extended profile. */
    if (listed[SNW_POINTER_PATH] == (answer == SNW_UNKNOWN)) {
        in->profile->pointer_count = 0;
    }
    for (size_t i = 0; i < SNW_DECLARED_PATHS; i++) {
        if (listed[i] || answer == SNW_YES) {
            in->profile->plays[i] = listed[i] ? answer : SNW_NO;
        }
    }
    return SINEW_OK;
}

static sinew_status read_cubic_play(const snw_key_reader *in, snw_json value, snw_cubic_play *out) {
    static const char *const kinds[] = {"unknown", "exact", "union_of_keys", "off_spec", "resampled", NULL};
    uint32_t kind = SNW_CUBIC_AT_RATE;
    const double rate = snw_json_number(value);
    const snw_json_string word = snw_json_text(value);
    if (word.size && word.bytes[0] >= '0' && word.bytes[0] <= '9') {
        return snw_refuse_key(in, "takes a rate as a number, without quotes");
    }
    if (snw_json_type_of(value) == SNW_JSON_STRING) {
        SNW_TRY(snw_choose_value(in, value, kinds, &kind));
    } else if (rate <= 0 || rate > MAX_RATE) {
        return snw_refuse_key(in, "takes a word such as \"exact\", or a rate above 0 and up to 10000");
    }
    *out = (snw_cubic_play){(snw_cubic_kind)kind, rate};
    return SINEW_OK;
}

static sinew_status read_cubic(snw_key_reader *in, snw_json value) {
    for (size_t i = 0; snw_json_type_of(value) != SNW_JSON_OBJECT && i < SNW_DECLARED_PATHS; i++) {
        SNW_TRY(read_cubic_play(in, value, &in->profile->cubic[i]));
    }
    for (snw_json_cursor member = snw_json_members(value); snw_json_next_member(&member);) {
        uint32_t path = 0;
        in->part = member.key.bytes;
        SNW_TRY(snw_choose_word(in, in->part, snw_declared_paths, "is not a path", &path));
        SNW_TRY(read_cubic_play(in, member.value, &in->profile->cubic[path]));
    }
    return SINEW_OK;
}

static sinew_status read_bound(const snw_key_reader *in, snw_json value, snw_maximum *out) {
    const bool none = snw_json_equals(snw_json_text(value), "none");
    if (!snw_settings_is_count(value) && !none && !snw_json_equals(snw_json_text(value), "unknown")) {
        return snw_refuse_key(in, "takes a whole number from 0 up, \"none\" or \"unknown\"");
    }
    *out = (snw_maximum){none || snw_settings_is_count(value),
                         none ? UINT32_MAX : (uint32_t)snw_json_number(value)};
    return SINEW_OK;
}

sinew_status snw_read_answer(const snw_key_reader *in, snw_json value, snw_answer *out) {
    *out = snw_json_is_true(value) ? SNW_YES : SNW_NO;
    return snw_need_type(in, value, SNW_JSON_BOOL);
}

static sinew_status read_clips(snw_key_reader *in, snw_json object) {
    sinew_profile *profile = in->profile;
    snw_arena *arena = &profile->arena;
    SNW_TRY(snw_need_type(in, object, SNW_JSON_OBJECT));
    for (snw_json_cursor member = snw_json_members(object); snw_json_next_member(&member);) {
        in->part = member.key.bytes;
        const char *name = snw_arena_string(arena, in->part);
        profile->clips = snw_arena_grow(arena, profile->clips, profile->clip_count, &profile->clip_capacity,
                                        sizeof(snw_clip_rule));
        const uint32_t index = name && profile->clips
                                   ? snw_map_add(&profile->clips_by_name, arena, name, strlen(name),
                                                 (uint32_t)profile->clip_count)
                                   : SINEW_NONE;
        if (index == SINEW_NONE) {
            return snw_arena_failure(arena, in->error);
        }
        profile->clip_count += index == profile->clip_count;
        profile->clips[index].name = name;
        SNW_TRY(snw_read_clip_rule(in, member.value, &profile->clips[index]));
    }
    return SINEW_OK;
}

static sinew_status read_pointers(snw_key_reader *in, snw_json object) {
    sinew_profile *profile = in->profile;
    SNW_TRY(snw_need_type(in, object, SNW_JSON_OBJECT));
    for (snw_json_cursor member = snw_json_members(object); snw_json_next_member(&member);) {
        in->part = member.key.bytes;
        if (*in->part != '/') {
            return snw_refuse_key(in, "is not a JSON pointer, which starts with a slash");
        }
        profile->pointers = snw_arena_grow(&profile->arena, profile->pointers, profile->pointer_count,
                                           &profile->pointer_capacity, sizeof(snw_pointer_rule));
        if (!profile->pointers) {
            return snw_arena_failure(&profile->arena, in->error);
        }
        snw_pointer_rule *rule = &profile->pointers[profile->pointer_count++];
        rule->pattern = snw_arena_string(&profile->arena, in->part);
        SNW_TRY(snw_read_answer(in, member.value, &rule->plays));
    }
    return SINEW_OK;
}

static sinew_status read_severities(snw_key_reader *in, snw_json object) {
    static const char *const levels[] = {"off", "error", "warning", "info", NULL};
    SNW_TRY(snw_need_type(in, object, SNW_JSON_OBJECT));
    for (snw_json_cursor member = snw_json_members(object); snw_json_next_member(&member);) {
        in->part = member.key.bytes;
        snw_rule_id rule = 0;
        sinew_error unknown;
        if (snw_find_rule(in->part, &rule, &unknown) != SINEW_OK) {
            char problem[600];
            snprintf(problem, sizeof problem, "is wrong: %s", unknown.message);
            return snw_refuse_key(in, problem);
        }
        uint32_t level = 0;
        SNW_TRY(snw_choose_value(in, member.value, levels, &level));
        in->profile->overrides[rule] = (uint8_t)(SNW_OFF + level);
    }
    return SINEW_OK;
}

/* In the order that they take effect. The limits come first, in that of snw_limit. */
// clang-format off
#define KEYS(X) \
    X(max_joints) X(max_influences) X(max_morph_targets) X(max_skins) X(version) X(extends) X(name) X(source) \
    X(scene) X(paths) X(unknown_paths) X(pointers) X(nodes) X(cubic) X(skips) X(animations) X(severity) \
    X(notes) X(lacks_extensions) X(size) X(longest_axis) X(joints)
// clang-format on
#define KEY_ID(key) KEY_##key,
#define KEY_TEXT(key) #key,
enum {
    KEYS(KEY_ID) KEY_COUNT
};
static const char *const top_keys[KEY_COUNT + 1] = {KEYS(KEY_TEXT)};

static sinew_status read_key(snw_key_reader *in, uint32_t key, snw_json value) {
    static const char *const skips[] = {"sparse_times",        "sparse_values", "one_key",
                                        "quantized_rotations", "non_joints",    NULL};
    sinew_profile *profile = in->profile;
    switch (key) {
    case KEY_version:
        return snw_json_number(value) == 1 ? SINEW_OK : snw_refuse_key(in, "must be 1");
    case KEY_extends:
        return snw_need_type(in, value, SNW_JSON_STRING);
    case KEY_name:
        return read_text(in, value, &profile->name);
    case KEY_source:
        return read_text(in, value, &profile->source);
    case KEY_scene:
        return snw_read_name_or_index(in, value, &profile->scene);
    case KEY_paths:
        return read_paths(in, value, SNW_YES);
    case KEY_unknown_paths:
        return read_paths(in, value, SNW_UNKNOWN);
    case KEY_pointers:
        return read_pointers(in, value);
    case KEY_nodes:
        profile->lists_nodes = true;
        profile->nodes.count = 0;
        return read_texts(in, value, &profile->nodes, snw_read_name_or_index);
    case KEY_cubic:
        return read_cubic(in, value);
    case KEY_skips:
        profile->lists_skips = true;
        return read_set(in, value, skips, profile->skips);
    case KEY_animations:
        return read_clips(in, value);
    case KEY_severity:
        return read_severities(in, value);
    case KEY_lacks_extensions:
        return read_texts(in, value, &profile->unsupported_extensions, read_text);
    case KEY_size:
        profile->has_size = true;
        return snw_read_range(in, value, &profile->size);
    case KEY_longest_axis:
        profile->has_longest_axis = true;
        return snw_read_axis(in, value, &profile->longest_axis);
    case KEY_joints:
        return snw_read_joints(in, value);
    case KEY_notes:
        return read_texts(in, value, &profile->notes, read_text);
    default:
        return read_bound(in, value, &profile->limits[key]);
    }
}

sinew_status snw_read_profile_keys(sinew_profile *profile, snw_json root, const char *file,
                                   sinew_error *error) {
    snw_key_reader *in = &(snw_key_reader){.profile = profile, .error = error, .file = file};
    snw_json values[KEY_COUNT] = {0};
    for (snw_json_cursor member = snw_json_members(root); snw_json_next_member(&member);) {
        uint32_t key = 0;
        in->key = member.key.bytes;
        SNW_TRY(snw_choose_word(in, in->key, top_keys, "is not a key", &key));
        values[key] = member.value;
    }
    for (uint32_t key = 0; key < KEY_COUNT; key++) {
        in->key = top_keys[key];
        in->part = NULL;
        if (snw_json_exists(values[key])) {
            SNW_TRY(read_key(in, key, values[key]));
        }
    }
    return snw_arena_status(&in->profile->arena, in->error);
}
