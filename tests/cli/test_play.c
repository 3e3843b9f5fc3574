/* sinew play. Ease lasts a second; Corner moves 1 m along X in a second while it turns a quarter about Y. */
#include "cli/run.h"

#include <math.h>

static const char slide[] = DATA "slide.gltf";
static const char layers[] = DATA "slide-graph.json";
static const char corner[] = DATA "corner.gltf";

#define PLAY(...) SINEW("play", slide, "--format=json", __VA_ARGS__)

static void an_animation_plays_once_unless_it_repeats(void) {
    check_success(PLAY("--step=0.375", "--steps=6", "--event=0.5:a:b"));
    check_json("/events", "[{\"name\":\"a:b\",\"clip\":\"Ease\",\"time\":0.5,\"step\":1,\"weight\":1}]");
    check_json("/clips", "[{\"clip\":\"Ease\",\"time\":1,\"completions\":1,\"finished\":true,\"weight\":1}]");
    check_success(PLAY("--step=0.4375", "--steps=6", "--event=0.5:a", "--repeat=3"));
    check_json("/events/1/step", "3");
    check_json("/events/2/step", "5");
    check_number("/clips/0/time", 0.625);
    check_json("/clips/0/completions", "2");
    check_json("/clips/0/finished", "false");
}

static void reverse_play_starts_at_the_end(void) {
    check_success(PLAY("--step=0.125", "--steps=3", "--speed", "-2", "--event=0.375:a", "--event=0.875:b"));
    check_json("/events/0/name", "\"b\"");
    check_json("/events/1/step", "2");
    check_number("/clips/0/time", 0.25);
}

static void speed_multiplies_that_of_each_clip(void) {
    check_success(PLAY("--graph", layers, "--step=0.3", "--steps=2", "--speed=0.5"));
    check_json("/events/0", "{\"name\":\"go\",\"clip\":\"Ease\",\"graph_node\":\"ease\",\"time\":0.125,"
                            "\"step\":0,\"weight\":0.25}");
    check_json("/events/1/payload", "7");
    check_json("/events/1/target", "1");
    check_number("/clips/0/time", 0.6);
    check_number("/clips/2/time", 0.3);
}

static void a_month_is_one_step(void) {
    check_success(PLAY("--step=2592000.25", "--steps=1", "--repeat=forever", "--root-motion=carriage"));
    check_json("/clips/0/completions", "2592000");
    check_number("/clips/0/time", 0.25);
}

/* Three sides of a square: along X, along -Z, and along -X. */
static void root_motion_composes_through_turns(void) {
    check_success(SINEW("play", corner, "--step=0.4", "--steps=8", "--repeat=3", "--root-motion=hips",
                        "--format=json"));
    CHECK(fabs(json_number_at(ran.out, "/root_motion/translation/0")) < 1e-5);
    CHECK(fabs(json_number_at(ran.out, "/root_motion/translation/2") + 1) < 1e-5);
    CHECK(fabs(json_number_at(ran.out, "/root_motion/rotation/1") + sqrt(0.5)) < 1e-5);
}

static void the_text_has_a_line_for_each_thing(void) {
    check_success(
        SINEW("play", slide, "--step=2", "--steps=1", "--event=0.5:\x1b", "--root-motion=carriage"));
    CHECK_STRING(ran.out, "step 0: event \"\\u001b\" at 0.5 s of clip \"Ease\", weight 1\n"
                          "clip \"Ease\": finished at 1 s, 1 completion, weight 1\n"
                          "root motion: moved by (10, 0, 0), turned 0 degrees about Y\n");
}

static void wrong_calls_are_refused(void) {
    check_refusal(PLAY("--step=1"), "--steps N");
    check_refusal(PLAY("--step=nan", "--steps=1"), "finite");
    check_refusal(PLAY("--step=1", "--steps=1", "--repeat=0"), "forever");
    check_refusal(PLAY("--step=1", "--steps=1", "--event=grip"), "0.5:grip");
    check_refusal(PLAY("--step=1", "--steps=1", "--event=2:grip"), "from 0 to 1 s");
    check_refusal(PLAY("--step=1", "--steps=1", "--graph", layers, "--repeat=2"), "not both");
}

int main(void) {
    const test_case tests[] = {
        TEST(an_animation_plays_once_unless_it_repeats),
        TEST(reverse_play_starts_at_the_end),
        TEST(speed_multiplies_that_of_each_clip),
        TEST(a_month_is_one_step),
        TEST(root_motion_composes_through_turns),
        TEST(the_text_has_a_line_for_each_thing),
        TEST(wrong_calls_are_refused),
    };
    return run_tests_once(tests, COUNT_OF(tests));
}
