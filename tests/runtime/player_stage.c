#include "runtime/player_stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

player_stage stage;

void stage_close(void) {
    sinew_player_destroy(stage.player);
    sinew_graph_destroy(stage.graph);
    for (size_t i = 0; i < stage.clip_count; i++) {
        sinew_clip_destroy(stage.clips[i]);
    }
    sinew_rig_destroy(stage.rig);
    stage = (player_stage){0};
}

void stage_open(const sinew_node *base) {
    stage_close();
    sinew_node nodes[] = {
        base ? *base : (sinew_node){0}, {.name = "body", .parent = BASE}, {.name = "arm", .parent = BODY}};
    nodes[BASE].name = "base";
    nodes[BASE].parent = SINEW_NONE;
    stage.rig = make_rig(nodes, COUNT_OF(nodes), NULL, 0);
}

const sinew_clip *stage_clip(const sinew_track *tracks, size_t count) {
    CHECK(stage.clip_count < COUNT_OF(stage.clips));
    return stage.clips[stage.clip_count++] = make_clip(stage.rig, tracks, count);
}

const sinew_clip *stage_slide(uint32_t node, float duration, float from, float to) {
    return stage_clip(&(sinew_track){.node = node,
                                     .key_count = duration > 0 ? 2 : 1,
                                     .times = FLOATS(0, duration),
                                     .values = FLOATS(from, 0, 0, to, 0, 0)},
                      1);
}

void stage_play(sinew_graph_desc desc) {
    sinew_player_destroy(stage.player);
    sinew_graph_destroy(stage.graph);
    desc.root_motion = stage.root_motion;
    desc.parameters = stage.parameters;
    desc.parameter_count = stage.parameter_count;
    CHECK_OK(sinew_graph_create(stage.rig, &desc, &stage.graph, &last_error));
    CHECK_OK(sinew_player_create(stage.graph, &stage.player, &last_error));
}

void stage_steps(int count, double seconds) {
    for (int i = 0; i < count; i++) {
        DO(advance, seconds);
    }
}

sinew_node_state stage_state(uint32_t node) {
    sinew_node_state state;
    DO(state, node, &state);
    return state;
}

void stage_world(uint32_t node, float matrix[16]) {
    float world[3][16];
    const size_t size = sinew_graph_scratch_size(stage.graph);
    const sinew_scratch scratch = {make_memory(size, 1), size};
    CHECK_OK(sinew_evaluate_players(&stage.player, 0, 1, &(sinew_output){.world.data = world[0]}, scratch,
                                    &last_error));
    free(scratch.memory);
    memcpy(matrix, world[node], sizeof *world);
}

double stage_x(uint32_t node) {
    float matrix[16];
    stage_world(node, matrix);
    return matrix[12];
}

void check_events(const char *file, int line, const char *want) {
    char got[128] = "";
    for (sinew_fired_event fired = {0}; sinew_player_next_event(stage.player, &fired);) {
        const size_t length = strlen(got);
        snprintf(got + length, sizeof got - length, "%s", fired.event->name);
    }
    if (strcmp(got, want) != 0) {
        printf("got \"%s\", want \"%s\"\n", got, want);
        check_failed(file, line, "the events differ");
    }
}
