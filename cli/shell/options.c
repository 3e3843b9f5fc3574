/* Reads a verb's operands and options, as its table describes them. */
#include "io/text/number.h"
#include "runtime/base/nearest.h"
#include "shell/command.h"

#include <math.h>
#include <string.h>
#include <strings.h>

const cli_option cli_output_option = {.name = "--output",
                                      .alias = "-o",
                                      .value = "OUT",
                                      .help = "Write to OUT instead of standard output.",
                                      .names_output = true};
const cli_option cli_format_option = {
    .name = "--format", .value = "FORMAT", .help = "The format (default: by OUT's ending, else the first):"};
const cli_option cli_root_option = {.name = "--root",
                                    .value = "FOLDER",
                                    .help = "Let a model's URIs and a graph's files reach all of FOLDER."};
const cli_option cli_quiet_option = {.name = "--quiet", .alias = "-q", .help = "Print no warnings or notes."};
const cli_option cli_help_option = {.name = "--help", .alias = "-h", .help = "Show this help."};

const cli_option *cli_verb_option(const cli_verb *verb, size_t index) {
    for (const cli_option *const *own = verb->options; own && *own; own++) {
        if (index-- == 0) {
            return *own;
        }
    }
    const struct {
        const cli_option *option;
        bool applies;
    } common[] = {{&cli_format_option, verb->formats != NULL},
                  {&cli_output_option, true},
                  {&cli_root_option, verb->loads},
                  {&cli_limit_option, verb->loads},
                  {&cli_quiet_option, verb->loads},
                  {&cli_help_option, true}};
    for (size_t i = 0; i < SNW_COUNT_OF(common); i++) {
        if (common[i].applies && index-- == 0) {
            return common[i].option;
        }
    }
    return NULL;
}

const char *cli_next_value(const cli_call *call, const cli_option *option, size_t *cursor) {
    while (*cursor < call->argument_count) {
        const cli_argument *argument = &call->arguments[(*cursor)++];
        if (argument->option == option) {
            return argument->value;
        }
    }
    return NULL;
}

const char *cli_value(const cli_call *call, const cli_option *option) {
    size_t cursor = 0;
    return cli_next_value(call, option, &cursor);
}

void cli_unknown(cli_call *call, const char *kind, const char *word, const char *suggestion,
                 const char *hint) {
    if (suggestion) {
        (void)CLI_WRONG_CALL(call, "there is no %s \"%s\"; did you mean \"%s\"?", kind, word, suggestion);
    } else {
        (void)CLI_WRONG_CALL(call, "there is no %s \"%s\"; %s", kind, word, hint);
    }
}

static const cli_option *find_option(cli_call *call, const char *name) {
    snw_nearest nearest = {.wanted = name};
    const cli_option *option = NULL;
    for (size_t i = 0; (option = cli_verb_option(call->verb, i)); i++) {
        if (strcmp(option->name, name) == 0 || (option->alias && strcmp(option->alias, name) == 0)) {
            return option;
        }
        snw_nearest_offer(&nearest, option->name);
    }
    char hint[64];
    snprintf(hint, sizeof hint, "`sinew %s --help` lists them", call->verb->name);
    cli_unknown(call, "option", name, nearest.best, hint);
    return NULL;
}

/* Reads the option at `*at`, and moves on to its value if that is the next word. */
static sinew_status read_option(cli_call *call, size_t count, char **words, size_t *at) {
    char *name = SNW_COPY(&call->arena, char, words[*at], strlen(words[*at]) + 1);
    if (!name) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    char *value = strchr(name, '=');
    if (value) {
        *value++ = '\0';
    }
    const cli_option *option = find_option(call, name);
    if (!option) {
        return SINEW_ERROR_ARGUMENT;
    }
    if (value && !option->value) {
        return CLI_WRONG_CALL(call, "%s takes no value", name);
    }
    if (!value && option->value) {
        if (*at + 1 == count) {
            return CLI_WRONG_CALL(call, "%s needs a value: %s %s", name, name, option->value);
        }
        value = words[++*at];
    }
    if (option->value && !option->repeats && cli_value(call, option)) {
        return CLI_WRONG_CALL(call, "%s is given twice", name);
    }
    call->arguments[call->argument_count++] = (cli_argument){option, value ? value : ""};
    return SINEW_OK;
}

bool cli_format_of_path(const cli_verb *verb, const char *path, size_t *out) {
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && verb->formats && verb->formats[i].name; i++) {
        if (strcasecmp(ending, verb->formats[i].ending) == 0) {
            *out = i;
            return true;
        }
    }
    return false;
}

static sinew_status choose_format(cli_call *call) {
    const cli_format *formats = call->verb->formats;
    const char *name = cli_value(call, &cli_format_option);
    const char *path = cli_value(call, &cli_output_option);
    const char *ending = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; name && formats[i].name; i++) {
        if (strcasecmp(name, formats[i].name) == 0) {
            call->format = i;
            return SINEW_OK;
        }
    }
    if (!name) {
        if (ending && !cli_format_of_path(call->verb, path, &call->format) && formats && formats[1].name &&
            *formats->ending && !strchr(ending, '/')) {
            cli_note(call, "%s has no format that ends in %s, so this is %s; --format chooses",
                     call->verb->name, ending, formats[0].name);
        }
        return SINEW_OK;
    }
    snw_text hint = snw_text_make(NULL);
    snw_text_printf(&hint, "%s writes ", call->verb->name);
    cli_list_formats(&hint, call->verb);
    cli_unknown(call, "format", name, NULL, snw_text_string(&hint));
    snw_text_free(&hint);
    return SINEW_ERROR_ARGUMENT;
}

sinew_status cli_parse(cli_call *call, size_t count, char **words) {
    const cli_verb *verb = call->verb;
    call->operands = SNW_NEW(&call->arena, const char *, count);
    call->arguments = SNW_NEW(&call->arena, cli_argument, count);
    if (!call->operands || !call->arguments) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    bool options_ended = false;
    for (size_t at = 0; at < count; at++) {
        if (options_ended || words[at][0] != '-' || words[at][1] == '\0') {
            call->operands[call->operand_count++] = words[at];
        } else if (strcmp(words[at], "--") == 0) {
            options_ended = true;
        } else {
            SNW_TRY(read_option(call, count, words, &at));
            if (call->arguments[call->argument_count - 1].option == &cli_help_option) {
                return SINEW_OK;
            }
        }
    }
    if (call->operand_count < verb->least_operands) {
        return CLI_WRONG_CALL(call, "%s needs %s, as in: %s", verb->name, verb->operands, verb->example);
    }
    if (call->operand_count > verb->most_operands) {
        return CLI_WRONG_CALL(call, "%s takes %s, so \"%s\" is one too many", verb->name, verb->operands,
                              call->operands[verb->most_operands]);
    }
    SNW_TRY(cli_read_limits(call));
    return choose_format(call);
}

bool cli_parse_whole(const char *word, uint64_t *out) {
    if (snw_parse_unsigned(word, strlen(word), out)) {
        return true;
    }
    double number = 0;
    const bool is_whole = snw_parse_double(word, strlen(word), &number) && number >= 0 && number <= 0x1p53 &&
                          number == floor(number);
    *out = is_whole ? (uint64_t)number : 0;
    return is_whole;
}

sinew_status cli_number(cli_call *call, const cli_option *option, double *out) {
    const char *word = cli_value(call, option);
    if (word && !snw_parse_double(word, strlen(word), out)) {
        return CLI_WRONG_CALL(call, "%s needs a finite number%s, and \"%s\" is not one", option->name,
                              strchr(word, ',') ? " with a point, not a comma" : "", word);
    }
    return SINEW_OK;
}

sinew_status cli_positive_number(cli_call *call, const cli_option *option, double *out) {
    const char *word = cli_value(call, option);
    SNW_TRY(cli_number(call, option, out));
    return word && *out <= 0
               ? CLI_WRONG_CALL(call, "%s needs a number above 0, not \"%s\"", option->name, word)
               : SINEW_OK;
}

sinew_status cli_positive_integer(cli_call *call, const cli_option *option, uint64_t *out) {
    const char *word = cli_value(call, option);
    if (word && !(cli_parse_whole(word, out) && *out > 0)) {
        return CLI_WRONG_CALL(call, "%s needs a whole number above 0, not \"%s\"", option->name, word);
    }
    return SINEW_OK;
}

const char **cli_split(cli_call *call, const char *list, size_t *count) {
    *count = 1;
    for (const char *c = list; *c; c++) {
        *count += *c == ',';
    }
    char *rest = SNW_COPY(&call->arena, char, list, strlen(list) + 1);
    const char **items = SNW_NEW(&call->arena, const char *, *count);
    for (size_t i = 0; items && i < *count; i++) {
        items[i] = rest;
        rest += strcspn(rest, ",");
        *rest++ = '\0';
    }
    return items;
}

sinew_status cli_exclude(cli_call *call, const cli_option *one, const cli_option *other) {
    if (cli_value(call, one) && cli_value(call, other)) {
        return CLI_WRONG_CALL(call, "give %s or %s, not both", one->name, other->name);
    }
    return SINEW_OK;
}
