#include "cli/run.h"

#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

outcome ran;

static char *read_and_close(FILE *stream) {
    CHECK(stream);
    CHECK_EQUAL(fseek(stream, 0, SEEK_END), 0);
    const size_t size = (size_t)ftell(stream);
    CHECK_EQUAL(fseek(stream, 0, SEEK_SET), 0);
    char *bytes = calloc(size + 1, 1);
    CHECK(bytes);
    CHECK_EQUAL(fread(bytes, 1, size, stream), size);
    fclose(stream);
    return bytes;
}

char *read_file(const char *path) {
    return read_and_close(fopen(path, "rb"));
}

void write_file(const char *path, const char *content) {
    FILE *stream = fopen(path, "wb");
    CHECK(stream);
    fputs(content, stream);
    CHECK_EQUAL(fclose(stream), 0);
}

static int run_program(const char *path, int output, const char *const *words) {
    char *arguments[32] = {(char *)path};
    for (size_t i = 0; words[i]; i++) {
        CHECK_RANGE(i, 0, 29);
        arguments[i + 1] = (char *)words[i];
    }
    FILE *out = tmpfile();
    FILE *err = tmpfile();
    CHECK(out && err);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output < 0 ? fileno(out) : output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(err), STDERR_FILENO);
    pid_t child = 0;
    int status = 0;
    CHECK_EQUAL(posix_spawn(&child, path, &actions, NULL, arguments, environ), 0);
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    posix_spawn_file_actions_destroy(&actions);
    free(ran.out);
    free(ran.err);
    ran.code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    ran.out = read_and_close(out);
    ran.err = read_and_close(err);
    return ran.code;
}

int run_command(int output, const char *const *words) {
    return run_program(COMMAND_PATH, output, words);
}

int run_script(const char *script) {
    return run_program(
        "/bin/sh", -1,
        (const char *const[]){"-ec", "PATH=${1%/*}:$PATH; eval \"$2\"", "sh", COMMAND_PATH, script, NULL});
}

size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

void check_contains(const char *text, const char *part) {
    if (!strstr(text, part)) {
        FAIL("no \"%s\" in: %s", part, text);
    }
}

void check_success(int code) {
    if (code != 0) {
        FAIL("exit %d: %s", code, ran.err);
    }
}

void check_refusal(int code, const char *part) {
    check_contains(ran.err, part);
    CHECK_EQUAL(code, 2);
    CHECK_STRING(ran.out, "");
}

void check_json(const char *pointer, const char *wanted) {
    CHECK_STRING(json_at(ran.out, pointer), wanted);
}

void check_number(const char *pointer, double wanted) {
    if (!(fabs(json_number_at(ran.out, pointer) - wanted) <= 1e-5 * fmax(1, fabs(wanted)))) {
        FAIL("%s is %s, not %.9g", pointer, json_at(ran.out, pointer), wanted);
    }
}
