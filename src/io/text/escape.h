/* Names come from other people's files. These add one to a text so that it stays text wherever it lands.
 * The result is always valid UTF-8, and a name's C0 80 counts as U+0000. */
#ifndef SNW_TEXT_ESCAPE_H
#define SNW_TEXT_ESCAPE_H

#include "io/text/text.h"

#define SNW_NOT_UTF8 UINT32_MAX

/* The character at `*cursor`, which is not at the string's end, and steps past it. A byte that begins no
 * character gives SNW_NOT_UTF8 and is stepped past alone. */
uint32_t snw_next_character(const char **cursor);

/* For a terminal, on one line. Controls, line separators and marks that reorder text show as \n, \t or
 * \u001b, and bytes that are not UTF-8 as \xff. */
void snw_text_terminal(snw_text *text, const char *name);

/* The columns that snw_text_terminal takes, counting one for each character. */
size_t snw_terminal_width(const char *name);

/* One CSV cell: as for a terminal, quoted where it must be, and after a ' if it would start a formula. */
void snw_text_csv(snw_text *text, const char *name);

/* A JSON string with its quotes. A byte that is not UTF-8 becomes U+FFFD. */
void snw_text_json(snw_text *text, const char *name);

#endif
