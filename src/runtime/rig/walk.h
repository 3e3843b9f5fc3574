/* A walk takes local poses to the matrices of chosen nodes, visiting only those and their ancestors. It lists
 * them twice, for its two kernels. */
#ifndef SNW_RIG_WALK_H
#define SNW_RIG_WALK_H

#include "runtime/base/arena.h"
#include "runtime/base/dispatch.h"
#include "sinew/evaluate.h"

/* Where a slot's values, or a block's, start in a pose. */
typedef struct snw_walk_offsets {
    uint32_t rotation, translation, scale;
} snw_walk_offsets;

#define SNW_LOCAL_BLOCK_FLOATS (12 * SNW_ROW)

/* For a crowd: depth-first. World matrices wait in a few numbered places, the root transform's being 0. A
 * last child takes over its parent's, so they stay in the first-level cache however large the rig is. */
typedef struct snw_walk_step {
    snw_walk_offsets in_pose;
    uint32_t parent; /* The place of its parent's world matrix. */
    uint32_t place;
    uint32_t output; /* The matrix that it gives, or SINEW_NONE. */
    const float *shear;
} snw_walk_step;

/* For one character: breadth-first, so that neighbours seldom wait for each other. Link i leaves its world
 * matrix in the place 16 * (i + 1), counted in floats. */
typedef struct snw_walk_link {
    uint32_t parent;
    uint32_t translation; /* In the pose. */
    uint32_t local;       /* Its first float among the local matrices of the walk's blocks. */
    uint32_t local_pairs; /* The same where they are stored as pairs of elements. */
    const float *shear;
} snw_walk_link;

typedef struct snw_walk {
    snw_walk_step *steps;
    snw_walk_link *links;
    snw_walk_offsets *blocks; /* Those of the pose that it reads. */
    uint32_t *output_places;  /* By output: the place that its link fills. */
    float *binds;             /* By output, as 3x4 rows; or NULL. */
    uint32_t step_count, link_count, block_count, output_count;
    bool has_shears;
} snw_walk;

/* Output i is the matrix of nodes[i] (NULL: of node i) times binds[i] (4x4 columns; NULL: none). */
sinew_status snw_walk_plan(const sinew_rig *rig, const uint32_t *nodes, uint32_t count, const float *binds,
                           snw_arena *arena, snw_walk *walk, sinew_error *error);

/* Scratch memory, and what it still holds from the batch before. */
typedef struct snw_walk_room {
    float *values; /* Of a batch's poses, a lane per character; or a lone character's local matrices. */
    float *worlds;
    const snw_walk *walk;
    uint64_t constants; /* As in a pose: `values` holds these for the blocks of `walk`. 0: none. */
} snw_walk_room;

/* Where one or more characters' results go. `roots` (or NULL) and `matrices.data` start at the first of them,
 * and the strides are not 0. */
typedef struct snw_walk_ends {
    const float *roots;
    sinew_matrices matrices;
    size_t ahead; /* The floats from a character's matrices to those to fetch meanwhile; or 0. */
} snw_walk_ends;

/* Two kernels that put each number through the same operations, and so give the same bits. The first has a
 * lane per character, and the second the lanes for one. */
typedef void snw_walk_crowd_kernel(const snw_walk *walk, sinew_pose *const *poses, size_t count,
                                   const snw_walk_ends *ends, snw_walk_room *room);
typedef void snw_walk_alone_kernel(const snw_walk *walk, const sinew_pose *pose, const snw_walk_ends *ends,
                                   snw_walk_room *room);
SNW_DECLARE_KERNEL(snw_walk_crowd_kernel, snw_walk_crowd);
SNW_DECLARE_KERNEL(snw_walk_alone_kernel, snw_walk_alone);

#endif
