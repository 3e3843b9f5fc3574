/* Lanes on WebAssembly's 128-bit SIMD, which has no fused multiply-add. */
#ifndef SNW_MATH_LANES_WASM_H
#define SNW_MATH_LANES_WASM_H

#include "runtime/base/dispatch.h"

#include <wasm_simd128.h>

#define SNW_KERNEL(name) name##_wasm
#define LANES 4
#define SNW_LANES_UNFUSED

typedef v128_t lanes;

/* clang-format off */
SNW_INLINE lanes lanes_load(const float *from) { return wasm_v128_load(from); }
SNW_INLINE void lanes_store(float *to, lanes v) { wasm_v128_store(to, v); }
/* Clang 14 may move a load_splat past a store to the same place. The empty asm keeps the load and the splat apart. */
SNW_INLINE float kept_apart(float value) {
    if (!__builtin_constant_p(value)) { __asm__("" : "+r"(value)); }
    return value;
}
#define LANE_FROM_MEMORY(value) kept_apart(value)
SNW_INLINE lanes lanes_splat(float value) { return wasm_f32x4_splat(kept_apart(value)); }

SNW_INLINE lanes lanes_add(lanes a, lanes b) { return wasm_f32x4_add(a, b); }
SNW_INLINE lanes lanes_sub(lanes a, lanes b) { return wasm_f32x4_sub(a, b); }
SNW_INLINE lanes lanes_mul(lanes a, lanes b) { return wasm_f32x4_mul(a, b); }
SNW_INLINE lanes lanes_div(lanes a, lanes b) { return wasm_f32x4_div(a, b); }
/* pmin and pmax give their first operand on a tie or a NaN. */
SNW_INLINE lanes lanes_min(lanes a, lanes b) { return wasm_f32x4_pmin(b, a); }
SNW_INLINE lanes lanes_max(lanes a, lanes b) { return wasm_f32x4_pmax(b, a); }
SNW_INLINE lanes lanes_abs(lanes v) { return wasm_f32x4_abs(v); }
SNW_INLINE lanes lanes_sqrt(lanes v) { return wasm_f32x4_sqrt(v); }

SNW_INLINE lanes lanes_flip(lanes v, lanes sign) { return wasm_v128_xor(v, wasm_v128_and(sign, lanes_splat(-0.0F))); }

SNW_INLINE lanes lanes_less(lanes a, lanes b) { return wasm_f32x4_lt(a, b); }
SNW_INLINE lanes lanes_select(lanes mask, lanes yes, lanes no) { return wasm_v128_bitselect(yes, no, mask); }
SNW_INLINE bool lanes_any(lanes mask) { return wasm_v128_any_true(mask); }
SNW_INLINE bool lanes_all(lanes mask) { return wasm_i32x4_all_true(mask); }

SNW_INLINE lanes lanes_with_w(lanes v, lanes w) { return wasm_i32x4_shuffle(v, w, 0, 1, 2, 7); }
SNW_INLINE lanes lanes_zip_low(lanes a, lanes b) { return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5); }
SNW_INLINE lanes lanes_zip_high(lanes a, lanes b) { return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7); }
SNW_INLINE lanes lanes_pairs_low(lanes a, lanes b) { return wasm_i32x4_shuffle(a, b, 0, 1, 4, 5); }
SNW_INLINE lanes lanes_pairs_high(lanes a, lanes b) { return wasm_i32x4_shuffle(a, b, 2, 3, 6, 7); }
#define LANES_SPREAD(v, element) wasm_i32x4_shuffle(v, lanes_splat(0), element, element, element, element)

SNW_INLINE void lanes_store_triples(float *to, lanes x, lanes y, lanes z) {
    const lanes xy = wasm_i32x4_shuffle(x, y, 0, 2, 4, 6); /* x0 x2 y0 y2 */
    const lanes zx = wasm_i32x4_shuffle(z, x, 0, 2, 5, 7); /* z0 z2 x1 x3 */
    const lanes yz = wasm_i32x4_shuffle(y, z, 1, 3, 5, 7); /* y1 y3 z1 z3 */
    lanes_store(to, wasm_i32x4_shuffle(xy, zx, 0, 2, 4, 6));
    lanes_store(to + 4, wasm_i32x4_shuffle(yz, xy, 0, 2, 5, 7));
    lanes_store(to + 8, wasm_i32x4_shuffle(zx, yz, 1, 3, 5, 7));
}
/* clang-format on */

#endif
