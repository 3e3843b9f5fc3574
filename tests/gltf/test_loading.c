/* What plays, what is unavailable and what is refused. */
#include "gltf/fixture.h"

#include <math.h>
#include <meshoptimizer.h>
#include <stdio.h>

#define HALF_WAY 0.5, NUMBERS(1, 2, 3)
#define ROTATION .target = ",'path':'rotation'"
#define IDENTITY ",'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]"

static void faults_with_one_meaning_play(void) {
    const struct {
        model changes;
        const char *warning;
    } rows[] = {
        {{0}, ""},
        {{.output = ",'count':2.0,'bufferView':1e0"}, ""},
        {{.input = ""}, "WITHOUT_BOUNDS /animations/0/samplers/0/input"},
        {{.input = ",'min':[0],'max':[9]"}, "ACCESSOR_MAX_MISMATCH /accessors/0/max/0"},
        {{.view = ",'byteStride':16", VALUES(float, 0, 0, 0, 9, 2, 4, 6)}, "WITH_BYTESTRIDE"},
        {{.sampler = ",'interpolation':'step'"}, "VALUE_NOT_IN_LIST"},
        {{.sampler = ",'interpolation':1"}, "TYPE_MISMATCH /animations/0/samplers/0/interpolation"},
        {{.node = ",'rotation':[0,0,0,2]"}, "ROTATION_NON_UNIT /nodes/1/rotation"},
        {{.node = IDENTITY}, "ANIMATION_CHANNEL_TARGET_NODE_MATRIX"},
        {{.node = IDENTITY ",'scale':[2,2,2]"}, "NODE_MATRIX_TRS /nodes/1/matrix"},
        {{.node = IDENTITY, .target = POINTER("/nodes/1/translation")}, ""},
        {{.times = (const float[]){-1, 2}}, "ACCESSOR_ANIMATION_INPUT_NEGATIVE"},
        {{.target = POINTER("/nodes/7/scale")}, "POINTER_UNRESOLVED"},
        {{.top = ",'images':[{'uri':'gone.png'}]"}, ""},
        {{.top = ",'extensionsRequired':['KHR_texture_basisu']"}, "REQUIRED_EXTENSION_IGNORED"},
        {{.top = ",'extensionsRequired':['A_b'],'materials':[{'extensions':{'A_b':{}}}]"}, "IGNORED"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        check_plays(load_model(rows[i].changes), rows[i].warning, HALF_WAY);
    }
    check_plays(load_model((model){.times = (const float[]){1, 1}}), "NON_INCREASING", 1, NUMBERS(2, 4, 6));
    check_plays(
        load_model((model){ROTATION, .output = ",'type':'VEC4'", VALUES(float, 0, 0, 0, 2, 0, 0, 3, 0)}),
        "NON_NORMALIZED_QUATERNION", 0.5, NUMBERS(0, 0, M_SQRT1_2, M_SQRT1_2));
    check_plays(load_model((model){.input = ",'count':1",
                                   .output = ",'count':3",
                                   .sampler = ",'interpolation':'CUBICSPLINE'"}),
                "TOO_FEW_ELEMENTS", 5, NUMBERS(2, 4, 6));
}

static void integers_and_sparse_data_decode(void) {
    check_plays(
        load_model((model){ROTATION, .output = ",'type':'VEC4','componentType':5122,'normalized':true",
                           VALUES(int16_t, 0, 0, 23170, 23170, 0, 0, 0, 32767)}),
        "", 0, NUMBERS(0, 0, M_SQRT1_2, M_SQRT1_2));
    check_plays(
        load_model((model){.node = ",'mesh':0" IDENTITY,
                           .target = ",'path':'weights'",
                           .output = ",'type':'SCALAR','count':4,'componentType':5120,'normalized':true",
                           VALUES(int8_t, -128, 127, 0, 0)}),
        "", 0, NUMBERS(-1, 1));
    check_plays(
        load_model((model){
            .top =
                ",'accessors':[{'bufferView':0,'componentType':5126,'type':'SCALAR','count':2,'min':[0],'max'"
                ":[1]},"
                "{'componentType':5126,'type':'VEC3','count':2,'sparse':{'count':1,"
                "'indices':{'bufferView':0,'componentType':5121},'values':{'bufferView':1,'byteOffset':12}}},"
                "{'bufferView':0,'componentType':5126,'type':'SCALAR','count':2,'min':[0],'max':[1]},"
                "{'componentType':5126,'type':'VEC3','count':2}]"}),
        "", 0.25, NUMBERS(1.5, 3, 4.5));
}

static void meshopt_views_decode(void) {
    const float keys[] = {0, 0, 0, 2, 4, 6};
    unsigned char packed[1024];
    const size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, keys, 6, 4);
    CHECK_RANGE(size, 1, 64);
    char view[256];
    (void)snprintf(view, sizeof view,
                   ",'byteLength':24,'extensions':{'EXT_meshopt_compression':{'buffer':0,"
                   "'byteOffset':16,'byteLength':%zu,'byteStride':4,'count':6,'mode':'ATTRIBUTES'}}",
                   size);
    const model compressed = {.view = view, .values = packed, .values_size = size};
    check_plays(load_model(compressed), "", HALF_WAY);
    packed[0] = 0;
    const loaded damaged = load_model(compressed);
    CHECK(strstr(damaged.warnings, "MESHOPT_INVALID"));
    sinew_asset_destroy(damaged.asset);
}

/* Two keys of `stride` bytes, before the filter. */
static loaded load_filtered(model changes, const char *filter, const void *keys, size_t stride) {
    unsigned char packed[1024];
    char view[256];
    changes.values = packed;
    changes.values_size = meshopt_encodeVertexBuffer(packed, sizeof packed, keys, 2, stride);
    CHECK_RANGE(changes.values_size, 1, 64);
    (void)snprintf(view, sizeof view,
                   ",'byteLength':%zu,'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':16,"
                   "'byteLength':%zu,'byteStride':%zu,'count':2,'mode':'ATTRIBUTES','filter':'%s'}}",
                   2 * stride, changes.values_size, stride, filter);
    changes.view = view;
    return load_model(changes);
}

static void meshopt_filters_decode(void) {
    /* A power of 2 in the top byte, and a mantissa below it. */
    const uint32_t exponential[] = {0x01000001, 0x02000001, 0xFF000003, 0x01000001, 0x02000001, 0xFF000003};
    check_plays(load_filtered((model){0}, "EXPONENTIAL", exponential, 12), "", 1, NUMBERS(2, 4, 1.5));
    /* Three components of 0, and the largest, whose number is in the last two bits. */
    const int16_t quaternion[] = {0, 0, 0, 0x7FFC | 1, 0, 0, 0, 0x7FFC | 1};
    const model turn = {ROTATION, .output = ",'type':'VEC4','componentType':5122,'normalized':true"};
    check_plays(load_filtered(turn, "QUATERNION", quaternion, 8), "", 1, NUMBERS(0, 1, 0, 0));
}

/* meshoptimizer asserts on these, so they must not reach it. */
static void meshopt_layouts_are_checked_first(void) {
    const char *const layouts[] = {"'byteStride':6,'count':4,'mode':'ATTRIBUTES'",
                                   "'byteStride':12,'count':2,'mode':'ATTRIBUTES','filter':'OCTAHEDRAL'",
                                   "'byteStride':4,'count':6,'mode':'ATTRIBUTES','filter':'QUATERNION'",
                                   "'byteStride':8,'count':3,'mode':'INDICES'",
                                   "'byteStride':4,'count':4,'mode':'TRIANGLES'"};
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        char view[256];
        (void)snprintf(
            view, sizeof view,
            ",'byteLength':24,'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteLength':64,%s}}",
            layouts[i]);
        const loaded result = load_model((model){.view = view});
        CHECK(strstr(sinew_asset_animation(result.asset, 0)->fault, "do not suit"));
        sinew_asset_destroy(result.asset);
    }
}

static void a_faulty_clip_leaves_the_others(void) {
    const struct {
        model changes;
        const char *pointer;
    } rows[] = {{{.times = (const float[]){1, 0}}, "/animations/0/samplers/0/input"},
                {{VALUES(float, 0, NAN)}, "/accessors/1"},
                {{.output = ",'count':3"}, "/animations/0/channels/0/sampler"},
                {{ROTATION}, "/animations/0/channels/0/sampler"},
                {{.output = ",'byteOffset':44"}, "/accessors/1"},
                {{.output = ",'count':-1"}, "/accessors/1/count"},
                {{.view = ",'byteLength':65"}, "/bufferViews/1/byteLength"},
                {{.target = ",'node':2"}, "/animations/0/channels/0/target/node"},
                {{.sampler = ",'output':'1'"}, "/animations/0/samplers/0/output"},
                {{.output = ",'sparse':{'count':1,'values':{'bufferView':1},'indices':{'bufferView':0,'"
                            "byteOffset':4,'componentType':5125}}"},
                 "/accessors/1/sparse"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const loaded result = load_model(rows[i].changes);
        CHECK_EQUAL(result.status, SINEW_OK);
        CHECK(!sinew_asset_animation(result.asset, 0)->clip);
        CHECK_STRING(sinew_asset_animation(result.asset, 0)->fault_pointer, rows[i].pointer);
        CHECK(strstr(result.warnings, rows[i].pointer));
        CHECK(sinew_asset_animation(result.asset, 1)->clip);
        sinew_asset_destroy(result.asset);
    }
}

static void a_glb_that_was_copied_as_text_is_refused(void) {
    /* The second value has the byte 0A, and a CR before it would move all that follow. */
    file glb = make_glb((model){VALUES(uint32_t, 0, 0x3F80000A, 0, 0x40000000, 0x40800000, 0x40C00000)});
    file text = {0};
    for (size_t i = 0; i < glb.size; i++) {
        if (glb.bytes[i] == '\n') {
            text.bytes[text.size++] = '\r';
        }
        text.bytes[text.size++] = glb.bytes[i];
    }
    check_refused(load_bytes(&text, DEFAULTS), SINEW_ERROR_UNSUPPORTED, "",
                  "a GLB whose line ends were changed");
    /* A line end that only follows the file moves nothing. */
    glb = make_glb((model){0});
    glb.bytes[glb.size++] = '\r';
    glb.bytes[glb.size++] = '\n';
    check_plays(load_bytes(&glb, DEFAULTS), "GLB_LENGTH_MISMATCH", 1, NUMBERS(2, 4, 6));
}

static void the_notes_of_macos_are_named(void) {
    const file notes = {"\0\5\26\7\0\2\0\0Mac OS X", 82};
    check_refused(load_bytes(&notes, DEFAULTS), SINEW_ERROR_UNSUPPORTED, "", "macOS");
}

static void unusable_files_name_their_cause(void) {
    const struct {
        const char *text;
        sinew_status status;
        const char *pointer, *cause;
    } rows[] = {
        {"", SINEW_ERROR_UNSUPPORTED, "", "empty"},
        {"version https://git-lfs", SINEW_ERROR_UNSUPPORTED, "", "Git LFS"},
        {"\x89SINEW\n", SINEW_ERROR_UNSUPPORTED, "", "a sinew pack whose line ends were changed"},
        {"\x89SINEW\r\r\n", SINEW_ERROR_UNSUPPORTED, "", "a sinew pack whose line ends were changed"},
        {"Kaydara FBX Binary", SINEW_ERROR_UNSUPPORTED, "", "FBX"},
        {"{'asset':{'version':'1.0'}}", SINEW_ERROR_UNSUPPORTED, "/asset/version", "glTF 1.0"},
        {"{'a':'\xE4'}", SINEW_ERROR_INVALID, "", "not UTF-8"},
        {"{'a':[1,\n 2,]}", SINEW_ERROR_INVALID, "", "line 2, column 4: JSON allows no comma"},
        {"{'a':1,}", SINEW_ERROR_INVALID, "", "no comma after the last"},
        {"{'a':1 // one\r\n}", SINEW_ERROR_INVALID, "", "column 8: JSON allows no comments"},
        {"{\xE2\x80\x9Ck\xE2\x80\x9D:1}", SINEW_ERROR_INVALID, "", "curly"},
        {"{'a':NaN}", SINEW_ERROR_INVALID, "", "no NaN"},
        {"[0,-0.5,10,01]", SINEW_ERROR_INVALID, "", "column 12: this number"},
        {"[1.]", SINEW_ERROR_INVALID, "", "column 2: this number"},
        {"[-.5]", SINEW_ERROR_INVALID, "", "column 2: this number"},
        {"[1.2.3]", SINEW_ERROR_INVALID, "", "column 2: this number"},
        {"{'a':1e999}", SINEW_ERROR_INVALID, "", "too large"},
        {"{'a':[1 2]}", SINEW_ERROR_INVALID, "", "expected ',' or ']'"},
        {"{'asset':{},'extensionsRequired':['A_b']}", SINEW_ERROR_UNSUPPORTED, "/extensionsRequired/0",
         "A_b"},
        {"{'asset':{},'nodes':[{'children':[1]},{'children':[0]}]}", SINEW_ERROR_INVALID, "/nodes/0", "loop"},
        {"{'asset':{},'nodes':[{'children':[2]},{'children':[2]},{}]}", SINEW_ERROR_INVALID,
         "/nodes/1/children/0", "both"},
        {"{'asset':{},'skins':[{'joints':[3]}]}", SINEW_ERROR_INVALID, "/skins/0/joints/0", "no node 3"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const file text = make_text(rows[i].text);
        check_refused(load_bytes(&text, DEFAULTS), rows[i].status, rows[i].pointer, rows[i].cause);
    }
}

static void names_are_opaque_and_channels_bind_by_index(void) {
    loaded result = load_model((model){0});
    CHECK_EQUAL(sinew_clip_track(sinew_asset_animation(result.asset, 0)->clip, 0)->node, 1);
    sinew_asset_destroy(result.asset);
    result = load_model((model){.node = ",'name':'A / B.001\\u0000'"});
    CHECK_STRING(sinew_rig_node(sinew_asset_rig(result.asset), 1)->name, "A / B.001\xC0\x80");
    sinew_asset_destroy(result.asset);
}

static void properties_rest_at_the_file_or_the_default(void) {
    const char *const lights[] = {",'extensions':{'KHR_lights_punctual':{'lights':[{}]}}",
                                  ",'extensions':{'KHR_lights_punctual':{'lights':[{'color':[0,0,0.5]}]}}"};
    for (size_t i = 0; i < 2; i++) {
        const loaded result = load_model(
            (model){.top = lights[i], .target = POINTER("/extensions/KHR_lights_punctual/lights/0/color")});
        CHECK(sinew_rig_property(sinew_asset_rig(result.asset), 0)->rest[2] == (i ? 0.5F : 1));
        check_plays(result, "", HALF_WAY);
    }
}

/* The Khronos validator's line is 0.00769 from 1. */
static void a_rotation_warns_only_past_the_tolerance(void) {
    const float lengths[] = {1.007F, 0.993F, 1.009F, 0.991F};
    for (size_t i = 0; i < 4; i++) {
        const model turn = {ROTATION, .output = ",'type':'VEC4'",
                            VALUES(float, 0, 0, 0, 1, 0, 0, lengths[i], 0)};
        check_plays(load_model(turn), i < 2 ? "" : "NON_NORMALIZED_QUATERNION", 1, NUMBERS(0, 0, 1, 0));
    }
}

static void a_pointer_is_unescaped(void) {
    const loaded result = load_model(
        (model){.top = ",'extras':{'a/b~':[7,8,9],'a~b/':[0,0,0]}", .target = POINTER("/extras/a~1b~0")});
    CHECK(sinew_rig_property(sinew_asset_rig(result.asset), 0)->rest[2] == 9);
    check_plays(result, "", HALF_WAY);
}

static void overlapping_channels_warn_without_a_flood(void) {
#define MOVE "{'sampler':0,'target':{'node':0,'path':'translation'}},"
    const loaded result = load_model((model){
        .top =
            ",'animations':[{'samplers':[{'input':0,'output':1}],'channels':[" MOVE MOVE MOVE MOVE MOVE MOVE
            "{'sampler':0,'target':{'extras':0" POINTER("/nodes/0/translation") "}}]}]"});
    CHECK(strstr(result.warnings, "POINTER_OVERLAP /animations/0/channels/5/target"));
    CHECK(!strstr(result.warnings, "channels/3"));
    check_plays(result, "ANIMATION_DUPLICATE_TARGETS \n", HALF_WAY);
}

/* Fused multiply-add changes some of these samples, so the option must have reached the rig. */
static void a_reproducible_load_samples_as_the_scalar_path_does(void) {
    const file glb = make_glb((model){VALUES(float, 0.1F, 0.2F, 0.3F, 1.7F, -2.9F, 3.3F)});
    const loaded both[] = {load_bytes(&glb, (sinew_load_options){.simd = SINEW_SIMD_SCALAR}),
                           load_bytes(&glb, (sinew_load_options){.reproducible = true})};
    for (int step = 0; step < 100; step++) {
        sinew_transform got[2];
        for (size_t i = 0; i < 2; i++) {
            sinew_pose *pose = NULL;
            CHECK_OK(sinew_pose_create(sinew_asset_rig(both[i].asset), &pose, &last_error));
            CHECK_OK(sinew_clip_sample(sinew_asset_animation(both[i].asset, 0)->clip, step / 100.0, pose,
                                       &last_error));
            CHECK_OK(sinew_pose_get_transform(pose, 1, &got[i], &last_error));
            sinew_pose_destroy(pose);
        }
        CHECK(same_bits(&got[0], &got[1], sizeof *got));
    }
    sinew_asset_destroy(both[0].asset);
    sinew_asset_destroy(both[1].asset);
}

int main(void) {
    const test_case tests[] = {TEST(faults_with_one_meaning_play),
                               TEST(a_reproducible_load_samples_as_the_scalar_path_does),
                               TEST(integers_and_sparse_data_decode),
                               TEST(meshopt_views_decode),
                               TEST(meshopt_filters_decode),
                               TEST(meshopt_layouts_are_checked_first),
                               TEST(a_faulty_clip_leaves_the_others),
                               TEST(unusable_files_name_their_cause),
                               TEST(a_glb_that_was_copied_as_text_is_refused),
                               TEST(the_notes_of_macos_are_named),
                               TEST(names_are_opaque_and_channels_bind_by_index),
                               TEST(properties_rest_at_the_file_or_the_default),
                               TEST(a_rotation_warns_only_past_the_tolerance),
                               TEST(a_pointer_is_unescaped),
                               TEST(overlapping_channels_warn_without_a_flood)};
    return run_tests_once(tests, COUNT_OF(tests));
}
