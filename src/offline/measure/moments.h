/* The times between which some tracks move gently: their keys, and more where a cubic rotation turns fast. */
#ifndef SNW_MEASURE_MOMENTS_H
#define SNW_MEASURE_MOMENTS_H

#include "runtime/base/arena.h"
#include "sinew/clip.h"

#include <string.h>

typedef struct snw_moments {
    uint64_t *bits; /* Of times that are not negative, which sort as the times do. */
    size_t count, capacity;
    const sinew_track *previous;
} snw_moments;

/* Leaves only the time 0. A failure of these sticks to the arena. */
void snw_moments_start(snw_moments *moments, snw_arena *arena);
void snw_moments_add(snw_moments *moments, snw_arena *arena, const sinew_track *track, bool is_rotation);

/* Sorts them, and drops repeats. */
void snw_moments_finish(snw_moments *moments);

static inline float snw_moment_time(uint64_t bits) {
    const uint32_t low = (uint32_t)bits;
    float time;
    memcpy(&time, &low, sizeof time);
    return time;
}

static inline bool snw_same_times(const sinew_track *a, const sinew_track *b) {
    return a->key_count == b->key_count && memcmp(a->times, b->times, a->key_count * sizeof(float)) == 0;
}

#endif
