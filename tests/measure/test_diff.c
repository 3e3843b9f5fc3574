/* Distances against values worked out by hand. */
#include "measure/fixture.h"

#define HALF_ROOT 0.70710678F
#define STILL TIMES(0), VALUES(0, 0, 0)

static sinew_diff *diff_of(tiny_model first, tiny_model second) {
    snw_text files[2] = {make_model(first), make_model(second)};
    const sinew_source sources[2] = {source_of(&files[0]), source_of(&files[1])};
    sinew_diff *diff = NULL;
    CHECK_EQUAL(sinew_diff_create(&sources[0], &sources[1], &diff, NULL), SINEW_OK);
    snw_text_free(&files[0]);
    snw_text_free(&files[1]);
    return diff;
}

static void check_gap(tiny_model first, tiny_model second, double distance, double time, uint32_t node) {
    sinew_diff *diff = diff_of(first, second);
    CHECK_NEAR(diff->gap.distance, distance, 1e-6 * distance);
    CHECK_NEAR(diff->gap.seconds, time, 1e-4);
    CHECK_EQUAL(diff->gap.node, node);
    sinew_diff_destroy(diff);
}

static void the_peak_between_keys_is_found(void) {
    /* The tangent of 1 gives u(1 - u)^2, which peaks at 1/3. */
    check_gap((tiny_model){.mode = "CUBICSPLINE",
                           TIMES(0, 1),
                           VALUES(0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)},
              (tiny_model){STILL}, 4.0 / 27, 1.0 / 3, 0);
}

/* With the tangents -2 and -2, w runs straight from 1 to -1, while z stays at a millionth. So it makes a
 * whole turn within a moment of the middle, and swings the far corner from 2 to -2. The second pair of keys
 * puts two such turns close together, as w = 100 (u - 0.401) (u - 0.404). */
static void a_turn_in_an_instant_is_found(void) {
    const tiny_model rest = {.path = "rotation", TIMES(0), VALUES(0, 0, 0, 1)};
    sinew_diff *diff = diff_of((tiny_model){.path = "rotation",
                                            .mode = "CUBICSPLINE",
                                            TIMES(0, 1),
                                            VALUES(0, 0, 0, 0, 0, 0, 1e-6F, 1, 0, 0, 0, -2, 0, 0, 0, -2, 0, 0,
                                                   1e-6F, -1, 0, 0, 0, 0)},
                               rest);
    CHECK_NEAR(diff->gap.distance, 4, 1e-4);
    CHECK_NEAR(diff->gap.seconds, 0.5, 1e-5);
    sinew_diff_destroy(diff);
    diff = diff_of(
        (tiny_model){.path = "rotation",
                     .mode = "CUBICSPLINE",
                     TIMES(0, 1, 1000),
                     VALUES(0, 0, 0, 0, 0, 0, 1e-5F, 16.2004F, 0, 0, 0, -80.5F, 0, 0, 0, 119.5F, 0, 0, 1e-5F,
                            35.7004F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, HALF_ROOT, HALF_ROOT, 0, 0, 0, 0)},
        rest);
    CHECK_NEAR(diff->gap.distance, 4, 1e-4);
    CHECK_NEAR(diff->gap.seconds, 0.4025, 0.002);
    sinew_diff_destroy(diff);
}

/* A chain under one channel, whose keys are all still but one, which is no multiple of any even step. */
static void one_key_among_thousands_is_found_above_a_long_chain(void) {
    enum {
        NODES = 1000,
        KEYS = 3501,
        ODD_KEY = 1237
    };
    static float times[KEYS], values[KEYS][3];
    for (int i = 0; i < KEYS; i++) {
        times[i] = (float)i;
    }
    values[ODD_KEY][1] = 7;
    snw_text nodes = snw_text_make(NULL);
    for (int i = 1; i < NODES; i++) {
        snw_text_printf(&nodes, "{'children':[%d]},", i);
    }
    snw_text_add(&nodes, "{}");
    const tiny_model spiked = {nodes.bytes, .times = times, .time_count = KEYS, .values = values[0],
                               .value_count = 3 * (size_t)KEYS};
    sinew_diff *diff = diff_of(spiked, (tiny_model){nodes.bytes, STILL});
    CHECK(!diff->gap.partial);
    CHECK_NEAR(diff->gap.distance, 7, 1e-6);
    CHECK_NEAR(diff->gap.seconds, ODD_KEY, 1e-3);
    sinew_diff_destroy(diff);
    snw_text_free(&nodes);
}

static void a_node_that_no_clip_moves_counts_at_rest(void) {
    /* Node 0 is farthest off at rest, but the clip puts it in the same place in both. */
    check_gap((tiny_model){"{'translation':[9,0,0]},{'translation':[1,0,0]},{'translation':[0,2,0]}", STILL},
              (tiny_model){"{},{},{}", STILL}, 2, 0, 2);
}

static void travel_counts_in_the_world(void) {
    const char *nodes = "{},{'children':[0],'scale':[200,200,200],'translation':[90000,0,0]}";
    check_gap((tiny_model){nodes, TIMES(0, 1), VALUES(0, 0, 0, 0.0005F, 0, 0)}, (tiny_model){nodes, STILL},
              0.1, 1, 0);
}

static void a_lost_full_turn_swings_the_far_corner(void) {
    check_gap((tiny_model){.path = "rotation",
                           TIMES(0, 1, 2, 3, 4),
                           VALUES(0, 0, 0, 1, 0, 0, HALF_ROOT, HALF_ROOT, 0, 0, 1, 0, 0, 0, HALF_ROOT,
                                  -HALF_ROOT, 0, 0, 0, -1)},
              (tiny_model){.path = "rotation", TIMES(0, 4), VALUES(0, 0, 0, 1, 0, 0, 0, -1)}, 4, 2, 0);
}

static void a_lost_step_is_worst_just_before_its_jump(void) {
    check_gap((tiny_model){.path = "scale", .mode = "STEP", TIMES(0, 1), VALUES(1, 1, 1, 0, 0, 0)},
              (tiny_model){.path = "scale", TIMES(0, 1), VALUES(1, 1, 1, 0, 0, 0)}, 2, 1, 0);
}

static void a_weight_counts_as_its_farthest_vertex(void) {
    const char *nodes = "{'mesh':0,'scale':[10,10,10]}";
    check_gap((tiny_model){nodes, "weights", TIMES(0, 2), VALUES(0, 0.5F)},
              (tiny_model){nodes, "weights", TIMES(0), VALUES(0)}, 15, 2, 0);
}

static void a_joint_has_the_size_of_its_skin(void) {
    const char *nodes = "{},{'mesh':0,'skin':0}";
    const char *skin = ",'skins':[{'joints':[0]}]";
    check_gap((tiny_model){nodes, "scale", .top = skin, TIMES(0, 1), VALUES(1, 1, 1, 4, 1, 1)},
              (tiny_model){nodes, "scale", .top = skin, TIMES(0), VALUES(1, 1, 1)}, 6, 1, 0);
}

/* A weight of 2 puts a vertex at (0, 6, 0), which a quarter turn about z moves by 6 sqrt(2). */
static void a_morph_lengthens_a_rotating_mesh(void) {
    const char *nodes = "{'mesh':0,'weights':[2]}";
    sinew_diff *diff = diff_of((tiny_model){nodes, "rotation", TIMES(0), VALUES(0, 0, HALF_ROOT, HALF_ROOT)},
                               (tiny_model){nodes, "rotation", TIMES(0), VALUES(0, 0, 0, 1)});
    CHECK_RANGE(diff->gap.distance, 6 * sqrt(2), 8.001 * sqrt(2));
    sinew_diff_destroy(diff);
}

static void a_morph_and_a_translation_add_up(void) {
    check_gap((tiny_model){"{'mesh':0,'weights':[1]}", TIMES(0), VALUES(0, 3, 0)}, (tiny_model){STILL}, 6, 0,
              0);
}

/* Only the second joint has a scale, which makes the target's 3 into 30. */
static void a_morph_on_a_scaled_joint_counts_at_that_scale(void) {
    const char *nodes = "{'mesh':0,'skin':0},{},{'scale':[10,10,10]}";
    const char *skin = ",'skins':[{'joints':[1,2]}]";
    sinew_diff *diff = diff_of((tiny_model){nodes, "weights", .top = skin, TIMES(0, 2), VALUES(0, 0.5F)},
                               (tiny_model){nodes, "weights", .top = skin, TIMES(0), VALUES(0)});
    CHECK_NEAR(diff->gap.distance, 15, 1e-5);
    sinew_diff_destroy(diff);
}

/* The tracks run side by side at 128 m/s, but for 2 microseconds. */
static void a_spike_between_fast_tracks_is_found(void) {
    check_gap(
        (tiny_model){TIMES(0, 0.25F - 0x1p-20F, 0.25F, 0.25F + 0x1p-20F, 1),
                     VALUES(0, 0, 0, 32 - 0x1p-13F, 0, 0, 32, 0.001F, 0, 32 + 0x1p-13F, 0, 0, 128, 0, 0)},
        (tiny_model){TIMES(0, 1), VALUES(0, 0, 0, 128, 0, 0)}, 0.001, 0.25, 0);
}

/* The last float before the jump is 1/16 s earlier, but a clip is sampled at any double. */
static void the_instant_before_a_late_jump_counts(void) {
    check_gap((tiny_model){.mode = "STEP", TIMES(0x1p20F - 1, 0x1p20F), VALUES(0, 0, 0, 1, 0, 0)},
              (tiny_model){TIMES(0x1p20F - 1, 0x1p20F), VALUES(0, 0, 0, 1, 0, 0)}, 1, 0x1p20, 0);
}

static void a_cubic_from_a_quaternion_to_its_negative_is_still(void) {
    sinew_diff *diff =
        diff_of((tiny_model){.path = "rotation",
                             .mode = "CUBICSPLINE",
                             TIMES(0, 1),
                             VALUES(0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0)},
                (tiny_model){.path = "rotation", TIMES(0, 1), VALUES(0, 0, 0, 1, 0, 0, 0, 1)});
    CHECK(diff->gap.bound == 0 && !diff->different);
    sinew_diff_destroy(diff);
}

static void check_change(const char *first, const char *second, sinew_node_change_kind kind, uint32_t node,
                         double distance) {
    const char *skin = ",'skins':[{'joints':[0]}]";
    sinew_diff *diff =
        diff_of((tiny_model){first, .top = skin, STILL}, (tiny_model){second, .top = skin, STILL});
    CHECK(diff->different);
    CHECK_EQUAL(diff->node_change_count, 1);
    CHECK_EQUAL(diff->node_changes[0].kind, kind);
    CHECK_EQUAL(diff->node_changes[0].nodes[0], node);
    CHECK_EQUAL(diff->animations[0].lone_channel_count, 0);
    CHECK_NEAR(diff->gap.distance, distance, 1e-6);
    sinew_diff_destroy(diff);
}

static void each_change_of_a_node_is_named_once(void) {
    check_change("{'name':'hip','children':[1]},{'children':[2]},{}",
                 "{'name':'pelvis','children':[1]},{'children':[2]},{}", SINEW_NODE_RENAMED, 0, 0);
    check_change("{},{'name':'lid','mesh':0}", "{},{'name':'cap','mesh':0,'translation':[0,2,0]}",
                 SINEW_NODE_RENAMED, 1, 2);
    check_change("{},{'name':'lid'}", "{}", SINEW_NODE_REMOVED, 1, 0);
    check_change("{'name':'hip'}", "{'name':'hip'},{'name':'root','children':[0]}", SINEW_NODE_ADDED,
                 SINEW_NONE, 0);
    check_change("{'name':'a'},{'name':'b'}", "{'name':'a','children':[1]},{'name':'b'}",
                 SINEW_NODE_REPARENTED, 1, 0);
    check_change("{},{'mesh':0}", "{},{}", SINEW_NODE_MESH_REMOVED, 1, 0);
    check_change("{},{'mesh':0,'skin':0}", "{},{'mesh':0}", SINEW_NODE_SKIN_REMOVED, 1, 0);
}

static void a_hold_at_the_end_is_a_difference(void) {
    sinew_diff *diff = diff_of((tiny_model){TIMES(0, 1), VALUES(0, 0, 0, 1, 0, 0)},
                               (tiny_model){TIMES(0, 1, 4), VALUES(0, 0, 0, 1, 0, 0, 1, 0, 0)});
    CHECK(diff->gap.bound == 0 && diff->different && diff->animations[0].retimed);
    sinew_diff_destroy(diff);
}

static void channels_that_came_or_went_are_listed(void) {
    sinew_diff *diff = diff_of((tiny_model){STILL}, (tiny_model){.path = "scale", TIMES(0), VALUES(1, 1, 1)});
    const sinew_animation_diff *pair = diff->animations;
    CHECK(diff->gap.distance == 0);
    CHECK_EQUAL(pair->lone_channel_count, 2);
    CHECK(!pair->lone_channels[0].added && pair->lone_channels[0].path == SINEW_PATH_TRANSLATION);
    CHECK(pair->lone_channels[1].added && pair->lone_channels[1].path == SINEW_PATH_SCALE);
    sinew_diff_destroy(diff);
}

int main(void) {
    const test_case tests[] = {TEST(a_morph_lengthens_a_rotating_mesh),
                               TEST(a_morph_and_a_translation_add_up),
                               TEST(a_morph_on_a_scaled_joint_counts_at_that_scale),
                               TEST(a_spike_between_fast_tracks_is_found),
                               TEST(the_instant_before_a_late_jump_counts),
                               TEST(a_cubic_from_a_quaternion_to_its_negative_is_still),
                               TEST(each_change_of_a_node_is_named_once),
                               TEST(a_hold_at_the_end_is_a_difference),
                               TEST(the_peak_between_keys_is_found),
                               TEST(a_turn_in_an_instant_is_found),
                               TEST(one_key_among_thousands_is_found_above_a_long_chain),
                               TEST(a_node_that_no_clip_moves_counts_at_rest),
                               TEST(travel_counts_in_the_world),
                               TEST(a_lost_full_turn_swings_the_far_corner),
                               TEST(a_lost_step_is_worst_just_before_its_jump),
                               TEST(a_weight_counts_as_its_farthest_vertex),
                               TEST(a_joint_has_the_size_of_its_skin),
                               TEST(channels_that_came_or_went_are_listed)};
    return run_tests_once(tests, COUNT_OF(tests));
}
