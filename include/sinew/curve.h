/* A curve gives a value for each time of its domain. Make one from a source, then wrap it in adaptors.
 * Sampling keeps no cursor and never allocates, so threads may share a curve if its callbacks allow. */
#ifndef SINEW_CURVE_H
#define SINEW_CURVE_H

#include "sinew/color.h"
#include "sinew/easing.h"

SINEW_BEGIN_DECLS

typedef struct sinew_curve sinew_curve;

#define SINEW_CURVE_MAX_DEPTH 64     /* Adaptors, one around another. */
#define SINEW_CURVE_MAX_MAP_WIDTH 64 /* Of a curve that is mapped. */

typedef enum sinew_curve_kind {
    SINEW_CURVE_NUMBERS = 0,  /* Mixed by component. */
    SINEW_CURVE_ROTATION = 1, /* A unit quaternion: slerp, the short way. Splines are normalised. */
    SINEW_CURVE_BOOLEAN = 2,  /* 0 or 1; it holds until the next key. */
    SINEW_CURVE_COLOR = 3     /* As sinew_color_mix. */
} sinew_curve_kind;

/* What a curve's values are. Each is `width` doubles. */
typedef struct sinew_curve_type {
    sinew_curve_kind kind;
    uint32_t width;              /* 0: 4 for a rotation or a colour, otherwise 1. Only NUMBERS may differ. */
    sinew_color_space space;     /* COLOR: in which values are given and sampled. */
    sinew_color_space mix_space; /* COLOR: in which they are mixed, and tangents given. */
} sinew_curve_type;

typedef enum sinew_curve_source {
    SINEW_CURVE_KEYS = 0,        /* From each value to the next along `easing`: by default, linearly. */
    SINEW_CURVE_STEP = 1,        /* Each value holds until the next. */
    SINEW_CURVE_HERMITE = 2,     /* Through each value, with `tangents`. */
    SINEW_CURVE_BEZIER = 3,      /* A point, then two handles and a point for each segment: 3n + 1 values. */
    SINEW_CURVE_CATMULL_ROM = 4, /* Through each value, at the slope between its neighbours. */
    SINEW_CURVE_B_SPLINE = 5,    /* Uniform and cubic: n + 3 values make n segments. It takes no `times`. */
    SINEW_CURVE_CONSTANT = 6,    /* One value; `count` is not read. */
    SINEW_CURVE_CALLBACK = 7
} sinew_curve_source;

typedef struct sinew_curve_desc {
    sinew_curve_source source;
    sinew_curve_type type;
    const double *values;
    uint32_t count; /* Of values, not of doubles. */
    /* One per value (BEZIER: per point), and the domain runs from the first to the last. They never fall;
     * equal neighbours make a jump, at which the last wins. NULL: evenly spaced from `start` to `end`. */
    const double *times;
    double start, end;         /* start < end. Those of a CONSTANT or a CALLBACK may be infinite. */
    sinew_easing easing;       /* KEYS. */
    const double *tangents;    /* HERMITE: the change per second on leaving each value. */
    const double *in_tangents; /* HERMITE: on arriving at it. NULL: `tangents`. */
    void (*callback)(void *user, double seconds, double *value);
    void *user;                       /* Must outlive the curve. */
    const sinew_allocator *allocator; /* Copied; adaptors use it too. NULL: the C heap. */
} sinew_curve_desc;

/* Makes a curve from a source.
 * Ownership: copies `desc`, and needs `user` for its life; free with sinew_curve_destroy. Threads: any.
 * Errors: INVALID for falling times, a number that is not finite, too few values, a rotation of no length or
 * an empty domain; ARGUMENT for fields that do not suit the source. */
SINEW_API sinew_status sinew_curve_create(const sinew_curve_desc *desc, sinew_curve **out,
                                          sinew_error *error);

typedef enum sinew_adaptor_kind {
    SINEW_ADAPT_REVERSE = 0,   /* Backwards, on the same domain. */
    SINEW_ADAPT_REPEAT = 1,    /* `plays` times in all. A seam has the value of the curve's end. */
    SINEW_ADAPT_PING_PONG = 2, /* Forwards, then backwards: twice as long. */
    SINEW_ADAPT_CHAIN = 3,     /* Then `other`, moved to start at the end. The seam is the first curve's. */
    SINEW_ADAPT_CONTINUE = 4,  /* As CHAIN, with `other` shifted or rotated so that the two join. */
    SINEW_ADAPT_STRETCH = 5,   /* Reparametrised linearly, onto the domain `start` .. `end`. */
    SINEW_ADAPT_RETIME = 6,    /* Reparametrised: at t, sampled at other(t), clamped. On other's domain. */
    SINEW_ADAPT_MAP = 7,       /* Each value goes through `map`, and comes out as a `type`. */
    SINEW_ADAPT_ZIP = 8,       /* Its numbers, then those of `other`, where both domains overlap. */
    SINEW_ADAPT_RESAMPLE = 9   /* Linear keys at `count` `times`; NULL: evenly spaced over the domain. */
} sinew_adaptor_kind;

typedef struct sinew_adaptor {
    sinew_adaptor_kind kind;
    sinew_curve *other; /* Taken over, as the curve is. */
    double plays;       /* Above 0; it may have a fraction, or be INFINITY. */
    double start, end;
    void (*map)(void *user, const double *in, double *out);
    void *user; /* Must outlive the curve. */
    sinew_curve_type type;
    const double *times;
    uint32_t count;
} sinew_adaptor;

/* Replaces `*curve` with the adapted curve. A NULL curve, as an earlier failure leaves, fails again and keeps
 * that failure in `error`, which must start from {0}. So a run of calls needs one check and one destroy, at
 * its end.
 * Ownership: takes the old curve and `other`; a failure destroys both, and leaves `*curve` NULL. Threads:
 * none may be using either. Errors: INVALID for a domain and ARGUMENT for a type that does not suit the
 * adaptor; LIMIT past the two maxima above. */
SINEW_API sinew_status sinew_curve_adapt(sinew_curve **curve, const sinew_adaptor *adaptor,
                                         sinew_error *error);

/* Ends a curve, and those that it took. Ownership: frees it. Threads: none may be using it. Errors: none. */
SINEW_API void sinew_curve_destroy(sinew_curve *curve);

typedef struct sinew_curve_info {
    sinew_curve_type type; /* With `width` filled in. */
    double start, end;     /* The domain holds both. */
    /* False with a callback, a map, booleans, colours, or keys with an easing other than linear. */
    bool has_derivatives;
} sinew_curve_info;

/* Its type and its domain. Ownership: the curve's. Threads: any. Errors: none. */
SINEW_API const sinew_curve_info *sinew_curve_describe(const sinew_curve *curve);

/* The `width` numbers at `seconds`.
 * Ownership: borrows. Threads: any that its callbacks allow. Errors: ARGUMENT for a time that is outside the
 * domain, or not finite. */
SINEW_API sinew_status sinew_curve_sample(const sinew_curve *curve, double seconds, double *value,
                                          sinew_error *error);

/* The same at the nearest time of the domain. NaN counts as 0.
 * Ownership: borrows. Threads: any that its callbacks allow. Errors: none. */
SINEW_API void sinew_curve_sample_clamped(const sinew_curve *curve, double seconds, double *value);

/* As sinew_curve_sample, with each component's first and second derivative by time; `acceleration` may be
 * NULL. At a corner they are those of the side that gives the value.
 * Ownership: borrows. Threads: any. Errors: as sinew_curve_sample; UNSUPPORTED for a curve without
 * `has_derivatives`. */
SINEW_API sinew_status sinew_curve_differentiate(const sinew_curve *curve, double seconds, double *value,
                                                 double *velocity, double *acceleration, sinew_error *error);

SINEW_END_DECLS

#endif
