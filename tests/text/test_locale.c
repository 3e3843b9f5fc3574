/* Errors read the same whatever locale the host has set. */
#include "harness/check.h"
#include "runtime/base/error.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void numbers_in_errors_have_a_point(void) {
    static const char *const locales[][2] = {{"comma", "0,5"},
                                             {"arabic", "0\xD9\xAB"
                                                        "5"}};
    CHECK_EQUAL(setenv("LOCPATH", LOCALES, 1), 0);
    for (size_t i = 0; i < COUNT_OF(locales); i++) {
        if (!setlocale(LC_NUMERIC, locales[i][0])) {
            skip_test("the locales could not be built");
            return;
        }
        char local[8];
        snprintf(local, sizeof local, "%g", 0.5);
        CHECK_STRING(local, locales[i][1]);
        sinew_error error;
        snw_error_set(&error, SINEW_ERROR_INVALID, "\"%s\" at %g,%.*f,%u%%g, %g, %g and %.9g", "1,5", -0.5, 2,
                      1.25, 7U, (double)INFINITY, 3.0, 2.5e-7);
        CHECK_STRING(error.message, "\"1,5\" at -0.5,1.25,7%g, inf, 3 and 2.5e-07");
        for (int width = (int)sizeof error.message - 12; width < (int)sizeof error.message; width++) {
            snw_error_set(&error, SINEW_ERROR_INVALID, "%*s%g%g and the rest", width, "", 0.5, 0.5);
            CHECK_EQUAL(strspn(error.message, " 0.5and"), strlen(error.message));
        }
    }
}

int main(void) {
    const test_case tests[] = {TEST(numbers_in_errors_have_a_point)};
    return run_tests_once(tests, COUNT_OF(tests));
}
