/* Help, made from the verbs' tables. */
#include "shell/verbs.h"

#include <string.h>

enum {
    LINE_WIDTH = 80,
    HELP_COLUMN = 26
};

/* Adds words to a line that is `indent` columns in, and breaks it between words and at each newline. */
static void wrap(snw_text *out, const char *words, size_t indent) {
    size_t column = indent;
    while (*words) {
        const size_t size = strcspn(words, " \n");
        if (column > indent && column + 1 + size > LINE_WIDTH) {
            snw_text_char(out, '\n');
            snw_text_repeat(out, ' ', indent);
            column = indent;
        } else if (column > indent) {
            snw_text_char(out, ' ');
            column++;
        }
        snw_text_bytes(out, words, size);
        column += size;
        words += size;
        if (*words == '\n') {
            snw_text_char(out, '\n');
            snw_text_repeat(out, ' ', indent);
            column = indent;
        }
        words += *words != '\0';
    }
    snw_text_char(out, '\n');
}

void cli_list_formats(snw_text *out, const cli_verb *verb) {
    for (const cli_format *format = verb->formats; format && format->name; format++) {
        if (format != verb->formats) {
            snw_text_add(out, format[1].name ? ", " : " or ");
        }
        snw_text_add(out, format->name);
    }
}

void cli_help_option_words(snw_text *out, const cli_verb *verb, const cli_option *option) {
    snw_text_printf(out, "%s%s", option->help, option->repeats ? " May be repeated." : "");
    if (option == &cli_format_option) {
        snw_text_char(out, ' ');
        cli_list_formats(out, verb);
        snw_text_char(out, '.');
    }
}

static void describe_option(snw_text *out, const cli_verb *verb, const cli_option *option) {
    char call[80];
    snprintf(call, sizeof call, "%s%s%s %s", option->alias ? option->alias : "",
             option->alias ? ", " : "    ", option->name, option->value ? option->value : "");
    snw_text_printf(out, "  %-*s", HELP_COLUMN - 3, call);
    const bool fits = strlen(call) <= HELP_COLUMN - 3;
    snw_text_char(out, fits ? ' ' : '\n');
    snw_text_repeat(out, ' ', fits ? 0 : HELP_COLUMN);
    snw_text help = snw_text_make(NULL);
    cli_help_option_words(&help, verb, option);
    wrap(out, snw_text_string(&help), HELP_COLUMN);
    snw_text_finish(&help, out);
}

void cli_help_verb(snw_text *out, const cli_verb *verb) {
    snw_text_printf(out, "Usage: sinew %s %s [OPTION]...\n\n", verb->name, verb->operands);
    wrap(out, verb->description, 0);
    snw_text_add(out, "\nOptions:\n");
    const cli_option *option = NULL;
    for (size_t i = 0; (option = cli_verb_option(verb, i)); i++) {
        describe_option(out, verb, option);
    }
    snw_text_printf(out, "\nExample:\n  %s\n", verb->example);
}

void cli_help_verbs(snw_text *out) {
    snw_text_add(out, "Usage: sinew VERB [ARGUMENT]...\n\n" CLI_PURPOSE "\n\nVerbs:\n");
    for (const cli_verb *const *verb = cli_verbs; *verb; verb++) {
        snw_text_printf(out, "  %-9s %s\n", (*verb)->name, (*verb)->summary);
    }
    snw_text_add(out, "\nExamples:\n");
    for (const cli_verb *const *verb = cli_verbs; *verb; verb++) {
        snw_text_printf(out, "  %s\n", (*verb)->example);
    }
    snw_text_char(out, '\n');
    wrap(
        out,
        "`sinew VERB --help` describes a verb. `sinew --version` names the version and the SIMD path in use, "
        "which SINEW_SIMD=scalar|sse2|avx2|avx512|neon forces.\n\n" CLI_EXIT_CODES,
        0);
}
