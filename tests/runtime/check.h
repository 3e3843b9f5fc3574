/* Assertions for the runtime's tests. A failure prints its place and ends the program. */
#ifndef TESTS_RUNTIME_CHECK_H
#define TESTS_RUNTIME_CHECK_H

#include "sinew/sinew.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define FLOATS(...) ((const float[]){__VA_ARGS__})
#define DOUBLES(...) ((const double[]){__VA_ARGS__})

_Noreturn void check_failed(const char *file, int line, const char *what);
void check_near(const char *file, int line, double got, double want, double tolerance);
void check_floats(const char *file, int line, const float *got, const double *want, size_t count,
                  double tolerance);
void check_rotation(const char *file, int line, const float got[4], const double want[4], double tolerance);
void check_status(const char *file, int line, sinew_status got, sinew_status want, const char *words);

/* Pass this to the call inside CHECK_OK and CHECK_FAILS. */
extern sinew_error last_error;

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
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

#endif
