/* A blend1d stands its children along a parameter, and blends the two on either side of it. */
#include "runtime/base/values.h"
#include "runtime/graph/node_kind.h"

typedef struct line {
    uint32_t parameter;
    const float *positions;
} line;

static sinew_status compile(sinew_graph *graph, snw_node *node, sinew_graph_node *desc, sinew_error *error) {
    const size_t count = desc->child_count;
    if (!desc->parameter || !*desc->parameter) {
        return SNW_NODE_FAULT(error, desc, "parameter", "a blend1d needs a parameter");
    }
    if (!desc->positions || snw_first_non_finite(desc->positions, count) < count ||
        snw_first_out_of_order(desc->positions, count, true) < count) {
        return SNW_NODE_FAULT(error, desc, "positions",
                              "it needs a finite position for each child, in rising order");
    }
    line made = {.positions = desc->positions = SNW_COPY(&graph->arena, float, desc->positions, count)};
    SNW_TRY(snw_find_number(graph, desc, "parameter", &desc->parameter, true, &made.parameter, error));
    desc->parameter_y = NULL;
    node->data = SNW_COPY(&graph->arena, line, &made, 1);
    return SINEW_OK;
}

static void weigh_children(const snw_instance *instance, const snw_node *node, snw_edge_range edges,
                           float *weights) {
    const line *along = node->data;
    const double parameter = snw_parameters(instance)[along->parameter];
    for (uint32_t edge = edges.first; edge < edges.end; edge++) {
        const uint32_t k = edge - node->first_edge;
        const double own = along->positions[k];
        if (parameter < own ? k > 0 : k + 1 < node->child_count) {
            const double neighbour = along->positions[parameter < own ? k - 1 : k + 1];
            const double share = (neighbour - parameter) / (neighbour - own);
            weights[edge] *= share > 0 ? (float)share : 0;
        }
    }
}

const snw_node_kind snw_blend1d_kind = {.name = "blend1d",
                                        .combiner = &snw_blend_combiner,
                                        .may_sync = true,
                                        .has_positions = true,
                                        .compile = compile,
                                        .weigh_children = weigh_children};
