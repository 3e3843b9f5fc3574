/* sinew inspect. */
#include "cli/run.h"

#include <stdio.h>
#include <string.h>

static const char slide[] = DATA "slide.gltf";

static void json_holds_clips_nodes_and_skins(void **state) {
    (void)state;
    expect_success(SINEW("inspect", slide, "--format=json"));
    expect_json("/version", "1");
    expect_json("/animations/1/channels/0/last", "0.7");
    expect_json(
        "/animations/0/channels/0",
        "{\"node\":0,\"name\":\"carriage\",\"path\":\"translation\",\"pointer\":\"/nodes/0/translation\","
        "\"interpolation\":\"CUBICSPLINE\",\"keys\":2,\"first\":0,\"last\":1}");
    expect_json("/animations/2/available", "false");
    expect_json("/nodes/0/parent", "null");
    expect_json("/nodes/0/children", "[1]");
    expect_json("/nodes/2/scale", "[2,2,2]");
    expect_json("/skins/0/joints/0", "{\"node\":0,\"name\":\"carriage\"}");
}

static void text_is_aligned_and_safe_for_a_terminal(void **state) {
    (void)state;
    expect_success(SINEW("inspect", slide));
    expect_contains(ran.out, "3 animations, 3 nodes, 1 skin\n");
    expect_contains(ran.out, "  node  name      path         keys  keys span  interpolation\n"
                             "     0  carriage  translation     2  0 to 1 s   CUBICSPLINE\n");
    expect_contains(ran.out, "     1    =lift,\"\\u001b[2J\n");
    expect_contains(ran.out, "unavailable");
    assert_null(strchr(ran.out, '\x1b'));
    expect_success(SINEW("inspect", slide, "--animation=Rise"));
    assert_null(strstr(ran.out, "Ease"));
    expect_success(SINEW("inspect", DATA "pointer-one-weight.gltf"));
    expect_contains(ran.out, "/nodes/0/weights/1");
    expect_contains(ran.out, "2 morph targets");
}

static void a_deep_chain_takes_linear_room(void **state) {
    (void)state;
    const char *path = SCRATCH "chain.gltf";
    const unsigned count = 50000;
    FILE *stream = fopen(path, "w");
    assert_non_null(stream);
    fputs("{\"asset\":{\"version\":\"2.0\"},\"nodes\":[", stream);
    for (unsigned i = 1; i < count; i++) {
        fprintf(stream, "{\"children\":[%u]},", i);
    }
    fputs("{\"name\":\"tip\"}]}", stream);
    assert_int_equal(fclose(stream), 0);
    expect_success(SINEW("inspect", path));
    expect_contains(ran.out, "child of 49998");
    assert_true(strlen(ran.out) < 100 * (size_t)count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_holds_clips_nodes_and_skins),
        cmocka_unit_test(text_is_aligned_and_safe_for_a_terminal),
        cmocka_unit_test(a_deep_chain_takes_linear_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
