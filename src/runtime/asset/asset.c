#include "runtime/asset/asset.h"

#include "runtime/base/error.h"
#include "runtime/clip/clip.h"
#include "runtime/deform/mesh.h"
#include "runtime/pose/skin.h"

#include <string.h>

static sinew_status check(const sinew_asset_desc *desc, sinew_error *error) {
    if (!desc || !desc->rig || (desc->animation_count && !desc->animations) ||
        (desc->skin_count && !desc->skins)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "the asset's description, rig, animations or skins are NULL");
    }
    for (uint32_t i = 0; i < desc->animation_count; i++) {
        if (desc->animations[i].clip && desc->animations[i].clip->rig != desc->rig) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the clip of animation %u is of another rig", i);
        }
    }
    for (uint32_t i = 0; i < desc->skin_count; i++) {
        if (!desc->skins[i] || desc->skins[i]->rig != desc->rig) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "skin %u is NULL, or of another rig", i);
        }
    }
    for (uint32_t i = 0; i < desc->mesh_count; i++) {
        if (!desc->meshes || !desc->meshes[i] || desc->meshes[i]->rig != desc->rig) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "mesh %u is NULL, or of another rig", i);
        }
    }
    for (uint32_t i = 0; desc->attachments && i < desc->rig->node_count; i++) {
        const uint32_t mesh = desc->attachments[i].mesh;
        if (desc->mesh_count && mesh != SINEW_NONE &&
            (mesh >= desc->mesh_count ||
             desc->meshes[mesh]->desc.target_count != desc->rig->nodes[i].weight_count)) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                            "node %u has mesh %u, which does not exist, or has another number of morph "
                            "targets than the node has weights",
                            i, mesh);
        }
        const uint32_t skin = desc->attachments[i].skin;
        if (skin != SINEW_NONE && skin >= desc->skin_count) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "node %u has skin %u, which does not exist", i,
                            skin);
        }
    }
    return SINEW_OK;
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
    asset->parts.animations = animations;
    asset->parts.attachments = attachments;
    asset->parts.meshes = SNW_COPY(arena, sinew_mesh *, desc->meshes, desc->mesh_count);
    asset->parts.skins = SNW_COPY(arena, sinew_skin *, desc->skins, desc->skin_count);
    return snw_arena_status(arena, error);
}

sinew_status sinew_asset_create(const sinew_asset_desc *desc, sinew_asset **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_TRY(check(desc, error));
    sinew_asset *asset = snw_arena_object(&desc->rig->arena.allocator, sizeof *asset);
    if (!asset) {
        return SNW_OUT_OF_MEMORY(error);
    }
    const sinew_status status = copy_parts(asset, desc, error);
    *out = snw_arena_finish(asset, status);
    return status;
}

void snw_asset_destroy_parts(const sinew_asset_desc *parts, const snw_asset_graphs *extra) {
    for (uint32_t i = 0; i < extra->graph_count; i++) {
        sinew_graph_destroy((sinew_graph *)extra->graphs[i].graph);
    }
    for (uint32_t i = 0; i < extra->clip_count; i++) {
        sinew_clip_destroy(extra->clips[i]);
    }
    for (uint32_t i = 0; i < parts->animation_count; i++) {
        sinew_clip_destroy(parts->animations[i].clip);
    }
    for (uint32_t i = 0; i < parts->skin_count; i++) {
        sinew_skin_destroy(parts->skins[i]);
    }
    for (uint32_t i = 0; i < parts->mesh_count; i++) {
        sinew_mesh_destroy(parts->meshes[i]);
    }
    sinew_rig_destroy(parts->rig);
}

void sinew_asset_destroy(sinew_asset *asset) {
    if (asset) {
        snw_asset_destroy_parts(&asset->parts, &asset->extra);
        snw_budget *budget = asset->budget;
        snw_arena_free(&asset->arena);
        if (budget) {
            budget->host.release(budget->host.user, budget);
        }
    }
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
    return asset ? asset->extra.graph_count : 0;
}

const sinew_named_graph *sinew_asset_graph(const sinew_asset *asset, uint32_t graph) {
    return asset && graph < asset->extra.graph_count ? &asset->extra.graphs[graph] : NULL;
}

uint32_t sinew_asset_find_graph(const sinew_asset *asset, const char *name) {
    for (uint32_t i = 0; name && i < sinew_asset_graph_count(asset); i++) {
        if (strcmp(asset->extra.graphs[i].name, name) == 0) {
            return i;
        }
    }
    return SINEW_NONE;
}
