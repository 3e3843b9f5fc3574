#include "review/passes/curve.h"

#include "runtime/math/quaternion.h"

#define DEGREES (180 / SNW_PI)

bool snw_curve_of(snw_document *document, uint32_t animation, uint32_t channel, snw_curve *out) {
    const snw_animation *clip = &document->animations[animation];
    const snw_channel *driven = &clip->channels[channel];
    if (!driven->has_target || driven->sampler == SINEW_NONE || snw_channel_fault(document, clip, driven)) {
        return false;
    }
    const snw_sampler *sampler = &clip->samplers[driven->sampler];
    const snw_accessor *output = &document->accessors[sampler->output];
    if (!snw_is_stored(&document->accessors[sampler->input]) || !snw_is_stored(output)) {
        return false;
    }
    *out = (snw_curve){.times = snw_accessor_floats(document, sampler->input),
                       .values = snw_accessor_floats(document, sampler->output),
                       .keys = (size_t)document->accessors[sampler->input].count,
                       .width = driven->width,
                       .mode = sampler->interpolation,
                       .is_rotation = driven->path == SINEW_PATH_ROTATION};
    if (!out->times || !out->values || !out->keys || !out->width ||
        snw_channel_fault(document, clip, driven)) {
        return false;
    }
    const uint64_t floats = output->count * snw_shape_width(output->shape);
    return floats / out->width == out->keys * (out->mode == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1);
}

snw_cubic snw_curve_cubic(const snw_curve *curve, size_t key, size_t component) {
    const float *from = snw_curve_key(curve, key) + component;
    const double seconds = (double)curve->times[key + 1] - curve->times[key];
    const double leaving = seconds * from[curve->width];
    const double arriving = seconds * from[2 * curve->width];
    const double change = (double)from[3 * curve->width] - from[0];
    return (snw_cubic){
        {from[0], leaving, 3 * change - 2 * leaving - arriving, leaving + arriving - 2 * change}};
}

void snw_curve_at(const snw_curve *curve, size_t key, double u, double *value) {
    for (size_t c = 0; c < curve->width; c++) {
        value[c] = snw_cubic_at(snw_curve_cubic(curve, key, c), u);
    }
}

double snw_degrees_between(const double a[4], const double b[4]) {
    const snw_quat change = snw_quat_product(snw_quat_conjugate(SNW_QUAT(a)), SNW_QUAT(b));
    return 2 * DEGREES * atan2(snw_vec3_length(snw_quat_vector(change)), fabs(change.w));
}

double snw_curve_gap(const snw_curve *curve, const float *a, const float *b) {
    double squared = 0;
    for (size_t c = 0; c < curve->width; c++) {
        squared += ((double)a[c] - b[c]) * ((double)a[c] - b[c]);
    }
    if (squared > 0 && curve->is_rotation) {
        return snw_degrees_between((const double[]){a[0], a[1], a[2], a[3]},
                                   (const double[]){b[0], b[1], b[2], b[3]});
    }
    return sqrt(squared);
}

/* Where the slope is zero; what is not between 0 and 1, NaN included, is no turning point. */
static void find_turning_points(snw_cubic cubic, double u[2]) {
    const double root = sqrt(cubic.c[2] * cubic.c[2] - 3 * cubic.c[3] * cubic.c[1]);
    const double q = -(cubic.c[2] + copysign(root, cubic.c[2]));
    u[0] = cubic.c[3] != 0 ? q / (3 * cubic.c[3]) : -1;
    u[1] = q != 0 ? cubic.c[1] / q : -1;
}

/* Returns the range of the curve's component, between the keys too. */
static double measure_component(const snw_curve *curve, size_t component, snw_curve_size *extent) {
    double low = snw_curve_key(curve, 0)[component];
    double high = low;
    for (size_t key = 1; key < curve->keys; key++) {
        const double value = snw_curve_key(curve, key)[component];
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    extent->key_range = fmax(extent->key_range, high - low);
    extent->magnitude = fmax(extent->magnitude, fmax(high, -low));
    double least = low;
    double most = high;
    for (size_t key = 0; curve->mode == SINEW_INTERPOLATION_CUBICSPLINE && key + 1 < curve->keys; key++) {
        const snw_cubic cubic = snw_curve_cubic(curve, key, component);
        double u[2];
        find_turning_points(cubic, u);
        for (size_t i = 0; i < 2; i++) {
            const double value = u[i] > 0 && u[i] < 1 ? snw_cubic_at(cubic, u[i]) : low;
            least = fmin(least, value);
            most = fmax(most, value);
            if (fmax(value - high, low - value) > extent->overshoot) {
                extent->overshoot = fmax(value - high, low - value);
                extent->overshoot_time = snw_curve_time(curve, key, u[i]);
            }
        }
    }
    return most - least;
}

static double widest_angle(const snw_curve *curve) {
    enum {
        STEPS = 16
    };
    const float *first = snw_curve_key(curve, 0);
    const double start[4] = {first[0], first[1], first[2], first[3]};
    double widest = 0;
    for (size_t key = 1; key < curve->keys; key++) {
        widest = fmax(widest, snw_curve_gap(curve, first, snw_curve_key(curve, key)));
        for (int step = 1; curve->mode == SINEW_INTERPOLATION_CUBICSPLINE && step < STEPS; step++) {
            double between[4] = {0};
            snw_curve_at(curve, key - 1, (double)step / STEPS, between);
            widest = fmax(widest, snw_degrees_between(start, between));
        }
    }
    return widest;
}

snw_curve_size snw_curve_size_of(const snw_curve *curve) {
    if (curve->is_rotation) {
        return (snw_curve_size){.span = widest_angle(curve), .magnitude = DEGREES};
    }
    snw_curve_size extent = {0};
    for (size_t c = 0; c < curve->width; c++) {
        extent.span = hypot(extent.span, measure_component(curve, c, &extent));
    }
    return extent;
}

static snw_peak higher(snw_peak earlier, snw_peak later) {
    return later.value > earlier.value + 1e-9 * fabs(earlier.value) ? later : earlier;
}

snw_peak snw_find_peak(snw_height *function, void *context, double low, double high, snw_peak floor) {
    enum {
        STEPS = 16,
        CLIMBING_STEPS = 33
    };
    snw_peak samples[STEPS + 1];
    for (int i = 0; i <= STEPS; i++) {
        samples[i].at = low + (high - low) * i / STEPS;
        samples[i].value = function(context, samples[i].at);
    }
    for (int i = 0; i <= STEPS; i++) {
        const snw_peak before = samples[i ? i - 1 : i];
        const snw_peak after = samples[i < STEPS ? i + 1 : i];
        /* A peak rises above its sample by less than that sample does above its lower neighbour. */
        const double bound = 2 * samples[i].value - fmin(before.value, after.value);
        if (samples[i].value >= fmax(before.value, after.value) && bound > floor.value) {
            floor = higher(
                floor, higher(samples[i], snw_climb(function, context, before.at, after.at, CLIMBING_STEPS)));
        }
    }
    return floor;
}
