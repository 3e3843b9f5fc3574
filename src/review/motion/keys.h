/* What one source track's keys tell: whether it moves, how far from key to key, and at what rate. */
#ifndef SNW_MOTION_KEYS_H
#define SNW_MOTION_KEYS_H

#include "offline/measure/model.h"
#include "runtime/math/track.h"

/* Keys at most this far apart are frames, and not poses to move between. It allows 8 a second. */
#define SNW_LONGEST_FRAME 0.13

sinew_value_type snw_track_type(const snw_model *model, const sinew_track *track);

/* Between two of a track's values: the length of a translation's difference, how far a rotation moves a
 * point at a radius of 1, and otherwise the largest difference of a component. */
double snw_value_distance(const sinew_track *track, sinew_value_type type, const float *a, const float *b);

/* Whether two values differ by more than an exporter's rounding. */
bool snw_values_differ(const sinew_track *track, sinew_value_type type, const float *a, const float *b);

bool snw_track_moves(const sinew_track *track, sinew_value_type type);
bool snw_track_starts_at_rest(const snw_model *model, const sinew_track *track);

static inline double snw_key_interval(const sinew_track *track, size_t key) {
    return (double)track->times[key + 1] - track->times[key];
}

/* The interval that at least half of the track's have, within 5%; or NaN. */
double snw_usual_interval(const sinew_track *track);

#endif
