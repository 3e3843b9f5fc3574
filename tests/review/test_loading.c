/* The review finds all that loading finds, and says each thing once. */
#include "io/gltf/import/draco.h"
#include "supplied.h"

#define MESH(primitive, accessor)                                                                 \
    .top = ",'meshes':[{'primitives':[{" primitive "}]}],'accessors':["                           \
           "{'bufferView':0,'componentType':5126,'type':'SCALAR','count':2,'min':[0],'max':[1]}," \
           "{'bufferView':0,'byteOffset':64,'componentType':5126,'type':'VEC3','count':2},"       \
           "{'componentType':5126,'type':'VEC3','count':3}," accessor "]"
/* The bytes of the float 1 as indices: 0, 128 and 63. */
#define INDICES "{'bufferView':0,'byteOffset':5,'componentType':5121,'type':'SCALAR','count':3}"

static void check_only_finding(const sinew_review *review, const char *code) {
    CHECK_EQUAL(sinew_review_finding_count(review, SINEW_SEVERITY_WARNING), 1);
    CHECK_STRING(sinew_review_finding(review, 0)->code, code);
    CHECK(review->animations[0].playable);
}

static void a_mesh_that_does_not_load_is_a_finding(void) {
    const sinew_load_options clips_only = {.skip_meshes = true};
    check_only_finding(
        REVIEW(SLIDE, MESH("'attributes':{'POSITION':2},'indices':3", INDICES), .options.load = &clips_only),
        "MESH_UNUSABLE");
    check_only_finding(REVIEW(SLIDE, MESH("'attributes':{'POSITION':3}", INDICES)),
                       "MESH_PRIMITIVE_ATTRIBUTES_ACCESSOR_INVALID_FORMAT");
    check_only_finding(REVIEW(SLIDE, MESH("'attributes':{'POSITION':2},'material':0", INDICES)),
                       "UNRESOLVED_REFERENCE");
    check_only_finding(REVIEW(SLIDE, MESH("'attributes':{'POSITION':2},'extensions':{'KHR_draco_mesh_"
                                          "compression':{'bufferView':0,'attributes':{'POSITION':0}}}",
                                          INDICES)),
                       snw_draco_is_built() ? "DRACO_INVALID" : "DRACO_UNSUPPORTED");
}

static void loading_repeats_no_finding(void) {
    check_only_finding(REVIEW(SLIDE, MESH("'attributes':{'POSITION':3}",
                                          "{'bufferView':0,'componentType':5126,'type':'VEC3','count':99}")),
                       "ACCESSOR_TOO_LONG");
    check_only_finding(REVIEW(KEYS(times, 0, 0), KEYS(values, 0, 0, 0, 3, 4, 0)),
                       "ACCESSOR_ANIMATION_INPUT_NON_INCREASING");
    const sinew_review *refused = REVIEW(SLIDE, .top = ",'skins':[{'joints':[9]}]");
    CHECK_EQUAL(sinew_review_finding_count(refused, SINEW_SEVERITY_ERROR), 1);
    CHECK(!refused->animations[0].playable && mentions(refused->not_checked, "every mesh decodes"));
}

int main(void) {
    const test_case tests[] = {TEST(a_mesh_that_does_not_load_is_a_finding),
                               TEST(loading_repeats_no_finding)};
    const int failed = run_tests_once(tests, COUNT_OF(tests));
    forget_review();
    return failed;
}
