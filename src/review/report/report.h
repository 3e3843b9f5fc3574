/* What the report writers share. */
#ifndef SNW_REPORT_REPORT_H
#define SNW_REPORT_REPORT_H

#include "io/text/emit.h"
#include "review/passes/review.h"

enum {
    SNW_SEVERITIES = SINEW_SEVERITY_INFO + 1
};

typedef struct snw_report_job {
    const sinew_review *const *reviews;
    size_t count;
    sinew_report_options options;
    snw_text *out;
    snw_arena *scratch;
} snw_report_job;

/* Of exactly that severity. */
uint32_t snw_findings_of(const sinew_review *review, sinew_severity severity);

bool snw_review_fails(const snw_report_job *job, const sinew_review *review);
size_t snw_failing_reviews(const snw_report_job *job);

/* NULL if there is no such object, and "" if it has no name. */
const char *snw_reviewed_node_name(const sinew_review *review, uint32_t node);
const char *snw_reviewed_animation_name(const sinew_review *review, uint32_t animation);

/* Adds what the finding concerns, such as `"Pick", rotation of node 3 "Elbow": `, and then its message. */
void snw_say_finding(snw_text *text, const sinew_review *review, const sinew_finding *finding);

/* `node 3 "Elbow"`, or `node 3` where the name is empty or NULL. */
void snw_say_object(snw_text *text, const char *kind, uint32_t index, const char *name);

/* `rotation of node 3 "Elbow"`, or the pointer. */
void snw_say_target(snw_text *text, const snw_target_info *target);

/* "2 errors, 1 warning, 3 notes" */
void snw_say_totals(snw_text *text, const sinew_review *const *reviews, size_t count);

/* What a finding means for the file, such as "invalid, but plays the same"; or "". */
const char *snw_consequence(const sinew_finding *finding);

/* The advice without its command. "" if it is only that. */
const char *snw_advice(const snw_review_finding *finding);

void snw_emit_model_summary(snw_emitter *json, const sinew_review *review);
void snw_emit_clip_summary(snw_emitter *json, const sinew_review *review, uint32_t animation);

/* Whether it is invalid and affects playback, its places, and its command. */
void snw_emit_consequence(snw_emitter *json, const sinew_finding *finding);
void snw_emit_measured(snw_emitter *json, const sinew_finding *finding);
void snw_emit_coverage(snw_emitter *json, const sinew_review *review);

void snw_write_json_report(const snw_report_job *job);
void snw_write_sarif_report(const snw_report_job *job);
void snw_write_html_report(const snw_report_job *job);
void snw_write_readable_report(const snw_report_job *job); /* Text or Markdown. */

#endif
