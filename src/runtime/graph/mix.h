/* Mixes the sampled poses of a graph's clips into one. */
#ifndef SNW_GRAPH_MIX_H
#define SNW_GRAPH_MIX_H

#include "runtime/graph/weights.h"

/* A child that has a weight. */
typedef struct snw_mix_input {
    const float *values; /* NULL if it has no influence: it then only counts in a blend's total. */
    const float *coverage;
    const float *reach;
    const float *reference;
    float weight;
    float presence;
} snw_mix_input;

static inline sinew_pose *snw_node_pose(const snw_graph_node *node, void *scratch) {
    return (sinew_pose *)((unsigned char *)scratch + node->scratch);
}

/* Each clip node with any influence has its pose in `scratch`, which starts on a cache line. */
typedef struct snw_mix_character {
    snw_weights weights;
    void *scratch;
    sinew_pose *out;
} snw_mix_character;

/* `count` is at most SNW_ROW. */
typedef void snw_mix_kernel(const sinew_graph *graph, const snw_mix_character *characters, size_t count);
SNW_DECLARE_KERNEL(snw_mix_kernel, snw_mix);

#endif
