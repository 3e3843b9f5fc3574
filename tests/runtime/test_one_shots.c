/* One-shots always end, and fades give the same root motion and event weights at any frame rate. */
#include "runtime/player_stage.h"

#include <math.h>

enum {
    TOP,
    ALIVE,
    IDLE,
    HIT,
    DEAD
};

static void play_fighter(bool has_root_motion) {
    static const sinew_root_motion motion = {.node = BODY};
    stage_open(NULL);
    stage.root_motion = has_root_motion ? &motion : NULL;
    PLAY({.name = "top", .type = SINEW_GRAPH_BLEND, CHILDREN("alive", "dead")},
         {.name = "alive", .type = SINEW_GRAPH_LAYER, CHILDREN("idle", "hit")},
         {.name = "idle", .clip = stage_slide(BODY, 1, 0, 0)},
         {.name = "hit", .clip = stage_slide(BODY, 1, 0, 1), .stopped = true, EVENTS(AT(0.1F, "!"))},
         {.name = "dead", .clip = stage_slide(BODY, 1, 0, 0), .stopped = true});
}

static void check_at_peace(void) {
    stage_steps(30, 0.25);
    for (uint32_t node = 0; node <= DEAD; node++) {
        CHECK(stage_state(node).fade == 0 || stage_state(node).fade == 1);
    }
    CHECK(!stage_state(HIT).playing);
    CHECK_STEP(60, "");
}

static void a_one_shot_ends_though_its_branch_fades_out_and_back(void) {
    play_fighter(false);
    DO(one_shot, HIT, (sinew_fade){.seconds = 0.2}, 0.2);
    stage_steps(6, 1.0 / 60);
    DO(fade, ALIVE, DEAD, (sinew_fade){.seconds = 0.2});
    stage_steps(60, 1.0 / 60);
    DO(fade, DEAD, ALIVE, (sinew_fade){.seconds = 0.2});
    check_at_peace();
}

static void random_calls_leave_nothing_stuck(void) {
    for (uint64_t seed = 1; seed <= 300; seed++) {
        generator random = {seed};
        play_fighter(seed % 2);
        for (int call = 0; call < 8; call++) {
            const uint32_t choice = random_below(&random, 4);
            const sinew_fade fade = {.seconds = (double)random_below(&random, 4) * 0.3,
                                     .inertial = choice == 3};
            if (choice == 0) {
                DO(one_shot, HIT, fade, random_between(&random, 0, 1));
            } else {
                DO(fade, SINEW_SIBLINGS, choice == 1 ? DEAD : ALIVE, fade);
            }
            const int steps = (int)random_below(&random, 4);
            stage_steps(steps, random_between(&random, 0, 0.4F));
        }
        check_at_peace();
    }
}

static void root_motion_and_event_weights_do_not_depend_on_the_frame_rate(void) {
    static const int rates[] = {1, 7, 30, 144};
    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        const bool is_full = i % 2;
        const int rate = rates[i / 2];
        play_fighter(true);
        DO(one_shot, HIT, ((sinew_fade){.seconds = 0.2, .full_root_motion = is_full}), 0.4);
        double distance = 0;
        double weight = 0;
        for (int frame = 0; frame < 2 * rate; frame++) {
            DO(advance, 1.0 / rate);
            distance += sinew_player_root_motion(stage.player).translation[0];
            for (sinew_fired_event fired = {0}; sinew_player_next_event(stage.player, &fired);) {
                weight += fired.weight;
            }
        }
        CHECK_NEAR(distance, is_full ? 1 : 1 - 0.2 / 2 - 0.4 / 2, 2e-5); /* The area under its weight. */
        CHECK_NEAR(weight, 0.5, 1e-5);
    }
}

static void a_one_shot_that_is_triggered_again_starts_from_where_it_was(void) {
    play_fighter(false);
    DO(one_shot, HIT, (sinew_fade){.seconds = 0.2}, 0.2);
    stage_steps(1, 0.5);
    DO(one_shot, HIT, (sinew_fade){.seconds = 0.2}, 0.2);
    CHECK_NEAR(stage_x(BODY), 0.5, 1e-6);
    CHECK_STEP(0.25, "!");
    CHECK_NEAR(stage_x(BODY), 0.25, 1e-6);
    check_at_peace();
}

int main(void) {
    const test_case tests[] = {TEST(a_one_shot_ends_though_its_branch_fades_out_and_back),
                               TEST(random_calls_leave_nothing_stuck),
                               TEST(root_motion_and_event_weights_do_not_depend_on_the_frame_rate),
                               TEST(a_one_shot_that_is_triggered_again_starts_from_where_it_was)};
    const int result = run_tests(tests, COUNT_OF(tests));
    stage_close();
    return result;
}
