/* A source track's value in double precision. Its `width` must be filled in. */
#ifndef SNW_MATH_TRACK_H
#define SNW_MATH_TRACK_H

#include "sinew/clip.h"

/* Values per key: a cubic has an in-tangent before each and an out-tangent after. */
static inline size_t snw_track_slots(const sinew_track *track) {
    return track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1;
}

static inline size_t snw_track_float_count(const sinew_track *track) {
    return track->key_count * snw_track_slots(track) * track->width;
}

static inline const float *snw_track_value(const sinew_track *track, size_t key) {
    const size_t slots = snw_track_slots(track);
    return track->values + (key * slots + slots / 2) * track->width;
}

/* The last key from `low` to `high` that is not after `time`; `low` if all are. */
static inline size_t snw_key_at(const float *times, size_t low, size_t high, float time) {
    while (low < high) {
        const size_t middle = high - (high - low) / 2;
        if (times[middle] <= time) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

/* The components first .. first + count - 1, by the specification's formulas. A rotation is taken whole. */
void snw_track_sample(const sinew_track *track, sinew_value_type type, double seconds, size_t first,
                      size_t count, double *value);

#endif
