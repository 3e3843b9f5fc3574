/* Makes a clip end as it starts, but for its travel. */
#include "offline/edit/clip.h"
#include "runtime/base/values.h"

/* What the travel does to the first keys. */
typedef struct carry {
    uint32_t node;
    const snw_affine *parents; /* NULL if there is no travel. */
    snw_vec3 offset;           /* In the world. */
    snw_quat turn;             /* In the space of the node's parent. */
} carry;

/* `share` is of the clip's whole travel. */
static carry carry_of(const snw_model *model, const sinew_clip_desc *clip, const snw_loop_travel *travel,
                      double share, snw_arena *arena) {
    carry made = {.node = travel->node, .turn = SNW_QUAT_IDENTITY};
    made.parents = travel->node == SINEW_NONE ? NULL : snw_parents_at_start(model, clip, arena);
    if (made.parents) {
        const snw_affine *parent = &made.parents[travel->node];
        const snw_vec3 up = snw_vec3_normalise(snw_affine_inverse_direction(parent, (snw_vec3){0, 1, 0}));
        const double angle = share * (snw_affine_determinant(parent) < 0 ? -travel->turn : travel->turn);
        made.offset = snw_affine_direction(parent, snw_vec3_scale(travel->offset, share));
        made.turn = snw_vec3_is_zero(up) ? SNW_QUAT_IDENTITY : snw_quat_from_axis_angle(up, angle);
    }
    return made;
}

/* A node may travel with the root without being beneath it, as a foot's control does. It then ends nearer to
 * the travel's end than to its start. */
static void carry_translation(const sinew_track *track, const carry *by, float *value) {
    const snw_vec3 offset = snw_affine_inverse_direction(&by->parents[track->node], by->offset);
    const snw_vec3 gap =
        snw_vec3_sub(SNW_VEC3(snw_track_value(track, track->key_count - 1)), SNW_VEC3(value));
    if (track->node == by->node || snw_vec3_length(snw_vec3_sub(gap, offset)) < snw_vec3_length(gap)) {
        double moved[3];
        snw_vec3_store(snw_vec3_add(SNW_VEC3(value), offset), moved);
        for (size_t c = 0; c < 3; c++) {
            value[c] = (float)snw_within_floats(moved[c]);
        }
    }
}

/* The key that closes the loop: the first, carried along. A rotation gets the sign of the last key, and a
 * cubic arrives as the first key leaves. NULL if the arena failed. */
static float *closing_key(const sinew_track *track, sinew_value_type type, const carry *by,
                          snw_arena *arena) {
    const size_t width = track->width;
    const size_t slots = snw_track_slots(track);
    float *key = SNW_COPY(arena, float, track->values, slots *width);
    if (!key) {
        return NULL;
    }
    float *value = key + slots / 2 * width;
    memmove(key, key + (slots - 1) * width, width * sizeof *key);
    if (track->path == SINEW_PATH_TRANSLATION && by->parents) {
        carry_translation(track, by, value);
    }
    for (size_t slot = 0; track->path == SINEW_PATH_ROTATION && track->node == by->node && slot < slots;
         slot++) {
        snw_quat_store_floats(snw_quat_product(by->turn, SNW_QUAT(key + 4 * slot)), key + 4 * slot);
    }
    if (type == SINEW_VALUE_ROTATION &&
        snw_quat_dot(value, snw_track_value(track, track->key_count - 1)) < 0) {
        for (size_t i = 0; i < 4 * slots; i++) {
            key[i] = -key[i];
        }
    }
    return key;
}

static bool ends_at(const sinew_track *track, const float *key) {
    const float *last = snw_track_value(track, track->key_count - 1);
    const float *value = key + snw_track_slots(track) / 2 * track->width;
    for (size_t c = 0; c < track->width; c++) {
        if (last[c] != value[c]) {
            return false;
        }
    }
    return true;
}

/* If the last key is at that time already, this takes its place. */
static void end_with(sinew_track *track, const float *key, float seconds, snw_arena *arena) {
    snw_keys keys;
    if (!snw_open_keys(track, 1, arena, &keys)) {
        return;
    }
    float *last = keys.values + (track->key_count - 1) * keys.stride;
    memcpy(last + 2 * keys.value, last, keys.value * sizeof *last); /* A cubic leaves as it arrives. */
    track->key_count += snw_last_time(track) < seconds;
    keys.times[track->key_count - 1] = seconds;
    memcpy(keys.values + (track->key_count - 1) * keys.stride, key, keys.stride * sizeof *key);
}

/* A scale, a weight or a property stays within the range of its keys, as one past it may mean nothing. */
static void spread_numbers(const sinew_track *track, const snw_keys *keys, const float *goal, double span) {
    for (size_t c = 0; c < track->width; c++) {
        float *column = keys->values + keys->value + c;
        const double gap = (double)goal[c] - column[(track->key_count - 1) * keys->stride];
        double low = track->path == SINEW_PATH_TRANSLATION ? -FLT_MAX : FLT_MAX;
        double high = -low;
        for (size_t key = 0; key < track->key_count; key++) {
            low = fmin(low, column[key * keys->stride]);
            high = fmax(high, column[key * keys->stride]);
        }
        for (size_t key = 0; key < track->key_count; key++) {
            float *value = column + key * keys->stride;
            const double moved = *value + gap * ((double)keys->times[key] - keys->times[0]) / span;
            *value = (float)fmin(high, fmax(low, moved));
            if (keys->value && moved >= low && moved <= high) {
                value[keys->value] = (float)snw_within_floats(value[keys->value] + gap / span);
                *(value - keys->value) = (float)snw_within_floats(*(value - keys->value) + gap / span);
            }
        }
    }
}

/* Each key is rotated by its share of the gap, c. The tangent of c q is c (q' + w q / 2), with w the gap's
 * angular velocity. */
static void spread_rotation(const sinew_track *track, const snw_keys *keys, const float *goal, double span) {
    const snw_quat gap = snw_quat_product(
        SNW_QUAT(goal), snw_quat_conjugate(SNW_QUAT(snw_track_value(track, track->key_count - 1))));
    const snw_vec3 axis = snw_vec3_normalise(snw_quat_vector(gap));
    const double rate = 2 * atan2(snw_vec3_length(snw_quat_vector(gap)), gap.w) / span;
    const snw_vec3 half = snw_vec3_scale(axis, rate / 2);
    for (size_t key = 0; key < track->key_count; key++) {
        float *numbers = keys->values + key * keys->stride;
        const snw_quat share =
            snw_quat_from_axis_angle(axis, rate * ((double)keys->times[key] - keys->times[0]));
        const snw_quat spin =
            snw_quat_product((snw_quat){half.x, half.y, half.z, 0}, SNW_QUAT(numbers + keys->value));
        for (size_t at = 0; at < keys->stride; at += 4) {
            snw_quat q = SNW_QUAT(numbers + at);
            q = at == keys->value ? q : (snw_quat){q.x + spin.x, q.y + spin.y, q.z + spin.z, q.w + spin.w};
            snw_quat_store_floats(snw_quat_product(share, q), numbers + at);
        }
    }
}

void snw_close_loop(const snw_model *model, sinew_clip_desc *clip, const snw_loop_travel *travel,
                    snw_arena *arena) {
    const carry by = carry_of(model, clip, travel, 1, arena);
    const float length = snw_clip_length(clip);
    sinew_track *tracks = snw_open_tracks(clip, arena);
    for (uint32_t i = 0; tracks && i < clip->track_count; i++) {
        sinew_track *track = &tracks[i];
        const sinew_value_type type = snw_track_value_type(model->rig, track);
        const double span = (double)snw_last_time(track) - track->times[0];
        const float *key = span > 0 ? closing_key(track, type, &by, arena) : NULL;
        snw_keys keys;
        if (!key || ends_at(track, key)) {
            continue;
        }
        if (type == SINEW_VALUE_BOOL || track->interpolation == SINEW_INTERPOLATION_STEP) {
            end_with(track, key, length, arena);
        } else if (snw_open_keys(track, 0, arena, &keys)) {
            const float *goal = key + keys.value;
            (type == SINEW_VALUE_ROTATION ? spread_rotation : spread_numbers)(track, &keys, goal, span);
            memcpy(keys.values + (track->key_count - 1) * keys.stride + keys.value, goal,
                   track->width * sizeof *goal);
        }
    }
}

void snw_add_loop_frame(const snw_model *model, sinew_clip_desc *clip, const snw_loop_travel *travel,
                        double seconds, snw_arena *arena) {
    const float length = snw_clip_length(clip);
    const carry by = carry_of(model, clip, travel, length > 0 ? (length + seconds) / length : 1, arena);
    sinew_track *tracks = snw_open_tracks(clip, arena);
    clip->duration = (float)snw_within_floats(length + seconds);
    for (uint32_t i = 0; tracks && i < clip->track_count; i++) {
        sinew_track *track = &tracks[i];
        const sinew_value_type type = snw_track_value_type(model->rig, track);
        if (track->key_count == 1) {
            continue;
        }
        if (snw_last_time(track) < length) { /* It holds its value until the new frame begins. */
            snw_slice_track(track, type, 0, length, arena);
        }
        const float *key = closing_key(track, type, &by, arena);
        if (key) {
            end_with(track, key, clip->duration, arena);
        }
    }
}
