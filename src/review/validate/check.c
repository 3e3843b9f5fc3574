/* The order of a review's checks, and those of what uses what. */
#include "review/validate/check.h"

#include "io/gltf/read/axes.h"
#include "io/gltf/read/unit.h"
#include "io/text/number.h"

#include <math.h>

static void check_lists(snw_document *document) {
    static const char *const keys[SNW_COLLECTION_COUNT] = {
        "buffers", "bufferViews", "accessors", "meshes", "cameras", "nodes", "scenes", "skins", "animations"};
    for (size_t i = 0; i < SNW_COLLECTION_COUNT; i++) {
        if (snw_json_exists(document->lists[i]) && !document->counts[i]) {
            snw_report(document, SNW_EMPTY_ENTITY, SNW_AT(NULL, keys[i]), "the list of %s is empty", keys[i]);
        }
    }
}

/* `roles` has the first role of each accessor. */
static void claim(snw_document *document, const char **roles, const snw_json_path *path, uint32_t accessor,
                  const char *role) {
    if (accessor == SINEW_NONE) {
        return;
    }
    if (!roles[accessor]) {
        roles[accessor] = role;
    } else if (strcmp(roles[accessor], role) != 0) {
        snw_report(document, SNW_ACCESSOR_USAGE_OVERRIDE, path, "accessor %" PRIu32 " holds both %s and %s",
                   accessor, roles[accessor], role);
    }
}

static void claim_attributes(snw_document *document, const char **roles, const snw_json_path *path,
                             const snw_attributes *attributes) {
    for (uint32_t i = 0; i < attributes->count; i++) {
        const snw_attribute *attribute = &attributes->items[i];
        claim(document, roles, SNW_AT(path, attribute->name), attribute->accessor, "vertex data");
    }
}

/* The order is the Khronos validator's, so that both blame the same use. */
static void check_roles(snw_document *document) {
    const char **roles = SNW_NEW(&document->arena, const char *, document->counts[SNW_ACCESSORS]);
    if (!roles) {
        return;
    }
    for (uint32_t mesh = 0; mesh < document->counts[SNW_MESHES]; mesh++) {
        const snw_primitives primitives = snw_mesh_primitives(document, mesh);
        for (uint32_t i = 0; i < primitives.count; i++) {
            const snw_primitive *primitive = &primitives.items[i];
            const snw_json_path *path = SNW_ITEM(SNW_ITEM(NULL, "meshes", mesh), "primitives", i);
            claim_attributes(document, roles, SNW_AT(path, "attributes"), &primitive->attributes);
            claim(document, roles, SNW_AT(path, "indices"), primitive->indices, "vertex indices");
            for (uint32_t t = 0; t < primitive->target_count; t++) {
                claim_attributes(document, roles, SNW_ITEM(path, "targets", t), &primitive->targets[t]);
            }
        }
    }
    for (uint32_t i = 0; i < document->counts[SNW_SKINS]; i++) {
        claim(document, roles, SNW_AT(SNW_ITEM(NULL, "skins", i), "inverseBindMatrices"),
              document->skins[i].inverse_binds, "inverse bind matrices");
    }
    for (uint32_t index = 0; index < document->counts[SNW_ANIMATIONS]; index++) {
        const snw_animation *animation = &document->animations[index];
        for (uint32_t i = 0; i < animation->sampler_count; i++) {
            const snw_json_path *path = SNW_ITEM(SNW_ITEM(NULL, "animations", index), "samplers", i);
            claim(document, roles, SNW_AT(path, "input"), animation->samplers[i].input, "key times");
            claim(document, roles, SNW_AT(path, "output"), animation->samplers[i].output, "key values");
        }
    }
}

static void check_matrix(snw_document *document, const snw_json_path *path, const float *matrix) {
    if (!snw_is_affine(matrix)) {
        snw_report(document, SNW_NODE_MATRIX_NON_TRS, path, "the last row of the matrix is not 0 0 0 1");
        return;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t next = (axis + 1) % 3;
        const float *a = matrix + 4 * axis;
        const float *b = matrix + 4 * next;
        if (snw_axis_dot(a, a) == 0) {
            snw_report(document, SNW_NODE_MATRIX_NON_TRS, path, "the matrix scales its %c axis to nothing",
                       "xyz"[axis]);
            return;
        }
        if (!snw_are_perpendicular(a, b)) {
            const double lengths = sqrt(snw_axis_dot(a, a) * snw_axis_dot(b, b));
            const double degrees = acos(fmax(-1, fmin(1, snw_axis_dot(a, b) / lengths))) * 90 / acos(0);
            snw_report(document, SNW_NODE_MATRIX_NON_TRS, path,
                       "the matrix shears: its %c and %c axes meet at %s degrees", "xyz"[axis], "xyz"[next],
                       snw_number_rounded(degrees, 5).text);
            return;
        }
    }
}

static void check_meshless(snw_document *document, const snw_json_path *path, snw_json json) {
    static const char *const keys[] = {"skin", "weights"};
    for (size_t i = 0; i < SNW_COUNT_OF(keys); i++) {
        if (snw_json_exists(snw_json_get(json, keys[i])) && !snw_json_exists(snw_json_get(json, "mesh"))) {
            snw_report(document, SNW_UNSATISFIED_DEPENDENCY, SNW_AT(path, keys[i]),
                       "the node has \"%s\", but no mesh", keys[i]);
        }
    }
}

static void check_nodes(snw_document *document) {
    bool *weights_apply = SNW_NEW(&document->arena, bool, document->counts[SNW_MESHES]);
    if (!weights_apply) {
        return;
    }
    snw_json_cursor item = snw_json_items(document->lists[SNW_NODES]);
    for (uint32_t i = 0; snw_json_next_item(&item); i++) {
        const snw_node *node = &document->nodes[i];
        check_meshless(document, SNW_ITEM(NULL, "nodes", i), item.value);
        if (node->matrix.values) {
            check_matrix(document, SNW_AT(SNW_ITEM(NULL, "nodes", i), "matrix"), node->matrix.values);
        }
        if (node->mesh != SINEW_NONE && !node->weights.values) {
            weights_apply[node->mesh] = true;
        }
    }
    for (uint32_t i = 0; i < document->counts[SNW_MESHES]; i++) {
        if (document->meshes[i].weights.values && !weights_apply[i]) {
            snw_report(document, SNW_UNUSED_MESH_WEIGHTS, SNW_AT(SNW_ITEM(NULL, "meshes", i), "weights"),
                       "no node takes its weights from mesh %" PRIu32, i);
        }
    }
}

static void check_channel(snw_document *document, const snw_json_path *path, const snw_channel *channel,
                          snw_json json) {
    const char *extension = "KHR_animation_pointer";
    const snw_json_path *target = SNW_AT(path, "target");
    if (snw_json_exists(snw_json_get(snw_json_get(json, "extensions"), extension))) {
        snw_report(document, SNW_UNEXPECTED_EXTENSION_OBJECT, SNW_AT(SNW_AT(path, "extensions"), extension),
                   "%s is on the channel, but belongs on its target", extension);
    }
    if (channel->pointer) {
        snw_report(document, SNW_INCOMPLETE_EXTENSION_SUPPORT,
                   SNW_AT(SNW_AT(target, "extensions"), extension),
                   "the values of \"%s\" are not checked against the range that it allows", channel->pointer);
    } else if (channel->has_target && channel->path != SINEW_PATH_WEIGHTS &&
               document->nodes[channel->node].skin != SINEW_NONE) {
        snw_report(document, SNW_ANIMATION_CHANNEL_TARGET_NODE_SKIN, SNW_AT(target, "path"),
                   "the %s of node %" PRIu32 " does not move its skinned mesh", channel->declared_path,
                   channel->node);
    }
}

static void check_animation(snw_document *document, uint32_t index, snw_json json) {
    const snw_animation *animation = &document->animations[index];
    const snw_json_path *path = SNW_ITEM(NULL, "animations", index);
    snw_check_keys(document, index);
    bool *used = SNW_NEW(&document->arena, bool, animation->sampler_count);
    if (!used) {
        return;
    }
    snw_json_cursor item = snw_json_items(snw_json_get(json, "channels"));
    for (uint32_t i = 0; i < animation->channel_count && snw_json_next_item(&item); i++) {
        const snw_channel *channel = &animation->channels[i];
        check_channel(document, SNW_ITEM(path, "channels", i), channel, item.value);
        if (channel->sampler != SINEW_NONE) {
            used[channel->sampler] = true;
        }
    }
    for (uint32_t i = 0; i < animation->sampler_count; i++) {
        if (!used[i]) {
            snw_report(document, SNW_UNUSED_OBJECT, SNW_ITEM(path, "samplers", i),
                       "no channel uses sampler %" PRIu32, i);
        }
    }
}

static void check_animations(snw_document *document) {
    snw_json_cursor item = snw_json_items(document->lists[SNW_ANIMATIONS]);
    for (uint32_t i = 0; snw_json_next_item(&item); i++) {
        check_animation(document, i, item.value);
    }
}

void snw_check_all(snw_document *document) {
    static void (*const steps[])(snw_document *) = {check_lists,     snw_check_storage, check_roles,
                                                    check_nodes,     snw_check_skins,   snw_check_influences,
                                                    check_animations};
    for (size_t i = 0; i < SNW_COUNT_OF(steps) && document->arena.status == SINEW_OK; i++) {
        steps[i](document);
    }
}
