/* The steps of compiling a graph, in the order that they run. */
#ifndef SNW_COMPILE_COMPILER_H
#define SNW_COMPILE_COMPILER_H

#include "runtime/graph/node_kind.h"

typedef struct snw_compiler {
    sinew_graph *graph;
    const sinew_graph_desc *given;
    sinew_graph_node *descs; /* The graph's own copy of the nodes. */
    snw_arena temporary;
    sinew_error *error;
    uint32_t kind_state_size;
    uint32_t *first_users; /* By node: the first clip node that plays the same range of the same clip. */
} snw_compiler;

sinew_status snw_compile_nodes(snw_compiler *compiler); /* Checks and copies each node, and binds its clip. */
sinew_status snw_compile_edges(snw_compiler *compiler); /* Finds the children, and orders the nodes. */
sinew_status snw_compile_clocks(snw_compiler *compiler); /* Numbers the leaves, and gives each its clock. */
sinew_status snw_compile_markers(snw_compiler *compiler);
sinew_status snw_compile_units(snw_compiler *compiler); /* Decides what is mixed. */
sinew_status snw_compile_masks(snw_compiler *compiler);
sinew_status snw_compile_sources(snw_compiler *compiler); /* What each clip node covers, fires and moves. */
sinew_status snw_compile_coverage(snw_compiler *compiler);

/* `first_state` is that of a new player. */
uint64_t snw_graph_fingerprint(const sinew_graph *graph, const unsigned char *first_state);

/* Gives each of the rig's nodes the weight of its own entry, or -1. */
void snw_mask_scatter(const sinew_mask *mask, const sinew_rig *rig, float *weights);

/* The lane of one component of a value, or SIZE_MAX if it is not mixed. */
size_t snw_lane_of(const sinew_graph *graph, snw_location location, size_t component);

#endif
