#include "harness/check.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

sinew_error last_error;
static const char *running = "main";
static size_t live_blocks, skipped;

void check_failed(const char *file, int line, const char *format, ...) {
    printf("%s:%d: %s failed: ", file, line, running);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    exit(EXIT_FAILURE);
}

void check_equal(const char *file, int line, intmax_t got, intmax_t want) {
    if (got != want) {
        check_failed(file, line, "got %jd, want %jd", got, want);
    }
}

void check_range(const char *file, int line, double got, double least, double most) {
    if (!(got >= least && got <= most)) {
        check_failed(file, line, "got %.9g, want %.9g to %.9g", got, least, most);
    }
}

void check_string(const char *file, int line, const char *got, const char *want) {
    if (!got || strcmp(got, want) != 0) {
        check_failed(file, line, "got \"%s\", want \"%s\"", got ? got : "(NULL)", want);
    }
}

void check_near(const char *file, int line, double got, double want, double tolerance) {
    if (!(fabs(got - want) <= tolerance)) {
        check_failed(file, line, "got %.9g, want %.9g within %.3g", got, want, tolerance);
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
        check_failed(file, line, "got status %d, want %d: %s", (int)got, (int)want,
                     got == SINEW_OK ? "the call succeeded" : last_error.message);
    }
}

bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

void *test_malloc(size_t size) {
    return test_realloc(NULL, size);
}

void *test_realloc(void *memory, size_t size) {
    live_blocks += !memory;
    void *resized = realloc(memory, size ? size : 1);
    CHECK(resized);
    return resized;
}

void test_free(void *memory) {
    live_blocks -= memory != NULL;
    free(memory);
}

void skip_test(const char *reason) {
    printf("%s skipped: %s\n", running, reason);
    skipped++;
}

int run_tests_once(const test_case *tests, size_t count) {
    skipped = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t blocks_before = live_blocks;
        running = tests[i].name;
        (void)fflush(stdout); /* A test may fork or crash. */
        tests[i].run();
        if (live_blocks > blocks_before) {
            FAIL("%zu blocks were not freed", live_blocks - blocks_before);
        }
    }
    running = "main";
    printf("%zu passed, %zu skipped\n", count - skipped, skipped);
    return count ? EXIT_SUCCESS : EXIT_FAILURE;
}
