#include "review/motion/keys.h"

#include "offline/edit/keys.h"

#define ROUNDING 2e-5
#define ROTATION_ROUNDING 2e-4 /* Rotations are often stored in 16 bits. */

sinew_value_type snw_track_type(const snw_model *model, const sinew_track *track) {
    return snw_track_value_type(model->rig, track);
}

double snw_value_distance(const sinew_track *track, sinew_value_type type, const float *a, const float *b) {
    if (type == SINEW_VALUE_ROTATION) {
        const double dot = snw_quat_dot(a, b), lengths = snw_quat_dot(a, a) * snw_quat_dot(b, b);
        return lengths > 0 ? 2 * sqrt(snw_max(0, 1 - dot * dot / lengths)) : 0;
    }
    if (track->path == SINEW_PATH_TRANSLATION) {
        return snw_vec3_length(snw_vec3_sub(SNW_VEC3(a), SNW_VEC3(b)));
    }
    double largest = 0;
    for (size_t c = 0; c < track->width; c++) {
        largest = snw_max(largest, fabs((double)a[c] - b[c]));
    }
    return largest;
}

bool snw_values_differ(const sinew_track *track, sinew_value_type type, const float *a, const float *b) {
    const double distance = snw_value_distance(track, type, a, b);
    if (type == SINEW_VALUE_ROTATION || distance == 0) {
        return distance > ROTATION_ROUNDING;
    }
    double largest = 0.05; /* Noise around zero is no motion. */
    for (size_t c = 0; c < track->width; c++) {
        largest = snw_max(largest, fabs((double)a[c]));
    }
    return distance > ROUNDING * largest;
}

bool snw_track_moves(const sinew_track *track, sinew_value_type type) {
    const bool is_cubic = track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE;
    for (size_t key = 1; key < track->key_count; key++) {
        const float *value = snw_track_value(track, key);
        if (snw_values_differ(track, type, snw_track_value(track, 0), value)) {
            return true;
        }
        if (is_cubic && type == SINEW_VALUE_ROTATION && snw_quat_dot(snw_track_value(track, 0), value) < 0) {
            return true; /* A spline from q to -q does not stay at q. */
        }
        /* The last key's out-tangent and this one's in-tangent lie together, before the value. */
        for (size_t c = 1; is_cubic && c <= 2 * (size_t)track->width; c++) {
            if (fabs(*(value - c) * snw_key_interval(track, key - 1)) > ROTATION_ROUNDING) {
                return true;
            }
        }
    }
    return false;
}

bool snw_track_starts_at_rest(const snw_model *model, const sinew_track *track) {
    uint32_t count = 0;
    const snw_animated *rest = model->rest + snw_track_values(model, track, &count);
    sinew_track part = *track;
    part.width = count ? track->width / count : 0;
    for (uint32_t i = 0; i < count; i++) {
        float value[4];
        snw_quat_store_floats(SNW_QUAT(rest[i].constant), value);
        if (snw_values_differ(&part, snw_track_type(model, track), value, snw_track_value(track, 0) + i)) {
            return false;
        }
    }
    return true;
}

static bool are_alike(double a, double b) {
    return fabs(a - b) <= 0.05 * snw_max(a, b);
}

/* A majority vote finds the candidate in one pass, and the mean of its voters undoes their rounding. */
double snw_usual_interval(const sinew_track *track) {
    double candidate = NAN, sum = 0;
    size_t lead = 0, voters = 0;
    for (size_t key = 0; key + 1 < track->key_count; key++) {
        candidate = lead ? candidate : snw_key_interval(track, key);
        lead = are_alike(candidate, snw_key_interval(track, key)) ? lead + 1 : lead - 1;
    }
    for (size_t key = 0; key + 1 < track->key_count; key++) {
        if (are_alike(candidate, snw_key_interval(track, key))) {
            sum += snw_key_interval(track, key);
            voters++;
        }
    }
    return sum > 0 && 2 * voters + 1 >= track->key_count ? sum / (double)voters : NAN;
}
