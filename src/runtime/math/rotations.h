/* Rotations that are found from directions and matrices, in double precision. */
#ifndef SNW_MATH_ROTATIONS_H
#define SNW_MATH_ROTATIONS_H

#include "runtime/math/affine.h"

#define SNW_DEGREE (SNW_PI / 180)

/* 0 if either has no length. */
static inline double snw_vec3_angle(snw_vec3 a, snw_vec3 b) {
    return atan2(snw_vec3_length(snw_vec3_cross(a, b)), snw_vec3_dot(a, b) + 0.0);
}

static inline double snw_vec3_distance(snw_vec3 a, snw_vec3 b) {
    return snw_vec3_length(snw_vec3_sub(a, b));
}

static inline snw_vec3 snw_vec3_lerp(snw_vec3 a, snw_vec3 b, double u) {
    return snw_vec3_add(a, snw_vec3_scale(snw_vec3_sub(b, a), u));
}

/* The part of `a` that is at right angles to a unit axis. */
static inline snw_vec3 snw_vec3_reject(snw_vec3 a, snw_vec3 axis) {
    return snw_vec3_sub(a, snw_vec3_scale(axis, snw_vec3_dot(a, axis)));
}

static inline snw_quat snw_quat_normalised(snw_quat q) {
    double parts[4];
    snw_quat_store(q, parts);
    snw_quat_normalise(parts);
    return SNW_QUAT(parts);
}

/* The rotation `r` for which a * r is `b`. */
static inline snw_quat snw_quat_relative(snw_quat a, snw_quat b) {
    return snw_quat_product(snw_quat_conjugate(a), b);
}

static inline double snw_quat_angle(snw_quat q) {
    return 2 * atan2(snw_vec3_length(snw_quat_vector(q)), fabs(q.w));
}

/* The shortest rotation from one direction to another; none if either has no length. */
static inline snw_quat snw_quat_swing(snw_vec3 from, snw_vec3 to) {
    from = snw_vec3_normalise(from);
    to = snw_vec3_normalise(to);
    const double w = 1 + snw_vec3_dot(from, to);
    const snw_vec3 other = fabs(from.z) < 0.9 ? (snw_vec3){0, 0, 1} : (snw_vec3){0, 1, 0};
    const snw_vec3 axis = w > 1e-12 ? snw_vec3_cross(from, to) : snw_vec3_reject(other, from);
    return snw_quat_normalised((snw_quat){axis.x, axis.y, axis.z, w});
}

/* The rotation about a unit axis that brings `from` nearest to `to`. */
static inline snw_quat snw_quat_twist(snw_vec3 axis, snw_vec3 from, snw_vec3 to) {
    from = snw_vec3_reject(from, axis);
    return snw_quat_from_axis_angle(
        axis, atan2(snw_vec3_dot(snw_vec3_cross(from, to), axis), snw_vec3_dot(from, to) + 0.0));
}

/* From one direction to another, first about a unit `forward` axis, as an arm goes from an A-pose to a
 * T-pose; the shortest way would roll it a little. Directions near that axis do go the shortest way. */
static inline snw_quat snw_quat_raise(snw_vec3 from, snw_vec3 to, snw_vec3 forward) {
    const double along = fmax(fabs(snw_vec3_dot(snw_vec3_normalise(from), forward)),
                              fabs(snw_vec3_dot(snw_vec3_normalise(to), forward)));
    const snw_quat first = along < 0.8 ? snw_quat_twist(forward, from, to) : SNW_QUAT_IDENTITY;
    return snw_quat_product(snw_quat_swing(snw_quat_rotate(first, from), to), first);
}

/* The rotation that takes Y to `y`, and X as near to `x` as that allows. */
static inline snw_quat snw_quat_from_axes(snw_vec3 x, snw_vec3 y) {
    const snw_quat swing = snw_quat_swing((snw_vec3){0, 1, 0}, y);
    return snw_quat_normalised(snw_quat_product(
        snw_quat_twist(snw_vec3_normalise(y), snw_quat_rotate(swing, (snw_vec3){1, 0, 0}), x), swing));
}

static inline snw_quat snw_affine_rotation(const snw_affine *m) {
    return snw_quat_from_axes(snw_affine_column(m, 0), snw_affine_column(m, 1));
}

/* A node's transform in model space. Its rotation is kept apart, since a scale can hide it in the matrix. */
typedef struct snw_frame {
    snw_affine matrix;
    snw_quat rotation;
} snw_frame;

#define SNW_FRAME_IDENTITY ((snw_frame){SNW_AFFINE_IDENTITY, SNW_QUAT_IDENTITY})

typedef struct snw_trs {
    double translation[3], rotation[4], scale[3];
} snw_trs;

static inline snw_vec3 snw_frame_origin(const snw_frame *frame) {
    return snw_affine_column(&frame->matrix, 3);
}

static inline snw_frame snw_frame_child(const snw_frame *parent, const snw_trs *local) {
    const snw_affine matrix = snw_affine_from_trs(local->translation, local->rotation, local->scale);
    return (snw_frame){snw_affine_product(&parent->matrix, &matrix),
                       snw_quat_product(parent->rotation, SNW_QUAT(local->rotation))};
}

/* From a sinew_transform. */
#define SNW_TRS(from)                                                                            \
    ((snw_trs){{(from).translation[0], (from).translation[1], (from).translation[2]},            \
               {(from).rotation[0], (from).rotation[1], (from).rotation[2], (from).rotation[3]}, \
               {(from).scale[0], (from).scale[1], (from).scale[2]}})

#endif
