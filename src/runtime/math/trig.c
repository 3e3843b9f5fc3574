#include "runtime/math/trig.h"

#include "runtime/math/vector.h"

/* Taylor's series for sin x / x (from 2) or cos x (from 1), for x up to pi / 4. Small angles need fewer
 * terms. */
static double series(double square, int first) {
    static const double inverses[] = {0,         1.0 / 2,   1.0 / 6,   1.0 / 12,  1.0 / 20,  1.0 / 30,
                                      1.0 / 42,  1.0 / 56,  1.0 / 72,  1.0 / 90,  1.0 / 110, 1.0 / 132,
                                      1.0 / 156, 1.0 / 182, 1.0 / 210, 1.0 / 240, 1.0 / 272};
    double sum = 1;
    for (int n = first + (square < 2e-3 ? 6 : 14); n >= first; n -= 2) {
        sum = 1 - square * inverses[n] * sum;
    }
    return sum;
}

/* The sine of `angle` plus some quarter turns. */
static double sine(double angle, int quarters) {
    if (!(fabs(angle) <= SNW_PI / 4)) {
        if (!isfinite(angle)) {
            return NAN;
        }
        angle = fabs(angle) < 1e6 ? angle : fmod(angle, 2 * SNW_PI);
        const double whole = floor(angle * (2 / SNW_PI) + 0.5);
        /* pi / 2 in two parts, of which the first has so few digits that its product is exact. */
        angle = (angle - whole * 0x1.921fb544p0) - whole * 0x1.0b4611a626331p-34;
        quarters += (int)whole;
    }
    const double value = quarters & 1 ? series(angle * angle, 1) : angle * series(angle * angle, 2);
    return quarters & 2 ? -value : value;
}

double snw_sin(double angle) {
    return sine(angle, 0);
}

double snw_cos(double angle) {
    return sine(angle, 1);
}

/* Of a tangent from 0 to 1. The angle is halved until the series is short. */
static double arctangent(double tangent) {
    static const double inverses[] = {1,        1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9,
                                      1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19};
    double scale = 1;
    while (tangent > 0.2) {
        tangent /= 1 + sqrt(1 + tangent * tangent);
        scale *= 2;
    }
    double sum = 0;
    for (int n = 9; n >= 0; n--) {
        sum = inverses[n] - tangent * tangent * sum;
    }
    return scale * tangent * sum;
}

double snw_atan2(double y, double x) {
    const double rise = fabs(y);
    const double run = fabs(x);
    const double acute = rise == 0     ? 0
                         : rise <= run ? arctangent(rise / run)
                                       : SNW_PI / 2 - arctangent(run / rise);
    return copysign(x < 0 ? SNW_PI - acute : acute, y);
}

double snw_exp2(double exponent) {
    const double whole = floor(fmin(fmax(exponent, -1100), 1100) + 0.5);
    const double x = fmin(fmax(exponent - whole, -1), 1) * 0.69314718055994530942;
    double sum = 1;
    for (int n = 14; n > 0; n--) {
        sum = 1 + x * sum / n;
    }
    return ldexp(sum, (int)whole);
}
