/* Sixteen lanes on AVX-512, for the kernels that SNW_DISPATCH_WIDE picks. */
#ifndef SNW_MATH_LANES_AVX512_H
#define SNW_MATH_LANES_AVX512_H

#include "runtime/base/dispatch.h"

#include <immintrin.h>
#include <string.h>

#define LANES 16

typedef __m512 lanes;

/* clang-format off */
SNW_INLINE lanes lanes_load(const float *from) { return _mm512_loadu_ps(from); }
SNW_INLINE void lanes_store(float *to, lanes v) { _mm512_storeu_ps(to, v); }
SNW_INLINE lanes lanes_splat(float value) { return _mm512_set1_ps(value); }

SNW_INLINE lanes lanes_add(lanes a, lanes b) { return _mm512_add_ps(a, b); }
SNW_INLINE lanes lanes_sub(lanes a, lanes b) { return _mm512_sub_ps(a, b); }
SNW_INLINE lanes lanes_mul(lanes a, lanes b) { return _mm512_mul_ps(a, b); }
SNW_INLINE lanes lanes_div(lanes a, lanes b) { return _mm512_div_ps(a, b); }
SNW_INLINE lanes lanes_min(lanes a, lanes b) { return _mm512_min_ps(a, b); }
SNW_INLINE lanes lanes_max(lanes a, lanes b) { return _mm512_max_ps(a, b); }
SNW_INLINE lanes lanes_abs(lanes v) { return _mm512_andnot_ps(_mm512_set1_ps(-0.0F), v); }
SNW_INLINE lanes lanes_sqrt(lanes v) { return _mm512_sqrt_ps(v); }

#ifdef SNW_LANES_UNFUSED
#define SNW_KERNEL(name) name##_avx512_unfused
#else
#define SNW_KERNEL(name) name##_avx512
SNW_INLINE lanes lanes_fma(lanes a, lanes b, lanes c) { return _mm512_fmadd_ps(a, b, c); }
SNW_INLINE lanes lanes_fms(lanes a, lanes b, lanes c) { return _mm512_fmsub_ps(a, b, c); }
SNW_INLINE lanes lanes_fnma(lanes a, lanes b, lanes c) { return _mm512_fnmadd_ps(a, b, c); }
#endif

SNW_INLINE lanes lanes_flip(lanes v, lanes sign) { return _mm512_xor_ps(v, _mm512_and_ps(sign, _mm512_set1_ps(-0.0F))); }

SNW_INLINE __mmask16 mask_bits(lanes mask) { return _mm512_movepi32_mask(_mm512_castps_si512(mask)); }
SNW_INLINE lanes lanes_less(lanes a, lanes b) { return _mm512_castsi512_ps(_mm512_movm_epi32(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ))); }
SNW_INLINE lanes lanes_select(lanes mask, lanes yes, lanes no) { return _mm512_mask_blend_ps(mask_bits(mask), no, yes); }
SNW_INLINE bool lanes_any(lanes mask) { return mask_bits(mask) != 0; }
SNW_INLINE bool lanes_all(lanes mask) { return mask_bits(mask) == 0xFFFF; }

SNW_INLINE lanes lanes_with_w(lanes v, lanes w) { return _mm512_mask_blend_ps(0x8888, v, w); }
SNW_INLINE lanes lanes_zip_low(lanes a, lanes b) { return _mm512_unpacklo_ps(a, b); }
SNW_INLINE lanes lanes_zip_high(lanes a, lanes b) { return _mm512_unpackhi_ps(a, b); }
SNW_INLINE lanes lanes_pairs_low(lanes a, lanes b) { return _mm512_shuffle_ps(a, b, 0x44); }
SNW_INLINE lanes lanes_pairs_high(lanes a, lanes b) { return _mm512_shuffle_ps(a, b, 0xEE); }
#define LANES_SPREAD(v, element) _mm512_permute_ps(v, 0x55 * (element))

/* An index of 16 or more takes a lane of `y`. The lanes in `from_z` take theirs from `z`. */
SNW_INLINE lanes pick_from_three(lanes x, lanes y, lanes z, __mmask16 from_z, __m512i indices) {
    return _mm512_mask_permutexvar_ps(_mm512_permutex2var_ps(x, indices, y), from_z, indices, z);
}

SNW_INLINE void lanes_store_triples(float *to, lanes x, lanes y, lanes z) {
    lanes_store(to, pick_from_three(x, y, z, 0x4924, _mm512_setr_epi32(0, 16, 0, 1, 17, 1, 2, 18, 2, 3, 19, 3, 4, 20, 4, 5)));
    lanes_store(to + 16, pick_from_three(x, y, z, 0x2492, _mm512_setr_epi32(21, 5, 6, 22, 6, 7, 23, 7, 8, 24, 8, 9, 25, 9, 10, 26)));
    lanes_store(to + 32, pick_from_three(x, y, z, 0x9249, _mm512_setr_epi32(10, 11, 27, 11, 12, 28, 12, 13, 29, 13, 14, 30, 14, 15, 31, 15)));
}

SNW_INLINE lanes lanes_repeat_quad(const float *from) { return _mm512_broadcast_f32x4(_mm_loadu_ps(from)); }

SNW_INLINE lanes lanes_gather_quads(const float *const *from, size_t offset) {
    lanes v = lanes_repeat_quad(from[0] + offset);
    v = _mm512_insertf32x4(v, _mm_loadu_ps(from[4] + offset), 1);
    v = _mm512_insertf32x4(v, _mm_loadu_ps(from[8] + offset), 2);
    return _mm512_insertf32x4(v, _mm_loadu_ps(from[12] + offset), 3);
}

SNW_INLINE void lanes_scatter_quads(float *const *to, size_t offset, lanes v) {
    _mm_storeu_ps(to[0] + offset, _mm512_castps512_ps128(v));
    _mm_storeu_ps(to[4] + offset, _mm512_extractf32x4_ps(v, 1));
    _mm_storeu_ps(to[8] + offset, _mm512_extractf32x4_ps(v, 2));
    _mm_storeu_ps(to[12] + offset, _mm512_extractf32x4_ps(v, 3));
}

/* Only a path with four quads has the rest. Two rows of a pose, side by side. */
SNW_INLINE lanes lanes_load_rows(const float *first, const float *second) { return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(first)), _mm256_loadu_ps(second), 1); }
SNW_INLINE void lanes_store_rows(float *first, float *second, lanes v) { _mm256_storeu_ps(first, _mm512_castps512_ps256(v)); _mm256_storeu_ps(second, _mm512_extractf32x8_ps(v, 1)); }

/* A row of from[0], and one of from[1]. */
SNW_INLINE lanes lanes_splat_rows(const float *from) {
    double pair;
    memcpy(&pair, from, sizeof pair);
    return _mm512_permutevar_ps(_mm512_castpd_ps(_mm512_set1_pd(pair)), _mm512_setr_epi32(0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1));
}

/* Moves lanes from the two rows of each vector into the rows of two poses. `map` has, for each lane of a row,
 * the lane to take; a negative one leaves it as it is. */
SNW_INLINE void rows_scatter_two(float *first, float *second, const lanes *from, size_t rows, const int8_t map[SNW_ROW]) {
    const __m256i low = _mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)map));
    const __m256i high = _mm256_add_epi32(low, _mm256_set1_epi32(SNW_ROW));
    const __mmask8 taken = _mm256_cmpge_epi32_mask(low, _mm256_setzero_si256());
    for (size_t row = 0; row < rows; row++) {
        _mm256_mask_storeu_ps(first + row * SNW_ROW, taken, _mm256_permutexvar_ps(low, _mm512_castps512_ps256(from[row])));
        _mm256_mask_storeu_ps(second + row * SNW_ROW, taken, _mm512_castps512_ps256(_mm512_permutexvar_ps(_mm512_castsi256_si512(high), from[row])));
    }
}

/* A vector as one 4x4 matrix: its transpose, and a store of its first three rows. */
SNW_INLINE lanes lanes_transpose(lanes m) { return _mm512_permutexvar_ps(_mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), m); }
SNW_INLINE void lanes_store_three_quads(float *to, lanes v) { _mm512_mask_storeu_ps(to, 0x0FFF, v); }

SNW_INLINE lanes lanes_third_quads(lanes a, lanes b, lanes c, lanes d) { return _mm512_mask_shuffle_f32x4(_mm512_shuffle_f32x4(a, c, 0xAA), 0xF0F0, b, d, 0xAA); }

/* Quads i and j of `a`, and then k and l of `b`. */
#define LANES_PICK_QUADS(a, b, i, j, k, l) _mm512_shuffle_f32x4(a, b, (i) | (j) << 2 | (k) << 4 | (l) << 6)
/* clang-format on */

#endif
