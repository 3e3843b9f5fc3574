/* Baked files against the curves' formulas, and what must survive in them. */
#include "measure/fixture.h"

#include <float.h>

/* x = 3t^2 - 2t^3 */
#define EASE .mode = "CUBICSPLINE", TIMES(0, 1), VALUES(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0)

typedef struct baked {
    snw_text file;
    sinew_bake *bake;
    sinew_asset *asset;
    const sinew_clip *clip;
} baked;

static baked bake(tiny_model parts, sinew_bake_options options) {
    snw_text input = make_model(parts);
    const sinew_source source = source_of(&input);
    baked b = {.file = snw_text_make(NULL)};
    CHECK_EQUAL(sinew_bake_create(&source, &options, writer_into(&b.file), &b.bake, NULL), SINEW_OK);
    CHECK_EQUAL(sinew_gltf_load(b.file.bytes, b.file.size, NULL, &b.asset, NULL), SINEW_OK);
    CHECK_EQUAL(sinew_asset_clip(b.asset, 0, &b.clip, NULL), SINEW_OK);
    const sinew_source result = source_of(&b.file);
    sinew_diff *diff = NULL;
    CHECK_EQUAL(sinew_diff_create(&source, &result, &diff, NULL), SINEW_OK);
    CHECK_NEAR(diff->gap.distance, b.bake->gap.distance, 1e-12);
    sinew_diff_destroy(diff);
    snw_text_free(&input);
    return b;
}

static void discard(baked b) {
    sinew_asset_destroy(b.asset);
    sinew_bake_destroy(b.bake);
    snw_text_free(&b.file);
}

static double ease_error(const sinew_clip *clip, uint32_t track) {
    double worst = 0;
    for (int i = 0; i <= 100000; i++) {
        const double t = i / 100000.0;
        double value[3];
        sinew_clip_sample_track(clip, track, t, value, NULL);
        worst = fmax(worst, fabs(value[0] - t * t * (3 - 2 * t)));
    }
    return worst;
}

static void the_error_is_true_and_the_keys_are_few(void) {
    const baked b = bake((tiny_model){"{},{'children':[0],'scale':[200,200,200]}", EASE},
                         (sinew_bake_options){.tolerance = 0.02});
    CHECK_EQUAL(sinew_clip_track(b.clip, 0)->interpolation, SINEW_INTERPOLATION_LINEAR);
    CHECK_NEAR(200 * ease_error(b.clip, 0), b.bake->gap.distance, 1e-6);
    CHECK(b.bake->gap.distance <= 0.02);
    /* Chords need the integral of sqrt(|x''| / (8 * 0.0001)), which is 57.7 lines. */
    CHECK_RANGE(b.bake->keys_after, 57, 61);
    discard(b);
}

static void a_shared_sampler_serves_each_channel(void) {
    const baked b = bake((tiny_model){"{},{},{'children':[1],'scale':[50,50,50]}", EASE,
                                      .channels = ",{'sampler':0,'target':{'node':1,'path':'translation'}}"},
                         (sinew_bake_options){0});
    CHECK(ease_error(b.clip, 0) <= 0.0001);
    CHECK(50 * ease_error(b.clip, 1) <= 0.0001);
    discard(b);
}

static void a_rate_gives_its_frames(void) {
    const baked b = bake((tiny_model){EASE}, (sinew_bake_options){.fps = 1});
    CHECK_EQUAL(b.bake->keys_after, 2);
    CHECK_NEAR(b.bake->gap.distance, sqrt(3) / 18, 1e-9);
    discard(b);
}

static void a_turn_keeps_going_the_long_way(void) {
    /* Half way from no turn to 270 degrees about z, it is at 135. */
    const baked b = bake((tiny_model){.path = "rotation",
                                      .mode = "CUBICSPLINE",
                                      TIMES(0, 1),
                                      VALUES(0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                                             0.70710678F, -0.70710678F, 0, 0, 0, 0)},
                         (sinew_bake_options){0});
    double q[4];
    sinew_clip_sample_track(b.clip, 0, 0.5, q, NULL);
    CHECK_NEAR(2 * atan2(q[2], q[3]), 3 * atan(1), 0.00005);
    discard(b);
}

/* The rotation leaps by half a turn between two neighbouring floats, which no tolerance covers. */
static void the_largest_tolerance_still_ends(void) {
    const baked b = bake((tiny_model){"{'children':[1]},{'translation':[0,0.001,0]}", .path = "rotation",
                                      .mode = "CUBICSPLINE", TIMES(1, 1 + FLT_EPSILON, 2),
                                      VALUES(0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0,
                                             0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0)},
                         (sinew_bake_options){.tolerance = DBL_MAX});
    CHECK(sinew_clip_track(b.clip, 0)->key_count == 3);
    discard(b);
}

static void steps_and_all_else_survive(void) {
    const baked b = bake(
        (tiny_model){.mode = "STEP",
                     TIMES(0, 1),
                     VALUES(0, 0, 0, 1, 0, 0),
                     .top = ",'extras':{'x':{'z':[18446744073709551615,0.1,-0.0,1e+300],'a':'\\u0000\\\\'}},"
                            "'images':[{'uri':'gone.png'}]"},
        (sinew_bake_options){.json = true});
    CHECK_EQUAL(sinew_clip_track(b.clip, 0)->interpolation, SINEW_INTERPOLATION_STEP);
    CHECK(strstr(b.file.bytes, "{\"z\": [18446744073709551615, 0.1, -0.0, 1e+300], \"a\": \"\\u0000\\\\\"}"));
    CHECK(strstr(b.file.bytes, "{\"uri\": \"gone.png\"}"));
    discard(b);
}

static void old_keys_go_unless_an_extension_may_name_them(void) {
    /* The view held 8 bytes of times, 72 of values and 48 of the mesh. */
    baked b = bake((tiny_model){EASE}, (sinew_bake_options){.json = true});
    CHECK(strstr(b.file.bytes, "{\"buffer\": 0, \"byteLength\": 48}"));
    CHECK(strstr(b.file.bytes, "{\"bufferView\": 0, \"byteOffset\": 24, "));
    discard(b);
    b = bake((tiny_model){EASE, .top = ",'extensions':{'X_curves':{'curve':1}}"},
             (sinew_bake_options){.json = true});
    CHECK(strstr(b.file.bytes, "{\"buffer\": 0, \"byteLength\": 128}"));
    CHECK(strstr(b.file.bytes, "\"type\": \"VEC3\", \"count\": 6}"));
    discard(b);
}

static void *allocate_until(void *user, size_t size) {
    return (*(int *)user)-- == 0 ? NULL : test_malloc(size);
}

static void release(void *user, void *memory) {
    (void)user;
    test_free(memory);
}

static void each_allocation_may_fail(void) {
    snw_text input = make_model((tiny_model){EASE});
    int left = -1;
    const sinew_allocator allocator = {allocate_until, release, &left};
    const sinew_load_options options = {.allocator = &allocator};
    const sinew_source source = {.data = input.bytes, .size = input.size, .load = &options};
    for (int allowed = 0; left < 0; allowed++) {
        snw_text file = snw_text_make(NULL);
        sinew_bake *made = NULL;
        sinew_diff *diff = NULL;
        left = allowed;
        sinew_status status = sinew_bake_create(&source, NULL, writer_into(&file), &made, NULL);
        status = status == SINEW_OK ? sinew_diff_create(&source, &source, &diff, NULL) : status;
        CHECK_EQUAL(status, left < 0 ? SINEW_ERROR_OUT_OF_MEMORY : SINEW_OK);
        sinew_bake_destroy(made);
        sinew_diff_destroy(diff);
        snw_text_free(&file);
    }
    snw_text_free(&input);
}

int main(void) {
    const test_case tests[] = {TEST(the_error_is_true_and_the_keys_are_few),
                               TEST(a_shared_sampler_serves_each_channel),
                               TEST(a_rate_gives_its_frames),
                               TEST(a_turn_keeps_going_the_long_way),
                               TEST(the_largest_tolerance_still_ends),
                               TEST(steps_and_all_else_survive),
                               TEST(old_keys_go_unless_an_extension_may_name_them),
                               TEST(each_allocation_may_fail)};
    return run_tests_once(tests, COUNT_OF(tests));
}
