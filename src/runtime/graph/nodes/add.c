/* An add node takes its first child, filled up with rest, and adds each later child's difference from a
 * reference. */
#include "runtime/graph/node_kind.h"

void snw_weigh_base(const snw_instance *instance, const snw_node *node, snw_edge_range edges,
                    float *weights) {
    (void)instance, (void)edges;
    weights[node->first_edge] = 1;
}

float snw_cover_fully(const snw_weigher *weigher, const snw_node *node) {
    return snw_weighed_lane(weigher, node->coverage) > 0 ? 1 : 0;
}

void snw_share_by_pull(const snw_weigher *weigher, const snw_node *node, float influence) {
    (void)node;
    for (size_t edge = weigher->edges.first; edge < weigher->edges.end; edge++) {
        snw_pass_on(weigher, edge, influence * weigher->weights.pull[edge]);
    }
}

static void emit_sum(snw_emitter *emitter, snw_emit_frame *frame) {
    const sinew_graph *graph = emitter->batch->graph;
    snw_operation *operation = snw_emit_mix(emitter, frame, SNW_MIX_ADD);
    operation->mix.reference = frame->input_count == 2 ? graph->nodes[frame->inputs[1].node].reference : NULL;
    frame->inputs[0] = (snw_input){{frame->output, false, graph->all_lanes}, SINEW_NONE, SINEW_NONE};
    frame->input_count = 1;
    frame->has_folded = true;
}

/* A base that is not live is the rest pose. */
static void supply_base(const snw_emitter *emitter, snw_emit_frame *frame) {
    const sinew_graph *graph = emitter->batch->graph;
    if (!frame->has_folded &&
        (!frame->input_count || frame->inputs[0].edge != graph->nodes[frame->node].first_edge)) {
        if (frame->input_count++) {
            frame->inputs[1] = frame->inputs[0];
        }
        frame->inputs[0] = (snw_input){SNW_REST_VALUE(graph), SINEW_NONE, SINEW_NONE};
    }
}

static void fold(snw_emitter *emitter, snw_emit_frame *frame) {
    supply_base(emitter, frame);
    if (frame->input_count == 2) {
        emit_sum(emitter, frame);
    }
}

static snw_value finish(snw_emitter *emitter, snw_emit_frame *frame) {
    supply_base(emitter, frame);
    emit_sum(emitter, frame);
    return (snw_value){frame->output, false, emitter->batch->graph->nodes[frame->node].coverage};
}

static const snw_combiner combiner = {.cover = snw_cover_fully,
                                      .share = snw_share_by_pull,
                                      .fold = fold,
                                      .finish = finish,
                                      .most_inputs = 2,
                                      .has_fixed_coverage = true,
                                      .is_ordered = true};

const snw_node_kind snw_add_kind = {.name = "add", .combiner = &combiner, .weigh_children = snw_weigh_base};
