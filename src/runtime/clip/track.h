/* One track's keys as they were given: its rules, its value in double precision, and what is known of it. */
#ifndef SNW_CLIP_TRACK_H
#define SNW_CLIP_TRACK_H

#include "runtime/rig/rig.h"

/* Values per key: a cubic has an in-tangent before each and an out-tangent after. */
static inline size_t snw_track_slots(const sinew_track *track) {
    return track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1;
}

static inline const float *snw_track_value(const sinew_track *track, size_t key) {
    const size_t slots = snw_track_slots(track);
    return track->values + (key * slots + slots / 2) * track->width;
}

/* Checks the target and the shape of a track, and finds its place in a pose. */
sinew_status snw_track_check_target(const sinew_rig *rig, const sinew_track *track, snw_place *place,
                                    sinew_error *error);
sinew_status snw_track_check_times(const sinew_track *track, sinew_error *error);

/* `width` must be filled in, here and below. */
sinew_status snw_track_check_values(const sinew_track *track, sinew_error *error);

/* The components first .. first + count - 1, by the specification's formulas. A rotation is taken whole. */
void snw_track_sample(const sinew_track *track, sinew_value_type type, double seconds, size_t first,
                      size_t count, double *value);

typedef enum snw_motion {
    SNW_MOTION_NONE,   /* It keeps the value of its first key, to a few parts in a million. */
    SNW_MOTION_FLOAT,  /* It moves, and the kernel is exact for it. */
    SNW_MOTION_PRECISE /* It moves, and cancellation or overflow in floats calls for snw_track_sample. */
} snw_motion;

/* How a track moves as a whole, and whether one component of a moving track does. */
snw_motion snw_track_motion(const sinew_track *track, sinew_value_type type);
bool snw_track_component_moves(const sinew_track *track, size_t component);

#endif
