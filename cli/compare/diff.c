/* sinew diff: how far apart two revisions' motions are, and what came, went or was renamed. */
#include "compare/gap.h"
#include "io/text/emit.h"
#include "io/text/escape.h"
#include "io/text/number.h"
#include "model/choose.h"
#include "shell/verbs.h"
#include "sinew/review.h"

#include <inttypes.h>
#include <string.h>

enum {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_HTML
};

enum {
    CHANNELS_SHOWN = 12 /* For each animation, in the text. */
};

/* By sinew_node_change_kind. */
static const struct {
    const char *code, *words;
} node_changes[] = {{"removed", "removed"},
                    {"added", "added"},
                    {"renamed", "renamed to"},
                    {"reparented", "has another parent"},
                    {"mesh_removed", "lost its mesh"},
                    {"mesh_added", "gained a mesh"},
                    {"skin_removed", "lost its skin"},
                    {"skin_added", "gained a skin"},
                    {"left_scene", "left the scene"},
                    {"entered_scene", "entered the scene"},
                    {"hidden", "is now hidden at rest"},
                    {"shown", "is no longer hidden at rest"},
                    {"mesh_replaced", "shows another mesh"},
                    {"primitive_removed", "its mesh has fewer primitives"},
                    {"primitive_added", "its mesh has more primitives"},
                    {"morphs_changed", "its mesh has other morph targets"},
                    {"skin_weights_changed", "its mesh has other skin weights"}};

static const char *status_of(const sinew_animation_diff *pair, double tolerance) {
    if (pair->animations[0] == SINEW_NONE || pair->animations[1] == SINEW_NONE) {
        return pair->animations[0] == SINEW_NONE ? "added" : "removed";
    }
    if (pair->unavailable[0] || pair->unavailable[1]) {
        return "unavailable";
    }
    return pair->different ? "changed" : pair->gap.bound > tolerance ? "undecided" : "same";
}

static bool is_measured(const sinew_animation_diff *pair) {
    return pair->names[0] && pair->names[1] && !pair->unavailable[0] && !pair->unavailable[1];
}

static void emit_gap(snw_emitter *json, const sinew_gap *gap) {
    snw_emit_double(json, "max_distance", gap->distance);
    snw_emit_double(json, "distance_bound", gap->bound);
    snw_emit_double(json, "max_angle", gap->angle * CLI_DEGREES_PER_RADIAN);
    snw_emit_index(json, "node", gap->node);
    snw_emit_string(json, "pointer", gap->property);
    snw_emit_double(json, "time", gap->seconds);
    snw_emit_bool(json, "partial", gap->partial);
}

static void emit_channels(snw_emitter *json, const sinew_animation_diff *pair, bool added) {
    snw_emit_array(json, added ? "channels_added" : "channels_removed");
    for (uint32_t i = 0; i < pair->lone_channel_count; i++) {
        const sinew_lone_channel *channel = &pair->lone_channels[i];
        if (channel->added == added) {
            snw_emit_object(json, NULL);
            snw_emit_index(json, "node", channel->node);
            snw_emit_string(json, "name", channel->node_name);
            const cli_node_pointer own = cli_point_to_node(channel->node, channel->path, channel->index);
            snw_emit_string(json, "path", cli_path_name(channel->path));
            snw_emit_string(json, "pointer", channel->property ? channel->property : own.text);
            snw_emit_end(json);
        }
    }
    snw_emit_end(json);
}

static void write_json(snw_text *out, const sinew_diff *diff, double tolerance) {
    snw_emitter json = snw_emitter_make(out, 2);
    snw_emit_object(&json, NULL);
    snw_emit_integer(&json, "version", 1);
    snw_emit_bool(&json, "different", diff->different);
    snw_emit_double(&json, "tolerance", tolerance);
    emit_gap(&json, &diff->gap);
    snw_emit_string(&json, "name", diff->gap.node_name);
    snw_emit_index(&json, "animation", diff->gap.animation);
    snw_emit_string(&json, "animation_name", diff->gap.animation_name);
    snw_emit_integer(&json, "nodes_removed", diff->lone_node_counts[0]);
    snw_emit_integer(&json, "nodes_added", diff->lone_node_counts[1]);
    snw_emit_array(&json, "node_changes");
    for (uint32_t i = 0; i < diff->node_change_count; i++) {
        const sinew_node_change *change = &diff->node_changes[i];
        snw_emit_object(&json, NULL);
        snw_emit_string(&json, "change", node_changes[change->kind].code);
        snw_emit_index(&json, "node", change->nodes[0]);
        snw_emit_string(&json, "name", change->names[0]);
        snw_emit_index(&json, "other_node", change->nodes[1]);
        snw_emit_string(&json, "other_name", change->names[1]);
        snw_emit_end(&json);
    }
    snw_emit_end(&json);
    snw_emit_array(&json, "animations");
    for (uint32_t i = 0; i < diff->animation_count; i++) {
        const sinew_animation_diff *pair = &diff->animations[i];
        snw_emit_object(&json, NULL);
        snw_emit_index(&json, "animation", pair->animations[0]);
        snw_emit_string(&json, "name", pair->names[pair->names[0] ? 0 : 1]);
        snw_emit_index(&json, "other_animation", pair->animations[1]);
        snw_emit_string(&json, "other_name", pair->names[1]);
        snw_emit_string(&json, "status", status_of(pair, tolerance));
        if (is_measured(pair)) {
            emit_gap(&json, &pair->gap);
            snw_emit_string(&json, "node_name", pair->gap.node_name);
            snw_emit_double(&json, "duration", pair->durations[0]);
            snw_emit_double(&json, "other_duration", pair->durations[1]);
            emit_channels(&json, pair, false);
            emit_channels(&json, pair, true);
        }
        snw_emit_end(&json);
    }
    snw_emit_end(&json);
    snw_emit_end(&json);
}

/* A channel that came or went with its node is told of once, as that node. */
static uint32_t count_own_channels(const sinew_animation_diff *pair) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < pair->lone_channel_count; i++) {
        count += !pair->lone_channels[i].with_node;
    }
    return count;
}

static void add_channels(snw_text *out, const sinew_animation_diff *pair) {
    for (uint32_t i = 0, shown = 0; i < pair->lone_channel_count && shown < CHANNELS_SHOWN; i++) {
        const sinew_lone_channel *channel = &pair->lone_channels[i];
        if (channel->with_node) {
            continue;
        }
        shown++;
        snw_text_printf(out, "  channel %s: ", channel->added ? "added" : "removed");
        if (channel->property) {
            snw_text_terminal(out, channel->property);
        } else {
            if (channel->path == SINEW_PATH_ONE_WEIGHT) {
                snw_text_printf(out, "weight %" PRIu32, channel->index);
            } else {
                snw_text_add(out, cli_path_name(channel->path));
            }
            cli_add_named(out, " of node", channel->node, channel->node_name);
        }
        snw_text_char(out, '\n');
    }
    if (count_own_channels(pair) > CHANNELS_SHOWN) {
        snw_text_printf(out, "  and %" PRIu32 " more, which --format json lists\n",
                        count_own_channels(pair) - CHANNELS_SHOWN);
    }
}

/* False, and nothing is added, if there is nothing to tell. */
static bool add_pair(snw_text *out, const sinew_animation_diff *pair, double tolerance) {
    if (is_measured(pair) && pair->gap.bound <= tolerance && !pair->renamed && !pair->retimed &&
        !count_own_channels(pair)) {
        return false;
    }
    const int side = pair->names[0] ? 0 : 1;
    cli_add_named(out, "Animation", pair->animations[side], pair->names[side]);
    if (pair->renamed) {
        snw_text_add(out, ", renamed to");
        cli_add_name(out, pair->names[1]);
    }
    if (is_measured(pair)) {
        snw_text_add(out, ": distance ");
        cli_add_gap(out, &pair->gap, false);
    } else if (pair->names[0] && pair->names[1]) {
        const char *where = pair->unavailable[0] ? "the first" : "the second";
        snw_text_printf(out, ": not compared, as it cannot be played in %s file",
                        pair->unavailable[0] && pair->unavailable[1] ? "either" : where);
    } else {
        snw_text_printf(out, ": %s", status_of(pair, tolerance));
    }
    snw_text_char(out, '\n');
    if (pair->retimed) {
        snw_text_printf(out, "  its length changed from %s s to %s s\n",
                        snw_number_float((float)pair->durations[0]).text,
                        snw_number_float((float)pair->durations[1]).text);
    }
    add_channels(out, pair);
    return true;
}

static void add_node_change(snw_text *out, const sinew_node_change *change) {
    const int side = change->names[0] ? 0 : 1;
    cli_add_named(out, "Node", change->nodes[side], change->names[side]);
    snw_text_printf(out, ": %s", node_changes[change->kind].words);
    if (change->kind == SINEW_NODE_RENAMED) {
        cli_add_name(out, change->names[1]);
    }
    snw_text_char(out, '\n');
}

static const char *verdict_of(const sinew_diff *diff, double tolerance) {
    if (diff->gap.distance > tolerance) {
        return "Different: the distance between the motions is past";
    }
    if (diff->gap.bound > tolerance) {
        return diff->different ? "Different in what is listed below; the motions could not be held to"
                               : "Undecided: the motions could not be held to";
    }
    return diff->different ? "Different in what is listed below; the motions that both files have are within"
                           : "The motions are within";
}

static void write_text(snw_text *out, const sinew_diff *diff, double tolerance) {
    snw_text_printf(out, "%s the tolerance of %s.\nLargest distance: ", verdict_of(diff, tolerance),
                    snw_number_double(tolerance).text);
    cli_add_gap(out, &diff->gap, true);
    snw_text_printf(out, ".\nLargest angle: %s degrees.\n",
                    snw_number_rounded(diff->gap.angle * CLI_DEGREES_PER_RADIAN, 4).text);
    for (uint32_t i = 0; i < diff->node_change_count; i++) {
        add_node_change(out, &diff->node_changes[i]);
    }
    uint32_t quiet = 0;
    for (uint32_t i = 0; i < diff->animation_count; i++) {
        quiet += !add_pair(out, &diff->animations[i], tolerance);
    }
    if (quiet) {
        snw_text_count(out, quiet, quiet < diff->animation_count ? "other animation" : "animation");
        snw_text_add(out, ": within the tolerance\n");
    }
}

static sinew_status write_page(cli_call *call, snw_text *out, const sinew_source sources[2],
                               const sinew_diff *diff, double tolerance) {
    sinew_load_options loads[2] = {*sources[0].load, *sources[1].load};
    loads[0].warn = loads[1].warn = NULL; /* The first loading gave the warnings. */
    snw_text summary = snw_text_make(&out->allocator);
    write_text(&summary, diff, tolerance);
    sinew_status status = snw_text_flush(&summary, &call->error);
    if (status == SINEW_OK) {
        status = sinew_diff_write_page(&(sinew_source){.path = sources[0].path, .load = &loads[0]},
                                       &(sinew_source){.path = sources[1].path, .load = &loads[1]}, diff,
                                       snw_text_string(&summary), cli_writer(out), &call->error);
    }
    snw_text_free(&summary);
    return status;
}

static sinew_status run(cli_call *call) {
    double tolerance = SINEW_DEFAULT_TOLERANCE;
    const char *const *paths = call->operands;
    const sinew_load_options loads[2] = {cli_warning_options(call, paths[0]),
                                         cli_warning_options(call, paths[1])};
    const sinew_source sources[2] = {{.path = paths[0], .load = &loads[0]},
                                     {.path = paths[1], .load = &loads[1]}};
    snw_text *out = NULL;
    sinew_diff *diff = NULL;
    SNW_TRY(cli_positive_number(call, &cli_tolerance_option, &tolerance));
    SNW_TRY(cli_open_output(call, &out));
    SNW_TRY(sinew_diff_create_with_tolerance(&sources[0], &sources[1], tolerance, &diff, &call->error));
    call->found_fault = diff->different;
    if (diff->gap.bound > tolerance && !diff->different) { /* A script must not take it for a match. */
        call->missed_input = true;
        cli_say(paths[0], "error",
                "no difference was found, but the search could not rule one out at every time", "");
    }
    sinew_status status = SINEW_OK;
    if (call->format == FORMAT_HTML) {
        status = write_page(call, out, sources, diff, tolerance);
    } else {
        (call->format == FORMAT_JSON ? write_json : write_text)(out, diff, tolerance);
    }
    sinew_diff_destroy(diff);
    return status;
}

const cli_verb cli_diff_verb = {
    .name = "diff",
    .summary = "Tell how far apart two files' motions are, where and when",
    .operands = "A B",
    .least_operands = 2,
    .most_operands = 2,
    .description =
        "Finds the farthest apart that the two files put any point in the world, between keys too, and lists "
        "the "
        "animations, channels and nodes that changed. It exits with 1 if any did, or if the distance is past "
        "the tolerance; and with 0 only if the distance is within the tolerance at every time.",
    .example = "sinew diff arm.glb arm-linear.glb --tolerance 0.0005",
    .options = (const cli_option *const[]){&cli_tolerance_option, NULL},
    .formats = (const cli_format[]){{"text", ".txt"}, {"json", ".json"}, {"html", ".html"}, {0}},
    .loads = true,
    .run = run,
};
