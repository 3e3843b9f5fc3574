/* Short ways to make and check curves. */
#ifndef TESTS_RUNTIME_CURVE_FIXTURE_H
#define TESTS_RUNTIME_CURVE_FIXTURE_H

#include "runtime/fixture.h"

sinew_curve *make_curve(sinew_curve_desc desc);
void check_doubles(const char *file, int line, const double *got, const double *want, size_t count,
                   double tolerance);

/* `want` is the value, then perhaps the velocity and the acceleration; each is at most 4 wide. */
void check_curve(const char *file, int line, const sinew_curve *curve, double seconds, const double *want,
                 size_t count);

#define COUNTED(...) DOUBLES(__VA_ARGS__), COUNT_OF(DOUBLES(__VA_ARGS__))
#define VALUES(...) .values = DOUBLES(__VA_ARGS__), .count = COUNT_OF(DOUBLES(__VA_ARGS__))
#define CURVE(...) make_curve((sinew_curve_desc){__VA_ARGS__})
#define ADAPT(curve, ...) \
    CHECK_OK(sinew_curve_adapt(&(curve), &(sinew_adaptor){.kind = __VA_ARGS__}, &last_error))
#define CHECK_DOUBLES(got, tolerance, ...) \
    check_doubles(__FILE__, __LINE__, got, COUNTED(__VA_ARGS__), tolerance)
#define CHECK_CURVE(curve, seconds, ...) check_curve(__FILE__, __LINE__, curve, seconds, COUNTED(__VA_ARGS__))

#endif
