/* Gives each leaf its clock: its group's, or one of its own. */
#include "runtime/graph/compile/compiler.h"

/* From the root down. A node that several groups reach stays in the first, unless a later one's blend has it
 * as a child. */
static sinew_status find_groups(snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    uint32_t *claims =
        SNW_NEW(&compiler->temporary, uint32_t, graph->node_count); /* One more than that blend. */
    for (uint32_t i = 0; i < graph->node_count; i++) {
        graph->nodes[i].group = SINEW_NONE;
    }
    for (uint32_t i = graph->node_count; claims && i-- > 0;) {
        const uint32_t index = graph->order[i];
        snw_node *node = &graph->nodes[index];
        const bool syncs = compiler->descs[index].sync;
        node->group = node->group == SINEW_NONE && syncs ? index : node->group;
        for (uint32_t k = 0; node->group != SINEW_NONE && k < node->child_count; k++) {
            const uint32_t below = graph->edges[node->first_edge + k].child;
            snw_node *child = &graph->nodes[below];
            const bool is_claim = syncs && !child->child_count;
            if (compiler->descs[below].unsynced || child->kind->is_slot || child->kind->is_empty) {
                continue;
            }
            if (is_claim && claims[below] && child->group != node->group) {
                return SNW_NODE_FAULT(
                    compiler->error, &compiler->descs[below], "sync",
                    "it is in the sync groups of both \"%s\" and \"%s\", and has only one clock",
                    compiler->descs[claims[below] - 1].name, compiler->descs[index].name);
            }
            child->group = is_claim || child->group == SINEW_NONE ? node->group : child->group;
            claims[below] = is_claim ? index + 1 : claims[below];
        }
    }
    return snw_arena_status(&compiler->temporary, compiler->error);
}

static void add_leaf(snw_compiler *compiler, uint32_t index) {
    sinew_graph *graph = compiler->graph;
    snw_node *node = &graph->nodes[index];
    const sinew_graph_node *desc = &compiler->descs[index];
    snw_clock_plan *plan = &graph->clocks[node->clock];
    /* A group plays for as long as any of its clips would. */
    if (!plan->leaf_count || !desc->repeat || (plan->repeat && desc->repeat > plan->repeat)) {
        plan->repeat = desc->repeat;
    }
    node->leaf = plan->first_leaf + plan->leaf_count++;
    const double end = desc->range[1] > 0 ? desc->range[1] : sinew_clip_duration(desc->clip);
    graph->leaves[node->leaf] = (snw_leaf_node){
        .source = {.clip = desc->clip, .start = desc->range[0], .duration = end - desc->range[0]},
        .node = index,
        .clock = node->clock,
        .slot = node->kind->is_slot ? graph->slot_count++ : SINEW_NONE,
        .cycle_seconds = end - desc->range[0],
        .loops = 1};
}

/* A group's weights give its rate, and those in a machine's state give the clip that leads to its exit. */
static void find_what_steers_time(sinew_graph *graph) {
    for (uint32_t i = graph->node_count; i-- > 0;) {
        snw_node *node = &graph->nodes[graph->order[i]];
        node->steers_time |= node->group != SINEW_NONE;
        for (uint32_t k = 0; (node->steers_time || node->kind->find_switch) && k < node->child_count; k++) {
            graph->nodes[graph->edges[node->first_edge + k].child].steers_time = true;
        }
    }
}

sinew_status snw_compile_clocks(snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    SNW_TRY(find_groups(compiler));
    find_what_steers_time(graph);
    uint32_t *sizes =
        SNW_NEW(&compiler->temporary, uint32_t, graph->node_count); /* By the node that owns the clock. */
    for (uint32_t i = 0; sizes && i < graph->node_count; i++) {
        if (!graph->nodes[i].child_count) {
            graph->clock_count += !sizes[graph->nodes[i].group == SINEW_NONE ? i : graph->nodes[i].group]++;
            graph->leaf_count++;
        }
    }
    graph->clocks = SNW_NEW(&graph->arena, snw_clock_plan, graph->clock_count);
    graph->leaves = SNW_NEW(&graph->arena, snw_leaf_node, graph->leaf_count);
    if (!sizes || !graph->clocks || !graph->leaves) {
        return SNW_OUT_OF_MEMORY(compiler->error);
    }
    for (uint32_t i = 0, clock = 0, leaves = 0; i < graph->node_count; leaves += sizes[i++]) {
        if (sizes[i]) {
            graph->clocks[clock] =
                (snw_clock_plan){.first_leaf = leaves, .group = graph->nodes[i].group, .cycles = 1};
            graph->has_groups |= graph->nodes[i].group != SINEW_NONE;
            graph->nodes[i].clock = clock++;
        }
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        snw_node *node = &graph->nodes[i];
        if (!node->child_count) {
            node->clock = node->group == SINEW_NONE ? node->clock : graph->nodes[node->group].clock;
            add_leaf(compiler, i);
        }
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        snw_node *node = &graph->nodes[graph->order[i]];
        for (uint32_t k = 0; k < node->child_count; k++) {
            const uint32_t clock = graph->nodes[graph->edges[node->first_edge + k].child].clock;
            node->clock = k == 0 || node->clock == clock ? clock : SINEW_NONE;
        }
    }
    return SINEW_OK;
}
