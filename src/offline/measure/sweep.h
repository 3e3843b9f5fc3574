/* Bounds on animated values over a span of time, and the arithmetic that carries them through a hierarchy.
 *
 * A function on a span is its chord, the straight line between its two ends, plus a deviation. So its norm is
 * at most the larger at the ends plus that deviation, which falls with the square of the span's length.
 * Nothing here needs a derivative to exist: a span may hold keys and jumps. */
#ifndef SNW_MEASURE_SWEEP_H
#define SNW_MEASURE_SWEEP_H

#include "runtime/math/scalar.h"
#include "sinew/clip.h"

/* Upper bounds, in any norm for which |fg| <= |f| |g|. */
typedef struct snw_bounds {
    double size;      /* On the function's norm at any time. */
    double change;    /* On the distance between its two ends. */
    double deviation; /* On its distance from its chord at any time. */
} snw_bounds;

static inline snw_bounds snw_bounds_sum(snw_bounds f, snw_bounds g) {
    return (snw_bounds){f.size + g.size, f.change + g.change, f.deviation + g.deviation};
}

static inline snw_bounds snw_bounds_scale(snw_bounds f, double factor) {
    return (snw_bounds){f.size * factor, f.change * factor, f.deviation * factor};
}

/* The product of two chords is a parabola, which leaves its own chord by a quarter of the changes' product.
 */
static inline snw_bounds snw_bounds_product(snw_bounds f, snw_bounds g) {
    const double size = f.size * g.size;
    return (snw_bounds){
        size, snw_min(2 * size, f.change * g.size + f.size * g.change),
        snw_min(2 * size, f.deviation * g.size + f.size * g.deviation + f.change * g.change / 4)};
}

/* What a value is, which decides its width and its norm. */
typedef enum snw_value_kind {
    SNW_KIND_TRANSLATION, /* Its length. */
    SNW_KIND_ROTATION,    /* A unit quaternion's length. */
    SNW_KIND_SCALE,       /* Its largest component. */
    SNW_KIND_NUMBER,      /* A morph weight, or one component of a property. */
    SNW_KIND_BOOL
} snw_value_kind;

/* One value over time. */
typedef struct snw_animated {
    const sinew_track *track; /* NULL: it is `constant`. */
    uint32_t component;       /* Where it starts in the track's values. */
    snw_value_kind kind;
    double constant[4];
} snw_animated;

/* A span stops just short of `end`, so a jump there belongs to the next. Sweeps fill in the rest. */
typedef struct snw_span {
    double start, end;
    double middle_key; /* The key inside it that is nearest its middle, if `key_count` is not 0. */
    size_t key_count;
    const sinew_track *densest; /* The track with the most keys inside it. */
    size_t densest_key_count;
} snw_span;

enum {
    SNW_DIFFERENCE = 2 /* After the two sides, 0 and 1. */
};

/* Two values over a span. Quaternions have the signs for which the bounds hold. */
typedef struct snw_sweep {
    double values[2][2][4]; /* By side, and then at the start and the end. */
    snw_bounds bounds[3];   /* Of each side, and of their difference. */
} snw_sweep;

/* The values are of one kind. It costs the keys inside the span. */
void snw_sweep_values(const snw_animated *first, const snw_animated *second, snw_span *span, snw_sweep *out);

/* The number of keys before `seconds`, and with `inclusive` at it too. */
size_t snw_keys_before(const sinew_track *track, double seconds, bool inclusive);

#endif
