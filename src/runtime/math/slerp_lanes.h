/* Slerp with a lane for each pair of unit quaternions, from the keys alone.
 *
 * With w the angle between the quaternions, a key that is a fraction t from the other has the weight
 * sin(tw) / sin w. Both forms here are minimax fits in d = 1 - cos w, within 2e-7 of that. */
#ifndef SNW_MATH_SLERP_LANES_H
#define SNW_MATH_SLERP_LANES_H

#include "runtime/math/lanes.h"
#include "runtime/math/quaternion.h"

/* The largest d that the short form covers: keys 63 degrees of rotation apart. */
#define SNW_SHORT_ARC 0.15F

/* Below this, the sign of a dot product in floats is not to be trusted. */
#define SNW_NEAR_RIGHT_ANGLE 1e-4F

/* A key's weight as a cubic in d, lowest power first. It depends on t alone. */
SNW_INLINE lanes4 short_arc_weight(lanes t) {
    const lanes square = lanes_mul(t, t);
    const lanes bulge = lanes_fnma(t, square, t);
    return (lanes4){
        t, lanes_mul(bulge, lanes_splat(0.333363354F)),
        lanes_mul(bulge, lanes_fma(square, lanes_splat(-0.0331554765F), lanes_splat(0.1323199F))),
        lanes_mul(bulge, lanes_fma(square, lanes_splat(-0.0220573542F), lanes_splat(0.0664257331F)))};
}

SNW_INLINE lanes lanes_cubic(lanes4 terms, lanes x) {
    return lanes_fma(lanes_fma(lanes_fma(terms.w, x, terms.z), x, terms.y), x, terms.x);
}

SNW_INLINE lanes one_minus_dot(lanes4 a, lanes4 b) {
    return lanes_fnma(a.w, b.w,
                      lanes_fnma(a.z, b.z, lanes_fnma(a.y, b.y, lanes_fnma(a.x, b.x, lanes_splat(1)))));
}

/* The weights are short_arc_weight of 1 - u and of u. Without `may_flip`, the keys' dot product is positive.
 */
SNW_INLINE lanes4 slerp_short(lanes4 from, lanes4 to, lanes4 from_weight, lanes4 to_weight, bool may_flip) {
    const lanes dot = lanes4_dot(from, to);
    const lanes d = may_flip ? lanes_sub(lanes_splat(1), lanes_abs(dot)) : one_minus_dot(from, to);
    const lanes weight = lanes_cubic(to_weight, d);
    return lanes4_add_scaled(lanes4_scale(from, lanes_cubic(from_weight, d)), to,
                             may_flip ? lanes_flip(weight, dot) : weight);
}

/* snw_quat_direction for each lane. */
static inline lanes exact_direction(lanes4 from, lanes4 to) {
    float keys[2][4][LANES];
    float signs[LANES];
    lanes4_store((float *)keys[0], LANES, from);
    lanes4_store((float *)keys[1], LANES, to);
    for (size_t i = 0; i < LANES; i++) {
        signs[i] =
            snw_quat_direction((const float[]){keys[0][0][i], keys[0][1][i], keys[0][2][i], keys[0][3][i]},
                               (const float[]){keys[1][0][i], keys[1][1][i], keys[1][2][i], keys[1][3][i]});
    }
    return lanes_load(signs);
}

/* For any two keys. The weight is t sinc(tw) / sinc w, where w^2 comes from d. */
SNW_INLINE lanes4 slerp_wide(lanes4 from, lanes4 to, lanes u) {
    lanes side = lanes4_dot(from, to);
    const lanes d = lanes_sub(lanes_splat(1), lanes_abs(side));
    if (SNW_SELDOM(lanes_any(lanes_less(lanes_abs(side), lanes_splat(SNW_NEAR_RIGHT_ANGLE))))) {
        side = exact_direction(from, to);
    }
    const lanes4 low = {lanes_splat(2), lanes_splat(0.33319374F), lanes_splat(0.0906505751F),
                        lanes_splat(0.0204039469F)};
    const lanes high = lanes_fma(lanes_fma(d, lanes_splat(0.0108934107F), lanes_splat(-0.0159500127F)), d,
                                 lanes_splat(0.0282091508F));
    const lanes d2 = lanes_mul(d, d);
    const lanes square = lanes_mul(d, lanes_fma(lanes_mul(d2, d2), high, lanes_cubic(low, d)));
    const lanes v = lanes_sub(lanes_splat(1), u);
    const lanes whole = lanes_sinc_of_root(square);
    const lanes from_weight =
        lanes_div(lanes_mul(v, lanes_sinc_of_root(lanes_mul(square, lanes_mul(v, v)))), whole);
    const lanes to_weight =
        lanes_div(lanes_mul(u, lanes_sinc_of_root(lanes_mul(square, lanes_mul(u, u)))), whole);
    return lanes4_add_scaled(lanes4_scale(from, from_weight), to, lanes_flip(to_weight, side));
}

#endif
