/* sinew pack, and packs as the FILE of other verbs. In slide.gltf, Ease has x = 10 (3t^2 - 2t^3) on node 0
 * for a second, and Rise has y = 10t on node 1 for 0.7 s. */
#include "cli/run.h"

#include <stdlib.h>
#include <unistd.h>

static const char slide[] = DATA "slide.gltf";
static const char layers[] = DATA "slide-graph.json";
static const char figure[] = MODELS "figure.glb";
static const char pack[] = SCRATCH "pack-with-any-ending.glb";
static const char other[] = SCRATCH "other.sinew";
static const char written[] = SCRATCH "packed.json";

/* What the last command printed, for free(). */
static char *keep_output(int code) {
    check_success(code);
    char *out = ran.out;
    ran.out = NULL;
    return out;
}

static void check_same(char *wanted, int code) {
    check_success(code);
    CHECK_STRING(ran.out, wanted);
    free(wanted);
}

static void a_graph_is_stored_under_its_stem(void) {
    check_success(SINEW("pack", slide, "--graph", layers, "-o", other));
    check_contains(ran.out, "3 animations, 1 graph and ");
    CHECK_EQUAL(count_of(ran.out, "\n"), 1);
    check_success(SINEW("pack", other, "-o", pack));
    check_success(SINEW("inspect", pack));
    check_contains(ran.out, "slide-graph: 5 nodes");
    check_success(SINEW("inspect", pack, "--format=json"));
    check_json("/graphs", "[{\"name\":\"slide-graph\",\"root\":\"all\",\"nodes\":5}]");
    check_success(SINEW("sample", pack, "--graph=slide-graph", "--times=0.5", "--format=json"));
    check_number("/frames/0/nodes/0/translation/0", 0.25 * 5);
    check_number("/frames/0/nodes/1/translation/1", 1.5 * 5);
    char *wanted = keep_output(SINEW("play", slide, "--graph", layers, "--step=0.1", "--steps=9"));
    check_same(wanted, SINEW("play", pack, "--graph=slide-graph", "--step=0.1", "--steps=9"));
    wanted = keep_output(SINEW("graph", slide, layers));
    check_same(wanted, SINEW("graph", pack, "slide-graph"));
    check_success(SINEW("graph", pack, layers));
    check_refusal(SINEW("graph", pack, "slide-grahp"), "slide-graph");
}

static void a_clip_of_another_file_goes_into_the_pack(void) {
    static const char model[] = SCRATCH "packed-source.gltf";
    char *source = read_file(slide);
    write_file(model, source);
    free(source);
    write_file(written, "{\"nodes\": {\"a\": {\"type\": \"clip\", \"file\": \"packed-source.gltf\", "
                        "\"animation\": \"Rise\"}}}");
    check_success(SINEW("pack", slide, "-g", written, "-a", "Ease", "-o", pack));
    char *wanted = keep_output(SINEW("graph", slide, written));
    CHECK_EQUAL(unlink(model), 0);
    check_same(wanted, SINEW("graph", pack, "packed"));
    check_success(SINEW("sample", pack, "-g", "packed", "--times=0.5", "--format=json"));
    check_number("/frames/0/nodes/1/translation/1", 5);
}

static void clips_and_meshes_can_be_left_out(void) {
    check_success(SINEW("pack", slide, "-a", "Rise", "-o", pack));
    check_success(SINEW("inspect", pack, "--format=json"));
    check_json("/animations/0/name", "\"Rise\"");
    check_json("/animations/1", "absent");
    CHECK_EQUAL(SINEW("diff", slide, pack), 1);
    check_success(SINEW("pack", slide, "-a", "Rise", "-g", layers, "-o", pack));
    check_contains(ran.out, "2 animations");
    check_success(SINEW("pack", figure, "--no-meshes", "-o", pack));
    check_success(SINEW("sample", pack, "--times=0.2"));
    check_refusal(SINEW("deform", pack), "without its meshes");
    check_success(SINEW("inspect", pack, "--detail=0.05"));
    check_contains(ran.err, "only for the nodes' origins");
}

static void images_can_be_left_out(void) {
    static const char painted[] = SCRATCH "painted.gltf", plain[] = SCRATCH "plain.sinew";
    write_file(painted,
               "{\"asset\":{\"version\":\"2.0\"},\"images\":[{\"uri\":\"data:image/png;base64,UElYRUxT\"}],"
               "\"textures\":[{\"source\":0}],\"materials\":[{\"name\":\"Enamel\",\"pbrMetallicRoughness\":"
               "{\"baseColorTexture\":{\"index\":0}}}],\"nodes\":[{}]}");
    check_success(SINEW("pack", painted, "-o", pack));
    check_success(run_script("sinew pack " SCRATCH "painted.gltf -o - | grep -q PIXELS"));
    const char *const sources[] = {painted, pack};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        check_success(SINEW("pack", sources[i], "--no-images", "-o", plain));
        check_success(run_script("grep -q Enamel " SCRATCH "plain.sinew"));
        CHECK_EQUAL(run_script("grep -q PIXELS " SCRATCH "plain.sinew"), 1);
    }
}

static void a_pack_deforms_and_measures_as_its_source(void) {
    static const char arm[] = MODELS "arm.glb", coarse[] = SCRATCH "coarse-arm.glb";
    check_success(SINEW("pack", figure, "-o", pack));
    char *wanted = keep_output(SINEW("deform", figure, "-a", "0", "--time=0.3", "--format=json"));
    check_same(wanted, SINEW("deform", pack, "-a", "0", "--time=0.3", "--format=json"));
    check_success(SINEW("diff", figure, pack));
    check_success(SINEW("bench", "load", pack, "--meshes"));
    check_success(SINEW("bake", arm, "--fps=2", "-o", coarse));
    check_success(SINEW("pack", arm, "-o", pack));
    check_success(SINEW("pack", coarse, "-o", other));
    wanted = keep_output(SINEW("diff", arm, coarse, "--tolerance=9", "--format=json"));
    CHECK(json_number_at(wanted, "/max_distance") > 0);
    check_same(wanted, SINEW("diff", pack, other, "--tolerance=9", "--format=json"));
}

static void a_tolerance_compresses_the_clips(void) {
    check_success(SINEW("pack", figure, "-o", other, "--format=json"));
    check_json("/animations/0/compressed", "false");
    check_number("/max_distance", 0);
    const double exact_bytes = json_number_at(ran.out, "/clip_bytes");
    check_success(SINEW("pack", figure, "--tolerance=0.001", "--no-meshes", "-o", other, "--format=json"));
    CHECK_STRING(ran.err, "");
    check_json("/animations/0/compressed", "true");
    const double bytes = json_number_at(ran.out, "/clip_bytes");
    const double distance = json_number_at(ran.out, "/max_distance");
    CHECK_RANGE(bytes, 1, exact_bytes / 2);
    CHECK_RANGE(distance, 0.0005, 0.001);
    check_success(SINEW("inspect", other, "--format=json"));
    check_number("/clip_bytes", bytes);
    check_success(SINEW("diff", figure, other, "--tolerance=0.001", "--format=json"));
    CHECK_NEAR(json_number_at(ran.out, "/max_distance"), distance, 2e-6);
    check_success(SINEW("pack", figure, "--tolerance=0.001", "-o", other));
    check_contains(ran.out, "Largest distance");
    check_refusal(SINEW("pack", figure, "--tolerance=0", "-o", other), "--tolerance");
    check_refusal(SINEW("pack", figure, "--format=json", "-o", "-"), "standard output");
}

/* The mesh has too few normals to be read, yet its declared bounds reach 50 from the node that turns. */
static void a_mesh_that_cannot_be_read_counts_by_its_bounds(void) {
    static const char model[] = SCRATCH "unread-mesh.gltf";
    write_file(
        model,
        "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":2,\"NORMAL\":3}}]}],"
        "\"buffers\":[{\"byteLength\":40,\"uri\":\"data:application/"
        "octet-stream;base64,AAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/uvQ6Prr0uj6MNww/uvQ6Pw==\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":40}],\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"type\":\"SCALAR\",\"count\":2,\"min\":[0],\"max\":[1]},"
        "{\"bufferView\":0,\"byteOffset\":8,\"componentType\":5126,\"type\":\"VEC4\",\"count\":2},"
        "{\"componentType\":5126,\"type\":\"VEC3\",\"count\":3,\"min\":[0,0,0],\"max\":[50,50,50]},"
        "{\"componentType\":5126,\"type\":\"VEC3\",\"count\":2}],\"animations\":[{\"samplers\":"
        "[{\"input\":0,\"output\":1}],\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":"
        "\"rotation\"}}]}]}");
    check_success(SINEW("pack", model, "--tolerance=0.001", "--no-meshes", "-o", other, "--format=json"));
    check_json("/animations/0/compressed", "true");
    check_success(SINEW("diff", model, other, "--tolerance=0.001"));
}

/* The wave's mask, the walk's event and its root motion all come from a pack that holds clips alone. */
static void a_graph_takes_compressed_clips_from_a_pack(void) {
    static const char graph[] = "{\"root\": \"all\", \"root_motion\": {\"node\": \"Root\"}, \"nodes\": {"
                                "\"all\": {\"type\": \"layer\", \"children\": [\"walk\", \"wave\"]},"
                                "\"walk\": {\"type\": \"clip\", %s \"animation\": \"WalkTravel\", "
                                "\"events\": [{\"time\": 0.45, \"name\": \"step\"}]},"
                                "\"wave\": {\"type\": \"clip\", %s \"animation\": \"Wave\", \"weight\": 0.7, "
                                "\"mask\": {\"include\": [\"RightArm\"]}}}}";
    char text[1024];
    snprintf(text, sizeof text, graph, "", "");
    write_file(written, text);
    check_success(SINEW("play", figure, "--graph", written, "--step=0.13", "--steps=20", "--format=json"));
    const double travel = json_number_at(ran.out, "/root_motion/translation/2");
    char *wanted =
        keep_output(SINEW("sample", figure, "--graph", written, "--times=0.31,0.9", "--format=json"));
    check_success(SINEW("pack", figure, "--tolerance=0.0001", "--no-meshes", "-o", other));
    snprintf(text, sizeof text, graph, "\"file\": \"other.sinew\",", "\"file\": \"other.sinew\",");
    write_file(written, text);
    check_success(SINEW("pack", figure, "--graph", written, "-o", pack, "--format=json"));
    check_json("/graph_clips/1/compressed", "true");
    check_success(SINEW("play", pack, "--graph=packed", "--step=0.13", "--steps=20", "--format=json"));
    check_json("/events/2/name", "\"step\"");
    CHECK_NEAR(json_number_at(ran.out, "/root_motion/translation/2"), travel, 0.0005);
    check_success(SINEW("sample", pack, "--graph=packed", "--times=0.31,0.9", "--format=json"));
    CHECK(count_of(wanted, ",") > 100 && count_of(wanted, ",") == count_of(ran.out, ","));
    for (char *a = wanted, *b = ran.out; (a = strpbrk(a, "[,")) && (b = strpbrk(b, "[,")); a++, b++) {
        CHECK_NEAR(strtod(b + 1, NULL), strtod(a + 1, NULL), 0.002);
    }
    free(wanted);
}

static void refusals_name_the_cause(void) {
    static const char baked[] = SCRATCH "baked-pack.glb";
    check_refusal(SINEW("pack", slide), "-o");
    check_success(SINEW("pack", slide, "-o", pack));
    check_refusal(SINEW("pack", slide, "-a", "Rose", "-o", pack), "Rise");
    check_refusal(SINEW("pack", slide, "-g", layers, "-g", layers, "-o", pack), "two graphs");
    write_file(written, "{\"nodes\": {\"a\": {\"type\": \"clip\", \"animation\": 0}}}");
    check_refusal(SINEW("pack", slide, "-g", written, "-g", layers, "-o", written), "overwrite");
    check_success(SINEW("inspect", pack));
    check_refusal(SINEW("inspect", pack, "--limit=file_bytes=200"), "file_bytes");
    check_refusal(SINEW("review", pack), "sinew pack");
    check_refusal(SINEW("bake", pack, "-o", baked), "sinew pack");
    write_file(written, "{\"nodes\": {\"a\": {\"type\": \"clip\", \"animation\": 0, \"file\": "
                        "\"pack-with-any-ending.glb\"}}}");
    CHECK_EQUAL(truncate(pack, 100), 0);
    check_refusal(SINEW("graph", slide, written), "cut short");
    check_refusal(SINEW("sample", pack, "--times=0"), "cut short");
    check_refusal(SINEW("diff", slide, pack), "cut short");
}

int main(void) {
    const test_case tests[] = {
        TEST(a_graph_is_stored_under_its_stem),
        TEST(a_clip_of_another_file_goes_into_the_pack),
        TEST(clips_and_meshes_can_be_left_out),
        TEST(images_can_be_left_out),
        TEST(a_pack_deforms_and_measures_as_its_source),
        TEST(a_tolerance_compresses_the_clips),
        TEST(a_mesh_that_cannot_be_read_counts_by_its_bounds),
        TEST(a_graph_takes_compressed_clips_from_a_pack),
        TEST(refusals_name_the_cause),
    };
    return run_tests_once(tests, COUNT_OF(tests));
}
