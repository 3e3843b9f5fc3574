/* The columns of a node's matrix, which glTF forbids to shear. */
#ifndef SNW_GLTF_READ_AXES_H
#define SNW_GLTF_READ_AXES_H

#include <math.h>
#include <stdbool.h>

static inline double snw_axis_dot(const float *a, const float *b) {
    return (double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2];
}

static inline bool snw_are_perpendicular(const float *a, const float *b) {
    const double rounding = 1e-4; /* Of a cosine: exporters write as few as five digits. */
    return fabs(snw_axis_dot(a, b)) <= rounding * sqrt(snw_axis_dot(a, a) * snw_axis_dot(b, b));
}

#endif
