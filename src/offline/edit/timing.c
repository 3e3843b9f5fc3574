/* Trims and retimes a clip. */
#include "offline/edit/clip.h"
#include "runtime/base/values.h"

float snw_clip_length(const sinew_clip_desc *clip) {
    float length = clip->duration;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        length = fmaxf(length, snw_last_time(&clip->tracks[i]));
    }
    for (uint32_t i = 0; i < clip->event_count; i++) {
        length = fmaxf(length, clip->events[i].seconds);
    }
    return length;
}

uint64_t snw_clip_key_count(const sinew_clip_desc *clip) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        count += clip->tracks[i].key_count;
    }
    return count;
}

sinew_track *snw_open_tracks(sinew_clip_desc *clip, snw_arena *arena) {
    sinew_track *tracks = SNW_COPY(arena, sinew_track, clip->tracks, clip->track_count);
    clip->tracks = tracks ? tracks : clip->tracks;
    return tracks;
}

void snw_trim_clip(const sinew_rig *rig, sinew_clip_desc *clip, float start, float end, snw_arena *arena) {
    sinew_track *tracks = snw_open_tracks(clip, arena);
    sinew_event *events = SNW_NEW(arena, sinew_event, clip->event_count);
    if (!tracks || !events) {
        return;
    }
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const bool is_pose = tracks[i].key_count == 1 && tracks[i].times[0] <= start;
        snw_slice_track(&tracks[i], snw_track_value_type(rig, &tracks[i]), start, is_pose ? start : end,
                        arena);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < clip->event_count; i++) {
        if (clip->events[i].seconds >= start && clip->events[i].seconds <= end) {
            events[count] = clip->events[i];
            events[count++].seconds -= start;
        }
    }
    clip->events = events;
    clip->event_count = count;
    clip->duration = end - start;
}

/* `fits` turns false if it is too large for a float. */
static float narrow(double number, bool *fits) {
    *fits = *fits && fabs(number) <= FLT_MAX;
    return (float)snw_within_floats(number);
}

bool snw_retime_clip(sinew_clip_desc *clip, double offset, double speed, snw_arena *arena) {
    sinew_track *tracks = snw_open_tracks(clip, arena);
    sinew_event *events = SNW_COPY(arena, sinew_event, clip->events, clip->event_count);
    bool fits = true;
    snw_keys keys;
    if (!tracks || !events) {
        return fits;
    }
    for (uint32_t i = 0; i < clip->track_count && snw_open_keys(&tracks[i], 0, arena, &keys); i++) {
        for (size_t key = 0; key < tracks[i].key_count; key++) {
            keys.times[key] = narrow((keys.times[key] - offset) / speed, &fits);
            float *in_tangent = keys.values + key * keys.stride;
            float *out_tangent = in_tangent + 2 * keys.value;
            for (size_t c = 0; c < keys.value; c++) {
                in_tangent[c] = narrow(in_tangent[c] * speed, &fits);
                out_tangent[c] = narrow(out_tangent[c] * speed, &fits);
            }
        }
    }
    for (uint32_t i = 0; i < clip->event_count; i++) {
        events[i].seconds = narrow(fmax(0, events[i].seconds - offset) / speed, &fits);
    }
    clip->events = events;
    clip->duration = narrow(fmax(0, clip->duration - offset) / speed, &fits);
    return fits;
}
