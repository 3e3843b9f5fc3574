/* Checks a description of a clip, and stores it with the exact codec. */
#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/clip/exact/layout.h"

#include <math.h>

sinew_event *snw_events_copy(snw_arena *arena, const sinew_event *events, uint32_t count) {
    sinew_event *copies = SNW_COPY(arena, sinew_event, events, count);
    for (uint32_t i = 0; copies && i < count; i++) {
        copies[i].name = snw_arena_string(arena, copies[i].name);
    }
    return arena->status == SINEW_OK ? copies : NULL;
}

sinew_status snw_clip_copy_events(sinew_clip *clip, const sinew_clip_desc *desc, sinew_error *error) {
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
    static const sinew_event none[1] = {{0}}; /* Even an empty list would cost a full arena another chunk. */
    clip->events = desc->event_count ? snw_events_copy(&clip->arena, desc->events, desc->event_count) : none;
    clip->event_count = desc->event_count;
    return snw_arena_status(&clip->arena, error);
}

/* Tracks whose times have the same content get the same timeline. Each timeline is checked once. */
static sinew_status find_timeline(snw_source_tracks *source, uint32_t index, snw_map *seen,
                                  snw_arena *temporary, sinew_error *error) {
    const sinew_track *track = &source->tracks[index];
    const bool as_before =
        index && track->times == track[-1].times && track->key_count == track[-1].key_count;
    const uint32_t timeline = as_before
                                  ? source->timelines[index - 1]
                                  : snw_map_add(seen, temporary, track->times,
                                                track->key_count * sizeof(float), source->timeline_count);
    source->timelines[index] = timeline;
    if (timeline != source->timeline_count) {
        return snw_arena_status(temporary, error);
    }
    source->timeline_count++;
    return snw_track_check_times(track, error);
}

static sinew_status check_track(const sinew_rig *rig, snw_source_tracks *source, uint32_t index,
                                snw_map *seen, snw_arena *temporary, sinew_error *error) {
    snw_location location;
    SNW_TRY(snw_track_check_target(rig, &source->tracks[index], &location, error));
    source->tracks[index].width = location.width;
    SNW_TRY(find_timeline(source, index, seen, temporary, error));
    return snw_track_check_values(&source->tracks[index], error);
}

static sinew_status build(sinew_clip *clip, const sinew_clip_desc *desc, snw_arena *temporary,
                          sinew_error *error) {
    SNW_TRY(snw_clip_copy_events(clip, desc, error));
    snw_source_tracks source = {.tracks = SNW_COPY(temporary, sinew_track, desc->tracks, desc->track_count),
                                .timelines = SNW_NEW(temporary, uint32_t, desc->track_count),
                                .count = desc->track_count};
    unsigned char *targets = snw_arena_zeroed(temporary, source.count, SNW_MOST_TARGET_BYTES);
    if (!source.tracks || !source.timelines || !targets) {
        return snw_arena_failure(temporary, error);
    }
    snw_map seen = {0};
    size_t target_size = 0;
    for (uint32_t i = 0; i < source.count; i++) {
        const sinew_track *track = &source.tracks[i];
        const sinew_status status = check_track(clip->rig, &source, i, &seen, temporary, error);
        if (status != SINEW_OK) {
            snw_error_point(error, "/tracks/%u", i);
            return status;
        }
        target_size += snw_write_target(track, targets + target_size);
        const double end = track->times[track->key_count - 1];
        clip->duration = end > clip->duration ? end : clip->duration;
    }
    clip->name = snw_arena_string(&clip->arena, desc->name);
    clip->targets = SNW_COPY(&clip->arena, unsigned char, targets, target_size);
    clip->track_count = source.count;
    clip->codec = &snw_exact_codec;
    clip->sample = clip->codec->sampler(clip->rig->simd);
    return snw_exact_encode(clip, &source, temporary) ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
}

sinew_status sinew_clip_create(const sinew_rig *rig, const sinew_clip_desc *desc, sinew_clip **out,
                               sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(rig, error);
    SNW_REQUIRE(desc, error);
    SNW_REQUIRE_ARRAY(desc->tracks, desc->track_count, error);
    SNW_REQUIRE_ARRAY(desc->events, desc->event_count, error);
    sinew_clip *clip = snw_object_create_from(rig, sizeof *clip);
    if (!clip) {
        return SNW_OUT_OF_MEMORY(error);
    }
    clip->rig = rig;
    snw_arena temporary = snw_arena_make_temporary(&rig->arena.allocator);
    const sinew_status status = build(clip, desc, &temporary, error);
    snw_arena_free(&temporary);
    clip->bytes = snw_arena_bytes(&clip->arena);
    *out = snw_object_finish(clip, status);
    return status;
}
