/* The sections of a compressed clip. Its lists are varints, since most of their numbers fit a byte and a
 * short clip has more of them than it has bytes of keys. */
#include "runtime/pack/words.h"

#define VARINT(field) ((field) = snw_code_varint(words, field))

/* As snw_code_list, for items that take a byte at least and whose count is coded already. */
static void *code_items(snw_words *words, const void *items, uint64_t count, size_t item_size) {
    if (words->from && (words->is_short || count > words->size - words->at)) {
        words->is_short = true;
        return NULL;
    }
    void *list = words->from ? snw_arena_zeroed(words->arena, (size_t)count, item_size)
                             : snw_arena_copy(words->arena, items, (size_t)count, item_size);
    words->is_short |= !list;
    return list;
}

static void code_targets(snw_words *words, sinew_clip_desc *clip) {
    VARINT(clip->track_count);
    sinew_track *tracks = code_items(words, clip->tracks, clip->track_count, sizeof *tracks);
    clip->tracks = tracks;
    for (size_t i = 0; tracks && i < clip->track_count; i++) {
        const uint32_t path = snw_code_varint(words, tracks[i].path);
        words->is_short |= path > SINEW_PATH_PROPERTY;
        tracks[i].path = words->is_short ? SINEW_PATH_TRANSLATION : (sinew_path)path;
        if (path != SINEW_PATH_PROPERTY) {
            VARINT(tracks[i].node);
        }
        if (path >= SINEW_PATH_ONE_WEIGHT) {
            VARINT(tracks[i].index);
        }
    }
}

static void code_values(snw_words *words, snw_value_list *list) {
    VARINT(list->rotation_count);
    VARINT(list->float_count);
    const uint64_t count = (uint64_t)list->rotation_count + list->float_count;
    snw_value_id *ids = code_items(words, list->ids, count, sizeof *ids);
    list->ids = ids;
    for (size_t i = 0; ids && i < count; i++) {
        VARINT(ids[i].track);
        if (i >= list->rotation_count) {
            VARINT(ids[i].component);
        }
    }
}

enum {
    ON_GRID,
    OWN_TIMES,
    PREVIOUS_TIMES
};

static void code_group(snw_words *words, snw_key_group *group, const snw_key_group *previous) {
    code_values(words, &group->values);
    group->is_step = snw_code_varint(words, group->is_step) != 0;
    VARINT(group->segment_length);
    VARINT(group->key_count);
    VARINT(group->size);
    const bool shares = previous && previous->times == group->times;
    const uint32_t timeline = snw_code_varint(words, !group->times ? ON_GRID
                                                     : shares      ? PREVIOUS_TIMES
                                                                   : OWN_TIMES);
    if (timeline == ON_GRID) {
        VARINT(group->first_frame);
        snw_code_padding(words);
        group->rate = snw_code_float(words, group->rate);
    } else if (timeline == OWN_TIMES) {
        snw_code_padding(words);
        group->times = snw_code_bytes(words, group->times, sizeof(float) * (uint64_t)group->key_count);
    } else if (timeline == PREVIOUS_TIMES && previous && previous->times) {
        snw_code_padding(words);
        group->times = previous->times;
    } else {
        words->is_short = true;
    }
    group->keys = snw_code_bytes(words, group->keys, group->size);
}

void snw_code_compressed_clip(snw_words *words, const char **animation_name, snw_compressed_desc *desc) {
    *animation_name = snw_code_string(words, *animation_name);
    desc->clip.name = snw_code_string(words, desc->clip.name);
    desc->clip.duration = snw_code_float(words, desc->clip.duration);
    snw_code_events(words, &desc->clip.events, &desc->clip.event_count);
    code_targets(words, &desc->clip);
    code_values(words, &desc->constant_values);
    VARINT(desc->group_count);
    snw_code_padding(words);
    const uint64_t count =
        4 * (uint64_t)desc->constant_values.rotation_count + desc->constant_values.float_count;
    desc->constants = snw_code_bytes(words, desc->constants, count * sizeof(float));
    snw_key_group *groups = code_items(words, desc->groups, desc->group_count, sizeof *groups);
    desc->groups = groups;
    for (size_t i = 0; groups && !words->is_short && i < desc->group_count; i++) {
        code_group(words, &groups[i], i ? &groups[i - 1] : NULL);
    }
}
