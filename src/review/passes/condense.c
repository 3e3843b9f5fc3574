/* Leaves out the findings of animations that were not asked for, and makes one finding of those that have one
 * cause. It runs after linking, so every channel still points to the finding that bears on it. */
#include "review/passes/passes.h"

/* The messages of these rules name the cause and not the place, so equal messages have one cause. */
bool snw_rule_names_cause(snw_rule_id rule) {
    return rule == SNW_ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE || rule == SNW_TARGET_WITHOUT_EFFECT ||
           rule == SNW_TARGET_NOT_IN_SCENE || rule == SNW_NODE_SKINNED_MESH_NON_ROOT ||
           rule == SNW_NODE_SKINNED_MESH_PARENT_TRANSFORMS || rule == SNW_RECEIVER_IGNORES_NODE ||
           rule == SNW_RECEIVER_IGNORES_PATH;
}

static bool is_left_out(const sinew_review *review, const snw_review_finding *finding) {
    return finding->shown.animation < review->animation_count && finding->rule != SNW_TARGET_SCALED_TO_ZERO &&
           review->animations[finding->shown.animation].is_left_out;
}

/* Gives each finding the number that it will have, or SINEW_NONE; and each that stays, its count. */
static void number_findings(snw_reviewer *reviewer, uint32_t *numbers, uint32_t *counts) {
    const sinew_review *review = reviewer->review;
    snw_map causes[SNW_RULE_COUNT] = {0};
    uint32_t next = 0;
    for (size_t i = 0; i < review->finding_count; i++) {
        const snw_review_finding *finding = &review->findings[i];
        const char *message = finding->shown.message;
        numbers[i] =
            is_left_out(review, finding) ? SINEW_NONE
            : snw_rule_names_cause(finding->rule)
                ? snw_map_add(&causes[finding->rule], &reviewer->scratch, message, strlen(message), next)
                : next;
        if (numbers[i] != SINEW_NONE) {
            next += counts[numbers[i]]++ == 0;
        }
    }
}

static void renumber_channels(const sinew_review *review, const uint32_t *numbers) {
    for (uint32_t a = 0; a < review->animation_count; a++) {
        for (uint32_t c = 0; c < review->animations[a].channel_count; c++) {
            uint32_t *worst = review->animations[a].channels[c].worst_finding;
            for (size_t pass = 0; pass < SNW_CHANNEL_PASSES; pass++) {
                worst[pass] = worst[pass] == SINEW_NONE ? SINEW_NONE : numbers[worst[pass]];
            }
        }
    }
}

void snw_condense_findings(snw_reviewer *reviewer) {
    sinew_review *review = reviewer->review;
    const size_t count = review->finding_count;
    uint32_t *numbers = SNW_NEW(&reviewer->scratch, uint32_t, count);
    uint32_t *counts = SNW_NEW(&reviewer->scratch, uint32_t, count);
    const char **pointers = SNW_NEW(&review->arena, const char *, count);
    snw_finding_place *places = SNW_NEW(&review->arena, snw_finding_place, count);
    if (!counts || !places) {
        return;
    }
    number_findings(reviewer, numbers, counts);
    review->finding_count = 0;
    for (size_t i = 0, used = 0; i < count; i++) {
        if (numbers[i] == SINEW_NONE) {
            continue;
        }
        const sinew_finding shown = review->findings[i].shown;
        snw_review_finding *kept = &review->findings[numbers[i]];
        if (numbers[i] == review->finding_count) {
            *kept = review->findings[i];
            kept->shown.pointers = pointers + used;
            kept->places = places + used;
            used += counts[review->finding_count++];
        }
        const size_t at = (size_t)(kept->places - places) + kept->shown.pointer_count++;
        pointers[at] = shown.pointer;
        places[at] = (snw_finding_place){shown.animation, shown.node};
    }
    if (reviewer->described && reviewer->scratch.status == SINEW_OK) {
        renumber_channels(review, numbers);
    }
}
