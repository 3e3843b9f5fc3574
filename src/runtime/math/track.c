#include "runtime/math/track.h"

#include "runtime/base/values.h"
#include "runtime/math/quaternion.h"

static void sample_hermite(const sinew_track *track, size_t key, double u, size_t first, size_t count,
                           double *value) {
    const size_t width = track->width;
    const float *from = snw_track_value(track, key) + first;
    const double span = (double)track->times[key + 1] - track->times[key];
    const double v = 1 - u;
    for (size_t c = 0; c < count; c++) {
        value[c] = from[c] + u * u * (1 + 2 * v) * ((double)from[3 * width + c] - from[c]) +
                   span * u * v * (v * from[width + c] - u * from[2 * width + c]);
    }
}

static void sample_rotation(const sinew_track *track, size_t key, double u, double value[4]) {
    const float *from = snw_track_value(track, key);
    double a[4] = {from[0], from[1], from[2], from[3]};
    snw_quat_normalise(a);
    if (u > 0 && track->interpolation == SINEW_INTERPOLATION_LINEAR) {
        const float *to = from + 4;
        double b[4] = {to[0], to[1], to[2], to[3]};
        snw_quat_normalise(b);
        snw_quat_slerp(a, b, snw_quat_direction(from, to), u, value);
        return;
    }
    if (u > 0) {
        sample_hermite(track, key, u, 0, 4, value);
        if (value[0] * value[0] + value[1] * value[1] + value[2] * value[2] + value[3] * value[3] >= 1e-12) {
            snw_quat_normalise(value);
            return;
        }
    }
    memcpy(value, a, sizeof a);
}

void snw_track_sample(const sinew_track *track, sinew_value_type type, double seconds, size_t first,
                      size_t count, double *value) {
    const float *times = track->times;
    const size_t last = track->key_count - 1;
    const size_t key = snw_key_at(times, 0, last, (float)snw_within_floats(seconds));
    const bool holds = key == last || seconds <= times[key] || type == SINEW_VALUE_BOOL ||
                       track->interpolation == SINEW_INTERPOLATION_STEP;
    const double u = holds ? 0 : (seconds - times[key]) / ((double)times[key + 1] - times[key]);
    const float *from = snw_track_value(track, key) + first;
    if (type == SINEW_VALUE_ROTATION) {
        sample_rotation(track, key, u, value);
    } else if (type == SINEW_VALUE_BOOL) {
        value[0] = from[0] != 0;
    } else if (!holds && track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE) {
        sample_hermite(track, key, u, first, count, value);
    } else {
        for (size_t c = 0; c < count; c++) {
            value[c] = holds ? from[c] : from[c] + u * ((double)from[track->width + c] - from[c]);
        }
    }
}
