/* Samples clips into poses, from the records that clip/layout.h describes. */
#include "base/lanes.h"
#include "base/values.h"
#include "clip/clip.h"

#include <string.h>

/* Where a group stands: in the record of its key, with the weights that the time gives. */
typedef struct cursor {
    const float *run;
    size_t to_next; /* The floats from there to the same place in the next key's record. */
    lanes u, u_square;
    lanes ease, leaving, arriving; /* The Hermite basis. */
} cursor;

SNW_INLINE cursor start(const snw_group *group, snw_moment moment, sinew_interpolation mode) {
    const lanes u = lanes_splat(moment.u);
    cursor at = {.run = group->records + (size_t)moment.key * group->record_floats,
                 .to_next = moment.key < group->timeline.last_key ? group->record_floats : 0,
                 .u = u,
                 .u_square = lanes_mul(u, u)};
    if (mode == SINEW_INTERPOLATION_CUBICSPLINE) {
        const lanes past_end = lanes_sub(u, lanes_splat(1));
        at.ease = lanes_mul(at.u_square, lanes_fnma(lanes_splat(2), u, lanes_splat(3)));
        at.leaving = lanes_mul(lanes_mul(u, past_end), past_end);
        at.arriving = lanes_mul(at.u_square, past_end);
    }
    return at;
}

/* Written on differences, so that a value that holds, and one on its key, keep their bits.
 * The tangents are `stride` and twice `stride` floats after the value. */
SNW_INLINE lanes mix_floats(const cursor *at, const float *key, size_t stride, sinew_interpolation mode) {
    const lanes from = lanes_load(key);
    if (mode == SINEW_INTERPOLATION_STEP) {
        return from;
    }
    const lanes change = lanes_sub(lanes_load(key + at->to_next), from);
    if (mode == SINEW_INTERPOLATION_LINEAR) {
        return lanes_fma(change, at->u, from);
    }
    const lanes bend = lanes_fma(lanes_load(key + stride), at->leaving,
                                 lanes_mul(lanes_load(key + 2 * stride), at->arriving));
    return lanes_add(from, lanes_fma(change, at->ease, bend));
}

/* With w the arc's angle, the next key's weight is sin(uw) / sin w, and this key's is cos(uw) less cos w
 * times that. The shorter arc is never over pi/2, so one formula is exact for every angle. */
SNW_INLINE lanes4 slerp(const cursor *at, const float *key, size_t stride) {
    const lanes z = lanes_mul(lanes_load(key + 4 * stride), at->u_square);
    const lanes cosine = lanes_cos_of_root(z);
    const lanes sinc = lanes_sinc_of_root(z);
    const lanes to = lanes_mul(sinc, lanes_mul(lanes_load(key + 5 * stride), at->u));
    const lanes from = lanes_fnma(lanes_load(key + 6 * stride), to, cosine);
    return lanes4_add_scaled(lanes4_scale(lanes4_load(key + at->to_next, stride), to),
                             lanes4_load(key, stride), from);
}

SNW_INLINE lanes4 mix_rotations(const cursor *at, const float *key, size_t stride, sinew_interpolation mode) {
    if (mode == SINEW_INTERPOLATION_LINEAR) {
        return slerp(at, key, stride);
    }
    const lanes4 q = {mix_floats(at, key, 4 * stride, mode), mix_floats(at, key + stride, 4 * stride, mode),
                      mix_floats(at, key + 2 * stride, 4 * stride, mode),
                      mix_floats(at, key + 3 * stride, 4 * stride, mode)};
    return mode == SINEW_INTERPOLATION_STEP ? q : lanes4_normalise(q);
}

/* Mixes the first `width` lanes of the cursor's run into rows at `to`, and moves on to the next run. */
SNW_INLINE void mix_run(cursor *at, size_t width, float *to, sinew_interpolation mode, bool is_rotation) {
    for (size_t lane = 0; lane < (LANES == SNW_ROW ? 1 : width); lane += LANES) {
        if (is_rotation) {
            lanes4_store(to + lane, SNW_ROW, mix_rotations(at, at->run + lane, width, mode));
        } else {
            lanes_store(to + lane, mix_floats(at, at->run + lane, width, mode));
        }
    }
    at->run += width * snw_run_rows(mode, is_rotation);
}

SNW_INLINE const uint32_t *mix_dense(cursor *at, const uint32_t *offsets, size_t count, float *values,
                                     sinew_interpolation mode, bool is_rotation) {
    for (const uint32_t *end = offsets + count; offsets < end; offsets++) {
        mix_run(at, SNW_ROW, values + *offsets, mode, is_rotation);
    }
    return offsets;
}

SNW_INLINE const uint32_t *mix_loose(cursor *at, const uint32_t *offsets, size_t count, float *values,
                                     sinew_interpolation mode, bool is_rotation) {
    while (count) {
        const size_t width = count < SNW_ROW ? count : SNW_ROW;
        _Alignas(32) float mixed[4 * SNW_ROW];
        mix_run(at, width, mixed, mode, is_rotation);
        for (size_t lane = 0; lane < width; lane++) {
            float *to = values + *offsets++;
            for (size_t row = 0; row < (is_rotation ? 4 : 1); row++) {
                to[row * SNW_ROW] = mixed[row * SNW_ROW + lane];
            }
        }
        count -= width;
    }
    return offsets;
}

SNW_INLINE void mix_group(const snw_group *group, snw_moment moment, float *values,
                          sinew_interpolation mode) {
    cursor at = start(group, moment, mode);
    const uint32_t *offsets =
        mix_dense(&at, group->offsets, group->counts[SNW_DENSE_ROTATIONS], values, mode, true);
    offsets = mix_dense(&at, offsets, group->counts[SNW_DENSE_FLOATS], values, mode, false);
    offsets = mix_loose(&at, offsets, group->counts[SNW_LOOSE_ROTATIONS], values, mode, true);
    mix_loose(&at, offsets, group->counts[SNW_LOOSE_FLOATS], values, mode, false);
}

static void write_constants(const sinew_clip *clip, sinew_pose *pose) {
    float *values = snw_pose_values(pose);
    memcpy(values, clip->rig->rest, clip->rig->pose_size * sizeof(float));
    for (uint32_t i = 0; i < clip->layout.patch_count; i++) {
        const snw_patch *patch = &clip->layout.patches[i];
        memcpy(values + patch->offset, patch->values, sizeof patch->values);
    }
    pose->constants = clip->layout.constants;
}

static void sample_precisely(const snw_layout *layout, double seconds, float *values) {
    for (uint32_t i = 0; i < layout->precise_count; i++) {
        const snw_precise *precise = &layout->precise[i];
        const size_t count = precise->type == SINEW_VALUE_ROTATION ? 4 : 1;
        double value[4];
        snw_track_sample(precise->track, precise->type, seconds, precise->component, count, value);
        for (size_t c = 0; c < count; c++) {
            values[precise->offset + c * SNW_ROW] = (float)snw_within_floats(value[c]);
        }
    }
}

void SNW_KERNEL(snw_sample)(const sinew_clip_time *characters, sinew_pose *const *poses, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const snw_layout *layout = &characters[i].clip->layout;
        const double seconds = snw_within_floats(characters[i].seconds);
        float *values = snw_pose_values(poses[i]);
        if (poses[i]->constants != layout->constants) {
            write_constants(characters[i].clip, poses[i]);
        }
        const snw_group *end = layout->groups + layout->group_count;
        for (const snw_group *group = layout->groups; group < end; group++) {
            const snw_moment moment = snw_timeline_locate(&group->timeline, seconds);
            if (group->mode == SINEW_INTERPOLATION_LINEAR) {
                mix_group(group, moment, values, SINEW_INTERPOLATION_LINEAR);
            } else if (group->mode == SINEW_INTERPOLATION_STEP) {
                mix_group(group, moment, values, SINEW_INTERPOLATION_STEP);
            } else {
                mix_group(group, moment, values, SINEW_INTERPOLATION_CUBICSPLINE);
            }
        }
        if (layout->precise_count) {
            sample_precisely(layout, seconds, values);
        }
    }
}
