/* Directions, and the rotations between them. A direction is a unit vector, or zeros where there is none. */
#ifndef SNW_IK_ARC_LANES_H
#define SNW_IK_ARC_LANES_H

#include "runtime/math/lanes3.h"

/* The sine of an angle that floats cannot tell from none. */
#define LEAST_SINE 2e-6F

SNW_INLINE lanes is_missing(lanes3 direction) {
    return lanes_less(lanes3_dot(direction, direction), lanes_splat(0.5F));
}

/* The direction of `v`, or zeros unless it is finite and longer than `least`. */
SNW_INLINE lanes3 direction_above(lanes3 v, float least) {
    const lanes square = lanes3_dot(v, v);
    const lanes finite = lanes_select(lanes_less(square, lanes_splat(1e37F)), square, lanes_splat(0));
    return lanes3_select(lanes_less(lanes_splat(least * least), finite),
                         lanes3_scale(v, lanes_div(lanes_splat(1), lanes_sqrt(square))),
                         lanes3_splat(0, 0, 0));
}

SNW_INLINE lanes3 direction_of(lanes3 v) {
    return direction_above(v, 1e-18F);
}

/* The direction of `direction` away from `line`. */
SNW_INLINE lanes3 perpendicular(lanes3 line, lanes3 direction) {
    return direction_above(lanes3_cross(lanes3_cross(line, direction), line), LEAST_SINE);
}

SNW_INLINE lanes3 any_perpendicular(lanes3 line) {
    return perpendicular(line, lanes3_select(lanes_less(lanes_abs(line.z), lanes_splat(0.9F)),
                                             lanes3_splat(0, 0, 1), lanes3_splat(0, 1, 0)));
}

/* The identity in the lanes of `mask`, and `rotation` in the others. */
SNW_INLINE lanes4 unless(lanes mask, lanes4 rotation) {
    const lanes zero = lanes_splat(0);
    return lanes4_select(mask, (lanes4){zero, zero, zero, lanes_splat(1)}, rotation);
}

SNW_INLINE lanes3 rotate(lanes4 q, lanes3 v) {
    const lanes3 axis = {q.x, q.y, q.z};
    const lanes3 twice = lanes3_scale(lanes3_cross(axis, v), lanes_splat(2));
    return lanes3_add(lanes3_add_scaled(v, twice, q.w), lanes3_cross(axis, twice));
}

/* The rotation about a unit axis by the angle that has this sine and cosine. */
SNW_INLINE lanes4 rotation_about(lanes3 axis, lanes sine, lanes cosine) {
    const lanes is_obtuse = lanes_less(cosine, lanes_splat(0));
    const lanes longer = lanes_add(lanes_splat(1), lanes_abs(cosine));
    const lanes scale =
        lanes_div(lanes_splat(1), lanes_sqrt(lanes_fma(sine, sine, lanes_mul(longer, longer))));
    const lanes3 vector = lanes3_scale(axis, lanes_mul(lanes_select(is_obtuse, longer, sine), scale));
    return (lanes4){vector.x, vector.y, vector.z, lanes_mul(lanes_select(is_obtuse, sine, longer), scale)};
}

/* The identity if a direction is missing. */
SNW_NOT_INLINE lanes4 shortest_arc(lanes3 from, lanes3 to) {
    const lanes cosine = lanes3_dot(from, to);
    /* With the part along `from` taken out first, the axis is accurate for nearly opposite directions too. */
    const lanes3 normal =
        lanes3_cross(from, lanes3_add_scaled(to, from, lanes_flip(lanes_splat(-1), cosine)));
    lanes3 axis = direction_above(normal, 1e-9F);
    if (lanes_any(is_missing(axis))) {
        axis = lanes3_select(is_missing(axis), any_perpendicular(from), axis);
    }
    return unless(is_missing(from),
                  unless(is_missing(to), rotation_about(axis, lanes3_length(normal), cosine)));
}

/* The shortest arc, and then a roll about `to` until `side` leans towards `wanted_side`. A step that lacks a
 * direction is left out. */
SNW_NOT_INLINE lanes4 align(lanes3 from, lanes3 to, lanes3 side, lanes3 wanted_side) {
    const lanes4 swing = shortest_arc(from, to);
    if (lanes_all(is_missing(wanted_side))) {
        return swing;
    }
    const lanes3 has = perpendicular(to, rotate(swing, side));
    const lanes3 wants = lanes3_select(is_missing(from), from, perpendicular(to, wanted_side));
    const lanes4 roll = rotation_about(to, lanes3_dot(lanes3_cross(has, wants), to), lanes3_dot(has, wants));
    return lanes4_select(is_missing(has), swing,
                         lanes4_select(is_missing(wants), swing, lanes4_quat_product(roll, swing)));
}

#endif
