/* Runs the detectors on each clip, and holds those that need no file of their own. One cause gives one
 * mistake, so a detector does not run where an earlier one explains what it would see. */
#include "review/motion/detectors.h"
#include "review/motion/names.h"
#include "runtime/base/error.h"

#define FILM_FRAME 0.0425 /* At 24 frames a second, with room for rounding. */
#define NO_TIME 1e-4
#define LEAST_NAMED_GAP 0.005 /* Of the model's size. */

typedef struct target_use {
    bool starts_timeline; /* One of the clips that start first drives it. */
    bool is_shown;        /* Some clip gives it a scale. */
    uint32_t hidden_by;   /* The topmost node at or above it that is always scaled to zero. */
    uint32_t mistake;     /* Of such a node, counting from 1. */
    uint32_t last_animation;
} target_use;

typedef struct finder {
    snw_stage *stage;
    const sinew_clip_desc **clips; /* NULL for one that cannot be played. */
    target_use *uses;
    double earliest; /* The first key of all. */
    snw_seen_clips seen;
    snw_mistakes *found;
    size_t capacity;
} finder;

static snw_mistake blank(uint32_t animation) {
    return (snw_mistake){
        .animation = animation, .node = SINEW_NONE, .track = SINEW_NONE, .seconds = NAN, .distance = NAN};
}

/* Keeps the mistake if there is one, and blanks it for the next detector. */
static bool keep(finder *find, bool is_found, snw_mistake *mistake) {
    snw_mistakes *found = find->found;
    snw_mistake *items = is_found ? snw_arena_grow(find->stage->arena, found->items, found->count,
                                                   &find->capacity, sizeof *items)
                                  : NULL;
    if (items) {
        found->items = items;
        items[found->count++] = *mistake;
    }
    *mistake = blank(mistake->animation);
    return items != NULL;
}

static double first_key_time(const sinew_clip_desc *clip) {
    double first = INFINITY;
    for (uint32_t i = 0; clip && i < clip->track_count; i++) {
        first = snw_min(first, clip->tracks[i].times[0]);
    }
    return first;
}

static bool ever_shows(const sinew_track *scale) {
    for (size_t key = 0; key < scale->key_count; key++) {
        if (!snw_scale_hides(SNW_VEC3(snw_track_value(scale, key)))) {
            return true;
        }
    }
    return false;
}

static void survey_targets(finder *find, uint32_t clip_count) {
    const snw_model *model = find->stage->model;
    bool all_play = true;
    for (uint32_t a = 0; a < clip_count; a++) {
        find->earliest = snw_min(find->earliest, first_key_time(find->clips[a]));
        all_play = all_play && find->clips[a];
    }
    for (uint32_t a = 0; a < clip_count; a++) {
        const sinew_clip_desc *clip = find->clips[a];
        const bool starts_timeline = first_key_time(clip) <= find->earliest + NO_TIME;
        for (uint32_t i = 0; clip && i < clip->track_count; i++) {
            target_use *use = &find->uses[snw_track_target(model, &clip->tracks[i])];
            use->starts_timeline |= starts_timeline;
            use->is_shown |= clip->tracks[i].path == SINEW_PATH_SCALE && ever_shows(&clip->tracks[i]);
        }
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        const uint32_t node = model->order[i], parent = model->parents[node];
        target_use *use = &find->uses[node];
        use->hidden_by = parent == SINEW_NONE ? SINEW_NONE : find->uses[parent].hidden_by;
        if (use->hidden_by == SINEW_NONE && all_play && !use->is_shown &&
            snw_scale_hides(SNW_VEC3(snw_rest_value(model, node, SINEW_PATH_SCALE)))) {
            use->hidden_by = node;
        }
    }
}

static void find_hidden_targets(finder *find, uint32_t animation) {
    const snw_stage *stage = find->stage;
    for (uint32_t i = 0; i < stage->clip->track_count; i++) {
        const sinew_track *track = &stage->clip->tracks[i];
        const bool should_show = stage->track_moves[i] && snw_track_lever(stage, track) > 0;
        const uint32_t node = should_show ? find->uses[track->node].hidden_by : SINEW_NONE;
        /* A skinned mesh ignores its own node's scale. */
        if (node == SINEW_NONE ||
            (track->path > SINEW_PATH_SCALE && snw_node_skin(stage->model, track->node))) {
            continue;
        }
        target_use *use = &find->uses[node];
        if (!use->mistake) {
            snw_mistake mistake = blank(animation);
            mistake.rule = SNW_TARGET_SCALED_TO_ZERO;
            mistake.node = node;
            use->mistake = keep(find, true, &mistake) ? (uint32_t)find->found->count : 0;
        }
        if (use->mistake && use->last_animation != animation + 1) {
            use->last_animation = animation + 1;
            find->found->items[use->mistake - 1].hidden.animation_count++;
        }
    }
}

static bool detect_no_motion(const snw_stage *stage, const char *name, snw_mistake *mistake) {
    for (uint32_t i = 0; i < stage->clip->track_count; i++) {
        if (!snw_track_starts_at_rest(stage->model, &stage->clip->tracks[i])) {
            return false;
        }
    }
    mistake->rule = SNW_CLIP_WITHOUT_MOTION;
    mistake->is_minor = snw_names_pose(name) || stage->clip->event_count;
    return stage->last > stage->first;
}

/* An export with a clip for each object keeps each where it was on the scene's one timeline. */
static bool joins_timeline(const finder *find) {
    const snw_stage *stage = find->stage;
    for (uint32_t i = 0; i < stage->clip->track_count; i++) {
        if (find->uses[snw_track_target(stage->model, &stage->clip->tracks[i])].starts_timeline) {
            return false;
        }
    }
    return find->earliest <= FILM_FRAME;
}

static bool detect_late_start(const finder *find, bool is_loop, snw_mistake *mistake) {
    const snw_stage *stage = find->stage;
    const double frame = stage->key_interval <= SNW_LONGEST_FRAME ? 1.02 * stage->key_interval : 0;
    mistake->rule = SNW_CLIP_STARTS_LATE;
    mistake->seconds = mistake->late.offset = stage->first;
    mistake->is_minor = !is_loop && stage->first <= fmax(frame, FILM_FRAME);
    return stage->first > NO_TIME && !joins_timeline(find);
}

/* In a clip that only steps, the jump from the end to the start is one more step. */
static bool only_steps(const snw_stage *stage) {
    for (uint32_t i = 0; i < stage->clip->track_count; i++) {
        if (stage->track_moves[i] && stage->clip->tracks[i].interpolation != SINEW_INTERPOLATION_STEP) {
            return false;
        }
    }
    return true;
}

static bool detect_open_loop(const snw_stage *stage, const snw_seam *seam, bool is_named,
                             snw_mistake *mistake) {
    mistake->rule = SNW_LOOP_PROBABLY_OPEN;
    mistake->node = seam->node;
    mistake->seconds = stage->last;
    mistake->distance = seam->gap;
    mistake->loop.lacks_frame = seam->lacks_frame;
    mistake->loop.frame_seconds = stage->key_interval;
    mistake->loop.frame_distance = seam->frame_distance;
    /* A gap that is small beside a frame's motion is not seen. */
    const double least = fmax(LEAST_NAMED_GAP * stage->size, seam->frame_distance / 3);
    return seam->lacks_frame || (is_named && seam->gap > least && !only_steps(stage));
}

static bool spikes_at_an_end(const snw_stage *stage, const snw_mistake *mistake) {
    for (uint32_t i = 0; i < mistake->spikes.count; i++) {
        const snw_spike *spike = &mistake->spikes.items[i];
        if (!spike->first_key || spike->first_key + 1 == stage->clip->tracks[spike->track].key_count) {
            return true;
        }
    }
    return false;
}

static void find_in_clip(finder *find, uint32_t animation) {
    snw_stage *stage = find->stage;
    const char *name = sinew_asset_animation(stage->model->asset, animation)->name;
    snw_mistake mistake = blank(animation);
    if (!stage->moves && keep(find, detect_no_motion(stage, name, &mistake), &mistake)) {
        return;
    }
    const bool has_other_units = keep(find, snw_detect_other_units(stage, &mistake), &mistake);
    if (!stage->moves) {
        return;
    }
    find_hidden_targets(find, animation);
    keep(find, snw_detect_duplicate(stage, &find->seen, &mistake), &mistake);
    const bool has_other_times = keep(find, snw_detect_other_time_units(stage, &mistake), &mistake);
    const bool has_spikes = !has_other_units && snw_detect_spikes(stage, &mistake);
    const bool has_odd_end = has_spikes && spikes_at_an_end(stage, &mistake);
    keep(find, has_spikes, &mistake);
    if (has_other_times) {
        return;
    }
    const snw_root_travel travel = snw_travel_between_ends(stage);
    const snw_seam seam = snw_find_seam(stage, &travel);
    const bool is_named = snw_names_loop(name);
    keep(find, detect_late_start(find, is_named || seam.lacks_frame || (seam.closes && seam.flows), &mistake),
         &mistake);
    if (!has_other_units && !has_odd_end) {
        keep(find, detect_open_loop(stage, &seam, is_named, &mistake), &mistake);
    }
}

sinew_status snw_find_mistakes_on(snw_stage *stage, snw_mistakes *out, uint32_t *unchecked,
                                  sinew_error *error) {
    const snw_model *model = stage->model;
    const uint32_t count = sinew_asset_animation_count(model->asset);
    *out = (snw_mistakes){0};
    finder find = {.stage = stage, .earliest = INFINITY, .found = out};
    find.clips = SNW_NEW(stage->arena, const sinew_clip_desc *, count);
    find.uses = SNW_NEW(stage->arena, target_use, model->target_count);
    if (!find.clips || !find.uses) {
        return snw_arena_failure(stage->arena, error);
    }
    for (uint32_t a = 0; a < count; a++) {
        const sinew_clip *clip = sinew_asset_animation(model->asset, a)->clip;
        if (clip) {
            SNW_TRY(sinew_clip_describe(clip, &find.clips[a], error));
        }
    }
    survey_targets(&find, count);
    for (uint32_t a = 0; a < count; a++) {
        if (find.clips[a] && snw_stage_set_clip(stage, find.clips[a])) {
            find_in_clip(&find, a);
        } else {
            *unchecked += find.clips[a] != NULL;
        }
    }
    return snw_arena_status(stage->arena, error);
}

sinew_status snw_find_mistakes(const snw_model *model, snw_arena *arena, snw_mistakes *out,
                               sinew_error *error) {
    snw_stage stage;
    uint32_t unchecked = 0;
    return snw_stage_init(&stage, model, arena) ? snw_find_mistakes_on(&stage, out, &unchecked, error)
                                                : snw_arena_failure(arena, error);
}
