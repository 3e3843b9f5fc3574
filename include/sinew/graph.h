/* A blend graph: named nodes that mix clips into one pose. It is compiled once, is immutable, and is shared
 * by any number of players. docs/graphs.md has the rules of each kind of node. */
#ifndef SINEW_GRAPH_H
#define SINEW_GRAPH_H

#include "sinew/clip.h"

SINEW_BEGIN_DECLS

typedef struct sinew_graph sinew_graph;

typedef enum sinew_graph_node_type {
    SINEW_GRAPH_CLIP = 0,
    SINEW_GRAPH_BLEND = 1,   /* The weighted mean of its children. */
    SINEW_GRAPH_BLEND1D = 2, /* A blend of the two children on either side of a parameter. */
    SINEW_GRAPH_LAYER = 3,   /* Each child lies over those before it. */
    SINEW_GRAPH_ADD = 4      /* Each later child adds its difference from a reference to the first. */
} sinew_graph_node_type;

typedef enum sinew_reference {
    SINEW_REFERENCE_REST = 0,
    SINEW_REFERENCE_FIRST_FRAME = 1, /* For a clip node only. */
    SINEW_REFERENCE_IDENTITY = 2
} sinew_reference;

typedef struct sinew_mask_entry {
    uint32_t node; /* Of the rig. The entry holds for its descendants too, down to the next entry. */
    float weight;  /* From 0 to 1. */
} sinew_mask_entry;

/* Scales how much of each target a graph node covers. A property goes with its node. */
typedef struct sinew_mask {
    const sinew_mask_entry *entries;
    uint32_t entry_count;
    float others; /* For what no entry reaches: 0 to include only the entries, 1 to exclude them. */
} sinew_mask;

typedef struct sinew_graph_node {
    const char *name; /* Unique, and not empty. */
    sinew_graph_node_type type;
    sinew_reference reference; /* Read when it is a later child of an add node. */
    const float *weight;       /* Finite and not negative. NULL: 1. */
    const sinew_mask *mask;    /* NULL: none. */

    /* All but a clip node. */
    const char *const *children; /* By name. */
    uint32_t child_count;
    bool sync;              /* Of a blend: its clip children share one phase. */
    const char *parameter;  /* Of a blend1d. Nodes may share one. */
    const float *positions; /* Of a blend1d: one per child, rising. */

    /* A clip node. */
    const sinew_clip *clip;
    const float *speed;        /* Negative plays in reverse. NULL: 1. */
    uint32_t repeat;           /* The number of plays. 0: forever. */
    bool unsynced;             /* It stays out of its parent's phase. */
    bool stopped;              /* A new player does not play it until told to. */
    const sinew_event *events; /* Beside the clip's own, and within its duration. */
    uint32_t event_count;
    uint32_t animation; /* Its index in `file`, or SINEW_NONE where the clip's name finds it. */
    const char *file;   /* Where a clip of another file came from. Both matter only to saving. */
} sinew_graph_node;

typedef enum sinew_root_axes {
    SINEW_ROOT_X = 1,
    SINEW_ROOT_Y = 2,
    SINEW_ROOT_Z = 4,
    SINEW_ROOT_YAW = 8 /* The turn about Y. */
} sinew_root_axes;

/* Takes some of one node's motion, in the scene's space, out of the pose and hands it to the host. */
typedef struct sinew_root_motion {
    uint32_t node;
    uint32_t axes; /* sinew_root_axes, or'ed. 0: X, Z and yaw. */
} sinew_root_motion;

typedef struct sinew_graph_desc {
    const sinew_graph_node *nodes;
    uint32_t node_count;
    const char *root;                       /* NULL: the first node. */
    const sinew_root_motion *root_motion;   /* NULL: none. */
    const sinew_retarget_options *retarget; /* For the clips that are of another rig. May be NULL. */
} sinew_graph_desc;

/* Checks and compiles a graph. A clip of another rig is bound as by sinew_clip_retarget, and the graph keeps
 * the result.
 * Ownership: copies `desc`; needs `rig` and the clips of that rig for its life; free with
 * sinew_graph_destroy. Threads: any. Errors: INVALID names the node at fault, with the pointer
 * "/nodes/NAME/KEY"; LIMIT if it would need over 2 GB of scratch memory, or its clip nodes have over 2^24
 * events between them. */
SINEW_API sinew_status sinew_graph_create(const sinew_rig *rig, const sinew_graph_desc *desc,
                                          sinew_graph **out, sinew_error *error);

/* The same graph for another rig, such as a hierarchy that was spawned again. Its clips, masks, events and
 * root motion find their nodes as sinew_rig_match does. `options` may be NULL.
 * Ownership: needs `rig` for its life, and not `graph`; free with sinew_graph_destroy. Threads: any. Errors:
 * ARGUMENT for the graph's own rig, or as sinew_rig_match; INVALID if the root motion's node has no match. */
SINEW_API sinew_status sinew_graph_retarget(const sinew_graph *graph, const sinew_rig *rig,
                                            const sinew_retarget_options *options, sinew_graph **out,
                                            sinew_error *error);

/* Destroy its players and bindings first.
 * Ownership: frees it. Threads: none may be using it. Errors: none. */
SINEW_API void sinew_graph_destroy(sinew_graph *graph);

/* The rig that it was made for. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API const sinew_rig *sinew_graph_rig(const sinew_graph *graph);

/* The graph as it was given, with `root` set, and every clip one of its rig. A node's index is its place
 * there.
 * Ownership: the graph's. Threads: any. Errors: none. */
SINEW_API const sinew_graph_desc *sinew_graph_describe(const sinew_graph *graph);

/* The index of the root node. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint32_t sinew_graph_root(const sinew_graph *graph);

/* The node of that name. Ownership: borrows. Threads: any. Errors: SINEW_NONE if there is none. */
SINEW_API uint32_t sinew_graph_find_node(const sinew_graph *graph, const char *name);

/* The parameter of that name, which blend1d nodes read.
 * Ownership: borrows. Threads: any. Errors: SINEW_NONE if there is none. */
SINEW_API uint32_t sinew_graph_find_parameter(const sinew_graph *graph, const char *name);

/* The number of values that the graph's clips drive. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint32_t sinew_graph_channel_count(const sinew_graph *graph);

/* Each of those values once: by node, then the properties. sinew_pose_get_channel reads it.
 * Ownership: the graph's. Threads: any. Errors: NULL past the last. */
SINEW_API const sinew_channel *sinew_graph_channel(const sinew_graph *graph, uint32_t channel);

SINEW_END_DECLS

#endif
