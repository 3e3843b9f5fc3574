/* State machines and parameters. Every clip slides the body along X, so a pose is one number. */
#include "runtime/player_stage.h"

#include <math.h>
#include <string.h>

#define MACHINE(text, ...) .name = (text), .type = SINEW_GRAPH_MACHINE, CHILDREN(__VA_ARGS__)
#define TRANSITIONS(...) LIST_OF(sinew_transition, transitions, transition_count, __VA_ARGS__)

enum {
    SPEED,
    GROUNDED,
    JUMP
};

static const sinew_parameter parameters[] = {
    {.name = "speed"}, {"grounded", SINEW_PARAMETER_BOOL, 1}, {"jump", .type = SINEW_PARAMETER_TRIGGER}};

static void open_with_parameters(void) {
    stage_open(NULL);
    stage.parameters = parameters;
    stage.parameter_count = COUNT_OF(parameters);
}

static const char *state_of(uint32_t machine) {
    return sinew_graph_describe(stage.graph)->nodes[stage_state(machine).state].name;
}

/* "a" stands at 0, "b" goes from 10 to 20 in 1 s, and "c" stands at 100. */
static void play_three(const sinew_transition *transitions, size_t count, uint32_t plays_of_b) {
    open_with_parameters();
    PLAY({MACHINE("m", "a", "b", "c"), .transitions = transitions, .transition_count = (uint32_t)count},
         {.name = "a", .clip = stage_slide(BODY, 1, 0, 0)},
         {.name = "b", .clip = stage_slide(BODY, 1, 10, 20), .repeat = plays_of_b},
         {.name = "c", .clip = stage_slide(BODY, 1, 100, 100)});
}
#define PLAY_THREE(plays, ...)                    \
    play_three((sinew_transition[]){__VA_ARGS__}, \
               sizeof((sinew_transition[]){__VA_ARGS__}) / sizeof(sinew_transition), plays)

static void the_first_transition_that_holds_takes_the_whole_step(void) {
    PLAY_THREE(0, {"a", .to = "b", "speed > 1 and grounded"}, {"a", .to = "c", "speed>=1"},
               {"b", .to = "c", "grounded"});
    CHECK_STEP(0.25, "a");
    DO(set_parameter, SPEED, 2);
    CHECK_STEP(0.25, "ab");
    CHECK_NEAR(stage_x(BODY), 12.5, 1e-6);
    CHECK_STRING(state_of(0), "b"); /* One transition by conditions in an advance. */
    CHECK_STEP(0.25, "bc");
    sinew_fired_event fired = {0};
    CHECK(sinew_player_next_event(stage.player, &fired) && fired.kind == SINEW_EVENT_LEAVE &&
          fired.node == 2);
    CHECK(sinew_player_next_event(stage.player, &fired) && fired.kind == SINEW_EVENT_ENTER &&
          fired.node == 3);
}

static void each_comparison_means_what_it_says(void) {
    static const struct {
        const char *when, *holds; /* At -1, 0.5 and 1. */
    } cases[] = {{"speed < 0.5", "ynn"},  {"speed <= 5e-1", "yyn"}, {"speed > .5", "nny"},
                 {"speed >= 0.5", "nyy"}, {"speed == -1", "ynn"},   {"speed != 0.5", "yny"},
                 {"not grounded", "nnn"}, {"not jump", "yyy"}};
    for (size_t i = 0; i < 3 * COUNT_OF(cases); i++) {
        PLAY_THREE(0, {"a", .to = "b", cases[i / 3].when}, {"b", .to = "c", "jump"});
        DO(set_parameter, SPEED, FLOATS(-1, 0.5F, 1)[i % 3]);
        stage_steps(1, 0.1);
        CHECK_STRING(state_of(0), cases[i / 3].holds[i % 3] == 'y' ? "b" : "a");
    }
}

static void a_trigger_lasts_one_advance(void) {
    PLAY_THREE(0, {NULL, .to = "b", "jump and grounded"}, {"b", .to = "c", "speed > 0"});
    DO(set_parameter, GROUNDED, 0);
    DO(set_parameter, JUMP, 1);
    stage_steps(1, 0.1);
    DO(set_parameter, GROUNDED, 1);
    stage_steps(1, 0.1);
    CHECK_STRING(state_of(0), "a");
    for (int press = 0; press < 2; press++) { /* "Any state" is not its own target. */
        DO(set_parameter, JUMP, 1);
        stage_steps(1, 0.25);
    }
    CHECK_NEAR(stage_x(BODY), 15, 1e-6);
    float value = 1;
    DO(get_parameter, JUMP, &value);
    CHECK(value == 0);
}

static void an_exit_point_splits_the_step(void) {
    for (int steps = 1; steps <= 7; steps += 3) {
        PLAY_THREE(0, {"a", "b", .at = 0.5F}, {"b", "c", .at = 0.75F, .seconds = 1});
        stage_steps(steps, 1.45 / steps); /* "b" starts at 0.5 s, and the fade at 1.25 s. */
        CHECK_NEAR(stage_x(BODY), 0.8 * 19.5 + 0.2 * 100, 1e-4);
    }
}

static void an_exit_point_comes_in_every_loop_and_a_finished_state_does_not_wait(void) {
    for (uint32_t plays = 0; plays < 2; plays++) {
        PLAY_THREE(plays, {"a", .to = "b"}, {"b", "c", "speed > 0", .at = 0.5F});
        stage_steps(1, 1.25);
        DO(set_parameter, SPEED, 1);
        stage_steps(1, 0.2);
        CHECK_STRING(state_of(0), plays ? "c" : "b");
        stage_steps(1, 0.1);
        CHECK_STRING(state_of(0), "c");
    }
}

static void a_state_past_its_exit_point_leaves_as_it_finishes_at_any_frame_rate(void) {
    for (int steps = 1; steps < 9; steps++) {
        PLAY_THREE(1, {"a", .to = "b"}, {"b", .to = "c", "speed > 0", .at = 0.5F});
        stage_steps(1, 0.75);
        DO(set_parameter, SPEED, 1);
        stage_steps(steps, 0.7 / steps);
        CHECK_STRING(state_of(0), "c");
        CHECK_NEAR(stage_state(3).seconds, 0.45, 1e-6);
    }
}

static void an_interrupted_fade_goes_on_from_its_weights(void) {
    PLAY_THREE(0, {"a", "b", "speed > 0", .seconds = 1},
               {"b", "c", "jump", .seconds = 0.5F, .easing = {.kind = SINEW_EASING_QUADRATIC_IN}},
               {"c", "b", "jump", .seconds = 1});
    DO(set_parameter, SPEED, 1);
    stage_steps(1, 0.25);
    DO(set_parameter, JUMP, 1);
    stage_steps(1, 0.25); /* 3/4 of (3/4 a, 1/4 b), and 1/4 c. */
    CHECK_NEAR(stage_x(BODY), 0.75 * 0.25 * 15 + 25, 1e-5);
    DO(set_parameter, JUMP, 1);
    stage_steps(1, 0.25); /* "b" still had weight, so it did not start again. */
    CHECK_NEAR(stage_x(BODY), (0.75 * 0.1875 + 0.25) * 17.5 + 0.75 * 25, 1e-5);
}

static void a_state_that_has_finished_or_leads_to_itself_starts_again(void) {
    for (int is_self = 0; is_self < 2; is_self++) {
        PLAY_THREE(1, {"a", .to = "b"}, {"b", is_self ? "b" : "c", "jump", .seconds = is_self ? 0.25F : 0},
                   {"b", "c", .at = 1, .seconds = 1}, {"c", "b", "jump", .seconds = 0.25F});
        stage_steps(1, is_self ? 0.5 : 1.5);
        DO(set_parameter, JUMP, 1);
        stage_steps(1, 0);
        CHECK_NEAR(stage_x(BODY), is_self ? 15 : 60, 1e-4);
        stage_steps(1, 0.25);
        CHECK_NEAR(stage_x(BODY), 12.5, 1e-6);
    }
    PLAY_THREE(1, {"a", .to = "b"}, {"b", "b", .at = 1}, {"b", .to = "c", "jump"});
    stage_steps(1, 0.5);
    CHECK_STEP(0.75, "bb");
    CHECK_NEAR(stage_x(BODY), 12.5, 1e-6);
}

static void a_pause_outlasts_transitions(void) {
    PLAY_THREE(0, {"a", .to = "b", "grounded"}, {"b", .to = "c", "not grounded"},
               {"c", .to = "b", "grounded"});
    DO(command, 0, SINEW_PAUSE);
    for (int i = 1; i <= 3; i++) {
        DO(set_parameter, GROUNDED, (float)(i % 2));
        stage_steps(1, 0.25);
    }
    CHECK_NEAR(stage_x(BODY), 10, 0);
}

static void a_nested_machine_starts_again_and_sees_the_same_trigger(void) {
    open_with_parameters();
    const sinew_clip *clip = stage_slide(BODY, 1, 0, 1);
    PLAY({MACHINE("outer", "a", "inner"),
          TRANSITIONS({"a", .to = "inner", "speed > 0"}, {"inner", .to = "a", "speed <= 0"})},
         {MACHINE("inner", "b", "c"), TRANSITIONS({"b", .to = "c", "jump"})}, {.name = "a", .clip = clip},
         {.name = "b", .clip = clip}, {.name = "c", .clip = clip});
    DO(set_parameter, SPEED, 1);
    DO(set_parameter, JUMP, 1);
    CHECK_STEP(0.5, "aainnerbbc");
    for (int back = 0; back < 2; back++) {
        DO(set_parameter, SPEED, (float)back);
        stage_steps(1, 0.25);
    }
    CHECK_STRING(state_of(1), "b");
    CHECK_NEAR(stage_x(BODY), 0.25, 1e-6);
}

static void machines_whose_exit_points_fall_together_all_switch(void) {
    for (int steps = 1; steps < 9; steps++) {
        open_with_parameters();
        const sinew_clip *clip = stage_slide(BODY, 1, 0, 1);
        const float at = steps % 2 ? 1 : 0.3F;
        PLAY({.name = "both", .type = SINEW_GRAPH_BLEND, CHILDREN("m", "n")},
             {MACHINE("m", "a", "b"), TRANSITIONS({"a", "b", .at = at})},
             {MACHINE("n", "c", "d"), TRANSITIONS({"c", "d", .at = at})}, {.name = "a", .clip = clip},
             {.name = "b", .clip = clip}, {.name = "c", .clip = clip}, {.name = "d", .clip = clip});
        stage_steps(steps, (at + 0.25) / steps);
        CHECK_STRING(state_of(1), "b");
        CHECK_STRING(state_of(2), "d");
        CHECK_NEAR(stage_x(BODY), 0.25, 1e-6);
    }
}

/* "u" and "d" take 1 s each, so "z" has played for 0.25 s, even if "d" would lead back to "u". */
static void a_nested_machine_plays_to_its_end_before_its_parent_leaves_it(void) {
    for (uint32_t variant = 0; variant < 4; variant++) {
        for (int steps = 1; steps < 10; steps += 4) {
            open_with_parameters();
            const sinew_clip *clip = stage_slide(BODY, 1, 0, 1);
            PLAY({MACHINE("top", "N", "z"), TRANSITIONS({"N", "z", .at = 1})},
                 {MACHINE("N", "u", "d"), .transition_count = 1 + variant % 2,
                  .transitions = (sinew_transition[]){{"u", "d", .at = 1}, {"d", "u", .at = 1}}},
                 {.name = "u", .clip = clip, .repeat = variant / 2},
                 {.name = "d", .clip = clip, .repeat = variant / 2},
                 {.name = "z", .clip = stage_slide(BODY, 1, 10, 20)});
            stage_steps(steps, 2.25 / steps);
            CHECK_NEAR(stage_x(BODY), 12.5, 1e-5);
            if (steps == 1) {
                CHECK_EVENTS("NuuddNz");
            }
        }
    }
}

/* "b" gives way to "c" while their machine fades out, which is not reported. */
static void a_nested_machine_leaves_its_state_when_it_is_left(void) {
    open_with_parameters();
    const sinew_clip *clip = stage_slide(BODY, 1, 0, 1);
    PLAY({MACHINE("top", "N", "a"),
          TRANSITIONS({"N", "a", "speed > 0", .seconds = 2}, {"a", "N", "speed <= 0", .seconds = 2})},
         {MACHINE("N", "b", "c"), TRANSITIONS({"b", "c", .at = 0.5F})}, {.name = "a", .clip = clip},
         {.name = "b", .clip = clip}, {.name = "c", .clip = clip});
    CHECK_STEP(0.25, "Nb");
    DO(set_parameter, SPEED, 1);
    CHECK_STEP(0.5, "bNa");
    DO(set_parameter, SPEED, 0);
    CHECK_STEP(0.25, "aNc");
}

static void a_state_that_is_entered_as_its_fade_ends_starts_from_its_beginning(void) {
    for (int steps = 1; steps < 9; steps++) {
        PLAY_THREE(0, {"a", .to = "b"}, {"b", "c", .at = 0.75F, .seconds = 0.5F}, {"c", "b", .at = 0.5F});
        stage_steps(steps, 1.5 / steps); /* "b" is left at 0.75 s, and entered again at 1.25 s. */
        CHECK_NEAR(stage_x(BODY), 12.5, 1e-5);
    }
}

/* Four slow inertial transitions leave "b" no inertia to start again by, so it fades to itself. */
static void a_finished_state_that_cannot_start_again_waits_for_its_fade(void) {
    PLAY_THREE(1, {"a", "c", "jump", .seconds = 10, .inertial = true},
               {"c", "a", "jump", .seconds = 10, .inertial = true}, {"a", .to = "b", "speed > 0"},
               {"b", "b", .at = 1, .seconds = 0.5F});
    for (int i = 0; i < 4; i++) {
        DO(set_parameter, JUMP, 1);
        stage_steps(1, 0.01);
    }
    DO(set_parameter, SPEED, 1);
    CHECK_STEP(0.75, "ab");
    CHECK_STEP(0.5, "bb");
    CHECK_STEP(0.5, "bb");
}

static void a_ring_of_instant_transitions_ends(void) {
    open_with_parameters();
    const sinew_clip *still = stage_slide(BODY, 0, 1, 1);
    PLAY({MACHINE("m", "a", "b"), TRANSITIONS({"a", "b", .at = 1}, {"b", "a", .at = 1})},
         {.name = "a", .clip = still}, {.name = "b", .clip = still});
    stage_steps(2, 1e9);
    CHECK_NEAR(stage_x(BODY), 1, 0);
}

static void weights_and_speeds_follow_parameters(void) {
    open_with_parameters();
    PLAY({.name = "stack", .type = SINEW_GRAPH_LAYER, CHILDREN("a", "b")},
         {.name = "a", .clip = stage_slide(BODY, 1, 0, 0)},
         {.name = "b",
          .clip = stage_slide(BODY, 1, 0, 8),
          .speed = FLOATS(2),
          .speed_parameter = "speed",
          .weight = FLOATS(0.5F),
          .weight_parameter = "grounded"});
    DO(set_parameter, SPEED, 0.25F);
    stage_steps(1, 1);
    CHECK_NEAR(stage_x(BODY), 2, 1e-6);
    DO(set_parameter, GROUNDED, 0);
    CHECK_NEAR(stage_x(BODY), 0, 0);
}

static void an_inertial_transition_keeps_the_position_and_the_velocity(void) {
    for (int evaluates = 0; evaluates < 2; evaluates++) {
        PLAY_THREE(0, {"a", .to = "b"}, {"b", "c", "jump", .seconds = 0.5F, .inertial = true});
        stage_steps(1, 0.5);
        DO(set_parameter, JUMP, 1);
        stage_steps(1, 0);
        CHECK(!stage_state(2).playing && stage_state(3).effective_weight == 1);
        for (int i = 1; i <= 5; i++) {
            stage_steps(1, 0.1);
            /* The cubic from an offset of -85 and a velocity of 10, to rest after 0.5 s. */
            const double u = i / 5.0;
            if (evaluates || i == 3) {
                CHECK_NEAR(stage_x(BODY),
                           100 - 85 * (2 * u * u * u - 3 * u * u + 1) +
                               10 * 0.5 * (u * u * u - 2 * u * u + u),
                           1e-3);
            }
        }
        CHECK_NEAR(stage_x(BODY), 100, 0);
    }
}

static void no_sequence_of_parameters_makes_the_pose_jump(void) {
    for (uint64_t seed = 1; seed <= 12; seed++) {
        generator random = {seed};
        static const char *const names[] = {"a", "b", "c"};
        static const char *const conditions[] = {"jump", "grounded", "not grounded", "speed > 0", NULL};
        sinew_transition transitions[7];
        for (uint32_t i = 0; i < COUNT_OF(transitions); i++) {
            transitions[i] = (sinew_transition){
                names[i % 3], names[(i + 1 + i / 3) % 3], conditions[random_below(&random, 5)],
                .seconds = random_between(&random, 0.2F, 1), .inertial = random_below(&random, 2)};
            transitions[i].at =
                !transitions[i].when || !random_below(&random, 3) ? random_between(&random, 0.1F, 1) : 0;
        }
        play_three(transitions, COUNT_OF(transitions), 1);
        double x = 0;
        for (int step = 0; step < 1500; step++) {
            if (!random_below(&random, 30)) {
                const uint32_t parameter = random_below(&random, 3);
                DO(set_parameter, parameter, (float)random_below(&random, 2));
            }
            DO(advance, 0.002);
            const double before = x;
            x = stage_x(BODY);
            CHECK_NEAR(x, before,
                       3); /* States lie up to 100 apart: a fade moves by 1 in a step, and inertia by 1.5. */
        }
    }
}

static void mistakes_are_refused_by_name(void) {
    static const struct {
        sinew_transition transition;
        const char *words;
    } cases[] = {{{"a", .to = "bb"}, "state \"bb\""},
                 {{"b", .to = "a"}, "\"b\" cannot be reached"},
                 {{"a", .to = "b", "sped > 1"}, "\"speed\""},
                 {{"a", .to = "b", "speed"}, "\"speed\" is a number"},
                 {{"a", .to = "b", "grounded > 0"}, "\"grounded\" is a boolean"},
                 {{"a", .to = "b", "jump == 1"}, "\"jump\" is a trigger"},
                 {{"a", .to = "b", "speed = 1"}, "\"speed = 1\""},
                 {{"a", .to = "b", "speed > fast"}, "\"speed > fast\""},
                 {{"a", "b", .at = 2}, "exit point"},
                 {{"a", "b", .seconds = -1}, "negative"}};
    open_with_parameters();
    const sinew_clip *clip = stage_slide(BODY, 1, 0, 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const sinew_graph_desc desc = {
            LIST_OF(sinew_graph_node, nodes, node_count,
                    {MACHINE("m", "a", "b"), .transitions = &cases[i].transition, .transition_count = 1},
                    {.name = "a", .clip = clip}, {.name = "b", .clip = clip}),
            .parameters = parameters, .parameter_count = 3};
        CHECK_FAILS(sinew_graph_create(stage.rig, &desc, &stage.graph, &last_error), SINEW_ERROR_INVALID,
                    cases[i].words);
        CHECK_STRING(last_error.pointer, "/nodes/m/transitions");
    }
    const sinew_graph_desc stopped = {LIST_OF(sinew_graph_node, nodes, node_count, {MACHINE("m", "a")},
                                              {.name = "a", .clip = clip, .stopped = true})};
    CHECK_FAILS(sinew_graph_create(stage.rig, &stopped, &stage.graph, &last_error), SINEW_ERROR_INVALID,
                "a state of \"m\"");
    PLAY_THREE(0, {"a", .to = "b", "jump"}, {"b", .to = "c", "jump"});
    CHECK_FAILS(sinew_player_fade(stage.player, SINEW_SIBLINGS, 2, (sinew_fade){0}, &last_error),
                SINEW_ERROR_ARGUMENT, "only its transitions");
    PLAY({.name = "top", .type = SINEW_GRAPH_LAYER, CHILDREN("m", "mix")}, {MACHINE("m", "a")},
         {.name = "mix", .type = SINEW_GRAPH_BLEND, CHILDREN("a", "b")},
         {.name = "a", .clip = stage.clips[0]}, {.name = "b", .clip = stage.clips[0]});
    CHECK_FAILS(sinew_player_fade(stage.player, SINEW_SIBLINGS, 4, (sinew_fade){0}, &last_error),
                SINEW_ERROR_ARGUMENT, "\"a\" is a state");
}

static void a_player_carries_on_in_an_edited_graph(void) {
    PLAY_THREE(0, {"a", .to = "b", "speed > 0"}, {"b", .to = "c", "jump"});
    DO(set_parameter, SPEED, 3);
    DO(set_weight, 3, 0.5F);
    stage_steps(1, 0.25);
    const sinew_graph_desc desc = {
        LIST_OF(sinew_graph_node, nodes, node_count,
                {MACHINE("m", "new", "c", "b"), TRANSITIONS({"new", .to = "b"}, {"b", .to = "c", "jump"})},
                {.name = "c", .clip = stage.clips[0], .weight = FLOATS(4)},
                {.name = "b", .clip = stage_slide(BODY, 1, 0, 1), .speed = FLOATS(2), .weight = FLOATS(3)},
                {.name = "new", .clip = stage.clips[0]}),
        LIST_OF(sinew_parameter, parameters, parameter_count, parameters[JUMP], parameters[SPEED])};
    sinew_graph_destroy(stage.graph);
    CHECK_OK(sinew_graph_create(stage.rig, &desc, &stage.graph, &last_error));
    DO(retarget, stage.graph);
    CHECK_STEP(0.25, "");
    CHECK_NEAR(stage_x(BODY), 0.75, 1e-6);
    CHECK(stage_state(2).weight == 3 && stage_state(1).weight == 0.5F);
    float speed = 0;
    DO(get_parameter, 1, &speed);
    CHECK(speed == 3);
}

static void an_inertial_transition_and_a_slots_pose_carry_on_in_another_rig(void) {
    open_with_parameters();
    PLAY({.name = "top", .type = SINEW_GRAPH_LAYER, CHILDREN("m", "ragdoll")},
         {MACHINE("m", "a", "b"), TRANSITIONS({"a", "b", "speed > 0", .seconds = 1, .inertial = true})},
         {.name = "a", .clip = stage_slide(BODY, 1, 100, 100)},
         {.name = "b", .clip = stage_slide(BODY, 1, 0, 0)},
         {.name = "ragdoll", .type = SINEW_GRAPH_SLOT, .weight = FLOATS(0.5F)});
    sinew_pose *pose = make_pose(stage.rig);
    CHECK_OK(sinew_pose_set_transform(pose, BODY, &(sinew_transform){{8, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                      &last_error));
    DO(set_pose, 4, pose);
    sinew_pose_destroy(pose);
    stage_steps(1, 0.25);
    DO(set_parameter, SPEED, 1);
    stage_steps(1, 0.25);
    const sinew_node twin[] = {*sinew_rig_node(stage.rig, BASE), *sinew_rig_node(stage.rig, BODY),
                               *sinew_rig_node(stage.rig, ARM)};
    sinew_rig_destroy(stage.rig);
    stage.rig = make_rig(twin, COUNT_OF(twin), NULL, 0);
    sinew_graph *old = stage.graph;
    CHECK_OK(sinew_graph_retarget(old, stage.rig, NULL, &stage.graph, &last_error));
    sinew_graph_destroy(old);
    DO(retarget, stage.graph);
    stage_steps(1, 0.25); /* Halfway, half of the offset of 50 is left. */
    CHECK_NEAR(stage_x(BODY), 0.5 * 8 + 25, 1e-4);
}

static void a_snapshot_knows_a_graph_whose_transitions_differ(void) {
    static const sinew_transition others[] = {{"a", .to = "b", "speed>0"},
                                              {"a", .to = "b", "speed > 1"},
                                              {"a", "b", "speed > 0", .at = 1},
                                              {"a", "b", "speed > 0", .seconds = 1},
                                              {NULL, .to = "b", "speed > 0"}};
    unsigned char snapshot[256];
    size_t size = 0;
    PLAY_THREE(0, {"a", .to = "b", "speed > 0"}, {"b", .to = "c"});
    DO(save, snapshot, sizeof snapshot, &size);
    for (size_t i = 0; i < COUNT_OF(others); i++) { /* The first is only spelled otherwise. */
        PLAY_THREE(0, others[i], {"b", .to = "c"});
        CHECK_EQUAL(sinew_player_restore(stage.player, snapshot, size, &last_error),
                    i ? SINEW_ERROR_INVALID : SINEW_OK);
    }
}

static void a_seek_passes_over_states_that_do_not_play(void) {
    PLAY_THREE(1, {"a", .to = "b", "jump"}, {"b", .to = "c", "speed > 0"});
    DO(seek, 0, 0.5);
    CHECK_NEAR(stage_state(1).seconds, 0.5, 0);
    DO(set_parameter, JUMP, 1);
    stage_steps(1, 0.25);
    CHECK_NEAR(stage_x(BODY), 12.5, 1e-6);
}

/* A quarter of the way through a fade of 2 s from "a" to "c", the transitions are swapped, or "a" is renamed.
 */
static void a_fade_keeps_its_length_after_an_edit_or_ends_with_its_source(void) {
    for (int renames = 0; renames < 2; renames++) {
        PLAY_THREE(0, {"a", "c", .seconds = 2}, {"b", "c", .seconds = 0.1F}, {"a", .to = "b", "jump"});
        stage_steps(1, 0.5);
        const char *first = renames ? "z" : "a";
        const sinew_graph_desc desc = {LIST_OF(
            sinew_graph_node, nodes, node_count,
            {MACHINE("m", first, "b", "c"),
             TRANSITIONS({"b", "c", .seconds = 0.1F}, {first, "c", .seconds = 2}, {first, .to = "b"})},
            {.name = first, .clip = stage_slide(BODY, 1, 0, 0)},
            {.name = "b", .clip = stage_slide(BODY, 1, 0, 0)},
            {.name = "c", .clip = stage_slide(BODY, 1, 100, 100)})};
        sinew_graph_destroy(stage.graph);
        CHECK_OK(sinew_graph_create(stage.rig, &desc, &stage.graph, &last_error));
        DO(retarget, stage.graph);
        stage_steps(1, 0.5);
        CHECK_NEAR(stage_x(BODY), renames ? 100 : 50, 1e-5);
    }
}

static void an_empty_state_lets_the_layer_below_show(void) {
    open_with_parameters();
    PLAY({.name = "layers", .type = SINEW_GRAPH_LAYER, CHILDREN("base", "m")},
         {.name = "base", .clip = stage_slide(BODY, 1, 10, 10), .repeat = 1},
         {MACHINE("m", "none", "act"),
          TRANSITIONS({"none", "act", "jump", .seconds = 1}, {"act", "none", "speed > 0", .seconds = 1})},
         {.name = "none", .type = SINEW_GRAPH_EMPTY}, {.name = "act", .clip = stage_slide(BODY, 1, 50, 50)});
    stage_steps(1, 2);
    CHECK_NEAR(stage_x(BODY), 10, 1e-6);
    CHECK(stage_state(0).finished);
    DO(set_parameter, JUMP, 1);
    stage_steps(1, 0.5);
    CHECK_NEAR(stage_x(BODY), 30, 1e-5);
    DO(set_parameter, SPEED, 1); /* From half and half, a quarter of the way back. */
    stage_steps(1, 0.25);
    CHECK_NEAR(stage_x(BODY), 25, 1e-5);
    CHECK_FAILS(sinew_player_set_clip(stage.player, 3, NULL, &last_error), SINEW_ERROR_ARGUMENT, "no slot");
    stage_close();
}

/* A player that has found no transition due does not look again until one can be. */
static void a_seek_or_a_speed_brings_an_exit_point_nearer(void) {
    for (int by_seek = 0; by_seek < 2; by_seek++) {
        PLAY_THREE(0, {"a", .to = "b", .at = 0.9F}, {"b", .to = "c", "jump"});
        stage_steps(3, 0.01);
        CHECK_OK(by_seek ? sinew_player_seek(stage.player, 1, 0.85, &last_error)
                         : sinew_player_set_speed(stage.player, 1, 17.4F, &last_error));
        CHECK_STEP(0.1, "ab");
        CHECK_NEAR(stage_x(BODY), 10.5, 1e-5);
        stage_close();
    }
}

/* "b" is left at 0.5 s and finishes at 1 s, while it still has weight. The way back comes at 1.01 s. */
static void a_state_that_finishes_on_its_way_out_restarts_at_any_frame_rate(void) {
    for (int steps = 1; steps <= 125; steps *= 5) {
        PLAY_THREE(1, {"a", .to = "b"}, {"b", .to = "c", .at = 0.5F, .seconds = 2},
                   {"c", .to = "b", .at = 0.51F, .seconds = 0.125F});
        stage_steps(steps, 1.25 / steps);
        CHECK_STRING(state_of(0), "b");
        CHECK_NEAR(stage_x(BODY), 12.4, 1e-5);
        stage_close();
    }
}

/* "b" has no length, so it is left at the instant that it is entered. */
static void switches_at_one_instant_are_read_in_their_order(void) {
    for (int hundredths = 1; hundredths < 50; hundredths++) {
        open_with_parameters();
        PLAY({MACHINE("m", "a", "b", "c", "d"), TRANSITIONS({"a", "c", .at = (float)hundredths / 100},
                                                            {"c", "b", .at = 0.3F}, {"b", "d", .at = 1})},
             {.name = "a", .clip = stage_slide(BODY, 1, 0, 0)},
             {.name = "b", .clip = stage_slide(BODY, 0, 0, 0)},
             {.name = "c", .clip = stage_slide(BODY, 1, 0, 0)},
             {.name = "d", .clip = stage_slide(BODY, 1, 0, 0)});
        CHECK_STEP(0.9, "aaccbbd");
        stage_close();
    }
}

/* The layer's upper clip has stood at 20 for 0.25 s when the state is left. Halfway, half the offset is left.
 */
static void a_clip_that_finished_earlier_in_the_step_gives_inertia_no_velocity(void) {
    for (int steps = 1; steps <= 25; steps *= 5) {
        open_with_parameters();
        PLAY({MACHINE("m", "both", "c"),
              TRANSITIONS({"both", "c", .at = 0.75F, .seconds = 1, .inertial = true})},
             {.name = "both", .type = SINEW_GRAPH_LAYER, CHILDREN("a", "b")},
             {.name = "a", .clip = stage_slide(BODY, 1, 0, 0)},
             {.name = "b", .clip = stage_slide(BODY, 0.5F, 10, 20), .repeat = 1},
             {.name = "c", .clip = stage_slide(BODY, 1, 100, 100)});
        stage_steps(steps, 1.25 / steps);
        CHECK_NEAR(stage_x(BODY), 60, 1e-4);
        stage_close();
    }
}

int main(void) {
    const test_case tests[] = {TEST(a_clip_that_finished_earlier_in_the_step_gives_inertia_no_velocity),
                               TEST(switches_at_one_instant_are_read_in_their_order),
                               TEST(a_state_that_finishes_on_its_way_out_restarts_at_any_frame_rate),
                               TEST(an_empty_state_lets_the_layer_below_show),
                               TEST(a_seek_or_a_speed_brings_an_exit_point_nearer),
                               TEST(the_first_transition_that_holds_takes_the_whole_step),
                               TEST(each_comparison_means_what_it_says),
                               TEST(a_trigger_lasts_one_advance),
                               TEST(an_exit_point_splits_the_step),
                               TEST(a_state_past_its_exit_point_leaves_as_it_finishes_at_any_frame_rate),
                               TEST(an_exit_point_comes_in_every_loop_and_a_finished_state_does_not_wait),
                               TEST(an_interrupted_fade_goes_on_from_its_weights),
                               TEST(a_nested_machine_starts_again_and_sees_the_same_trigger),
                               TEST(a_state_that_has_finished_or_leads_to_itself_starts_again),
                               TEST(a_pause_outlasts_transitions),
                               TEST(machines_whose_exit_points_fall_together_all_switch),
                               TEST(a_nested_machine_plays_to_its_end_before_its_parent_leaves_it),
                               TEST(a_nested_machine_leaves_its_state_when_it_is_left),
                               TEST(an_inertial_transition_and_a_slots_pose_carry_on_in_another_rig),
                               TEST(a_snapshot_knows_a_graph_whose_transitions_differ),
                               TEST(a_state_that_is_entered_as_its_fade_ends_starts_from_its_beginning),
                               TEST(a_finished_state_that_cannot_start_again_waits_for_its_fade),
                               TEST(a_seek_passes_over_states_that_do_not_play),
                               TEST(a_fade_keeps_its_length_after_an_edit_or_ends_with_its_source),
                               TEST(a_ring_of_instant_transitions_ends),
                               TEST(weights_and_speeds_follow_parameters),
                               TEST(an_inertial_transition_keeps_the_position_and_the_velocity),
                               TEST(no_sequence_of_parameters_makes_the_pose_jump),
                               TEST(mistakes_are_refused_by_name),
                               TEST(a_player_carries_on_in_an_edited_graph)};
    const int result = run_tests(tests, COUNT_OF(tests));
    stage_close();
    return result;
}
