/* The graph's rules as the manual words them, one value at a time, in double precision and with no short cut.
 * Only the clips' own values come from the library. */
#ifndef TESTS_RUNTIME_GRAPH_REFERENCE_H
#define TESTS_RUNTIME_GRAPH_REFERENCE_H

#include "runtime/random_model.h"

enum {
    MOST_GRAPH_NODES = 12
};

/* One character. Each node is named by one letter from "a", the root, and comes before its children. */
typedef struct graph_character {
    const sinew_rig *rig;
    const sinew_graph_node *nodes;
    uint32_t node_count;
    float weights[MOST_GRAPH_NODES];
    double presence[MOST_GRAPH_NODES]; /* From 0, stopped or faded out, to 1. */
    float parameter;
    const sinew_pose *rest;
    sinew_pose *now[MOST_GRAPH_NODES], *first[MOST_GRAPH_NODES]; /* Of the clip nodes. */
} graph_character;

typedef struct graph_value {
    double v[4];
    double size;  /* What its rounding errors are in proportion to. */
    bool is_tied; /* It hangs on a choice that a rounding could turn. */
} graph_value;

/* One component of a target, or all of a rotation. */
graph_value graph_reference(const graph_character *character, const sinew_track *target, uint32_t component);

#endif
