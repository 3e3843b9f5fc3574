/* What curves need to know about an easing. */
#ifndef SNW_MATH_EASING_H
#define SNW_MATH_EASING_H

#include "sinew/easing.h"

/* SINEW_ERROR_ARGUMENT for an unknown kind, or a parameter out of its range. */
sinew_status snw_easing_check(const sinew_easing *easing, sinew_error *error);

/* The progress at its corner or jump number `index`, in rising order; 1 past the last. */
double snw_easing_corner(const sinew_easing *easing, uint32_t index);

#endif
