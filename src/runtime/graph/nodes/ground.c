/* A ground node puts feet on uneven ground. */
#include "runtime/graph/node_kind.h"

static sinew_status compile(sinew_graph *graph, snw_node *node, sinew_graph_node *desc, sinew_error *error) {
    if (desc->joint_count % 3 != 1 || desc->joint_count == 1 || desc->joint_count / 3 > SNW_MOST_LEGS) {
        return SNW_NODE_FAULT(
            error, desc, "joints",
            "it needs the pelvis, and then a hip, a knee and an ankle for each of 1 to %d legs",
            SNW_MOST_LEGS);
    }
    for (uint32_t i = 1; i < desc->joint_count; i++) {
        SNW_TRY(snw_check_chain(graph, desc, i % 3 == 1 ? 0 : i - 1, i, error));
    }
    node->state_size = snw_goals_size(desc->joint_count / 3);
    return SINEW_OK;
}

static const char *goal_fault(const sinew_goal *ground) {
    const snw_vec3 normal = SNW_VEC3(ground->direction);
    const double square = snw_vec3_dot(normal, normal);
    return square == 0 || (normal.y > 0 && normal.y * normal.y > 1e-4 * square)
               ? NULL
               : "the ground's normal must point up";
}

static void edit_pose(const snw_node *node, const sinew_graph_node *desc, const snw_ik_batch *batch) {
    SNW_DISPATCH(batch->rig->simd, snw_solve_ground)(batch, desc->joints, snw_goal_count(node));
}

const snw_node_kind snw_ground_kind = {
    .name = "ground", SNW_IK_KIND, .compile = compile, .edit_pose = edit_pose, .goal_fault = goal_fault};
