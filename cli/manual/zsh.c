/* The completion for zsh, as specifications for _arguments. Each is in double quotes. */
#include "manual/manual.h"

#define QUOTED "\"`$\\"

static void add_offer(snw_text *out, const char *label, manual_offer offer) {
    snw_text_char(out, ':');
    manual_add_escaped(out, label, ":", "\\\\");
    if (*offer.words && offer.files) {
        snw_text_printf(out, ":{compadd %s; _files}", offer.words);
    } else if (*offer.words) {
        snw_text_printf(out, offer.goes_on ? ":{compadd -S '' %s}" : ":(%s)", offer.words);
    } else {
        snw_text_add(out, offer.files ? ":_files" : offer.folders ? ":_files -/" : ": ");
    }
}

static void add_option(snw_text *out, const cli_verb *verb, const cli_option *option, const char *spelling) {
    snw_text help = snw_text_make(NULL);
    cli_help_option_words(&help, verb, option);
    snw_text_add(out, " \\\n        \"");
    if (option->repeats) {
        snw_text_char(out, '*');
    } else if (option->alias) {
        snw_text_printf(out, "(%s %s)", option->name, option->alias);
    }
    snw_text_printf(out, "%s%s[", spelling, option->value && spelling == option->name ? "=" : "");
    manual_add_escaped(out, snw_text_string(&help), QUOTED "[]", "\\");
    snw_text_char(out, ']');
    if (option->value) {
        add_offer(out, option->value, manual_offer_value(verb, option));
    }
    snw_text_char(out, '"');
    snw_text_finish(&help, out);
}

static void add_verb(snw_text *out, const cli_verb *verb) {
    snw_text_printf(out, "%s)\n    _arguments -S", verb->name);
    const cli_option *option = NULL;
    for (size_t i = 0; (option = cli_verb_option(verb, i)); i++) {
        add_option(out, verb, option, option->name);
        if (option->alias) {
            add_option(out, verb, option, option->alias);
        }
    }
    snw_text_add(out, " \\\n        \"1");
    add_offer(out, verb->operands, manual_offer_first_operand(verb));
    snw_text_add(out, verb->most_operands > 1 ? "\" \"*:file:_files\"\n    ;;\n" : "\"\n    ;;\n");
}

void manual_zsh(snw_text *out) {
    snw_text_add(out, "#compdef sinew\n\nlocal -a verbs=(\n    \"help:Describe a verb\"\n");
    for (const cli_verb *const *verb = cli_verbs; *verb; verb++) {
        snw_text_printf(out, "    \"%s:", (*verb)->name);
        manual_add_escaped(out, (*verb)->summary, QUOTED, "\\");
        snw_text_add(out, "\"\n");
    }
    snw_text_add(
        out, ")\nif [[ $CURRENT == 2 && $PREFIX == -* ]]; then\n    compadd -- --help --version\n    return\n"
             "elif [[ $CURRENT == 2 || $words[2] == help ]]; then\n    _describe verb verbs\n    return\nfi\n"
             "shift words\n((CURRENT--))\ncase $words[1] in\n");
    for (const cli_verb *const *verb = cli_verbs; *verb; verb++) {
        add_verb(out, *verb);
    }
    snw_text_add(out, "esac\n");
}
