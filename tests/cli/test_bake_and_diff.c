/* The bake and diff verbs. The carriage eases from 0 to 10 in a second, as 10 (3t^2 - 2t^3). In the skin,
 * the joint "near" holds a vertex at x = 1 and "far", through the second set, one at 5; a clip doubles each.
 */
#include "cli/run.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char ease[] = DATA "ease-meshopt.gltf", skin[] = DATA "two-joints.gltf";
static const char baked[] = SCRATCH "baked.glb", revised[] = SCRATCH "revised.gltf";

/* Copies the file to `revised`, with `to` in the place of the first `from`. */
static void revise(const char *path, const char *from, const char *to) {
    char *text = read_file(path);
    const char *found = strstr(text, from);
    CHECK(found);
    char changed[8192];
    const int size =
        snprintf(changed, sizeof changed, "%.*s%s%s", (int)(found - text), text, to, found + strlen(from));
    free(text);
    CHECK_RANGE(size, 1, sizeof changed - 1);
    write_file(revised, changed);
}

static double number_after(const char *lead) {
    check_contains(ran.out, lead);
    const char *found = strstr(ran.out, lead);
    return found ? strtod(found + strlen(lead), NULL) : NAN;
}

static void compressed_keys_bake_to_lines_on_the_curve(void) {
    static const char *const outputs[] = {baked, SCRATCH "baked.gltf"};
    for (size_t i = 0; i < 2; i++) {
        check_success(SINEW("bake", ease, "-o", outputs[i]));
        check_contains(ran.out, "1 cubic channel of 2 keys became");
        check_success(SINEW("diff", ease, outputs[i]));
        check_success(SINEW("review", outputs[i], "--format", "json"));
        check_json("/files/0/animations/0/channels/0/interpolation/effective", "\"LINEAR\"");
        check_success(SINEW("sample", outputs[i], "--times", "0.25", "--format", "json"));
        const char *found = strstr(ran.out, "\"translation\"");
        CHECK(found && fabs(strtod(found + strcspn(found, "0123456789"), NULL) - 1.5625) <= 1e-4);
    }
}

static void one_line_misses_the_ease_by_its_known_gap(void) {
    const double gap = 10 * sqrt(3) / 18;
    check_success(SINEW("bake", ease, "-o", baked, "--fps", "1"));
    check_contains(ran.out, "Largest error: 0.9623");
    check_success(SINEW("diff", ease, baked, "--tolerance", "0.97"));
    CHECK_EQUAL(SINEW("diff", ease, baked, "--format", "json"), 1);
    check_json("/version", "1");
    check_json("/different", "true");
    check_json("/animation", "0");
    check_json("/node", "0");
    check_json("/name", "\"carriage\"");
    CHECK(fabs(number_after("\"max_distance\":") - gap) < 1e-6);
    CHECK(fabs(fabs(number_after("\"time\":") - 0.5) - sqrt(3) / 6) < 1e-3);
}

static void a_tolerance_out_of_reach_is_exit_1(void) {
    CHECK_EQUAL(SINEW("bake", ease, "-o", baked, "--tolerance", "1e-9"), 1);
    check_contains(ran.out, "was not reached");
}

static void a_failed_bake_leaves_the_earlier_output(void) {
    write_file(baked, "earlier");
    write_file(revised, "{");
    check_refusal(SINEW("bake", revised, "-o", baked), "revised.gltf");
    check_refusal(SINEW("bake", ease, "-o", baked, "--fps", "30", "--tolerance", "1"), "--fps");
    check_refusal(SINEW("bake", ease), ".glb or .gltf");
    char *earlier = read_file(baked);
    CHECK_STRING(earlier, "earlier");
    free(earlier);
}

static void a_joint_has_the_size_of_its_own_vertices(void) {
    revise(skin, "\"output\": 1", "\"output\": 7");
    revise(revised, "\"output\": 1", "\"output\": 7");
    CHECK_EQUAL(SINEW("diff", skin, revised, "--format", "json"), 1);
    check_number("/animations/0/max_distance", 1);
    check_number("/animations/1/max_distance", 5);
    check_json("/name", "\"far\"");
}

static void clips_and_channels_that_came_or_went_are_a_difference(void) {
    revise(skin, "{\"name\": \"Far\"",
           "{\"name\": \"New\", \"samplers\": [{\"input\": 0, \"output\": 7}], \"channels\": "
           "[{\"sampler\": 0, \"target\": {\"node\": 2, \"path\": \"scale\"}}]}, {\"name\": \"Far\"");
    CHECK_EQUAL(SINEW("diff", skin, revised), 1);
    check_contains(ran.out, "Animation 1 \"New\": added");
    CHECK_EQUAL(SINEW("diff", revised, skin, "--format", "json"), 1);
    check_number("/max_distance", 0);
    check_json("/animations/1/status", "\"removed\"");
    check_json("/animations/2/other_animation", "1");

    revise(skin, "\"scale\"", "\"translation\"");
    CHECK_EQUAL(SINEW("diff", skin, revised, "--tolerance", "100", "--format", "json"), 1);
    check_json("/animations/0/channels_removed/0/path", "\"scale\"");
    check_json("/animations/0/channels_added/0/path", "\"translation\"");
    check_json("/animations/1/status", "\"same\"");
}

/* Each row is an edit, and then the change's code and words, and the code of the way back. */
static void what_a_node_shows_is_named_once_in_each_format(void) {
    static const char props[] = SCRATCH "props.gltf", pack[] = SCRATCH "props.sinew";
    static const char *const rows[][5] = {
        {"[0,2]", "[2]", "\"left_scene\"", "left the scene", "\"entered_scene\""},
        {"true", "false", "\"hidden\"", "is now hidden at rest", "\"shown\""},
        {"\"mesh\":0", "\"mesh\":1", "\"mesh_replaced\"", "shows another mesh", "\"mesh_replaced\""},
        {"{\"attributes\":{\"POSITION\":0}},", "", "\"primitive_removed\"", "its mesh has fewer primitives",
         "\"primitive_added\""},
        {"[{\"POSITION\":0}]", "[{\"POSITION\":1}]", "\"morphs_changed\"", "its mesh has other morph targets",
         "\"morphs_changed\""}};
    /* The accessors are the points (1, 0, 0) and (0, 1, 0). */
    write_file(props,
               "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"KHR_node_visibility\"],"
               "\"scenes\":[{\"nodes\":[0,2]}],\"nodes\":[{\"name\":\"sword\",\"mesh\":0,\"children\":[1],"
               "\"extensions\":{\"KHR_node_visibility\":{\"visible\":true}}},{},{\"mesh\":2}],\"meshes\":["
               "{\"primitives\":[{\"attributes\":{\"POSITION\":0}},{\"attributes\":{\"POSITION\":0}}]},"
               "{\"primitives\":[{\"attributes\":{\"POSITION\":1}}]},"
               "{\"primitives\":[{\"attributes\":{\"POSITION\":1},\"targets\":[{\"POSITION\":0}]}]}],"
               "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":1},"
               "{\"bufferView\":0,\"byteOffset\":12,\"componentType\":5126,\"type\":\"VEC3\",\"count\":1}],"
               "\"bufferViews\":[{\"buffer\":0,\"byteLength\":24}],\"buffers\":[{\"byteLength\":24,"
               "\"uri\":\"data:application/octet-stream;base64,AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        revise(props, rows[i][0], rows[i][1]);
        CHECK_EQUAL(SINEW("diff", props, revised), 1);
        check_contains(ran.out, rows[i][3]);
        const char *line = strstr(ran.out, "Node ");
        CHECK(line && !strstr(line + 1, "Node "));
        CHECK_EQUAL(SINEW("diff", props, revised, "--format", "html"), 1);
        check_contains(ran.out, rows[i][3]);
        CHECK_EQUAL(SINEW("diff", props, revised, "--format", "json"), 1);
        check_json("/node_changes/0/change", rows[i][2]);
        CHECK_EQUAL(SINEW("diff", revised, props, "--format", "json"), 1);
        check_json("/node_changes/0/change", rows[i][4]);
        check_success(SINEW("pack", revised, "-o", pack));
        check_success(SINEW("diff", revised, pack));
    }
}

static void a_name_that_one_file_repeats_pairs_by_index(void) {
    revise(skin, "\"Near\"", "\"Far\"");
    CHECK_EQUAL(SINEW("diff", skin, revised, "--format", "json"), 1);
    check_json("/animations/0/status", "\"changed\"");
    check_json("/animations/1/status", "\"same\"");
    check_json("/animations/0/other_animation", "0");
    check_json("/animations/1/other_animation", "1");
}

static void declared_bounds_stand_in_for_vertices_that_are_elsewhere(void) {
#define BLADE(scale)                                                                                       \
    "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0,\"scale\":[" scale ",1,1]}],"                 \
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],\"accessors\":[{\"componentType\":" \
    "5126,"                                                                                                \
    "\"type\":\"VEC3\",\"count\":3,\"min\":[-7,0,0],\"max\":[2,0,0]}]}"
    static const char blade[] = SCRATCH "blade.gltf";
    write_file(blade, BLADE("1"));
    write_file(revised, BLADE("3"));
    CHECK_EQUAL(SINEW("diff", blade, revised, "--format=json"), 1);
    check_number("/max_distance", 14);
}

/* A thousand nodes in a chain, each of which lies beneath thousands of keys. */
static void a_deep_rig_gets_a_verdict(void) {
    enum {
        NODES = 1000,
        KEYS = 3501
    };
    FILE *file = fopen(SCRATCH "long.bin", "wb");
    CHECK(file);
    for (int i = 0; i < 4 * KEYS; i++) {
        fwrite(&(float){(float)(i % KEYS)}, sizeof(float), 1, file);
    }
    CHECK_EQUAL(fclose(file), 0);
    file = fopen(revised, "w");
    CHECK(file);
    fprintf(file,
            "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"long.bin\",\"byteLength\":%d}],"
            "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%d}],\"accessors\":["
            "{\"bufferView\":0,\"componentType\":5126,\"type\":\"SCALAR\",\"count\":%d},"
            "{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%d}],"
            "\"animations\":[{\"samplers\":[{\"input\":0,\"output\":1}],\"channels\":["
            "{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]}],\"nodes\":[",
            16 * KEYS, 16 * KEYS, KEYS, KEYS);
    for (int i = 1; i < NODES; i++) {
        fprintf(file, "{\"children\":[%d]},", i);
    }
    fputs("{}]}", file);
    CHECK_EQUAL(fclose(file), 0);
    CHECK_EQUAL(SINEW("diff", revised, revised), 0); /* The same keys need no search. */
    const char stepped[] = SCRATCH "stepped.gltf";
    CHECK_EQUAL(run_script("cd '" SCRATCH
                           "' && sed 's/\"input\"/\"interpolation\":\"STEP\",&/' revised.gltf >stepped.gltf"),
                0);
    check_success(SINEW("diff", revised, stepped, "--tolerance=1e6", "--format=json"));
    check_json("/partial", "false");
    /* The values count up by threes, and drop by 3,498 in each component where they start again. */
    CHECK_NEAR(number_after("\"max_distance\":"), 3498 * sqrt(3), 1e-6);
}

/* Swapped, each clip doubles the other vertex. Without the skin, it doubles none. */
static void another_skin_counts_by_its_vertices(void) {
    revise(skin, "\"joints\": [0, 1]", "\"joints\": [1, 0]");
    CHECK_EQUAL(SINEW("diff", skin, revised, "--format=json"), 1);
    check_number("/animations/0/max_distance", 5);
    revise(skin, "\"skin\"", "\"extras\"");
    CHECK_EQUAL(SINEW("diff", skin, revised, "--format=json"), 1);
    check_number("/animations/0/max_distance", 1);
    check_number("/animations/1/max_distance", 5);
    check_json("/node_changes/0/change", "\"skin_removed\"");
}

static void write_floats(const char *path, const float *values, size_t count) {
    FILE *file = fopen(path, "wb");
    CHECK(file);
    CHECK_EQUAL(fwrite(values, sizeof *values, count, file), count);
    CHECK_EQUAL(fclose(file), 0);
}

/* The first joint's matrix moves its vertex by 0.3, which the clip that doubles that joint makes 0.6. */
static void inverse_bind_matrices_count(void) {
    static const char bound[] = SCRATCH "bound.gltf";
    float binds[2][16] = {{1, [5] = 1, [10] = 1, [15] = 1}, {1, [5] = 1, [10] = 1, [15] = 1}};
    write_floats(SCRATCH "binds.bin", binds[0], 32);
    binds[0][13] = 0.3F;
    write_floats(SCRATCH "moved.bin", binds[0], 32);
    revise(skin, "\"joints\"", "\"inverseBindMatrices\": 8, \"joints\"");
    revise(revised, "\n  ],\n  \"bufferViews",
           ",{\"bufferView\": 8, \"componentType\": 5126, \"type\": \"MAT4\", \"count\": 2}],\"bufferViews");
    revise(revised, "\n  ],\n  \"buffers", ",{\"buffer\": 1, \"byteLength\": 128}],\"buffers");
    revise(revised, "==\"}", "==\"},{\"byteLength\": 128, \"uri\": \"binds.bin\"}");
    CHECK_EQUAL(rename(revised, bound), 0);
    check_success(SINEW("diff", bound, skin)); /* None means identities. */
    revise(bound, "binds.bin", "moved.bin");
    const char *const others[] = {bound, skin};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        CHECK_EQUAL(SINEW("diff", revised, others[i], "--format=json"), 1);
        check_number("/animations/0/max_distance", 0.6);
        check_number("/animations/1/max_distance", 0.3);
    }
}

static void each_change_that_breaks_a_receiver_is_exit_1(void) {
    static const char whole[] = SCRATCH "whole.gltf";
    static const struct {
        const char *from, *to, *words;
    } changes[] = {{"\"Slide\"", "\"Glide\"", "renamed to \"Glide\""},
                   {"\"input\":0,\"output\":1", "\"input\":2,\"output\":3", "4 s"},
                   {",{\"name\":\"lid\",\"mesh\":0}", "", "\"lid\""},
                   {",\"mesh\":0", "", "\"lid\""},
                   {"\"lid\"", "\"cap\",\"translation\":[0,2,0]", "renamed to \"cap\""}};
    write_floats(SCRATCH "hold.bin", FLOATS(0, 1, 4, 0, 0, 0, 1, 0, 0, 1, 0, 0), 12);
#define ACCESSORS(count)                                                                 \
    "{\"bufferView\":0,\"componentType\":5126,\"type\":\"SCALAR\",\"count\":" count "}," \
    "{\"bufferView\":0,\"byteOffset\":12,\"componentType\":5126,\"type\":\"VEC3\",\"count\":" count "}"
    write_file(
        whole,
        "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"base\"},{\"name\":\"lid\",\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":3}}]}],"
        "\"animations\":[{\"name\":\"Slide\",\"samplers\":[{\"input\":0,\"output\":1}],"
        "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]}],"
        "\"buffers\":[{\"uri\":\"hold.bin\",\"byteLength\":48}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":48}],"
        "\"accessors\":[" ACCESSORS("2") "," ACCESSORS("3") "]}");
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        revise(whole, changes[i].from, changes[i].to);
        CHECK_EQUAL(SINEW("diff", whole, revised), 1);
        CHECK_EQUAL(count_of(ran.out, changes[i].words), 1);
    }
}

static void a_rename_is_one_line(void) {
    revise(skin, "\"Near\"", "\"Close\"");
    CHECK_EQUAL(SINEW("diff", skin, revised), 1);
    check_contains(ran.out, "Animation 0 \"Near\", renamed to \"Close\"");
    revise(skin, "\"near\"", "\"close\"");
    CHECK_EQUAL(SINEW("diff", skin, revised), 1);
    check_contains(ran.out, "\"near\": renamed to \"close\"\n2 animations: within the tolerance\n");
    CHECK_EQUAL(count_of(ran.out, "near"), 1);
    CHECK_EQUAL(SINEW("diff", skin, revised, "--format=json"), 1);
    check_json("/node_changes/0/change", "\"renamed\"");
    check_json("/node_changes/0/other_name", "\"close\"");
}

static void a_pack_without_meshes_has_lost_none(void) {
    static const char pack[] = SCRATCH "bare.sinew";
    check_success(SINEW("pack", skin, "--no-meshes", "-o", pack));
    check_success(SINEW("diff", skin, pack));
    check_success(SINEW("diff", pack, skin));
}

int main(void) {
    const test_case tests[] = {TEST(another_skin_counts_by_its_vertices),
                               TEST(inverse_bind_matrices_count),
                               TEST(each_change_that_breaks_a_receiver_is_exit_1),
                               TEST(a_rename_is_one_line),
                               TEST(a_pack_without_meshes_has_lost_none),
                               TEST(compressed_keys_bake_to_lines_on_the_curve),
                               TEST(one_line_misses_the_ease_by_its_known_gap),
                               TEST(a_tolerance_out_of_reach_is_exit_1),
                               TEST(a_failed_bake_leaves_the_earlier_output),
                               TEST(a_deep_rig_gets_a_verdict),
                               TEST(a_joint_has_the_size_of_its_own_vertices),
                               TEST(a_name_that_one_file_repeats_pairs_by_index),
                               TEST(what_a_node_shows_is_named_once_in_each_format),
                               TEST(declared_bounds_stand_in_for_vertices_that_are_elsewhere),
                               TEST(clips_and_channels_that_came_or_went_are_a_difference)};
    return run_tests_once(tests, COUNT_OF(tests));
}
