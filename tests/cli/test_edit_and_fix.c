/* The edit and fix verbs. The carriage eases from 0 to 10 in a second, as 10 (3t^2 - 2t^3). */
#include "cli/run.h"

#include <stdlib.h>

static const char ease[] = DATA "ease-meshopt.gltf", repeated[] = DATA "review/repeated-time.gltf";
static const char result[] = SCRATCH "edited.glb", own[] = SCRATCH "edited.gltf";

static void copy_to_own(const char *path) {
    char *text = read_file(path);
    write_file(own, text);
    free(text);
}

static void spans_become_clips(void) {
    check_success(SINEW("edit", ease, "-o", result, "--split", "in=:0.25", "--split", "a=b=0.25:end",
                        "--speed", "0.5"));
    check_contains(ran.out, "to its span from 0.25 to 1 s, as \"a=b\".\n");
    check_contains(ran.out, "Retimed \"a=b\" from 0.75 s to 1.5 s.\n");
    check_success(SINEW("sample", result, "-a", "a=b", "--times", "0,0.5", "--format", "csv"));
    check_contains(ran.out, ",1.5625,");
    check_contains(ran.out, ",5,");
    check_success(SINEW("edit", result, "-o", own, "--keep", "in", "--add", ease, "--keep", "2", "--rename",
                        "2=whole"));
    check_success(SINEW("inspect", own, "--format", "json"));
    check_json("/animations/1/name", "\"whole\"");
}

static void the_input_is_replaced_only_when_it_is_named(void) {
    copy_to_own(repeated);
    check_refusal(SINEW("fix", own), "needs -o");
    check_refusal(SINEW("edit", ease, "--add", own, "-o", own), "would overwrite the input");
    check_refusal(SINEW("edit", own, "-o", own, "--keep", "nothing"), "no animation \"nothing\"");
    CHECK_EQUAL(SINEW("review", own), 1);
    check_success(SINEW("fix", own, "-o", own));
    check_contains(ran.out, "  ACCESSOR_ANIMATION_INPUT_NON_INCREASING: ");
    CHECK_STRING(ran.err, "");
    check_success(SINEW("review", own));
    check_success(SINEW("diff", repeated, own));
}

static void a_named_code_that_remains_fails(void) {
    static const char half_turn[] = DATA "review/half-turn-step.gltf";
    check_success(SINEW("fix", half_turn, "-o", result));
    check_contains(
        ran.out,
        "with no change.\nA review of it still finds:\n  ROTATION_DIRECTION_AMBIGUOUS: 1 warning.\n");
    CHECK_EQUAL(SINEW("fix", half_turn, "-o", result, "--code", "rotation_direction_ambiguous"), 1);
    check_contains(ran.out, "It has no repair");
}

static void wrong_calls_are_refused(void) {
    check_refusal(SINEW("fix", ease, "-o", result, "--code", "MOTION_SPIK"), "MOTION_SPIKE");
    check_refusal(SINEW("edit", ease, "-o", result, "--trim", "1-2"), "--trim needs START:END, not \"1-2\"");
    check_refusal(SINEW("edit", ease, "-o", result, "--split", "0:1"), "--split needs NAME=START:END");
    check_refusal(SINEW("edit", ease, "-o", result, "--rename", "a"), "--rename needs OLD=NEW");
    check_refusal(SINEW("edit", ease, "-o", result, "--speed", "0"), "--speed");
}

int main(void) {
    const test_case tests[] = {TEST(spans_become_clips), TEST(the_input_is_replaced_only_when_it_is_named),
                               TEST(a_named_code_that_remains_fails), TEST(wrong_calls_are_refused)};
    return run_tests_once(tests, COUNT_OF(tests));
}
