/* Single quaternions in double precision, in the order x, y, z, w. */
#ifndef SNW_MATH_QUATERNION_H
#define SNW_MATH_QUATERNION_H

#include "runtime/math/vector.h"

#include <string.h>

typedef struct snw_quat {
    double x, y, z, w;
} snw_quat;

#define SNW_QUAT_IDENTITY ((snw_quat){0, 0, 0, 1})

/* From an array of four floats or doubles. */
#define SNW_QUAT(array) ((snw_quat){(array)[0], (array)[1], (array)[2], (array)[3]})

static inline void snw_quat_store(snw_quat q, double out[4]) {
    memcpy(out, (const double[]){q.x, q.y, q.z, q.w}, 4 * sizeof *out);
}

static inline void snw_quat_store_floats(snw_quat q, float out[4]) {
    memcpy(out, (const float[]){(float)q.x, (float)q.y, (float)q.z, (float)q.w}, 4 * sizeof *out);
}

static inline snw_vec3 snw_quat_vector(snw_quat q) {
    return (snw_vec3){q.x, q.y, q.z};
}

static inline snw_quat snw_quat_from_axis_angle(snw_vec3 unit_axis, double angle) {
    const snw_vec3 vector = snw_vec3_scale(unit_axis, sin(angle / 2));
    return (snw_quat){vector.x, vector.y, vector.z, cos(angle / 2)};
}

static inline snw_quat snw_quat_conjugate(snw_quat q) {
    return (snw_quat){-q.x, -q.y, -q.z, q.w};
}

/* `b` first, and then `a`. */
static inline snw_quat snw_quat_product(snw_quat a, snw_quat b) {
    return (snw_quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
        a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline snw_vec3 snw_quat_rotate(snw_quat q, snw_vec3 a) {
    const snw_vec3 twice = snw_vec3_scale(snw_vec3_cross(snw_quat_vector(q), a), 2);
    return snw_vec3_add(snw_vec3_add(a, snw_vec3_scale(twice, q.w)),
                        snw_vec3_cross(snw_quat_vector(q), twice));
}

/* The angle between two rotations of unit length. The chord keeps small angles precise. */
static inline double snw_quat_angle_between(const double a[4], const double b[4]) {
    double apart = 0;
    double opposed = 0;
    for (int c = 0; c < 4; c++) {
        apart += (a[c] - b[c]) * (a[c] - b[c]);
        opposed += (a[c] + b[c]) * (a[c] + b[c]);
    }
    return 4 * asin(sqrt(apart < opposed ? apart : opposed) / 2);
}

static inline double snw_quat_dot(const float a[4], const float b[4]) {
    return ((double)a[0] * b[0] + (double)a[1] * b[1]) + ((double)a[2] * b[2] + (double)a[3] * b[3]);
}

/* Scales `q` to unit length; one of no length becomes no rotation. */
static inline void snw_quat_normalise(double q[4]) {
    const double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (int c = 0; c < 4; c++) {
        q[c] = length > 0 ? q[c] / length : c == 3;
    }
}

/* The same for floats. One that is of unit length already, as nearly as floats can be, keeps its bits. */
static inline void snw_quat_unit(const float q[4], float out[4]) {
    if (fabs(snw_quat_dot(q, q) - 1) <= 2.5e-7) {
        memmove(out, q, 4 * sizeof *q);
        return;
    }
    double wide[4] = {q[0], q[1], q[2], q[3]};
    snw_quat_normalise(wide);
    for (int c = 0; c < 4; c++) {
        out[c] = (float)wide[c];
    }
}

/* Which way slerp goes, as the sign to give `b`: that of the keys' dot product as stored, with 0 as positive.
 */
static inline float snw_quat_direction(const float a[4], const float b[4]) {
    double dot = snw_quat_dot(a, b);
    if (dot == 0 && (snw_quat_dot(a, a) == 0 || snw_quat_dot(b, b) == 0)) {
        dot = (double)a[3] + b[3]; /* A key of no length stands for (0, 0, 0, 1). */
    }
    return dot < 0 ? -1 : 1;
}

/* Slerp from `a` to `sign` * `b`, both of unit length. */
void snw_quat_slerp(const double a[4], const double b[4], double sign, double u, double out[4]);

#endif
