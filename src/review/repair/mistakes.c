/* Repairs probable mistakes, from what their detectors measured. */
#include "review/motion/mistakes.h"

#include "io/text/number.h"
#include "review/repair/repairs.h"
#include "runtime/base/values.h"

static sinew_status repair_units(snw_editor *editor, snw_edited *clip, const snw_mistake *mistake,
                                 const char *code) {
    const sinew_clip_desc before = clip->clip;
    sinew_track *tracks = snw_open_tracks(&clip->clip, editor->arena);
    snw_keys keys;
    for (uint32_t i = 0; tracks && i < mistake->units.count; i++) {
        const snw_scaled_track *scaled = &mistake->units.items[i];
        const size_t count = snw_open_keys(&tracks[scaled->track], 0, editor->arena, &keys)
                                 ? snw_track_float_count(&tracks[scaled->track])
                                 : 0;
        for (size_t j = 0; j < count; j++) {
            keys.values[j] = (float)snw_within_floats(keys.values[j] / scaled->ratio);
        }
    }
    double distance = 0;
    SNW_TRY(snw_editor_measure(editor, &before, clip, &distance));
    snw_account_add(editor->account, code, distance, "Divided %u translation channel%s of %s by %s",
                    mistake->units.count, mistake->units.count == 1 ? "" : "s", clip->label,
                    snw_number_rounded(mistake->units.items[0].ratio, 4).text);
    return SINEW_OK;
}

static sinew_status repair_times(snw_editor *editor, snw_edited *clip, const snw_mistake *mistake,
                                 const char *code, double fps) {
    const double rate = mistake->times.units_per_second > 0 ? mistake->times.units_per_second : fps;
    if (rate == 0) {
        return SNW_FAIL(
            editor->error, SINEW_ERROR_ARGUMENT,
            "the times of %s are probably frame numbers, so their repair needs the frame rate (--fps)",
            clip->label);
    }
    if (!snw_retime_clip(&clip->clip, 0, rate, editor->arena)) {
        return SNW_FAIL(editor->error, SINEW_ERROR_ARGUMENT,
                        "at that rate, the keys of %s do not fit in 32-bit floats", clip->label);
    }
    snw_editor_set_fate(editor, clip, SNW_FATE_RETIMED);
    snw_account_add(editor->account, code, NAN, "Divided the times of %s by %s, which makes it %s s long",
                    clip->label, snw_number_double(rate).text,
                    snw_number_rounded(snw_clip_length(&clip->clip), 6).text);
    return SINEW_OK;
}

/* A cubic's tangents at a spike and beside it were probably made from the wrong keys, so they become the
 * slopes between each key's neighbours. */
static void smooth_tangents(const sinew_track *track, const snw_keys *keys, const snw_spike *spike) {
    const size_t last = track->key_count - 1;
    for (size_t key = spike->first_key ? spike->first_key - 1 : 0;
         key <= last && key <= (size_t)spike->first_key + spike->key_count; key++) {
        const size_t from = key ? key - 1 : 0;
        const size_t to = key < last ? key + 1 : last;
        const double seconds = (double)track->times[to] - track->times[from];
        for (size_t c = 0; c < keys->value; c++) {
            const double rise = (double)snw_track_value(track, to)[c] - snw_track_value(track, from)[c];
            float *in_tangent = keys->values + key * keys->stride + c;
            in_tangent[0] = in_tangent[2 * keys->value] =
                seconds > 0 ? (float)snw_within_floats(rise / seconds) : 0;
        }
    }
}

static void put_on_path(const sinew_track *track, const snw_keys *keys, const snw_spike *spike) {
    const size_t after = (size_t)spike->first_key + spike->key_count;
    const size_t neighbour = spike->first_key ? spike->first_key - 1 : after < track->key_count ? after : 0;
    for (size_t i = 0; i < spike->key_count; i++) {
        const float *value = spike->values + i * track->width;
        const bool flips =
            track->path == SINEW_PATH_ROTATION && snw_quat_dot(value, snw_track_value(track, neighbour)) < 0;
        for (size_t c = 0; c < track->width; c++) {
            keys->values[(spike->first_key + i) * keys->stride + keys->value + c] =
                flips ? -value[c] : value[c];
        }
    }
    smooth_tangents(track, keys, spike);
}

static sinew_status repair_spikes(snw_editor *editor, snw_edited *clip, const snw_mistake *mistake,
                                  const char *code) {
    const sinew_clip_desc before = clip->clip;
    sinew_track *tracks = snw_open_tracks(&clip->clip, editor->arena);
    snw_keys keys = {0};
    uint32_t key_count = 0;
    for (uint32_t i = 0; tracks && i < mistake->spikes.count; i++) {
        const snw_spike *spike = &mistake->spikes.items[i];
        if ((!i || spike[-1].track != spike->track) &&
            !snw_open_keys(&tracks[spike->track], 0, editor->arena, &keys)) {
            break;
        }
        put_on_path(&tracks[spike->track], &keys, spike);
        key_count += spike->key_count;
    }
    double distance = 0;
    SNW_TRY(snw_editor_measure(editor, &before, clip, &distance));
    snw_account_add(editor->account, code, distance, "Put %u key%s of %s on the path of the keys around",
                    key_count, key_count == 1 ? "" : "s", clip->label);
    return SINEW_OK;
}

static sinew_status repair_loop(snw_editor *editor, snw_edited *clip, const snw_mistake *mistake,
                                const char *code) {
    const sinew_clip_desc before = clip->clip;
    snw_loop_travel travel;
    SNW_TRY(snw_editor_travel(editor, clip, &travel));
    if (mistake->loop.lacks_frame) {
        snw_add_loop_frame(&editor->model, &clip->clip, &travel, mistake->loop.frame_seconds, editor->arena);
        snw_editor_set_fate(editor, clip, SNW_FATE_RETIMED);
        snw_account_add(editor->account, code, NAN,
                        "Repeated the first frame of %s at its end, which makes it %s s long", clip->label,
                        snw_number_rounded(snw_clip_length(&clip->clip), 6).text);
        return SINEW_OK;
    }
    double distance = 0;
    snw_close_loop(&editor->model, &clip->clip, &travel, editor->arena);
    SNW_TRY(snw_editor_measure(editor, &before, clip, &distance));
    snw_account_add(editor->account, code, distance, "Spread the gap in the loop of %s over its length",
                    clip->label);
    return SINEW_OK;
}

static sinew_status repair_mistake(snw_editor *editor, const snw_mistake *mistake, const char *code,
                                   double fps) {
    snw_edited *clip = &editor->clips[mistake->animation];
    switch (mistake->rule) {
    case SNW_KEYS_PROBABLY_IN_OTHER_UNITS:
        return repair_units(editor, clip, mistake, code);
    case SNW_TIMES_PROBABLY_NOT_SECONDS:
        return repair_times(editor, clip, mistake, code, fps);
    case SNW_MOTION_SPIKE:
        return repair_spikes(editor, clip, mistake, code);
    case SNW_LOOP_PROBABLY_OPEN:
        return repair_loop(editor, clip, mistake, code);
    case SNW_CLIP_STARTS_LATE:
        snw_retime_clip(&clip->clip, mistake->late.offset, 1, editor->arena);
        snw_editor_set_fate(editor, clip, SNW_FATE_RETIMED);
        snw_account_add(editor->account, code, NAN, "Moved the keys of %s earlier by %s s", clip->label,
                        snw_number_rounded(mistake->late.offset, 6).text);
        return SINEW_OK;
    case SNW_CLIP_DUPLICATED:
        clip->dropped = true;
        snw_account_add(editor->account, code, NAN, "Dropped %s, which has the motion of %s", clip->label,
                        editor->clips[mistake->duplicate.original].label);
        return SINEW_OK;
    default:
        clip->dropped = true;
        snw_account_add(editor->account, code, NAN, "Dropped %s, in which nothing moves", clip->label);
        return SINEW_OK;
    }
}

sinew_status snw_repair_mistakes(snw_editor *editor, const snw_repair *repair, double fps, bool *changed) {
    snw_mistakes mistakes;
    SNW_TRY(snw_find_mistakes(&editor->model, editor->arena, &mistakes, editor->error));
    *changed = false;
    for (size_t i = 0; i < mistakes.count; i++) {
        const snw_mistake *mistake = &mistakes.items[i];
        /* A clip that is named as a pose is meant to be still, and dropping it would lose it. */
        if (mistake->rule == repair->rule &&
            !(mistake->rule == SNW_CLIP_WITHOUT_MOTION && mistake->is_minor)) {
            SNW_TRY(repair_mistake(editor, mistake, repair->code, fps));
            *changed = true;
        }
    }
    return SINEW_OK;
}
