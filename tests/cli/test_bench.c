/* sinew bench: what it reports, and never how fast. */
#include "cli/run.h"

static const char slide[] = DATA "slide.gltf";
static const char figure[] = MODELS "figure.glb";

static void properties_are_timed_beside_a_plain_loop(void) {
    check_refusal(SINEW("bench", "properties", slide), "takes no FILE");
    check_refusal(SINEW("bench", "frame"), "needs a FILE");
    check_success(SINEW("bench", "properties"));
    check_number("/instances", 10000);
    CHECK(json_number_at(ran.out, "/ratio") > 0 && json_number_at(ran.out, "/bind_ns_per_op") > 0);
}

static void root_motion_and_events_are_timed_beside_their_plain_cases(void) {
    check_success(SINEW("bench", "root_motion", figure, "--animation=WalkTravel"));
    CHECK(json_number_at(ran.out, "/ratio") > 0);
    check_success(SINEW("bench", "events", figure));
    CHECK(json_number_at(ran.out, "/ratio") > 0);
}

static void skinning_is_timed_by_the_vertex(void) {
    check_success(SINEW("bench", "skin", slide));
    check_number("/instances", 16384);
    check_refusal(SINEW("bench", "skin", slide, "--meshes"), "skinned mesh");
    check_success(SINEW("bench", "skin", figure, "--meshes"));
    CHECK(json_number_at(ran.out, "/instances") != 16384);
    CHECK(json_number_at(ran.out, "/ns_per_op") > 0);
}

static void each_workload_reports_its_work(void) {
    const char *workloads[] = {"load", "sample", "seek", "frame", "single", "blend"};
    for (size_t i = 0; i < 6; i++) {
        check_success(SINEW("bench", workloads[i], slide, "--animation", "Rise,0,0", "--threads", "1"));
        check_contains(json_at(ran.out, "/workload"), workloads[i]);
        check_json("/joints", "2");
        check_json("/instances", i == 0 ? "1" : "1024");
        CHECK(json_number_at(ran.out, "/ns_per_op") > 0);
    }
}

/* Three ranges do not divide the crowd evenly, and a character that was left out fails the run's own check.
 */
static void threads_cover_the_whole_crowd(void) {
    const char *workloads[] = {"sample", "seek", "frame", "single", "blend"};
    for (size_t i = 0; i < 5; i++) {
        check_success(SINEW("bench", workloads[i], slide, "--animation=Ease,Rise", "--threads=3"));
        check_json("/threads", "3");
    }
    check_refusal(SINEW("bench", "load", slide, "--threads=2"), "one thread");
    check_refusal(SINEW("bench", "frame", slide, "--threads=1025"), "at most 1024");
}

static void a_graph_file_is_timed_with_and_without_goals(void) {
    static const char graph[] = MODELS "character.json", without_ik[] = DATA "slide-graph.json";
    check_success(SINEW("bench", "character", figure, "--graph", graph, "--threads=3"));
    check_json("/instances", "1024");
    check_json("/reproducible", "false");
    check_success(SINEW("bench", "character", figure, "--graph", graph, "--goals", "--reproducible"));
    check_json("/reproducible", "true");
    check_refusal(SINEW("bench", "character", figure), "needs --graph");
    check_refusal(SINEW("bench", "blend", figure, "--graph", graph), "only with character");
    check_refusal(SINEW("bench", "character", slide, "--graph", without_ik, "--goals"), "no IK node");
}

static void the_floor_is_timed_for_workloads_with_an_output(void) {
    check_success(SINEW("bench", "frame", slide, "--floor"));
    CHECK(json_number_at(ran.out, "/write_ns_per_op") > 0);
    check_refusal(SINEW("bench", "load", slide, "--floor"), "poses, matrices or vertices");
}

static void without_a_skin_every_node_counts(void) {
    check_success(SINEW("bench", "frame", DATA "same-names.gltf"));
    check_json("/joints", "4");
}

static void what_cannot_run_is_refused(void) {
    check_refusal(SINEW("bench", "frames", slide), "did you mean \"frame\"");
    check_refusal(SINEW("bench", "frame", slide, "--threads=0"), "above 0");
    check_refusal(SINEW("bench", "frame", slide, "--animation=Ease,Run"), "\"Run\"");
}

static void a_crowd_has_a_size_and_a_level_of_detail(void) {
    check_success(SINEW("bench", "blend", figure, "--characters=50", "--detail=100", "--interval=4"));
    check_json("/instances", "50");
    check_json("/resting", "19");
    check_refusal(SINEW("bench", "sample", figure, "--interval=4"), "matrices");
    check_refusal(SINEW("bench", "skin", figure, "--characters=4"), "no crowd");
}

int main(void) {
    const test_case tests[] = {
        TEST(a_crowd_has_a_size_and_a_level_of_detail),
        TEST(properties_are_timed_beside_a_plain_loop),
        TEST(root_motion_and_events_are_timed_beside_their_plain_cases),
        TEST(skinning_is_timed_by_the_vertex),
        TEST(each_workload_reports_its_work),
        TEST(threads_cover_the_whole_crowd),
        TEST(a_graph_file_is_timed_with_and_without_goals),
        TEST(the_floor_is_timed_for_workloads_with_an_output),
        TEST(without_a_skin_every_node_counts),
        TEST(what_cannot_run_is_refused),
    };
    return run_tests_once(tests, COUNT_OF(tests));
}
