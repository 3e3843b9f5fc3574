/* The public calls of retargeting, and the map file that they read and write. */
#include "offline/retarget/retarget.h"

#include "io/json/settings.h"
#include "io/text/emit.h"
#include "io/text/number.h"
#include "runtime/base/nearest.h"

#include <stdio.h>

#define FAULTY_MAP(error, format, ...) SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the map " format, __VA_ARGS__)

static const char *const sections[] = {"source", "target", "joints", NULL};

/* A joint wins over another node of its name, such as the mesh that it carries. */
static sinew_status find_node(const snw_skeleton *skeleton, const char *role, const char *name, uint32_t *out,
                              sinew_error *error) {
    snw_nearest nearest = {.wanted = name};
    uint32_t rival = *out = SINEW_NONE;
    for (uint32_t node = 0; node < skeleton->count; node++) {
        const snw_joint *joint = &skeleton->joints[node];
        if (strcmp(joint->name, name) != 0) {
            continue;
        }
        if (*out == SINEW_NONE || joint->is_bone > skeleton->joints[*out].is_bone) {
            *out = node;
            rival = SINEW_NONE;
        } else if (joint->is_bone == skeleton->joints[*out].is_bone) {
            rival = node;
        }
    }
    if (rival != SINEW_NONE) {
        return FAULTY_MAP(error,
                          "names \"%s\", but nodes %u and %u of the %s both have that name; give an index",
                          name, *out, rival, role);
    }
    if (*out != SINEW_NONE) {
        return SINEW_OK;
    }
    uint64_t index = 0;
    if (snw_parse_unsigned(name, strlen(name), &index) && index < skeleton->count) {
        *out = (uint32_t)index;
        return SINEW_OK;
    }
    for (uint32_t node = 0; error && node < skeleton->count; node++) {
        snw_nearest_offer(&nearest, skeleton->joints[node].name);
    }
    return nearest.best
               ? FAULTY_MAP(error, "names \"%s\", which the %s lacks; did you mean \"%s\"?", name, role,
                            nearest.best)
               : FAULTY_MAP(error, "names \"%s\", which the %s lacks%s", name, role, snw_accent_hint(name));
}

static sinew_status read_node(const snw_skeleton *skeleton, const char *role, const snw_json_cursor *member,
                              uint32_t *out, sinew_error *error) {
    if (snw_json_type_of(member->value) == SNW_JSON_STRING) {
        return find_node(skeleton, role, snw_json_text(member->value).bytes, out, error);
    }
    *out = snw_settings_index(member->value, skeleton->count);
    return *out != SINEW_NONE || snw_json_type_of(member->value) == SNW_JSON_NULL
               ? SINEW_OK
               : FAULTY_MAP(error, "must give \"%s\" a node's name, an index below %u, or null",
                            member->key.bytes, skeleton->count);
}

static sinew_status read_bones(const snw_skeleton *skeleton, const char *role, snw_json json,
                               sinew_humanoid *out, bool *stands, sinew_error *error) {
    for (snw_json_cursor member = snw_json_members(json); snw_json_next_member(&member);) {
        if (strcmp(member.key.bytes, "stands") == 0) {
            *stands = snw_json_is_true(member.value);
            if (snw_json_type_of(member.value) != SNW_JSON_BOOL) {
                return FAULTY_MAP(error, "must give \"%s\" true or false", member.key.bytes);
            }
            continue;
        }
        const uint32_t bone = snw_bone_named(member.key.bytes);
        if (bone == SINEW_NONE) {
            snw_nearest nearest = {.wanted = member.key.bytes};
            for (uint32_t i = 0; i < SINEW_BONE_COUNT; i++) {
                snw_nearest_offer(&nearest, sinew_bone_name(i));
            }
            return snw_fail_unknown(error, SINEW_ERROR_ARGUMENT, "humanoid bone", &nearest);
        }
        SNW_TRY(read_node(skeleton, role, &member, &out->nodes[bone], error));
    }
    return SINEW_OK;
}

static sinew_status read_joints(const snw_retargeter *retargeter, snw_json json, uint32_t *partners,
                                sinew_error *error) {
    for (snw_json_cursor member = snw_json_members(json); snw_json_next_member(&member);) {
        uint32_t node = 0;
        SNW_TRY(find_node(&retargeter->source, "source", member.key.bytes, &node, error));
        SNW_TRY(read_node(&retargeter->target, "target", &member, &partners[node], error));
    }
    return SINEW_OK;
}

static sinew_status read_sections(const snw_retargeter *retargeter, snw_json json, snw_retarget_map *map,
                                  sinew_error *error) {
    if (snw_json_type_of(json) != SNW_JSON_OBJECT) {
        return FAULTY_MAP(error, "must be an object, but is %s", snw_json_type_name(snw_json_type_of(json)));
    }
    for (snw_json_cursor member = snw_json_members(json); snw_json_next_member(&member);) {
        snw_hint hint;
        const uint32_t section = snw_settings_choose(member.key.bytes, sections, &hint);
        if (section == SINEW_NONE) {
            return FAULTY_MAP(error, "has the unknown key \"%s\"; %s", member.key.bytes, hint.text);
        }
        if (snw_json_type_of(member.value) != SNW_JSON_OBJECT) {
            return FAULTY_MAP(error, "must give \"%s\" an object", member.key.bytes);
        }
        SNW_TRY(section == 2
                    ? read_joints(retargeter, member.value, map->partners, error)
                    : read_bones(section ? &retargeter->target : &retargeter->source, sections[section],
                                 member.value, &map->bones[section], &map->stands[section], error));
    }
    return SINEW_OK;
}

static sinew_status read_map(const snw_retargeter *retargeter, const sinew_asset_retarget_options *options,
                             snw_arena *arena, snw_retarget_map *map, sinew_error *error) {
    map->partners = SNW_NEW(arena, uint32_t, retargeter->source.count);
    if (!map->partners) {
        return snw_arena_failure(arena, error);
    }
    for (uint32_t node = 0; node < retargeter->source.count; node++) {
        map->partners[node] = SNW_UNSAID;
    }
    for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
        map->bones[0].nodes[bone] = map->bones[1].nodes[bone] = SNW_UNSAID;
    }
    if (!options->map) {
        return SINEW_OK;
    }
    snw_arena tree = snw_arena_make(options->allocator);
    snw_json json = {0};
    sinew_error cause;
    sinew_status status = snw_settings_parse(&tree, options->map, options->map_size, NULL, &json, &cause);
    if (status == SINEW_OK) {
        status = read_sections(retargeter, json, map, error);
    } else {
        status = status == SINEW_ERROR_INVALID ? SINEW_ERROR_ARGUMENT : status;
        snw_error_set(error, status, "the map cannot be read: %s", cause.message);
    }
    snw_arena_free(&tree);
    return status;
}

static sinew_status retarget(const sinew_asset *source, const sinew_clip *clip, const sinew_asset *target,
                             const sinew_asset_retarget_options *options, snw_arena *arena, sinew_clip **out,
                             sinew_error *error) {
    snw_retargeter retargeter = {0};
    snw_retarget_map map = {0};
    SNW_TRY(snw_skeleton_init(&retargeter.source, source, arena, error));
    SNW_TRY(snw_skeleton_init(&retargeter.target, target, arena, error));
    SNW_TRY(read_map(&retargeter, options, arena, &map, error));
    SNW_TRY(snw_link_skeletons(&retargeter, &map, arena, error));
    return snw_retarget_clip(&retargeter, clip, options, arena, out, error);
}

sinew_status sinew_asset_retarget(const sinew_asset *source, const sinew_clip *clip,
                                  const sinew_asset *target, const sinew_asset_retarget_options *options,
                                  sinew_clip **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(source, error);
    SNW_REQUIRE(clip, error);
    SNW_REQUIRE(target, error);
    if (sinew_clip_rig(clip) != sinew_asset_rig(source)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the clip is not of the source's rig");
    }
    const sinew_asset_retarget_options given = options ? *options : (sinew_asset_retarget_options){0};
    SNW_REQUIRE_ARRAY(given.map, given.map_size, error);
    snw_arena arena = snw_arena_make(given.allocator);
    const sinew_status status = retarget(source, clip, target, &given, &arena, out, error);
    snw_arena_free(&arena);
    return status;
}

/* What a map calls a node: its name if that leads to it, and otherwise its index. */
static bool goes_by_name(const snw_skeleton *skeleton, uint32_t node) {
    uint32_t found = SINEW_NONE;
    return node != SINEW_NONE && *skeleton->joints[node].name &&
           find_node(skeleton, "", skeleton->joints[node].name, &found, NULL) == SINEW_OK && found == node;
}

static void emit_node(snw_emitter *json, const char *key, const snw_skeleton *skeleton, uint32_t node) {
    if (goes_by_name(skeleton, node)) {
        snw_emit_string(json, key, skeleton->joints[node].name);
    } else {
        snw_emit_index(json, key, node);
    }
}

/* Returns whether any bone was found. A refused rig's optional bones would not follow a correction. */
static bool emit_bones(snw_emitter *json, const char *role, snw_skeleton *skeleton) {
    bool has_any = false;
    const bool is_humanoid = snw_find_humanoid(skeleton, NULL, NULL) == SINEW_OK;
    snw_emit_object(json, role);
    for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
        const uint32_t node = skeleton->humanoid.nodes[bone];
        if ((is_humanoid && node != SINEW_NONE) || snw_bone_is_required(bone)) {
            emit_node(json, sinew_bone_name(bone), skeleton, node);
        }
        has_any = has_any || node != SINEW_NONE;
    }
    snw_emit_end(json);
    return has_any;
}

/* Whether most bones of both have the same names and parents. A few, such as "root", are chance. */
static bool share_a_skeleton(const snw_skeleton *from, const snw_skeleton *to, const uint32_t *namesakes) {
    size_t count = 0;
    for (uint32_t node = 0; node < from->count; node++) {
        if (from->joints[node].is_bone && namesakes[node] != SINEW_NONE) {
            const uint32_t parent = from->joints[node].parent;
            count += !from->joints[parent].is_bone || namesakes[parent] == to->joints[namesakes[node]].parent;
        }
    }
    return 2 * count > from->joints[from->count].bone_count && 2 * count > to->joints[to->count].bone_count;
}

static sinew_status emit_map(const sinew_asset *source, const sinew_asset *target, snw_arena *arena,
                             snw_text *text, sinew_error *error) {
    snw_skeleton from;
    snw_skeleton to;
    SNW_TRY(snw_skeleton_init(&from, source, arena, error));
    SNW_TRY(snw_skeleton_init(&to, target, arena, error));
    uint32_t *namesakes = SNW_NEW(arena, uint32_t, from.count);
    if (!namesakes) {
        return snw_arena_failure(arena, error);
    }
    SNW_TRY(sinew_rig_match(sinew_asset_rig(source), sinew_asset_rig(target), NULL, namesakes, NULL, error));
    SNW_TRY(snw_find_modelled_pose(&from, NULL, error));
    SNW_TRY(snw_find_modelled_pose(&to, NULL, error));
    snw_emitter json = snw_emitter_make(text, 2);
    snw_emit_object(&json, NULL);
    const bool source_has_bones = emit_bones(&json, "source", &from);
    const bool target_has_bones = emit_bones(&json, "target", &to);
    if (!source_has_bones || !target_has_bones) {
        /* One pair is enough to lift the refusal, so none is filled in on a guess. */
        const bool are_alike =
            !source_has_bones && !target_has_bones && share_a_skeleton(&from, &to, namesakes);
        snw_emit_object(&json, "joints");
        for (uint32_t i = 0; i < from.count; i++) {
            const uint32_t node = from.order[i];
            char index[16];
            snprintf(index, sizeof index, "%u", node);
            if (from.joints[node].is_bone) {
                emit_node(&json, goes_by_name(&from, node) ? from.joints[node].name : index, &to,
                          are_alike ? namesakes[node] : SINEW_NONE);
            }
        }
        snw_emit_end(&json);
    }
    snw_emit_end(&json);
    return snw_text_flush(text, error);
}

sinew_status sinew_retarget_write_map(const sinew_asset *source, const sinew_asset *target,
                                      const sinew_allocator *allocator, sinew_writer writer,
                                      sinew_error *error) {
    SNW_REQUIRE(source, error);
    SNW_REQUIRE(target, error);
    SNW_REQUIRE(writer.write, error);
    snw_arena arena = snw_arena_make(allocator);
    snw_text text = snw_text_stream(allocator, writer.write, writer.user);
    const sinew_status status = emit_map(source, target, &arena, &text, error);
    snw_text_free(&text);
    snw_arena_free(&arena);
    return status;
}
