/* Hues go round, so mixing them needs care. */
#ifndef SNW_MATH_HUE_H
#define SNW_MATH_HUE_H

#include "sinew/color.h"

/* Makes a run of colours fit to mix by component: each grey takes the hue before it (at the start, the first
 * that there is), and each hue is moved by whole turns to lie nearest the one before. */
void snw_hues_unwrap(double *colors, size_t count, sinew_color_space space);

/* Brings a mixed colour's hue back within 0 .. 360. Neither function changes a colour of a space without hue.
 */
void snw_hue_wrap(double color[4], sinew_color_space space);

#endif
