/* sinew play: sets up a player as the options say. */
#include "play/play.h"

#include "io/text/number.h"
#include "shell/verbs.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const cli_option step_option = {
    .name = "--step", .value = "SECONDS", .help = "The length of one step."};
static const cli_option steps_option = {.name = "--steps", .value = "N", .help = "The number of steps."};
static const cli_option speed_option = {
    .name = "--speed", .value = "X", .help = "Multiply each clip's speed. Below 0, it plays in reverse."};
static const cli_option repeat_option = {
    .name = "--repeat", .value = "N|forever", .help = "The number of plays of the animation (default: 1)."};
static const cli_option event_option = {
    .name = "--event", .value = "TIME:NAME", .help = "Add an event to the animation.", .repeats = true};
static const cli_option root_motion_option = {
    .name = "--root-motion", .value = "NODE", .help = "Total this node's travel and turn, by name or index."};

static sinew_status read_repeat(cli_call *call, sinew_graph_node *node) {
    const char *word = cli_value(call, &repeat_option);
    uint64_t plays = 1;
    if (word && strcmp(word, "forever") == 0) {
        plays = 0;
    } else if (word && !(cli_parse_whole(word, &plays) && plays > 0 && plays <= UINT32_MAX)) {
        return CLI_WRONG_CALL(call,
                              "--repeat needs a number of plays from 1 to %u, or \"forever\", not \"%s\"",
                              UINT32_MAX, word);
    }
    node->repeat = (uint32_t)plays;
    return SINEW_OK;
}

static sinew_status read_events(cli_call *call, sinew_graph_node *node) {
    sinew_event *events = SNW_NEW(&call->arena, sinew_event, call->argument_count);
    const double duration = sinew_clip_duration(node->clip);
    size_t cursor = 0;
    for (const char *word = NULL; events && (word = cli_next_value(call, &event_option, &cursor));) {
        const char *colon = strchr(word, ':');
        double seconds = 0;
        if (!colon || !snw_parse_double(word, (size_t)(colon - word), &seconds)) {
            return CLI_WRONG_CALL(call, "--event needs a time and a name, as in 0.5:grip, not \"%s\"", word);
        }
        if (seconds < 0 || seconds > FLT_MAX || (float)seconds > duration) {
            return CLI_WRONG_CALL(call, "--event %s is outside the clip, which runs from 0 to %s s", word,
                                  snw_number_float((float)duration).text);
        }
        events[node->event_count++] = (sinew_event){.seconds = (float)seconds, .name = colon + 1};
    }
    node->events = events;
    return snw_arena_status(&call->arena, &call->error);
}

static sinew_status describe_animation(cli_call *call, const sinew_asset *asset, cli_played *played,
                                       sinew_graph_node *node) {
    if (sinew_asset_animation_count(asset) == 0) {
        call->subject = call->operands[0];
        return CLI_WRONG_CALL(call, "the file has no animation to play");
    }
    SNW_TRY(cli_choose_clip(call, asset, played));
    *node = (sinew_graph_node){.name = "animation", .clip = played->clip};
    SNW_TRY(read_repeat(call, node));
    return read_events(call, node);
}

static sinew_status make_graph(cli_call *call, cli_played *played, cli_stage *stage) {
    const char *path = cli_value(call, &cli_graph_option);
    const char *root = cli_value(call, &root_motion_option);
    const sinew_asset *asset = NULL;
    SNW_TRY(cli_load_clips(call, call->operands[0], &asset));
    sinew_graph_node only = {0};
    sinew_graph_desc desc = {.nodes = &only, .node_count = 1};
    if (path) {
        SNW_TRY(cli_stage_load(call, asset, path, stage));
        desc = *sinew_graph_describe(stage->graph);
    } else {
        SNW_TRY(describe_animation(call, asset, played, &only));
    }
    sinew_root_motion motion = {.axes = desc.root_motion ? desc.root_motion->axes : 0};
    if (root) {
        SNW_TRY(cli_find_node(call, sinew_asset_rig(asset), root, &motion.node));
        desc.root_motion = &motion;
    }
    return path && !root ? SINEW_OK : cli_stage_build(call, asset, &desc, stage);
}

static sinew_status multiply_speeds(cli_call *call, const cli_stage *stage, double factor) {
    const sinew_graph_desc *desc = sinew_graph_describe(stage->graph);
    for (uint32_t i = 0; i < desc->node_count; i++) {
        const double speed = factor * (desc->nodes[i].speed ? *desc->nodes[i].speed : 1);
        if (fabs(speed) > FLT_MAX) {
            return CLI_WRONG_CALL(call, "--speed %s is too large", cli_value(call, &speed_option));
        }
        if (desc->nodes[i].clip) {
            SNW_TRY(sinew_player_set_speed(stage->player, i, (float)speed, &call->error));
        }
    }
    return SINEW_OK;
}

static sinew_status play(cli_call *call, cli_played *played, cli_stage *stage) {
    const char *count = cli_value(call, &steps_option);
    if (!count || !cli_value(call, &step_option)) {
        return CLI_WRONG_CALL(call, "play needs --step SECONDS and --steps N");
    }
    uint64_t steps = 0;
    if (!cli_parse_whole(count, &steps)) {
        return CLI_WRONG_CALL(call, "--steps needs a whole number, not \"%s\"", count);
    }
    double seconds = 0;
    double speed = 1;
    SNW_TRY(cli_number(call, &step_option, &seconds));
    SNW_TRY(cli_number(call, &speed_option, &speed));
    SNW_TRY(cli_stage_check_options(call));
    SNW_TRY(cli_exclude(call, &repeat_option, &cli_graph_option));
    SNW_TRY(cli_exclude(call, &event_option, &cli_graph_option));
    SNW_TRY(make_graph(call, played, stage));
    SNW_TRY(cli_stage_start(call, stage));
    SNW_TRY(multiply_speeds(call, stage, speed));
    cli_script script = {.steps = steps, .seconds = seconds};
    SNW_TRY(cli_script_read(call, stage, &script));
    return cli_play_steps(call, stage, &script);
}

static sinew_status run(cli_call *call) {
    cli_played played = {0};
    cli_stage stage = {0};
    const sinew_status status = play(call, &played, &stage);
    cli_stage_free(&stage);
    sinew_clip_destroy(played.made);
    return status;
}

const cli_verb cli_play_verb = {
    .name = "play",
    .summary = "Step a player, and print its events, states and root motion",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Plays an animation or a blend graph as a game would, in equal steps that count from 0. "
                   "Give --step and --steps. A graph has its repeats and events in its own file.",
    .example = "sinew play arm.glb --step 0.02 --steps 300 --repeat 2 --event 0.5:grip",
    .options = (const cli_option *const[]){&step_option, &steps_option, &cli_animation_option,
                                           &cli_all_animations_option, &cli_graph_option, &cli_set_option,
                                           &cli_at_option, &cli_one_shot_option, &cli_fade_option,
                                           &cli_trace_option, &cli_reproducible_option, &speed_option,
                                           &repeat_option, &event_option, &root_motion_option, NULL},
    .formats = (const cli_format[]){{"text", ".txt"}, {"json", ".json"}, {0}},
    .loads = true,
    .run = run,
};
