/* Reads the keys of a profile that ask something of the model and of its clips. */
#include "review/passes/profile_reader.h"

#include <math.h>

/* A reader for a member within another's value. */
typedef struct member_reader {
    snw_key_reader in;
    sinew_error part;
} member_reader;

static const snw_key_reader *enter(member_reader *inner, const snw_key_reader *outer, const char *key) {
    snw_error_set(&inner->part, SINEW_OK, "%s/%s", outer->part, key);
    inner->in = *outer;
    inner->in.part = inner->part.message;
    return &inner->in;
}

static bool read_numbers(snw_json list, double *out, size_t count) {
    size_t read = 0;
    for (snw_json_cursor item = snw_json_items(list);
         read < count && snw_json_next_item(&item) && snw_json_type_of(item.value) == SNW_JSON_NUMBER;) {
        out[read++] = snw_json_number(item.value);
    }
    return read == count && snw_json_count(list) == count;
}

sinew_status snw_read_range(const snw_key_reader *in, snw_json value, snw_requirement *out) {
    double ends[2];
    if (!read_numbers(value, ends, 2) || ends[0] > ends[1]) {
        return snw_refuse_key(in, "takes two numbers, the least and the most, as [1, 2]");
    }
    out->least = ends[0];
    out->most = ends[1];
    return SINEW_OK;
}

sinew_status snw_read_axis(const snw_key_reader *in, snw_json value, uint32_t *out) {
    static const char *const axes[] = {"x", "y", "z", NULL};
    return snw_choose_value(in, value, axes, out);
}

static sinew_status read_limit(const snw_key_reader *in, snw_json value, double *out) {
    *out = snw_json_number(value);
    return snw_json_type_of(value) == SNW_JSON_NUMBER && *out >= 0
               ? SINEW_OK
               : snw_refuse_key(in, "takes a number from 0 up");
}

/* Gives the value of each of `keys`, and refuses any other. */
static sinew_status read_members(const snw_key_reader *in, snw_json object, const char *const *keys,
                                 snw_json *values) {
    SNW_TRY(snw_need_type(in, object, SNW_JSON_OBJECT));
    for (snw_json_cursor member = snw_json_members(object); snw_json_next_member(&member);) {
        member_reader inner;
        uint32_t key = 0;
        SNW_TRY(snw_choose_word(enter(&inner, in, member.key.bytes), member.key.bytes, keys, "is not a key",
                                &key));
        values[key] = member.value;
    }
    return SINEW_OK;
}

static sinew_status read_position(const snw_key_reader *in, snw_json object, snw_requirement *out) {
    static const char *const keys[] = {"node", "time", "position", NULL};
    snw_json values[3] = {0};
    member_reader inner;
    SNW_TRY(read_members(in, object, keys, values));
    SNW_TRY(snw_read_name_or_index(enter(&inner, in, keys[0]), values[0], &out->name));
    out->seconds = INFINITY;
    if (!snw_json_equals(snw_json_text(values[1]), "end") &&
        read_limit(in, values[1], &out->seconds) != SINEW_OK) {
        return snw_refuse_key(enter(&inner, in, keys[1]), "takes seconds from 0 up, or \"end\"");
    }
    return read_numbers(values[2], out->position, 3)
               ? SINEW_OK
               : snw_refuse_key(enter(&inner, in, keys[2]), "takes three numbers: x, y and z");
}

static sinew_status read_joint_range(const snw_key_reader *in, snw_json object, snw_requirement *out) {
    static const char *const keys[] = {"degrees", "axis", NULL};
    snw_json values[2] = {0};
    member_reader inner;
    SNW_TRY(read_members(in, object, keys, values));
    SNW_TRY(snw_read_range(enter(&inner, in, keys[0]), values[0], out));
    out->axis = SINEW_NONE;
    if (snw_json_exists(values[1])) {
        return snw_read_axis(enter(&inner, in, keys[1]), values[1], &out->axis);
    }
    return out->least < 0 ? snw_refuse_key(in, "needs an \"axis\", since its range goes below 0") : SINEW_OK;
}

static sinew_status read_by_node(const snw_key_reader *in, snw_requirement_kind kind, snw_json object,
                                 snw_requirement *out) {
    SNW_TRY(snw_need_type(in, object, SNW_JSON_OBJECT));
    for (snw_json_cursor member = snw_json_members(object); snw_json_next_member(&member); out++) {
        member_reader inner;
        enter(&inner, in, member.key.bytes);
        out->name = snw_arena_string(&in->profile->arena, member.key.bytes);
        SNW_TRY(kind == SNW_REQUIRES_RANGE ? read_joint_range(&inner.in, member.value, out)
                                           : read_limit(&inner.in, member.value, &out->most));
    }
    return SINEW_OK;
}

static sinew_status read_requirements(const snw_key_reader *in, snw_requirement_kind kind, snw_json value,
                                      snw_requirements *out) {
    const bool is_single =
        kind == SNW_REQUIRES_LENGTH || kind == SNW_REQUIRES_FLOOR || kind == SNW_REQUIRES_JOIN;
    out->count = is_single ? 1 : snw_json_count(value);
    snw_requirement *item = SNW_NEW(&in->profile->arena, snw_requirement, out->count);
    out->items = item;
    if (!item) {
        return snw_arena_failure(&in->profile->arena, in->error);
    }
    switch (kind) {
    case SNW_REQUIRES_LENGTH:
        return snw_read_range(in, value, item);
    case SNW_REQUIRES_FLOOR:
        item->least = snw_json_number(value);
        return snw_need_type(in, value, SNW_JSON_NUMBER);
    case SNW_REQUIRES_JOIN:
        return snw_read_name_or_index(in, value, &item->name);
    case SNW_REQUIRES_POSITION:
        for (snw_json_cursor entry = snw_json_items(value); snw_json_next_item(&entry);) {
            SNW_TRY(read_position(in, entry.value, item++));
        }
        return snw_need_type(in, value, SNW_JSON_ARRAY);
    default:
        return read_by_node(in, kind, value, item);
    }
}

sinew_status snw_read_clip_rule(const snw_key_reader *in, snw_json object, snw_clip_rule *clip) {
    enum {
        TOLERANCE = SNW_CLIP_FLAG_COUNT + SNW_REQUIREMENT_KINDS
    };
    /* In the order of snw_clip_flag, and then of snw_requirement_kind. */
    static const char *const keys[TOLERANCE + 2] = {
        "required", "loop",      "travels",           "in_place",  "length", "positions",
        "ranges",   "max_speed", "max_angular_speed", "max_slide", "floor",  "ends_at_start_of",
        "tolerance"};
    snw_json values[TOLERANCE + 1] = {0};
    SNW_TRY(read_members(in, object, keys, values));
    for (uint32_t key = 0; key <= TOLERANCE; key++) {
        if (!snw_json_exists(values[key])) {
            continue;
        }
        member_reader inner;
        enter(&inner, in, keys[key]);
        if (key < SNW_CLIP_FLAG_COUNT) {
            SNW_TRY(snw_read_answer(&inner.in, values[key], &clip->flags[key]));
        } else if (key < TOLERANCE) {
            const snw_requirement_kind kind = (snw_requirement_kind)(key - SNW_CLIP_FLAG_COUNT);
            SNW_TRY(read_requirements(&inner.in, kind, values[key], &clip->requirements[kind]));
        } else {
            SNW_TRY(read_limit(&inner.in, values[key], &clip->tolerance));
            clip->has_tolerance = true;
        }
    }
    return SINEW_OK;
}

/* A string names a model, which the profile's loader reads. */
sinew_status snw_read_joints(snw_key_reader *in, snw_json value) {
    if (snw_json_type_of(value) != SNW_JSON_OBJECT && snw_json_type_of(value) != SNW_JSON_STRING) {
        return snw_refuse_key(in, "takes the path of a model, or an object with each joint's parent");
    }
    in->profile->joints = (snw_joint_list){0};
    for (snw_json_cursor member = snw_json_members(value); snw_json_next_member(&member);) {
        in->part = member.key.bytes;
        const bool has_parent = snw_json_type_of(member.value) == SNW_JSON_STRING;
        if (!has_parent && snw_json_type_of(member.value) != SNW_JSON_NULL) {
            return snw_refuse_key(in, "takes the name of the joint's parent, or null");
        }
        snw_add_joint(&in->profile->joints, &in->profile->arena, member.key.bytes,
                      has_parent ? snw_json_text(member.value).bytes : NULL);
    }
    return SINEW_OK;
}
