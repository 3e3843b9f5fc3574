/* Samples between two keys, for each kind of value. `u` is the fraction of the segment that has passed, and
 * `rate` its change per second. */
#include "offline/curve/curve.h"
#include "runtime/math/hue.h"

uint32_t snw_curve_find_segment(const sinew_curve *curve, double seconds) {
    uint32_t low = 0, high = curve->segment_count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        *(curve->times[middle] <= seconds ? &low : &high) = middle;
    }
    return low;
}

static void mix_rotations(const double a[4], const double b[4], double u, double rate, snw_curve_sample out) {
    const double sign = snw_vec4_dot(a, b) < 0 ? -1 : 1;
    snw_quat_slerp(a, b, sign, u, out.value);
    if (!out.velocity) {
        return;
    }
    double chord[4];
    for (size_t c = 0; c < 4; c++) {
        chord[c] = sign * b[c] - a[c];
    }
    const double angle = 2 * asin(sqrt(snw_vec4_dot(chord, chord)) / 2);
    const double speed = rate * (angle > 1e-9 ? angle / sin(angle) : 1);
    for (size_t c = 0; c < 4; c++) {
        snw_set_derivatives(out, c, speed * (cos(u * angle) * sign * b[c] - cos((1 - u) * angle) * a[c]),
                            -(angle * rate) * (angle * rate) * out.value[c]);
    }
}

static void sample_keys(const sinew_curve *curve, size_t segment, double u, double rate,
                        snw_curve_sample out) {
    const sinew_curve_type type = curve->info.type;
    const double *a = curve->values + segment * type.width, *b = a + type.width;
    if (curve->holds) {
        a = b = u < 1 ? a : b;
        u = 0;
    }
    const double fraction = sinew_easing_apply(u, &curve->easing);
    if (type.kind == SINEW_CURVE_COLOR) {
        sinew_color_mix(a, b, fraction, type.space, type.mix_space, out.value);
    } else if (type.kind == SINEW_CURVE_ROTATION) {
        mix_rotations(a, b, fraction, rate, out);
    } else {
        for (size_t c = 0; c < type.width; c++) {
            out.value[c] = a[c] == b[c] ? a[c] : (1 - fraction) * a[c] + fraction * b[c];
            snw_set_derivatives(out, c, (b[c] - a[c]) * rate, 0);
        }
    }
}

/* From p and its derivatives to those of q = p / |p|, by differentiating p = |p| q twice. */
static void normalise_sample(const double earlier_key[4], snw_curve_sample out) {
    double *q = out.value, *velocity = out.velocity, *acceleration = out.acceleration;
    const double length = sqrt(snw_vec4_dot(q, q));
    if (length < 1e-6) { /* As a clip does. */
        for (size_t c = 0; c < 4; c++) {
            q[c] = earlier_key[c];
            snw_set_derivatives(out, c, 0, 0);
        }
    }
    snw_quat_normalise(q);
    if (!velocity || length < 1e-6) {
        return;
    }
    const double growth = snw_vec4_dot(q, velocity);
    for (size_t c = 0; c < 4; c++) {
        velocity[c] = (velocity[c] - growth * q[c]) / length;
    }
    if (acceleration) {
        const double bend = snw_vec4_dot(q, acceleration) + length * snw_vec4_dot(velocity, velocity);
        for (size_t c = 0; c < 4; c++) {
            acceleration[c] = (acceleration[c] - bend * q[c] - 2 * growth * velocity[c]) / length;
        }
    }
}

static void sample_cubic(const sinew_curve *curve, size_t segment, double u, double rate,
                         snw_curve_sample out) {
    const sinew_curve_type type = curve->info.type;
    const size_t width = type.width;
    const double *points = curve->values + 4 * segment * width, v = 1 - u;
    for (size_t c = 0; c < width; c++) {
        const double p0 = points[c], p1 = points[width + c], p2 = points[2 * width + c],
                     p3 = points[3 * width + c];
        const double d0 = p1 - p0, d1 = p2 - p1, d2 = p3 - p2;
        out.value[c] = v * v * (v * p0 + 3 * u * p1) + u * u * (3 * v * p2 + u * p3);
        snw_set_derivatives(out, c, 3 * (v * v * d0 + 2 * u * v * d1 + u * u * d2) * rate,
                            6 * (v * (d1 - d0) + u * (d2 - d1)) * rate * rate);
    }
    if (type.kind == SINEW_CURVE_ROTATION) {
        normalise_sample(points, out);
    } else if (type.kind == SINEW_CURVE_COLOR) {
        snw_hue_wrap(out.value, type.mix_space);
        sinew_color_convert(out.value, type.mix_space, type.space, out.value);
    }
}

void snw_curve_sample_segment(const sinew_curve *curve, double seconds, snw_curve_sample out) {
    const uint32_t segment = snw_curve_find_segment(curve, seconds);
    const double start = curve->times[segment], end = curve->times[segment + 1];
    /* Rounding must not bring `u` to 1 before the next key, where a step would show it. */
    const double u = seconds < end ? fmin((seconds - start) / (end - start), 1 - 0x1p-53) : 1;
    const double rate = start < end ? 1 / (end - start) : 0;
    if (curve->form == SNW_CURVE_CUBIC) {
        sample_cubic(curve, segment, u, rate, out);
    } else {
        sample_keys(curve, segment, u, rate, out);
    }
}
