#include "runtime/curve_fixture.h"

sinew_curve *make_curve(sinew_curve_desc desc) {
    sinew_curve *curve = NULL;
    CHECK_OK(sinew_curve_create(&desc, &curve, &last_error));
    return curve;
}

void check_doubles(const char *file, int line, const double *got, const double *want, size_t count,
                   double tolerance) {
    for (size_t i = 0; i < count; i++) {
        check_near(file, line, got[i], want[i], tolerance);
    }
}

void check_curve(const char *file, int line, const sinew_curve *curve, double seconds, const double *want,
                 size_t count) {
    const size_t width = sinew_curve_describe(curve)->type.width;
    double got[12] = {0};
    check_status(file, line,
                 count > width ? sinew_curve_differentiate(curve, seconds, got, got + width, got + 2 * width,
                                                           &last_error)
                               : sinew_curve_sample(curve, seconds, got, &last_error),
                 SINEW_OK, NULL);
    check_doubles(file, line, got, want, count, 1e-12);
}
