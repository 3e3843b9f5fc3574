/* Two-bone IK. The end keeps its orientation in model space. */
#include "runtime/graph/node_kind.h"
#include "runtime/ik/solvers.h"

static sinew_status compile(sinew_graph *graph, snw_node *node, sinew_graph_node *desc, sinew_error *error) {
    if (desc->joint_count != 3) {
        return SNW_NODE_FAULT(error, desc, "joints",
                              "it needs 3 joints, the root, the middle and the end, not %u",
                              desc->joint_count);
    }
    node->state_size = snw_goals_size(1);
    SNW_TRY(snw_check_chain(graph, desc, 0, 1, error));
    return snw_check_chain(graph, desc, 1, 2, error);
}

static void edit_pose(const snw_node *node, const sinew_graph_node *desc, const snw_goals *goals,
                      sinew_pose *pose) {
    (void)node;
    const snw_two_bone chain = {desc->joints[0],
                                desc->joints[1],
                                desc->joints[2],
                                SNW_VEC3(goals->goals->position),
                                SNW_VEC3(goals->goals->direction),
                                .tilt = &SNW_QUAT_IDENTITY};
    snw_solve_two_bone(pose, &chain, goals->weight);
}

const snw_node_kind snw_two_bone_ik_kind = {
    .name = "two_bone_ik", SNW_IK_KIND, .compile = compile, .edit_pose = edit_pose};
