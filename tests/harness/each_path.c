/* Apart from check.c, so that a test of the command need not link the runtime. */
#include "harness/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

sinew_simd test_path;

int run_tests(const test_case *tests, size_t count) {
    const char *only = getenv("SINEW_TEST_SIMD"); /* Saves time under an emulator. */
    int result = EXIT_FAILURE;
    for (sinew_simd path = SINEW_SIMD_SCALAR; sinew_simd_name(path); path++) {
        if ((only && strcmp(only, sinew_simd_name(path)) != 0) ||
            sinew_simd_resolve(path, &test_path, NULL) != SINEW_OK) {
            continue;
        }
        printf("running on %s\n", sinew_simd_name(path));
        result = run_tests_once(tests, count);
        printf("ran on %s\n", sinew_simd_name(path));
    }
    return result;
}
