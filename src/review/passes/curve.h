/* A channel's keys as a curve in double precision, straight from the document. A clip would not do: one
 * broken channel spoils all of it, and it hides the length of a cubic rotation. */
#ifndef SNW_PASSES_CURVE_H
#define SNW_PASSES_CURVE_H

#include "review/passes/climb.h"
#include "review/passes/passes.h"

typedef struct snw_curve {
    const float *times, *values;
    size_t keys, width;
    sinew_interpolation mode;
    bool is_rotation;
} snw_curve;

/* False if the channel has no target, or its keys are faulty or absent. */
bool snw_curve_of(snw_document *document, uint32_t animation, uint32_t channel, snw_curve *out);

static inline const float *snw_curve_key(const snw_curve *curve, size_t key) {
    return curve->values +
           (curve->mode == SINEW_INTERPOLATION_CUBICSPLINE ? 3 * key + 1 : key) * curve->width;
}

static inline double snw_curve_time(const snw_curve *curve, size_t key, double u) {
    return curve->times[key] + u * ((double)curve->times[key + 1] - curve->times[key]);
}

/* One component of a CUBICSPLINE from `key` to the next, as the coefficients of u from 0 to 1. */
typedef struct snw_cubic {
    double c[4];
} snw_cubic;

snw_cubic snw_curve_cubic(const snw_curve *curve, size_t key, size_t component);

static inline double snw_cubic_at(snw_cubic cubic, double u) {
    return cubic.c[0] + u * (cubic.c[1] + u * (cubic.c[2] + u * cubic.c[3]));
}

/* All of a CUBICSPLINE's components there; a rotation is not normalised. */
void snw_curve_at(const snw_curve *curve, size_t key, double u, double *value);

/* The shorter angle between two rotations of any length. */
double snw_degrees_between(const double a[4], const double b[4]);

/* Degrees for a rotation, and otherwise the length of the difference. */
double snw_curve_gap(const snw_curve *curve, const float *a, const float *b);

typedef struct snw_curve_size {
    double span; /* The diagonal of the box around the curve. A rotation's is its widest angle from its first
                    key. */
    double key_range; /* The widest range of one component's keys. */
    double magnitude; /* Of the largest component. */
    double overshoot, overshoot_time;
} snw_curve_size;

snw_curve_size snw_curve_size_of(const snw_curve *curve);

/* The highest point of a function from `low` to `high` that has only a few, if it is above `floor`. The
 * earliest of equals wins. */
snw_peak snw_find_peak(snw_height *function, void *context, double low, double high, snw_peak floor);

/* resampling.c: the worst error and its time where a CUBICSPLINE is played as lines between samples. Those
 * are at `rate` until `end`, or if that is 0, at the keys of all `curves`, the first of which is the one
 * played. `buffer` holds three of its values. */
enum {
    SNW_MAX_NODE_CURVES = 4
};
snw_peak snw_resampling_error(const snw_curve *curves, size_t count, double rate, double end, double *buffer);

#endif
