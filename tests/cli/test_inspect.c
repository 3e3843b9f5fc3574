/* sinew inspect. */
#include "cli/run.h"

#include <stdio.h>
#include <string.h>

static const char slide[] = DATA "slide.gltf";

static void json_holds_clips_nodes_and_skins(void) {
    check_success(SINEW("inspect", slide, "--format=json"));
    check_json("/version", "1");
    check_json("/animations/1/channels/0/last", "0.7");
    check_json(
        "/animations/0/channels/0",
        "{\"node\":0,\"name\":\"carriage\",\"path\":\"translation\",\"pointer\":\"/nodes/0/translation\","
        "\"interpolation\":\"CUBICSPLINE\",\"keys\":2,\"first\":0,\"last\":1}");
    check_json("/animations/2/available", "false");
    check_json("/nodes/0/parent", "null");
    check_json("/nodes/0/children", "[1]");
    check_json("/nodes/2/scale", "[2,2,2]");
    check_json("/skins/0/joints/0", "{\"node\":0,\"name\":\"carriage\"}");
}

static void text_is_aligned_and_safe_for_a_terminal(void) {
    check_success(SINEW("inspect", slide));
    check_contains(ran.out, "3 animations, 3 nodes, 1 skin\n");
    check_contains(ran.out, "  node  name      path         keys  keys span  interpolation\n"
                            "     0  carriage  translation     2  0 to 1 s   CUBICSPLINE\n");
    check_contains(ran.out, "     1    =lift,\"\\u001b[2J\n");
    check_contains(ran.out, "unavailable");
    CHECK(!strchr(ran.out, '\x1b'));
    check_success(SINEW("inspect", slide, "--animation=Rise"));
    CHECK(!strstr(ran.out, "Ease"));
    check_success(SINEW("inspect", DATA "pointer-one-weight.gltf"));
    check_contains(ran.out, "/nodes/0/weights/1");
    check_contains(ran.out, "2 morph targets");
}

static void a_deep_chain_takes_linear_room(void) {
    const char *path = SCRATCH "chain.gltf";
    const unsigned count = 50000;
    FILE *stream = fopen(path, "w");
    CHECK(stream);
    fputs("{\"asset\":{\"version\":\"2.0\"},\"nodes\":[", stream);
    for (unsigned i = 1; i < count; i++) {
        fprintf(stream, "{\"children\":[%u]},", i);
    }
    fputs("{\"name\":\"tip\"}]}", stream);
    CHECK_EQUAL(fclose(stream), 0);
    check_success(SINEW("inspect", path));
    check_contains(ran.out, "child of 49998");
    CHECK(strlen(ran.out) < 100 * (size_t)count);
}

/* Only the carriage moves in this clip. */
static void a_distance_gives_the_nodes_that_can_rest(void) {
    check_success(SINEW("inspect", slide, "--animation=0", "--detail=0.001", "--format=json"));
    check_json("/resting", "[1,2]");
    check_success(SINEW("inspect", slide, "--detail=1000"));
    check_contains(ran.out, "Nodes that can rest: 3 of 3\n  0 carriage\n  1 =lift,\"\\u001b[2J\n");
    check_refusal(SINEW("inspect", slide, "--detail=0"), "--detail");
}

int main(void) {
    const test_case tests[] = {
        TEST(a_distance_gives_the_nodes_that_can_rest),
        TEST(json_holds_clips_nodes_and_skins),
        TEST(text_is_aligned_and_safe_for_a_terminal),
        TEST(a_deep_chain_takes_linear_room),
    };
    return run_tests_once(tests, COUNT_OF(tests));
}
