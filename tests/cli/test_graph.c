/* sinew sample --graph, and sinew graph. In slide.gltf, Ease has x = 10 (3t^2 - 2t^3) on node 0 for a second,
 * and Rise has y = 10t on node 1 for 0.7 s. */
#include "cli/run.h"

#include <stdlib.h>

static const char slide[] = DATA "slide.gltf";
static const char layers[] = DATA "slide-graph.json";
static const char written[] = SCRATCH "written-graph.json";

static void clips_are_sampled_at_the_time_whatever_their_speed(void) {
    check_success(SINEW("sample", slide, "--graph", layers, "--times=0.5,9", "--format=json"));
    check_json("/animation", "null");
    check_number("/frames/0/nodes/0/translation/0", 0.25 * 5);
    check_number("/frames/0/nodes/1/translation/1", 1.5 * 5);
    check_number("/frames/1/nodes/1/translation/1", 1.5 * 7);
    check_success(
        SINEW("sample", slide, "--graph", layers, "--set=ease=0.5", "--times=0.5", "--format=json"));
    check_number("/frames/0/nodes/0/translation/0", 0.5 * 5);
}

static void a_sync_group_lasts_its_mean_duration(void) {
    write_file(
        written,
        "{\"nodes\": {\"mix\": {\"type\": \"blend1d\", \"children\": [\"a\", \"b\"],"
        "\"parameter\": \"mix\", \"positions\": [0, 2], \"sync\": \"phase\"},"
        "\"a\": {\"type\": \"clip\", \"animation\": 0}, \"b\": {\"type\": \"clip\", \"animation\": 1}}}");
    check_success(SINEW("sample", slide, "--graph", written, "--set=mix=1", "--fps=2", "--format=json"));
    check_number("/frames/2/time", 0.85);
    check_json("/frames/3", "absent");
}

static void a_machine_is_traced_drawn_and_sampled(void) {
    write_file(written,
               "{\"parameters\": {\"go\": \"trigger\"}, \"nodes\": {\"top\": {\"type\": \"layer\", "
               "\"children\": [\"m\", \"shot\"]},"
               "\"m\": {\"type\": \"machine\", \"children\": [\"a\", \"b\"], \"transitions\": [{\"from\": "
               "\"*\", \"to\": \"b\", \"when\": [\"go\"], \"seconds\": 0.5}]},"
               "\"a\": {\"type\": \"clip\", \"animation\": 0}, \"b\": {\"type\": \"clip\", \"animation\": 1},"
               "\"shot\": {\"type\": \"clip\", \"animation\": 1, \"stopped\": true}}}");
    check_success(SINEW("play", slide, "--graph", written, "--step=0.25", "--steps=3", "--at=1:go=true",
                        "--one-shot=2:shot", "--trace", "--format=json"));
    check_json("/events/2", "{\"name\":\"b\",\"kind\":\"enter\",\"step\":1,\"weight\":1}");
    check_json("/steps/0/states", "{\"m\":\"a\"}");
    check_json("/steps/1/states", "{\"m\":\"b\"}");
    check_number("/steps/1/nodes/0/translation/0", 0.5 * 5);
    check_number("/steps/1/nodes/1/translation/1", 0.5 * 2.5);
    check_number("/steps/2/nodes/1/translation/1", 2.5); /* The one-shot hides the machine's 5. */
    check_refusal(SINEW("play", slide, "--graph", written, "--step=1", "--steps=3", "--at=3:go=true"),
                  "after the last step");
    check_refusal(SINEW("play", slide, "--graph", written, "--step=1", "--steps=3", "--at=2:og=true"),
                  "\"og\"");
    check_success(
        SINEW("sample", slide, "--graph", written, "--set=go=true", "--times=0.6,0.25", "--format=json"));
    check_number("/frames/1/nodes/1/translation/1", 0.5 * 2.5);
    check_success(SINEW("graph", slide, written, "--format=dot"));
    check_contains(ran.out, "label=\"any state\"");
    check_contains(ran.out, "label=\"go\\n0.5 s\"");
}

static void pointers_show_as_properties(void) {
    static const char model[] = DATA "pointer-one-weight.gltf";
    write_file(written, "{\"nodes\": {\"a\": {\"type\": \"clip\", \"animation\": 0}}}");
    check_success(SINEW("sample", model, "--graph", written, "--times=0.25", "--format=json"));
    check_json("/frames/0/nodes/0/weights", "[0.5,0.25]");
    check_json("/frames/0/properties", "{\"/nodes/0/weights/1\":[0.25]}");
}

static void another_files_tracks_bind_or_are_reported(void) {
    static const char model[] = SCRATCH "wagon.gltf";
    write_file(model, "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"wagon\"}]}");
    char *other = read_file(slide);
    write_file(SCRATCH "slide-copy.gltf", other);
    free(other);
#define FOREIGN \
    "\"nodes\": {\"a\": {\"type\": \"clip\", \"file\": \"slide-copy.gltf\", \"animation\": \"Ease\"}}"
    write_file(written, "{" FOREIGN "}");
    check_refusal(SINEW("graph", model, written), "nothing in the rig matches");
    check_contains(ran.err, "(at /nodes/a/file)");
    write_file(written, "{\"retarget\": {\"rename\": {\"cariage\": \"wagon\"}}," FOREIGN "}");
    check_refusal(SINEW("graph", model, written), "did you mean \"carriage\"? (at /retarget/rename/cariage)");
    write_file(written,
               "{\"retarget\": {\"rename\": {\"carriage\": 0}, \"keep_lengths\": true}," FOREIGN "}");
    check_success(SINEW("sample", model, "--graph", written, "--times=0.5", "--format=json"));
    check_number("/frames/0/nodes/0/translation/0", 5);
    check_success(SINEW("graph", model, written));
    check_json("/retarget", "{\"rename\":{\"carriage\":\"wagon\"},\"keep_lengths\":true}");
    check_json("/nodes/a/animation", "\"Ease\"");
    write_file(written,
               "{\"nodes\": {\"a\": {\"type\": \"clip\", \"file\": \"wagon.gltf\", \"animation\": 0}}}");
    check_refusal(SINEW("graph", slide, written), "there is no animation 0; the file has 0");
}

static void the_drawing_has_weights_and_keeps_names_as_text(void) {
    check_success(SINEW("graph", slide, layers, "--format=dot", "--set=ease=0.125"));
    check_contains(ran.out, "ease\\nclip Ease\\nweight 0.125, effective 0.125\"");
    check_contains(ran.out, "label=\"<b>\\\"more\\\" \\\\N &amp;lt;\\\\u001b\\n");
    CHECK_EQUAL(count_of(ran.out, " -> "), 4);
}

static void wrong_calls_are_refused(void) {
    check_refusal(SINEW("sample", slide, "-g", layers, "-t", "0", "--set=eaze=1"), "did you mean \"ease\"");
    check_refusal(SINEW("sample", slide, "-g", layers, "-t", "0", "--set=ease=-1"),
                  "\"ease\" cannot be negative");
    check_refusal(SINEW("sample", slide, "-g", layers, "-t", "0", "--set=ease=nan"), "finite");
    check_refusal(SINEW("sample", slide, "-g", layers, "-t", "0", "-a", "0"), "not both");
    check_refusal(SINEW("sample", slide, "-t", "0", "--set=ease=1"), "needs --graph");
    write_file(written, "{\"nodes\": {\"a\": {\"type\": \"clip\", \"animation\": 0}}}");
    check_refusal(SINEW("sample", slide, "-g", written, "-t", "0", "-o", written), "overwrite");
}

int main(void) {
    const test_case tests[] = {
        TEST(clips_are_sampled_at_the_time_whatever_their_speed),
        TEST(a_sync_group_lasts_its_mean_duration),
        TEST(a_machine_is_traced_drawn_and_sampled),
        TEST(pointers_show_as_properties),
        TEST(another_files_tracks_bind_or_are_reported),
        TEST(the_drawing_has_weights_and_keeps_names_as_text),
        TEST(wrong_calls_are_refused),
    };
    return run_tests_once(tests, COUNT_OF(tests));
}
