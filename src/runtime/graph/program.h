/* A program is a list of operations on a small stack of poses. It follows from the graph and from which nodes
 * are live, and from nothing else: weights and times are read as it runs. So one program serves every
 * character of a batch whose instance has the same signature, and a branch that is not live costs nothing. */
#ifndef SNW_GRAPH_PROGRAM_H
#define SNW_GRAPH_PROGRAM_H

#include "runtime/graph/instance.h"

/* In place of a position on the stack: the character's final pose. */
#define SNW_FINAL_POSE SINEW_NONE

/* A node's result. */
typedef struct snw_value {
    uint32_t position; /* On the stack. */
    /* Uniform: its coverage is one number, the node's own, times the fixed zeros and ones of `coverage`. It
     * is at rest where those are 0. */
    bool is_uniform;
    const float *coverage; /* NULL: it is beside the pose, on the stack. */
} snw_value;

/* As an input, this is the rest pose. */
#define SNW_REST_VALUE(graph) ((snw_value){SINEW_NONE, false, (graph)->all_lanes})

/* A value, and what weighs it. */
typedef struct snw_input {
    snw_value value;
    uint32_t node; /* SINEW_NONE: its weight is 1. */
    uint32_t edge; /* From its parent. SINEW_NONE: only the node's presence weighs it. */
} snw_input;

/* Characters that run a program together. */
typedef struct snw_batch {
    const sinew_graph *graph;
    size_t count;
    snw_idle_blocks idle;
    const snw_instance *instances[SNW_BATCH];
    unsigned char *stacks; /* Each position has an entry for every character. */
    size_t entry_bytes;
    sinew_pose *final_poses[SNW_BATCH];
} snw_batch;

typedef struct snw_operation snw_operation;
typedef void snw_operation_run(const snw_operation *operation, const snw_batch *batch);

struct snw_operation {
    snw_operation_run *run;
    uint32_t node;
    uint32_t output; /* A position. */
    bool is_movable; /* It writes a whole pose and no coverage, so it may write the final pose instead. */
    bool is_edit;    /* It changes the pose at its output, and reads no other. */
    const snw_leaf_node *leaf; /* These two are of a sample. */
    const snw_motion_source *source;
    snw_mix mix;
    snw_input inputs[SNW_MIX_INPUTS];
    float (*factor)(const snw_instance *instance, const snw_node *node); /* Of a mean. NULL: 1. */
};

/* A node whose operations are being emitted. */
typedef struct snw_emit_frame {
    uint32_t node;
    uint32_t output; /* The position for its result. */
    uint32_t top;    /* The first position that is free for its children. */
    uint32_t next_edge;
    uint32_t live_count, children_left; /* Of its live children. */
    uint32_t input_count;
    bool has_folded;
    snw_input inputs[SNW_MIX_INPUTS];
} snw_emit_frame;

enum {
    SNW_PROGRAM_LENGTH =
        48 /* A longer program runs in parts as it is emitted, and is not kept for the next batch. */
};

/* Lives in scratch memory for one call. */
typedef struct snw_emitter {
    const snw_batch *batch;
    const snw_instance *instance; /* The batch's first. */
    uint64_t signature;           /* Of the program that it holds; 0 for none. */
    bool fits;                    /* All of the program is in `operations`. */
    uint32_t length;
    snw_emit_frame *frames;
    snw_value *shared_values;
    unsigned char *stacks;
    snw_operation operations[SNW_PROGRAM_LENGTH];
} snw_emitter;

/* The bytes of one position of a stack: a pose, and two lane arrays. Whole cache lines. */
static inline size_t snw_stack_entry_bytes(const sinew_graph *graph) {
    return snw_pose_bytes(graph->rig) +
           snw_round_up(2 * snw_root_lane(graph) * sizeof(float), SNW_CACHE_LINE);
}

static inline sinew_pose *snw_pose_at(const snw_batch *batch, size_t character, uint32_t position) {
    return position == SNW_FINAL_POSE
               ? batch->final_poses[character]
               : (sinew_pose *)(batch->stacks +
                                ((size_t)position * SNW_BATCH + character) * batch->entry_bytes);
}

/* The quaternion whose x is at `first`, in a pose's values. */
static inline snw_quat snw_rotation_at(const float *first) {
    return (snw_quat){first[0], first[SNW_ROW], first[2 * SNW_ROW], first[3 * SNW_ROW]};
}

static inline float *snw_coverage_at(const snw_batch *batch, size_t character, uint32_t position) {
    return (float *)((unsigned char *)snw_pose_at(batch, character, position) +
                     snw_pose_bytes(batch->graph->rig));
}

/* Whole cache lines. */
uint64_t snw_emitter_bytes(const sinew_graph *graph);

/* In memory that starts on a cache line, for batches of at most `most` characters. */
snw_emitter *snw_emitter_init(const sinew_graph *graph, void *memory, size_t most);

/* Sets the final poses of `batch`, whose instances have one signature, to the result of `node`. `inertia`,
 * unless it is NULL, runs in place on the whole pose of the graph's `inertia_node`. */
void snw_run_program(snw_emitter *emitter, snw_batch *batch, uint32_t node, snw_operation_run *inertia);

/* For the kinds of node. */

snw_operation *snw_emit(snw_emitter *emitter, snw_operation_run *run, uint32_t node, uint32_t output);

void snw_emit_edit(snw_emitter *emitter, snw_operation_run *run, uint32_t node, uint32_t output);

/* Mixes the frame's inputs into its output. */
snw_operation *snw_emit_mix(snw_emitter *emitter, const snw_emit_frame *frame, snw_mix_rule rule);

/* Puts `input`, filled up with rest, at `output`. The result covers everything. */
snw_value snw_emit_whole_pose(snw_emitter *emitter, snw_input input, uint32_t output);

float snw_input_weight(const snw_instance *instance, const snw_input *input);

/* Replaces the frame's last input, which is in model space, with the local rotations that give the same over
 * the input before it. It uses the last positions of the stack. */
void snw_emit_model_space(snw_emitter *emitter, snw_emit_frame *frame);
enum {
    SNW_SPARE_POSITIONS = 2
};

/* Whether a frame's result is its one input as it stands. */
bool snw_passes_through(const snw_emitter *emitter, const snw_emit_frame *frame);

#endif
