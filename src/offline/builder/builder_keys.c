/* Converts keys of mixed kinds into one track. A step is a level span and then a jump; a line and a Bezier
 * span are Hermite spans. Only handles in time, and slerp among cubic keys, must be fitted. */
#include "offline/builder/builder.h"
#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/math/hue.h"
#include "runtime/math/quaternion.h"

#include <string.h>

/* A key and the next. */
typedef struct span {
    const sinew_key *from, *to;
    size_t width;
    double seconds;
} span;

static void sample_handles(const void *source, double seconds, double *value) {
    const span *pair = source;
    const sinew_key *from = pair->from, *to = pair->to;
    /* With y handles at thirds, the easing gives the Bezier parameter at which the curve has that time. */
    const sinew_easing timing = {.kind = SINEW_EASING_CUBIC_BEZIER,
                                 .x1 = from->out_seconds > 0 ? from->out_seconds / pair->seconds : 1.0 / 3,
                                 .y1 = 1.0 / 3,
                                 .x2 = to->in_seconds > 0 ? 1 - to->in_seconds / pair->seconds : 2.0 / 3,
                                 .y2 = 2.0 / 3};
    const double s = sinew_easing_apply((seconds - from->seconds) / pair->seconds, &timing), r = 1 - s;
    const float *out = from->out ? from->out : from->value, *in = to->in ? to->in : to->value;
    for (size_t c = 0; c < pair->width; c++) {
        value[c] = r * r * (r * from->value[c] + 3 * s * out[c]) + s * s * (3 * r * in[c] + s * to->value[c]);
    }
}

static void sample_slerp(const void *source, double seconds, double *value) {
    const span *pair = source;
    const float *from = pair->from->value;
    const float *to = pair->to->value;
    double a[4] = {from[0], from[1], from[2], from[3]};
    double b[4] = {to[0], to[1], to[2], to[3]};
    snw_quat_normalise(a);
    snw_quat_normalise(b);
    snw_quat_slerp(a, b, snw_quat_direction(from, to), (seconds - pair->from->seconds) / pair->seconds,
                   value);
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

static double slope(const span *pair, bool leaving, size_t c) {
    const sinew_key *key = leaving ? pair->from : pair->to;
    const float *given = leaving ? key->out : key->in;
    if (pair->from->kind == SINEW_KEY_LINEAR) {
        return ((double)pair->to->value[c] - pair->from->value[c]) / pair->seconds;
    }
    if (pair->from->kind == SINEW_KEY_STEP || !given) {
        return 0;
    }
    return pair->from->kind == SINEW_KEY_HERMITE
               ? given[c]
               : (leaving ? 3 : -3) * ((double)given[c] - key->value[c]) / pair->seconds;
}

static sinew_status add_span(snw_draft *draft, const span *pair, sinew_error *error) {
    const sinew_key *from = pair->from;
    snw_piece piece = {.source = pair, .from = from->seconds, .to = pair->to->seconds};
    if (from->kind == SINEW_KEY_BEZIER && (from->out_seconds > 0 || pair->to->in_seconds > 0)) {
        if (fmaxf(from->out_seconds, pair->to->in_seconds) > pair->seconds * (1 + 1e-6)) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID,
                            "a handle between %g s and %g s extends past the other key", piece.from,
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
        push(draft, pair->to->seconds, from->kind == SINEW_KEY_STEP ? from->value : pair->to->value, error));
    float *in = snw_draft_key(draft, draft->count - 1);
    float *out = in - draft->width;
    for (size_t c = 0; c < draft->width; c++) {
        out[c] = (float)snw_within_floats(slope(pair, true, c));
        in[c] = (float)snw_within_floats(slope(pair, false, c));
    }
    return SINEW_OK;
}

static sinew_status check_key(const sinew_key *keys, uint32_t index, size_t width, sinew_error *error) {
    const sinew_key *key = &keys[index];
    if (!key->value || (unsigned)key->kind > SINEW_KEY_BEZIER) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "key %u has %s", index,
                        key->value ? "an unknown kind" : "no value");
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

/* q equals -q, and a hue repeats every 360 degrees. Where no tangent or handle says which way to go, this
 * points the two keys at copies, in `values`, between which mixing by component goes the short way. */
static void take_short_way(const snw_draft *draft, sinew_key keys[2], float values[2][4]) {
    const bool is_directed = keys[0].kind != SINEW_KEY_LINEAR && (keys[0].out || keys[1].in);
    const bool is_color = draft->type == SINEW_VALUE_FLOAT && (draft->width == 3 || draft->width == 4);
    const bool is_cubic_rotation = draft->type == SINEW_VALUE_ROTATION && keys[0].kind != SINEW_KEY_LINEAR;
    if (keys[0].kind == SINEW_KEY_STEP || is_directed || !(is_color || is_cubic_rotation)) {
        return;
    }
    double ends[8] = {0};
    const float sign = is_cubic_rotation ? snw_quat_direction(keys[0].value, keys[1].value) : 1;
    for (size_t c = 0; c < draft->width; c++) {
        ends[c] = keys[0].value[c];
        ends[4 + c] = sign * keys[1].value[c];
    }
    if (is_color && snw_hue_is_wrapped(ends, draft->color_space) &&
        snw_hue_is_wrapped(ends + 4, draft->color_space)) {
        snw_hues_unwrap(ends, 2, draft->color_space);
    }
    for (size_t i = 0; i < 8; i++) {
        values[i / 4][i % 4] = (float)ends[i];
        keys[i / 4].value = values[i / 4];
    }
}

/* The simplest that can hold every span. */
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
    if (!keys || !count) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "there are no keys");
    }
    for (uint32_t i = 0; i < count; i++) {
        SNW_TRY(check_key(keys, i, draft->width, error));
    }
    draft->interpolation =
        draft->type == SINEW_VALUE_BOOL ? SINEW_INTERPOLATION_STEP : choose_interpolation(keys, count);
    for (uint32_t i = 0; i < count; i++) {
        if (draft->interpolation == SINEW_INTERPOLATION_STEP || i + 1 == count ||
            keys[i + 1].seconds == keys[i].seconds) {
            SNW_TRY(arrive(draft, &keys[i], error));
            continue;
        }
        sinew_key ends[2] = {keys[i], keys[i + 1]};
        float values[2][4];
        take_short_way(draft, ends, values);
        SNW_TRY(arrive(draft, ends, error));
        SNW_TRY(add_span(
            draft, &(span){ends, ends + 1, draft->width, (double)ends[1].seconds - ends[0].seconds}, error));
    }
    return SINEW_OK;
}
