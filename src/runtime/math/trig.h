/* Sine, cosine, arctangent and powers of two, to about 1e-15. The C library's last bits differ between
 * platforms; these use only operations that IEEE 754 defines exactly, so whatever rests on them is the same
 * everywhere. */
#ifndef SNW_MATH_TRIG_H
#define SNW_MATH_TRIG_H

double snw_sin(double angle);
double snw_cos(double angle);
double snw_atan2(double y, double x);
double snw_exp2(double exponent);

#endif
