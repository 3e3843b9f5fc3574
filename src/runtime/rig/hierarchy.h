/* The hierarchy pass takes local poses to the matrices of chosen nodes. Its plan lists those nodes and their
 * ancestors twice: in the order that suits a crowd, and in the one that suits a single character. */
#ifndef SNW_RIG_HIERARCHY_H
#define SNW_RIG_HIERARCHY_H

#include "runtime/base/arena.h"
#include "runtime/base/dispatch.h"
#include "runtime/math/affine.h"
#include "sinew/evaluate.h"

/* Where a slot's values, or a block's, start in a pose. */
typedef struct snw_transform_offsets {
    uint32_t rotation, translation, scale;
} snw_transform_offsets;

/* A bit for each of a pose's first 64 blocks whose rotations nobody needs. Whoever fills the pose may leave
 * them undefined. */
typedef uint64_t snw_idle_blocks;

/* The bit of the block that has the rotation at this offset in a pose; 0 past those. */
static inline snw_idle_blocks snw_block_bit(size_t offset) {
    return offset / (4 * SNW_ROW) < 64 ? (uint64_t)1 << offset / (4 * SNW_ROW) : 0;
}

/* The local matrices of one block of a pose. */
#define SNW_LOCAL_BLOCK_FLOATS (12 * SNW_ROW)

/* An output that is a step's world matrix times a fixed one: that of a resting node below it. */
typedef struct snw_follower {
    struct snw_follower *next;
    const float *bind; /* 3x4 rows. NULL: it gets the same result as the one before. */
    uint32_t output;
} snw_follower;

/* For a crowd: depth-first. World matrices are kept on a stack, with the root transform at level 0. A last
 * child overwrites its parent, so the stack stays in the first-level cache however large the rig is. */
typedef struct snw_crowd_step {
    snw_transform_offsets in_pose;
    uint32_t parent_level, level;
    uint32_t output; /* The matrix that it gives, or SINEW_NONE. */
    const float *shear;
    const snw_follower *followers;
} snw_crowd_step;

/* For one character: breadth-first, so that neighbours seldom wait for each other. Offsets are in floats. */
typedef struct snw_single_step {
    uint32_t parent, world; /* Among the world matrices, of which the root transform is the first. */
    uint32_t translation;   /* In the pose. */
    uint32_t local;         /* Among the local matrices, as the rig's SIMD path stores them. */
    uint32_t output;        /* As in a crowd step. */
    const float *shear, *bind;
    const snw_follower *followers;
} snw_single_step;

typedef struct snw_hierarchy {
    snw_crowd_step *crowd_steps;
    snw_single_step *single_steps;
    snw_transform_offsets *blocks; /* Those of the pose that it reads. */
    float *binds;                  /* By output, as 3x4 rows; or NULL. */
    const snw_follower *followers; /* Of the root transform. */
    uint32_t step_count, block_count, output_count;
    snw_idle_blocks idle; /* Those that it does not read. */
    bool is_plain;        /* It has binds, and no shears or followers. */
} snw_hierarchy;

/* A resting node's world matrix is its anchor's times `offset`. */
typedef struct snw_resting {
    uint32_t anchor; /* Its nearest ancestor that does not rest, or SINEW_NONE. */
    snw_affine offset;
} snw_resting;

/* Output i is the matrix of nodes[i] times binds[i]. */
typedef struct snw_hierarchy_desc {
    const uint32_t *nodes; /* NULL: node i. */
    uint32_t count;
    const float *binds;         /* 4x4 columns. NULL: none. */
    const snw_resting *resting; /* By node. One that does not rest is its own anchor. NULL: none rests. */
} snw_hierarchy_desc;

sinew_status snw_hierarchy_plan(const sinew_rig *rig, const snw_hierarchy_desc *desc, snw_arena *arena,
                                snw_hierarchy *hierarchy, sinew_error *error);

/* Scratch memory, and what it still holds from the batch before. */
typedef struct snw_hierarchy_scratch {
    float *values; /* Of a batch's poses, a lane per character; or a single character's local matrices. */
    float *worlds;
    const snw_hierarchy *hierarchy;
    uint64_t constants; /* As in a pose: `values` holds these for the blocks of `hierarchy`. 0: none. */
} snw_hierarchy_scratch;

/* The caller's memory. `roots` (or NULL) and `matrices.data` start at the same character, and the strides are
 * not 0. */
typedef struct snw_hierarchy_buffers {
    const float *roots;
    sinew_matrices matrices;
    /* For a crowd: the number of each pose's character, counted from that one; and as many whose matrices to
     * fetch meanwhile, or NULL. */
    const uint16_t *characters, *ahead;
} snw_hierarchy_buffers;

/* Two kernels that put each number through the same operations, and so give the same bits. The first has a
 * lane per character, and the second uses all the lanes for one. */
typedef void snw_hierarchy_crowd_kernel(const snw_hierarchy *hierarchy, sinew_pose *const *poses,
                                        size_t count, const snw_hierarchy_buffers *buffers,
                                        snw_hierarchy_scratch *scratch);
typedef void snw_hierarchy_single_kernel(const snw_hierarchy *hierarchy, const sinew_pose *pose,
                                         const snw_hierarchy_buffers *buffers,
                                         snw_hierarchy_scratch *scratch);
SNW_DECLARE_WIDE_KERNEL(snw_hierarchy_crowd_kernel, snw_hierarchy_crowd);
SNW_DECLARE_WIDE_KERNEL(snw_hierarchy_single_kernel, snw_hierarchy_single);

#endif
