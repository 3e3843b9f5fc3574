#include "runtime/clip/track.h"

#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/clip/timeline.h"
#include "runtime/math/quaternion.h"

#include <float.h>
#include <string.h>

/* The share of its own magnitude by which a constant may vary. Both leave the error under 1e-5. */
#define STILL 4e-6F
#define STILL_ROTATION 2e-6F

sinew_status snw_track_check_target(const sinew_rig *rig, const sinew_track *track, snw_location *location,
                                    sinew_error *error) {
    if (!snw_rig_locate(rig, track->path, track->node, track->index, location) || location->width == 0) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID,
                        "the rig lacks the track's target (path %d, node %u, index %u)", (int)track->path,
                        track->node, track->index);
    }
    if (track->width && track->width != location->width) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID,
                        "the track's values have %u numbers, and its target has %u", track->width,
                        location->width);
    }
    if ((unsigned)track->interpolation > SINEW_INTERPOLATION_CUBICSPLINE) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "there is no interpolation %d",
                        (int)track->interpolation);
    }
    if (!track->key_count || !track->times || !track->values) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the track has no keys");
    }
    if ((uint64_t)track->key_count * location->width > 1U << 28) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT, "the track has more than %u numbers", 1U << 28);
    }
    return SINEW_OK;
}

sinew_status snw_track_check_times(const sinew_track *track, sinew_error *error) {
    uint32_t key = (uint32_t)snw_first_non_finite(track->times, track->key_count);
    if (key < track->key_count) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the time of key %u is not finite", key);
    }
    key = (uint32_t)snw_first_out_of_order(track->times, track->key_count, false);
    if (key < track->key_count) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "key %u at %g s is before key %u at %g s", key,
                        track->times[key], key - 1, track->times[key - 1]);
    }
    return SINEW_OK;
}

sinew_status snw_track_check_values(const sinew_track *track, sinew_error *error) {
    const size_t per_key = snw_track_slots(track) * track->width;
    const uint32_t key =
        (uint32_t)(snw_first_non_finite(track->values, track->key_count * per_key) / per_key);
    return key == track->key_count
               ? SINEW_OK
               : SNW_FAIL(error, SINEW_ERROR_INVALID, "the value of key %u is not finite", key);
}

/* The largest of some components' values, and of their tangents times the interval that each acts over. */
typedef struct extent {
    float magnitude, tangent;
} extent;

static float larger(float a, float b) {
    return a > b ? a : b;
}

static extent measure(const sinew_track *track, size_t first, size_t count) {
    extent found = {0};
    const size_t width = track->width;
    const size_t step = snw_track_slots(track) * width;
    const float *start = snw_track_value(track, 0) + first;
    if (count == step) {
        return (extent){snw_largest_magnitude(start, track->key_count * step), 0};
    }
    for (size_t c = 0; c < count; c++) {
        for (size_t key = 0; key < track->key_count; key++) {
            found.magnitude = larger(found.magnitude, fabsf(start[key * step + c]));
        }
    }
    for (size_t key = 0; step > width && key + 1 < track->key_count; key++) {
        const float span = fminf(track->times[key + 1] - track->times[key], FLT_MAX);
        const float *from = start + key * step;
        for (size_t c = 0; c < count; c++) {
            found.tangent =
                larger(found.tangent, span * larger(fabsf(from[width + c]), fabsf(from[2 * width + c])));
        }
    }
    return found;
}

static bool is_still(const sinew_track *track, size_t first, size_t count, extent found, float share) {
    /* The two tangents together take a Hermite curve at most a quarter of the larger from its chord. */
    const float allowed = share * found.magnitude - 0.25F * found.tangent;
    const size_t step = snw_track_slots(track) * track->width;
    const float *start = snw_track_value(track, 0) + first;
    for (size_t key = 1; key < track->key_count; key++) {
        for (size_t c = 0; c < count; c++) {
            if (fabsf(start[key * step + c] - start[c]) > allowed) {
                return false;
            }
        }
    }
    return true;
}

/* Whether a cubic rotation may get so short that normalising it would magnify a float's rounding. The curve
 * stays within its Bezier points, so it is no shorter than their least reach along the keys' mean. */
static bool may_shrink(const sinew_track *track, float size) {
    for (size_t key = 0; key + 1 < track->key_count; key++) {
        const float *from = snw_track_value(track, key);
        const float *to = from + 12;
        const double third = ((double)track->times[key + 1] - track->times[key]) / 3;
        const float mean[4] = {from[0] + to[0], from[1] + to[1], from[2] + to[2], from[3] + to[3]};
        const double start = snw_quat_dot(from, mean);
        const double end = snw_quat_dot(to, mean);
        const double least = fmin(fmin(start, start + third * snw_quat_dot(from + 4, mean)),
                                  fmin(end, end - third * snw_quat_dot(to - 4, mean)));
        if (least <= 0.125 * size * sqrt(snw_quat_dot(mean, mean))) {
            return true;
        }
    }
    return false;
}

snw_motion snw_track_motion(const sinew_track *track, sinew_value_type type) {
    /* Such rotations are stored at unit length, so the size of the later keys does not matter. */
    const bool is_normalised = type == SINEW_VALUE_ROTATION && snw_track_slots(track) == 1;
    const extent found = is_normalised ? (extent){snw_largest_magnitude(track->values, 4), 0}
                                       : measure(track, 0, track->width);
    if (is_still(track, 0, track->width, found, type == SINEW_VALUE_ROTATION ? STILL_ROTATION : STILL)) {
        return SNW_MOTION_NONE;
    }
    const float size = larger(found.magnitude, found.tangent);
    const double length = (double)track->times[track->key_count - 1] - track->times[0];
    if (size > 1e18F || length > 1e30 || length < 1e-20 || found.tangent > 32 * larger(1, found.magnitude)) {
        return SNW_MOTION_PRECISE;
    }
    const bool is_cubic_rotation = type == SINEW_VALUE_ROTATION && snw_track_slots(track) == 3;
    return is_cubic_rotation && may_shrink(track, larger(size, 1e-4F)) ? SNW_MOTION_PRECISE
                                                                       : SNW_MOTION_FLOAT;
}

bool snw_track_component_moves(const sinew_track *track, size_t component) {
    return !is_still(track, component, 1, measure(track, component, 1), STILL);
}
