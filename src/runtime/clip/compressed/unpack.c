/* Decodes a compressed clip into LINEAR and STEP tracks, which play as the sampler does. */
#include "runtime/clip/compressed/layout.h"
#include "runtime/clip/track.h"

static const float *times_of(const snw_key_group *group, snw_arena *arena) {
    float *times = group->times ? NULL : SNW_NEW(arena, float, group->key_count);
    for (uint32_t key = 0; times && key < group->key_count; key++) {
        times[key] = (float)(group->first_frame + key) / group->rate;
    }
    return group->times ? group->times : times;
}

static void unproject(float value[4]) {
    const float scale = 2 / (value[0] * value[0] + (value[1] * value[1] + (value[2] * value[2] + 1)));
    for (size_t c = 0; c < 3; c++) {
        value[c] *= scale;
    }
    value[3] = scale - 1;
}

static uint32_t read_field(const unsigned char *record, size_t bit, unsigned width) {
    return snw_read_word(record + bit / 8) << bit % 8 >> 1 >> (31 - width);
}

static int32_t read_signed_field(const unsigned char *record, size_t bit, unsigned width) {
    const uint32_t sign = 1U << width >> 1;
    return (int32_t)(read_field(record, bit, width) ^ sign) - (int32_t)sign;
}

/* One component, and where its keys go. */
typedef struct column {
    float step, base;
    size_t anchor_bit;
    unsigned anchor_width;
    float *values;
    size_t stride;
} column;

static void decode_segment(const snw_stored_group *group, const column *columns, size_t count, size_t index) {
    const size_t rows = snw_component_rows(group->rotation_count, group->float_count);
    const unsigned char *anchors = group->keys + rows * SNW_ROW_HEADER_BYTES;
    const size_t anchor_count = (size_t)snw_segment_count(group->last_key, group->segment_length) + 1;
    const size_t first = index * group->segment_length;
    const size_t left = group->last_key - first;
    const size_t length = left < group->segment_length ? left : group->segment_length;
    const snw_segment segment =
        length > 1 ? snw_find_segment(group->keys, anchors + anchor_count * group->anchor_size, rows, index)
                   : (snw_segment){0};
    anchors += index * group->anchor_size;
    for (size_t i = 0, bit = 0; i < count; i++) {
        const column *to = &columns[i];
        const float anchor = (float)read_field(anchors, to->anchor_bit, to->anchor_width);
        const float change =
            (float)read_field(anchors + group->anchor_size, to->anchor_bit, to->anchor_width) - anchor;
        const unsigned width =
            length > 1 ? (uint8_t)(snw_residual_widths(segment.widths, i / SNW_ROW) >> i % SNW_ROW * 8) : 0;
        for (size_t key = 0; key <= length; key++) {
            const int32_t residual =
                key && key < length
                    ? read_signed_field(segment.records + (key - 1) * segment.record_size, bit, width)
                    : 0;
            const float line = change * ((float)key / (float)length) + anchor;
            to->values[(first + key) * to->stride] =
                line * to->step + ((float)residual * to->step + to->base);
        }
        bit += width;
    }
}

static void decode_group(const snw_stored_group *group, const snw_value_id *ids, const sinew_track *tracks) {
    const size_t rotations = group->rotation_count;
    const size_t count = 3 * rotations + group->float_count;
    const size_t rows = snw_component_rows(rotations, group->float_count);
    column columns[SNW_MOST_COMPONENTS];
    for (size_t i = 0, bit = 0; i < count; bit += columns[i++].anchor_width) {
        const bool is_rotation = i < 3 * rotations;
        const snw_value_id id = ids[is_rotation ? i % rotations : i - 2 * rotations];
        columns[i] = (column){
            .anchor_bit = bit,
            .anchor_width =
                (uint8_t)(snw_anchor_widths(group->keys + rows * SNW_ROW, i / SNW_ROW) >> i % SNW_ROW * 8),
            .values = (float *)tracks[id.track].values + (is_rotation ? i / rotations : id.component),
            .stride = tracks[id.track].width};
        snw_component_range(group->keys, rows, i, &columns[i].step, &columns[i].base);
    }
    for (size_t i = 0; i < snw_segment_count(group->last_key, group->segment_length); i++) {
        decode_segment(group, columns, count, i);
    }
    for (size_t i = 0; i < rotations; i++) {
        for (size_t key = 0; key <= group->last_key; key++) {
            unproject((float *)tracks[ids[i].track].values + 4 * key);
        }
    }
}

/* A track that holds still has a key at each end of the clip. */
static bool make_room(const sinew_clip *clip, const snw_compressed_desc *desc, sinew_track *tracks,
                      snw_arena *arena) {
    const float *ends = SNW_COPY(arena, float, ((const float[]){0, desc->clip.duration}), 2);
    for (size_t i = 0; i < clip->track_count; i++) {
        tracks[i].times = ends;
        tracks[i].key_count = desc->clip.duration > 0 ? 2 : 1;
    }
    for (const snw_key_group *group = desc->groups; group < desc->groups + desc->group_count; group++) {
        const float *times = times_of(group, arena);
        for (size_t i = 0; i < (size_t)group->values.rotation_count + group->values.float_count; i++) {
            sinew_track *track = &tracks[group->values.ids[i].track];
            track->times = times;
            track->key_count = group->key_count;
            track->interpolation = group->is_step ? SINEW_INTERPOLATION_STEP : SINEW_INTERPOLATION_LINEAR;
        }
    }
    for (sinew_track *track = tracks; track < tracks + clip->track_count; track++) {
        float *values = snw_arena_zeroed(arena, track->key_count, track->width * sizeof(float));
        const bool is_rotation = snw_track_location(clip->rig, track).type == SINEW_VALUE_ROTATION;
        for (size_t key = 0; values && is_rotation && key < track->key_count; key++) {
            values[4 * key + 3] = 1; /* For one that a later track overrides, and so has no keys. */
        }
        track->values = values;
    }
    return arena->status == SINEW_OK;
}

static void fill_constants(const snw_compressed_desc *desc, const sinew_track *tracks) {
    const snw_value_list list = desc->constant_values;
    const float *numbers = desc->constants;
    for (size_t i = 0; i < (size_t)list.rotation_count + list.float_count; i++) {
        const sinew_track *track = &tracks[list.ids[i].track];
        const size_t width = i < list.rotation_count ? 4 : 1;
        for (size_t key = 0; key < track->key_count; key++) {
            memcpy((float *)track->values + key * track->width + list.ids[i].component, numbers,
                   width * sizeof *numbers);
        }
        numbers += width;
    }
}

static bool unpack(const sinew_clip *clip, sinew_track *tracks, snw_arena *arena) {
    const snw_compressed *compressed = clip->keys;
    snw_arena temporary = snw_arena_make_temporary(&arena->allocator);
    snw_compressed_desc desc;
    const bool is_described = snw_compressed_describe(clip, true, &temporary, &desc);
    const bool has_room = is_described && make_room(clip, &desc, tracks, arena);
    if (has_room) {
        fill_constants(&desc, tracks);
        for (size_t i = 0; i < desc.group_count; i++) {
            decode_group(&compressed->groups[i], desc.groups[i].values.ids, tracks);
        }
    } else if (!is_described) {
        arena->status = temporary.status;
    }
    snw_arena_free(&temporary);
    return has_room;
}

static snw_sample_kernel *sampler(sinew_simd simd) {
    return SNW_DISPATCH(simd, snw_sample_compressed);
}

const snw_codec snw_compressed_codec = {sampler, unpack};

bool sinew_clip_is_compressed(const sinew_clip *clip) {
    return clip && clip->codec == &snw_compressed_codec;
}
