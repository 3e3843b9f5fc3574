/* Drives a graph's players as a game would. */
#include "fuzz.h"

#include <string.h>

enum {
    PLAYERS = 2,
    STEPS = 16,
    MOST_EVENTS = 32
};

static double roll_seconds(uint64_t *dice) {
    static const double seconds[] = {0, 1.0 / 60, 0.1, 0.45, 1, 7, 3e6, -0.3};
    return seconds[roll(dice, COUNT_OF(seconds))];
}

/* A player's own snapshot must restore. One with a byte changed, and its checksum made right, may be refused.
 */
static sinew_status restore_altered(const sinew_graph *graph, sinew_player *player, uint64_t *dice) {
    unsigned char *snapshot = allocate(sinew_graph_snapshot_size(graph), 1);
    size_t size = 0;
    MUST(sinew_player_save(player, snapshot, sinew_graph_snapshot_size(graph), &size, &last_error));
    MUST(sinew_player_restore(player, snapshot, size, &last_error));
    snapshot[roll(dice, (uint32_t)size)] = (unsigned char)roll(dice, 256);
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i + 4 < size; i++) {
        hash = (hash ^ snapshot[i]) * 0x100000001B3U;
    }
    memcpy(snapshot + size - 4, &(uint32_t){(uint32_t)(hash ^ hash >> 32)}, 4);
    const sinew_status status = sinew_player_restore(player, snapshot, size, &last_error);
    free(snapshot);
    return status;
}

static sinew_status act(const sinew_graph *graph, sinew_player *player, uint64_t *dice) {
    const uint32_t count = sinew_graph_describe(graph)->node_count;
    const uint32_t node = roll(dice, count);
    const double seconds = roll_seconds(dice);
    const sinew_fade fade = {.seconds = seconds, .inertial = !roll(dice, 3)};
    switch (roll(dice, 14)) {
    case 0:
        return sinew_player_command(player, node, (sinew_command)roll(dice, 5), &last_error);
    case 1:
        return sinew_player_set_speed(player, node, (float)seconds, &last_error);
    case 2:
        return sinew_player_set_repeat(player, node, roll(dice, 3), &last_error);
    case 3:
        return sinew_player_set_weight(player, node, (float)seconds, &last_error);
    case 4:
    case 9:
        return sinew_player_set_parameter(player, roll(dice, 4), (float)seconds, &last_error);
    case 10:
        return sinew_player_set_goals(player, node,
                                      &(sinew_goal){{(float)seconds, 1, 1}, {0, 1, (float)seconds}}, 1,
                                      0.5F * (float)roll(dice, 3), &last_error);
    case 11:
        return sinew_player_set_clip(player, node, sinew_graph_describe(graph)->nodes[roll(dice, count)].clip,
                                     &last_error);
    case 12:
        return restore_altered(graph, player, dice);
    case 5:
        return sinew_player_seek(player, node, seconds, &last_error);
    case 6:
        return sinew_player_scrub(player, node, seconds, &last_error);
    case 7:
        return sinew_player_fade(player, SINEW_SIBLINGS, node, fade, &last_error);
    case 8:
        return sinew_player_fade(player, node, roll(dice, 4) ? roll(dice, count) : SINEW_NOTHING, fade,
                                 &last_error);
    default:
        return sinew_player_one_shot(player, node, fade, 0.25, &last_error);
    }
}

static void observe(const sinew_graph *graph, const sinew_player *player) {
    const uint32_t count = sinew_graph_describe(graph)->node_count;
    sinew_fired_event fired = {0};
    for (int i = 0; i < MOST_EVENTS && sinew_player_next_event(player, &fired); i++) {
        REQUIRE(fired.node < count && fired.progress >= 0 && fired.progress <= 1);
    }
    for (uint32_t node = 0; node < count; node++) {
        sinew_node_state state;
        MUST(sinew_player_state(player, node, &state, &last_error));
        REQUIRE(state.fade >= 0 && state.fade <= 1 && state.effective_weight >= 0 && state.seconds >= 0);
    }
    sinew_player_root_motion(player);
}

void play_graph(const sinew_graph *graph, uint64_t *dice) {
    const sinew_rig *rig = sinew_graph_rig(graph);
    sinew_player *players[PLAYERS];
    sinew_pose *poses[PLAYERS];
    for (size_t i = 0; i < PLAYERS; i++) {
        MUST(sinew_player_create(graph, &players[i], &last_error));
        MUST(sinew_pose_create(rig, &poses[i], &last_error));
    }
    const sinew_output output = {
        .poses = poses,
        .world.data = allocate((size_t)PLAYERS * sinew_rig_node_count(rig), sizeof(float[16]))};
    const sinew_scratch scratch = {allocate(sinew_graph_scratch_size(graph), 1),
                                   sinew_graph_scratch_size(graph)};
    for (int step = 0; step < STEPS; step++) {
        MUST(sinew_update_players(players, 0, PLAYERS, roll_seconds(dice), &output, scratch, &last_error));
        for (size_t i = 0; i < PLAYERS; i++) {
            accepted(act(graph, players[i], dice));
            observe(graph, players[i]);
        }
    }
    bytes drawing = {0};
    MUST(sinew_graph_write_dot(graph, players[0], append_to(&drawing), &last_error));
    free(drawing.data);
    free(scratch.memory);
    free(output.world.data);
    for (size_t i = 0; i < PLAYERS; i++) {
        sinew_pose_destroy(poses[i]);
        sinew_player_destroy(players[i]);
    }
}
