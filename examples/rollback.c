/* Rollback, as in a networked game. In every frame, each character goes back eight frames and plays them
 * again. The inputs are the same, so the snapshots, the events and the matrices must be too, or the program
 * stops. */
#include "actor.h"

#include <sinew/graph_file.h>

enum {
    ROLLBACK = 8,
    HISTORY = ROLLBACK + 1,
    MAX_CHARACTERS = 10000,
    MAX_EVENTS = 16
};

#define TICK (1.0 / 60)

/* One character after one frame. A game needs only the snapshot; the rest is here to be compared. */
typedef struct record {
    void *snapshot;
    size_t size;
    const sinew_event *events[MAX_EVENTS];
    float *world;
} record;

typedef struct game {
    sinew_graph *graph;
    sinew_scratch scratch;
    size_t world_size;
    record replayed;
} game;

static record make_record(viewer *view, const game *all) {
    return (record){.snapshot = viewer_allocate(view, sinew_graph_snapshot_size(all->graph), 1),
                    .world = viewer_allocate(view, all->world_size, 1)};
}

static void set(sinew_player *player, const char *parameter, float value) {
    const uint32_t index = sinew_graph_find_parameter(sinew_player_graph(player), parameter);
    CHECK(sinew_player_set_parameter(player, index, value, &viewer_error));
}

/* In place of a log of inputs: they depend only on the character and the frame. */
static void give_input(sinew_player *player, uint32_t character, uint32_t frame) {
    const uint32_t beat = frame + 37 * character, since_jump = beat % (200 + character % 90);
    const float angle = 0.02f * (float)beat, forward = 1 + 2 * sinf(angle), left = 0.8f * cosf(1.7f * angle);
    set(player, "forward", forward);
    set(player, "left", left);
    set(player, "speed", hypotf(forward, left));
    set(player, "jump", since_jump == 0);
    set(player, "grounded", since_jump > 40);
    set(player, "wave", beat % 310 == 0);
    const sinew_goal gaze = {.position = {2 * sinf(2 * angle), 1.4f, 3}};
    CHECK(sinew_player_set_goals(player, sinew_graph_find_node(sinew_player_graph(player), "look"), &gaze, 1,
                                 0.8f, &viewer_error));
}

static void play_frame(const game *all, sinew_player *player, uint32_t character, uint32_t frame,
                       record *out) {
    give_input(player, character, frame);
    CHECK(sinew_update_players(&player, 0, 1, TICK, &(sinew_output){.world.data = out->world}, all->scratch,
                               &viewer_error));
    memset((void *)out->events, 0, sizeof out->events);
    sinew_fired_event fired = {0};
    for (int i = 0; i < MAX_EVENTS && sinew_player_next_event(player, &fired); i++) {
        out->events[i] = fired.event;
    }
    CHECK(sinew_player_save(player, out->snapshot, sinew_graph_snapshot_size(all->graph), &out->size,
                            &viewer_error));
}

/* Plays a frame, goes back to the oldest in `history`, and catches up. */
static void tick(game *all, sinew_player *player, uint32_t character, uint32_t frame, record *history) {
    play_frame(all, player, character, frame, &history[frame % HISTORY]);
    const uint32_t oldest = frame > ROLLBACK ? frame - ROLLBACK : 0;
    CHECK(sinew_player_restore(player, history[oldest % HISTORY].snapshot, history[oldest % HISTORY].size,
                               &viewer_error));
    for (uint32_t again = oldest + 1; again <= frame; again++) {
        const record *first = &history[again % HISTORY];
        record *second = &all->replayed;
        play_frame(all, player, character, again, second);
        if (first->size != second->size || memcmp(first->snapshot, second->snapshot, first->size) != 0 ||
            memcmp((const void *)first->events, (const void *)second->events, sizeof first->events) != 0 ||
            memcmp((const void *)first->world, (const void *)second->world, all->world_size) != 0) {
            viewer_fail("character %u differs in the replay of frame %u", character, again);
        }
    }
}

int main(int argc, char **argv) {
    const char *path = VIEWER_MODELS "/character.json";
    double wanted = 100;
    viewer *view = viewer_open(
        argc, argv,
        &(viewer_desc){
            .title = "Every frame, each character rolls back eight frames and replays them",
            .model = "figure.glb",
            .options = {{.name = "--count", .help = "the number of characters", .number = &wanted},
                        {.name = "--graph", .help = "the graph file, for another model", .text = &path}}});
    if (!(wanted >= 1 && wanted <= MAX_CHARACTERS)) {
        viewer_fail("--count runs from 1 to %d", MAX_CHARACTERS);
    }
    const uint32_t count = (uint32_t)wanted, columns = (uint32_t)ceil(sqrt(count));
    game all = {.world_size = sizeof(float[16]) * sinew_rig_node_count(sinew_asset_rig(viewer_asset(view)))};
    CHECK(sinew_graph_load_file(viewer_asset(view), path, NULL, &all.graph, &viewer_error));
    all.scratch = make_scratch(view, sinew_graph_scratch_size(all.graph));
    all.replayed = make_record(view, &all);

    sinew_player **players = viewer_allocate(view, count, sizeof(sinew_player *));
    record(*histories)[HISTORY] = viewer_allocate(view, count, sizeof *histories);
    float(*roots)[16] = viewer_allocate(view, count, sizeof *roots);
    const float gap = viewer_size(view), side = gap * (float)(columns - 1);
    for (uint32_t i = 0; i < count; i++) {
        CHECK(sinew_player_create(all.graph, &players[i], &viewer_error));
        for (int k = 0; k < HISTORY; k++) {
            histories[i][k] = make_record(view, &all);
        }
        const uint32_t row = i / columns, column = i % columns;
        const float root[16] = {
            [0] = 1, [5] = 1, [10] = 1, [12] = gap * (float)column, [14] = gap * (float)row, [15] = 1};
        memcpy(roots[i], root, sizeof root);
    }
    sinew_output output = viewer_crowd(view, viewer_asset(view), count);
    output.roots = roots[0];
    viewer_look_at(view, (sinew_box){{0.2f * side, 0, 0.2f * side}, {side, gap, side}});

    uint32_t frame = 0;
    double owed = TICK; /* The game runs in fixed steps, and slows down if it cannot keep up. */
    while (viewer_frame(view)) {
        owed = fmin(owed + viewer_dt(view), 4 * TICK);
        while (owed > TICK / 2) {
            for (uint32_t i = 0; i < count; i++) {
                tick(&all, players[i], i, frame, histories[i]);
            }
            owed -= TICK;
            frame++;
        }
        CHECK(sinew_evaluate_players(players, 0, count, &output, all.scratch, &viewer_error));
        viewer_draw_crowd(view, count);
        size_t bytes = 0;
        for (uint32_t i = 0; i < count; i++) {
            bytes += histories[i][(frame - 1) % HISTORY].size;
        }
        viewer_print(view, "%u characters, %u frames: every replay gave the same bytes", count, frame);
        viewer_print(view, "a snapshot takes %zu bytes on average", bytes / count);
    }
    for (uint32_t i = 0; i < count; i++) {
        sinew_player_destroy(players[i]);
    }
    sinew_graph_destroy(all.graph);
    viewer_close(view);
    return 0;
}
