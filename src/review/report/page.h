/* A page of headings, items and tables, drawn for a terminal or as Markdown. Callers add plain words to
 * `words` and then say what they are; only this file knows the markup, and it escapes all that it is given.
 */
#ifndef SNW_REPORT_PAGE_H
#define SNW_REPORT_PAGE_H

#include "io/text/table.h"

typedef enum snw_tone { /* The first three are the severities. */
    SNW_TONE_ERROR,
    SNW_TONE_WARNING,
    SNW_TONE_INFO,
    SNW_TONE_GOOD,
    SNW_TONE_STRONG,
    SNW_TONE_FAINT,
    SNW_TONE_PLAIN
} snw_tone;

typedef struct snw_page {
    snw_text *out;
    snw_text words;
    snw_text spelled; /* The words as a terminal shows them. */
    bool markdown, color;
    bool started, in_list;
} snw_page;

/* Each of these takes the words. A heading's level is from 1 to 4, and a faint paragraph stands apart. */
void snw_page_heading(snw_page *page, unsigned level, snw_tone tone);
void snw_page_paragraph(snw_page *page, snw_tone tone);

/* An entry of a list, whose words a terminal starts `width` columns after the label's start. */
void snw_page_item(snw_page *page, const char *label, size_t width, snw_tone tone);

/* A line that belongs to the item before it, which a terminal breaks only if it `wraps`. */
void snw_page_detail(snw_page *page, size_t width, bool wraps, snw_tone tone);

/* The first row is the heading. Frees the table. */
void snw_page_table(snw_page *page, snw_table *table);

#endif
