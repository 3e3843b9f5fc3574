/* Fits Hermite keys to a motion. A span is the cubic through four samples, so it needs no derivatives and a
 * cubic or a line comes out as itself. A span whose error is too large is halved. */
#include "offline/builder/builder.h"
#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/clip/track.h"
#include "runtime/math/quaternion.h"

#include <string.h>

#define MAX_HALVINGS 64
#define PROBES 24
#define PROBED_FRACTION 0.75 /* Of the tolerance. The rest is for what lies between the probes. */

sinew_status snw_draft_push(snw_draft *draft, float seconds, sinew_error *error) {
    const size_t key_bytes = 3 * draft->width * sizeof(float);
    draft->times =
        snw_arena_grow(draft->arena, draft->times, draft->count, &draft->time_capacity, sizeof(float));
    draft->values =
        snw_arena_grow(draft->arena, draft->values, draft->count, &draft->value_capacity, key_bytes);
    if (!draft->times || !draft->values) {
        return snw_arena_failure(draft->arena, error);
    }
    draft->times[draft->count] = seconds;
    memset(snw_draft_key(draft, draft->count++), 0, key_bytes);
    return SINEW_OK;
}

/* One of four scratch values. */
static double *slot(const snw_draft *draft, size_t index) {
    return draft->scratch + index * (draft->width + 1);
}

/* A rotation takes the sign nearer to `near`, which may be NULL. */
static sinew_status sample(const snw_draft *draft, const snw_piece *piece, double seconds, const double *near,
                           double *value, sinew_error *error) {
    /* A jump at either end belongs to the neighbour. */
    const double margin =
        fmin((piece->to - piece->from) / 4, 1e-12 * fmax(1, fmax(fabs(piece->from), fabs(piece->to))));
    piece->sample(piece->source, fmax(piece->from + margin, fmin(piece->to - margin, seconds)), value);
    double agreement = 0;
    for (size_t c = 0; c < draft->width; c++) {
        if (!(fabs(value[c]) <= FLT_MAX)) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID, "the value at %g s is not finite", seconds);
        }
        agreement += near ? near[c] * value[c] : 0;
    }
    if (draft->type == SINEW_VALUE_BOOL) {
        value[0] = value[0] != 0;
    } else if (draft->type == SINEW_VALUE_ROTATION) {
        snw_quat_normalise(value);
        for (size_t c = 0; agreement < 0 && c < 4; c++) {
            value[c] = -value[c];
        }
    }
    return SINEW_OK;
}

/* The gap between two values, divided by what is allowed: the tolerance, or else a float's rounding. */
static double relative_error(const snw_draft *draft, const double *a, const double *b, double *gap) {
    double ratio = 0;
    *gap = 0;
    for (size_t c = 0; c < draft->width; c++) {
        const double apart = fabs(a[c] - b[c]);
        *gap = draft->type == SINEW_VALUE_ROTATION ? hypot(*gap, apart) : fmax(*gap, apart);
        ratio = fmax(ratio, apart / fmax(draft->tolerance, 4 * FLT_EPSILON * fabs(a[c])));
    }
    if (draft->type == SINEW_VALUE_ROTATION) {
        *gap = 4 * asin(fmin(1, *gap / 2));
        ratio = *gap / fmax(draft->tolerance, 8 * FLT_EPSILON);
    }
    return ratio;
}

static void load_last(const snw_draft *draft, double *value) {
    for (size_t c = 0; c < draft->width; c++) {
        value[c] = snw_draft_key(draft, draft->count - 1)[draft->width + c];
    }
}

static sinew_status push_value(snw_draft *draft, float seconds, const double *value, sinew_error *error) {
    if (draft->count >= SNW_MOST_FITTED_KEYS) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT, "fitting it needs more than %u keys", SNW_MOST_FITTED_KEYS);
    }
    SNW_TRY(snw_draft_push(draft, seconds, error));
    for (size_t c = 0; c < draft->width; c++) {
        snw_draft_key(draft, draft->count - 1)[draft->width + c] = (float)value[c];
    }
    return SINEW_OK;
}

/* Makes the draft end on the motion's value at `seconds`, with a key at `key_time` unless it does already. */
static sinew_status jump_to(snw_draft *draft, const snw_piece *piece, double seconds, float key_time,
                            sinew_error *error) {
    double *last = slot(draft, 0);
    double *first = slot(draft, 1);
    if (draft->count) {
        load_last(draft, last);
    }
    SNW_TRY(sample(draft, piece, seconds, last, first, error));
    double gap;
    const bool joins = draft->count && relative_error(draft, first, last, &gap) < 0.125;
    return joins ? SINEW_OK : push_value(draft, key_time, first, error);
}

/* A jump's own time may belong to either side: it gets its value first, and the piece starts after. */
static sinew_status start_piece(snw_draft *draft, const snw_piece *piece, sinew_error *error) {
    draft->scratch = draft->scratch ? draft->scratch : SNW_NEW(draft->arena, double, 4 * (draft->width + 1));
    if (!draft->scratch) {
        return snw_arena_failure(draft->arena, error);
    }
    const float start = (float)piece->from;
    const float after = fminf(fmaxf(nextafterf(start, INFINITY), start + 1e-9F), (float)piece->to);
    SNW_TRY(jump_to(draft, &(snw_piece){piece->sample, piece->source, start, start}, start, start, error));
    return jump_to(draft, piece, piece->from, after, error);
}

/* Adds a key at `end`. Without `sloped` the tangents are level. */
static sinew_status extend(snw_draft *draft, const snw_piece *piece, float end, bool sloped,
                           sinew_error *error) {
    const double start = draft->times[draft->count - 1];
    const double seconds = end - start;
    double *p[4] = {slot(draft, 0), slot(draft, 1), slot(draft, 2), slot(draft, 3)};
    load_last(draft, p[0]);
    SNW_TRY(sample(draft, piece, start, p[0], p[1], error));
    memcpy(p[0], p[1], draft->width * sizeof(double)); /* Unrounded, so that a level span is level. */
    for (size_t i = 1; i < 4; i++) {
        SNW_TRY(sample(draft, piece, start + seconds * (double)i / 3, p[i - 1], p[i], error));
    }
    SNW_TRY(push_value(draft, end, p[3], error));
    float *in = snw_draft_key(draft, draft->count - 1);
    float *out = in - draft->width;
    for (size_t c = 0; c < draft->width; c++) {
        const double a = p[1][c] - p[0][c];
        const double b = p[2][c] - p[1][c];
        const double d = p[3][c] - p[2][c];
        out[c] = sloped ? (float)snw_within_floats((5.5 * a - 3.5 * b + d) / seconds) : 0;
        in[c] = sloped ? (float)snw_within_floats((5.5 * d - 3.5 * b + a) / seconds) : 0;
    }
    return SINEW_OK;
}

/* Measures the last span as a clip will play it. `*gap` is negative if it is past the tolerance. */
static sinew_status probe(const snw_draft *draft, const snw_piece *piece, double *gap, sinew_error *error) {
    const sinew_track span = {.interpolation = SINEW_INTERPOLATION_CUBICSPLINE,
                              .key_count = 2,
                              .width = (uint32_t)draft->width,
                              .times = draft->times + draft->count - 2,
                              .values = snw_draft_key(draft, draft->count - 2)};
    *gap = 0;
    for (int i = -1; i <= PROBES && *gap >= 0; i++) {
        /* Uneven, so that no periodic motion hides between them; the first and the last are next to the keys.
         */
        const double u = fmax(1e-7, fmin(1 - 1e-7, (i + fmod((i + 2) * 0.6180339887, 1)) / PROBES));
        const float seconds = fminf((float)(span.times[0] + u * ((double)span.times[1] - span.times[0])),
                                    nextafterf(span.times[1], -INFINITY));
        snw_track_sample(&span, draft->type, seconds, 0, draft->width, slot(draft, 0));
        SNW_TRY(sample(draft, piece, seconds, slot(draft, 0), slot(draft, 1), error));
        double here;
        *gap = relative_error(draft, slot(draft, 1), slot(draft, 0), &here) > PROBED_FRACTION
                   ? -1
                   : fmax(*gap, here);
    }
    return SINEW_OK;
}

sinew_status snw_draft_fit(snw_draft *draft, const snw_piece *piece, sinew_error *error) {
    SNW_TRY(start_piece(draft, piece, error));
    float ends[MAX_HALVINGS] = {(float)piece->to};
    size_t pending = ends[0] > draft->times[draft->count - 1];
    while (pending) {
        const float start = draft->times[draft->count - 1];
        const float end = ends[pending - 1];
        const float middle = (float)(((double)start + end) / 2);
        /* What cannot be halved is a jump, with no time inside it to be wrong at. */
        const bool divisible = start < middle && middle < end && pending < MAX_HALVINGS;
        double gap = 0;
        SNW_TRY(extend(draft, piece, end, divisible, error));
        SNW_TRY(divisible ? probe(draft, piece, &gap, error) : SINEW_OK);
        if (gap < 0) {
            draft->count--;
            ends[pending++] = middle;
        } else {
            draft->fit_error = fmax(draft->fit_error, gap);
            pending--;
        }
    }
    return SINEW_OK;
}
