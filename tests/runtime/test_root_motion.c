/* Root motion: the steps that the host gets, and the pose that is left. */
#include "runtime/player_stage.h"

#include <math.h>

/* Where the steps have taken the character. */
typedef struct place {
    double at[3], yaw;
} place;

static void turn(double yaw, const float in[3], double out[3]) {
    out[0] = cos(yaw) * in[0] + sin(yaw) * in[2];
    out[1] = in[1];
    out[2] = cos(yaw) * in[2] - sin(yaw) * in[0];
}

static place travel(place from, int steps, double seconds) {
    for (int i = 0; i < steps; i++) {
        DO(advance, seconds / steps);
        const sinew_transform step = sinew_player_root_motion(stage.player);
        double shift[3];
        turn(from.yaw, step.translation, shift);
        for (int c = 0; c < 3; c++) {
            from.at[c] += shift[c];
        }
        from.yaw += 2 * atan2((double)step.rotation[1], (double)step.rotation[3]);
    }
    return from;
}

static const place origin;

static double gap(place a, place b) {
    return fabs(a.at[0] - b.at[0]) + fabs(a.at[1] - b.at[1]) + fabs(a.at[2] - b.at[2]) +
           fabs(remainder(a.yaw - b.yaw, 2 * PI));
}

#define CHECK_TRAVEL(steps, seconds, x, y, z, yaw) \
    CHECK_NEAR(gap(travel(origin, steps, seconds), (place){{x, y, z}, yaw}), 0, 1e-4)

/* In a second, to `end` and a quarter turn to the left. */
static const sinew_clip *corner(uint32_t node, const float end[3]) {
    const sinew_track tracks[] = {{.node = node,
                                   .key_count = 2,
                                   .times = FLOATS(0, 1),
                                   .values = FLOATS(0, 0, 0, end[0], end[1], end[2])},
                                  {.path = SINEW_PATH_ROTATION,
                                   .node = node,
                                   .key_count = 2,
                                   .times = FLOATS(0, 1),
                                   .values = FLOATS(0, 0, 0, 1, 0, HALF_ROOT_F, 0, HALF_ROOT_F)}};
    return stage_clip(tracks, 2);
}

static const sinew_root_motion of_body = {.node = BODY};

static void open_with_motion(const sinew_node *base) {
    stage_open(base);
    stage.root_motion = &of_body;
}

static void four_corners_close_a_square(void) {
    open_with_motion(NULL);
    PLAY({.name = "a", .clip = corner(BODY, FLOATS(0, 0, 1))});
    CHECK_TRAVEL(1, 1, 0, 0, 1, PI / 2);
    CHECK_TRAVEL(1, 2, 1, 0, 1, PI);
    CHECK_TRAVEL(1, 4, 0, 0, 0, 0);
    CHECK_TRAVEL(7, 4, 0, 0, 0, 0);
    CHECK_TRAVEL(1, 1000001, 0, 0, 1, PI / 2);
    CHECK_TRAVEL(3, -1, 1, 0, 0, -PI / 2);
    CHECK_TRAVEL(1, 0, 0, 0, 0, 0);
    DO(command, 0, SINEW_REPLAY);
    DO(set_repeat, 0, 2);
    CHECK_TRAVEL(2, 9, 1, 0, 1, PI);
}

static void the_steps_move_a_matrix(void) {
    open_with_motion(NULL);
    PLAY({.name = "a", .clip = corner(BODY, FLOATS(0, 0, 1))});
    /* Twice life size, at X = 5, and lying on its back: its forward is up. */
    float matrix[16] = {2, 0, 0, 0, 0, 0, -2, 0, 0, 2, 0, 0, 5, 0, 0, 1};
    DO(advance, 1);
    sinew_player_apply_root_motion(stage.player, matrix);
    CHECK_FLOATS(matrix, 1e-6, 0, -2, 0, 0, 0, 0, -2, 0, 2, 0, 0, 0, 5, 2, 0, 1);
    for (int frame = 0; frame < 64 * 399; frame++) { /* A hundred squares in all. */
        DO(advance, 1.0 / 64);
        sinew_player_apply_root_motion(stage.player, matrix);
    }
    CHECK_FLOATS(matrix, 1e-3, 2, 0, 0, 0, 0, 0, -2, 0, 0, 2, 0, 0, 5, 0, 0, 1);
}

static void only_the_chosen_axes_leave_the_pose(void) {
    open_with_motion(NULL);
    const sinew_clip *clip = corner(BODY, FLOATS(2, 4, 6));
    float world[16];
    PLAY({.name = "a", .clip = clip});
    CHECK_TRAVEL(1, 0.5, 1, 0, 3, PI / 4);
    stage_world(BODY, world);
    CHECK_FLOATS(world + 8, 1e-5, 0, 0, 1, 0, 0, 2, 0);
    stage.root_motion = &(sinew_root_motion){.node = BODY, .axes = SINEW_ROOT_Y | SINEW_ROOT_Z};
    PLAY({.name = "a", .clip = clip});
    CHECK_TRAVEL(1, 0.5, 0, 2, 3, 0);
    stage_world(BODY, world);
    CHECK_FLOATS(world + 8, 1e-5, HALF_ROOT, 0, HALF_ROOT, 0, 1, 0, 0);
}

static void steps_are_in_the_scenes_space(void) {
    open_with_motion(&(sinew_node){.rotation = FLOATS(0, 1, 0, 1), .scale = FLOATS(2, 2, 2)});
    PLAY({.name = "a", .clip = stage_slide(BODY, 1, 0, 1)});
    CHECK_TRAVEL(2, 1.5, 0, 0, -3, 0);
    open_with_motion(&(sinew_node){.scale = FLOATS(-1, 1, 1)});
    PLAY({.name = "a", .clip = corner(BODY, FLOATS(1, 0, 0))});
    CHECK_TRAVEL(2, 1, -1, 0, 0, -PI / 2);
    open_with_motion(NULL);
    PLAY({.name = "a", .clip = stage_slide(BASE, 1, 0, 1)});
    CHECK_TRAVEL(2, 1.5, 1.5, 0, 0, 0);
    CHECK_NEAR(stage_x(BODY), 0, 1e-6);
}

/* One of the two nodes may be left at rest. */
static const sinew_clip *random_walk(generator *random, uint32_t driven) {
    float values[4][12];
    const float times[] = {0, 0.4F, 1};
    sinew_track tracks[4];
    for (uint32_t i = 0; i < 4; i++) {
        for (size_t c = 0; c < 12; c++) {
            values[i][c] = i & 1 && c % 4 == 3 ? 3 : random_between(random, -1, 1);
        }
        tracks[i] = (sinew_track){
            .path = (sinew_path)(i & 1), .node = i / 2, .key_count = 3, .times = times, .values = values[i]};
    }
    return stage_clip(tracks + (driven == BODY ? 2 : 0), driven > BODY ? 4 : 2);
}

static void step_times_pose_is_the_authored_motion(void) {
    generator random = {1};
    for (uint32_t round = 0; round < 96; round++) {
        float rotation[4];
        random_rotation(&random, rotation);
        stage_open(&(sinew_node){.translation = FLOATS(1, 2, 3),
                                 .rotation = rotation,
                                 .scale = FLOATS(round & 16 ? -2 : 2, 2, 2)});
        const sinew_graph_node node = {.name = "a", .clip = random_walk(&random, round % 3)};
        const double seconds = random_between(&random, 0, 0.99F);
        float authored[16];
        float left[16];
        PLAY(node);
        DO(advance, seconds);
        stage_world(BODY, authored);
        stage.root_motion = &(sinew_root_motion){.node = BODY, .axes = round % 16};
        PLAY(node);
        const place now = travel(origin, 3, seconds);
        stage_world(BODY, left);
        for (size_t column = 0; column < 4; column++) {
            double moved[3];
            turn(now.yaw, left + 4 * column, moved);
            for (size_t c = 0; c < 3; c++) {
                CHECK_NEAR(moved[c] + (column == 3 ? now.at[c] : 0), authored[4 * column + c], 1e-4);
            }
        }
    }
}

static void steps_mix_by_their_weight_on_the_node(void) {
    open_with_motion(NULL);
    const sinew_graph_node slow = {.name = "slow", .clip = stage_slide(BODY, 1, 0, 1), .weight = FLOATS(3)};
    sinew_graph_node fast = {.name = "fast", .clip = stage_slide(BODY, 1, 0, 5)};
    PLAY({.name = "all", .type = SINEW_GRAPH_BLEND, CHILDREN("slow", "fast")}, slow, fast);
    CHECK_TRAVEL(2, 1.5, 3, 0, 0, 0);
    CHECK_NEAR(stage_x(BODY), 0, 1e-6);
    for (int halves = 0; halves < 3; halves++) {
        const sinew_mask mask = {
            .entries = &(sinew_mask_entry){ARM, 1}, .entry_count = 1, .others = (float)halves / 2};
        fast.mask = &mask;
        PLAY({.name = "all", .type = SINEW_GRAPH_LAYER, CHILDREN("slow", "fast")}, slow, fast);
        CHECK_TRAVEL(3, 1, 1 + 2 * halves, 0, 0, 0);
    }
}

static void one_clip_goes_as_far_however_time_is_cut(void) {
    generator random = {2};
    for (uint32_t round = 0; round < 60; round++) {
        open_with_motion(NULL);
        PLAY({.name = "a",
              .clip = random_walk(&random, round % 3),
              .speed = FLOATS(round & 1 ? -1.5F : 1),
              .repeat = round % 5});
        place cut = origin;
        double span = 0;
        for (int i = 0; i < 12; i++) {
            const double step = random_between(&random, 0, i % 4 ? 0.1F : 2);
            cut = travel(cut, 1, step);
            span += step;
        }
        DO(command, 0, SINEW_REPLAY);
        CHECK_NEAR(gap(cut, travel(origin, 1, span)), 0, 1e-4);
    }
}

static void a_blend_converges(void) {
    generator random = {3};
    for (int round = 0; round < 8; round++) {
        open_with_motion(NULL);
        PLAY({.name = "all", .type = SINEW_GRAPH_BLEND, .sync = round & 1, CHILDREN("a", "b")},
             {.name = "a", .clip = random_walk(&random, BODY)},
             {.name = "b", .clip = corner(BODY, FLOATS(0, 0, 1))});
        place ends[3];
        for (int i = 0; i < 3; i++) {
            DO(command, 0, SINEW_REPLAY);
            ends[i] = travel(origin, 10 << 4 * i, 2.5);
        }
        CHECK(gap(ends[1], ends[2]) < gap(ends[0], ends[2]) / 4);
    }
}

static void a_character_is_moved_once_by_each_step(void) {
    stage_open(NULL);
    stage.root_motion = &(sinew_root_motion){.node = BODY};
    PLAY({.name = "walk", .clip = stage_slide(BODY, 1, 0, 2)});
    sinew_asset *asset = NULL;
    sinew_character *character = NULL;
    CHECK_OK(sinew_asset_create(&(sinew_asset_desc){.rig = stage.rig}, &asset, &last_error));
    stage.rig = NULL; /* The asset has taken it. */
    CHECK_OK(sinew_character_create(asset, stage.graph, &character, &last_error));
    sinew_player *player = sinew_character_player(character);
    float *transform = sinew_character_transform(character);
    CHECK_OK(sinew_character_update(character, 0.25, &last_error));
    sinew_player_apply_root_motion(player, transform);
    CHECK_NEAR(transform[12], 0.5, 1e-6);
    CHECK_OK(sinew_player_advance(player, 0.25, &last_error));
    sinew_player_apply_root_motion(player, transform);
    CHECK_NEAR(transform[12], 1, 1e-6);
    sinew_character_destroy(character);
    sinew_asset_destroy(asset);
    stage_close();
}

int main(void) {
    const test_case tests[] = {TEST(a_character_is_moved_once_by_each_step),
                               TEST(four_corners_close_a_square),
                               TEST(the_steps_move_a_matrix),
                               TEST(only_the_chosen_axes_leave_the_pose),
                               TEST(steps_are_in_the_scenes_space),
                               TEST(step_times_pose_is_the_authored_motion),
                               TEST(steps_mix_by_their_weight_on_the_node),
                               TEST(one_clip_goes_as_far_however_time_is_cut),
                               TEST(a_blend_converges)};
    const int result = run_tests(tests, COUNT_OF(tests));
    stage_close();
    return result;
}
