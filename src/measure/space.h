/* Transforms in double precision, as a float's rounding on a large model is more than the gaps measured. */
#ifndef SNW_MEASURE_SPACE_H
#define SNW_MEASURE_SPACE_H

#include <math.h>

typedef struct snw_affine {
    double rows[3][4];
} snw_affine;

#define SNW_IDENTITY ((snw_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

static inline double snw_length(const double v[3]) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

/* From 16 floats, column-major. */
static inline snw_affine snw_affine_of_matrix(const float *matrix) {
    snw_affine out;
    for (int i = 0; i < 12; i++) {
        out.rows[i % 3][i / 3] = matrix[i / 3 * 4 + i % 3];
    }
    return out;
}

static inline snw_affine snw_affine_of_parts(const double t[3], const double q[4], const double s[3]) {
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

static inline void snw_affine_apply(const snw_affine *m, const double p[3], double out[3]) {
    for (int r = 0; r < 3; r++) {
        out[r] = m->rows[r][0] * p[0] + m->rows[r][1] * p[1] + m->rows[r][2] * p[2] + m->rows[r][3];
    }
}

/* The length of the longest axis. */
static inline double snw_affine_stretch(const snw_affine *m) {
    double longest = 0;
    for (int c = 0; c < 3; c++) {
        longest = fmax(longest, snw_length((const double[]){m->rows[0][c], m->rows[1][c], m->rows[2][c]}));
    }
    return longest;
}

static inline void snw_turn_product(const double a[4], const double b[4], double out[4]) {
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        out[i] = a[3] * b[i] + a[i] * b[3] + a[j] * b[k] - a[k] * b[j];
    }
    out[3] = a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2];
}

/* The angle between two rotations of unit length. */
static inline double snw_turn_between(const double a[4], const double b[4]) {
    double apart = 0;
    double opposed = 0;
    for (int c = 0; c < 4; c++) {
        apart += (a[c] - b[c]) * (a[c] - b[c]);
        opposed += (a[c] + b[c]) * (a[c] + b[c]);
    }
    return 4 * asin(sqrt(apart < opposed ? apart : opposed) / 2);
}

#endif
