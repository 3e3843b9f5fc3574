/* What a kind of node provides. Each has one file in nodes/, and one row in nodes/kinds.c. */
#ifndef SNW_GRAPH_NODE_KIND_H
#define SNW_GRAPH_NODE_KIND_H

#include "runtime/graph/program.h"
#include "runtime/ik/solvers.h"

/* One pass of weighing. */
typedef struct snw_weigher {
    const snw_instance *instance;
    const sinew_graph *graph;
    snw_weighing weighing;
    snw_weights weights;
    const float *edge_weights;
    snw_edge_range edges; /* Of the node at hand: its other children do not play. */
} snw_weigher;

/* How a node combines its children. Several kinds may share one. */
typedef struct snw_combiner {
    /* Its coverage with mask and presence aside, from the pulls of its edges. */
    float (*cover)(const snw_weigher *weigher, const snw_node *node);
    /* Hands `influence` down with snw_pass_on, and sets the pull of a hidden child to 0. */
    void (*share)(const snw_weigher *weigher, const snw_node *node, float influence);
    /* Called when a live child has joined the frame's inputs, if more will follow; and after the last. */
    void (*fold)(snw_emitter *emitter, snw_emit_frame *frame);
    snw_value (*finish)(snw_emitter *emitter, snw_emit_frame *frame);
    uint32_t most_inputs;    /* That wait in a frame. */
    bool has_fixed_coverage; /* It covers all that its children can, whatever their weights. */
    bool is_ordered;         /* Its first child is the base for the others. */
} snw_combiner;

/* A node changes what plays below it. */
typedef struct snw_switch {
    double seconds;  /* From now. */
    double rounding; /* A step that falls this short of it still reaches it. */
    uint32_t node;
    uint32_t choice;                              /* The kind's own. */
    uint32_t left, entered;                       /* Nodes, or SINEW_NONE. */
    const sinew_event *leave_event, *enter_event; /* NULL where it is not reported. */
} snw_switch;

SNW_INSTANCE_ARRAY(snw_switch, next_switches) /* As the graph's `switches`, for the length of one stretch. */

typedef struct snw_goals {
    float weight;
    sinew_goal goals[];
} snw_goals;

/* Only `name` and `combiner` are needed. */
struct snw_node_kind {
    const char *name;
    const snw_combiner *combiner; /* snw_leaf_combiner for a kind with no children. */
    bool may_sync;
    bool has_positions;     /* It reads `parameter`, `parameter_y` and `positions`. */
    bool is_slot, is_empty; /* Leaves with no clip of their own. */
    bool is_layer;          /* Its children may be in model space. */

    /* Checks the fields that are its own, copies what they point to, and sets `data` and `state_size`. */
    sinew_status (*compile)(sinew_graph *graph, snw_node *node, sinew_graph_node *desc, sinew_error *error);
    /* Of an IK node, whose state is a snw_goals: edits the whole poses of its one child. */
    void (*edit_pose)(const snw_node *node, const sinew_graph_node *desc, const snw_ik_batch *batch);
    const char *(*goal_fault)(const sinew_goal *goal);

    /* Multiplies the weights of its children, which are by edge. Those outside `edges` are 0. */
    void (*weigh_children)(const snw_instance *instance, const snw_node *node, snw_edge_range edges,
                           float *weights);
    /* Whether child number `k` plays, even with no weight. Without this, all do. */
    bool (*plays_child)(const snw_instance *instance, const snw_node *node, uint32_t k);
    /* The child that it is in, or is on its way to. */
    uint32_t (*current_child)(const snw_instance *instance, const snw_node *node);

    /* Its next switch: at the start of an advance, the one to make at once; later, the first that time will
     * bring. `direction` is the sign of the step. */
    bool (*find_switch)(const snw_instance *instance, const snw_node *node, bool at_step_start,
                        double direction, snw_switch *out);
    /* The length of the inertia that should hide a switch that is made now; or 0. */
    float (*inertial_seconds)(const snw_instance *instance, const snw_node *node, uint32_t choice);
    /* With `is_smoothed`, inertia hides the change, so it needs no fade. */
    void (*apply_switch)(const snw_instance *instance, const snw_node *node, uint32_t choice,
                         bool is_smoothed);
    /* The state that it is in is being left. True if it has a switch to report for that. */
    bool (*leave)(const snw_instance *instance, const snw_node *node, snw_switch *out);
    /* The length of its fade, with the time left in `left`; 0 if it is in none. */
    double (*fade_length)(const snw_instance *instance, const snw_node *node, double *left);
    /* Moves that fade. True if it ends. */
    bool (*advance)(const snw_instance *instance, const snw_node *node, double seconds);

    /* Its state is zeros when it starts to play, unless it `keeps_state`. These check one from a snapshot,
     * and take one over from the same node of an earlier graph; without the second, a state of the same size
     * is copied. */
    bool keeps_state;
    bool (*is_valid)(const snw_node *node, const void *state);
    void (*carry_over)(const snw_instance *to, const snw_node *node, const snw_instance *from,
                       const snw_node *old);
};

/* NULL past the last. */
const snw_node_kind *snw_kind_of(sinew_graph_node_type type);

extern const snw_combiner snw_leaf_combiner, snw_blend_combiner, snw_crossfade_combiner, snw_ik_combiner;

/* For the combiners that start from one child, filled up with rest. */
void snw_weigh_base(const snw_instance *instance, const snw_node *node, snw_edge_range edges, float *weights);
float snw_cover_fully(const snw_weigher *weigher, const snw_node *node);
void snw_share_by_pull(const snw_weigher *weigher, const snw_node *node, float influence);

/* For an IK node's `compile`. Its joint number `last` must be below number `first`. */
sinew_status snw_check_chain(const sinew_graph *graph, const sinew_graph_node *desc, uint32_t first,
                             uint32_t last, sinew_error *error);
bool snw_goals_are_valid(const snw_node *node, const void *state);

/* The fields that every IK node's kind has. */
#define SNW_IK_KIND                                                                      \
    .combiner = &snw_ik_combiner, .weigh_children = snw_weigh_base, .keeps_state = true, \
    .is_valid = snw_goals_are_valid

static inline uint32_t snw_goals_size(uint32_t count) {
    return (uint32_t)(sizeof(snw_goals) + count * sizeof(sinew_goal));
}

static inline uint32_t snw_goal_count(const snw_node *node) {
    return (uint32_t)((node->state_size - sizeof(snw_goals)) / sizeof(sinew_goal));
}

/* Keeps sums of weights, and their squares, finite. */
#define SNW_HEAVIEST 1e15F

static inline float snw_lesser(float a, float b) {
    return a < b ? a : b;
}

/* A lane array's value for this pass. */
static inline float snw_weighed_lane(const snw_weigher *weigher, const float *lane_array) {
    return weigher->weighing == SNW_FOR_ROOT_MOTION
               ? snw_lane_or_one(lane_array, snw_root_lane(weigher->graph))
               : 1;
}

static inline void snw_pass_on(const snw_weigher *weigher, size_t edge, float influence) {
    float *own = &weigher->weights.influence[weigher->graph->edges[edge].child];
    *own = snw_lesser(*own + influence, SNW_HEAVIEST);
}

/* For `compile`. Fails with SINEW_ERROR_INVALID, naming the node and pointing to its `key`. */
#define SNW_NODE_FAULT(error, desc, key, ...) \
    (snw_error_set(error, SINEW_ERROR_INVALID, __VA_ARGS__), snw_blame_node(error, desc, key))
void snw_name_node(sinew_error *error, const sinew_graph_node *desc, const char *key);
static inline sinew_status snw_blame_node(sinew_error *error, const sinew_graph_node *desc, const char *key) {
    snw_name_node(error, desc, key);
    return SINEW_ERROR_INVALID;
}

/* Finds a parameter for the node's `key`. With `may_add`, one that was not declared becomes a number. */
sinew_status snw_find_parameter(sinew_graph *graph, const sinew_graph_node *desc, const char *key,
                                const char *name, bool may_add, uint32_t *out, sinew_error *error);

/* The same, and it must be a number. */
sinew_status snw_find_number(sinew_graph *graph, const sinew_graph_node *desc, const char *key,
                             const char **name, bool may_add, uint32_t *out, sinew_error *error);

#endif
