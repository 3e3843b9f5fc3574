/* sinew sample. The expected values follow from the specification's formulas and the keys in data/. */
#include "cli/run.h"

static const char slide[] = DATA "slide.gltf";
static const char pointers[] = DATA "pointers.gltf";

static void a_cubic_is_a_curve_between_its_keys(void) {
    check_success(SINEW("sample", slide, "--times", "-1,0.25,2", "--format", "json"));
    check_contains(ran.err, "first of 3 animations");
    check_json("/name", "\"Ease\"");
    check_number("/frames/0/time", -1);
    check_number("/frames/0/nodes/0/translation/0", 0);
    check_number("/frames/1/nodes/0/translation/0", 1.5625); /* 10 * (3u^2 - 2u^3) */
    check_number("/frames/1/nodes/1/matrix/12", 1.5625);
    check_number("/frames/2/nodes/0/translation/0", 10);
    check_json("/frames/0/nodes/0/weights", "absent");
    check_json("/frames/0/properties", "{}");
}

static void a_rate_includes_both_ends_once(void) {
    check_success(SINEW("sample", slide, "--animation=Rise", "--fps=10", "--format=json"));
    check_json("/frames/7/time", "0.7");
    check_json("/frames/8", "absent");
    check_success(SINEW("sample", slide, "--animation=1", "--fps=4", "--format=json"));
    check_number("/frames/2/nodes/1/translation/1", 5);
    check_number("/frames/3/time", 0.7);
    check_number("/frames/3/nodes/1/translation/1", 7);
    check_json("/frames/4", "absent");
}

static void all_animations_play_together(void) {
    check_success(SINEW("sample", slide, "--all-animations", "--times=0.5", "--format=json"));
    check_number("/frames/0/nodes/1/matrix/12", 5);
    check_number("/frames/0/nodes/1/matrix/13", 5);
    check_contains(ran.err, "unavailable animations: 1 of 3");
    check_refusal(SINEW("sample", slide, "--animation=Backwards", "--times=0"), "/animations/2");
}

static void a_name_wins_over_an_index(void) {
    check_success(SINEW("sample", slide, "--times=0", "--node=0", "--node=1", "--node=2", "--format=json"));
    check_json("/frames/0/nodes/0/node", "2");
    check_json("/frames/0/nodes/1/name", "\"=lift,\\\"\\u001b[2J\"");
    check_json("/frames/0/nodes/2", "absent");
    const char *twins = DATA "same-names.gltf";
    check_success(SINEW("sample", twins, "--times=0", "--node=Wheel"));
    check_contains(ran.err, "2 nodes are named \"Wheel\"; using the first, node 1");
}

static void pointers_show_as_properties(void) {
    check_success(SINEW("sample", pointers, "--times=0.5", "--format=json"));
    check_number("/frames/0/properties/~1materials~10~1pbrMetallicRoughness~1baseColorFactor/3", 0.75);
    check_json("/frames/0/properties/~1nodes~10~1extensions~1KHR_node_visibility~1visible", "false");
    check_json("/frames/0/properties/~1nodes~10~1rotation", "absent");
    check_number("/frames/0/nodes/0/rotation/2", 0.5); /* Half of 120 degrees. */
    const char *one_weight = DATA "pointer-one-weight.gltf";
    check_success(SINEW("sample", one_weight, "--times=0.25", "--format=json"));
    check_number("/frames/0/properties/~1nodes~10~1weights~11/0", 0.25);
    check_number("/frames/0/nodes/0/weights/1", 0.25);
}

static void csv_is_rectangular_and_names_stay_text(void) {
    check_success(SINEW("sample", slide, "--times=1", "--node=1"));
    CHECK_STRING(ran.out, "time,node,name,tx,ty,tz,rx,ry,rz,rw,sx,sy,sz,world_x,world_y,world_z\n"
                          "1,1,\"'=lift,\"\"\\u001b[2J\",0,0,0,0,0,0,1,1,1,1,10,0,0\n");
    check_success(SINEW("sample", pointers, "--times=0"));
    check_contains(ran.out, "world_z,property,value_0,value_1,value_2,value_3\n");
    check_contains(ran.out, "baseColorFactor,1,0,0,1\n");
    CHECK_EQUAL(count_of(ran.out, "\n"), 5);
    CHECK_EQUAL(count_of(ran.out, ","), 5 * 20);
}

static void a_file_without_animation_gives_its_rest_pose(void) {
    const char *path = SCRATCH "still.gltf";
    write_file(path, "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"translation\":[1,2,3]}]}");
    check_success(SINEW("sample", path, "--fps=30", "--format=json"));
    check_contains(ran.err, "rest pose");
    check_json("/frames/0/nodes/0/translation", "[1,2,3]");
    check_json("/frames/1", "absent");
    check_refusal(SINEW("bench", "frame", path), "no animation");
}

/* The flap's last key, at 2.5 s, is 60 degrees about Y. */
static void degrees_at_the_end(void) {
    static const char flap[] = DATA "four-keys.gltf";
    check_success(SINEW("sample", flap, "--times", "end", "--degrees", "--format=json"));
    check_json("/frames/0/time", "2.5");
    check_json("/frames/0/nodes/0/degrees", "[0,60,0]");
    check_success(SINEW("sample", slide, "-a", "Rise", "--times", "0,end", "--degrees", "-n", "carriage"));
    check_contains(ran.out, "world_z,degrees_x,degrees_y,degrees_z\n");
    check_contains(ran.out, "\n0.7,0,carriage,0,0,0,0,0,0,1,1,1,1,0,0,0,0,0,0\n");
}

int main(void) {
    const test_case tests[] = {
        TEST(a_cubic_is_a_curve_between_its_keys),
        TEST(a_rate_includes_both_ends_once),
        TEST(degrees_at_the_end),
        TEST(all_animations_play_together),
        TEST(a_name_wins_over_an_index),
        TEST(pointers_show_as_properties),
        TEST(csv_is_rectangular_and_names_stay_text),
        TEST(a_file_without_animation_gives_its_rest_pose),
    };
    return run_tests_once(tests, COUNT_OF(tests));
}
