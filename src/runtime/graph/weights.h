/* One character's weights in a graph, and what follows from them when targets are not told apart. */
#ifndef SNW_GRAPH_WEIGHTS_H
#define SNW_GRAPH_WEIGHTS_H

#include "runtime/graph/graph.h"

typedef struct snw_node_weight {
    float weight;
    float presence;  /* From 0, stopped or faded out, to 1. */
    float influence; /* Its share of the result; a node with none is not evaluated. */
    union {
        float coverage; /* Of a node with children, while influences are worked out. */
        float speed;    /* Of a clip node. */
    };
} snw_node_weight;

typedef struct snw_weights {
    snw_node_weight *nodes;
    float *parameters;
} snw_weights;

/* Keeps sums of weights, and their squares, finite. */
#define SNW_HEAVIEST 1e15F

/* In a blend, weights that sum to this or more cover fully. */
#define SNW_LIGHTEST_TOTAL 0.1F

static inline float snw_lesser(float a, float b) {
    return a < b ? a : b;
}

float snw_position_share(const snw_graph_node *node, uint32_t child, float parameter);

/* The weight that a node gives to its child number `child`, presence aside. */
static inline float snw_edge_weight(const snw_graph_node *node, uint32_t child, snw_weights weights) {
    const float weight = snw_lesser(weights.nodes[node->children[child].node].weight, SNW_HEAVIEST);
    switch (node->type) {
    case SINEW_GRAPH_BLEND1D:
        return weight * snw_position_share(node, child, weights.parameters[node->parameter]);
    case SINEW_GRAPH_LAYER:
        return snw_lesser(weight, 1);
    case SINEW_GRAPH_ADD:
        return child ? weight : 1;
    default:
        return weight;
    }
}

/* What a blend divides its weights by: their total, clamped to 0.1 .. 1. The total is first divided by how
 * much of the children is present, so that a fade from nothing scales coverage and is not normalised away.
 * With nothing fading that changes no result. `present` sums presence * min(1, weight / 0.1). */
static inline float snw_blend_divisor(float total, float present) {
    const float divisor = present > 0 ? total / snw_lesser(present, 1) : 1;
    return divisor > SNW_LIGHTEST_TOTAL ? snw_lesser(divisor, 1) : SNW_LIGHTEST_TOTAL;
}

/* Sets every node's influence: with masks aside, or else on the root motion's node alone. */
void snw_weigh(const sinew_graph *graph, snw_weights weights, bool for_root_motion);

#endif
