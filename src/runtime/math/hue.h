/* A hue is an angle: 350 and 10 degrees are 20 apart, which mixing by component does not know. */
#ifndef SNW_MATH_HUE_H
#define SNW_MATH_HUE_H

#include "sinew/color.h"

/* Prepares a sequence of colours for mixing by component: each grey takes the hue before it (at the start,
 * the first that there is), and each hue is moved by a multiple of 360 to lie nearest the one before. */
void snw_hues_unwrap(double *colors, size_t count, sinew_color_space space);

/* Brings a hue within 0 .. 360. Neither function changes a colour of a space without hue. */
void snw_hue_wrap(double color[4], sinew_color_space space);

/* Whether the colour has a hue, and it is at least 0 and under 360. */
bool snw_hue_is_wrapped(const double color[4], sinew_color_space space);

#endif
