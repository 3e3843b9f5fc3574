/* sinew sample. The expected values follow from the specification's formulas and the keys in data/. */
#include "cli/run.h"

static const char slide[] = DATA "slide.gltf";
static const char pointers[] = DATA "pointers.gltf";

static void a_cubic_is_a_curve_between_its_keys(void **state) {
    (void)state;
    expect_success(SINEW("sample", slide, "--times", "-1,0.25,2", "--format", "json"));
    expect_contains(ran.err, "first of 3 animations");
    expect_json("/name", "\"Ease\"");
    expect_number("/frames/0/time", -1);
    expect_number("/frames/0/nodes/0/translation/0", 0);
    expect_number("/frames/1/nodes/0/translation/0", 1.5625); /* 10 * (3u^2 - 2u^3) */
    expect_number("/frames/1/nodes/1/matrix/12", 1.5625);
    expect_number("/frames/2/nodes/0/translation/0", 10);
    expect_json("/frames/0/nodes/0/weights", "absent");
    expect_json("/frames/0/properties", "{}");
}

static void a_rate_includes_both_ends_once(void **state) {
    (void)state;
    expect_success(SINEW("sample", slide, "--animation=Rise", "--fps=10", "--format=json"));
    expect_json("/frames/7/time", "0.7");
    expect_json("/frames/8", "absent");
    expect_success(SINEW("sample", slide, "--animation=1", "--fps=4", "--format=json"));
    expect_number("/frames/2/nodes/1/translation/1", 5);
    expect_number("/frames/3/time", 0.7);
    expect_number("/frames/3/nodes/1/translation/1", 7);
    expect_json("/frames/4", "absent");
}

static void all_animations_play_together(void **state) {
    (void)state;
    expect_success(SINEW("sample", slide, "--all-animations", "--times=0.5", "--format=json"));
    expect_number("/frames/0/nodes/1/matrix/12", 5);
    expect_number("/frames/0/nodes/1/matrix/13", 5);
    expect_contains(ran.err, "unavailable animations: 1 of 3");
    expect_refusal(SINEW("sample", slide, "--animation=Backwards", "--times=0"), "/animations/2");
}

static void a_name_wins_over_an_index(void **state) {
    (void)state;
    expect_success(SINEW("sample", slide, "--times=0", "--node=0", "--node=1", "--node=2", "--format=json"));
    expect_json("/frames/0/nodes/0/node", "2");
    expect_json("/frames/0/nodes/1/name", "\"=lift,\\\"\\u001b[2J\"");
    expect_json("/frames/0/nodes/2", "absent");
    const char *twins = DATA "same-names.gltf";
    expect_success(SINEW("sample", twins, "--times=0", "--node=Wheel"));
    expect_contains(ran.err, "2 nodes are named \"Wheel\"; using the first, node 1");
}

static void pointers_show_as_properties(void **state) {
    (void)state;
    expect_success(SINEW("sample", pointers, "--times=0.5", "--format=json"));
    expect_number("/frames/0/properties/~1materials~10~1pbrMetallicRoughness~1baseColorFactor/3", 0.75);
    expect_json("/frames/0/properties/~1nodes~10~1extensions~1KHR_node_visibility~1visible", "false");
    expect_json("/frames/0/properties/~1nodes~10~1rotation", "absent");
    expect_number("/frames/0/nodes/0/rotation/2", 0.5); /* Half of 120 degrees. */
    const char *one_weight = DATA "pointer-one-weight.gltf";
    expect_success(SINEW("sample", one_weight, "--times=0.25", "--format=json"));
    expect_number("/frames/0/properties/~1nodes~10~1weights~11/0", 0.25);
    expect_number("/frames/0/nodes/0/weights/1", 0.25);
}

static void csv_is_rectangular_and_names_stay_text(void **state) {
    (void)state;
    expect_success(SINEW("sample", slide, "--times=1", "--node=1"));
    assert_string_equal(ran.out, "time,node,name,tx,ty,tz,rx,ry,rz,rw,sx,sy,sz,world_x,world_y,world_z\n"
                                 "1,1,\"'=lift,\"\"\\u001b[2J\",0,0,0,0,0,0,1,1,1,1,10,0,0\n");
    expect_success(SINEW("sample", pointers, "--times=0"));
    expect_contains(ran.out, "world_z,property,value_0,value_1,value_2,value_3\n");
    expect_contains(ran.out, "baseColorFactor,1,0,0,1\n");
    assert_int_equal(count_of(ran.out, "\n"), 5);
    assert_int_equal(count_of(ran.out, ","), 5 * 20);
}

static void a_file_without_animation_gives_its_rest_pose(void **state) {
    (void)state;
    const char *path = SCRATCH "still.gltf";
    write_file(path, "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"translation\":[1,2,3]}]}");
    expect_success(SINEW("sample", path, "--fps=30", "--format=json"));
    expect_contains(ran.err, "rest pose");
    expect_json("/frames/0/nodes/0/translation", "[1,2,3]");
    expect_json("/frames/1", "absent");
    expect_refusal(SINEW("bench", "frame", path), "no animation");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cubic_is_a_curve_between_its_keys),
        cmocka_unit_test(a_rate_includes_both_ends_once),
        cmocka_unit_test(all_animations_play_together),
        cmocka_unit_test(a_name_wins_over_an_index),
        cmocka_unit_test(pointers_show_as_properties),
        cmocka_unit_test(csv_is_rectangular_and_names_stay_text),
        cmocka_unit_test(a_file_without_animation_gives_its_rest_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
