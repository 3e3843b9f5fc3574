/* A hash of what decides how a player's state goes on, by which a snapshot knows its graph. */
#include "runtime/base/values.h"
#include "runtime/graph/compile/compiler.h"

#include <string.h>

/* Spaces are left out, as a condition means the same without them. */
static uint64_t hash_text(uint64_t hash, const char *text) {
    for (; text && *text; text++) {
        hash = *text == ' ' ? hash : snw_stable_hash(hash, text, 1);
    }
    return snw_stable_hash_number(hash, 0, 1);
}

/* To a float's digits, which every kind of file keeps. */
static uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, &(float){(float)snw_within_floats(numbers[i]) + 0.0F}, sizeof bits);
        hash = snw_stable_hash_number(hash, bits, 4);
    }
    return hash;
}
#define HASH_NUMBERS(hash, ...) \
    hash_numbers(hash, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static uint64_t hash_transition(uint64_t hash, const sinew_transition *way) {
    hash = hash_text(hash_text(hash_text(hash, way->from), way->to), way->when);
    return HASH_NUMBERS(hash, way->at, way->seconds, way->inertial, way->easing.kind);
}

static uint64_t hash_node(uint64_t hash, const sinew_graph *graph, uint32_t index) {
    const snw_node *node = &graph->nodes[index];
    const sinew_graph_node *desc = &graph->desc.nodes[index];
    hash = hash_text(hash_text(hash, desc->name), sinew_clip_name(desc->clip));
    hash = hash_text(hash_text(hash, desc->parameter), desc->parameter_y);
    hash = HASH_NUMBERS(hash, desc->type, index == graph->root, node->child_count, desc->transition_count,
                        node->clock, node->group, node->weight_parameter, node->speed_parameter);
    if (node->leaf != SINEW_NONE) {
        const snw_leaf_node *leaf = &graph->leaves[node->leaf];
        hash = HASH_NUMBERS(hash, leaf->source.start, leaf->source.duration, leaf->marker_count);
    }
    for (uint32_t k = 0; k < node->child_count; k++) {
        hash = HASH_NUMBERS(hash, graph->edges[node->first_edge + k].child);
    }
    const size_t axes = node->kind->has_positions ? 1U + (desc->type == SINEW_GRAPH_BLEND2D) : 0;
    for (size_t k = 0; k < axes * node->child_count; k++) {
        hash = HASH_NUMBERS(hash, desc->positions[k]);
    }
    for (uint32_t k = 0; k < desc->transition_count; k++) {
        hash = hash_transition(hash, &desc->transitions[k]);
    }
    return hash;
}

uint64_t snw_graph_fingerprint(const sinew_graph *graph, const unsigned char *first_state) {
    uint64_t hash = snw_stable_hash(SNW_STABLE_HASH_START, first_state, graph->layout.state_size);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        hash = hash_node(hash, graph, i);
    }
    for (uint32_t i = 0; i < graph->desc.parameter_count; i++) {
        hash = HASH_NUMBERS(hash_text(hash, graph->desc.parameters[i].name), graph->desc.parameters[i].type);
    }
    return hash;
}
