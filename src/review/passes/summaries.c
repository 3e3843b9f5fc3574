/* Sums up the model and each clip, and marks the clips that were asked for. */
#include "io/json/settings.h"
#include "review/motion/summary.h"
#include "review/passes/passes.h"
#include "runtime/base/nearest.h"

/* A name stands for every animation that has it, and wins over an index. */
static void choose_animation(snw_reviewer *reviewer, const char *word) {
    const sinew_review *review = reviewer->review;
    snw_nearest nearest = {.wanted = word};
    bool is_found = false;
    for (uint32_t a = 0; a < review->animation_count; a++) {
        const bool matches = strcmp(review->animations[a].name, word) == 0;
        review->animations[a].is_left_out &= !matches;
        is_found |= matches;
        snw_nearest_offer(&nearest, review->animations[a].name);
    }
    const uint32_t index = is_found ? SINEW_NONE : snw_parse_index(word, review->animation_count);
    if (index != SINEW_NONE) {
        review->animations[index].is_left_out = false;
    } else if (!is_found) {
        const char *hint = nearest.best && *nearest.best
                               ? snw_format(reviewer, "; the nearest is \"%s\"", nearest.best)
                               : "";
        snw_add_finding(
            reviewer, SNW_ANIMATION_NOT_FOUND, "/animations",
            snw_format(reviewer, "there is no animation \"%s\"%s%s", word, hint, snw_accent_hint(word)));
    }
}

void snw_choose_animations(snw_reviewer *reviewer) {
    const sinew_review_options *options = reviewer->options;
    for (uint32_t a = 0; a < reviewer->review->animation_count; a++) {
        reviewer->review->animations[a].is_left_out = options->animation_count > 0;
    }
    for (uint32_t i = 0; i < options->animation_count; i++) {
        choose_animation(reviewer, options->animations[i]);
    }
}

static snw_extent extent_of(snw_box box) {
    snw_extent extent = {.is_known = box.low.x <= box.high.x &&
                                     isfinite(snw_vec3_length(snw_vec3_sub(box.high, box.low)))};
    snw_vec3_store(box.low, extent.low);
    snw_vec3_store(box.high, extent.high);
    for (int axis = 0; axis < 3; axis++) {
        extent.sides[axis] = extent.high[axis] - extent.low[axis];
        extent.longest = extent.sides[axis] > extent.sides[extent.longest] ? axis : extent.longest;
    }
    return extent;
}

static void sum_up(snw_reviewer *reviewer, snw_clip_summary *summary) {
    snw_stage *stage = reviewer->stage;
    snw_arena arena = snw_arena_make(&reviewer->scratch.allocator);
    size_t count = 0;
    const double *times = snw_stage_times(stage, &arena, &count);
    if (times) {
        snw_box box = SNW_EMPTY_BOX;
        const snw_root_travel travel = snw_follow_clip(stage, times, count, &box);
        const snw_seam seam = snw_find_seam(stage, &travel);
        const double distance = snw_vec3_length(travel.offset);
        *summary = (snw_clip_summary){.is_known = true,
                                      .length = stage->last,
                                      .key_rate = 1 / stage->key_interval,
                                      .closes = seam.closes,
                                      .in_place = snw_is_in_place(stage, &travel),
                                      .gap = seam.gap,
                                      .root = travel.node,
                                      .turn = travel.turn * 180 / SNW_PI,
                                      .speed = stage->last > 0 ? distance / stage->last : 0,
                                      .box = extent_of(box)};
        /* Times are floats, so a whole rate comes out a little off. */
        const double whole = round(summary->key_rate);
        summary->key_rate = fabs(summary->key_rate - whole) < 1e-4 * whole ? whole : summary->key_rate;
        snw_vec3_store(travel.offset, summary->travel);
    } else {
        reviewer->scratch.status = arena.status;
    }
    snw_arena_free(&arena);
}

bool snw_stage_animation(snw_reviewer *reviewer, uint32_t animation) {
    const sinew_clip_desc *clip = snw_reviewed_clip(reviewer, animation);
    return clip && snw_stage_set_clip(reviewer->stage, clip);
}

void snw_sum_up_clips(snw_reviewer *reviewer) {
    sinew_review *review = reviewer->review;
    if (reviewer->stage) {
        review->box = extent_of(reviewer->stage->rest_box);
    }
    for (uint32_t a = 0; a < review->animation_count; a++) {
        if (!review->animations[a].is_left_out && snw_stage_animation(reviewer, a)) {
            sum_up(reviewer, &review->animations[a].summary);
        }
    }
}
