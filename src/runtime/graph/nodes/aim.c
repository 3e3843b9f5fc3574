/* An aim points its last joint at the goal, and the joints before that each take a share of the turn. */
#include "runtime/base/values.h"
#include "runtime/graph/node_kind.h"
#include "runtime/ik/solvers.h"

/* The axes come from the rest pose, so a graph holds for rigs whose bones have other axes. */
static snw_aiming aiming_of(const sinew_pose *rest, uint32_t joint, snw_vec3 forward) {
    const snw_affine matrix = snw_model_matrix(rest, joint);
    return (snw_aiming){.node = joint,
                        .forward_axis = snw_affine_inverse_direction(&matrix, forward),
                        .up_axis = snw_affine_inverse_direction(&matrix, (snw_vec3){0, 1, 0})};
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
    sinew_pose *rest = NULL;
    SNW_TRY(sinew_pose_create(graph->rig, &rest, error));
    const snw_vec3 forward = SNW_VEC3(desc->forward);
    snw_aiming *aims = SNW_NEW(&graph->arena, snw_aiming, desc->joint_count);
    for (uint32_t i = 0; aims && i < desc->joint_count; i++) {
        aims[i] = aiming_of(rest, desc->joints[i], snw_vec3_is_zero(forward) ? (snw_vec3){0, 0, 1} : forward);
    }
    sinew_pose_destroy(rest);
    node->data = aims;
    node->state_size = snw_goals_size(1);
    return SINEW_OK;
}

static void edit_pose(const snw_node *node, const sinew_graph_node *desc, const snw_goals *goals,
                      sinew_pose *pose) {
    for (uint32_t i = 0; i < desc->joint_count; i++) {
        snw_aiming aim = ((const snw_aiming *)node->data)[i];
        aim.target = SNW_VEC3(goals->goals->position);
        aim.up = SNW_VEC3(goals->goals->direction);
        /* Of the turn that is left, so that every joint takes weight / count of the whole. */
        snw_solve_aim(pose, &aim, goals->weight / ((float)desc->joint_count - goals->weight * (float)i));
    }
}

const snw_node_kind snw_aim_kind = {.name = "aim", SNW_IK_KIND, .compile = compile, .edit_pose = edit_pose};
