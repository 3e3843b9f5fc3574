/* sinew(1), in the man macros of roff. */
#include "manual/manual.h"

#include <string.h>

/* Left to itself, roff may set a hyphen or a quote as a character that no shell takes for one. */
static void add_roff(snw_text *out, const char *words) {
    bool in_code = false;
    snw_text_add(out, *words == '.' ? "\\&" : "");
    for (; *words; words++) {
        if (*words == '`') {
            in_code = !in_code;
            snw_text_add(out, in_code ? "\\fB" : "\\fR");
        } else if (*words == '\n') {
            words += strspn(words + 1, "\n");
            snw_text_add(out, "\n.PP\n");
        } else if (strchr("-'\\", *words)) {
            snw_text_add(out, *words == '-' ? "\\-" : *words == '\'' ? "\\(aq" : "\\e");
        } else {
            snw_text_char(out, *words);
        }
    }
}

static void add_between(snw_text *out, const char *before, const char *words, const char *after) {
    snw_text_add(out, before);
    add_roff(out, words);
    snw_text_add(out, after);
}

static void add_option(snw_text *out, const cli_verb *verb, const cli_option *option) {
    snw_text_add(out, ".TP\n");
    if (option->alias) {
        add_between(out, "\\fB", option->alias, "\\fR, ");
    }
    add_between(out, "\\fB", option->name, "\\fR");
    if (option->value) {
        add_between(out, " \\fI", option->value, "\\fR");
    }
    snw_text help = snw_text_make(NULL);
    cli_help_option_words(&help, verb, option);
    add_between(out, "\n", snw_text_string(&help), "\n");
    snw_text_finish(&help, out);
}

static void add_verb(snw_text *out, const cli_verb *verb) {
    snw_text_printf(out, ".SS \"sinew %s %s\"\n", verb->name, verb->operands);
    add_between(out, "", verb->description, "\n");
    for (const cli_option *const *option = verb->options; *option; option++) {
        add_option(out, verb, *option);
    }
    if (verb->formats) {
        add_option(out, verb, &cli_format_option);
    }
    add_between(out, ".PP\nExample:\n.RS 4\n.EX\n", verb->example, "\n.EE\n.RE\n");
}

static void add_common_options(snw_text *out) {
    const cli_verb loading = {.loads = true};
    snw_text_add(out, ".SH OPTIONS\n");
    add_between(
        out, "",
        "These serve every verb that reads a model. `--flag VALUE` and `--flag=VALUE` are the same, and "
        "after `--` every word is an operand.",
        "\n");
    const cli_option *option = NULL;
    for (size_t i = 0; (option = cli_verb_option(&loading, i)); i++) {
        add_option(out, &loading, option);
    }
}

void manual_man(snw_text *out) {
    snw_text_add(out, ".TH SINEW 1 \"\" \"sinew " SINEW_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
                      ".SH NAME\nsinew \\- review, play and compare glTF 2.0 animation\n.SH SYNOPSIS\n.nf\n");
    for (const cli_verb *const *verb = cli_verbs; *verb; verb++) {
        snw_text_printf(out, "\\fBsinew %s\\fR \\fI%s\\fR [\\fIOPTION\\fR]...\n", (*verb)->name,
                        (*verb)->operands);
    }
    add_between(out, "", "`sinew --version`", "\n.fi\n");
    add_between(
        out, ".SH DESCRIPTION\n",
        CLI_PURPOSE
        " A review reads the file and a profile: it runs no engine, and says nothing of a real "
        "machine.\nA FILE is a glTF, a GLB or a pack, whatever it is called. An animation or a node is "
        "given by name or by index, and a name wins. Results go to standard output, and warnings to "
        "standard error. Angles are degrees.",
        "\n");
    for (const cli_verb *const *verb = cli_verbs; *verb; verb++) {
        snw_text_printf(out, ".TP 10\n.B %s\n", (*verb)->name);
        add_between(out, "", (*verb)->summary, ".\n");
    }
    add_common_options(out);
    snw_text_add(out, ".SH VERBS\n");
    for (const cli_verb *const *verb = cli_verbs; *verb; verb++) {
        add_verb(out, *verb);
    }
    add_between(out, ".SH \"EXIT STATUS\"\n", CLI_EXIT_CODES, "\n");
    add_between(
        out, ".SH ENVIRONMENT\n.TP\n.B SINEW_SIMD\n",
        "Forces a SIMD path: scalar, sse2, avx2, avx512 or neon. `sinew --version` names the one in use.",
        "\n");
    add_between(out, ".TP\n.B NO_COLOR\n", "If it is not empty, a review on a terminal has no colour.", "\n");
    add_between(out, ".SH \"SEE ALSO\"\n",
                "`sinew explain` lists the codes of a review. The pages under docs/ in the source describe "
                "profiles, graphs, packs, limits and the JSON of each verb.",
                "\n");
}
