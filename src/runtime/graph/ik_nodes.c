/* What the IK nodes share: each fills up its one child with rest, and edits that pose in place. */
#include "runtime/base/values.h"
#include "runtime/graph/node_kind.h"

sinew_status snw_check_chain(const sinew_graph *graph, const sinew_graph_node *desc, uint32_t first,
                             uint32_t last, sinew_error *error) {
    const sinew_node *nodes = graph->rig->nodes;
    return snw_is_below(graph->rig, desc->joints[last], desc->joints[first])
               ? SINEW_OK
               : SNW_NODE_FAULT(error, desc, "joints", "the joint \"%s\" is not below \"%s\"",
                                nodes[desc->joints[last]].name, nodes[desc->joints[first]].name);
}

bool snw_goals_are_valid(const snw_node *node, const void *state) {
    const snw_goals *own = state;
    const size_t count = node->state_size / sizeof(float);
    bool valid = own->weight >= 0 && own->weight <= 1 && snw_first_non_finite(state, count) == count;
    for (uint32_t i = 0; node->kind->goal_fault && i < snw_goal_count(node); i++) {
        valid &= !node->kind->goal_fault(&own->goals[i]);
    }
    return valid;
}

static void run_edit(const snw_operation *operation, const snw_batch *batch) {
    const sinew_graph *graph = batch->graph;
    const snw_node *node = &graph->nodes[operation->node];
    snw_ik_batch active;
    active.rig = graph->rig;
    active.count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const snw_goals *goals = snw_kind_state(batch->instances[i], node);
        if (goals->weight > 0) {
            sinew_pose *pose = snw_pose_at(batch, i, operation->output);
            /* The joints lie in the graph's units, so the other rows stay at rest. */
            pose->constants = pose->constants == graph->constants ? pose->constants : 0;
            active.values[active.count] = snw_pose_values(pose);
            active.goals[active.count] = goals->goals;
            active.weights[active.count++] = goals->weight;
        }
    }
    if (active.count) {
        node->kind->edit_pose(node, &graph->desc.nodes[operation->node], &active);
    }
}

static snw_value finish(snw_emitter *emitter, snw_emit_frame *frame) {
    const sinew_graph *graph = emitter->batch->graph;
    const snw_node *node = &graph->nodes[frame->node];
    const snw_input child = frame->input_count
                                ? (snw_input){frame->inputs[0].value, frame->inputs[0].node, SINEW_NONE}
                                : (snw_input){SNW_REST_VALUE(graph), SINEW_NONE, SINEW_NONE};
    snw_emit_whole_pose(emitter, child, frame->output);
    snw_emit_edit(emitter, run_edit, frame->node, frame->output);
    return (snw_value){frame->output, !node->mask, node->coverage};
}

const snw_combiner snw_ik_combiner = {.cover = snw_cover_fully,
                                      .share = snw_share_by_pull,
                                      .finish = finish,
                                      .most_inputs = 1,
                                      .has_fixed_coverage = true,
                                      .is_ordered = true};
