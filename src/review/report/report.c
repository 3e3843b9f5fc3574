/* Chooses the writer, and holds the words that all formats use. */
#include "review/report/report.h"

#include "runtime/base/error.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

uint32_t snw_findings_of(const sinew_review *review, sinew_severity severity) {
    const uint32_t worse = severity ? sinew_review_finding_count(review, severity - 1) : 0;
    return sinew_review_finding_count(review, severity) - worse;
}

bool snw_review_fails(const snw_report_job *job, const sinew_review *review) {
    return sinew_review_fails(review, job->options.fail_on);
}

size_t snw_failing_reviews(const snw_report_job *job) {
    size_t failing = 0;
    for (size_t i = 0; i < job->count; i++) {
        failing += snw_review_fails(job, job->reviews[i]);
    }
    return failing;
}

const char *snw_reviewed_node_name(const sinew_review *review, uint32_t node) {
    return node < review->node_count ? review->node_names[node] : NULL;
}

const char *snw_reviewed_animation_name(const sinew_review *review, uint32_t animation) {
    return animation < review->animation_count ? review->animations[animation].name : NULL;
}

void snw_say_object(snw_text *text, const char *kind, uint32_t index, const char *name) {
    snw_text_printf(text, "%s %u", kind, (unsigned)index);
    if (name && *name) {
        snw_text_printf(text, " \"%s\"", name);
    }
}

void snw_say_target(snw_text *text, const snw_target_info *target) {
    if (target->pointer) {
        snw_text_printf(text, "pointer %s", target->pointer);
        if (target->name && *target->name) {
            snw_text_printf(text, " (\"%s\")", target->name);
        }
        return;
    }
    snw_text_printf(text, "%s of ", target->path ? target->path : "no path");
    if (target->node == SINEW_NONE) {
        snw_text_add(text, "no node");
    } else {
        snw_say_object(text, "node", target->node, target->name);
    }
}

const char *snw_consequence(const sinew_finding *finding) {
    if (finding->invalid) {
        return finding->affects_playback ? "invalid, and may not play as meant"
                                         : "invalid, but sinew plays it as declared";
    }
    return finding->affects_playback ? "will probably not play as meant" : "";
}

const char *snw_advice(const snw_review_finding *finding) {
    return finding->shown.fix == finding->shown.command ? "" : snw_review_rules[finding->rule].fix;
}

/* The text just past "node N" in the message, or NULL. */
static const char *after_mention(const char *message, uint32_t node) {
    char mention[24];
    const int size = snprintf(mention, sizeof mention, "node %u", (unsigned)node);
    const char *found = node == SINEW_NONE ? NULL : strstr(message, mention);
    return found && !isdigit((unsigned char)found[size]) ? found + size : NULL;
}

/* What the message names itself is not said twice. */
void snw_say_finding(snw_text *text, const sinew_review *review, const sinew_finding *finding) {
    const char *message = finding->message, *separator = "";
    if (finding->pointer_count > 1) {
        snw_text_printf(text, "%s, in %u places", message, (unsigned)finding->pointer_count);
        return;
    }
    snw_target_info target = {.node = finding->node, .name = snw_reviewed_node_name(review, finding->node)};
    if (finding->animation < review->animation_count) {
        const snw_animation_info *animation = &review->animations[finding->animation];
        if (*animation->name) {
            snw_text_printf(text, "\"%s\"", animation->name);
        } else {
            snw_say_object(text, "animation", finding->animation, NULL);
        }
        if (finding->channel < animation->channel_count) {
            target = animation->channels[finding->channel].target;
        }
        separator = ", ";
    }
    const char *mention = after_mention(message, target.node);
    const bool names_target = target.pointer ? strstr(message, target.pointer) != NULL
                                             : mention && target.path && strstr(message, target.path);
    if (target.path && !names_target) {
        snw_text_add(text, separator);
        if (mention && !target.pointer) {
            snw_text_add(text, target.path);
        } else {
            snw_say_target(text, &target);
        }
    } else if (!target.path && target.node != SINEW_NONE && !mention) {
        snw_text_add(text, separator);
        snw_say_object(text, "node", target.node, target.name);
        separator = ", ";
    }
    snw_text_add(text, *separator ? ": " : "");
    if (mention && target.name && *target.name && strncmp(mention, " \"", 2) != 0) {
        snw_text_bytes(text, message, (size_t)(mention - message));
        snw_text_printf(text, " \"%s\"", target.name);
        message = mention;
    }
    snw_text_add(text, message);
}

sinew_status sinew_report_write(const sinew_review *const *reviews, size_t count,
                                const sinew_report_options *options, sinew_writer writer,
                                sinew_error *error) {
    static void (*const writers[])(const snw_report_job *) = {[SINEW_REPORT_TEXT] = snw_write_readable_report,
                                                              [SINEW_REPORT_JSON] = snw_write_json_report,
                                                              [SINEW_REPORT_MARKDOWN] =
                                                                  snw_write_readable_report,
                                                              [SINEW_REPORT_SARIF] = snw_write_sarif_report,
                                                              [SINEW_REPORT_HTML] = snw_write_html_report};
    snw_report_job job = {.reviews = reviews, .count = count};
    if (options) {
        job.options = *options;
    }
    if (!reviews || count == 0 || !writer.write) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "a report needs a writer and at least one review");
    }
    for (size_t i = 0; i < count; i++) {
        if (!reviews[i]) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "review %zu is NULL", i);
        }
        if (job.options.pages && !job.options.pages[i]) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "page %zu is NULL", i);
        }
    }
    if (job.options.format == SINEW_REPORT_HTML && count > 1 && !job.options.pages) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "a page shows one review; an index of more needs `pages`");
    }
    if ((size_t)job.options.format >= SNW_COUNT_OF(writers) ||
        (size_t)job.options.fail_on >= SNW_SEVERITIES) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the report's format or severity is unknown");
    }
    snw_arena scratch = snw_arena_make(&reviews[0]->arena.allocator);
    snw_text out = snw_text_stream(&scratch.allocator, writer.write, writer.user);
    job.out = &out;
    job.scratch = &scratch;
    writers[job.options.format](&job);
    sinew_status status = snw_arena_status(&scratch, error);
    if (status == SINEW_OK) {
        status = snw_text_flush(&out, error);
    }
    snw_text_free(&out);
    snw_arena_free(&scratch);
    return status;
}
