/* What a verb is, and what it is handed. To add one, define a cli_verb in a file of its own and list it in
 * verbs.h: parsing, help, the manual page, completions and the exit code all follow from the table. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "io/text/outfile.h"
#include "runtime/base/arena.h"
#include "runtime/base/map.h"
#include "sinew/gltf.h"

typedef struct cli_call cli_call;

/* The words that a shell offers, from 0 up; NULL past the last. */
typedef const char *cli_choice(size_t index);

/* An option is known by its address, so verbs may share one. */
typedef struct cli_option {
    const char *name;  /* "--fps" */
    const char *alias; /* "-o", or NULL. */
    const char *value; /* What help calls its value. NULL: it takes none. */
    const char *help;
    cli_choice *choice; /* For its value, or NULL. */
    bool repeats;
    bool names_input; /* Its value may be a file that is read, which -o must not replace. */
    bool names_output;
} cli_option;

typedef struct cli_format {
    const char *name;   /* For --format. */
    const char *ending; /* Of the -o path that chooses it. "" for a summary's, which does not go there. */
} cli_format;

typedef struct cli_verb {
    const char *name;
    const char *summary;  /* One line, for the list of verbs. */
    const char *operands; /* "WORKLOAD FILE" */
    size_t least_operands;
    size_t most_operands;
    cli_choice *choice; /* For the first operand. NULL: that is a path. */
    const char *description;
    const char *example;
    const cli_option *const *options; /* Ends in NULL. The common ones are added to it. */
    const cli_format *formats;        /* The default first; ends in {0}. NULL: it has no --format. */
    bool loads;                       /* It takes the options of loading. */
    bool writes_gltf;
    bool may_replace_input; /* -o may name its first operand. */
    sinew_status (*run)(cli_call *call);
} cli_verb;

typedef struct cli_argument {
    const cli_option *option;
    const char *value; /* "" for an option that takes none. */
} cli_argument;

/* One run of the command. It owns its arena, its assets and its output. */
struct cli_call {
    const cli_verb *verb;
    const char **operands;
    size_t operand_count;
    cli_argument *arguments;
    size_t argument_count;
    size_t format; /* An index into the verb's formats. */
    sinew_simd simd;
    sinew_limits limits;
    snw_arena arena;
    struct cli_loaded *loaded;
    const char *pack_folder; /* Of the pack that was loaded, which its asset does not know. */
    snw_map used_files;      /* By identity; see cli_use_file. */
    snw_outfile output;
    sinew_error error;   /* Why `run` failed, which makes the exit code 2. */
    const char *subject; /* The file that `error` is about, or NULL. */
    bool found_fault;    /* A failed review or a difference, which makes the exit code 1. */
    bool missed_input; /* Some input was reported as unusable and passed over, which makes the exit code 2. */
};

#define CLI_WRONG_CALL(call, ...) SNW_FAIL(&(call)->error, SINEW_ERROR_ARGUMENT, __VA_ARGS__)

/* options.c */

extern const cli_option cli_output_option, cli_format_option, cli_root_option, cli_limit_option,
    cli_quiet_option, cli_help_option;

/* The verb's own options and then the common ones; NULL past the last. */
const cli_option *cli_verb_option(const cli_verb *verb, size_t index);

/* Reads the words after the verb. It stops at --help. */
sinew_status cli_parse(cli_call *call, size_t count, char **words);

/* The format that the path's ending names, if any. */
bool cli_format_of_path(const cli_verb *verb, const char *path, size_t *out);

/* NULL if the option was not given. */
const char *cli_value(const cli_call *call, const cli_option *option);

/* Each value of an option that repeats, and then NULL. `*cursor` starts at 0. */
const char *cli_next_value(const cli_call *call, const cli_option *option, size_t *cursor);

/* Also one that is spelled as 1e6 or 30.0. */
bool cli_parse_whole(const char *word, uint64_t *out);

/* These leave `*out` alone if the option was not given. */
sinew_status cli_number(cli_call *call, const cli_option *option, double *out);
sinew_status cli_positive_number(cli_call *call, const cli_option *option, double *out);
sinew_status cli_positive_integer(cli_call *call, const cli_option *option, uint64_t *out);

/* Cuts a list at its commas. NULL if memory ran out. */
const char **cli_split(cli_call *call, const char *list, size_t *count);

sinew_status cli_exclude(cli_call *call, const cli_option *one, const cli_option *other);

/* Sets the error to `there is no KIND "word"`, with the suggestion if there is one, or else with the hint. */
void cli_unknown(cli_call *call, const char *kind, const char *word, const char *suggestion,
                 const char *hint);

/* limits.c */

/* Reads each --limit into the call. */
sinew_status cli_read_limits(cli_call *call);

/* help.c */

#define CLI_PURPOSE "Reads glTF 2.0 animation for what it declares, and plays it exactly."
#define CLI_EXIT_CODES                                                                                \
    "The exit code is 0 for success, 1 for a failed review or a difference, and 2 for a wrong call, " \
    "input that cannot be used, or output that cannot be written."

void cli_help_verbs(snw_text *out);
void cli_help_verb(snw_text *out, const cli_verb *verb);
void cli_help_option_words(snw_text *out, const cli_verb *verb, const cli_option *option);
void cli_list_formats(snw_text *out, const cli_verb *verb);

/* output.c */

/* What -o names; NULL for standard output. */
const char *cli_output_path(const cli_call *call);

/* The load option `uses_file`, with the call as its `user`. Threads may call it together. */
void cli_use_file(void *user, const char *path);

/* Fails if `path` is a file that the call names or has used, or a model's file that the verb does not write.
 * Opening the output checks this, and so does committing it. */
sinew_status cli_check_output(cli_call *call, const char *path);

/* Opens -o or standard output. It is committed if the verb succeeds, and abandoned if not. */
sinew_status cli_open_output(cli_call *call, snw_text **out);
sinew_status cli_open_output_at(cli_call *call, const char *path, snw_text **out);
sinew_status cli_close_output(cli_call *call, sinew_status status);

/* Writes to an output, which keeps its own failure and names the cause when it is closed. */
sinew_writer cli_writer(snw_text *out);

/* Commits the output and opens standard output, so that a summary never tells of a file that was not written.
 */
sinew_status cli_open_summary(cli_call *call, snw_text **out);

/* One line on standard error, safe for a terminal. `subject` and `pointer` may be NULL. */
void cli_say(const char *subject, const char *label, const char *message, const char *pointer);

/* The same for a remark that --quiet drops. */
void cli_note(const cli_call *call, const char *format, ...) SNW_PRINTF(2);

/* load.c */

extern const cli_option cli_reproducible_option;

/* What the command line asks of loading, with no warnings. */
sinew_load_options cli_load_options(const cli_call *call);

/* The same, with warnings printed as those of `path`. */
sinew_load_options cli_warning_options(const cli_call *call, const char *path);

/* Loads a file and prints its warnings. The call owns the asset. The first leaves out the meshes. */
sinew_status cli_load_clips(cli_call *call, const char *path, const sinew_asset **out);
sinew_status cli_load(cli_call *call, const char *path, const sinew_asset **out);
sinew_status cli_load_with(cli_call *call, const char *path, const sinew_load_options *options,
                           const sinew_asset **out);
void cli_unload_all(cli_call *call);

bool cli_read_whole(const char *path, snw_text *bytes);

/* One of glTF's or VRM's, with its dot, in any case. */
bool cli_is_model_ending(const char *ending);

/* By its content. False too for a file that cannot be read: the glTF loader then tells why. */
bool cli_is_pack(const char *path);
sinew_status cli_open_pack(cli_call *call, const void *data, size_t size, const sinew_load_options *options,
                           sinew_asset **out);

/* For the verbs that need a glTF. */
sinew_status cli_refuse_pack(const char *path, sinew_error *error);

#endif
