/* Takes a node's travel over the ground out of a clip. */
#include "offline/edit/clip.h"
#include "runtime/base/values.h"

const snw_affine *snw_parents_at_start(const snw_model *model, const sinew_clip_desc *clip,
                                       snw_arena *arena) {
    double(*parts)[3][4] = snw_arena_zeroed(arena, model->node_count, sizeof *parts);
    snw_affine *parents = SNW_NEW(arena, snw_affine, model->node_count);
    if (!parts || !parents) {
        return NULL;
    }
    for (size_t i = 0; i < 3 * (size_t)model->node_count; i++) {
        memcpy(parts[i / 3][i % 3], model->rest[model->first_value[i / 3] + i % 3].constant, sizeof **parts);
    }
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const sinew_track *track = &clip->tracks[i];
        if (track->path <= SINEW_PATH_SCALE) {
            snw_track_sample(track, snw_track_value_type(model->rig, track), 0, 0, track->width,
                             parts[track->node][track->path]);
        }
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        const uint32_t node = model->order[i];
        const uint32_t parent = model->parents[node];
        parents[node] = SNW_AFFINE_IDENTITY;
        if (parent != SINEW_NONE) {
            const snw_affine local =
                snw_affine_from_trs(parts[parent][0], parts[parent][1], parts[parent][2]);
            parents[node] = snw_affine_product(&parents[parent], &local);
        }
    }
    return parents;
}

/* The part of a vector in the parent's space that is level in the world, in the world. */
static snw_vec3 level_part(const snw_affine *parent, snw_vec3 local) {
    const snw_vec3 world = snw_affine_direction(parent, local);
    return (snw_vec3){world.x, 0, world.z};
}

static void subtract(const snw_affine *parent, snw_vec3 world, float *local) {
    double amounts[3];
    snw_vec3_store(snw_affine_inverse_direction(parent, world), amounts);
    for (size_t c = 0; c < 3; c++) {
        local[c] = (float)snw_within_floats(local[c] - amounts[c]);
    }
}

static snw_vec3 offset_at(const snw_affine *parent, const sinew_track *track, size_t key) {
    return level_part(
        parent, snw_vec3_sub(SNW_VEC3(snw_track_value(track, key)), SNW_VEC3(snw_track_value(track, 0))));
}

static double remove_from_track(const snw_affine *parent, sinew_track *track, double most_sway,
                                snw_arena *arena) {
    const sinew_track old = *track;
    const double span = (double)snw_last_time(&old) - old.times[0];
    const snw_vec3 velocity =
        snw_vec3_scale(offset_at(parent, &old, old.key_count - 1), span > 0 ? 1 / span : 0);
    double farthest = 0;
    bool is_steady = span > 0;
    for (size_t key = 0; key < old.key_count; key++) {
        const snw_vec3 offset = offset_at(parent, &old, key);
        const snw_vec3 on_line = snw_vec3_scale(velocity, (double)old.times[key] - old.times[0]);
        farthest = fmax(farthest, snw_vec3_length(offset));
        is_steady = is_steady && snw_vec3_length(snw_vec3_sub(offset, on_line)) <= most_sway;
    }
    snw_keys keys;
    if (farthest == 0 || (is_steady && snw_vec3_is_zero(velocity)) ||
        !snw_open_keys(track, 0, arena, &keys)) {
        return 0;
    }
    for (size_t key = 0; key < old.key_count; key++) {
        float *numbers = keys.values + key * keys.stride;
        subtract(parent,
                 is_steady ? snw_vec3_scale(velocity, (double)old.times[key] - old.times[0])
                           : offset_at(parent, &old, key),
                 numbers + keys.value);
        for (size_t at = 0; keys.value && at < keys.stride; at += 2 * keys.value) {
            subtract(parent, is_steady ? velocity : level_part(parent, SNW_VEC3(numbers + at)), numbers + at);
        }
    }
    return is_steady ? snw_vec3_length(velocity) * span : farthest;
}

double snw_remove_travel(const snw_model *model, sinew_clip_desc *clip, uint32_t node, double most_sway,
                         snw_arena *arena) {
    const snw_affine *parents = snw_parents_at_start(model, clip, arena);
    sinew_track *tracks = snw_open_tracks(clip, arena);
    double distance = 0;
    for (uint32_t i = 0; parents && tracks && i < clip->track_count; i++) {
        if (tracks[i].path == SINEW_PATH_TRANSLATION && tracks[i].node == node) {
            distance = remove_from_track(&parents[node], &tracks[i], most_sway, arena);
        }
    }
    return distance;
}
