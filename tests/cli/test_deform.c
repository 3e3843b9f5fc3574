/* sinew deform. The model has a unit square in every mode under a hidden parent, and a mirrored strip. */
#include "cli/run.h"

#include <string.h>

static const char modes[] = DATA "modes.gltf";

static void obj_has_the_elements_of_every_mode(void **state) {
    (void)state;
    expect_success(SINEW("deform", modes));
    expect_contains(ran.out, "g all_modes__n_node0_primitive0_hidden\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\n"
                             "p 1\np 2\np 3\np 4\ng ");
    expect_contains(ran.out, "0\nl 5 6\nl 7 8\ng ");
    expect_contains(ran.out, "0\nl 9 10\nl 10 11\nl 11 12\nl 12 9\ng ");
    expect_contains(ran.out, "0\nl 13 14\nl 14 15\nl 15 16\ng ");
    expect_contains(ran.out, "0\nf 17 18 19\ng ");
    expect_contains(ran.out, "0\nf 21 22 23\nf 22 24 23\ng ");
    expect_contains(ran.out, "0\nf 26 27 25\nf 27 28 25\ng mirror_node3_primitive0\n");
    expect_contains(ran.out, "1\nf 29//1 31//3 30//2\nf 30//2 31//3 32//4\n");
    assert_null(strstr(ran.out, "offstage"));
}

static void json_follows_the_animation(void **state) {
    (void)state;
    expect_success(SINEW("deform", modes, "--format=json", "--animation=0", "--time=0.5"));
    expect_json("/primitives/0/positions", "[0,0,2,1,0,2,0,1,2,1,1,2]");
    expect_json("/primitives/0/normals", "[]");
    expect_json("/primitives/0/visible", "false");
    expect_json("/primitives/7/visible", "true");
    expect_number("/primitives/7/positions/3", -1);
    expect_number("/primitives/7/normals/2", 1);
    expect_json("/primitives/8", "absent");
    expect_success(SINEW("deform", modes, "--format=json", "--animation=0", "--time=1"));
    expect_json("/primitives/0/visible", "true");
    expect_success(SINEW("deform", modes, "--format=json", "--time=1"));
    expect_number("/primitives/0/positions/2", 0);
    expect_contains(ran.err, "rest pose");
}

static void an_unavailable_mesh_stops_deform_alone(void **state) {
    (void)state;
    const char *path = SCRATCH "unavailable.gltf";
    write_file(path, "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],"
                     "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":4}}]}]}");
    expect_refusal(SINEW("deform", path, "-q"), "mesh 0 is unavailable: there is no accessor 4");
    expect_refusal(SINEW("deform", modes, "--time=soon"), "soon");
    expect_success(SINEW("sample", path, "--times=0"));
    expect_success(SINEW("inspect", path, "--format=json"));
    expect_json("/meshes/0/available", "false");
}

static void inspect_names_the_morph_targets(void **state) {
    (void)state;
    expect_success(SINEW("inspect", modes));
    expect_contains(ran.out, "[0] lift\n");
    expect_success(SINEW("inspect", modes, "--format=json"));
    expect_json("/meshes/0/vertices", "28");
    expect_json("/meshes/1/target_names", "[\"lift\"]");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(obj_has_the_elements_of_every_mode),
                                       cmocka_unit_test(json_follows_the_animation),
                                       cmocka_unit_test(an_unavailable_mesh_stops_deform_alone),
                                       cmocka_unit_test(inspect_names_the_morph_targets)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
