/* A player's clocks and commands, with values worked out by hand. */
#include "runtime/player_stage.h"

#include <math.h>

/* X is ten times the time. */
static void play_one_second(uint32_t repeat, float speed) {
    stage_open(NULL);
    PLAY({.name = "a", .clip = stage_slide(BODY, 1, 0, 10), .repeat = repeat, .speed = &speed});
}

static void ten_tenths_finish_either_way(void) {
    for (int way = 0; way < 4; way++) {
        const double step = way & 1 ? -0.1 : 0.1;
        const float speed = way & 2 ? -1 : 1;
        play_one_second(1, speed);
        CHECK(stage_x(BODY) == (speed < 0 ? 10 : 0));
        stage_steps(9, step);
        CHECK(!stage_state(0).finished && stage_state(0).completions == 0);
        CHECK_NEAR(stage_x(BODY), step * speed > 0 ? 9 : 1, 1e-5);
        for (int again = 0; again < 2; again++) {
            stage_steps(1, step);
            CHECK(stage_state(0).finished && stage_state(0).completions == 1);
            CHECK(stage_x(BODY) == (step * speed > 0 ? 10 : 0));
        }
    }
}

static void a_month_does_not_drift(void) {
    play_one_second(0, 1);
    stage_steps(1, 2592000.25);
    CHECK(stage_state(0).completions == 2592000 && stage_state(0).seconds == 0.25);
    stage_steps(100001, 0.016);
    CHECK(stage_state(0).completions == 2593600);
    CHECK_NEAR(stage_state(0).seconds, 0.266, 1e-9);
    stage_steps(1, 1e15); /* A walk through the loops would never return. */
    CHECK(stage_state(0).completions == 1000000002593600);
    stage_steps(2, -1e300);
    CHECK(stage_state(0).completions == UINT64_MAX && isfinite(stage_x(BODY)));
}

static void repeats_are_counted(void) {
    play_one_second(3, 2);
    stage_steps(1, 1.25);
    CHECK(stage_state(0).completions == 2 && stage_state(0).seconds == 0.5 && stage_state(0).elapsed == 1.25);
    stage_steps(1, 100);
    CHECK(stage_state(0).completions == 3 && stage_state(0).finished && stage_x(BODY) == 10);
    DO(set_repeat, 0, 4);
    stage_steps(1, 0.125);
    CHECK(stage_state(0).completions == 3 && !stage_state(0).finished && stage_state(0).seconds == 0.25);
}

static void a_pose_completes_once_an_advance(void) {
    stage_open(NULL);
    PLAY({.name = "a", .clip = stage_slide(BODY, 0, 7, 7), .repeat = 3, EVENTS(AT(0, "p"))});
    CHECK_STEP(100, "p");
    CHECK_STEP(-0.01, "p");
    CHECK(stage_state(0).completions == 2 && stage_state(0).seconds == 0 && stage_x(BODY) == 7);
    CHECK_STEP(1, "p");
    CHECK_STEP(1, "");
    CHECK(stage_state(0).finished);
}

static void commands_act_on_all_below(void) {
    stage_open(NULL);
    PLAY({.name = "all", .type = SINEW_GRAPH_BLEND, CHILDREN("a", "b")},
         {.name = "a", .clip = stage_slide(BODY, 1, 0, 10)},
         {.name = "b", .clip = stage_slide(BODY, 2, 0, 40)});
    stage_steps(1, 0.25);
    DO(command, 1, SINEW_PAUSE);
    stage_steps(1, 0.25);
    CHECK(stage_state(1).elapsed == 0.25 && stage_state(1).paused && !stage_state(0).paused);
    CHECK_NEAR(stage_x(BODY), (2.5 + 10) / 2, 1e-5);
    DO(command, 0, SINEW_PAUSE);
    CHECK(stage_state(0).paused);
    DO(command, 0, SINEW_RESUME);
    DO(command, 0, SINEW_PLAY);
    stage_steps(1, 1);
    CHECK(stage_state(1).seconds == 0.25 && stage_state(2).seconds == 1.5);
    DO(command, 1, SINEW_REPLAY);
    CHECK(stage_state(1).seconds == 0 && stage_state(1).elapsed == 0 && stage_state(1).completions == 0);
    DO(command, 0, SINEW_STOP);
    stage_steps(1, 0.5);
    CHECK(!stage_state(0).playing && stage_x(BODY) == 0);
    DO(command, 2, SINEW_PLAY);
    stage_steps(1, 0.5);
    CHECK_NEAR(stage_x(BODY), 10, 1e-5);
}

static void seeking_never_wraps(void) {
    play_one_second(0, 0);
    DO(seek, 0, 1);
    stage_steps(1, 0.5);
    CHECK(stage_x(BODY) == 10 && stage_state(0).completions == 0);
    DO(seek, 0, -3);
    CHECK(stage_state(0).seconds == 0);
    DO(seek, 0, 3);
    CHECK(stage_state(0).seconds == 1);
}

static void a_branch_is_finished_while_its_playing_clips_are(void) {
    stage_open(NULL);
    PLAY({.name = "all", .type = SINEW_GRAPH_BLEND, CHILDREN("short", "long", "idle")},
         {.name = "short", .clip = stage_slide(BODY, 1, 0, 1), .repeat = 1},
         {.name = "long", .clip = stage_slide(BODY, 2, 0, 1), .repeat = 1},
         {.name = "idle", .clip = stage_slide(BODY, 1, 0, 1), .stopped = true});
    DO(advance, 1.5);
    CHECK(stage_state(1).finished && !stage_state(0).finished);
    DO(advance, 1);
    CHECK(stage_state(0).finished && stage_state(0).playing && !stage_state(3).playing);
    DO(seek, 2, 1);
    CHECK(!stage_state(0).finished);
    DO(advance, 1);
    CHECK(stage_state(0).finished);
    DO(set_repeat, 1, 2);
    CHECK(!stage_state(0).finished);
    DO(advance, 1);
    CHECK(stage_state(0).finished);
    DO(one_shot, 1, (sinew_fade){0}, 0);
    CHECK(!stage_state(0).finished);
    DO(command, 0, SINEW_STOP);
    CHECK(!stage_state(0).playing && !stage_state(0).finished && !stage_state(0).paused);
}

static void a_finished_clip_plays_on_from_a_seek(void) {
    for (int stops = 0; stops < 2; stops++) {
        play_one_second(1, 1);
        stage_steps(1, 1.2);
        DO(command, 0, stops ? SINEW_STOP : SINEW_PLAY);
        DO(seek, 0, 0.5);
        DO(command, 0, SINEW_PLAY);
        stage_steps(1, 0.25);
        CHECK(stage_state(0).seconds == 0.75 && !stage_state(0).finished);
        stage_steps(1, 1);
        CHECK(stage_state(0).finished && stage_state(0).completions == 1);
    }
}

static void a_group_shares_its_phase(void) {
    stage_open(NULL);
    const sinew_clip *brief = stage_slide(BODY, 1, 0, 1);
    PLAY({.name = "all", .type = SINEW_GRAPH_BLEND, .sync = true, CHILDREN("a", "b", "idle")},
         {.name = "a", .clip = brief, .weight = FLOATS(3), EVENTS(AT(0.25F, "a"))},
         {.name = "b", .clip = stage_slide(BODY, 5, 0, 1), EVENTS(AT(1, "b"))},
         {.name = "idle", .clip = brief, .unsynced = true});
    CHECK_STEP(0.75, "a"); /* The mean duration is (3 * 1 + 5) / 4 = 2. */
    CHECK(stage_state(1).seconds == 0.375 && stage_state(2).seconds == 1.875 &&
          stage_state(3).seconds == 0.75);
    DO(set_weight, 1, 0);
    CHECK_STEP(5, "b");
    CHECK(stage_state(1).seconds == 0.375 && stage_state(1).completions == 1);
    DO(seek, 2, 2.5);
    CHECK(stage_state(1).seconds == 0.5);
}

static void bad_input_changes_nothing(void) {
    play_one_second(0, 1);
    stage_steps(1, 0.25);
    sinew_player *player = stage.player;
    const sinew_status refused = SINEW_ERROR_ARGUMENT;
    const float numbers[] = {NAN, INFINITY, -INFINITY};
    for (const float *bad = numbers; bad < numbers + COUNT_OF(numbers); bad++) {
        CHECK_FAILS(sinew_player_advance(player, *bad, &last_error), refused, "finite");
        CHECK_FAILS(
            sinew_update_players(&player, 0, 1, *bad, &(sinew_output){0}, (sinew_scratch){0}, &last_error),
            refused, "finite");
        CHECK_FAILS(sinew_player_scrub(player, 0, *bad, &last_error), refused, "finite");
        CHECK_FAILS(sinew_player_set_speed(player, 0, *bad, &last_error), refused, "finite");
        CHECK_FAILS(sinew_player_set_weight(player, 0, *bad, &last_error), refused, "\"a\"");
        CHECK_FAILS(sinew_player_one_shot(player, 0, (sinew_fade){.seconds = *bad}, 0, &last_error), refused,
                    "finite");
    }
    CHECK_FAILS(sinew_update_players(&player, 0, 1, 0.5, &(sinew_output){0}, (sinew_scratch){0}, &last_error),
                refused, "scratch");
    CHECK_FAILS(sinew_player_set_weight(player, 0, -1, &last_error), refused, "negative");
    CHECK_FAILS(sinew_player_fade(player, 0, 1, (sinew_fade){0}, &last_error), refused, "no node 1");
    CHECK_FAILS(sinew_player_fade(player, SINEW_SIBLINGS, SINEW_NOTHING, (sinew_fade){0}, &last_error),
                refused, "SINEW_SIBLINGS");
    CHECK_FAILS(sinew_player_fade(player, 0, SINEW_SIBLINGS, (sinew_fade){0}, &last_error), refused,
                "SINEW_SIBLINGS");
    CHECK_FAILS(sinew_player_set_parameter(player, 0, 1, &last_error), refused, "no parameter 0");
    const sinew_node_state state = stage_state(0);
    CHECK(state.seconds == 0.25 && state.elapsed == 0.25 && state.weight == 1 && state.speed == 1 &&
          state.fade == 1);
}

static void a_reloaded_graph_gives_its_speeds_and_weights_unless_the_host_set_them(void) {
    stage_open(NULL);
    const sinew_clip *clip = stage_slide(BODY, 8, 0, 8);
    sinew_graph_node nodes[] = {{.name = "mix", .type = SINEW_GRAPH_BLEND, CHILDREN("own", "set")},
                                {.name = "own", .clip = clip},
                                {.name = "set", .clip = clip}};
    const sinew_graph_desc desc = {.nodes = nodes, .node_count = COUNT_OF(nodes)};
    stage_play(desc);
    DO(set_speed, 2, 3);
    DO(set_weight, 2, 0.5F);
    nodes[1].speed = nodes[2].speed = FLOATS(2);
    nodes[1].weight = nodes[2].weight = FLOATS(0.25F);
    sinew_graph *earlier = stage.graph;
    CHECK_OK(sinew_graph_create(stage.rig, &desc, &stage.graph, &last_error));
    DO(retarget, stage.graph);
    sinew_graph_destroy(earlier);
    stage_steps(1, 1);
    CHECK_NEAR(stage_state(1).seconds, 2, 1e-9);
    CHECK_NEAR(stage_state(1).weight, 0.25, 0);
    CHECK_NEAR(stage_state(2).seconds, 3, 1e-9);
    CHECK_NEAR(stage_state(2).weight, 0.5, 0);
}

int main(void) {
    const test_case tests[] = {TEST(ten_tenths_finish_either_way),
                               TEST(a_month_does_not_drift),
                               TEST(repeats_are_counted),
                               TEST(a_pose_completes_once_an_advance),
                               TEST(commands_act_on_all_below),
                               TEST(seeking_never_wraps),
                               TEST(a_finished_clip_plays_on_from_a_seek),
                               TEST(a_branch_is_finished_while_its_playing_clips_are),
                               TEST(a_group_shares_its_phase),
                               TEST(bad_input_changes_nothing),
                               TEST(a_reloaded_graph_gives_its_speeds_and_weights_unless_the_host_set_them)};
    const int result = run_tests(tests, COUNT_OF(tests));
    stage_close();
    return result;
}
