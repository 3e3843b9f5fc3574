/* Three-component vectors, one to a lane. */
#ifndef SNW_MATH_LANES3_H
#define SNW_MATH_LANES3_H

#include "runtime/math/lanes.h"

typedef struct lanes3 {
    lanes x, y, z;
} lanes3;

/* Three vectors that are `stride` floats apart. */
SNW_INLINE lanes3 lanes3_load(const float *from, size_t stride) {
    return (lanes3){lanes_load(from), lanes_load(from + stride), lanes_load(from + 2 * stride)};
}

SNW_INLINE lanes3 lanes3_splat(float x, float y, float z) {
    return (lanes3){lanes_splat(x), lanes_splat(y), lanes_splat(z)};
}

SNW_INLINE lanes3 lanes3_add(lanes3 a, lanes3 b) {
    return (lanes3){lanes_add(a.x, b.x), lanes_add(a.y, b.y), lanes_add(a.z, b.z)};
}

/* sum + v * factor */
SNW_INLINE lanes3 lanes3_add_scaled(lanes3 sum, lanes3 v, lanes factor) {
    return (lanes3){lanes_fma(v.x, factor, sum.x), lanes_fma(v.y, factor, sum.y),
                    lanes_fma(v.z, factor, sum.z)};
}

SNW_INLINE lanes3 lanes3_sub(lanes3 a, lanes3 b) {
    return (lanes3){lanes_sub(a.x, b.x), lanes_sub(a.y, b.y), lanes_sub(a.z, b.z)};
}

SNW_INLINE lanes lanes3_dot(lanes3 a, lanes3 b) {
    return lanes_fma(a.z, b.z, lanes_fma(a.y, b.y, lanes_mul(a.x, b.x)));
}

SNW_INLINE lanes lanes3_length(lanes3 v) {
    return lanes_sqrt(lanes3_dot(v, v));
}

SNW_INLINE lanes3 lanes3_cross(lanes3 a, lanes3 b) {
    return (lanes3){lanes_fms(a.y, b.z, lanes_mul(a.z, b.y)), lanes_fms(a.z, b.x, lanes_mul(a.x, b.z)),
                    lanes_fms(a.x, b.y, lanes_mul(a.y, b.x))};
}

SNW_INLINE lanes3 lanes3_scale(lanes3 v, lanes factor) {
    return (lanes3){lanes_mul(v.x, factor), lanes_mul(v.y, factor), lanes_mul(v.z, factor)};
}

SNW_INLINE lanes3 lanes3_select(lanes mask, lanes3 yes, lanes3 no) {
    return (lanes3){lanes_select(mask, yes.x, no.x), lanes_select(mask, yes.y, no.y),
                    lanes_select(mask, yes.z, no.z)};
}

#endif
