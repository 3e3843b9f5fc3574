/* The lane type that kernels are written over: LANES floats, seen also as QUADS groups of four.
 * Each header under lanes/ gives the same operations in the same order; lanes/scalar.h is their definition.
 */
#ifndef SNW_MATH_LANES_H
#define SNW_MATH_LANES_H

#include "runtime/base/dispatch.h"

#include <string.h>

#if defined(SNW_LANES_AVX512)
#include "runtime/math/lanes/avx512.h"
#elif defined(SNW_LANES_AVX2)
#include "runtime/math/lanes/avx2.h"
#elif defined(SNW_LANES_SSE2)
#include "runtime/math/lanes/sse2.h"
#elif defined(SNW_LANES_NEON)
#include "runtime/math/lanes/neon.h"
#elif defined(SNW_LANES_WASM)
#include "runtime/math/lanes/wasm.h"
#else
#include "runtime/math/lanes/scalar.h"
#endif

#define QUADS (LANES / 4)

#ifdef SNW_LANES_UNFUSED
/* c + a * b, a * b - c and c - a * b, which the other paths fuse. */
SNW_INLINE lanes lanes_fma(lanes a, lanes b, lanes c) {
    return lanes_add(lanes_mul(a, b), c);
}

SNW_INLINE lanes lanes_fms(lanes a, lanes b, lanes c) {
    return lanes_sub(lanes_mul(a, b), c);
}

SNW_INLINE lanes lanes_fnma(lanes a, lanes b, lanes c) {
    return lanes_sub(c, lanes_mul(a, b));
}
#endif

#if QUADS == 1
/* Quads to and from two addresses. A path with one quad uses the first. */
SNW_INLINE lanes lanes_load_quads(const float *first, const float *second) {
    (void)second;
    return lanes_load(first);
}

SNW_INLINE void lanes_store_quads(float *first, const float *second, lanes v) {
    (void)second;
    lanes_store(first, v);
}

SNW_INLINE lanes lanes_repeat_quad(const float *from) {
    return lanes_load(from);
}

SNW_INLINE void lanes_store_first_quad(float *to, lanes v) {
    lanes_store(to, v);
}

/* The last quad of `last`, after the others of `first`. */
SNW_INLINE lanes lanes_join_quads(lanes first, lanes last) {
    (void)first;
    return last;
}
#endif

#if QUADS == 1
/* Doubles that are `stride` bytes apart, rounded to floats; and what the rounding took from each. */
SNW_INLINE lanes lanes_split_doubles(const double *from, size_t stride, lanes *remainder) {
    float parts[2][LANES];
    for (size_t i = 0; i < LANES; i++) {
        const double value = *(const double *)((const char *)from + i * stride);
        parts[0][i] = (float)value;
        parts[1][i] = (float)(value - parts[0][i]);
    }
    *remainder = lanes_load(parts[1]);
    return lanes_load(parts[0]);
}
#endif

#if QUADS <= 2
/* Quad i comes from, or goes to, the address at index 4 * i. */
SNW_INLINE lanes lanes_gather_quads(const float *const *from, size_t offset) {
    return lanes_load_quads(from[0] + offset, from[LANES - 4] + offset);
}

SNW_INLINE void lanes_scatter_quads(float *const *to, size_t offset, lanes v) {
    lanes_store_quads(to[0] + offset, to[LANES - 4] + offset, v);
}
#endif

SNW_INLINE lanes lanes_quartic(lanes z, float c1, float c2, float c3, float c4) {
    const lanes high = lanes_fma(z, lanes_fma(z, lanes_splat(c4), lanes_splat(c3)), lanes_splat(c2));
    return lanes_fma(z, lanes_fma(z, high, lanes_splat(c1)), lanes_splat(1));
}

/* cos x and sin x / x from x^2: Chebyshev fits, within 2e-7 for x up to pi/2. */
SNW_INLINE lanes lanes_cos_of_root(lanes square) {
    return lanes_quartic(square, -0.499999923F, 0.041665669F, -0.00138686092F, 2.34760348e-5F);
}

SNW_INLINE lanes lanes_sinc_of_root(lanes square) {
    return lanes_quartic(square, -0.16666666F, 0.00833324212F, -0.00019822738F, 2.63475165e-6F);
}

/* Four vectors: quaternions by component, or the rows of a 4x4 matrix in each quad. */
typedef struct lanes4 {
    lanes x, y, z, w;
} lanes4;

/* Four vectors that are `stride` floats apart. */
SNW_INLINE lanes4 lanes4_load(const float *from, size_t stride) {
    return (lanes4){lanes_load(from), lanes_load(from + stride), lanes_load(from + 2 * stride),
                    lanes_load(from + 3 * stride)};
}

SNW_INLINE void lanes4_store(float *to, size_t stride, lanes4 v) {
    lanes_store(to, v.x);
    lanes_store(to + stride, v.y);
    lanes_store(to + 2 * stride, v.z);
    lanes_store(to + 3 * stride, v.w);
}

SNW_INLINE lanes4 lanes4_scale(lanes4 v, lanes factor) {
    return (lanes4){lanes_mul(v.x, factor), lanes_mul(v.y, factor), lanes_mul(v.z, factor),
                    lanes_mul(v.w, factor)};
}

SNW_INLINE lanes4 lanes4_select(lanes mask, lanes4 yes, lanes4 no) {
    return (lanes4){lanes_select(mask, yes.x, no.x), lanes_select(mask, yes.y, no.y),
                    lanes_select(mask, yes.z, no.z), lanes_select(mask, yes.w, no.w)};
}

/* sum + v * factor */
SNW_INLINE lanes4 lanes4_add_scaled(lanes4 sum, lanes4 v, lanes factor) {
    return (lanes4){lanes_fma(v.x, factor, sum.x), lanes_fma(v.y, factor, sum.y),
                    lanes_fma(v.z, factor, sum.z), lanes_fma(v.w, factor, sum.w)};
}

SNW_INLINE lanes lanes4_dot(lanes4 a, lanes4 b) {
    return lanes_add(lanes_fma(a.x, b.x, lanes_mul(a.y, b.y)), lanes_fma(a.z, b.z, lanes_mul(a.w, b.w)));
}

/* A quaternion that is of unit length already, as nearly as floats can be, keeps its bits. */
SNW_INLINE lanes4 lanes4_normalise(lanes4 v) {
    const lanes one = lanes_splat(1);
    const lanes square = lanes_max(lanes4_dot(v, v), lanes_splat(1e-36F));
    const lanes is_unit = lanes_less(lanes_abs(lanes_sub(square, one)), lanes_splat(4e-7F));
    return lanes4_scale(v, lanes_select(is_unit, one, lanes_div(one, lanes_sqrt(square))));
}

SNW_INLINE lanes4 lanes4_quat_product(lanes4 a, lanes4 b) {
    return (lanes4){lanes_fma(a.w, b.x, lanes_fma(a.x, b.w, lanes_fms(a.y, b.z, lanes_mul(a.z, b.y)))),
                    lanes_fma(a.w, b.y, lanes_fma(a.y, b.w, lanes_fms(a.z, b.x, lanes_mul(a.x, b.z)))),
                    lanes_fma(a.w, b.z, lanes_fma(a.z, b.w, lanes_fms(a.x, b.y, lanes_mul(a.y, b.x)))),
                    lanes_fms(a.w, b.w, lanes_fma(a.x, b.x, lanes_fma(a.y, b.y, lanes_mul(a.z, b.z))))};
}

/* Transposes the 4x4 matrix in each quad. */
SNW_INLINE lanes4 lanes4_transpose(lanes4 m) {
    const lanes xy_low = lanes_zip_low(m.x, m.y);
    const lanes zw_low = lanes_zip_low(m.z, m.w);
    const lanes xy_high = lanes_zip_high(m.x, m.y);
    const lanes zw_high = lanes_zip_high(m.z, m.w);
    return (lanes4){lanes_pairs_low(xy_low, zw_low), lanes_pairs_high(xy_low, zw_low),
                    lanes_pairs_low(xy_high, zw_high), lanes_pairs_high(xy_high, zw_high)};
}

/* Four neighbouring floats from each of LANES addresses, as four vectors with a lane per address. */
SNW_INLINE lanes4 lanes4_gather(const float *const from[LANES], size_t offset) {
    return lanes4_transpose((lanes4){lanes_gather_quads(from, offset), lanes_gather_quads(from + 1, offset),
                                     lanes_gather_quads(from + 2, offset),
                                     lanes_gather_quads(from + 3, offset)});
}

/* The reverse. */
SNW_INLINE void lanes4_scatter(float *const to[LANES], size_t offset, lanes4 by_lane) {
    const lanes4 quads = lanes4_transpose(by_lane);
    lanes_scatter_quads(to, offset, quads.x);
    lanes_scatter_quads(to + 1, offset, quads.y);
    lanes_scatter_quads(to + 2, offset, quads.z);
    lanes_scatter_quads(to + 3, offset, quads.w);
}

/* For a float that is loaded to fill one lane. Only lanes/wasm.h has a use for it. */
#ifndef LANE_FROM_MEMORY
#define LANE_FROM_MEMORY(value) (value)
#endif

#endif
