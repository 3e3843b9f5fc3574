/* The receiver pass for channels: which of them a profile plays, and its error on their curves. */
#include "io/json/settings.h"
#include "review/passes/curve.h"

/* The samples that one review may evaluate for receivers that play at a rate: hours of one channel at 60 Hz.
 */
#define SAMPLE_BUDGET 2e7

typedef struct receiver {
    snw_reviewer *reviewer;
    bool *read, *moves_read; /* For each node; NULL if the profile lists none. */
    uint32_t (*channels)[3]; /* For each node, the last channel seen on each part of its transform. */
    const char *command;
    double samples;
    bool too_long;
    uint32_t unknown_paths[SNW_DECLARED_PATHS], unknown_cubics[SNW_DECLARED_PATHS];
    uint32_t known_paths, known_cubics;
    bool unknown_skips;
} receiver;

/* A name stands for every node that has it; an index counts only where no node has that name. */
static void flag_listed_nodes(snw_reviewer *reviewer, bool *read) {
    const snw_strings *listed = &reviewer->profile->nodes;
    const sinew_review *review = reviewer->review;
    snw_map wanted = {0};
    snw_map present = {0};
    for (size_t i = 0; i < listed->count; i++) {
        snw_map_add(&wanted, &reviewer->scratch, listed->items[i], strlen(listed->items[i]), 0);
    }
    for (uint32_t i = 0; i < review->node_count; i++) {
        const char *name = review->node_names[i];
        if (*name && snw_map_find(&wanted, name, strlen(name)) != SINEW_NONE) {
            read[i] = true;
            snw_map_add(&present, &reviewer->scratch, name, strlen(name), i);
        }
    }
    for (size_t i = 0; i < listed->count; i++) {
        const char *name = listed->items[i];
        uint32_t node = snw_map_find(&present, name, strlen(name));
        node = node == SINEW_NONE ? snw_parse_index(name, review->node_count) : node;
        if (node != SINEW_NONE) {
            read[node] = true;
        } else {
            snw_add_finding(reviewer, SNW_RECEIVER_NODE_MISSING, "/nodes",
                            snw_format(reviewer, "the receiver reads the node \"%s\", which the file lacks%s",
                                       name, snw_accent_hint(name)));
        }
    }
}

static void find_read_nodes(receiver *pass) {
    snw_reviewer *reviewer = pass->reviewer;
    const uint32_t count = reviewer->review->node_count;
    bool *read = SNW_NEW(&reviewer->scratch, bool, count);
    bool *moves_read = SNW_NEW(&reviewer->scratch, bool, count);
    if (!read || !moves_read) {
        return;
    }
    flag_listed_nodes(reviewer, read);
    memcpy(moves_read, read, count * sizeof(bool));
    snw_flag_joints_of(reviewer, read, moves_read);
    snw_flag_ancestors(&reviewer->document, moves_read);
    pass->read = read;
    pass->moves_read = moves_read;
    snw_checked(reviewer, "Whether each channel moves a node that the receiver reads.");
}

/* The channel's own curve, and then those of its node's transform. */
static size_t gather_curves(const receiver *pass, uint32_t animation, uint32_t index, snw_curve *curves,
                            uint32_t *other_channels) {
    snw_document *document = &pass->reviewer->document;
    const snw_animation *clip = &document->animations[animation];
    const uint32_t node = clip->channels[index].node;
    size_t count = 1;
    for (uint32_t path = 0; node != SINEW_NONE && path <= SINEW_PATH_SCALE; path++) {
        const uint32_t other = pass->channels[node][path];
        if (other != index && other < clip->channel_count && clip->channels[other].node == node &&
            clip->channels[other].path == path && snw_curve_of(document, animation, other, &curves[count])) {
            other_channels[count++ - 1] = other;
        }
    }
    return count;
}

static snw_review_finding *report(receiver *pass, snw_rule_id rule, uint32_t animation, uint32_t index,
                                  const char *part, const char *verb, const char *how) {
    snw_reviewer *reviewer = pass->reviewer;
    const snw_label target =
        snw_target_label(reviewer, &reviewer->document.animations[animation].channels[index]);
    snw_review_finding *finding =
        snw_add_channel_finding(reviewer, rule, animation, index, part,
                                snw_format(reviewer, "the receiver %s %s%s", verb, target.text, how));
    if (finding && rule == SNW_RECEIVER_LOSES_CURVE) {
        finding->shown.fix = finding->shown.command = pass->command;
    }
    return finding;
}

static void measure_resampling(receiver *pass, uint32_t animation, uint32_t index, snw_cubic_play play) {
    snw_reviewer *reviewer = pass->reviewer;
    snw_curve curves[SNW_MAX_NODE_CURVES];
    if (!snw_curve_of(&reviewer->document, animation, index, curves)) {
        return;
    }
    snw_resampling_info *resampling = &reviewer->review->animations[animation].channels[index].resampling;
    const size_t count = gather_curves(pass, animation, index, curves, resampling->other_channels);
    const double rate = play.kind == SNW_CUBIC_AT_RATE ? play.rate : 0;
    double samples = rate * ((double)curves->times[curves->keys - 1] - curves->times[0]);
    for (size_t i = 1; i < count && rate == 0; i++) {
        samples += (double)curves[i].keys;
    }
    samples *= (double)curves->width;
    if (pass->samples + samples > SAMPLE_BUDGET) {
        pass->too_long = true;
        return;
    }
    pass->samples += samples;
    double *buffer = snw_arena_zeroed(&reviewer->scratch, curves->width, 3 * sizeof(double));
    if (!buffer) {
        return;
    }
    const snw_peak worst =
        snw_resampling_error(curves, count, rate, reviewer->review->animations[animation].last, buffer);
    resampling->measured = true;
    resampling->rate = rate;
    resampling->other_channel_count = (uint32_t)count - 1;
    resampling->error = worst.value;
    resampling->time = worst.at;
    const snw_curve_size extent = snw_curve_size_of(curves);
    if (worst.value <= fmax(1e-5 * extent.span, 1e-6 * extent.magnitude)) {
        return; /* No more than the rounding of its floats. */
    }
    const double share = worst.value / fmax(extent.span, worst.value);
    const char *where =
        rate > 0 ? snw_format(reviewer, "samples at %s Hz", SNW_FIGURE(rate)) : "its node's keys";
    const char *how =
        snw_format(reviewer, " as lines between %s, and is off by up to %s%s (%s%% of the span) at %s s",
                   where, SNW_FIGURE(worst.value), curves->is_rotation ? " degrees" : "",
                   snw_number_rounded(100 * share, 3).text, SNW_FIGURE(worst.at));
    SNW_MEASURED(reviewer, report(pass, SNW_RECEIVER_LOSES_CURVE, animation, index, "/sampler", "plays", how),
                 {"error", worst.value}, {"share_of_span", share}, {"time", worst.at});
}

static void check_cubic(receiver *pass, uint32_t animation, uint32_t index, uint32_t path) {
    const snw_cubic_play play = pass->reviewer->profile->cubic[path];
    *(play.kind == SNW_CUBIC_UNKNOWN ? &pass->unknown_cubics[path] : &pass->known_cubics) += 1;
    if (play.kind == SNW_CUBIC_UNION_OF_KEYS || play.kind == SNW_CUBIC_AT_RATE) {
        measure_resampling(pass, animation, index, play);
    } else if (play.kind == SNW_CUBIC_OFF_SPEC || play.kind == SNW_CUBIC_RESAMPLED) {
        report(pass, SNW_RECEIVER_LOSES_CURVE, animation, index, "/sampler", "plays",
               play.kind == SNW_CUBIC_OFF_SPEC ? " by another rule than the one specified for CUBICSPLINE"
                                               : " as lines, at a rate that the profile does not give");
    }
}

static const char *reason_to_skip(receiver *pass, const snw_channel *channel, const snw_channel_info *info) {
    static const char *const reasons[] = {", because its key times are sparse",
                                          ", because its values are sparse", ", because it has only one key",
                                          ", because its values are integers"};
    const bool applies[] = {[SNW_SKIPS_SPARSE_TIMES] = info->times.declared.sparse,
                            [SNW_SKIPS_SPARSE_VALUES] = info->values.declared.sparse,
                            [SNW_SKIPS_ONE_KEY] = info->times.declared.count == 1,
                            [SNW_SKIPS_QUANTIZED_ROTATIONS] =
                                channel->path == SINEW_PATH_ROTATION && info->values.declared.normalized};
    const sinew_profile *profile = pass->reviewer->profile;
    for (size_t i = 0; i < SNW_COUNT_OF(reasons); i++) {
        pass->unknown_skips |= applies[i] && !profile->lists_skips;
        if (applies[i] && profile->skips[i]) {
            return reasons[i];
        }
    }
    return NULL;
}

/* The last pattern that matches decides. */
static snw_answer plays_pointer(const sinew_profile *profile, const char *pointer) {
    for (size_t i = profile->pointer_count; i-- > 0;) {
        if (snw_pattern_matches(profile->pointers[i].pattern, pointer, '/')) {
            return profile->pointers[i].plays;
        }
    }
    return profile->plays[SNW_POINTER_PATH];
}

static void check_channel(receiver *pass, uint32_t animation, uint32_t index) {
    const snw_reviewer *reviewer = pass->reviewer;
    const sinew_profile *profile = reviewer->profile;
    const snw_channel *channel = &reviewer->document.animations[animation].channels[index];
    const snw_channel_info *info = &reviewer->review->animations[animation].channels[index];
    const uint32_t path = channel->pointer ? SNW_POINTER_PATH : channel->path;
    const bool is_weight = channel->path == SINEW_PATH_WEIGHTS || channel->path == SINEW_PATH_ONE_WEIGHT;
    const bool *read = is_weight ? pass->read : pass->moves_read;
    const char *skipped = reason_to_skip(pass, channel, info);
    const snw_answer answer =
        channel->pointer ? plays_pointer(profile, channel->pointer) : profile->plays[path];
    *(answer == SNW_UNKNOWN ? &pass->unknown_paths[path] : &pass->known_paths) += 1;
    const bool plays = answer != SNW_NO;
    if (!plays) {
        report(pass, SNW_RECEIVER_IGNORES_PATH, animation, index, "/target/path", "does not play",
               !channel->pointer        ? ", or that path of any node"
               : profile->pointer_count ? ""
                                        : ", or any other pointer");
    }
    if (read && channel->node != SINEW_NONE && !read[channel->node]) {
        report(pass, SNW_RECEIVER_IGNORES_NODE, animation, index, "/target", "reads nothing that is moved by",
               "");
    } else if (plays && profile->skips[SNW_SKIPS_NON_JOINTS] && channel->node != SINEW_NONE &&
               !reviewer->is_joint[channel->node]) {
        report(pass, SNW_RECEIVER_IGNORES_NODE, animation, index, "/target", "drops",
               ", which is no skin's joint");
    } else if (plays && skipped) {
        report(pass, SNW_RECEIVER_IGNORES_CHANNEL, animation, index, "/sampler", "skips", skipped);
    } else if (plays && info->motion.moves == SNW_YES &&
               strcmp(info->interpolation.effective, "CUBICSPLINE") == 0) {
        check_cubic(pass, animation, index, path);
    }
}

static void state_channels(const receiver *pass) {
    snw_reviewer *reviewer = pass->reviewer;
    if (pass->known_paths) {
        snw_checked(reviewer, "The channels' paths, against those that the profile plays.");
    }
    if (pass->known_cubics) {
        snw_checked(reviewer, "The CUBICSPLINE curves, against how the profile plays them.");
    }
    for (size_t path = 0; path < SNW_DECLARED_PATHS; path++) {
        const char *name = snw_declared_paths[path];
        const uint32_t count = pass->unknown_paths[path];
        if (count) {
            snw_not_checked(reviewer, snw_format(reviewer,
                                                 "Whether the receiver plays %s channels (%" PRIu32
                                                 "): the profile does not say.",
                                                 name, count));
        }
        if (pass->unknown_cubics[path]) {
            snw_not_checked(
                reviewer,
                snw_format(reviewer,
                           "How the receiver plays CUBICSPLINE on %s channels: the profile does not say.",
                           name));
        }
    }
    if (pass->too_long) {
        snw_not_checked(reviewer,
                        "The receiver's error on CUBICSPLINE channels with too many samples to evaluate.");
    }
    if (pass->unknown_skips) {
        snw_not_checked(
            reviewer,
            "Whether the receiver plays sparse, quantised or single keys: the profile does not say.");
    }
    if (!reviewer->profile->lists_nodes) {
        snw_not_checked(reviewer, "Which nodes the receiver reads: the profile lists none.");
    }
}

void snw_review_receiver_channels(snw_reviewer *reviewer) {
    const snw_document *document = &reviewer->document;
    receiver pass = {.reviewer = reviewer, .command = snw_command(reviewer, "bake", ".baked.glb")};
    pass.channels = snw_arena_zeroed(&reviewer->scratch, document->counts[SNW_NODES], sizeof *pass.channels);
    if (!pass.channels) {
        return;
    }
    if (reviewer->profile->lists_nodes) {
        find_read_nodes(&pass);
    }
    for (uint32_t a = 0; a < document->counts[SNW_ANIMATIONS]; a++) {
        const snw_animation *animation = &document->animations[a];
        for (uint32_t c = 0; c < animation->channel_count; c++) {
            const snw_channel *channel = &animation->channels[c];
            if (channel->has_target && channel->path <= SINEW_PATH_SCALE) {
                pass.channels[channel->node][channel->path] = c;
            }
        }
        for (uint32_t c = 0; c < animation->channel_count; c++) {
            if (animation->channels[c].has_target) {
                check_channel(&pass, a, c);
            }
        }
    }
    state_channels(&pass);
}
