/* A curve is a tree: sources are its leaves, and each adaptor owns one or two curves. The depth is bounded
 * when it is built, so walks may recurse. */
#ifndef SNW_CURVE_CURVE_H
#define SNW_CURVE_CURVE_H

#include "runtime/base/arena.h"
#include "sinew/curve.h"

/* Far above any use; sums and small multiples of widths stay within 32 bits. */
#define SNW_CURVE_MAX_WIDTH (1U << 24)

typedef enum snw_curve_form {
    SNW_CURVE_CONSTANT,
    SNW_CURVE_CALLBACK,
    SNW_CURVE_KEYS,
    SNW_CURVE_CUBIC, /* Every spline, as Bezier segments. */
    SNW_CURVE_LEGS,  /* Reverse, stretch, ping-pong and the chains. */
    SNW_CURVE_REPEAT,
    SNW_CURVE_RETIME,
    SNW_CURVE_MAP,
    SNW_CURVE_ZIP
} snw_curve_form;

/* A stretch of time that plays one curve at a steady rate. */
typedef struct snw_leg {
    const sinew_curve *curve;
    double origin, inner_origin, rate; /* The curve's time is inner_origin + (t - origin) * rate. */
    double end, inner_end;             /* The leg's last time, and the curve's then, free of rounding. */
    const double *offset;              /* Added to each value, or turning it. May be NULL. */
} snw_leg;

struct sinew_curve {
    snw_arena arena;
    sinew_curve_info info;
    snw_curve_form form;
    uint32_t depth;
    sinew_curve *inner, *other;

    uint32_t segment_count;
    const double *times;  /* segment_count + 1. */
    const double *values; /* KEYS: one per time. CUBIC: four per segment, colours in their mixing space. */
    sinew_easing easing;
    bool holds; /* KEYS: each value lasts until the next. */

    snw_leg legs[2];
    uint32_t leg_count;

    void (*callback)(void *user, double seconds, double *value);
    void (*map)(void *user, const double *in, double *out);
    void *user;
};

/* Where a sample goes. With no `velocity` there is no `acceleration`. */
typedef struct snw_jet {
    double *value, *velocity, *acceleration;
} snw_jet;

/* Checks a type, and fills in its width. */
sinew_status snw_curve_type_resolve(sinew_curve_type *type, sinew_error *error);

/* Refuses one that is empty, or whose ends are finite and whose length is not. */
sinew_status snw_curve_check_domain(double start, double end, sinew_error *error);

/* Makes a boolean 0 or 1, and a rotation of unit length. */
void snw_curve_settle(sinew_curve_kind kind, double *value);

/* The four Bezier points of each segment. `curve` has its times, and `points` is a copy of the desc's values,
 * which this may change. NULL if memory ran out. */
double *snw_spline_to_bezier(sinew_curve *curve, const sinew_curve_desc *desc, double *points);

/* The last segment that starts at or before `seconds`. */
uint32_t snw_curve_find_segment(const sinew_curve *curve, double seconds);

/* Samples KEYS or a CUBIC at a time of its domain. */
void snw_curve_sample_segment(const sinew_curve *curve, double seconds, snw_jet jet);

/* Sets a component's derivatives, as far as they are wanted. */
static inline void snw_jet_set_rates(snw_jet jet, size_t component, double velocity, double acceleration) {
    if (jet.velocity) {
        jet.velocity[component] = velocity;
    }
    if (jet.acceleration) {
        jet.acceleration[component] = acceleration;
    }
}

static inline double snw_leg_time(const snw_leg *leg, double seconds) {
    return seconds >= leg->end ? leg->inner_end : leg->inner_origin + (seconds - leg->origin) * leg->rate;
}

/* Time `index` of those that cut `start` .. `end` into equal pieces; the last is `end` exactly. */
static inline double snw_even_time(double start, double end, size_t index, size_t pieces) {
    const double scaled = (end - start) * (double)index / (double)pieces;
    return index < pieces && start + scaled < end ? start + scaled : end;
}

/* `q` becomes `by` * `q`. */
static inline void snw_curve_turn(const double by[4], double q[4]) {
    const double x = q[0], y = q[1], z = q[2], w = q[3];
    q[0] = by[3] * x + by[0] * w + by[1] * z - by[2] * y;
    q[1] = by[3] * y + by[1] * w + by[2] * x - by[0] * z;
    q[2] = by[3] * z + by[2] * w + by[0] * y - by[1] * x;
    q[3] = by[3] * w - by[0] * x - by[1] * y - by[2] * z;
}

static inline double snw_curve_dot(const double a[4], const double b[4]) {
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

#endif
