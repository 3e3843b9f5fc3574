/* Samples a batch of characters that play one clip, from the records that layout.h describes. The characters
 * search for their keys together, so that their waits overlap. */
#include "runtime/base/values.h"
#include "runtime/clip/exact/layout.h"
#include "runtime/math/slerp_lanes.h"

/* The characters, and where each stands in one group. */
typedef struct batch {
    float time[SNW_BATCH], time_remainder[SNW_BATCH]; /* Their sum has nearly a double's digits. */
    const float *keys[SNW_BATCH], *next_keys[SNW_BATCH];
    _Alignas(32) float terms[8][SNW_BATCH];
} batch;

/* One of them. */
typedef struct cursor {
    const float *key, *next_key;
    /* LINEAR: short_arc_weight of u, and of 1 - u. CUBICSPLINE: `to` starts with the Hermite basis. */
    lanes4 to, from;
} cursor;

/* From 0 at a key to 1 at the next; 0 before the first key, and after the last, whose span is infinite. */
SNW_INLINE lanes fraction(lanes time, lanes remainder, lanes start, lanes span) {
    return lanes_max(lanes_div(lanes_add(lanes_sub(time, start), remainder), span), lanes_splat(0));
}

/* Written on differences, so that a value that holds, and one on its key, keep their bits. A cubic's value
 * and out-tangent are `stride` and twice `stride` floats after its in-tangent. */
SNW_INLINE lanes interpolate_floats(const cursor *at, size_t offset, size_t stride,
                                    sinew_interpolation mode) {
    const float *key = at->key + offset;
    const float *next = at->next_key + offset;
    if (mode == SINEW_INTERPOLATION_STEP) {
        return lanes_load(key);
    }
    if (mode == SINEW_INTERPOLATION_LINEAR) {
        return lanes_fma(lanes_sub(lanes_load(next), lanes_load(key)), at->to.x, lanes_load(key));
    }
    const lanes from = lanes_load(key + stride);
    const lanes bend =
        lanes_fma(lanes_load(key + 2 * stride), at->to.y, lanes_mul(lanes_load(next), at->to.z));
    return lanes_add(from, lanes_fma(lanes_sub(lanes_load(next + stride), from), at->to.x, bend));
}

SNW_INLINE lanes4 interpolate_rotations(const cursor *at, size_t lane, size_t width, sinew_interpolation mode,
                                        snw_run_kind kind) {
    if (mode == SINEW_INTERPOLATION_LINEAR) {
        const lanes4 from = lanes4_load(at->key + lane, width);
        const lanes4 to = lanes4_load(at->next_key + lane, width);
        return kind == SNW_RUN_WIDE_ROTATIONS
                   ? slerp_wide(from, to, at->to.x)
                   : slerp_short(from, to, at->from, at->to, kind == SNW_RUN_FLIPPING_ROTATIONS);
    }
    const lanes4 q = {interpolate_floats(at, lane, 4 * width, mode),
                      interpolate_floats(at, lane + width, 4 * width, mode),
                      interpolate_floats(at, lane + 2 * width, 4 * width, mode),
                      interpolate_floats(at, lane + 3 * width, 4 * width, mode)};
    return mode == SINEW_INTERPOLATION_STEP ? q : lanes4_normalise(q);
}

/* The run at the cursor, into rows at `to`. The cursor moves on to the next run. */
SNW_INLINE void interpolate(cursor *at, size_t width, float *to, sinew_interpolation mode,
                            snw_run_kind kind) {
    for (size_t lane = 0; lane < (LANES == SNW_ROW ? 1 : width); lane += LANES) {
        if (kind == SNW_RUN_FLOATS) {
            lanes_store(to + lane, interpolate_floats(at, lane, width, mode));
        } else {
            lanes4_store(to + lane, SNW_ROW, interpolate_rotations(at, lane, width, mode, kind));
        }
    }
    at->key += width * snw_run_rows(kind, mode);
    at->next_key += width * snw_run_rows(kind, mode);
}

/* Returns the scatters of the next run. */
SNW_INLINE const snw_scatter *sample_run(cursor *at, const snw_run *run, const snw_scatter *scatter,
                                         float *values, sinew_interpolation mode, snw_run_kind kind) {
    if (!run->scatter_count) {
        interpolate(at, SNW_ROW, values + scatter->offset, mode, kind);
        return scatter + 1;
    }
    lanes sampled[4 * SNW_ROW / LANES];
    const snw_scatter *end = scatter + run->scatter_count;
    interpolate(at, run->width, (float *)sampled, mode, kind);
    do {
        float *to = values + scatter->offset;
        rows_scatter(to, scatter->others ? scatter->others : to, sampled, kind == SNW_RUN_FLOATS ? 1 : 4,
                     scatter->from);
    } while (++scatter < end);
    return end;
}

/* Finds each character's key, and then the terms for all of them at once, a lane each. */
SNW_INLINE void locate(const snw_group *group, batch *all, size_t count, sinew_interpolation mode) {
    const snw_timeline timeline = group->timeline;
    size_t buckets[SNW_BATCH];
    float starts[SNW_BATCH];
    float ends[SNW_BATCH];
    for (size_t i = 0; i < count; i++) {
        buckets[i] = snw_timeline_bucket(&timeline, all->time[i]);
    }
    for (size_t i = 0; i < count; i++) {
        const size_t key = snw_timeline_key(&timeline, buckets[i], all->time[i]);
        all->keys[i] = group->records + key * group->record_floats;
        all->next_keys[i] = all->keys[i] + (key < timeline.last_key ? group->record_floats : 0);
        starts[i] = timeline.times[key];
        ends[i] = timeline.times[key + 1];
    }
    for (size_t i = 0; mode != SINEW_INTERPOLATION_STEP && i < count; i += LANES) {
#define LOAD(array) (count == 1 ? lanes_splat((array)[0]) : lanes_load((array) + i))
        const lanes one = lanes_splat(1);
        const lanes span = lanes_sub(LOAD(ends), LOAD(starts));
        const lanes u = fraction(LOAD(all->time), LOAD(all->time_remainder), LOAD(starts), span);
#undef LOAD
        const lanes v = lanes_sub(one, u);
        if (mode == SINEW_INTERPOLATION_LINEAR) {
            lanes4_store(all->terms[0] + i, SNW_BATCH, short_arc_weight(u));
            lanes4_store(all->terms[4] + i, SNW_BATCH, short_arc_weight(v));
        } else {
            const lanes bulge = lanes_mul(lanes_mul(u, v), lanes_min(span, lanes_splat(FLT_MAX)));
            lanes4_store(all->terms[0] + i, SNW_BATCH,
                         (lanes4){lanes_mul(lanes_mul(u, u), lanes_fma(lanes_splat(2), v, one)),
                                  lanes_mul(bulge, v), lanes_mul(bulge, lanes_sub(lanes_splat(0), u)), u});
        }
    }
}

SNW_INLINE lanes4 splat_terms(const batch *all, size_t first, size_t i) {
    return (lanes4){lanes_splat(all->terms[first][i]), lanes_splat(all->terms[first + 1][i]),
                    lanes_splat(all->terms[first + 2][i]), lanes_splat(all->terms[first + 3][i])};
}

SNW_INLINE void sample_group(const snw_group *group, batch *all, sinew_pose *const *poses, size_t count,
                             sinew_interpolation mode) {
    locate(group, all, count, mode);
    const snw_run *end = group->runs + group->run_count;
    for (size_t i = 0; i < count; i++) {
        cursor at = {.key = all->keys[i], .next_key = all->next_keys[i]};
        if (mode != SINEW_INTERPOLATION_STEP) {
            at.to = splat_terms(all, 0, i);
        }
        if (mode == SINEW_INTERPOLATION_LINEAR) {
            at.from = splat_terms(all, 4, i);
        }
        float *values = snw_pose_values(poses[i]);
        const snw_scatter *scatter = group->scatters;
        for (const snw_run *run = group->runs; run < end; run++) {
            if (run->kind == SNW_RUN_ROTATIONS) {
                scatter = sample_run(&at, run, scatter, values, mode, SNW_RUN_ROTATIONS);
            } else if (run->kind == SNW_RUN_FLOATS || mode != SINEW_INTERPOLATION_LINEAR) {
                scatter = sample_run(&at, run, scatter, values, mode, SNW_RUN_FLOATS);
            } else if (run->kind == SNW_RUN_FLIPPING_ROTATIONS) {
                scatter = sample_run(&at, run, scatter, values, mode, SNW_RUN_FLIPPING_ROTATIONS);
            } else {
                scatter = sample_run(&at, run, scatter, values, mode, SNW_RUN_WIDE_ROTATIONS);
            }
        }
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

SNW_INLINE void sample_batch(const sinew_clip_time *characters, sinew_pose *const *poses, size_t count) {
    const sinew_clip *clip = characters->clip;
    const snw_exact *exact = clip->keys;
    batch all;
    for (size_t i = 0; i < count; i++) {
        const double seconds = snw_within_floats(characters[i].seconds);
        all.time[i] = (float)seconds;
        all.time_remainder[i] = (float)(seconds - all.time[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (poses[i]->constants != clip->constants.hash) {
            snw_constants_write(&clip->constants, poses[i]);
        }
    }
    for (const snw_group *group = exact->groups; group < exact->groups + exact->group_count; group++) {
        if (group->mode == SINEW_INTERPOLATION_LINEAR) {
            sample_group(group, &all, poses, count, SINEW_INTERPOLATION_LINEAR);
        } else if (group->mode == SINEW_INTERPOLATION_STEP) {
            sample_group(group, &all, poses, count, SINEW_INTERPOLATION_STEP);
        } else {
            sample_group(group, &all, poses, count, SINEW_INTERPOLATION_CUBICSPLINE);
        }
    }
    for (size_t i = 0; exact->lone_count && i < count; i++) {
        sample_lone_rotations(exact->groups + exact->group_count, exact->lone_count,
                              snw_within_floats(characters[i].seconds), snw_pose_values(poses[i]));
    }
    for (size_t i = 0; exact->precise_count && i < count; i++) {
        sample_precisely(exact, snw_within_floats(characters[i].seconds), snw_pose_values(poses[i]));
    }
}

/* With a constant count, the loops over characters unroll or vanish. */
static void sample_one(const sinew_clip_time *character, sinew_pose *const *pose) {
    sample_batch(character, pose, 1);
}

static void sample_full_batch(const sinew_clip_time *characters, sinew_pose *const *poses) {
    sample_batch(characters, poses, SNW_BATCH);
}

void SNW_KERNEL(snw_sample_exact)(const sinew_clip_time *characters, sinew_pose *const *poses, size_t count,
                                  bool prefetch) {
    if (count == SNW_BATCH) {
        for (size_t i = 0; prefetch && i < SNW_BATCH; i++) {
            prefetch_pose(characters->clip->keys, poses[SNW_BATCH + i]);
        }
        sample_full_batch(characters, poses);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        sample_one(characters + i, poses + i);
    }
}
