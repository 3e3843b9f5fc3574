/* The completion for bash. It needs nothing of the bash-completion package. */
#include "manual/manual.h"

static const char start[] = "# Completes sinew in bash.\n"
                            "_sinew() {\n"
                            "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} "
                            "options='' words='' paths=''\n"
                            "    # Bash parts --flag=VALUE at the sign.\n"
                            "    if [[ $word == = ]]; then\n"
                            "        word=\n"
                            "    elif [[ $before == = ]]; then\n"
                            "        before=${COMP_WORDS[COMP_CWORD - 2]}\n"
                            "    fi\n"
                            "    case $COMP_CWORD:${COMP_WORDS[1]} in\n";

static const char end[] =
    "    esac\n"
    "    if [[ $word == -* ]]; then\n"
    "        words=$options paths=\n"
    "    fi\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
    "    if [[ $words == *= ]]; then\n"
    "        compopt -o nospace 2>/dev/null\n"
    "    elif [[ $paths && $words ]]; then\n"
    "        compopt -o filenames 2>/dev/null\n"
    "        mapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY < <(compgen -f -- \"$word\")\n"
    "    elif [[ $paths ]]; then\n"
    "        compopt -o \"$paths\" 2>/dev/null\n"
    "    fi\n"
    "    return 0\n"
    "}\n"
    "complete -F _sinew sinew\n";

static void add_offer(snw_text *out, manual_offer offer) {
    const char *paths = offer.files ? "default" : offer.folders ? "dirnames" : "";
    snw_text_printf(out, ") words='%s' paths='%s' ;;\n", offer.words, paths);
}

static void add_verb(snw_text *out, const cli_verb *verb) {
    const cli_option *option = NULL;
    snw_text_printf(out, "    *:%s)\n        options='", verb->name);
    for (size_t i = 0; (option = cli_verb_option(verb, i)); i++) {
        snw_text_printf(out, "%s%s", i ? " " : "", option->name);
    }
    snw_text_add(out, "'\n        case $before in\n");
    for (size_t i = 0; (option = cli_verb_option(verb, i)); i++) {
        if (option->value) {
            snw_text_printf(out, "        %s%s%s", option->name, option->alias ? " | " : "",
                            option->alias ? option->alias : "");
            add_offer(out, manual_offer_value(verb, option));
        }
    }
    if (verb->choice && verb->most_operands > 1) {
        snw_text_printf(out, "        %s", verb->name);
        add_offer(out, manual_offer_first_operand(verb));
    }
    snw_text_add(out, "        *");
    add_offer(out,
              verb->most_operands > 1 ? (manual_offer){.files = true} : manual_offer_first_operand(verb));
    snw_text_add(out, "        esac\n        ;;\n");
}

void manual_bash(snw_text *out) {
    snw_text_add(out, start);
    snw_text_add(out, "    1:* | 2:help) options='--help --version' words='help");
    for (const cli_verb *const *verb = cli_verbs; *verb; verb++) {
        snw_text_printf(out, " %s", (*verb)->name);
    }
    snw_text_add(out, "' ;;\n");
    for (const cli_verb *const *verb = cli_verbs; *verb; verb++) {
        add_verb(out, *verb);
    }
    snw_text_add(out, end);
}
