/* Random machines, nested and side by side. Every time is a multiple of 1/8 s, so that switches often fall
 * together. */
#include "runtime/player_stage.h"

enum {
    SIDE_NODES = 6, /* A machine, its nested machine, and two clips of each. */
    NODES = 2 * SIDE_NODES + 1,
    WAYS = 5,
    SEEDS = 500
};

static const char *const names[NODES] = {"A",  "a0", "a1", "N",  "n0", "n1",  "B",
                                         "b0", "b1", "M",  "m0", "m1", "both"};
static const sinew_parameter parameters[] = {{"go", .type = SINEW_PARAMETER_BOOL},
                                             {"hit", .type = SINEW_PARAMETER_TRIGGER}};

typedef struct plan {
    bool fades;
    sinew_graph_node nodes[NODES];
    sinew_transition ways[NODES][WAYS];
} plan;

/* The first transitions form a chain, so that every state is reached. */
static void plan_machine(generator *random, plan *out, uint32_t node, uint32_t state_count) {
    const char *const *states = names + node + 1;
    for (uint32_t i = 0; i < WAYS; i++) {
        const bool is_chain = i + 1 < state_count;
        const float at = FLOATS(0, 0.5F, 1, 1)[random_below(random, 4)];
        out->ways[node][i] = (sinew_transition){
            .from = states[is_chain ? i : random_below(random, state_count)],
            .to = states[is_chain ? i + 1 : random_below(random, state_count)],
            .when = at == 0 ? "hit" : (const char *[]){NULL, "go", "not go"}[random_below(random, 3)],
            .at = at,
            .seconds = out->fades ? FLOATS(0, 0.125F, 0.75F)[random_below(random, 3)] : 0,
            .inertial = random_below(random, 4) == 0};
    }
    out->nodes[node] = (sinew_graph_node){.name = names[node],
                                          .type = SINEW_GRAPH_MACHINE,
                                          .children = states,
                                          .child_count = state_count,
                                          .transitions = out->ways[node],
                                          .transition_count =
                                              state_count - 1 + random_below(random, WAYS - state_count + 2)};
}

static void make_plan(generator *random, plan *out) {
    static const char *const sides[] = {"A", "B"};
    stage_open(NULL);
    for (uint32_t node = 0; node < 2 * SIDE_NODES; node++) {
        if (node % 3 == 0) {
            plan_machine(random, out, node, node % SIDE_NODES ? 2 : 3);
        } else {
            out->nodes[node] =
                (sinew_graph_node){.name = names[node],
                                   .clip = stage_slide(BODY, random_below(random, 2) ? 1 : 0.5F, 0, 1),
                                   .repeat = random_below(random, 3)};
        }
    }
    out->nodes[NODES - 1] =
        (sinew_graph_node){.name = "both", .type = SINEW_GRAPH_BLEND, .children = sides, .child_count = 2};
}

/* What the events have said of each state. */
typedef struct history {
    bool is_entered[NODES];
    uint32_t entries[NODES];
} history;

static void play_tick(sinew_player *player, uint32_t input, int steps, history *seen) {
    CHECK_OK(sinew_player_set_parameter(player, 0, (float)(input % 2), &last_error));
    CHECK_OK(sinew_player_set_parameter(player, 1, input < 2, &last_error));
    for (int step = 0; step < steps; step++) {
        CHECK_OK(sinew_player_advance(player, 0.75 / steps, &last_error));
        for (sinew_fired_event fired = {0}; sinew_player_next_event(player, &fired);) {
            const bool enters = fired.kind == SINEW_EVENT_ENTER;
            CHECK(seen->is_entered[fired.node] != enters);
            if (fired.node % SIDE_NODES > 3) { /* A nested machine reports only while it is entered itself. */
                CHECK(seen->is_entered[fired.node - fired.node % 3]);
            }
            seen->is_entered[fired.node] = enters;
            seen->entries[fired.node] += enters;
        }
    }
}

static sinew_player *make_player(const plan *from, uint32_t node_count, const char *root) {
    sinew_graph *graph = NULL;
    sinew_player *player = NULL;
    CHECK_OK(sinew_graph_create(stage.rig,
                                &(sinew_graph_desc){.nodes = from->nodes,
                                                    .node_count = node_count,
                                                    .root = root,
                                                    .parameters = parameters,
                                                    .parameter_count = 2},
                                &graph, &last_error));
    CHECK_OK(sinew_player_create(graph, &player, &last_error));
    sinew_graph_destroy(graph);
    return player;
}

static void a_machine_goes_the_same_way_at_any_frame_rate_and_beside_another(void) {
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        generator random = {seed};
        plan planned = {.fades = seed % 5 > 0};
        make_plan(&random, &planned);
        sinew_player *players[] = {make_player(&planned, NODES, "both"), make_player(&planned, NODES, "both"),
                                   make_player(&planned, SIDE_NODES, "A")};
        history seen[3] = {0};
        const int steps = (int[]){2, 6, 7, 45}[seed % 4];
        for (int tick = 0; tick < 12; tick++) {
            const uint32_t input = random_below(&random, 6);
            for (size_t i = 0; i < 3; i++) {
                play_tick(players[i], input, i == 1 ? steps : 1, &seen[i]);
            }
            CHECK(same_bits(seen[0].entries, seen[1].entries, sizeof seen[0].entries));
            /* Machines share their room for inertia, so only those that cut are independent. */
            CHECK(planned.fades ||
                  same_bits(seen[0].entries, seen[2].entries, SIDE_NODES * sizeof(uint32_t)));
        }
        for (size_t i = 0; i < 3; i++) {
            sinew_player_destroy(players[i]);
        }
    }
    stage_close();
}

int main(void) {
    const test_case tests[] = {TEST(a_machine_goes_the_same_way_at_any_frame_rate_and_beside_another)};
    return run_tests(tests, COUNT_OF(tests));
}
