/* Gives a clip's tracks back, to the bit, from what the sampler reads.
 *
 * The directory is a stream of varints. For each track it has a header and, if the track moves, where each of
 * its lanes is stored. What is stored may differ from the source: a rotation is normalised, a track that all
 * but holds still is one constant, and one that a later track overrides is gone. The difference in the bits
 * of each float then follows, which mostly takes a byte. */
#include "runtime/base/varint.h"
#include "runtime/clip/exact/layout.h"

#include <string.h>

enum {
    HAS_DIFFERENCES = 1,
    MOTION_SHIFT = 1,
    INTERPOLATION_SHIFT = 3,
    TIMELINE_SHIFT = 5
};

/* Writes the floats of one lane, as the clip stores them, into an array laid out as the track's `values`. */
static void read_lane(const sinew_clip *clip, const sinew_track *track, snw_location location,
                      uint32_t component, const snw_lane *lane, float *values) {
    const snw_group *group =
        lane && lane->run_width ? &((const snw_exact *)clip->keys)->groups[lane->group] : NULL;
    const size_t components = location.type == SINEW_VALUE_ROTATION ? 4 : 1;
    const size_t slots = snw_track_slots(track);
    const bool has_tangents = group && group->mode == SINEW_INTERPOLATION_CUBICSPLINE;
    static const float zero = 0;
    for (size_t slot = 0; slot < slots; slot++) {
        for (size_t c = 0; c < components; c++) {
            const float *from = &zero;
            size_t step = 0;
            if (group && (has_tangents || slot == slots / 2)) {
                from = group->records + lane->record_offset +
                       ((has_tangents ? slot * components : 0) + c) * lane->run_width;
                step = group->record_floats;
            } else if (slot == slots / 2) {
                from = snw_constants_find(&clip->constants,
                                          (uint32_t)(location.offset + (component + c) * location.stride));
            }
            float *to = values + slot * track->width + component + c;
            for (size_t key = 0; key < track->key_count; key++) {
                memcpy(to + key * slots * track->width, from + key * step, sizeof *to);
            }
        }
    }
}

static uint32_t lane_count(snw_location location) {
    return location.type == SINEW_VALUE_ROTATION ? 1 : location.width;
}

static uint32_t bits_of(const float *value) {
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    return bits;
}

/* A buffer for one track's floats, which grows as needed. */
typedef struct float_buffer {
    float *floats;
    size_t capacity;
} float_buffer;

/* What the clip stores for a track, or NULL if that is the source's to the bit. */
static const float *stored_values(const sinew_clip *clip, const sinew_track *track, snw_location location,
                                  const snw_stored_track *stored, float_buffer *buffer,
                                  snw_arena *temporary) {
    bool may_differ = stored->motion == SNW_MOTION_NONE;
    for (uint32_t i = 0; stored->lanes && i < lane_count(location); i++) {
        may_differ |= !stored->lanes[i].run_width || stored->lanes[i].is_altered;
    }
    const size_t count = snw_track_float_count(track);
    if (may_differ && count > buffer->capacity) {
        buffer->capacity = count + buffer->capacity;
        buffer->floats = snw_arena_uninitialised(temporary, buffer->capacity, sizeof(float));
    }
    if (!may_differ || !buffer->floats) {
        return NULL;
    }
    for (uint32_t i = 0; i < lane_count(location); i++) {
        read_lane(clip, track, location, i, stored->lanes ? &stored->lanes[i] : NULL, buffer->floats);
    }
    return memcmp((const void *)buffer->floats, (const void *)track->values, count * sizeof(float)) != 0
               ? buffer->floats
               : NULL;
}

static void write_differences(snw_varints *out, const sinew_track *track, const float *stored) {
    snw_varints local = *out; /* A store of a byte cannot change a copy, so it stays in registers. */
    const float *source = track->values;
    for (size_t k = 0, count = snw_track_float_count(track); k < count; k++) {
        const uint32_t difference = bits_of(source + k) - bits_of(stored + k);
        snw_varint_write(&local, difference << 1 ^ (0 - (difference >> 31))); /* The sign goes lowest. */
    }
    *out = local;
}

const unsigned char *snw_exact_write_directory(sinew_clip *clip, const snw_source_tracks *source,
                                               const snw_stored_track *stored, snw_arena *temporary) {
    snw_varints out = {.arena = temporary};
    float_buffer buffer = {0};
    for (uint32_t i = 0; i < source->count; i++) {
        const sinew_track *track = &source->tracks[i];
        const snw_location location = snw_track_location(clip->rig, track);
        const float *values = stored_values(clip, track, location, &stored[i], &buffer, temporary);
        snw_varint_write(&out, (uint64_t)source->timelines[i] << TIMELINE_SHIFT |
                                   (unsigned)track->interpolation << INTERPOLATION_SHIFT |
                                   (unsigned)stored[i].motion << MOTION_SHIFT |
                                   (values ? HAS_DIFFERENCES : 0U));
        for (uint32_t k = 0; stored[i].lanes && k < lane_count(location); k++) {
            const snw_lane *lane = &stored[i].lanes[k];
            snw_varint_write(&out, (uint64_t)lane->group << 4 | lane->run_width);
            snw_varint_write(&out, lane->record_offset);
        }
        if (values) {
            write_differences(&out, track, values);
        }
    }
    return temporary->status == SINEW_OK ? SNW_COPY(&clip->arena, unsigned char, out.bytes, out.size) : NULL;
}

static void read_values(const sinew_clip *clip, const sinew_track *track, uint64_t header,
                        const unsigned char **next, float *values) {
    const snw_location location = snw_track_location(clip->rig, track);
    for (uint32_t i = 0; i < lane_count(location); i++) {
        snw_lane lane = {0};
        if ((header >> MOTION_SHIFT & 3) == SNW_MOTION_FLOAT) {
            const uint64_t packed = snw_varint_read(next);
            lane = (snw_lane){.group = (uint32_t)(packed >> 4),
                              .run_width = packed & 15,
                              .record_offset = (uint32_t)snw_varint_read(next)};
        }
        read_lane(clip, track, location, i, &lane, values);
    }
    for (size_t k = 0, count = header & HAS_DIFFERENCES ? snw_track_float_count(track) : 0; k < count; k++) {
        const uint32_t difference = (uint32_t)snw_varint_read(next);
        const uint32_t bits = bits_of(values + k) + (difference >> 1 ^ (0 - (difference & 1)));
        memcpy(values + k, &bits, sizeof bits);
    }
}

static bool unpack(const sinew_clip *clip, sinew_track *tracks, snw_arena *arena) {
    const snw_exact *exact = clip->keys;
    const sinew_track *precise = exact->precise_tracks;
    const unsigned char *next = exact->directory;
    for (sinew_track *track = tracks; track < tracks + clip->track_count; track++) {
        const uint64_t header = snw_varint_read(&next);
        if ((header >> MOTION_SHIFT & 3) == SNW_MOTION_PRECISE) {
            *track = *precise++;
            continue;
        }
        track->interpolation = (sinew_interpolation)(header >> INTERPOLATION_SHIFT & 3);
        track->times = exact->timelines[header >> TIMELINE_SHIFT].times;
        track->key_count = exact->timelines[header >> TIMELINE_SHIFT].count;
        float *values = snw_arena_uninitialised(arena, snw_track_float_count(track), sizeof *values);
        if (!values) {
            return false;
        }
        read_values(clip, track, header, &next, values);
        track->values = values;
    }
    return true;
}

static snw_sample_kernel *sampler(sinew_simd simd) {
    return SNW_DISPATCH(simd, snw_sample_exact);
}

const snw_codec snw_exact_codec = {sampler, unpack};
