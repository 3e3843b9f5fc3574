#include "runtime/clip/clip.h"

#include "runtime/base/error.h"

#include <math.h>
#include <string.h>

/* Tracks whose times have the same content share one copy, whose number is that of the first of them. */
static sinew_status copy_times(sinew_clip *clip, sinew_track *track, uint32_t index, bool as_before,
                               snw_map *seen, snw_arena *temporary, uint32_t *timeline, sinew_error *error) {
    const size_t bytes = track->key_count * sizeof(float);
    *timeline = as_before ? timeline[-1] : snw_map_add(seen, temporary, track->times, bytes, index);
    if (*timeline == SINEW_NONE) {
        return snw_arena_failure(temporary, error);
    }
    if (*timeline != index) {
        track->times = clip->tracks[*timeline].times;
        return SINEW_OK;
    }
    SNW_TRY(snw_track_check_times(track, error));
    float *times = snw_arena_uninitialised(&clip->arena, (size_t)track->key_count + 1, sizeof *times);
    if (!times) {
        return snw_arena_failure(&clip->arena, error);
    }
    memcpy(times, track->times, bytes);
    times[track->key_count] = INFINITY;
    track->times = times;
    clip->duration = fmax(clip->duration, times[track->key_count - 1]);
    return SINEW_OK;
}

static size_t value_count(const sinew_track *track) {
    return track->key_count * snw_track_slots(track) * track->width;
}

static sinew_status copy_values(sinew_clip *clip, sinew_track *tracks, sinew_error *error) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        total += value_count(&tracks[i]);
    }
    float *values =
        snw_arena_uninitialised(&clip->arena, total < SIZE_MAX ? (size_t)total : SIZE_MAX, sizeof(float));
    if (!values) {
        return snw_arena_failure(&clip->arena, error);
    }
    for (uint32_t i = 0; i < clip->track_count; i++) {
        tracks[i].values = memcpy(values, tracks[i].values, value_count(&tracks[i]) * sizeof(float));
        values += value_count(&tracks[i]);
    }
    return SINEW_OK;
}

sinew_event *snw_events_copy(snw_arena *arena, const sinew_event *events, uint32_t count) {
    sinew_event *copies = SNW_COPY(arena, sinew_event, events, count);
    for (uint32_t i = 0; copies && i < count; i++) {
        copies[i].name = snw_arena_string(arena, copies[i].name);
    }
    return arena->status == SINEW_OK ? copies : NULL;
}

static sinew_status copy_events(sinew_clip *clip, const sinew_clip_desc *desc, sinew_error *error) {
    if (!(desc->duration >= 0 && desc->duration <= FLT_MAX)) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the clip's duration is negative or not finite");
    }
    clip->duration = desc->duration;
    for (uint32_t i = 0; i < desc->event_count; i++) {
        if (!(desc->events[i].seconds >= 0 && desc->events[i].seconds <= FLT_MAX)) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID, "the time of event %u is negative or not finite", i);
        }
        clip->duration = fmax(clip->duration, desc->events[i].seconds);
    }
    clip->events = snw_events_copy(&clip->arena, desc->events, desc->event_count);
    clip->event_count = desc->event_count;
    return snw_arena_status(&clip->arena, error);
}

static sinew_status build(sinew_clip *clip, const sinew_clip_desc *desc, snw_arena *temporary,
                          sinew_error *error) {
    SNW_TRY(copy_events(clip, desc, error));
    clip->name = snw_arena_string(&clip->arena, desc->name);
    sinew_track *tracks = SNW_COPY(&clip->arena, sinew_track, desc->tracks, desc->track_count);
    uint32_t *timelines = SNW_NEW(temporary, uint32_t, desc->track_count);
    if (!tracks || !timelines) {
        return SNW_OUT_OF_MEMORY(error);
    }
    clip->tracks = tracks;
    clip->track_count = desc->track_count;
    snw_map seen = {0};
    for (uint32_t i = 0; i < clip->track_count; i++) {
        snw_location location;
        sinew_status status = snw_track_check_target(clip->rig, &tracks[i], &location, error);
        if (status == SINEW_OK) {
            tracks[i].width = location.width;
            const bool as_before = i && desc->tracks[i].times == desc->tracks[i - 1].times &&
                                   tracks[i].key_count == tracks[i - 1].key_count;
            status = copy_times(clip, &tracks[i], i, as_before, &seen, temporary, &timelines[i], error);
        }
        if (status == SINEW_OK) {
            status = snw_track_check_values(&tracks[i], error);
        }
        if (status != SINEW_OK) {
            snw_error_point(error, "/tracks/%u", i);
            return status;
        }
    }
    SNW_TRY(copy_values(clip, tracks, error));
    return snw_layout_build(clip->rig, tracks, timelines, clip->track_count, &clip->arena, &clip->layout,
                            error);
}

sinew_status sinew_clip_create(const sinew_rig *rig, const sinew_clip_desc *desc, sinew_clip **out,
                               sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    if (!rig || !desc || (desc->track_count && !desc->tracks) || (desc->event_count && !desc->events)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "the rig, the clip's description, its tracks or its events are NULL");
    }
    sinew_clip *clip = snw_arena_object(&rig->arena.allocator, sizeof *clip);
    if (!clip) {
        return SNW_OUT_OF_MEMORY(error);
    }
    clip->rig = rig;
    snw_arena temporary = snw_arena_make(&rig->arena.allocator);
    const sinew_status status = build(clip, desc, &temporary, error);
    snw_arena_free(&temporary);
    *out = snw_arena_finish(clip, status);
    return status;
}

void sinew_clip_destroy(sinew_clip *clip) {
    if (clip) {
        snw_arena_free(&clip->arena);
    }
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

uint32_t sinew_clip_track_count(const sinew_clip *clip) {
    return clip ? clip->track_count : 0;
}

const sinew_track *sinew_clip_track(const sinew_clip *clip, uint32_t track) {
    return clip && track < clip->track_count ? &clip->tracks[track] : NULL;
}

uint32_t sinew_clip_event_count(const sinew_clip *clip) {
    return clip ? clip->event_count : 0;
}

const sinew_event *sinew_clip_event(const sinew_clip *clip, uint32_t event) {
    return clip && event < clip->event_count ? &clip->events[event] : NULL;
}

sinew_status sinew_clip_sample(const sinew_clip *clip, double seconds, sinew_pose *pose, sinew_error *error) {
    if (!clip || !pose || clip->rig != pose->rig) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the clip and the pose are NULL, or of different rigs");
    }
    if (isnan(seconds)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the time is NaN");
    }
    SNW_DISPATCH(clip->rig->simd, snw_sample)(&(sinew_clip_time){clip, seconds}, &pose, 1);
    return SINEW_OK;
}

sinew_status sinew_clip_sample_track(const sinew_clip *clip, uint32_t track, double seconds, double *value,
                                     sinew_error *error) {
    if (!clip || track >= clip->track_count || !value) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the clip has no track %u, or the value is NULL", track);
    }
    if (isnan(seconds)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the time is NaN");
    }
    const sinew_track *keys = &clip->tracks[track];
    snw_location location;
    snw_rig_locate(clip->rig, keys->path, keys->node, keys->index, &location);
    snw_track_sample(keys, location.type, seconds, 0, keys->width, value);
    return SINEW_OK;
}
