/* The completion for fish. */
#include "manual/manual.h"

static void end_with_description(snw_text *out, const char *words) {
    snw_text_add(out, " -d '");
    manual_add_escaped(out, words, "'\\", "\\");
    snw_text_add(out, "'\n");
}

static void add_offer(snw_text *out, manual_offer offer) {
    snw_text_add(out, offer.files ? " -F" : " -f");
    if (*offer.words || offer.folders) {
        snw_text_printf(out, " -a '%s'", offer.folders ? "(__fish_complete_directories)" : offer.words);
    }
}

static void add_option(snw_text *out, const cli_verb *verb, const cli_option *option) {
    snw_text_printf(out, "complete -c sinew -n '__sinew_verb_is %s' -l %s", verb->name, option->name + 2);
    if (option->alias) {
        snw_text_printf(out, " -s %s", option->alias + 1);
    }
    if (option->value) {
        snw_text_add(out, " -r");
        add_offer(out, manual_offer_value(verb, option));
    }
    snw_text help = snw_text_make(NULL);
    cli_help_option_words(&help, verb, option);
    end_with_description(out, snw_text_string(&help));
    snw_text_finish(&help, out);
}

static void add_verb(snw_text *out, const cli_verb *verb) {
    snw_text_printf(out, "\ncomplete -c sinew -n '__sinew_verb_is \"\" help' -f -a %s", verb->name);
    end_with_description(out, verb->summary);
    if (verb->choice) {
        snw_text_printf(out, "complete -c sinew -n '__sinew_verb_is %s; and __fish_is_nth_token 2'",
                        verb->name);
        add_offer(out, manual_offer_first_operand(verb));
        snw_text_char(out, '\n');
    }
    const cli_option *option = NULL;
    for (size_t i = 0; (option = cli_verb_option(verb, i)); i++) {
        add_option(out, verb, option);
    }
}

void manual_fish(snw_text *out) {
    snw_text_add(
        out,
        "# Completes sinew in fish.\nfunction __sinew_verb_is\n"
        "    set -l words (commandline -opc)\n    contains -- \"$words[2]\" $argv\nend\n\n"
        "complete -c sinew -n '__sinew_verb_is \"\"' -f -a help -d 'Describe a verb'\n"
        "complete -c sinew -n '__sinew_verb_is \"\"' -l help -d 'List the verbs'\n"
        "complete -c sinew -n '__sinew_verb_is \"\"' -l version -d 'Name the version and the SIMD path'\n");
    for (const cli_verb *const *verb = cli_verbs; *verb; verb++) {
        add_verb(out, *verb);
    }
}
