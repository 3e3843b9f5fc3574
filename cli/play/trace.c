#include "play/trace.h"

#include "runtime/base/stable_hash.h"

#include "io/text/escape.h"
#include "io/text/number.h"

#include <string.h>

sinew_status cli_trace_start(cli_call *call, const cli_stage *stage, cli_trace *trace) {
    const sinew_rig *rig = sinew_graph_rig(stage->graph);
    const uint32_t count = sinew_rig_node_count(rig);
    uint32_t *nodes = SNW_NEW(&call->arena, uint32_t, count);
    for (uint32_t i = 0; nodes && i < count; i++) {
        nodes[i] = i;
    }
    const size_t scratch = sinew_graph_scratch_size(stage->graph);
    *trace = (cli_trace){.stage = stage,
                         .frame = {.rig = rig,
                                   .nodes = nodes,
                                   .node_count = count,
                                   .world = snw_arena_floats(&call->arena, 16 * (size_t)count),
                                   .values = cli_value_room(call, rig)},
                         .scratch = {snw_arena_uninitialised(&call->arena, scratch, 1), scratch},
                         .hash = SNW_STABLE_HASH_START};
    SNW_TRY(snw_arena_status(&call->arena, &call->error));
    return sinew_pose_create(rig, &trace->frame.pose, &call->error);
}

static void hash_floats(cli_trace *trace, const void *floats, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, (const char *)floats + i * sizeof bits, sizeof bits);
        trace->hash = snw_stable_hash_number(trace->hash, bits, sizeof bits);
    }
}

sinew_status cli_trace_evaluate(cli_trace *trace, sinew_error *error) {
    cli_frame *frame = &trace->frame;
    const sinew_output output = {.poses = &frame->pose, .world.data = frame->world};
    SNW_TRY(sinew_evaluate_players(&trace->stage->player, 0, 1, &output, trace->scratch, error));
    for (uint32_t node = 0; node < frame->node_count; node++) {
        sinew_transform local;
        SNW_TRY(sinew_pose_get_transform(frame->pose, node, &local, error));
        SNW_TRY(sinew_pose_get_weights(frame->pose, node, frame->values, error));
        hash_floats(trace, &local, sizeof local / sizeof(float));
        hash_floats(trace, frame->values, sinew_rig_node(frame->rig, node)->weight_count);
    }
    for (uint32_t i = 0; i < sinew_rig_property_count(frame->rig); i++) {
        SNW_TRY(sinew_pose_get_property(frame->pose, i, frame->values, error));
        hash_floats(trace, frame->values, sinew_rig_property(frame->rig, i)->width);
    }
    hash_floats(trace, frame->world, 16 * frame->node_count);
    return SINEW_OK;
}

/* NULL unless the node is a machine. */
static const char *state_name(const cli_trace *trace, uint32_t node) {
    sinew_node_state state = {.state = SINEW_NONE};
    sinew_player_state(trace->stage->player, node, &state, NULL);
    return state.state == SINEW_NONE ? NULL
                                     : sinew_graph_describe(trace->stage->graph)->nodes[state.state].name;
}

void cli_trace_json(const cli_trace *trace, uint64_t step, snw_emitter *json) {
    const sinew_graph_desc *desc = sinew_graph_describe(trace->stage->graph);
    snw_emit_object(json, NULL);
    snw_emit_integer(json, "step", (int64_t)step);
    snw_emit_object(json, "states");
    for (uint32_t i = 0; i < desc->node_count; i++) {
        if (state_name(trace, i)) {
            snw_emit_string(json, desc->nodes[i].name, state_name(trace, i));
        }
    }
    snw_emit_end(json);
    cli_frame_nodes_json(json, &trace->frame);
    snw_emit_end(json);
}

static void add_floats(snw_text *out, const char *name, const float *values, size_t count) {
    snw_text_add(out, name);
    for (size_t i = 0; i < count; i++) {
        snw_text_printf(out, " %s", snw_number_rounded(values[i], 5).text);
    }
}

void cli_trace_text(const cli_trace *trace, uint64_t step, snw_text *out) {
    const sinew_graph_desc *desc = sinew_graph_describe(trace->stage->graph);
    snw_text_printf(out, "after step %llu:", (unsigned long long)step);
    for (uint32_t i = 0; i < desc->node_count; i++) {
        if (state_name(trace, i)) {
            snw_text_char(out, ' ');
            snw_text_terminal(out, desc->nodes[i].name);
            snw_text_char(out, '=');
            snw_text_terminal(out, state_name(trace, i));
        }
    }
    for (uint32_t node = 0; node < trace->frame.node_count; node++) {
        sinew_transform local = {0};
        sinew_pose_get_transform(trace->frame.pose, node, &local, NULL);
        snw_text_printf(out, "\n  node %u \"", node);
        snw_text_terminal(out, sinew_rig_node(trace->frame.rig, node)->name);
        add_floats(out, "\": translation", local.translation, 3);
        add_floats(out, ", rotation", local.rotation, 4);
        add_floats(out, ", scale", local.scale, 3);
    }
    snw_text_char(out, '\n');
}
