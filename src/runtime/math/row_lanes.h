/* A vector as a row of one character's pose; or with sixteen lanes, as a row of each of two. */
#ifndef SNW_MATH_ROW_LANES_H
#define SNW_MATH_ROW_LANES_H

#include "runtime/math/lanes.h"

#if LANES > SNW_ROW
#define CHARACTERS 2

SNW_INLINE lanes load_row(const float *const from[CHARACTERS], size_t offset) {
    return lanes_load_rows(from[0] + offset, from[1] + offset);
}

SNW_INLINE void store_row(float *const to[CHARACTERS], size_t offset, lanes v) {
    lanes_store_rows(to[0] + offset, to[1] + offset, v);
}

/* From a number for each character. */
SNW_INLINE lanes splat_row(const float *from) {
    return lanes_splat_rows(from);
}
#else
#define CHARACTERS 1

SNW_INLINE lanes load_row(const float *const from[CHARACTERS], size_t offset) {
    return lanes_load(from[0] + offset);
}

SNW_INLINE void store_row(float *const to[CHARACTERS], size_t offset, lanes v) {
    lanes_store(to[0] + offset, v);
}

SNW_INLINE lanes splat_row(const float *from) {
    return lanes_splat(*from);
}
#endif

/* Four rows that are `stride` floats apart. */
SNW_INLINE lanes4 load_rotations(const float *const from[CHARACTERS], size_t offset, size_t stride) {
    return (lanes4){load_row(from, offset), load_row(from, offset + stride),
                    load_row(from, offset + 2 * stride), load_row(from, offset + 3 * stride)};
}

SNW_INLINE void store_block(float *const to[CHARACTERS], size_t offset, lanes4 q) {
    store_row(to, offset, q.x);
    store_row(to, offset + SNW_ROW, q.y);
    store_row(to, offset + 2 * SNW_ROW, q.z);
    store_row(to, offset + 3 * SNW_ROW, q.w);
}

#endif
