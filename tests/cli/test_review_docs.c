/* Keeps the manual's pages on the command true, and those of the README. */
#include "cli/run.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void the_page_of_findings_is_current(void) {
    check_success(SINEW("explain", "--format", "markdown"));
    char *page = read_file(DOCS "findings.md");
    const int difference = strcmp(page, ran.out);
    free(page);
    if (difference) {
        FAIL("docs/findings.md is stale: run `build/sinew explain -o docs/findings.md`");
    }
}

/* In a console block, "$ sinew" lines are run. The others are their output, and "..." skips some of it. */
static size_t check_block(char *block) {
    const char *output = "";
    bool skipping = false;
    size_t commands = 0;
    char *rest = NULL;
    for (char *line = strtok_r(block, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (strncmp(line, "$ sinew ", 8) == 0) {
            CHECK_RANGE(run_script(line + 2), 0, 1);
            output = ran.out;
            commands++;
        } else if (strcmp(line, "...") != 0) {
            output += strspn(output, "\n");
            const char *found = strstr(output, line);
            if (!found || (found != output && !skipping) || found[strlen(line)] != '\n') {
                FAIL("docs/reviewing.md has the line\n%s\nbut the output goes on\n%s", line, output);
                return commands;
            }
            output = found + strlen(line);
        }
        skipping = strcmp(line, "...") == 0;
    }
    return commands;
}

/* A fresh folder, with the models in it and in build/models. */
static void enter_folder(void) {
    mkdir(SCRATCH "manual", 0700);
    if (chdir(SCRATCH "manual") != 0 || setenv("MODELS", MODELS, 1) != 0) {
        FAIL("cannot set up the test");
    }
    CHECK_EQUAL(
        run_script("rm -rf build deliveries reports; mkdir build; cp -R \"$MODELS\" build/models; ln -s "
                   "\"$1\" build/sinew\n"
                   "cp build/models/arm.glb build/models/arm-faulty.glb build/models/cell.json ."),
        0);
}

/* Cuts the next block with that fence out of the page, and steps past it. NULL after the last. */
static char *next_block(char **rest, const char *fence) {
    char *start = strstr(*rest, fence);
    char *end = start ? strstr(start + strlen(fence), "```") : NULL;
    if (!end) {
        return NULL;
    }
    *end = '\0';
    *rest = end + 3;
    return start + strlen(fence);
}

static void the_walk_through_shows_real_output(void) {
    char *page = read_file(DOCS "reviewing.md");
    size_t commands = 0;
    for (char *rest = page, *block; (block = next_block(&rest, "```console\n"));) {
        commands += check_block(block);
    }
    free(page);
    CHECK(commands >= 3);
}

/* Runs each line that starts with `start`, and returns how many did. */
static size_t run_lines(char *text, const char *start) {
    size_t commands = 0;
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (strncmp(line, start, strlen(start)) == 0) {
            if (run_script(line) > 1) {
                FAIL("%s\n%s", line, ran.err);
            }
            commands++;
        }
    }
    return commands;
}

static void the_readme_runs(void) {
    char *page = read_file(DOCS "../README.md");
    CHECK(run_lines(page, "build/sinew ") > 0);
    free(page);
}

static void the_profiles_load_and_their_commands_run(void) {
    char *page = read_file(DOCS "reviewing.md");
    size_t profiles = 0;
    for (char *rest = page, *block; (block = next_block(&rest, "```json\n")); profiles++) {
        write_file("viewer.json", block);
        CHECK_RANGE(SINEW("review", "arm.glb", "--profile=viewer.json"), 0, 1);
    }
    free(page);
    page = read_file(DOCS "reviewing.md");
    CHECK(profiles > 0 && run_lines(page, "    sinew ") > 0);
    free(page);
}

static void the_examples_of_json_have_real_fields(void) {
    static const char *const scripts[] = {"sinew sample arm.glb --times 0 --format json",
                                          "sinew deform arm.glb --format json"};
    char *page = read_file(DOCS "command.md");
    char *rest = page;
    for (size_t i = 0; i < 2; i++) {
        char *block = next_block(&rest, "```json\n");
        CHECK(block);
        CHECK_STRING(json_at(block, "/version"), "1");
        check_success(run_script(scripts[i]));
        char *words = NULL;
        for (char *word = strtok_r(block, " {[\n", &words); word; word = strtok_r(NULL, " {[\n", &words)) {
            if (strstr(word, "\":") && word[1] != '/') {
                check_contains(ran.out, word);
            }
        }
    }
    CHECK(!next_block(&rest, "```json\n"));
    free(page);
}

static void the_job_tells_the_three_outcomes_apart(void) {
    char *page = read_file(DOCS "reviewing.md");
    char *rest = page;
    const char *job = next_block(&rest, "```sh\n");
    CHECK(job);
    check_success(run_script("mkdir -p 'deliveries/Müller & Söhne/東京'"));
    CHECK_EQUAL(run_script(job), 2);
    check_contains(ran.err, "holds no .gltf");
    check_success(run_script("sinew bake arm.glb -o 'deliveries/Müller & Söhne/東京/腕.GLB'"));
    check_success(run_script(job));
    check_success(run_script("head -c 3000 arm.glb >deliveries/coupé.glb"));
    CHECK_EQUAL(run_script(job), 1);
    check_contains(ran.out, "Review FAILED for 1 of 2 files");
    check_success(run_script("cat reports/review.sarif"));
    check_json("/runs/0/artifacts/1/location/uri", "\"deliveries/coup%C3%A9.glb\"");
    check_success(run_script("grep -q review-pages/2-coup_.glb.html reports/review.html\n"
                             "grep -q 'id=\"words\">.[^ ]' reports/review-pages/1-*"));
    free(page);
}

int main(void) {
    const test_case tests[] = {TEST(the_page_of_findings_is_current),
                               TEST(the_walk_through_shows_real_output),
                               TEST(the_readme_runs),
                               TEST(the_profiles_load_and_their_commands_run),
                               TEST(the_examples_of_json_have_real_fields),
                               TEST(the_job_tells_the_three_outcomes_apart)};
    enter_folder();
    return run_tests_once(tests, COUNT_OF(tests));
}
