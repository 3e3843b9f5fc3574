/* The four passes stay apart at each of three scales: a few lines for each channel, a row for each channel,
 * or a row for each animation. */
#include "review/report/declared.h"

#include "io/text/number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MOST_CHANNELS_IN_FULL = 12,
    MOST_CHANNEL_ROWS = 64,
    MOST_ANIMATION_ROWS = 100,
    LABEL_WIDTH = 15
};

#define SECONDS(value) snw_number_rounded(value, 6).text
#define FIGURE(value) snw_number_rounded(value, 4).text

static const char *const modes[] = {"LINEAR", "STEP", "CUBICSPLINE"};

static const sinew_finding *worst_in(const sinew_review *review, const snw_channel_info *channel, int pass) {
    return sinew_review_finding(review, channel->worst_finding[pass]);
}

/* "5 float SCALAR keys" */
static void say_elements(snw_text *text, const snw_accessor_info *data, const char *noun) {
    static const char *const components[] = {"byte", "unsigned byte", "short", "unsigned short",
                                             NULL,   "unsigned int",  "float"};
    const uint32_t code = data->component_type - 5120;
    const char *component = code < SNW_COUNT_OF(components) ? components[code] : NULL;
    snw_text_printf(text, "%" PRIu64 " %s%s %s %s%s", data->count, data->normalized ? "normalized " : "",
                    component ? component : "unknown", data->type ? data->type : "untyped", noun,
                    data->count == 1 ? "" : "s");
}

void snw_say_storage(snw_text *text, const snw_accessor_info *data) {
    if (data->accessor == SINEW_NONE) {
        return;
    }
    snw_text_printf(text, " (accessor %" PRIu32, data->accessor);
    if (data->buffer_view != SINEW_NONE) {
        snw_text_printf(text, ", view %" PRIu32 ", offset %" PRIu64, data->buffer_view, data->byte_offset);
    }
    snw_text_add(text, data->sparse ? ", sparse)" : data->has_data ? ")" : ", with no data to check)");
}

static void say_span(snw_text *text, float first, float last) {
    snw_text_printf(text, "%s to %s s", SECONDS(first), SECONDS(last));
}

static void say_bound(snw_text *text, const char *name, float value) {
    if (isnan(value)) {
        snw_text_printf(text, "no %s", name);
    } else {
        snw_text_printf(text, "%s %s", name, SECONDS(value));
    }
}

static void say_times(snw_text *text, const snw_channel_info *channel) {
    const snw_times_info *times = &channel->times;
    if (times->declared.accessor == SINEW_NONE) {
        snw_text_add(text, "no accessor can be read");
        return;
    }
    say_elements(text, &times->declared, "key");
    if (isnan(times->first) || isnan(times->last)) {
        snw_text_add(text, ", whose span is unknown");
    } else if (times->declared.count == 1) {
        snw_text_printf(text, " at %s s", SECONDS(times->first));
    } else {
        snw_text_add(text, " span ");
        say_span(text, times->first, times->last);
        snw_text_add(text, times->rising ? ", rising" : ", not all rising");
    }
    snw_text_add(text, "; declares ");
    say_bound(text, "min", times->declared_min);
    snw_text_add(text, " and ");
    say_bound(text, "max", times->declared_max);
}

static bool is_mode(const char *word, const char *mode) {
    return word && mode && strcmp(word, mode) == 0;
}

static void say_values(snw_text *text, const snw_channel_info *channel) {
    const snw_values_info *values = &channel->values;
    if (values->declared.accessor == SINEW_NONE) {
        snw_text_add(text, "no accessor can be read");
        return;
    }
    say_elements(text, &values->declared, "value");
    const uint64_t keys = channel->times.declared.count;
    if (values->expected_count && keys) {
        snw_text_add(text, ", ");
        if (values->expected_count != values->declared.count) {
            snw_text_printf(text, "but needs %" PRIu64 ": ", values->expected_count);
        }
        snw_text_printf(text, "%" PRIu64 " for each key", values->expected_count / keys);
        if (values->morph_targets && values->morph_targets != SINEW_NONE) {
            snw_text_add(text, " of ");
            snw_text_count(text, values->morph_targets, "morph target");
        }
        snw_text_add(text, is_mode(channel->interpolation.effective, "CUBICSPLINE") ? ", with tangents" : "");
    }
}

static void say_interpolation(snw_text *text, const snw_channel_info *channel) {
    const snw_interpolation_info *mode = &channel->interpolation;
    if (!mode->effective) {
        snw_text_add(text, "no sampler can be read");
    } else if (!mode->declared) {
        snw_text_printf(text, "declares none, so %s", mode->effective);
    } else if (is_mode(mode->declared, mode->effective)) {
        snw_text_printf(text, "declares %s", mode->declared);
    } else {
        snw_text_printf(text, "declares the unknown \"%s\", so %s", mode->declared, mode->effective);
    }
}

static void say_answer(snw_text *text, snw_answer answer, const char *yes, const char *no) {
    snw_text_add(text, answer == SNW_YES ? yes : answer == SNW_NO ? no : "");
}

static void say_target(snw_text *text, const snw_channel_info *channel) {
    const snw_target_info *target = &channel->target;
    snw_say_target(text, target);
    say_answer(text, target->exists, "", ", which does not exist");
    say_answer(text, target->in_scene, ", in the scene", ", not in the scene");
    say_answer(text, target->driven_once, ", driven once", ", driven more than once");
    say_answer(text, target->has_effect, ", moves something", ", moves nothing");
}

static void say_extent(snw_text *text, const snw_motion_info *motion) {
    if (motion->moves != SNW_YES) {
        snw_text_add(text, motion->moves == SNW_NO ? "holds one value" : "not evaluated");
    } else if (motion->rotation_degrees > 0) {
        snw_text_printf(text, "turns %s degrees", FIGURE(motion->rotation_degrees));
    } else if (motion->travel > 0) {
        snw_text_printf(text, "travels %s units", FIGURE(motion->travel));
    } else {
        snw_text_add(text, "changes");
    }
}

void snw_say_motion(snw_text *text, const snw_motion_info *motion) {
    static const double negligible = 1e-5; /* The precision of sampling. */
    snw_text_add(text, motion->moves == SNW_UNKNOWN ? "" : "evaluated from the file: ");
    say_extent(text, motion);
    if (motion->moves != SNW_YES) {
        return;
    }
    if (motion->overshoot > negligible) {
        snw_text_printf(text, ", passes its keys by %s", FIGURE(motion->overshoot));
    }
    if (motion->seam > negligible) {
        snw_text_printf(text, ", ends %s%s from its start", FIGURE(motion->seam),
                        motion->rotation_degrees > 0 ? " degrees" : "");
    } else if (!isnan(motion->seam)) {
        snw_text_add(text, ", ends where it starts");
    }
}

void snw_say_pass(snw_text *text, const snw_channel_info *channel, int pass) {
    static void (*const says[SNW_CHANNEL_PASSES])(snw_text *, const snw_channel_info *) = {
        say_times, say_values, say_interpolation, say_target};
    says[pass](text, channel);
}

static void page_channel(snw_page *page, const sinew_review *review, const snw_channel_info *channel,
                         uint32_t index) {
    static const char *const labels[SNW_CHANNEL_PASSES] = {"Times", "Values", "Interpolation", "Target"};
    snw_say_object(&page->words, "Channel", index, NULL);
    snw_text_add(&page->words, ": ");
    snw_say_target(&page->words, &channel->target);
    snw_page_heading(page, 4, SNW_TONE_PLAIN);
    for (int pass = 0; pass < SNW_CHANNEL_PASSES; pass++) {
        const sinew_finding *worst = worst_in(review, channel, pass);
        snw_say_pass(&page->words, channel, pass);
        if (pass < 2) {
            snw_say_storage(&page->words, pass ? &channel->values.declared : &channel->times.declared);
        }
        snw_page_item(page, labels[pass], LABEL_WIDTH, worst ? (snw_tone)worst->severity : SNW_TONE_PLAIN);
        if (worst) {
            snw_text_printf(&page->words, "%s %s", sinew_severity_name(worst->severity), worst->code);
            snw_page_detail(page, LABEL_WIDTH, false, (snw_tone)worst->severity);
        }
    }
    snw_say_motion(&page->words, &channel->motion);
    snw_page_item(page, "Motion", LABEL_WIDTH, SNW_TONE_PLAIN);
}

static void end_cell(snw_table *table, const sinew_finding *worst) {
    if (worst) {
        snw_text_printf(&table->cells, " (%s)", sinew_severity_name(worst->severity));
    }
    snw_table_next(table);
}

static void page_channel_rows(snw_page *page, const sinew_review *review,
                              const snw_animation_info *animation) {
    snw_table table = {"lllll", snw_text_make(&page->out->allocator)};
    snw_text *cell = &table.cells;
    snw_table_heading(&table, "Target|Times|Values|Declares|Evaluated");
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const snw_channel_info *channel = &animation->channels[i];
        const snw_target_info *target = &channel->target;
        if (target->pointer) {
            snw_text_add(cell, target->pointer);
        } else if (target->name && *target->name && target->path) {
            snw_text_printf(cell, "%s %s", target->name, target->path);
        } else {
            snw_say_target(cell, target);
        }
        end_cell(&table, worst_in(review, channel, 3));
        snw_text_count(cell, channel->times.declared.count, "key");
        if (!isnan(channel->times.first)) {
            snw_text_add(cell, ", ");
            say_span(cell, channel->times.first, channel->times.last);
        }
        end_cell(&table, worst_in(review, channel, 0));
        const snw_accessor_info *values = &channel->values.declared;
        snw_text_printf(cell, "%" PRIu64 " %s", values->count, values->type ? values->type : "untyped");
        end_cell(&table, worst_in(review, channel, 1));
        if (is_mode(channel->interpolation.declared, channel->interpolation.effective)) {
            snw_text_add(cell, channel->interpolation.declared);
        } else if (channel->interpolation.effective) {
            snw_text_printf(cell, "%s, so %s", channel->interpolation.declared ? "unknown" : "none",
                            channel->interpolation.effective);
        }
        end_cell(&table, worst_in(review, channel, 2));
        say_extent(cell, &channel->motion);
        snw_table_next(&table);
    }
    snw_page_table(page, &table);
}

void snw_say_animation(snw_text *text, const snw_animation_info *animation, uint32_t index) {
    snw_say_object(text, "Animation", index, animation->name);
    snw_text_add(text, ": ");
    snw_text_count(text, animation->channel_count, "channel");
    if (!isnan(animation->first)) {
        snw_text_add(text, ", keys span ");
        say_span(text, animation->first, animation->last);
    }
    snw_text_add(text, animation->playable ? "" : "; sinew cannot play it");
}

static void page_animation(snw_page *page, const sinew_review *review, uint32_t index, bool in_full) {
    const snw_animation_info *animation = &review->animations[index];
    snw_say_animation(&page->words, animation, index);
    snw_page_heading(page, 3, SNW_TONE_STRONG);
    if (!in_full) {
        page_channel_rows(page, review, animation);
    }
    for (uint32_t i = 0; in_full && i < animation->channel_count; i++) {
        page_channel(page, review, &animation->channels[i], i);
    }
}

static void say_modes(snw_text *text, const snw_animation_info *animation) {
    enum {
        NONE = SNW_COUNT_OF(modes),
        UNKNOWN
    };
    bool declared[UNKNOWN + 1] = {false};
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const snw_interpolation_info *info = &animation->channels[i].interpolation;
        size_t mode = 0;
        while (mode < NONE && !is_mode(info->declared, modes[mode])) {
            mode++;
        }
        declared[mode == NONE && (info->declared || !info->effective) ? UNKNOWN : mode] = true;
    }
    const char *separator = "";
    for (size_t mode = 0; mode <= UNKNOWN; mode++) {
        if (declared[mode]) {
            snw_text_printf(text, "%s%s", separator,
                            mode < NONE    ? modes[mode]
                            : mode == NONE ? "none, so LINEAR"
                                           : "unknown");
            separator = "; ";
        }
    }
}

static void add_animation_row(snw_table *table, const sinew_review *review, uint32_t index) {
    const snw_animation_info *animation = &review->animations[index];
    const sinew_finding *worst[SNW_CHANNEL_PASSES] = {NULL};
    uint64_t values = 0, moving = 0, evaluated = 0;
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const snw_channel_info *channel = &animation->channels[i];
        values += channel->values.declared.count;
        moving += channel->motion.moves == SNW_YES;
        evaluated += channel->motion.moves != SNW_UNKNOWN;
        for (int pass = 0; pass < SNW_CHANNEL_PASSES; pass++) {
            const sinew_finding *found = worst_in(review, channel, pass);
            if (found && found->severity != SINEW_SEVERITY_INFO &&
                (!worst[pass] || found->severity < worst[pass]->severity)) {
                worst[pass] = found;
            }
        }
    }
    SNW_TABLE_CELL(table, "%" PRIu32, index);
    SNW_TABLE_CELL(table, "%s", *animation->name ? animation->name : "(no name)");
    if (isnan(animation->first)) {
        snw_text_add(&table->cells, "unknown");
    } else {
        say_span(&table->cells, animation->first, animation->last);
    }
    end_cell(table, worst[0]);
    snw_text_printf(&table->cells, "%" PRIu64, values);
    end_cell(table, worst[1]);
    say_modes(&table->cells, animation);
    end_cell(table, worst[2]);
    snw_text_printf(&table->cells, "%" PRIu32, animation->channel_count);
    end_cell(table, worst[3]);
    if (evaluated) {
        snw_text_printf(&table->cells, "%" PRIu64 " change%s", moving, moving == 1 ? "s" : "");
    }
    snw_table_next(table);
}

static void page_animation_rows(snw_page *page, const sinew_review *review) {
    snw_text_add(&page->words, "Animations");
    snw_page_heading(page, 3, SNW_TONE_STRONG);
    snw_table table = {"rllrlrl", snw_text_make(&page->out->allocator)};
    snw_table_heading(&table, "#|Name|Keys span|Values|Declares|Targets|Evaluated");
    uint32_t rows = 0;
    for (uint32_t i = 0; i < review->animation_count; i++) {
        if (!review->animations[i].is_left_out && rows++ < MOST_ANIMATION_ROWS) {
            add_animation_row(&table, review, i);
        }
    }
    snw_page_table(page, &table);
    if (rows > MOST_ANIMATION_ROWS) {
        snw_text_printf(&page->words, "And %" PRIu32 " more.", rows - MOST_ANIMATION_ROWS);
        snw_page_paragraph(page, SNW_TONE_PLAIN);
    }
}

static uint64_t count_channels(const sinew_review *review) {
    uint64_t channels = 0;
    for (uint32_t i = 0; i < review->animation_count; i++) {
        channels += review->animations[i].channel_count;
    }
    return channels;
}

void snw_say_content(snw_text *words, const sinew_review *review) {
    snw_text_count(words, review->animation_count, "animation");
    snw_text_add(words, " with ");
    snw_text_count(words, count_channels(review), "channel");
    snw_text_add(words, ", ");
    snw_text_count(words, review->node_count, "node");
    snw_text_printf(words, ", %" PRIu32 " mesh%s, ", review->mesh_count, review->mesh_count == 1 ? "" : "es");
    snw_text_count(words, review->skin_count, "skin");
}

static void page_file_info(snw_page *page, const sinew_review *review) {
    enum {
        WIDTH = 11
    };
    snw_text *words = &page->words;
    snw_say_content(words, review);
    snw_page_item(page, "Content", WIDTH, SNW_TONE_PLAIN);
    if (review->generator && *review->generator) {
        snw_text_add(words, review->generator);
        snw_page_item(page, "Generator", WIDTH, SNW_TONE_PLAIN);
    }
    if (review->scene != SINEW_NONE) {
        snw_say_object(words, "scene", review->scene, review->scene_name);
        snw_page_item(page, "Reviewed", WIDTH, SNW_TONE_PLAIN);
    }
    if (*review->sha256) {
        snw_text_add(words, review->sha256);
        snw_page_item(page, "SHA-256", WIDTH, SNW_TONE_PLAIN);
    }
}

void snw_page_declared(snw_page *page, const sinew_review *review, bool every_channel) {
    if (!review->was_read) {
        return;
    }
    uint64_t channels = 0, animations = 0;
    for (uint32_t i = 0; i < review->animation_count; i++) {
        channels += review->animations[i].is_left_out ? 0 : review->animations[i].channel_count;
        animations += !review->animations[i].is_left_out;
    }
    snw_text_add(&page->words, "What the file declares");
    snw_page_heading(page, 2, SNW_TONE_STRONG);
    page_file_info(page, review);
    const uint64_t rows = channels > animations ? channels : animations;
    const bool in_full = every_channel || rows <= MOST_CHANNELS_IN_FULL;
    if (in_full || rows <= MOST_CHANNEL_ROWS || (animations == 1 && review->animation_count > 1)) {
        for (uint32_t i = 0; i < review->animation_count; i++) {
            if (!review->animations[i].is_left_out) {
                page_animation(page, review, i, in_full);
            }
        }
    } else {
        page_animation_rows(page, review);
    }
    if (!in_full) {
        snw_text_add(
            &page->words,
            "\"Evaluated\" is computed from the file's keys. For every channel in full, add --channels.");
        snw_page_paragraph(page, SNW_TONE_FAINT);
    }
}
