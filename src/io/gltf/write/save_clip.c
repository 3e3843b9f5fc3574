/* Saves one clip. glTF is stricter than a clip: times rise, rotations are of unit length, a cubic has two
 * keys, no two channels drive one value, and an animation has a channel. */
#include "io/gltf/write/save.h"
#include "offline/edit/keys.h"
#include "runtime/math/quaternion.h"

typedef struct animation {
    snw_saver *saver;
    const sinew_clip *clip;
    snw_branch *json;
    snw_map drivers; /* From a driven value to the last track that drives it. */
} animation;

/* False for a cubic's key that is not of unit length: scaling that would change the curve. */
static bool make_unit(float *values, size_t count, size_t slots) {
    for (size_t key = 0; key < count; key++) {
        float *q = values + (key * slots + slots / 2) * 4;
        if (slots == 1) {
            snw_quat_unit(q, q);
        } else if (fabs(sqrt(snw_quat_dot(q, q)) - 1) > SNW_UNIT_TOLERANCE) {
            return false;
        }
    }
    return true;
}

/* For SINEW_PATH_ONE_WEIGHT, `track` may hold wider values, of which number `first` is taken. */
static sinew_status put_channel(animation *saving, const sinew_track *track, size_t first,
                                sinew_error *error) {
    snw_saver *saver = saving->saver;
    const sinew_value_type type = snw_track_value_type(saver->rig, track);
    const size_t width = track->path == SINEW_PATH_ONE_WEIGHT ? 1 : track->width;
    const size_t given_slots = track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1;
    uint32_t *keys = SNW_NEW(&saver->arena, uint32_t, track->key_count);
    float *times = SNW_NEW(&saver->arena, float, track->key_count);
    float *values = SNW_NEW(&saver->arena, float, track->key_count *given_slots *width);
    if (!keys || !times || !values) {
        return snw_arena_failure(&saver->arena, error);
    }
    const size_t count = snw_separate_times(track, keys, times);
    const bool steps = type == SINEW_VALUE_BOOL || (count == 1 && given_slots == 3);
    const size_t slots = steps ? 1 : given_slots;
    for (size_t i = 0; i < count * slots; i++) {
        const size_t slot = keys[i / slots] * given_slots + (slots == 1 ? given_slots / 2 : i % slots);
        memcpy(values + i * width, track->values + slot * track->width + first, width * sizeof *values);
    }
    if (type == SINEW_VALUE_ROTATION && !make_unit(values, count, slots)) {
        return SNW_FAIL(
            error, SINEW_ERROR_UNSUPPORTED,
            "clip \"%s\" has a cubic rotation with a key that is not of unit length, which glTF forbids",
            sinew_clip_name(saving->clip));
    }
    sinew_track kept = *track;
    kept.interpolation = steps ? SINEW_INTERPOLATION_STEP : track->interpolation;
    kept.key_count = (uint32_t)count;
    kept.width = (uint32_t)width;
    kept.times = times;
    kept.values = values;
    uint32_t input = snw_map_find(&saver->timelines, times, count * sizeof *times);
    if (input == SINEW_NONE) {
        input = snw_draft_keys(&saver->draft, snw_track_times(&kept), SINEW_NONE, SINEW_NONE);
        snw_map_add(&saver->timelines, &saver->arena, times, count * sizeof *times, input);
    }
    const uint32_t output =
        snw_draft_keys(&saver->draft, snw_track_outputs(saver->rig, &kept), SINEW_NONE, SINEW_NONE);
    snw_branch *channel = snw_tree_at(saving->json, "channels/-");
    snw_tree_integer(channel, "sampler", snw_tree_count(snw_tree_find(saving->json, "samplers")));
    snw_draft_target(&saver->draft, channel, track,
                     track->path == SINEW_PATH_PROPERTY ? saver->pointers[track->index] : NULL);
    snw_draft_sampler(snw_tree_at(saving->json, "samplers/-"), input, output, kept.interpolation);
    return SINEW_OK;
}

/* The track that drives this one's target, or one morph weight of it: the first to ask. */
static uint32_t claim(animation *saving, uint32_t index, uint32_t weight) {
    const sinew_track *track = sinew_clip_track(saving->clip, index);
    uint32_t value[3] = {track->path, track->node, weight};
    if (track->path == SINEW_PATH_ONE_WEIGHT) {
        value[0] = SINEW_PATH_WEIGHTS;
        value[2] = track->index;
    } else if (track->path == SINEW_PATH_PROPERTY) {
        value[1] = track->index;
    }
    const uint32_t *kept = SNW_COPY(&saving->saver->arena, uint32_t, value, 3);
    return kept ? snw_map_add(&saving->drivers, &saving->saver->arena, kept, sizeof value, index)
                : SINEW_NONE;
}

static bool claim_all(animation *saving, uint32_t index) {
    const sinew_track *track = sinew_clip_track(saving->clip, index);
    bool whole = true;
    for (uint32_t weight = 0; weight < (track->path == SINEW_PATH_WEIGHTS ? track->width : 1); weight++) {
        whole = claim(saving, index, weight) == index && whole;
    }
    return whole;
}

static sinew_status put_track(animation *saving, uint32_t index, sinew_error *error) {
    sinew_track track = *sinew_clip_track(saving->clip, index);
    if (track.times[0] < 0) {
        return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED,
                        "track %u of clip \"%s\" has a key before 0 s, which glTF forbids", index,
                        sinew_clip_name(saving->clip));
    }
    if (claim_all(saving, index)) {
        return put_channel(saving, &track, 0, error);
    }
    const uint32_t weight_count = track.path == SINEW_PATH_WEIGHTS ? track.width : 0;
    track.path = SINEW_PATH_ONE_WEIGHT;
    for (track.index = 0; track.index < weight_count; track.index++) {
        SNW_TRY(claim(saving, index, track.index) == index ? put_channel(saving, &track, track.index, error)
                                                           : SINEW_OK);
    }
    return SINEW_OK;
}

/* One key that holds the first node where it rests. */
static sinew_status put_stand_in(animation *saving, sinew_error *error) {
    sinew_transform rest;
    if (sinew_pose_get_transform(saving->saver->rest, 0, &rest, NULL) != SINEW_OK) {
        return SNW_FAIL(
            error, SINEW_ERROR_UNSUPPORTED,
            "clip \"%s\" has no tracks and its rig no nodes, but a glTF animation needs a channel",
            sinew_clip_name(saving->clip));
    }
    snw_tree_bool(saving->json, "extras/sinew/standIn", true);
    const sinew_track still = {.key_count = 1, .width = 3, .times = &(float){0}, .values = rest.translation};
    return put_channel(saving, &still, 0, error);
}

sinew_status snw_save_clip(snw_saver *saver, const sinew_clip *clip, uint32_t index, sinew_error *error) {
    animation saving = {
        .saver = saver, .clip = clip, .json = snw_tree_at(saver->draft.root, "animations/%u", index)};
    if (*sinew_clip_name(clip)) {
        snw_tree_string(saving.json, "name", sinew_clip_name(clip));
    }
    const sinew_clip_desc *source;
    SNW_TRY(sinew_clip_describe(clip, &source, error));
    const uint32_t count = source->track_count;
    for (uint32_t i = count; i-- > 0;) {
        claim_all(&saving, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        SNW_TRY(put_track(&saving, i, error));
    }
    SNW_TRY(count ? SINEW_OK : put_stand_in(&saving, error));
    snw_draft_events(saving.json, source, (float)sinew_clip_duration(clip));
    return SINEW_OK;
}
