/* Two-bone IK. The end keeps its orientation in model space. */
#include "runtime/graph/node_kind.h"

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

static void edit_pose(const snw_node *node, const sinew_graph_node *desc, const snw_ik_batch *batch) {
    (void)node;
    SNW_DISPATCH(batch->rig->simd, snw_solve_two_bone)(batch, desc->joints, true);
}

const snw_node_kind snw_two_bone_ik_kind = {
    .name = "two_bone_ik", SNW_IK_KIND, .compile = compile, .edit_pose = edit_pose};
