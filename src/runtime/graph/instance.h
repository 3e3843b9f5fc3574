/* An instance is one character in a graph: a block of memory, and the graph that gives it meaning.
 *
 * The block starts with the state: plain numbers with no padding, which may be copied, compared and saved.
 * The rest is derived from the state by snw_instance_restructure and snw_instance_weigh. */
#ifndef SNW_GRAPH_INSTANCE_H
#define SNW_GRAPH_INSTANCE_H

#include "runtime/graph/graph.h"
#include "sinew/player.h"

/* The state. */

typedef enum snw_clock_flag {
    SNW_RUNNING = 1 << 0, /* One of its leaves is playing. */
    SNW_PAUSED = 1 << 1,
    SNW_FINISHED = 1 << 2,
    SNW_ONCE = 1 << 3,  /* It plays once, whatever its count of plays. */
    SNW_MOVED = 1 << 4, /* Until then, it stands at whichever end its direction leaves from. */
    SNW_HOST_REPEAT = 1 << 5
} snw_clock_flag;

typedef struct snw_clock {
    double phase; /* From 0 to the clock's length. Loops are counted apart, so it never loses digits. */
    double elapsed;
    uint64_t completions;
    uint32_t flags;
    uint32_t repeat;
} snw_clock;

typedef enum snw_node_flag {
    SNW_FADING_IN = 1 << 0,
    SNW_FADING_OUT = 1 << 1,
    SNW_FADING = SNW_FADING_IN | SNW_FADING_OUT,
    SNW_ONE_SHOT = 1 << 2,  /* It fades out by itself, to end with its clock. */
    SNW_FULL_ROOT = 1 << 3, /* From a fade's `full_root_motion`. */
    /* What the host has set, and a new graph therefore leaves alone. */
    SNW_HOST_WEIGHT = 1 << 4,
    SNW_HOST_SPEED = 1 << 5,
    SNW_HOST_PRESENCE = 1 << 6
} snw_node_flag;

/* In place of a sinew_easing_kind. */
#define SNW_HOST_EASING 255

typedef struct snw_node_state {
    float weight, speed;
    float presence; /* From 0, stopped or faded out, to 1. The public name is `fade`. */
    /* A fade takes the presence from `from` to 1 or to 0. */
    float from, progress, seconds;
    float fade_out_seconds; /* Of a one-shot. */
    uint16_t fade_id;       /* The same number for all the nodes of one fade. */
    uint8_t flags;
    uint8_t easing;
    /* The easing's parameters. For SNW_HOST_EASING they are the bytes of two pointers, and the state cannot
     * be saved. */
    uint32_t easing_words[4];
} snw_node_state;

/* What is derived. */

typedef enum snw_mark {
    SNW_PLAYING = 1 << 0, /* Nothing on some way to the root is stopped or faded out. */
    SNW_LIVE = 1 << 1,    /* It has a part in the pose. */
    SNW_CHOSEN = 1 << 2,  /* For the length of one call. */
    /* What the playing leaves at or below it include. */
    SNW_ANY_PLAYING = 1 << 3,
    SNW_ANY_UNPAUSED = 1 << 4,
    SNW_ANY_UNFINISHED = 1 << 5,
    SNW_CURRENT =
        1 << 6 /* It is playing, and not only because it, or something above it, is on its way out. */
} snw_mark;

/* A clock with SNW_RUNNING. */
typedef struct snw_running_clock {
    double rate; /* Its phase in a second. Infinite, with its sign, for a group of clips of no length. */
    /* A cache, filled by snw_clock_look_ahead. Up to the phase `quiet_until`, just before the next event,
     * marker or end, the phase moves at `slope` times the rate. A `quiet_until` of 0 empties the cache. */
    double slope, quiet_until;
    double earlier_rate;
    double length;
    uint32_t clock;
    uint32_t leader; /* Its heaviest leaf. */
    bool has_just_finished;
} snw_running_clock;

/* Some edges of one node. */
typedef struct snw_edge_range {
    uint32_t first, end;
} snw_edge_range;

/* A node with SNW_PLAYING. */
typedef struct snw_playing_node {
    uint32_t node;
    snw_edge_range edges; /* From its first playing child to its last. Weighing visits no others. */
} snw_playing_node;

/* A leaf's effective weight, and its weight on the root motion's node, before the fades last moved. */
typedef struct snw_earlier_weights {
    float pose, root;
} snw_earlier_weights;

/* The graph's rules worked out on one number for each node, in place of one for each lane. Going up, a
 * child's coverage times its weight is the pull of its edge, and a node's pulls give its own coverage. Going
 * down, a node shares its influence among its children by their pulls. The public name of influence is
 * `effective_weight`. */
typedef struct snw_weights {
    float *coverage;  /* By node, with its presence. */
    float *influence; /* By node: its share of the result. */
    float *pull; /* By edge: its weight times the child's coverage. 0 if the child has no part through it. */
} snw_weights;

typedef enum snw_weighing {
    SNW_FOR_POSE,       /* With masks aside. */
    SNW_FOR_ROOT_MOTION /* On the root motion's node alone. */
} snw_weighing;

typedef struct snw_instance {
    const sinew_graph *graph;
    unsigned char *memory;
    const snw_motion_source **slots; /* NULL where one is empty. */
    uint64_t signature;              /* Equal for instances that evaluate by the same operations. */
    uint32_t playing_count, running_count;
    uint32_t root_owner;   /* The node that gives the root motion in full, or SINEW_NONE. */
    bool is_fading;        /* Some weight changes with time. */
    bool has_host_fades;   /* And not only by a machine's transition. */
    bool fades_steer_time; /* A node with `steers_time` is fading. */
    bool has_one_shots;
    bool has_just_finished; /* Some running clock has. */
} snw_instance;

/* Calls that take a const instance only read through these. */
#define SNW_INSTANCE_ARRAY(type, name)                                    \
    static inline type *snw_##name(const snw_instance *instance) {        \
        return (type *)(instance->memory + instance->graph->layout.name); \
    }
/* NOLINTBEGIN(bugprone-macro-parentheses) */
SNW_INSTANCE_ARRAY(snw_clock, clocks)
SNW_INSTANCE_ARRAY(snw_node_state, nodes)
SNW_INSTANCE_ARRAY(float, parameters)
SNW_INSTANCE_ARRAY(snw_running_clock, running)
SNW_INSTANCE_ARRAY(float, edge_weights) /* What a playing node gives each child, presence aside. */
SNW_INSTANCE_ARRAY(float, sync_weights) /* By node: its share of its group. */
SNW_INSTANCE_ARRAY(snw_earlier_weights, earlier_weights_by_leaf)
SNW_INSTANCE_ARRAY(snw_root_sample, root_samples) /* By leaf: the last that was taken. */
SNW_INSTANCE_ARRAY(snw_playing_node, playing)     /* Each after its children. */
SNW_INSTANCE_ARRAY(uint8_t, marks)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline snw_weights snw_weights_for(const snw_instance *instance, snw_weighing weighing) {
    const sinew_graph *graph = instance->graph;
    const bool is_apart =
        weighing == SNW_FOR_ROOT_MOTION && (graph->root_weights_differ || instance->root_owner != SINEW_NONE);
    float *first = (float *)(instance->memory + graph->layout.weights[is_apart]);
    return (snw_weights){first, first + graph->node_count, first + 2 * (size_t)graph->node_count};
}

static inline void *snw_kind_state(const snw_instance *instance, const snw_node *node) {
    return instance->memory + node->state;
}

static inline const snw_motion_source *snw_source_of(const snw_instance *instance,
                                                     const snw_leaf_node *leaf) {
    return leaf->slot != SINEW_NONE && instance->slots[leaf->slot] ? instance->slots[leaf->slot]
                                                                   : &leaf->source;
}

/* A step of compiling. */
void snw_instance_lay_out(sinew_graph *graph, uint32_t kind_state_size);

/* Fills an instance's memory, which is zeros, as for a new player. */
void snw_instance_start(snw_instance *instance);

/* After a node has started or stopped: finds what plays, and rewinds what no longer does. Weigh it next. */
void snw_instance_restructure(snw_instance *instance);

/* The part of that which a change to SNW_PAUSED or SNW_FINISHED calls for. */
void snw_instance_summarise(const snw_instance *instance);

/* After any change of weights: works out each node's influence and each clock's rate. */
void snw_instance_weigh(snw_instance *instance);

/* A faster form of that, for when only fades have moved since. */
void snw_instance_weigh_fades(snw_instance *instance);

/* Sets SNW_CHOSEN on `node` and all below it, and clears it elsewhere. */
void snw_instance_choose_below(const snw_instance *instance, uint32_t node);

/* The same, but of a machine's states it takes only those that play. */
void snw_instance_choose_playing_states(const snw_instance *instance, uint32_t node);

static inline bool snw_is_chosen(const snw_instance *instance, uint32_t node) {
    return snw_marks(instance)[node] & SNW_CHOSEN;
}

#endif
