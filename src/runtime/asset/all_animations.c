/* The graph that blends all of an asset's animations. */
#include "runtime/asset/asset.h"
#include "runtime/base/error.h"
#include "runtime/base/map.h"

#include <stdio.h>
#include <string.h>

static const char *node_name(const char *name, uint32_t animation, snw_map *taken, snw_arena *arena) {
    if (*name && *name != '#' && snw_map_add(taken, arena, name, strlen(name), animation) == animation) {
        return name;
    }
    char numbered[sizeof "#4294967295"];
    snprintf(numbered, sizeof numbered, "#%u", animation);
    return snw_arena_string(arena, numbered);
}

static sinew_status blend_all(const sinew_asset_desc *parts, const sinew_root_motion *root_motion,
                              snw_arena *arena, sinew_graph **out, sinew_error *error) {
    sinew_graph_node *nodes = SNW_NEW(arena, sinew_graph_node, (size_t)parts->animation_count + 1);
    const char **names = SNW_NEW(arena, const char *, parts->animation_count);
    if (!nodes || !names) {
        return snw_arena_failure(arena, error);
    }
    snw_map taken = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < parts->animation_count; i++) {
        const sinew_animation *animation = &parts->animations[i];
        if (animation->clip) {
            names[count] = node_name(animation->name, i, &taken, arena);
            nodes[count] = (sinew_graph_node){
                .name = names[count], .clip = animation->clip, .stopped = count > 0, .animation = i};
            count++;
        }
    }
    SNW_TRY(snw_arena_status(arena, error));
    if (!count) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the asset has no animation that can be played");
    }
    nodes[count] =
        (sinew_graph_node){.name = "#", .type = SINEW_GRAPH_BLEND, .children = names, .child_count = count};
    const sinew_graph_desc desc = {
        .nodes = nodes, .node_count = count + 1, .root = "#", .root_motion = root_motion};
    return sinew_graph_create(parts->rig, &desc, out, error);
}

sinew_status sinew_graph_create_from_asset(const sinew_asset *asset, const sinew_root_motion *root_motion,
                                           sinew_graph **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    if (!asset) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the asset is NULL");
    }
    snw_arena arena = snw_arena_make(&asset->arena.allocator);
    const sinew_status status = blend_all(&asset->parts, root_motion, &arena, out, error);
    snw_arena_free(&arena);
    return status;
}
