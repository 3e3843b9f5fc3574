/* The graph's rules on one number for each node: coverages from the clips up, then shares from the root down.
 */
#include "runtime/graph/weights.h"

typedef struct scale {
    const sinew_graph *graph;
    snw_weights weights;
    bool for_root_motion;
} scale;

float snw_position_share(const snw_graph_node *node, uint32_t child, float parameter) {
    const double own = node->positions[child];
    const bool is_outermost = parameter < own ? child == 0 : child + 1 == node->child_count;
    if (is_outermost) {
        return 1;
    }
    const double neighbour = node->positions[parameter < own ? child - 1 : child + 1];
    const double share = (neighbour - parameter) / (neighbour - own);
    return share > 0 ? (float)share : 0;
}

static float on_target(const scale *on, const float *lane_array) {
    return on->for_root_motion ? snw_lane_or_one(lane_array, snw_root_lane(on->graph)) : 1;
}

/* With its presence. */
static float coverage_of(const scale *on, uint32_t index) {
    const snw_graph_node *node = &on->graph->nodes[index];
    const snw_node_weight *state = &on->weights.nodes[index];
    return state->presence * (node->coverage ? on_target(on, node->coverage) : state->coverage);
}

/* Most children of a large node are stopped, and are passed over at once. */
static inline bool is_absent(const scale *on, const snw_graph_node *node, uint32_t child) {
    return on->weights.nodes[node->children[child].node].presence == 0;
}

static inline float pull_of(const scale *on, const snw_graph_node *node, uint32_t child) {
    return snw_edge_weight(node, child, on->weights) * coverage_of(on, node->children[child].node);
}

static float total_pull(const scale *on, const snw_graph_node *node) {
    float total = 0;
    for (uint32_t k = 0; k < node->child_count; k++) {
        if (!is_absent(on, node, k)) {
            total += pull_of(on, node, k);
        }
    }
    return total;
}

static float blend_coverage(const scale *on, const snw_graph_node *node) {
    float total = 0;
    float present = 0;
    float pull = 0;
    for (uint32_t k = 0; k < node->child_count; k++) {
        if (is_absent(on, node, k)) {
            continue;
        }
        pull += pull_of(on, node, k);
        const uint32_t child = node->children[k].node;
        const float weight =
            snw_edge_weight(node, k, on->weights) * on_target(on, on->graph->nodes[child].reach);
        total += on->weights.nodes[child].presence * weight;
        present += on->weights.nodes[child].presence * snw_lesser(1, weight / SNW_LIGHTEST_TOTAL);
    }
    return snw_lesser(1, pull / snw_blend_divisor(total, present));
}

static float layer_coverage(const scale *on, const snw_graph_node *node) {
    float coverage = 0;
    for (uint32_t k = 0; k < node->child_count; k++) {
        const float pull = pull_of(on, node, k);
        coverage = pull + (1 - pull) * coverage;
    }
    return coverage;
}

static void share_out(const scale *on, const snw_graph_node *node, float influence) {
    float whole = 1;
    if (node->type != SINEW_GRAPH_ADD) {
        whole = node->type == SINEW_GRAPH_LAYER ? layer_coverage(on, node) : total_pull(on, node);
    }
    for (uint32_t k = node->child_count; k-- > 0 && whole > 0;) {
        if (is_absent(on, node, k)) {
            continue;
        }
        const float pull = pull_of(on, node, k);
        float *share = &on->weights.nodes[node->children[k].node].influence;
        *share = snw_lesser(*share + influence * (pull / whole), SNW_HEAVIEST);
        if (node->type == SINEW_GRAPH_LAYER && (on->for_root_motion || node->children[k].is_opaque)) {
            influence *= 1 - pull;
        }
    }
}

void snw_weigh(const sinew_graph *graph, snw_weights weights, bool for_root_motion) {
    const scale on = {graph, weights, for_root_motion};
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const snw_graph_node *node = &graph->nodes[graph->order[i]];
        snw_node_weight *state = &weights.nodes[graph->order[i]];
        state->influence = 0;
        if (!node->coverage) {
            state->coverage =
                on_target(&on, node->mask) *
                (node->type == SINEW_GRAPH_LAYER ? layer_coverage(&on, node) : blend_coverage(&on, node));
        }
    }
    weights.nodes[graph->root].influence = coverage_of(&on, graph->root);
    for (uint32_t i = graph->node_count; i-- > 0;) {
        const snw_graph_node *node = &graph->nodes[graph->order[i]];
        if (node->child_count && weights.nodes[graph->order[i]].influence > 0) {
            share_out(&on, node, weights.nodes[graph->order[i]].influence);
        }
    }
}
