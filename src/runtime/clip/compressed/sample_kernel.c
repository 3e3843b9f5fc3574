/* Samples a batch of characters that play one compressed clip. It finds their keys, a lane each, and decode.h
 * does the rest. */
#include "runtime/clip/compressed/decode.h"
#include "runtime/clip/constants_lanes.h"
#include "runtime/math/track.h"

#include <float.h>

/* A key, and when it and the next one are. */
typedef struct interval {
    lanes key, start, end;
} interval;

/* To the nearest whole number, below 2^22. */
SNW_INLINE lanes nearest(lanes v) {
    const lanes large = lanes_splat(0x1.8p23F);
    return lanes_sub(lanes_add(v, large), large);
}

SNW_INLINE void store_whole(int32_t *to, lanes v) {
    float numbers[LANES];
    lanes_store(numbers, v);
    for (size_t i = 0; i < LANES; i++) {
        to[i] = (int32_t)numbers[i];
    }
}

SNW_INLINE interval find_on_grid(const snw_stored_group *group, lanes time) {
    const lanes one = lanes_splat(1);
    const lanes rate = lanes_splat(group->rate);
    const lanes first = lanes_splat(group->first_frame);
    const lanes last = lanes_add(first, lanes_splat((float)group->last_key));
    lanes frame = nearest(lanes_min(lanes_max(lanes_mul(time, rate), first), last));
    frame = lanes_select(lanes_less(time, lanes_div(frame, rate)), lanes_max(lanes_sub(frame, one), first),
                         frame);
    return (interval){lanes_sub(frame, first), lanes_div(frame, rate),
                      lanes_div(lanes_add(frame, one), rate)};
}

/* Guesses that the keys are evenly spaced, and searches where that was wrong. */
SNW_INLINE interval find_in_times(const snw_stored_group *group, lanes time) {
    const float *times = group->times;
    const size_t last = group->last_key;
    const lanes position = lanes_mul(lanes_sub(time, lanes_splat(times[0])), lanes_splat(group->rate));
    int32_t keys[LANES];
    float found[4][LANES];
    store_whole(keys,
                lanes_min(lanes_max(position, lanes_splat(0)), lanes_splat((float)(group->last_key - 1))));
    for (size_t i = 0; i < LANES; i++) {
        found[0][i] = (float)keys[i];
        found[1][i] = LANE_FROM_MEMORY(times[keys[i]]);
        found[2][i] = LANE_FROM_MEMORY(times[keys[i] + 1]);
    }
    const lanes held = lanes_max(time, lanes_splat(times[0]));
    if (SNW_SELDOM(lanes_any(lanes_less(held, lanes_load(found[1]))) ||
                   !lanes_all(lanes_less(time, lanes_load(found[2]))))) {
        lanes_store(found[3], time);
        for (size_t i = 0; i < LANES; i++) {
            if (found[3][i] < found[1][i] || found[2][i] <= found[3][i]) {
                const size_t key = snw_key_at(times, 0, last, found[3][i]);
                found[0][i] = (float)(int32_t)key;
                found[1][i] = times[key];
                found[2][i] = times[key + (key < last)];
            }
        }
    }
    return (interval){lanes_load(found[0]), lanes_load(found[1]), lanes_load(found[2])};
}

/* Fills in LANES characters from the i-th. A time and its remainder have nearly a double's digits. */
SNW_INLINE void locate(const snw_stored_group *group, lanes time, lanes remainder, snw_group_batch *batch,
                       size_t i) {
    const lanes zero = lanes_splat(0);
    const lanes half = lanes_splat(0.5F);
    const lanes one = lanes_splat(1);
    const lanes none = lanes_splat(-1);
    const lanes last = lanes_splat((float)group->last_key);
    const interval at = group->times ? find_in_times(group, time) : find_on_grid(group, time);

    const lanes whole = lanes_splat(group->segment_length);
    const lanes middle = lanes_add(lanes_min(at.key, lanes_sub(last, one)), half);
    const lanes segment = nearest(lanes_sub(lanes_div(middle, whole), half));
    const lanes position = lanes_fnma(segment, whole, at.key);
    const lanes next = lanes_add(position, one);
    const lanes length = lanes_min(whole, lanes_fnma(segment, whole, last));
    store_whole(batch->segment + i, segment);
    store_whole(batch->records[0] + i,
                lanes_select(lanes_less(position, length), lanes_sub(position, one), none));
    store_whole(batch->records[1] + i, lanes_select(lanes_less(next, length), position, none));
    lanes_store(batch->along[0] + i, lanes_div(position, length));
    lanes_store(batch->along[1] + i, lanes_min(lanes_div(next, length), one));

    const lanes elapsed = lanes_add(lanes_sub(time, at.start), remainder);
    lanes u = lanes_min(lanes_max(lanes_div(elapsed, lanes_sub(at.end, at.start)), zero), one);
    const lanes moves = lanes_less(at.key, group->is_step ? zero : last);
    u = lanes_select(moves, u, zero);
    lanes4_store(batch->weights[0] + i, SNW_BATCH, short_arc_weight(u));
    lanes4_store(batch->weights[4] + i, SNW_BATCH, short_arc_weight(lanes_sub(one, u)));
}

SNW_INLINE lanes split_times(const sinew_clip_time *characters, size_t count, lanes *remainder) {
    const lanes time =
        lanes_split_doubles(&characters->seconds, count == 1 ? 0 : sizeof *characters, remainder);
    const lanes most = lanes_splat(FLT_MAX);
    *remainder = lanes_select(lanes_less(most, lanes_abs(time)), lanes_splat(0), *remainder);
    return lanes_max(lanes_min(time, most), lanes_splat(-FLT_MAX));
}

SNW_NOT_INLINE void write_constants(const sinew_clip *clip, sinew_pose *pose) {
    const snw_compressed *compressed = clip->keys;
    const float *next = compressed->constants;
    snw_constants_write(&clip->constants, pose);
    for (size_t i = 0; i < (size_t)compressed->constant_rotations + compressed->constant_floats; i++) {
        float *to = snw_pose_values(pose) + snw_compressed_offset(compressed, i);
        for (size_t c = 0; c < (i < compressed->constant_rotations ? 4U : 1U); c++) {
            to[c * SNW_ROW] = *next++;
        }
    }
}

/* Fills whole rows of `out`. */
SNW_INLINE void read_offsets(const snw_compressed *compressed, size_t first, size_t count, uint32_t *out) {
    size_t row = 0;
    do {
        if (SNW_SELDOM(compressed->has_long_offsets)) {
            memcpy(out + row, (const uint32_t *)compressed->offsets + first + row, SNW_ROW * sizeof *out);
            continue;
        }
        for (size_t lane = 0; lane < SNW_ROW; lane++) {
            out[row + lane] = ((const uint16_t *)compressed->offsets)[first + row + lane];
        }
    } while ((row += SNW_ROW) < count);
}

SNW_INLINE void sample_batch(const sinew_clip_time *characters, sinew_pose *const *poses, size_t count,
                             snw_idle_blocks idle) {
    const sinew_clip *clip = characters->clip;
    const snw_compressed *compressed = clip->keys;
    snw_group_batch batch;
    batch.idle = idle;
    for (size_t i = 0; i < count; i++) {
        if (poses[i]->constants != clip->constants.hash) {
            write_constants(clip, poses[i]);
        }
        batch.values[i] = snw_pose_values(poses[i]);
    }
    size_t first = (size_t)compressed->constant_rotations + compressed->constant_floats;
    for (size_t g = 0; g < compressed->group_count; g++) {
        const snw_stored_group *group = &compressed->groups[g];
        for (size_t i = 0; i < count; i += LANES) {
            lanes remainder;
            const lanes time = split_times(characters + i, count, &remainder);
            locate(group, time, remainder, &batch, i);
        }
        const size_t value_count = (size_t)group->rotation_count + group->float_count;
        uint32_t offsets[SNW_MOST_COMPONENTS];
        read_offsets(compressed, first, value_count, offsets);
        first += value_count;
        if (count == 1) {
            decode_group(group, offsets, &batch, 1);
        } else {
            SNW_DISPATCH_WIDE(clip->rig->simd, snw_decode_batch)(group, offsets, &batch);
        }
    }
}

SNW_NOT_INLINE void sample_one(const sinew_clip_time *character, sinew_pose *const *pose) {
    sample_batch(character, pose, 1, 0);
}

void SNW_KERNEL(snw_sample_compressed)(const sinew_clip_time *characters, sinew_pose *const *poses,
                                       size_t count, snw_idle_blocks idle, bool prefetch) {
    (void)prefetch;
    if (count >= SNW_SMALLEST_BATCH) {
        snw_filled_batch filled;
        if (count < SNW_BATCH) {
            snw_fill_batch(characters, poses, count, &filled);
            characters = filled.characters;
            poses = filled.poses;
        }
        sample_batch(characters, poses, SNW_BATCH, idle);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        sample_one(characters + i, poses + i);
    }
}
