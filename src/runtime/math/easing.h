/* What curves need to know about an easing. */
#ifndef SNW_MATH_EASING_H
#define SNW_MATH_EASING_H

#include "sinew/easing.h"

/* SINEW_ERROR_ARGUMENT for an unknown kind, or a parameter out of its range. */
sinew_status snw_easing_check(const sinew_easing *easing, sinew_error *error);

/* An easing's corners are where its slope or value jumps. This gives the progress at corner number `index`,
 * or 1 if there are no more. */
double snw_easing_corner(const sinew_easing *easing, uint32_t index);

#endif
