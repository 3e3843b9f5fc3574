/* Vectors in double precision, for work that a float's rounding would spoil: measuring and root motion.
 * A frame's bulk arithmetic is in lanes.h. */
#ifndef SNW_MATH_VECTOR_H
#define SNW_MATH_VECTOR_H

#include <math.h>
#include <stdbool.h>

#define SNW_PI 3.14159265358979323846

typedef struct snw_vec3 {
    double x, y, z;
} snw_vec3;

/* From an array of three floats or doubles. */
#define SNW_VEC3(array) ((snw_vec3){(array)[0], (array)[1], (array)[2]})

static inline void snw_vec3_store_floats(snw_vec3 a, float out[3]) {
    out[0] = (float)a.x;
    out[1] = (float)a.y;
    out[2] = (float)a.z;
}

static inline void snw_vec3_store(snw_vec3 a, double out[3]) {
    out[0] = a.x;
    out[1] = a.y;
    out[2] = a.z;
}

static inline snw_vec3 snw_vec3_add(snw_vec3 a, snw_vec3 b) {
    return (snw_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline snw_vec3 snw_vec3_sub(snw_vec3 a, snw_vec3 b) {
    return (snw_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline snw_vec3 snw_vec3_scale(snw_vec3 a, double factor) {
    return (snw_vec3){a.x * factor, a.y * factor, a.z * factor};
}

/* Each component's least and greatest. */
static inline snw_vec3 snw_vec3_min(snw_vec3 a, snw_vec3 b) {
    return (snw_vec3){b.x < a.x ? b.x : a.x, b.y < a.y ? b.y : a.y, b.z < a.z ? b.z : a.z};
}

static inline snw_vec3 snw_vec3_max(snw_vec3 a, snw_vec3 b) {
    return (snw_vec3){b.x > a.x ? b.x : a.x, b.y > a.y ? b.y : a.y, b.z > a.z ? b.z : a.z};
}

static inline double snw_vec3_dot(snw_vec3 a, snw_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double snw_vec4_dot(const double a[4], const double b[4]) {
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

static inline snw_vec3 snw_vec3_cross(snw_vec3 a, snw_vec3 b) {
    return (snw_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double snw_vec3_length(snw_vec3 a) {
    return sqrt(snw_vec3_dot(a, a));
}

static inline bool snw_vec3_is_zero(snw_vec3 a) {
    return snw_vec3_dot(a, a) == 0;
}

/* Zero for a vector with no direction, or one that is not finite. */
static inline snw_vec3 snw_vec3_normalise(snw_vec3 a) {
    const double length = snw_vec3_length(a);
    return length > 0 && isfinite(length) ? snw_vec3_scale(a, 1 / length) : (snw_vec3){0, 0, 0};
}

#endif
