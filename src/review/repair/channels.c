/* The default repairs of channels. The editor makes a track valid once it has keys of its own. */
#include "review/repair/repairs.h"

typedef struct channel_plan {
    bool has_target;
    bool is_overridden; /* Later channels drive all that it does. */
    bool needs_keys;
} channel_plan;

typedef struct animation_plan {
    channel_plan *channels; /* NULL until a fault needs them. */
    bool *faulty_samplers;
    uint32_t dropped_count;
} animation_plan;

/* `drivers` has, for each of the model's values, the last clip that was seen to drive it, counting from 1. */
static bool plan_animation(snw_editor *editor, const snw_edited *clip, uint32_t *drivers,
                           animation_plan *plan) {
    const snw_animation *animation = &editor->loaded.document.animations[clip->source];
    plan->faulty_samplers = SNW_NEW(editor->arena, bool, animation->sampler_count);
    plan->channels = SNW_NEW(editor->arena, channel_plan, animation->channel_count);
    for (uint32_t track = clip->clip.track_count; plan->channels && track-- > 0;) {
        channel_plan *channel = &plan->channels[clip->channels[track].source];
        uint32_t count = 0;
        uint32_t *driver = drivers + snw_track_values(&editor->model, &clip->clip.tracks[track], &count);
        channel->has_target = channel->is_overridden = true;
        for (uint32_t i = 0; i < count; driver[i++] = clip->source + 1) {
            channel->is_overridden &= driver[i] == clip->source + 1;
        }
    }
    return plan->channels != NULL;
}

static bool plan_repair(snw_editor *editor, snw_edited *clip, animation_plan *plan, const snw_fault *fault) {
    const snw_animation *animation = &editor->loaded.document.animations[clip->source];
    const uint32_t index = fault->at[1];
    if (strstr(fault->repair->pattern, "/samplers/")) {
        return plan->faulty_samplers[index] = true;
    }
    channel_plan *channel = &plan->channels[index];
    if (fault->repair->action == SNW_REPAIR_KEYS) {
        return channel->needs_keys = channel->has_target;
    }
    if (!clip->dropped_channels[index] && plan->dropped_count + 1 < animation->channel_count &&
        (fault->repair->action == SNW_REPAIR_SKIPPED_CHANNEL || channel->is_overridden)) {
        clip->dropped_channels[index] = true;
        plan->dropped_count++;
        snw_editor_set_fate(editor, clip, SNW_FATE_RENUMBERED);
    }
    return clip->dropped_channels[index];
}

static void apply(snw_editor *editor, snw_edited *clip, const animation_plan *plan) {
    const snw_animation *animation = &editor->loaded.document.animations[clip->source];
    sinew_track *tracks = snw_open_tracks(&clip->clip, editor->arena);
    sinew_track *longest = NULL; /* Of those that stay. */
    float end = 0;
    for (uint32_t i = 0; tracks && i < clip->clip.track_count; i++) {
        const uint32_t channel = clip->channels[i].source;
        if (plan->channels[channel].needs_keys ||
            plan->faulty_samplers[animation->channels[channel].sampler]) {
            snw_open_keys(&tracks[i], 0, editor->arena, &(snw_keys){0});
        }
        end = fmaxf(end, snw_last_time(&tracks[i]));
        if (!clip->dropped_channels[channel] &&
            (!longest || snw_last_time(&tracks[i]) > snw_last_time(longest))) {
            longest = &tracks[i];
        }
    }
    if (longest && snw_last_time(longest) < end) { /* A dropped channel must not shorten the clip. */
        snw_slice_track(longest, snw_track_value_type(editor->model.rig, longest), 0, end, editor->arena);
    }
}

void snw_repair_channels(snw_editor *editor, snw_faults faults) {
    animation_plan *plans = SNW_NEW(editor->arena, animation_plan, editor->clip_count);
    uint32_t *drivers =
        SNW_NEW(editor->arena, uint32_t, editor->model.first_value[editor->model.target_count]);
    for (size_t i = 0; plans && drivers && i < faults.count; i++) {
        snw_fault *fault = &faults.items[i];
        if (fault->repair->action > SNW_REPAIR_SKIPPED_CHANNEL || editor->clips[fault->at[0]].fault) {
            continue;
        }
        snw_edited *clip = &editor->clips[fault->at[0]];
        animation_plan *plan = &plans[fault->at[0]];
        fault->is_repaired = (plan->channels || plan_animation(editor, clip, drivers, plan)) &&
                             plan_repair(editor, clip, plan, fault);
    }
    for (size_t i = 0; plans && i < editor->clip_count; i++) {
        if (plans[i].channels) {
            apply(editor, &editor->clips[i], &plans[i]);
        }
    }
}
