/* What a clip answers once it is made. */
#include "runtime/clip/clip.h"

#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/clip/track.h"

#include <math.h>

void sinew_clip_destroy(sinew_clip *clip) {
    snw_object_release(clip);
}

const sinew_rig *sinew_clip_rig(const sinew_clip *clip) {
    return clip ? clip->rig : NULL;
}

const char *sinew_clip_name(const sinew_clip *clip) {
    return clip ? clip->name : "";
}

double sinew_clip_duration(const sinew_clip *clip) {
    return clip ? clip->duration : 0;
}

size_t sinew_clip_bytes(const sinew_clip *clip) {
    return clip ? (size_t)clip->bytes : 0;
}

uint32_t sinew_clip_event_count(const sinew_clip *clip) {
    return clip ? clip->event_count : 0;
}

const sinew_event *sinew_clip_event(const sinew_clip *clip, uint32_t event) {
    return clip && event < clip->event_count ? &clip->events[event] : NULL;
}

sinew_status snw_clip_unpack(const sinew_clip *clip, snw_arena *arena, sinew_clip_desc *out,
                             sinew_error *error) {
    sinew_clip_desc desc;
    sinew_track *tracks = snw_clip_targets(clip, arena, &desc);
    if (!tracks || !clip->codec->unpack(clip, tracks, arena)) {
        return snw_arena_failure(arena, error);
    }
    *out = desc;
    return SINEW_OK;
}

/* The tracks get an arena of their own, so that a failure can be tried again. */
static sinew_status describe(sinew_clip *clip, sinew_error *error) {
    snw_arena arena = snw_arena_make(&clip->arena.allocator);
    sinew_clip_desc *description = SNW_NEW(&arena, sinew_clip_desc, 1);
    const sinew_status status =
        description ? snw_clip_unpack(clip, &arena, description, error) : SNW_OUT_OF_MEMORY(error);
    if (status == SINEW_OK) {
        snw_arena_adopt(&clip->arena, &arena);
        clip->description = description;
        snw_atomic_store(&clip->is_described, true);
    }
    snw_arena_free(&arena);
    return status;
}

sinew_status sinew_clip_describe(const sinew_clip *clip, const sinew_clip_desc **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(clip, error);
    if (!snw_atomic_load(&clip->is_described)) {
        sinew_clip *cache = (sinew_clip *)clip;
        snw_lock(&cache->lock);
        const sinew_status status = clip->description ? SINEW_OK : describe(cache, error);
        snw_unlock(&cache->lock);
        SNW_TRY(status);
    }
    *out = clip->description;
    return SINEW_OK;
}

uint32_t sinew_clip_track_count(const sinew_clip *clip) {
    return clip ? clip->track_count : 0;
}

const sinew_track *sinew_clip_track(const sinew_clip *clip, uint32_t track) {
    const sinew_clip_desc *desc = NULL;
    return track < sinew_clip_track_count(clip) && sinew_clip_describe(clip, &desc, NULL) == SINEW_OK
               ? &desc->tracks[track]
               : NULL;
}

sinew_status sinew_clip_sample_track(const sinew_clip *clip, uint32_t track, double seconds, double *value,
                                     sinew_error *error) {
    const sinew_clip_desc *desc = NULL;
    SNW_REQUIRE(value, error);
    SNW_TRY(sinew_clip_describe(clip, &desc, error));
    if (track >= desc->track_count) {
        return snw_fail_index(error, "clip", "track", track);
    }
    if (isnan(seconds)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the time is NaN");
    }
    const sinew_track *keys = &desc->tracks[track];
    snw_track_sample(keys, snw_track_location(clip->rig, keys).type, seconds, 0, keys->width, value);
    return SINEW_OK;
}
