#include "offline/edit/keys.h"

#include "offline/measure/sweep.h"
#include "runtime/base/values.h"
#include "runtime/math/quaternion.h"

sinew_value_type snw_track_value_type(const sinew_rig *rig, const sinew_track *track) {
    if (track->path == SINEW_PATH_PROPERTY) {
        return sinew_rig_property(rig, track->index)->type;
    }
    return track->path == SINEW_PATH_ROTATION ? SINEW_VALUE_ROTATION : SINEW_VALUE_FLOAT;
}

static bool new_keys(const sinew_track *like, size_t count, snw_arena *arena, snw_keys *out) {
    out->stride = snw_track_slots(like) * like->width;
    out->value = snw_track_slots(like) / 2 * like->width;
    out->times = SNW_NEW(arena, float, count);
    out->values = snw_arena_zeroed(arena, count, out->stride * sizeof(float));
    return out->times && out->values;
}

static void use_keys(sinew_track *track, const snw_keys *keys, size_t count) {
    track->times = keys->times;
    track->values = keys->values;
    track->key_count = (uint32_t)count;
}

bool snw_open_keys(sinew_track *track, size_t more, snw_arena *arena, snw_keys *out) {
    if (!new_keys(track, track->key_count + more, arena, out)) {
        return false;
    }
    memcpy(out->times, track->times, track->key_count * sizeof(float));
    memcpy(out->values, track->values, snw_track_float_count(track) * sizeof(float));
    use_keys(track, out, track->key_count);
    return true;
}

void snw_cubic_at(const sinew_track *track, size_t key, size_t component, double seconds, double *value,
                  double *rate) {
    const size_t width = track->width;
    const float *from = snw_track_value(track, key) + component;
    const double span = (double)track->times[key + 1] - track->times[key];
    const double u = (seconds - track->times[key]) / span;
    const double v = 1 - u;
    const double rise = (double)from[3 * width] - from[0];
    *value = from[0] + u * u * (1 + 2 * v) * rise + span * u * v * (v * from[width] - u * from[2 * width]);
    *rate = 6 * u * v * rise / span + v * (1 - 3 * u) * from[width] + u * (1 - 3 * v) * from[2 * width];
}

/* Writes the key that a cut at `seconds` makes, into zeroed floats. `sample` has room for a value. */
static void cut(const sinew_track *track, sinew_value_type type, float seconds, double *sample, float *out) {
    const size_t width = track->width;
    const size_t key = snw_key_at(track->times, 0, track->key_count - 1, seconds);
    const bool is_cubic = track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE;
    if (seconds < track->times[0] || key + 1 == track->key_count || type == SINEW_VALUE_BOOL ||
        track->interpolation == SINEW_INTERPOLATION_STEP || (!is_cubic && seconds == track->times[key])) {
        memcpy(out + (is_cubic ? width : 0), snw_track_value(track, key), width * sizeof *out);
        return;
    }
    if (!is_cubic) {
        snw_track_sample(track, type, seconds, 0, width, sample);
    }
    for (size_t c = 0; c < width; c++) {
        double rate = 0;
        if (is_cubic) {
            snw_cubic_at(track, key, c, seconds, &sample[c], &rate);
            out[c] = out[2 * width + c] = (float)snw_within_floats(rate);
        }
        out[(is_cubic ? width : 0) + c] = (float)snw_within_floats(sample[c]);
    }
}

void snw_slice_track(sinew_track *track, sinew_value_type type, float start, float end, snw_arena *arena) {
    const size_t first = snw_keys_before(track, start, true);
    const size_t inside = snw_keys_before(track, end, true) - first;
    double *sample = SNW_NEW(arena, double, track->width);
    snw_keys keys;
    if (!new_keys(track, inside + 2, arena, &keys) || !sample) {
        return;
    }
    cut(track, type, start, sample, keys.values);
    memcpy(keys.values + keys.stride, track->values + first * keys.stride,
           inside * keys.stride * sizeof(float));
    for (size_t i = 0; i < inside; i++) {
        keys.times[1 + i] = track->times[first + i] - start;
    }
    /* The outer tangents of a cubic were never used, and now border on a hold. */
    if (inside && first == 0) {
        memset(keys.values + keys.stride, 0, keys.value * sizeof(float));
    }
    size_t count = 1 + inside;
    if (inside ? track->times[first + inside - 1] < end : start < end) {
        if (first + inside == track->key_count) {
            memset(keys.values + count * keys.stride - keys.value, 0, keys.value * sizeof(float));
        }
        keys.times[count] = end - start;
        cut(track, type, end, sample, keys.values + count++ * keys.stride);
    }
    use_keys(track, &keys, count);
}

size_t snw_separate_times(const sinew_track *track, uint32_t *keys, float *times) {
    size_t count = 0;
    for (uint32_t key = 0; key < track->key_count; key++) {
        float seconds = track->times[key];
        if (key + 1 < track->key_count && track->times[key + 1] == seconds) {
            seconds = nextafterf(seconds, -INFINITY);
            if (seconds < 0 || (count && seconds <= times[count - 1])) {
                continue;
            }
        }
        keys[count] = key;
        times[count++] = seconds;
    }
    return count;
}

/* Moving the first of two keys at one time back by a float also moves the motion that leads to it. It is
 * better dropped if it makes no larger a jump than that, or if it never shows, as in a STEP track. */
static bool is_needless(const sinew_track *track, size_t key, size_t next, float moved_to) {
    const double share =
        ((double)track->times[key] - moved_to) / ((double)track->times[key] - track->times[key - 1]);
    double jump = 0;
    double rise = 0;
    for (size_t c = 0; c < track->width; c++) {
        const double value = snw_track_value(track, key)[c];
        jump = fmax(jump, fabs(snw_track_value(track, next)[c] - value));
        rise = fmax(rise, fabs(snw_track_value(track, key - 1)[c] - value));
    }
    return track->interpolation == SINEW_INTERPOLATION_STEP || jump <= share * rise;
}

static void make_times_rise(sinew_track *track, snw_arena *arena) {
    uint32_t *kept = SNW_NEW(arena, uint32_t, track->key_count);
    snw_keys keys;
    if (!new_keys(track, track->key_count, arena, &keys) || !kept) {
        return;
    }
    const size_t separate = snw_separate_times(track, kept, keys.times);
    size_t count = 0;
    for (size_t i = 0; i < separate; i++, count++) {
        const size_t arriving = kept[i]; /* Its in-tangent stays. */
        i += arriving && keys.times[i] < track->times[arriving] &&
             is_needless(track, arriving, kept[i + 1], keys.times[i]);
        float *key = keys.values + count * keys.stride;
        keys.times[count] = keys.times[i];
        memcpy(key, track->values + kept[i] * keys.stride, keys.stride * sizeof(float));
        memcpy(key, track->values + arriving * keys.stride, keys.value * sizeof(float));
    }
    use_keys(track, &keys, count);
}

static void make_steps(sinew_track *track, snw_arena *arena) {
    float *values = snw_arena_zeroed(arena, track->key_count, track->width * sizeof(float));
    if (!values) {
        return;
    }
    for (size_t key = 0; key < track->key_count; key++) {
        memcpy(values + key * track->width, snw_track_value(track, key), track->width * sizeof(float));
    }
    track->values = values;
    track->interpolation = SINEW_INTERPOLATION_STEP;
}

void snw_make_valid(sinew_track *track, sinew_value_type type, snw_arena *arena) {
    if (track->times[0] < 0) {
        snw_slice_track(track, type, 0, fmaxf(0, snw_last_time(track)), arena);
    }
    if (type == SINEW_VALUE_BOOL) {
        make_steps(track, arena);
    }
    if (snw_first_out_of_order(track->times, track->key_count, true) < track->key_count) {
        make_times_rise(track, arena);
    }
    if (track->key_count == 1 && track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE) {
        make_steps(track, arena);
    }
    if (type == SINEW_VALUE_ROTATION && arena->status == SINEW_OK) {
        snw_normalise_rotations(track, arena);
    }
}
