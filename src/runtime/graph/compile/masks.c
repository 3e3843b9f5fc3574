/* Works out each node's mask by lane, how far the masks below it reach, and what the masks above it hide. */
#include "runtime/graph/compile/compiler.h"

void snw_mask_scatter(const sinew_mask *mask, const sinew_rig *rig, float *weights) {
    for (uint32_t i = 0; i < rig->node_count; i++) {
        weights[i] = -1;
    }
    for (uint32_t i = 0; i < mask->entry_count; i++) {
        weights[mask->entries[i].node] = mask->entries[i].weight;
    }
}

/* Gives each of the rig's nodes the mask's value there. */
static void spread(const sinew_mask *mask, const sinew_rig *rig, float *weights) {
    snw_mask_scatter(mask, rig, weights);
    for (uint32_t i = 0; i < rig->node_count; i++) {
        const uint32_t node = rig->parents_first[i];
        const uint32_t parent = rig->nodes[node].parent;
        if (weights[node] < 0) {
            weights[node] = parent == SINEW_NONE ? mask->others : weights[parent];
        }
    }
}

static bool plan_lanes(sinew_graph *graph, snw_node *node, const sinew_mask *given, float *weights) {
    const snw_edge *edges = graph->edges + node->first_edge;
    for (uint32_t k = 0; k < node->child_count; k++) {
        node->has_masks_below |= graph->nodes[edges[k].child].mask_reach != NULL;
    }
    if (!given && !node->has_masks_below) {
        return true;
    }
    float *mask = given ? snw_arena_floats(&graph->arena, snw_lane_count(graph)) : NULL;
    float *reach = snw_arena_floats(&graph->arena, snw_lane_count(graph));
    if (mask) {
        spread(given, graph->rig, weights);
    }
    for (size_t lane = 0; reach && lane < snw_lane_count(graph); lane++) {
        float below = node->child_count ? 0 : 1;
        for (uint32_t k = 0; k < node->child_count; k++) {
            below = fmaxf(below, snw_lane_or_one(graph->nodes[edges[k].child].mask_reach, lane));
        }
        if (mask) {
            mask[lane] =
                graph->lane_nodes[lane] == SINEW_NONE ? given->others : weights[graph->lane_nodes[lane]];
        }
        reach[lane] = snw_lane_or_one(mask, lane) * below;
    }
    node->mask = mask;
    node->mask_reach = reach;
    return reach != NULL;
}

/* A node of the rig is visible from a leaf if, on some way to the root, no mask hides it. */
static bool find_visible(snw_compiler *compiler, float *weights) {
    sinew_graph *graph = compiler->graph;
    const size_t words = graph->rig->node_count / 64 + 1;
    uint64_t *bits = SNW_NEW(&compiler->temporary, uint64_t, graph->node_count * words);
    if (!bits) {
        return false;
    }
    memset(bits + graph->root * words, 0xFF, words * sizeof *bits);
    for (uint32_t i = graph->node_count; i-- > 0;) {
        const uint32_t index = graph->order[i];
        const snw_node *node = &graph->nodes[index];
        uint64_t *own = bits + index * words;
        if (node->mask) {
            spread(compiler->descs[index].mask, graph->rig, weights);
            for (uint32_t target = 0; target < graph->rig->node_count; target++) {
                own[target / 64] &= ~((uint64_t)(weights[target] == 0) << target % 64);
            }
        }
        for (uint32_t k = 0; k < node->child_count; k++) {
            uint64_t *child = bits + graph->edges[node->first_edge + k].child * words;
            for (size_t word = 0; word < words; word++) {
                child[word] |= own[word];
            }
        }
        if (node->leaf != SINEW_NONE) {
            graph->leaves[node->leaf].visible = SNW_COPY(&graph->arena, uint64_t, own, words);
        }
    }
    return graph->arena.status == SINEW_OK;
}

sinew_status snw_compile_masks(snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    float *weights = SNW_NEW(&compiler->temporary, float, graph->rig->node_count);
    bool planned = weights != NULL;
    for (uint32_t i = 0; planned && i < graph->node_count; i++) {
        planned =
            plan_lanes(graph, &graph->nodes[graph->order[i]], compiler->descs[graph->order[i]].mask, weights);
    }
    planned = planned && (!graph->nodes[graph->root].mask_reach || find_visible(compiler, weights));
    return planned ? SINEW_OK : SNW_OUT_OF_MEMORY(compiler->error);
}
