/* What the built-in profiles know from their engines' sources, and what a profile leaves unknown. */
#include "supplied.h"

#define REQUIRES(name) .top = ",'extensionsUsed':['" name "'],'extensionsRequired':['" name "']"
#define EXTENDS(name) .profile = "{'extends':'" name "'}"
#define POINTER(text)                                                                                      \
    .top = ",'materials':[{}]",                                                                            \
    .channels =                                                                                            \
        ",{'sampler':0,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" text \
        "'}}}}"
/* The first time, 0, is replaced by itself. */
#define SPARSE_TIMES                                                                                         \
    .top = ",'accessors':[{'bufferView':0,'componentType':5126,'type':'SCALAR','count':2,'min':[0],'max':["  \
           "1],'sparse':{'count':1,"                                                                         \
           "'indices':{'bufferView':0,'componentType':5121},'values':{'bufferView':0}}},"                    \
           "{'bufferView':0,'byteOffset':64,'componentType':5126,'type':'VEC3','count':2},{'componentType':" \
           "5126,'type':'VEC3','count':3}]"

static void engines_refuse_required_extensions(void) {
    const char *code = "RECEIVER_LACKS_EXTENSION";
    CHECK(finding_of(REVIEW(SLIDE, REQUIRES("KHR_draco_mesh_compression"), EXTENDS("godot")), code));
    CHECK(finding_of(REVIEW(SLIDE, REQUIRES("EXT_meshopt_compression"), EXTENDS("godot")), code));
    CHECK(finding_of(REVIEW(SLIDE, REQUIRES("KHR_mesh_quantization"), EXTENDS("godot")), code));
    CHECK(finding_of(REVIEW(SLIDE, REQUIRES("EXT_texture_webp"), EXTENDS("bevy")), code));
    CHECK(finding_of(REVIEW(SLIDE, REQUIRES("KHR_texture_basisu"), EXTENDS("bevy")), code));
}

static void gltfast_bends_cubic_curves(void) {
    CHECK(finding_of(REVIEW(EASE, EXTENDS("gltfast")), "RECEIVER_LOSES_CURVE"));
}

static void sparse_times_pass_only_where_they_are_known_to_play(void) {
    CHECK(finding_of(REVIEW(SLIDE, SPARSE_TIMES, EXTENDS("filament")), "RECEIVER_IGNORES_CHANNEL"));
    CHECK(mentions(REVIEW(SLIDE, SPARSE_TIMES, EXTENDS("godot"))->not_checked, "sparse"));
    CHECK(!mentions(REVIEW(SLIDE, SPARSE_TIMES, EXTENDS("three"))->not_checked, "plays sparse"));
}

static void pointers_are_judged_one_by_one(void) {
    const char *code = "RECEIVER_IGNORES_PATH", *unknown = "plays pointer channels";
#define EMISSIVE POINTER("/materials/0/emissiveFactor")
    CHECK(finding_of(REVIEW(SLIDE, POINTER("/materials/0/alphaCutoff"), EXTENDS("babylon")), code));
    const sinew_review *review = REVIEW(SLIDE, EMISSIVE, EXTENDS("babylon"));
    CHECK(!finding_of(review, code) && !mentions(review->not_checked, unknown));
    CHECK(mentions(REVIEW(SLIDE, POINTER("/materials/0/extras/glow"), EXTENDS("babylon"))->not_checked,
                   unknown));
    CHECK(mentions(REVIEW(SLIDE, EMISSIVE, EXTENDS("godot"))->not_checked, unknown));
    CHECK(finding_of(REVIEW(SLIDE, EMISSIVE, .profile = "{'extends':'babylon','paths':['translation']}"),
                     code));
    CHECK(finding_of(
        REVIEW(SLIDE, EMISSIVE, .profile = "{'extends':'babylon','pointers':{'/materials/*/*':false}}"),
        code));
    sinew_profile *profile = NULL;
    CHECK_FAILS(load_profile("{'pointers':{'nodes':true}}", &profile, &last_error), SINEW_ERROR_INVALID,
                "slash");
}

int main(void) {
    const test_case tests[] = {TEST(engines_refuse_required_extensions), TEST(gltfast_bends_cubic_curves),
                               TEST(sparse_times_pass_only_where_they_are_known_to_play),
                               TEST(pointers_are_judged_one_by_one)};
    const int failed = run_tests_once(tests, COUNT_OF(tests));
    forget_review();
    return failed;
}
