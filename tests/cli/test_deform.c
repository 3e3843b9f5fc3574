/* sinew deform. The model has a unit square in every mode under a hidden parent, and a mirrored strip. */
#include "cli/run.h"

#include <string.h>

static const char modes[] = DATA "modes.gltf";

static void obj_has_the_elements_of_every_mode(void) {
    check_success(SINEW("deform", modes));
    check_contains(ran.out, "g all_modes__n_node0_primitive0_hidden\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\n"
                            "p 1\np 2\np 3\np 4\ng ");
    check_contains(ran.out, "0\nl 5 6\nl 7 8\ng ");
    check_contains(ran.out, "0\nl 9 10\nl 10 11\nl 11 12\nl 12 9\ng ");
    check_contains(ran.out, "0\nl 13 14\nl 14 15\nl 15 16\ng ");
    check_contains(ran.out, "0\nf 17 18 19\ng ");
    check_contains(ran.out, "0\nf 21 22 23\nf 22 24 23\ng ");
    check_contains(ran.out, "0\nf 26 27 25\nf 27 28 25\ng mirror_node3_primitive0\n");
    check_contains(ran.out, "1\nf 29//1 31//3 30//2\nf 30//2 31//3 32//4\n");
    CHECK(!strstr(ran.out, "offstage"));
}

static void json_follows_the_animation(void) {
    check_success(SINEW("deform", modes, "--format=json", "--animation=0", "--time=0.5"));
    check_json("/primitives/0/positions", "[0,0,2,1,0,2,0,1,2,1,1,2]");
    check_json("/primitives/0/normals", "[]");
    check_json("/primitives/0/visible", "false");
    check_json("/primitives/7/visible", "true");
    check_number("/primitives/7/positions/3", -1);
    check_number("/primitives/7/normals/2", 1);
    check_json("/primitives/8", "absent");
    check_success(SINEW("deform", modes, "--format=json", "--animation=0", "--time=1"));
    check_json("/primitives/0/visible", "true");
    check_success(SINEW("deform", modes, "--format=json", "--time=1"));
    check_number("/primitives/0/positions/2", 0);
    check_contains(ran.err, "rest pose");
}

static void a_graph_poses_the_mesh(void) {
    const char *graph = SCRATCH "deform-graph.json";
    write_file(graph, "{\"nodes\": {\"a\": {\"type\": \"clip\", \"animation\": 0, \"range\": [0.25, 1]}}}");
    check_success(SINEW("deform", modes, "--format=json", "--graph", graph, "--time=0.25"));
    check_json("/primitives/0/positions", "[0,0,2,1,0,2,0,1,2,1,1,2]");
}

static void an_unavailable_mesh_stops_deform_alone(void) {
    const char *path = SCRATCH "unavailable.gltf";
    write_file(path, "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],"
                     "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":4}}]}]}");
    check_refusal(SINEW("deform", path, "-q"), "mesh 0 is unavailable: there is no accessor 4");
    check_refusal(SINEW("deform", modes, "--time=soon"), "soon");
    check_success(SINEW("sample", path, "--times=0"));
    check_success(SINEW("inspect", path, "--format=json"));
    check_json("/meshes/0/available", "false");
}

static void inspect_names_the_morph_targets(void) {
    check_success(SINEW("inspect", modes));
    check_contains(ran.out, "[0] lift\n");
    check_success(SINEW("inspect", modes, "--format=json"));
    check_json("/meshes/0/vertices", "28");
    check_json("/meshes/1/target_names", "[\"lift\"]");
}

int main(void) {
    const test_case tests[] = {TEST(obj_has_the_elements_of_every_mode), TEST(json_follows_the_animation),
                               TEST(a_graph_poses_the_mesh), TEST(an_unavailable_mesh_stops_deform_alone),
                               TEST(inspect_names_the_morph_targets)};
    return run_tests_once(tests, COUNT_OF(tests));
}
