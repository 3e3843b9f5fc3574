/* sinew bench: what it reports, and never how fast. */
#include "cli/run.h"

static const char slide[] = DATA "slide.gltf";

static void properties_are_timed_beside_a_plain_loop(void **state) {
    (void)state;
    expect_refusal(SINEW("bench", "properties", slide), "takes no FILE");
    expect_refusal(SINEW("bench", "frame"), "needs a FILE");
    expect_success(SINEW("bench", "properties"));
    expect_number("/instances", 10000);
    assert_true(json_number_at(ran.out, "/ratio") > 0 && json_number_at(ran.out, "/bind_ns_per_op") > 0);
}

static void skinning_is_timed_by_the_vertex(void **state) {
    (void)state;
    expect_success(SINEW("bench", "skin", slide));
    expect_number("/instances", 16384);
    assert_true(json_number_at(ran.out, "/ns_per_op") > 0);
}

static void each_workload_reports_its_work(void **state) {
    (void)state;
    const char *workloads[] = {"load", "sample", "seek", "frame", "single", "blend"};
    for (size_t i = 0; i < 6; i++) {
        expect_success(SINEW("bench", workloads[i], slide, "--animation", "Rise,0,0", "--threads", "1"));
        expect_contains(json_at(ran.out, "/workload"), workloads[i]);
        expect_json("/joints", "2");
        expect_json("/instances", i == 0 ? "1" : "1024");
        assert_true(json_number_at(ran.out, "/ns_per_op") > 0);
    }
}

/* Three ranges do not divide the crowd evenly, and a character that was left out fails the run's own check.
 */
static void threads_cover_the_whole_crowd(void **state) {
    (void)state;
    const char *workloads[] = {"sample", "seek", "frame", "single", "blend"};
    for (size_t i = 0; i < 5; i++) {
        expect_success(SINEW("bench", workloads[i], slide, "--animation=Ease,Rise", "--threads=3"));
        expect_json("/threads", "3");
    }
    expect_refusal(SINEW("bench", "load", slide, "--threads=2"), "one thread");
    expect_refusal(SINEW("bench", "frame", slide, "--threads=1025"), "at most 1024");
}

static void the_floor_is_timed_for_workloads_with_an_output(void **state) {
    (void)state;
    expect_success(SINEW("bench", "frame", slide, "--floor"));
    assert_true(json_number_at(ran.out, "/write_ns_per_op") > 0);
    expect_refusal(SINEW("bench", "load", slide, "--floor"), "poses, matrices or vertices");
}

static void without_a_skin_every_node_counts(void **state) {
    (void)state;
    expect_success(SINEW("bench", "frame", DATA "same-names.gltf"));
    expect_json("/joints", "4");
}

static void what_cannot_run_is_refused(void **state) {
    (void)state;
    expect_refusal(SINEW("bench", "frames", slide), "did you mean \"frame\"");
    expect_refusal(SINEW("bench", "frame", slide, "--threads=0"), "above 0");
    expect_refusal(SINEW("bench", "frame", slide, "--animation=Ease,Run"), "\"Run\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(properties_are_timed_beside_a_plain_loop),
        cmocka_unit_test(skinning_is_timed_by_the_vertex),
        cmocka_unit_test(each_workload_reports_its_work),
        cmocka_unit_test(threads_cover_the_whole_crowd),
        cmocka_unit_test(the_floor_is_timed_for_workloads_with_an_output),
        cmocka_unit_test(without_a_skin_every_node_counts),
        cmocka_unit_test(what_cannot_run_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
