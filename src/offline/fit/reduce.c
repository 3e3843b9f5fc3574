/* From each key that is kept, the next is the farthest that the tolerance allows, found by doubling and then
 * halving. */
#include "offline/fit/fit.h"
#include "runtime/math/track.h"

#include <math.h>
#include <string.h>

typedef struct reducer {
    const sinew_track *track;
    const snw_fit_goal *goal;
    size_t stride;         /* Floats for each key. */
    float *times, *values; /* The keys that are kept, and after them the one that is being tried. */
    size_t count;
} reducer;

static void propose(const reducer *r, size_t key) {
    r->times[r->count] = r->track->times[key];
    memcpy(r->values + r->count * r->stride, r->track->values + key * r->stride, r->stride * sizeof(float));
}

/* The error of going from the newest key straight to `key`. */
static double shortcut_error(const reducer *r, size_t key) {
    propose(r, key);
    sinew_track segment = *r->track;
    segment.key_count = 2;
    segment.times = r->times + r->count - 1;
    segment.values = r->values + (r->count - 1) * r->stride;
    double size = 0;
    const double error = segment.times[0] < segment.times[1]
                             ? snw_segment_error(&segment, r->track, r->goal, &size)
                             : INFINITY;
    return r->goal->kind == SNW_KIND_BOOL && error > 0 ? INFINITY : error;
}

double snw_reduce(const sinew_track *track, const snw_fit_goal *goal, snw_arena *arena, sinew_track *out) {
    reducer r = {.track = track, .goal = goal, .stride = snw_track_slots(track) * track->width};
    r.times = SNW_NEW(arena, float, track->key_count);
    r.values = SNW_NEW(arena, float, snw_track_float_count(track));
    if (!r.times || !r.values) {
        return INFINITY;
    }
    double worst = 0;
    propose(&r, 0);
    r.count++;
    for (size_t from = 0; from + 1 < track->key_count; r.count++) {
        size_t good = from + 1;
        size_t bad = track->key_count;
        double good_error = 0;
        while (good + 1 < bad) {
            const size_t doubled = good + (good - from) < bad ? good + (good - from) : bad - 1;
            const size_t key = bad == track->key_count ? doubled : good + (bad - good) / 2;
            const double error = shortcut_error(&r, key);
            *(error <= goal->tolerance ? &good : &bad) = key;
            good_error = error <= goal->tolerance ? error : good_error;
        }
        propose(&r, from = good);
        worst = snw_max(worst, good_error);
    }
    *out = *track;
    out->key_count = (uint32_t)r.count;
    out->times = r.times;
    out->values = r.values;
    return worst;
}
