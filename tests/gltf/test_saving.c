/* Saving, judged by loading the file again and by the review. */
#include "gltf/fixture.h"
#include "sinew/review.h"

#include <float.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

typedef struct stage {
    sinew_rig *rig;
    sinew_clip *clips[2];
    sinew_save_desc desc;
} stage;

static stage make_stage(float first_time) {
    const sinew_node nodes[] = {
        {.name = "bulb \"1\"", .parent = 1, .weight_count = 2, .weights = FLOATS(0.25F, 0)},
        {.name = "lamp",
         .parent = SINEW_NONE,
         .matrix = FLOATS(2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1)}};
    const sinew_property properties[] = {
        {.path = "Lamp.never/moves",
         .node = SINEW_NONE,
         .width = 5,
         .color_space = SINEW_COLOR_OKLCH,
         .rest = FLOATS(1, 2, 3, 4, 5)},
        {.path = "Lamp.on", .node = 1, .type = SINEW_VALUE_BOOL, .width = 1, .rest = FLOATS(1)},
        {.path = "Lamp.turn", .type = SINEW_VALUE_ROTATION, .width = 4},
        {.path = "/cameras/1/perspective/yfov", .node = SINEW_NONE, .width = 1},
        {.path = "/materials/2/normalTexture/extensions/KHR_texture_transform/offset",
         .node = SINEW_NONE,
         .width = 2},
        {.path = "/extensions/KHR_lights_punctual/lights/1/spot/innerConeAngle",
         .node = SINEW_NONE,
         .width = 1,
         .rest = FLOATS(1)}};
    stage s = {0};
    const sinew_rig_desc rig = {
        .nodes = nodes, .node_count = 2, .properties = properties, .property_count = COUNT_OF(properties)};
    CHECK_EQUAL(sinew_rig_create(&rig, &s.rig, NULL), SINEW_OK);
    const float *two = FLOATS(first_time, 2);
    const sinew_track tracks[] = {
        {.path = SINEW_PATH_SCALE, .node = 1, .key_count = 1, .times = two, .values = FLOATS(9, 9, 9)},
        {.path = SINEW_PATH_SCALE,
         .node = 1,
         .interpolation = SINEW_INTERPOLATION_CUBICSPLINE,
         .key_count = 1,
         .times = two,
         .values = FLOATS(0, 0, 0, 1, 2, 3, 0, 0, 0)},
        {.path = SINEW_PATH_WEIGHTS, .key_count = 2, .times = two, .values = FLOATS(0, 0, 1, 0.5F)},
        {.path = SINEW_PATH_ONE_WEIGHT,
         .key_count = 6,
         .times = FLOATS(0, 0, 1, 1, 1, 2),
         .values = FLOATS(7, 0, 1, 7, 3, 5)},
        {.path = SINEW_PATH_PROPERTY, .index = 1, .key_count = 2, .times = two, .values = FLOATS(0, 1)},
        {.path = SINEW_PATH_PROPERTY,
         .index = 2,
         .key_count = 2,
         .times = two,
         .values = FLOATS(0, 0, 0, 3, 0, 0, 2, 0)},
        {.path = SINEW_PATH_PROPERTY,
         .index = 3,
         .interpolation = SINEW_INTERPOLATION_CUBICSPLINE,
         .key_count = 2,
         .times = two,
         .values = FLOATS(0, 1, 1, 0, 2, 0)}};
    const sinew_event event = {.seconds = 0.1F, .name = "on\xC0\x80", .payload = UINT64_MAX, .target = 7};
    const sinew_clip_desc clips[] = {
        {.name = "glow", .tracks = tracks, .track_count = COUNT_OF(tracks), .duration = 3},
        {.events = &event, .event_count = 1}};
    for (size_t i = 0; i < 2; i++) {
        CHECK_EQUAL(sinew_clip_create(s.rig, &clips[i], &s.clips[i], NULL), SINEW_OK);
    }
    s.desc = (sinew_save_desc){.rig = s.rig, .clip_count = 2};
    return s;
}

static sinew_status save(stage *s, const char *path, sinew_error *error) {
    s->desc.clips = (const sinew_clip *[]){s->clips[0], s->clips[1]};
    const sinew_status status = sinew_gltf_save_file(&s->desc, path, error);
    s->desc.clips = NULL;
    return status;
}

static void free_stage(stage *s) {
    sinew_clip_destroy(s->clips[0]);
    sinew_clip_destroy(s->clips[1]);
    sinew_rig_destroy(s->rig);
}

static void check_property(const sinew_pose *pose, uint32_t index, const float *want, size_t width) {
    float value[5];
    CHECK_EQUAL(sinew_pose_get_property(pose, index, value, NULL), SINEW_OK);
    for (size_t c = 0; c < width; c++) {
        CHECK_NEAR(value[c], want[c], 1e-6);
    }
}

static void check_motion(const sinew_clip *clip) {
    sinew_pose *pose;
    CHECK_EQUAL(sinew_pose_create(sinew_clip_rig(clip), &pose, NULL), SINEW_OK);
    check_property(pose, 0, FLOATS(1, 2, 3, 4, 5), 5);
    check_property(pose, 3, FLOATS(0), 1);
    const float expected[][2] = {{0, 0}, {0.5F, 0.5F}, {1.5F, 4}, {1, 3}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        float weights[2];
        CHECK_EQUAL(sinew_clip_sample(clip, expected[i][0], pose, NULL), SINEW_OK);
        CHECK_EQUAL(sinew_pose_get_weights(pose, 0, weights, NULL), SINEW_OK);
        CHECK_NEAR(weights[0], expected[i][1], 1e-6);
        CHECK_NEAR(weights[1], expected[i][0] / 4, 1e-6);
    }
    check_property(pose, 1, FLOATS(0), 1);
    check_property(pose, 2, FLOATS(0, 0, 0.70710678F, 0.70710678F), 4);
    check_property(pose, 3, FLOATS(1.75F), 1);
    sinew_transform lamp;
    CHECK_EQUAL(sinew_pose_get_transform(pose, 1, &lamp, NULL), SINEW_OK);
    CHECK(lamp.translation[2] == 3 && lamp.scale[1] == 2 && lamp.scale[2] == 3);
    sinew_pose_destroy(pose);
}

static void check_loads_back(const stage *s, const char *path) {
    const loaded result = load_path(path, DEFAULTS);
    CHECK_EQUAL(result.status, SINEW_OK);
    CHECK_STRING(result.warnings, "");
    const sinew_rig *rig = sinew_asset_rig(result.asset);
    CHECK_EQUAL(sinew_rig_target_id(rig, 0), sinew_rig_target_id(s->rig, 0));
    CHECK_EQUAL(sinew_rig_property_count(rig), sinew_rig_property_count(s->rig));
    for (uint32_t i = 0; i < sinew_rig_property_count(rig); i++) {
        const sinew_property *got = sinew_rig_property(rig, i);
        const sinew_property *want = sinew_rig_property(s->rig, i);
        CHECK_STRING(got->path, want->path);
        CHECK(got->node == want->node && got->type == want->type && got->width == want->width);
        CHECK_EQUAL(got->color_space, want->color_space);
    }
    const sinew_clip *glow = sinew_asset_animation(result.asset, 0)->clip;
    CHECK_STRING(sinew_clip_name(glow), "glow");
    CHECK(sinew_clip_duration(glow) == 3);
    check_motion(glow);
    const sinew_clip *marks = sinew_asset_animation(result.asset, 1)->clip;
    CHECK(sinew_clip_track_count(marks) == 0 && sinew_clip_event_count(marks) == 1);
    const sinew_event *event = sinew_clip_event(marks, 0);
    CHECK_STRING(event->name, "on\xC0\x80");
    CHECK(event->seconds == 0.1F && event->payload == UINT64_MAX && event->target == 7);
    sinew_asset_destroy(result.asset);
}

static void saves_and_loads_back(void) {
    stage s = make_stage(0);
    const char *const paths[] = {SCRATCH "saved.glb", SCRATCH "saved.gltf"};
    for (size_t i = 0; i < 2; i++) {
        CHECK_EQUAL(save(&s, paths[i], NULL), SINEW_OK);
        check_loads_back(&s, paths[i]);
        sinew_review *review;
        CHECK_EQUAL(sinew_review_load_file(paths[i], NULL, &review, NULL), SINEW_OK);
        CHECK_EQUAL(sinew_review_finding_count(review, SINEW_SEVERITY_ERROR), 0);
        sinew_review_destroy(review);
    }
    stage early = make_stage(-1);
    sinew_error error;
    CHECK_EQUAL(save(&early, paths[0], &error), SINEW_ERROR_UNSUPPORTED);
    CHECK(strstr(error.message, "before 0 s"));
    check_loads_back(&s, paths[0]);
    free_stage(&early);
    free_stage(&s);
}

/* A cap on the size of files fails a write as a full disk does. */
static void a_full_disk_leaves_the_earlier_file(void) {
    stage s = make_stage(0);
    CHECK_EQUAL(save(&s, SCRATCH "full.glb", NULL), SINEW_OK);
    struct rlimit before;
    CHECK_EQUAL(getrlimit(RLIMIT_FSIZE, &before), 0);
    CHECK(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    CHECK_EQUAL(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max}), 0);
    sinew_error error;
    const sinew_status status = save(&s, SCRATCH "full.glb", &error);
    CHECK_EQUAL(setrlimit(RLIMIT_FSIZE, &before), 0);
    CHECK_EQUAL(status, SINEW_ERROR_IO);
    CHECK(strstr(error.message, "full.glb"));
    check_loads_back(&s, SCRATCH "full.glb");
    free_stage(&s);
}

/* Its shortest digits, read as a double, are above it. */
static void the_largest_float_comes_back(void) {
    stage s = make_stage(0);
    sinew_clip_destroy(s.clips[1]);
    const sinew_clip_desc longest = {
        .duration = FLT_MAX, .events = &(sinew_event){.seconds = FLT_MAX}, .event_count = 1};
    CHECK_EQUAL(sinew_clip_create(s.rig, &longest, &s.clips[1], NULL), SINEW_OK);
    CHECK_EQUAL(save(&s, SCRATCH "longest.glb", NULL), SINEW_OK);
    const loaded result = load_path(SCRATCH "longest.glb", DEFAULTS);
    CHECK_STRING(result.warnings, "");
    const sinew_clip *clip = sinew_asset_animation(result.asset, 1)->clip;
    CHECK(sinew_clip_duration(clip) == FLT_MAX && sinew_clip_event(clip, 0)->seconds == FLT_MAX);
    sinew_asset_destroy(result.asset);
    free_stage(&s);
}

static void a_colour_that_json_cannot_hold_is_refused(void) {
    sinew_asset_desc parts = {.meshes = &(sinew_mesh *){NULL}, .mesh_count = 1};
    const sinew_primitive point = {.vertex_count = 1,
                                   .positions = FLOATS(0, 0, 0),
                                   .material = &(uint32_t){0},
                                   .base_color = FLOATS(1, 1, 1, INFINITY)};
    sinew_asset *asset = NULL;
    CHECK_OK(sinew_rig_create(&(sinew_rig_desc){0}, &parts.rig, &last_error));
    CHECK_OK(sinew_mesh_create(parts.rig, &(sinew_mesh_desc){.primitives = &point, .primitive_count = 1},
                               (sinew_mesh **)parts.meshes, &last_error));
    CHECK_OK(sinew_asset_create(&parts, &asset, &last_error));
    CHECK_FAILS(sinew_gltf_save_file(&(sinew_save_desc){.rig = parts.rig, .asset = asset},
                                     SCRATCH "bright.glb", &last_error),
                SINEW_ERROR_UNSUPPORTED, "base colour");
    sinew_asset_destroy(asset);
}

static void a_skin_with_no_joints_is_refused(void) {
    sinew_rig *rig = NULL;
    sinew_skin *skin = NULL;
    sinew_asset *asset = NULL;
    const sinew_rig_desc nodes = {.nodes = &(sinew_node){.parent = SINEW_NONE}, .node_count = 1};
    CHECK_EQUAL(sinew_rig_create(&nodes, &rig, NULL), SINEW_OK);
    CHECK_EQUAL(sinew_skin_create(rig, &(sinew_skin_desc){0}, &skin, NULL), SINEW_OK);
    const sinew_asset_desc parts = {.rig = rig, .skins = &skin, .skin_count = 1};
    CHECK_EQUAL(sinew_asset_create(&parts, &asset, NULL), SINEW_OK);
    sinew_error error;
    CHECK_EQUAL(
        sinew_gltf_save_file(&(sinew_save_desc){.rig = rig, .asset = asset}, SCRATCH "boneless.glb", &error),
        SINEW_ERROR_UNSUPPORTED);
    CHECK(strstr(error.message, "no joints"));
    sinew_asset_destroy(asset);
}

static void *allocate_until(void *user, size_t size) {
    return --*(int *)user ? test_malloc(size) : NULL;
}

static void release(void *user, void *memory) {
    (void)user;
    test_free(memory);
}

static void survives_each_failed_allocation(void) {
    stage s = make_stage(0);
    int left = 0;
    const sinew_allocator allocator = {allocate_until, release, &left};
    s.desc.allocator = &allocator;
    for (int fail_at = 1; left <= 0; fail_at++) {
        left = fail_at;
        const sinew_status status = save(&s, SCRATCH "starved.gltf", NULL);
        CHECK_EQUAL(status, left > 0 ? SINEW_OK : SINEW_ERROR_OUT_OF_MEMORY);
    }
    check_loads_back(&s, SCRATCH "starved.gltf");
    free_stage(&s);
}

static void warns_of_damaged_extras(void) {
#define PROPERTY_WITH(member) \
    { .top = ",'extras':{'sinew':{'properties':[{'path':'a','rest':1," member "}]}}" }
    const model damaged[] = {PROPERTY_WITH("'node':9"), PROPERTY_WITH("'colorSpace':'cmyk'"),
                             PROPERTY_WITH("'colorSpace':1")};
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        check_plays(load_model(damaged[i]), "TYPE_MISMATCH /extras/sinew/properties/0\n", 0.5,
                    NUMBERS(1, 2, 3));
    }
    check_plays(load_model((model)PROPERTY_WITH("'colorSpace':'linear_rgb'")), "", 0.5, NUMBERS(1, 2, 3));
}

int main(void) {
    const test_case tests[] = {TEST(saves_and_loads_back),
                               TEST(a_full_disk_leaves_the_earlier_file),
                               TEST(the_largest_float_comes_back),
                               TEST(survives_each_failed_allocation),
                               TEST(a_colour_that_json_cannot_hold_is_refused),
                               TEST(a_skin_with_no_joints_is_refused),
                               TEST(warns_of_damaged_extras)};
    return run_tests_once(tests, COUNT_OF(tests));
}
