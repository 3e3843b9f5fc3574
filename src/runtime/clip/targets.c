/* What each of a clip's tracks drives. An exporter often writes a track for every joint's translation,
 * rotation and scale, so those take one byte in a small rig and two in a large one. */
#include "runtime/clip/clip.h"
#include "runtime/clip/track.h"

/* The first byte is a transform's number, or starts one of the longer forms. */
enum {
    TWO_BYTES = 216,
    SPELLED_OUT = 248 /* Plus the path. The node and the index follow. */
};

size_t snw_write_target(const sinew_track *track, unsigned char *to) {
    const uint64_t number = 3 * (uint64_t)track->node + track->path;
    if (track->path > SINEW_PATH_SCALE || track->index ||
        number >= (uint64_t)(SPELLED_OUT - TWO_BYTES) << 8) {
        to[0] = (unsigned char)(SPELLED_OUT + track->path);
        memcpy(to + 1, (const uint32_t[]){track->node, track->index}, SNW_MOST_TARGET_BYTES - 1);
        return SNW_MOST_TARGET_BYTES;
    }
    if (number < TWO_BYTES) {
        to[0] = (unsigned char)number;
        return 1;
    }
    to[0] = (unsigned char)(TWO_BYTES + (number >> 8));
    to[1] = (unsigned char)number;
    return 2;
}

sinew_track snw_clip_next_target(const sinew_clip *clip, const unsigned char **cursor) {
    uint32_t number = *(*cursor)++;
    sinew_track track;
    if (number >= SPELLED_OUT) {
        uint32_t words[2];
        memcpy(words, *cursor, sizeof words);
        *cursor += sizeof words;
        track =
            (sinew_track){.path = (sinew_path)(number - SPELLED_OUT), .node = words[0], .index = words[1]};
    } else {
        number = number < TWO_BYTES ? number : (number - TWO_BYTES) << 8 | *(*cursor)++;
        track = (sinew_track){.path = (sinew_path)(number % 3), .node = number / 3};
    }
    track.width = snw_track_location(clip->rig, &track).width;
    return track;
}

sinew_track *snw_clip_targets(const sinew_clip *clip, snw_arena *arena, sinew_clip_desc *out) {
    sinew_track *tracks = SNW_NEW(arena, sinew_track, clip->track_count);
    const unsigned char *cursor = clip->targets;
    for (uint32_t i = 0; tracks && i < clip->track_count; i++) {
        tracks[i] = snw_clip_next_target(clip, &cursor);
    }
    *out = (sinew_clip_desc){.name = clip->name,
                             .tracks = tracks,
                             .track_count = clip->track_count,
                             .events = clip->events,
                             .event_count = clip->event_count,
                             .duration = (float)clip->duration};
    return tracks;
}
