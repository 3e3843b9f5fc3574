/* Finds the verb, runs it, and gives the outcome as a message and an exit code. */
#include "runtime/base/nearest.h"
#include "shell/verbs.h"
#include "shell/windows.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_FOUND_FAULT = 1,
    EXIT_UNUSABLE = 2
};

static sinew_status find_verb(cli_call *call, const char *word) {
    snw_nearest nearest = {.wanted = word};
    for (const cli_verb *const *verb = cli_verbs; *verb; verb++) {
        if (strcmp((*verb)->name, word) == 0) {
            call->verb = *verb;
            return SINEW_OK;
        }
        snw_nearest_offer(&nearest, (*verb)->name);
    }
    snw_nearest_offer(&nearest, "--version");
    snw_nearest_offer(&nearest, "--help");
    cli_unknown(call, "verb", word, nearest.best, "`sinew --help` lists them");
    return SINEW_ERROR_ARGUMENT;
}

static sinew_status choose_simd(cli_call *call) {
    const char *wanted = getenv("SINEW_SIMD");
    snw_nearest nearest = {.wanted = wanted && *wanted ? wanted : "auto"};
    call->subject = "SINEW_SIMD";
    for (sinew_simd simd = SINEW_SIMD_AUTO; sinew_simd_name(simd); simd++) {
        if (strcmp(sinew_simd_name(simd), nearest.wanted) == 0) {
            SNW_TRY(sinew_simd_resolve(simd, &call->simd, &call->error));
            call->subject = NULL;
            return SINEW_OK;
        }
        snw_nearest_offer(&nearest, sinew_simd_name(simd));
    }
    cli_unknown(call, "SIMD path", nearest.wanted, nearest.best,
                "use auto, scalar, sse2, avx2, avx512 or neon");
    return SINEW_ERROR_ARGUMENT;
}

static sinew_status print_help(cli_call *call) {
    snw_text *out = NULL;
    call->argument_count = 0; /* Help never goes to -o. */
    SNW_TRY(cli_open_output(call, &out));
    if (call->verb) {
        cli_help_verb(out, call->verb);
    } else {
        cli_help_verbs(out);
    }
    return SINEW_OK;
}

static sinew_status print_version(cli_call *call) {
    snw_text *out = NULL;
    SNW_TRY(choose_simd(call));
    SNW_TRY(cli_open_output(call, &out));
    snw_text_printf(out, "sinew %s (%s)\n", sinew_version(), sinew_simd_name(call->simd));
    return SINEW_OK;
}

static sinew_status run(cli_call *call, size_t count, char **words) {
    if (strcmp(words[0], "--version") == 0 || strcmp(words[0], "-V") == 0) {
        return print_version(call);
    }
    if (strcmp(words[0], "help") == 0 || strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0) {
        if (count > 1) {
            SNW_TRY(find_verb(call, words[1]));
        }
        return print_help(call);
    }
    SNW_TRY(find_verb(call, words[0]));
    SNW_TRY(cli_parse(call, count - 1, words + 1));
    if (cli_value(call, &cli_help_option)) {
        return print_help(call);
    }
    SNW_TRY(choose_simd(call));
    return call->verb->run(call);
}

int main(int argc, char **argv) {
    cli_prepare_system(argc, argv);
    if (argc < 2) {
        snw_text usage = snw_text_make(NULL);
        cli_help_verbs(&usage);
        fputs(snw_text_string(&usage), stderr);
        snw_text_free(&usage);
        return EXIT_UNUSABLE;
    }
    cli_call call = {.arena = snw_arena_make(NULL)};
    const sinew_status status = cli_close_output(&call, run(&call, (size_t)argc - 1, argv + 1));
    /* A reader such as `head` closes the pipe when it has had enough, which needs no message. */
    if (status != SINEW_OK && (call.output.path || call.output.cause != EPIPE)) {
        cli_say(call.subject, "error", call.error.message, call.error.pointer);
    }
    cli_unload_all(&call);
    snw_arena_free(&call.arena);
    if (status != SINEW_OK || call.missed_input) {
        return EXIT_UNUSABLE;
    }
    return call.found_fault ? EXIT_FOUND_FAULT : EXIT_SUCCESS;
}
