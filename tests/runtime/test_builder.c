/* Clips from keys and curves, against the formulas that they were built from. */
#include "runtime/fixture.h"

#include <math.h>

static const sinew_address alpha = {.path = "Lamp.alpha"};

static sinew_status create_lamp(const sinew_allocator *allocator, sinew_rig **rig) {
    const sinew_node nodes[] = {{.name = "lamp", .parent = SINEW_NONE, .weight_count = 2}};
    const sinew_property properties[] = {{.path = "Lamp.alpha", .width = 1},
                                         {.path = "Lamp.on", .type = SINEW_VALUE_BOOL, .width = 1}};
    const sinew_rig_desc desc = {.nodes = nodes,
                                 .node_count = 1,
                                 .properties = properties,
                                 .property_count = 2,
                                 .simd = test_path,
                                 .allocator = allocator};
    return sinew_rig_create(&desc, rig, &last_error);
}

typedef struct bench {
    sinew_rig *rig;
    sinew_builder *builder;
    sinew_clip *clip;
    sinew_pose *pose;
    double fit_error;
} bench;

static bench start(void) {
    bench b = {0};
    CHECK_OK(create_lamp(NULL, &b.rig));
    CHECK_OK(sinew_builder_create(b.rig, NULL, &b.builder, &last_error));
    b.pose = make_pose(b.rig);
    return b;
}

static sinew_status finish(bench *b) {
    return sinew_builder_finish(b->builder, &b->clip, &b->fit_error, &last_error);
}

static void stop(bench *b) {
    sinew_pose_destroy(b->pose);
    sinew_clip_destroy(b->clip);
    sinew_builder_destroy(b->builder);
    sinew_rig_destroy(b->rig);
}

static double property_at(bench *b, uint32_t property, double seconds) {
    float value[4];
    CHECK_OK(sinew_clip_sample(b->clip, seconds, b->pose, &last_error));
    CHECK_OK(sinew_pose_get_property(b->pose, property, value, &last_error));
    return value[0];
}

static void mixes_kinds_exactly(void) {
    bench b = start();
    const sinew_key keys[] = {
        {.seconds = 0, .value = FLOATS(1), .kind = SINEW_KEY_STEP},
        {.seconds = 1, .value = FLOATS(2)},
        {.seconds = 3, .value = FLOATS(0), .kind = SINEW_KEY_HERMITE, .out = FLOATS(4)},
        {.seconds = 5, .value = FLOATS(1), .kind = SINEW_KEY_BEZIER, .in = FLOATS(-2), .out = FLOATS(3)},
        {.seconds = 7, .value = FLOATS(0), .in = FLOATS(5)}};
    sinew_builder_add_keys(b.builder, alpha, keys, 5);
    sinew_builder_add_keys(
        b.builder, (sinew_address){.target = sinew_target_id(0, "lamp", 0), .path = "weights/1"}, keys, 3);
    sinew_builder_add_event(b.builder, &(sinew_event){.seconds = 9, .name = "out", .payload = 4});
    CHECK_OK(finish(&b));
    const double expected[][2] = {
        {0.99, 1}, {1, 2}, {2.5, 0.5}, {4, 0.5 + 2 * (4 + 2) / 8.0}, {6, (1 + 9 + 15) / 8.0}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        CHECK_NEAR(property_at(&b, 0, expected[i][0]), expected[i][1], 1e-6);
    }
    const sinew_track *weight = sinew_clip_track(b.clip, 1);
    CHECK(weight->path == SINEW_PATH_ONE_WEIGHT && weight->index == 1 &&
          weight->interpolation == SINEW_INTERPOLATION_LINEAR);
    CHECK_FLOATS(weight->times, 0, 0, 1, 1, 3);
    CHECK_FLOATS(weight->values, 0, 1, 1, 2, 0);
    CHECK(b.fit_error == 0 && sinew_clip_duration(b.clip) == 9 && sinew_clip_event(b.clip, 0)->payload == 4);
    stop(&b);
}

static void fits_handles_in_time_and_slerp(void) {
    bench b = start();
    const sinew_key handles[] = {
        {.value = FLOATS(0), .kind = SINEW_KEY_BEZIER, .out = FLOATS(2), .out_seconds = 0.1F},
        {.seconds = 1, .value = FLOATS(1), .in_seconds = 0.8F}};
    const sinew_key rotations[] = {
        {.value = FLOATS(0, 0, 0, 1)},
        {.seconds = 1, .value = FLOATS(0, 0, -HALF_ROOT_F, -HALF_ROOT_F), .kind = SINEW_KEY_HERMITE},
        {.seconds = 2, .value = FLOATS(0, 0, -1, 0)}};
    sinew_builder_add_keys(b.builder, alpha, handles, 2);
    sinew_builder_add_keys(b.builder, (sinew_address){.node = "lamp", .path = "rotation"}, rotations, 3);
    CHECK_OK(finish(&b));
    for (int i = 0; i <= 500; i++) {
        const double s = i / 500.0;
        const double r = 1 - s;
        const double t = 0.3 * r * r * s + 0.6 * r * s * s + s * s * s;
        CHECK_NEAR(property_at(&b, 0, t), 6 * r * r * s + 3 * r * s * s + s * s * s, 1e-4);
        const sinew_transform lamp = transform_of(b.pose, 0);
        CHECK_ROTATION(lamp.rotation, 5e-5, 0, 0, sin(t * PI / 4), cos(t * PI / 4));
    }
    CHECK(b.fit_error > 0 && b.fit_error <= 1e-4);
    stop(&b);
}

/* A wave with a corner and a jump that nothing announces. */
static void wave(void *user, double seconds, double *value) {
    (void)user;
    *value = sin(6 * PI * seconds) + fabs(seconds - 0.3) + (seconds > 1.37 ? 2 : 0);
}

static sinew_curve *make_curve(sinew_curve_desc desc) {
    sinew_curve *curve;
    CHECK_OK(sinew_curve_create(&desc, &curve, &last_error));
    return curve;
}

static sinew_curve *make_wave(void) {
    return make_curve((sinew_curve_desc){.source = SINEW_CURVE_CALLBACK, .callback = wave, .end = INFINITY});
}

static void fits_curves(void) {
    bench b = start();
    sinew_curve *curve = make_wave();
    sinew_curve *steps = make_curve((sinew_curve_desc){.source = SINEW_CURVE_STEP,
                                                       .values = DOUBLES(0, 1, 0, 1),
                                                       .times = DOUBLES(0, 0.1, 0.7, 2),
                                                       .count = 4});
    sinew_builder_add_curve(b.builder, alpha, curve, DOUBLES(0, 2));
    sinew_builder_add_curve(b.builder, (sinew_address){.path = "Lamp.on"}, steps, NULL);
    CHECK_OK(finish(&b));
    for (int i = 0; i <= 4096; i++) {
        const double t = i / 2048.0;
        double want;
        wave(NULL, t, &want);
        CHECK_NEAR(property_at(&b, 0, t), want, 1e-4);
        CHECK_NEAR(property_at(&b, 1, t), (t >= 0.1 && t < 0.7) || t == 2, 0);
    }
    CHECK(sinew_clip_track(b.clip, 0)->key_count < 200 && sinew_clip_track(b.clip, 1)->key_count <= 7);
    sinew_clip_destroy(b.clip);
    sinew_builder_add_curve(b.builder, alpha, curve, NULL);
    CHECK_FAILS(finish(&b), SINEW_ERROR_INVALID, "Lamp.alpha: the curve needs a span");
    sinew_curve_destroy(curve);
    sinew_curve_destroy(steps);
    stop(&b);
}

static void keeps_the_side_of_a_seam(void) {
    bench b = start();
    sinew_curve *saw = make_curve((sinew_curve_desc){.values = DOUBLES(0, 1), .count = 2, .end = 1});
    CHECK_OK(sinew_curve_adapt(&saw, &(sinew_adaptor){.kind = SINEW_ADAPT_REPEAT, .plays = 2}, &last_error));
    sinew_builder_add_curve(b.builder, alpha, saw, NULL);
    sinew_curve_destroy(saw);
    CHECK_OK(finish(&b));
    CHECK_NEAR(property_at(&b, 0, 1), 1, 1e-6);
    CHECK_NEAR(property_at(&b, 0, nextafterf(1, 2)), 0, 1e-6);
    CHECK_NEAR(property_at(&b, 0, 1.5), 0.5, 1e-6);
    CHECK(sinew_clip_track(b.clip, 0)->key_count == 4);
    stop(&b);
}

/* A bounce is parabolas, so a key at each landing is all that it needs. */
static void puts_a_key_at_each_landing(void) {
    static const struct {
        sinew_easing_kind kind;
        uint32_t count;
        double times[8];
    } cases[] = {
        {SINEW_EASING_BOUNCE_OUT, 5, {0, 4.0 / 11, 8.0 / 11, 0.9, 1}},
        {SINEW_EASING_BOUNCE_IN, 5, {0, 0.1, 3.0 / 11, 7.0 / 11, 1}},
        {SINEW_EASING_BOUNCE_IN_OUT, 8, {0, 0.05, 3.0 / 22, 7.0 / 22, 15.0 / 22, 19.0 / 22, 0.95, 1}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bench b = start();
        sinew_curve *curve = make_curve(
            (sinew_curve_desc){.values = DOUBLES(0, 1), .count = 2, .end = 1, .easing.kind = cases[i].kind});
        sinew_builder_add_curve(b.builder, alpha, curve, NULL);
        CHECK_OK(finish(&b));
        const sinew_track *track = sinew_clip_track(b.clip, 0);
        uint32_t found = 0;
        for (uint32_t key = 0; key < track->key_count && found < cases[i].count; key++) {
            found += fabs(track->times[key] - cases[i].times[found]) < 1e-7;
        }
        /* The halves of an in-out are two parabolas that meet in the middle, which takes one key more. */
        CHECK(found == cases[i].count && track->key_count == found + (found == 8));
        sinew_curve_destroy(curve);
        stop(&b);
    }
}

/* Color.js gives the middle of red and blue in Oklab, as linear RGB. */
static void converts_a_colour_to_its_property(void) {
    const sinew_property colors[] = {
        {.path = "linear", .node = SINEW_NONE, .width = 3},
        {.path = "oklab", .node = SINEW_NONE, .width = 4, .color_space = SINEW_COLOR_OKLAB}};
    bench b = {.rig = make_rig(NULL, 0, colors, 2)};
    b.pose = make_pose(b.rig);
    sinew_curve *curve = make_curve((sinew_curve_desc){
        .type = {.kind = SINEW_CURVE_COLOR, .space = SINEW_COLOR_SRGB, .mix_space = SINEW_COLOR_OKLAB},
        .values = DOUBLES(1, 0, 0, 0.5, 0, 0, 1, 1),
        .count = 2,
        .end = 1});
    CHECK_OK(sinew_builder_create(b.rig, NULL, &b.builder, &last_error));
    sinew_builder_add_curve(b.builder, (sinew_address){.path = "linear"}, curve, DOUBLES(-1, 1));
    sinew_builder_add_curve(b.builder, (sinew_address){.path = "oklab"}, curve, NULL);
    CHECK_OK(finish(&b));
    float color[4];
    CHECK_OK(sinew_clip_sample(b.clip, 0.5, b.pose, &last_error));
    CHECK_OK(sinew_pose_get_property(b.pose, 0, color, &last_error));
    CHECK_FLOATS(color, 1e-4, 0.263734290, 0.086571671, 0.362824320);
    CHECK_OK(sinew_clip_sample(b.clip, 0, b.pose, &last_error));
    CHECK_OK(sinew_pose_get_property(b.pose, 1, color, &last_error));
    CHECK_FLOATS(color, 1e-4, 0.627955364, 0.224863068, 0.125846277, 0.5);
    sinew_curve_destroy(curve);
    stop(&b);
}

static void refuses_a_colour_for_what_is_no_colour(void) {
    sinew_curve *grey =
        make_curve((sinew_curve_desc){.source = SINEW_CURVE_CONSTANT,
                                      .type = {.kind = SINEW_CURVE_COLOR, .space = SINEW_COLOR_SRGB},
                                      .values = DOUBLES(0.5, 0.5, 0.5, 1),
                                      .end = 1});
    for (int i = 0; i < 2; i++) {
        bench b = start();
        sinew_builder_add_curve(b.builder, (sinew_address){.node = "lamp", .path = i ? "scale" : "rotation"},
                                grey, NULL);
        CHECK_FAILS(finish(&b), SINEW_ERROR_INVALID, "of \"lamp\": the curve gives colours in srgb");
        stop(&b);
    }
    sinew_curve_destroy(grey);
}

static void hues_take_the_short_way_between_keys(void) {
    /* Each is a hue and a saturation at two keys, and the hue halfway. White has no hue of its own. */
    static const float cases[][5] = {{350, 1, 30, 1, 10},
                                     {30, 1, 350, 1, 10},
                                     {0, 0, 240, 1, 240},
                                     {0, 1, 360, 1, 180},
                                     {40, 1, 100, 1, 70}};
    const sinew_property tint = {
        .path = "tint", .node = SINEW_NONE, .width = 3, .color_space = SINEW_COLOR_HSL};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const float *given = cases[i / 2];
        const sinew_key keys[] = {
            {.value = FLOATS(given[0], given[1], 0.5F), .kind = i % 2 ? SINEW_KEY_HERMITE : SINEW_KEY_LINEAR},
            {.seconds = 1, .value = FLOATS(given[2], given[3], 0.5F)}};
        bench b = {.rig = make_rig(NULL, 0, &tint, 1)};
        b.pose = make_pose(b.rig);
        CHECK_OK(sinew_builder_create(b.rig, NULL, &b.builder, &last_error));
        sinew_builder_add_keys(b.builder, (sinew_address){.path = "tint"}, keys, 2);
        CHECK_OK(finish(&b));
        CHECK_NEAR(remainder(property_at(&b, 0, 0.5) - given[4], 360), 0, 1e-3);
        CHECK_NEAR(property_at(&b, 0, 1), given[2], 1e-3);
        stop(&b);
    }
}

static void eased_rotations_take_the_short_way(void) {
    bench b = start();
    const sinew_key keys[] = {{.value = FLOATS(0, 0, 0, 1), .kind = SINEW_KEY_HERMITE},
                              {.seconds = 1, .value = FLOATS(0, 0, -HALF_ROOT_F, -HALF_ROOT_F)}};
    sinew_builder_add_keys(b.builder, (sinew_address){.node = "lamp", .path = "rotation"}, keys, 2);
    CHECK_OK(finish(&b));
    CHECK_OK(sinew_clip_sample(b.clip, 0.5, b.pose, &last_error));
    const sinew_transform lamp = transform_of(b.pose, 0);
    CHECK_ROTATION(lamp.rotation, 1e-6, 0, 0, sin(PI / 8), cos(PI / 8));
    stop(&b);
}

static void refuses_what_a_curve_would_ignore(void) {
    sinew_curve *curve = NULL;
    sinew_curve_desc desc = {.values = DOUBLES(0, 1), .count = 2, .end = 1, .tangents = DOUBLES(0, 0)};
    CHECK_FAILS(sinew_curve_create(&desc, &curve, &last_error), SINEW_ERROR_ARGUMENT, "SINEW_CURVE_HERMITE");
    desc.source = SINEW_CURVE_HERMITE;
    desc.easing.kind = SINEW_EASING_CUBIC_IN;
    CHECK_FAILS(sinew_curve_create(&desc, &curve, &last_error), SINEW_ERROR_ARGUMENT, "SINEW_CURVE_KEYS");
}

static void refuses(sinew_address address, sinew_key second, const char *words) {
    bench b = start();
    const sinew_key keys[] = {{.value = FLOATS(0, 0, 0), .kind = SINEW_KEY_BEZIER}, second};
    sinew_builder_add_keys(b.builder, address, keys, 2);
    sinew_builder_add_keys(b.builder, alpha, keys, 1);
    CHECK_FAILS(finish(&b), SINEW_ERROR_INVALID, words);
    stop(&b);
}

static void keeps_the_first_failure(void) {
    const sinew_key good = {.seconds = 1, .value = FLOATS(1, 1, 1)};
    refuses((sinew_address){.node = "lamb", .path = "scale"}, good, "did you mean \"lamp\"");
    refuses((sinew_address){.node = "lamp", .path = "Lamp.alfa"}, good, "did you mean \"Lamp.alpha\"");
    refuses((sinew_address){.node = "lamp", .path = "weights/2"}, good,
            "weights/2 of \"lamp\": the node has 2");
    refuses((sinew_address){.path = "scale"}, good, "names no node");
    refuses(alpha, (sinew_key){.seconds = -1, .value = FLOATS(1)}, "key 1 at -1 s is before");
    refuses(alpha, (sinew_key){.seconds = 1, .value = FLOATS(NAN)}, "not finite");
    refuses(alpha, (sinew_key){.seconds = 1, .value = FLOATS(1), .in_seconds = 2}, "extends past");
}

static void survives_each_failed_allocation(void) {
    sinew_curve *curve = make_wave();
    sinew_status status = SINEW_ERROR_OUT_OF_MEMORY;
    for (size_t fail_at = 1; status != SINEW_OK; fail_at++) {
        counter counts = {.fail_at = fail_at};
        const sinew_allocator allocator = counting_allocator(&counts);
        bench b = {0};
        status = create_lamp(&allocator, &b.rig);
        if (status == SINEW_OK) {
            status = sinew_builder_create(b.rig, NULL, &b.builder, &last_error);
        }
        sinew_builder_add_curve(b.builder, alpha, curve, DOUBLES(0, 9));
        sinew_builder_add_keys(b.builder, alpha, &(sinew_key){.value = FLOATS(1)}, 1);
        sinew_builder_add_event(b.builder, &(sinew_event){.name = "go"});
        status = status == SINEW_OK ? finish(&b) : status;
        CHECK(status == (counts.calls < fail_at ? SINEW_OK : SINEW_ERROR_OUT_OF_MEMORY));
        stop(&b);
        CHECK(counts.live == 0);
    }
    sinew_curve_destroy(curve);
}

int main(void) {
    static const test_case tests[] = {TEST(mixes_kinds_exactly),
                                      TEST(fits_handles_in_time_and_slerp),
                                      TEST(fits_curves),
                                      TEST(puts_a_key_at_each_landing),
                                      TEST(keeps_the_side_of_a_seam),
                                      TEST(converts_a_colour_to_its_property),
                                      TEST(refuses_a_colour_for_what_is_no_colour),
                                      TEST(hues_take_the_short_way_between_keys),
                                      TEST(eased_rotations_take_the_short_way),
                                      TEST(refuses_what_a_curve_would_ignore),
                                      TEST(keeps_the_first_failure),
                                      TEST(survives_each_failed_allocation)};
    return run_tests(tests, COUNT_OF(tests));
}
