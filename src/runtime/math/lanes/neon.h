/* Lanes on NEON, which every AArch64 processor has. */
#ifndef SNW_MATH_LANES_NEON_H
#define SNW_MATH_LANES_NEON_H

#include "runtime/base/dispatch.h"

#include <arm_neon.h>

#define LANES 4

typedef float32x4_t lanes;

/* clang-format off */
SNW_INLINE lanes lanes_load(const float *from) { return vld1q_f32(from); }
SNW_INLINE void lanes_store(float *to, lanes v) { vst1q_f32(to, v); }
SNW_INLINE lanes lanes_splat(float value) { return vdupq_n_f32(value); }

SNW_INLINE lanes lanes_add(lanes a, lanes b) { return vaddq_f32(a, b); }
SNW_INLINE lanes lanes_sub(lanes a, lanes b) { return vsubq_f32(a, b); }
SNW_INLINE lanes lanes_mul(lanes a, lanes b) { return vmulq_f32(a, b); }
SNW_INLINE lanes lanes_div(lanes a, lanes b) { return vdivq_f32(a, b); }
/* Not FMIN and FMAX, which treat a NaN and the two zeros otherwise than the other paths do. */
SNW_INLINE lanes lanes_min(lanes a, lanes b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
SNW_INLINE lanes lanes_max(lanes a, lanes b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
SNW_INLINE lanes lanes_abs(lanes v) { return vabsq_f32(v); }
SNW_INLINE lanes lanes_sqrt(lanes v) { return vsqrtq_f32(v); }

#ifdef SNW_LANES_UNFUSED
#define SNW_KERNEL(name) name##_neon_unfused
#else
#define SNW_KERNEL(name) name##_neon
SNW_INLINE lanes lanes_fma(lanes a, lanes b, lanes c) { return vfmaq_f32(c, a, b); }
SNW_INLINE lanes lanes_fms(lanes a, lanes b, lanes c) { return vfmaq_f32(vnegq_f32(c), a, b); }
SNW_INLINE lanes lanes_fnma(lanes a, lanes b, lanes c) { return vfmsq_f32(c, a, b); }
#endif

SNW_INLINE lanes lanes_flip(lanes v, lanes sign) {
    const uint32x4_t sign_bit = vandq_u32(vreinterpretq_u32_f32(sign), vdupq_n_u32(0x80000000U));
    return vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(v), sign_bit));
}

SNW_INLINE lanes lanes_less(lanes a, lanes b) { return vreinterpretq_f32_u32(vcltq_f32(a, b)); }
SNW_INLINE lanes lanes_select(lanes mask, lanes yes, lanes no) { return vbslq_f32(vreinterpretq_u32_f32(mask), yes, no); }
SNW_INLINE bool lanes_any(lanes mask) { return vmaxvq_u32(vreinterpretq_u32_f32(mask)) != 0; }
SNW_INLINE bool lanes_all(lanes mask) { return vminvq_u32(vreinterpretq_u32_f32(mask)) != 0; }

SNW_INLINE lanes lanes_with_w(lanes v, lanes w) { return vsetq_lane_f32(vgetq_lane_f32(w, 3), v, 3); }
SNW_INLINE lanes lanes_zip_low(lanes a, lanes b) { return vzip1q_f32(a, b); }
SNW_INLINE lanes lanes_zip_high(lanes a, lanes b) { return vzip2q_f32(a, b); }
SNW_INLINE lanes lanes_pairs_low(lanes a, lanes b) { return vreinterpretq_f32_f64(vzip1q_f64(vreinterpretq_f64_f32(a), vreinterpretq_f64_f32(b))); }
SNW_INLINE lanes lanes_pairs_high(lanes a, lanes b) { return vreinterpretq_f32_f64(vzip2q_f64(vreinterpretq_f64_f32(a), vreinterpretq_f64_f32(b))); }
#define LANES_SPREAD(v, element) vdupq_laneq_f32(v, element)

SNW_INLINE void lanes_store_triples(float *to, lanes x, lanes y, lanes z) {
    const float32x4x3_t triples = {{x, y, z}};
    vst3q_f32(to, triples);
}
/* clang-format on */

#endif
