/* Makes a clip of one rig into a clip of another. */
#include "runtime/base/error.h"
#include "runtime/clip/compressed/layout.h"
#include "runtime/clip/rest_correction.h"
#include "runtime/clip/track.h"

/* What the bound tracks do to a node, and to any node above it. */
enum {
    DRIVEN = 1,
    TRAVELS = 2,
    DRIVEN_ABOVE = DRIVEN << 2,
    TRAVELS_ABOVE = TRAVELS << 2
};

uint64_t snw_rebound_target(const sinew_rig *from, const sinew_rig *to, const uint32_t *nodes,
                            uint64_t target) {
    const uint32_t node = sinew_rig_find_target(from, target);
    return node == SINEW_NONE || nodes[node] == SINEW_NONE ? target : sinew_rig_target_id(to, nodes[node]);
}

/* Leaves out the scales, and every translation but the root's. Returns the number of tracks that remain. */
static uint32_t keep_lengths(const sinew_rig *rig, sinew_track *tracks, uint32_t *sources, uint32_t count,
                             unsigned char *marks) {
    for (uint32_t i = 0; i < count; i++) {
        if (tracks[i].path <= SINEW_PATH_SCALE) {
            const bool travels = tracks[i].path == SINEW_PATH_TRANSLATION &&
                                 snw_track_motion(&tracks[i], SINEW_VALUE_FLOAT) != SNW_MOTION_NONE;
            marks[tracks[i].node] |= travels ? DRIVEN | TRAVELS : DRIVEN;
        }
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        const uint32_t node = rig->parents_first[i];
        const unsigned above = rig->nodes[node].parent == SINEW_NONE ? 0 : marks[rig->nodes[node].parent];
        marks[node] |= (unsigned char)((above | above << 2) & (DRIVEN_ABOVE | TRAVELS_ABOVE));
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const unsigned mark = tracks[i].path == SINEW_PATH_TRANSLATION ? marks[tracks[i].node] : 0;
        const bool sets_length = (mark & TRAVELS_ABOVE) || ((mark & DRIVEN_ABOVE) && !(mark & TRAVELS));
        if (tracks[i].path != SINEW_PATH_SCALE && !sets_length) {
            sources[kept] = sources[i];
            tracks[kept++] = tracks[i];
        }
    }
    return kept;
}

/* Gives each value the new number of its track. With `numbers`, values that lost their track are left out. */
static void renumber(snw_value_list *list, const uint32_t *new_tracks, float *numbers) {
    snw_value_id *ids = (snw_value_id *)list->ids;
    const snw_value_list old = *list;
    const float *from = numbers;
    for (size_t i = 0, kept = 0; i < (size_t)old.rotation_count + old.float_count; i++) {
        const size_t width = i < old.rotation_count ? 4 : 1;
        ids[kept] = (snw_value_id){new_tracks[ids[i].track], ids[i].component};
        if (!numbers) {
            kept++;
            continue;
        }
        if (ids[kept].track == SINEW_NONE) {
            --*(width == 4 ? &list->rotation_count : &list->float_count);
        } else {
            memmove(numbers, from, width * sizeof *numbers);
            numbers += width;
            kept++;
        }
        from += width;
    }
}

/* A compressed clip keeps its keys. Its checks refuse that if a track that moves is gone. `sources` has the
 * old number of each track. */
static sinew_status bind_compressed(const sinew_clip *clip, const sinew_rig *rig,
                                    const sinew_clip_desc *bound, const uint32_t *sources, snw_arena *arena,
                                    sinew_clip **out) {
    snw_compressed_desc desc;
    uint32_t *new_tracks = SNW_NEW(arena, uint32_t, clip->track_count);
    if (!new_tracks || !snw_compressed_describe(clip, true, arena, &desc)) {
        return SINEW_ERROR_OUT_OF_MEMORY;
    }
    memset(new_tracks, 0xFF, clip->track_count * sizeof *new_tracks);
    for (uint32_t i = 0; i < bound->track_count; i++) {
        new_tracks[sources[i]] = i;
    }
    desc.clip = *bound;
    renumber(&desc.constant_values, new_tracks, (float *)desc.constants);
    for (size_t i = 0; i < desc.group_count; i++) {
        renumber((snw_value_list *)&desc.groups[i].values, new_tracks, NULL);
    }
    return sinew_private_create_compressed(rig, &desc, out, NULL);
}

static bool moves(const sinew_rig *rig, const sinew_track *track) {
    return snw_track_motion(track, snw_track_location(rig, track).type) != SNW_MOTION_NONE;
}

/* Strangers often share a name such as "root", so a still track is no match for a clip that moves. `sources`
 * has the tracks of `desc` that found a target. */
static sinew_status check_matched(const sinew_clip *clip, const sinew_clip_desc *desc,
                                  const uint32_t *sources, uint32_t count, sinew_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (moves(clip->rig, &desc->tracks[sources[i]])) {
            return SINEW_OK;
        }
    }
    const sinew_track *example = desc->tracks;
    uint32_t lost = count ? 0 : desc->track_count;
    for (uint32_t i = desc->track_count; count && i-- > 0;) {
        if (moves(clip->rig, &desc->tracks[i])) {
            example = &desc->tracks[i];
            lost++;
        }
    }
    if (!lost) {
        return SINEW_OK;
    }
    const sinew_channel first = snw_rig_channel(clip->rig, example->path, example->node, example->index);
    return SNW_FAIL(error, SINEW_ERROR_INVALID,
                    "nothing in the rig matches any of the %u %stracks of the clip \"%s\", such as the %s "
                    "of \"%s\"; a rename can pair nodes whose names differ",
                    lost, count ? "moving " : "", clip->name, first.name,
                    first.node == SINEW_NONE ? "" : clip->rig->nodes[first.node].name);
}

static sinew_status bind(const sinew_clip *clip, const sinew_rig *rig, const sinew_retarget_options *options,
                         snw_arena *arena, sinew_clip **out, sinew_error *error) {
    sinew_clip_desc desc;
    SNW_TRY(snw_clip_unpack(clip, arena, &desc, error));
    uint32_t *nodes = SNW_NEW(arena, uint32_t, clip->rig->node_count);
    uint32_t *properties = SNW_NEW(arena, uint32_t, clip->rig->property_count);
    sinew_track *tracks = SNW_NEW(arena, sinew_track, clip->track_count);
    sinew_event *events = SNW_COPY(arena, sinew_event, clip->events, clip->event_count);
    unsigned char *marks = SNW_NEW(arena, unsigned char, rig->node_count);
    uint32_t *sources = SNW_NEW(arena, uint32_t, clip->track_count);
    if (!nodes || !properties || !tracks || !sources || !events || !marks) {
        return snw_arena_failure(arena, error);
    }
    SNW_TRY(sinew_rig_match(clip->rig, rig, options->match, nodes, properties, error));
    uint32_t count = 0;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        sinew_track track = desc.tracks[i];
        if (track.path == SINEW_PATH_PROPERTY) {
            track.index = properties[track.index];
        } else {
            track.node = nodes[track.node];
        }
        snw_location location;
        if (snw_track_check_target(rig, &track, &location, NULL) == SINEW_OK) {
            sources[count] = i;
            tracks[count++] = track;
        } else if (options->unbound) {
            const sinew_clip_desc *described; /* So that the callback can count on sinew_clip_track. */
            SNW_TRY(sinew_clip_describe(clip, &described, error));
            options->unbound(options->user, clip, i);
        }
    }
    SNW_TRY(check_matched(clip, &desc, sources, count, error));
    for (uint32_t i = 0; i < clip->event_count; i++) {
        events[i].target = snw_rebound_target(clip->rig, rig, nodes, events[i].target);
    }
    desc.tracks = tracks;
    desc.track_count = options->keep_lengths ? keep_lengths(rig, tracks, sources, count, marks) : count;
    desc.events = events;
    SNW_TRY(snw_correct_for_rest(clip->rig, rig, nodes, &desc, arena, error));
    if (sinew_clip_is_compressed(clip) && desc.tracks == tracks) { /* Corrected keys are other keys. */
        const sinew_status status = bind_compressed(clip, rig, &desc, sources, arena, out);
        if (status != SINEW_ERROR_INVALID) {
            return status == SINEW_OK ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
        }
    }
    return sinew_clip_create(rig, &desc, out, error);
}

sinew_status sinew_clip_retarget(const sinew_clip *clip, const sinew_rig *rig,
                                 const sinew_retarget_options *options, sinew_clip **out,
                                 sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(clip, error);
    SNW_REQUIRE(rig, error);
    snw_arena arena = snw_arena_make(&rig->arena.allocator);
    const sinew_status status =
        bind(clip, rig, options ? options : &(sinew_retarget_options){0}, &arena, out, error);
    snw_arena_free(&arena);
    return status;
}
