/* Saves an asset's meshes and skins under their own indices. */
#include "io/gltf/read/data.h"
#include "io/gltf/write/save.h"
#include "runtime/base/values.h"

#include <math.h>
#include <stdio.h>

static uint32_t put_array(snw_saver *saver, const void *items, snw_component component, snw_shape shape,
                          size_t count, uint32_t target) {
    const size_t size = count * snw_shape_width(shape) * snw_component_size(component);
    uint32_t index = SINEW_NONE;
    snw_draft_accessor(&saver->draft, &index, snw_draft_view(&saver->draft, SINEW_NONE, items, size, target),
                       component, shape, count);
    return index;
}

/* Vectors with their bounds: `given` of them, at `vertices` or else from the first, and zeros elsewhere. */
static uint32_t put_vectors(snw_saver *saver, const float *values, const uint32_t *vertices, size_t given,
                            size_t count) {
    snw_draft *draft = &saver->draft;
    const uint32_t view =
        given ? snw_draft_view(draft, SINEW_NONE, values, 12 * given, vertices ? 0 : SNW_VERTEX_BUFFER)
              : SINEW_NONE;
    float bounds[2][3] = {{0}, {0}};
    for (size_t i = 0; i < 3 * given; i++) {
        const bool is_first = i < 3 && given == count;
        bounds[0][i % 3] = is_first ? values[i] : fminf(bounds[0][i % 3], values[i]);
        bounds[1][i % 3] = is_first ? values[i] : fmaxf(bounds[1][i % 3], values[i]);
    }
    uint32_t index = SINEW_NONE;
    snw_branch *json =
        snw_draft_accessor(draft, &index, vertices ? SINEW_NONE : view, SNW_F32, SNW_VEC3, count);
    snw_tree_floats(json, "min", bounds[0], 3);
    snw_tree_floats(json, "max", bounds[1], 3);
    if (given && vertices) {
        snw_tree_integer(json, "sparse/count", given);
        snw_tree_integer(json, "sparse/values/bufferView", view);
        snw_tree_integer(json, "sparse/indices/bufferView",
                         snw_draft_view(draft, SINEW_NONE, vertices, 4 * given, 0));
        snw_tree_integer(json, "sparse/indices/componentType", SNW_U32);
    }
    return index;
}

static void put_attribute(snw_saver *saver, snw_branch *owner, const char *key, const float *values,
                          snw_shape shape, size_t count) {
    if (values) {
        snw_tree_integer(owner, key, put_array(saver, values, SNW_F32, shape, count, SNW_VERTEX_BUFFER));
    }
}

/* False if a joint does not fit glTF's 16 bits. */
static bool put_influences(snw_saver *saver, snw_branch *owner, const sinew_primitive *primitive) {
    const size_t count = primitive->vertex_count;
    const size_t width = primitive->influence_count;
    uint16_t *joints = SNW_NEW(&saver->arena, uint16_t, width ? 4 * count : 0);
    float *weights = SNW_NEW(&saver->arena, float, width ? 4 * count : 0);
    for (size_t set = 0; joints && weights && 4 * set < width; set++) {
        for (size_t i = 0; i < 4 * count; i++) {
            const size_t slot = 4 * set + i % 4;
            const uint32_t joint = slot < width ? primitive->joints[i / 4 * width + slot] : 0;
            if (joint > UINT16_MAX) {
                return false;
            }
            joints[i] = (uint16_t)joint;
            weights[i] = slot < width ? primitive->weights[i / 4 * width + slot] : 0;
        }
        char key[48];
        (void)snprintf(key, sizeof key, "attributes/JOINTS_%zu", set);
        snw_tree_integer(owner, key, put_array(saver, joints, SNW_U16, SNW_VEC4, count, SNW_VERTEX_BUFFER));
        (void)snprintf(key, sizeof key, "attributes/WEIGHTS_%zu", set);
        put_attribute(saver, owner, key, weights, SNW_VEC4, count);
    }
    return true;
}

/* A target may not be empty, so each has positions. */
static void put_target(snw_saver *saver, snw_branch *owner, const sinew_primitive *primitive,
                       uint32_t index) {
    static const char *const names[] = {"POSITION", "NORMAL", "TANGENT"};
    const sinew_morph_target target =
        primitive->targets ? primitive->targets[index] : (sinew_morph_target){0};
    const float *const differences[] = {target.positions, target.normals, target.tangents};
    for (size_t k = 0; k < SNW_COUNT_OF(names); k++) {
        if (k == 0 || differences[k]) {
            char key[48];
            (void)snprintf(key, sizeof key, "targets/%u/%s", index, names[k]);
            snw_tree_integer(owner, key,
                             put_vectors(saver, differences[k], target.vertices,
                                         differences[k] ? target.count : 0, primitive->vertex_count));
        }
    }
}

static bool put_primitive(snw_saver *saver, snw_branch *owner, const sinew_primitive *primitive) {
    static const uint32_t modes[] = {4, 5, 6, 1, 3, 2, 0}; /* By sinew_topology. */
    const size_t count = primitive->vertex_count;
    snw_tree_integer(owner, "mode", modes[primitive->topology]);
    snw_tree_integer(owner, "attributes/POSITION",
                     put_vectors(saver, primitive->positions, NULL, count, count));
    put_attribute(saver, owner, "attributes/NORMAL", primitive->normals, SNW_VEC3, count);
    put_attribute(saver, owner, "attributes/TANGENT", primitive->tangents, SNW_VEC4, count);
    put_attribute(saver, owner, "attributes/TEXCOORD_0", primitive->texcoords, SNW_VEC2, count);
    put_attribute(saver, owner, "attributes/COLOR_0", primitive->colors, SNW_VEC4, count);
    if (primitive->index_count) {
        snw_tree_integer(owner, "indices",
                         put_array(saver, primitive->indices, SNW_U32, SNW_SCALAR, primitive->index_count,
                                   SNW_INDEX_BUFFER));
    }
    if (primitive->material && *primitive->material <= UINT16_MAX) {
        snw_tree_integer(owner, "material", *primitive->material);
        snw_tree_floats(snw_tree_at(saver->draft.root, "materials/%u", *primitive->material),
                        "pbrMetallicRoughness/baseColorFactor",
                        primitive->base_color ? primitive->base_color : (const float[]){1, 1, 1, 1}, 4);
    }
    return put_influences(saver, owner, primitive);
}

static sinew_status put_mesh(snw_saver *saver, uint32_t index, const sinew_mesh_desc *mesh,
                             sinew_error *error) {
    snw_branch *json = snw_tree_at(saver->draft.root, "meshes/%u", index);
    uint32_t written = 0;
    for (const sinew_primitive *primitive = mesh->primitives;
         primitive < mesh->primitives + mesh->primitive_count; primitive++) {
        if (!primitive->vertex_count) {
            continue;
        }
        if (primitive->base_color && snw_first_non_finite(primitive->base_color, 4) < 4) {
            return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED, "mesh %u has a base colour that is not finite",
                            index);
        }
        snw_branch *owner = snw_tree_at(json, "primitives/%u", written++);
        if (!put_primitive(saver, owner, primitive)) {
            return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED, "mesh %u has a joint past glTF's 65,535", index);
        }
        for (uint32_t t = 0; t < mesh->target_count; t++) {
            put_target(saver, owner, primitive, t);
        }
    }
    if (!written) {
        return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED, "mesh %u cannot be saved: %s", index,
                        mesh->fault ? mesh->fault : "it has no vertices");
    }
    snw_tree_string(json, "name", mesh->name);
    for (uint32_t t = 0; t < mesh->target_count; t++) {
        snw_tree_string(json, "extras/targetNames/-", mesh->target_names[t]);
    }
    return SINEW_OK;
}

static void put_skin(snw_saver *saver, uint32_t index, const sinew_skin_desc *skin) {
    const size_t count = skin->joint_count;
    float *binds =
        skin->inverse_binds ? SNW_COPY(&saver->arena, float, skin->inverse_binds, 16 * count) : NULL;
    for (size_t i = 3; binds && i < 16 * count; i += 4) {
        binds[i] = i % 16 == 15 ? 1 : 0;
    }
    snw_branch *json = snw_tree_at(saver->draft.root, "skins/%u", index);
    snw_tree_string(json, "name", skin->name);
    for (size_t i = 0; i < count; i++) {
        snw_tree_integer(json, "joints/-", skin->joints[i]);
    }
    if (binds) {
        snw_tree_integer(json, "inverseBindMatrices", put_array(saver, binds, SNW_F32, SNW_MAT4, count, 0));
    }
}

sinew_status snw_save_meshes(snw_saver *saver, sinew_error *error) {
    for (uint32_t i = 0; i < sinew_asset_mesh_count(saver->asset); i++) {
        SNW_TRY(put_mesh(saver, i, sinew_mesh_describe(sinew_asset_mesh(saver->asset, i)), error));
    }
    for (uint32_t i = 0; i < sinew_asset_skin_count(saver->asset); i++) {
        const sinew_skin_desc *skin = sinew_skin_describe(sinew_asset_skin(saver->asset, i));
        if (!skin->joint_count) {
            return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED, "skin %u cannot be saved: it has no joints", i);
        }
        put_skin(saver, i, skin);
    }
    return SINEW_OK;
}

/* glTF has weights only for a mesh with targets, so without one a point at the node's origin stands in. */
static void put_point_mesh(snw_saver *saver, snw_branch *node, uint32_t target_count) {
    const uint32_t point = put_vectors(saver, (const float[]){0, 0, 0}, NULL, 1, 1);
    snw_tree_integer(node, "mesh", snw_tree_count(snw_tree_find(saver->draft.root, "meshes")));
    snw_branch *primitive = snw_tree_at(saver->draft.root, "meshes/-/primitives/0");
    snw_tree_integer(primitive, "mode", 0);
    snw_tree_integer(primitive, "attributes/POSITION", point);
    for (uint32_t i = 0; i < target_count; i++) {
        snw_tree_integer(primitive, "targets/-/POSITION", point);
    }
}

void snw_save_attachment(snw_saver *saver, uint32_t node, snw_branch *json) {
    const sinew_attachment *attachment = saver->asset ? sinew_asset_attachment(saver->asset, node) : NULL;
    const uint32_t weight_count = sinew_rig_node(saver->rig, node)->weight_count;
    if (attachment && sinew_asset_mesh(saver->asset, attachment->mesh)) {
        snw_tree_integer(json, "mesh", attachment->mesh);
        if (attachment->skin != SINEW_NONE) {
            snw_tree_integer(json, "skin", attachment->skin);
        }
    } else if (weight_count) {
        put_point_mesh(saver, json, weight_count);
    }
    float *weights = weight_count ? SNW_NEW(&saver->arena, float, weight_count) : NULL;
    if (weights) {
        sinew_pose_get_weights(saver->rest, node, weights, NULL);
        snw_tree_floats(json, "weights", weights, weight_count);
    }
}
