#include "runtime/clip/timeline.h"

#include <math.h>

static snw_timeline with_buckets(const float *times, uint32_t count, uint32_t spanned, uint32_t last_bucket) {
    const double span = (double)times[count - 1] - times[0];
    return (snw_timeline){.times = times,
                          .first = times[0],
                          .buckets_per_second = span > 1e-30 ? (float)(spanned / span) : 0,
                          .last_bucket = (float)last_bucket,
                          .last_key = count - 1};
}

/* Whether each key is so near the start of its own bucket that a time's bucket is nearly always its key, and
 * is never more than one off. */
static bool is_even(const snw_timeline *timeline) {
    for (uint32_t key = 0; key <= timeline->last_key; key++) {
        const float position = (timeline->times[key] - timeline->first) * timeline->buckets_per_second;
        if (!(fabsf(position - (float)key) < 0.005F)) {
            return false;
        }
    }
    return true;
}

bool snw_timeline_build(snw_timeline *timeline, const float *times, uint32_t count, snw_arena *arena) {
    const uint32_t most = 1U << 24; /* A float counts exactly this far. */
    *timeline = with_buckets(times, count, count - 1, count - 1);
    if (count < most && is_even(timeline)) {
        return true;
    }
    const uint32_t bucket_count = count < most / 2 ? 2 * count : most;
    uint32_t *buckets = SNW_NEW(arena, uint32_t, (size_t)bucket_count + 1);
    if (!buckets) {
        return false;
    }
    *timeline = with_buckets(times, count, bucket_count, bucket_count - 1);
    timeline->buckets = buckets;
    uint32_t key = 0;
    for (size_t bucket = 0; bucket <= bucket_count; bucket++) {
        while (key + 1 < count && snw_timeline_bucket(timeline, times[key + 1]) < bucket) {
            key++;
        }
        buckets[bucket] = key;
    }
    return true;
}
