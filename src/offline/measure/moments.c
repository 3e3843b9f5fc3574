#include "offline/measure/moments.h"

#include "runtime/base/sort.h"

#include <math.h>

#define SHORTEST_STEP 0x1p-24 /* Of the time between two keys. */

static void add_time(snw_moments *moments, snw_arena *arena, float time) {
    uint64_t *room = snw_arena_grow(arena, moments->bits, moments->count, &moments->capacity, sizeof *room);
    uint32_t bits = 0;
    if (time > 0) {
        memcpy(&bits, &time, sizeof bits);
    }
    if (room) {
        moments->bits = room;
        room[moments->count++] = bits;
    }
}

/* Whether the curve stays within half its length of where it is at `u`, until `u + step`. It then turns by 60
 * degrees at most. The terms of its Taylor series bound how far it goes. */
static bool is_gentle(const float *keys, double seconds, double u, double step) {
    double squares[4] = {0};
    for (int c = 0; c < 4; c++) {
        const double leaving = seconds * keys[8 + c];
        const double arriving = seconds * keys[12 + c];
        const double change = (double)keys[16 + c] - keys[4 + c];
        const double second = 3 * change - 2 * leaving - arriving;
        const double third = leaving + arriving - 2 * change;
        const double terms[4] = {keys[4 + c] + u * (leaving + u * (second + u * third)),
                                 leaving + u * (2 * second + 3 * u * third), second + 3 * u * third, third};
        for (int i = 0; i < 4; i++) {
            squares[i] += terms[i] * terms[i];
        }
    }
    return step * (sqrt(squares[1]) + step * (sqrt(squares[2]) + step * sqrt(squares[3]))) <=
           sqrt(squares[0]) / 2;
}

/* A cubic rotation is normalised, so near a length of zero it can make a whole turn in an instant. */
static void add_fast_turns(snw_moments *moments, snw_arena *arena, const sinew_track *track, size_t key) {
    const double seconds = (double)track->times[key + 1] - track->times[key];
    double u = 0;
    double step = 1;
    while (u < 1) {
        if (step > SHORTEST_STEP && !is_gentle(track->values + 12 * key, seconds, u, step)) {
            step /= 2;
            continue;
        }
        u += step;
        step *= 2;
        if (u < 1) {
            add_time(moments, arena, (float)(track->times[key] + u * seconds));
        }
    }
}

void snw_moments_start(snw_moments *moments, snw_arena *arena) {
    moments->count = 0;
    moments->previous = NULL;
    add_time(moments, arena, 0);
}

void snw_moments_add(snw_moments *moments, snw_arena *arena, const sinew_track *track, bool is_rotation) {
    const bool is_fresh = !moments->previous || !snw_same_times(moments->previous, track);
    for (size_t key = 0; is_fresh && key < track->key_count; key++) {
        add_time(moments, arena, track->times[key]);
    }
    moments->previous = track;
    const bool can_flip = is_rotation && track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE;
    for (size_t key = 0; can_flip && key + 1 < track->key_count; key++) {
        add_fast_turns(moments, arena, track, key);
    }
}

void snw_moments_finish(snw_moments *moments) {
    snw_sort(moments->bits, moments->count);
    size_t kept = 0;
    for (size_t i = 0; i < moments->count; i++) {
        if (!kept || moments->bits[i] != moments->bits[kept - 1]) {
            moments->bits[kept++] = moments->bits[i];
        }
    }
    moments->count = kept;
}
