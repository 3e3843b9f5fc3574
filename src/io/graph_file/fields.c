/* The values of a graph file, each checked and refused with its place. */
#include "io/gltf/read/report.h"
#include "io/graph_file/reader.h"
#include "io/text/number.h"
#include "runtime/base/nearest.h"

#include <float.h>
#include <math.h>

const char *const snw_graph_syncs[] = {"phase", "none", "own", NULL};
const char *const snw_graph_references[] = {"rest", "first_frame", "identity", NULL};
const char *const snw_graph_axes[] = {"x", "y", "z", "yaw", NULL};

snw_field snw_field_member(const snw_field *object, const char *key) {
    return (snw_field){.value = snw_json_get(object->value, key), .parent = object, .key = key};
}

void snw_field_point(sinew_error *error, const snw_field *field) {
    snw_json_path places[SNW_MAX_PATH_STEPS];
    size_t count = 0;
    for (; field->parent && count < SNW_MAX_PATH_STEPS; field = field->parent, count++) {
        places[count] =
            (snw_json_path){.key = field->key, .index = field->key ? SINEW_NONE : (uint32_t)field->index};
        if (count) {
            places[count - 1].parent = &places[count];
        }
    }
    snw_point_at(error, count ? places : NULL);
}

void snw_field_blame(const snw_graph_reader *in, const snw_field *field) {
    const sinew_error cause = *in->error;
    if (in->node) {
        snw_error_set(in->error, cause.status, "graph node \"%s\": %s", in->node, cause.message);
    }
    snw_field_point(in->error, field);
}

sinew_status snw_field_type(const snw_graph_reader *in, const snw_field *field, snw_json_type type) {
    const snw_json_type found = snw_json_type_of(field->value);
    if (found == type || found == SNW_JSON_ABSENT) {
        return SINEW_OK;
    }
    if (!field->parent) {
        return SNW_FIELD_FAULT(in, field, "a graph must be a JSON object");
    }
    const snw_field *named = field;
    while (!named->key) {
        named = named->parent;
    }
    return SNW_FIELD_FAULT(in, field, "%s\"%s\" must be %s, not %s", field->key ? "" : "each of ", named->key,
                           snw_json_type_name(type), snw_json_type_name(found));
}

sinew_status snw_field_object(const snw_graph_reader *in, const snw_field *field, const char *const *keys,
                              size_t required) {
    SNW_TRY(snw_field_type(in, field, SNW_JSON_OBJECT));
    uint32_t seen = 0;
    for (snw_json_cursor member = snw_json_members(field->value); snw_json_next_member(&member);) {
        const snw_field place = {.parent = field, .key = member.key.bytes};
        snw_hint hint = {"a key holds no U+0000"};
        const uint32_t key = snw_settings_choose(place.key, keys, &hint);
        if (key == SINEW_NONE || strlen(place.key) != member.key.size) {
            return SNW_FIELD_FAULT(in, &place, "there is no key \"%s\"; %s", place.key, hint.text);
        }
        if (seen >> key & 1) {
            return SNW_FIELD_FAULT(in, &place, "\"%s\" is given twice", place.key);
        }
        seen |= 1U << key;
    }
    for (size_t key = 0; snw_json_exists(field->value) && key < required; key++) {
        if (!(seen >> key & 1)) {
            return SNW_FIELD_FAULT(in, field, "\"%s\" is missing", keys[key]);
        }
    }
    return SINEW_OK;
}

sinew_status snw_field_list(snw_graph_reader *in, const snw_field *field, snw_json_type type, snw_field **out,
                            uint32_t *count) {
    SNW_TRY(snw_field_type(in, field, type));
    *count = (uint32_t)snw_json_count(field->value);
    *out = SNW_NEW(&in->arena, snw_field, *count);
    if (!*out) {
        return snw_arena_failure(&in->arena, in->error);
    }
    const bool has_keys = type == SNW_JSON_OBJECT;
    snw_json_cursor cursor = has_keys ? snw_json_members(field->value) : snw_json_items(field->value);
    for (size_t i = 0; has_keys ? snw_json_next_member(&cursor) : snw_json_next_item(&cursor); i++) {
        (*out)[i] =
            (snw_field){cursor.value, field, has_keys ? snw_json_name(&in->arena, cursor.key) : NULL, i};
    }
    return snw_arena_status(&in->arena, in->error);
}

sinew_status snw_field_text(snw_graph_reader *in, const snw_field *field, const char **out) {
    SNW_TRY(snw_field_type(in, field, SNW_JSON_STRING));
    if (snw_json_exists(field->value)) {
        *out = snw_json_name(&in->arena, snw_json_text(field->value));
    }
    return snw_arena_status(&in->arena, in->error);
}

sinew_status snw_field_bool(const snw_graph_reader *in, const snw_field *field, bool *out) {
    *out = snw_json_exists(field->value) ? snw_json_is_true(field->value) : *out;
    return snw_field_type(in, field, SNW_JSON_BOOL);
}

sinew_status snw_field_float(const snw_graph_reader *in, const snw_field *field, float *out) {
    SNW_TRY(snw_field_type(in, field, SNW_JSON_NUMBER));
    const double number = snw_json_number(field->value);
    const double rounds_to_infinity = 0x1.ffffffp127;
    if (fabs(number) >= rounds_to_infinity) {
        return SNW_FIELD_FAULT(in, field, "%s is too large for a float", snw_number_double(number).text);
    }
    *out = snw_json_exists(field->value) ? (float)fmax(-FLT_MAX, fmin(number, FLT_MAX)) : *out;
    return SINEW_OK;
}

sinew_status snw_field_choice(const snw_graph_reader *in, const snw_field *field, const char *const *choices,
                              uint32_t *out) {
    if (!snw_json_exists(field->value)) {
        return SINEW_OK;
    }
    SNW_TRY(snw_field_type(in, field, SNW_JSON_STRING));
    const char *word = snw_json_text(field->value).bytes;
    snw_hint hint;
    const uint32_t choice = snw_settings_choose(word, choices, &hint);
    if (choice == SINEW_NONE) {
        return SNW_FIELD_FAULT(in, field, "\"%s\" cannot be \"%s\"; %s",
                               field->key ? field->key : field->parent->key, word, hint.text);
    }
    *out = choice;
    return SINEW_OK;
}

/* One of the animations of `clips`, or else a node of the rig. A NULL `word` stands for the field's value. */
static sinew_status find(snw_graph_reader *in, const snw_field *field, const char *word,
                         const sinew_asset *clips, uint32_t *out) {
    const char *kind = clips ? "animation" : "node";
    const uint32_t count = clips ? sinew_asset_animation_count(clips) : sinew_rig_node_count(in->rig);
    uint64_t index = 0;
    if (!word && snw_json_type_of(field->value) == SNW_JSON_STRING) {
        SNW_TRY(snw_field_text(in, field, &word));
    }
    if (word) {
        *out = clips ? sinew_asset_find_animation(clips, word) : sinew_rig_find_node(in->rig, word);
        if (*word && *out != SINEW_NONE) {
            return SINEW_OK;
        }
    } else if (snw_settings_is_count(field->value)) {
        index = (uint64_t)snw_json_number(field->value);
    } else {
        return SNW_FIELD_FAULT(in, field, "the %s is given by its name or its index", kind);
    }
    if (word && !snw_parse_unsigned(word, strlen(word), &index)) {
        snw_nearest nearest = {.wanted = word};
        for (uint32_t i = 0; i < count; i++) {
            snw_nearest_offer(&nearest, clips ? sinew_asset_animation(clips, i)->name
                                              : sinew_rig_node(in->rig, i)->name);
        }
        (void)snw_fail_unknown(in->error, SINEW_ERROR_INVALID, kind, &nearest);
        const sinew_error unknown = *in->error;
        snw_error_set(in->error, unknown.status, "%s%s", unknown.message, snw_accent_hint(word));
        snw_field_blame(in, field);
        return SINEW_ERROR_INVALID;
    }
    *out = (uint32_t)index;
    return index < count ? SINEW_OK
                         : SNW_FIELD_FAULT(in, field, "there is no %s %llu; the file has %u", kind,
                                           (unsigned long long)index, count);
}

sinew_status snw_field_animation(snw_graph_reader *in, const snw_field *field, const sinew_asset *asset,
                                 uint32_t *out) {
    return find(in, field, NULL, asset, out);
}

sinew_status snw_field_node(snw_graph_reader *in, const snw_field *field, uint32_t *out) {
    return snw_json_exists(field->value) ? find(in, field, NULL, NULL, out) : SINEW_OK;
}

sinew_status snw_field_key_node(snw_graph_reader *in, const snw_field *field, uint32_t *out) {
    return find(in, field, field->key, NULL, out);
}
