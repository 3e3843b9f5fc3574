/* The retarget verb, and the bones that inspect shows. The figure is a humanoid, and the arm is none. */
#include "cli/run.h"

static const char figure[] = MODELS "figure.glb", arm[] = MODELS "arm.glb";
static const char result[] = SCRATCH "retargeted.glb", map[] = SCRATCH "retarget-map.json";

static void inspect_shows_the_bones(void) {
    check_success(SINEW("inspect", figure, "--format", "json"));
    check_number("/humanoid/hips", 1);
    check_number("/humanoid/leftLowerArm", 6);
    check_success(SINEW("inspect", figure));
    check_contains(ran.out, "\nHumanoid\n");
    check_success(SINEW("inspect", arm, "--format", "json"));
    check_json("/humanoid", "null");
}

static void clips_are_added_under_free_names(void) {
    check_success(SINEW("retarget", figure, figure, "-o", result, "-a", "Walk", "-a", "0", "--plant-feet"));
    check_contains(ran.out, "Added \"Idle_2\", under a name that is free");
    check_contains(ran.out, "Added \"Walk_2\"");
    CHECK_EQUAL(count_of(ran.out, "Added"), 2);
    check_success(SINEW("review", result));
    check_refusal(SINEW("retarget", figure, figure, "-o", result, "-a", "Wlak"), "did you mean \"Walk\"");
    check_refusal(SINEW("retarget", figure, result, "-o", result), "would overwrite the input");
    check_refusal(SINEW("retarget", figure, figure, "-o", result, "--map", "absent.json"), "absent.json");
}

static void an_earlier_vrm_result_is_replaced(void) {
    static const char avatar[] = SCRATCH "retargeted.vrm";
    write_file(avatar, "an earlier result");
    check_success(SINEW("retarget", figure, figure, "-o", avatar, "-a", "Walk"));
    check_refusal(SINEW("inspect", figure, "-o", avatar), "would overwrite a model");
}

static void a_refusal_gives_a_map_that_works(void) {
    remove(result);
    CHECK_EQUAL(SINEW("retarget", arm, arm, "-o", result), 2);
    check_contains(ran.err, "found no humanoid in the source: it lacks leftUpperLeg");
    check_json("/source/hips", "null");
    check_json("/joints/Turret", "\"Turret\"");
    CHECK(remove(result) != 0);
    write_file(map, ran.out);
    check_success(SINEW("retarget", arm, arm, "-o", result, "--map", map));
    check_refusal(SINEW("retarget", arm, arm, "-o", result, "--map", map, "--plant-feet"), "two humanoids");
}

static void a_graph_file_can_ask_for_it(void) {
    static const char graph[] = SCRATCH "retarget-graph.json";
    CHECK_EQUAL(run_script("sinew edit " MODELS "figure.glb -o " SCRATCH "plain.gltf\n"
                           "sed 's/\"Left/\"L_/; s/\"Right/\"R_/; s/\"Root/\"root/' " SCRATCH
                           "plain.gltf >" SCRATCH "renamed.gltf"),
                0);
#define TRAVEL \
    "\"nodes\": {\"a\": {\"type\": \"clip\", \"file\": \"renamed.gltf\", \"animation\": \"WalkTravel\"}}}"
    write_file(graph, "{\"retarget\": {\"humanoid\": true}, " TRAVEL);
    check_success(SINEW("graph", figure, graph));
    CHECK(!strstr(ran.err, "TRACKS_UNBOUND"));
    check_json("/retarget", "{\"humanoid\":true,\"plant_feet\":false}");
    check_refusal(SINEW("graph", arm, graph), "found no humanoid in the target");
    check_contains(ran.err, "(at /nodes/a/file)");
    write_file(graph, "{" TRAVEL);
    check_success(SINEW("graph", figure, graph));
    check_contains(ran.err, "TRACKS_UNBOUND");
    write_file(graph, "{\"retarget\": {\"plant_feet\": true}, " TRAVEL);
    check_refusal(SINEW("graph", figure, graph), "needs \"humanoid\"");
}

static void write_mapped_graph(const char *settings) {
    char text[256];
    snprintf(text, sizeof text,
             "{\"retarget\": {%s}, \"nodes\": {\"a\": {\"type\": \"clip\", \"file\": \"arm.glb\", "
             "\"animation\": 0}}}",
             settings);
    write_file(SCRATCH "mapped/graph.json", text);
}

/* The arm is no humanoid, so only a map lets it play. */
static void a_graph_file_can_name_a_map(void) {
    static const char graph[] = SCRATCH "mapped/graph.json", near_map[] = SCRATCH "mapped/map.json";
    check_success(run_script("mkdir -p " SCRATCH "mapped; cp " MODELS "arm.glb " SCRATCH "mapped"));
    write_file(near_map, "{\"joints\": {\"Turret\": \"Turret\"}}");
    write_file(map, "{\"joints\": {\"Turret\": \"Turet\"}}");
    write_mapped_graph("\"humanoid\": true");
    check_refusal(SINEW("graph", arm, graph), "found no humanoid");
    write_mapped_graph("\"humanoid\": true, \"map\": \"map.json\"");
    check_success(SINEW("graph", arm, graph));
    check_json("/retarget/map", "\"map.json\"");
    check_refusal(SINEW("graph", arm, graph, "-o", near_map), "would overwrite the input");
    write_mapped_graph("\"humanoid\": true, \"map\": \"../retarget-map.json\"");
    check_refusal(SINEW("graph", arm, graph), "outside the folders of the graph and the model");
    check_contains(ran.err, "(at /retarget/map)");
    check_refusal(SINEW("graph", arm, graph, "--root", SCRATCH), "did you mean \"Turret\"");
    check_contains(ran.err, "(at /retarget/map)");
    write_mapped_graph("\"humanoid\": true, \"map\": \"absent.json\"");
    check_refusal(SINEW("graph", arm, graph), "absent.json");
    write_mapped_graph("\"map\": \"map.json\"");
    check_refusal(SINEW("graph", arm, graph), "\"map\" needs \"humanoid\"");
}

int main(void) {
    static const test_case tests[] = {
        TEST(inspect_shows_the_bones),           TEST(clips_are_added_under_free_names),
        TEST(an_earlier_vrm_result_is_replaced), TEST(a_refusal_gives_a_map_that_works),
        TEST(a_graph_file_can_ask_for_it),       TEST(a_graph_file_can_name_a_map)};
    return run_tests_once(tests, COUNT_OF(tests));
}
