/* A curve is a tree: sources are its leaves, and each adaptor owns one or two curves. The depth is bounded
 * when it is built, so walks may recurse. */
#ifndef SNW_CURVE_CURVE_H
#define SNW_CURVE_CURVE_H

#include "runtime/base/arena.h"
#include "runtime/math/quaternion.h"
#include "sinew/curve.h"

/* Far above any use; sums and small multiples of widths stay within 32 bits. */
#define SNW_CURVE_MAX_WIDTH (1U << 24)

typedef enum snw_curve_form {
    SNW_CURVE_CONSTANT,
    SNW_CURVE_CALLBACK,
    SNW_CURVE_KEYS,
    SNW_CURVE_CUBIC,    /* Every spline, as Bezier segments. */
    SNW_CURVE_SECTIONS, /* Reverse, stretch, ping-pong and the chains. */
    SNW_CURVE_REPEAT,
    SNW_CURVE_RETIME,
    SNW_CURVE_MAP,
    SNW_CURVE_ZIP
} snw_curve_form;

/* An interval that plays one curve at a steady rate. */
typedef struct snw_section {
    const sinew_curve *curve;
    double origin, inner_origin, rate; /* The curve's time is inner_origin + (t - origin) * rate. */
    double end, inner_end;             /* The section's last time, and the curve's then, free of rounding. */
    const double *offset;              /* Added to each value, or rotating it. May be NULL. */
} snw_section;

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

    snw_section sections[2];
    uint32_t section_count;

    void (*callback)(void *user, double seconds, double *value);
    void (*map)(void *user, const double *in, double *out);
    void *user;
};

/* Where a sample goes. With no `velocity` there is no `acceleration`. */
typedef struct snw_curve_sample {
    double *value, *velocity, *acceleration;
} snw_curve_sample;

/* Checks a type, and fills in its width. */
sinew_status snw_curve_type_resolve(sinew_curve_type *type, sinew_error *error);

/* Refuses one that is empty, or whose ends are finite and whose length is not. */
sinew_status snw_curve_check_domain(double start, double end, sinew_error *error);

/* Makes a boolean 0 or 1, and a rotation of unit length. */
void snw_curve_normalise(sinew_curve_kind kind, double *value);

/* The four Bezier points of each segment. `curve` has its times, and `points` is a copy of the desc's values,
 * which this may change. NULL if memory ran out. */
double *snw_spline_to_bezier(sinew_curve *curve, const sinew_curve_desc *desc, double *points);

/* The last segment that starts at or before `seconds`. */
uint32_t snw_curve_find_segment(const sinew_curve *curve, double seconds);

/* Samples KEYS or a CUBIC at a time of its domain. */
void snw_curve_sample_segment(const sinew_curve *curve, double seconds, snw_curve_sample out);

/* Sets a component's derivatives, as far as they are wanted. */
static inline void snw_set_derivatives(snw_curve_sample out, size_t component, double velocity,
                                       double acceleration) {
    if (out.velocity) {
        out.velocity[component] = velocity;
    }
    if (out.acceleration) {
        out.acceleration[component] = acceleration;
    }
}

static inline double snw_section_time(const snw_section *section, double seconds) {
    return seconds >= section->end ? section->inner_end
                                   : section->inner_origin + (seconds - section->origin) * section->rate;
}

/* Time `index` of those that cut `start` .. `end` into equal pieces; the last is `end` exactly. */
static inline double snw_even_time(double start, double end, size_t index, size_t pieces) {
    const double scaled = (end - start) * (double)index / (double)pieces;
    return index < pieces && start + scaled < end ? start + scaled : end;
}

#endif
