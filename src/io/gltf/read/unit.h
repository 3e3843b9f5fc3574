/* Tests of a rotation and of a matrix, as strict as the Khronos validator's. */
#ifndef SNW_GLTF_READ_UNIT_H
#define SNW_GLTF_READ_UNIT_H

#include <math.h>
#include <stdbool.h>

static inline double snw_squared_length(const float *q) {
    return (double)q[0] * q[0] + (double)q[1] * q[1] + (double)q[2] * q[2] + (double)q[3] * q[3];
}

/* The tolerance allows for rotations in bytes. */
static inline bool snw_is_unit(const float *q) {
    const double tolerance = 0.00769;
    const double squared = snw_squared_length(q);
    return squared >= (1 - tolerance) * (1 - tolerance) && squared <= (1 + tolerance) * (1 + tolerance);
}

static inline bool snw_is_affine(const float *matrix) {
    return matrix[3] == 0 && matrix[7] == 0 && matrix[11] == 0 && matrix[15] == 1;
}

#endif
