/* Single quaternions, for the work done once at load and in double precision. */
#ifndef SNW_BASE_ROTATION_H
#define SNW_BASE_ROTATION_H

#include "sinew/core.h"

#include <math.h>
#include <string.h>

static inline double snw_rotation_dot(const float a[4], const float b[4]) {
    return ((double)a[0] * b[0] + (double)a[1] * b[1]) + ((double)a[2] * b[2] + (double)a[3] * b[3]);
}

/* Scales `q` to unit length; one of no length becomes no rotation. */
static inline void snw_rotation_normalise(double q[4]) {
    const double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (int c = 0; c < 4; c++) {
        q[c] = length > 0 ? q[c] / length : c == 3;
    }
}

/* The same for floats. One that is of unit length already, as nearly as floats can be, keeps its bits. */
static inline void snw_rotation_unit(const float q[4], float out[4]) {
    if (fabs(snw_rotation_dot(q, q) - 1) <= 2.5e-7) {
        memmove(out, q, 4 * sizeof *q);
        return;
    }
    double wide[4] = {q[0], q[1], q[2], q[3]};
    snw_rotation_normalise(wide);
    for (int c = 0; c < 4; c++) {
        out[c] = (float)wide[c];
    }
}

/* Which way slerp goes, as the sign to give `b`: that of the keys' dot product as stored, with 0 as positive.
 */
static inline float snw_rotation_direction(const float a[4], const float b[4]) {
    double dot = snw_rotation_dot(a, b);
    if (dot == 0 && (snw_rotation_dot(a, a) == 0 || snw_rotation_dot(b, b) == 0)) {
        dot = (double)a[3] + b[3]; /* A key of no length stands for (0, 0, 0, 1). */
    }
    return dot < 0 ? -1 : 1;
}

/* Slerp from `a` to `sign` * `b`, both of unit length. */
void snw_rotation_slerp(const double a[4], const double b[4], double sign, double u, double out[4]);

#endif
