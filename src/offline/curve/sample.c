/* Samples a tree of adaptors. Derivatives come back up it by the chain rule. */
#include "offline/curve/curve.h"
#include "runtime/base/error.h"

#include <float.h>
#include <math.h>

static void sample(const sinew_curve *curve, double seconds, snw_jet jet);

/* Samples at a time that itself has a velocity and an acceleration. */
static void sample_moving(const sinew_curve *curve, double seconds, double rate, double change, snw_jet jet) {
    sample(curve, seconds, jet);
    for (size_t c = 0; jet.velocity && c < curve->info.type.width; c++) {
        snw_jet_set_rates(jet, c, jet.velocity[c] * rate,
                          jet.acceleration ? jet.acceleration[c] * rate * rate + jet.velocity[c] * change
                                           : 0);
    }
}

static void sample_legs(const sinew_curve *curve, double seconds, snw_jet jet) {
    const snw_leg *leg = &curve->legs[seconds > curve->legs[0].end];
    sample_moving(leg->curve, snw_leg_time(leg, seconds), leg->rate, 0, jet);
    if (!leg->offset) {
        return;
    }
    if (curve->info.type.kind == SINEW_CURVE_ROTATION) {
        double *const parts[] = {jet.value, jet.velocity, jet.acceleration};
        for (size_t part = 0; part < SNW_COUNT_OF(parts) && parts[part]; part++) {
            snw_curve_turn(leg->offset, parts[part]);
        }
    } else {
        for (size_t c = 0; c < curve->info.type.width; c++) {
            jet.value[c] += leg->offset[c];
        }
    }
}

/* A time within rounding of a seam is on it, or three plays of 0.1 s would end at the start of a fourth. */
static double time_in_play(const sinew_curve_info *play, double seconds) {
    const double length = play->end - play->start, elapsed = seconds - play->start;
    const double seam = round(elapsed / length);
    const double rounding = 2 * DBL_EPSILON * fmax(fabs(seconds), fabs(play->start));
    if (seam >= 1 && fabs(elapsed - seam * length) <= rounding) {
        return play->end;
    }
    return elapsed < length ? seconds : play->start + fmod(elapsed, length);
}

static void sample_retimed(const sinew_curve *curve, double seconds, snw_jet jet) {
    double time = 0, rate = 0, change = 0;
    sample(curve->other, seconds,
           (snw_jet){&time, jet.velocity ? &rate : NULL, jet.acceleration ? &change : NULL});
    const bool clamped = time < curve->inner->info.start || time > curve->inner->info.end;
    sample_moving(curve->inner, time, clamped ? 0 : rate, clamped ? 0 : change, jet);
}

static void sample_mapped(const sinew_curve *curve, double seconds, double *value) {
    double before[SINEW_CURVE_MAX_MAP_WIDTH];
    sample(curve->inner, seconds, (snw_jet){.value = before});
    curve->map(curve->user, before, value);
    snw_curve_settle(curve->info.type.kind, value);
}

static void sample_zipped(const sinew_curve *curve, double seconds, snw_jet jet) {
    const size_t skip = curve->inner->info.type.width;
    sample(curve->inner, seconds, jet);
    sample(curve->other, seconds,
           (snw_jet){jet.value + skip, jet.velocity ? jet.velocity + skip : NULL,
                     jet.acceleration ? jet.acceleration + skip : NULL});
}

static void sample(const sinew_curve *curve, double seconds, snw_jet jet) {
    const double finite = isnan(seconds) ? 0 : fmax(-DBL_MAX, fmin(seconds, DBL_MAX));
    const double time = fmax(curve->info.start, fmin(finite, curve->info.end));
    switch (curve->form) {
    case SNW_CURVE_CONSTANT:
        for (size_t c = 0; c < curve->info.type.width; c++) {
            jet.value[c] = curve->values[c];
            snw_jet_set_rates(jet, c, 0, 0);
        }
        break;
    case SNW_CURVE_CALLBACK:
        curve->callback(curve->user, time, jet.value);
        snw_curve_settle(curve->info.type.kind, jet.value);
        break;
    case SNW_CURVE_KEYS:
    case SNW_CURVE_CUBIC:
        snw_curve_sample_segment(curve, time, jet);
        break;
    case SNW_CURVE_LEGS:
        sample_legs(curve, time, jet);
        break;
    case SNW_CURVE_REPEAT:
        sample(curve->inner, time_in_play(&curve->inner->info, time), jet);
        break;
    case SNW_CURVE_RETIME:
        sample_retimed(curve, time, jet);
        break;
    case SNW_CURVE_MAP:
        sample_mapped(curve, time, jet.value);
        break;
    case SNW_CURVE_ZIP:
        sample_zipped(curve, time, jet);
        break;
    }
}

static sinew_status check_sample(const sinew_curve *curve, double seconds, const double *value,
                                 sinew_error *error) {
    if (!curve || !value) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "sampling needs a curve and a place for the value");
    }
    if (!isfinite(seconds) || seconds < curve->info.start || seconds > curve->info.end) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "%.17g s is outside the curve's domain, from %.17g s to %.17g s", seconds,
                        curve->info.start, curve->info.end);
    }
    return SINEW_OK;
}

sinew_status sinew_curve_sample(const sinew_curve *curve, double seconds, double *value, sinew_error *error) {
    SNW_TRY(check_sample(curve, seconds, value, error));
    sample(curve, seconds, (snw_jet){.value = value});
    return SINEW_OK;
}

void sinew_curve_sample_clamped(const sinew_curve *curve, double seconds, double *value) {
    if (curve) {
        sample(curve, seconds, (snw_jet){.value = value});
    }
}

sinew_status sinew_curve_differentiate(const sinew_curve *curve, double seconds, double *value,
                                       double *velocity, double *acceleration, sinew_error *error) {
    SNW_TRY(check_sample(curve, seconds, velocity ? value : NULL, error));
    if (!curve->info.has_derivatives) {
        return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED,
                        "a curve with a callback, a map, an easing, booleans or colours has no derivatives");
    }
    sample(curve, seconds, (snw_jet){value, velocity, acceleration});
    return SINEW_OK;
}
