/* The JSON is written in one pass. Data goes to the binary chunk when it is first named, as an accessor with
 * a buffer view of its own, and those two lists come last. */
#include "kit/glb.h"

#include "io/text/emit.h"
#include "io/text/outfile.h"

#include <stddef.h>
#include <string.h>

enum {
    UNSIGNED_BYTE = 5121,
    UNSIGNED_SHORT = 5123,
    FLOAT = 5126,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963,
    MAX_ACCESSORS = 5 * KIT_MAX_SURFACES + 2 * KIT_MAX_CHANNELS + 1
};

typedef struct accessor {
    uint32_t component_type, width, count;
    uint32_t target; /* The buffer view's, or 0. */
    bool bounded;    /* Declares min and max; for up to three floats. */
    float min[3], max[3];
    uint32_t offset, size;
} accessor;

typedef struct writer {
    const kit_model *model;
    snw_emitter json;
    snw_text binary;
    accessor accessors[MAX_ACCESSORS];
    uint32_t accessor_count;
} writer;

static void pad(snw_text *chunk, char filler) {
    snw_text_repeat(chunk, filler, (4 - chunk->size % 4) % 4);
}

/* Stores the elements, and writes the accessor's index under `key`. They lie `stride` apart, or packed for 0.
 * With `base`, which lies likewise, it is their difference from that which is stored. */
static void emit_data(writer *out, const char *key, accessor data, const void *first, const void *base,
                      size_t stride) {
    const uint32_t component_size = data.component_type == FLOAT            ? 4
                                    : data.component_type == UNSIGNED_SHORT ? 2
                                                                            : 1;
    const uint32_t size = data.width * component_size;
    data.offset = (uint32_t)out->binary.size;
    data.size = data.count * size;
    for (uint32_t i = 0; i < data.count; i++) {
        const size_t at = i * (stride ? stride : size);
        float element[16] = {0}, origin[16] = {0};
        memcpy(element, (const char *)first + at, size);
        if (base) {
            memcpy(origin, (const char *)base + at, size);
            glm_vec3_sub(element, origin, element);
        }
        for (uint32_t c = 0; data.bounded && c < data.width && c < 3; c++) {
            data.min[c] = i ? fminf(data.min[c], element[c]) : element[c];
            data.max[c] = i ? fmaxf(data.max[c], element[c]) : element[c];
        }
        snw_text_bytes(&out->binary, element, size);
    }
    pad(&out->binary, 0);
    snw_emit_index(&out->json, key, out->accessor_count);
    out->accessors[out->accessor_count++] = data;
}

/* A morph target's vertices are stored as offsets from those of `base`. */
static void emit_attributes(writer *out, const char *key, const kit_surface *surface,
                            const kit_surface *base) {
    const kit_vertex *first = out->model->vertices + surface->first_vertex;
    const kit_vertex *from = base ? out->model->vertices + base->first_vertex : NULL;
    kit_require(!base || base->vertex_count == surface->vertex_count,
                "morph targets that match their surface");
    accessor data = {
        .component_type = FLOAT, .width = 3, .count = surface->vertex_count, .target = ARRAY_BUFFER};
    snw_emit_object(&out->json, key);
    data.bounded = true;
    emit_data(out, "POSITION", data, &first->position, from ? &from->position : NULL, sizeof *first);
    data.bounded = false;
    emit_data(out, "NORMAL", data, &first->normal, from ? &from->normal : NULL, sizeof *first);
    if (!base && out->model->nodes[surface->node].skinned) {
        data.width = 4;
        emit_data(out, "WEIGHTS_0", data, first->weights, NULL, sizeof *first);
        data.component_type = UNSIGNED_BYTE;
        emit_data(out, "JOINTS_0", data, first->joints, NULL, sizeof *first);
    }
    snw_emit_end(&out->json);
}

static uint32_t count_surfaces(const kit_model *model, uint32_t node, bool morphs) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->surface_count; i++) {
        count += model->surfaces[i].node == node && (model->surfaces[i].morph != NULL) == morphs;
    }
    return count;
}

static void emit_primitive(writer *out, const kit_surface *surface, uint32_t morph_count) {
    snw_emit_object(&out->json, NULL);
    emit_attributes(out, "attributes", surface, NULL);
    const accessor indices = {.component_type = UNSIGNED_SHORT,
                              .width = 1,
                              .count = surface->index_count,
                              .target = ELEMENT_ARRAY_BUFFER};
    emit_data(out, "indices", indices, out->model->indices + surface->first_index, NULL, 0);
    snw_emit_index(&out->json, "material", surface->material);
    if (morph_count) {
        snw_emit_array(&out->json, "targets");
        for (uint32_t i = 1; i <= morph_count; i++) {
            emit_attributes(out, NULL, surface + i, surface);
        }
        snw_emit_end(&out->json);
    }
    snw_emit_end(&out->json);
}

static void emit_mesh(writer *out, uint32_t node) {
    const kit_model *model = out->model;
    const uint32_t morph_count = count_surfaces(model, node, true);
    kit_require(!morph_count || count_surfaces(model, node, false) == 1, "one surface in a morphing mesh");
    snw_emit_object(&out->json, NULL);
    snw_emit_string(&out->json, "name", model->nodes[node].name);
    snw_emit_array(&out->json, "primitives");
    for (uint32_t i = 0; i < model->surface_count; i++) {
        if (model->surfaces[i].node == node && !model->surfaces[i].morph) {
            emit_primitive(out, &model->surfaces[i], morph_count);
        }
    }
    snw_emit_end(&out->json);
    if (morph_count) {
        snw_emit_object(&out->json, "extras");
        snw_emit_array(&out->json, "targetNames");
        for (uint32_t i = 0; i < model->surface_count; i++) {
            if (model->surfaces[i].node == node && model->surfaces[i].morph) {
                snw_emit_string(&out->json, NULL, model->surfaces[i].morph);
            }
        }
        snw_emit_end(&out->json);
        snw_emit_end(&out->json);
    }
    snw_emit_end(&out->json);
}

/* Lists the nodes under `parent`, if there are any. */
static void emit_children(writer *out, const char *key, uint32_t parent) {
    uint32_t children[KIT_MAX_NODES], count = 0;
    for (uint32_t i = 0; i < out->model->node_count; i++) {
        if (out->model->nodes[i].parent == parent && !out->model->nodes[i].out_of_scene) {
            children[count++] = i;
        }
    }
    if (count) {
        snw_emit_indices(&out->json, key, children, count);
    }
}

static void emit_scene(writer *out) {
    const kit_model *model = out->model;
    snw_emitter *json = &out->json;
    snw_emit_index(json, "scene", 0);
    snw_emit_array(json, "scenes");
    snw_emit_object(json, NULL);
    snw_emit_string(json, "name", model->name);
    emit_children(out, "nodes", SINEW_NONE);
    snw_emit_end(json);
    snw_emit_end(json);

    uint32_t meshes[KIT_MAX_NODES], mesh_count = 0;
    snw_emit_array(json, "nodes");
    for (uint32_t i = 0; i < model->node_count; i++) {
        const kit_node *node = &model->nodes[i];
        snw_emit_object(json, NULL);
        snw_emit_string(json, "name", node->name);
        if (node->skinned) {
            snw_emit_index(json, "skin", 0);
        } else {
            snw_emit_floats(json, "translation", node->translation.raw, 3);
            snw_emit_floats(json, "rotation", node->rotation.raw, 4);
        }
        if (count_surfaces(model, i, false)) {
            snw_emit_index(json, "mesh", mesh_count);
            meshes[mesh_count++] = i;
        }
        emit_children(out, "children", i);
        snw_emit_end(json);
    }
    snw_emit_end(json);

    snw_emit_array(json, "meshes");
    for (uint32_t i = 0; i < mesh_count; i++) {
        emit_mesh(out, meshes[i]);
    }
    snw_emit_end(json);
}

static void emit_materials(writer *out) {
    snw_emitter *json = &out->json;
    snw_emit_array(json, "materials");
    for (uint32_t i = 0; i < out->model->material_count; i++) {
        const kit_material *material = &out->model->materials[i];
        const float colour[4] = {material->colour[0], material->colour[1], material->colour[2], 1};
        snw_emit_object(json, NULL);
        snw_emit_string(json, "name", material->name);
        snw_emit_floats(json, "emissiveFactor", material->emissive, 3);
        snw_emit_object(json, "pbrMetallicRoughness");
        snw_emit_floats(json, "baseColorFactor", colour, 4);
        snw_emit_float(json, "metallicFactor", material->metallic);
        snw_emit_float(json, "roughnessFactor", material->roughness);
        snw_emit_end(json);
        snw_emit_end(json);
    }
    snw_emit_end(json);
}

static void emit_skin(writer *out) {
    const kit_model *model = out->model;
    mat4s binds[KIT_MAX_JOINTS];
    for (uint32_t i = 0; i < model->joint_count; i++) {
        binds[i] = kit_rest_matrix(model, model->joints[i]);
        glm_inv_tr(binds[i].raw); /* Unlike a general inverse, it keeps the last row exact. */
    }
    snw_emit_array(&out->json, "skins");
    snw_emit_object(&out->json, NULL);
    snw_emit_string(&out->json, "name", model->skin_name);
    snw_emit_indices(&out->json, "joints", model->joints, model->joint_count);
    emit_data(out, "inverseBindMatrices",
              (accessor){.component_type = FLOAT, .width = 16, .count = model->joint_count}, binds, NULL, 0);
    snw_emit_end(&out->json);
    snw_emit_end(&out->json);
}

static void emit_sampler(writer *out, const kit_channel *channel) {
    static const char *const modes[] = {[SINEW_INTERPOLATION_LINEAR] = "LINEAR",
                                        [SINEW_INTERPOLATION_STEP] = "STEP",
                                        [SINEW_INTERPOLATION_CUBICSPLINE] = "CUBICSPLINE"};
    const uint32_t width = channel->target.path == SINEW_PATH_WEIGHTS ? 1 : channel->target.width;
    const accessor times = {
        .component_type = FLOAT, .width = 1, .count = channel->key_count, .bounded = true};
    const accessor values = {.component_type = FLOAT, .width = width, .count = channel->value_count / width};
    snw_emit_object(&out->json, NULL);
    emit_data(out, "input", times, channel->times, NULL, 0);
    emit_data(out, "output", values, channel->values, NULL, 0);
    snw_emit_string(&out->json, "interpolation", modes[channel->interpolation]);
    snw_emit_end(&out->json);
}

static void emit_channel(snw_emitter *json, kit_target target, uint32_t sampler) {
    static const char *const paths[] = {[SINEW_PATH_TRANSLATION] = "translation",
                                        [SINEW_PATH_ROTATION] = "rotation",
                                        [SINEW_PATH_SCALE] = "scale",
                                        [SINEW_PATH_WEIGHTS] = "weights",
                                        [SINEW_PATH_ONE_WEIGHT] = "pointer",
                                        [SINEW_PATH_PROPERTY] = "pointer"};
    snw_emit_object(json, NULL);
    snw_emit_index(json, "sampler", sampler);
    snw_emit_object(json, "target");
    snw_emit_string(json, "path", paths[target.path]);
    if (target.pointer) {
        snw_emit_object(json, "extensions");
        snw_emit_object(json, "KHR_animation_pointer");
        snw_emit_string(json, "pointer", target.pointer);
        snw_emit_end(json);
        snw_emit_end(json);
    } else {
        snw_emit_index(json, "node", target.node);
    }
    snw_emit_end(json);
    snw_emit_end(json);
}

static void emit_animations(writer *out) {
    const kit_model *model = out->model;
    snw_emitter *json = &out->json;
    bool has_pointer = false;
    snw_emit_array(json, "animations");
    for (uint32_t animation = 0; animation < model->animation_count; animation++) {
        kit_target targets[KIT_MAX_CHANNELS];
        uint32_t count = 0;
        snw_emit_object(json, NULL);
        snw_emit_string(json, "name", model->animations[animation]);
        snw_emit_array(json, "samplers");
        for (uint32_t i = 0; i < model->channel_count; i++) {
            if (model->channels[i].animation == animation) {
                emit_sampler(out, &model->channels[i]);
                targets[count++] = model->channels[i].target;
            }
        }
        snw_emit_end(json);
        snw_emit_array(json, "channels");
        for (uint32_t i = 0; i < count; i++) {
            emit_channel(json, targets[i], i);
            has_pointer = has_pointer || targets[i].pointer;
        }
        snw_emit_end(json);
        snw_emit_end(json);
    }
    snw_emit_end(json);
    if (has_pointer) {
        snw_emit_array(json, "extensionsUsed");
        snw_emit_string(json, NULL, "KHR_animation_pointer");
        snw_emit_end(json);
    }
}

static void emit_storage(writer *out) {
    static const char *const types[] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    snw_emitter *json = &out->json;
    snw_emit_array(json, "accessors");
    for (uint32_t i = 0; i < out->accessor_count; i++) {
        const accessor *data = &out->accessors[i];
        snw_emit_object(json, NULL);
        snw_emit_index(json, "bufferView", i);
        snw_emit_integer(json, "componentType", data->component_type);
        snw_emit_string(json, "type", types[data->width]);
        snw_emit_integer(json, "count", data->count);
        if (data->bounded) {
            snw_emit_floats(json, "min", data->min, data->width);
            snw_emit_floats(json, "max", data->max, data->width);
        }
        snw_emit_end(json);
    }
    snw_emit_end(json);

    snw_emit_array(json, "bufferViews");
    for (uint32_t i = 0; i < out->accessor_count; i++) {
        snw_emit_object(json, NULL);
        snw_emit_index(json, "buffer", 0);
        snw_emit_integer(json, "byteOffset", out->accessors[i].offset);
        snw_emit_integer(json, "byteLength", out->accessors[i].size);
        if (out->accessors[i].target) {
            snw_emit_integer(json, "target", out->accessors[i].target);
        }
        snw_emit_end(json);
    }
    snw_emit_end(json);

    snw_emit_array(json, "buffers");
    snw_emit_object(json, NULL);
    snw_emit_integer(json, "byteLength", (int64_t)out->binary.size);
    snw_emit_end(json);
    snw_emit_end(json);
}

static void emit_document(writer *out) {
    snw_emit_object(&out->json, NULL);
    snw_emit_object(&out->json, "asset");
    snw_emit_string(&out->json, "version", "2.0");
    snw_emit_string(&out->json, "generator", "sinew model kit");
    snw_emit_end(&out->json);
    emit_scene(out);
    emit_materials(out);
    if (out->model->joint_count) {
        emit_skin(out);
    }
    if (out->model->animation_count) {
        emit_animations(out);
    }
    emit_storage(out);
    snw_emit_end(&out->json);
}

static void add_chunk(snw_text *file, const char *type, const snw_text *chunk) {
    const uint32_t size = (uint32_t)chunk->size;
    snw_text_bytes(file, &size, 4);
    snw_text_bytes(file, type, 4);
    snw_text_bytes(file, chunk->bytes, chunk->size);
}

sinew_status kit_write_glb(const kit_model *model, const char *path, sinew_error *error) {
    snw_text json = snw_text_make(NULL), file = snw_text_make(NULL);
    writer out = {
        .model = model, .json = snw_emitter_make(&json, SNW_EMIT_COMPACT), .binary = snw_text_make(NULL)};
    emit_document(&out);
    pad(&json, ' ');

    const uint32_t version_and_size[] = {2, (uint32_t)(12 + 8 + json.size + 8 + out.binary.size)};
    snw_text_add(&file, "glTF");
    snw_text_bytes(&file, version_and_size, sizeof version_and_size);
    add_chunk(&file, "JSON", &json);
    add_chunk(&file, "BIN", &out.binary);
    sinew_status status = SINEW_ERROR_OUT_OF_MEMORY;
    if (json.status == SINEW_OK && out.binary.status == SINEW_OK && file.status == SINEW_OK) {
        status = snw_write_file(path, file.bytes, file.size, NULL, error);
    } else {
        snw_error_set(error, status, "out of memory");
    }
    snw_text_free(&json);
    snw_text_free(&out.binary);
    snw_text_free(&file);
    return status;
}
