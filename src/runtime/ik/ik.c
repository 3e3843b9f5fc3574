/* Checks the public calls, and hands them to the solvers. */
#include "sinew/ik.h"

#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/ik/solvers.h"

snw_affine snw_model_matrix(const sinew_rig *rig, const float *values, uint32_t node) {
    snw_affine whole = SNW_AFFINE_IDENTITY;
    for (; node != SINEW_NONE; node = rig->nodes[node].parent) {
        const snw_affine local = snw_local_matrix(rig, values, node);
        whole = snw_affine_product(&local, &whole);
    }
    return whole;
}

bool snw_is_below(const sinew_rig *rig, uint32_t node, uint32_t ancestor) {
    do {
        node = rig->nodes[node].parent;
    } while (node != SINEW_NONE && node != ancestor);
    return node != SINEW_NONE;
}

static snw_ik_batch batch_of_one(sinew_pose *pose, const sinew_goal *goal, float weight) {
    pose->constants = 0;
    return (snw_ik_batch){pose->rig, weight > 0, {snw_pose_values(pose)}, {goal}, {weight}};
}

static sinew_status check_joint(const sinew_pose *pose, uint32_t node, float weight, sinew_error *error) {
    if (node >= pose->rig->node_count) {
        return snw_fail_index(error, "rig", "node", node);
    }
    return weight >= 0 && weight <= 1
               ? SINEW_OK
               : SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the weight is not from 0 to 1");
}

static sinew_status check_below(const sinew_pose *pose, uint32_t node, uint32_t ancestor,
                                sinew_error *error) {
    if (snw_is_below(pose->rig, node, ancestor)) {
        return SINEW_OK;
    }
    return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "node %u \"%s\" is not below node %u \"%s\"", node,
                    pose->rig->nodes[node].name, ancestor, pose->rig->nodes[ancestor].name);
}

static sinew_status check_vector(const float *value, const char *name, sinew_error *error) {
    return !value || snw_first_non_finite(value, 3) == 3
               ? SINEW_OK
               : SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the %s is not finite", name);
}

sinew_status sinew_pose_reach(sinew_pose *pose, const sinew_reach *reach, float weight, sinew_error *error) {
    SNW_REQUIRE(pose, error);
    SNW_REQUIRE(reach, error);
    SNW_TRY(check_joint(pose, reach->root, weight, error));
    SNW_TRY(check_joint(pose, reach->middle, weight, error));
    SNW_TRY(check_joint(pose, reach->end, weight, error));
    SNW_TRY(check_below(pose, reach->middle, reach->root, error));
    SNW_TRY(check_below(pose, reach->end, reach->middle, error));
    SNW_TRY(check_vector(reach->target, "target", error));
    SNW_TRY(check_vector(reach->pole, "pole", error));
    sinew_goal goal = {{reach->target[0], reach->target[1], reach->target[2]}, {0}};
    if (reach->pole) {
        const snw_affine root = snw_model_matrix(pose->rig, snw_pose_values(pose), reach->root);
        snw_vec3_store_floats(
            snw_vec3_normalise(snw_vec3_sub(SNW_VEC3(reach->pole), snw_affine_column(&root, 3))),
            goal.direction);
    }
    const snw_ik_batch batch = batch_of_one(pose, &goal, weight);
    const uint32_t joints[] = {reach->root, reach->middle, reach->end};
    SNW_DISPATCH(pose->rig->simd, snw_solve_two_bone)(&batch, joints, reach->keep_end_orientation);
    return SINEW_OK;
}

static snw_vec3 axis_or(const float axis[3], snw_vec3 otherwise) {
    return snw_vec3_is_zero(SNW_VEC3(axis)) ? otherwise : SNW_VEC3(axis);
}

sinew_status sinew_pose_aim(sinew_pose *pose, const sinew_aim *aim, float weight, sinew_error *error) {
    SNW_REQUIRE(pose, error);
    SNW_REQUIRE(aim, error);
    SNW_TRY(check_joint(pose, aim->node, weight, error));
    SNW_TRY(check_vector(aim->target, "target", error));
    SNW_TRY(check_vector(aim->up, "up direction", error));
    SNW_TRY(check_vector(aim->forward_axis, "forward axis", error));
    SNW_TRY(check_vector(aim->up_axis, "up axis", error));
    const sinew_goal goal = {{aim->target[0], aim->target[1], aim->target[2]},
                             {aim->up[0], aim->up[1], aim->up[2]}};
    const snw_ik_batch batch = batch_of_one(pose, &goal, weight);
    const snw_aiming joint = snw_aiming_of(aim->node, axis_or(aim->forward_axis, (snw_vec3){0, 0, 1}),
                                           axis_or(aim->up_axis, (snw_vec3){0, 1, 0}));
    SNW_DISPATCH(pose->rig->simd, snw_solve_aim)(&batch, &joint, 1);
    return SINEW_OK;
}
