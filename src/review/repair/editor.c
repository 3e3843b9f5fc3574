#include "review/repair/editor.h"

#include "io/gltf/write/storage.h"
#include "io/motion/source.h"
#include "review/motion/mistakes.h"

#include <stdio.h>

/* A figure that ends a clip facing less than 10 degrees from its start has drifted, and not turned. */
#define LEAST_TURN 0.1745

/* For a distance that is only reported. Past this work, a bound on it serves. */
enum {
    LEAST_WORK = 200000,
    WORK_PER_KEY = 256
};

static const sinew_clip_desc no_clip = {0};

snw_edited *snw_editor_append(snw_editor *editor, snw_edited clip) {
    snw_edited *clips =
        snw_arena_grow(editor->arena, editor->clips, editor->clip_count, &editor->clip_capacity, sizeof clip);
    if (!clips || editor->arena->status != SINEW_OK) {
        return NULL;
    }
    clip.original = clip.original ? clip.original : &no_clip;
    editor->clips = clips;
    clips[editor->clip_count] = clip;
    return &clips[editor->clip_count++];
}

const char *snw_editor_label(snw_editor *editor, const char *kind, uint32_t index, const char *name) {
    const size_t size = strlen(kind) + strlen(name) + sizeof " 4294967295";
    char *label = SNW_NEW(editor->arena, char, size);
    if (label && *name) {
        snprintf(label, size, "\"%s\"", name);
    } else if (label) {
        snprintf(label, size, "%s %u", kind, index);
    }
    return label ? label : "";
}

/* A clip has a track for each channel that has a target. */
static sinew_status open_animation(snw_editor *editor, uint32_t index, snw_json json) {
    const snw_animation *declared = &editor->loaded.document.animations[index];
    const sinew_animation *loaded = sinew_asset_animation(editor->loaded.asset, index);
    const sinew_clip_desc *original = &no_clip;
    SNW_TRY(loaded->clip ? sinew_clip_describe(loaded->clip, &original, editor->error) : SINEW_OK);
    snw_edited *clip = snw_editor_append(
        editor, (snw_edited){.source = index,
                             .name = loaded->name,
                             .label = snw_editor_label(editor, "animation", index, loaded->name),
                             .fault = loaded->clip ? NULL : loaded->fault,
                             .clip = *original,
                             .original = original,
                             .channels = SNW_NEW(editor->arena, snw_new_channel, original->track_count),
                             .dropped_channels = SNW_NEW(editor->arena, bool, declared->channel_count)});
    if (!clip) {
        return snw_editor_failure(editor);
    }
    snw_json_cursor item = snw_json_items(snw_json_get(json, "channels"));
    for (uint32_t i = 0, track = 0; track < original->track_count && snw_json_next_item(&item); i++) {
        if (declared->channels[i].has_target) {
            clip->channels[track++] = (snw_new_channel){.source = i,
                                                        .extras = snw_json_get(item.value, "extras"),
                                                        .pointer = declared->channels[i].pointer};
        }
    }
    return SINEW_OK;
}

sinew_status snw_editor_open(snw_editor *editor, const sinew_source *source) {
    snw_document *document = &editor->loaded.document;
    editor->arena = &document->arena;
    SNW_TRY(snw_source_open(source, false, &editor->loaded, &editor->model, editor->error));
    if (!editor->glb && snw_unknown_chunks(document).size) {
        return SNW_FAIL(editor->error, SINEW_ERROR_UNSUPPORTED,
                        "the GLB has a chunk of an unknown type, which a .gltf cannot hold; write a .glb");
    }
    editor->clip_capacity = document->counts[SNW_ANIMATIONS];
    editor->clips = SNW_NEW(editor->arena, snw_edited, editor->clip_capacity);
    editor->fates = SNW_NEW(editor->arena, snw_fate, document->counts[SNW_ANIMATIONS]);
    snw_json_cursor item = snw_json_items(document->lists[SNW_ANIMATIONS]);
    for (uint32_t i = 0; i < document->counts[SNW_ANIMATIONS] && snw_json_next_item(&item); i++) {
        SNW_TRY(open_animation(editor, i, item.value));
    }
    return snw_editor_status(editor);
}

void snw_editor_close(snw_editor *editor) {
    snw_editor_release_added(editor);
    snw_loaded_free(&editor->loaded);
    *editor = (snw_editor){.account = editor->account, .glb = editor->glb, .error = editor->error};
}

void snw_editor_set_fate(snw_editor *editor, const snw_edited *clip, snw_fate fate) {
    if (clip->source != SINEW_NONE && editor->fates[clip->source] < fate) {
        editor->fates[clip->source] = fate;
    }
}

sinew_status snw_measure_change(snw_comparison *comparison, const sinew_clip_desc *before,
                                const sinew_clip_desc *after, double *distance, sinew_error *error) {
    uint64_t budget = LEAST_WORK + WORK_PER_KEY * (snw_clip_key_count(before) + snw_clip_key_count(after));
    const snw_measure_options options = {.tolerance = SINEW_DEFAULT_TOLERANCE, .budget = &budget};
    sinew_gap gap;
    SNW_TRY(snw_measure(comparison, before, after, &options, &gap, error));
    *distance = gap.partial ? gap.bound : gap.distance;
    return SINEW_OK;
}

sinew_status snw_editor_measure(snw_editor *editor, const sinew_clip_desc *before, const snw_edited *clip,
                                double *distance) {
    SNW_TRY(snw_editor_status(editor));
    if (!editor->comparison) {
        SNW_TRY(snw_comparison_create(&editor->model, &editor->model, NULL, editor->arena,
                                      &editor->comparison, editor->error));
    }
    return snw_measure_change(editor->comparison, before, &clip->clip, distance, editor->error);
}

sinew_status snw_editor_travel(snw_editor *editor, const snw_edited *clip, snw_loop_travel *out) {
    snw_root_travel travel;
    SNW_TRY(snw_find_root_travel(&editor->model, &clip->clip, editor->arena, &travel, editor->error));
    const bool turns = travel.travels && fabs(remainder(travel.turn, 2 * SNW_PI)) >= LEAST_TURN;
    *out = (snw_loop_travel){travel.node, travel.local_offset, turns ? travel.turn : 0};
    return SINEW_OK;
}

static bool is_unchanged(const snw_edited *clip, uint32_t track) {
    const sinew_track *now = &clip->clip.tracks[track];
    return track < clip->original->track_count && now->times == clip->original->tracks[track].times &&
           now->values == clip->original->tracks[track].values;
}

static snw_new_channel channel_of(snw_editor *editor, const snw_edited *clip, sinew_track *tracks,
                                  uint32_t track) {
    snw_new_channel channel = clip->channels[track];
    if (!is_unchanged(clip, track)) {
        snw_make_valid(&tracks[track], snw_track_value_type(editor->model.rig, &tracks[track]),
                       editor->arena);
        channel.track = &tracks[track];
    }
    return channel;
}

/* A channel that players skip has no track to retime, so it goes when the others are retimed. */
static void list_channels(snw_editor *editor, snw_edited *clip, snw_new_animation *out) {
    static const snw_animation none = {0};
    const snw_animation *source =
        clip->source == SINEW_NONE ? &none : &editor->loaded.document.animations[clip->source];
    const uint32_t track_count = clip->clip.track_count;
    snw_new_channel *channels =
        SNW_NEW(editor->arena, snw_new_channel, (size_t)source->channel_count + track_count);
    sinew_track *tracks = snw_open_tracks(&clip->clip, editor->arena);
    if (!channels || !tracks) {
        return;
    }
    const bool keeps_skipped =
        !track_count || clip->source == SINEW_NONE || editor->fates[clip->source] != SNW_FATE_RETIMED;
    uint32_t count = 0;
    uint32_t track = 0;
    for (uint32_t i = 0; i < source->channel_count; i++) {
        const bool has_track = track < track_count && clip->channels[track].source == i;
        if (!clip->dropped_channels[i] && (has_track || keeps_skipped)) {
            channels[count++] =
                has_track ? channel_of(editor, clip, tracks, track) : (snw_new_channel){.source = i};
        }
        track += has_track;
    }
    for (; track < track_count; track++) {
        channels[count++] = channel_of(editor, clip, tracks, track);
    }
    bool differs = count != source->channel_count;
    for (uint32_t i = 0; i < count; i++) {
        differs = differs || channels[i].track;
    }
    out->channels = differs ? channels : NULL;
    out->channel_count = count;
    out->clip = differs || !track_count ? &clip->clip : NULL;
}

static bool append_bytes(void *file, const char *bytes, size_t size) {
    snw_text_bytes(file, bytes, size);
    return true;
}

sinew_writer snw_writer_into(snw_text *file) {
    return (sinew_writer){append_bytes, file};
}

sinew_status snw_editor_write(snw_editor *editor, snw_text *file) {
    SNW_TRY(snw_editor_check_extensions(editor));
    snw_new_animation *animations = SNW_NEW(editor->arena, snw_new_animation, editor->clip_count);
    uint32_t count = 0;
    for (size_t i = 0; animations && i < editor->clip_count; i++) {
        snw_edited *clip = &editor->clips[i];
        if (clip->dropped) {
            continue;
        }
        animations[count] = (snw_new_animation){
            .source = clip->source, .name = clip->has_new_name ? clip->name : NULL, .extras = clip->extras};
        if (!clip->fault) {
            list_channels(editor, clip, &animations[count]);
        }
        count++;
    }
    SNW_TRY(snw_editor_status(editor));
    const sinew_writer writer = snw_writer_into(file);
    SNW_TRY(
        snw_write_with_animations(&editor->loaded, animations, count, editor->glb, &writer, editor->error));
    return snw_text_flush(file, editor->error);
}
