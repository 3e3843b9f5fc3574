/* Resolves the names in a graph, orders its nodes, and gives each clip its clock. */
#include "runtime/base/nearest.h"
#include "runtime/graph/graph.h"

#include <string.h>

static sinew_status find(const sinew_graph *graph, const char *name, uint32_t *out, sinew_error *error) {
    *out = sinew_graph_find_node(graph, name);
    if (*out != SINEW_NONE) {
        return SINEW_OK;
    }
    snw_nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < graph->node_count; i++) {
        snw_nearest_offer(&nearest, graph->desc.nodes[i].name);
    }
    return snw_fail_unknown(error, SINEW_ERROR_INVALID, "graph node", &nearest);
}

static sinew_status link_node(sinew_graph *graph, uint32_t index, sinew_error *error) {
    const sinew_graph_node *given = &graph->desc.nodes[index];
    snw_graph_node *node = &graph->nodes[index];
    *node = (snw_graph_node){.type = given->type,
                             .child_count = given->child_count,
                             .children = SNW_NEW(&graph->arena, snw_edge, given->child_count),
                             .positions = given->positions,
                             .clip = SINEW_NONE};
    if (given->parameter) {
        node->parameter = snw_map_add(&graph->parameter_names, &graph->arena, given->parameter,
                                      strlen(given->parameter), graph->parameter_count);
        graph->parameter_count = (uint32_t)graph->parameter_names.count;
    }
    if (!node->children) {
        return snw_arena_failure(&graph->arena, error);
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (find(graph, given->children[i], &node->children[i].node, error) != SINEW_OK) {
            snw_graph_blame(error, given->name, "children");
            return SINEW_ERROR_INVALID;
        }
    }
    return snw_arena_status(&graph->arena, error);
}

/* A depth-first search with its own stack. */
static sinew_status order_nodes(sinew_graph *graph, snw_arena *temporary, sinew_error *error) {
    enum {
        UNSEEN,
        OPEN,
        DONE
    };
    unsigned char *states = SNW_NEW(temporary, unsigned char, graph->node_count);
    uint32_t *next_child = SNW_NEW(temporary, uint32_t, graph->node_count);
    uint32_t *stack = SNW_NEW(temporary, uint32_t, graph->node_count);
    if (!states || !next_child || !stack) {
        return snw_arena_failure(temporary, error);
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
            const uint32_t child = graph->nodes[at].children[next_child[at]++].node;
            if (states[child] == OPEN) {
                return SNW_NODE_FAULT(error, graph->desc.nodes[at].name, "children",
                                      "its child \"%s\" leads back to it, and a graph has no cycle",
                                      graph->desc.nodes[child].name);
            }
            if (states[child] == UNSEEN) {
                stack[depth++] = child;
            }
        }
    }
    return SINEW_OK;
}

static void add_to_clock(sinew_graph *graph, snw_graph_clock *clock, uint32_t index) {
    const sinew_graph_node *given = &graph->desc.nodes[index];
    const bool is_shared = clock->group != SINEW_NONE;
    graph->nodes[index].clip = graph->clip_count;
    graph->nodes[index].clock = graph->clock_count;
    graph->clips[graph->clip_count++] =
        (snw_graph_clip){.clip = given->clip,
                         .duration = given->clip->duration,
                         .seconds_per_phase = is_shared ? given->clip->duration : 1,
                         .node = index,
                         .clock = graph->clock_count};
    /* A group plays for as long as any of its clips would. */
    if (!clock->clip_count++ || !given->repeat || (clock->repeat && given->repeat > clock->repeat)) {
        clock->repeat = given->repeat;
    }
    clock->length = is_shared ? 1 : given->clip->duration;
}

static sinew_status add_group(sinew_graph *graph, uint32_t group, sinew_error *error) {
    snw_graph_clock clock = {.first_clip = graph->clip_count, .group = group};
    for (uint32_t i = 0; i < graph->nodes[group].child_count; i++) {
        const uint32_t index = graph->nodes[group].children[i].node;
        const snw_graph_node *child = &graph->nodes[index];
        if (child->type != SINEW_GRAPH_CLIP || graph->desc.nodes[index].unsynced) {
            continue;
        }
        if (child->clip == SINEW_NONE) {
            add_to_clock(graph, &clock, index);
        } else if (child->clock != graph->clock_count) {
            return SNW_NODE_FAULT(
                error, graph->desc.nodes[index].name, "sync",
                "it is in the sync groups of both \"%s\" and \"%s\", and has only one clock",
                graph->desc.nodes[graph->clocks[child->clock].group].name, graph->desc.nodes[group].name);
        }
    }
    if (clock.clip_count) {
        graph->clocks[graph->clock_count++] = clock;
    }
    return SINEW_OK;
}

static sinew_status assign_clocks(sinew_graph *graph, sinew_error *error) {
    for (uint32_t i = 0; i < graph->node_count; i++) {
        if (graph->desc.nodes[i].sync) {
            SNW_TRY(add_group(graph, i, error));
        }
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        if (graph->nodes[i].type == SINEW_GRAPH_CLIP && graph->nodes[i].clip == SINEW_NONE) {
            snw_graph_clock clock = {.first_clip = graph->clip_count, .group = SINEW_NONE};
            add_to_clock(graph, &clock, i);
            graph->clocks[graph->clock_count++] = clock;
        }
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        snw_graph_node *node = &graph->nodes[graph->order[i]];
        for (uint32_t k = 0; k < node->child_count; k++) {
            const uint32_t clock = graph->nodes[node->children[k].node].clock;
            node->clock = k == 0 || node->clock == clock ? clock : SINEW_NONE;
        }
    }
    return SINEW_OK;
}

static uint64_t shape_of(const sinew_graph *graph) {
    uint64_t shape = graph->root;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const snw_graph_node *node = &graph->nodes[i];
        const double duration = node->clip == SINEW_NONE ? 0 : graph->clips[node->clip].duration;
        const uint64_t parts[] = {shape,
                                  node->type,
                                  node->clip,
                                  node->clock,
                                  node->parameter,
                                  node->child_count,
                                  snw_hash(&duration, sizeof duration)};
        shape = snw_hash(parts, sizeof parts);
        for (uint32_t k = 0; k < node->child_count; k++) {
            shape = snw_hash((uint64_t[]){shape, node->children[k].node}, 2 * sizeof shape);
        }
    }
    return shape;
}

sinew_status snw_graph_link(sinew_graph *graph, snw_arena *temporary, sinew_error *error) {
    snw_arena *arena = &graph->arena;
    graph->nodes = SNW_NEW(arena, snw_graph_node, graph->node_count);
    graph->order = SNW_NEW(arena, uint32_t, graph->node_count);
    graph->clips = SNW_NEW(arena, snw_graph_clip, graph->node_count);
    graph->clocks = SNW_NEW(arena, snw_graph_clock, graph->node_count);
    SNW_TRY(snw_arena_status(arena, error));
    if (find(graph, graph->desc.root, &graph->root, error) != SINEW_OK) {
        snw_error_point(error, "/root");
        return SINEW_ERROR_INVALID;
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        SNW_TRY(link_node(graph, i, error));
    }
    SNW_TRY(order_nodes(graph, temporary, error));
    SNW_TRY(assign_clocks(graph, error));
    graph->shape = shape_of(graph);
    return SINEW_OK;
}
