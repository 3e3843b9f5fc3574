/* Lanes on AVX2 with FMA. */
#ifndef SNW_MATH_LANES_AVX2_H
#define SNW_MATH_LANES_AVX2_H

#include "runtime/base/dispatch.h"

#include <immintrin.h>
#include <string.h>

#define LANES 8

typedef __m256 lanes;

/* clang-format off */
SNW_INLINE lanes lanes_load(const float *from) { return _mm256_loadu_ps(from); }
SNW_INLINE void lanes_store(float *to, lanes v) { _mm256_storeu_ps(to, v); }
SNW_INLINE lanes lanes_splat(float value) { return _mm256_set1_ps(value); }

SNW_INLINE lanes lanes_add(lanes a, lanes b) { return _mm256_add_ps(a, b); }
SNW_INLINE lanes lanes_sub(lanes a, lanes b) { return _mm256_sub_ps(a, b); }
SNW_INLINE lanes lanes_mul(lanes a, lanes b) { return _mm256_mul_ps(a, b); }
SNW_INLINE lanes lanes_div(lanes a, lanes b) { return _mm256_div_ps(a, b); }
SNW_INLINE lanes lanes_min(lanes a, lanes b) { return _mm256_min_ps(a, b); }
SNW_INLINE lanes lanes_max(lanes a, lanes b) { return _mm256_max_ps(a, b); }
SNW_INLINE lanes lanes_abs(lanes v) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), v); }
SNW_INLINE lanes lanes_sqrt(lanes v) { return _mm256_sqrt_ps(v); }

#ifdef SNW_LANES_UNFUSED
#define SNW_KERNEL(name) name##_avx2_unfused
#else
#define SNW_KERNEL(name) name##_avx2
SNW_INLINE lanes lanes_fma(lanes a, lanes b, lanes c) { return _mm256_fmadd_ps(a, b, c); }
SNW_INLINE lanes lanes_fms(lanes a, lanes b, lanes c) { return _mm256_fmsub_ps(a, b, c); }
SNW_INLINE lanes lanes_fnma(lanes a, lanes b, lanes c) { return _mm256_fnmadd_ps(a, b, c); }
#endif

SNW_INLINE lanes lanes_flip(lanes v, lanes sign) { return _mm256_xor_ps(v, _mm256_and_ps(sign, _mm256_set1_ps(-0.0F))); }

SNW_INLINE lanes lanes_less(lanes a, lanes b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
SNW_INLINE lanes lanes_select(lanes mask, lanes yes, lanes no) { return _mm256_blendv_ps(no, yes, mask); }
SNW_INLINE bool lanes_any(lanes mask) { return _mm256_movemask_ps(mask) != 0; }
SNW_INLINE bool lanes_all(lanes mask) { return _mm256_movemask_ps(mask) == 0xFF; }

SNW_INLINE lanes lanes_with_w(lanes v, lanes w) { return _mm256_blend_ps(v, w, 0x88); }
SNW_INLINE lanes lanes_zip_low(lanes a, lanes b) { return _mm256_unpacklo_ps(a, b); }
SNW_INLINE lanes lanes_zip_high(lanes a, lanes b) { return _mm256_unpackhi_ps(a, b); }
SNW_INLINE lanes lanes_pairs_low(lanes a, lanes b) { return _mm256_shuffle_ps(a, b, 0x44); }
SNW_INLINE lanes lanes_pairs_high(lanes a, lanes b) { return _mm256_shuffle_ps(a, b, 0xEE); }
#define LANES_SPREAD(v, element) _mm256_castsi256_ps(_mm256_shuffle_epi32(_mm256_castps_si256(v), 0x55 * (element)))

SNW_INLINE void lanes_store_triples(float *to, lanes x, lanes y, lanes z) {
    const lanes xy = _mm256_shuffle_ps(x, y, 0x88); /* x0 x2 y0 y2 */
    const lanes zx = _mm256_shuffle_ps(z, x, 0xD8); /* z0 z2 x1 x3 */
    const lanes yz = _mm256_shuffle_ps(y, z, 0xDD); /* y1 y3 z1 z3 */
    const lanes first = _mm256_shuffle_ps(xy, zx, 0x88);
    const lanes middle = _mm256_shuffle_ps(yz, xy, 0xD8);
    const lanes last = _mm256_shuffle_ps(zx, yz, 0xDD);
    lanes_store(to, _mm256_insertf128_ps(first, _mm256_castps256_ps128(middle), 1));
    lanes_store(to + 8, _mm256_blend_ps(last, first, 0xF0));
    lanes_store(to + 16, _mm256_permute2f128_ps(middle, last, 0x31));
}

/* These are defined by lanes.h, for the paths with one quad. */
SNW_INLINE lanes lanes_load_quads(const float *first, const float *second) { return _mm256_loadu2_m128(second, first); }
SNW_INLINE void lanes_store_quads(float *first, float *second, lanes v) { _mm256_storeu2_m128(second, first, v); }
SNW_INLINE lanes lanes_repeat_quad(const float *from) { return _mm256_broadcast_ps((const __m128 *)from); }
SNW_INLINE void lanes_store_first_quad(float *to, lanes v) { _mm_storeu_ps(to, _mm256_castps256_ps128(v)); }
SNW_INLINE lanes lanes_join_quads(lanes first, lanes last) { return _mm256_blend_ps(first, last, 0xF0); }

SNW_INLINE lanes lanes_split_doubles(const double *from, size_t stride, lanes *remainder) {
#define AT(i) *(const double *)((const char *)from + (i) * stride)
    const __m256d first = _mm256_setr_pd(AT(0), AT(1), AT(2), AT(3));
    const __m256d last = _mm256_setr_pd(AT(4), AT(5), AT(6), AT(7));
#undef AT
    const __m128 low = _mm256_cvtpd_ps(first);
    const __m128 high = _mm256_cvtpd_ps(last);
    *remainder = _mm256_setr_m128(_mm256_cvtpd_ps(_mm256_sub_pd(first, _mm256_cvtps_pd(low))), _mm256_cvtpd_ps(_mm256_sub_pd(last, _mm256_cvtps_pd(high))));
    return _mm256_setr_m128(low, high);
}

/* Only a path with two quads has the rest. From (a, b) to (ax bx az bz, ay by aw bw); it is its own inverse. */
SNW_INLINE lanes lanes_weave(lanes v) { return _mm256_permutevar8x32_ps(v, _mm256_setr_epi32(0, 4, 2, 6, 1, 5, 3, 7)); }

/* Each even lane twice; each odd one twice; two floats in turn; and the odd lanes of `odd` among the others. */
SNW_INLINE lanes lanes_evens(lanes v) { return _mm256_moveldup_ps(v); }
SNW_INLINE lanes lanes_odds(lanes v) { return _mm256_movehdup_ps(v); }
SNW_INLINE lanes lanes_repeat_pair(const float *from) { double pair; memcpy(&pair, from, sizeof pair); return _mm256_castpd_ps(_mm256_set1_pd(pair)); }
SNW_INLINE lanes lanes_alternate(lanes even, lanes odd) { return _mm256_blend_ps(even, odd, 0xAA); }

/* Moves lanes of `rows` vectors into the rows at `to`. `map` has, for each lane of a row, the lane to take; a
 * negative one leaves it as it is, and as `others` has it too. */
SNW_INLINE void rows_scatter(float *to, const float *others, const lanes *from, size_t rows, const int8_t map[SNW_ROW]) {
    const __m256i indices = _mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)map));
    for (size_t row = 0; row < rows; row++) {
        lanes_store(to + row * SNW_ROW, _mm256_blendv_ps(_mm256_permutevar8x32_ps(from[row], indices), lanes_load(others + row * SNW_ROW), _mm256_castsi256_ps(indices)));
    }
}

/* The first quads of two vectors, and their last. */
SNW_INLINE lanes lanes_first_quads(lanes a, lanes b) { return _mm256_insertf128_ps(a, _mm256_castps256_ps128(b), 1); }
SNW_INLINE lanes lanes_last_quads(lanes a, lanes b) { return _mm256_permute2f128_ps(a, b, 0x31); }
/* clang-format on */

#endif
