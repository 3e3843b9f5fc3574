/* Gives a compressed clip's description back, for a pack or another rig. The clip knows its values only by
 * their offsets in a pose; each belongs to the last track that drives it. */
#include "runtime/clip/compressed/layout.h"
#include "runtime/clip/track.h"

typedef struct describer {
    const sinew_clip *clip;
    snw_arena *arena;
    sinew_track *tracks;
    snw_map indices;   /* From an offset to its index in `ids`. */
    snw_value_id *ids; /* The clip's own values in their order, and then those at rest. */
    size_t own_count, count, capacity;
} describer;

static void add_value(describer *d, uint32_t offset, snw_value_id id) {
    const uint32_t *key = SNW_COPY(d->arena, uint32_t, &offset, 1);
    d->ids = snw_arena_grow(d->arena, d->ids, d->count, &d->capacity, sizeof id);
    if (key && d->ids) {
        snw_map_add(&d->indices, d->arena, key, sizeof *key, (uint32_t)d->count);
        d->ids[d->count++] = id;
    }
}

static void find_owners(describer *d, bool lists_rest) {
    for (size_t i = 0; i < d->own_count; i++) {
        add_value(d, snw_compressed_offset(d->clip->keys, i), (snw_value_id){SINEW_NONE, 0});
    }
    for (uint32_t track = d->clip->track_count; track-- > 0;) {
        const snw_location location = snw_track_location(d->clip->rig, &d->tracks[track]);
        const uint32_t count = location.type == SINEW_VALUE_ROTATION ? 1 : location.width;
        for (uint32_t c = 0; d->arena->status == SINEW_OK && c < count; c++) {
            const uint32_t offset = location.offset + c * location.stride;
            const uint32_t index = snw_map_find(&d->indices, &offset, sizeof offset);
            if (index == SINEW_NONE && lists_rest) {
                add_value(d, offset, (snw_value_id){track, c});
            } else if (index < d->count && d->ids[index].track == SINEW_NONE) {
                d->ids[index] = (snw_value_id){track, c};
            }
        }
    }
}

/* Appends the clip's own constants of one width, and then the values of that width that are at rest. Returns
 * how many. */
static uint32_t list_constants(const describer *d, size_t width, snw_value_id *ids, float *numbers) {
    const snw_compressed *compressed = d->clip->keys;
    const size_t first = width == 4 ? 0 : compressed->constant_rotations;
    size_t count = width == 4 ? compressed->constant_rotations : compressed->constant_floats;
    if (!d->ids) {
        return 0;
    }
    if (count) {
        memcpy(ids, d->ids + first, count * sizeof *ids);
        memcpy(numbers, compressed->constants + 4 * first, count * width * sizeof *numbers);
    }
    for (size_t i = d->own_count; i < d->count; i++) {
        const snw_location location = snw_track_location(d->clip->rig, &d->tracks[d->ids[i].track]);
        if ((location.type == SINEW_VALUE_ROTATION) == (width == 4)) {
            for (size_t c = 0; c < width; c++) {
                numbers[count * width + c] =
                    d->clip->rig->rest[location.offset + (d->ids[i].component + c) * location.stride];
            }
            ids[count++] = d->ids[i];
        }
    }
    return (uint32_t)count;
}

bool snw_compressed_describe(const sinew_clip *clip, bool lists_rest, snw_arena *arena,
                             snw_compressed_desc *out) {
    const snw_compressed *compressed = clip->keys;
    size_t first = (size_t)compressed->constant_rotations + compressed->constant_floats;
    describer d = {.clip = clip, .arena = arena, .own_count = first};
    for (size_t i = 0; i < compressed->group_count; i++) {
        d.own_count += (size_t)compressed->groups[i].rotation_count + compressed->groups[i].float_count;
    }
    d.tracks = snw_clip_targets(clip, arena, &out->clip);
    if (d.tracks) {
        find_owners(&d, lists_rest);
    }
    snw_value_id *ids = SNW_NEW(arena, snw_value_id, d.count);
    float *numbers = snw_arena_zeroed(arena, d.count, 4 * sizeof(float));
    snw_key_group *groups = SNW_NEW(arena, snw_key_group, compressed->group_count);
    if (!d.tracks || !ids || !numbers || !groups) {
        return false;
    }
    const uint32_t rotations = list_constants(&d, 4, ids, numbers);
    const uint32_t floats = list_constants(&d, 1, ids + rotations, numbers + 4 * (size_t)rotations);
    out->constant_values = (snw_value_list){rotations, floats, ids};
    out->constants = numbers;
    out->groups = groups;
    out->group_count = compressed->group_count;
    for (size_t i = 0; i < compressed->group_count; i++) {
        const snw_stored_group *group = &compressed->groups[i];
        groups[i] = (snw_key_group){.values = {group->rotation_count, group->float_count, d.ids + first},
                                    .key_count = group->last_key + 1,
                                    .times = group->times,
                                    .first_frame = (uint32_t)group->first_frame,
                                    .rate = group->times ? 0 : group->rate,
                                    .is_step = group->is_step,
                                    .segment_length = group->segment_length,
                                    .keys = group->keys,
                                    .size = group->size};
        first += (size_t)group->rotation_count + group->float_count;
    }
    return true;
}
