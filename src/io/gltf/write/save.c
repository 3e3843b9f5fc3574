/* Saves a rig with clips: the nodes, the storage and the container. */
#include "io/gltf/write/save.h"

#include "io/gltf/read/axes.h"
#include "io/gltf/write/container.h"
#include "io/text/outfile.h"
#include "runtime/base/error.h"

#include <strings.h>

snw_emitter *snw_save_start(snw_saver *saver) {
    snw_text_clear(&saver->scratch);
    saver->json.depth = 0;
    saver->json.follows_value = false;
    return &saver->json;
}

uint32_t snw_save_view(snw_saver *saver, size_t offset, uint32_t target) {
    snw_emitter *json = snw_save_start(saver);
    snw_emit_object(json, NULL);
    snw_emit_integer(json, "buffer", 0);
    snw_emit_integer(json, "byteOffset", (int64_t)offset);
    snw_emit_integer(json, "byteLength", (int64_t)(saver->binary.size - offset));
    if (target) {
        snw_emit_integer(json, "target", target);
    }
    snw_emit_end(json);
    SNW_SAVE_PUT(saver, "/bufferViews/%u", saver->view_count);
    snw_text_repeat(&saver->binary, 0, snw_round_up(saver->binary.size, 4) - saver->binary.size);
    return saver->view_count++;
}

uint32_t snw_save_accessor(snw_saver *saver, const float *values, size_t count, size_t width,
                           snw_component component, bool bounded) {
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    const uint32_t index = saver->accessor_count++;
    const size_t offset = saver->binary.size;
    if (component == SNW_F32) {
        snw_text_bytes(&saver->binary, values, count * width * sizeof *values);
    }
    for (size_t i = 0; component == SNW_U8 && i < count; i++) {
        snw_text_char(&saver->binary, (char)(values[i] != 0));
    }
    const uint32_t view = snw_save_view(saver, offset, bounded && width == 3 ? SNW_VERTEX_BUFFER : 0);
    snw_emitter *json = &saver->json;
    snw_emit_object(snw_save_start(saver), NULL);
    snw_emit_index(json, "bufferView", view);
    snw_emit_integer(json, "componentType", component);
    snw_emit_integer(json, "count", (int64_t)count);
    snw_emit_string(json, "type", shapes[width - 1]);
    if (bounded) {
        snw_emit_floats(json, "min", values, width);
        snw_emit_floats(json, "max", values + (count - 1) * width, width);
    }
    snw_emit_end(json);
    SNW_SAVE_PUT(saver, "/accessors/%u", index);
    return index;
}

void snw_save_use_extension(snw_saver *saver, const char *name, size_t size) {
    const uint32_t count = (uint32_t)saver->extensions.count;
    if (snw_map_add(&saver->extensions, &saver->arena, name, size, count) == count) {
        snw_save_start(saver);
        snw_text_printf(&saver->scratch, "\"%.*s\"", (int)size, name);
        SNW_SAVE_PUT(saver, "/extensionsUsed/%u", count);
    }
}

static void put_floats(snw_saver *saver, uint32_t node, const char *key, const float *values, size_t count) {
    snw_emit_floats(snw_save_start(saver), NULL, values, count);
    SNW_SAVE_PUT(saver, "/nodes/%u/%s", node, key);
}

static uint32_t length_of(const snw_branch *array) {
    return array ? array->count : 0;
}

/* glTF has weights only for a mesh with targets, so without one a point at the node's origin stands in. */
static void put_weights(snw_saver *saver, uint32_t index, const sinew_node *node, bool has_mesh) {
    static const float origin[3] = {0};
    float *weights = SNW_NEW(&saver->arena, float, node->weight_count);
    if (!weights) {
        return;
    }
    sinew_pose_get_weights(saver->rest, index, weights, NULL);
    put_floats(saver, index, "weights", weights, node->weight_count);
    if (has_mesh) {
        return;
    }
    const uint32_t mesh = length_of(snw_tree_find(&saver->tree, "/meshes"));
    snw_emit_index(snw_save_start(saver), NULL, mesh);
    SNW_SAVE_PUT(saver, "/nodes/%u/mesh", index);
    const uint32_t point = snw_save_accessor(saver, origin, 1, 3, SNW_F32, true);
    snw_save_start(saver);
    snw_text_printf(&saver->scratch,
                    "{\"primitives\":[{\"mode\":0,\"attributes\":{\"POSITION\":%u},\"targets\":[", point);
    for (uint32_t i = 0; i < node->weight_count; i++) {
        snw_text_printf(&saver->scratch, "%s{\"POSITION\":%u}", i ? "," : "", point);
    }
    snw_text_add(&saver->scratch, "]}]}");
    SNW_SAVE_PUT(saver, "/meshes/%u", mesh);
}

static bool is_sheared(const float *matrix) {
    for (size_t i = 0; i < 3; i++) {
        const float *a = matrix + 4 * i;
        const float *b = matrix + 4 * ((i + 1) % 3);
        if (!snw_are_perpendicular(a, b)) {
            return true;
        }
    }
    return false;
}

/* A matrix goes as its parts, since glTF animates no node that has one. */
static sinew_status put_node(snw_saver *saver, uint32_t index, sinew_error *error) {
    const sinew_node *node = sinew_rig_node(saver->rig, index);
    if (node->matrix && is_sheared(node->matrix)) {
        return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED,
                        "node %u \"%s\" has a sheared matrix, which glTF forbids", index, node->name);
    }
    sinew_transform rest;
    SNW_TRY(sinew_pose_get_transform(saver->rest, index, &rest, error));
    snw_tree_put(&saver->tree, NULL, "/nodes/%u", index);
    if (*node->name) {
        snw_emit_string(snw_save_start(saver), NULL, node->name);
        SNW_SAVE_PUT(saver, "/nodes/%u/name", index);
    }
    if (node->matrix || node->translation) {
        put_floats(saver, index, "translation", rest.translation, 3);
    }
    if (node->matrix || node->rotation) {
        put_floats(saver, index, "rotation", rest.rotation, 4);
    }
    if (node->matrix || node->scale) {
        put_floats(saver, index, "scale", rest.scale, 3);
    }
    const bool has_mesh = saver->asset && snw_save_attachment(saver, index);
    if (node->weight_count) {
        put_weights(saver, index, node, has_mesh);
    }
    snw_emit_index(snw_save_start(saver), NULL, index);
    if (node->parent == SINEW_NONE) {
        snw_tree_put(&saver->tree, "0", "/scene");
        SNW_SAVE_PUT(saver, "/scenes/0/nodes/%u", length_of(snw_tree_find(&saver->tree, "/scenes/0/nodes")));
    } else {
        SNW_SAVE_PUT(saver, "/nodes/%u/children/%u", node->parent,
                     length_of(snw_tree_find(&saver->tree, "/nodes/%u/children", node->parent)));
    }
    return SINEW_OK;
}

static sinew_status describe(snw_saver *saver, const sinew_save_desc *desc, sinew_error *error) {
    SNW_TRY(sinew_pose_create(desc->rig, &saver->rest, error));
    snw_tree_put(&saver->tree, "{\"version\":\"2.0\",\"generator\":\"sinew " SINEW_VERSION "\"}", "/asset");
    if (desc->asset && sinew_asset_rig(desc->asset) != desc->rig) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the asset is of another rig");
    }
    if (desc->asset) {
        SNW_TRY(snw_save_meshes(saver, error));
    }
    for (uint32_t i = 0; i < sinew_rig_node_count(desc->rig); i++) {
        SNW_TRY(put_node(saver, i, error));
    }
    snw_save_properties(saver);
    for (uint32_t i = 0; i < desc->clip_count; i++) {
        SNW_TRY(snw_arena_status(&saver->arena, error));
        if (!desc->clips[i] || sinew_clip_rig(desc->clips[i]) != desc->rig) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "clip %u is NULL, or of another rig", i);
        }
        SNW_TRY(snw_save_clip(saver, desc->clips[i], i, error));
    }
    return SINEW_OK;
}

static sinew_status write_out(snw_saver *saver, bool glb, const sinew_writer *writer, sinew_error *error) {
    SNW_TRY(snw_text_flush(&saver->binary, error));
    const snw_bytes binary = {(const unsigned char *)saver->binary.bytes, saver->binary.size};
    if (binary.size) {
        snw_emit_integer(snw_save_start(saver), NULL, (int64_t)binary.size);
        SNW_SAVE_PUT(saver, "/buffers/0/byteLength");
    }
    if (binary.size && !glb) {
        snw_save_start(saver);
        snw_write_data_uri(&saver->scratch, "application/octet-stream", binary);
        SNW_SAVE_PUT(saver, "/buffers/0/uri");
    }
    SNW_TRY(snw_arena_status(&saver->arena, error));
    snw_save_start(saver);
    snw_tree_write(&saver->tree, glb ? 0 : 2, &saver->scratch);
    return snw_write_container(&saver->scratch, binary, glb, writer, error);
}

sinew_status sinew_gltf_save(const sinew_save_desc *desc, sinew_writer writer, sinew_error *error) {
    if (!desc || !desc->rig || (desc->clip_count && !desc->clips) || !writer.write) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "the description, its rig, its clips or the writer are NULL");
    }
    snw_saver saver = {.arena = snw_arena_make(desc->allocator),
                       .rig = desc->rig,
                       .asset = desc->asset,
                       .scratch = snw_text_make(desc->allocator),
                       .binary = snw_text_make(desc->allocator)};
    saver.tree.arena = &saver.arena;
    saver.json = snw_emitter_make(&saver.scratch, SNW_EMIT_COMPACT);
    sinew_status status = describe(&saver, desc, error);
    if (status == SINEW_OK) {
        status = write_out(&saver, !desc->json, &writer, error);
    }
    sinew_pose_destroy(saver.rest);
    snw_text_free(&saver.scratch);
    snw_text_free(&saver.binary);
    snw_arena_free(&saver.arena);
    return status;
}

/* The text keeps a failure, for the commit to name its cause. */
static bool write_to_text(void *text, const char *bytes, size_t size) {
    snw_text_bytes(text, bytes, size);
    return true;
}

sinew_status sinew_gltf_save_file(const sinew_save_desc *desc, const char *path, sinew_error *error) {
    if (!desc || !path) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the description or the path is NULL");
    }
    sinew_save_desc chosen = *desc;
    const char *suffix = strrchr(path, '.');
    chosen.json = desc->json || (suffix && strcasecmp(suffix, ".gltf") == 0);
    snw_outfile file;
    SNW_TRY(snw_outfile_open(&file, path, desc->allocator, error));
    const sinew_status status = sinew_gltf_save(&chosen, (sinew_writer){write_to_text, &file.text}, error);
    if (status != SINEW_OK) {
        snw_outfile_abandon(&file);
        return status;
    }
    return snw_outfile_commit(&file, error);
}
