/* Adds another character's clips to a file. */
#include "io/text/number.h"
#include "review/repair/editor.h"
#include "runtime/base/nearest.h"

typedef struct job {
    snw_editor editor;
    snw_loaded source;
    sinew_clip **clips; /* For each of the source's animations, or NULL. */
    uint32_t clip_count;
    bool *is_unpaired[2]; /* For each node of the source and of the target. */
    snw_map names;
} job;

static void note_unpaired(void *user, const sinew_asset *asset, uint32_t node) {
    job *work = user;
    work->is_unpaired[asset != work->source.asset][node] = true;
}

static void list_unpaired(job *work, bool of_target) {
    const sinew_rig *rig = sinew_asset_rig(of_target ? work->editor.loaded.asset : work->source.asset);
    snw_text list = snw_text_make(&work->editor.arena->allocator);
    for (uint32_t node = 0; node < sinew_rig_node_count(rig); node++) {
        if (work->is_unpaired[of_target][node]) {
            snw_text_add(&list, list.size ? ", " : "");
            snw_text_add(&list,
                         snw_editor_label(&work->editor, "node", node, sinew_rig_node(rig, node)->name));
        }
    }
    if (list.status != SINEW_OK) {
        work->editor.arena->status = list.status;
    } else if (list.size) {
        snw_account_add(work->editor.account, NULL, NAN, "Unpaired in the %s: %s",
                        of_target ? "target, and left at rest" : "source, and left out", list.bytes);
    }
    snw_text_free(&list);
}

static sinew_status choose(const sinew_asset *asset, const char *word, bool *chosen, sinew_error *error) {
    SNW_REQUIRE(word, error);
    const uint32_t count = sinew_asset_animation_count(asset);
    uint64_t index = sinew_asset_find_animation(asset, word);
    if (index != SINEW_NONE || (snw_parse_unsigned(word, strlen(word), &index) && index < count)) {
        chosen[index] = true;
        return SINEW_OK;
    }
    snw_nearest nearest = {.wanted = word};
    for (uint32_t i = 0; i < count; i++) {
        snw_nearest_offer(&nearest, sinew_asset_animation(asset, i)->name);
    }
    return snw_fail_unknown(error, SINEW_ERROR_ARGUMENT, "animation", &nearest);
}

static uint32_t count_properties(const sinew_clip *clip) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < sinew_clip_track_count(clip); i++) {
        count += sinew_clip_track(clip, i)->path == SINEW_PATH_PROPERTY;
    }
    return count;
}

static sinew_status add_clip(job *work, uint32_t index, snw_json json,
                             const sinew_asset_retarget_options *how) {
    snw_editor *editor = &work->editor;
    const sinew_clip *foreign = NULL;
    const sinew_clip_desc *made = NULL;
    SNW_TRY(sinew_asset_clip(work->source.asset, index, &foreign, editor->error));
    SNW_TRY(sinew_asset_retarget(work->source.asset, foreign, editor->loaded.asset, how, &work->clips[index],
                                 editor->error));
    SNW_TRY(sinew_clip_describe(work->clips[index], &made, editor->error));
    const snw_edited *clip = snw_editor_append_foreign(editor, &work->names, made, json);
    if (!clip) {
        return snw_editor_failure(editor);
    }
    snw_account_add(
        editor->account, NULL, NAN, "Added %s%s: %zu keys%s", clip->label,
        clip->name != made->name ? ", under a name that is free" : "", (size_t)snw_clip_key_count(made),
        count_properties(foreign) ? ", without its channels for materials and other properties" : "");
    return SINEW_OK;
}

static sinew_status name_file(sinew_status status, const char *role, sinew_error *error) {
    if (status != SINEW_OK && error) {
        const sinew_error cause = *error;
        snw_error_set(error, status, "cannot use the %s: %s", role, cause.message);
        snw_error_point(error, "%s", cause.pointer);
    }
    return status;
}

static sinew_status open_files(job *work, const sinew_source *source, const sinew_source *target) {
    snw_editor *editor = &work->editor;
    sinew_load_options load = source->load ? *source->load : (sinew_load_options){0};
    load.skip_meshes = true;
    SNW_TRY(name_file(
        snw_load(&work->source, source->path, (snw_bytes){source->data, source->size}, &load, editor->error),
        "source", editor->error));
    SNW_TRY(name_file(snw_editor_open(editor, target), "target", editor->error));
    const uint32_t count = sinew_asset_animation_count(work->source.asset);
    if (!count) {
        return SNW_FAIL(editor->error, SINEW_ERROR_ARGUMENT, "the source has no animations");
    }
    work->clips = SNW_NEW(editor->arena, sinew_clip *, count);
    work->clip_count = work->clips ? count : 0;
    work->is_unpaired[0] = SNW_NEW(editor->arena, bool, work->source.document.counts[SNW_NODES]);
    work->is_unpaired[1] = SNW_NEW(editor->arena, bool, editor->model.node_count);
    for (size_t i = 0; i < editor->clip_count; i++) {
        snw_map_add(&work->names, editor->arena, editor->clips[i].name, strlen(editor->clips[i].name), 0);
    }
    return snw_editor_status(editor);
}

static sinew_status add_clips(job *work, const sinew_edit_retarget_options *options) {
    snw_editor *editor = &work->editor;
    const sinew_animation_list list = options->animations;
    SNW_REQUIRE_ARRAY(list.names, list.count, editor->error);
    bool *chosen = SNW_NEW(editor->arena, bool, work->clip_count);
    if (!chosen) {
        return snw_editor_failure(editor);
    }
    for (uint32_t i = 0; i < list.count; i++) {
        SNW_TRY(choose(work->source.asset, list.names[i], chosen, editor->error));
    }
    const sinew_asset_retarget_options how = {.map = options->map,
                                              .map_size = options->map_size,
                                              .plant_feet = options->plant_feet,
                                              .unpaired = note_unpaired,
                                              .user = work,
                                              .allocator = &editor->arena->allocator};
    snw_json_cursor item = snw_json_items(work->source.document.lists[SNW_ANIMATIONS]);
    for (uint32_t i = 0; i < work->clip_count && snw_json_next_item(&item); i++) {
        SNW_TRY(chosen[i] || !list.count ? add_clip(work, i, item.value, &how) : SINEW_OK);
    }
    list_unpaired(work, false);
    list_unpaired(work, true);
    return SINEW_OK;
}

sinew_status sinew_edit_retarget(const sinew_source *source, const sinew_source *target,
                                 const sinew_edit_retarget_options *options, sinew_writer writer,
                                 sinew_edit **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(source, error);
    SNW_REQUIRE(target, error);
    const sinew_edit_retarget_options given = options ? *options : (sinew_edit_retarget_options){0};
    job work = {.editor = {.glb = !given.json, .error = error}};
    SNW_TRY(snw_account_create(target, writer, &work.editor.account, error));
    snw_text file = snw_text_make(&work.editor.account->arena.allocator);
    sinew_status status = open_files(&work, source, target);
    status = status == SINEW_OK ? add_clips(&work, &given) : status;
    status = status == SINEW_OK ? snw_editor_write(&work.editor, &file) : status;
    for (uint32_t i = 0; i < work.clip_count; i++) {
        sinew_clip_destroy(work.clips[i]);
    }
    snw_loaded_free(&work.source);
    snw_editor_close(&work.editor);
    status = snw_account_finish(work.editor.account, status, target, &file, writer, out, error);
    snw_text_free(&file);
    return status;
}
