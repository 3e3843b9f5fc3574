/* The solvers, for nodes that have been checked. Each takes a batch, with a character in each lane. Points
 * and directions are in model space. */
#ifndef SNW_IK_SOLVERS_H
#define SNW_IK_SOLVERS_H

#include "runtime/pose/pose.h"
#include "sinew/player.h"

/* From the space of `node`, which may be SINEW_NONE, to the model's. */
snw_affine snw_model_matrix(const sinew_rig *rig, const float *values, uint32_t node);

bool snw_is_below(const sinew_rig *rig, uint32_t node, uint32_t ancestor);

typedef struct snw_ik_batch {
    const sinew_rig *rig;
    size_t count;
    float *values[SNW_BATCH]; /* Of each pose. */
    const sinew_goal *goals[SNW_BATCH];
    float weights[SNW_BATCH]; /* Above 0. */
} snw_ik_batch;

/* `joints` are the root, the middle and the end. With `keeps_end`, the end keeps its model-space orientation,
 * and otherwise its local one. */
typedef void snw_two_bone_kernel(const snw_ik_batch *batch, const uint32_t *joints, bool keeps_end);
SNW_DECLARE_KERNEL(snw_two_bone_kernel, snw_solve_two_bone);

enum {
    SNW_MOST_LEGS = 16
};

/* `joints` are the pelvis, and then each leg's hip, knee and ankle. There is a goal for each leg. */
typedef void snw_ground_kernel(const snw_ik_batch *batch, const uint32_t *joints, size_t leg_count);
SNW_DECLARE_KERNEL(snw_ground_kernel, snw_solve_ground);

typedef struct snw_aiming {
    uint32_t node;
    float forward_axis[3], up_axis[3]; /* Unit vectors or zeros, in the node's own space. */
} snw_aiming;

static inline snw_aiming snw_aiming_of(uint32_t node, snw_vec3 forward_axis, snw_vec3 up_axis) {
    snw_aiming aim = {.node = node};
    snw_vec3_store_floats(snw_vec3_normalise(forward_axis), aim.forward_axis);
    snw_vec3_store_floats(snw_vec3_normalise(up_axis), aim.up_axis);
    return aim;
}

/* Each joint is below the one before, and they share the rotation evenly. */
typedef void snw_aim_kernel(const snw_ik_batch *batch, const snw_aiming *joints, size_t count);
SNW_DECLARE_KERNEL(snw_aim_kernel, snw_solve_aim);

#endif
