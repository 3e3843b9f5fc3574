/* Each rule of the graph, with values worked out by hand, and each refusal. */
#include "runtime/graph_fixture.h"

#include <math.h>
#include <string.h>

enum {
    BODY,
    ARM,
    HAND
};
enum {
    LIT,
    GLOW
};

#define CLOSE 2e-6
#define WEIGHT(value) .weight = FLOATS(value)
#define CLIP(...) \
    clip_of((sinew_track[]){__VA_ARGS__}, sizeof((sinew_track[]){__VA_ARGS__}) / sizeof(sinew_track))
#define AT(node, x) graph_key(SINEW_PATH_TRANSLATION, node, FLOATS(x, 0, 0))
#define TURN(...) graph_key(SINEW_PATH_ROTATION, BODY, FLOATS(__VA_ARGS__))
#define SCALE(node, ...) graph_key(SINEW_PATH_SCALE, node, FLOATS(__VA_ARGS__))
#define PROPERTY(index, value) graph_key(SINEW_PATH_PROPERTY, index, FLOATS(value))
#define WEIGH(...) weigh(FLOATS(__VA_ARGS__), sizeof((float[]){__VA_ARGS__}) / sizeof(float))
#define PLAY(...) play(GRAPH_OF(__VA_ARGS__))
#define CHECK_X(node, want) CHECK_NEAR(transform_of(pose, node).translation[0], want, 10 * CLOSE)

/* A chain of three nodes, each at rest at x = 2. The pose is kept between graphs, so what sticks would show.
 */
static sinew_rig *rig;
static sinew_pose *pose;
static sinew_graph *graph;
static sinew_player *player;
static sinew_clip *clips[8];
static size_t clip_count;

static void begin(void) {
    const float *rest = FLOATS(2, 0, 0);
    const sinew_node nodes[] = {
        {.name = "body", .parent = SINEW_NONE, .translation = rest},
        {.name = "arm", .parent = BODY, .translation = rest, .scale = FLOATS(2, 0, 1)},
        {.name = "hand", .parent = ARM, .translation = rest, .scale = FLOATS(1, -1, 1), .weight_count = 2}};
    const sinew_property properties[] = {{.path = "lit", .node = HAND, .type = SINEW_VALUE_BOOL, .width = 1},
                                         {.path = "glow", .node = SINEW_NONE, .width = 1, .rest = FLOATS(1)}};
    rig = make_rig(nodes, COUNT_OF(nodes), properties, COUNT_OF(properties));
    pose = make_pose(rig);
}

static void drop_graph(void) {
    sinew_player_destroy(player);
    sinew_graph_destroy(graph);
    player = NULL;
    graph = NULL;
}

static void end(void) {
    drop_graph();
    while (clip_count) {
        sinew_clip_destroy(clips[--clip_count]);
    }
    sinew_pose_destroy(pose);
    sinew_rig_destroy(rig);
}

static const sinew_clip *clip_of(const sinew_track *tracks, size_t count) {
    CHECK(clip_count < COUNT_OF(clips));
    return clips[clip_count++] = make_clip(rig, tracks, count);
}

static void evaluate(void) {
    graph_evaluate(graph, &player, 0, 1, &pose);
}

static void play(const sinew_graph_desc *desc) {
    drop_graph();
    CHECK_OK(sinew_graph_create(rig, desc, &graph, &last_error));
    CHECK_OK(sinew_player_create(graph, &player, &last_error));
    evaluate();
}

/* Sets the weights of the nodes after the root. */
static void weigh(const float *weights, uint32_t count) {
    for (uint32_t i = 1; i <= count; i++) {
        CHECK_OK(sinew_player_set_weight(player, i, weights[i - 1], &last_error));
    }
    evaluate();
}

static float property(uint32_t index) {
    float value = NAN;
    CHECK_OK(sinew_pose_get_property(pose, index, &value, &last_error));
    return value;
}

static void a_blend_is_a_weighted_mean(void) {
    begin();
    PLAY({"mix", OVER(BLEND, "a", "b", "c"), WEIGHT(0)}, {"a", .clip = CLIP(AT(BODY, 10), AT(ARM, 6))},
         {"b", .clip = CLIP(AT(BODY, 20))}, {"c", .clip = CLIP(AT(HAND, 8))});
    const float rows[][6] = {/* Three weights, then the body, the arm and the hand. */
                             {0.2F, 0.2F, 0, 15, 4, 2},
                             {1, 3, 0, 17.5F, 6, 2},
                             {0.3F, 0, 0, 10, 6, 2},
                             {0.05F, 0, 0, 6, 4, 2},
                             {0.25F, 0.75F, 0, 17.5F, 3, 2},
                             {0, 1, 1, 20, 2, 8},
                             {0, 0, 1, 2, 2, 8},
                             {0, 0, 0, 2, 2, 2},
                             {3e38F, 3e38F, 0, 15, 6, 2},
                             {1e-40F, 0, 0, 2, 2, 2}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        weigh(rows[i], 3);
        for (uint32_t node = BODY; node <= HAND; node++) {
            CHECK_X(node, rows[i][3 + node]);
        }
        CHECK_ROTATION(transform_of(pose, BODY).rotation, 0, 0, 0, 0, 1);
    }
    WEIGH(1, 1, 0);
    CHECK_OK(sinew_player_command(player, 1, SINEW_STOP, &last_error));
    evaluate();
    CHECK_X(BODY, 20);
    CHECK_X(ARM, 2);
    end();
}

static void rotations_sum_on_one_hemisphere_in_any_order(void) {
    begin();
    const sinew_clip *x = CLIP(TURN(0.6F, 0, 0, 0.8F));
    const sinew_clip *y = CLIP(TURN(0, -0.6F, 0, -0.8F));
    const sinew_clip *z = CLIP(TURN(0, 0, 0.6F, 0.8F));
    const double unit = 1 / sqrt(19); /* The sum is 0.6 * (1, 1, 1, 4). */
    const sinew_clip *round[] = {x, y, z, x, y};
    for (size_t i = 0; i < 3; i++) {
        PLAY({"mix", OVER(BLEND, "a", "b", "c")}, {"a", .clip = round[i]}, {"b", .clip = round[i + 1]},
             {"c", .clip = round[i + 2]});
        CHECK_ROTATION(transform_of(pose, BODY).rotation, CLOSE, unit, unit, unit, 4 * unit);
    }
    WEIGH(0, 0, 0.05F); /* Half of y, and half of rest: (0, 0.3, 0, 0.9). */
    CHECK_ROTATION(transform_of(pose, BODY).rotation, CLOSE, 0, 1 / sqrt(10), 0, 3 / sqrt(10));
    end();
}

static void booleans_morphs_properties_and_mirrors_blend(void) {
    begin();
    PLAY({"mix", OVER(BLEND, "on", "off")},
         {"on", .clip = CLIP(PROPERTY(LIT, 1), PROPERTY(GLOW, 5), SCALE(HAND, 1, -1, 1),
                             graph_key(SINEW_PATH_WEIGHTS, HAND, FLOATS(1, 0.5F)))},
         {"off", .clip = CLIP(PROPERTY(LIT, 0), SCALE(HAND, 3, -1, 1),
                              graph_key(SINEW_PATH_ONE_WEIGHT, HAND, FLOATS(0.5F)))});
    CHECK(property(LIT) == 1); /* A tie. */
    float morphs[2];
    CHECK_OK(sinew_pose_get_weights(pose, HAND, morphs, &last_error));
    CHECK_FLOATS(morphs, CLOSE, 0.75, 0.5);
    CHECK_FLOATS(transform_of(pose, HAND).scale, CLOSE, 2, -1, 1);
    WEIGH(0.25F, 0.75F);
    CHECK(property(LIT) == 0);
    CHECK_NEAR(property(GLOW), 2, CLOSE);
    WEIGH(0.06F, 0);
    CHECK(property(LIT) == 1);
    WEIGH(0.04F, 0); /* Rest is the heavier. */
    CHECK(property(LIT) == 0);

    const char *const listed[] = {"scale", "weights", "lit", "glow"};
    const uint32_t widths[] = {3, 2, 1, 1};
    CHECK(sinew_graph_channel_count(graph) == 4 && !sinew_graph_channel(graph, 4));
    for (uint32_t i = 0; i < 4; i++) {
        const sinew_channel *channel = sinew_graph_channel(graph, i);
        CHECK(strcmp(channel->name, listed[i]) == 0 && channel->width == widths[i]);
        CHECK(channel->target == (i < 3 ? sinew_rig_target_id(rig, HAND) : 0));
    }
    CHECK_OK(sinew_pose_get_channel(pose, sinew_graph_channel(graph, 1), morphs, &last_error));
    CHECK_FLOATS(morphs, CLOSE, 0.4, 0.2);
    end();
}

static void a_blend1d_shares_between_neighbours(void) {
    begin();
    PLAY({"gait", OVER(BLEND1D, "a", "b", "c"), .parameter = "speed", .positions = FLOATS(-1, 1, 5)},
         {"a", .clip = CLIP(AT(BODY, 10))}, {"b", .clip = CLIP(AT(BODY, 20))},
         {"c", .clip = CLIP(AT(BODY, 40)), WEIGHT(3)});
    CHECK_X(BODY, 15);
    const float rows[][2] = {{-9, 10}, {-1, 10}, {0.5F, 17.5F}, {1, 20}, {2, 30}, {5, 40}, {1e30F, 40}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        CHECK_OK(sinew_player_set_parameter(player, 0, rows[i][0], &last_error));
        evaluate();
        CHECK_X(BODY, rows[i][1]);
    }
    CHECK(sinew_graph_find_parameter(graph, "speed") == 0 && sinew_graph_find_node(graph, "a") == 1);
    CHECK_FAILS(sinew_player_set_parameter(player, sinew_graph_find_parameter(graph, "sped"), 1, &last_error),
                SINEW_ERROR_ARGUMENT, "not found");
    CHECK_FAILS(
        sinew_player_fade(player, 1, sinew_graph_find_node(graph, "giat"), (sinew_fade){0}, &last_error),
        SINEW_ERROR_ARGUMENT, "not found");
    CHECK_FAILS(
        sinew_player_fade(player, sinew_graph_find_node(graph, "giat"), 1, (sinew_fade){0}, &last_error),
        SINEW_ERROR_ARGUMENT, "not found");
    CHECK_FAILS(sinew_player_set_weight(player, 1, -1, &last_error), SINEW_ERROR_ARGUMENT, "\"a\"");
    CHECK_FAILS(sinew_player_set_weight(player, 1, NAN, &last_error), SINEW_ERROR_ARGUMENT, "\"a\"");
    end();
}

static void a_layer_lies_over_those_before(void) {
    begin();
    PLAY({"stack", OVER(LAYER, "low", "high")}, {"low", .clip = CLIP(AT(BODY, 10), AT(ARM, 10))},
         {"high", .clip = CLIP(AT(ARM, 20), AT(HAND, 6)), WEIGHT(7)});
    CHECK_X(BODY, 10);
    CHECK_X(ARM, 20);
    WEIGH(1, 0.25F);
    CHECK_X(ARM, 12.5);
    CHECK_X(HAND, 3);
    WEIGH(0.5F, 0.5F); /* 20 / 2 + 10 / 4 + 2 / 4. */
    CHECK_X(ARM, 13);
    end();
}

static void an_add_applies_differences(void) {
    begin();
    const sinew_clip *base = CLIP(AT(BODY, 10), TURN(HALF_ROOT_F, 0, 0, HALF_ROOT_F), SCALE(ARM, 3, 3, 1));
    const sinew_clip *delta = CLIP(AT(BODY, 6), AT(ARM, 2), TURN(0, HALF_ROOT_F, 0, HALF_ROOT_F),
                                   SCALE(ARM, 4, 5, 1), PROPERTY(LIT, 1), PROPERTY(GLOW, 3));
    PLAY({"sum", OVER(ADD, "base", "delta")}, {"base", .clip = base, WEIGHT(0)}, {"delta", .clip = delta});
    CHECK_X(BODY, 14);
    CHECK_ROTATION(transform_of(pose, BODY).rotation, CLOSE, 0.5, 0.5, 0.5,
                   0.5); /* On the left, z is -0.5. */
    CHECK_FLOATS(transform_of(pose, ARM).scale, CLOSE, 6, 3, 1);
    CHECK(property(LIT) == 0 && property(GLOW) == 3);
    WEIGH(1, 2);
    CHECK_X(BODY, 18);
    CHECK_ROTATION(transform_of(pose, BODY).rotation, CLOSE, 0, HALF_ROOT, HALF_ROOT, 0);
    CHECK_FLOATS(transform_of(pose, ARM).scale, CLOSE, 9, 3, 1);

    PLAY({"sum", OVER(ADD, "base", "delta")}, {"base", .clip = base},
         {"delta", .clip = delta, WEIGHT(0.5F), .reference = SINEW_REFERENCE_IDENTITY});
    CHECK_X(BODY, 13);
    CHECK_X(ARM, 3);
    CHECK_FLOATS(transform_of(pose, ARM).scale, CLOSE, 7.5, 9, 1);

    const sinew_track slide = {.key_count = 2, .times = FLOATS(0, 1), .values = FLOATS(100, 0, 0, 108, 0, 0)};
    PLAY({"sum", OVER(ADD, "base", "delta")}, {"base", .clip = base},
         {"delta", .clip = clip_of(&slide, 1), .reference = SINEW_REFERENCE_FIRST_FRAME});
    CHECK_X(BODY, 10);
    CHECK_OK(sinew_player_advance(player, 0.5, &last_error));
    evaluate();
    CHECK_X(BODY, 14);

    /* It covers the arm though the clip that drives it has no weight. */
    PLAY({"stack", OVER(LAYER, "low", "sum")}, {"low", .clip = CLIP(AT(ARM, 9), AT(HAND, 9))},
         {"sum", OVER(ADD, "base", "delta")}, {"base", .clip = base}, {"delta", .clip = delta, WEIGHT(0)});
    CHECK_X(ARM, 2);
    CHECK_X(HAND, 9);
    end();
}

static void masks_scale_coverage_on_each_path(void) {
    begin();
    const sinew_clip *ten =
        CLIP(AT(BODY, 10), AT(ARM, 10), AT(HAND, 10), PROPERTY(LIT, 1), PROPERTY(GLOW, 5));
    const sinew_clip *twenty = CLIP(AT(BODY, 20), AT(ARM, 20), AT(HAND, 20));
    PLAY({"a", .clip = ten, MASKED(0.25F, {ARM, 0.75F})});
    CHECK_X(BODY, 4);
    CHECK_X(HAND, 8);
    CHECK(property(LIT) == 1 && property(GLOW) == 2);

    /* The body has T = 0.5, all of it a's. The arm has a and b as 2 to 1. */
    PLAY({"mix", OVER(BLEND, "a", "b")}, {"a", .clip = ten, WEIGHT(0.5F)},
         {"b", .clip = twenty, WEIGHT(0.5F), MASKED(0, {ARM, 0.5F}, {HAND, 1})});
    CHECK_X(BODY, 10);
    CHECK_X(ARM, 40.0 / 3);
    CHECK_X(HAND, 15);

    PLAY({"stack", OVER(LAYER, "left", "right")}, {"left", OVER(BLEND, "shared"), MASKED(1, {ARM, 0})},
         {"right", OVER(BLEND, "shared"), MASKED(0, {HAND, 0.5F})}, {"shared", .clip = ten});
    CHECK_X(BODY, 10);
    CHECK_X(ARM, 2);
    CHECK_X(HAND, 6);
    end();
}

/* Two halves of one clip, one over the other, cover three quarters. */
static void a_shared_clip_does_not_count_twice(void) {
    begin();
    PLAY({"stack", OVER(LAYER, "other", "low", "high")}, {"other", .clip = CLIP(AT(ARM, 5)), .stopped = true},
         {"low", OVER(BLEND, "shared"), WEIGHT(0.5F)}, {"high", OVER(BLEND, "shared"), WEIGHT(0.5F)},
         {"shared", .clip = CLIP(AT(BODY, 10))});
    CHECK_X(BODY, 8);
    end();
}

static void refuse(const char *pointer, const char *words, const sinew_graph_desc *desc) {
    CHECK_FAILS(sinew_graph_create(rig, desc, &graph, &last_error), SINEW_ERROR_INVALID, words);
    CHECK(!graph && strcmp(last_error.pointer, pointer) == 0);
    CHECK(sinew_graph_create(rig, desc, &graph, NULL) == SINEW_ERROR_INVALID);
}

static void bad_graphs_are_refused_by_name(void) {
    begin();
    const sinew_clip *clip = CLIP(AT(BODY, 1));
    const sinew_graph_node walk = {"walk", .clip = clip};
    refuse("/nodes/b/children", "\"a\" leads back", GRAPH_OF({"a", OVER(BLEND, "b")}, {"b", OVER(ADD, "a")}));
    refuse("/nodes/a/children", "cycle", GRAPH_OF(walk, {"a", OVER(LAYER, "a")}));
    refuse("/nodes/a/children", "\"walk\"", GRAPH_OF({"a", OVER(BLEND, "wlak")}, walk));
    CHECK(strstr(last_error.message, "\"wlak\""));
    refuse("/nodes/a/children", "\"a\"", GRAPH_OF({"a", OVER(BLEND, NULL)}));
    refuse("/root", "\"walk\"", &(sinew_graph_desc){.nodes = &walk, .node_count = 1, .root = "Walk"});
    refuse("/nodes/walk/name", "two nodes", GRAPH_OF(walk, walk));
    refuse("", "node 1 has no name", GRAPH_OF(walk, {.clip = clip}));
    refuse("", "no nodes", &(sinew_graph_desc){0});
    refuse("/nodes/a~1b/weight", "\"a/b\"", GRAPH_OF({"a/b", .clip = clip, WEIGHT(-1)}));
    refuse("/nodes/a/weight", "finite", GRAPH_OF({"a", .clip = clip, WEIGHT(NAN)}));
    refuse("/nodes/a/weight", "finite", GRAPH_OF({"a", .clip = clip, WEIGHT(INFINITY)}));
    refuse("/nodes/a/speed", "finite", GRAPH_OF({"a", .clip = clip, .speed = FLOATS(NAN)}));
    refuse("/nodes/a/animation", "needs a clip", GRAPH_OF({.name = "a"}));
    refuse("/nodes/a/children", "one child", GRAPH_OF({"a", .type = SINEW_GRAPH_ADD}));
    refuse("/nodes/a/mask", "no node", GRAPH_OF({"a", .clip = clip, MASKED(0, {3, 1})}));
    refuse("/nodes/a/mask", "0 to 1", GRAPH_OF({"a", .clip = clip, MASKED(0, {ARM, NAN})}));
    refuse("/nodes/a/parameter", "parameter", GRAPH_OF({"a", OVER(BLEND1D, "walk")}, walk));
    refuse("/nodes/a/positions", "rising",
           GRAPH_OF({"a", OVER(BLEND1D, "walk", "walk"), .parameter = "p", .positions = FLOATS(1, 1)}, walk));
    refuse("/nodes/a/reference", "first frame",
           GRAPH_OF({"a", OVER(BLEND, "walk"), .reference = SINEW_REFERENCE_FIRST_FRAME}, walk));
    refuse("/nodes/a/sync", "phase", GRAPH_OF({"a", OVER(LAYER, "walk"), .sync = true}, walk));
    refuse("/nodes/walk/sync", "\"b\" and \"a\"",
           GRAPH_OF({"all", OVER(LAYER, "a", "b")}, {"a", OVER(BLEND, "walk"), .sync = true},
                    {"b", OVER(BLEND, "walk"), .sync = true}, walk));
    end();
}

static void synced_clips_share_a_phase(void) {
    begin();
    const sinew_track slow = {.key_count = 2, .times = FLOATS(0, 3), .values = FLOATS(0, 0, 0, 8, 0, 0)};
    sinew_track quick = slow;
    quick.node = ARM;
    quick.times = FLOATS(0, 1);
    sinew_track apart = quick;
    apart.node = HAND;
    PLAY({"mix", OVER(BLEND, "slow", "quick", "idle"), .sync = true}, {"slow", .clip = clip_of(&slow, 1)},
         {"quick", .clip = clip_of(&quick, 1), WEIGHT(3)},
         {"idle", .clip = clip_of(&apart, 1), .unsynced = true});
    CHECK_OK(sinew_player_advance(player, 0.75, &last_error)); /* Half of (3 * 1 + 1 * 3) / 4. */
    evaluate();
    CHECK_X(BODY, 4);
    CHECK_X(ARM, 4);
    CHECK_X(HAND, 6);
    end();
}

int main(void) {
    const test_case tests[] = {TEST(a_blend_is_a_weighted_mean),
                               TEST(rotations_sum_on_one_hemisphere_in_any_order),
                               TEST(booleans_morphs_properties_and_mirrors_blend),
                               TEST(a_blend1d_shares_between_neighbours),
                               TEST(a_layer_lies_over_those_before),
                               TEST(an_add_applies_differences),
                               TEST(masks_scale_coverage_on_each_path),
                               TEST(bad_graphs_are_refused_by_name),
                               TEST(synced_clips_share_a_phase),
                               TEST(a_shared_clip_does_not_count_twice)};
    return run_tests(tests, COUNT_OF(tests));
}
