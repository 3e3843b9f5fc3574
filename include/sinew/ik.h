/* Inverse kinematics: edits to a local pose, made after sampling and before sinew_evaluate_poses.
 *
 * Points and directions are in the model's space, that of the rig's roots. Only rotations change. `weight`
 * runs from 0, which changes nothing, to 1. Nothing here allocates. SINEW_ERROR_ARGUMENT, with the pose
 * unchanged, for a node that the rig lacks, a weight outside that range, or a number that is not finite. */
#ifndef SINEW_IK_H
#define SINEW_IK_H

#include "sinew/pose.h"

SINEW_BEGIN_DECLS

typedef struct sinew_reach {
    uint32_t root, middle, end; /* Hip, knee and ankle: each is below the last, at any depth. */
    float target[3];
    const float *pole; /* A point that the middle joint bends towards. NULL: the chain keeps its bend. */
    bool keep_end_orientation; /* In model space, as for a foot. Otherwise the end turns with the lower bone.
                                */
} sinew_reach;

/* Two-bone IK: rotates `root` and `middle` so that `end` is at the target, or as near as the bones allow.
 * Ownership: borrows. Threads: one at a time per pose. Errors: ARGUMENT as above, or if a joint is not below
 * the one before. */
SINEW_API sinew_status sinew_pose_reach(sinew_pose *pose, const sinew_reach *reach, float weight,
                                        sinew_error *error);

typedef struct sinew_aim {
    uint32_t node;
    float target[3];
    float up[3];           /* The direction that `up_axis` leans towards. Zero: take the shortest arc. */
    float forward_axis[3]; /* In the node's own space. Zero: +Z, which is glTF's front. */
    float up_axis[3];      /* In the node's own space. Zero: +Y. */
} sinew_aim;

/* Rotates the node so that its forward axis points at the target.
 * Ownership: borrows. Threads: one at a time per pose. Errors: ARGUMENT as above. */
SINEW_API sinew_status sinew_pose_aim(sinew_pose *pose, const sinew_aim *aim, float weight,
                                      sinew_error *error);

SINEW_END_DECLS

#endif
