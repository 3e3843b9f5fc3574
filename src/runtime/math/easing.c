/* The easing functions. Twelve families each have one formula, for easing in; easing out is its mirror image,
 * and in-out joins the two at half size. */
#include "runtime/math/easing.h"

#include "runtime/math/trig.h"
#include "runtime/math/vector.h"

typedef enum easing_form {
    FORM_IN,
    FORM_OUT,
    FORM_IN_OUT
} easing_form;

/* A ball that is dropped at 0, lands at each of these, and rests at 1. */
static const double landings[3] = {4.0 / 11, 8.0 / 11, 0.9};

static double bounce_out(double t) {
    if (t < landings[0]) {
        return t * t * 121 / 16;
    }
    if (t < landings[1]) {
        return 1 + (t - landings[0]) * (t - landings[1]) * 363 / 40;
    }
    if (t < landings[2]) {
        return 1 + (t - landings[1]) * (t - landings[2]) * 4356 / 361;
    }
    return 1 + (t - landings[2]) * (t - 1) * 10.8;
}

/* For a kind that belongs to a family. */
static easing_form form_of(sinew_easing_kind kind) {
    return (easing_form)((kind - SINEW_EASING_QUADRATIC_IN) % 3);
}

static double ease_in(sinew_easing_kind kind, double t) {
    const bool halved = form_of(kind) == FORM_IN_OUT;
    switch ((int)kind - (int)form_of(kind)) {
    case SINEW_EASING_QUADRATIC_IN:
        return t * t;
    case SINEW_EASING_CUBIC_IN:
        return t * t * t;
    case SINEW_EASING_QUARTIC_IN:
        return (t * t) * (t * t);
    case SINEW_EASING_QUINTIC_IN:
        return (t * t) * (t * t) * t;
    case SINEW_EASING_SMOOTH_STEP_IN:
        return t * t * (1.5 - 0.5 * t);
    case SINEW_EASING_SMOOTHER_STEP_IN:
        return t * t * t * (2.5 + t * (0.375 * t - 1.875));
    case SINEW_EASING_SINE_IN:
        return 1 - snw_cos(t * SNW_PI / 2);
    case SINEW_EASING_CIRCULAR_IN:
        return 1 - sqrt((1 - t) * (1 + t));
    case SINEW_EASING_EXPONENTIAL_IN:
        return (snw_exp2(10 * t) - 1) / 1023;
    case SINEW_EASING_ELASTIC_IN:
        return snw_exp2(10 * (t - 1)) * snw_cos((t - 1) * 2 * SNW_PI / (halved ? 0.45 : 0.3));
    case SINEW_EASING_BACK_IN:
        return t * t * (t + (t - 1) * 1.70158 * (halved ? 1.525 : 1));
    default:
        return 1 - bounce_out(1 - t);
    }
}

static double ease_family(sinew_easing_kind kind, double t) {
    if (form_of(kind) == FORM_IN_OUT) {
        return t < 0.5 ? ease_in(kind, 2 * t) / 2 : 1 - ease_in(kind, 2 - 2 * t) / 2;
    }
    return form_of(kind) == FORM_IN ? ease_in(kind, t) : 1 - ease_in(kind, 1 - t);
}

static double ease_steps(const sinew_easing *easing, double t) {
    const bool jumps_at_start = easing->jump == SINEW_JUMP_START || easing->jump == SINEW_JUMP_BOTH;
    const bool jumps_at_end = easing->jump == SINEW_JUMP_END || easing->jump == SINEW_JUMP_BOTH;
    const double steps = fmax(easing->steps, 1);
    const double jumps = steps - 1 + jumps_at_start + jumps_at_end;
    return fmin((floor(steps * t) + jumps_at_start) / fmax(jumps, 1), 1);
}

static double ease_spring(double omega, double t) {
    const double sine_by_omega = fabs(omega) > 1e-9 ? snw_sin(omega * t) / omega : t;
    return 1 - (1 - t) * (1 - t) * (2 * sine_by_omega + snw_cos(omega * t));
}

/* One coordinate of the curve from 0 to 1 with these handles. */
static double bezier_at(double first, double second, double u) {
    return 3 * u * (1 - u) * ((1 - u) * first + u * second) + u * u * u;
}

/* Newton's method finds where x is `t`, inside a bracket that is halved where x is too flat for it. */
static double ease_bezier(const sinew_easing *easing, double t) {
    double low = 0, high = 1, u = t;
    for (int round = 0; round < 64; round++) {
        const double miss = bezier_at(easing->x1, easing->x2, u) - t;
        if (fabs(miss) <= 4e-16 * t) {
            break;
        }
        *(miss < 0 ? &low : &high) = u;
        const double slope = 3 * ((1 - u) * (1 - u) * easing->x1 +
                                  2 * u * (1 - u) * (easing->x2 - easing->x1) + u * u * (1 - easing->x2));
        const double next = slope > 0 ? u - miss / slope : low;
        u = next > low && next < high ? next : (low + high) / 2;
    }
    return bezier_at(easing->y1, easing->y2, u);
}

double sinew_easing_apply(double progress, const void *easing) {
    const sinew_easing *given = easing;
    const sinew_easing_kind kind = given ? given->kind : SINEW_EASING_LINEAR;
    const double t = progress > 0 ? progress : 0;
    if (t >= 1) {
        return 1;
    }
    if (kind == SINEW_EASING_STEPS) {
        return ease_steps(given, t);
    }
    if (t == 0 || kind == SINEW_EASING_LINEAR || (uint32_t)kind > SINEW_EASING_CUBIC_BEZIER) {
        return t;
    }
    if (kind == SINEW_EASING_ELASTIC) {
        return ease_spring(given->omega, t);
    }
    return kind == SINEW_EASING_CUBIC_BEZIER ? ease_bezier(given, t) : ease_family(kind, t);
}

double snw_easing_corner(const sinew_easing *easing, uint32_t index) {
    switch (easing->kind) {
    case SINEW_EASING_STEPS:
        return fmin((index + 1.0) / easing->steps, 1);
    case SINEW_EASING_BOUNCE_IN:
        return index < 3 ? 1 - landings[2 - index] : 1;
    case SINEW_EASING_BOUNCE_OUT:
        return index < 3 ? landings[index] : 1;
    case SINEW_EASING_BOUNCE_IN_OUT:
        return index < 3 ? (1 - landings[2 - index]) / 2 : index < 6 ? (1 + landings[index - 3]) / 2 : 1;
    case SINEW_EASING_CIRCULAR_IN_OUT: /* It is vertical there. */
        return index == 0 ? 0.5 : 1;
    default:
        return 1;
    }
}
