/* The joints that a profile asks for, given one by one or taken from a model. */
#include "review/passes/profile.h"

void snw_add_joint(snw_joint_list *list, snw_arena *arena, const char *name, const char *parent) {
    const snw_joint joint = {snw_arena_string(arena, name), parent ? snw_arena_string(arena, parent) : NULL};
    snw_joint *items = snw_arena_grow(arena, list->items, list->count, &list->capacity, sizeof *items);
    if (items && joint.name) {
        list->items = items;
        if (snw_map_add(&list->by_name, arena, joint.name, strlen(name), (uint32_t)list->count) ==
            list->count) {
            items[list->count++] = joint;
        }
    }
}

static sinew_status flag_driven_nodes(const sinew_asset *asset, bool *flags, sinew_error *error) {
    for (uint32_t a = 0; a < sinew_asset_animation_count(asset); a++) {
        const sinew_clip *clip = sinew_asset_animation(asset, a)->clip;
        const sinew_clip_desc *tracks = NULL;
        SNW_TRY(clip ? sinew_clip_describe(clip, &tracks, error) : SINEW_OK);
        for (uint32_t i = 0; tracks && i < tracks->track_count; i++) {
            if (tracks->tracks[i].path <= SINEW_PATH_SCALE) {
                flags[tracks->tracks[i].node] = true;
            }
        }
    }
    return SINEW_OK;
}

sinew_status snw_list_joints(const sinew_asset *asset, snw_arena *arena, snw_joint_list *out,
                             sinew_error *error) {
    const sinew_rig *rig = sinew_asset_rig(asset);
    *out = (snw_joint_list){0};
    bool *is_joint = SNW_NEW(arena, bool, sinew_rig_node_count(rig));
    if (!is_joint) {
        return snw_arena_failure(arena, error);
    }
    for (uint32_t i = 0; i < sinew_asset_skin_count(asset); i++) {
        const sinew_skin_desc *skin = sinew_skin_describe(sinew_asset_skin(asset, i));
        for (uint32_t j = 0; j < skin->joint_count; j++) {
            is_joint[skin->joints[j]] = true;
        }
    }
    SNW_TRY(sinew_asset_skin_count(asset) ? SINEW_OK : flag_driven_nodes(asset, is_joint, error));
    for (uint32_t i = 0; i < sinew_rig_node_count(rig); i++) {
        const sinew_node *node = sinew_rig_node(rig, i);
        const char *parent = node->parent != SINEW_NONE && is_joint[node->parent]
                                 ? sinew_rig_node(rig, node->parent)->name
                                 : "";
        if (is_joint[i] && *node->name) {
            snw_add_joint(out, arena, node->name, *parent ? parent : NULL);
        }
    }
    return snw_arena_status(arena, error);
}
