/* sinew-manual man|bash|zsh|fish OUT. It is not installed. */
#include "manual/manual.h"

#include <assert.h>
#include <string.h>

static void add_word(manual_offer *offer, const char *word) {
    const size_t size = strlen(offer->words);
    assert(size + strlen(word) + 1 < sizeof offer->words);
    snprintf(offer->words + size, sizeof offer->words - size, "%s%s", size ? " " : "", word);
    offer->goes_on = strchr(word, '=') != NULL;
}

static manual_offer offer_choices(cli_choice *choice) {
    manual_offer offer = {0};
    for (size_t i = 0; choice && choice(i); i++) {
        add_word(&offer, choice(i));
    }
    return offer;
}

manual_offer manual_offer_value(const cli_verb *verb, const cli_option *option) {
    manual_offer offer = offer_choices(option->choice);
    for (const cli_format *format = verb->formats; option == &cli_format_option && format->name; format++) {
        add_word(&offer, format->name);
    }
    offer.files = option->names_input || option->names_output;
    offer.folders = option == &cli_root_option;
    return offer;
}

manual_offer manual_offer_first_operand(const cli_verb *verb) {
    manual_offer offer = offer_choices(verb->choice);
    offer.files = !verb->choice;
    return offer;
}

void manual_add_escaped(snw_text *out, const char *words, const char *special, const char *escape) {
    for (; *words; words++) {
        snw_text_add(out, strchr(special, *words) ? escape : "");
        snw_text_char(out, *words);
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*write)(snw_text *out);
    } kinds[] = {{"man", manual_man}, {"bash", manual_bash}, {"zsh", manual_zsh}, {"fish", manual_fish}};
    sinew_error error = {.message = "usage: sinew-manual man|bash|zsh|fish OUT"};
    for (size_t i = 0; argc == 3 && i < SNW_COUNT_OF(kinds); i++) {
        snw_outfile file;
        if (strcmp(argv[1], kinds[i].name) == 0 &&
            snw_outfile_open(&file, argv[2], NULL, &error) == SINEW_OK) {
            kinds[i].write(&file.text);
            if (snw_outfile_commit(&file, &error) == SINEW_OK) {
                return 0;
            }
        }
    }
    fprintf(stderr, "%s\n", error.message);
    return 2;
}
