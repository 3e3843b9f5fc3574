/* Resolves the names of children, and orders the nodes. */
#include "runtime/graph/compile/compiler.h"

static sinew_status find_node(const sinew_graph *graph, const char *name, uint32_t *out, sinew_error *error) {
    *out = sinew_graph_find_node(graph, name);
    if (*out != SINEW_NONE) {
        return SINEW_OK;
    }
    return snw_graph_fail_unknown_node(graph, name, "graph node", SINEW_ERROR_INVALID, error);
}

static sinew_status find_children(snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    uint64_t count = 0;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        count += graph->nodes[i].child_count;
    }
    graph->edges = SNW_NEW(&graph->arena, snw_edge, count < SINEW_NONE ? (size_t)count : SIZE_MAX);
    uint32_t *parent_counts = SNW_NEW(&compiler->temporary, uint32_t, graph->node_count);
    if (!graph->edges || !parent_counts) {
        return SNW_OUT_OF_MEMORY(compiler->error);
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        graph->nodes[i].first_edge = graph->edge_count;
        for (uint32_t k = 0; k < graph->nodes[i].child_count; k++) {
            uint32_t *child = &graph->edges[graph->edge_count++].child;
            if (find_node(graph, compiler->descs[i].children[k], child, compiler->error) != SINEW_OK) {
                return snw_blame_node(compiler->error, &compiler->descs[i], "children");
            }
            if (compiler->descs[*child].model_space && !graph->nodes[i].kind->is_layer) {
                return SNW_NODE_FAULT(compiler->error, &compiler->descs[*child], "space",
                                      "only a layer's child can be in model space, and \"%s\" is no layer",
                                      compiler->descs[i].name);
            }
            if (compiler->descs[*child].stopped && graph->nodes[i].kind->find_switch) {
                return SNW_NODE_FAULT(
                    compiler->error, &compiler->descs[*child], "stopped",
                    "it is a state of \"%s\", which starts and stops it, so it cannot be marked as stopped",
                    compiler->descs[i].name);
            }
            graph->has_model_space |= compiler->descs[*child].model_space;
            parent_counts[*child]++;
        }
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        graph->nodes[i].shared = parent_counts[i] > 1 ? graph->shared_count++ : SINEW_NONE;
    }
    return SINEW_OK;
}

/* A depth-first search with its own stack. */
static sinew_status order_nodes(snw_compiler *compiler) {
    enum {
        UNSEEN,
        OPEN,
        DONE
    };
    sinew_graph *graph = compiler->graph;
    unsigned char *states = SNW_NEW(&compiler->temporary, unsigned char, graph->node_count);
    uint32_t *next_child = SNW_NEW(&compiler->temporary, uint32_t, graph->node_count);
    uint32_t *stack = SNW_NEW(&compiler->temporary, uint32_t, graph->node_count);
    graph->order = SNW_NEW(&graph->arena, uint32_t, graph->node_count);
    if (!states || !next_child || !stack || !graph->order) {
        return SNW_OUT_OF_MEMORY(compiler->error);
    }
    uint32_t ordered = 0;
    for (uint32_t start = 0; start < graph->node_count; start++) {
        size_t depth = states[start] == UNSEEN;
        stack[0] = start;
        while (depth) {
            const uint32_t at = stack[depth - 1];
            states[at] = OPEN;
            if (next_child[at] == graph->nodes[at].child_count) {
                states[at] = DONE;
                graph->order[ordered++] = at;
                depth--;
                continue;
            }
            const uint32_t child = graph->edges[graph->nodes[at].first_edge + next_child[at]++].child;
            if (states[child] == OPEN) {
                return SNW_NODE_FAULT(compiler->error, &compiler->descs[at], "children",
                                      "its child \"%s\" leads back to it, and a graph has no cycle",
                                      compiler->descs[child].name);
            }
            if (states[child] == UNSEEN) {
                stack[depth++] = child;
            }
        }
    }
    return SINEW_OK;
}

sinew_status snw_compile_edges(snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    if (find_node(graph, graph->desc.root, &graph->root, compiler->error) != SINEW_OK) {
        snw_error_point(compiler->error, "/root");
        return SINEW_ERROR_INVALID;
    }
    SNW_TRY(find_children(compiler));
    SNW_TRY(order_nodes(compiler));
    graph->switches = SNW_NEW(&graph->arena, uint32_t, graph->node_count);
    for (uint32_t i = graph->node_count; graph->switches && i-- > 0;) {
        if (graph->nodes[graph->order[i]].kind->find_switch) {
            graph->switches[graph->switch_count++] = graph->order[i];
        }
    }
    for (uint32_t i = 0; graph->switch_count && i < graph->node_count; i++) {
        graph->has_inertial_switches |=
            compiler->descs[i].repeat > 0; /* A finished state restarts by inertia. */
    }
    for (graph->inertia_node = graph->root; graph->nodes[graph->inertia_node].kind->edit_pose;) {
        graph->inertia_node = graph->edges[graph->nodes[graph->inertia_node].first_edge].child;
    }
    return snw_arena_status(&graph->arena, compiler->error);
}
