/* What the writers of pages share. */
#ifndef SNW_REPORT_HTML_H
#define SNW_REPORT_HTML_H

#include "review/report/report.h"

typedef struct snw_web_file {
    const char *name; /* Its path under web/; or "sinew.glsl", "sinew.wasm". */
    const unsigned char *bytes;
    size_t size;
} snw_web_file;

/* cmake/embed.cmake writes these. The list ends in {0}. The sentence is "" if the build has the player. */
extern const snw_web_file snw_web_files[];
extern const char *const snw_web_player_missing;

typedef struct snw_html {
    const snw_text *title;
    const snw_text *data;     /* JSON. */
    const snw_text *parts[3]; /* The floats that are plotted, and then a pack of each model. */
    size_t part_count;
    bool has_player;
} snw_html;

/* A failure stays in `out` or in `scratch`. */
void snw_write_html(const snw_html *page, snw_text *out, snw_arena *scratch);

/* Each part's size is a multiple of 4. */
void snw_add_words(snw_text *out, const snw_text *const *parts, size_t part_count, snw_arena *scratch);

/* Why the page has no player, or NULL. */
const char *snw_why_no_player(const sinew_review *review);

/* The JSON that the page's scripts draw, as web/report/data.js describes it. */
void snw_write_html_data(const snw_report_job *job, snw_text *out);

#endif
