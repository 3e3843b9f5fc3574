/* The data of the HTML report. The sentences are those of the text report, so the wording has one home.
 * Thousands of channels say the same few things: each is a row of numbers into one list of sentences. */
#include "io/text/escape.h"
#include "review/report/declared.h"
#include "review/report/html.h"
#include "runtime/base/map.h"

#include <string.h>

typedef struct writer {
    const snw_report_job *job;
    snw_emitter json;
    snw_text words, spelled;
    snw_map numbers;
    const char **sentences;
    size_t capacity;
} writer;

/* Takes the words. Controls and marks that reorder text are spelled out, as for a terminal. */
static const char *spell(writer *data) {
    snw_text_clear(&data->spelled);
    snw_text_terminal(&data->spelled, snw_text_string(&data->words));
    snw_text_clear(&data->words);
    return snw_text_string(&data->spelled);
}

static void emit_words(writer *data, const char *key) {
    snw_emit_string(&data->json, key, spell(data));
}

static void emit_text(writer *data, const char *key, const char *text) {
    snw_text_add(&data->words, text ? text : "");
    emit_words(data, key);
}

/* Emits the words as their number in the list of sentences. */
static void emit_sentence(writer *data) {
    snw_arena *scratch = data->job->scratch;
    const char *text = spell(data);
    uint32_t number = snw_map_find(&data->numbers, text, data->spelled.size);
    if (number == SINEW_NONE) {
        const size_t count = data->numbers.count;
        const char **sentences =
            snw_arena_grow(scratch, (void *)data->sentences, count, &data->capacity, sizeof *sentences);
        const char *copy = snw_arena_string(scratch, text);
        if (sentences && copy) {
            data->sentences = sentences;
            sentences[count] = copy;
            number = snw_map_add(&data->numbers, scratch, copy, strlen(copy), (uint32_t)count);
        }
    }
    snw_emit_index(&data->json, NULL, number);
}

static void emit_list(writer *data, const char *key, const char *const *items, size_t count) {
    snw_emit_array(&data->json, key);
    for (size_t i = 0; i < count; i++) {
        emit_text(data, NULL, items[i]);
    }
    snw_emit_end(&data->json);
}

static void emit_finding(writer *data, const sinew_review *review, const snw_review_finding *finding) {
    const sinew_finding *shown = &finding->shown;
    snw_emitter *json = &data->json;
    const char *const texts[] = {shown->code,         sinew_severity_name(shown->severity),
                                 shown->pass,         snw_review_rules[finding->rule].explanation,
                                 snw_advice(finding), shown->pointer ? shown->pointer : ""};
    snw_emit_array(json, NULL);
    for (size_t i = 0; i < SNW_COUNT_OF(texts); i++) {
        snw_text_add(&data->words, texts[i]);
        emit_sentence(data);
    }
    snw_say_finding(&data->words, review, shown);
    emit_sentence(data);
    snw_emit_index(json, NULL, shown->animation);
    snw_emit_index(json, NULL, shown->channel);
    snw_emit_index(json, NULL, shown->node);
    snw_emit_array(json, NULL);
    for (uint32_t i = 0; i < shown->measurement_count; i++) {
        snw_emit_array(json, NULL);
        snw_emit_string(json, NULL, shown->measurements[i].name);
        snw_emit_double(json, NULL, shown->measurements[i].value);
        snw_emit_end(json);
    }
    snw_emit_end(json);
    snw_text_add(&data->words, shown->command ? shown->command : "");
    emit_sentence(data);
    snw_text_add(&data->words, shown->known ? "in the baseline" : snw_consequence(shown));
    emit_sentence(data);
    snw_emit_end(json);
}

static void emit_curve(writer *data, const snw_channel_info *channel) {
    snw_emitter *json = &data->json;
    const snw_plot_keys *plot = &channel->plot;
    const snw_resampling_info *resampling = &channel->resampling;
    const uint32_t shape[] = {plot->times, plot->values, plot->keys, plot->width, plot->is_rotation};
    snw_emit_indices(json, NULL, shape, SNW_COUNT_OF(shape));
    if (resampling->measured) {
        snw_emit_object(json, NULL);
        snw_emit_double(json, "rate", resampling->rate);
        snw_emit_indices(json, "otherChannels", resampling->other_channels, resampling->other_channel_count);
        snw_emit_double(json, "error", resampling->error);
        snw_emit_double(json, "time", resampling->time);
        snw_emit_end(json);
    }
}

static void emit_channel(writer *data, const snw_channel_info *channel) {
    snw_emitter *json = &data->json;
    snw_emit_array(json, NULL);
    snw_emit_array(json, NULL);
    for (int pass = 0; pass < SNW_CHANNEL_PASSES; pass++) {
        snw_say_pass(&data->words, channel, pass);
        emit_sentence(data);
    }
    snw_say_storage(&data->words, &channel->times.declared);
    emit_sentence(data);
    snw_say_storage(&data->words, &channel->values.declared);
    emit_sentence(data);
    snw_say_target(&data->words, &channel->target);
    emit_sentence(data);
    snw_say_motion(&data->words, &channel->motion);
    emit_sentence(data);
    snw_text_add(&data->words, channel->interpolation.effective ? channel->interpolation.effective : "");
    emit_sentence(data);
    snw_text_add(&data->words, channel->target.path ? channel->target.path : "");
    emit_sentence(data);
    snw_emit_end(json);
    snw_emit_indices(json, NULL, channel->worst_finding, SNW_CHANNEL_PASSES);
    snw_emit_index(json, NULL, channel->target.node);
    snw_emit_bool(json, NULL, channel->motion.moves == SNW_YES);
    if (channel->plot.keys) {
        emit_curve(data, channel);
    }
    snw_emit_end(json);
}

static void emit_animation(writer *data, const sinew_review *review, uint32_t index) {
    const snw_animation_info *animation = &review->animations[index];
    snw_emitter *json = &data->json;
    snw_emit_object(json, NULL);
    emit_text(data, "name", animation->name);
    snw_say_animation(&data->words, animation, index);
    emit_words(data, "summary");
    snw_emit_double(json, "last", animation->last);
    snw_emit_bool(json, "playable", animation->playable);
    snw_emit_bool(json, "leftOut", animation->is_left_out);
    snw_emit_array(json, "cells");
    for (int column = 0; column < SNW_SUMMARY_COLUMNS; column++) {
        snw_say_summary_cell(&data->words, review, index, column);
        emit_words(data, NULL);
    }
    snw_emit_end(json);
    snw_emit_array(json, "channels");
    for (uint32_t i = 0; !animation->is_left_out && i < animation->channel_count; i++) {
        emit_channel(data, &animation->channels[i]);
    }
    snw_emit_end(json);
    snw_emit_end(json);
}

/* What both a page and the index say of a file. */
static void emit_verdict(writer *data, const sinew_review *review) {
    emit_text(data, "path", review->path);
    snw_emit_bool(&data->json, "failed", snw_review_fails(data->job, review));
    snw_say_totals(&data->words, &review, 1);
    emit_words(data, "totals");
    if (review->was_read) {
        snw_say_content(&data->words, review);
    }
    emit_words(data, "content");
    emit_list(data, "checked", review->checked.items, review->checked.count);
    emit_list(data, "notChecked", review->not_checked.items, review->not_checked.count);
}

static void emit_page(writer *data, const sinew_review *review) {
    snw_emitter *json = &data->json;
    emit_verdict(data, review);
    snw_emit_string(json, "index", data->job->options.index);
    emit_text(data, "sha256", review->sha256);
    emit_text(data, "generator", review->generator);
    if (review->scene != SINEW_NONE) {
        snw_say_object(&data->words, "scene", review->scene, review->scene_name);
    }
    emit_words(data, "scene");
    snw_say_model_size(&data->words, review);
    emit_words(data, "modelSize");
    emit_list(data, "summaryColumns", snw_summary_columns, SNW_SUMMARY_COLUMNS);
    emit_text(data, "noPlayer", snw_why_no_player(review));
    emit_list(data, "nodeNames", review->node_names, review->node_count);
    snw_emit_array(json, "findings");
    for (size_t i = 0; i < review->finding_count; i++) {
        emit_finding(data, review, &review->findings[i]);
    }
    snw_emit_end(json);
    snw_emit_array(json, "clips");
    for (uint32_t i = 0; i < review->animation_count; i++) {
        emit_animation(data, review, i);
    }
    snw_emit_end(json);
    snw_emit_array(json, "sentences");
    for (size_t i = 0; i < data->numbers.count; i++) {
        snw_emit_string(json, NULL, data->sentences[i]);
    }
    snw_emit_end(json);
}

static void emit_entry(writer *data, const sinew_review *review, const char *page) {
    snw_emitter *json = &data->json;
    snw_emit_object(json, NULL);
    emit_verdict(data, review);
    snw_emit_string(json, "page", page);
    snw_emit_array(json, "codes");
    bool seen[SNW_RULE_COUNT] = {false};
    for (size_t i = 0; i < review->finding_count; i++) {
        const snw_review_finding *finding = &review->findings[i];
        if (!seen[finding->rule]) {
            const char *const kind[] = {finding->shown.code, sinew_severity_name(finding->shown.severity)};
            emit_list(data, NULL, kind, SNW_COUNT_OF(kind));
        }
        seen[finding->rule] = true;
    }
    snw_emit_end(json);
    snw_emit_end(json);
}

void snw_write_html_data(const snw_report_job *job, snw_text *out) {
    writer data = {.job = job,
                   .json = snw_emitter_make(out, SNW_EMIT_COMPACT),
                   .words = snw_text_make(&out->allocator),
                   .spelled = snw_text_make(&out->allocator)};
    const sinew_review *first = job->reviews[0];
    snw_emit_object(&data.json, NULL);
    emit_text(&data, "sinew", sinew_version());
    emit_text(&data, "failOn", sinew_severity_name(job->options.fail_on));
    emit_text(&data, "profile", first->profile_name);
    emit_text(&data, "profileSource", first->profile_source);
    if (job->options.pages) {
        snw_emit_array(&data.json, "files");
        for (size_t i = 0; i < job->count; i++) {
            emit_entry(&data, job->reviews[i], job->options.pages[i]);
        }
        snw_emit_end(&data.json);
    } else {
        emit_page(&data, first);
    }
    snw_emit_end(&data.json);
    snw_text_finish(&data.words, out);
    snw_text_finish(&data.spelled, out);
}
