/* Checks the description of a compressed clip, so that sampling and unpacking can trust it. The fields
 * themselves need no check: any bits give finite values and unit quaternions. */
#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/clip/compressed/layout.h"
#include "runtime/clip/track.h"
#include "runtime/math/quaternion.h"

#define REFUSE(error, text) SNW_FAIL(error, SINEW_ERROR_INVALID, "in a compressed clip, " text)

static sinew_status check_timeline(const snw_key_group *group, const snw_key_group *previous,
                                   sinew_error *error) {
    if (group->key_count < 2 || (uint64_t)group->first_frame + group->key_count > SNW_MOST_FRAMES) {
        return REFUSE(error, "a group has too few keys or too many");
    }
    if (!group->times) {
        return group->rate >= 0x1p-20F && group->rate <= 0x1p20F ? SINEW_OK
                                                                 : REFUSE(error, "a rate is out of range");
    }
    if (previous && previous->times == group->times) { /* Many groups may share a long timeline. */
        return previous->key_count == group->key_count ? SINEW_OK
                                                       : REFUSE(error, "a timeline has two lengths");
    }
    return snw_track_check_times(&(sinew_track){.key_count = group->key_count, .times = group->times}, error);
}

/* The segments lie one after another, from the end of their table. Moves `*size` past the last. */
static bool check_segments(const snw_key_group *group, size_t rows, uint64_t *size) {
    const uint32_t last_key = group->key_count - 1;
    const uint32_t count = snw_segment_count(last_key, group->segment_length);
    const uint64_t table = *size;
    *size += sizeof(uint32_t) * (uint64_t)count;
    for (size_t i = 0; i < count; i++) {
        const uint64_t records = *size + sizeof(uint16_t) + rows * SNW_ROW / 2;
        const uint32_t start = (uint32_t)*size;
        if (records > group->size ||
            memcmp(group->keys + table + i * sizeof start, &start, sizeof start) != 0) {
            return false;
        }
        const snw_segment segment = snw_find_segment(group->keys, group->keys + table, rows, i);
        size_t bits = 0;
        for (size_t row = 0; row < rows; row++) {
            bits += snw_total_width(snw_residual_widths(segment.widths, row));
        }
        if (segment.record_size != (bits + 7) / 8) {
            return false;
        }
        const uint64_t left = last_key - i * group->segment_length;
        *size = records +
                ((left < group->segment_length ? left : group->segment_length) - 1) * segment.record_size;
    }
    return true;
}

sinew_status snw_check_group(const snw_key_group *group, const snw_key_group *previous, snw_stored_group *out,
                             sinew_error *error) {
    const uint64_t components = 3 * (uint64_t)group->values.rotation_count + group->values.float_count;
    if (!components || components > SNW_MOST_COMPONENTS) {
        return REFUSE(error, "a group has no values or too many");
    }
    if (!group->segment_length || group->segment_length > SNW_LONGEST_SEGMENT) {
        return REFUSE(error, "the length of a segment is out of range");
    }
    SNW_TRY(check_timeline(group, previous, error));
    const size_t rows = snw_component_rows(group->values.rotation_count, group->values.float_count);
    uint64_t size = rows * SNW_ROW_HEADER_BYTES;
    size_t bits = 0;
    for (size_t i = 0; size <= group->size && i < rows * SNW_ROW; i++) {
        const uint64_t widths = snw_anchor_widths(group->keys + rows * SNW_ROW, i / SNW_ROW);
        const uint8_t width = (uint8_t)(widths >> i % SNW_ROW * 8);
        if (width > SNW_MOST_ANCHOR_BITS) {
            return REFUSE(error, "a field has too many bits");
        }
        bits += width;
    }
    const uint32_t last_key = group->key_count - 1;
    size += (snw_segment_count(last_key, group->segment_length) + (uint64_t)1) * ((bits + 7) / 8);
    const uint64_t anchors_end = size;
    if ((group->segment_length > 1 && !check_segments(group, rows, &size)) ||
        snw_padded_size(anchors_end, size) != group->size) {
        return REFUSE(error, "a group's keys do not have the size that their widths give");
    }
    const double span = group->times ? (double)group->times[last_key] - group->times[0] : 0;
    *out = (snw_stored_group){.keys = group->keys,
                              .times = group->times,
                              .size = group->size,
                              .last_key = last_key,
                              .first_frame = (float)group->first_frame,
                              .rate = !group->times  ? group->rate
                                      : span > 1e-30 ? (float)(last_key / span)
                                                     : 0,
                              .anchor_size = (uint16_t)((bits + 7) / 8),
                              .rotation_count = (uint8_t)group->values.rotation_count,
                              .float_count = (uint8_t)group->values.float_count,
                              .segment_length = (uint8_t)group->segment_length,
                              .is_step = group->is_step};
    return SINEW_OK;
}

typedef struct target {
    uint32_t path, node, index;
} target;

typedef struct value_checker {
    const sinew_rig *rig;
    const sinew_clip_desc *clip;
    snw_arena *arena;
    snw_map last_tracks;          /* By target. */
    snw_map listed;               /* By offset. */
    const snw_key_group **groups; /* Of each track that moves. */
    uint32_t *next_offset;
} value_checker;

static target target_of(const sinew_track *track) {
    return (target){track->path, track->path == SINEW_PATH_PROPERTY ? 0 : track->node,
                    track->path >= SINEW_PATH_ONE_WEIGHT ? track->index : 0};
}

static bool is_overridden(const value_checker *checker, snw_value_id id) {
    const sinew_track *track = &checker->clip->tracks[id.track];
    target rivals[2] = {target_of(track), target_of(track)};
    if (track->path == SINEW_PATH_WEIGHTS) {
        rivals[1] = (target){SINEW_PATH_ONE_WEIGHT, track->node, id.component};
    } else if (track->path == SINEW_PATH_ONE_WEIGHT) {
        rivals[1] = (target){SINEW_PATH_WEIGHTS, track->node, 0};
    }
    for (size_t i = 0; i < 2; i++) {
        const uint32_t last = snw_map_find(&checker->last_tracks, &rivals[i], sizeof rivals[i]);
        if (last != SINEW_NONE && last > id.track) {
            return true;
        }
    }
    return false;
}

static bool share_timeline(const snw_key_group *a, const snw_key_group *b) {
    return a->key_count == b->key_count && a->times == b->times && a->is_step == b->is_step &&
           (a->times || (a->first_frame == b->first_frame && a->rate == b->rate));
}

/* `group` is NULL for the constants. */
static sinew_status check_list(value_checker *checker, snw_value_list list, const snw_key_group *group,
                               sinew_error *error) {
    for (size_t i = 0; i < (size_t)list.rotation_count + list.float_count; i++) {
        const snw_value_id id = list.ids[i];
        const snw_location location = id.track < checker->clip->track_count
                                          ? snw_track_location(checker->rig, &checker->clip->tracks[id.track])
                                          : (snw_location){0};
        const bool is_rotation = location.type == SINEW_VALUE_ROTATION;
        if (is_rotation != (i < list.rotation_count) || id.component >= (is_rotation ? 1 : location.width) ||
            is_overridden(checker, id)) {
            return REFUSE(error, "a value is not one that its track drives");
        }
        uint32_t *offset = checker->next_offset++;
        const size_t before = checker->listed.count;
        *offset = location.offset + id.component * location.stride;
        snw_map_add(&checker->listed, checker->arena, offset, sizeof *offset, 0);
        SNW_TRY(snw_arena_status(checker->arena, error));
        if (checker->listed.count == before) {
            return REFUSE(error, "a value is listed twice");
        }
        if (group && checker->groups[id.track] && !share_timeline(group, checker->groups[id.track])) {
            return REFUSE(error, "a track has two timelines");
        }
        if (group && location.type == SINEW_VALUE_BOOL && !group->is_step) {
            return REFUSE(error, "a boolean is interpolated");
        }
        checker->groups[id.track] = group;
    }
    return SINEW_OK;
}

static sinew_status check_constants(const snw_compressed_desc *desc, sinew_error *error) {
    const size_t rotations = desc->constant_values.rotation_count;
    const size_t count = 4 * rotations + desc->constant_values.float_count;
    if (snw_first_non_finite(desc->constants, count) < count) {
        return REFUSE(error, "a constant is not finite");
    }
    for (size_t i = 0; i < rotations; i++) {
        if (fabs(snw_quat_dot(desc->constants + 4 * i, desc->constants + 4 * i) - 1) > 1e-6) {
            return REFUSE(error, "a rotation is not of unit length");
        }
    }
    return SINEW_OK;
}

sinew_status snw_check_values(const sinew_rig *rig, const snw_compressed_desc *desc, snw_arena *arena,
                              uint32_t **offsets, uint64_t *key_count, sinew_error *error) {
    const sinew_clip_desc *clip = &desc->clip;
    size_t count = (size_t)desc->constant_values.rotation_count + desc->constant_values.float_count;
    for (size_t i = 0; i < desc->group_count; i++) {
        count += (size_t)desc->groups[i].values.rotation_count + desc->groups[i].values.float_count;
    }
    target *targets = SNW_NEW(arena, target, clip->track_count);
    value_checker checker = {.rig = rig, .clip = clip, .arena = arena};
    checker.groups = SNW_NEW(arena, const snw_key_group *, clip->track_count);
    checker.next_offset = *offsets = SNW_NEW(arena, uint32_t, count);
    if (!targets || !checker.groups || !checker.next_offset) {
        return snw_arena_failure(arena, error);
    }
    for (uint32_t i = clip->track_count; i-- > 0;) {
        if (!snw_track_location(rig, &clip->tracks[i]).width) {
            return REFUSE(error, "the rig lacks a track's target");
        }
        targets[i] = target_of(&clip->tracks[i]);
        snw_map_add(&checker.last_tracks, arena, &targets[i], sizeof targets[i], i);
    }
    SNW_TRY(snw_arena_status(arena, error));
    SNW_TRY(check_constants(desc, error));
    SNW_TRY(check_list(&checker, desc->constant_values, NULL, error));
    for (size_t i = 0; i < desc->group_count; i++) {
        SNW_TRY(check_list(&checker, desc->groups[i].values, &desc->groups[i], error));
    }
    /* A few bytes can give a wide track many keys, so each four of its numbers count as a key. */
    for (size_t i = 0; i < clip->track_count; i++) {
        *key_count += (checker.groups[i] ? checker.groups[i]->key_count : 1) *
                      (((uint64_t)snw_track_location(rig, &clip->tracks[i]).width + 3) / 4);
    }
    return SINEW_OK;
}
