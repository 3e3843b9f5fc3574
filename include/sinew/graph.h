/* A graph: named nodes that mix clips into one pose. It is compiled once, is immutable, and is shared by any
 * number of players. docs/graphs.md has the rules of each kind of node. */
#ifndef SINEW_GRAPH_H
#define SINEW_GRAPH_H

#include "sinew/clip.h"
#include "sinew/easing.h"

SINEW_BEGIN_DECLS

typedef struct sinew_graph sinew_graph;

typedef enum sinew_graph_node_type {
    SINEW_GRAPH_CLIP = 0,
    SINEW_GRAPH_BLEND = 1,   /* The weighted mean of its children. */
    SINEW_GRAPH_BLEND1D = 2, /* A blend of the two children on either side of a parameter. */
    SINEW_GRAPH_LAYER = 3,   /* Each child lies over those before it. */
    SINEW_GRAPH_ADD = 4,     /* Each later child adds its difference from a reference to the first. */
    SINEW_GRAPH_BLEND2D = 5, /* A blend of the three children around a pair of parameters. */
    SINEW_GRAPH_MACHINE = 6, /* A state machine. Its children are the states, and the first is the entry. */
    SINEW_GRAPH_SLOT = 7,    /* Plays the clip or the pose that the host gives it, and until then nothing. */
    /* These edit their one child's pose, towards goals that the host sets with sinew_player_set_goals. */
    SINEW_GRAPH_TWO_BONE_IK = 8,
    SINEW_GRAPH_AIM = 9,
    SINEW_GRAPH_GROUND = 10, /* Puts feet on uneven ground, and lowers the pelvis to let them reach. */
    SINEW_GRAPH_EMPTY = 11   /* Gives no pose: the state of a machine in which the layers below show. */
} sinew_graph_node_type;

/* As in graph files: "clip", "blend" and so on. Ownership: static. Threads: any. Errors: NULL past the last.
 */
SINEW_API const char *sinew_graph_node_type_name(sinew_graph_node_type type);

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

typedef enum sinew_parameter_type {
    SINEW_PARAMETER_NUMBER = 0,
    SINEW_PARAMETER_BOOL = 1,
    SINEW_PARAMETER_TRIGGER = 2 /* Once set, it is true for the next advance only. */
} sinew_parameter_type;

/* A value that the host sets on each player, and that nodes and transitions read. */
typedef struct sinew_parameter {
    const char *name;
    sinew_parameter_type type;
    float value; /* In a new player. */
} sinew_parameter;

/* A way from one state of a machine to another. */
typedef struct sinew_transition {
    const char *from; /* NULL: any state but `to`. */
    const char *to;
    const char *when; /* Conditions joined by " and ": "jump", "not grounded", "speed > 0.1". NULL: none. */
    float at;         /* The exit point, as a fraction of the state's length up to 1. 0: none. */
    float seconds;
    sinew_easing easing;
    bool inertial; /* The old state stops at once, and its difference from the new one dies away. */
} sinew_transition;

typedef struct sinew_graph_node {
    const char *name; /* Unique, and not empty. */
    sinew_graph_node_type type;
    sinew_reference reference;    /* Read when it is a later child of an add node. */
    const float *weight;          /* Finite and not negative. NULL: 1. */
    const char *weight_parameter; /* Multiplies the weight. NULL: none. */
    const sinew_mask *mask;       /* NULL: none. */
    bool unsynced;                /* It and all below it stay out of the phase of the blend above. */
    bool stopped;                 /* A new player does not play it until told to. */
    bool full_root_motion; /* While it plays, the root motion is its own in full, whatever its weight. */
    bool
        model_space; /* As a layer's child, it gives the joints that it covers their model-space rotations. */

    /* A node with children. */
    const char *const *children; /* By name. */
    uint32_t child_count;
    bool sync; /* Of any blend: all the clips below it share one phase. */
    /* With `sync`: nodes of the rig. Clips with no markers get one where each foot lands. */
    const uint32_t *feet;
    uint32_t foot_count;
    const char *parameter;   /* Of a blend1d, or the first of a blend2d. Nodes may share one. */
    const char *parameter_y; /* The second of a blend2d. */
    const float *positions;  /* For each child: of a blend1d a number, rising; of a blend2d two. */
    const sinew_transition *transitions; /* Of a machine. The first that applies is taken. */
    uint32_t transition_count;

    /* An IK node. Two-bone: the root, middle and end. Aim: those that share the turn, ending with the one
     * that points. Ground: the pelvis, and then each leg's hip, knee and ankle. */
    const uint32_t *joints;
    uint32_t joint_count;
    float forward[3]; /* Of an aim: the way that its joints point at rest, in model space. Zeros: +Z. */

    /* A clip node. */
    const sinew_clip *clip;
    float range[2];              /* The span of the clip that it plays, as if that were all. Zeros: all. */
    const float *speed;          /* Negative plays in reverse. NULL: 1. */
    const char *speed_parameter; /* Multiplies the speed. NULL: none. */
    uint32_t repeat;             /* The number of plays. 0: forever. */
    const sinew_event *events;   /* Beside the clip's own. Their times count from the start of the range. */
    uint32_t event_count;
    const sinew_event *markers; /* More events. Clips that share a phase pass those of one name together. */
    uint32_t marker_count;
    uint32_t animation; /* Its index in `file`, or SINEW_NONE where the clip's name finds it. */
    const char *file;   /* Where a clip of another file came from. Both matter only to saving. */
} sinew_graph_node;

typedef enum sinew_root_axes {
    SINEW_ROOT_X = 1,
    SINEW_ROOT_Y = 2,
    SINEW_ROOT_Z = 4,
    SINEW_ROOT_YAW = 8 /* The rotation about Y. */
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
    const sinew_parameter *parameters; /* One that only blends read may be left out: it is a number, 0. */
    uint32_t parameter_count;
    /* For saving: a graph file had the clips of its other files retargeted, and with planted feet. */
    bool humanoid_files, planted_feet;
    const char *map_file; /* The same: the map that it named, or NULL. */
} sinew_graph_desc;

/* Checks and compiles a graph. A clip of another rig is bound as by sinew_clip_retarget.
 * sinew/graph_builder.h fills in the description for you. Ownership: copies `desc`; free with
 * sinew_graph_destroy. Threads: any. Errors: INVALID names the node at fault, with the pointer
 * "/nodes/NAME/KEY"; LIMIT if it would need over 2 GB of memory, or its clip nodes have over 2^24 events
 * between them. */
SINEW_API sinew_status sinew_graph_create(const sinew_rig *rig, const sinew_graph_desc *desc,
                                          sinew_graph **out, sinew_error *error);

/* The same graph for another rig, such as a hierarchy that was spawned again. Its clips, masks, events and
 * root motion find their nodes as sinew_rig_match does. `options` may be NULL.
 * Ownership: free with sinew_graph_destroy. Threads: any. Errors: ARGUMENT for the graph's own rig, or as
 * sinew_rig_match; INVALID if a clip, a joint, a foot or the root motion's node has no match. */
SINEW_API sinew_status sinew_graph_retarget(const sinew_graph *graph, const sinew_rig *rig,
                                            const sinew_retarget_options *options, sinew_graph **out,
                                            sinew_error *error);

/* Ends a graph. Ownership: gives it up. Threads: any. Errors: none. */
SINEW_API void sinew_graph_destroy(sinew_graph *graph);

/* The rig that it was made for. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API const sinew_rig *sinew_graph_rig(const sinew_graph *graph);

/* The graph as it was given, with `root` set, every parameter listed, and every clip one of its rig. The
 * index of a node or a parameter is its position there. Ownership: the graph's. Threads: any. Errors: none.
 */
SINEW_API const sinew_graph_desc *sinew_graph_describe(const sinew_graph *graph);

/* The index of the root node. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint32_t sinew_graph_root(const sinew_graph *graph);

/* The node of that name. Ownership: borrows. Threads: any. Errors: SINEW_NONE if there is none. */
SINEW_API uint32_t sinew_graph_find_node(const sinew_graph *graph, const char *name);

/* The parameter of that name. Ownership: borrows. Threads: any. Errors: SINEW_NONE if there is none. */
SINEW_API uint32_t sinew_graph_find_parameter(const sinew_graph *graph, const char *name);

/* One of a clip node's markers, in order of time: those that it was given, or else those found from `feet`.
 * Ownership: the graph's. Threads: any. Errors: NULL past the last. */
SINEW_API const sinew_event *sinew_graph_marker(const sinew_graph *graph, uint32_t node, uint32_t marker);

/* The number of values that the graph's clips drive. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint32_t sinew_graph_channel_count(const sinew_graph *graph);

/* Each of those values once: by node, then the properties. sinew_pose_get_channel reads it.
 * Ownership: the graph's. Threads: any. Errors: NULL past the last. */
SINEW_API const sinew_channel *sinew_graph_channel(const sinew_graph *graph, uint32_t channel);

SINEW_END_DECLS

#endif
