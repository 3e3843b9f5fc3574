/* Finds translations that are not in the skeleton's units, and times that are not in seconds. */
#include "review/motion/detectors.h"

#define LEAST_OFFSET 0.01 /* Of the model's size. A shorter rest offset makes any ratio by chance. */

enum {
    LEAST_DENSE_KEYS = 10
};

/* A translation track's keys, as multiples of its node's rest offset along that offset. */
typedef struct multiples {
    bool is_known;
    double first, least, most, mean;
    double alignment; /* The cosine between the first key and the offset. */
} multiples;

static multiples multiples_of(const snw_stage *stage, const sinew_track *track) {
    const snw_vec3 rest = SNW_VEC3(snw_rest_value(stage->model, track->node, SINEW_PATH_TRANSLATION));
    const double length = snw_vec3_length(rest);
    const double lever = stage->levers.of_value[stage->model->first_value[track->node]];
    multiples found = {
        .is_known = length * lever > LEAST_OFFSET * stage->size, .least = INFINITY, .most = -INFINITY};
    for (size_t key = 0; found.is_known && key < track->key_count; key++) {
        const snw_vec3 value = SNW_VEC3(snw_track_value(track, key));
        const double multiple = snw_vec3_dot(value, rest) / (length * length);
        if (!key) {
            found.first = multiple;
            found.alignment = snw_vec3_dot(snw_vec3_normalise(value), rest) / length;
        }
        found.least = snw_min(found.least, multiple);
        found.most = snw_max(found.most, multiple);
        found.mean += multiple / track->key_count;
    }
    return found;
}

/* A lone object goes anywhere; a part of a hierarchy keeps about its offset. */
static bool is_part(const snw_stage *stage, uint32_t node) {
    const snw_model *model = stage->model;
    return stage->nodes[node].shows && (stage->nodes[node].is_figure || model->parents[node] != SINEW_NONE ||
                                        model->first_child[node] != SINEW_NONE);
}

/* The ratio that some track fits best, or 0. Hips rise and fall, so their keys get room. */
static double find_ratio(const snw_stage *stage, snw_mistake *mistake) {
    static const double ratios[] = {100, 0.01, 1000, 0.001, 1 / 0.0254, 0.0254};
    double best = 0, least_misfit = log(1.3);
    for (uint32_t i = 0; i < stage->clip->track_count; i++) {
        const sinew_track *track = &stage->clip->tracks[i];
        if (track->path != SINEW_PATH_TRANSLATION || !is_part(stage, track->node)) {
            continue;
        }
        const multiples keys = multiples_of(stage, track);
        for (size_t r = 0; keys.is_known && keys.alignment > 0.8 && r < SNW_COUNT_OF(ratios); r++) {
            if (keys.least < 0.1 * ratios[r] || keys.most > 3 * ratios[r]) {
                continue;
            }
            const double misfit = fmin(fabs(log(keys.first / ratios[r])), fabs(log(keys.mean / ratios[r])));
            if (misfit < least_misfit) {
                least_misfit = misfit;
                best = ratios[r];
                mistake->track = i;
                mistake->node = track->node;
            }
        }
    }
    return best;
}

bool snw_detect_other_units(const snw_stage *stage, snw_mistake *mistake) {
    const sinew_clip_desc *clip = stage->clip;
    const double ratio = find_ratio(stage, mistake);
    snw_scaled_track *items = ratio > 0 ? SNW_NEW(stage->arena, snw_scaled_track, clip->track_count) : NULL;
    if (!items) {
        return false;
    }
    /* A node with no rest offset cannot tell its units. It shares the others' if they all agree. */
    bool all_agree = true;
    uint32_t count = 0;
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < clip->track_count; i++) {
            if (clip->tracks[i].path != SINEW_PATH_TRANSLATION) {
                continue;
            }
            const multiples keys = multiples_of(stage, &clip->tracks[i]);
            const double largest = fmax(fabs(keys.least), fabs(keys.most));
            const bool is_scaled = keys.is_known
                                       ? (largest > sqrt(ratio)) == (ratio > 1)
                                       : all_agree && stage->nodes[clip->tracks[i].node].is_figure &&
                                             !(snw_track_starts_at_rest(stage->model, &clip->tracks[i]) &&
                                               !stage->track_moves[i]);
            all_agree = all_agree && (round || is_scaled || !keys.is_known);
            if (round && is_scaled) {
                items[count++] = (snw_scaled_track){i, ratio};
            }
        }
    }
    mistake->rule = SNW_KEYS_PROBABLY_IN_OTHER_UNITS;
    mistake->units.items = items;
    mistake->units.count = count;
    return count > 0;
}

/* Whether keys are samples of a motion: from one to the next, its speed changes by less than itself. Poses
 * that are seconds apart are not. With `must_vary`, nor is a steady motion such as a clock's. */
static bool is_sampled(const sinew_track *track, sinew_value_type type, bool must_vary) {
    double steps = 0, changes = 0, reversals = 0, last_step = 0;
    for (size_t key = 1; key < track->key_count; key++) {
        const float *value = snw_track_value(track, key);
        const double step = snw_value_distance(track, type, snw_track_value(track, key - 1), value);
        if (key > 1) {
            changes += fabs(step - last_step);
            reversals +=
                step + last_step - snw_value_distance(track, type, snw_track_value(track, key - 2), value);
        }
        steps += step;
        last_step = step;
    }
    return changes < 0.6 * steps && reversals < 0.3 * steps && (!must_vary || changes > 0.01 * steps);
}

bool snw_detect_other_time_units(const snw_stage *stage, snw_mistake *mistake) {
    const double interval = stage->key_interval;
    const bool is_whole = fabs(interval - round(interval)) < 1e-3;
    const bool are_frames = is_whole && interval > 0.5 && interval < 3.5;
    if (!are_frames && !(interval > 3.5 && interval < 251)) {
        return false;
    }
    for (uint32_t i = 0; i < stage->clip->track_count; i++) {
        const sinew_track *track = &stage->clip->tracks[i];
        if (stage->track_moves[i] && track->key_count >= LEAST_DENSE_KEYS &&
            is_sampled(track, snw_track_type(stage->model, track), is_whole)) {
            mistake->rule = SNW_TIMES_PROBABLY_NOT_SECONDS;
            mistake->times.key_interval = interval;
            mistake->times.units_per_second = are_frames ? 0 : 1000;
            return true;
        }
    }
    return false;
}
