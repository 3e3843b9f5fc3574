/* One player at a time, on a rig of three nodes in a chain, for tests that read like a script. */
#ifndef TESTS_RUNTIME_PLAYER_STAGE_H
#define TESTS_RUNTIME_PLAYER_STAGE_H

#include "runtime/fixture.h"

#define LIST_OF(type, array, count, ...) \
    .array = (type[]){__VA_ARGS__}, .count = sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define CHILDREN(...) LIST_OF(const char *, children, child_count, __VA_ARGS__)
#define EVENTS(...) LIST_OF(sinew_event, events, event_count, __VA_ARGS__)
#define AT(time, text) \
    { .seconds = (time), .name = (text) }

enum {
    BASE,
    BODY,
    ARM
};

typedef struct player_stage {
    sinew_rig *rig;
    sinew_clip *clips[16];
    size_t clip_count;
    sinew_graph *graph;
    sinew_player *player;
    /* For the next graph. */
    const sinew_root_motion *root_motion;
    const sinew_parameter *parameters;
    uint32_t parameter_count;
} player_stage;

extern player_stage stage;

/* Clears the stage, and makes its rig. `base` gives that node's rest transform, and may be NULL. */
void stage_open(const sinew_node *base);
void stage_close(void);

const sinew_clip *stage_clip(const sinew_track *tracks, size_t count);

/* Takes a node along X from one position to another. With no duration it has one key. */
const sinew_clip *stage_slide(uint32_t node, float duration, float from, float to);

/* Replaces the graph and its player. The first node is the root. */
void stage_play(sinew_graph_desc desc);
#define PLAY(...) stage_play((sinew_graph_desc){LIST_OF(sinew_graph_node, nodes, node_count, __VA_ARGS__)})

/* Calls a sinew_player function that must succeed. */
#define DO(verb, ...) CHECK_OK(sinew_player_##verb(stage.player, __VA_ARGS__, &last_error))

void stage_steps(int count, double seconds);
sinew_node_state stage_state(uint32_t node);

/* A node's column-major world matrix, and the X of its position. */
void stage_world(uint32_t node, float matrix[16]);
double stage_x(uint32_t node);

/* The names of the events to read, run together, must be `want`. */
void check_events(const char *file, int line, const char *want);
#define CHECK_EVENTS(want) check_events(__FILE__, __LINE__, want)
#define CHECK_STEP(seconds, want) (stage_steps(1, seconds), CHECK_EVENTS(want))

#endif
