/* The manual page and the shells' completions. The build writes them from the command's own table of verbs,
 * so they cannot drift from it. */
#ifndef CLI_MANUAL_H
#define CLI_MANUAL_H

#include "shell/verbs.h"

void manual_man(snw_text *out);
void manual_bash(snw_text *out);
void manual_zsh(snw_text *out);
void manual_fish(snw_text *out);

/* What a shell offers for an option's value or an operand. */
typedef struct manual_offer {
    char words[8192]; /* With spaces between them. */
    bool files, folders;
    bool goes_on; /* The words end in =, and more follows with no space. */
} manual_offer;

manual_offer manual_offer_value(const cli_verb *verb, const cli_option *option);
manual_offer manual_offer_first_operand(const cli_verb *verb);

/* Adds `words`, with `escape` before each character that is in `special`. */
void manual_add_escaped(snw_text *out, const char *words, const char *special, const char *escape);

#endif
