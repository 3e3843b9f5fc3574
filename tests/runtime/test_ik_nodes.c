/* IK nodes and layers in model space, on the biped. */
#include "runtime/biped.h"
#include "runtime/graph_fixture.h"

#include <math.h>

#define JOINTS(...)                            \
    .joints = (const uint32_t[]){__VA_ARGS__}, \
    .joint_count = sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)
#define EMPTY \
    { "empty", .type = SINEW_GRAPH_EMPTY }
#define LEGS JOINTS(PELVIS, LEFT_HIP, LEFT_KNEE, LEFT_ANKLE, RIGHT_HIP, RIGHT_KNEE, RIGHT_ANKLE)

static sinew_rig *rig;
static sinew_player *player;

static void play(const sinew_graph_desc *desc) {
    sinew_graph *graph = NULL;
    CHECK_OK(sinew_graph_create(rig, desc, &graph, &last_error));
    CHECK_OK(sinew_player_create(graph, &player, &last_error));
    sinew_graph_destroy(graph);
}

static void end(void) {
    sinew_player_destroy(player);
    sinew_rig_destroy(rig);
    player = NULL;
}

static biped_matrices with_goal(uint32_t node, sinew_goal goal, float weight) {
    CHECK_OK(sinew_player_set_goals(player, node, &goal, 1, weight, &last_error));
    return biped_evaluate(player);
}

static void a_lifted_foot_keeps_its_orientation(void) {
    rig = biped_rig(false, NULL);
    play(GRAPH_OF({"leg", OVER(TWO_BONE_IK, "empty"), JOINTS(LEFT_HIP, LEFT_KNEE, LEFT_ANKLE)}, EMPTY));
    biped_matrices world = biped_evaluate(player);
    CHECK_FLOATS(world.of[LEFT_ANKLE] + 12, 1e-6, 0.25, 0.2, 0);
    world = with_goal(0, (sinew_goal){.position = {0.25F, 0.4F, 0}}, 1); /* Bones of 0.5 span 0.6. */
    CHECK_FLOATS(world.of[LEFT_KNEE] + 12, 1e-6, 0.25, 0.7, 0.4);
    CHECK_FLOATS(world.of[LEFT_ANKLE], 1e-6, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.25, 0.4, 0);
    world = with_goal(0, (sinew_goal){{0.25F, 0.4F, 0}, {1, 0, 0}}, 1);
    CHECK_FLOATS(world.of[LEFT_KNEE] + 12, 1e-6, 0.65, 0.7, 0);
    end();
}

static void feet_take_the_slope_and_the_pelvis_follows_the_lower(void) {
    rig = biped_rig(false, NULL);
    play(GRAPH_OF({"feet", OVER(GROUND, "empty"), LEGS}, EMPTY));
    /* The ground rises by 0.75 for each unit of X, so by 0.1875 at the left foot. */
    biped_matrices world = with_goal(0, (sinew_goal){{4, 3, 9}, {-3, 4, 0}}, 1);
    CHECK_FLOATS(world.of[PELVIS] + 12, 1e-6, 0, 0.8125, 0);
    CHECK_FLOATS(world.of[LEFT_ANKLE], 1e-6, 0.8, 0.6, 0, 0, -0.6, 0.8, 0, 0, 0, 0, 1, 0, 0.25, 0.3875, 0);
    CHECK_FLOATS(world.of[RIGHT_ANKLE] + 12, 1e-6, -0.25, 0.0125, 0);
    CHECK_FLOATS(world.of[RIGHT_KNEE] + 12, 1e-6, -0.25, 0.4125, 0.3);
    const sinew_goal stairs[] = {{.position = {0, -0.4F, 0}}, {.position = {0, 0.2F, 0}}};
    CHECK_OK(sinew_player_set_goals(player, 0, stairs, 2, 0.5F, &last_error));
    world = biped_evaluate(player);
    CHECK_FLOATS(world.of[LEFT_ANKLE] + 12, 1e-6, 0.25, 0, 0);
    CHECK_FLOATS(world.of[RIGHT_ANKLE] + 12, 1e-6, -0.25, 0.3, 0);
    CHECK_FAILS(sinew_player_set_goals(player, 0, stairs, 0, 1, &last_error), SINEW_ERROR_ARGUMENT,
                "one for each leg");
    CHECK_FAILS(sinew_player_set_goals(player, 1, stairs, 1, 1, &last_error), SINEW_ERROR_ARGUMENT,
                "no IK node");
    CHECK_FAILS(sinew_player_set_goals(player, 0, &(sinew_goal){.direction = {1, 0, 0}}, 1, 1, &last_error),
                SINEW_ERROR_ARGUMENT, "point up");
    end();
}

static void an_aim_shares_the_turn_whatever_the_joints_axes(void) {
    rig = biped_rig(false, NULL);
    play(GRAPH_OF({"look", OVER(AIM, "feet"), JOINTS(CHEST, HEAD)}, {"feet", OVER(GROUND, "empty"), LEGS},
                  EMPTY));
    for (int halves = 1; halves <= 2; halves++) {
        const biped_matrices world =
            with_goal(0, (sinew_goal){.position = {1e7F, 1.5F, 0}}, (float)halves / 2);
        CHECK_FLOATS(world.of[CHEST] + 8, 1e-6, sin(halves * PI / 8), 0, cos(halves * PI / 8));
        CHECK_FLOATS(world.of[HEAD] + 4, 1e-6, sin(halves * PI / 4), 0,
                     cos(halves * PI / 4)); /* At rest its Y points forward. */
    }
    end();
}

static void joints_that_make_no_chain_are_refused(void) {
    rig = biped_rig(false, NULL);
    sinew_graph *graph = NULL;
    CHECK_FAILS(
        sinew_graph_create(
            rig,
            GRAPH_OF({"leg", OVER(TWO_BONE_IK, "empty"), JOINTS(LEFT_HIP, RIGHT_KNEE, RIGHT_ANKLE)}, EMPTY),
            &graph, &last_error),
        SINEW_ERROR_INVALID, "\"right knee\" is not below \"left hip\"");
    CHECK_FAILS(sinew_graph_create(
                    rig,
                    GRAPH_OF({"feet", OVER(GROUND, "empty"), JOINTS(LEFT_HIP, LEFT_KNEE, LEFT_ANKLE)}, EMPTY),
                    &graph, &last_error),
                SINEW_ERROR_INVALID, "the pelvis");
    CHECK_FAILS(sinew_graph_create(
                    rig,
                    GRAPH_OF({"mix", OVER(BLEND, "a")}, {"a", .type = SINEW_GRAPH_SLOT, .model_space = true}),
                    &graph, &last_error),
                SINEW_ERROR_INVALID, "no layer");
    end();
}

static void a_layer_in_model_space_is_steady_over_a_turning_pelvis(void) {
    rig = biped_rig(false, NULL);
    /* Turns about Y: the base's pelvis by 90 degrees; the layer's pelvis and chest by -30 and 60. */
    const sinew_track sway = graph_key(SINEW_PATH_ROTATION, PELVIS, FLOATS(0, HALF_ROOT_F, 0, HALF_ROOT_F));
    const sinew_track aim[] = {
        graph_key(SINEW_PATH_ROTATION, PELVIS, FLOATS(0, (float)-sin(PI / 12), 0, (float)cos(PI / 12))),
        graph_key(SINEW_PATH_ROTATION, CHEST, FLOATS(0, 0.5F, 0, (float)cos(PI / 6)))};
    sinew_clip *clips[] = {make_clip(rig, &sway, 1), make_clip(rig, aim, 2)};
    play(GRAPH_OF({"stack", OVER(LAYER, "sway", "aim")}, {"sway", .clip = clips[0]},
                  {"aim", .clip = clips[1], .model_space = true, MASKED(0, {CHEST, 1})}));
    static const struct {
        float sway, aim;
        double pelvis, chest;
    } cases[] = {{1, 1, 90, 30}, {1, 0.5F, 90, 60}, {1, 0, 90, 90}, {0.5F, 1, 45, 30}, {0, 1, 0, 30}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_OK(sinew_player_set_weight(player, 1, cases[i].sway, &last_error));
        CHECK_OK(sinew_player_set_weight(player, 2, cases[i].aim, &last_error));
        const biped_matrices world = biped_evaluate(player);
        CHECK_FLOATS(world.of[PELVIS] + 8, 1e-6, sin(cases[i].pelvis * PI / 180), 0,
                     cos(cases[i].pelvis * PI / 180));
        CHECK_FLOATS(world.of[CHEST] + 8, 1e-6, sin(cases[i].chest * PI / 180), 0,
                     cos(cases[i].chest * PI / 180));
    }
    sinew_clip_destroy(clips[0]);
    sinew_clip_destroy(clips[1]);
    end();
}

/* The pelvis is outside the masks, and the chest's rotation in model space still depends on it. */
static void a_blend_in_model_space_has_the_joints_that_it_does_not_cover(void) {
    rig = biped_rig(false, NULL);
    const sinew_track sway = graph_key(SINEW_PATH_ROTATION, PELVIS, FLOATS(0, HALF_ROOT_F, 0, HALF_ROOT_F));
    /* About Y: both chests by 60 degrees; one pelvis by -30, and the other not at all. */
    const sinew_track aim[] = {
        graph_key(SINEW_PATH_ROTATION, PELVIS, FLOATS(0, (float)-sin(PI / 12), 0, (float)cos(PI / 12))),
        graph_key(SINEW_PATH_ROTATION, CHEST, FLOATS(0, 0.5F, 0, (float)cos(PI / 6)))};
    sinew_clip *clips[] = {make_clip(rig, &sway, 1), make_clip(rig, aim, 2), make_clip(rig, aim + 1, 1)};
    play(GRAPH_OF({"stack", OVER(LAYER, "sway", "aims")}, {"sway", .clip = clips[0]},
                  {"aims", OVER(BLEND, "a", "b"), .model_space = true},
                  {"a", .clip = clips[1], MASKED(0, {CHEST, 1})},
                  {"b", .clip = clips[2], MASKED(0, {CHEST, 1})}));
    const biped_matrices world = biped_evaluate(player);
    CHECK_FLOATS(world.of[PELVIS] + 8, 1e-6, 1, 0, 0);
    CHECK_FLOATS(world.of[CHEST] + 8, 1e-6, HALF_ROOT, 0, HALF_ROOT);
    for (size_t i = 0; i < COUNT_OF(clips); i++) {
        sinew_clip_destroy(clips[i]);
    }
    end();
}

/* Each joint makes up for its parent, so rounding must not build up down a tail. */
static void a_long_chain_in_model_space_keeps_its_rotations(void) {
    enum {
        LENGTH = 60
    };
    const float *bend = FLOATS(0, 0.6F, 0, 0.8F);
    sinew_node nodes[LENGTH];
    sinew_track tracks[LENGTH];
    for (uint32_t i = 0; i < LENGTH; i++) {
        nodes[i] = (sinew_node){.parent = i ? i - 1 : SINEW_NONE};
        tracks[i] = graph_key(SINEW_PATH_ROTATION, i, bend);
    }
    rig = make_rig(nodes, LENGTH, NULL, 0);
    sinew_clip *clip = make_clip(rig, tracks, LENGTH);
    sinew_pose *pose = make_pose(rig);
    play(GRAPH_OF({"stack", OVER(LAYER, "empty", "tail")}, EMPTY,
                  {"tail", .clip = clip, .model_space = true}));
    graph_evaluate(sinew_player_graph(player), &player, 0, 1, &pose);
    const sinew_transform tip = transform_of(pose, LENGTH - 1);
    CHECK_FLOATS(tip.rotation, 1e-6, 0, 0.6, 0, 0.8);
    sinew_pose_destroy(pose);
    sinew_clip_destroy(clip);
    end();
}

/* Near straight, a knee moves by the square root of any error in the leg's span: by 1e-4 for a float's. */
static void level_ground_leaves_straight_legs_as_they_are(void) {
    generator random = {4};
    for (int round = 0; round < 100; round++) {
        float turns[3][4];
        for (size_t leg = 0; leg < 3; leg++) {
            random_rotation(&random, turns[leg]);
        }
        const float *thigh = FLOATS(0, -0.43F, 0), *shin = FLOATS(0, -0.39F, 0);
        const sinew_node nodes[] = {{.parent = SINEW_NONE, .translation = FLOATS(3, 1, -2)},
                                    {.parent = 0, .rotation = turns[0]},
                                    {.parent = 1, .translation = thigh},
                                    {.parent = 2, .translation = shin},
                                    {.parent = 0, .rotation = turns[1]},
                                    {.parent = 4, .translation = thigh},
                                    {.parent = 5, .translation = shin},
                                    {.parent = 0, .rotation = turns[2]},
                                    {.parent = 7, .translation = thigh},
                                    {.parent = 8, .translation = shin}};
        rig = make_rig(nodes, BIPED_NODES, NULL, 0);
        play(GRAPH_OF({"feet", OVER(GROUND, "empty"), JOINTS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)}, EMPTY));
        const biped_matrices before = biped_evaluate(player);
        const biped_matrices after = with_goal(0, (sinew_goal){.position = {0, 0.25F, 0}}, 1);
        for (size_t i = 0; i < (size_t)BIPED_NODES * 16; i++) {
            CHECK_NEAR(after.of[i / 16][i % 16], before.of[i / 16][i % 16] + (i % 16 == 13 ? 0.25 : 0), 2e-6);
        }
        end();
    }
}

static void a_third_leg_takes_its_own_step(void) {
    const float *thigh = FLOATS(0, -0.4F, 0.3F), *shin = FLOATS(0, -0.4F, -0.3F);
    const sinew_node nodes[] = {{.parent = SINEW_NONE, .translation = FLOATS(0, 0.8F, 0)},
                                {.parent = 0},
                                {.parent = 1, .translation = thigh},
                                {.parent = 2, .translation = shin},
                                {.parent = 0, .translation = FLOATS(1, 0, 0)},
                                {.parent = 4, .translation = thigh},
                                {.parent = 5, .translation = shin},
                                {.parent = 0, .translation = FLOATS(2, 0, 0)},
                                {.parent = 7, .translation = thigh},
                                {.parent = 8, .translation = shin}};
    rig = make_rig(nodes, BIPED_NODES, NULL, 0);
    play(GRAPH_OF({"feet", OVER(GROUND, "empty"), JOINTS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)}, EMPTY));
    const sinew_goal steps[] = {
        {.position = {0, 0.2F, 0}}, {.position = {0, 0.1F, 0}}, {.position = {0, 0.3F, 0}}};
    CHECK_OK(sinew_player_set_goals(player, 0, steps, 3, 1, &last_error));
    const biped_matrices world = biped_evaluate(player);
    CHECK_FLOATS(world.of[3] + 12, 1e-6, 0, 0.2, 0);
    CHECK_FLOATS(world.of[6] + 12, 1e-6, 1, 0.1, 0);
    CHECK_FLOATS(world.of[9] + 12, 1e-6, 2, 0.3, 0);
    CHECK_FLOATS(world.of[8] + 12, 1e-6, 2, 0.6, 0.4);
    end();
}

int main(void) {
    const test_case tests[] = {TEST(level_ground_leaves_straight_legs_as_they_are),
                               TEST(a_third_leg_takes_its_own_step),
                               TEST(a_lifted_foot_keeps_its_orientation),
                               TEST(feet_take_the_slope_and_the_pelvis_follows_the_lower),
                               TEST(an_aim_shares_the_turn_whatever_the_joints_axes),
                               TEST(joints_that_make_no_chain_are_refused),
                               TEST(a_layer_in_model_space_is_steady_over_a_turning_pelvis),
                               TEST(a_blend_in_model_space_has_the_joints_that_it_does_not_cover),
                               TEST(a_long_chain_in_model_space_keeps_its_rotations)};
    return run_tests(tests, COUNT_OF(tests));
}
