/* Random graphs against the rules in double precision, and a crowd against its members one by one. */
#include "runtime/graph_fixture.h"
#include "runtime/graph_reference.h"

#include <math.h>
#include <stdio.h>

enum {
    SEEDS = 300,
    FLAT_SEEDS = 100,
    CLIPS = 3,
    CROWD = 6,
    MOST_CHILDREN = 4,
    MOST_FLAT_CHILDREN = 7,
    MASK_ENTRIES = 3
};

static const char names[MOST_GRAPH_NODES][2] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"};
static const float positions[MOST_CHILDREN] = {-1, 0, 0.5F, 2};

typedef struct trial {
    generator random;
    uint64_t seed;
    sinew_clip *clips[CLIPS];
    sinew_graph_node nodes[MOST_GRAPH_NODES];
    const char *children[MOST_GRAPH_NODES][MOST_FLAT_CHILDREN];
    sinew_mask masks[MOST_GRAPH_NODES];
    sinew_mask_entry entries[MOST_GRAPH_NODES][MASK_ENTRIES];
    graph_character character;
    sinew_graph *graph;
} trial;

static size_t compared, tied;

/* Round numbers are common, since the short cuts hang on them. */
static float random_weight(generator *random, float most) {
    const float choices[] = {0, 0, 1, 1, 1, 0.5F, 0.5F, 0.03F, random_between(random, 0, most), most};
    return choices[random_below(random, COUNT_OF(choices))];
}

static const sinew_mask *random_mask(trial *run, uint32_t index) {
    for (size_t i = 0; i < MASK_ENTRIES; i++) {
        run->entries[index][i].node = random_below(&run->random, sinew_rig_node_count(run->character.rig));
        run->entries[index][i].weight = random_weight(&run->random, 1);
    }
    run->masks[index].entries = run->entries[index];
    run->masks[index].entry_count = random_below(&run->random, MASK_ENTRIES + 1);
    run->masks[index].others = random_weight(&run->random, 1);
    return &run->masks[index];
}

static uint32_t random_graph(trial *run) {
    generator *random = &run->random;
    const uint32_t count = 1 + random_below(random, MOST_GRAPH_NODES);
    const bool has_masks = random_below(random, 2);
    const uint32_t references = 2 + random_below(random, 2);
    for (uint32_t i = 0; i < count; i++) {
        sinew_graph_node *node = &run->nodes[i];
        node->name = names[i];
        node->mask = has_masks && random_below(random, 3) == 0 ? random_mask(run, i) : NULL;
        node->reference = (sinew_reference)random_below(random, references);
        if (i + 1 == count || random_below(random, count) < i) {
            node->clip = run->clips[random_below(random, CLIPS)];
            continue;
        }
        node->type = (sinew_graph_node_type)(1 + random_below(random, 4));
        node->reference =
            node->reference == SINEW_REFERENCE_FIRST_FRAME ? SINEW_REFERENCE_REST : node->reference;
        node->parameter = "p";
        node->positions = positions;
        node->children = run->children[i];
        node->child_count = 1 + random_below(random, MOST_CHILDREN);
        for (uint32_t k = 0; k < node->child_count; k++) {
            run->children[i][k] = names[i + 1 + random_below(random, count - i - 1)];
        }
    }
    return count;
}

/* One blend of clips that drive the same targets has a short cut. A child that comes twice rules it out. */
static uint32_t random_flat_graph(trial *run) {
    const uint32_t count = 3 + random_below(&run->random, MOST_FLAT_CHILDREN - 1);
    run->nodes[0] = (sinew_graph_node){.name = names[0],
                                       .type = SINEW_GRAPH_BLEND,
                                       .children = run->children[0],
                                       .child_count = count - 1,
                                       .mask = random_below(&run->random, 8) ? NULL : random_mask(run, 0)};
    for (uint32_t i = 1; i < count; i++) {
        run->nodes[i] = (sinew_graph_node){.name = names[i], .clip = run->clips[0]};
        run->children[0][i - 1] = names[random_below(&run->random, 12) ? i : 1];
    }
    return count;
}

/* Any node may fade out, and a stopped clip in. The reference gets its presence after `seconds`. */
static void start_random_fade(trial *run, sinew_player *player, uint32_t node, double seconds) {
    static const sinew_easing square = {.kind = SINEW_EASING_QUADRATIC_IN};
    double *presence = &run->character.presence[node];
    const bool arrives = *presence == 0;
    if (random_below(&run->random, arrives ? 2 : 6) || (arrives && run->character.weights[node] == 0)) {
        return;
    }
    const bool is_eased = random_below(&run->random, 2);
    const sinew_fade fade = {random_between(&run->random, 0.5F, 5), sinew_easing_apply,
                             .user = is_eased ? &square : NULL};
    CHECK_OK(sinew_player_fade(player, arrives ? SINEW_NOTHING : node, arrives ? node : SINEW_NOTHING, fade,
                               &last_error));
    const double change = pow(fmin(1, seconds / fade.seconds), is_eased ? 2 : 1);
    *presence = arrives ? change : 1 - change;
}

static sinew_player *random_player(trial *run) {
    graph_character *who = &run->character;
    sinew_player *player = NULL;
    CHECK_OK(sinew_player_create(run->graph, &player, &last_error));
    for (uint32_t i = 0; i < who->node_count; i++) {
        who->weights[i] = random_weight(&run->random, 2.5F);
        who->presence[i] = !run->nodes[i].clip || random_below(&run->random, 5);
        CHECK_OK(sinew_player_set_weight(player, i, who->weights[i], &last_error));
        if (who->presence[i] == 0) {
            CHECK_OK(sinew_player_command(player, i, SINEW_STOP, &last_error));
        }
    }
    who->parameter = random_weight(&run->random, 4) * 1.5F - 1.5F;
    const uint32_t parameter = sinew_graph_find_parameter(run->graph, "p");
    if (parameter != SINEW_NONE) {
        CHECK_OK(sinew_player_set_parameter(player, parameter, who->parameter, &last_error));
    }
    const double seconds = random_between(&run->random, 0, 3);
    for (uint32_t i = 0; i < who->node_count; i++) {
        start_random_fade(run, player, i, seconds);
    }
    CHECK_OK(sinew_player_advance(player, seconds, &last_error));
    for (uint32_t i = 0; i < who->node_count; i++) {
        if (run->nodes[i].clip && run->seed > SEEDS) { /* Or all would be at one time in one clip. */
            const double share = random_between(&run->random, 0, 1);
            CHECK_OK(sinew_player_seek(player, i, share * sinew_clip_duration(run->clips[0]), &last_error));
        }
        sinew_node_state state;
        CHECK_OK(sinew_player_state(player, i, &state, &last_error));
        if (run->nodes[i].clip) {
            CHECK_OK(sinew_clip_sample(run->nodes[i].clip, state.seconds, who->now[i], &last_error));
            CHECK_OK(sinew_clip_sample(run->nodes[i].clip, 0, who->first[i], &last_error));
        }
    }
    return player;
}

/* Every target of the rig, driven or not. False past the last. */
static bool target_at(const sinew_rig *rig, uint32_t number, sinew_track *target) {
    const sinew_node *node = sinew_rig_node(rig, number / 4);
    if (node) {
        const uint32_t widths[] = {3, 4, 3, node->weight_count};
        *target =
            (sinew_track){.path = (sinew_path)(number % 4), .node = number / 4, .width = widths[number % 4]};
        return true;
    }
    const uint32_t index = number - 4 * sinew_rig_node_count(rig);
    const sinew_property *property = sinew_rig_property(rig, index);
    *target =
        (sinew_track){.path = SINEW_PATH_PROPERTY, .index = index, .width = property ? property->width : 0};
    return property != NULL;
}

static void check_against_rules(const trial *run, const sinew_pose *pose) {
    sinew_track target;
    for (uint32_t number = 0; target_at(run->character.rig, number, &target); number++) {
        const bool is_rotation = track_type(run->character.rig, &target) == SINEW_VALUE_ROTATION;
        float got[MOST_WIDTH];
        read_target(pose, &target, got);
        for (uint32_t c = 0; c < (is_rotation ? 1 : target.width); c++) {
            const graph_value want = graph_reference(&run->character, &target, c);
            char place[64];
            snprintf(place, sizeof place, "seed %u, target", (unsigned)run->seed);
            compared++;
            if (want.is_tied) {
                tied++;
            } else if (is_rotation) {
                check_rotation(place, (int)number, got, want.v, 5e-6 * want.size);
            } else {
                check_near(place, (int)number, got[c], want.v[0], 5e-6 * want.size);
            }
        }
    }
}

static void check_same_bits(const sinew_rig *rig, const sinew_pose *a, const sinew_pose *b) {
    sinew_track target;
    for (uint32_t number = 0; target_at(rig, number, &target); number++) {
        float values[2][MOST_WIDTH];
        read_target(a, &target, values[0]);
        read_target(b, &target, values[1]);
        CHECK(same_bits(values[0], values[1], target.width * sizeof(float)));
    }
}

static void check_crowd(trial *run) {
    sinew_player *players[CROWD];
    sinew_pose *alone[CROWD];
    sinew_pose *together[CROWD];
    for (size_t i = 0; i < CROWD; i++) {
        players[i] = random_player(run);
        alone[i] = make_pose(run->character.rig);
        together[i] = make_pose(run->character.rig);
        graph_evaluate(run->graph, players, i, 1, alone);
        check_against_rules(run, alone[i]);
        /* What a pose held before must not show: a clip's values, or another character's. */
        CHECK_OK(sinew_clip_sample(run->clips[i % CLIPS], 1, together[i], &last_error));
        graph_evaluate(run->graph, players, 0, i % 2, &together[i]);
    }
    const size_t cut = random_below(&run->random, CROWD);
    graph_evaluate(run->graph, players, cut, CROWD - cut, together);
    graph_evaluate(run->graph, players, 0, cut, together);
    for (size_t i = 0; i < CROWD; i++) {
        check_same_bits(run->character.rig, alone[i], together[i]);
        sinew_player_destroy(players[i]);
        sinew_pose_destroy(alone[i]);
        sinew_pose_destroy(together[i]);
    }
}

static void random_graphs_follow_the_rules(void) {
    for (uint64_t seed = 1; seed <= SEEDS + FLAT_SEEDS; seed++) {
        trial run = {.random = {seed}, .seed = seed};
        sinew_rig *rig = random_rig(&run.random, NULL);
        sinew_pose *rest = make_pose(rig);
        run.character = (graph_character){.rig = rig, .rest = rest};
        for (size_t i = 0; i < CLIPS; i++) {
            run.clips[i] = random_clip(&run.random, rig);
        }
        for (size_t i = 0; i < MOST_GRAPH_NODES; i++) {
            run.character.now[i] = make_pose(rig);
            run.character.first[i] = make_pose(rig);
        }
        run.character.nodes = run.nodes;
        run.character.node_count = seed <= SEEDS ? random_graph(&run) : random_flat_graph(&run);
        const sinew_graph_desc desc = {.nodes = run.nodes, .node_count = run.character.node_count};
        CHECK_OK(sinew_graph_create(rig, &desc, &run.graph, &last_error));
        check_crowd(&run);
        sinew_graph_destroy(run.graph);
        for (size_t i = 0; i < MOST_GRAPH_NODES; i++) {
            sinew_pose_destroy(run.character.now[i]);
            sinew_pose_destroy(run.character.first[i]);
            sinew_clip_destroy(i < CLIPS ? run.clips[i] : NULL);
        }
        sinew_pose_destroy(rest);
        sinew_rig_destroy(rig);
    }
    printf("%lu values, of which %lu tied\n", (unsigned long)compared, (unsigned long)tied);
    CHECK(tied < compared / 500);
}

int main(void) {
    const test_case tests[] = {TEST(random_graphs_follow_the_rules)};
    return run_tests(tests, COUNT_OF(tests));
}
