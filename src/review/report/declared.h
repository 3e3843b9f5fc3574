/* The part of a readable report that says what a file declares. */
#ifndef SNW_REPORT_DECLARED_H
#define SNW_REPORT_DECLARED_H

#include "review/report/page.h"
#include "review/report/report.h"

void snw_page_declared(snw_page *page, const sinew_review *review, bool every_channel);

/* summaries.c */
enum {
    SNW_SUMMARY_COLUMNS = 8
};
extern const char *const snw_summary_columns[SNW_SUMMARY_COLUMNS];
void snw_page_summaries(snw_page *page, const sinew_review *review, bool every_clip);
void snw_say_summary_cell(snw_text *text, const sinew_review *review, uint32_t animation, int column);
void snw_say_model_size(snw_text *text, const sinew_review *review);

/* Its sentences, which the HTML page says too. `pass` is below SNW_CHANNEL_PASSES. */
void snw_say_pass(snw_text *text, const snw_channel_info *channel, int pass);
void snw_say_storage(snw_text *text, const snw_accessor_info *data);
void snw_say_motion(snw_text *text, const snw_motion_info *motion);
void snw_say_animation(snw_text *text, const snw_animation_info *animation, uint32_t index);
void snw_say_content(snw_text *words, const sinew_review *review);

#endif
