/* New keys take over the samplers and accessors of the old ones where nothing else uses those, and are
 * otherwise added at the end of their lists. Those that are left over are removed. */
#include "io/gltf/write/animations.h"

#include "io/gltf/read/data.h"
#include "io/gltf/write/storage.h"
#include "offline/edit/clip.h"

#include <stdio.h>

typedef enum sampler_fate {
    SAMPLER_KEPT, /* A channel keeps its keys, or none ever used it. */
    SAMPLER_DROPPED,
    SAMPLER_REPLACED,
    SAMPLER_TAKEN /* It has its new keys. */
} sampler_fate;

typedef struct sampler_use {
    sampler_fate fate;
    uint32_t index;        /* In the result. */
    uint32_t accessors[2]; /* The new input and output, once it is taken. */
    sinew_interpolation interpolation;
} sampler_use;

typedef struct animation_writer {
    snw_rewrite rewrite;
    snw_map
        stored[SNW_MAT4 + 3]; /* New accessors by their floats: values of each shape, times, and booleans. */
    uint32_t sheared_node;    /* One that a new channel moves, and whose matrix cannot be split. */
} animation_writer;

static const snw_animation *source_of(const snw_document *document, const snw_new_animation *animation) {
    static const snw_animation none = {0};
    return animation->source == SINEW_NONE ? &none : &document->animations[animation->source];
}

/* The index of a channel's sampler, or SINEW_NONE. */
static uint32_t sampler_of(const snw_animation *source, uint32_t channel) {
    return channel < source->channel_count && source->channels[channel].sampler < source->sampler_count
               ? source->channels[channel].sampler
               : SINEW_NONE;
}

/* Decides the fate of each of the source's samplers, and pins the accessors of those that stay. */
static sampler_use *plan_samplers(const snw_rewrite *rewrite, const snw_new_animation *animation) {
    const snw_animation *source = source_of(rewrite->document, animation);
    sampler_use *uses = SNW_NEW(rewrite->draft.arena, sampler_use, source->sampler_count);
    for (uint32_t i = 0; uses && animation->channels && i < source->channel_count; i++) {
        if (sampler_of(source, i) != SINEW_NONE) {
            uses[sampler_of(source, i)].fate = SAMPLER_DROPPED;
        }
    }
    for (uint32_t i = 0; uses && animation->channels && i < animation->channel_count; i++) {
        const uint32_t sampler = sampler_of(source, animation->channels[i].source);
        if (sampler != SINEW_NONE && uses[sampler].fate != SAMPLER_KEPT) {
            uses[sampler].fate = animation->channels[i].track ? SAMPLER_REPLACED : SAMPLER_KEPT;
        }
    }
    for (uint32_t i = 0, count = 0; uses && i < source->sampler_count; i++) {
        uses[i].index = uses[i].fate == SAMPLER_DROPPED ? SINEW_NONE : count++;
        if (uses[i].fate == SAMPLER_KEPT) {
            snw_rewrite_pin_keys(rewrite, &source->samplers[i]);
        }
    }
    return uses;
}

static void retire_accessors(const snw_rewrite *rewrite) {
    const snw_document *document = rewrite->document;
    for (uint32_t i = 0; i < document->counts[SNW_ANIMATIONS]; i++) {
        for (size_t j = 0; j < 2 * (size_t)document->animations[i].sampler_count; j++) {
            const snw_sampler *sampler = &document->animations[i].samplers[j / 2];
            const uint32_t accessor = j % 2 ? sampler->output : sampler->input;
            if (accessor != SINEW_NONE) {
                rewrite->retired[accessor] = !rewrite->pins[SNW_ACCESSORS][accessor];
            }
        }
    }
}

/* Stores data in place of the accessor `old`, if that is free, and returns the accessor that has it. */
static uint32_t store(animation_writer *w, snw_key_data data, uint32_t old) {
    snw_rewrite *rewrite = &w->rewrite;
    const snw_accessor *accessor = old == SINEW_NONE ? NULL : &rewrite->document->accessors[old];
    if (accessor && !data.are_times && accessor->shape >= SNW_MAT2 && accessor->shape <= SNW_MAT4 &&
        data.count % snw_shape_width(accessor->shape) == 0) {
        data.shape = (snw_shape)accessor->shape; /* A pointer to a matrix. */
    }
    snw_map *stored =
        &w->stored[data.are_times || data.are_bools ? SNW_MAT4 + 1U + data.are_bools : data.shape];
    const size_t size = data.count * sizeof(float);
    const bool takes_over = accessor && rewrite->retired[old];
    uint32_t index = takes_over ? old : snw_map_find(stored, data.floats, size);
    if (!takes_over && index != SINEW_NONE) {
        return index;
    }
    uint32_t view = SINEW_NONE;
    if (takes_over) {
        rewrite->retired[old] = false;
        if (accessor->view != SINEW_NONE && rewrite->emptied[accessor->view] &&
            !snw_json_exists(rewrite->document->views[accessor->view].extensions)) {
            view = accessor->view;
            rewrite->emptied[view] = false;
        }
    }
    index = snw_draft_keys(&rewrite->draft, data, index, view);
    snw_map_add(stored, rewrite->draft.arena, data.floats, size, index);
    return index;
}

static snw_json source_json(const snw_rewrite *rewrite, uint32_t animation, const char *list, uint32_t item) {
    snw_document *document = rewrite->document;
    char pointer[64];
    const int size = snprintf(pointer, sizeof pointer, list ? "/animations/%u/%s/%u" : "/animations/%u",
                              animation, list, item);
    return snw_json_follow(&document->lookup, &document->arena, document->json, pointer, (size_t)size);
}

/* Returns the index of the sampler that has the track's keys. `old` is the source's sampler, or SINEW_NONE.
 */
static uint32_t put_keys(animation_writer *w, const snw_new_animation *animation, snw_branch *json,
                         const sinew_track *track, uint32_t old, sampler_use *uses) {
    static const snw_sampler none = {.input = SINEW_NONE, .output = SINEW_NONE};
    const snw_sampler *sampler =
        old == SINEW_NONE ? &none : &source_of(w->rewrite.document, animation)->samplers[old];
    sampler_use *use = old == SINEW_NONE ? &(sampler_use){.fate = SAMPLER_KEPT} : &uses[old];
    uint32_t accessors[2];
    accessors[0] = store(w, snw_track_times(track), sampler->input);
    accessors[1] =
        store(w, snw_track_outputs(sinew_asset_rig(w->rewrite.loaded->asset), track), sampler->output);
    if (use->fate == SAMPLER_TAKEN && memcmp(use->accessors, accessors, sizeof accessors) == 0 &&
        use->interpolation == track->interpolation) {
        return use->index;
    }
    uint32_t index = use->index;
    if (use->fate == SAMPLER_REPLACED) {
        *use = (sampler_use){SAMPLER_TAKEN, index, {accessors[0], accessors[1]}, track->interpolation};
    } else {
        index = snw_tree_count(snw_tree_find(json, "samplers"));
        snw_tree_copy(json, "samplers/-", source_json(&w->rewrite, animation->source, "samplers", old));
    }
    snw_draft_sampler(snw_tree_at(json, "samplers/%u", index), accessors[0], accessors[1],
                      track->interpolation);
    return index;
}

static void put_extras(snw_branch *json, snw_json extras) {
    if (snw_json_exists(extras)) {
        snw_tree_copy(json, "extras", extras);
    }
}

static void put_target(animation_writer *w, const snw_new_channel *channel, snw_branch *json) {
    snw_draft *draft = &w->rewrite.draft;
    const sinew_track *track = channel->track;
    const char *pointer = channel->pointer;
    if (!pointer && track->path == SINEW_PATH_PROPERTY) {
        pointer = sinew_rig_property(sinew_asset_rig(w->rewrite.loaded->asset), track->index)->path;
    }
    snw_draft_target(draft, json, track, pointer);
    put_extras(json, channel->extras);
    if (track->path <= SINEW_PATH_SCALE && snw_tree_find(draft->root, "nodes/%u/matrix", track->node)) {
        const float *matrix = w->rewrite.document->nodes[track->node].matrix.values;
        w->sheared_node =
            !matrix || snw_draft_split_matrix(draft, track->node, matrix) ? w->sheared_node : track->node;
    }
}

/* Extras that are no object have no room for them. */
static void put_events(snw_branch *json, const sinew_clip_desc *clip) {
    const snw_branch *extras = snw_tree_find(json, "extras");
    sinew_clip_desc keys = {.tracks = clip->tracks, .track_count = clip->track_count};
    if ((!extras || extras->type == SNW_JSON_OBJECT) &&
        (snw_tree_find(json, "extras/sinew") || clip->event_count ||
         clip->duration > snw_clip_length(&keys))) {
        snw_draft_events(json, clip, snw_clip_length(clip));
    }
}

static void put_channels(animation_writer *w, const snw_new_animation *animation, snw_branch *json,
                         sampler_use *uses) {
    const snw_animation *source = source_of(w->rewrite.document, animation);
    snw_tree_array(json, "channels");
    snw_tree_array(json, "samplers");
    for (uint32_t i = 0; i < source->sampler_count; i++) {
        if (uses[i].index != SINEW_NONE) {
            snw_tree_copy(json, "samplers/-", source_json(&w->rewrite, animation->source, "samplers", i));
        }
    }
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const snw_new_channel *channel = &animation->channels[i];
        const sinew_track *track = channel->track;
        const uint32_t old = sampler_of(source, channel->source);
        snw_branch *made = snw_tree_copy(
            json, "channels/-", source_json(&w->rewrite, animation->source, "channels", channel->source));
        if (track || old != SINEW_NONE) {
            snw_tree_integer(made, "sampler",
                             track ? put_keys(w, animation, json, track, old, uses) : uses[old].index);
        }
        if (track && channel->source == SINEW_NONE) {
            put_target(w, channel, made);
        }
    }
}

/* Gives a new animation that has only a clip a channel for each track. */
static void list_tracks(snw_new_animation *animation, snw_arena *arena) {
    if (animation->source != SINEW_NONE || animation->channels || !animation->clip) {
        return;
    }
    snw_new_channel *channels = SNW_NEW(arena, snw_new_channel, animation->clip->track_count);
    animation->channels = channels;
    animation->channel_count = channels ? animation->clip->track_count : 0;
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        channels[i] = (snw_new_channel){.source = SINEW_NONE, .track = &animation->clip->tracks[i]};
    }
}

static bool put_animations(animation_writer *w, const snw_new_animation *given, uint32_t count) {
    snw_draft *draft = &w->rewrite.draft;
    snw_new_animation *animations = SNW_COPY(draft->arena, snw_new_animation, given, count);
    sampler_use **uses = SNW_NEW(draft->arena, sampler_use *, count);
    for (uint32_t i = 0; uses && i < count; i++) {
        list_tracks(&animations[i], draft->arena);
        uses[i] = plan_samplers(&w->rewrite, &animations[i]);
    }
    retire_accessors(&w->rewrite);
    if (!uses || !snw_rewrite_layout(&w->rewrite)) {
        return false;
    }
    if (count) {
        snw_tree_array(draft->root, "animations");
    } else {
        snw_tree_remove(draft->root, "animations");
    }
    for (uint32_t i = 0; i < count; i++) {
        snw_branch *json = snw_tree_copy(draft->root, "animations/-",
                                         source_json(&w->rewrite, animations[i].source, NULL, 0));
        if (animations[i].name) {
            snw_tree_string(json, "name", animations[i].name);
        }
        if (animations[i].channels) {
            put_channels(w, &animations[i], json, uses[i]);
        }
        put_extras(json, animations[i].extras);
        if (animations[i].clip) {
            put_events(json, animations[i].clip);
        }
    }
    return true;
}

static sinew_status write_file(animation_writer *w, const snw_new_animation *animations, uint32_t count,
                               bool glb, const sinew_writer *writer, sinew_error *error) {
    if (!put_animations(w, animations, count)) {
        return snw_document_failure(w->rewrite.document, error);
    }
    if (w->sheared_node != SINEW_NONE) {
        return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED, "node %u cannot be animated, as its matrix shears",
                        w->sheared_node);
    }
    return snw_rewrite_finish(&w->rewrite, glb, writer, error);
}

sinew_status snw_write_with_animations(snw_loaded *loaded, const snw_new_animation *animations,
                                       uint32_t count, bool glb, const sinew_writer *writer,
                                       sinew_error *error) {
    animation_writer w = {.sheared_node = SINEW_NONE};
    sinew_status status = snw_rewrite_init(&w.rewrite, loaded, error);
    status = status == SINEW_OK ? write_file(&w, animations, count, glb, writer, error) : status;
    snw_text_free(&w.rewrite.draft.binary);
    return status;
}
