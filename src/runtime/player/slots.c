/* What the host puts in a slot. */
#include "runtime/base/object.h"
#include "runtime/player/player.h"

typedef struct slot_object {
    snw_arena arena;
    snw_motion_source source;
} slot_object;

void snw_slot_release(const snw_motion_source *source) {
    snw_object_release(source ? (const char *)source - offsetof(slot_object, source) : NULL);
}

static sinew_status fill(slot_object *made, const sinew_graph *graph, const snw_leaf_node *leaf,
                         const sinew_clip *clip, const sinew_pose *pose, sinew_error *error) {
    sinew_clip *bound = NULL;
    if (clip && clip->rig != graph->rig) {
        SNW_TRY(sinew_clip_retarget(clip, graph->rig, graph->desc.retarget, &bound, error));
        clip = bound;
    }
    snw_object_keep(made, clip);
    snw_object_release(bound);
    float *memory = pose ? snw_arena_floats(&made->arena, snw_pose_bytes(graph->rig) / sizeof(float)) : NULL;
    SNW_TRY(snw_arena_status(&made->arena, error));
    sinew_pose *copy = memory ? snw_pose_init(graph->rig, memory) : NULL;
    SNW_TRY(copy ? sinew_pose_copy(copy, pose, error) : SINEW_OK);
    return snw_slot_source_build(graph, leaf, clip, copy, &made->arena, &made->source, error);
}

sinew_status snw_slot_create(const sinew_graph *graph, const snw_leaf_node *leaf, const sinew_clip *clip,
                             const sinew_pose *pose, const snw_motion_source **out, sinew_error *error) {
    slot_object *made = snw_object_create_from(graph->rig, sizeof *made);
    const sinew_status status = made ? fill(made, graph, leaf, clip, pose, error) : SNW_OUT_OF_MEMORY(error);
    *out = made && snw_object_finish(made, status) ? &made->source : NULL;
    return status;
}

/* A graph with a slot has a channel for every value of its rig. */
static sinew_status clip_of_pose(const sinew_graph *graph, const sinew_pose *pose, snw_arena *arena,
                                 sinew_clip **out, sinew_error *error) {
    static const float start = 0;
    sinew_track *tracks = SNW_NEW(arena, sinew_track, graph->channel_count);
    for (uint32_t i = 0; i < graph->channel_count; i++) {
        const sinew_channel *channel = &graph->channels[i];
        float *value = SNW_NEW(arena, float, channel->width);
        if (!value) {
            return snw_arena_failure(arena, error);
        }
        SNW_TRY(sinew_pose_get_channel(pose, channel, value, error));
        tracks[i] = (sinew_track){channel->path,  channel->node,   channel->index,
                                  .key_count = 1, .times = &start, .values = value};
    }
    return sinew_clip_create(
        graph->rig, &(sinew_clip_desc){.tracks = tracks, .track_count = graph->channel_count}, out, error);
}

/* By way of a clip, so that it is bound as the graph's clips are. */
sinew_status snw_slot_bind_pose(const sinew_graph *from, const sinew_pose *pose, const sinew_graph *to,
                                sinew_pose **out, sinew_error *error) {
    snw_arena arena = snw_arena_make(&to->arena.allocator);
    sinew_clip *clip = NULL;
    sinew_clip *bound = NULL;
    sinew_status status = clip_of_pose(from, pose, &arena, &clip, error);
    status =
        status == SINEW_OK ? sinew_clip_retarget(clip, to->rig, to->desc.retarget, &bound, error) : status;
    status = status == SINEW_OK ? sinew_pose_create(to->rig, out, error) : status;
    status = status == SINEW_OK ? sinew_clip_sample(bound, 0, *out, error) : status;
    sinew_clip_destroy(bound);
    sinew_clip_destroy(clip);
    snw_arena_free(&arena);
    return status;
}

static sinew_status find_slot(const sinew_player *player, uint32_t node, const snw_leaf_node **out,
                              sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    const sinew_graph *graph = player->instance.graph;
    if (!graph->nodes[node].kind->is_slot) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "graph node \"%s\" is no slot",
                        graph->desc.nodes[node].name);
    }
    *out = &graph->leaves[graph->nodes[node].leaf];
    return SINEW_OK;
}

/* Events that wait to be read may point into the old source, so it then waits in a second list after the
 * slots. */
static sinew_status replace(sinew_player *player, const snw_leaf_node *leaf, const sinew_clip *clip,
                            const sinew_pose *pose, sinew_error *error) {
    const snw_instance *instance = &player->instance;
    const snw_motion_source *source = NULL;
    SNW_TRY(clip || pose ? snw_slot_create(instance->graph, leaf, clip, pose, &source, error) : SINEW_OK);
    const snw_motion_source **retired = &instance->slots[instance->graph->slot_count + leaf->slot];
    bool is_read = false;
    for (uint32_t i = 0; instance->slots[leaf->slot] && i < player->events.count; i++) {
        const snw_crossing *crossing = &player->events.crossings[i];
        is_read |= crossing->keys == instance->slots[leaf->slot]->events[0] ||
                   crossing->keys == instance->slots[leaf->slot]->events[1];
    }
    snw_slot_release(is_read ? *retired : instance->slots[leaf->slot]);
    *retired = is_read ? instance->slots[leaf->slot] : *retired;
    instance->slots[leaf->slot] = source;
    snw_clock_rewind(&snw_clocks(instance)[leaf->clock]);
    if (instance->graph->desc.root_motion) {
        snw_root_samples(instance)[leaf - instance->graph->leaves].piece = NULL;
    }
    snw_player_restructure(player);
    return SINEW_OK;
}

sinew_status sinew_player_set_clip(sinew_player *player, uint32_t slot, const sinew_clip *clip,
                                   sinew_error *error) {
    const snw_leaf_node *leaf = NULL;
    SNW_TRY(find_slot(player, slot, &leaf, error));
    return replace(player, leaf, clip, NULL, error);
}

sinew_status sinew_player_set_pose(sinew_player *player, uint32_t slot, const sinew_pose *pose,
                                   sinew_error *error) {
    const snw_leaf_node *leaf = NULL;
    SNW_TRY(find_slot(player, slot, &leaf, error));
    SNW_REQUIRE(pose, error);
    sinew_pose *held = snw_source_of(&player->instance, leaf)->pose;
    return held ? sinew_pose_copy(held, pose, error) : replace(player, leaf, NULL, pose, error);
}
