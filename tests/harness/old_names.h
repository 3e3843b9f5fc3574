/* cmocka's names on check.h, for the tests that still use them. Write new tests with check.h's own. */
#ifndef TESTS_HARNESS_OLD_NAMES_H
#define TESTS_HARNESS_OLD_NAMES_H

#include "harness/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define assert_true(value) CHECK(value)
#define assert_false(value) CHECK(!(value))
#define assert_non_null(value) CHECK(value)
#define assert_null(value) CHECK(!(value))
#define assert_int_equal CHECK_EQUAL
#define assert_int_not_equal(a, b) CHECK((a) != (b))
#define assert_ptr_equal(a, b) CHECK((a) == (b))
#define assert_in_range CHECK_RANGE
#define assert_float_equal CHECK_NEAR
#define assert_string_equal CHECK_STRING
#define assert_string_not_equal(a, b) CHECK(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) CHECK(same_bits(a, b, size))
#define fail_msg FAIL
#define print_message printf
#define print_error printf
#define test_calloc(count, size) memset(test_malloc((count) * (size)), 0, (count) * (size))
#define skip()                          \
    do {                                \
        skip_test("not on this build"); \
        return;                         \
    } while (0)

struct CMUnitTest {
    const char *name;
    void (*test_func)(void **state);
    int (*setup_func)(void **state), (*teardown_func)(void **state);
    void *initial_state;
};

/* clang-format off */
#define cmocka_unit_test(function) {#function, function, NULL, NULL, NULL}
#define cmocka_unit_test_setup(function, setup) {#function, function, setup, NULL, NULL}
/* clang-format on */
#define cmocka_run_group_tests(tests, setup, teardown) run_old_tests(tests, COUNT_OF(tests), setup, teardown)
#define cmocka_run_group_tests_name(name, ...) cmocka_run_group_tests(__VA_ARGS__)

static const struct CMUnitTest *old_test;
static void *old_state;

static inline void run_old_test(void) {
    void *state = old_test->initial_state ? old_test->initial_state : old_state;
    CHECK(!old_test->setup_func || old_test->setup_func(&state) == 0);
    old_test->test_func(&state);
}

static inline int run_old_tests(const struct CMUnitTest *tests, size_t count, int (*setup)(void **),
                                int (*teardown)(void **)) {
    CHECK(!setup || setup(&old_state) == 0);
    for (old_test = tests; old_test < tests + count; old_test++) {
        run_tests_once(&(test_case){old_test->name, run_old_test}, 1);
    }
    old_test = NULL;
    return teardown ? teardown(&old_state) : 0;
}

#endif
