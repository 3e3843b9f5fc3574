/* The specification's formulas, written as it writes them and in double precision. They share no code with
 * the library. */
#ifndef TESTS_RUNTIME_REFERENCE_H
#define TESTS_RUNTIME_REFERENCE_H

#include "sinew/sinew.h"

/* `track->width` must be set. */
void reference_sample(const sinew_track *track, bool is_rotation, double seconds, double *value);

/* Column-major. */
typedef struct matrix {
    double m[16];
} matrix;

matrix matrix_from_floats(const float columns[16]);
matrix matrix_compose(const sinew_transform *transform);
matrix matrix_multiply(matrix a, matrix b);

#endif
