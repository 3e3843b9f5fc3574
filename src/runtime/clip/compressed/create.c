/* Makes a compressed clip in one block of memory, since a short clip's keys are hardly larger than the spare
 * room of an arena would be. */
#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/clip/compressed/layout.h"

#include <math.h>

/* The parts of a clip, checked and not yet placed. */
typedef struct parts {
    const sinew_rig *rig;
    const snw_compressed_desc *desc;
    bool in_place;
    snw_stored_group *groups;
    uint32_t *offsets;
    float *constants;
    size_t offset_count, constant_count, constant_rotations, constant_floats;
    unsigned char *targets;
    size_t target_size;
} parts;

/* Leaves out the constants that are at rest. */
static void keep_constants(parts *all) {
    const snw_value_list list = all->desc->constant_values;
    const size_t listed = (size_t)list.rotation_count + list.float_count;
    const float *value = all->desc->constants;
    for (size_t i = 0; i < listed; i++) {
        const size_t width = i < list.rotation_count ? 4 : 1;
        const uint32_t offset = all->offsets[i];
        bool is_rest = true;
        for (size_t c = 0; c < width; c++, value++) {
            const float number = offset >= all->rig->booleans ? (float)(*value != 0) : *value;
            all->constants[all->constant_count + c] = number;
            is_rest = is_rest && number == all->rig->rest[offset + c * SNW_ROW];
        }
        if (!is_rest) {
            all->offsets[all->offset_count++] = offset;
            all->constant_count += width;
            ++*(width == 4 ? &all->constant_rotations : &all->constant_floats);
        }
    }
    size_t moving = 0;
    for (size_t i = 0; i < all->desc->group_count; i++) {
        moving += (size_t)all->groups[i].rotation_count + all->groups[i].float_count;
    }
    memmove(all->offsets + all->offset_count, all->offsets + listed, moving * sizeof *all->offsets);
    all->offset_count += moving;
}

static sinew_status gather(parts *all, snw_arena *arena, uint64_t *key_count, sinew_error *error) {
    const snw_compressed_desc *desc = all->desc;
    all->groups = SNW_NEW(arena, snw_stored_group, desc->group_count);
    all->targets = snw_arena_zeroed(arena, desc->clip.track_count, SNW_MOST_TARGET_BYTES);
    all->constants = SNW_NEW(
        arena, float, 4 * (size_t)desc->constant_values.rotation_count + desc->constant_values.float_count);
    if (!all->groups || !all->targets || !all->constants) {
        return snw_arena_failure(arena, error);
    }
    for (size_t i = 0; i < desc->group_count; i++) {
        SNW_TRY(snw_check_group(&desc->groups[i], i ? &desc->groups[i - 1] : NULL, &all->groups[i], error));
    }
    SNW_TRY(snw_check_values(all->rig, desc, arena, &all->offsets, key_count, error));
    keep_constants(all);
    for (size_t i = 0; i < desc->clip.track_count; i++) {
        all->target_size += snw_write_target(&desc->clip.tracks[i], all->targets + all->target_size);
    }
    return SINEW_OK;
}

/* With no `start`, it only measures. */
typedef struct block {
    unsigned char *start;
    size_t size, borrowed;
} block;

static void *place(block *to, const void *bytes, size_t size) {
    unsigned char *placed = to->start ? to->start + to->size : NULL;
    to->size += size;
    return placed && bytes ? memcpy(placed, bytes, size) : placed;
}

static const void *place_or_borrow(block *to, const void *bytes, size_t size, bool in_place) {
    to->borrowed += in_place ? size : 0;
    return in_place ? bytes : place(to, bytes, size);
}

/* The parts come in order of falling alignment. */
static void lay_out(const parts *all, block *to, sinew_clip *clip) {
    const snw_compressed_desc *desc = all->desc;
    snw_compressed head = {.constant_rotations = (uint32_t)all->constant_rotations,
                           .constant_floats = (uint32_t)all->constant_floats,
                           .group_count = desc->group_count,
                           .has_long_offsets = all->rig->pose_size > UINT16_MAX};
    snw_compressed *placed = place(to, NULL, sizeof head + desc->group_count * sizeof *all->groups);
    head.constants = place(to, all->constants, all->constant_count * sizeof(float));
    for (size_t i = 0; i < desc->group_count; i++) {
        const snw_key_group *group = &desc->groups[i];
        if (i && group->times && group->times == group[-1].times) {
            all->groups[i].times = all->groups[i - 1].times;
        } else if (group->times) {
            all->groups[i].times =
                place_or_borrow(to, group->times, group->key_count * sizeof(float), all->in_place);
        }
    }
    head.offsets = place(to, all->offsets, head.has_long_offsets ? all->offset_count * sizeof(uint32_t) : 0);
    for (size_t i = 0; !head.has_long_offsets && i < all->offset_count; i++) {
        place(to, &(uint16_t){(uint16_t)all->offsets[i]}, sizeof(uint16_t));
    }
    /* The sampler reads offsets in whole rows. */
    const size_t end_of_row = to->size + SNW_ROW * sizeof(uint32_t);
    const char *name = desc->clip.name ? desc->clip.name : "";
    clip->name = place(to, name, strlen(name) + 1);
    clip->targets = place(to, all->targets, all->target_size);
    for (size_t i = 0; i < desc->group_count; i++) {
        all->groups[i].keys = place_or_borrow(to, desc->groups[i].keys, desc->groups[i].size, all->in_place);
    }
    place(to, NULL, end_of_row > to->size ? end_of_row - to->size : 0);
    if (placed) {
        *placed = head;
        memcpy(placed->groups, all->groups, desc->group_count * sizeof *all->groups);
    }
    clip->keys = placed;
}

static void mark_rows(snw_row_set *rows, const uint32_t *offsets, size_t rotation_count, size_t float_count) {
    for (size_t i = 0; i < rotation_count + float_count; i++) {
        for (size_t c = 0; c < (i < rotation_count ? 4U : 1U); c++) {
            snw_row_set_add(rows, offsets[i] + c * SNW_ROW);
        }
    }
}

static void finish(const parts *all, sinew_clip *clip) {
    const uint64_t hashes[] = {snw_hash(all->offsets, all->offset_count * sizeof *all->offsets),
                               snw_hash(all->constants, all->constant_count * sizeof(float))};
    clip->constants = (snw_constants){
        .hash = snw_hash(hashes, sizeof hashes) | 1, .base = all->rig->rest, .only_marks_rows = true};
    mark_rows(&clip->constants.moving, all->offsets, all->constant_rotations, all->constant_floats);
    const uint32_t *offsets = all->offsets + all->constant_rotations + all->constant_floats;
    for (const snw_stored_group *group = all->groups; group < all->groups + all->desc->group_count; group++) {
        mark_rows(&clip->constants.moving, offsets, group->rotation_count, group->float_count);
        offsets += (size_t)group->rotation_count + group->float_count;
        const float end = group->times ? group->times[group->last_key]
                                       : (group->first_frame + (float)group->last_key) / group->rate;
        clip->duration = fmax(clip->duration, end);
    }
    clip->rig = all->rig;
    clip->track_count = all->desc->clip.track_count;
    clip->codec = &snw_compressed_codec;
    clip->sample = clip->codec->sampler(all->rig->simd);
}

static sinew_status build(const parts *all, sinew_clip **out, sinew_error *error) {
    block measured = {0};
    lay_out(all, &measured, &(sinew_clip){0});
    sinew_clip *clip = snw_object_create_alone(all->rig, sizeof *clip + measured.size);
    if (!clip) {
        return SNW_OUT_OF_MEMORY(error);
    }
    lay_out(all, &(block){.start = (unsigned char *)(clip + 1)}, clip);
    const sinew_status status = snw_clip_copy_events(clip, &all->desc->clip, error);
    finish(all, clip);
    clip->bytes = snw_arena_bytes(&clip->arena) + measured.borrowed;
    *out = snw_object_finish(clip, status);
    return status;
}

sinew_status snw_compressed_create(const sinew_rig *rig, const snw_compressed_desc *desc, bool in_place,
                                   uint64_t *key_count, sinew_clip **out, sinew_error *error) {
    parts all = {.rig = rig, .desc = desc, .in_place = in_place};
    snw_arena temporary = snw_arena_make_temporary(&rig->arena.allocator);
    sinew_status status = gather(&all, &temporary, key_count, error);
    status = status == SINEW_OK ? build(&all, out, error) : status;
    snw_arena_free(&temporary);
    return status;
}

sinew_status sinew_private_create_compressed(const sinew_rig *rig, const snw_compressed_desc *desc,
                                             sinew_clip **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(rig, error);
    SNW_REQUIRE(desc, error);
    return snw_compressed_create(rig, desc, false, &(uint64_t){0}, out, error);
}
