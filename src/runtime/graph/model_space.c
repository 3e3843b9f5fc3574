/* Turns a layer's child from model space into local rotations, which the layer then mixes as usual. */
#include "runtime/graph/node_kind.h"
#include "runtime/math/rotations.h"

typedef struct weighed_pose {
    const float *values, *coverage;
    float weight;
} weighed_pose;

static weighed_pose weigh_input(const snw_batch *batch, size_t character, const snw_input *input) {
    const snw_value value = input->value;
    return (weighed_pose){snw_pose_values(snw_pose_at(batch, character, value.position)),
                          value.coverage ? value.coverage : snw_coverage_at(batch, character, value.position),
                          snw_input_weight(batch->instances[character], input)};
}

/* `from` at 0 and `to` at 1, the short way. */
static snw_quat nlerp(snw_quat from, snw_quat to, double amount) {
    const double dot = from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w;
    const double a = 1 - amount;
    const double b = dot < 0 ? -amount : amount;
    return snw_quat_normalised((snw_quat){a * from.x + b * to.x, a * from.y + b * to.y, a * from.z + b * to.z,
                                          a * from.w + b * to.w});
}

/* A joint's drift takes its model-space rotation in the result to that in the child. A joint that is covered
 * in full has none, and each joint makes up for its parent's. */
static void convert(const sinew_graph *graph, weighed_pose base, weighed_pose child, snw_quat *drifts,
                    float *out) {
    const sinew_rig *rig = graph->rig;
    for (uint32_t i = 0; i < rig->node_count; i++) {
        const uint32_t node = rig->parents_first[i];
        const uint32_t parent = rig->nodes[node].parent;
        const size_t at = snw_slot_offset(rig->layout[node].slot, 4);
        const size_t lane = (graph->row_units[at / SNW_ROW] - 1) * (size_t)SNW_ROW + at % SNW_ROW;
        snw_quat wanted = snw_rotation_at(child.values + at);
        if (parent != SINEW_NONE) {
            /* Without normalising, the error in its length would double at each joint down a chain. */
            wanted = snw_quat_normalised(snw_quat_product(drifts[parent], wanted));
        }
        const float opacity = child.weight * child.coverage[lane];
        const float below = base.weight * base.coverage[lane];
        snw_quat result = snw_rotation_at(base.values + at);
        result = below < 1 ? nlerp(snw_rotation_at(rig->rest + at), result, below) : result;
        result = opacity >= 1 ? wanted : opacity > 0 ? nlerp(result, wanted, opacity) : result;
        drifts[node] = snw_quat_relative(result, wanted);
        float stored[4];
        snw_quat_store_floats(wanted, stored);
        for (size_t c = 0; c < 4; c++) {
            out[at + c * SNW_ROW] = stored[c];
        }
    }
}

static void run_convert(const snw_operation *operation, const snw_batch *batch) {
    const sinew_graph *graph = batch->graph;
    const snw_input *child = &operation->inputs[operation->mix.input_count - 1];
    for (size_t i = 0; i < batch->count; i++) {
        sinew_pose *out = memcpy(snw_pose_at(batch, i, operation->output),
                                 snw_pose_at(batch, i, child->value.position), snw_stack_entry_bytes(graph));
        const weighed_pose base = operation->mix.input_count == 2
                                      ? weigh_input(batch, i, operation->inputs)
                                      : (weighed_pose){graph->rig->rest, graph->all_lanes, 1};
        void *drifts = snw_pose_values(snw_pose_at(batch, i, operation->output + 1));
        convert(graph, base, weigh_input(batch, i, child), drifts, snw_pose_values(out));
        out->constants = 0;
    }
}

void snw_emit_model_space(snw_emitter *emitter, snw_emit_frame *frame) {
    const uint32_t spare = emitter->batch->graph->stack_size - SNW_SPARE_POSITIONS;
    snw_operation *operation = snw_emit(emitter, run_convert, frame->node, spare);
    operation->mix.input_count = frame->input_count;
    memcpy(operation->inputs, frame->inputs, frame->input_count * sizeof *frame->inputs);
    frame->inputs[frame->input_count - 1].value.position = spare;
}
