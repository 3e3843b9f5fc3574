/* fmin, fmax and floor for a frame's work, where the C library's would each be a call. */
#ifndef SNW_MATH_SCALAR_H
#define SNW_MATH_SCALAR_H

#include <math.h>
#include <stdint.h>

/* Unlike fmin and fmax, these compile to one instruction. With a NaN, both give `b`. */
static inline double snw_min(double a, double b) {
    return a < b ? a : b;
}

static inline double snw_max(double a, double b) {
    return a > b ? a : b;
}

static inline double snw_floor(double value) {
    if (!(fabs(value) < 0x1p52)) {
        return value;
    }
    const int64_t whole = (int64_t)value;
    return (double)(whole - (value < (double)whole));
}

#endif
