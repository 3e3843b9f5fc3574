/* Gives a rotation track keys of unit length, and leaves its motion as it is. */
#include "offline/edit/keys.h"
#include "runtime/base/values.h"
#include "runtime/math/quaternion.h"

#define LARGEST_ERROR 1e-6 /* In radians. */
#define SHORTEST_PIECE                                                                   \
    0x1p-14 /* Of a segment. One that passes through zero has a jump that no piece fits. \
             */

enum {
    KEY_FLOATS = 12 /* An in-tangent, a value and an out-tangent. */
};

typedef struct refit {
    const sinew_track *curve;
    snw_arena *arena;
    float *times, *values;
    size_t count, time_capacity, value_capacity;
} refit;

static bool is_unit(const float *q) {
    return fabs(sqrt(snw_quat_dot(q, q)) - 1) <= SNW_UNIT_TOLERANCE;
}

/* Makes room for the key after `count`. */
static float *next_key(refit *r, float seconds) {
    float *times = snw_arena_grow(r->arena, r->times, r->count, &r->time_capacity, sizeof *times);
    float *values =
        snw_arena_grow(r->arena, r->values, r->count, &r->value_capacity, KEY_FLOATS * sizeof *values);
    if (!times || !values) {
        return NULL;
    }
    r->times = times;
    r->values = values;
    times[r->count] = seconds;
    return values + r->count * KEY_FLOATS;
}

/* A key on the normalised curve, with that curve's tangent on both sides. A key of the old curve that is near
 * enough to unit length keeps its value, as the segment on its other side may not be fitted again. */
static void key_on_curve(const sinew_track *curve, size_t segment, float seconds, float *key) {
    double value[4];
    double rate[4];
    for (size_t c = 0; c < 4; c++) {
        snw_cubic_at(curve, segment, c, seconds, &value[c], &rate[c]);
    }
    const double length = sqrt(snw_vec4_dot(value, value));
    const bool is_old = seconds == curve->times[segment] || seconds == curve->times[segment + 1];
    const double scale = is_old && fabs(length - 1) <= SNW_UNIT_TOLERANCE ? 1 : 1 / length;
    const double outward = snw_vec4_dot(value, rate) / (length * length);
    if (length < 1e-6) {
        snw_track_sample(curve, SINEW_VALUE_ROTATION, seconds, 0, 4, value);
    }
    for (size_t c = 0; c < 4; c++) {
        key[4 + c] = (float)(length < 1e-6 ? value[c] : scale * value[c]);
        key[c] = key[8 + c] =
            length < 1e-6 ? 0 : (float)snw_within_floats(scale * (rate[c] - outward * value[c]));
    }
}

/* Whether the piece from the newest key to the one after it follows the curve. */
static bool piece_fits(const refit *r) {
    sinew_track piece = *r->curve;
    piece.key_count = 2;
    piece.times = r->times + r->count - 1;
    piece.values = r->values + (r->count - 1) * KEY_FLOATS;
    for (int quarter = 1; quarter < 4; quarter++) {
        const double seconds = piece.times[0] + quarter * ((double)piece.times[1] - piece.times[0]) / 4;
        double rotations[2][4];
        snw_track_sample(&piece, SINEW_VALUE_ROTATION, seconds, 0, 4, rotations[0]);
        snw_track_sample(r->curve, SINEW_VALUE_ROTATION, seconds, 0, 4, rotations[1]);
        if (snw_quat_angle_between(rotations[0], rotations[1]) > LARGEST_ERROR) {
            return false;
        }
    }
    return true;
}

/* The newest key is the segment's first. Adds keys up to its last. */
static void refit_segment(refit *r, size_t segment) {
    const sinew_track *curve = r->curve;
    const float end = curve->times[segment + 1];
    double step = (double)end - curve->times[segment];
    const double shortest = fmax(SHORTEST_PIECE * step, fmaxf(64 * FLT_EPSILON * end, FLT_MIN));
    float first[KEY_FLOATS];
    key_on_curve(curve, segment, curve->times[segment], first);
    memcpy(r->values + (r->count - 1) * KEY_FLOATS + 4, first + 4, 8 * sizeof *first);
    for (float start = curve->times[segment]; start < end;) {
        const float seconds = start + 1.25 * step < end ? (float)(start + step) : end;
        float *key = next_key(r, seconds);
        if (!key) {
            return;
        }
        key_on_curve(curve, segment, seconds, key);
        if (step > shortest && !piece_fits(r)) {
            step /= 2;
        } else {
            r->count++;
            start = seconds;
            step *= 1.25;
        }
    }
    memcpy(r->values + r->count * KEY_FLOATS - 4, snw_track_value(curve, segment + 1) + 4, 4 * sizeof *first);
}

static void refit_cubic(sinew_track *track, snw_arena *arena) {
    refit r = {.curve = track, .arena = arena};
    for (size_t key = 0; key < track->key_count; key++) {
        if (key && !(is_unit(snw_track_value(track, key - 1)) && is_unit(snw_track_value(track, key)))) {
            refit_segment(&r, key - 1);
            continue;
        }
        float *copy = next_key(&r, track->times[key]);
        if (!copy) {
            return;
        }
        memcpy(copy, track->values + key * KEY_FLOATS, KEY_FLOATS * sizeof *copy);
        r.count++;
    }
    if (arena->status == SINEW_OK) {
        track->times = r.times;
        track->values = r.values;
        track->key_count = (uint32_t)r.count;
    }
}

void snw_normalise_rotations(sinew_track *track, snw_arena *arena) {
    size_t good = 0;
    while (good < track->key_count && is_unit(snw_track_value(track, good))) {
        good++;
    }
    snw_keys keys;
    if (good == track->key_count) {
        return;
    }
    if (track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE) {
        refit_cubic(track, arena);
    } else if (snw_open_keys(track, 0, arena, &keys)) {
        for (size_t key = 0; key < track->key_count; key++) {
            snw_quat_unit(keys.values + 4 * key, keys.values + 4 * key);
        }
    }
}
