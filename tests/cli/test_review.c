/* The review verb: its flags, folders and exit codes. */
#include "cli/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CLEAN DATA "four-keys.gltf"
#define TREE SCRATCH "review-tree"

static const char clean[] = CLEAN, tree[] = TREE;
static const char absent[] = SCRATCH "absent.glb";
static const char outside[] = DATA "review/target-outside-scene.gltf";

static void json_keeps_the_passes_apart(void) {
    check_success(SINEW("review", clean, "--format=json"));
    check_json("/version", "1");
    check_json("/files/0/findings", "[]");
#define CHANNEL "/files/0/animations/0/channels/0"
    check_json(CHANNEL "/times/keys", "4");
    check_number(CHANNEL "/times/declared_max", 2.5);
    check_json(CHANNEL "/values/type", "\"VEC4\"");
    check_json(CHANNEL "/values/expected_count", "4");
    check_json(CHANNEL "/interpolation/declared", "null");
    check_json(CHANNEL "/interpolation/effective", "\"LINEAR\"");
    check_json(CHANNEL "/target/name", "\"Flap\"");
    check_json(CHANNEL "/target/in_scene", "true");
}

static void the_level_decides_the_verdict(void) {
    CHECK_EQUAL(SINEW("review", outside), 0);
    check_contains(ran.out, "review passed, 1 warning");
    CHECK_EQUAL(SINEW("review", outside, "--fail-on", "warning"), 1);
    check_contains(ran.out, "review FAILED, 1 warning");
    CHECK_EQUAL(SINEW("review", outside, "--fail-on", "warning", "--ignore", "target_not_in_scene"), 0);
    check_contains(strstr(ran.out, "\nNot checked\n"), "TARGET_NOT_IN_SCENE");
}

static void wrong_calls_name_their_cause(void) {
    check_refusal(SINEW("review", clean, "--fail-on", "fatal"), "error, warning or info");
    check_refusal(SINEW("review", clean, "--ignore", "TARGET_NOT_IN_SCEN"), "TARGET_NOT_IN_SCENE");
    check_refusal(SINEW("review", clean, "--scene", "Yard"), "no scene \"Yard\"; the file has scene 0");
    check_refusal(SINEW("review", clean, "--also", "report.pdf"), ".sarif or .html");
    static const char profile[] = SCRATCH "wrong-profile.json";
    write_file(profile, "{\"pathz\": []}");
    check_refusal(SINEW("review", clean, "--profile", profile), "pathz");
    CHECK_EQUAL(count_of(ran.err, "wrong-profile.json"), 1);
    write_file(profile, "{}");
    check_refusal(SINEW("review", clean, "--profile", profile, "--also", profile), "overwrite the input");
    mkdir(SCRATCH "no-models", 0700);
    check_refusal(SINEW("review", SCRATCH "no-models"), "holds no .gltf");
}

static void a_scene_that_only_some_files_lack_is_a_finding(void) {
    static const char no_scenes[] = DATA "ease-meshopt.gltf";
    CHECK_EQUAL(SINEW("review", clean, no_scenes, "--scene", "0"), 1);
    check_contains(ran.out, "no scene \"0\"; the file has none");
}

static void the_arm_has_only_the_note_on_its_two_pointers(void) {
    check_success(SINEW("review", MODELS "arm.glb"));
    check_contains(ran.out, "review passed, 1 note\n");
    check_contains(ran.out, "\nNotes\n");
    check_contains(ran.out, "INCOMPLETE_EXTENSION_SUPPORT (target pass, 2 times)");
}

static void a_missing_path_does_not_stop_the_others(void) {
    CHECK_EQUAL(SINEW("review", absent, clean, "--format", "json"), 2);
    check_contains(ran.err, "absent.glb");
    check_json("/files/0/path", "\"" CLEAN "\"");

    static const char report[] = SCRATCH "earlier.md";
    write_file(report, "earlier");
    check_refusal(SINEW("review", absent, "-o", report), "absent.glb");
    char *earlier = read_file(report);
    CHECK_STRING(earlier, "earlier");
    free(earlier);
}

static void a_folder_is_walked_once_and_in_order(void) {
    mkdir(TREE, 0700);
    mkdir(TREE "/b", 0700);
    unlink(TREE "/b/up");
    CHECK_EQUAL(symlink("..", TREE "/b/up"), 0);
    char *model = read_file(CLEAN);
    write_file(TREE "/c.vrma", model);
    write_file(TREE "/b/in side.GLTF", model);
    write_file(TREE "/a.glb", "damaged");
    write_file(TREE "/._a.glb", "attributes");
    write_file(TREE "/notes.txt", model);
    free(model);
    CHECK_EQUAL(SINEW("review", tree, "--format", "json"), 1);
    check_json("/files/0/path", "\"" TREE "/a.glb\"");
    check_json("/files/0/failed", "true");
    check_json("/files/1/path", "\"" TREE "/b/in side.GLTF\"");
    check_json("/files/2/path", "\"" TREE "/c.vrma\"");
    check_json("/files/3", "absent");
    CHECK_EQUAL(SINEW("review", tree, "--format", "sarif"), 1);
    check_contains(ran.out, "/b/in%20side.GLTF");
    static const char inside[] = TREE "/c.vrma";
    check_refusal(SINEW("review", tree, "-o", inside), "would overwrite");
}

static void explain_takes_any_case(void) {
    check_success(SINEW("explain", "loop_seam"));
    check_contains(ran.out, "LOOP_SEAM: error");
    check_refusal(SINEW("explain", "LOOP_SEEM"), "LOOP_SEAM");
    check_success(SINEW("explain"));
    check_contains(ran.out, "POINTER_OVERLAP");
    check_contains(ran.out, "bevy");
}

static void no_name_becomes_markup_in_a_page(void) {
    static const char path[] = SCRATCH "script.gltf";
    write_file(path, "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"</script><marquee>\"}]}");
    check_success(SINEW("review", path, "--format=html"));
    check_contains(ran.out, "\\u003c/script>\\u003cmarquee>");
    CHECK_EQUAL(count_of(ran.out, "<marquee"), 0);
}

static void a_result_of_sarif_points_at_its_rule(void) {
    static const char other[] = DATA "review/half-turn-step.gltf";
    check_success(SINEW("review", outside, other, "--format=sarif"));
    check_json("/runs/0/results/1/ruleId", "\"ROTATION_DIRECTION_AMBIGUOUS\"");
    check_json("/runs/0/results/1/ruleIndex", "1");
    check_json("/runs/0/tool/driver/rules/1/id", "\"ROTATION_DIRECTION_AMBIGUOUS\"");
    check_json("/runs/0/results/1/locations/0/physicalLocation/artifactLocation/index", "1");
}

static void a_folder_as_output_gets_an_index_of_one_file(void) {
    static const char site[] = SCRATCH "site/";
    unlink(SCRATCH "site/index.html");
    check_success(SINEW("review", clean, "--format=html", "-o", site));
    char *index = read_file(SCRATCH "site/index.html");
    check_contains(index, "\"page\":\"1-four-keys.gltf.html\"");
    free(index);
}

static void a_file_that_was_not_read_has_no_counts(void) {
    static const char path[] = SCRATCH "empty.glb";
    write_file(path, "");
    check_success(SINEW("review", path, "--ignore=INVALID_JSON,NOT_GLTF"));
    check_contains(ran.out, "cannot be read that far");
    CHECK_EQUAL(count_of(ran.out, "0 animations"), 0);
}

static void many_animations_get_a_row_each(void) {
    static const char path[] = SCRATCH "many.gltf";
    FILE *file = fopen(path, "wb");
    CHECK(file);
    fputs("{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{}],\"accessors\":[{\"componentType\":5126,\"type\":"
          "\"SCALAR\",\"count\":1},"
          "{\"componentType\":5126,\"type\":\"VEC3\",\"count\":1}],\"animations\":[",
          file);
    static const char *const modes[] = {"", ",\"interpolation\":\"STEP\"", ",\"interpolation\":7"};
    for (int i = 0; i < 103; i++) {
        fprintf(file,
                "%s{\"samplers\":[{\"input\":0,\"output\":1%s}],\"channels\":[{\"sampler\":0,\"target\":{"
                "\"node\":0,\"path\":\"scale\"}}]}",
                i ? "," : "", modes[i % 3]);
    }
    CHECK(fputs("]}", file) >= 0 && fclose(file) == 0);
    CHECK_EQUAL(SINEW("review", path, "--format=markdown"), 1);
    check_contains(ran.out, "| 0 | (no name) | unknown (error) | 1 | none, so LINEAR | 1 |");
    check_contains(ran.out, "| 1 | (no name) | unknown (error) | 1 | STEP | 1 |");
    check_contains(ran.out, "| 98 | (no name) | unknown (error) | 1 | unknown (error) | 1 |");
    check_contains(ran.out, "And 3 more.");
    CHECK_EQUAL(SINEW("review", path, "--format=json"), 1);
    check_json("/files/0/animations/2/channels/0/interpolation/declared", "\"7\"");
}

int main(void) {
    const test_case tests[] = {TEST(json_keeps_the_passes_apart),
                               TEST(the_level_decides_the_verdict),
                               TEST(wrong_calls_name_their_cause),
                               TEST(a_scene_that_only_some_files_lack_is_a_finding),
                               TEST(the_arm_has_only_the_note_on_its_two_pointers),
                               TEST(a_missing_path_does_not_stop_the_others),
                               TEST(a_folder_is_walked_once_and_in_order),
                               TEST(no_name_becomes_markup_in_a_page),
                               TEST(a_result_of_sarif_points_at_its_rule),
                               TEST(a_folder_as_output_gets_an_index_of_one_file),
                               TEST(a_file_that_was_not_read_has_no_counts),
                               TEST(many_animations_get_a_row_each),
                               TEST(explain_takes_any_case)};
    return run_tests_once(tests, COUNT_OF(tests));
}
