/* Reads the humanoid and the expressions of both versions of VRM, under the names of 1.0. */
#include "io/gltf/import/vrm.h"

#include "io/json/settings.h"
#include "offline/retarget/bones.h"

#include <math.h>

/* From the names of VRM 0. Each list ends in NULL. */
static const char *const old_thumbs[] = {
    "leftThumbProximal",      "leftThumbMetacarpal", "leftThumbIntermediate",
    "leftThumbProximal",      "rightThumbProximal",  "rightThumbMetacarpal",
    "rightThumbIntermediate", "rightThumbProximal",  NULL};
static const char *const old_presets[] = {
    "a",     "aa",     "i",   "ih",  "u",       "ou",      "e",         "ee",      "o",          "oh", "joy",
    "happy", "sorrow", "sad", "fun", "relaxed", "blink_l", "blinkLeft", "blink_r", "blinkRight", NULL};

static const char *renamed(const char *name, const char *const *pairs) {
    for (; *pairs; pairs += 2) {
        if (strcmp(name, pairs[0]) == 0) {
            return pairs[1];
        }
    }
    return name;
}

static uint32_t index_in(snw_json object, const char *key, uint32_t count) {
    return snw_settings_index(snw_json_get(object, key), count);
}

static void set_bone(const snw_document *document, sinew_avatar *avatar, const char *name, snw_json entry) {
    const uint32_t bone = snw_bone_named(name);
    if (bone != SINEW_NONE) {
        avatar->humanoid.nodes[bone] = index_in(entry, "node", document->counts[SNW_NODES]);
    }
}

static void add_morph(snw_document *document, sinew_expression *expression, size_t *capacity, uint32_t node,
                      snw_json bind, double full_weight) {
    const uint32_t index =
        node == SINEW_NONE ? node : index_in(bind, "index", document->nodes[node].target_count);
    sinew_expression_morph *morphs = index == SINEW_NONE
                                         ? NULL
                                         : snw_arena_grow(&document->arena, (void *)expression->morphs,
                                                          expression->morph_count, capacity, sizeof *morphs);
    if (morphs) {
        const double weight = snw_json_number(snw_json_get(bind, "weight")) / full_weight;
        morphs[expression->morph_count++] =
            (sinew_expression_morph){node, index, (float)fmin(1, fmax(0, weight))};
        expression->morphs = morphs;
    }
}

static sinew_expression read_expression(snw_document *document, snw_json_string name, snw_json json) {
    const uint32_t node_count = document->counts[SNW_NODES];
    sinew_expression expression = {.name = name.bytes,
                                   .driver = index_in(json, "node", node_count),
                                   .is_binary = snw_json_is_true(snw_json_get(json, "isBinary"))};
    for (uint32_t group = SINEW_EXPRESSION_MOUTH; group <= SINEW_EXPRESSION_BLINK; group++) {
        const snw_json_string how = snw_json_text(
            snw_json_get(json, group == SINEW_EXPRESSION_MOUTH ? "overrideMouth" : "overrideBlink"));
        expression.blocks |= snw_json_equals(how, "block") ? group : 0;
        expression.fades |= snw_json_equals(how, "blend") ? group : 0;
    }
    size_t capacity = 0;
    for (snw_json_cursor bind = snw_json_items(snw_json_get(json, "morphTargetBinds"));
         snw_json_next_item(&bind);) {
        add_morph(document, &expression, &capacity, index_in(bind.value, "node", node_count), bind.value, 1);
    }
    return expression;
}

static void read_version_1(snw_document *document, snw_json vrm, sinew_avatar *avatar) {
    const snw_json bones = snw_json_get(snw_json_get(vrm, "humanoid"), "humanBones");
    for (snw_json_cursor bone = snw_json_members(bones); snw_json_next_member(&bone);) {
        set_bone(document, avatar, bone.key.bytes, bone.value);
    }
    const snw_json both = snw_json_get(vrm, "expressions");
    const snw_json lists[] = {snw_json_get(both, "preset"), snw_json_get(both, "custom")};
    sinew_expression *expressions =
        SNW_NEW(&document->arena, sinew_expression, snw_json_count(lists[0]) + snw_json_count(lists[1]));
    for (size_t i = 0; expressions && i < 2; i++) {
        for (snw_json_cursor item = snw_json_members(lists[i]); snw_json_next_member(&item);) {
            expressions[avatar->expression_count++] = read_expression(document, item.key, item.value);
        }
    }
    avatar->expressions = expressions;
}

/* It binds a mesh, and so every node that shows it. `showing` has the first such node of each mesh, and after
 * those each node's next. */
static sinew_expression read_blend_shape(snw_document *document, snw_json json, const uint32_t *showing) {
    const uint32_t mesh_count = document->counts[SNW_MESHES];
    const snw_json_string preset = snw_json_text(snw_json_get(json, "presetName"));
    const bool is_custom = !preset.size || snw_json_equals(preset, "unknown");
    sinew_expression expression = {.name = is_custom ? snw_json_text(snw_json_get(json, "name")).bytes
                                                     : renamed(preset.bytes, old_presets),
                                   .driver = SINEW_NONE,
                                   .is_binary = snw_json_is_true(snw_json_get(json, "isBinary"))};
    size_t capacity = 0;
    for (snw_json_cursor bind = snw_json_items(snw_json_get(json, "binds")); snw_json_next_item(&bind);) {
        const uint32_t mesh = index_in(bind.value, "mesh", mesh_count);
        for (uint32_t node = mesh == SINEW_NONE ? mesh : showing[mesh];
             node != SINEW_NONE && document->arena.status == SINEW_OK;
             node = showing[(size_t)mesh_count + node]) {
            add_morph(document, &expression, &capacity, node, bind.value, 100);
        }
    }
    return expression;
}

static void read_version_0(snw_document *document, snw_json vrm, sinew_avatar *avatar) {
    const snw_json bones = snw_json_get(snw_json_get(vrm, "humanoid"), "humanBones");
    for (snw_json_cursor bone = snw_json_items(bones); snw_json_next_item(&bone);) {
        set_bone(document, avatar, renamed(snw_json_text(snw_json_get(bone.value, "bone")).bytes, old_thumbs),
                 bone.value);
    }
    const size_t mesh_count = document->counts[SNW_MESHES];
    const snw_json groups = snw_json_get(snw_json_get(vrm, "blendShapeMaster"), "blendShapeGroups");
    sinew_expression *expressions = SNW_NEW(&document->arena, sinew_expression, snw_json_count(groups));
    uint32_t *showing = SNW_NEW(&document->arena, uint32_t, mesh_count + document->counts[SNW_NODES]);
    if (!expressions || !showing) {
        return;
    }
    memset(showing, 0xFF, mesh_count * sizeof *showing);
    for (uint32_t node = 0; node < document->counts[SNW_NODES]; node++) {
        const uint32_t mesh = document->nodes[node].mesh;
        if (mesh != SINEW_NONE) {
            showing[mesh_count + node] = showing[mesh];
            showing[mesh] = node;
        }
    }
    for (snw_json_cursor item = snw_json_items(groups); snw_json_next_item(&item);) {
        expressions[avatar->expression_count++] = read_blend_shape(document, item.value, showing);
    }
    avatar->expressions = expressions;
}

const sinew_avatar *snw_import_avatar(snw_document *document) {
    static const char *const names[] = {"VRMC_vrm", "VRMC_vrm_animation", "VRM"};
    for (size_t i = 0; i < SNW_COUNT_OF(names); i++) {
        const snw_json vrm = snw_json_get(snw_json_get(document->json, "extensions"), names[i]);
        sinew_avatar *avatar = snw_json_exists(vrm) ? SNW_NEW(&document->arena, sinew_avatar, 1) : NULL;
        if (avatar) {
            memset(&avatar->humanoid, 0xFF, sizeof avatar->humanoid);
            (strcmp(names[i], "VRM") == 0 ? read_version_0 : read_version_1)(document, vrm, avatar);
            return avatar;
        }
    }
    return NULL;
}
