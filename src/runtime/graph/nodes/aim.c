/* An aim points its last joint at the goal, and the joints before that each take a share of the rotation. */
#include "runtime/base/values.h"
#include "runtime/graph/node_kind.h"

/* The axes come from the rest pose, so a graph holds for rigs whose bones have other axes. */
static snw_aiming aiming_of(const sinew_rig *rig, uint32_t joint, snw_vec3 forward) {
    const snw_affine matrix = snw_model_matrix(rig, rig->rest, joint);
    return snw_aiming_of(joint, snw_affine_inverse_direction(&matrix, forward),
                         snw_affine_inverse_direction(&matrix, (snw_vec3){0, 1, 0}));
}

static sinew_status compile(sinew_graph *graph, snw_node *node, sinew_graph_node *desc, sinew_error *error) {
    if (!desc->joint_count) {
        return SNW_NODE_FAULT(error, desc, "joints", "it needs at least one joint");
    }
    if (snw_first_non_finite(desc->forward, 3) < 3) {
        return SNW_NODE_FAULT(error, desc, "forward", "its forward direction is not finite");
    }
    for (uint32_t i = 1; i < desc->joint_count; i++) {
        SNW_TRY(snw_check_chain(graph, desc, i - 1, i, error));
    }
    const snw_vec3 forward = SNW_VEC3(desc->forward);
    snw_aiming *aims = SNW_NEW(&graph->arena, snw_aiming, desc->joint_count);
    for (uint32_t i = 0; aims && i < desc->joint_count; i++) {
        aims[i] =
            aiming_of(graph->rig, desc->joints[i], snw_vec3_is_zero(forward) ? (snw_vec3){0, 0, 1} : forward);
    }
    node->data = aims;
    node->state_size = snw_goals_size(1);
    return SINEW_OK;
}

static void edit_pose(const snw_node *node, const sinew_graph_node *desc, const snw_ik_batch *batch) {
    SNW_DISPATCH(batch->rig->simd, snw_solve_aim)(batch, node->data, desc->joint_count);
}

const snw_node_kind snw_aim_kind = {.name = "aim", SNW_IK_KIND, .compile = compile, .edit_pose = edit_pose};
