/* Turns keys of mixed kinds into one track. A step is a level span and then a jump; a line and a Bezier span
 * are Hermite spans. Only handles in time, and slerp among cubic keys, have no such form and are fitted. */
#include "offline/builder/builder.h"
#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/math/quaternion.h"

#include <string.h>

/* A key and the next. */
typedef struct span {
    const sinew_key *from, *to;
    size_t width;
    double seconds;
} span;

static double bezier(double a, double b, double c, double d, double s) {
    const double r = 1 - s;
    return r * r * (r * a + 3 * s * b) + s * s * (3 * r * c + s * d);
}

static void sample_handles(const void *source, double seconds, double *value) {
    const span *way = source;
    const sinew_key *from = way->from;
    const sinew_key *to = way->to;
    const double first = from->out_seconds > 0 ? from->out_seconds : way->seconds / 3;
    const double second = way->seconds - (to->in_seconds > 0 ? to->in_seconds : way->seconds / 3);
    double s = 0.5;
    for (int bit = 2; bit < 50; bit++) {
        s += ldexp(bezier(0, first, second, way->seconds, s) < seconds - from->seconds ? 1 : -1, -bit);
    }
    for (size_t c = 0; c < way->width; c++) {
        value[c] = bezier(from->value[c], (from->out ? from->out : from->value)[c],
                          (to->in ? to->in : to->value)[c], to->value[c], s);
    }
}

static void sample_slerp(const void *source, double seconds, double *value) {
    const span *way = source;
    const float *from = way->from->value;
    const float *to = way->to->value;
    double a[4] = {from[0], from[1], from[2], from[3]};
    double b[4] = {to[0], to[1], to[2], to[3]};
    snw_quat_normalise(a);
    snw_quat_normalise(b);
    snw_quat_slerp(a, b, snw_quat_direction(from, to), (seconds - way->from->seconds) / way->seconds, value);
}

static sinew_status push(snw_draft *draft, float seconds, const float *value, sinew_error *error) {
    SNW_TRY(snw_draft_push(draft, seconds, error));
    memcpy(snw_draft_key(draft, draft->count - 1) + draft->width, value, draft->width * sizeof(float));
    return SINEW_OK;
}

/* Makes `key` the draft's last, with a jump if the draft ends on another value. */
static sinew_status arrive(snw_draft *draft, const sinew_key *key, sinew_error *error) {
    bool there = draft->count && draft->times[draft->count - 1] == key->seconds;
    for (size_t c = 0; there && c < draft->width; c++) {
        there = snw_draft_key(draft, draft->count - 1)[draft->width + c] == key->value[c];
    }
    return there ? SINEW_OK : push(draft, key->seconds, key->value, error);
}

static double slope(const span *way, bool leaving, size_t c) {
    const sinew_key *key = leaving ? way->from : way->to;
    const float *given = leaving ? key->out : key->in;
    if (way->from->kind == SINEW_KEY_LINEAR) {
        return ((double)way->to->value[c] - way->from->value[c]) / way->seconds;
    }
    if (way->from->kind == SINEW_KEY_STEP || !given) {
        return 0;
    }
    return way->from->kind == SINEW_KEY_HERMITE
               ? given[c]
               : (leaving ? 3 : -3) * ((double)given[c] - key->value[c]) / way->seconds;
}

static sinew_status add_span(snw_draft *draft, const span *way, sinew_error *error) {
    const sinew_key *from = way->from;
    snw_piece piece = {.source = way, .from = from->seconds, .to = way->to->seconds};
    if (from->kind == SINEW_KEY_BEZIER && (from->out_seconds > 0 || way->to->in_seconds > 0)) {
        if (fmaxf(from->out_seconds, way->to->in_seconds) > way->seconds * (1 + 1e-6)) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID,
                            "a handle between %g s and %g s reaches past the other key", piece.from,
                            piece.to);
        }
        piece.sample = sample_handles;
    } else if (from->kind == SINEW_KEY_LINEAR && draft->type == SINEW_VALUE_ROTATION &&
               draft->interpolation == SINEW_INTERPOLATION_CUBICSPLINE) {
        piece.sample = sample_slerp;
    }
    if (piece.sample) {
        return snw_draft_fit(draft, &piece, error);
    }
    SNW_TRY(
        push(draft, way->to->seconds, from->kind == SINEW_KEY_STEP ? from->value : way->to->value, error));
    float *in = snw_draft_key(draft, draft->count - 1);
    float *out = in - draft->width;
    for (size_t c = 0; c < draft->width; c++) {
        out[c] = (float)snw_within_floats(slope(way, true, c));
        in[c] = (float)snw_within_floats(slope(way, false, c));
    }
    return SINEW_OK;
}

static sinew_status check_key(const sinew_key *keys, uint32_t index, size_t width, sinew_error *error) {
    const sinew_key *key = &keys[index];
    if (!key->value || (unsigned)key->kind > SINEW_KEY_BEZIER) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "key %u has no value, or an unknown kind", index);
    }
    const float *const arrays[] = {key->value, key->in, key->out};
    bool finite = isfinite(key->seconds) && isfinite(key->in_seconds) && isfinite(key->out_seconds);
    for (size_t i = 0; i < SNW_COUNT_OF(arrays); i++) {
        finite = finite && (!arrays[i] || snw_first_non_finite(arrays[i], width) == width);
    }
    if (!finite) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "key %u has a number that is not finite", index);
    }
    if (key->in_seconds < 0 || key->out_seconds < 0) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "a handle of key %u is a negative time from it", index);
    }
    if (index && key->seconds < keys[index - 1].seconds) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "key %u at %g s is before key %u at %g s", index,
                        key->seconds, index - 1, keys[index - 1].seconds);
    }
    return SINEW_OK;
}

/* The plainest that can hold every span. */
static sinew_interpolation choose_interpolation(const sinew_key *keys, uint32_t count) {
    sinew_interpolation chosen = SINEW_INTERPOLATION_STEP;
    for (uint32_t i = 0; i + 1 < count; i++) {
        if (keys[i].kind == SINEW_KEY_LINEAR) {
            chosen = SINEW_INTERPOLATION_LINEAR;
        } else if (keys[i].kind != SINEW_KEY_STEP) {
            return SINEW_INTERPOLATION_CUBICSPLINE;
        }
    }
    return chosen;
}

sinew_status snw_draft_from_keys(snw_draft *draft, const sinew_key *keys, uint32_t count,
                                 sinew_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        SNW_TRY(check_key(keys, i, draft->width, error));
    }
    draft->interpolation =
        draft->type == SINEW_VALUE_BOOL ? SINEW_INTERPOLATION_STEP : choose_interpolation(keys, count);
    for (uint32_t i = 0; i < count; i++) {
        SNW_TRY(arrive(draft, &keys[i], error));
        if (draft->interpolation != SINEW_INTERPOLATION_STEP && i + 1 < count &&
            keys[i + 1].seconds > keys[i].seconds) {
            const span way = {&keys[i], &keys[i + 1], draft->width,
                              (double)keys[i + 1].seconds - keys[i].seconds};
            SNW_TRY(add_span(draft, &way, error));
        }
    }
    return SINEW_OK;
}
