/* Gives one track other keys, within a tolerance. */
#ifndef SNW_FIT_FIT_H
#define SNW_FIT_FIT_H

#include "offline/measure/sweep.h"
#include "runtime/base/arena.h"

typedef struct snw_fit_goal {
    snw_value_kind kind;
    /* For SNW_KIND_NUMBER, the error is the sum of each component's times this. NULL: it is the largest. */
    const double *weights;
    double tolerance; /* In radians for a rotation. One finer than floats can hold is taken as the finest that
                         they can. */
    double fps;       /* If not 0, the keys come at this rate instead. */
} snw_fit_goal;

/* Replaces a cubic with LINEAR keys that lie on it. They span the same times, and live in the arena, whose
 * status tells of a failure. Returns a bound on the error at every time. */
double snw_fit(const sinew_track *curve, const snw_fit_goal *goal, snw_arena *arena, sinew_track *out);

/* The same for any track, by dropping keys. The first and the last stay, and so does the interpolation. */
double snw_reduce(const sinew_track *track, const snw_fit_goal *goal, snw_arena *arena, sinew_track *out);

/* Bounds how far a `segment` of two keys is from the track over its span. `size` bounds its values. */
double snw_segment_error(const sinew_track *segment, const sinew_track *track, const snw_fit_goal *goal,
                         double *size);

#endif
