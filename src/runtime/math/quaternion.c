#include "runtime/math/quaternion.h"

void snw_quat_slerp(const double a[4], const double b[4], double sign, double u, double out[4]) {
    /* The chord gives small angles in full, where acos of the dot product would lose half the digits. */
    double chord_square = 0;
    for (int c = 0; c < 4; c++) {
        chord_square += (sign * b[c] - a[c]) * (sign * b[c] - a[c]);
    }
    const double angle = 2 * asin(fmin(1, sqrt(chord_square) / 2));
    const double weight_a = angle > 1e-9 ? sin((1 - u) * angle) / sin(angle) : 1 - u;
    const double weight_b = angle > 1e-9 ? sin(u * angle) / sin(angle) : u;
    for (int c = 0; c < 4; c++) {
        out[c] = weight_a * a[c] + sign * weight_b * b[c];
    }
}
