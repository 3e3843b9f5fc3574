/* The model's size and each clip's summary, in words, as a table and as JSON. */
#include "io/text/number.h"
#include "review/report/declared.h"
#include "runtime/math/vector.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_ROWS = 100
};

#define SHOWN_TRAVEL 0.01 /* Of the model's size. Less would clutter the table; JSON has it. */
#define FIGURE(value) snw_number_rounded(value, 3).text

const char *const snw_summary_columns[SNW_SUMMARY_COLUMNS] = {"Clip",   "Length", "Keys/s", "Closes",
                                                              "Travel", "Turn",   "Speed",  "Box"};

/* Less than `least` is given as 0. */
static void say_three(snw_text *text, const double values[3], double least, const char *separator) {
    for (int axis = 0; axis < 3; axis++) {
        snw_text_printf(text, "%s%s", axis ? separator : "",
                        FIGURE(fabs(values[axis]) < least ? 0 : values[axis]));
    }
}

void snw_say_model_size(snw_text *text, const sinew_review *review) {
    const snw_extent *box = &review->box;
    if (box->is_known && box->sides[box->longest] > 0) {
        snw_text_add(text, "At rest the model is ");
        say_three(text, box->sides, 1e-6 * box->sides[box->longest], " x ");
        snw_text_printf(text, " units, longest along %c.", "XYZ"[box->longest]);
    }
}

void snw_say_summary_cell(snw_text *text, const sinew_review *review, uint32_t animation, int column) {
    const snw_animation_info *info = &review->animations[animation];
    const snw_clip_summary *summary = &info->summary;
    const double size = review->box.is_known ? review->box.sides[review->box.longest] : 0;
    const bool is_carried = snw_vec3_length(SNW_VEC3(summary->travel)) > SHOWN_TRAVEL * size;
    if (column == 0) {
        snw_text_printf(text, "%" PRIu32 " %s", animation, *info->name ? info->name : "(no name)");
    } else if (!summary->is_known) {
        snw_text_add(text, column == 1 ? "unknown" : "");
    } else if (column == 1) {
        snw_text_printf(text, "%s s", snw_number_rounded(summary->length, 4).text);
    } else if (column == 2 && isfinite(summary->key_rate)) {
        snw_text_add(text, snw_number_rounded(summary->key_rate, 4).text);
    } else if (column == 3) {
        snw_text_add(text, summary->closes ? "yes" : "no");
    } else if (column == 4 && is_carried) {
        say_three(text, summary->travel, SHOWN_TRAVEL * size / 2, ", ");
    } else if (column == 5 && fabs(summary->turn) >= 0.5) {
        snw_text_printf(text, "%s deg", snw_number_rounded(round(summary->turn), 6).text);
    } else if (column == 6 && is_carried) {
        snw_text_printf(text, "%s/s", FIGURE(summary->speed));
    } else if (column == 7 && summary->box.is_known) {
        say_three(text, summary->box.sides, 1e-6 * size, " x ");
    } else {
        snw_text_char(text, '-');
    }
}

void snw_page_summaries(snw_page *page, const sinew_review *review, bool every_clip) {
    snw_table table = {"lrrllrrl", snw_text_make(&page->out->allocator)};
    for (int column = 0; column < SNW_SUMMARY_COLUMNS; column++) {
        SNW_TABLE_CELL(&table, "%s", snw_summary_columns[column]);
    }
    uint32_t rows = 0;
    for (uint32_t a = 0; a < review->animation_count; a++) {
        const bool is_shown = !review->animations[a].is_left_out && (rows++ < MOST_ROWS || every_clip);
        for (int column = 0; is_shown && column < SNW_SUMMARY_COLUMNS; column++) {
            snw_say_summary_cell(&table.cells, review, a, column);
            snw_table_next(&table);
        }
    }
    if (rows || review->box.is_known) {
        snw_text_add(&page->words, "Summary, evaluated from the file");
        snw_page_heading(page, 2, SNW_TONE_STRONG);
    }
    if (rows) {
        snw_page_table(page, &table);
    } else {
        snw_text_finish(&table.cells, page->out);
    }
    if (rows > MOST_ROWS && !every_clip) {
        snw_text_printf(&page->words, "And %" PRIu32 " more, which --channels lists. ", rows - MOST_ROWS);
    }
    snw_say_model_size(&page->words, review);
    if (page->words.size) {
        snw_page_paragraph(page, SNW_TONE_PLAIN);
    }
}

static void emit_three(snw_emitter *json, const char *key, const double values[3]) {
    snw_emit_array(json, key);
    for (int axis = 0; axis < 3; axis++) {
        snw_emit_double(json, NULL, values[axis]);
    }
    snw_emit_end(json);
}

static void emit_box(snw_emitter *json, const snw_extent *box) {
    if (!box->is_known) {
        snw_emit_null(json, "box");
        return;
    }
    snw_emit_object(json, "box");
    emit_three(json, "min", box->low);
    emit_three(json, "max", box->high);
    snw_emit_end(json);
}

void snw_emit_model_summary(snw_emitter *json, const sinew_review *review) {
    static const char *const axes[] = {"x", "y", "z"};
    if (!review->box.is_known) {
        snw_emit_null(json, "summary");
        return;
    }
    snw_emit_object(json, "summary");
    emit_three(json, "size", review->box.sides);
    snw_emit_string(json, "longest_axis", axes[review->box.longest]);
    emit_box(json, &review->box);
    snw_emit_end(json);
}

void snw_emit_clip_summary(snw_emitter *json, const sinew_review *review, uint32_t animation) {
    const snw_clip_summary *summary = &review->animations[animation].summary;
    if (!summary->is_known) {
        snw_emit_null(json, "summary");
        return;
    }
    snw_emit_object(json, "summary");
    snw_emit_float(json, "length", (float)summary->length);
    snw_emit_double(json, "key_rate", summary->key_rate);
    snw_emit_bool(json, "closes", summary->closes);
    snw_emit_double(json, "gap", summary->gap);
    snw_emit_index(json, "root", summary->root);
    snw_emit_string(json, "root_name", snw_reviewed_node_name(review, summary->root));
    snw_emit_bool(json, "in_place", summary->in_place);
    emit_three(json, "travel", summary->travel);
    snw_emit_double(json, "turn", summary->turn);
    snw_emit_double(json, "speed", summary->speed);
    emit_box(json, &summary->box);
    snw_emit_end(json);
}
