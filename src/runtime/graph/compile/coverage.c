/* Works out what holds for each node whatever the weights: what it can cover, what it hides, and its
 * reference. */
#include "runtime/clip/track.h"
#include "runtime/graph/compile/compiler.h"

/* Lane arrays of zeros and ones. */
typedef struct bounds {
    float *ever;   /* Where it may cover anything. */
    float *evenly; /* Where it covers as much as it covers anywhere. */
} bounds;

static void bound_leaf(const sinew_graph *graph, const snw_leaf_node *leaf, bounds own) {
    const bool is_slot = leaf->slot != SINEW_NONE;
    for (size_t lane = 0; lane < snw_lane_count(graph); lane++) {
        const bool drives = lane == snw_root_lane(graph)
                                ? leaf->source.root_curve != NULL
                                : leaf->source.clip && leaf->source.coverage[lane] > 0;
        own.ever[lane] = drives || is_slot ? 1 : 0;
        own.evenly[lane] = drives ? 1 : 0;
    }
}

static void bound_parent(sinew_graph *graph, const snw_node *node, const bounds *all, bounds own) {
    for (uint32_t k = 0; k < node->child_count; k++) {
        snw_edge *edge = &graph->edges[node->first_edge + k];
        const bounds child = all[edge->child];
        edge->is_opaque = true;
        for (size_t lane = 0; lane < snw_lane_count(graph); lane++) {
            edge->is_opaque &= own.ever[lane] <= child.evenly[lane];
            own.ever[lane] = fmaxf(own.ever[lane], child.ever[lane]);
            own.evenly[lane] = fminf(k ? own.evenly[lane] : 1, child.evenly[lane]);
        }
        graph->root_weights_differ |= !edge->is_opaque && node->kind->combiner->is_ordered;
    }
    const sinew_graph_node *desc = &graph->desc.nodes[node - graph->nodes];
    for (size_t i = 0; i < 2 * (size_t)desc->joint_count; i++) {
        const snw_location location = snw_track_location(
            graph->rig, &(sinew_track){.path = (sinew_path)(i % 2), .node = desc->joints[i / 2]});
        for (size_t c = 0; c < location.width; c++) {
            own.ever[snw_lane_of(graph, location, c)] = 1;
        }
    }
    if (node->kind->combiner->has_fixed_coverage) {
        memcpy(own.evenly, own.ever, snw_lane_count(graph) * sizeof(float));
    }
}

static const float *make_reference(sinew_graph *graph, const sinew_graph_node *desc) {
    const sinew_rig *rig = graph->rig;
    if (desc->reference == SINEW_REFERENCE_REST) {
        return rig->rest;
    }
    float *memory = snw_arena_floats(&graph->arena, snw_pose_bytes(rig) / sizeof(float));
    if (!memory) {
        return NULL;
    }
    sinew_pose *pose = snw_pose_init(rig, memory);
    if (desc->reference == SINEW_REFERENCE_FIRST_FRAME) {
        sinew_clip_sample(desc->clip, desc->range[0], pose, NULL);
    } else {
        snw_rig_write_identity(rig, snw_pose_values(pose));
    }
    return snw_pose_values(pose);
}

sinew_status snw_compile_coverage(snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    const size_t lanes = snw_lane_count(graph);
    bounds *all = SNW_NEW(&compiler->temporary, bounds, graph->node_count);
    for (uint32_t i = 0; all && i < graph->node_count; i++) {
        snw_node *node = &graph->nodes[graph->order[i]];
        const bounds own = all[graph->order[i]] = (bounds){SNW_NEW(&compiler->temporary, float, lanes),
                                                           SNW_NEW(&compiler->temporary, float, lanes)};
        if (!own.ever || !own.evenly) {
            break;
        }
        if (node->leaf == SINEW_NONE) {
            bound_parent(graph, node, all, own);
        } else {
            bound_leaf(graph, &graph->leaves[node->leaf], own);
        }
        float *coverage = node->child_count && node->kind->combiner->has_fixed_coverage
                              ? snw_arena_floats(&graph->arena, lanes)
                              : NULL;
        for (size_t lane = 0; lane < lanes; lane++) {
            const float mask = snw_lane_or_one(node->mask, lane);
            if (coverage) {
                coverage[lane] = own.ever[lane] * mask;
            }
            own.evenly[lane] = mask < 1 ? 0 : own.evenly[lane];
            own.ever[lane] = mask > 0 ? own.ever[lane] : 0;
        }
        node->coverage = coverage;
        node->reference = make_reference(graph, &compiler->descs[graph->order[i]]);
        graph->root_weights_differ |= own.evenly[snw_root_lane(graph)] == 0;
    }
    SNW_TRY(snw_arena_status(&compiler->temporary, compiler->error));
    return snw_arena_status(&graph->arena, compiler->error);
}
