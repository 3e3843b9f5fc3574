/* Lanes on SSE2, which every x86-64 processor has. */
#ifndef SNW_MATH_LANES_SSE2_H
#define SNW_MATH_LANES_SSE2_H

#include "runtime/base/dispatch.h"

#include <emmintrin.h>

#define SNW_KERNEL(name) name##_sse2
#define LANES 4
#define SNW_LANES_UNFUSED

typedef __m128 lanes;

/* clang-format off */
SNW_INLINE lanes lanes_load(const float *from) { return _mm_loadu_ps(from); }
SNW_INLINE void lanes_store(float *to, lanes v) { _mm_storeu_ps(to, v); }
SNW_INLINE lanes lanes_splat(float value) { return _mm_set1_ps(value); }

SNW_INLINE lanes lanes_add(lanes a, lanes b) { return _mm_add_ps(a, b); }
SNW_INLINE lanes lanes_sub(lanes a, lanes b) { return _mm_sub_ps(a, b); }
SNW_INLINE lanes lanes_mul(lanes a, lanes b) { return _mm_mul_ps(a, b); }
SNW_INLINE lanes lanes_div(lanes a, lanes b) { return _mm_div_ps(a, b); }
SNW_INLINE lanes lanes_min(lanes a, lanes b) { return _mm_min_ps(a, b); }
SNW_INLINE lanes lanes_max(lanes a, lanes b) { return _mm_max_ps(a, b); }
SNW_INLINE lanes lanes_abs(lanes v) { return _mm_andnot_ps(_mm_set1_ps(-0.0F), v); }
SNW_INLINE lanes lanes_sqrt(lanes v) { return _mm_sqrt_ps(v); }

SNW_INLINE lanes lanes_flip(lanes v, lanes sign) { return _mm_xor_ps(v, _mm_and_ps(sign, _mm_set1_ps(-0.0F))); }

SNW_INLINE lanes lanes_less(lanes a, lanes b) { return _mm_cmplt_ps(a, b); }
SNW_INLINE lanes lanes_select(lanes mask, lanes yes, lanes no) { return _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no)); }
SNW_INLINE bool lanes_any(lanes mask) { return _mm_movemask_ps(mask) != 0; }
SNW_INLINE bool lanes_all(lanes mask) { return _mm_movemask_ps(mask) == 0xF; }

SNW_INLINE lanes lanes_with_w(lanes v, lanes w) { return _mm_shuffle_ps(v, _mm_unpackhi_ps(v, w), 0xC4); }
SNW_INLINE lanes lanes_zip_low(lanes a, lanes b) { return _mm_unpacklo_ps(a, b); }
SNW_INLINE lanes lanes_zip_high(lanes a, lanes b) { return _mm_unpackhi_ps(a, b); }
SNW_INLINE lanes lanes_pairs_low(lanes a, lanes b) { return _mm_movelh_ps(a, b); }
SNW_INLINE lanes lanes_pairs_high(lanes a, lanes b) { return _mm_movehl_ps(b, a); }
#define LANES_SPREAD(v, element) _mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(v), 0x55 * (element)))

SNW_INLINE void lanes_store_triples(float *to, lanes x, lanes y, lanes z) {
    const lanes xy = _mm_shuffle_ps(x, y, 0x88); /* x0 x2 y0 y2 */
    const lanes zx = _mm_shuffle_ps(z, x, 0xD8); /* z0 z2 x1 x3 */
    const lanes yz = _mm_shuffle_ps(y, z, 0xDD); /* y1 y3 z1 z3 */
    lanes_store(to, _mm_shuffle_ps(xy, zx, 0x88));
    lanes_store(to + 4, _mm_shuffle_ps(yz, xy, 0xD8));
    lanes_store(to + 8, _mm_shuffle_ps(zx, yz, 0xDD));
}
/* clang-format on */

#endif
