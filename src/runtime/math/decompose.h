#ifndef SNW_MATH_DECOMPOSE_H
#define SNW_MATH_DECOMPOSE_H

#include "sinew/pose.h"

/* Splits a column-major matrix into T * R * S * shear, with `shear` as 3x4 rows. True if T * R * S alone
 * gives the matrix back to a float's precision. */
bool snw_decompose(const float matrix[16], sinew_transform *parts, float shear[12]);

#endif
