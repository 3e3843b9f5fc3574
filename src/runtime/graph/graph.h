/* A compiled graph.
 *
 * Mixing works on units: the rows of a pose (for rotations, blocks of four rows) where some clip of the graph
 * leaves rest. Everything that varies by target, such as a mask or what a clip drives, is a lane array with a
 * row for each unit, and one more whose first lane stands for the root motion's node. */
#ifndef SNW_GRAPH_GRAPH_H
#define SNW_GRAPH_GRAPH_H

#include "runtime/clip/clip.h"
#include "runtime/clip/root_motion.h"
#include "sinew/graph.h"

#include <float.h>

typedef enum snw_unit_kind {
    SNW_UNIT_ROTATION,
    SNW_UNIT_FLOAT,
    SNW_UNIT_SCALE,
    SNW_UNIT_BOOL
} snw_unit_kind;

typedef struct snw_unit {
    uint32_t offset;
    uint32_t lane; /* Its first, in a lane array. */
    snw_unit_kind kind;
} snw_unit;

typedef struct snw_edge {
    uint32_t node;
    bool is_opaque; /* In a layer: wherever the children before it reach, it covers evenly. */
} snw_edge;

typedef struct snw_graph_node {
    sinew_graph_node_type type;
    uint32_t child_count;
    snw_edge *children;
    const float *positions;
    uint32_t parameter;
    uint32_t clip;  /* Its number among the clip nodes, or SINEW_NONE. */
    uint32_t clock; /* The one clock of all the clips at or below it, or SINEW_NONE. */
    bool has_masks_below;

    const float *mask;      /* Lanes; NULL: all 1. */
    const float *reach;     /* Lanes: its mask times the largest reach of its children. NULL: all 1. */
    const float *coverage;  /* Lanes, mask included, for a clip and an add node: theirs never changes. */
    const float *reference; /* A pose's values, for when it is added. */
    /* Of a blend: its units, reordered. First come the rotations and then the floats in which every child is
     * unmasked and covers the same lanes in full, so that one number for each child weighs them all. */
    const snw_unit *units;
    uint32_t even_rotations, even_floats;
    size_t scratch; /* Where its pose lies in the graph's scratch memory; its coverage follows. */
} snw_graph_node;

/* Events by rising `key`: their time, or for reverse play its negative. */
typedef struct snw_marker {
    float key;
    const sinew_event *event;
} snw_marker;

typedef struct snw_graph_clip {
    const sinew_clip *clip;
    double duration;
    double seconds_per_phase;
    uint32_t node;
    uint32_t clock;
    uint32_t first; /* The first that plays the same clip. Only that one goes through its tracks. */
    bool is_plain;  /* No mask or add node lies on its way to the root. */
    uint32_t marker_count;
    const snw_marker *markers[2];   /* Forward, and reverse. */
    const snw_root_path *root_path; /* NULL if it has no root motion. */
    sinew_clip *owned;
} snw_graph_clip;

/* One clip's time in seconds, or a group's phase from 0 to 1. */
typedef struct snw_graph_clock {
    double length;
    uint32_t first_clip; /* Its clips are numbered one after another. */
    uint32_t clip_count;
    uint32_t group; /* The blend that shares the phase, or SINEW_NONE. */
    uint32_t repeat;
} snw_graph_clock;

struct sinew_graph {
    snw_arena arena;
    const sinew_rig *rig;
    sinew_graph_desc desc;
    snw_map names, parameter_names;
    uint32_t root;
    uint32_t parameter_count;

    snw_graph_node *nodes;
    uint32_t *order; /* Every node, each after its children. */
    snw_graph_clip *clips;
    snw_graph_clock *clocks;
    snw_unit *units;
    sinew_channel *channels;
    uint32_t node_count, clip_count, clock_count, unit_count, channel_count;

    uint64_t constants; /* As in a pose: everything outside the units is at rest. */
    snw_row_set moving;
    uint64_t shape; /* Equal for graphs whose players are alike. */
    size_t inputs;  /* Where the scratch memory has room for one node's inputs. */
    size_t scratch_bytes;
    bool is_flat; /* The root is an unmasked blend of different clip nodes, and all its units are even. */
};

static inline size_t snw_root_lane(const sinew_graph *graph) {
    return (size_t)graph->unit_count * SNW_ROW;
}

static inline float snw_lane_or_one(const float *lane_array, size_t lane) {
    return lane_array ? lane_array[lane] : 1;
}

/* The steps of compiling, in order. `temporary` lasts through all of them. */
sinew_status snw_graph_copy(sinew_graph *graph, const sinew_graph_desc *desc, sinew_error *error);
sinew_status snw_graph_link(sinew_graph *graph, snw_arena *temporary, sinew_error *error);
sinew_status snw_graph_plan_lanes(sinew_graph *graph, snw_arena *temporary, sinew_error *error);
sinew_status snw_graph_plan_events(sinew_graph *graph, snw_arena *temporary, sinew_error *error);

/* Gives each of the rig's nodes the weight of its own entry, or -1. */
void snw_mask_scatter(const sinew_mask *mask, const sinew_rig *rig, float *weights);

/* Gives each of the rig's nodes the mask's value there. */
void snw_mask_spread(const sinew_mask *mask, const sinew_rig *rig, float *weights);

/* Fails with SINEW_ERROR_INVALID, naming the node, and pointing to its `key`. */
#define SNW_NODE_FAULT(error, name, key, ...)                                                   \
    (snw_error_set(error, SINEW_ERROR_INVALID, __VA_ARGS__), snw_graph_blame(error, name, key), \
     SINEW_ERROR_INVALID)
void snw_graph_blame(sinew_error *error, const char *name, const char *key);

#endif
