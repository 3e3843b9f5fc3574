#include "runtime/clip/timeline.h"

#include <math.h>

bool snw_timeline_build(snw_timeline *timeline, const float *times, uint32_t count, snw_arena *arena) {
    const uint32_t most = 1U << 24; /* A float counts exactly this far. */
    const uint32_t bucket_count = count < most / 2 ? 2 * count : most;
    uint32_t *buckets = SNW_NEW(arena, uint32_t, (size_t)bucket_count + 1);
    if (!buckets) {
        return false;
    }
    const double span = (double)times[count - 1] - times[0];
    *timeline = (snw_timeline){.times = times,
                               .buckets = buckets,
                               .first = times[0],
                               .buckets_per_second = span > 1e-30 ? (float)(bucket_count / span) : 0,
                               .last_bucket = (float)(bucket_count - 1),
                               .last_key = count - 1};
    uint32_t key = 0;
    for (size_t bucket = 0; bucket <= bucket_count; bucket++) {
        while (key + 1 < count && snw_timeline_bucket(timeline, times[key + 1]) < bucket) {
            key++;
        }
        buckets[bucket] = key;
    }
    return true;
}
