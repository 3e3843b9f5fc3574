/* A colour is four doubles: three components of some space, then an alpha that is not premultiplied. The
 * white is D65. Hues are in degrees, as in CSS. Nothing is clipped to a gamut. */
#ifndef SINEW_COLOR_H
#define SINEW_COLOR_H

#include "sinew/core.h"

SINEW_BEGIN_DECLS

typedef enum sinew_color_space {
    SINEW_COLOR_LINEAR_RGB = 0, /* sRGB's primaries without its transfer curve: glTF's factors. */
    SINEW_COLOR_SRGB = 1,       /* 0 .. 1. */
    SINEW_COLOR_XYZ = 2,        /* White has Y = 1. */
    SINEW_COLOR_HSL = 3,        /* Hue, then saturation and lightness in 0 .. 1. */
    SINEW_COLOR_OKLAB = 4,      /* Lightness in 0 .. 1, a, b. */
    SINEW_COLOR_OKLCH = 5       /* Lightness, chroma, hue. */
} sinew_color_space;

/* "linear_rgb", "srgb", "xyz", "hsl", "oklab" or "oklch".
 * Ownership: static. Threads: any. Errors: NULL past the last. */
SINEW_API const char *sinew_color_space_name(sinew_color_space space);

/* Writes a colour in another space. `out` may be `color`. A grey gets the hue 0.
 * Ownership: borrows. Threads: any. Errors: an unknown space counts as linear RGB. */
SINEW_API void sinew_color_convert(const double color[4], sinew_color_space from, sinew_color_space to,
                                   double out[4]);

/* Interpolates linearly from `a`, at `t` = 0, to `b`, at 1, in `mix_space`. All three are written
 * in `space`, and `out` may be either input. Hue goes the short way, and a grey takes the other's hue.
 * Ownership: borrows. Threads: any. Errors: an unknown space counts as linear RGB. */
SINEW_API void sinew_color_mix(const double a[4], const double b[4], double t, sinew_color_space space,
                               sinew_color_space mix_space, double out[4]);

SINEW_END_DECLS

#endif
