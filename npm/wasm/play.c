/* The runtime as npm/src/model.js calls it. Each model has a WebAssembly instance to itself, and ends with
 * it. */
#include "runtime/base/error.h"
#include "shell/command.h"
#include "sinew/pack.h"
#include "sinew/player.h"

#include <host.h>
#include <stdio.h>
#include <stdlib.h>

static struct {
    sinew_asset *asset;
    sinew_graph *graph;
    sinew_pose *pose;
    sinew_scratch scratch;
    sinew_error error;
} model;

/* Why the last call failed. */
SNW_EXPORT("message") const char *last_message(void) {
    return model.error.message;
}

static sinew_status load_asset(const char *path) {
    if (!cli_is_pack(path)) {
        return sinew_gltf_load_file(path, &(sinew_load_options){.skip_meshes = true}, &model.asset,
                                    &model.error);
    }
    snw_text bytes = snw_text_make(NULL);
    const sinew_pack_options options = {.skip_meshes = true};
    const sinew_status status =
        cli_read_whole(path, &bytes)
            ? sinew_pack_load(bytes.bytes, bytes.size, &options, &model.asset, &model.error)
            : SNW_OUT_OF_MEMORY(&model.error);
    snw_text_free(&bytes);
    return status;
}

SNW_EXPORT("load") sinew_status model_load(const char *path) {
    SNW_TRY(load_asset(path));
    SNW_TRY(sinew_graph_create_from_asset(model.asset, NULL, &model.graph, &model.error));
    SNW_TRY(sinew_pose_create(sinew_asset_rig(model.asset), &model.pose, &model.error));
    model.scratch.size = sinew_graph_scratch_size(model.graph);
    model.scratch.memory = malloc(model.scratch.size);
    return model.scratch.memory ? SINEW_OK : SNW_OUT_OF_MEMORY(&model.error);
}

static const sinew_node *node_at(uint32_t node) {
    return sinew_rig_node(sinew_asset_rig(model.asset), node);
}

SNW_EXPORT("nodeCount") uint32_t node_count(void) {
    return sinew_rig_node_count(sinew_asset_rig(model.asset));
}

SNW_EXPORT("nodeName") const char *node_name(uint32_t node) {
    return node_at(node)->name;
}

SNW_EXPORT("nodeParent") uint32_t node_parent(uint32_t node) {
    return node_at(node)->parent;
}

SNW_EXPORT("nodeWeightCount") uint32_t node_weight_count(uint32_t node) {
    return node_at(node)->weight_count;
}

SNW_EXPORT("animationCount") uint32_t animation_count(void) {
    return sinew_asset_animation_count(model.asset);
}

SNW_EXPORT("animationName") const char *animation_name(uint32_t animation) {
    return sinew_asset_animation(model.asset, animation)->name;
}

/* Negative if it cannot be played. */
SNW_EXPORT("animationDuration") double animation_duration(uint32_t animation) {
    const sinew_clip *clip = sinew_asset_animation(model.asset, animation)->clip;
    return clip ? sinew_clip_duration(clip) : -1;
}

/* By the names that sinew_graph_create_from_asset gives. */
static uint32_t graph_node_of(uint32_t animation) {
    char numbered[16];
    (void)snprintf(numbered, sizeof numbered, "#%u", animation);
    const uint32_t node = sinew_graph_find_node(model.graph, numbered);
    return node != SINEW_NONE ? node : sinew_graph_find_node(model.graph, animation_name(animation));
}

/* Nothing plays in it yet. NULL on failure. */
SNW_EXPORT("playerCreate") sinew_player *player_create(void) {
    sinew_player *player = NULL;
    if (sinew_player_create(model.graph, &player, &model.error) == SINEW_OK) {
        (void)sinew_player_command(player, sinew_graph_find_node(model.graph, "#"), SINEW_STOP, NULL);
    }
    return player;
}

SNW_EXPORT("playerDestroy") void player_destroy(sinew_player *player) {
    sinew_player_destroy(player);
}

SNW_EXPORT("playerPlay")
sinew_status player_play(sinew_player *player, uint32_t animation, double fade, float speed, bool loop) {
    const sinew_clip *clip = NULL;
    SNW_TRY(sinew_asset_clip(model.asset, animation, &clip, &model.error));
    const uint32_t node = graph_node_of(animation);
    sinew_node_state state;
    SNW_TRY(sinew_player_state(player, node, &state, &model.error));
    SNW_TRY(sinew_player_set_speed(player, node, speed, &model.error));
    if (state.finished) {
        SNW_TRY(sinew_player_command(player, node, SINEW_REPLAY, &model.error));
    }
    SNW_TRY(sinew_player_set_repeat(player, node, loop ? 0 : 1, &model.error));
    return sinew_player_fade(player, SINEW_SIBLINGS, node, (sinew_fade){.seconds = fade}, &model.error);
}

/* Writes each node's transform, and then each node's morph weights. */
SNW_EXPORT("playerAdvance")
sinew_status player_advance(sinew_player *player, double seconds, sinew_transform *transforms) {
    const sinew_output output = {.poses = &model.pose};
    SNW_TRY(sinew_update_players(&player, 0, 1, seconds, &output, model.scratch, &model.error));
    const uint32_t count = node_count();
    float *weights = (float *)(transforms + count);
    for (uint32_t node = 0; node < count; node++) {
        SNW_TRY(sinew_pose_get_transform(model.pose, node, &transforms[node], &model.error));
        if (node_weight_count(node)) {
            SNW_TRY(sinew_pose_get_weights(model.pose, node, weights, &model.error));
            weights += node_weight_count(node);
        }
    }
    return SINEW_OK;
}
