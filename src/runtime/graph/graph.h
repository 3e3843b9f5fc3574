/* A compiled graph.
 *
 * A unit is a row of eight floats of a pose, or a block of eight rotations. Only some units are ever mixed:
 * those where a clip of the graph leaves rest. The graph's lane arrays have a row for each of them, and one
 * more whose first lane stands for the root motion's node. A node's coverage says, for each lane, how much of
 * the result it decides. */
#ifndef SNW_GRAPH_GRAPH_H
#define SNW_GRAPH_GRAPH_H

#include <float.h>

#include "runtime/base/error.h"
#include "runtime/base/stable_hash.h"
#include "runtime/clip/clip.h"
#include "runtime/clip/root_motion.h"
#include "runtime/pose/mix.h"
#include "sinew/graph.h"

typedef struct snw_node_kind snw_node_kind;

/* From a parent to one of its children. */
typedef struct snw_edge {
    uint32_t child;
    bool is_opaque; /* In a layer: at full weight, it hides all the children before it. */
} snw_edge;

typedef struct snw_node {
    const snw_node_kind *kind;
    uint32_t first_edge, child_count;
    uint32_t leaf;  /* Of a clip node or a slot; otherwise SINEW_NONE. */
    uint32_t clock; /* The one clock of all the leaves at or below it, or SINEW_NONE. */
    uint32_t group; /* The blend whose phase it shares, which may be itself; or SINEW_NONE. */
    uint32_t weight_parameter, speed_parameter; /* Or SINEW_NONE. */
    uint32_t shared;            /* Its number among the nodes with several parents, or SINEW_NONE. */
    uint32_t state, state_size; /* The bytes that its kind keeps in a player's state. */
    bool has_full_root_motion;
    bool steers_time; /* The weights in it may change a clock's rate, or when a machine switches. */
    const void *data; /* Its kind's own. */

    /* Lane arrays. */
    const float *mask;       /* NULL: all 1. */
    const float *mask_reach; /* Its mask, times the largest of its children's. NULL: all 1. */
    const float *coverage;   /* With its mask, if its kind's coverage is fixed and it is no leaf; or NULL. */
    bool has_masks_below;

    const float *reference; /* A pose's values, for when it is added. */
} snw_node;

/* An event, ordered by `key`: its time in the range, or for reverse play the negative of that. */
typedef struct snw_event_key {
    float key;
    const sinew_event *event;
} snw_event_key;

static inline uint32_t snw_events_before(const snw_event_key *keys, uint32_t count, float key) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (keys[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* What a leaf plays: a range of a clip, or a pose of the host's. */
typedef struct snw_motion_source {
    const sinew_clip *clip;
    sinew_pose *pose;
    double start, duration;
    const float *coverage; /* A lane array, with the leaf's mask. Equal ones are mostly the same array. */
    const snw_root_curve *root_curve; /* NULL: it has no root motion. */
    const snw_event_key *events[2];   /* Forward, and reverse. */
    uint32_t event_count;
} snw_motion_source;

/* A clip node or a slot. */
typedef struct snw_leaf_node {
    snw_motion_source source; /* A slot's is empty: its player has the real one. */
    uint32_t node;
    uint32_t clock;
    uint32_t slot;           /* Its number among the slots, or SINEW_NONE. */
    const uint64_t *visible; /* A bit for each node of the rig that no mask hides from it. NULL: all. */

    /* In a group that syncs by markers. */
    const sinew_event *markers;
    const double
        *marker_times; /* From the first of the group's pattern, and on to the same one a loop later. */
    uint32_t marker_count;

    /* In any group. */
    double cycle_seconds; /* Its seconds in one of the group's cycles. */
    double loops;         /* The times that it loops in one loop of its clock. */
} snw_leaf_node;

/* A leaf's own clock counts its seconds. A group's counts cycles: loops, or rounds of its pattern of markers.
 */
typedef struct snw_clock_plan {
    uint32_t first_leaf, leaf_count; /* Its leaves are numbered one after another. */
    uint32_t group;                  /* Or SINEW_NONE. */
    uint32_t repeat;
    uint32_t pattern; /* The markers in a cycle. 0: it has none. */
    double cycles;    /* Of a group: after so many, all its clips are back at their starts. */
    double offset;    /* The cycles from the pattern's start to the clock's. */
} snw_clock_plan;

/* Where each array lies in an instance's memory, in bytes. runtime/graph/instance.h says what they hold. */
typedef struct snw_instance_layout {
    uint32_t clocks, nodes, parameters, state_size;
    uint32_t running, edge_weights, weights[2], sync_weights, earlier_weights_by_leaf, root_samples, playing,
        next_switches, marks, size;
} snw_instance_layout;

struct sinew_graph {
    snw_arena arena;
    const sinew_rig *rig;
    snw_instance_layout layout;
    uint32_t root;
    uint32_t node_count, edge_count, leaf_count, clock_count, slot_count, shared_count;
    snw_node *nodes;
    snw_edge *edges;
    snw_leaf_node *leaves;
    snw_clock_plan *clocks;
    uint32_t *order;    /* Every node, each after its children. */
    uint32_t *switches; /* The machines, and any other nodes that switch by themselves, each before its
                           descendants. */
    uint32_t switch_count;
    uint32_t inertia_node; /* Inertia is added to this node's pose: the highest that does not just edit its
                              child's. */
    bool has_groups, has_triggers, has_model_space, has_inertial_switches;
    bool root_weights_differ; /* Some leaf's weight on the root motion's node may not be its effective weight.
                               */
    uint32_t event_leaf_count;

    snw_units units;
    snw_idle_blocks ik_blocks; /* Those that its IK nodes read, which are never idle. */
    uint64_t constants; /* As in a pose: everything outside the units is at rest. Its low bit is clear, so it
                           is never a clip's. */
    snw_row_set moving;
    uint32_t *row_units;    /* For each row of a pose: one more than its unit, or 0. */
    uint32_t *lane_nodes;   /* The rig's node of each lane, or SINEW_NONE. */
    const float *all_lanes; /* A lane array of ones. */
    uint32_t depth,
        stack_size; /* The most nodes on a way down, and the most poses that a program holds at once. */

    sinew_graph_desc desc;
    snw_map names, parameter_names;
    bool *is_weighed; /* By parameter: some weight or speed follows it. */
    sinew_channel *channels;
    uint32_t channel_count;
    const unsigned char *first_state; /* That of a new player. */
    uint64_t fingerprint; /* Of what a snapshot's meaning depends on; the same on every platform. */
};

static inline size_t snw_root_lane(const sinew_graph *graph) {
    return (size_t)graph->units.starts[SNW_UNIT_KINDS] * SNW_ROW;
}

static inline size_t snw_lane_count(const sinew_graph *graph) {
    return snw_root_lane(graph) + SNW_ROW;
}

static inline float snw_lane_or_one(const float *lane_array, size_t lane) {
    return lane_array ? lane_array[lane] : 1;
}

/* These fail with `status`, and suggest the nearest name. `kind` is the caller's word for a node. */
sinew_status snw_graph_fail_unknown_node(const sinew_graph *graph, const char *name, const char *kind,
                                         sinew_status status, sinew_error *error);
sinew_status snw_graph_fail_unknown_parameter(const sinew_graph *graph, const char *name, sinew_status status,
                                              sinew_error *error);

/* Makes what a slot plays: `clip`, which is of the graph's rig, or else `pose`. */
sinew_status snw_slot_source_build(const sinew_graph *graph, const snw_leaf_node *leaf,
                                   const sinew_clip *clip, sinew_pose *pose, snw_arena *arena,
                                   snw_motion_source *out, sinew_error *error);

#endif
