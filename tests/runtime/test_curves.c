/* Sources, adaptors and their seams, with values worked out by hand. */
#include "offline/curve/corners.h"
#include "runtime/curve_fixture.h"

#include <math.h>

/* t^2 on 1 .. 3. */
static sinew_curve *square(void) {
    return CURVE(.source = SINEW_CURVE_HERMITE, VALUES(1, 9), .tangents = DOUBLES(2, 6), .start = 1,
                 .end = 3);
}

static void doubled(void *user, double seconds, double *value) {
    *value = seconds * *(double *)user;
}

static void exceeds(void *user, const double *in, double *out) {
    *out = fmax(0, *in - *(double *)user);
}

static void sources_sample(void) {
    double value = 0, two = 2;
    sinew_curve *keys = CURVE(VALUES(0, 2, 10, 14), .times = DOUBLES(0, 1, 1, 3));
    CHECK_CURVE(keys, 0.5, 1, 2, 0);
    CHECK_CURVE(keys, 1, 10, 2, 0);
    CHECK_FAILS(sinew_curve_sample(keys, 3.5, &value, &last_error), SINEW_ERROR_ARGUMENT, "outside");
    CHECK_FAILS(sinew_curve_sample(keys, NAN, &value, &last_error), SINEW_ERROR_ARGUMENT, "outside");
    sinew_curve_sample_clamped(keys, INFINITY, &value);
    CHECK(value == 14);
    sinew_curve *eased = CURVE(VALUES(1, 9), .end = 2, .easing.kind = SINEW_EASING_CUBIC_IN);
    CHECK_CURVE(eased, 1, 2);
    CHECK_FAILS(sinew_curve_differentiate(eased, 1, &value, &value, NULL, &last_error),
                SINEW_ERROR_UNSUPPORTED, "easing");
    sinew_curve *flag =
        CURVE(.source = SINEW_CURVE_CALLBACK, .callback = doubled, .user = &two, .end = INFINITY);
    ADAPT(flag, SINEW_ADAPT_MAP, .map = exceeds, .user = &two, .type.kind = SINEW_CURVE_BOOLEAN);
    ADAPT(flag, SINEW_ADAPT_RESAMPLE, .times = DOUBLES(0, 1, 3), .count = 3);
    CHECK_CURVE(flag, 2.9, 0);
    CHECK_CURVE(flag, 3, 1);
    ADAPT(keys, SINEW_ADAPT_ZIP, .other = eased);
    ADAPT(keys, SINEW_ADAPT_ZIP, .other = flag);
    CHECK(sinew_curve_describe(keys)->end == 2);
    CHECK_CURVE(keys, 2, 12, 9, 0);
    sinew_curve_destroy(keys);
}

static void adaptors_have_their_seams_and_derivatives(void) {
    const struct {
        sinew_adaptor adaptor;
        double samples[3][4]; /* A time and what it gives; the last is the domain's end. */
    } cases[] = {
        {{.kind = SINEW_ADAPT_REVERSE}, {{1, 9, -6, 2}, {1.5, 6.25, -5, 2}, {3, 1, -2, 2}}},
        {{.kind = SINEW_ADAPT_REPEAT, .plays = 2}, {{3, 9, 6, 2}, {3.5, 2.25, 3, 2}, {5, 9, 6, 2}}},
        {{.kind = SINEW_ADAPT_PING_PONG}, {{3, 9, 6, 2}, {4, 4, -4, 2}, {5, 1, -2, 2}}},
        {{.kind = SINEW_ADAPT_CHAIN, .other = square()}, {{3, 9, 6, 2}, {4, 4, 4, 2}, {5, 9, 6, 2}}},
        {{.kind = SINEW_ADAPT_CONTINUE, .other = square()}, {{3, 9, 6, 2}, {4, 12, 4, 2}, {5, 17, 6, 2}}},
        {{.kind = SINEW_ADAPT_STRETCH, .end = 1}, {{0, 1, 4, 8}, {0.5, 4, 8, 8}, {1, 9, 12, 8}}},
        {{.kind = SINEW_ADAPT_RETIME, .other = square()},
         {{1, 1, 4, 12}, {1.5, 5.0625, 13.5, 27}, {3, 9, 0, 0}}},
        {{.kind = SINEW_ADAPT_RESAMPLE, .count = 3}, {{1.5, 2.5, 3, 0}, {2, 4, 5, 0}, {3, 9, 5, 0}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sinew_curve *curve = square();
        CHECK_OK(sinew_curve_adapt(&curve, &cases[i].adaptor, &last_error));
        for (size_t s = 0; s < 3; s++) {
            const double *want = cases[i].samples[s];
            CHECK_CURVE(curve, want[0], want[1], want[2], want[3]);
        }
        CHECK(sinew_curve_describe(curve)->end == cases[i].samples[2][0]);
        sinew_curve_destroy(curve);
    }
    sinew_curve *saw = CURVE(VALUES(0, 1), .end = 0.1);
    ADAPT(saw, SINEW_ADAPT_REPEAT, .plays = INFINITY);
    for (int seam = 1; seam < 1000; seam++) {
        CHECK_CURVE(saw, seam / 10.0, 1);
    }
    sinew_curve_destroy(saw);
    const sinew_curve_desc turn = {
        .type.kind = SINEW_CURVE_ROTATION, .values = DOUBLES(0, 0, 1, 1, 1, 1, 1, 1), .count = 2, .end = 1};
    sinew_curve *twice = make_curve(turn);
    ADAPT(twice, SINEW_ADAPT_CONTINUE, .other = make_curve(turn));
    CHECK_CURVE(twice, 2, sqrt(0.5), sqrt(0.5), 0, 0); /* A quarter turn about Z, then two about Y. */
    sinew_curve_destroy(twice);
}

#ifndef TEST_SHARED /* The shared library hides the function under test. */
/* Sets a bit for each corner, which must be on a quarter of a second. */
static bool note_quarter(void *user, double seconds) {
    CHECK_NEAR(4 * seconds, round(4 * seconds), 1e-9);
    *(unsigned *)user |= 1U << lround(4 * seconds);
    return true;
}

static void corners_pass_through_adaptors(void) {
    sinew_curve *curve = CURVE(VALUES(0, 1, 0), .times = DOUBLES(0, 0.25, 1));
    ADAPT(curve, SINEW_ADAPT_REVERSE);
    ADAPT(curve, SINEW_ADAPT_CHAIN,
          .other = CURVE(VALUES(0, 1), .end = 1, .easing = {.kind = SINEW_EASING_STEPS, .steps = 2}));
    ADAPT(curve, SINEW_ADAPT_REPEAT, .plays = INFINITY);
    ADAPT(curve, SINEW_ADAPT_RETIME, .other = CURVE(VALUES(2, 6), .end = 4));
    unsigned quarters = 0;
    CHECK(snw_curve_visit_corners(curve, 0, 4, note_quarter, &quarters) && quarters == 0x15959);
    sinew_curve_destroy(curve);
}
#endif

static void bad_input_is_refused(void) {
    const struct {
        sinew_curve_desc desc;
        const char *words;
    } cases[] = {
        {{VALUES(0, 1, 2), .times = DOUBLES(0, 2, 1)}, "key 2 at 1 s is before key 1"},
        {{VALUES(0, 1), .times = DOUBLES(0, NAN)}, "time 1 is not finite"},
        {{VALUES(0, INFINITY), .end = 1}, "value 1 is not finite"},
        {{VALUES(0, 1), .times = DOUBLES(1, 1)}, "empty"},
        {{VALUES(0, 1), .end = NAN}, "empty"},
        {{VALUES(0, 1), .end = INFINITY}, "not finite"},
        {{VALUES(0), .end = 1}, "at least 2"},
        {{.source = SINEW_CURVE_BEZIER, VALUES(0, 1, 2, 3, 4), .end = 1}, "3n + 1"},
        {{.source = SINEW_CURVE_CONSTANT, .type.kind = SINEW_CURVE_ROTATION, VALUES(0, 0, 0, 0), .end = 1},
         "no rotation"},
    };
    sinew_curve *curve = NULL;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_FAILS(sinew_curve_create(&cases[i].desc, &curve, &last_error), SINEW_ERROR_INVALID,
                    cases[i].words);
    }
    curve = CURVE(.source = SINEW_CURVE_CONSTANT, VALUES(1), .start = 3, .end = INFINITY);
    CHECK_FAILS(
        sinew_curve_adapt(&curve, &(sinew_adaptor){.kind = SINEW_ADAPT_ZIP, .other = square()}, &last_error),
        SINEW_ERROR_INVALID, "empty");
    CHECK(!curve);
    curve = square();
    for (int depth = 0; depth < SINEW_CURVE_MAX_DEPTH; depth++) {
        ADAPT(curve, SINEW_ADAPT_REVERSE);
    }
    CHECK_FAILS(sinew_curve_adapt(&curve, &(sinew_adaptor){0}, &last_error), SINEW_ERROR_LIMIT, "nest");
}

static void each_allocation_may_fail(void) {
    for (size_t call = 1;; call++) {
        counter counts = {.fail_at = call};
        const sinew_allocator allocator = counting_allocator(&counts);
        static const double zeros[6000]; /* Too large to share an allocation. */
        const sinew_curve_desc desc = {.source = SINEW_CURVE_CATMULL_ROM,
                                       .type.width = 2000,
                                       .values = zeros,
                                       .count = 3,
                                       .end = 1,
                                       .allocator = &allocator};
        sinew_curve *curve = NULL, *other = NULL;
        last_error = (sinew_error){0};
        sinew_curve_create(&desc, &curve, &last_error);
        sinew_curve_create(&desc, &other, &last_error);
        sinew_curve_adapt(&curve, &(sinew_adaptor){.kind = SINEW_ADAPT_CONTINUE, .other = other},
                          &last_error);
        const sinew_status status = sinew_curve_adapt(
            &curve, &(sinew_adaptor){.kind = SINEW_ADAPT_RESAMPLE, .count = 9}, &last_error);
        sinew_curve_destroy(curve);
        CHECK(counts.live == 0);
        if (counts.calls < call) {
            CHECK(status == SINEW_OK && call > 5);
            return;
        }
        CHECK_FAILS(status, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
    }
}

int main(void) {
    const test_case tests[] = {
        TEST(sources_sample),
        TEST(adaptors_have_their_seams_and_derivatives),
#ifndef TEST_SHARED
        TEST(corners_pass_through_adaptors),
#endif
        TEST(bad_input_is_refused),
        TEST(each_allocation_may_fail),
    };
    return run_tests(tests, COUNT_OF(tests));
}
