/* Samples a tree of adaptors. Derivatives come back up it by the chain rule. */
#include "offline/curve/curve.h"
#include "runtime/base/error.h"

#include <float.h>
#include <math.h>

static void sample(const sinew_curve *curve, double seconds, snw_curve_sample out);

/* Samples at a time that itself has a velocity and an acceleration. */
static void sample_moving(const sinew_curve *curve, double seconds, double rate, double change,
                          snw_curve_sample out) {
    sample(curve, seconds, out);
    for (size_t c = 0; out.velocity && c < curve->info.type.width; c++) {
        snw_set_derivatives(out, c, out.velocity[c] * rate,
                            out.acceleration ? out.acceleration[c] * rate * rate + out.velocity[c] * change
                                             : 0);
    }
}

static void sample_sections(const sinew_curve *curve, double seconds, snw_curve_sample out) {
    const snw_section *section = &curve->sections[seconds > curve->sections[0].end];
    sample_moving(section->curve, snw_section_time(section, seconds), section->rate, 0, out);
    if (!section->offset) {
        return;
    }
    if (curve->info.type.kind == SINEW_CURVE_ROTATION) {
        double *const parts[] = {out.value, out.velocity, out.acceleration};
        for (size_t part = 0; part < SNW_COUNT_OF(parts) && parts[part]; part++) {
            snw_quat_store(snw_quat_product(SNW_QUAT(section->offset), SNW_QUAT(parts[part])), parts[part]);
        }
    } else {
        for (size_t c = 0; c < curve->info.type.width; c++) {
            out.value[c] += section->offset[c];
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

static void sample_retimed(const sinew_curve *curve, double seconds, snw_curve_sample out) {
    double time = 0, rate = 0, change = 0;
    sample(curve->other, seconds,
           (snw_curve_sample){&time, out.velocity ? &rate : NULL, out.acceleration ? &change : NULL});
    const bool clamped = time < curve->inner->info.start || time > curve->inner->info.end;
    sample_moving(curve->inner, time, clamped ? 0 : rate, clamped ? 0 : change, out);
}

static void sample_mapped(const sinew_curve *curve, double seconds, double *value) {
    double before[SINEW_CURVE_MAX_MAP_WIDTH];
    sample(curve->inner, seconds, (snw_curve_sample){.value = before});
    curve->map(curve->user, before, value);
    snw_curve_normalise(curve->info.type.kind, value);
}

static void sample_zipped(const sinew_curve *curve, double seconds, snw_curve_sample out) {
    const size_t skip = curve->inner->info.type.width;
    sample(curve->inner, seconds, out);
    sample(curve->other, seconds,
           (snw_curve_sample){out.value + skip, out.velocity ? out.velocity + skip : NULL,
                              out.acceleration ? out.acceleration + skip : NULL});
}

static void sample(const sinew_curve *curve, double seconds, snw_curve_sample out) {
    const double finite = isnan(seconds) ? 0 : fmax(-DBL_MAX, fmin(seconds, DBL_MAX));
    const double time = fmax(curve->info.start, fmin(finite, curve->info.end));
    switch (curve->form) {
    case SNW_CURVE_CONSTANT:
        for (size_t c = 0; c < curve->info.type.width; c++) {
            out.value[c] = curve->values[c];
            snw_set_derivatives(out, c, 0, 0);
        }
        break;
    case SNW_CURVE_CALLBACK:
        curve->callback(curve->user, time, out.value);
        snw_curve_normalise(curve->info.type.kind, out.value);
        break;
    case SNW_CURVE_KEYS:
    case SNW_CURVE_CUBIC:
        snw_curve_sample_segment(curve, time, out);
        break;
    case SNW_CURVE_SECTIONS:
        sample_sections(curve, time, out);
        break;
    case SNW_CURVE_REPEAT:
        sample(curve->inner, time_in_play(&curve->inner->info, time), out);
        break;
    case SNW_CURVE_RETIME:
        sample_retimed(curve, time, out);
        break;
    case SNW_CURVE_MAP:
        sample_mapped(curve, time, out.value);
        break;
    case SNW_CURVE_ZIP:
        sample_zipped(curve, time, out);
        break;
    }
}

static sinew_status check_sample(const sinew_curve *curve, double seconds, const double *value,
                                 sinew_error *error) {
    SNW_REQUIRE(curve, error);
    SNW_REQUIRE(value, error);
    if (!isfinite(seconds) || seconds < curve->info.start || seconds > curve->info.end) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "%.17g s is outside the curve's domain, from %.17g s to %.17g s", seconds,
                        curve->info.start, curve->info.end);
    }
    return SINEW_OK;
}

sinew_status sinew_curve_sample(const sinew_curve *curve, double seconds, double *value, sinew_error *error) {
    SNW_TRY(check_sample(curve, seconds, value, error));
    sample(curve, seconds, (snw_curve_sample){.value = value});
    return SINEW_OK;
}

void sinew_curve_sample_clamped(const sinew_curve *curve, double seconds, double *value) {
    if (curve) {
        sample(curve, seconds, (snw_curve_sample){.value = value});
    }
}

sinew_status sinew_curve_differentiate(const sinew_curve *curve, double seconds, double *value,
                                       double *velocity, double *acceleration, sinew_error *error) {
    SNW_TRY(check_sample(curve, seconds, value, error));
    SNW_REQUIRE(velocity, error);
    if (!curve->info.has_derivatives) {
        return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED,
                        "a curve with a callback, a map, an easing, booleans or colours has no derivatives");
    }
    sample(curve, seconds, (snw_curve_sample){value, velocity, acceleration});
    return SINEW_OK;
}
