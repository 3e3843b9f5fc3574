/* Adds the clips of another file that has the same skeleton. */
#include "io/motion/source.h"
#include "review/repair/editor.h"

#include <stdio.h>

typedef struct snw_added_file {
    struct snw_added_file *next;
    snw_loaded loaded;
    snw_model model;
    sinew_clip **clips; /* For the edited file's rig. */
    uint32_t clip_count;
    const char *path;
    snw_comparison *comparison;
    const char **pointers; /* For each property of the edited file's rig. */
    snw_map names;         /* Those that are taken. */
} added_file;

void snw_editor_release_added(snw_editor *editor) {
    for (added_file *file = editor->added; file; file = file->next) {
        for (uint32_t i = 0; i < file->clip_count; i++) {
            sinew_clip_destroy(file->clips[i]);
        }
        snw_loaded_free(&file->loaded);
    }
}

/* The name, or with "_2", "_3" and so on if it is taken. */
static const char *free_name(snw_editor *editor, snw_map *taken, const char *name) {
    const size_t size = strlen(name) + sizeof "_4294967295";
    const char *tried = name;
    char *numbered = SNW_NEW(editor->arena, char, size);
    for (uint32_t number = 2; numbered && *name && snw_map_find(taken, tried, strlen(tried)) != SINEW_NONE;
         number++) {
        snprintf(numbered, size, "%s_%u", name, number);
        tried = numbered;
    }
    snw_map_add(taken, editor->arena, tried, strlen(tried), 0);
    return tried;
}

snw_edited *snw_editor_append_foreign(snw_editor *editor, snw_map *taken, const sinew_clip_desc *clip,
                                      snw_json json) {
    const char *name = free_name(editor, taken, clip->name);
    snw_new_channel *channels = SNW_NEW(editor->arena, snw_new_channel, clip->track_count);
    for (uint32_t i = 0; channels && i < clip->track_count; i++) {
        channels[i].source = SINEW_NONE;
    }
    return snw_editor_append(
        editor,
        (snw_edited){.source = SINEW_NONE,
                     .name = name,
                     .has_new_name = *name != 0,
                     .label = snw_editor_label(editor, "animation", (uint32_t)editor->clip_count, name),
                     .extras = snw_json_get(json, "extras"),
                     .clip = *clip,
                     .channels = channels});
}

static sinew_status add_clip(snw_editor *editor, added_file *file, uint32_t index, snw_json json) {
    sinew_error *error = editor->error;
    const sinew_clip *foreign = NULL;
    const sinew_clip_desc *before = NULL;
    const sinew_clip_desc *after = NULL;
    SNW_TRY(sinew_asset_clip(file->loaded.asset, index, &foreign, error));
    SNW_TRY(sinew_clip_describe(foreign, &before, error));
    if (!before->track_count) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "animation %u drives nothing", index);
    }
    SNW_TRY(sinew_clip_retarget(foreign, editor->model.rig, NULL, &file->clips[index], error));
    SNW_TRY(sinew_clip_describe(file->clips[index], &after, error));
    snw_edited *clip = snw_editor_append_foreign(editor, &file->names, after, json);
    if (!clip) {
        return snw_editor_failure(editor);
    }
    for (uint32_t i = 0; i < after->track_count; i++) {
        const sinew_track *track = &after->tracks[i];
        clip->channels[i].pointer = track->path == SINEW_PATH_PROPERTY ? file->pointers[track->index] : NULL;
    }
    double distance = 0;
    SNW_TRY(snw_measure_change(file->comparison, before, after, &distance, error));
    char lost[96] = "";
    if (after->track_count < before->track_count) {
        snprintf(lost, sizeof lost, ", without %u of its %u channels, whose targets this file lacks",
                 before->track_count - after->track_count, before->track_count);
    }
    snw_account_add(editor->account, NULL, distance,
                    "Added %s from %s%s%s, and compared it with its motion there", clip->label, file->path,
                    clip->name != after->name ? ", under a name that is free" : "", lost);
    return SINEW_OK;
}

static sinew_status pair_rigs(snw_editor *editor, added_file *file) {
    const snw_model *from = &file->model;
    const snw_model *to = &editor->model;
    uint32_t *partners = SNW_NEW(editor->arena, uint32_t, from->target_count);
    file->pointers =
        (const char **)snw_arena_zeroed(editor->arena, to->target_count - to->node_count, sizeof(char *));
    if (!partners || !file->pointers) {
        return snw_editor_failure(editor);
    }
    SNW_TRY(sinew_rig_match(from->rig, to->rig, NULL, partners, partners + from->node_count, editor->error));
    for (uint32_t i = from->node_count; i < from->target_count; i++) {
        partners[i] += partners[i] == SINEW_NONE ? 0 : to->node_count;
    }
    for (const snw_edited *clip = editor->clips; clip < editor->clips + editor->clip_count; clip++) {
        snw_map_add(&file->names, editor->arena, clip->name, strlen(clip->name), 0);
        for (uint32_t i = 0; i < clip->clip.track_count; i++) {
            if (clip->clip.tracks[i].path == SINEW_PATH_PROPERTY) {
                file->pointers[clip->clip.tracks[i].index] = clip->channels[i].pointer;
            }
        }
    }
    return snw_comparison_create(from, to, partners, editor->arena, &file->comparison, editor->error);
}

static sinew_status add_file(snw_editor *editor, added_file *file, const sinew_source *source) {
    SNW_TRY(snw_source_open(source, false, &file->loaded, &file->model, editor->error));
    const snw_document *document = &file->loaded.document;
    const uint32_t count = document->counts[SNW_ANIMATIONS];
    if (!count) {
        return SNW_FAIL(editor->error, SINEW_ERROR_ARGUMENT, "the file has no animations");
    }
    file->clips = (sinew_clip **)snw_arena_zeroed(editor->arena, count, sizeof(sinew_clip *));
    if (!file->clips) {
        return snw_editor_failure(editor);
    }
    file->clip_count = count;
    SNW_TRY(pair_rigs(editor, file));
    snw_json_cursor item = snw_json_items(document->lists[SNW_ANIMATIONS]);
    for (uint32_t i = 0; i < count && snw_json_next_item(&item); i++) {
        SNW_TRY(add_clip(editor, file, i, item.value));
    }
    return SINEW_OK;
}

sinew_status snw_editor_add(snw_editor *editor, const sinew_source *source) {
    added_file *file = SNW_NEW(editor->arena, added_file, 1);
    if (!file) {
        return snw_editor_failure(editor);
    }
    file->path = source->path ? source->path : "memory";
    file->next = editor->added;
    editor->added = file;
    const sinew_status status = add_file(editor, file, source);
    if (status != SINEW_OK && editor->error) {
        const sinew_error cause = *editor->error;
        snw_error_set(editor->error, status, "cannot add from %s: %s", file->path, cause.message);
    }
    return status;
}
