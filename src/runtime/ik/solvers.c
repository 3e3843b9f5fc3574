/* Each joint is solved in its parent's space, where rotating it is rigid whatever the scales above.
 * The arithmetic is in doubles: the bend of a nearly straight chain goes as the square root of a difference
 * of lengths, which floats would turn into jitter. */
#include "runtime/ik/solvers.h"

#include "runtime/math/trig.h"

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
    return snw_transform_read(pose->rig, snw_pose_const_values(pose), node);
}

static uint32_t parent_of(const sinew_pose *pose, uint32_t node) {
    return pose->rig->nodes[node].parent;
}

/* From the space of `node` to that of the parent of its ancestor `top`, or to the model's for SINEW_NONE. */
static snw_affine matrix_up_to(const sinew_pose *pose, uint32_t node, uint32_t top) {
    const uint32_t stop = top == SINEW_NONE ? SINEW_NONE : parent_of(pose, top);
    snw_affine whole = SNW_AFFINE_IDENTITY;
    for (; node != stop; node = parent_of(pose, node)) {
        const snw_affine local = snw_local_matrix(pose->rig, snw_pose_const_values(pose), node);
        whole = snw_affine_product(&local, &whole);
    }
    return whole;
}

snw_affine snw_model_matrix(const sinew_pose *pose, uint32_t node) {
    return matrix_up_to(pose, node, SINEW_NONE);
}

bool snw_is_below(const sinew_rig *rig, uint32_t node, uint32_t ancestor) {
    do {
        node = rig->nodes[node].parent;
    } while (node != SINEW_NONE && node != ancestor);
    return node != SINEW_NONE;
}

static snw_vec3 translation_of(const sinew_pose *pose, uint32_t node) {
    const sinew_transform local = transform_at(pose, node);
    return SNW_VEC3(local.translation);
}

/* From the joint to a point of the model, in the space that `parent` maps to the model's. */
static snw_vec3 towards(const snw_affine *parent, snw_vec3 joint, snw_vec3 point) {
    return snw_affine_inverse_direction(parent, snw_vec3_sub(point, snw_affine_point(parent, joint)));
}

/* The rotation about a unit axis by the angle that has this sine and cosine. */
static snw_quat rotation_about(snw_vec3 axis, double sine, double cosine) {
    const double half_sine = cosine < 0 ? 1 - cosine : sine;
    const double half_cosine = cosine < 0 ? sine : 1 + cosine;
    const double scale = 1 / sqrt(half_sine * half_sine + half_cosine * half_cosine);
    const snw_vec3 vector = snw_vec3_scale(axis, half_sine * scale);
    return (snw_quat){vector.x, vector.y, vector.z, half_cosine * scale};
}

snw_quat snw_shortest_arc(snw_vec3 from, snw_vec3 to) {
    from = snw_vec3_normalise(from);
    to = snw_vec3_normalise(to);
    if (snw_vec3_is_zero(from) || snw_vec3_is_zero(to)) {
        return SNW_QUAT_IDENTITY;
    }
    const snw_vec3 normal = snw_vec3_cross(from, to);
    const double sine = snw_vec3_length(normal);
    return rotation_about(sine > 1e-9 ? snw_vec3_scale(normal, 1 / sine) : any_perpendicular(from), sine,
                          snw_vec3_dot(from, to));
}

/* The shortest arc, and then a roll about `to` until `side` leans towards `wanted_side`. A step that lacks a
 * direction is left out. */
static snw_quat align(snw_vec3 from, snw_vec3 to, snw_vec3 side, snw_vec3 wanted_side) {
    const snw_quat swing = snw_shortest_arc(from, to);
    if (snw_vec3_is_zero(from) || snw_vec3_is_zero(to) || snw_vec3_is_zero(wanted_side)) {
        return swing;
    }
    to = snw_vec3_normalise(to);
    const snw_vec3 has = perpendicular(to, snw_quat_rotate(swing, side));
    const snw_vec3 wants = perpendicular(to, wanted_side);
    if (snw_vec3_is_zero(has) || snw_vec3_is_zero(wants)) {
        return swing;
    }
    return snw_quat_product(
        rotation_about(to, snw_vec3_dot(snw_vec3_cross(has, wants), to), snw_vec3_dot(has, wants)), swing);
}

static void apply(sinew_pose *pose, uint32_t node, snw_quat change, float weight) {
    const double sine = snw_vec3_length(snw_quat_vector(change));
    if (!(sine * weight > 0)) {
        return;
    }
    if (weight < 1) {
        const double half = weight * snw_atan2(sine, fabs(change.w));
        const snw_vec3 part =
            snw_vec3_scale(snw_quat_vector(change), copysign(snw_sin(half), change.w) / sine);
        change = (snw_quat){part.x, part.y, part.z, snw_cos(half)};
    }
    sinew_transform local = transform_at(pose, node);
    snw_quat_store_floats(snw_quat_product(change, SNW_QUAT(local.rotation)), local.rotation);
    snw_transform_write(pose, node, &local);
}

/* The middle joint's plane of bending, in its parent's space. */
typedef struct hinge {
    snw_affine space; /* To that of the root's parent. */
    snw_vec3 upper;   /* From the root to the middle joint, in that of the root's parent. */
    snw_vec3 inwards; /* Towards the root. */
    snw_vec3 across;
    double lower_length;
} hinge;

static double sine_of(double cosine) {
    return sqrt((1 - cosine) * (1 + cosine));
}

/* From the root to the end. `cosine` is of the angle inside the joint: 1 is folded, and -1 is straight. */
static snw_vec3 span_at(const hinge *joint, double cosine) {
    const snw_vec3 lower =
        snw_vec3_add(snw_vec3_scale(joint->inwards, cosine), snw_vec3_scale(joint->across, sine_of(cosine)));
    return snw_vec3_add(joint->upper,
                        snw_affine_direction(&joint->space, snw_vec3_scale(lower, joint->lower_length)));
}

static double cosine_for(const hinge *joint, double distance) {
    const double a = snw_vec3_length(joint->upper);
    const double b =
        joint->lower_length * snw_vec3_length(snw_affine_direction(&joint->space, joint->inwards));
    if (distance >= a + b || distance <= fabs(a - b)) {
        return distance >= a + b ? -1 : 1;
    }
    double cosine = fmax(-1, fmin(1, (a * a + b * b - distance * distance) / (2 * a * b)));
    /* The law of cosines is the answer unless an uneven scale inside the chain stretches the lower bone as it
     * rotates. Then it is the first guess of a bisection. */
    double too_short = 1;
    double too_long = -1;
    for (int step = 0; step < 50; step++) {
        const double excess = snw_vec3_length(span_at(joint, cosine)) - distance;
        if (fabs(excess) <= 3e-7 * (a + b)) {
            break;
        }
        *(excess < 0 ? &too_short : &too_long) = cosine;
        cosine = (too_short + too_long) / 2;
    }
    return cosine;
}

static void bend_and_swing(sinew_pose *pose, const snw_two_bone *chain, float weight) {
    const snw_affine parent = snw_model_matrix(pose, parent_of(pose, chain->root));
    const snw_vec3 root = translation_of(pose, chain->root);
    const snw_vec3 middle = translation_of(pose, chain->middle);
    const snw_vec3 target = towards(&parent, root, chain->target);
    const snw_vec3 pole = snw_affine_inverse_direction(&parent, chain->bend);
    const snw_affine below = matrix_up_to(pose, parent_of(pose, chain->end), chain->middle);
    const snw_vec3 lower = snw_vec3_sub(snw_affine_point(&below, translation_of(pose, chain->end)), middle);
    hinge joint = {.space = matrix_up_to(pose, parent_of(pose, chain->middle), chain->root),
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
        apply(pose, chain->root, align(span, target, pole, pole), weight);
        return;
    }
    joint.across = perpendicular(joint.inwards, lower);
    if (snw_vec3_is_zero(joint.across)) { /* Straight or folded: bend the way that needs the least roll. */
        const snw_vec3 side = snw_quat_rotate(snw_shortest_arc(target, joint.upper),
                                              perpendicular(snw_vec3_normalise(target), pole));
        joint.across = perpendicular(joint.inwards,
                                     snw_affine_inverse_direction(&joint.space, snw_vec3_scale(side, -1)));
    }
    if (snw_vec3_is_zero(joint.across)) {
        joint.across = any_perpendicular(joint.inwards);
    }
    const double cosine = cosine_for(&joint, snw_vec3_length(target));
    const snw_vec3 span = span_at(&joint, cosine);
    /* Taken from the hinge, the knee's side is known for a straight chain too, so the roll does not jump. */
    const snw_vec3 knee =
        snw_vec3_cross(span, snw_vec3_cross(joint.upper, snw_affine_direction(&joint.space, joint.across)));
    const double old_sine = snw_vec3_dot(lower, joint.across) / joint.lower_length;
    const double old_cosine = snw_vec3_dot(lower, joint.inwards) / joint.lower_length;
    apply(pose, chain->middle,
          rotation_about(snw_vec3_cross(joint.inwards, joint.across),
                         sine_of(cosine) * old_cosine - cosine * old_sine,
                         cosine * old_cosine + sine_of(cosine) * old_sine),
          weight);
    apply(pose, chain->root, align(span, target, knee, chain->bend_is_a_hint ? (snw_vec3){0, 0, 0} : pole),
          weight);
}

static void orient(sinew_pose *pose, uint32_t node, const snw_affine *wanted, snw_quat tilt) {
    const snw_affine parent = snw_model_matrix(pose, parent_of(pose, node));
    const snw_affine own = snw_local_matrix(pose->rig, snw_pose_const_values(pose), node);
    snw_vec3 axes[2];
    for (int i = 0; i < 2; i++) {
        axes[i] = snw_affine_inverse_direction(&parent, snw_quat_rotate(tilt, snw_affine_column(wanted, i)));
    }
    apply(pose, node, align(snw_affine_column(&own, 0), axes[0], snw_affine_column(&own, 1), axes[1]), 1);
}

void snw_solve_two_bone(sinew_pose *pose, const snw_two_bone *chain, float weight) {
    const snw_affine end = snw_model_matrix(pose, chain->tilt ? chain->end : SINEW_NONE);
    bend_and_swing(pose, chain, weight);
    if (chain->tilt && weight > 0) {
        orient(pose, chain->end, &end, *chain->tilt);
    }
}

void snw_solve_aim(sinew_pose *pose, const snw_aiming *aim, float weight) {
    const snw_affine parent = snw_model_matrix(pose, parent_of(pose, aim->node));
    const snw_affine own = snw_local_matrix(pose->rig, snw_pose_const_values(pose), aim->node);
    const snw_quat change =
        align(snw_affine_direction(&own, aim->forward_axis),
              towards(&parent, translation_of(pose, aim->node), aim->target),
              snw_affine_direction(&own, aim->up_axis), snw_affine_inverse_direction(&parent, aim->up));
    apply(pose, aim->node, change, weight);
}
