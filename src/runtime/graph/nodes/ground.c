/* Clips are made on level ground, at a height of 0. This moves each foot up or down by the real ground's
 * height below it, and tilts it by the slope. The pelvis goes with the lowest foot, so no leg has to stretch.
 */
#include "runtime/graph/node_kind.h"
#include "runtime/ik/solvers.h"

enum {
    MOST_LEGS = 16
};

static sinew_status compile(sinew_graph *graph, snw_node *node, sinew_graph_node *desc, sinew_error *error) {
    if (desc->joint_count % 3 != 1 || desc->joint_count == 1 || desc->joint_count / 3 > MOST_LEGS) {
        return SNW_NODE_FAULT(
            error, desc, "joints",
            "it needs the pelvis, and then a hip, a knee and an ankle for each of 1 to %d legs", MOST_LEGS);
    }
    for (uint32_t i = 1; i < desc->joint_count; i++) {
        SNW_TRY(snw_check_chain(graph, desc, i % 3 == 1 ? 0 : i - 1, i, error));
    }
    node->state_size = snw_goals_size(desc->joint_count / 3);
    return SINEW_OK;
}

static snw_vec3 normal_of(const sinew_goal *ground) {
    const snw_vec3 given = SNW_VEC3(ground->direction);
    return snw_vec3_is_zero(given) ? (snw_vec3){0, 1, 0} : snw_vec3_normalise(given);
}

static const char *goal_fault(const sinew_goal *ground) {
    return normal_of(ground).y > 0.01 ? NULL : "the ground's normal must point up";
}

static void lift(sinew_pose *pose, uint32_t node, double height) {
    const snw_affine parent = snw_model_matrix(pose, pose->rig->nodes[node].parent);
    const snw_vec3 move = snw_affine_inverse_direction(&parent, (snw_vec3){0, height, 0});
    sinew_transform local = snw_transform_read(pose->rig, snw_pose_values(pose), node);
    snw_vec3_store_floats(snw_vec3_add(SNW_VEC3(local.translation), move), local.translation);
    snw_transform_write(pose, node, &local);
}

static void edit_pose(const snw_node *node, const sinew_graph_node *desc, const snw_goals *goals,
                      sinew_pose *pose) {
    snw_vec3 targets[MOST_LEGS];
    double lowest = INFINITY;
    for (size_t leg = 0; leg < snw_goal_count(node); leg++) {
        const snw_affine ankle = snw_model_matrix(pose, desc->joints[3 * leg + 3]);
        const snw_vec3 normal = normal_of(&goals->goals[leg]);
        targets[leg] = snw_affine_column(&ankle, 3);
        const snw_vec3 to_ground =
            snw_vec3_sub(SNW_VEC3(goals->goals[leg].position), (snw_vec3){targets[leg].x, 0, targets[leg].z});
        const double height = goals->weight * snw_vec3_dot(normal, to_ground) / normal.y;
        targets[leg].y += height;
        lowest = fmin(lowest, height);
    }
    lift(pose, desc->joints[0], lowest);
    for (size_t leg = 0; leg < snw_goal_count(node); leg++) {
        const uint32_t *joints = desc->joints + 3 * leg + 1;
        const snw_vec3 up = {0, 1, 0};
        const snw_quat tilt =
            snw_shortest_arc(up, snw_vec3_add(snw_vec3_scale(up, 1 - goals->weight),
                                              snw_vec3_scale(normal_of(&goals->goals[leg]), goals->weight)));
        snw_solve_two_bone(pose,
                           &(snw_two_bone){joints[0],
                                           joints[1],
                                           joints[2],
                                           targets[leg],
                                           {0, 0, 1},
                                           .bend_is_a_hint = true,
                                           .tilt = &tilt},
                           1);
    }
}

const snw_node_kind snw_ground_kind = {
    .name = "ground", SNW_IK_KIND, .compile = compile, .edit_pose = edit_pose, .goal_fault = goal_fault};
