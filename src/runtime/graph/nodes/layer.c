/* A layer lays each child over those before it, with the opacity min(1, weight) times its coverage. */
#include "runtime/graph/node_kind.h"

static void weigh_children(const snw_instance *instance, const snw_node *node, snw_edge_range edges,
                           float *weights) {
    (void)instance, (void)node;
    for (size_t edge = edges.first; edge < edges.end; edge++) {
        weights[edge] = snw_lesser(weights[edge], 1);
    }
}

static float cover(const snw_weigher *weigher, const snw_node *node) {
    (void)node;
    float coverage = 0;
    for (size_t edge = weigher->edges.first; edge < weigher->edges.end; edge++) {
        const float pull = weigher->weights.pull[edge];
        coverage = pull + (1 - pull) * coverage;
    }
    return coverage;
}

/* With masks aside, a child that covers only some targets takes nothing from those below. */
static void share(const snw_weigher *weigher, const snw_node *node, float influence) {
    const float coverage = cover(weigher, node);
    bool is_hidden = false;
    for (size_t edge = weigher->edges.end; edge-- > weigher->edges.first;) {
        float *pull = &weigher->weights.pull[edge];
        *pull = is_hidden ? 0 : *pull;
        if (*pull > 0) {
            snw_pass_on(weigher, edge, influence * (*pull / coverage));
        }
        if (weigher->weighing == SNW_FOR_ROOT_MOTION || weigher->graph->edges[edge].is_opaque) {
            influence *= 1 - *pull;
            is_hidden |= *pull == 1;
        }
    }
}

static bool converts_last_input(snw_emitter *emitter, snw_emit_frame *frame) {
    const bool converts =
        emitter->batch->graph->desc.nodes[frame->inputs[frame->input_count - 1].node].model_space;
    if (converts) {
        snw_emit_model_space(emitter, frame);
    }
    return converts;
}

static void fold(snw_emitter *emitter, snw_emit_frame *frame) {
    if (converts_last_input(emitter, frame) || frame->input_count == 2) {
        snw_emit_mix(emitter, frame, frame->input_count == 2 ? SNW_MIX_OVER : SNW_MIX_MEAN);
        frame->inputs[0] = (snw_input){.value.position = frame->output, .node = SINEW_NONE};
        frame->input_count = 1;
    }
}

static snw_value finish(snw_emitter *emitter, snw_emit_frame *frame) {
    if (!converts_last_input(emitter, frame) && snw_passes_through(emitter, frame)) {
        return frame->inputs[0].value;
    }
    snw_emit_mix(emitter, frame, frame->input_count == 2 ? SNW_MIX_OVER : SNW_MIX_MEAN)->mix.mask =
        emitter->batch->graph->nodes[frame->node].mask;
    return (snw_value){.position = frame->output};
}

static const snw_combiner combiner = {
    .cover = cover, .share = share, .fold = fold, .finish = finish, .most_inputs = 2, .is_ordered = true};

const snw_node_kind snw_layer_kind = {
    .name = "layer", .is_layer = true, .combiner = &combiner, .weigh_children = weigh_children};
