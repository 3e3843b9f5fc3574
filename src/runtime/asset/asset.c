#include "runtime/asset/asset.h"

#include "runtime/asset/avatar.h"
#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/clip/clip.h"
#include "runtime/clip/rest_correction.h"
#include "runtime/deform/mesh.h"
#include "runtime/pose/skin.h"

#include <string.h>

static sinew_status check(const sinew_asset_desc *desc, sinew_error *error) {
    SNW_REQUIRE(desc, error);
    SNW_REQUIRE(desc->rig, error);
    SNW_REQUIRE_ARRAY(desc->animations, desc->animation_count, error);
    SNW_REQUIRE_ARRAY(desc->skins, desc->skin_count, error);
    SNW_REQUIRE_ARRAY(desc->meshes, desc->mesh_count, error);
    for (uint32_t i = 0; i < desc->animation_count; i++) {
        if (desc->animations[i].clip && desc->animations[i].clip->rig != desc->rig) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the clip of animation %u is of another rig", i);
        }
    }
    for (uint32_t i = 0; i < desc->skin_count; i++) {
        if (!desc->skins[i] || desc->skins[i]->rig != desc->rig) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "skin %u is %s", i,
                            desc->skins[i] ? "of another rig" : "NULL");
        }
    }
    for (uint32_t i = 0; i < desc->mesh_count; i++) {
        if (!desc->meshes[i] || desc->meshes[i]->rig != desc->rig) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "mesh %u is %s", i,
                            desc->meshes[i] ? "of another rig" : "NULL");
        }
    }
    for (uint32_t i = 0; desc->attachments && i < desc->rig->node_count; i++) {
        const uint32_t mesh = desc->attachments[i].mesh;
        if (desc->mesh_count && mesh != SINEW_NONE && mesh >= desc->mesh_count) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "node %u has mesh %u, which does not exist", i,
                            mesh);
        }
        if (mesh < desc->mesh_count &&
            desc->meshes[mesh]->desc.target_count != desc->rig->nodes[i].weight_count) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                            "node %u has %u weights, and its mesh has %u morph targets", i,
                            desc->rig->nodes[i].weight_count, desc->meshes[mesh]->desc.target_count);
        }
        const uint32_t skin = desc->attachments[i].skin;
        if (skin != SINEW_NONE && skin >= desc->skin_count) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "node %u has skin %u, which does not exist", i,
                            skin);
        }
    }
    return snw_check_materials(desc, error);
}

static sinew_status copy_parts(sinew_asset *asset, const sinew_asset_desc *desc, sinew_error *error) {
    snw_arena *arena = &asset->arena;
    sinew_animation *animations = SNW_COPY(arena, sinew_animation, desc->animations, desc->animation_count);
    sinew_attachment *attachments = SNW_NEW(arena, sinew_attachment, desc->rig->node_count);
    if (!animations || !attachments) {
        return snw_arena_failure(arena, error);
    }
    for (sinew_animation *animation = animations; animation < animations + desc->animation_count;
         animation++) {
        const char *name = !animation->name && animation->clip ? animation->clip->name : animation->name;
        animation->name = snw_arena_string(arena, name);
        if (animation->name && *animation->name) {
            snw_map_add(&asset->animation_names, arena, animation->name, strlen(animation->name),
                        (uint32_t)(animation - animations));
        }
        animation->fault = snw_arena_string(arena, animation->fault);
        animation->fault_pointer = snw_arena_string(arena, animation->fault_pointer);
    }
    for (uint32_t i = 0; i < desc->rig->node_count; i++) {
        attachments[i] = desc->attachments ? desc->attachments[i]
                                           : (sinew_attachment){.mesh = SINEW_NONE, .skin = SINEW_NONE};
    }
    asset->parts = *desc;
    asset->parts.folder = snw_arena_string(arena, desc->folder);
    SNW_TRY(snw_avatar_copy(desc->avatar, desc->rig, arena, &asset->parts.avatar, error));
    asset->parts.animations = animations;
    asset->parts.attachments = attachments;
    asset->parts.meshes = SNW_COPY(arena, sinew_mesh *, desc->meshes, desc->mesh_count);
    asset->parts.skins = SNW_COPY(arena, sinew_skin *, desc->skins, desc->skin_count);
    snw_copy_materials(asset);
    return snw_arena_status(arena, error);
}

/* The clips, which may be NULL, then the skins, then the meshes. */
static const void *part_at(const sinew_asset_desc *parts, size_t i) {
    if (i < parts->animation_count) {
        return parts->animations[i].clip;
    }
    i -= parts->animation_count;
    return i < parts->skin_count ? (const void *)parts->skins[i] : parts->meshes[i - parts->skin_count];
}

/* With `takes`, the caller's reference to each part becomes the asset's. A part may be listed twice. */
static sinew_status keep_parts(sinew_asset *asset, bool takes, snw_arena *temporary, sinew_error *error) {
    const size_t listed =
        (size_t)asset->parts.animation_count + asset->parts.skin_count + asset->parts.mesh_count;
    const void **parts = SNW_NEW(temporary, const void *, listed);
    snw_map seen = {0};
    uint32_t count = 0;
    for (size_t i = 0; parts && i < listed; i++) {
        parts[count] = part_at(&asset->parts, i);
        if (snw_map_add(&seen, temporary, &parts[count], sizeof *parts, count) == count) {
            snw_object_keep(asset, parts[count++]);
        }
    }
    SNW_TRY(snw_arena_status(temporary, error));
    SNW_TRY(snw_arena_status(&asset->arena, error));
    for (uint32_t i = 0; takes && i <= count; i++) {
        snw_object_release(i < count ? parts[i] : asset->parts.rig);
    }
    return SINEW_OK;
}

static sinew_status create(const sinew_asset_desc *desc, bool takes, sinew_asset **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_TRY(check(desc, error));
    sinew_asset *asset = snw_object_create_from(desc->rig, sizeof *asset);
    if (!asset) {
        return SNW_OUT_OF_MEMORY(error);
    }
    snw_arena temporary = snw_arena_make(&asset->arena.allocator);
    snw_note_bind_pose(desc->rig, desc->skins, desc->skin_count, &temporary);
    sinew_status status = copy_parts(asset, desc, error);
    status = status == SINEW_OK ? keep_parts(asset, takes, &temporary, error) : status;
    snw_arena_free(&temporary);
    *out = snw_object_finish(asset, status);
    return status;
}

sinew_status sinew_asset_create(const sinew_asset_desc *desc, sinew_asset **out, sinew_error *error) {
    return create(desc, true, out, error);
}

sinew_status snw_asset_share_parts(const sinew_asset_desc *desc, sinew_asset **out, sinew_error *error) {
    return create(desc, false, out, error);
}

void sinew_asset_destroy(sinew_asset *asset) {
    snw_object_release(asset);
}

const sinew_rig *sinew_asset_rig(const sinew_asset *asset) {
    return asset ? asset->parts.rig : NULL;
}

const char *sinew_asset_folder(const sinew_asset *asset) {
    return asset ? asset->parts.folder : "";
}

uint32_t sinew_asset_animation_count(const sinew_asset *asset) {
    return asset ? asset->parts.animation_count : 0;
}

const sinew_animation *sinew_asset_animation(const sinew_asset *asset, uint32_t animation) {
    return asset && animation < asset->parts.animation_count ? &asset->parts.animations[animation] : NULL;
}

uint32_t sinew_asset_find_animation(const sinew_asset *asset, const char *name) {
    return asset && name ? snw_map_find(&asset->animation_names, name, strlen(name)) : SINEW_NONE;
}

sinew_status sinew_asset_clip(const sinew_asset *asset, uint32_t animation, const sinew_clip **out,
                              sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    const sinew_animation *found = sinew_asset_animation(asset, animation);
    if (!found) {
        return snw_fail_index(error, "asset", "animation", animation);
    }
    if (!found->clip) {
        snw_error_set(error, SINEW_ERROR_INVALID, "animation %u is unavailable: %s", animation, found->fault);
        snw_error_point(error, "%s", found->fault_pointer);
        return SINEW_ERROR_INVALID;
    }
    *out = found->clip;
    return SINEW_OK;
}

uint32_t sinew_asset_skin_count(const sinew_asset *asset) {
    return asset ? asset->parts.skin_count : 0;
}

const sinew_skin *sinew_asset_skin(const sinew_asset *asset, uint32_t skin) {
    return asset && skin < asset->parts.skin_count ? asset->parts.skins[skin] : NULL;
}

uint32_t sinew_asset_mesh_count(const sinew_asset *asset) {
    return asset ? asset->parts.mesh_count : 0;
}

const sinew_mesh *sinew_asset_mesh(const sinew_asset *asset, uint32_t mesh) {
    return asset && mesh < asset->parts.mesh_count ? asset->parts.meshes[mesh] : NULL;
}

const sinew_attachment *sinew_asset_attachment(const sinew_asset *asset, uint32_t node) {
    return asset && node < asset->parts.rig->node_count ? &asset->parts.attachments[node] : NULL;
}

uint32_t sinew_asset_graph_count(const sinew_asset *asset) {
    return asset ? asset->graph_count : 0;
}

const sinew_named_graph *sinew_asset_graph(const sinew_asset *asset, uint32_t graph) {
    return asset && graph < asset->graph_count ? &asset->graphs[graph] : NULL;
}

uint32_t sinew_asset_find_graph(const sinew_asset *asset, const char *name) {
    for (uint32_t i = 0; name && i < sinew_asset_graph_count(asset); i++) {
        if (strcmp(asset->graphs[i].name, name) == 0) {
            return i;
        }
    }
    return SINEW_NONE;
}
