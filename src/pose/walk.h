/* A walk takes local poses to the matrices of chosen nodes, visiting only those and their ancestors.
 *
 * Its steps are in breadth-first order from the character's root transform, step 0, so the children of each
 * step are the next ones not yet reached, and neighbouring steps seldom wait for one another. */
#ifndef SNW_POSE_WALK_H
#define SNW_POSE_WALK_H

#include "base/arena.h"
#include "base/dispatch.h"
#include "sinew/evaluate.h"

typedef struct snw_walk_step {
    uint32_t local; /* Its local matrix: four per quad of the walk. */
    uint32_t alone; /* The same as an offset in floats, when one character has two quads to itself. */
    uint32_t child_count;
    uint32_t output; /* The matrix that it gives, or SINEW_NONE. */
} snw_walk_step;

/* Four neighbouring slots, by their offsets in a pose. */
typedef struct snw_walk_quad {
    uint32_t rotation, translation, scale;
} snw_walk_quad;

typedef struct snw_walk_shear {
    uint32_t local;
    const float *rows;
} snw_walk_shear;

typedef struct snw_walk {
    snw_walk_step *steps;
    snw_walk_quad *quads;
    snw_walk_shear *shears;
    float *binds; /* 3x4 rows per output, to follow its world matrix; or NULL. */
    uint32_t step_count, quad_count, shear_count, output_count;
} snw_walk;

/* Output i is the matrix of nodes[i] (NULL: of node i) times binds[i] (4x4 columns; NULL: none). */
sinew_status snw_walk_plan(const sinew_rig *rig, const uint32_t *nodes, uint32_t count, const float *binds,
                           snw_arena *arena, snw_walk *walk, sinew_error *error);

/* Enough for any walk of the rig, on any path. */
size_t snw_walk_scratch_bytes(const sinew_rig *rig);

/* Runs a walk for `count` characters. `roots` (or NULL) and `matrices.data` start at the first of them, and
 * the strides are not 0. `scratch` starts on a cache line. */
typedef void snw_walk_kernel(const snw_walk *walk, sinew_pose *const *poses, size_t count, const float *roots,
                             const sinew_matrices *matrices, void *scratch);
SNW_DECLARE_KERNEL(snw_walk_kernel, snw_walk_run);

#endif
