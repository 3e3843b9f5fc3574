/* Colour spaces. A conversion goes through linear RGB, unless one space is the other's polar form. */
#include "runtime/base/arena.h"
#include "runtime/math/hue.h"
#include "runtime/math/vector.h"

#include <string.h>

#define DEGREES_PER_RADIAN (180 / SNW_PI)

/* With less chroma than this, a hue is the noise of rounding to floats. */
#define GREY_CHROMA 1e-6

/* From sRGB's primaries and the white (0.3127, 0.3290), and Oklab as CSS Color 4 fits it to that white. */
static const double linear_to_xyz[3][3] = {
    {0.4123907992659595, 0.35758433938387796, 0.1804807884018343},
    {0.21263900587151036, 0.7151686787677559, 0.07219231536073371},
    {0.01933081871559185, 0.11919477979462599, 0.9505321522496606},
};
static const double xyz_to_linear[3][3] = {
    {3.2409699419045213, -1.5373831775700935, -0.4986107602930033},
    {-0.9692436362808798, 1.8759675015077206, 0.04155505740717561},
    {0.05563007969699361, -0.20397695888897657, 1.0569715142428786},
};
static const double linear_to_cones[3][3] = {
    {0.412221469470763, 0.5363325372617348, 0.0514459932675022},
    {0.21190349581782522, 0.6806995506452344, 0.10739695353694055},
    {0.08830245919005643, 0.2817188391361215, 0.6299787016738221},
};
static const double cones_to_linear[3][3] = {
    {4.076741636075958, -3.3077115392580625, 0.23096990318210447},
    {-1.268437973285032, 2.609757349287689, -0.3413193760026573},
    {-0.00419607613867548, -0.7034186179359363, 1.7076146940746117},
};
static const double roots_to_oklab[3][3] = {
    {0.210454268309314, 0.7936177747023054, -0.0040720430116193},
    {1.9779985324311684, -2.42859224204858, 0.450593709617411},
    {0.0259040424655478, 0.7827717124575296, -0.8086757549230774},
};
static const double oklab_to_roots[3][3] = {
    {1.0, 0.396337777376175, 0.2158037573099136},
    {0.9999999999999999, -0.10556134581565856, -0.06385417282581334},
    {0.9999999999999999, -0.08948417752981182, -1.2914855480194094},
};

const char *sinew_color_space_name(sinew_color_space space) {
    static const char names[][11] = {"linear_rgb", "srgb", "xyz", "hsl", "oklab", "oklch"};
    return (size_t)space < SNW_COUNT_OF(names) ? names[space] : NULL;
}

static void transform(const double matrix[3][3], double color[3]) {
    const snw_vec3 before = SNW_VEC3(color);
    for (int row = 0; row < 3; row++) {
        color[row] = snw_vec3_dot(SNW_VEC3(matrix[row]), before);
    }
}

static void to_linear(double color[3], sinew_color_space space) {
    if (space == SINEW_COLOR_SRGB) {
        for (int c = 0; c < 3; c++) {
            const double size = fabs(color[c]);
            color[c] = copysign(size <= 0.04045 ? size / 12.92 : pow((size + 0.055) / 1.055, 2.4), color[c]);
        }
    } else if (space == SINEW_COLOR_XYZ) {
        transform(xyz_to_linear, color);
    } else if (space == SINEW_COLOR_OKLAB) {
        transform(oklab_to_roots, color);
        for (int c = 0; c < 3; c++) {
            color[c] *= color[c] * color[c];
        }
        transform(cones_to_linear, color);
    }
}

static void from_linear(double color[3], sinew_color_space space) {
    if (space == SINEW_COLOR_SRGB) {
        for (int c = 0; c < 3; c++) {
            /* 1.055 * root - 0.055, arranged so that white stays exactly 1. */
            const double size = fabs(color[c]), root = pow(size, 1 / 2.4);
            color[c] = copysign(size <= 0.04045 / 12.92 ? size * 12.92 : root + 0.055 * (root - 1), color[c]);
        }
    } else if (space == SINEW_COLOR_XYZ) {
        transform(linear_to_xyz, color);
    } else if (space == SINEW_COLOR_OKLAB) {
        transform(linear_to_cones, color);
        for (int c = 0; c < 3; c++) {
            color[c] = cbrt(color[c]);
        }
        transform(roots_to_oklab, color);
    }
}

static double wrap_degrees(double degrees) {
    const double wrapped = degrees - 360 * floor(degrees / 360);
    return wrapped < 360 ? wrapped : 0;
}

/* Half of the chroma that full saturation gives at this lightness. */
static double max_half_chroma(double lightness) {
    return fmin(lightness, 1 - lightness);
}

static void hsl_to_srgb(double color[3]) {
    const double hue = color[0], lightness = color[2], half_chroma = color[1] * max_half_chroma(lightness);
    for (int c = 0; c < 3; c++) {
        /* A primary is full within 60 degrees of its own hue, and absent beyond 120. */
        const double away = fabs(remainder(hue - 120 * c, 360));
        color[c] = lightness + half_chroma * fmax(-1, fmin(1, (90 - away) / 30));
    }
}

static void srgb_to_hsl(double color[3]) {
    int top = color[1] > color[0];
    top = color[2] > color[top] ? 2 : top;
    const double chroma = color[top] - fmin(color[0], fmin(color[1], color[2]));
    const double lightness = color[top] - chroma / 2, limit = max_half_chroma(lightness);
    const bool grey = chroma < GREY_CHROMA || limit == 0;
    color[0] =
        grey ? 0 : wrap_degrees(120 * top + 60 * (color[(top + 1) % 3] - color[(top + 2) % 3]) / chroma);
    color[1] = grey ? 0 : chroma / 2 / limit;
    color[2] = lightness;
}

static void oklch_to_oklab(double color[3]) {
    const double chroma = color[1], angle = color[2] / DEGREES_PER_RADIAN;
    color[1] = chroma * cos(angle);
    color[2] = chroma * sin(angle);
}

static void oklab_to_oklch(double color[3]) {
    const double chroma = hypot(color[1], color[2]);
    color[2] = chroma < GREY_CHROMA ? 0 : wrap_degrees(atan2(color[2], color[1]) * DEGREES_PER_RADIAN);
    color[1] = chroma;
}

static sinew_color_space rectangular_form(sinew_color_space space) {
    return space == SINEW_COLOR_HSL     ? SINEW_COLOR_SRGB
           : space == SINEW_COLOR_OKLCH ? SINEW_COLOR_OKLAB
                                        : space;
}

void sinew_color_convert(const double color[4], sinew_color_space from, sinew_color_space to, double out[4]) {
    memmove(out, color, 4 * sizeof *out);
    if (from == to) {
        return;
    }
    if (from == SINEW_COLOR_HSL) {
        hsl_to_srgb(out);
    } else if (from == SINEW_COLOR_OKLCH) {
        oklch_to_oklab(out);
    }
    if (rectangular_form(from) != rectangular_form(to)) {
        to_linear(out, rectangular_form(from));
        from_linear(out, rectangular_form(to));
    }
    if (to == SINEW_COLOR_HSL) {
        srgb_to_hsl(out);
    } else if (to == SINEW_COLOR_OKLCH) {
        oklab_to_oklch(out);
    }
}

/* Which component is the hue, or -1. */
static int hue_index(sinew_color_space space) {
    return space == SINEW_COLOR_HSL ? 0 : space == SINEW_COLOR_OKLCH ? 2 : -1;
}

static bool is_grey(const double color[4], sinew_color_space space) {
    return fabs(color[1] * (space == SINEW_COLOR_HSL ? 2 * max_half_chroma(color[2]) : 1)) < GREY_CHROMA;
}

void snw_hues_unwrap(double *colors, size_t count, sinew_color_space space) {
    const int hue = hue_index(space);
    if (hue < 0) {
        return;
    }
    size_t first = 0;
    while (first + 1 < count && is_grey(colors + 4 * first, space)) {
        first++;
    }
    double previous = colors[4 * first + (size_t)hue];
    for (double *color = colors; color < colors + 4 * count; color += 4) {
        /* Opposite hues keep the direction of their difference, so that a mix is the same from either end. */
        previous += is_grey(color, space) ? 0 : remainder(color[hue] - previous, 360);
        color[hue] = previous;
    }
}

void snw_hue_wrap(double color[4], sinew_color_space space) {
    const int hue = hue_index(space);
    if (hue >= 0) {
        color[hue] = wrap_degrees(color[hue]);
    }
}

bool snw_hue_is_wrapped(const double color[4], sinew_color_space space) {
    const int hue = hue_index(space);
    return hue >= 0 && color[hue] >= 0 && color[hue] < 360;
}

void sinew_color_mix(const double a[4], const double b[4], double t, sinew_color_space space,
                     sinew_color_space mix_space, double out[4]) {
    if (t == 0 || t == 1) {
        memmove(out, t == 0 ? a : b, 4 * sizeof *out);
        return;
    }
    double ends[8];
    sinew_color_convert(a, space, mix_space, ends);
    sinew_color_convert(b, space, mix_space, ends + 4);
    snw_hues_unwrap(ends, 2, mix_space);
    for (int c = 0; c < 4; c++) {
        out[c] = ends[c] + t * (ends[4 + c] - ends[c]);
    }
    snw_hue_wrap(out, mix_space);
    sinew_color_convert(out, mix_space, space, out);
}
