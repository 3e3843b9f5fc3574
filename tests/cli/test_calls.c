/* What holds for every verb: help, options, messages, exit codes and output. */
#include "cli/run.h"
#include "sinew/core.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char slide[] = DATA "slide.gltf";

static void each_verb_has_help_with_an_example(void) {
    const char *verbs[] = {"inspect", "sample", "bench"};
    for (size_t i = 0; i < 3; i++) {
        check_success(SINEW("--help"));
        check_contains(ran.out, verbs[i]);
        check_success(SINEW(verbs[i], "--help"));
        check_contains(ran.out, "Example:\n  sinew ");
        check_success(SINEW("help", verbs[i]));
        check_contains(ran.out, "--output OUT");
    }
    check_refusal(run_command(-1, (const char *const[]){NULL}), "Usage:");
}

static void the_environment_forces_a_path(void) {
    setenv("SINEW_SIMD", "scalar", 1);
    check_success(SINEW("--version"));
    CHECK_STRING(ran.out, "sinew " SINEW_VERSION " (scalar)\n");
    check_success(SINEW("bench", "sample", slide));
    check_json("/simd", "\"scalar\"");
    setenv("SINEW_SIMD", "wasm", 1);
    check_refusal(SINEW("inspect", slide), "SINEW_SIMD");
    setenv("SINEW_SIMD", "avx", 1);
    check_refusal(SINEW("--version"), "did you mean \"avx2\"");
    unsetenv("SINEW_SIMD");
}

/* glibc can hide a processor's features from those that ask it. */
static void avx2_is_taken_only_with_fma(void) {
#if defined(__x86_64__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 34)
    static const char *const hidden[] = {"glibc.cpu.hwcaps=-AVX2", "glibc.cpu.hwcaps=-FMA"};
    for (size_t i = 0; i < 2; i++) {
        setenv("GLIBC_TUNABLES", hidden[i], 1);
        check_success(SINEW("--version"));
        unsetenv("GLIBC_TUNABLES");
        CHECK_STRING(ran.out, "sinew " SINEW_VERSION " (sse2)\n");
    }
#else
    skip_test("not on this build");
    return;
#endif
}

static void a_wrong_call_names_its_cause(void) {
    check_refusal(SINEW("smaple"), "did you mean \"sample\"");
    check_refusal(SINEW("sample"), "needs FILE");
    check_refusal(SINEW("inspect", slide, "more"), "\"more\" is one too many");
    check_refusal(SINEW("sample", slide), "--times");
    check_refusal(SINEW("sample", slide, "--time=0"), "did you mean \"--times\"");
    check_refusal(SINEW("sample", slide, "--times"), "needs a value");
    check_refusal(SINEW("sample", slide, "--times", "0,,1"), "\"\" is not one");
    check_refusal(SINEW("sample", slide, "--times", "nan"), "\"nan\" is not one");
    check_refusal(SINEW("sample", slide, "--fps", "0"), "above 0");
    check_refusal(SINEW("sample", slide, "--fps", "1e300"), "billion");
    check_refusal(SINEW("sample", slide, "--fps=1", "--fps=2"), "twice");
    check_refusal(SINEW("sample", slide, "--fps=1", "--times=0"), "not both");
    check_refusal(SINEW("sample", slide, "--fps=1", "--quiet=yes"), "takes no value");
    check_refusal(SINEW("sample", slide, "--fps=1", "--format=xml"), "csv or json");
    check_refusal(SINEW("sample", slide, "--fps=1", "--animation=rise"), "did you mean \"Rise\"");
    check_refusal(SINEW("sample", slide, "--fps=1", "--animation=3"), "has 3 animations");
    check_refusal(SINEW("sample", slide, "--fps=1", "--node=4294967296"), "has 3 nodes");
}

static void unusable_input_is_refused_with_its_place(void) {
    const char *path = SCRATCH "dangling.gltf";
    write_file(path, "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"children\":[0]}]}");
    check_refusal(SINEW("inspect", path), "(at /nodes/0");
    check_refusal(SINEW("inspect", "--", "-missing.glb"), "-missing.glb");
    check_refusal(SINEW("inspect", slide, "--limit=decoded_bytes=1e1"), "slide.gltf");
    check_refusal(SINEW("inspect", slide, "--limit", "node=10"), "did you mean \"nodes=\"");
    check_refusal(SINEW("inspect", slide, "--limit", "nodes=0"), "above 0");
    check_refusal(SINEW("inspect", slide, "--limit", "1000"), "a name and a whole number");
}

static void a_wider_root_reaches_a_buffer_outside_the_folder(void) {
    const char *path = SCRATCH "inner/model.gltf";
    CHECK(mkdir(SCRATCH "inner", 0777) == 0 || errno == EEXIST);
    write_file(SCRATCH "outer.bin", "AAAAAAAAAAAA");
    write_file(path,
               "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{}],"
               "\"buffers\":[{\"uri\":\"../outer.bin\",\"byteLength\":12}],"
               "\"bufferViews\":[{\"buffer\":0,\"byteLength\":12}],"
               "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"SCALAR\",\"count\":1},"
               "{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":1}],"
               "\"animations\":[{\"samplers\":[{\"input\":0,\"output\":1}],"
               "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"scale\"}}]}]}");
    check_refusal(SINEW("sample", path, "--times=0"), "/buffers/0");
    check_success(SINEW("sample", path, "--times=0", "--root", SCRATCH));
    check_success(SINEW("bench", "load", path, "--root", SCRATCH));
}

static void warnings_never_flood(void) {
    const char *path = DATA "many-warnings.gltf";
    check_success(SINEW("inspect", path));
    CHECK_EQUAL(count_of(ran.err, "/interpolation"), 3);
    check_contains(ran.err, "5 more");
    check_success(SINEW("sample", path, "--times=0", "-q"));
    CHECK_STRING(ran.err, "");
}

static void the_ending_chooses_the_format(void) {
    const char *path = SCRATCH "ending.JSON";
    check_success(SINEW("sample", slide, "--times=0", "-o", path));
    CHECK_STRING(ran.out, "");
    char *written = read_file(path);
    CHECK_STRING(json_at(written, "/version"), "1");
    free(written);
    check_success(SINEW("sample", slide, "--times=0", "-o", path, "--format=csv"));
    written = read_file(path);
    CHECK(same_bits(written, "time,", 5));
    free(written);
    check_success(SINEW("sample", slide, "--times=0", "-o", "/dev/stdout"));
    CHECK(same_bits(ran.out, "time,", 5));
}

static void a_failure_leaves_earlier_files_whole(void) {
    const char *path = SCRATCH "earlier.gltf";
    const char *content = "{\"asset\":{\"version\":\"2.0\"}}";
    write_file(path, content);
    check_refusal(SINEW("inspect", path, "-o", path), "overwrite the input");
    const char *buffer = SCRATCH "earlier.bin";
    write_file(buffer, "keys");
    check_refusal(SINEW("inspect", slide, "-o", buffer), "a model or a part of one");
    check_refusal(SINEW("inspect", slide, "-o", path), "a model or a part of one");
    path = SCRATCH "earlier.json";
    content = "{\"version\":1}";
    write_file(path, content);
    check_refusal(SINEW("review", slide, "--profile", path, "-o", path), "overwrite the input");
    char *kept = read_file(path);
    CHECK_STRING(kept, content);
    free(kept);
}

static void a_whole_number_has_other_spellings(void) {
    static const char *const tens[] = {"10", "+10", "1e1", "10.0", "010"};
    for (size_t i = 0; i < sizeof tens / sizeof *tens; i++) {
        check_success(SINEW("play", slide, "--step=1E-2", "--steps", tens[i], "--format=json"));
        check_number("/clips/0/time", 0.1);
    }
    check_refusal(SINEW("play", slide, "--step=1", "--steps=1.5"), "whole number");
    check_refusal(SINEW("play", slide, "--step=1", "--steps=-1"), "whole number");
    check_refusal(SINEW("sample", slide, "--fps=29,97"), "a point, not a comma");
    check_refusal(SINEW("deform", slide, "--time=0,5"), "a point, not a comma");
}

static void each_limit_is_set_by_its_name(void) {
    static const char graph[] = DATA "slide-graph.json";
    static const char *const limits[][2] = {{"file_bytes=2", "(file_bytes)"},
                                            {"decoded_bytes=2", "(decoded_bytes)"},
                                            {"depth=2", "(depth)"},
                                            {"nodes=2", "(nodes)"},
                                            {"keys=2", "(keys)"},
                                            {"graph_nodes=1", "(graph_nodes)"}};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        check_refusal(SINEW("graph", slide, graph, "--limit", limits[i][0]), limits[i][1]);
    }
    CHECK_EQUAL(SINEW("review", slide, "--limit=keys=1"), 1);
    check_contains(ran.out, "Checked\n  - Nothing");
    check_success(SINEW("graph", slide, graph, "--limit=nodes=3", "--limit=keys=1e9"));
}

int main(void) {
    const test_case tests[] = {
        TEST(each_verb_has_help_with_an_example),
        TEST(the_environment_forces_a_path),
        TEST(avx2_is_taken_only_with_fma),
        TEST(a_wrong_call_names_its_cause),
        TEST(unusable_input_is_refused_with_its_place),
        TEST(a_wider_root_reaches_a_buffer_outside_the_folder),
        TEST(warnings_never_flood),
        TEST(the_ending_chooses_the_format),
        TEST(a_failure_leaves_earlier_files_whole),
        TEST(each_limit_is_set_by_its_name),
        TEST(a_whole_number_has_other_spellings),
    };
    return run_tests_once(tests, COUNT_OF(tests));
}
