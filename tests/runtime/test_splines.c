/* Splines, against polynomials that they must reproduce and their textbook bases. */
#include "runtime/curve_fixture.h"

#include <math.h>

static void each_reproduces_a_cubic(void) {
    /* t^3: its Bezier points are its blossom's values, and its B-spline's are k^3 - k. */
    sinew_curve *curves[] = {
        CURVE(.source = SINEW_CURVE_HERMITE, VALUES(0, 1, 27), .times = DOUBLES(0, 1, 3),
              .tangents = DOUBLES(0, 3, 99), .in_tangents = DOUBLES(99, 3, 27)),
        CURVE(.source = SINEW_CURVE_BEZIER, VALUES(0, 0, 0, 1, 3, 9, 27), .times = DOUBLES(0, 1, 3)),
        CURVE(.source = SINEW_CURVE_B_SPLINE, VALUES(0, 0, 0, 6, 24, 60), .end = 3),
    };
    for (size_t i = 0; i < COUNT_OF(curves); i++) {
        for (int step = 0; step <= 30; step++) {
            const double t = step / 10.0;
            CHECK_CURVE(curves[i], t, t * t * t, 3 * t * t, 6 * t);
        }
        sinew_curve_destroy(curves[i]);
    }
}

static void catmull_rom_takes_its_neighbours_slope(void) {
    sinew_curve *curve = CURVE(.source = SINEW_CURVE_CATMULL_ROM, .type.width = 2,
                               .values = DOUBLES(0, 0, 1, 2, 4, 4, 9, 6), .count = 4, .end = 3);
    CHECK_CURVE(curve, 1.25, 1.5625, 2.5, 2.5, 2, 2, 0);
    CHECK_CURVE(curve, 3, 9, 6, 5, 2);
    sinew_curve_destroy(curve);
    curve =
        CURVE(.source = SINEW_CURVE_CATMULL_ROM, VALUES(0, 5, 8, 20, 21), .times = DOUBLES(0, 1, 4, 4, 5));
    CHECK_CURVE(curve, 1, 5, 2);
    CHECK_CURVE(curve, 4, 20, 1);
    sinew_curve_destroy(curve);
}

static void rotations_have_the_derivatives_of_their_values(void) {
    const double keys[] = {0, 0, 0, 2, 0, -0.6, 0, -0.8, 0.5, 0.5, 0.5, 0.5, 0.8, 0, 0, 0.6}, h = 1e-4;
    for (sinew_curve_source source = SINEW_CURVE_KEYS; source <= SINEW_CURVE_B_SPLINE; source++) {
        sinew_curve *curve =
            CURVE(.source = source, .type.kind = SINEW_CURVE_ROTATION, .values = keys, .count = 4,
                  .tangents = source == SINEW_CURVE_HERMITE ? keys : NULL, .end = 6);
        double q[4], velocity[4], acceleration[4], before[4], after[4];
        CHECK_OK(sinew_curve_differentiate(curve, 0.7, q, velocity, acceleration, &last_error));
        sinew_curve_sample_clamped(curve, 0.7 - h, before);
        sinew_curve_sample_clamped(curve, 0.7 + h, after);
        CHECK_NEAR(hypot(hypot(q[0], q[1]), hypot(q[2], q[3])), 1, 1e-14);
        for (size_t c = 0; c < 4; c++) {
            CHECK_NEAR(velocity[c], (after[c] - before[c]) / (2 * h), 1e-7);
            CHECK_NEAR(acceleration[c], (after[c] - 2 * q[c] + before[c]) / (h * h), 1e-6);
        }
        if (source == SINEW_CURVE_KEYS) {
            CHECK_CURVE(curve, 0.5, 0, sin(acos(0.8) / 4), 0, cos(acos(0.8) / 4));
        }
        sinew_curve_destroy(curve);
    }
}

int main(void) {
    const test_case tests[] = {
        TEST(each_reproduces_a_cubic),
        TEST(catmull_rom_takes_its_neighbours_slope),
        TEST(rotations_have_the_derivatives_of_their_values),
    };
    return run_tests(tests, COUNT_OF(tests));
}
