/* Changes to the keys of one track. Each leaves the old keys alone and points the track at new ones in the
 * arena, whose status tells of a failure; the track is then as it was. Tracks have their `width` filled in.
 */
#ifndef SNW_EDIT_KEYS_H
#define SNW_EDIT_KEYS_H

#include "runtime/base/arena.h"
#include "runtime/math/track.h"

/* What rounding a rotation to bytes does to its length, and so what readers accept. */
#define SNW_UNIT_TOLERANCE 0.005

/* A track's keys, open to change. */
typedef struct snw_keys {
    float *times, *values;
    size_t stride; /* Floats for each key. */
    size_t value;  /* Where the value is among them. A cubic's tangents are on either side. */
} snw_keys;

sinew_value_type snw_track_value_type(const sinew_rig *rig, const sinew_track *track);

static inline float snw_last_time(const sinew_track *track) {
    return track->times[track->key_count - 1];
}

/* Gives the track a copy of its keys, with zeroed room for `more`. False if the arena failed. */
bool snw_open_keys(sinew_track *track, size_t more, snw_arena *arena, snw_keys *out);

/* Keeps the span from `start` to `end`, which then starts at 0 and plays as it did. It has a key at each end,
 * even where the track only held a value. A cut through a cubic rotation gives a key that is not of unit
 * length: see snw_make_valid. */
void snw_slice_track(sinew_track *track, sinew_value_type type, float start, float end, snw_arena *arena);

/* Makes the times rise. The last of equal times wins, so it stays, and the first moves back by one float.
 * Those between are never seen, nor is a first that has no room. `keys` and `times` get the keys that are
 * left, whose number is returned. */
size_t snw_separate_times(const sinew_track *track, uint32_t *keys, float *times);

/* Makes the track one that glTF allows, and that plays the same: times rise from 0 or later, rotations are of
 * unit length, a cubic has two keys, and a boolean steps. */
void snw_make_valid(sinew_track *track, sinew_value_type type, snw_arena *arena);

/* unit_rotations.c. Scaling a cubic's key would bend its curve, so that gets further keys, which follow the
 * old curve to about a millionth of a radian. The times must rise. */
void snw_normalise_rotations(sinew_track *track, snw_arena *arena);

/* A cubic's component before any normalising, and its rate of change, between `key` and the next. */
void snw_cubic_at(const sinew_track *track, size_t key, size_t component, double seconds, double *value,
                  double *rate);

#endif
