/* How far an error in one value can move a point.
 *
 * A lever is the most that any point moves in the world, at any time of a clip, for each unit of error in a
 * translation's length, a rotation's radians, a scale's largest component, or a weight. A property's is 1.
 * So a point's error is at most the sum of lever times error over its node, that node's ancestors and its
 * mesh's weights, while the wrong values stay within the range of the right ones. */
#ifndef SNW_MEASURE_LEVERS_H
#define SNW_MEASURE_LEVERS_H

#include "offline/measure/model.h"

typedef struct snw_node_extent {
    double scale;  /* The most that it and its ancestors lengthen a vector. */
    double reach;  /* To the farthest point that it moves, in its own space. */
    bool aims;     /* It rotates a camera or a light. */
    bool moves;    /* It is in the list below. */
    uint32_t rank; /* In the model's order. */
} snw_node_extent;

typedef struct snw_levers {
    const snw_model *model;
    double *of_value; /* For the values of those nodes and of properties; see snw_track_values. */
    uint32_t *nodes;  /* Those that the clip drives, and their descendants, parents first. */
    uint32_t node_count;
    snw_node_extent *extents;
    snw_animated *values;
    double *sizes; /* The largest norm of each value. */
    uint64_t *driven;
} snw_levers;

/* They live in the arena. False if it failed. */
bool snw_levers_init(snw_levers *levers, const snw_model *model, snw_arena *arena);

/* Finds them for a clip. It costs only the nodes that this clip or the last one moves. */
void snw_levers_find(snw_levers *levers, const sinew_clip_desc *clip);

#endif
