/* Each repair, on a model that has its fault. */
#include "measure/edited.h"
#include "runtime/math/vector.h"

#define SLIDE TIMES(0, 2), VALUES(0, 0, 0, 4, 0, 0)

static bool repaired(const sinew_edit *account, const char *code) {
    for (uint32_t i = 0; i < account->change_count; i++) {
        if (account->changes[i].code && strcmp(account->changes[i].code, code) == 0) {
            return true;
        }
    }
    return false;
}

static double distance_between(const snw_text *first, const snw_text *second, double tolerance) {
    const sinew_source sources[] = {source_of(first), source_of(second)};
    sinew_diff *diff = NULL;
    CHECK_OK(sinew_diff_create_with_tolerance(&sources[0], &sources[1], tolerance, &diff, &last_error));
    const double distance = diff->different ? INFINITY : diff->gap.distance;
    sinew_diff_destroy(diff);
    return distance;
}

static void check_repair(const char *code, snw_text model) {
    edited result = fix_model(model, (sinew_fix_options){0});
    if (!repaired(result.account, code)) {
        FAIL("%s was not repaired", code);
    }
    CHECK_STRING(first_error(&result.file), "");
    CHECK_RANGE(distance_between(&result.input, &result.file, 1e-5), 0, 1e-5);
    for (int i = 0; i <= 16; i++) {
        const sinew_clip *before = clip_of(result.before, 0);
        if (sinew_clip_track_count(before) == 1) {
            CHECK_NEAR(sample_at(clip_of(result.after, 0), i / 8.0, 0), sample_at(before, i / 8.0, 0), 1e-6);
        }
    }
    free_edited(&result);
}

#define MODEL(...) make_model((tiny_model){__VA_ARGS__})

static void keys_become_valid_and_play_the_same(void) {
    static const char equal[] = "ACCESSOR_ANIMATION_INPUT_NON_INCREASING";
    static const char not_unit[] = "ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION";
    check_repair(
        equal, MODEL(TIMES(0, 0, 1, 1, 1, 2), VALUES(9, 0, 0, 0, 0, 0, 1, 0, 0, 7, 0, 0, 5, 0, 0, 6, 0, 0)));
    check_repair(equal, MODEL(.mode = "STEP", TIMES(1, 1, 2, 2), VALUES(1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0)));
    check_repair(equal, MODEL(.mode = "CUBICSPLINE", .path = "weights", TIMES(0, 1, 1, 2),
                              VALUES(0, 0, 1, 2, 1, 9, 9, 1, -2, 1, 0, 0)));
    check_repair("ACCESSOR_ANIMATION_INPUT_NEGATIVE",
                 MODEL(.mode = "CUBICSPLINE", .path = "weights", TIMES(-1, 1), VALUES(0, 0, 3, 1, 1, 0)));
    check_repair("ANIMATION_SAMPLER_INPUT_ACCESSOR_TOO_FEW_ELEMENTS",
                 MODEL(.mode = "CUBICSPLINE", .path = "weights", TIMES(1), VALUES(1, 2, 3)));
    check_repair(not_unit, MODEL(.path = "rotation", TIMES(0, 1), VALUES(0, 0, 0, 2, 0.3F, 0.3F, 0, 0.3F)));
    check_repair(not_unit, MODEL(.mode = "CUBICSPLINE", .path = "rotation", TIMES(0, 1),
                                 VALUES(0, 0, 0, 0, 0, 0, 0, 2, 1, 0, 1, 0, 0, 1, 0, 0, 0.3F, 0.3F, 0, 0.3F,
                                        0, 0, 0, 0)));
    check_repair("ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE",
                 with_text(with_text(MODEL(SLIDE), "{'bufferView':0,'byteOffset':8,", "{'bufferView':1,"),
                           "'byteLength':80}]",
                           "'byteLength':80},{'buffer':0,'byteOffset':8,'byteLength':28,'byteStride':16}]"));
    check_repair("ANIMATION_DUPLICATE_TARGETS",
                 MODEL(SLIDE, .channels = ",{'sampler':0,'target':{'node':0,'path':'translation'}}"));
}

static void declarations_become_what_plays(void) {
    check_repair("ANIMATION_SAMPLER_INPUT_ACCESSOR_WITHOUT_BOUNDS", MODEL(SLIDE));
    check_repair("ACCESSOR_MAX_MISMATCH",
                 with_text(MODEL(SLIDE), "'SCALAR',", "'SCALAR','min':[0],'max':[1],"));
    check_repair("TYPE_MISMATCH", with_text(MODEL(SLIDE), "'LINEAR'", "1"));
    check_repair("ROTATION_NON_UNIT", MODEL(SLIDE, .nodes = "{'mesh':0,'rotation':[0,1,0,1]}"));
    check_repair("NODE_WEIGHTS_INVALID", MODEL(SLIDE, .nodes = "{'mesh':0,'weights':[0.5,1]}"));
    check_repair("MESH_INVALID_WEIGHTS_COUNT",
                 with_text(MODEL(SLIDE), "'primitives'", "'weights':[0.5,1],'primitives'"));
    check_repair(
        "ANIMATION_CHANNEL_TARGET_NODE_MATRIX",
        MODEL(SLIDE, .nodes = "{'mesh':0,'scale':[9,9,9],'matrix':[0,2,0,0,-2,0,0,0,0,0,2,0,1,0,0,1]}"));
    check_repair(
        "NODE_MATRIX_TRS",
        MODEL(SLIDE,
              .nodes =
                  "{'mesh':0},{'children':[0],'scale':[9,9,9],'matrix':[0,2,0,0,-2,0,0,0,0,0,2,0,1,0,0,1]}"));
    check_repair("SKIN_SKELETON_INVALID",
                 MODEL(SLIDE, .nodes = "{'mesh':0},{}", .top = ",'skins':[{'joints':[0],'skeleton':1}]"));
    check_repair("EMPTY_ENTITY", MODEL(SLIDE, .top = ",'skins':[]"));
    check_repair(
        "KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_NODE",
        with_text(
            MODEL(SLIDE), "'path':'translation'",
            "'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'/nodes/0/translation'}}"));
}

/* The keys' values go on into the skin's data: the joints of two vertices as bytes, their weights, and two
 * inverse bind matrices. */
static void skins_store_what_plays(void) {
    float values[6 + 2 + 8 + 32] = {0, 0, 0, 4, 0, 0, 0, 0, 1, 2, 1, 4, 0.5F, -1, 0, 0};
    memcpy(values + 6, (const uint8_t[]){0, 1, 0, 9, 1, 0, 1, 0}, 8);
    for (size_t i = 0; i < 32; i++) {
        values[16 + i] = i % 16 % 5 ? 0 : i == 15 ? 0.5F : 1;
    }
    snw_text model = MODEL(TIMES(0, 2), .values = values, .value_count = COUNT_OF(values),
                           .nodes = "{'children':[1]},{},{'mesh':0,'skin':0}",
                           .top = ",'skins':[{'joints':[0,1],'inverseBindMatrices':6}]");
    model = with_text(model, "'count':16", "'count':2");
    model = with_text(model, "{'POSITION':2}", "{'POSITION':2,'JOINTS_0':4,'WEIGHTS_0':5}");
    model = with_text(
        model, "],'bufferViews'",
        ",{'bufferView':0,'byteOffset':32,'componentType':5121,'type':'VEC4','count':2},"
        "{'bufferView':0,'byteOffset':40,'componentType':5126,'type':'VEC4','count':2},"
        "{'bufferView':0,'byteOffset':72,'componentType':5126,'type':'MAT4','count':2}],'bufferViews'");
    edited result = fix_model(model, (sinew_fix_options){0});
    static const char *const codes[] = {"ACCESSOR_INVALID_IBM", "ACCESSOR_JOINTS_INDEX_OOB",
                                        "ACCESSOR_JOINTS_INDEX_DUPLICATE", "ACCESSOR_WEIGHTS_NEGATIVE",
                                        "ACCESSOR_WEIGHTS_NON_NORMALIZED"};
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        CHECK(repaired(result.account, codes[i]));
    }
    CHECK_STRING(first_error(&result.file), "");
    const sinew_primitive *primitive = sinew_mesh_describe(sinew_asset_mesh(result.after, 0))->primitives;
    CHECK_FLOATS(primitive->weights, 0, 0.5, 0.5, 1, 0);
    CHECK(primitive->joints[0] == 0 && primitive->joints[1] == 1 && primitive->joints[2] == 1);
    CHECK_RANGE(distance_between(&result.input, &result.file, 1e-5), 0, 1e-5);
    free_edited(&result);
}

typedef struct slip {
    const char *code;
    float delay, time_unit, length_unit, spike;
    size_t lost_frames;
    bool is_cubic;
} slip;

/* A joint that goes round an ellipse in a second, at 30 frames a second, a metre above its parent. */
static snw_text circling(slip made) {
    float times[31];
    float values[31 * 9];
    const size_t count = 31 - made.lost_frames;
    float *value = values;
    for (size_t key = 0; key < count; key++) {
        const double angle = 2 * SNW_PI * (double)key / 30;
        times[key] = (float)((double)key / 30 * (made.time_unit > 0 ? made.time_unit : 1) + made.delay);
        const double place[] = {0.1 * cos(angle) + (key == 11 ? made.spike : 0), 1, 0.2 * sin(angle)};
        const double rate[] = {-0.2 * SNW_PI * sin(angle), 0, 0.4 * SNW_PI * cos(angle)};
        for (size_t i = 0; i < (made.is_cubic ? 9 : 3); i++) {
            *value++ = (float)((made.is_cubic && i / 3 != 1 ? rate : place)[i % 3] *
                               (made.length_unit > 0 ? made.length_unit : 1));
        }
    }
    return with_text(MODEL(.nodes = "{'mesh':0,'translation':[0.1,1,0]},{'children':[0]}",
                           .top = ",'skins':[{'joints':[1,0]}]", .mode = made.is_cubic ? "CUBICSPLINE" : NULL,
                           .times = times, .time_count = count, .values = values,
                           .value_count = (size_t)(value - values)),
                     "'animations':[{", "'animations':[{'name':'Loop',");
}

static void a_mistake_is_repaired_only_when_named(void) {
    static const slip slips[] = {{"CLIP_STARTS_LATE", .delay = 2},
                                 {"TIMES_PROBABLY_NOT_SECONDS", .time_unit = 1000},
                                 {"TIMES_PROBABLY_NOT_SECONDS", .time_unit = 30},
                                 {"KEYS_PROBABLY_IN_OTHER_UNITS", .length_unit = 100},
                                 {"KEYS_PROBABLY_IN_OTHER_UNITS", .length_unit = 100, .is_cubic = true},
                                 {"MOTION_SPIKE", .spike = 3},
                                 {"MOTION_SPIKE", .spike = 3, .is_cubic = true},
                                 {"LOOP_PROBABLY_OPEN", .lost_frames = 1},
                                 {"LOOP_PROBABLY_OPEN", .lost_frames = 1, .is_cubic = true}};
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        edited unnamed = fix_model(circling(slips[i]), (sinew_fix_options){0});
        CHECK_NEAR(distance_between(&unnamed.input, &unnamed.file, 1e-6), 0, 0);
        if (unnamed.account->remaining_count != 1) {
            FAIL("slip %zu gives %u findings", i, unnamed.account->remaining_count);
        }
        CHECK_STRING(unnamed.account->remaining->code, slips[i].code);
        CHECK(unnamed.account->remaining->needs_code);
        free_edited(&unnamed);
        edited named = fix_model(circling(slips[i]),
                                 (sinew_fix_options){.codes = &slips[i].code, .code_count = 1, .fps = 30});
        snw_text clean = circling((slip){.is_cubic = slips[i].is_cubic});
        CHECK_RANGE(distance_between(&clean, &named.file, 0.003), 0, 0.003);
        CHECK_EQUAL(named.account->remaining_count, 0);
        snw_text_free(&clean);
        free_edited(&named);
    }
}

static void frame_numbers_need_a_rate(void) {
    snw_text model = circling((slip){.time_unit = 30});
    snw_text file = snw_text_make(NULL);
    const sinew_source source = source_of(&model);
    sinew_edit *account = NULL;
    const sinew_fix_options options = {.codes = &(const char *){"times_probably_not_seconds"},
                                       .code_count = 1};
    CHECK_FAILS(sinew_edit_fix(&source, &options, writer_into(&file), &account, &last_error),
                SINEW_ERROR_ARGUMENT, "frame rate");
    CHECK(!file.size);
    snw_text_free(&model);
}

static void still_and_repeated_clips_are_dropped_but_a_pose_is_not(void) {
    snw_text model = with_text(
        circling((slip){0}), "'animations':[",
        "'animations':[{'name':'Run','samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,"
        "'target':{'node':0,'path':'translation'}}]},{'name':'Wave','samplers':[{'input':0,'output':4}],"
        "'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}]},{'name':'Rest_Pose',"
        "'samplers':[{'input':0,'output':4}],'channels':[{'sampler':0,'target':{'node':1,'path':'translation'"
        "}}]},");
    model = with_text(model, "],'bufferViews'",
                      ",{'componentType':5126,'type':'VEC3','count':31}],'bufferViews'");
    edited result = fix_model(
        model, (sinew_fix_options){.codes = (const char *const[]){"CLIP_DUPLICATED", "CLIP_WITHOUT_MOTION"},
                                   .code_count = 2});
    CHECK_EQUAL(sinew_asset_animation_count(result.after), 2);
    CHECK_STRING(sinew_clip_name(clip_of(result.after, 0)), "Run");
    CHECK_STRING(sinew_clip_name(clip_of(result.after, 1)), "Rest_Pose");
    free_edited(&result);
}

int main(void) {
    const test_case tests[] = {TEST(keys_become_valid_and_play_the_same),
                               TEST(declarations_become_what_plays),
                               TEST(skins_store_what_plays),
                               TEST(a_mistake_is_repaired_only_when_named),
                               TEST(frame_numbers_need_a_rate),
                               TEST(still_and_repeated_clips_are_dropped_but_a_pose_is_not)};
    return run_tests_once(tests, COUNT_OF(tests));
}
