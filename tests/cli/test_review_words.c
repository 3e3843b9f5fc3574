/* What the reports say, and what they must never say. */
#include "cli/run.h"

#include <ctype.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char odd_names[] = DATA "markup-in-names.gltf";

static void check_absent(const char *text, const char *part) {
    if (strstr(text, part)) {
        FAIL("found \"%s\" at: %.80s", part, strstr(text, part));
    }
}

/* The keys are at 0, 30, 90 and 60 degrees: a turn of 30 + 60 + 30, which ends 60 from its start. */
static void the_whole_report_on_four_keys(void) {
    CHECK_EQUAL(chdir(DATA), 0);
    check_success(SINEW("review", "four-keys.gltf"));
    char *wanted = read_file("four-keys.txt");
    CHECK_STRING(ran.out, wanted);
    free(wanted);
}

static void check_no_claim(const char *path, const char *format) {
    static const char *const claims[] = {"smooth",   "cycle time", "cycle takes", "cycle of", "duration of",
                                         " lasts ",  "certif",     "guarantee",   "approved", " is valid",
                                         " is safe", "compliant",  "is correct"};
    CHECK_RANGE(SINEW("review", path, "--format", format, "--profile", "cna"), 0, 1);
    for (char *letter = ran.out; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    CHECK(strstr(ran.out, "not checked\n") || strstr(ran.out, "\"not_checked\""));
    for (size_t i = 0; i < sizeof claims / sizeof *claims; i++) {
        check_absent(ran.out, claims[i]);
    }
}

static void no_report_claims_more_than_the_file(void) {
    static const char *const formats[] = {"text", "json", "markdown", "sarif"};
    CHECK_EQUAL(chdir(DATA), 0);
    glob_t cases;
    CHECK_EQUAL(glob("review/*.gltf", 0, NULL, &cases), 0);
    for (size_t format = 0; format < sizeof formats / sizeof *formats; format++) {
        check_no_claim("review", formats[format]);
        for (size_t i = 0; i < cases.gl_pathc; i++) {
            check_no_claim(cases.gl_pathv[i], formats[format]);
        }
    }
    globfree(&cases);
}

static void names_stay_text(void) {
    static const char *const markup[] = {"\033", "\xe2\x80\xae", "\n# <", "<img",     "[c]",
                                         "a|b",  "://",          "www.",  "@example", "`d`"};
    check_success(SINEW("review", odd_names));
    check_contains(ran.out, "a|b\\u001b[2J\\n#");
    for (size_t i = 0; i < 3; i++) {
        check_absent(ran.out, markup[i]);
    }
    check_success(SINEW("review", odd_names, "--format", "markdown"));
    check_contains(ran.out, "\n| a\\|b");
    for (size_t i = 0; i < sizeof markup / sizeof *markup; i++) {
        check_absent(ran.out, markup[i]);
    }
}

static void repeats_are_grouped_unless_all_is_asked_for(void) {
    check_success(SINEW("review", odd_names));
    check_contains(ran.out, "in 13 places");
    check_contains(ran.out, "in all, 13 animations and 1 node");
    check_contains(ran.out, "CLIP_DUPLICATED (motion pass, 12 times)");
    check_contains(ran.out, "and 9 more, which --channels lists; in all, 12 animations");
    CHECK_EQUAL(count_of(ran.out, "  Interpolation  "), 0);
    check_success(SINEW("review", odd_names, "--channels"));
    check_contains(ran.out, "/animations/12/channels/0");
    CHECK_EQUAL(count_of(ran.out, "  Interpolation  "), 13);
}

static void a_folder_says_its_scope_once(void) {
    CHECK_EQUAL(SINEW("review", DATA "review"), 1);
    check_contains(ran.out, "Review FAILED for 6 of 13 files");
    CHECK_EQUAL(count_of(ran.out, "\nNot checked\n"), 1);
}

int main(void) {
    const test_case tests[] = {TEST(the_whole_report_on_four_keys), TEST(no_report_claims_more_than_the_file),
                               TEST(names_stay_text), TEST(repeats_are_grouped_unless_all_is_asked_for),
                               TEST(a_folder_says_its_scope_once)};
    return run_tests_once(tests, COUNT_OF(tests));
}
