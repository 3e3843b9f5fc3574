/* Checks a description, and makes a curve from it. */
#include "offline/curve/curve.h"
#include "runtime/base/error.h"
#include "runtime/math/easing.h"

#include <inttypes.h>

sinew_status snw_curve_type_resolve(sinew_curve_type *type, sinew_error *error) {
    if ((uint32_t)type->kind > SINEW_CURVE_COLOR) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the curve's values are of no known kind");
    }
    if (type->kind != SINEW_CURVE_COLOR) {
        type->space = type->mix_space = SINEW_COLOR_LINEAR_RGB;
    } else if (!sinew_color_space_name(type->space) || !sinew_color_space_name(type->mix_space)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the curve's colours are of no known space");
    }
    const uint32_t usual = type->kind == SINEW_CURVE_ROTATION || type->kind == SINEW_CURVE_COLOR ? 4 : 1;
    type->width = type->width ? type->width : usual;
    if (type->kind != SINEW_CURVE_NUMBERS && type->width != usual) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "a value of this kind has the width %" PRIu32 ", not %" PRIu32, usual, type->width);
    }
    if (type->width > SNW_CURVE_MAX_WIDTH) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT, "a curve's width is at most %u", SNW_CURVE_MAX_WIDTH);
    }
    return SINEW_OK;
}

sinew_status snw_curve_check_domain(double start, double end, sinew_error *error) {
    if (!(start < end)) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the domain from %g s to %g s is empty", start, end);
    }
    if (isfinite(start) && isfinite(end) && !isfinite(end - start)) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the domain from %g s to %g s is too long", start, end);
    }
    return SINEW_OK;
}

void snw_curve_normalise(sinew_curve_kind kind, double *value) {
    if (kind == SINEW_CURVE_BOOLEAN) {
        *value = *value != 0;
    } else if (kind == SINEW_CURVE_ROTATION) {
        snw_quat_normalise(value);
    }
}

/* `what` names one of the `count` items, each of `width` numbers. */
static sinew_status check_finite(const double *numbers, size_t count, size_t width, const char *what,
                                 sinew_error *error) {
    if (!numbers) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the curve has no %ss", what);
    }
    for (size_t i = 0; i < count * width; i++) {
        if (!isfinite(numbers[i])) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID, "%s %zu is not finite", what, i / width);
        }
    }
    return SINEW_OK;
}

static sinew_status copy_values(sinew_curve *curve, const sinew_curve_desc *desc, size_t count, double **out,
                                sinew_error *error) {
    const sinew_curve_type type = curve->info.type;
    SNW_TRY(check_finite(desc->values, count, type.width, "value", error));
    double *values = snw_arena_copy(&curve->arena, desc->values, count, type.width * sizeof *values);
    if (!values) {
        return snw_arena_failure(&curve->arena, error);
    }
    /* Tangents and handles suit the keys as given, so those splines normalise only the result. */
    const bool as_given = desc->source == SINEW_CURVE_HERMITE || desc->source == SINEW_CURVE_BEZIER;
    for (size_t i = 0; i < count; i += desc->source == SINEW_CURVE_BEZIER ? 3 : 1) {
        double *value = values + i * type.width;
        if (type.kind == SINEW_CURVE_ROTATION && !isnormal(snw_vec4_dot(value, value))) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID, "value %zu is no rotation: its length is %g", i,
                            sqrt(snw_vec4_dot(value, value)));
        }
        if (!as_given) {
            snw_curve_normalise(type.kind, value);
        }
    }
    *out = values;
    return SINEW_OK;
}

static sinew_status count_segments(const sinew_curve_desc *desc, uint32_t *out, sinew_error *error) {
    const bool bezier = desc->source == SINEW_CURVE_BEZIER;
    const uint32_t least = bezier || desc->source == SINEW_CURVE_B_SPLINE ? 4 : 2;
    if (desc->count < least) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID,
                        "the curve needs at least %" PRIu32 " values, and has %" PRIu32, least, desc->count);
    }
    if (bezier && desc->count % 3 != 1) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "a Bezier spline has 3n + 1 values, not %" PRIu32,
                        desc->count);
    }
    *out = bezier ? desc->count / 3 : desc->count - (least - 1);
    return SINEW_OK;
}

static sinew_status set_times(sinew_curve *curve, const sinew_curve_desc *desc, sinew_error *error) {
    const size_t last = curve->segment_count;
    if (desc->times) {
        if (desc->source == SINEW_CURVE_B_SPLINE) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                            "a B-spline is uniform: give its start and end, not times");
        }
        SNW_TRY(check_finite(desc->times, last + 1, 1, "time", error));
        for (size_t i = 1; i <= last; i++) {
            if (desc->times[i] < desc->times[i - 1]) {
                return SNW_FAIL(error, SINEW_ERROR_INVALID, "key %zu at %g s is before key %zu at %g s", i,
                                desc->times[i], i - 1, desc->times[i - 1]);
            }
        }
        curve->info.start = desc->times[0];
        curve->info.end = desc->times[last];
    } else if (isinf(desc->start) || isinf(desc->end)) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "keys cannot be spaced over a domain that is not finite");
    }
    double *times = SNW_NEW(&curve->arena, double, last + 1);
    if (!times) {
        return snw_arena_failure(&curve->arena, error);
    }
    for (size_t i = 0; i <= last; i++) {
        times[i] = desc->times ? desc->times[i] : snw_even_time(desc->start, desc->end, i, last);
    }
    curve->times = times;
    return SINEW_OK;
}

static sinew_status build_spline(sinew_curve *curve, const sinew_curve_desc *desc, double *points,
                                 sinew_error *error) {
    const size_t width = curve->info.type.width;
    if (curve->info.type.kind == SINEW_CURVE_BOOLEAN) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "booleans make no spline: use keys");
    }
    if (desc->source == SINEW_CURVE_HERMITE) {
        SNW_TRY(check_finite(desc->tangents, desc->count, width, "tangent", error));
        if (desc->in_tangents) {
            SNW_TRY(check_finite(desc->in_tangents, desc->count, width, "in-tangent", error));
        }
    }
    curve->form = SNW_CURVE_CUBIC;
    curve->values = snw_spline_to_bezier(curve, desc, points);
    if (!curve->values) {
        return snw_arena_failure(&curve->arena, error);
    }
    return check_finite(curve->values, curve->segment_count, 4 * width, "the spline's segment", error);
}

static sinew_status build_segments(sinew_curve *curve, const sinew_curve_desc *desc, sinew_error *error) {
    double *values = NULL;
    SNW_TRY(count_segments(desc, &curve->segment_count, error));
    SNW_TRY(set_times(curve, desc, error));
    SNW_TRY(copy_values(curve, desc, desc->count, &values, error));
    if (desc->source != SINEW_CURVE_KEYS && desc->source != SINEW_CURVE_STEP) {
        return build_spline(curve, desc, values, error);
    }
    curve->form = SNW_CURVE_KEYS;
    curve->values = values;
    curve->holds = desc->source == SINEW_CURVE_STEP || curve->info.type.kind == SINEW_CURVE_BOOLEAN;
    if (!curve->holds) {
        curve->easing = desc->easing;
        curve->info.has_derivatives &= desc->easing.kind == SINEW_EASING_LINEAR;
    }
    return snw_easing_check(&curve->easing, error);
}

static sinew_status build_source(sinew_curve *curve, const sinew_curve_desc *desc, sinew_error *error) {
    curve->info = (sinew_curve_info){
        .type = desc->type,
        .start = desc->start,
        .end = desc->end,
        .has_derivatives = desc->type.kind == SINEW_CURVE_NUMBERS || desc->type.kind == SINEW_CURVE_ROTATION,
    };
    SNW_TRY(snw_curve_type_resolve(&curve->info.type, error));
    if (desc->easing.kind != SINEW_EASING_LINEAR && desc->source != SINEW_CURVE_KEYS) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "an easing needs the source SINEW_CURVE_KEYS");
    }
    if ((desc->tangents || desc->in_tangents) && desc->source != SINEW_CURVE_HERMITE) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "tangents need the source SINEW_CURVE_HERMITE");
    }
    if (desc->source == SINEW_CURVE_CALLBACK) {
        if (!desc->callback) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the curve has no callback");
        }
        curve->form = SNW_CURVE_CALLBACK;
        curve->callback = desc->callback;
        curve->user = desc->user;
        curve->info.has_derivatives = false;
    } else if (desc->source == SINEW_CURVE_CONSTANT) {
        double *value = NULL;
        SNW_TRY(copy_values(curve, desc, 1, &value, error));
        curve->form = SNW_CURVE_CONSTANT;
        curve->values = value;
    } else {
        SNW_TRY(build_segments(curve, desc, error));
    }
    return snw_curve_check_domain(curve->info.start, curve->info.end, error);
}

sinew_status sinew_curve_create(const sinew_curve_desc *desc, sinew_curve **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(desc, error);
    if ((uint32_t)desc->source > SINEW_CURVE_CALLBACK) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the curve has no known source");
    }
    sinew_curve *curve = snw_arena_object(desc->allocator, sizeof *curve);
    if (!curve) {
        return SNW_OUT_OF_MEMORY(error);
    }
    const sinew_status status = build_source(curve, desc, error);
    *out = snw_arena_finish(curve, status);
    return status;
}

void sinew_curve_destroy(sinew_curve *curve) {
    if (curve) {
        sinew_curve_destroy(curve->inner);
        sinew_curve_destroy(curve->other);
        snw_arena_free(&curve->arena);
    }
}

const sinew_curve_info *sinew_curve_describe(const sinew_curve *curve) {
    return curve ? &curve->info : NULL;
}
