/* Writes the profile that the reviewed file meets, with room for the next delivery to differ a little. */
#include "io/text/emit.h"
#include "review/motion/summary.h"
#include "review/passes/passes.h"

#define ROOM 0.1
#define CLEARLY_LONGER 1.25

static void emit_figure(snw_emitter *json, const char *key, double value) {
    snw_emit_token(json, key, snw_number_rounded(value, 3).text);
}

static void emit_range(snw_emitter *json, const char *key, double value) {
    snw_emit_array(json, key);
    emit_figure(json, NULL, value * (1 - ROOM));
    emit_figure(json, NULL, value * (1 + ROOM));
    snw_emit_end(json);
}

static void emit_model(snw_reviewer *reviewer, snw_emitter *json) {
    static const char *const axes[] = {"x", "y", "z"};
    const snw_extent *box = &reviewer->review->box;
    const double size = box->is_known ? box->sides[box->longest] : 0;
    if (size > 0) {
        emit_range(json, "size", size);
        if (size >
            CLEARLY_LONGER * fmax(box->sides[(box->longest + 1) % 3], box->sides[(box->longest + 2) % 3])) {
            snw_emit_string(json, "longest_axis", axes[box->longest]);
        }
    }
    snw_joint_list joints;
    if (snw_list_joints(reviewer->asset, &reviewer->scratch, &joints, NULL) != SINEW_OK) {
        reviewer->scratch.status = SINEW_ERROR_OUT_OF_MEMORY;
    } else if (joints.count) {
        snw_emit_object(json, "joints");
        for (size_t i = 0; i < joints.count; i++) {
            snw_emit_string(json, joints.items[i].name, joints.items[i].parent);
        }
        snw_emit_end(json);
    }
}

/* The check of `loop` is stricter than a summary's `closes`, so it is tried, and its findings are taken back.
 */
static bool passes_as_loop(snw_reviewer *reviewer, uint32_t animation) {
    sinew_review *review = reviewer->review;
    const size_t findings = review->finding_count;
    const uint8_t override = reviewer->overrides[SNW_LOOP_SEAM];
    reviewer->overrides[SNW_LOOP_SEAM] = SNW_DEFAULT_SEVERITY;
    snw_check_loop(reviewer, animation, SNW_UNKNOWN);
    reviewer->overrides[SNW_LOOP_SEAM] = override;
    const bool passes = review->finding_count == findings;
    review->finding_count = findings;
    return passes;
}

/* A clip that stays above the bottom of the model at rest is held to that floor. */
static void emit_floor(snw_reviewer *reviewer, snw_emitter *json) {
    snw_stage *stage = reviewer->stage;
    const double tolerance = SNW_DEFAULT_TOLERANCE * stage->size;
    const double bottom = reviewer->review->box.low[1];
    const snw_number text = snw_number_rounded(fabs(bottom) < tolerance ? 0 : bottom, 4);
    double floor = 0;
    size_t count = 0;
    const double *times = snw_stage_times(stage, &reviewer->scratch, &count);
    if (times && stage->listed_count && snw_parse_double(text.text, strlen(text.text), &floor) &&
        snw_find_lowest(stage, times, count, floor - tolerance, &reviewer->scratch).node == SINEW_NONE) {
        snw_emit_token(json, "floor", text.text);
    }
}

static void emit_clip(snw_reviewer *reviewer, snw_emitter *json, uint32_t animation) {
    const snw_clip_summary *summary = &reviewer->review->animations[animation].summary;
    snw_emit_bool(json, "required", true);
    if (!summary->is_known) {
        return;
    }
    emit_range(json, "length", summary->length);
    if (summary->closes && summary->length > 0 && passes_as_loop(reviewer, animation)) {
        snw_emit_bool(json, "loop", true);
    }
    if (summary->root != SINEW_NONE) {
        snw_emit_bool(json, "in_place", summary->in_place);
    }
    if (reviewer->review->box.is_known && snw_stage_animation(reviewer, animation)) {
        emit_floor(reviewer, json);
    }
}

/* A name in a profile stands for every clip that has it, so a clip without one of its own goes by its index.
 */
static void emit_clips(snw_reviewer *reviewer, snw_emitter *json) {
    const sinew_review *review = reviewer->review;
    snw_map names = {0};
    bool *is_shared = SNW_NEW(&reviewer->scratch, bool, review->animation_count);
    for (uint32_t a = 0; is_shared && a < review->animation_count; a++) {
        const char *name = review->animations[a].name;
        const uint32_t first = snw_map_add(&names, &reviewer->scratch, name, strlen(name), a);
        if (first < a) {
            is_shared[first] = is_shared[a] = true;
        }
    }
    snw_emit_object(json, "animations");
    for (uint32_t a = 0; is_shared && a < review->animation_count; a++) {
        const char *name = review->animations[a].name;
        const snw_number index = snw_number_rounded(a, 17);
        const bool has_name = *name && !is_shared[a];
        if (!review->animations[a].is_left_out &&
            (has_name || snw_map_find(&names, index.text, strlen(index.text)) == SINEW_NONE)) {
            snw_emit_object(json, has_name ? name : index.text);
            emit_clip(reviewer, json, a);
            snw_emit_end(json);
        }
    }
    snw_emit_end(json);
}

void snw_write_profile(snw_reviewer *reviewer) {
    sinew_review *review = reviewer->review;
    if (!reviewer->options->write_profile || !reviewer->stage) {
        return;
    }
    snw_text text = snw_text_make(&review->arena.allocator);
    snw_emitter json = snw_emitter_make(&text, 2);
    const char *slash = strrchr(review->path, '/');
    snw_emit_object(&json, NULL);
    snw_emit_integer(&json, "version", 1);
    snw_emit_string(&json, "source", snw_format(reviewer, "taken from %s", slash ? slash + 1 : review->path));
    emit_model(reviewer, &json);
    emit_clips(reviewer, &json);
    snw_emit_end(&json);
    review->written_profile = snw_arena_string(&review->arena, snw_text_string(&text));
    if (text.status != SINEW_OK) {
        reviewer->scratch.status = text.status;
    }
    snw_text_free(&text);
}

const char *sinew_review_profile(const sinew_review *review) {
    return review ? review->written_profile : NULL;
}
