/* Where results and messages go. */
#include "io/text/escape.h"
#include "io/text/posix.h"
#include "shell/command.h"

#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>

/* The output's temporary, on a system where it has a name. It is a copy, as a signal may come while the
 * output frees its own. */
static char unfinished_path[PATH_MAX];
static atomic_bool has_unfinished;

static void remove_unfinished(int number) {
    if (has_unfinished) {
        unlink(unfinished_path);
    }
    raise(number);
}

static void handle_signals(void) {
#ifdef _WIN32
    signal(SIGINT, remove_unfinished);
#else
    /* Ignored, these come back as failed writes, which end the call in order. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    static const int stops[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < SNW_COUNT_OF(stops); i++) {
        struct sigaction action;
        if (sigaction(stops[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = remove_unfinished;
            action.sa_flags = (int)SA_RESETHAND;
            sigaction(stops[i], &action, NULL);
        }
    }
#endif
}

typedef struct identity {
    uint64_t device, inode;
} identity;

static bool identify(const char *path, identity *out) {
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return false;
    }
    *out = (identity){facts.st_dev, facts.st_ino};
    return true;
}

void cli_use_file(void *user, const char *path) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    cli_call *call = user;
    identity file;
    pthread_mutex_lock(&lock);
    if (identify(path, &file) && snw_map_find(&call->used_files, &file, sizeof file) == SINEW_NONE) {
        const identity *key = SNW_COPY(&call->arena, identity, &file, 1);
        if (key) {
            snw_map_add(&call->used_files, &call->arena, key, sizeof *key, 0);
        }
    }
    pthread_mutex_unlock(&lock);
}

static bool is_an_input(cli_call *call, const char *path) {
    identity output;
    if (!identify(path, &output)) {
        return false;
    }
    for (size_t i = 0; i < call->operand_count; i++) {
        cli_use_file(call, call->operands[i]);
    }
    for (size_t i = 0; i < call->argument_count; i++) {
        if (call->arguments[i].option->names_input) {
            cli_use_file(call, call->arguments[i].value);
        }
    }
    return snw_map_find(&call->used_files, &output, sizeof output) != SINEW_NONE;
}

bool cli_is_model_ending(const char *ending) {
    return snw_same_word(ending, ".gltf") || snw_same_word(ending, ".glb") || snw_same_word(ending, ".vrm") ||
           snw_same_word(ending, ".vrma");
}

/* Catches a slip such as `-o *.glb`, which names a model that the call never reads. */
static bool is_part_of_a_model(const cli_call *call, const char *path) {
    static const char *const endings[] = {".bin", ".png", ".jpg", ".jpeg", ".webp", ".ktx2"};
    const char *ending = strrchr(path, '.');
    struct stat output;
    if (!ending || stat(path, &output) != 0 || output.st_size == 0 || cli_is_pack(path)) {
        return false;
    }
    if (cli_is_model_ending(ending)) {
        return !call->verb->writes_gltf;
    }
    bool is_listed = false;
    for (size_t i = 0; i < SNW_COUNT_OF(endings); i++) {
        is_listed |= snw_same_word(ending, endings[i]);
    }
    return is_listed;
}

const char *cli_output_path(const cli_call *call) {
    const char *path = cli_value(call, &cli_output_option);
    return path && strcmp(path, "-") != 0 ? path : NULL;
}

static bool is_the_operand(const cli_call *call, const char *path) {
    identity files[2];
    return identify(path, &files[0]) && identify(call->operands[0], &files[1]) &&
           memcmp(&files[0], &files[1], sizeof *files) == 0;
}

sinew_status cli_check_output(cli_call *call, const char *path) {
    if (path && call->verb->may_replace_input && is_the_operand(call, path)) {
        return SINEW_OK;
    }
    if (path && is_an_input(call, path)) {
        return CLI_WRONG_CALL(call, "writing %s would overwrite the input", path);
    }
    if (path && is_part_of_a_model(call, path)) {
        return CLI_WRONG_CALL(call,
                              "writing %s would overwrite a model or a part of one, which %s does not write; "
                              "remove it first if that is meant",
                              path, call->verb->name);
    }
    return snw_arena_status(&call->arena, &call->error); /* Else an input may have gone unrecorded. */
}

sinew_status cli_open_output(cli_call *call, snw_text **out) {
    return cli_open_output_at(call, cli_output_path(call), out);
}

sinew_status cli_open_output_at(cli_call *call, const char *path, snw_text **out) {
    SNW_TRY(cli_check_output(call, path));
    handle_signals();
    SNW_TRY(snw_outfile_open(&call->output, path, NULL, &call->error));
    has_unfinished = false;
    snprintf(unfinished_path, sizeof unfinished_path, "%s", snw_text_string(&call->output.temporary));
    has_unfinished = *unfinished_path;
    *out = &call->output.text;
    return SINEW_OK;
}

static bool add_to_text(void *user, const char *bytes, size_t size) {
    snw_text_bytes(user, bytes, size);
    return true;
}

sinew_writer cli_writer(snw_text *out) {
    return (sinew_writer){add_to_text, out};
}

sinew_status cli_open_summary(cli_call *call, snw_text **out) {
    SNW_TRY(cli_close_output(call, SINEW_OK));
    *out = &call->output.text;
    return snw_outfile_open(&call->output, NULL, NULL, &call->error);
}

sinew_status cli_close_output(cli_call *call, sinew_status status) {
    if (status == SINEW_OK && call->output.stream) {
        status = cli_check_output(call, call->output.path); /* More may have been read since it was opened. */
    }
    if (status == SINEW_OK && call->output.stream) {
        return snw_outfile_commit(&call->output, &call->error);
    }
    snw_outfile_abandon(&call->output);
    return status;
}

void cli_say(const char *subject, const char *label, const char *message, const char *pointer) {
    snw_text line = snw_text_make(NULL);
    snw_text_printf(&line, "sinew: %s: ", label);
    if (subject) {
        snw_text_terminal(&line, subject);
        snw_text_add(&line, ": ");
    }
    snw_text_terminal(&line, message);
    if (pointer && *pointer) {
        snw_text_add(&line, " (at ");
        snw_text_terminal(&line, pointer);
        snw_text_char(&line, ')');
    }
    snw_text_char(&line, '\n');
    if (line.status == SINEW_OK) {
        /* On Windows, the unbuffered stderr would give a console each byte of a character apart. */
        (void)!write(STDERR_FILENO, line.bytes, (unsigned)line.size);
    } else {
        fprintf(stderr, "sinew: %s: there is no memory left to say what\n", label);
    }
    snw_text_free(&line);
}

void cli_note(const cli_call *call, const char *format, ...) {
    if (!cli_value(call, &cli_quiet_option)) {
        char message[1024];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        cli_say(NULL, "note", message, NULL);
    }
}
