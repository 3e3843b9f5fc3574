/* The arithmetic of mixing, a lane per target. A float, a scale and a boolean use `x` alone. A colour is
 * loaded with its hue in `x` and its saturation or chroma in `y`. */
#ifndef SNW_POSE_MIX_LANES_H
#define SNW_POSE_MIX_LANES_H

#include "runtime/math/lanes.h"
#include "runtime/pose/mix.h"

#include <float.h>

SNW_INLINE bool has_hue(snw_unit_kind kind) {
    return kind == SNW_UNIT_HSL || kind == SNW_UNIT_OKLCH;
}

SNW_INLINE lanes4 hue_first(lanes4 value, snw_unit_kind kind) {
    return kind == SNW_UNIT_OKLCH ? (lanes4){value.z, value.y, value.x, value.w} : value;
}

SNW_INLINE lanes4 load_value(const float *from, snw_unit_kind kind) {
    const lanes x = lanes_load(from);
    return snw_unit_rows(kind) == 4 ? hue_first(lanes4_load(from, SNW_ROW), kind) : (lanes4){x, x, x, x};
}

SNW_INLINE void store_value(float *to, lanes4 value, snw_unit_kind kind) {
    if (snw_unit_rows(kind) == 4) {
        lanes4_store(to, SNW_ROW, hue_first(value, kind));
    } else {
        lanes_store(to, value.x);
    }
}

/* Adding 1.5 * 2^23 leaves no room for a fraction. */
SNW_INLINE lanes round_to_whole(lanes value) {
    return lanes_sub(lanes_add(value, lanes_splat(12582912)), lanes_splat(12582912));
}

/* The same hue, within half a turn of `near`. */
SNW_INLINE lanes nearest_hue(lanes hue, lanes near) {
    return lanes_fma(round_to_whole(lanes_mul(lanes_sub(near, hue), lanes_splat(1.0F / 360))),
                     lanes_splat(360), hue);
}

SNW_INLINE lanes wrap_hue(lanes hue) {
    const lanes centred = nearest_hue(hue, lanes_splat(0));
    return lanes_select(lanes_less(centred, lanes_splat(0)), lanes_add(centred, lanes_splat(360)), centred);
}

/* In this form a value that has all the weight, or none, leaves no rounding. */
SNW_INLINE lanes lerp(lanes from, lanes to, lanes share) {
    return lanes_fma(share, to, lanes_fnma(share, from, from));
}

/* A grey has no hue of its own, and takes the other's. */
SNW_INLINE lanes4 lerp_color(lanes4 from, lanes4 to, lanes share) {
    const lanes grey = lanes_splat(1e-6F);
    const lanes to_hue = lanes_select(lanes_less(lanes_abs(to.y), grey), from.x, nearest_hue(to.x, from.x));
    const lanes from_hue = lanes_select(lanes_less(lanes_abs(from.y), grey), to_hue, from.x);
    return (lanes4){lerp(from_hue, to_hue, share), lerp(from.y, to.y, share), lerp(from.z, to.z, share),
                    lerp(from.w, to.w, share)};
}

/* A weighted mean on its way: for rotations the sum, for floats the mean so far, for booleans the heaviest.
 */
typedef struct mean {
    lanes4 value;
    lanes total;
    lanes heaviest;
} mean;

SNW_INLINE mean mean_start(lanes4 value, lanes weight, snw_unit_kind kind) {
    return (mean){kind == SNW_UNIT_ROTATION ? lanes4_scale(value, weight) : value, weight, weight};
}

SNW_INLINE mean mean_add(mean sum, lanes4 value, lanes weight, snw_unit_kind kind) {
    sum.total = lanes_add(sum.total, weight);
    if (kind == SNW_UNIT_ROTATION) {
        /* Adding 0 turns -0 into 0: a right angle counts as the near side. */
        const lanes side = lanes_add(lanes4_dot(sum.value, value), lanes_splat(0));
        sum.value = lanes4_add_scaled(sum.value, value, lanes_flip(weight, side));
    } else if (kind == SNW_UNIT_BOOL) {
        sum.value.x = lanes_select(lanes_less(sum.heaviest, weight), value.x, sum.value.x);
        sum.heaviest = lanes_max(sum.heaviest, weight);
    } else {
        const lanes share = lanes_div(weight, lanes_max(sum.total, lanes_splat(FLT_MIN)));
        if (has_hue(kind)) {
            sum.value = lerp_color(sum.value, value, share);
        } else {
            sum.value.x = lerp(sum.value.x, value.x, share);
        }
    }
    return sum;
}

/* Where there is no weight the value is finite, and means nothing. */
SNW_INLINE lanes4 mean_finish(mean sum, snw_unit_kind kind) {
    sum.value.x = has_hue(kind) ? wrap_hue(sum.value.x) : sum.value.x;
    return kind == SNW_UNIT_ROTATION ? lanes4_normalise(sum.value) : sum.value;
}

/* Fills up what `coverage` leaves with rest. */
SNW_INLINE lanes4 fill_with_rest(lanes4 value, lanes coverage, lanes4 rest, snw_unit_kind kind) {
    const lanes left = lanes_sub(lanes_splat(1), coverage);
    const lanes4 whole = lanes4_select(lanes_less(coverage, left), rest, value);
    const lanes is_partial = lanes_less(lanes_splat(SNW_UNCOVERED_ROUNDING), lanes_min(coverage, left));
    if (kind == SNW_UNIT_BOOL || !lanes_any(is_partial)) {
        return whole;
    }
    const mean sum = mean_add(mean_start(value, coverage, kind), rest, left, kind);
    return lanes4_select(is_partial, mean_finish(sum, kind), whole);
}

/* slerp(identity, q, k), for any k that is not negative. */
SNW_INLINE lanes4 rotation_power(lanes4 q, lanes k) {
    const lanes one = lanes_splat(1);
    const lanes square = lanes_fma(q.x, q.x, lanes_fma(q.y, q.y, lanes_mul(q.z, q.z)));
    const lanes sine = lanes_sqrt(lanes_max(square, lanes_splat(1e-30F)));
    /* The tangent of a quarter of q's half-angle is at most 0.42, where eight terms of atan's series are
     * enough. */
    const lanes beside = lanes_add(one, lanes_abs(q.w));
    const lanes tangent = lanes_div(sine, lanes_add(beside, lanes_sqrt(lanes_fma(beside, beside, square))));
    const lanes z = lanes_mul(tangent, tangent);
    lanes series = lanes_splat(1.0F / 15);
    for (int term = 13; term > 0; term -= 2) {
        series = lanes_fnma(z, series, lanes_splat(1.0F / (float)term));
    }
    /* Half of the result's half-angle, less whole multiples of pi. */
    const lanes angle = lanes_min(lanes_mul(lanes_mul(lanes_add(k, k), tangent), series), lanes_splat(1e5F));
    const lanes turns = round_to_whole(lanes_mul(angle, lanes_splat(0.318309886F)));
    const lanes half = lanes_fnma(turns, lanes_splat(3.14159265F), angle);
    const lanes half_sine = lanes_mul(half, lanes_sinc_of_root(lanes_mul(half, half)));
    const lanes half_cosine = lanes_cos_of_root(lanes_mul(half, half));
    const lanes twice = lanes_add(half_sine, half_sine);
    const lanes side = lanes_add(q.w, lanes_splat(0));
    lanes4 power = lanes4_scale(q, lanes_flip(lanes_div(lanes_mul(twice, half_cosine), sine), side));
    power.w = lanes_fnma(twice, half_sine, one);
    return power;
}

/* `base`, with `k` times the difference of `value` from `reference`. */
SNW_INLINE lanes4 add_difference(lanes4 base, lanes4 value, lanes4 reference, lanes k, snw_unit_kind kind) {
    const lanes zero = lanes_splat(0);
    const lanes one = lanes_splat(1);
    if (kind == SNW_UNIT_ROTATION) {
        const lanes4 inverse = {lanes_sub(zero, reference.x), lanes_sub(zero, reference.y),
                                lanes_sub(zero, reference.z), reference.w};
        return lanes4_normalise(
            lanes4_quat_product(base, rotation_power(lanes4_quat_product(inverse, value), k)));
    }
    if (has_hue(kind)) {
        reference.x = nearest_hue(reference.x, value.x);
        base = lanes4_add_scaled(base, lanes4_add_scaled(value, reference, lanes_splat(-1)), k);
        base.x = wrap_hue(base.x);
    } else if (kind == SNW_UNIT_SCALE) {
        const lanes has_ratio = lanes_less(lanes_splat(1e-30F), lanes_abs(reference.x));
        const lanes ratio =
            lanes_select(has_ratio, lanes_div(value.x, lanes_select(has_ratio, reference.x, one)), one);
        base.x = lanes_mul(base.x, lanes_fma(k, lanes_sub(ratio, one), one));
    } else if (kind == SNW_UNIT_FLOAT) {
        base.x = lanes_fma(k, lanes_sub(value.x, reference.x), base.x);
    }
    return base;
}

#endif
