/* One track's keys as they were given: its rules, and whether it moves. */
#ifndef SNW_CLIP_TRACK_H
#define SNW_CLIP_TRACK_H

#include "runtime/math/track.h"
#include "runtime/rig/rig.h"

/* Of a track whose target the rig has. */
static inline snw_location snw_track_location(const sinew_rig *rig, const sinew_track *track) {
    snw_location location = {0};
    snw_rig_locate(rig, track->path, track->node, track->index, &location);
    return location;
}

/* Checks the target and the shape of a track, and finds its location in a pose. */
sinew_status snw_track_check_target(const sinew_rig *rig, const sinew_track *track, snw_location *location,
                                    sinew_error *error);
sinew_status snw_track_check_times(const sinew_track *track, sinew_error *error);

/* `width` must be filled in, here and below. */
sinew_status snw_track_check_values(const sinew_track *track, sinew_error *error);

typedef enum snw_motion {
    SNW_MOTION_NONE,   /* It keeps the value of its first key, to a few parts in a million. */
    SNW_MOTION_FLOAT,  /* It moves, and the kernel is exact for it. */
    SNW_MOTION_PRECISE /* It moves, and cancellation or overflow in floats calls for snw_track_sample. */
} snw_motion;

/* How a track moves as a whole, and whether one component of a moving track does. */
snw_motion snw_track_motion(const sinew_track *track, sinew_value_type type);
bool snw_track_component_moves(const sinew_track *track, size_t component);

#endif
