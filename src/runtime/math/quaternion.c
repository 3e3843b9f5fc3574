#include "runtime/math/quaternion.h"

/* sin(tw) / sin w, as its power series in d = 1 - cos w. Unlike libm's sine, it has the same last bit on
 * every platform. Each term is under d / 2 times the one before. */
static double slerp_weight(double t, double d) {
    double sum = t;
    double term = t;
    for (int i = 1; i < 64 && fabs(term) > 1e-17 * fabs(sum); i++) {
        term *= d * (i * i - t * t) / (i * (2 * i + 1));
        sum += term;
    }
    return sum;
}

void snw_quat_slerp(const double a[4], const double b[4], double sign, double u, double out[4]) {
    /* The chord gives small angles in full, where the dot product would lose half the digits. */
    double chord_square = 0;
    for (int c = 0; c < 4; c++) {
        chord_square += (sign * b[c] - a[c]) * (sign * b[c] - a[c]);
    }
    const double weight_a = slerp_weight(1 - u, chord_square / 2);
    const double weight_b = slerp_weight(u, chord_square / 2);
    for (int c = 0; c < 4; c++) {
        out[c] = weight_a * a[c] + sign * weight_b * b[c];
    }
}
