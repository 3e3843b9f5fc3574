/* An easing function maps progress, from 0 to 1, to an interpolation factor, so that a motion can speed up
 * and slow down. A sinew_easing names one with its parameters, and needs no destroying. */
#ifndef SINEW_EASING_H
#define SINEW_EASING_H

#include "sinew/core.h"

SINEW_BEGIN_DECLS

typedef enum sinew_easing_kind {
    SINEW_EASING_LINEAR = 0,
    SINEW_EASING_QUADRATIC_IN = 1,
    SINEW_EASING_QUADRATIC_OUT = 2,
    SINEW_EASING_QUADRATIC_IN_OUT = 3,
    SINEW_EASING_CUBIC_IN = 4,
    SINEW_EASING_CUBIC_OUT = 5,
    SINEW_EASING_CUBIC_IN_OUT = 6,
    SINEW_EASING_QUARTIC_IN = 7,
    SINEW_EASING_QUARTIC_OUT = 8,
    SINEW_EASING_QUARTIC_IN_OUT = 9,
    SINEW_EASING_QUINTIC_IN = 10,
    SINEW_EASING_QUINTIC_OUT = 11,
    SINEW_EASING_QUINTIC_IN_OUT = 12,
    SINEW_EASING_SMOOTH_STEP_IN = 13,
    SINEW_EASING_SMOOTH_STEP_OUT = 14,
    SINEW_EASING_SMOOTH_STEP = 15,
    SINEW_EASING_SMOOTHER_STEP_IN = 16,
    SINEW_EASING_SMOOTHER_STEP_OUT = 17,
    SINEW_EASING_SMOOTHER_STEP = 18,
    SINEW_EASING_SINE_IN = 19,
    SINEW_EASING_SINE_OUT = 20,
    SINEW_EASING_SINE_IN_OUT = 21,
    SINEW_EASING_CIRCULAR_IN = 22,
    SINEW_EASING_CIRCULAR_OUT = 23,
    SINEW_EASING_CIRCULAR_IN_OUT = 24,
    SINEW_EASING_EXPONENTIAL_IN = 25,
    SINEW_EASING_EXPONENTIAL_OUT = 26,
    SINEW_EASING_EXPONENTIAL_IN_OUT = 27,
    SINEW_EASING_ELASTIC_IN = 28,
    SINEW_EASING_ELASTIC_OUT = 29,
    SINEW_EASING_ELASTIC_IN_OUT = 30,
    SINEW_EASING_BACK_IN = 31,
    SINEW_EASING_BACK_OUT = 32,
    SINEW_EASING_BACK_IN_OUT = 33,
    SINEW_EASING_BOUNCE_IN = 34,
    SINEW_EASING_BOUNCE_OUT = 35,
    SINEW_EASING_BOUNCE_IN_OUT = 36,
    SINEW_EASING_STEPS = 37,
    SINEW_EASING_ELASTIC = 38,
    SINEW_EASING_CUBIC_BEZIER = 39
} sinew_easing_kind;

/* The ends at which steps jump, as in CSS. */
typedef enum sinew_jump {
    SINEW_JUMP_END = 0,
    SINEW_JUMP_START = 1,
    SINEW_JUMP_NONE = 2,
    SINEW_JUMP_BOTH = 3
} sinew_jump;

typedef struct sinew_easing { /* {0} is linear. */
    sinew_easing_kind kind;
    uint32_t steps;        /* STEPS: at least 1, or 2 with SINEW_JUMP_NONE. */
    sinew_jump jump;       /* STEPS. */
    double omega;          /* ELASTIC: the spring's angular frequency, in radians over the whole easing. */
    double x1, y1, x2, y2; /* CUBIC_BEZIER: the handles, as in CSS; each x is within 0 .. 1. */
} sinew_easing;

/* Clamps `progress` to 0 .. 1, with NaN as 0. Gives exactly 0 at 0, unless steps jump there, and exactly 1 at
 * 1; between them it may overshoot. `easing` points to a sinew_easing, and NULL is linear. This is a
 * sinew_ease, so it can be a fade's `ease`, with the easing as its `user`.
 * Ownership: borrows. Threads: any. Errors: none. */
SINEW_API double sinew_easing_apply(double progress, const void *easing);

/* Reads "cubic_in", "steps(4, start)", "elastic(20)" or "cubic_bezier(0.4, 0, 0.2, 1)"; a '-' may stand for a
 * '_'. Bare, the last three are steps(4, end), elastic(20) and CSS's `ease`.
 * Ownership: borrows. Threads: any. Errors: ARGUMENT names the nearest easing, and leaves `*out` as it
 * was. */
SINEW_API sinew_status sinew_easing_parse(const char *text, sinew_easing *out, sinew_error *error);

/* "linear", "quadratic_in" and so on. Ownership: static. Threads: any. Errors: NULL past the last. */
SINEW_API const char *sinew_easing_name(sinew_easing_kind kind);

SINEW_END_DECLS

#endif
