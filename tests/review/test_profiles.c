/* Reading profiles, and the receiver pass. */
#include "review/passes/profile.h"
#include "supplied.h"

#include <stdio.h>

static void check_refused(const char *json, const char *cause) {
    sinew_profile *profile = NULL;
    sinew_error error;
    CHECK_EQUAL(load_profile(json, &profile, &error), SINEW_ERROR_INVALID);
    if (!strstr(error.message, cause)) {
        FAIL("\"%s\" lacks \"%s\"", error.message, cause);
    }
}

static void names_the_wrong_key(void) {
    check_refused("{'pahts':[]}", "\"pahts\" is not a key; did you mean \"paths\"");
    check_refused("{'paths':['rotaton']}", "did you mean \"rotation\"");
    check_refused("{'cubic':{'scale':-1}}", "\"cubic/scale\"");
    check_refused("{'animations':{'Pick':{'lop':true}}}", "\"animations/Pick/lop\"");
    check_refused("{'severity':{'LOOP_SEEM':'off'}}", "LOOP_SEAM");
    check_refused("{'extends':'bevvy'}", "did you mean \"bevy\"");
    check_refused("{'cubic':'60'}", "without quotes");
    check_refused("{'extends':'BEV'}", "did you mean");
    check_refused("{'max_joints':1.5}", "max_joints");
}

static sinew_status load_named(const char *name, sinew_error *error) {
    sinew_profile *profile = NULL;
    const sinew_status status = sinew_profile_load_file(name, NULL, &profile, error);
    sinew_profile_destroy(profile);
    return status;
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void extends_built_ins_and_files(void) {
    sinew_error error;
    for (uint32_t i = 0; i < 9; i++) {
        CHECK_EQUAL(load_named(sinew_profile_builtin_name(i), &error), SINEW_OK);
    }
    write_file(PROFILES "near.json", "\xEF\xBB\xBF{\r\n\"extends\": \"far.json\"}\r\n");
    write_file(PROFILES "far.json", "{\"extends\": \"Three.js\"}");
    CHECK_EQUAL(load_named(PROFILES "near.json", &error), SINEW_OK);
    write_file(PROFILES "far.json", "{\"extends\": \"./near.json\"}");
    CHECK_EQUAL(load_named(PROFILES "near.json", &error), SINEW_ERROR_INVALID);
    CHECK(strstr(error.message, "extends itself"));
}

static void keeps_to_the_limits(void) {
    enum {
        DEPTH = 100000
    };
    static char deep[2 * DEPTH];
    memset(deep, '[', DEPTH);
    memset(deep + DEPTH, ']', DEPTH);
    sinew_profile *profile = NULL;
    sinew_error error;
    CHECK_EQUAL(sinew_profile_load(deep, sizeof deep, NULL, &profile, &error), SINEW_ERROR_LIMIT);
    CHECK(strstr(error.message, "(depth)"));
    write_file(PROFILES "short.json", "{\"extends\":\"long.json\"}");
    write_file(PROFILES "long.json", "{\"name\":\"a name that takes it past the limit\"}");
    const sinew_load_options small = {.limits.file_bytes = 30};
    CHECK_EQUAL(sinew_profile_load_file(PROFILES "short.json", &small, &profile, &error), SINEW_ERROR_LIMIT);
    CHECK(strstr(error.message, "(file_bytes)"));
    CHECK_EQUAL(sinew_profile_load_file("bevy", &small, &profile, &error), SINEW_OK); /* It is no file. */
    sinew_profile_destroy(profile);
}

static void reads_a_profile_as_people_save_it(void) {
    const char *skin = ",'skins':[{'joints':[0,1]}]";
    static const char *const ones[] = {"{'max_joints':1.0}", "{'max_joints':1E0}",
                                       "\xEF\xBB\xBF{\r\n\t'max_joints' : 10e-1\r\n}\r\n"};
    for (size_t i = 0; i < 3; i++) {
        CHECK_NEAR(
            measured(REVIEW(SLIDE, .top = skin, .profile = ones[i]), "RECEIVER_LIMIT_EXCEEDED", "limit"), 1,
            0);
    }
    static const char wide[] = "\xFF\xFE{\0\0\xD8}\0"; /* Half of a surrogate pair. */
    sinew_profile *profile = NULL;
    sinew_error error;
    CHECK_EQUAL(sinew_profile_load(wide, sizeof wide - 1, NULL, &profile, &error), SINEW_ERROR_INVALID);
    CHECK(strstr(error.message, "UTF-16"));
    const sinew_review *review = REVIEW(SLIDE, .profile = "{'nodes':['e\\u0301paule']}");
    CHECK(strstr(finding_of(review, "RECEIVER_NODE_MISSING")->message, "accent"));
}

static void finds_the_worst_error_of_lines(void) {
    const char *code = "RECEIVER_LOSES_CURVE";
    const sinew_review *review = REVIEW(EASE, .profile = "{'extends':'cna'}", .options.name = "-it's.glb");
    CHECK_NEAR(measured(review, code, "share_of_span"), sqrt(3) / 18, 1e-7);
    CHECK_NEAR(measured(review, code, "time"), 0.5 - sqrt(3) / 6, 1e-5);
    CHECK_STRING(review->findings[0].shown.fix, "sinew bake './-it'\\''s.glb' -o './-it'\\''s.baked.glb'");
    /* With a sample at 0.5 s the error is 10 |3t^2 - 2t^3 - t| again, as that sample lies on the chord. */
    CHECK_NEAR(measured(REVIEW(EASE, .profile = "{'cubic':2}"), code, "error"), 10 * sqrt(3) / 18, 1e-6);
    /* At 4 Hz it is 10 |3t^2 - 2t^3 - 0.625t| in the first quarter. */
    const double t = (6 - sqrt(21)) / 12;
    CHECK_NEAR(measured(REVIEW(EASE, .profile = "{'cubic':4}"), code, "error"),
               10 * (0.625 * t - 3 * t * t + 2 * t * t * t), 1e-6);
    CHECK(!finding_of(REVIEW(EASE, .profile = "{'extends':'bevy'}"), code));
    CHECK(finding_of(REVIEW(EASE, .profile = "{'extends':'filament'}"), code));
    CHECK(mentions(REVIEW(EASE, .profile = "{}")->not_checked, "CUBICSPLINE on translation"));
}

static void compares_the_file_with_the_needs(void) {
#define GIVES(json, code) finding_of(REVIEW(SLIDE, .profile = (json)), code)
    CHECK(GIVES("{'extends':'bevy','paths':['rotation']}", "RECEIVER_IGNORES_PATH"));
    const char *quantized =
        ",'extensionsUsed':['KHR_mesh_quantization'],'extensionsRequired':['KHR_mesh_quantization']";
    CHECK(finding_of(REVIEW(SLIDE, .top = quantized, .profile = "{'extends':'bevy'}"),
                     "RECEIVER_LACKS_EXTENSION"));
    CHECK(!finding_of(REVIEW(SLIDE, .top = quantized, .profile = "{'extends':'three'}"),
                      "RECEIVER_LACKS_EXTENSION"));
    CHECK(!GIVES("{'extends':'bevy'}", "RECEIVER_LACKS_EXTENSION"));
    CHECK(!GIVES("{'nodes':['arm']}", "RECEIVER_IGNORES_NODE"));
    CHECK(GIVES("{'nodes':[2]}", "RECEIVER_IGNORES_NODE"));
    CHECK(GIVES("{'extends':'raylib'}", "RECEIVER_IGNORES_NODE"));
    CHECK(GIVES("{'nodes':['hand']}", "RECEIVER_NODE_MISSING"));
    CHECK(GIVES("{'animations':{'Place':{'required':true}}}", "ANIMATION_MISSING"));
    CHECK(!GIVES("{'animations':{'Pick':{'required':true}}}", "LOOP_SEAM"));
    CHECK_NEAR(
        measured(REVIEW(SLIDE, .profile = "{'animations':{'Pick':{'loop':true}}}"), "LOOP_SEAM", "gap"), 5,
        1e-6);
    const sinew_review *review =
        REVIEW(SLIDE, .top = ",'skins':[{'joints':[0,1]}]", .profile = "{'max_joints':1}");
    CHECK_NEAR(measured(review, "RECEIVER_LIMIT_EXCEEDED", "count"), 2, 0);
    review = REVIEW(SLIDE, .top = ",'skins':[{'joints':[0,1]}]", .profile = "{'max_joints':2}");
    CHECK(!finding_of(review, "RECEIVER_LIMIT_EXCEEDED"));
    review = REVIEW(KEYS(times, 0), KEYS(values, 1, 2, 3), .profile = "{'extends':'filament'}");
    CHECK(finding_of(review, "RECEIVER_IGNORES_CHANNEL"));
    review = REVIEW(SLIDE, .node = 2, .profile = "{'severity':{'TARGET_WITHOUT_EFFECT':'error'}}");
    CHECK_EQUAL(sinew_review_finding_count(review, SINEW_SEVERITY_ERROR), 1);
}

static void a_list_of_nodes_replaces_the_one_that_it_extends(void) {
    write_file(PROFILES "base.json", "{\"nodes\":[\"hand\"]}");
    write_file(PROFILES "own.json", "{\"extends\":\"base.json\",\"nodes\":[\"arm\"]}");
    sinew_profile *profile = NULL;
    CHECK_EQUAL(sinew_profile_load_file(PROFILES "own.json", NULL, &profile, NULL), SINEW_OK);
    CHECK_EQUAL(profile->nodes.count, 1);
    CHECK_STRING(profile->nodes.items[0], "arm");
    sinew_profile_destroy(profile);
}

static void influences_count_in_every_primitive(void) {
    const char *mesh =
        ",'animations':[],'skins':[{'joints':[1,2,3]}],'nodes':[{'mesh':0,'skin':0},{},{},{}],'accessors':["
        "{'bufferView':0,'byteOffset':96,'componentType':5121,'type':'VEC4','count':1},"
        "{'bufferView':0,'byteOffset':64,'componentType':5126,'type':'VEC4','count':1},"
        "{'bufferView':0,'byteOffset':80,'componentType':5126,'type':'VEC4','count':1},"
        "{'componentType':5126,'type':'VEC3','count':1}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':3,'JOINTS_0':0,'WEIGHTS_0':1}},"
        "{'attributes':{'POSITION':3,'JOINTS_0':0,'WEIGHTS_0':2}}]}]";
    const float joints_0_1_2 = 0x20100p-149F; /* Its bytes are 0, 1, 2 and 0. */
    const sinew_review *review =
        REVIEW(KEYS(times, 0), KEYS(values, 1, 0, 0, 0, 0.5F, 0.25F, 0.25F, 0, joints_0_1_2), .top = mesh,
               .profile = "{'max_influences':2}");
    CHECK_NEAR(measured(review, "RECEIVER_LIMIT_EXCEEDED", "count"), 3, 0);
}

static void influences_that_cannot_be_read_are_not_checked(void) {
#define SKINNED(sets)                                                                              \
    ",'skins':[{'joints':[0]}],'nodes':[{'mesh':0,'skin':0},{},{},{}],'meshes':[{'primitives':[{'" \
    "attributes':{'POSITION':2," sets "}}]}]"
    static const char *const cases[][2] = {
        {SKINNED("'JOINTS_0':99,'WEIGHTS_0':99"), "UNRESOLVED_REFERENCE"},
        {SKINNED("'JOINTS_0':1,'WEIGHTS_0':1"), "MESH_PRIMITIVE_ATTRIBUTES_ACCESSOR_INVALID_FORMAT"}};
    for (size_t i = 0; i < 2; i++) {
        const sinew_review *review = REVIEW(SLIDE, .top = cases[i][0], .profile = "{'max_influences':4}");
        CHECK(finding_of(review, cases[i][1]));
        CHECK(mentions(review->not_checked, "weights cannot be read"));
    }
}

int main(void) {
    const test_case tests[] = {TEST(names_the_wrong_key),
                               TEST(extends_built_ins_and_files),
                               TEST(keeps_to_the_limits),
                               TEST(reads_a_profile_as_people_save_it),
                               TEST(finds_the_worst_error_of_lines),
                               TEST(a_list_of_nodes_replaces_the_one_that_it_extends),
                               TEST(influences_count_in_every_primitive),
                               TEST(influences_that_cannot_be_read_are_not_checked),
                               TEST(compares_the_file_with_the_needs)};
    const int result = run_tests_once(tests, COUNT_OF(tests));
    forget_review();
    return result;
}
