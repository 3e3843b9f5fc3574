/* A mask's value on each node of a rig. */
#include "runtime/graph/graph.h"

void snw_mask_scatter(const sinew_mask *mask, const sinew_rig *rig, float *weights) {
    for (uint32_t i = 0; i < rig->node_count; i++) {
        weights[i] = -1;
    }
    for (uint32_t i = 0; i < mask->entry_count; i++) {
        weights[mask->entries[i].node] = mask->entries[i].weight;
    }
}

void snw_mask_spread(const sinew_mask *mask, const sinew_rig *rig, float *weights) {
    snw_mask_scatter(mask, rig, weights);
    for (uint32_t i = 0; i < rig->node_count; i++) {
        const uint32_t node = rig->parents_first[i];
        const uint32_t parent = rig->nodes[node].parent;
        if (weights[node] < 0) {
            weights[node] = parent == SINEW_NONE ? mask->others : weights[parent];
        }
    }
}
