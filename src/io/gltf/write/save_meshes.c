/* Saves an asset's meshes and skins under their own indices. */
#include "io/gltf/read/data.h"
#include "io/gltf/write/save.h"

#include <math.h>
#include <stdio.h>

static uint32_t put_view(snw_saver *saver, const void *bytes, size_t size, uint32_t target) {
    const size_t offset = saver->binary.size;
    snw_text_bytes(&saver->binary, bytes, size);
    return snw_save_view(saver, offset, target);
}

/* Leaves the accessor open in `scratch`. */
static void begin_accessor(snw_saver *saver, snw_component component, snw_shape shape, size_t count) {
    snw_emit_object(snw_save_start(saver), NULL);
    snw_emit_integer(&saver->json, "componentType", component);
    snw_emit_integer(&saver->json, "count", (int64_t)count);
    snw_emit_string(&saver->json, "type", snw_shape_names[shape]);
}

static uint32_t end_accessor(snw_saver *saver) {
    snw_emit_end(&saver->json);
    SNW_SAVE_PUT(saver, "/accessors/%u", saver->accessor_count);
    return saver->accessor_count++;
}

static uint32_t put_array(snw_saver *saver, const void *items, snw_component component, snw_shape shape,
                          size_t count, uint32_t target) {
    const uint32_t view =
        put_view(saver, items, count * snw_shape_width(shape) * snw_component_size(component), target);
    begin_accessor(saver, component, shape, count);
    snw_emit_index(&saver->json, "bufferView", view);
    return end_accessor(saver);
}

/* Vectors with their bounds: `given` of them, at `vertices` or else from the first, and zeros elsewhere. */
static uint32_t put_vectors(snw_saver *saver, const float *values, const uint32_t *vertices, size_t given,
                            size_t count) {
    const uint32_t view = given ? put_view(saver, values, 12 * given, vertices ? 0 : SNW_VERTEX_BUFFER) : 0;
    const uint32_t indices = given && vertices ? put_view(saver, vertices, 4 * given, 0) : 0;
    float bounds[2][3] = {{0}, {0}};
    for (size_t i = 0; i < 3 * given; i++) {
        const bool is_first = i < 3 && given == count;
        bounds[0][i % 3] = is_first ? values[i] : fminf(bounds[0][i % 3], values[i]);
        bounds[1][i % 3] = is_first ? values[i] : fmaxf(bounds[1][i % 3], values[i]);
    }
    begin_accessor(saver, SNW_F32, SNW_VEC3, count);
    snw_emit_floats(&saver->json, "min", bounds[0], 3);
    snw_emit_floats(&saver->json, "max", bounds[1], 3);
    if (given && vertices) {
        snw_text_printf(&saver->scratch,
                        ",\"sparse\":{\"count\":%zu,\"values\":{\"bufferView\":%u},"
                        "\"indices\":{\"bufferView\":%u,\"componentType\":%d}}",
                        given, view, indices, SNW_U32);
    } else if (given) {
        snw_emit_index(&saver->json, "bufferView", view);
    }
    return end_accessor(saver);
}

static void put_index(snw_saver *saver, const char *owner, const char *key, uint32_t index) {
    snw_emit_index(snw_save_start(saver), NULL, index);
    SNW_SAVE_PUT(saver, "%s/%s", owner, key);
}

static void put_attribute(snw_saver *saver, const char *owner, const char *key, const float *values,
                          snw_shape shape, size_t count) {
    if (values) {
        put_index(saver, owner, key, put_array(saver, values, SNW_F32, shape, count, SNW_VERTEX_BUFFER));
    }
}

/* False if a joint does not fit glTF's 16 bits. */
static bool put_influences(snw_saver *saver, const char *owner, const sinew_primitive *primitive) {
    const size_t count = primitive->vertex_count;
    const size_t width = primitive->influence_count;
    uint16_t *joints = SNW_NEW(&saver->arena, uint16_t, width ? 4 * count : 0);
    float *weights = SNW_NEW(&saver->arena, float, width ? 4 * count : 0);
    for (size_t set = 0; joints && weights && 4 * set < width; set++) {
        for (size_t i = 0; i < 4 * count; i++) {
            const size_t place = 4 * set + i % 4;
            const uint32_t joint = place < width ? primitive->joints[i / 4 * width + place] : 0;
            if (joint > UINT16_MAX) {
                return false;
            }
            joints[i] = (uint16_t)joint;
            weights[i] = place < width ? primitive->weights[i / 4 * width + place] : 0;
        }
        char key[48];
        (void)snprintf(key, sizeof key, "attributes/JOINTS_%zu", set);
        put_index(saver, owner, key, put_array(saver, joints, SNW_U16, SNW_VEC4, count, SNW_VERTEX_BUFFER));
        (void)snprintf(key, sizeof key, "attributes/WEIGHTS_%zu", set);
        put_attribute(saver, owner, key, weights, SNW_VEC4, count);
    }
    return true;
}

/* A target may not be empty, so each has positions. */
static void put_target(snw_saver *saver, const char *owner, const sinew_primitive *primitive,
                       uint32_t index) {
    static const char *const names[] = {"POSITION", "NORMAL", "TANGENT"};
    const sinew_morph_target target =
        primitive->targets ? primitive->targets[index] : (sinew_morph_target){0};
    const float *const differences[] = {target.positions, target.normals, target.tangents};
    for (size_t k = 0; k < SNW_COUNT_OF(names); k++) {
        if (k == 0 || differences[k]) {
            char key[48];
            (void)snprintf(key, sizeof key, "targets/%u/%s", index, names[k]);
            put_index(saver, owner, key,
                      put_vectors(saver, differences[k], target.vertices, differences[k] ? target.count : 0,
                                  primitive->vertex_count));
        }
    }
}

static bool put_primitive(snw_saver *saver, const char *owner, const sinew_primitive *primitive) {
    static const uint32_t modes[] = {4, 5, 6, 1, 3, 2, 0}; /* By sinew_topology. */
    const size_t count = primitive->vertex_count;
    put_index(saver, owner, "mode", modes[primitive->topology]);
    put_index(saver, owner, "attributes/POSITION",
              put_vectors(saver, primitive->positions, NULL, count, count));
    put_attribute(saver, owner, "attributes/NORMAL", primitive->normals, SNW_VEC3, count);
    put_attribute(saver, owner, "attributes/TANGENT", primitive->tangents, SNW_VEC4, count);
    put_attribute(saver, owner, "attributes/TEXCOORD_0", primitive->texcoords, SNW_VEC2, count);
    put_attribute(saver, owner, "attributes/COLOR_0", primitive->colors, SNW_VEC4, count);
    if (primitive->index_count) {
        put_index(saver, owner, "indices",
                  put_array(saver, primitive->indices, SNW_U32, SNW_SCALAR, primitive->index_count,
                            SNW_INDEX_BUFFER));
    }
    if (primitive->material && *primitive->material <= UINT16_MAX) {
        put_index(saver, owner, "material", *primitive->material);
        snw_emit_floats(snw_save_start(saver), NULL,
                        primitive->base_color ? primitive->base_color : (const float[]){1, 1, 1, 1}, 4);
        SNW_SAVE_PUT(saver, "/materials/%u/pbrMetallicRoughness/baseColorFactor", *primitive->material);
    }
    return put_influences(saver, owner, primitive);
}

static sinew_status put_mesh(snw_saver *saver, uint32_t index, const sinew_mesh_desc *mesh,
                             sinew_error *error) {
    uint32_t written = 0;
    for (const sinew_primitive *part = mesh->primitives; part < mesh->primitives + mesh->primitive_count;
         part++) {
        if (!part->vertex_count) {
            continue;
        }
        char owner[64];
        (void)snprintf(owner, sizeof owner, "/meshes/%u/primitives/%u", index, written++);
        if (!put_primitive(saver, owner, part)) {
            return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED, "mesh %u has a joint past glTF's 65,535", index);
        }
        for (uint32_t t = 0; t < mesh->target_count; t++) {
            put_target(saver, owner, part, t);
        }
    }
    if (!written) {
        return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED, "mesh %u cannot be saved: %s", index,
                        mesh->fault ? mesh->fault : "it has no vertices");
    }
    snw_emit_string(snw_save_start(saver), NULL, mesh->name);
    SNW_SAVE_PUT(saver, "/meshes/%u/name", index);
    for (uint32_t t = 0; t < mesh->target_count; t++) {
        snw_emit_string(snw_save_start(saver), NULL, mesh->target_names[t]);
        SNW_SAVE_PUT(saver, "/meshes/%u/extras/targetNames/%u", index, t);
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
    const uint32_t accessor = binds ? put_array(saver, binds, SNW_F32, SNW_MAT4, count, 0) : 0;
    snw_emit_object(snw_save_start(saver), NULL);
    snw_emit_string(&saver->json, "name", skin->name);
    snw_emit_indices(&saver->json, "joints", skin->joints, count);
    if (binds) {
        snw_emit_index(&saver->json, "inverseBindMatrices", accessor);
    }
    snw_emit_end(&saver->json);
    SNW_SAVE_PUT(saver, "/skins/%u", index);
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

bool snw_save_attachment(snw_saver *saver, uint32_t node) {
    const sinew_attachment *attachment = sinew_asset_attachment(saver->asset, node);
    char owner[32];
    (void)snprintf(owner, sizeof owner, "/nodes/%u", node);
    if (!sinew_asset_mesh(saver->asset, attachment->mesh)) {
        return false;
    }
    put_index(saver, owner, "mesh", attachment->mesh);
    if (attachment->skin != SINEW_NONE) {
        put_index(saver, owner, "skin", attachment->skin);
    }
    return true;
}
