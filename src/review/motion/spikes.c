/* Finds keys that leave their neighbours' path and come back. A cut or a punch does not come back at once,
 * and a blink is too small, or is made with a weight or a scale. */
#include "review/motion/detectors.h"
#include "runtime/base/sort.h"

#include <float.h>

#define LEAST_DISTANCE 0.025 /* Of the model's size. */
#define LEAST_AT_END 0.1     /* A clip often starts or stops with a snap of the fingers. */
#define LEAST_CHORD 0.26     /* That of 15 degrees. Less is the jolt of an impact. */
#define LEAST_RATIO 5        /* To the motion from key to key around it. */
#define FLIP_CHORD 1 /* That of 60 degrees. No limb goes that far and back in a frame, even in a run. */
#define FLIP_RATIO 2.5
#define WILD_RATIO 1000 /* Past this, and far outside the model, no timing or path explains a key. */
#define WILD_DISTANCE 10

enum {
    STEPS_AROUND = 2,
    BUDGET_TO_KEEP = 100000, /* For the clips that follow. */
    LEAST_DENSE_KEYS = 12
};

typedef struct spike_search {
    snw_stage *stage;
    const sinew_track *track;
    sinew_value_type type;
    double lever;
    snw_spike *items;
    size_t count, capacity;
} spike_search;

/* The keys from `first` to before `end`, and the motion around them. */
typedef struct suspect {
    size_t first, end;
    double interval;      /* The longest from them to a neighbour, or between them. */
    double distance;      /* The least from one of them to a neighbour. */
    double usual;         /* The most that the keys around them move in that interval. */
    bool is_among_frames; /* The keys around are as far apart in time, and at least half of them move. */
    int steps_over_holds;
} suspect;

static double distance(const spike_search *search, size_t a, size_t b) {
    return search->lever * snw_value_distance(search->track, search->type, snw_track_value(search->track, a),
                                              snw_track_value(search->track, b));
}

static void add_step_around(const spike_search *search, size_t key, suspect *keys) {
    const double interval = snw_key_interval(search->track, key), step = distance(search, key, key + 1);
    keys->usual = snw_max(keys->usual, interval > keys->interval ? step * keys->interval / interval : step);
    keys->steps_over_holds += step > 0 ? 1 : -1;
    keys->is_among_frames = keys->is_among_frames && fabs(interval / keys->interval - 1) < 0.5;
}

static suspect examine(const spike_search *search, size_t first, size_t end) {
    const size_t count = search->track->key_count;
    suspect keys = {first, end, .distance = INFINITY, .is_among_frames = count >= LEAST_DENSE_KEYS};
    for (size_t key = first ? first - 1 : 0; key < end && key + 1 < count; key++) {
        keys.interval = snw_max(keys.interval, snw_key_interval(search->track, key));
    }
    for (size_t key = first; key < end; key++) {
        keys.distance = first ? snw_min(keys.distance, distance(search, first - 1, key)) : keys.distance;
        keys.distance = end < count ? snw_min(keys.distance, distance(search, key, end)) : keys.distance;
    }
    if (first && end < count) {
        keys.usual = distance(search, first - 1, end) / (double)(end - first + 1);
    }
    for (size_t i = 0; i < STEPS_AROUND; i++) {
        if (first >= i + 2) {
            add_step_around(search, first - i - 2, &keys);
        }
        if (end + i + 1 < count) {
            add_step_around(search, end + i, &keys);
        }
    }
    keys.is_among_frames = keys.is_among_frames && keys.steps_over_holds >= 0;
    return keys;
}

/* Shrinking a part is how it blinks or hides, and a part that is tiny around a key is flashed. */
static bool is_blink(const spike_search *search, const suspect *keys) {
    const float *odd = snw_track_value(search->track, keys->first);
    const float *usual = snw_track_value(search->track, keys->first ? keys->first - 1 : keys->end);
    bool grows = false;
    for (size_t c = 0; c < search->track->width; c++) {
        grows |= search->track->path == SINEW_PATH_SCALE ? fabsf(odd[c]) > 1.05F * fmaxf(1, fabsf(usual[c]))
                                                         : fabsf(odd[c]) > 2 + fabsf(usual[c]);
    }
    return search->track->path >= SINEW_PATH_SCALE && !grows;
}

/* A part that runs one way and is put back on the last frame makes a loop. */
static bool closes_loop(const spike_search *search, const suspect *keys) {
    const size_t last = search->track->key_count - 1;
    if (keys->first && keys->end <= last) {
        return false;
    }
    const double other_step = keys->first ? distance(search, 0, 1) : distance(search, last - 1, last);
    return LEAST_RATIO * snw_max(distance(search, 0, last), other_step) < keys->distance;
}

/* Whether the node or a descendant leaves its path in the world too. Other channels can make up for a key, as
 * they do around a planted foot. */
static bool shows_in_world(const spike_search *search, const suspect *keys) {
    snw_stage *stage = search->stage;
    const sinew_track *track = search->track;
    if (!keys->first || keys->end == track->key_count || track->path > SINEW_PATH_SCALE ||
        stage->budget < BUDGET_TO_KEEP) {
        return true;
    }
    stage->budget -= stage->listed_count / 16;
    const double before = track->times[keys->first - 1], after = track->times[keys->end];
    const double share = (track->times[keys->first] - before) / (after - before);
    snw_stage_keep_pose(stage, before, 0);
    snw_stage_keep_pose(stage, after, 1);
    snw_stage_pose(stage, track->times[keys->first]);
    for (uint32_t i = 0; i < stage->listed_count; i++) {
        const uint32_t index = stage->listed[i], parent = stage->model->parents[index];
        const snw_stage_node *node = &stage->nodes[index];
        uint64_t *is_beneath = stage->order;
        is_beneath[index] = index == track->node ||
                            (parent != SINEW_NONE && stage->nodes[parent].is_listed && is_beneath[parent]);
        snw_affine on_path = stage->poses[0][index];
        for (int c = 0; c < 12; c++) {
            double *value = &on_path.rows[c / 4][c % 4];
            *value += share * (stage->poses[1][index].rows[c / 4][c % 4] - *value);
        }
        if (is_beneath[index] && node->shows &&
            snw_node_distance(node, &node->world, &on_path) > LEAST_DISTANCE * stage->size) {
            return true;
        }
    }
    return sinew_asset_attachment(stage->model->asset, track->node)->aims;
}

/* The keys that give the path: up to two on each side, or three beside an end. Those past the nearest count
 * only while they are evenly spaced, or the curve through them would swing wide. */
static size_t choose_neighbours(const sinew_track *track, const suspect *keys, size_t chosen[4]) {
    const bool is_end = !keys->first || keys->end == track->key_count;
    size_t count = 0;
    for (int side = 0; side < 2; side++) {
        const size_t available = side ? track->key_count - keys->end : keys->first;
        for (size_t i = 0; i < available && i < (is_end ? 3U : 2U); i++) {
            const size_t key = side ? keys->end + i : keys->first - 1 - i;
            if (i && fabs(snw_key_interval(track, side ? key - 1 : key) / keys->interval - 1) > 0.5) {
                break;
            }
            if (!count || track->times[key] != track->times[chosen[0]]) {
                chosen[count++] = key;
            }
        }
    }
    return count;
}

/* Lagrange's polynomial through the neighbours. */
static void predict(const spike_search *search, const suspect *keys, size_t key, float *value) {
    const sinew_track *track = search->track;
    size_t chosen[4] = {0};
    const size_t count = choose_neighbours(track, keys, chosen);
    const float *nearest = snw_track_value(track, chosen[0]);
    double weights[4];
    for (size_t i = 0; i < count; i++) {
        weights[i] = search->type == SINEW_VALUE_ROTATION
                         ? snw_quat_direction(nearest, snw_track_value(track, chosen[i]))
                         : 1;
        for (size_t j = 0; j < count; j++) {
            weights[i] *= i == j ? 1
                                 : ((double)track->times[key] - track->times[chosen[j]]) /
                                       ((double)track->times[chosen[i]] - track->times[chosen[j]]);
        }
    }
    for (size_t c = 0; c < track->width; c++) {
        double sum = 0;
        for (size_t i = 0; i < count; i++) {
            sum += weights[i] * snw_track_value(track, chosen[i])[c];
        }
        value[c] = fabs(sum) < FLT_MAX ? (float)sum : nearest[c];
    }
    if (search->type == SINEW_VALUE_ROTATION) {
        snw_quat_unit(value, value);
    }
}

/* A motion that slows quickly from its first key is far from the next, yet on the path of those that follow.
 */
static double distance_from_path(const spike_search *search, const suspect *keys) {
    float value[4];
    if (search->track->width > SNW_COUNT_OF(value)) {
        return keys->distance;
    }
    predict(search, keys, keys->first, value);
    return search->lever * snw_value_distance(search->track, search->type, value,
                                              snw_track_value(search->track, keys->first));
}

static bool is_spike(const spike_search *search, const suspect *keys) {
    const double size = search->stage->size;
    const bool is_end = !keys->first || keys->end == search->track->key_count;
    const bool is_flip = search->type == SINEW_VALUE_ROTATION && keys->distance > FLIP_CHORD * search->lever;
    const double least = snw_max((is_end ? LEAST_AT_END : LEAST_DISTANCE) * size,
                                 (is_flip ? FLIP_RATIO : LEAST_RATIO) * keys->usual);
    if (keys->distance < least || keys->interval <= 0 ||
        (is_end && distance_from_path(search, keys) < least) ||
        (search->type == SINEW_VALUE_ROTATION && keys->distance < LEAST_CHORD * search->lever)) {
        return false;
    }
    const bool is_wild = keys->distance > WILD_RATIO * snw_max(keys->usual, size) ||
                         (keys->distance > WILD_DISTANCE * size && keys->is_among_frames);
    const bool is_brief = keys->is_among_frames || (keys->interval <= SNW_LONGEST_FRAME &&
                                                    search->track->interpolation != SINEW_INTERPOLATION_STEP);
    return is_wild || (is_brief && !is_blink(search, keys) && !closes_loop(search, keys) &&
                       shows_in_world(search, keys));
}

static void add_spike(spike_search *search, const suspect *keys, snw_mistake *mistake) {
    const sinew_track *track = search->track;
    snw_arena *arena = search->stage->arena;
    const uint32_t index = (uint32_t)(track - search->stage->clip->tracks);
    snw_spike *items = snw_arena_grow(arena, search->items, search->count, &search->capacity, sizeof *items);
    float *values = SNW_NEW(arena, float, (keys->end - keys->first) * track->width);
    if (!items || !values) {
        return;
    }
    search->items = items;
    items[search->count++] =
        (snw_spike){index, (uint32_t)keys->first, (uint32_t)(keys->end - keys->first), values};
    for (size_t key = keys->first; key < keys->end; key++, values += track->width) {
        predict(search, keys, key, values);
        const double off =
            search->lever * snw_value_distance(track, search->type, values, snw_track_value(track, key));
        if (!(off <= mistake->distance)) {
            mistake->distance = off;
            mistake->node = track->node;
            mistake->track = index;
            mistake->seconds = track->times[key];
            mistake->spikes.usual_distance = keys->usual;
        }
    }
}

static void search_track(spike_search *search, snw_mistake *mistake) {
    const size_t count = search->track->key_count;
    for (size_t first = 0; first < count; first++) {
        if (distance(search, first, first ? first - 1 : 1) < LEAST_DISTANCE * search->stage->size) {
            continue;
        }
        /* Two keys at an end are a pose that is held, before a cut. */
        const size_t longest = first && first + 2 < count ? 2 : 1;
        for (size_t end = first + 1; end <= first + longest; end++) {
            const suspect keys = examine(search, first, end);
            if (is_spike(search, &keys)) {
                add_spike(search, &keys, mistake);
                first = end;
                break;
            }
        }
    }
}

static uint32_t count_moments(const spike_search *search) {
    uint64_t *times = SNW_NEW(search->stage->arena, uint64_t, search->count);
    for (size_t i = 0; times && i < search->count; i++) {
        const snw_spike *spike = &search->items[i];
        times[i] = snw_time_rank(search->stage->clip->tracks[spike->track].times[spike->first_key]);
    }
    snw_sort(times, times ? search->count : 0);
    uint32_t moments = 0;
    for (size_t i = 0; times && i < search->count; i++) {
        moments += !i || times[i] != times[i - 1];
    }
    return moments;
}

bool snw_detect_spikes(snw_stage *stage, snw_mistake *mistake) {
    spike_search search = {.stage = stage};
    for (uint32_t i = 0; i < stage->clip->track_count; i++) {
        search.track = &stage->clip->tracks[i];
        search.type = snw_track_type(stage->model, search.track);
        search.lever = stage->track_moves[i] ? snw_track_lever(stage, search.track) : 0;
        if (search.lever > 0 && search.track->key_count >= 3) {
            search_track(&search, mistake);
        }
    }
    mistake->rule = SNW_MOTION_SPIKE;
    mistake->spikes.items = search.items;
    mistake->spikes.count = (uint32_t)search.count;
    mistake->spikes.moment_count = search.count ? count_moments(&search) : 0;
    return search.count > 0;
}
