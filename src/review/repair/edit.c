/* Applies an edit's options to the list of clips, in their order. */
#include "io/text/number.h"
#include "offline/fit/bake.h"
#include "review/repair/editor.h"
#include "runtime/base/nearest.h"
#include "runtime/base/values.h"

#include <inttypes.h>

/* A figure may sway over the ground by this much of its reach, and still be travelling steadily. */
#define MOST_SWAY 0.1

#define WRONG(editor, ...) SNW_FAIL((editor)->error, SINEW_ERROR_ARGUMENT, __VA_ARGS__)
#define EACH_CLIP(clip, editor) \
    for (snw_edited * (clip) = (editor)->clips; (clip) != (editor)->clips + (editor)->clip_count; (clip)++)

typedef const char *name_at(const snw_editor *editor, uint32_t index);

static const char *clip_name(const snw_editor *editor, uint32_t index) {
    return editor->clips[index].name;
}

static const char *node_name(const snw_editor *editor, uint32_t index) {
    return sinew_rig_node(editor->model.rig, index)->name;
}

/* A name that several have is refused, as changing the wrong one would go unseen. */
static sinew_status find(snw_editor *editor, const char *kind, name_at *name, size_t count, const char *word,
                         uint32_t *out) {
    SNW_REQUIRE(word, editor->error);
    snw_nearest nearest = {.wanted = word};
    *out = SINEW_NONE;
    for (uint32_t i = 0; *word && i < count; i++) {
        snw_nearest_offer(&nearest, name(editor, i));
        if (strcmp(name(editor, i), word) != 0) {
            continue;
        }
        if (*out != SINEW_NONE) {
            return WRONG(editor, "%ss %u and %u are both named \"%s\"; give an index", kind, *out, i, word);
        }
        *out = i;
    }
    uint64_t index = 0;
    if (*out == SINEW_NONE && snw_parse_unsigned(word, strlen(word), &index)) {
        *out = (uint32_t)index;
        return index < count ? SINEW_OK
                             : WRONG(editor, "there is no %s %s; the file has %zu", kind, word, count);
    }
    return *out != SINEW_NONE ? SINEW_OK
                              : snw_fail_unknown(editor->error, SINEW_ERROR_ARGUMENT, kind, &nearest);
}

/* A flag for each clip. An empty list gives them all the value `if_empty`. */
static sinew_status flag_clips(snw_editor *editor, sinew_animation_list list, bool if_empty, bool **out) {
    SNW_REQUIRE_ARRAY(list.names, list.count, editor->error);
    *out = SNW_NEW(editor->arena, bool, editor->clip_count);
    if (!*out) {
        return snw_editor_failure(editor);
    }
    memset(*out, if_empty && !list.count, editor->clip_count);
    for (uint32_t i = 0; i < list.count; i++) {
        uint32_t index = 0;
        SNW_TRY(find(editor, "animation", clip_name, editor->clip_count, list.names[i], &index));
        (*out)[index] = true;
    }
    return SINEW_OK;
}

static sinew_status choose_and_drop(snw_editor *editor, const sinew_edit_options *options) {
    bool *kept = NULL;
    bool *dropped = NULL;
    bool *chosen = NULL;
    SNW_TRY(flag_clips(editor, options->keep, true, &kept));
    SNW_TRY(flag_clips(editor, options->drop, false, &dropped));
    SNW_TRY(flag_clips(editor, options->animations, true, &chosen));
    for (size_t i = 0; i < editor->clip_count; i++) {
        snw_edited *clip = &editor->clips[i];
        clip->dropped = dropped[i] || !kept[i];
        clip->chosen = chosen[i] && !clip->dropped;
        if (clip->dropped && ((options->keep.count && kept[i]) || (options->animations.count && chosen[i]))) {
            return WRONG(editor, "%s is to be dropped, and to be %s too", clip->label,
                         options->keep.count && kept[i] ? "kept" : "changed");
        }
        if (clip->dropped) {
            snw_account_add(editor->account, NULL, NAN, "Dropped %s", clip->label);
        }
    }
    return SINEW_OK;
}

/* All are found by their old names first, so that two may swap. */
static sinew_status rename_clips(snw_editor *editor, const sinew_edit_options *options) {
    uint32_t *indices = SNW_NEW(editor->arena, uint32_t, options->rename_count);
    if (!indices) {
        return snw_editor_failure(editor);
    }
    for (uint32_t i = 0; i < options->rename_count; i++) {
        SNW_TRY(
            find(editor, "animation", clip_name, editor->clip_count, options->renames[i].from, &indices[i]));
    }
    for (uint32_t i = 0; i < options->rename_count; i++) {
        snw_edited *clip = &editor->clips[indices[i]];
        const char *name = options->renames[i].to;
        if (clip->dropped || !name || !*name) {
            return WRONG(editor, "%s is to be renamed, but %s", clip->label,
                         clip->dropped ? "is dropped" : "its new name is empty");
        }
        snw_account_add(editor->account, NULL, NAN, "Renamed %s to \"%s\"", clip->label, name);
        clip->name = name;
        clip->has_new_name = true;
        clip->label = snw_editor_label(editor, "animation", indices[i], name);
    }
    return SINEW_OK;
}

static sinew_status check_chosen(snw_editor *editor, const sinew_edit_options *options) {
    size_t count = 0;
    EACH_CLIP(clip, editor) {
        count += clip->chosen;
        if (clip->chosen && clip->fault) {
            return SNW_FAIL(editor->error, SINEW_ERROR_INVALID,
                            "%s cannot be played, so it cannot be changed: %s", clip->label, clip->fault);
        }
    }
    if (!count) {
        return WRONG(editor, "there is no animation to change");
    }
    return options->split_count && count > 1 && !options->merge
               ? WRONG(editor, "a split needs one animation, but %zu are chosen", count)
               : SINEW_OK;
}

static sinew_status cut_clip(snw_editor *editor, snw_edited *clip, sinew_span span, const char *whole) {
    const float length = snw_clip_length(&clip->clip);
    const float start = (float)snw_within_floats(span.start);
    const float end = fminf(length, (float)snw_within_floats(span.end));
    if (start >= length && start > 0) {
        return WRONG(editor, "%s is %s s long, so it has no span from %s s", whole,
                     snw_number_float(length).text, snw_number_float(start).text);
    }
    if (start > 0 || end < length) {
        snw_trim_clip(editor->model.rig, &clip->clip, start, end, editor->arena);
        snw_editor_set_fate(editor, clip, SNW_FATE_RETIMED);
    }
    snw_account_add(editor->account, NULL, NAN, "%s %s to its span from %s to %s s%s%s",
                    whole == clip->label ? "Trimmed" : "Cut", whole, snw_number_float(start).text,
                    snw_number_float(end).text, whole == clip->label ? "" : ", as ",
                    whole == clip->label ? "" : clip->label);
    return SINEW_OK;
}

static sinew_status split_clip(snw_editor *editor, const sinew_edit_options *options) {
    const snw_edited *old = editor->clips;
    const size_t old_count = editor->clip_count;
    editor->clips = NULL;
    editor->clip_count = editor->clip_capacity = 0;
    for (const snw_edited *whole = old; whole < old + old_count; whole++) {
        for (uint32_t i = 0; i < (whole->chosen ? options->split_count : 1); i++) {
            snw_edited *clip = snw_editor_append(editor, *whole);
            if (!clip) {
                return snw_editor_failure(editor);
            }
            if (whole->chosen) {
                clip->name = options->splits[i].name;
                clip->has_new_name = true;
                clip->label = snw_editor_label(editor, "animation", 0, clip->name);
                SNW_TRY(cut_clip(editor, clip, options->splits[i], whole->label));
            }
        }
    }
    return SINEW_OK;
}

static sinew_status change_speed(snw_editor *editor, snw_edited *clip, double speed) {
    const float before = snw_clip_length(&clip->clip);
    if (!snw_retime_clip(&clip->clip, 0, speed, editor->arena)) {
        return WRONG(editor, "at a speed of %s, the keys of %s do not fit in 32-bit floats",
                     snw_number_double(speed).text, clip->label);
    }
    snw_editor_set_fate(editor, clip, SNW_FATE_RETIMED);
    snw_account_add(editor->account, NULL, NAN, "Retimed %s from %s s to %s s", clip->label,
                    snw_number_rounded(before, 6).text,
                    snw_number_rounded(snw_clip_length(&clip->clip), 6).text);
    return SINEW_OK;
}

static bool translates(const sinew_clip_desc *clip, uint32_t node) {
    for (uint32_t i = 0; i < clip->track_count; i++) {
        if (clip->tracks[i].path == SINEW_PATH_TRANSLATION && clip->tracks[i].node == node) {
            return true;
        }
    }
    return false;
}

static sinew_status keep_in_place(snw_editor *editor, const char *word) {
    uint32_t node = 0;
    snw_levers levers;
    SNW_TRY(find(editor, "node", node_name, editor->model.node_count, word, &node));
    const char *label = snw_editor_label(editor, "node", node, node_name(editor, node));
    if (!snw_levers_init(&levers, &editor->model, editor->arena)) {
        return snw_editor_failure(editor);
    }
    bool is_driven = false;
    EACH_CLIP(clip, editor) {
        if (!clip->chosen || !translates(&clip->clip, node)) {
            continue;
        }
        is_driven = true;
        snw_levers_find(&levers, &clip->clip);
        const double reach = levers.extents[node].reach * levers.extents[node].scale;
        const double distance =
            snw_remove_travel(&editor->model, &clip->clip, node, MOST_SWAY * reach, editor->arena);
        if (distance > 0) {
            snw_account_add(editor->account, NULL, distance, "Took the travel of %s out of %s", label,
                            clip->label);
        }
    }
    return is_driven ? SINEW_OK
                     : WRONG(editor, "no chosen animation has a translation channel for %s", label);
}

static sinew_status close_loop(snw_editor *editor, snw_edited *clip) {
    const sinew_clip_desc before = clip->clip;
    snw_loop_travel travel;
    double distance = 0;
    SNW_TRY(snw_editor_travel(editor, clip, &travel));
    snw_close_loop(&editor->model, &clip->clip, &travel, editor->arena);
    SNW_TRY(snw_editor_measure(editor, &before, clip, &distance));
    snw_account_add(editor->account, NULL, distance, "Closed the loop of %s", clip->label);
    return SINEW_OK;
}

static sinew_status reduce_clips(snw_editor *editor, double tolerance) {
    snw_baker baker;
    SNW_TRY(snw_baker_init(&baker, &editor->model, (sinew_bake_options){.tolerance = tolerance},
                           editor->arena, editor->error));
    baker.reduces = true;
    EACH_CLIP(clip, editor) {
        if (!clip->chosen) {
            continue;
        }
        const sinew_clip_desc before = clip->clip;
        sinew_gap gap;
        SNW_TRY(snw_bake_tracks(&baker, &before, &clip->clip, &gap, editor->error));
        snw_account_add(editor->account, NULL, gap.partial ? gap.bound : gap.distance,
                        "Reduced %s from %" PRIu64 " keys to %" PRIu64, clip->label,
                        snw_clip_key_count(&before), snw_clip_key_count(&clip->clip));
    }
    return SINEW_OK;
}

static sinew_status change_clips(snw_editor *editor, const sinew_edit_options *options) {
    const bool retimes = options->speed != 0 && options->speed != 1;
    if (!(options->merge || options->trim || options->split_count || retimes || options->in_place ||
          options->close_loop || options->reduce > 0)) {
        return SINEW_OK;
    }
    SNW_TRY(check_chosen(editor, options));
    SNW_TRY(options->merge ? snw_editor_merge(editor, options->merge) : SINEW_OK);
    SNW_TRY(options->split_count ? split_clip(editor, options) : SINEW_OK);
    EACH_CLIP(clip, editor) {
        SNW_TRY(clip->chosen && options->trim ? cut_clip(editor, clip, *options->trim, clip->label)
                                              : SINEW_OK);
        SNW_TRY(clip->chosen && retimes ? change_speed(editor, clip, options->speed) : SINEW_OK);
    }
    SNW_TRY(options->in_place ? keep_in_place(editor, options->in_place) : SINEW_OK);
    EACH_CLIP(clip, editor) {
        SNW_TRY(clip->chosen && options->close_loop ? close_loop(editor, clip) : SINEW_OK);
    }
    SNW_TRY(snw_editor_status(editor));
    return options->reduce > 0 ? reduce_clips(editor, options->reduce) : SINEW_OK;
}

/* The file's own duplicates may stay, but an edit makes none. */
static sinew_status check_names(snw_editor *editor) {
    snw_map names = {0};
    for (uint32_t i = 0; i < editor->clip_count; i++) {
        const snw_edited *clip = &editor->clips[i];
        const uint32_t first = clip->dropped || !*clip->name
                                   ? i
                                   : snw_map_add(&names, editor->arena, clip->name, strlen(clip->name), i);
        if (first < i && (clip->has_new_name || editor->clips[first].has_new_name)) {
            return WRONG(editor, "two animations would be named \"%s\"", clip->name);
        }
    }
    return SINEW_OK;
}

static sinew_status check_span(snw_editor *editor, const sinew_span *span) {
    return span->start >= 0 && span->end > span->start
               ? SINEW_OK
               : WRONG(editor,
                       "a span starts at 0 or later and ends after that, but this one is from %s to %s",
                       snw_number_double(span->start).text, snw_number_double(span->end).text);
}

static sinew_status check_options(snw_editor *editor, const sinew_edit_options *options) {
    SNW_REQUIRE_ARRAY(options->add, options->add_count, editor->error);
    SNW_REQUIRE_ARRAY(options->renames, options->rename_count, editor->error);
    SNW_REQUIRE_ARRAY(options->splits, options->split_count, editor->error);
    if (!(isfinite(options->speed) && options->speed >= 0 && isfinite(options->reduce) &&
          options->reduce >= 0)) {
        return WRONG(editor, "the speed and the tolerance must be finite and not negative");
    }
    if (options->trim && options->split_count) {
        return WRONG(editor, "give a trim or splits, not both");
    }
    if (options->merge && !*options->merge) {
        return WRONG(editor, "the merged animation needs a name");
    }
    for (uint32_t i = 0; i < options->split_count; i++) {
        if (!options->splits[i].name || !*options->splits[i].name) {
            return WRONG(editor, "each split needs a name");
        }
        SNW_TRY(check_span(editor, &options->splits[i]));
    }
    return options->trim ? check_span(editor, options->trim) : SINEW_OK;
}

static sinew_status run(snw_editor *editor, const sinew_source *source, const sinew_edit_options *options,
                        snw_text *file) {
    SNW_TRY(check_options(editor, options));
    SNW_TRY(snw_editor_open(editor, source));
    for (uint32_t i = 0; i < options->add_count; i++) {
        SNW_TRY(snw_editor_add(editor, &options->add[i]));
    }
    SNW_TRY(choose_and_drop(editor, options));
    SNW_TRY(rename_clips(editor, options));
    SNW_TRY(change_clips(editor, options));
    SNW_TRY(check_names(editor));
    return snw_editor_write(editor, file);
}

sinew_status sinew_edit_create(const sinew_source *source, const sinew_edit_options *options,
                               sinew_writer writer, sinew_edit **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    const sinew_edit_options given = options ? *options : (sinew_edit_options){0};
    snw_editor editor = {.glb = !given.json, .error = error};
    SNW_TRY(snw_account_create(source, writer, &editor.account, error));
    snw_text file = snw_text_make(&editor.account->arena.allocator);
    sinew_status status = run(&editor, source, &given, &file);
    snw_editor_close(&editor);
    status = snw_account_finish(editor.account, status, source, &file, writer, out, error);
    snw_text_free(&file);
    return status;
}
