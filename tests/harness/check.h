/* The harness of every C test. It needs no library, so it runs on cross targets too. A failed check prints
 * its file and line, and ends the program. */
#ifndef TESTS_HARNESS_CHECK_H
#define TESTS_HARNESS_CHECK_H

#include "sinew/sinew.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define FLOATS(...) ((const float[]){__VA_ARGS__})
#define DOUBLES(...) ((const double[]){__VA_ARGS__})

_Noreturn void check_failed(const char *file, int line, const char *format, ...);
void check_equal(const char *file, int line, intmax_t got, intmax_t want);
void check_range(const char *file, int line, double got, double least, double most);
void check_string(const char *file, int line, const char *got, const char *want);
void check_near(const char *file, int line, double got, double want, double tolerance);
void check_floats(const char *file, int line, const float *got, const double *want, size_t count,
                  double tolerance);
void check_rotation(const char *file, int line, const float got[4], const double want[4], double tolerance);
void check_status(const char *file, int line, sinew_status got, sinew_status want, const char *words);

/* Pass this to the call inside CHECK_OK and CHECK_FAILS. */
extern sinew_error last_error;

/* Takes printf's arguments. */
#define FAIL(...) check_failed(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s", #condition))
#define CHECK_EQUAL(got, want) check_equal(__FILE__, __LINE__, (intmax_t)(got), (intmax_t)(want))
#define CHECK_RANGE(got, least, most) \
    check_range(__FILE__, __LINE__, (double)(got), (double)(least), (double)(most))
#define CHECK_STRING(got, want) check_string(__FILE__, __LINE__, got, want)
#define CHECK_NEAR(got, want, tolerance) check_near(__FILE__, __LINE__, got, want, tolerance)
#define CHECK_FLOATS(got, tolerance, ...)                       \
    check_floats(__FILE__, __LINE__, got, DOUBLES(__VA_ARGS__), \
                 sizeof((double[]){__VA_ARGS__}) / sizeof(double), tolerance)
/* q equals -q. */
#define CHECK_ROTATION(got, tolerance, ...) \
    check_rotation(__FILE__, __LINE__, got, DOUBLES(__VA_ARGS__), tolerance)
#define CHECK_OK(call) check_status(__FILE__, __LINE__, call, SINEW_OK, NULL)
/* The message must hold `words`. */
#define CHECK_FAILS(call, status, words) check_status(__FILE__, __LINE__, call, status, words)

/* For the tests that promise the same bits, in which -0 is not 0. */
bool same_bits(const void *a, const void *b, size_t size);

/* The C heap, counted: a test fails if it ends with more blocks than it began with. */
void *test_malloc(size_t size);
void *test_realloc(void *memory, size_t size);
void test_free(void *memory);

/* Reports the running test as skipped. The test then returns. */
void skip_test(const char *reason);

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

/* clang-format off */
#define TEST(function) {#function, function}
/* clang-format on */

/* The path that the running test should give its rigs. */
extern sinew_simd test_path;

/* Runs each test on each SIMD path that the machine has. The result is main's. */
int run_tests(const test_case *tests, size_t count);

/* The same, for tests that do not read `test_path`. */
int run_tests_once(const test_case *tests, size_t count);

#endif
