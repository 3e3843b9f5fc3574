/* Weighing: coverages from the leaves up, and then influences from the root down. Only playing nodes are
 * visited. */
#include "runtime/graph/clock.h"
#include "runtime/graph/node_kind.h"

static void weigh_edges(const snw_instance *instance, snw_playing_node playing) {
    const sinew_graph *graph = instance->graph;
    const snw_node *node = &graph->nodes[playing.node];
    float *weights = snw_edge_weights(instance);
    for (size_t edge = playing.edges.first; edge < playing.edges.end; edge++) {
        const uint32_t child = graph->edges[edge].child;
        const uint32_t parameter = graph->nodes[child].weight_parameter;
        const float own = snw_nodes(instance)[child].weight;
        const float weight = parameter == SINEW_NONE ? own : own * snw_parameters(instance)[parameter];
        weights[edge] = weight > 0 ? snw_lesser(weight, SNW_HEAVIEST) : 0;
    }
    if (node->kind->weigh_children) {
        node->kind->weigh_children(instance, node, playing.edges, weights);
    }
}

static inline void cover(snw_weigher *weigher, snw_playing_node playing) {
    const snw_node *node = &weigher->graph->nodes[playing.node];
    const snw_weights weights = weigher->weights;
    for (size_t edge = playing.edges.first; edge < playing.edges.end; edge++) {
        weights.pull[edge] =
            weigher->edge_weights[edge] * weights.coverage[weigher->graph->edges[edge].child];
    }
    weigher->edges = playing.edges;
    const float coverage = node->kind->combiner->cover(weigher, node) * snw_weighed_lane(weigher, node->mask);
    weights.coverage[playing.node] = coverage * snw_nodes(weigher->instance)[playing.node].presence;
    weights.influence[playing.node] = 0;
}

static inline void share(snw_weigher *weigher, snw_playing_node playing) {
    const snw_node *node = &weigher->graph->nodes[playing.node];
    weigher->edges = playing.edges;
    if (playing.edges.first < playing.edges.end) {
        node->kind->combiner->share(weigher, node, weigher->weights.influence[playing.node]);
    }
}

static snw_weigher start_weighing(const snw_instance *instance, snw_weighing weighing) {
    return (snw_weigher){.instance = instance,
                         .graph = instance->graph,
                         .weighing = weighing,
                         .weights = snw_weights_for(instance, weighing),
                         .edge_weights = snw_edge_weights(instance)};
}

static uint64_t hash_in(uint64_t signature, uint64_t fact) {
    signature = (signature ^ fact) * 0x9E3779B97F4A7C15U;
    return signature ^ signature >> 29;
}

/* Marks the node's live children, and adds to the signature all that emitting its operations looks at. */
static uint64_t mark_live_children(const snw_weigher *weigher, const snw_node *node, uint64_t signature) {
    const snw_node_state *states = snw_nodes(weigher->instance);
    for (size_t edge = weigher->edges.first; edge < weigher->edges.end; edge++) {
        if (weigher->weights.pull[edge] > 0) {
            const uint32_t child = weigher->graph->edges[edge].child;
            snw_marks(weigher->instance)[child] |= SNW_LIVE;
            signature = hash_in(signature,
                                2 * (edge + 1) + (weigher->edge_weights[edge] * states[child].presence == 1));
        }
    }
    return node->kind->is_slot
               ? hash_in(signature,
                         (uintptr_t)snw_source_of(weigher->instance, &weigher->graph->leaves[node->leaf])
                             ->coverage)
               : signature;
}

static void weigh_pose(snw_instance *instance) {
    const sinew_graph *graph = instance->graph;
    snw_weigher weigher = start_weighing(instance, SNW_FOR_POSE);
    const snw_playing_node *playing = snw_playing(instance);
    uint8_t *marks = snw_marks(instance);
    for (uint32_t i = 0; i < instance->playing_count; i++) {
        marks[playing[i].node] &= (uint8_t)~SNW_LIVE;
        cover(&weigher, playing[i]);
    }
    const float *coverage = weigher.weights.coverage;
    weigher.weights.influence[graph->root] = coverage[graph->root];
    marks[graph->root] |= coverage[graph->root] > 0 ? SNW_LIVE : 0;
    uint64_t signature =
        hash_in(0x5EED, (coverage[graph->root] > 0 ? 4U : 0U) |
                            (coverage[graph->root] >= 1 - SNW_UNCOVERED_ROUNDING ? 2U : 0U) |
                            (coverage[graph->inertia_node] >= 1 - SNW_UNCOVERED_ROUNDING ? 1U : 0U));
    for (uint32_t i = instance->playing_count; i-- > 0;) {
        if (marks[playing[i].node] & SNW_LIVE) {
            share(&weigher, playing[i]);
            signature = mark_live_children(&weigher, &graph->nodes[playing[i].node], signature);
        }
    }
    instance->signature = signature;
}

/* The highest node that asks for it, unless it is on its way out or the host has taken its weight away. */
static uint32_t find_root_owner(const snw_instance *instance) {
    const float *influence = snw_weights_for(instance, SNW_FOR_POSE).influence;
    for (uint32_t i = instance->playing_count; i-- > 0;) {
        const uint32_t index = snw_playing(instance)[i].node;
        const snw_node_state *state = &snw_nodes(instance)[index];
        const bool asks =
            (state->flags & SNW_FULL_ROOT) || instance->graph->nodes[index].has_full_root_motion;
        if (asks && snw_marks(instance)[index] & SNW_CURRENT && influence[index] > 0) {
            return index;
        }
    }
    return SINEW_NONE;
}

static void weigh_root_motion(snw_instance *instance) {
    const sinew_graph *graph = instance->graph;
    instance->root_owner = find_root_owner(instance);
    if (!graph->root_weights_differ && instance->root_owner == SINEW_NONE) {
        return;
    }
    snw_weigher weigher = start_weighing(instance, SNW_FOR_ROOT_MOTION);
    const snw_playing_node *playing = snw_playing(instance);
    float *influence = weigher.weights.influence;
    for (uint32_t i = 0; i < instance->playing_count; i++) {
        cover(&weigher, playing[i]);
    }
    if (instance->root_owner == SINEW_NONE) {
        influence[graph->root] = weigher.weights.coverage[graph->root];
    } else {
        influence[instance->root_owner] = 1;
    }
    for (uint32_t i = instance->playing_count; i-- > 0;) {
        if (influence[playing[i].node] > 0) {
            share(&weigher, playing[i]);
        }
    }
}

/* Unlike influences, these hold while the whole group has no weight. */
static void weigh_groups(const snw_instance *instance) {
    const sinew_graph *graph = instance->graph;
    const snw_playing_node *playing = snw_playing(instance);
    const snw_node_state *states = snw_nodes(instance);
    const float *weights = snw_edge_weights(instance);
    float *shares = snw_sync_weights(instance);
    for (uint32_t i = 0; i < instance->playing_count; i++) {
        shares[playing[i].node] = graph->nodes[playing[i].node].group == playing[i].node ? 1 : 0;
    }
    for (uint32_t i = instance->playing_count; i-- > 0;) {
        const snw_node *node = &graph->nodes[playing[i].node];
        const size_t end = shares[playing[i].node] > 0 ? playing[i].edges.end : 0;
        float total = 0;
        for (size_t edge = playing[i].edges.first; edge < end; edge++) {
            const uint32_t child = graph->edges[edge].child;
            total += graph->nodes[child].group == node->group ? weights[edge] * states[child].presence : 0;
        }
        for (size_t edge = playing[i].edges.first; edge < end && total > 0; edge++) {
            const uint32_t child = graph->edges[edge].child;
            if (graph->nodes[child].group == node->group) {
                shares[child] += shares[playing[i].node] * (weights[edge] * states[child].presence / total);
            }
        }
    }
}

static void weigh_influences(snw_instance *instance) {
    weigh_pose(instance);
    if (instance->graph->desc.root_motion) {
        weigh_root_motion(instance);
    }
}

void snw_instance_weigh(snw_instance *instance) {
    for (uint32_t i = 0; i < instance->playing_count; i++) {
        if (snw_playing(instance)[i].edges.first < snw_playing(instance)[i].edges.end) {
            weigh_edges(instance, snw_playing(instance)[i]);
        }
    }
    weigh_influences(instance);
    if (instance->graph->has_groups) {
        weigh_groups(instance);
    }
    for (uint32_t i = 0; i < instance->running_count; i++) {
        snw_clock_set_rate(instance, &snw_running(instance)[i]);
    }
}

void snw_instance_weigh_fades(snw_instance *instance) {
    if (instance->fades_steer_time) {
        snw_instance_weigh(instance);
        return;
    }
    for (uint32_t i = 0; instance->graph->switch_count && i < instance->playing_count; i++) {
        if (instance->graph->nodes[snw_playing(instance)[i].node].kind->fade_length) {
            weigh_edges(instance, snw_playing(instance)[i]);
        }
    }
    weigh_influences(instance);
}
