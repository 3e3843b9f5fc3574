/* Keeps the manual's pages on the review true. */
#include "cli/run.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void the_page_of_findings_is_current(void **state) {
    (void)state;
    expect_success(SINEW("explain", "--format", "markdown"));
    char *page = read_file(DOCS "findings.md");
    const int difference = strcmp(page, ran.out);
    free(page);
    if (difference) {
        fail_msg("docs/findings.md is stale: run `build/sinew explain -o docs/findings.md`");
    }
}

static void run_line(char *line) {
    const char *words[16] = {NULL};
    char *rest = NULL;
    for (size_t i = 0; i + 1 < sizeof words / sizeof *words; i++) {
        words[i] = strtok_r(i ? NULL : line, " ", &rest);
    }
    assert_in_range(run_command(-1, words), 0, 1);
}

/* In a console block, "$ sinew" lines are run. The others are their output, and "..." skips some of it. */
static size_t check_block(char *block) {
    const char *output = "";
    bool skipping = false;
    size_t commands = 0;
    char *rest = NULL;
    for (char *line = strtok_r(block, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (strncmp(line, "$ sinew ", 8) == 0) {
            run_line(line + 8);
            output = ran.out;
            commands++;
        } else if (strcmp(line, "...") != 0) {
            output += strspn(output, "\n");
            const char *found = strstr(output, line);
            if (!found || (found != output && !skipping) || found[strlen(line)] != '\n') {
                fail_msg("docs/reviewing.md has the line\n%s\nbut the output goes on\n%s", line, output);
                return commands;
            }
            output = found + strlen(line);
        }
        skipping = strcmp(line, "...") == 0;
    }
    return commands;
}

static void the_walk_through_shows_real_output(void **state) {
    (void)state;
    static const char *const inputs[] = {MODELS "arm.glb", MODELS "arm-faulty.glb", MODELS "cell.json"};
    mkdir(SCRATCH "walk", 0700);
    assert_int_equal(chdir(SCRATCH "walk"), 0);
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
        const char *name = inputs[i] + strlen(MODELS);
        unlink(name);
        assert_int_equal(symlink(inputs[i], name), 0);
    }
    static const char fence[] = "```console\n";
    char *page = read_file(DOCS "reviewing.md");
    size_t commands = 0;
    for (char *block = strstr(page, fence); block;) {
        block += strlen(fence);
        char *end = strstr(block, "```");
        assert_non_null(end);
        *end = '\0';
        commands += check_block(block);
        block = strstr(end + 1, fence);
    }
    free(page);
    assert_true(commands >= 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_page_of_findings_is_current),
                                       cmocka_unit_test(the_walk_through_shows_real_output)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
