/* The receiver pass for clips: matches the profile's `animations` to the file's, and checks what they ask. */
#include "io/json/settings.h"
#include "review/passes/passes.h"
#include "runtime/base/nearest.h"

enum {
    MOST_SUGGESTIONS = 16 /* Each visits every clip. */
};

typedef struct matcher {
    snw_reviewer *reviewer;
    snw_clip_rule *rules; /* For each clip, all that applies to it. */
    bool *matched;        /* For each of the profile's entries. */
} matcher;

static void apply(const matcher *all, uint32_t entry, uint32_t clip) {
    const snw_clip_rule *given = &all->reviewer->profile->clips[entry];
    snw_clip_rule *rule = &all->rules[clip];
    for (size_t i = 0; i < SNW_CLIP_FLAG_COUNT; i++) {
        rule->flags[i] = given->flags[i] == SNW_UNKNOWN ? rule->flags[i] : given->flags[i];
    }
    for (size_t i = 0; i < SNW_REQUIREMENT_KINDS; i++) {
        rule->requirements[i] = given->requirements[i].items ? given->requirements[i] : rule->requirements[i];
    }
    rule->tolerance = given->has_tolerance ? given->tolerance : rule->tolerance;
    rule->has_tolerance |= given->has_tolerance;
    all->matched[entry] = true;
}

/* An entry is a name if a clip has it, or else an index or a pattern. Names are applied last, so they win. */
static void match_entries(const matcher *all) {
    const sinew_profile *profile = all->reviewer->profile;
    const sinew_review *review = all->reviewer->review;
    snw_map names = {0};
    for (uint32_t clip = 0; clip < review->animation_count; clip++) {
        const char *name = review->animations[clip].name;
        snw_map_add(&names, &all->reviewer->scratch, name, strlen(name), clip);
    }
    for (uint32_t entry = 0; entry < profile->clip_count; entry++) {
        const char *text = profile->clips[entry].name;
        if (snw_map_find(&names, text, strlen(text)) != SINEW_NONE) {
            continue;
        }
        const uint32_t index = snw_parse_index(text, review->animation_count);
        if (index != SINEW_NONE) {
            apply(all, entry, index);
        }
        const bool is_pattern = strpbrk(text, "*?") != NULL;
        for (uint32_t clip = 0; is_pattern && clip < review->animation_count; clip++) {
            if (snw_pattern_matches(text, review->animations[clip].name, 0)) {
                apply(all, entry, clip);
            }
        }
    }
    for (uint32_t clip = 0; clip < review->animation_count; clip++) {
        const char *name = review->animations[clip].name;
        const uint32_t entry = snw_map_find(&profile->clips_by_name, name, strlen(name));
        if (entry != SINEW_NONE) {
            apply(all, entry, clip);
        }
    }
}

static void report_unmatched(snw_reviewer *reviewer, const snw_clip_rule *entry, bool suggests) {
    snw_nearest nearest = {.wanted = entry->name};
    for (uint32_t a = 0; suggests && a < reviewer->review->animation_count; a++) {
        snw_nearest_offer(&nearest, reviewer->review->animations[a].name);
    }
    const char *hint =
        nearest.best && *nearest.best ? snw_format(reviewer, "; the nearest is \"%s\"", nearest.best) : "";
    snw_add_finding(reviewer,
                    entry->flags[SNW_CLIP_REQUIRED] == SNW_YES ? SNW_ANIMATION_MISSING
                                                               : SNW_ANIMATION_ENTRY_UNMATCHED,
                    "/animations",
                    snw_format(reviewer, "the file has no clip \"%s\"%s%s", entry->name, hint,
                               snw_accent_hint(entry->name)));
}

void snw_review_receiver_clips(snw_reviewer *reviewer) {
    const sinew_profile *profile = reviewer->profile;
    const uint32_t clips = reviewer->review->animation_count;
    const matcher all = {reviewer, SNW_NEW(&reviewer->scratch, snw_clip_rule, clips),
                         SNW_NEW(&reviewer->scratch, bool, profile->clip_count)};
    if (!all.rules || !all.matched || !profile->clip_count) {
        return;
    }
    match_entries(&all);
    for (size_t entry = 0, unmatched = 0; entry < profile->clip_count; entry++) {
        if (!all.matched[entry] && !reviewer->options->animation_count) {
            report_unmatched(reviewer, &profile->clips[entry], unmatched++ < MOST_SUGGESTIONS);
        }
    }
    bool asks_more = false;
    for (uint32_t clip = 0; clip < clips; clip++) {
        if (reviewer->review->animations[clip].is_left_out) {
            continue;
        }
        asks_more |= snw_has_requirements(&all.rules[clip]);
        snw_check_requirements(reviewer, clip, &all.rules[clip]);
        if (all.rules[clip].flags[SNW_CLIP_LOOP] == SNW_YES) {
            snw_check_loop(reviewer, clip, all.rules[clip].flags[SNW_CLIP_TRAVELS]);
        }
    }
    if (asks_more) {
        snw_checked(reviewer,
                    "What the profile asks of the clips' lengths and motion, as evaluated from the file.");
    }
    snw_checked(reviewer, "Whether the profile's clips are there, and its loops end on the values that they "
                          "start with, apart from travel.");
}
