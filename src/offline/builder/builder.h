/* A draft is one track while it is built: Hermite keys, laid out as CUBICSPLINE's, added span by span. */
#ifndef SNW_BUILDER_BUILDER_H
#define SNW_BUILDER_BUILDER_H

#include "runtime/base/arena.h"
#include "sinew/builder.h"

#define SNW_MOST_FITTED_KEYS (1U << 20)

typedef struct snw_draft {
    snw_arena *arena;
    sinew_value_type type;
    bool is_property;
    sinew_color_space color_space;
    size_t width;
    double tolerance;
    double fit_error;
    sinew_interpolation interpolation;
    float *times, *values;
    size_t count, time_capacity, value_capacity;
    double *scratch; /* For fitting. */
} snw_draft;

/* The in-tangent of a key; its value and its out-tangent follow. */
static inline float *snw_draft_key(const snw_draft *draft, size_t key) {
    return draft->values + 3 * draft->width * key;
}

/* Adds a key of zeros. */
sinew_status snw_draft_push(snw_draft *draft, float seconds, sinew_error *error);

/* A motion without a known corner between `from` and `to`. `sample` writes up to `width` + 1 numbers. */
typedef struct snw_piece {
    void (*sample)(const void *source, double seconds, double *value);
    const void *source;
    double from, to;
} snw_piece;

/* Adds keys that follow the piece, after a jump if it starts away from the draft's last key. */
sinew_status snw_draft_fit(snw_draft *draft, const snw_piece *piece, sinew_error *error);

/* Each fills an empty draft. */
sinew_status snw_draft_from_curve(snw_draft *draft, const sinew_curve *curve, const double *span,
                                  sinew_error *error);
sinew_status snw_draft_from_keys(snw_draft *draft, const sinew_key *keys, uint32_t count, sinew_error *error);

#endif
