/* Adding findings and sentences to a review, and the words that they name things by. */
#include "review/passes/passes.h"

#include <stdarg.h>
#include <stdio.h>

const char *snw_format(snw_reviewer *reviewer, const char *format, ...) {
    char brief[512];
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    char *text = size < 0 ? NULL : snw_arena_uninitialised(&reviewer->review->arena, (size_t)size + 1, 1);
    if (!text) {
        return "";
    }
    if ((size_t)size < sizeof brief) {
        return memcpy(text, brief, (size_t)size + 1);
    }
    va_start(arguments, format);
    vsnprintf(text, (size_t)size + 1, format, arguments);
    va_end(arguments);
    return text;
}

snw_review_finding *snw_add_finding(snw_reviewer *reviewer, snw_rule_id rule, const char *pointer,
                                    const char *message) {
    sinew_review *review = reviewer->review;
    const uint8_t override = reviewer->overrides[rule];
    if (override == SNW_OFF || review->arena.status != SINEW_OK) {
        return NULL;
    }
    snw_review_finding *findings = snw_arena_grow(&review->arena, review->findings, review->finding_count,
                                                  &review->finding_capacity, sizeof *findings);
    if (!findings) {
        return NULL;
    }
    review->findings = findings;
    snw_review_finding *finding = &findings[review->finding_count++];
    *finding = (snw_review_finding){.rule = rule,
                                    .shown = {.code = snw_review_rules[rule].code,
                                              .pass = snw_pass_names[snw_review_rules[rule].pass],
                                              .severity = override ? (sinew_severity)(override - SNW_AS_ERROR)
                                                                   : snw_review_rules[rule].severity,
                                              .pointer = pointer,
                                              .message = message,
                                              .fix = snw_review_rules[rule].fix,
                                              .animation = SINEW_NONE,
                                              .channel = SINEW_NONE,
                                              .node = SINEW_NONE}};
    return finding;
}

snw_review_finding *snw_add_channel_finding(snw_reviewer *reviewer, snw_rule_id rule, uint32_t animation,
                                            uint32_t channel, const char *part, const char *message) {
    return snw_add_finding(
        reviewer, rule,
        snw_format(reviewer, "/animations/%" PRIu32 "/channels/%" PRIu32 "%s", animation, channel, part),
        message);
}

void snw_make_minor(const snw_reviewer *reviewer, snw_review_finding *finding) {
    if (finding) {
        finding->is_minor = true;
        if (reviewer->overrides[finding->rule] == SNW_DEFAULT_SEVERITY) {
            finding->shown.severity = SINEW_SEVERITY_INFO;
        }
    }
}

double snw_measurement(const sinew_finding *finding, const char *name) {
    for (uint32_t i = 0; i < finding->measurement_count; i++) {
        if (strcmp(finding->measurements[i].name, name) == 0) {
            return finding->measurements[i].value;
        }
    }
    return 0;
}

void snw_attach(snw_reviewer *reviewer, snw_review_finding *finding, const sinew_measurement *measurements,
                size_t count) {
    if (finding) {
        finding->shown.measurements =
            SNW_COPY(&reviewer->review->arena, sinew_measurement, measurements, count);
        finding->shown.measurement_count = (uint32_t)count;
    }
}

snw_label snw_node_label(const snw_reviewer *reviewer, uint32_t node) {
    return snw_label_of("node", node, reviewer->document.nodes[node].name);
}

snw_label snw_target_label(const snw_reviewer *reviewer, const snw_channel *channel) {
    static const char *const kinds[] = {"the translation of node", "the rotation of node",
                                        "the scale of node", "the weights of node"};
    if (channel->path <= SINEW_PATH_WEIGHTS) {
        return snw_label_of(kinds[channel->path], channel->node,
                            reviewer->document.nodes[channel->node].name);
    }
    snw_label label;
    const int size = snw_shown_size(channel->pointer);
    snprintf(label.text, sizeof label.text, "\"%.*s%s\"", size, channel->pointer,
             channel->pointer[size] ? "..." : "");
    return label;
}

void snw_strings_add(snw_strings *list, snw_arena *arena, const char *text) {
    const char **items =
        snw_arena_grow(arena, (void *)list->items, list->count, &list->capacity, sizeof *items);
    if (items) {
        list->items = items;
        items[list->count++] = snw_arena_string(arena, text);
    }
}

void snw_checked(snw_reviewer *reviewer, const char *sentence) {
    snw_strings_add(&reviewer->review->checked, &reviewer->review->arena, sentence);
}

void snw_not_checked(snw_reviewer *reviewer, const char *sentence) {
    snw_strings_add(&reviewer->review->not_checked, &reviewer->review->arena, sentence);
}
