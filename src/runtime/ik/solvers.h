/* The solvers, for nodes that have been checked. Points and directions are in model space. They use only
 * arithmetic that is the same on every platform. */
#ifndef SNW_IK_SOLVERS_H
#define SNW_IK_SOLVERS_H

#include "runtime/pose/pose.h"

/* From the space of `node`, which may be SINEW_NONE, to the model's. */
snw_affine snw_model_matrix(const sinew_pose *pose, uint32_t node);

bool snw_is_below(const sinew_rig *rig, uint32_t node, uint32_t ancestor);

/* Takes the direction `from` to `to` by the shortest arc. */
snw_quat snw_shortest_arc(snw_vec3 from, snw_vec3 to);

typedef struct snw_two_bone {
    uint32_t root, middle, end;
    snw_vec3 target;
    snw_vec3 bend;        /* The direction for the middle joint. Zero: the chain keeps its bend. */
    bool bend_is_a_hint;  /* It counts only for a chain that is straight. */
    const snw_quat *tilt; /* The end keeps its model-space orientation, times this. NULL: its local one. */
} snw_two_bone;

void snw_solve_two_bone(sinew_pose *pose, const snw_two_bone *chain, float weight);

typedef struct snw_aiming {
    uint32_t node;
    snw_vec3 target, up;
    snw_vec3 forward_axis, up_axis; /* In the node's own space. */
} snw_aiming;

void snw_solve_aim(sinew_pose *pose, const snw_aiming *aim, float weight);

#endif
