/* Affine transforms in double precision. */
#ifndef SNW_MATH_AFFINE_H
#define SNW_MATH_AFFINE_H

#include "runtime/math/quaternion.h"

/* Three rows, each ending in its translation. */
typedef struct snw_affine {
    double rows[3][4];
} snw_affine;

#define SNW_AFFINE_IDENTITY ((snw_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

/* From 16 floats, column-major, as in glTF. */
static inline snw_affine snw_affine_from_columns(const float *matrix) {
    snw_affine out;
    for (int i = 0; i < 12; i++) {
        out.rows[i % 3][i / 3] = matrix[i / 3 * 4 + i % 3];
    }
    return out;
}

/* From 12 floats, row by row. */
static inline snw_affine snw_affine_from_rows(const float *rows) {
    snw_affine out;
    for (int i = 0; i < 12; i++) {
        out.rows[i / 4][i % 4] = rows[i];
    }
    return out;
}

/* translation * rotation * scale */
static inline snw_affine snw_affine_from_trs(const double t[3], const double q[4], const double s[3]) {
    snw_affine out;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        out.rows[i][i] = (1 - 2 * (q[j] * q[j] + q[k] * q[k])) * s[i];
        out.rows[i][j] = 2 * (q[i] * q[j] - q[k] * q[3]) * s[j];
        out.rows[i][k] = 2 * (q[i] * q[k] + q[j] * q[3]) * s[k];
        out.rows[i][3] = t[i];
    }
    return out;
}

/* Columns 0 to 2 are the axes, and 3 is the translation. */
static inline snw_vec3 snw_affine_column(const snw_affine *m, int column) {
    return (snw_vec3){m->rows[0][column], m->rows[1][column], m->rows[2][column]};
}

/* `b` first, and then `a`. */
static inline snw_affine snw_affine_product(const snw_affine *a, const snw_affine *b) {
    snw_affine out;
    for (int r = 0; r < 3; r++) {
        const double *row = a->rows[r];
        for (int c = 0; c < 4; c++) {
            out.rows[r][c] = row[0] * b->rows[0][c] + row[1] * b->rows[1][c] + row[2] * b->rows[2][c];
        }
        out.rows[r][3] += row[3];
    }
    return out;
}

/* It takes a point to the offset between where `a` and `b` put it. */
static inline snw_affine snw_affine_difference(const snw_affine *a, const snw_affine *b) {
    snw_affine out;
    for (int i = 0; i < 12; i++) {
        out.rows[i / 4][i % 4] = a->rows[i / 4][i % 4] - b->rows[i / 4][i % 4];
    }
    return out;
}

static inline snw_vec3 snw_affine_direction(const snw_affine *m, snw_vec3 a) {
    return (snw_vec3){snw_vec3_dot(SNW_VEC3(m->rows[0]), a), snw_vec3_dot(SNW_VEC3(m->rows[1]), a),
                      snw_vec3_dot(SNW_VEC3(m->rows[2]), a)};
}

static inline snw_vec3 snw_affine_point(const snw_affine *m, snw_vec3 a) {
    return snw_vec3_add(snw_affine_direction(m, a), snw_affine_column(m, 3));
}

/* Negative if it mirrors, and 0 if it is singular. */
static inline double snw_affine_determinant(const snw_affine *m) {
    return snw_vec3_dot(snw_affine_column(m, 0),
                        snw_vec3_cross(snw_affine_column(m, 1), snw_affine_column(m, 2)));
}

/* The direction that `m` takes to `a`, by Cramer's rule. Zero if `m` is singular. */
static inline snw_vec3 snw_affine_inverse_direction(const snw_affine *m, snw_vec3 a) {
    const snw_vec3 x = snw_affine_column(m, 0);
    const snw_vec3 y = snw_affine_column(m, 1);
    const snw_vec3 z = snw_affine_column(m, 2);
    const double determinant = snw_affine_determinant(m);
    const snw_vec3 scaled = {snw_vec3_dot(a, snw_vec3_cross(y, z)), snw_vec3_dot(a, snw_vec3_cross(z, x)),
                             snw_vec3_dot(a, snw_vec3_cross(x, y))};
    const snw_vec3 out = snw_vec3_scale(scaled, determinant == 0 ? 0 : 1 / determinant);
    return isfinite(snw_vec3_length(out)) ? out : (snw_vec3){0, 0, 0};
}

static inline snw_vec3 snw_affine_inverse_point(const snw_affine *m, snw_vec3 a) {
    return snw_affine_inverse_direction(m, snw_vec3_sub(a, snw_affine_column(m, 3)));
}

/* Zeros if `m` is singular. */
static inline snw_affine snw_affine_inverse(const snw_affine *m) {
    snw_affine out;
    for (int c = 0; c < 4; c++) {
        const snw_vec3 column = c < 3 ? snw_affine_inverse_direction(m, (snw_vec3){c == 0, c == 1, c == 2})
                                      : snw_affine_inverse_point(m, (snw_vec3){0, 0, 0});
        out.rows[0][c] = column.x;
        out.rows[1][c] = column.y;
        out.rows[2][c] = column.z;
    }
    return out;
}

/* At least the most that it lengthens any vector, and exactly that if its axes are at right angles. */
static inline double snw_affine_max_scale(const snw_affine *m) {
    double most = 0;
    for (int a = 0; a < 3; a++) {
        double sum = 0;
        for (int b = 0; b < 3; b++) {
            sum += fabs(snw_vec3_dot(snw_affine_column(m, a), snw_affine_column(m, b)));
        }
        most = sum > most ? sum : most;
    }
    return sqrt(most);
}

#endif
