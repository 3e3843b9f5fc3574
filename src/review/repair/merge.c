/* Makes one clip of several that each drive other values. It takes the place of the first. */
#include "review/repair/editor.h"

/* `drivers` has, for each of the model's values, the clip that drives it. */
static sinew_status claim_values(snw_editor *editor, const snw_edited *clip, const snw_edited **drivers) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights", "weights"};
    const sinew_rig *rig = editor->model.rig;
    for (uint32_t index = 0; index < clip->clip.track_count; index++) {
        const sinew_track *track = &clip->clip.tracks[index];
        uint32_t count = 0;
        const snw_edited **driver = drivers + snw_track_values(&editor->model, track, &count);
        for (uint32_t i = 0; i < count; driver[i++] = clip) {
            if (!driver[i] || driver[i] == clip) {
                continue;
            }
            const bool is_property = track->path == SINEW_PATH_PROPERTY;
            return SNW_FAIL(editor->error, SINEW_ERROR_ARGUMENT,
                            "%s and %s cannot be merged: both drive the %s %s%s", driver[i]->label,
                            clip->label, is_property ? "property" : paths[track->path],
                            is_property ? "" : "of ",
                            is_property ? sinew_rig_property(rig, track->index)->path
                                        : snw_editor_label(editor, "node", track->node,
                                                           sinew_rig_node(rig, track->node)->name));
        }
    }
    return SINEW_OK;
}

sinew_status snw_editor_merge(snw_editor *editor, const char *name) {
    const snw_model *model = &editor->model;
    const snw_edited **drivers = (const snw_edited **)snw_arena_zeroed(
        editor->arena, model->first_value[model->target_count], sizeof(const snw_edited *));
    if (!drivers) {
        return snw_editor_failure(editor);
    }
    snw_edited *first = NULL;
    size_t track_count = 0;
    size_t event_count = 0;
    uint32_t clip_count = 0;
    for (snw_edited *clip = editor->clips; clip < editor->clips + editor->clip_count; clip++) {
        if (clip->chosen) {
            SNW_TRY(claim_values(editor, clip, drivers));
            /* The channel that stands in for no tracks must not be kept among real ones. */
            first = first && (first->clip.track_count || !clip->clip.track_count) ? first : clip;
            track_count += clip->clip.track_count;
            event_count += clip->clip.event_count;
            clip_count++;
        }
    }
    sinew_track *tracks = SNW_NEW(editor->arena, sinew_track, track_count);
    snw_new_channel *channels = SNW_NEW(editor->arena, snw_new_channel, track_count);
    sinew_event *events = SNW_NEW(editor->arena, sinew_event, event_count);
    if (!first || !tracks || !channels || !events) {
        return snw_editor_status(editor);
    }
    sinew_clip_desc merged = {.tracks = tracks, .events = events};
    for (snw_edited *clip = editor->clips; clip < editor->clips + editor->clip_count; clip++) {
        if (!clip->chosen) {
            continue;
        }
        for (uint32_t i = 0; i < clip->clip.track_count; i++, merged.track_count++) {
            tracks[merged.track_count] = clip->clip.tracks[i];
            channels[merged.track_count] = clip->channels[i];
            channels[merged.track_count].source = clip == first ? clip->channels[i].source : SINEW_NONE;
        }
        for (uint32_t i = 0; i < clip->clip.event_count; i++) {
            events[merged.event_count++] = clip->clip.events[i];
        }
        merged.duration = fmaxf(merged.duration, clip->clip.duration);
        if (clip != first) {
            clip->chosen = false;
            clip->dropped = true;
            snw_editor_set_fate(editor, clip, SNW_FATE_MERGED);
        }
    }
    first->clip = merged;
    first->channels = channels;
    first->name = name;
    first->has_new_name = true;
    first->label = snw_editor_label(editor, "animation", 0, name);
    snw_account_add(editor->account, NULL, NAN, "Merged %u animation%s into %s", clip_count,
                    clip_count == 1 ? "" : "s", first->label);
    return SINEW_OK;
}
