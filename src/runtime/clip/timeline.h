/* Finds the key for a time with no cursor. The timeline is cut into equal buckets. With evenly spaced keys a
 * bucket's number is its key, give or take rounding. Otherwise a table has the key at the start of each.
 * A search is a long chain of waits, so it comes in two steps, which many searches take together. */
#ifndef SNW_CLIP_TIMELINE_H
#define SNW_CLIP_TIMELINE_H

#include "runtime/base/arena.h"
#include "runtime/base/dispatch.h"
#include "runtime/math/track.h"

#include <float.h>

typedef struct snw_timeline {
    const float *times; /* Followed by infinity, so that the last key has an end; and by two more floats. */
    const uint32_t *buckets; /* Followed by the last key. NULL for evenly spaced keys. */
    float first;
    float buckets_per_second;
    float last_bucket;
    uint32_t last_key;
} snw_timeline;

/* `times` is kept, and has its infinity already. False if the arena failed. */
bool snw_timeline_build(snw_timeline *timeline, const float *times, uint32_t count, snw_arena *arena);

/* Never falls as `time` rises, which is all that the table relies on. */
SNW_INLINE uint32_t snw_timeline_bucket(const snw_timeline *timeline, float time) {
    float bucket = (time - timeline->first) * timeline->buckets_per_second;
    bucket = bucket > 0 ? bucket : 0;
    return (uint32_t)(int32_t)(bucket < timeline->last_bucket ? bucket : timeline->last_bucket);
}

/* The key that is current at `time`, whose bucket that is. */
SNW_INLINE size_t snw_timeline_key(const snw_timeline *timeline, size_t bucket, float time) {
    const float *times = timeline->times;
    if (!timeline->buckets) {
        /* With branches, the processor goes on before it has compared. */
        if (SNW_SELDOM(times[bucket + 1] <= time)) {
            return bucket + 1;
        }
        return SNW_SELDOM(time < times[bucket] && bucket) ? bucket - 1 : bucket;
    }
    size_t key = timeline->buckets[bucket];
    key += times[key + 1] <= time;
    return times[key + 1] <= time ? snw_key_at(times, key, timeline->buckets[bucket + 1], time) : key;
}

#endif
