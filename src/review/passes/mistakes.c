/* Puts the probable mistakes of review/motion into words. */
#include "review/motion/detectors.h"
#include "review/passes/passes.h"

typedef struct wording {
    snw_reviewer *reviewer;
    const snw_mistake *mistake;
    const sinew_clip_desc *clip;
} wording;

/* A clip has a track for each channel that has a target, in their order. */
static uint32_t channel_of(const snw_animation *animation, uint32_t track) {
    for (uint32_t channel = 0; track != SINEW_NONE && channel < animation->channel_count; channel++) {
        if (animation->channels[channel].has_target && track-- == 0) {
            return channel;
        }
    }
    return SINEW_NONE;
}

static snw_label target_of(const wording *say) {
    const snw_animation *animation = &say->reviewer->document.animations[say->mistake->animation];
    return snw_target_label(say->reviewer, &animation->channels[channel_of(animation, say->mistake->track)]);
}

static snw_review_finding *report(const wording *say, const char *message) {
    snw_reviewer *reviewer = say->reviewer;
    const snw_mistake *mistake = say->mistake;
    const uint32_t channel = channel_of(&reviewer->document.animations[mistake->animation], mistake->track);
    snw_review_finding *finding =
        channel != SINEW_NONE
            ? snw_add_channel_finding(reviewer, mistake->rule, mistake->animation, channel, "/sampler",
                                      message)
            : snw_add_finding(reviewer, mistake->rule,
                              mistake->rule == SNW_TARGET_SCALED_TO_ZERO
                                  ? snw_format(reviewer, "/nodes/%" PRIu32, mistake->node)
                                  : snw_format(reviewer, "/animations/%" PRIu32, mistake->animation),
                              message);
    if (finding) {
        finding->shown.animation = mistake->animation;
        finding->shown.node = mistake->node;
        snw_make_minor(reviewer, mistake->is_minor ? finding : NULL);
        finding->needs_frame_rate =
            mistake->rule == SNW_TIMES_PROBABLY_NOT_SECONDS && mistake->times.units_per_second == 0;
    }
    return finding;
}

static void say_late_start(const wording *say) {
    const double offset = say->mistake->late.offset;
    const char *text = snw_format(
        say->reviewer, "the first key is at %s s, so the clip holds still until then", SNW_FIGURE(offset));
    SNW_MEASURED(say->reviewer, report(say, text), {"time", offset});
}

static void say_open_loop(const wording *say) {
    const snw_mistake *mistake = say->mistake;
    const char *cause =
        mistake->loop.lacks_frame
            ? "that is about one frame's motion, so this is probably a loop that lacks its last frame"
            : "the name suggests a loop, which probably jumps each time that it repeats";
    const char *text = snw_format(say->reviewer, "%s ends %s from where it starts, at %s s; %s",
                                  snw_node_label(say->reviewer, mistake->node).text,
                                  SNW_FIGURE(mistake->distance), SNW_FIGURE(mistake->seconds), cause);
    SNW_MEASURED(say->reviewer, report(say, text), {"gap", mistake->distance}, {"time", mistake->seconds},
                 {"frame_motion", mistake->loop.frame_distance});
}

static void say_spikes(const wording *say) {
    snw_reviewer *reviewer = say->reviewer;
    const snw_mistake *mistake = say->mistake;
    const sinew_track *track = &say->clip->tracks[mistake->track];
    const char *which = mistake->seconds == track->times[0]                      ? "the first key"
                        : mistake->seconds == track->times[track->key_count - 1] ? "the last key"
                                                                                 : "a key";
    const uint32_t others = mistake->spikes.count - 1, moments = mistake->spikes.moment_count;
    const char *more = !others ? ""
                       : moments == 1
                           ? snw_format(reviewer, "; %" PRIu32 " more channel%s at that time", others,
                                        others == 1 ? " spikes" : "s spike")
                           : snw_format(reviewer, "; the clip has %" PRIu32 " spikes, at %" PRIu32 " times",
                                        others + 1, moments);
    const char *text =
        snw_format(reviewer,
                   "at %s s, %s of %s moves the model up to %s off its path, where the keys around move it "
                   "%s each; it is "
                   "probably a wrong key%s",
                   SNW_FIGURE(mistake->seconds), which, target_of(say).text, SNW_FIGURE(mistake->distance),
                   SNW_FIGURE(mistake->spikes.usual_distance), more);
    SNW_MEASURED(reviewer, report(say, text), {"distance", mistake->distance}, {"time", mistake->seconds},
                 {"motion_around", mistake->spikes.usual_distance}, {"spikes", mistake->spikes.count});
}

static void say_no_motion(const wording *say) {
    const snw_animation_info *info = &say->reviewer->review->animations[say->mistake->animation];
    const char *text =
        snw_format(say->reviewer, "the keys span %s to %s s, and none differs from the rest pose",
                   SNW_FIGURE(info->first), SNW_FIGURE(info->last));
    SNW_MEASURED(say->reviewer, report(say, text), {"channels", say->clip->track_count});
}

static void say_duplicate(const wording *say) {
    const uint32_t original = say->mistake->duplicate.original;
    const char *text = snw_format(
        say->reviewer, "the clip has the same motion as %s",
        snw_label_of("animation", original, say->reviewer->review->animations[original].name).text);
    SNW_MEASURED(say->reviewer, report(say, text), {"original", original});
}

static void say_time_units(const wording *say) {
    const snw_mistake *mistake = say->mistake;
    const char *text = snw_format(
        say->reviewer, "closely spaced poses are keyed %s s apart, up to %s s; the times are probably %s",
        SNW_FIGURE(mistake->times.key_interval),
        SNW_FIGURE(say->reviewer->review->animations[mistake->animation].last),
        mistake->times.units_per_second > 0 ? "milliseconds" : "frame numbers");
    SNW_MEASURED(say->reviewer, report(say, text), {"key_interval", mistake->times.key_interval});
}

static void say_units(const wording *say) {
    const uint32_t count = say->mistake->units.count;
    const double ratio = say->mistake->units.items[0].ratio, factor = ratio > 1 ? ratio : 1 / ratio;
    const char *unit = factor > 500 ? "millimetres" : factor > 50 ? "centimetres" : "inches";
    const char *text = snw_format(
        say->reviewer,
        "the keys of %s are about %s times its rest offset; they are probably in %s, and the skeleton in "
        "%s%s",
        target_of(say).text, SNW_FIGURE(ratio), ratio > 1 ? unit : "metres", ratio > 1 ? "metres" : unit,
        count > 1 ? snw_format(say->reviewer, " (%" PRIu32 " channels in all)", count) : "");
    SNW_MEASURED(say->reviewer, report(say, text), {"ratio", ratio}, {"channels", count});
}

static void say_hidden(const wording *say) {
    const uint32_t count = say->mistake->hidden.animation_count;
    const char *text =
        snw_format(say->reviewer,
                   "%s is scaled to zero at rest and in every clip, which hides motion in %" PRIu32 " clip%s",
                   snw_node_label(say->reviewer, say->mistake->node).text, count, count == 1 ? "" : "s");
    SNW_MEASURED(say->reviewer, report(say, text), {"clips", count});
}

void snw_review_mistakes(snw_reviewer *reviewer) {
    static void (*const says[SNW_RULE_COUNT])(const wording *) = {
        [SNW_CLIP_STARTS_LATE] = say_late_start,
        [SNW_LOOP_PROBABLY_OPEN] = say_open_loop,
        [SNW_MOTION_SPIKE] = say_spikes,
        [SNW_CLIP_WITHOUT_MOTION] = say_no_motion,
        [SNW_CLIP_DUPLICATED] = say_duplicate,
        [SNW_TIMES_PROBABLY_NOT_SECONDS] = say_time_units,
        [SNW_KEYS_PROBABLY_IN_OTHER_UNITS] = say_units,
        [SNW_TARGET_SCALED_TO_ZERO] = say_hidden};
    snw_mistakes found = {0};
    uint32_t unchecked = 0;
    if (reviewer->stage && snw_find_mistakes_on(reviewer->stage, &found, &unchecked, NULL) != SINEW_OK) {
        reviewer->scratch.status = SINEW_ERROR_OUT_OF_MEMORY;
        return;
    }
    reviewer->unevaluated_clips = unchecked;
    for (size_t i = 0; i < found.count; i++) {
        const snw_mistake *mistake = &found.items[i];
        says[mistake->rule](&(wording){reviewer, mistake, snw_reviewed_clip(reviewer, mistake->animation)});
    }
}
