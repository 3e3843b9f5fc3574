#include "runtime/reference.h"

#include <math.h>

static double length_of(const double q[4]) {
    return sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
}

static void normalise(double q[4]) {
    const double length = length_of(q);
    for (int c = 0; c < 4; c++) {
        q[c] /= length;
    }
}

static void slerp(const float *from, const float *to, double u, double *value) {
    double a[4] = {from[0], from[1], from[2], from[3]};
    double b[4] = {to[0], to[1], to[2], to[3]};
    const double dot = (a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]) / length_of(a) / length_of(b);
    normalise(a);
    normalise(b);
    const double angle = acos(fmin(1, fabs(dot)));
    const double sign = dot < 0 ? -1 : 1;
    for (int c = 0; c < 4; c++) {
        value[c] = angle < 1e-7 ? (1 - u) * a[c] + sign * u * b[c]
                                : (sin((1 - u) * angle) * a[c] + sign * sin(u * angle) * b[c]) / sin(angle);
    }
}

void reference_sample(const sinew_track *track, bool is_rotation, double seconds, double *value) {
    const size_t n = track->width;
    const bool is_cubic = track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE;
    size_t key = 0;
    while (key + 1 < track->key_count && track->times[key + 1] <= (float)seconds) {
        key++;
    }
    const float *v0 = is_cubic ? track->values + (3 * key + 1) * n : track->values + key * n;
    bool holds = key + 1 == track->key_count || (float)seconds < track->times[0] ||
                 track->interpolation == SINEW_INTERPOLATION_STEP;
    if (!holds) {
        const double d = (double)track->times[key + 1] - track->times[key];
        const double u = (seconds - track->times[key]) / d;
        for (size_t c = 0; c < n; c++) {
            value[c] = is_cubic ? (2 * u * u * u - 3 * u * u + 1) * v0[c] +
                                      d * (u * u * u - 2 * u * u + u) * v0[n + c] +
                                      (3 * u * u - 2 * u * u * u) * v0[3 * n + c] +
                                      d * (u * u * u - u * u) * v0[2 * n + c]
                                : (1 - u) * v0[c] + u * v0[n + c];
        }
        if (is_rotation && !is_cubic) {
            slerp(v0, v0 + 4, u, value);
        }
        holds = is_rotation && length_of(value) < 1e-6;
    }
    for (size_t c = 0; holds && c < n; c++) {
        value[c] = v0[c];
    }
    if (is_rotation) {
        normalise(value);
    }
}

matrix matrix_from_floats(const float columns[16]) {
    matrix result;
    for (int i = 0; i < 16; i++) {
        result.m[i] = columns[i];
    }
    return result;
}

matrix matrix_compose(const sinew_transform *transform) {
    double q[4] = {transform->rotation[0], transform->rotation[1], transform->rotation[2],
                   transform->rotation[3]};
    normalise(q);
    matrix result = {.m[15] = 1};
    for (int column = 0; column < 3; column++) {
        /* An axis e turns into (w^2 - v.v) e + 2 (v.e) v + 2 w (v x e). */
        const int next = (column + 1) % 3;
        const int last = (column + 2) % 3;
        double axis[3];
        axis[column] = 2 * q[3] * q[3] - 1;
        axis[next] = 2 * q[3] * q[last];
        axis[last] = -2 * q[3] * q[next];
        for (int row = 0; row < 3; row++) {
            result.m[4 * column + row] = (axis[row] + 2 * q[column] * q[row]) * transform->scale[column];
        }
        result.m[12 + column] = transform->translation[column];
    }
    return result;
}

matrix matrix_multiply(matrix a, matrix b) {
    matrix result = {{0}};
    for (int i = 0; i < 16; i++) {
        for (int k = 0; k < 4; k++) {
            result.m[i] += a.m[4 * k + i % 4] * b.m[i / 4 * 4 + k];
        }
    }
    return result;
}
