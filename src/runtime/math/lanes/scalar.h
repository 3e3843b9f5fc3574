/* Lanes in plain C, for any processor. */
#ifndef SNW_MATH_LANES_SCALAR_H
#define SNW_MATH_LANES_SCALAR_H

#include "runtime/base/dispatch.h"

#include <math.h>

#define SNW_KERNEL(name) name##_scalar
#define LANES 4
#define SNW_LANES_UNFUSED

typedef struct lanes {
    float lane[LANES];
} lanes;

#define EACH_LANE(expression)          \
    lanes result;                      \
    for (int i = 0; i < LANES; i++) {  \
        result.lane[i] = (expression); \
    }                                  \
    return result

/* clang-format off */

/* Memory needs no alignment beyond a float's. */
static inline lanes lanes_load(const float *from) { EACH_LANE(from[i]); }
static inline void lanes_store(float *to, lanes v) { for (int i = 0; i < LANES; i++) { to[i] = v.lane[i]; } }
static inline lanes lanes_splat(float value) { EACH_LANE(value); }

static inline lanes lanes_add(lanes a, lanes b) { EACH_LANE(a.lane[i] + b.lane[i]); }
static inline lanes lanes_sub(lanes a, lanes b) { EACH_LANE(a.lane[i] - b.lane[i]); }
static inline lanes lanes_mul(lanes a, lanes b) { EACH_LANE(a.lane[i] * b.lane[i]); }
static inline lanes lanes_div(lanes a, lanes b) { EACH_LANE(a.lane[i] / b.lane[i]); }
/* Both give `b` on a tie, or if either is a NaN. */
static inline lanes lanes_min(lanes a, lanes b) { EACH_LANE(a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i]); }
static inline lanes lanes_max(lanes a, lanes b) { EACH_LANE(a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]); }
static inline lanes lanes_abs(lanes v) { EACH_LANE(fabsf(v.lane[i])); }
static inline lanes lanes_sqrt(lanes v) { EACH_LANE(sqrtf(v.lane[i])); }

/* `v`, negated where the sign bit of `sign` is set. */
static inline lanes lanes_flip(lanes v, lanes sign) { EACH_LANE(v.lane[i] * copysignf(1, sign.lane[i])); }

/* A comparison gives a mask, which is good for these three alone. */
static inline lanes lanes_less(lanes a, lanes b) { EACH_LANE(a.lane[i] < b.lane[i] ? 1.0F : 0.0F); }
static inline lanes lanes_select(lanes mask, lanes yes, lanes no) { EACH_LANE(mask.lane[i] != 0 ? yes.lane[i] : no.lane[i]); }
static inline bool lanes_any(lanes mask) { return mask.lane[0] + mask.lane[1] + mask.lane[2] + mask.lane[3] != 0; }
static inline bool lanes_all(lanes mask) { return mask.lane[0] + mask.lane[1] + mask.lane[2] + mask.lane[3] == 4; }

/* Within each quad: (v0 v1 v2 w3); (a0 b0 a1 b1), (a2 b2 a3 b3); (a0 a1 b0 b1), (a2 a3 b2 b3). */
static inline lanes lanes_with_w(lanes v, lanes w) { return (lanes){{v.lane[0], v.lane[1], v.lane[2], w.lane[3]}}; }
static inline lanes lanes_zip_low(lanes a, lanes b) { return (lanes){{a.lane[0], b.lane[0], a.lane[1], b.lane[1]}}; }
static inline lanes lanes_zip_high(lanes a, lanes b) { return (lanes){{a.lane[2], b.lane[2], a.lane[3], b.lane[3]}}; }
static inline lanes lanes_pairs_low(lanes a, lanes b) { return (lanes){{a.lane[0], a.lane[1], b.lane[0], b.lane[1]}}; }
static inline lanes lanes_pairs_high(lanes a, lanes b) { return (lanes){{a.lane[2], a.lane[3], b.lane[2], b.lane[3]}}; }
#define LANES_SPREAD(v, element) lanes_splat((v).lane[element]) /* One element of each quad, in all four lanes. */

/* x0 y0 z0 x1 y1 z1 ... */
static inline void lanes_store_triples(float *to, lanes x, lanes y, lanes z) {
    for (int i = 0; i < LANES; i++, to += 3) { to[0] = x.lane[i]; to[1] = y.lane[i]; to[2] = z.lane[i]; }
}

/* clang-format on */

#endif
