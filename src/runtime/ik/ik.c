/* Each joint is solved in its parent's space, where rotating it is rigid whatever the scales above.
 * The arithmetic is in doubles: the bend of a nearly straight chain goes as the square root of a difference
 * of lengths, which floats would turn into jitter. */
#include "sinew/ik.h"

#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/math/affine.h"
#include "runtime/pose/pose.h"

/* The direction of `a` away from the unit `line`; zero if it lies on it, as nearly as floats can say. */
static snw_vec3 perpendicular(snw_vec3 line, snw_vec3 a) {
    const snw_vec3 rest =
        snw_vec3_sub(snw_vec3_normalise(a), snw_vec3_scale(line, snw_vec3_dot(snw_vec3_normalise(a), line)));
    return snw_vec3_length(rest) > 1e-6 ? snw_vec3_normalise(rest) : (snw_vec3){0, 0, 0};
}

static snw_vec3 any_perpendicular(snw_vec3 line) {
    return perpendicular(line, fabs(line.z) < 0.9 ? (snw_vec3){0, 0, 1} : (snw_vec3){0, 1, 0});
}

static sinew_transform transform_at(const sinew_pose *pose, uint32_t node) {
    sinew_transform local = {0};
    sinew_pose_get_transform(pose, node, &local, NULL);
    return local;
}

static snw_affine local_matrix(const sinew_pose *pose, uint32_t node) {
    const sinew_transform local = transform_at(pose, node);
    const float *t = local.translation, *q = local.rotation, *s = local.scale;
    const snw_affine parts = snw_affine_from_trs(
        (double[]){t[0], t[1], t[2]}, (double[]){q[0], q[1], q[2], q[3]}, (double[]){s[0], s[1], s[2]});
    if (!pose->rig->layout[node].shear) {
        return parts;
    }
    const snw_affine shear = snw_affine_from_rows(pose->rig->layout[node].shear);
    return snw_affine_product(&parts, &shear);
}

static uint32_t parent_of(const sinew_pose *pose, uint32_t node) {
    return pose->rig->nodes[node].parent;
}

/* From the space of `node` to that of the parent of its ancestor `top`, or to the model's for SINEW_NONE. */
static snw_affine matrix_up_to(const sinew_pose *pose, uint32_t node, uint32_t top) {
    const uint32_t stop = top == SINEW_NONE ? SINEW_NONE : parent_of(pose, top);
    snw_affine whole = SNW_AFFINE_IDENTITY;
    for (; node != stop; node = parent_of(pose, node)) {
        const snw_affine local = local_matrix(pose, node);
        whole = snw_affine_product(&local, &whole);
    }
    return whole;
}

static snw_vec3 translation_of(const sinew_pose *pose, uint32_t node) {
    const sinew_transform local = transform_at(pose, node);
    return SNW_VEC3(local.translation);
}

/* From the joint to a point of the model, in the space that `parent` maps to the model's. */
static snw_vec3 towards(const snw_affine *parent, snw_vec3 joint, const float point[3]) {
    return snw_affine_inverse_direction(parent,
                                        snw_vec3_sub(SNW_VEC3(point), snw_affine_point(parent, joint)));
}

/* Takes the direction `from` to `to` by the shortest way, then rolls about `to` until `side` leans towards
 * `wanted_side`. A step that lacks a direction is left out. */
static snw_quat align(snw_vec3 from, snw_vec3 to, snw_vec3 side, snw_vec3 wanted_side) {
    from = snw_vec3_normalise(from);
    to = snw_vec3_normalise(to);
    if (snw_vec3_is_zero(from) || snw_vec3_is_zero(to)) {
        return SNW_QUAT_IDENTITY;
    }
    const snw_vec3 normal = snw_vec3_cross(from, to);
    const snw_quat swing = snw_quat_from_axis_angle(
        snw_vec3_length(normal) > 1e-9 ? snw_vec3_normalise(normal) : any_perpendicular(from),
        atan2(snw_vec3_length(normal), snw_vec3_dot(from, to)));
    const snw_vec3 has = perpendicular(to, snw_quat_rotate(swing, side));
    const snw_vec3 wants = perpendicular(to, wanted_side);
    if (snw_vec3_is_zero(has) || snw_vec3_is_zero(wants)) {
        return swing;
    }
    return snw_quat_product(snw_quat_from_axis_angle(to, atan2(snw_vec3_dot(snw_vec3_cross(has, wants), to),
                                                               snw_vec3_dot(has, wants))),
                            swing);
}

static void apply(sinew_pose *pose, uint32_t node, snw_quat change, float weight) {
    const double angle = 2 * atan2(snw_vec3_length(snw_quat_vector(change)), fabs(change.w));
    if (!(angle * weight > 0)) {
        return;
    }
    sinew_transform local = transform_at(pose, node);
    const snw_quat part = snw_quat_from_axis_angle(snw_vec3_normalise(snw_quat_vector(change)),
                                                   copysign(angle * weight, change.w));
    snw_quat_store_floats(snw_quat_product(part, SNW_QUAT(local.rotation)), local.rotation);
    sinew_pose_set_transform(pose, node, &local, NULL);
}

/* The middle joint's plane of bending, in its parent's space. */
typedef struct hinge {
    snw_affine space; /* To that of the root's parent. */
    snw_vec3 upper;   /* From the root to the middle joint, in that of the root's parent. */
    snw_vec3 inwards; /* Towards the root. */
    snw_vec3 across;
    double lower_length;
} hinge;

/* From the root to the end, with the joint open by `angle`: 0 is folded, and pi is straight. */
static snw_vec3 span_at(const hinge *joint, double angle) {
    const snw_vec3 lower =
        snw_vec3_add(snw_vec3_scale(joint->inwards, cos(angle)), snw_vec3_scale(joint->across, sin(angle)));
    return snw_vec3_add(joint->upper,
                        snw_affine_direction(&joint->space, snw_vec3_scale(lower, joint->lower_length)));
}

static double opening_for(const hinge *joint, double distance) {
    const double a = snw_vec3_length(joint->upper);
    const double b =
        joint->lower_length * snw_vec3_length(snw_affine_direction(&joint->space, joint->inwards));
    if (distance >= a + b || distance <= fabs(a - b)) {
        return distance >= a + b ? SNW_PI : 0;
    }
    double angle = acos(fmax(-1, fmin(1, (a * a + b * b - distance * distance) / (2 * a * b))));
    /* The law of cosines is the answer unless an uneven scale inside the chain stretches the lower bone as it
     * rotates. Then it is the first guess of a bisection. */
    double low = 0;
    double high = SNW_PI;
    for (int step = 0; step < 40; step++) {
        const double excess = snw_vec3_length(span_at(joint, angle)) - distance;
        if (fabs(excess) <= 3e-7 * (a + b)) {
            break;
        }
        *(excess < 0 ? &low : &high) = angle;
        angle = (low + high) / 2;
    }
    return angle;
}

static void solve_two_bone(sinew_pose *pose, const sinew_reach *reach, float weight) {
    const snw_affine parent = matrix_up_to(pose, parent_of(pose, reach->root), SINEW_NONE);
    const snw_vec3 root = translation_of(pose, reach->root);
    const snw_vec3 middle = translation_of(pose, reach->middle);
    const snw_vec3 target = towards(&parent, root, reach->target);
    const snw_vec3 pole = reach->pole ? towards(&parent, root, reach->pole) : (snw_vec3){0, 0, 0};
    const snw_affine below = matrix_up_to(pose, parent_of(pose, reach->end), reach->middle);
    const snw_vec3 lower = snw_vec3_sub(snw_affine_point(&below, translation_of(pose, reach->end)), middle);
    hinge joint = {.space = matrix_up_to(pose, parent_of(pose, reach->middle), reach->root),
                   .lower_length = snw_vec3_length(lower)};
    joint.upper = snw_vec3_sub(snw_affine_point(&joint.space, middle), root);
    joint.inwards =
        snw_vec3_normalise(snw_affine_inverse_direction(&joint.space, snw_vec3_scale(joint.upper, -1)));
    if (snw_vec3_is_zero(snw_affine_inverse_direction(&parent, (snw_vec3){1, 1, 1}))) {
        return; /* Scaled flat, so the target cannot be brought into the root's space. */
    }
    if (snw_vec3_is_zero(joint.inwards) ||
        snw_vec3_is_zero(lower)) { /* One bone is left, to point at the target. */
        const snw_vec3 span = snw_vec3_add(joint.upper, snw_affine_direction(&joint.space, lower));
        apply(pose, reach->root, align(span, target, pole, pole), weight);
        return;
    }
    joint.across = perpendicular(joint.inwards, lower);
    if (snw_vec3_is_zero(joint.across)) { /* Straight or folded: bend the way that needs the least roll. */
        const snw_vec3 side = snw_quat_rotate(align(target, joint.upper, (snw_vec3){0, 0, 0}, pole),
                                              perpendicular(snw_vec3_normalise(target), pole));
        joint.across = perpendicular(joint.inwards,
                                     snw_affine_inverse_direction(&joint.space, snw_vec3_scale(side, -1)));
    }
    if (snw_vec3_is_zero(joint.across)) {
        joint.across = any_perpendicular(joint.inwards);
    }
    const double opening = opening_for(&joint, snw_vec3_length(target));
    const double before = atan2(snw_vec3_dot(lower, joint.across), snw_vec3_dot(lower, joint.inwards));
    const snw_vec3 span = span_at(&joint, opening);
    /* Taken from the hinge, the knee's side is known for a straight chain too, so the roll does not jump. */
    const snw_vec3 knee =
        snw_vec3_cross(span, snw_vec3_cross(joint.upper, snw_affine_direction(&joint.space, joint.across)));
    apply(pose, reach->middle,
          snw_quat_from_axis_angle(snw_vec3_cross(joint.inwards, joint.across), opening - before), weight);
    apply(pose, reach->root, align(span, target, knee, pole), weight);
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
    for (uint32_t at = parent_of(pose, node); at != SINEW_NONE; at = parent_of(pose, at)) {
        if (at == ancestor) {
            return SINEW_OK;
        }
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
    solve_two_bone(pose, reach, weight);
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
    const snw_affine parent = matrix_up_to(pose, parent_of(pose, aim->node), SINEW_NONE);
    const snw_affine own = local_matrix(pose, aim->node);
    const snw_quat change = align(snw_affine_direction(&own, axis_or(aim->forward_axis, (snw_vec3){0, 0, 1})),
                                  towards(&parent, translation_of(pose, aim->node), aim->target),
                                  snw_affine_direction(&own, axis_or(aim->up_axis, (snw_vec3){0, 1, 0})),
                                  snw_affine_inverse_direction(&parent, SNW_VEC3(aim->up)));
    apply(pose, aim->node, change, weight);
    return SINEW_OK;
}
