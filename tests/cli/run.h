/* Runs the command as a user would. What it printed stays in `ran` until the next run. */
#ifndef TESTS_CLI_RUN_H
#define TESTS_CLI_RUN_H

#include "cli/json.h"
#include "harness/check.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct outcome {
    int code; /* The exit code, or 128 plus the signal that ended it. */
    char *out;
    char *err;
} outcome;

extern outcome ran;

/* `words` ends in NULL. Standard output goes to the descriptor, or to `ran.out` for -1. */
int run_command(int output, const char *const *words);
#define SINEW(...) run_command(-1, (const char *const[]){__VA_ARGS__, NULL})

/* Runs lines of shell, in which `sinew` is the command. The first that fails ends it. */
int run_script(const char *script);

/* The file's bytes, with a NUL after them. The caller frees them. */
char *read_file(const char *path);
void write_file(const char *path, const char *content);

size_t count_of(const char *text, const char *part);

void check_contains(const char *text, const char *part);
void check_success(int code);

/* Exit 2, no results, and a message that holds `part`. */
void check_refusal(int code, const char *part);

/* These read `ran.out` as JSON. `wanted` is JSON with no white space. */
void check_json(const char *pointer, const char *wanted);
void check_number(const char *pointer, double wanted);

#endif
