/* Makes the same graph for another rig. */
#include "runtime/graph/compile/compiler.h"

/* An entry whose node has no partner passes to the nearest descendants that have one. */
static const sinew_mask *rebind_mask(const sinew_mask *given, const sinew_rig *from, const uint32_t *partners,
                                     snw_arena *arena) {
    sinew_mask_entry *entries = SNW_NEW(arena, sinew_mask_entry, from->node_count);
    float *weights = SNW_NEW(arena, float, from->node_count);
    if (!entries || !weights) {
        return NULL;
    }
    snw_mask_scatter(given, from, weights);
    sinew_mask mask = {.entries = entries, .others = given->others};
    for (uint32_t i = 0; i < from->node_count; i++) {
        const uint32_t node = from->parents_first[i];
        const uint32_t parent = from->nodes[node].parent;
        if (weights[node] < 0 && parent != SINEW_NONE && partners[parent] == SINEW_NONE) {
            weights[node] = weights[parent];
        }
        if (weights[node] >= 0 && partners[node] != SINEW_NONE) {
            entries[mask.entry_count++] = (sinew_mask_entry){partners[node], weights[node]};
        }
    }
    return SNW_COPY(arena, sinew_mask, &mask, 1);
}

static const sinew_event *rebind_events(const sinew_event *given, uint32_t count, const sinew_rig *from,
                                        const sinew_rig *to, const uint32_t *partners, snw_arena *arena) {
    sinew_event *events = SNW_COPY(arena, sinew_event, given, count);
    for (uint32_t i = 0; events && i < count; i++) {
        events[i].target = snw_rebound_target(from, to, partners, events[i].target);
    }
    return events;
}

static const uint32_t *rebind_nodes(const uint32_t *given, uint32_t count, const uint32_t *partners,
                                    snw_arena *arena) {
    uint32_t *nodes = SNW_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; nodes && i < count; i++) {
        nodes[i] = partners[given[i]];
    }
    return nodes;
}

static sinew_status rebind(const sinew_graph *graph, const sinew_rig *rig,
                           const sinew_retarget_options *options, snw_arena *arena, sinew_graph **out,
                           sinew_error *error) {
    uint32_t *partners = SNW_NEW(arena, uint32_t, graph->rig->node_count);
    sinew_graph_node *nodes = SNW_COPY(arena, sinew_graph_node, graph->desc.nodes, graph->node_count);
    if (!partners || !nodes) {
        return snw_arena_failure(arena, error);
    }
    SNW_TRY(sinew_rig_match(graph->rig, rig, options ? options->match : NULL, partners, NULL, error));
    for (sinew_graph_node *node = nodes; node < nodes + graph->node_count; node++) {
        node->events = rebind_events(node->events, node->event_count, graph->rig, rig, partners, arena);
        node->markers = rebind_events(node->markers, node->marker_count, graph->rig, rig, partners, arena);
        node->feet = rebind_nodes(node->feet, node->foot_count, partners, arena);
        node->joints = rebind_nodes(node->joints, node->joint_count, partners, arena);
        node->mask = node->mask ? rebind_mask(node->mask, graph->rig, partners, arena) : NULL;
    }
    SNW_TRY(snw_arena_status(arena, error));
    sinew_graph_desc desc = graph->desc;
    desc.nodes = nodes;
    desc.retarget = options;
    sinew_root_motion motion;
    if (graph->desc.root_motion) {
        const uint32_t node = graph->desc.root_motion->node;
        if (partners[node] == SINEW_NONE) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID, "the rig has no node for the root motion's \"%s\"",
                            graph->rig->nodes[node].name);
        }
        motion = (sinew_root_motion){.node = partners[node], .axes = graph->desc.root_motion->axes};
        desc.root_motion = &motion;
    }
    return sinew_graph_create(rig, &desc, out, error);
}

sinew_status sinew_graph_retarget(const sinew_graph *graph, const sinew_rig *rig,
                                  const sinew_retarget_options *options, sinew_graph **out,
                                  sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(graph, error);
    SNW_REQUIRE(rig, error);
    if (rig == graph->rig) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "retargeting needs a rig other than its own");
    }
    snw_arena arena = snw_arena_make(&rig->arena.allocator);
    const sinew_status status = rebind(graph, rig, options, &arena, out, error);
    snw_arena_free(&arena);
    return status;
}
