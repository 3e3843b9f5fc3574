/* The same colours, mixed in each of six spaces: straight between two, and along a spline through four. */
#include "viewer/viewer.h"

#include <math.h>

enum {
    SPACE_COUNT = SINEW_COLOR_OKLCH + 1,
    STRIP_WIDTH = 340
};

static const double blue_to_yellow[] = {0.1, 0.2, 1, 1, /**/ 1, 0.9, 0.1, 1};
static const double sunset[] = {0.15,      0.2, 0.7, 1, /**/ 0.85, 0.2,  0.5, 1,
                                /**/ 0.95, 0.7, 0.2, 1, /**/ 0.2,  0.75, 0.7, 1};

/* Colours go in and come out as sRGB. Only the space in which they are mixed differs. */
static sinew_curve *make_curve(sinew_curve_source source, const double *colors, uint32_t count,
                               sinew_color_space mix_space) {
    const sinew_curve_desc desc = {
        .source = source,
        .type = {.kind = SINEW_CURVE_COLOR, .space = SINEW_COLOR_SRGB, .mix_space = mix_space},
        .values = colors,
        .count = count,
        .end = 1,
    };
    sinew_curve *curve = NULL;
    CHECK(sinew_curve_create(&desc, &curve, &viewer_error));
    return curve;
}

static viewer_color color_at(const sinew_curve *curve, double share) {
    double color[4];
    sinew_curve_sample_clamped(curve, share, color);
    return (viewer_color){(float)color[0], (float)color[1], (float)color[2], (float)color[3]};
}

/* The whole curve as a strip, with a swatch that rides above it. */
static void draw_curve(viewer *view, const sinew_curve *curve, float left, float top, double share) {
    for (int x = 0; x < STRIP_WIDTH; x += 2) {
        const viewer_color color = color_at(curve, (double)x / STRIP_WIDTH);
        viewer_rectangle(view, (viewer_style){.x = left + (float)x, .y = top, .color = color}, 2, 22);
    }
    const viewer_style swatch = {.x = left + STRIP_WIDTH * (float)share,
                                 .y = top - 22,
                                 .centred = true,
                                 .color = color_at(curve, share)};
    viewer_rectangle(view, swatch, 36, 36);
}

int main(int argc, char **argv) {
    viewer *view =
        viewer_open(argc, argv, &(viewer_desc){.title = "Colours, mixed in six spaces", .flat = true});
    sinew_curve *lines[SPACE_COUNT];
    sinew_curve *splines[SPACE_COUNT];
    for (sinew_color_space space = 0; space <= SINEW_COLOR_OKLCH; space++) {
        lines[space] = make_curve(SINEW_CURVE_KEYS, blue_to_yellow, 2, space);
        splines[space] = make_curve(SINEW_CURVE_CATMULL_ROM, sunset, 4, space);
    }

    while (viewer_frame(view)) {
        const double share = (1 - cos(viewer_time(view))) / 2;
        viewer_text(view, (viewer_style){.x = 180, .y = 60}, "a line");
        viewer_text(view, (viewer_style){.x = 570, .y = 60}, "a Catmull-Rom spline");
        for (sinew_color_space space = 0; space <= SINEW_COLOR_OKLCH; space++) {
            const float top = 135 + 76 * (float)space;
            viewer_text(view, (viewer_style){.x = 30, .y = top}, "%s", sinew_color_space_name(space));
            draw_curve(view, lines[space], 180, top, share);
            draw_curve(view, splines[space], 570, top, share);
        }
    }
    for (int space = 0; space < SPACE_COUNT; space++) {
        sinew_curve_destroy(lines[space]);
        sinew_curve_destroy(splines[space]);
    }
    viewer_close(view);
    return 0;
}
