/* Samples clips into poses, from the records that runtime/clip/layout.h describes. */
#include "runtime/base/values.h"
#include "runtime/clip/clip.h"
#include "runtime/math/lanes.h"

#include <string.h>

/* The weights that a time gives between two keys. */
typedef struct cursor {
    size_t to_next; /* The floats from a key's value to the same place in the next key's record. */
    lanes u, u_square;
    lanes ease, leaving, arriving; /* The Hermite basis. */
} cursor;

SNW_INLINE cursor start(float share, size_t to_next, sinew_interpolation mode) {
    const lanes u = lanes_splat(share);
    cursor at = {.to_next = to_next, .u = u, .u_square = lanes_mul(u, u)};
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
SNW_INLINE lanes4 slerp(const cursor *at, lanes4 key, lanes4 arc, lanes4 next_key) {
    const lanes z = lanes_mul(arc.x, at->u_square);
    const lanes to = lanes_mul(lanes_sinc_of_root(z), lanes_mul(arc.y, at->u));
    const lanes from = lanes_fnma(arc.z, to, lanes_cos_of_root(z));
    return lanes4_add_scaled(lanes4_scale(next_key, to), key, from);
}

SNW_INLINE lanes4 mix_rotations(const cursor *at, const float *key, size_t stride, sinew_interpolation mode) {
    if (mode == SINEW_INTERPOLATION_LINEAR) {
        const lanes4 arc = {.x = lanes_load(key + 4 * stride),
                            .y = lanes_load(key + 5 * stride),
                            .z = lanes_load(key + 6 * stride)};
        return slerp(at, lanes4_load(key, stride), arc, lanes4_load(key + at->to_next, stride));
    }
    const lanes4 q = {mix_floats(at, key, 4 * stride, mode), mix_floats(at, key + stride, 4 * stride, mode),
                      mix_floats(at, key + 2 * stride, 4 * stride, mode),
                      mix_floats(at, key + 3 * stride, 4 * stride, mode)};
    return mode == SINEW_INTERPOLATION_STEP ? q : lanes4_normalise(q);
}

/* Characters that play one clip, and where each stands in one of its groups. Going through them part by part
 * keeps the loops tight, and lets the searches for their keys overlap. */
typedef struct party {
    double seconds[SNW_ROW];
    float *values[SNW_ROW];
    sinew_pose *const *next; /* The poses of the next party, to fetch meanwhile; or NULL. */
    const float *records[SNW_ROW];
    size_t to_next[SNW_ROW];
    float u[SNW_ROW];
} party;

/* Mixes the first `width` lanes of the run that starts `run` floats into a character's record, into rows at
 * `to`. */
SNW_INLINE void mix_run(const party *all, size_t i, size_t run, size_t width, float *to,
                        sinew_interpolation mode, bool is_rotation) {
    const cursor at = start(all->u[i], all->to_next[i], mode);
    const float *key = all->records[i] + run;
    for (size_t lane = 0; lane < (LANES == SNW_ROW ? 1 : width); lane += LANES) {
        if (is_rotation) {
            lanes4_store(to + lane, SNW_ROW, mix_rotations(&at, key + lane, width, mode));
        } else {
            lanes_store(to + lane, mix_floats(&at, key + lane, width, mode));
        }
    }
}

/* Asked for all at once, the lines would stall sampling as long as the misses that they save. */
SNW_INLINE void fetch_next(const party *all, size_t i, size_t offset, size_t rows) {
    for (size_t row = 0; all->next && row < rows; row += 2) {
        SNW_WILL_WRITE(snw_pose_values(all->next[i]) + offset + row * SNW_ROW);
    }
}

/* How far the parts of a group have been mixed. */
typedef struct progress {
    const uint32_t *offsets;
    size_t run;
} progress;

SNW_INLINE void mix_dense(const party *all, size_t characters, progress *at, size_t count,
                          sinew_interpolation mode, bool is_rotation) {
    for (; count; count--, at->run += SNW_ROW * snw_run_rows(mode, is_rotation)) {
        const size_t offset = *at->offsets++;
        for (size_t i = 0; i < characters; i++) {
            mix_run(all, i, at->run, SNW_ROW, all->values[i] + offset, mode, is_rotation);
            fetch_next(all, i, offset, is_rotation ? 4 : 1);
        }
    }
}

SNW_INLINE void mix_loose(const party *all, size_t characters, progress *at, size_t count,
                          sinew_interpolation mode, bool is_rotation) {
    const size_t rows = is_rotation ? 4 : 1;
    while (count) {
        const size_t width = count < SNW_ROW ? count : SNW_ROW;
        _Alignas(32) float mixed[SNW_ROW][4 * SNW_ROW];
        for (size_t i = 0; i < characters; i++) {
            mix_run(all, i, at->run, width, mixed[i], mode, is_rotation);
        }
        for (size_t lane = 0; lane < width; lane++) {
            const size_t offset = *at->offsets++;
            for (size_t i = 0; i < characters; i++) {
                fetch_next(all, i, offset, rows);
                for (size_t row = 0; row < rows; row++) {
                    memcpy(all->values[i] + offset + row * SNW_ROW, &mixed[i][row * SNW_ROW + lane],
                           sizeof(float));
                }
            }
        }
        at->run += width * snw_run_rows(mode, is_rotation);
        count -= width;
    }
}

SNW_INLINE void mix_group(const snw_group *group, const party *all, size_t characters,
                          sinew_interpolation mode) {
    progress at = {group->offsets, 0};
    mix_dense(all, characters, &at, group->counts[SNW_DENSE_ROTATIONS], mode, true);
    mix_dense(all, characters, &at, group->counts[SNW_DENSE_FLOATS], mode, false);
    mix_loose(all, characters, &at, group->counts[SNW_LOOSE_ROTATIONS], mode, true);
    mix_loose(all, characters, &at, group->counts[SNW_LOOSE_FLOATS], mode, false);
}

/* Rotations that each have a timeline to themselves fill the lanes with a group each. */
static void mix_lone_rotations(const snw_group *groups, size_t count, double seconds, float *values) {
    enum {
        MOST = 4 * SNW_ROW
    };
    for (size_t first = 0; first < count; first += MOST, groups += MOST) {
        const size_t used = count - first < MOST ? count - first : MOST;
        size_t places[MOST];
        const float *keys[MOST];
        const float *next_keys[MOST];
        float shares[MOST];
        for (size_t i = 0; i < used; i++) {
            places[i] = snw_timeline_bucket(&groups[i].timeline, (float)seconds);
        }
        for (size_t i = 0; i < used; i++) {
            places[i] = snw_timeline_key(&groups[i].timeline, places[i], (float)seconds);
        }
        for (size_t i = 0; i < used; i++) {
            shares[i] = snw_timeline_share(&groups[i].timeline, places[i], seconds);
            keys[i] = groups[i].records + places[i] * SNW_SLERP_ROWS;
            next_keys[i] = keys[i] + (places[i] < groups[i].timeline.last_key ? SNW_SLERP_ROWS : 0);
        }
        for (size_t i = used; i % LANES; i++) {
            shares[i] = 0;
            keys[i] = next_keys[i] = groups->records;
        }
        float mixed[4][MOST];
        for (size_t i = 0; i < used; i += LANES) {
            const lanes u = lanes_load(shares + i);
            const cursor at = {.u = u, .u_square = lanes_mul(u, u)};
            lanes4_store((float *)mixed + i, MOST,
                         slerp(&at, lanes4_gather(keys + i, 0), lanes4_gather(keys + i, 4),
                               lanes4_gather(next_keys + i, 0)));
        }
        for (size_t i = 0; i < used; i++) {
            float *to = values + groups[i].offsets[0];
            for (size_t row = 0; row < 4; row++) {
                memcpy(to + row * SNW_ROW, &mixed[row][i], sizeof(float));
            }
        }
    }
}

static void write_constants(const sinew_clip *clip, sinew_pose *pose) {
    float *values = snw_pose_values(pose);
    if (clip->layout.patched) {
        memcpy(values, clip->layout.patched, clip->rig->pose_size * sizeof(float));
    } else {
        snw_layout_patch(&clip->layout, clip->rig, values);
    }
    pose->constants = clip->layout.constants;
    pose->moving = clip->layout.moving;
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

SNW_INLINE void locate(const snw_group *group, party *all, size_t count) {
    size_t places[SNW_ROW];
    for (size_t i = 0; i < count; i++) {
        places[i] = snw_timeline_bucket(&group->timeline, (float)all->seconds[i]);
    }
    for (size_t i = 0; i < count; i++) {
        places[i] = snw_timeline_key(&group->timeline, places[i], (float)all->seconds[i]);
    }
    for (size_t i = 0; i < count; i++) {
        all->records[i] = group->records + places[i] * group->record_floats;
        all->to_next[i] = places[i] < group->timeline.last_key ? group->record_floats : 0;
        all->u[i] = snw_timeline_share(&group->timeline, places[i], all->seconds[i]);
    }
}

SNW_INLINE void sample_party(const sinew_clip_time *characters, sinew_pose *const *poses, size_t count,
                             bool fetches) {
    const snw_layout *layout = &characters->clip->layout;
    party all;
    all.next = fetches ? poses + count : NULL;
    for (size_t i = 0; i < count; i++) {
        all.seconds[i] = snw_within_floats(characters[i].seconds);
        all.values[i] = snw_pose_values(poses[i]);
        if (fetches) {
            SNW_WILL_WRITE(all.next[i]);
        }
    }
    const size_t group_count = layout->group_count;
    if (group_count) { /* The search is a long wait, and the constants are copied meanwhile. */
        locate(layout->groups, &all, count);
    }
    for (size_t i = 0; i < count; i++) {
        if (poses[i]->constants != layout->constants) {
            write_constants(characters->clip, poses[i]);
        }
    }
    for (size_t number = 0; number < group_count; number++) {
        const snw_group *group = &layout->groups[number];
        if (number) {
            locate(group, &all, count);
        }
        if (group->mode == SINEW_INTERPOLATION_LINEAR) {
            mix_group(group, &all, count, SINEW_INTERPOLATION_LINEAR);
        } else if (group->mode == SINEW_INTERPOLATION_STEP) {
            mix_group(group, &all, count, SINEW_INTERPOLATION_STEP);
        } else {
            mix_group(group, &all, count, SINEW_INTERPOLATION_CUBICSPLINE);
        }
    }
    for (size_t i = 0; layout->lone_count && i < count; i++) {
        mix_lone_rotations(layout->groups + group_count, layout->lone_count, all.seconds[i], all.values[i]);
    }
    for (size_t i = 0; layout->precise_count && i < count; i++) {
        sample_precisely(layout, all.seconds[i], all.values[i]);
    }
}

/* Each has a constant count, so that its loops over characters unroll or vanish. */
static void sample_one(const sinew_clip_time *character, sinew_pose *const *pose) {
    sample_party(character, pose, 1, false);
}

static void sample_eight(const sinew_clip_time *characters, sinew_pose *const *poses) {
    sample_party(characters, poses, SNW_ROW, false);
}

static void sample_eight_and_fetch(const sinew_clip_time *characters, sinew_pose *const *poses) {
    sample_party(characters, poses, SNW_ROW, true);
}

void SNW_KERNEL(snw_sample)(const sinew_clip_time *characters, sinew_pose *const *poses, size_t count) {
    if (count == 1) {
        sample_one(characters, poses);
        return;
    }
    const bool is_vast = count > SNW_ROW && count > SNW_CACHED_BYTES / snw_pose_bytes(characters->clip->rig);
    for (size_t first = 0; first < count;) {
        size_t alike = 1;
        while (alike < SNW_ROW && first + alike < count &&
               characters[first + alike].clip == characters[first].clip) {
            alike++;
        }
        if (alike == SNW_ROW && is_vast && first + 2 * SNW_ROW <= count) {
            sample_eight_and_fetch(characters + first, poses + first);
        } else if (alike == SNW_ROW) {
            sample_eight(characters + first, poses + first);
        }
        for (size_t i = 0; alike < SNW_ROW && i < alike; i++) {
            sample_one(characters + first + i, poses + first + i);
        }
        first += alike;
    }
}
