/* Holding one delivery to another: baselines, written profiles, several receivers and single animations. */
#include "cli/run.h"

static const char arm[] = MODELS "arm.glb", faulty[] = MODELS "arm-faulty.glb",
                  figure[] = MODELS "figure.glb";
static const char cell[] = MODELS "cell.json";
static const char baseline[] = SCRATCH "deliveries-baseline.json",
                  profile[] = SCRATCH "deliveries-profile.json";

static void a_baseline_fails_only_on_what_is_new(void) {
    CHECK_EQUAL(SINEW("review", faulty, "--profile", cell, "-o", baseline), 1);
    check_success(SINEW("review", faulty, "--profile", cell, "--baseline", baseline, "--fail-on=info"));
    check_contains(ran.out, "0 new findings");
    check_contains(ran.out, "LOOP_SEAM (receiver pass): in the baseline");
    CHECK_EQUAL(SINEW("review", arm, "--profile", cell, "-o", baseline), 0);
    CHECK_EQUAL(SINEW("review", faulty, "--profile", cell, "--baseline", baseline, "--format=json"), 1);
    check_json("/files/0/findings/0/known", "false");
    check_contains(ran.out, "\"known\": true");
    /* Among several files, one's findings excuse no other. */
    CHECK_EQUAL(SINEW("review", arm, faulty, "--profile", cell, "--baseline", baseline, "--fail-on=info",
                      "--format=json"),
                1);
    check_json("/files/0/failed", "false");
    check_refusal(SINEW("review", arm, "--baseline", cell), "not a JSON report");
    check_refusal(SINEW("review", arm, "--baseline", "absent.json"), "cannot be read");
}

static void a_file_meets_its_own_profile(void) {
    const char *const models[] = {figure, arm};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        check_success(SINEW("profile", models[i], "-o", profile));
        check_success(SINEW("review", models[i], "--profile", profile, "--fail-on=warning"));
    }
    CHECK_EQUAL(SINEW("review", faulty, "--profile", profile), 1);
    check_contains(ran.out, "LOOP_SEAM");
    CHECK_EQUAL(SINEW("review", figure, "--profile", profile), 1);
    check_contains(ran.out, "MODEL_SIZE_OUT_OF_RANGE");
    check_contains(ran.out, "SKELETON_MISMATCH");
    check_contains(ran.out, "ANIMATION_MISSING");
    check_refusal(SINEW("profile", cell), "cannot be played");
}

static void a_profile_takes_the_joints_of_a_model(void) {
    write_file(profile, "{\"joints\": \"" MODELS "figure.glb\"}");
    check_success(SINEW("review", figure, "--profile", profile));
    CHECK_EQUAL(SINEW("review", arm, "--profile", profile), 1);
    check_contains(ran.out, "17 of the profile's 17 joints are missing");
}

static void each_profile_is_checked_by_itself(void) {
    CHECK_EQUAL(SINEW("review", arm, "--profile=ozz", "--profile=babylon", "--profile=bevy", "--format=json"),
                1);
    check_json("/files/0/profile", "\"ozz, babylon, bevy\"");
    check_contains(ran.out, "\"profile\": \"ozz\"");
    check_contains(ran.out, "\"profile\": \"bevy\"");
    CHECK(!strstr(ran.out, "\"profile\": \"babylon\""));
}

static void an_animation_narrows_the_report(void) {
    check_success(SINEW("review", faulty, "--profile", cell, "--animation=Stations", "--fail-on=warning",
                        "--format=json"));
    check_json("/files/0/animations/0/animation", "2");
    check_json("/files/0/animations/0/summary/length", "2");
    check_json("/files/0/animations/1", "absent");
    CHECK_EQUAL(SINEW("review", faulty, "--profile", cell, "-a", "1"), 1);
    CHECK(!strstr(ran.out, "Pick"));
    check_refusal(SINEW("review", faulty, "--animation=Jug"), "the nearest is \"Jog\"");
}

/* Both of the arm's clips with a pointer drive the same one. */
static void one_cause_is_one_finding(void) {
    CHECK_EQUAL(SINEW("review", arm, "--profile=bevy", "--format=json"), 1);
    CHECK_EQUAL(count_of(ran.out, "\"RECEIVER_IGNORES_PATH\""), 1);
    check_json("/files/0/findings/0/pointers",
               "[\"/animations/0/channels/9/target/path\",\"/animations/2/channels/1/target/path\"]");
    check_json("/files/0/animations/2/channels/1/target/finding", "2");
    check_json("/files/0/findings/2/animation", "2");
    check_json("/files/0/findings/0/invalid", "false");
    check_json("/files/0/findings/0/affects_playback", "true");
}

static void an_invalid_file_gets_the_command_that_repairs_it(void) {
    CHECK_EQUAL(SINEW("review", DATA "review/declared-range-wrong.gltf", "--format=json"), 1);
    check_json("/files/0/findings/0/invalid", "true");

    check_contains(json_at(ran.out, "/files/0/findings/0/fix"), "Or run: sinew fix ");
}

int main(void) {
    const test_case tests[] = {TEST(a_baseline_fails_only_on_what_is_new),
                               TEST(a_file_meets_its_own_profile),
                               TEST(a_profile_takes_the_joints_of_a_model),
                               TEST(each_profile_is_checked_by_itself),
                               TEST(an_animation_narrows_the_report),
                               TEST(one_cause_is_one_finding),
                               TEST(an_invalid_file_gets_the_command_that_repairs_it)};
    return run_tests_once(tests, COUNT_OF(tests));
}
