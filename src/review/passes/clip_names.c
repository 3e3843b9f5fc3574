/* Whether the file has clips, and a receiver can tell them apart by name. */
#include "review/passes/passes.h"

void snw_review_clip_names(snw_reviewer *reviewer) {
    const sinew_review *review = reviewer->review;
    if (!review->animation_count) {
        snw_add_finding(reviewer, SNW_FILE_WITHOUT_ANIMATIONS, "", "the file declares no animations");
    }
    snw_map names = {0};
    for (uint32_t i = 0; i < review->animation_count; i++) {
        const char *name = review->animations[i].name;
        const uint32_t first = *name ? snw_map_add(&names, &reviewer->scratch, name, strlen(name), i) : i;
        if (first < i) {
            snw_add_finding(
                reviewer, SNW_ANIMATION_NAME_DUPLICATED,
                snw_format(reviewer, "/animations/%" PRIu32 "/name", i),
                snw_format(reviewer, "animations %" PRIu32 " and %" PRIu32 " have the same name", first, i));
        }
    }
}
