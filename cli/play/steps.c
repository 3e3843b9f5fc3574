/* Runs the steps of `play`, and writes what happens. Nothing is kept, so any number of events take no memory.
 */
#include "io/text/emit.h"
#include "io/text/escape.h"
#include "io/text/number.h"
#include "play/play.h"
#include "play/trace.h"

#include <math.h>

const cli_option cli_trace_option = {.name = "--trace",
                                     .help = "List the machines' states and the pose after every step."};

typedef struct report {
    snw_text *out;
    snw_emitter json;
    bool is_json;
    bool names_nodes; /* The graph is the user's own. */
    const sinew_graph *graph;
    double position[3], yaw; /* The root motion so far, which turns only about Y. */
    cli_trace trace;
} report;

static void add_root_motion(report *all, sinew_transform step) {
    const double cosine = cos(all->yaw);
    const double sine = sin(all->yaw);
    all->position[0] += cosine * step.translation[0] + sine * step.translation[2];
    all->position[1] += step.translation[1];
    all->position[2] += cosine * step.translation[2] - sine * step.translation[0];
    all->yaw = remainder(all->yaw + 2 * atan2((double)step.rotation[1], (double)step.rotation[3]), 2 * M_PI);
}

static void add_quoted(snw_text *out, const char *before, const char *name) {
    snw_text_printf(out, "%s\"", before);
    snw_text_terminal(out, name);
    snw_text_char(out, '"');
}

static void write_clip_name(report *all, uint32_t index) {
    const sinew_graph_node *node = &sinew_graph_describe(all->graph)->nodes[index];
    if (all->is_json) {
        snw_emit_string(&all->json, "clip", sinew_clip_name(node->clip));
        if (all->names_nodes) {
            snw_emit_string(&all->json, "graph_node", node->name);
        }
        return;
    }
    add_quoted(all->out, "clip ", sinew_clip_name(node->clip));
    if (all->names_nodes) {
        add_quoted(all->out, " in ", node->name);
    }
}

static void write_switch(report *all, const sinew_fired_event *fired, uint64_t step) {
    const bool enters = fired->kind == SINEW_EVENT_ENTER;
    if (!all->is_json) {
        snw_text_printf(all->out, "step %llu: ", (unsigned long long)step);
        add_quoted(all->out, enters ? "enters " : "leaves ", fired->event->name);
        snw_text_char(all->out, '\n');
        return;
    }
    snw_emit_object(&all->json, NULL);
    snw_emit_string(&all->json, "name", fired->event->name);
    snw_emit_string(&all->json, "kind", enters ? "enter" : "leave");
    snw_emit_integer(&all->json, "step", (int64_t)step);
    snw_emit_float(&all->json, "weight", fired->weight);
    snw_emit_end(&all->json);
}

static void write_event(report *all, const sinew_fired_event *fired, uint64_t step) {
    const sinew_event *event = fired->event;
    const sinew_rig *rig = sinew_graph_rig(all->graph);
    const uint32_t target = event->target ? sinew_rig_find_target(rig, event->target) : SINEW_NONE;
    if (!all->is_json) {
        snw_text_printf(all->out, "step %llu: ", (unsigned long long)step);
        add_quoted(all->out, "event ", event->name);
        snw_text_printf(all->out, " at %s s of ", snw_number_float(event->seconds).text);
        write_clip_name(all, fired->node);
        snw_text_printf(all->out, ", weight %s\n", snw_number_rounded(fired->weight, 4).text);
        return;
    }
    snw_emit_object(&all->json, NULL);
    snw_emit_string(&all->json, "name", event->name);
    write_clip_name(all, fired->node);
    snw_emit_float(&all->json, "time", event->seconds);
    snw_emit_integer(&all->json, "step", (int64_t)step);
    snw_emit_float(&all->json, "weight", fired->weight);
    if (event->payload) {
        snw_emit_bits(&all->json, "payload", event->payload);
    }
    if (target != SINEW_NONE) {
        snw_emit_index(&all->json, "target", target);
        snw_emit_string(&all->json, "target_name", cli_node_name(rig, target));
    }
    snw_emit_end(&all->json);
}

static void write_clip(report *all, uint32_t node, const sinew_node_state *state) {
    if (!all->is_json) {
        write_clip_name(all, node);
        snw_text_printf(all->out, ": %s at %s s, ",
                        state->finished  ? "finished"
                        : state->playing ? "playing"
                                         : "stopped",
                        snw_number_rounded(state->seconds, 6).text);
        snw_text_count(all->out, state->completions, "completion");
        snw_text_printf(all->out, ", weight %s\n", snw_number_rounded(state->effective_weight, 4).text);
        return;
    }
    snw_emit_object(&all->json, NULL);
    write_clip_name(all, node);
    snw_emit_double(&all->json, "time", state->seconds);
    snw_emit_integer(&all->json, "completions",
                     state->completions < INT64_MAX ? (int64_t)state->completions : INT64_MAX);
    snw_emit_bool(&all->json, "finished", state->finished);
    snw_emit_float(&all->json, "weight", state->effective_weight);
    snw_emit_end(&all->json);
}

static void emit_doubles(snw_emitter *json, const char *key, const double *values, size_t count) {
    snw_emit_array(json, key);
    for (size_t i = 0; i < count; i++) {
        snw_emit_double(json, NULL, values[i]);
    }
    snw_emit_end(json);
}

static void write_root_motion(report *all) {
    if (all->is_json) {
        snw_emit_object(&all->json, "root_motion");
        emit_doubles(&all->json, "translation", all->position, 3);
        emit_doubles(&all->json, "rotation", (const double[]){0, sin(all->yaw / 2), 0, cos(all->yaw / 2)}, 4);
        snw_emit_end(&all->json);
    } else if (sinew_graph_describe(all->graph)->root_motion) {
        snw_text_printf(
            all->out, "root motion: moved by (%s, %s, %s), turned %s degrees about Y\n",
            snw_number_rounded(all->position[0], 6).text, snw_number_rounded(all->position[1], 6).text,
            snw_number_rounded(all->position[2], 6).text, snw_number_rounded(all->yaw * 180 / M_PI, 6).text);
    }
}

static sinew_status write_events(cli_call *call, const cli_stage *stage, const cli_script *script,
                                 report *all) {
    for (uint64_t step = 0; step < script->steps && all->out->status == SINEW_OK; step++) {
        SNW_TRY(cli_script_step(call, stage, script, step));
        for (sinew_fired_event fired = {0};
             all->out->status == SINEW_OK && sinew_player_next_event(stage->player, &fired);) {
            (fired.kind == SINEW_EVENT_CLIP ? write_event : write_switch)(all, &fired, step);
        }
        add_root_motion(all, sinew_player_root_motion(stage->player));
        SNW_TRY(all->trace.stage ? cli_trace_evaluate(&all->trace, &call->error) : SINEW_OK);
        if (!all->is_json && cli_value(call, &cli_trace_option)) {
            cli_trace_text(&all->trace, step, all->out);
        }
    }
    return SINEW_OK;
}

/* In JSON the steps are a list apart from the events, so they come from playing the script once more. */
static sinew_status write_steps(cli_call *call, const cli_stage *stage, const cli_script *script,
                                report *all) {
    SNW_TRY(cli_stage_rewind(stage, &call->error));
    snw_emit_array(&all->json, "steps");
    for (uint64_t step = 0; step < script->steps && all->out->status == SINEW_OK; step++) {
        SNW_TRY(cli_script_step(call, stage, script, step));
        SNW_TRY(cli_trace_evaluate(&all->trace, &call->error));
        cli_trace_json(&all->trace, step, &all->json);
    }
    snw_emit_end(&all->json);
    return SINEW_OK;
}

static sinew_status write_report(cli_call *call, const cli_stage *stage, const cli_script *script,
                                 report *all) {
    const sinew_graph_desc *desc = sinew_graph_describe(stage->graph);
    const bool traces = cli_value(call, &cli_trace_option);
    if (traces || cli_value(call, &cli_reproducible_option) || (all->is_json && all->names_nodes)) {
        SNW_TRY(cli_trace_start(call, stage, &all->trace));
    }
    SNW_TRY(cli_open_output(call, &all->out));
    all->json = snw_emitter_make(all->out, 2);
    if (all->is_json) {
        snw_emit_object(&all->json, NULL);
        snw_emit_integer(&all->json, "version", 1);
        snw_emit_array(&all->json, "events");
    }
    SNW_TRY(write_events(call, stage, script, all));
    if (all->is_json) {
        snw_emit_end(&all->json);
        snw_emit_array(&all->json, "clips");
    }
    for (uint32_t i = 0; i < desc->node_count; i++) {
        sinew_node_state state;
        SNW_TRY(sinew_player_state(stage->player, i, &state, &call->error));
        if (desc->nodes[i].clip) {
            write_clip(all, i, &state);
        }
    }
    if (all->is_json) {
        snw_emit_end(&all->json);
    }
    write_root_motion(all);
    char hash[17];
    snprintf(hash, sizeof hash, "%016llx", (unsigned long long)all->trace.hash);
    if (all->trace.stage && all->is_json) {
        snw_emit_string(&all->json, "hash", hash);
    } else if (all->trace.stage) {
        snw_text_printf(all->out, "hash of the poses and matrices: %s\n", hash);
    }
    if (all->is_json) {
        SNW_TRY(traces ? write_steps(call, stage, script, all) : SINEW_OK);
        snw_emit_end(&all->json);
    }
    return SINEW_OK;
}

sinew_status cli_play_steps(cli_call *call, const cli_stage *stage, const cli_script *script) {
    report all = {.is_json = call->format == CLI_PLAY_JSON,
                  .names_nodes = cli_value(call, &cli_graph_option),
                  .graph = stage->graph};
    const sinew_status status = write_report(call, stage, script, &all);
    sinew_pose_destroy(all.trace.frame.pose);
    return status;
}
