/* Rewrites each kind of spline as Bezier segments, so that one formula samples them all. */
#include "offline/curve/curve.h"
#include "runtime/math/hue.h"

/* Puts colours in their mixing space, and rotations without tangents or handles on one hemisphere. */
static void prepare_points(sinew_curve_type type, const sinew_curve_desc *desc, double *points) {
    if (type.kind == SINEW_CURVE_COLOR) {
        for (size_t i = 0; i < desc->count; i++) {
            sinew_color_convert(points + 4 * i, type.space, type.mix_space, points + 4 * i);
        }
        snw_hues_unwrap(points, desc->count, type.mix_space);
    } else if (type.kind == SINEW_CURVE_ROTATION &&
               (desc->source == SINEW_CURVE_CATMULL_ROM || desc->source == SINEW_CURVE_B_SPLINE)) {
        for (size_t i = 1; i < desc->count; i++) {
            const double sign = snw_vec4_dot(points + 4 * (i - 1), points + 4 * i) < 0 ? -1 : 1;
            for (size_t c = 0; c < 4; c++) {
                points[4 * i + c] *= sign;
            }
        }
    }
}

/* The slope between a key's neighbours. At an end or a jump the key stands in for the missing one. */
static double slope_at(const sinew_curve *curve, const double *component, size_t key) {
    const double *times = curve->times;
    const size_t width = curve->info.type.width;
    const size_t before = key > 0 && times[key - 1] < times[key] ? key - 1 : key;
    const size_t after = key < curve->segment_count && times[key] < times[key + 1] ? key + 1 : key;
    return before == after
               ? 0
               : (component[after * width] - component[before * width]) / (times[after] - times[before]);
}

static void segment_points(const sinew_curve *curve, const sinew_curve_desc *desc, const double *points,
                           size_t segment, size_t c, double out[4]) {
    const size_t width = curve->info.type.width;
    const size_t first = segment * width + c;
    if (desc->source == SINEW_CURVE_BEZIER) {
        for (size_t i = 0; i < 4; i++) {
            out[i] = points[(3 * segment + i) * width + c];
        }
    } else if (desc->source == SINEW_CURVE_B_SPLINE) {
        const double p0 = points[first], p1 = points[first + width];
        const double p2 = points[first + 2 * width], p3 = points[first + 3 * width];
        out[0] = (p0 + 4 * p1 + p2) / 6;
        out[1] = (2 * p1 + p2) / 3;
        out[2] = (p1 + 2 * p2) / 3;
        out[3] = (p1 + 4 * p2 + p3) / 6;
    } else {
        const bool given = desc->source == SINEW_CURVE_HERMITE;
        const double *in_tangents = desc->in_tangents ? desc->in_tangents : desc->tangents;
        const double leaving = given ? desc->tangents[first] : slope_at(curve, points + c, segment);
        const double arriving = given ? in_tangents[first + width] : slope_at(curve, points + c, segment + 1);
        const double third = (curve->times[segment + 1] - curve->times[segment]) / 3;
        out[0] = points[first];
        out[3] = points[first + width];
        out[1] = out[0] + leaving * third;
        out[2] = out[3] - arriving * third;
    }
}

double *snw_spline_to_bezier(sinew_curve *curve, const sinew_curve_desc *desc, double *points) {
    const size_t width = curve->info.type.width;
    double *bezier = snw_arena_uninitialised(&curve->arena, curve->segment_count, 4 * width * sizeof *bezier);
    if (!bezier) {
        return NULL;
    }
    prepare_points(curve->info.type, desc, points);
    for (size_t segment = 0; segment < curve->segment_count; segment++) {
        for (size_t c = 0; c < width; c++) {
            double four[4];
            segment_points(curve, desc, points, segment, c, four);
            for (size_t i = 0; i < 4; i++) {
                bezier[(4 * segment + i) * width + c] = four[i];
            }
        }
    }
    return bezier;
}
