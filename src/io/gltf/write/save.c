/* Saves a rig with clips: the nodes here, and the rest in the files beside it. */
#include "io/gltf/write/save.h"

#include "io/gltf/read/axes.h"
#include "io/text/outfile.h"
#include "runtime/base/error.h"

#include <strings.h>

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
    snw_branch *root = saver->draft.root;
    snw_branch *json = snw_tree_at(root, "nodes/%u", index);
    if (*node->name) {
        snw_tree_string(json, "name", node->name);
    }
    if (node->matrix || node->translation) {
        snw_tree_floats(json, "translation", rest.translation, 3);
    }
    if (node->matrix || node->rotation) {
        snw_tree_floats(json, "rotation", rest.rotation, 4);
    }
    if (node->matrix || node->scale) {
        snw_tree_floats(json, "scale", rest.scale, 3);
    }
    snw_save_attachment(saver, index, json);
    if (node->parent == SINEW_NONE) {
        snw_tree_integer(root, "scene", 0);
        snw_tree_integer(root, "scenes/0/nodes/-", index);
    } else {
        snw_tree_integer(snw_tree_at(root, "nodes/%u", node->parent), "children/-", index);
    }
    return SINEW_OK;
}

static sinew_status describe(snw_saver *saver, const sinew_save_desc *desc, sinew_error *error) {
    SNW_TRY(sinew_pose_create(desc->rig, &saver->rest, error));
    snw_tree_string(saver->draft.root, "asset/version", "2.0");
    snw_tree_string(saver->draft.root, "asset/generator", "sinew " SINEW_VERSION);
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

sinew_status sinew_gltf_save(const sinew_save_desc *desc, sinew_writer writer, sinew_error *error) {
    if (!desc || !desc->rig || (desc->clip_count && !desc->clips) || !writer.write) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "the description, its rig, its clips or the writer are NULL");
    }
    snw_saver saver = {.arena = snw_arena_make(desc->allocator), .rig = desc->rig, .asset = desc->asset};
    saver.draft = (snw_draft){
        .arena = &saver.arena, .root = snw_tree_make(&saver.arena), .binary = snw_text_make(desc->allocator)};
    sinew_status status = describe(&saver, desc, error);
    if (status == SINEW_OK) {
        status = snw_draft_write(&saver.draft, !desc->json, &writer, error);
    }
    sinew_pose_destroy(saver.rest);
    snw_text_free(&saver.draft.binary);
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
