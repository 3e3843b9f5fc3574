/* Gathers a retargeted clip, and tells of what it leaves out. */
#include "offline/retarget/retarget.h"
#include "runtime/math/track.h"

static bool changes(const sinew_track *track) {
    for (uint32_t key = 1; key < track->key_count; key++) {
        for (uint32_t c = 0; c < track->width; c++) {
            if (fabsf(snw_track_value(track, key)[c] - snw_track_value(track, 0)[c]) > 1e-5F) {
                return true;
            }
        }
    }
    return false;
}

static void tell_of_unpaired(const snw_retargeter *retargeter, const sinew_clip_desc *clip,
                             const bool *is_carried, bool *is_lost,
                             const sinew_asset_retarget_options *options) {
    const snw_skeleton *source = &retargeter->source;
    const snw_skeleton *target = &retargeter->target;
    for (const sinew_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        if (track->path != SINEW_PATH_PROPERTY && !is_carried[track->node] &&
            (track->path > SINEW_PATH_SCALE || !retargeter->is_used[track->node])) {
            is_lost[track->node] |= changes(track);
        }
    }
    const bool has_skin = sinew_asset_skin_count(source->asset) > 0;
    for (uint32_t i = 0; i < source->count; i++) {
        const uint32_t node = source->order[i];
        if (is_lost[node] || (has_skin && source->joints[node].is_bone && !retargeter->is_used[node])) {
            options->unpaired(options->user, source->asset, node);
        }
    }
    for (uint32_t i = 0; i < target->count; i++) {
        const uint32_t node = target->order[i];
        const snw_link *link = &retargeter->links[node];
        if (target->joints[node].is_bone && link->from == SINEW_NONE && link->carrier == SINEW_NONE) {
            options->unpaired(options->user, target->asset, node);
        }
    }
}

sinew_status snw_retarget_clip(const snw_retargeter *retargeter, const sinew_clip *clip,
                               const sinew_asset_retarget_options *options, snw_arena *arena,
                               sinew_clip **out, sinew_error *error) {
    const sinew_rig *rig = sinew_asset_rig(retargeter->target.asset);
    if (options->plant_feet && !retargeter->is_humanoid) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "feet can be planted only between two humanoids");
    }
    const sinew_clip_desc *described = NULL;
    SNW_TRY(sinew_clip_describe(clip, &described, error));
    sinew_clip_desc desc = *described;
    desc.duration = (float)sinew_clip_duration(clip);
    bool *is_carried = SNW_NEW(arena, bool, retargeter->source.count);
    bool *is_lost = SNW_NEW(arena, bool, retargeter->source.count);
    sinew_event *events = SNW_COPY(arena, sinew_event, desc.events, desc.event_count);
    if (!is_carried || !is_lost || !events) {
        return snw_arena_failure(arena, error);
    }
    snw_track_list list = {0};
    snw_retarget_transforms(retargeter, &desc, options->plant_feet, &list, arena);
    SNW_TRY(snw_retarget_morphs(retargeter, &desc, &list, is_carried, arena, error));
    for (uint32_t i = 0; i < desc.event_count; i++) {
        const uint32_t node = sinew_rig_find_target(sinew_clip_rig(clip), events[i].target);
        events[i].target = node == SINEW_NONE ? 0 : sinew_rig_target_id(rig, retargeter->partners[node]);
    }
    if (options->unpaired) {
        tell_of_unpaired(retargeter, &desc, is_carried, is_lost, options);
    }
    desc.tracks = list.tracks;
    desc.track_count = (uint32_t)list.count;
    desc.events = events;
    return sinew_clip_create(rig, &desc, out, error);
}
