#include "runtime/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

sinew_error last_error;
sinew_simd test_path;
static const char *running = "";

void check_failed(const char *file, int line, const char *what) {
    printf("%s:%d: %s failed on %s: %s\n", file, line, running, sinew_simd_name(test_path), what);
    exit(EXIT_FAILURE);
}

void check_near(const char *file, int line, double got, double want, double tolerance) {
    if (!(fabs(got - want) <= tolerance)) {
        printf("got %.9g, want %.9g within %.3g\n", got, want, tolerance);
        check_failed(file, line, "a number differs");
    }
}

void check_floats(const char *file, int line, const float *got, const double *want, size_t count,
                  double tolerance) {
    for (size_t i = 0; i < count; i++) {
        check_near(file, line, got[i], want[i], tolerance);
    }
}

void check_rotation(const char *file, int line, const float got[4], const double want[4], double tolerance) {
    const double dot = got[0] * want[0] + got[1] * want[1] + got[2] * want[2] + got[3] * want[3];
    for (size_t i = 0; i < 4; i++) {
        check_near(file, line, got[i], dot < 0 ? -want[i] : want[i], tolerance);
    }
}

void check_status(const char *file, int line, sinew_status got, sinew_status want, const char *words) {
    if (got != want || (words && (last_error.status != want || !strstr(last_error.message, words)))) {
        printf("got status %d, want %d\n", (int)got, (int)want);
        check_failed(file, line, got == SINEW_OK ? "the call succeeded" : last_error.message);
    }
}

bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

int run_tests(const test_case *tests, size_t count) {
    const char *only = getenv("SINEW_TEST_SIMD"); /* Saves time under an emulator. */
    unsigned passed = 0;
    for (sinew_simd path = SINEW_SIMD_SCALAR; sinew_simd_name(path); path++) {
        if ((only && strcmp(only, sinew_simd_name(path)) != 0) ||
            sinew_simd_resolve(path, &test_path, NULL) != SINEW_OK) {
            continue;
        }
        for (size_t i = 0; i < count; i++, passed++) {
            running = tests[i].name;
            tests[i].run();
        }
        printf("ran on %s\n", sinew_simd_name(path));
    }
    printf("%u passed, 0 failed\n", passed);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
