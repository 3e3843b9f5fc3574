/* What a graph answers once it is compiled. */
#include "runtime/graph/graph.h"

#include "runtime/base/error.h"
#include "runtime/base/nearest.h"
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

sinew_status snw_graph_fail_unknown_node(const sinew_graph *graph, const char *name, const char *kind,
                                         sinew_status status, sinew_error *error) {
    snw_nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < graph->node_count; i++) {
        snw_nearest_offer(&nearest, graph->desc.nodes[i].name);
    }
    return snw_fail_unknown(error, status, kind, &nearest);
}

sinew_status snw_graph_fail_unknown_parameter(const sinew_graph *graph, const char *name, sinew_status status,
                                              sinew_error *error) {
    snw_nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < graph->desc.parameter_count; i++) {
        snw_nearest_offer(&nearest, graph->desc.parameters[i].name);
    }
    return snw_fail_unknown(error, status, "parameter", &nearest);
}

const sinew_event *sinew_graph_marker(const sinew_graph *graph, uint32_t node, uint32_t marker) {
    const uint32_t leaf = graph && node < graph->node_count ? graph->nodes[node].leaf : SINEW_NONE;
    return leaf != SINEW_NONE && marker < graph->leaves[leaf].marker_count
               ? &graph->leaves[leaf].markers[marker]
               : NULL;
}
