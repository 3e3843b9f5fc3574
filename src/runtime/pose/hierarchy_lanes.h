/* The arithmetic that both kernels of the hierarchy pass share. Its order is fixed, so that they agree to the
 * bit. */
#ifndef SNW_POSE_HIERARCHY_LANES_H
#define SNW_POSE_HIERARCHY_LANES_H

#include "runtime/math/lanes3.h"

static const float identity_columns[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/* By row, then column. */
typedef struct basis {
    lanes m[3][3];
} basis;

/* Rotation times scale. */
SNW_INLINE basis compose(lanes4 q, lanes3 scale) {
    const lanes one = lanes_splat(1);
    const lanes x2 = lanes_add(q.x, q.x);
    const lanes y2 = lanes_add(q.y, q.y);
    const lanes z2 = lanes_add(q.z, q.z);
    const lanes wx = lanes_mul(q.w, x2);
    const lanes wy = lanes_mul(q.w, y2);
    const lanes wz = lanes_mul(q.w, z2);
    const lanes less_zz = lanes_fnma(q.z, z2, one);
    const lanes sx = scale.x;
    const lanes sy = scale.y;
    const lanes sz = scale.z;
    return (basis){{{lanes_mul(lanes_fnma(q.y, y2, less_zz), sx), lanes_mul(lanes_fms(q.x, y2, wz), sy),
                     lanes_mul(lanes_fma(q.x, z2, wy), sz)},
                    {lanes_mul(lanes_fma(q.x, y2, wz), sx), lanes_mul(lanes_fnma(q.x, x2, less_zz), sy),
                     lanes_mul(lanes_fms(q.y, z2, wx), sz)},
                    {lanes_mul(lanes_fms(q.x, z2, wy), sx), lanes_mul(lanes_fma(q.y, z2, wx), sy),
                     lanes_mul(lanes_fnma(q.x, x2, lanes_fnma(q.y, y2, one)), sz)}}};
}

/* The four columns of `left`, times a direction and times a point. */
SNW_INLINE lanes times_direction(lanes4 left, lanes x, lanes y, lanes z) {
    return lanes_fma(left.z, z, lanes_fma(left.y, y, lanes_mul(left.x, x)));
}

SNW_INLINE lanes times_point(lanes4 left, lanes x, lanes y, lanes z) {
    return lanes_fma(left.z, z, lanes_fma(left.y, y, lanes_fma(left.x, x, left.w)));
}

/* `left` times a matrix of 3x4 rows that is the same in every lane. */
SNW_INLINE lanes4 times_uniform(lanes4 left, const float *rows) {
#define COLUMN(c) lanes_splat(rows[c]), lanes_splat(rows[4 + (c)]), lanes_splat(rows[8 + (c)])
    return (lanes4){times_direction(left, COLUMN(0)), times_direction(left, COLUMN(1)),
                    times_direction(left, COLUMN(2)), times_point(left, COLUMN(3))};
#undef COLUMN
}

#endif
