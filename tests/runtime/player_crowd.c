#include "runtime/player_crowd.h"

#include "runtime/player_stage.h"
#include "runtime/random_model.h"

#include <stdlib.h>

crowd make_crowd(size_t count, const sinew_allocator *allocator) {
    generator random = {7};
    crowd all = {.rig = random_rig(&random, allocator), .count = count};
    for (size_t i = 0; i < COUNT_OF(all.clips); i++) {
        all.clips[i] = random_clip(&random, all.rig);
    }
    const sinew_mask half = {.others = 0.5F};
    const sinew_graph_node nodes[] = {
        {.name = "root", .type = SINEW_GRAPH_ADD, CHILDREN("layers", "breathe")},
        {.name = "layers", .type = SINEW_GRAPH_LAYER, CHILDREN("state", "wave")},
        {.name = "state", .type = SINEW_GRAPH_BLEND, CHILDREN("move", "fall")},
        {.name = "move",
         .type = SINEW_GRAPH_BLEND1D,
         CHILDREN("idle", "walk", "run"),
         .sync = true,
         .parameter = "pace",
         .positions = FLOATS(0, 1, 2)},
        {.name = "fall", .clip = all.clips[0], .stopped = true},
        {.name = "wave", .clip = all.clips[1], .stopped = true, .mask = &half},
        {.name = "idle", .clip = all.clips[2], .unsynced = true},
        {.name = "walk", .clip = all.clips[3], EVENTS({.name = "step"})},
        {.name = "run", .clip = all.clips[4]},
        {.name = "breathe", .clip = all.clips[5]}};
    const sinew_graph_desc desc = {
        .nodes = nodes, .node_count = COUNT_OF(nodes), .root_motion = &(sinew_root_motion){0}};
    CHECK_OK(sinew_graph_create(all.rig, &desc, &all.graph, &last_error));
    all.players = make_memory(count, sizeof(sinew_player *));
    all.output.world.data = make_memory(count * sinew_rig_node_count(all.rig), 16 * sizeof(float));
    for (size_t i = 0; i < count; i++) {
        CHECK_OK(sinew_player_create(all.graph, &all.players[i], &last_error));
        sinew_player *player = all.players[i];
        CHECK_OK(sinew_player_set_parameter(player, 0, random_between(&random, 0, 2), &last_error));
        CHECK_OK(sinew_player_advance(player, random_between(&random, 0, 3), &last_error));
        CHECK_OK(sinew_player_fade(player, 3, 4, (sinew_fade){.seconds = random_between(&random, 0, 3)},
                                   &last_error));
        CHECK_OK(sinew_player_one_shot(player, 5, (sinew_fade){.seconds = 0.2}, 0.2, &last_error));
    }
    return all;
}

void free_crowd(crowd *all) {
    for (size_t i = 0; i < all->count; i++) {
        sinew_player_destroy(all->players[i]);
    }
    free(all->players);
    free(all->output.world.data);
    sinew_graph_destroy(all->graph);
    for (size_t i = 0; i < COUNT_OF(all->clips); i++) {
        sinew_clip_destroy(all->clips[i]);
    }
    sinew_rig_destroy(all->rig);
}
