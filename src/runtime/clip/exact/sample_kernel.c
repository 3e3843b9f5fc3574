/* Samples a batch of characters that play one clip, from the records that layout.h describes. The characters
 * search for their keys together, so that their waits overlap. */
#include "runtime/base/values.h"
#include "runtime/clip/constants_lanes.h"
#include "runtime/clip/exact/runs.h"

/* The two parts of a character's time, whose sum has nearly a double's digits. */
typedef struct batch_times {
    _Alignas(32) float time[SNW_BATCH];
    float remainder[SNW_BATCH];
} batch_times;

/* From 0 at a key to 1 at the next; 0 before the first key, and after the last, whose span is infinite. */
SNW_INLINE lanes fraction(lanes time, lanes remainder, lanes start, lanes span) {
    return lanes_max(lanes_div(lanes_add(lanes_sub(time, start), remainder), span), lanes_splat(0));
}

SNW_INLINE void set_key(const snw_group *group, snw_batch *batch, size_t i, size_t key) {
    const float *record = group->records + key * group->record_floats;
    batch->next_keys[i] = record + (key < group->timeline.last_key ? group->record_floats : 0);
    batch->keys[i] = record;
}

/* The terms for the characters from i on, whose intervals run from `start` to `end`. */
SNW_INLINE void set_terms(snw_batch *batch, size_t i, lanes time, lanes remainder, lanes start, lanes end,
                          sinew_interpolation mode) {
    const lanes one = lanes_splat(1);
    const lanes span = lanes_sub(end, start);
    const lanes u = fraction(time, remainder, start, span);
    const lanes v = lanes_sub(one, u);
    if (mode == SINEW_INTERPOLATION_LINEAR) {
        lanes4_store(batch->terms[0] + i, SNW_BATCH, short_arc_weight(u));
        lanes4_store(batch->terms[4] + i, SNW_BATCH, short_arc_weight(v));
    } else if (mode == SINEW_INTERPOLATION_CUBICSPLINE) {
        const lanes bulge = lanes_mul(lanes_mul(u, v), lanes_min(span, lanes_splat(FLT_MAX)));
        lanes4_store(batch->terms[0] + i, SNW_BATCH,
                     (lanes4){lanes_mul(lanes_mul(u, u), lanes_fma(lanes_splat(2), v, one)),
                              lanes_mul(bulge, v), lanes_mul(bulge, lanes_sub(lanes_splat(0), u)), u});
    }
}

SNW_INLINE float *with_constants(const sinew_clip *clip, sinew_pose *pose) {
    if (pose->constants != clip->constants.hash) {
        snw_constants_write(&clip->constants, pose);
    }
    return snw_pose_values(pose);
}

SNW_INLINE void sample_group(const sinew_clip *clip, const snw_group *group, float time, float remainder,
                             sinew_pose *pose, sinew_interpolation mode) {
    const snw_timeline *timeline = &group->timeline;
    const size_t key = snw_timeline_key(timeline, snw_timeline_bucket(timeline, time), time);
    snw_batch batch;
    set_key(group, &batch, 0, key);
    set_terms(&batch, 0, lanes_splat(time), lanes_splat(remainder), lanes_splat(timeline->times[key]),
              lanes_splat(timeline->times[key + 1]), mode);
    batch.values[0] = with_constants(clip, pose); /* This fills the wait for the terms. */
    sample_runs(group, &batch, 1, mode);
}

/* Sets the keys of LANES characters, and gives the times of those keys and the next as x and y. Without
 * `searches`, it takes each bucket for a key. */
SNW_INLINE lanes4 set_keys(const snw_group *group, const float *buckets, const float *time, bool searches,
                           snw_batch *batch, size_t first) {
    const float *key_times[LANES];
    SNW_UNROLL_FULLY
    for (size_t i = 0; i < LANES; i++) {
        const size_t bucket = (size_t)(ptrdiff_t)buckets[i];
        const size_t key = searches ? snw_timeline_key(&group->timeline, bucket, time[i]) : bucket;
        set_key(group, batch, first + i, key);
        key_times[i] = group->timeline.times + key;
    }
    return lanes4_gather(key_times, 0);
}

/* Finds the keys and the terms of a full batch, with a lane for each character. */
SNW_INLINE void locate(const snw_group *shared, const batch_times *times, snw_batch *batch) {
    const snw_group group = *shared; /* No store to the batch can change a copy. */
    const snw_timeline *timeline = &group.timeline;
    for (size_t i = 0; i < SNW_BATCH; i += LANES) {
        const lanes time = lanes_load(times->time + i);
        const lanes first = lanes_splat(timeline->first);
        const lanes position = lanes_mul(lanes_sub(time, first), lanes_splat(timeline->buckets_per_second));
        float buckets[LANES];
        lanes_store(buckets,
                    lanes_min(lanes_max(position, lanes_splat(0)), lanes_splat(timeline->last_bucket)));
        lanes4 interval;
        bool searches = timeline->buckets != NULL;
        if (!searches) {
            interval = set_keys(&group, buckets, times->time + i, false, batch, i);
            searches = lanes_any(lanes_less(lanes_max(time, first), interval.x)) ||
                       !lanes_all(lanes_less(time, interval.y));
        }
        if (searches) {
            interval = set_keys(&group, buckets, times->time + i, true, batch, i);
        }
        set_terms(batch, i, time, lanes_load(times->remainder + i), interval.x, interval.y, group.mode);
    }
}

/* Rotations that each have a timeline to themselves fill the lanes with a group each. */
static void sample_lone_rotations(const snw_group *groups, size_t count, double seconds, float *values) {
    enum {
        MOST = 4 * SNW_ROW
    };
    for (size_t first = 0; first < count; first += MOST, groups += MOST) {
        const size_t used = count - first < MOST ? count - first : MOST;
        size_t found[MOST];
        const float *keys[MOST];
        const float *next_keys[MOST];
        float starts[MOST];
        float spans[MOST];
        for (size_t i = 0; i < used; i++) {
            found[i] = snw_timeline_bucket(&groups[i].timeline, (float)seconds);
        }
        for (size_t i = 0; i < used; i++) {
            found[i] = snw_timeline_key(&groups[i].timeline, found[i], (float)seconds);
        }
        for (size_t i = 0; i < used; i++) {
            starts[i] = groups[i].timeline.times[found[i]];
            spans[i] = groups[i].timeline.times[found[i] + 1] - starts[i];
            keys[i] = groups[i].records + 4 * found[i];
            next_keys[i] = keys[i] + (found[i] < groups[i].timeline.last_key ? 4 : 0);
        }
        for (size_t i = used; i % LANES; i++) {
            starts[i] = 0;
            spans[i] = INFINITY;
            keys[i] = next_keys[i] = groups->records;
        }
        float sampled[4][MOST];
        for (size_t i = 0; i < used; i += LANES) {
            const lanes u =
                fraction(lanes_splat((float)seconds), lanes_splat((float)(seconds - (float)seconds)),
                         lanes_load(starts + i), lanes_load(spans + i));
            lanes4_store((float *)sampled + i, MOST,
                         slerp_wide(lanes4_gather(keys + i, 0), lanes4_gather(next_keys + i, 0), u));
        }
        for (size_t i = 0; i < used; i++) {
            for (size_t row = 0; row < 4; row++) {
                memcpy(values + groups[i].first_offset + row * SNW_ROW, &sampled[row][i], sizeof(float));
            }
        }
    }
}

static void sample_precisely(const snw_exact *exact, double seconds, float *values) {
    for (const snw_precise *precise = exact->precise; precise < exact->precise + exact->precise_count;
         precise++) {
        const size_t count = precise->type == SINEW_VALUE_ROTATION ? 4 : 1;
        double value[4];
        snw_track_sample(precise->track, precise->type, seconds, precise->component, count, value);
        for (size_t c = 0; c < count; c++) {
            values[precise->offset + c * SNW_ROW] = (float)snw_within_floats(value[c]);
        }
    }
}

/* Asks for the rows that the clip writes in a pose. */
static void prefetch_pose(const snw_exact *exact, sinew_pose *pose) {
    SNW_WILL_WRITE(pose);
    for (const snw_group *group = exact->groups; group < exact->groups + exact->group_count; group++) {
        const snw_scatter *scatter = group->scatters;
        for (const snw_run *run = group->runs; run < group->runs + group->run_count; run++) {
            for (const snw_scatter *end = scatter + (run->scatter_count ? run->scatter_count : 1);
                 scatter < end; scatter++) {
                SNW_WILL_WRITE(snw_pose_values(pose) + scatter->offset);
                SNW_WILL_WRITE(snw_pose_values(pose) + scatter->offset +
                               (run->kind == SNW_RUN_FLOATS ? 0 : 2 * SNW_ROW));
            }
        }
    }
}

SNW_INLINE void sample_ungrouped(const snw_exact *exact, double seconds, float *values) {
    if (exact->lone_count) {
        sample_lone_rotations(exact->groups + exact->group_count, exact->lone_count, seconds, values);
    }
    if (exact->precise_count) {
        sample_precisely(exact, seconds, values);
    }
}

SNW_NOT_INLINE void sample_one(const sinew_clip_time *character, sinew_pose *pose) {
    const sinew_clip *clip = character->clip;
    const snw_exact *exact = clip->keys;
    const double seconds = snw_within_floats(character->seconds);
    const float time = (float)seconds;
    const float remainder = (float)(seconds - time);
    for (const snw_group *group = exact->groups; group < exact->groups + exact->group_count; group++) {
        if (group->mode == SINEW_INTERPOLATION_LINEAR) {
            sample_group(clip, group, time, remainder, pose, SINEW_INTERPOLATION_LINEAR);
        } else if (group->mode == SINEW_INTERPOLATION_STEP) {
            sample_group(clip, group, time, remainder, pose, SINEW_INTERPOLATION_STEP);
        } else {
            sample_group(clip, group, time, remainder, pose, SINEW_INTERPOLATION_CUBICSPLINE);
        }
    }
    sample_ungrouped(exact, seconds, with_constants(clip, pose));
}

SNW_INLINE void split_times(const sinew_clip_time *characters, batch_times *times) {
    for (size_t i = 0; i < SNW_BATCH; i += LANES) {
        const lanes most = lanes_splat(FLT_MAX);
        lanes remainder;
        const lanes time = lanes_split_doubles(&characters[i].seconds, sizeof *characters, &remainder);
        lanes_store(times->time + i, lanes_max(lanes_min(time, most), lanes_splat(-FLT_MAX)));
        lanes_store(times->remainder + i,
                    lanes_select(lanes_less(most, lanes_abs(time)), lanes_splat(0), remainder));
    }
}

SNW_NOT_INLINE void sample_full_batch(const sinew_clip_time *characters, sinew_pose *const *poses,
                                      size_t count, snw_idle_blocks idle) {
    const sinew_clip *clip = characters->clip;
    const snw_exact *exact = clip->keys;
    batch_times times;
    split_times(characters, &times);
    snw_batch batch;
    batch.count = count;
    batch.idle = idle;
    for (size_t i = 0; i < SNW_BATCH; i++) {
        batch.values[i] = with_constants(clip, poses[i]);
    }
    snw_sample_runs_kernel *sample = SNW_DISPATCH_WIDE(clip->rig->simd, snw_sample_runs);
    for (const snw_group *group = exact->groups; group < exact->groups + exact->group_count; group++) {
        locate(group, &times, &batch);
        sample(group, &batch);
    }
    for (size_t i = 0; (exact->lone_count || exact->precise_count) && i < count; i++) {
        sample_ungrouped(exact, snw_within_floats(characters[i].seconds), batch.values[i]);
    }
}

SNW_NOT_INLINE void sample_several(const sinew_clip_time *characters, sinew_pose *const *poses, size_t count,
                                   snw_idle_blocks idle, bool prefetch) {
    for (size_t i = 0; prefetch && count == SNW_BATCH && i < SNW_BATCH; i++) {
        prefetch_pose(characters->clip->keys, poses[SNW_BATCH + i]);
    }
    if (count >= SNW_SMALLEST_BATCH) {
        snw_filled_batch filled;
        snw_fill_batch(characters, poses, count, &filled);
        sample_full_batch(filled.characters, filled.poses, count, idle);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        sample_one(characters + i, poses[i]);
    }
}

/* The usual cases are one jump away. */
void SNW_KERNEL(snw_sample_exact)(const sinew_clip_time *characters, sinew_pose *const *poses, size_t count,
                                  snw_idle_blocks idle, bool prefetch) {
    if (count == 1) {
        sample_one(characters, *poses);
    } else if (count == SNW_BATCH && !prefetch) {
        sample_full_batch(characters, poses, count, idle);
    } else {
        sample_several(characters, poses, count, idle, prefetch);
    }
}
