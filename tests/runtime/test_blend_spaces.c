/* Two-dimensional blends, shared phases, markers, ranges and slots. */
#include "runtime/player_stage.h"

#include <math.h>
#include <string.h>

#define MARKERS(...) LIST_OF(sinew_event, markers, marker_count, __VA_ARGS__)
#define BLEND2D(...) \
    .name = "plane", .type = SINEW_GRAPH_BLEND2D, .parameter = "x", .parameter_y = "y", CHILDREN(__VA_ARGS__)
#define STILL(text, x) \
    { .name = (text), .clip = stage_slide(BODY, 1, x, x) }

static double blend_at(float x, float y) {
    DO(set_parameter, 0, x);
    DO(set_parameter, 1, y);
    return stage_x(BODY);
}

static void a_blend2d_uses_the_delaunay_triangle_or_the_nearest_point_of_the_hull(void) {
    stage_open(NULL);
    /* A flat kite, whose short diagonal is the Delaunay edge. */
    PLAY({BLEND2D("west", "east", "north", "south"), .positions = FLOATS(-4, 0, 4, 0, 0, 1, 0, -1)},
         STILL("west", 1), STILL("east", 10), STILL("north", 100), STILL("south", 1000));
    CHECK_NEAR(blend_at(0, 0), 550, 1e-3);
    CHECK_NEAR(blend_at(1, 0.25F), 0.25 * 10 + 0.5 * 100 + 0.25 * 1000, 1e-3);
    CHECK_NEAR(blend_at(-4, 0), 1, 1e-3);
    CHECK_NEAR(blend_at(9, 0.5F), 10, 1e-3);
    CHECK_NEAR(blend_at(3, 4.5F), 55, 1e-3); /* Straight out from the middle of the north-east edge. */
}

static void points_on_a_line_work_as_a_blend1d_and_repeats_are_refused(void) {
    stage_open(NULL);
    PLAY({BLEND2D("a", "c", "b"), .positions = FLOATS(0, 0, 4, 4, 1, 1)}, STILL("a", 0), STILL("b", 30),
         STILL("c", 0));
    CHECK_NEAR(blend_at(4, 0), 20, 1e-4);
    CHECK_NEAR(blend_at(0.5F, 0.5F), 15, 1e-4);
    sinew_graph *graph = NULL;
    const sinew_graph_desc desc = {LIST_OF(sinew_graph_node, nodes, node_count,
                                           {BLEND2D("a", "b"), .positions = FLOATS(1, 2, 1, 2)},
                                           STILL("a", 0), STILL("b", 1))};
    CHECK_FAILS(sinew_graph_create(stage.rig, &desc, &graph, &last_error), SINEW_ERROR_INVALID, "\"b\"");
}

/* Barycentric weights give back any linear function, whatever the triangles; grids test the ties. */
static void scattered_points_give_back_a_linear_function(void) {
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"};
    for (uint64_t seed = 1; seed <= 20; seed++) {
        generator random = {seed};
        float positions[24] = {0, 0, 3, 0, 0, 3, 3, 3};
        sinew_graph_node nodes[13] = {{BLEND2D("a"), .positions = positions}};
        nodes[0].children = names;
        nodes[0].child_count = 12;
        stage_open(NULL);
        for (size_t i = 0; i < 12; i++) {
            for (size_t axis = 0; i >= 4 && axis < 2; axis++) {
                positions[2 * i + axis] =
                    seed % 4 ? random_between(&random, 0, 3) : (float)(axis ? 1 + i / 8 : i % 4);
            }
            const float value = 2 * positions[2 * i] - positions[2 * i + 1];
            nodes[i + 1] = (sinew_graph_node)STILL(names[i], value);
        }
        stage_play((sinew_graph_desc){.nodes = nodes, .node_count = 13});
        for (int i = 0; i < 30; i++) {
            const float x = random_between(&random, -1, 4);
            const float y = random_between(&random, -1, 4);
            CHECK_NEAR(blend_at(x, y), 2 * fmin(fmax(x, 0), 3) - fmin(fmax(y, 0), 3), 2e-5);
        }
    }
}

static void a_phase_reaches_nested_blends_unless_they_opt_out(void) {
    for (int opts_out = 0; opts_out < 2; opts_out++) {
        stage_open(NULL);
        PLAY({.name = "all", .type = SINEW_GRAPH_BLEND, .sync = true, CHILDREN("walk", "nested")},
             {.name = "walk", .clip = stage_slide(BODY, 1, 0, 1)},
             {.name = "nested", .type = SINEW_GRAPH_BLEND, CHILDREN("run"), .unsynced = opts_out},
             {.name = "run", .clip = stage_slide(BODY, 3, 0, 1)});
        stage_steps(1, 0.5);
        CHECK_NEAR(stage_state(1).seconds, opts_out ? 0.5 : 0.25, 1e-9);
        CHECK_NEAR(stage_state(3).seconds, opts_out ? 0.5 : 0.75, 1e-9);
    }
}

static void play_gaits(const sinew_graph_node *walk, const sinew_graph_node *run, const uint32_t *feet) {
    PLAY({.name = "move",
          .type = SINEW_GRAPH_BLEND1D,
          .sync = true,
          CHILDREN("walk", "run"),
          .parameter = "speed",
          .positions = FLOATS(0, 1),
          .feet = feet,
          .foot_count = feet ? 2 : 0},
         *walk, *run);
}

static void markers_keep_clips_in_step_and_no_step_is_doubled_or_lost(void) {
    stage_open(NULL);
    play_gaits(&(sinew_graph_node){.name = "walk",
                                   .clip = stage_slide(BODY, 1, 0, 1),
                                   MARKERS(AT(0.125F, "L"), AT(0.625F, "R"))},
               &(sinew_graph_node){.name = "run",
                                   .clip = stage_slide(BODY, 2, 0, 1),
                                   MARKERS(AT(0.25F, "R"), AT(0.5F, "L"), AT(1.25F, "R"), AT(1.75F, "L"))},
               NULL);
    DO(set_parameter, 0, 0.25F);
    CHECK_STEP(0.25, "L"); /* The walk leads, and is a quarter of the way from L to R. */
    CHECK_NEAR(stage_state(1).seconds, 0.25, 1e-9);
    const double first = stage_state(2).seconds;
    CHECK_STEP(1, "RL");
    /* The run has two such moments, and passes each in turn. */
    CHECK_NEAR(fmin(first, stage_state(2).seconds), 0.5 + 0.75 / 4, 1e-9);
    CHECK_NEAR(fmax(first, stage_state(2).seconds), 1.75 + 0.5 / 4, 1e-9);
    generator random = {1};
    char last = 'L';
    int count = 0;
    for (int frame = 0; frame < 3600; frame++) {
        DO(set_parameter, 0, random_between(&random, 0.3F, 0.7F));
        DO(advance, 1.0 / 60);
        for (sinew_fired_event fired = {0}; sinew_player_next_event(stage.player, &fired); count++) {
            CHECK(fired.event->name[0] != last);
            last = fired.event->name[0];
        }
    }
    CHECK_RANGE(count, 120, 135); /* Each clip alone takes 120; a mix of uneven steps is a little quicker. */
}

/* Each clip takes 1 s. When the walk is at its start, the run is at 0.625 s. */
static void play_uneven_gaits(void) {
    stage_open(NULL);
    play_gaits(
        &(sinew_graph_node){
            .name = "walk", .clip = stage_slide(BODY, 1, 0, 1), MARKERS(AT(0.125F, "L"), AT(0.625F, "R"))},
        &(sinew_graph_node){
            .name = "run", .clip = stage_slide(BODY, 1, 0, 1), MARKERS(AT(0.25F, "R"), AT(0.75F, "L"))},
        NULL);
}

static void a_scrub_fires_the_markers_that_its_clip_crosses(void) {
    play_uneven_gaits();
    DO(set_parameter, 0, 1);
    DO(seek, 2, 0.5);
    DO(scrub, 2, 0.7);
    CHECK_EVENTS("");
    DO(scrub, 2, 0.9);
    CHECK_EVENTS("L");
    DO(scrub, 2, 0.1);
    CHECK_EVENTS("LR");
    CHECK_NEAR(stage_state(2).seconds, 0.1, 1e-9);
}

static void a_trace_of_reverse_play_fires_no_markers(void) {
    play_uneven_gaits();
    CHECK_STEP(-1e-12, "");
    CHECK_STEP(-0.5, "R");
}

static void clips_with_markers_keep_their_times_when_they_are_listed_in_another_order(void) {
    play_uneven_gaits();
    stage_steps(1, 0.25);
    sinew_graph *old = stage.graph;
    sinew_graph_desc desc = *sinew_graph_describe(old);
    const sinew_graph_node nodes[] = {desc.nodes[0], desc.nodes[2], desc.nodes[1]};
    desc.nodes = nodes;
    CHECK_OK(sinew_graph_create(stage.rig, &desc, &stage.graph, &last_error));
    sinew_graph_destroy(old);
    DO(retarget, stage.graph);
    CHECK_STEP(0.5, "R");
    CHECK_NEAR(stage_state(2).seconds, 0.75, 1e-9);
}

static void the_pace_of_markers_does_not_jump_when_the_heaviest_changes(void) {
    for (int quarters = 1; quarters < 4; quarters += 2) {
        stage_open(NULL);
        play_gaits(
            &(sinew_graph_node){
                .name = "walk", .clip = stage_slide(BODY, 2, 0, 1), MARKERS(AT(0, "L"), AT(0.5F, "R"))},
            &(sinew_graph_node){
                .name = "run", .clip = stage_slide(BODY, 1, 0, 1), MARKERS(AT(0, "L"), AT(0.75F, "R"))},
            NULL);
        DO(set_parameter, 0, (float)quarters / 4);
        stage_steps(9, 1.125 * (2 - quarters / 4.0) / 9); /* A round and an eighth, of the mean duration. */
        CHECK_NEAR(stage_state(1).seconds, quarters == 1 ? 0.25 : 0.5 * 0.125 / 0.75, 1e-9);
        CHECK_NEAR(stage_state(2).seconds, quarters == 1 ? 0.375 : 0.125, 1e-9);
    }
}

/* The body sinks at a steady rate from 1 to 0 in each second's first half. The arm, which hangs on it, does
 * so in the second. */
static void markers_are_proposed_where_the_feet_land(void) {
    stage_open(NULL);
    const sinew_track tracks[] = {{.node = BODY,
                                   .key_count = 3,
                                   .times = FLOATS(0, 0.5F, 1),
                                   .values = FLOATS(0, 1, 0, 0, 0, 0, 0, 1, 0)},
                                  {.node = ARM,
                                   .key_count = 3,
                                   .times = FLOATS(0, 0.5F, 1),
                                   .values = FLOATS(0, -1, 0, 0, 1, 0, 0, -1, 0)}};
    play_gaits(&(sinew_graph_node){.name = "walk", .clip = stage_clip(tracks, 2)},
               &(sinew_graph_node)STILL("run", 0), (const uint32_t[]){BODY, ARM});
    CHECK_STRING(sinew_graph_marker(stage.graph, 1, 0)->name, "body");
    CHECK_NEAR(sinew_graph_marker(stage.graph, 1, 0)->seconds, 0.4, 0.005);
    CHECK_NEAR(sinew_graph_marker(stage.graph, 1, 1)->seconds, 0.9, 0.005);
    CHECK(!sinew_graph_marker(stage.graph, 1, 2) && !sinew_graph_marker(stage.graph, 2, 0));
    CHECK_STEP(1, "bodyarm");
}

static void a_range_plays_as_if_it_were_the_whole_clip(void) {
    stage_open(NULL);
    const sinew_track track = {
        .node = BODY, .key_count = 3, .times = FLOATS(0, 4, 8), .values = FLOATS(0, 0, 0, 4, 0, 0, 16, 0, 0)};
    const sinew_clip_desc desc = {
        .tracks = &track, .track_count = 1, EVENTS(AT(1, "out"), AT(4.5F, "in"), AT(7, "out"))};
    CHECK_OK(sinew_clip_create(stage.rig, &desc, &stage.clips[stage.clip_count++], &last_error));
    PLAY({.name = "part", .clip = stage.clips[0], .range = {4, 6}, EVENTS(AT(1, "own"))});
    CHECK_STEP(2.75, "inownin");
    CHECK(stage_state(0).seconds == 0.75 && stage_state(0).completions == 1);
    CHECK_NEAR(stage_x(BODY), 4 + 3 * 0.75, 1e-6);
    stage.root_motion = &(sinew_root_motion){.node = BODY};
    PLAY({.name = "part", .clip = stage.clips[0], .range = {4, 6}});
    stage_steps(1, 2.75);
    CHECK_NEAR(sinew_player_root_motion(stage.player).translation[0], 3 * 2.75, 1e-5);
}

static void a_slot_plays_a_clip_or_holds_a_pose(void) {
    stage_open(NULL);
    PLAY({.name = "stack", .type = SINEW_GRAPH_LAYER, CHILDREN("idle", "slot")}, STILL("idle", 2),
         {.name = "slot", .type = SINEW_GRAPH_SLOT, .weight = FLOATS(0.5F)});
    CHECK_NEAR(stage_x(ARM), 2, 0);
    DO(set_clip, 2, stage_slide(ARM, 1, 0, 8));
    stage_steps(1, 0.5);
    CHECK_NEAR(stage_x(ARM), 2 + 2, 1e-6); /* The clip covers the arm alone. */
    sinew_pose *pose = make_pose(stage.rig);
    CHECK_OK(
        sinew_pose_set_transform(pose, BODY, &(sinew_transform){{10}, {0, 0, 0, 1}, {1, 1, 1}}, &last_error));
    DO(set_pose, 2, pose);
    sinew_pose_destroy(pose);
    CHECK_NEAR(stage_x(ARM), 6, 1e-6);
    DO(set_clip, 2, NULL);
    CHECK_NEAR(stage_x(ARM), 2, 0);
    CHECK_FAILS(sinew_player_set_clip(stage.player, 1, NULL, &last_error), SINEW_ERROR_ARGUMENT,
                "\"idle\" is no slot");
}

int main(void) {
    const test_case tests[] = {
        TEST(a_blend2d_uses_the_delaunay_triangle_or_the_nearest_point_of_the_hull),
        TEST(points_on_a_line_work_as_a_blend1d_and_repeats_are_refused),
        TEST(scattered_points_give_back_a_linear_function),
        TEST(a_phase_reaches_nested_blends_unless_they_opt_out),
        TEST(markers_keep_clips_in_step_and_no_step_is_doubled_or_lost),
        TEST(a_scrub_fires_the_markers_that_its_clip_crosses),
        TEST(a_trace_of_reverse_play_fires_no_markers),
        TEST(clips_with_markers_keep_their_times_when_they_are_listed_in_another_order),
        TEST(the_pace_of_markers_does_not_jump_when_the_heaviest_changes),
        TEST(markers_are_proposed_where_the_feet_land),
        TEST(a_range_plays_as_if_it_were_the_whole_clip),
        TEST(a_slot_plays_a_clip_or_holds_a_pose)};
    const int result = run_tests(tests, COUNT_OF(tests));
    stage_close();
    return result;
}
