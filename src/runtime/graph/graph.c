/* What a graph answers once it is compiled, and retargeting it to another rig. */
#include "runtime/graph/graph.h"

#include "runtime/base/error.h"
#include "runtime/base/object.h"

#include <string.h>

void sinew_graph_destroy(sinew_graph *graph) {
    snw_object_release(graph);
}

const sinew_rig *sinew_graph_rig(const sinew_graph *graph) {
    return graph ? graph->rig : NULL;
}

const sinew_graph_desc *sinew_graph_describe(const sinew_graph *graph) {
    return graph ? &graph->desc : NULL;
}

uint32_t sinew_graph_root(const sinew_graph *graph) {
    return graph ? graph->root : SINEW_NONE;
}

uint32_t sinew_graph_channel_count(const sinew_graph *graph) {
    return graph ? graph->channel_count : 0;
}

const sinew_channel *sinew_graph_channel(const sinew_graph *graph, uint32_t channel) {
    return graph && channel < graph->channel_count ? &graph->channels[channel] : NULL;
}

uint32_t sinew_graph_find_node(const sinew_graph *graph, const char *name) {
    return graph && name ? snw_map_find(&graph->names, name, strlen(name)) : SINEW_NONE;
}

uint32_t sinew_graph_find_parameter(const sinew_graph *graph, const char *name) {
    return graph && name ? snw_map_find(&graph->parameter_names, name, strlen(name)) : SINEW_NONE;
}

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
        sinew_event *events = SNW_COPY(arena, sinew_event, node->events, node->event_count);
        for (uint32_t i = 0; events && i < node->event_count; i++) {
            events[i].target = snw_rebound_target(graph->rig, rig, partners, events[i].target);
        }
        node->events = events;
        node->mask = node->mask ? rebind_mask(node->mask, graph->rig, partners, arena) : NULL;
    }
    SNW_TRY(snw_arena_status(arena, error));
    sinew_graph_desc desc = {
        .nodes = nodes, .node_count = graph->node_count, .root = graph->desc.root, .retarget = options};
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
    if (!graph || !rig || rig == graph->rig) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "retargeting needs a graph, and a rig other than its own");
    }
    snw_arena arena = snw_arena_make(&rig->arena.allocator);
    const sinew_status status = rebind(graph, rig, options, &arena, out, error);
    snw_arena_free(&arena);
    return status;
}
