/* Each line is made as long as the tolerance allows, across the curve's own keys too. */
#include "offline/fit/fit.h"

#include "runtime/base/values.h"
#include "runtime/math/quaternion.h"
#include "runtime/math/track.h"

/* 120 degrees. Near 180, players disagree on the way round. */
#define LARGEST_ANGLE 2.0943951

typedef struct fitter {
    const sinew_track *curve;
    const snw_fit_goal *goal;
    double *sample;
    /* The keys so far, and after them the one that is being tried. */
    float *times, *values;
    size_t count, time_capacity, value_capacity;
    uint32_t last; /* The curve's last key before a jump or its end. */
    double step;   /* The length to try first. */
} fitter;

/* Stores the curve's value at a time after the keys so far. A rotation gets the sign of the key before it. */
static void propose(const fitter *fit, float time) {
    const size_t width = fit->curve->width;
    const bool is_rotation = fit->goal->kind == SNW_KIND_ROTATION;
    sinew_track before_jump = *fit->curve;
    before_jump.key_count = fit->last + 1;
    snw_track_sample(&before_jump, is_rotation ? SINEW_VALUE_ROTATION : SINEW_VALUE_FLOAT, time, 0, width,
                     fit->sample);
    float *key = fit->values + fit->count * width;
    double dot = 0;
    for (size_t c = 0; is_rotation && fit->count && c < 4; c++) {
        dot += (key - 4)[c] * fit->sample[c];
    }
    for (size_t c = 0; c < width; c++) {
        key[c] = (float)snw_within_floats(dot < 0 ? -fit->sample[c] : fit->sample[c]);
    }
    fit->times[fit->count] = time;
}

double snw_segment_error(const sinew_track *segment, const sinew_track *track, const snw_fit_goal *goal,
                         double *size) {
    double error = 0;
    *size = 0;
    for (uint32_t c = 0; c < (goal->kind == SNW_KIND_NUMBER ? track->width : 1); c++) {
        snw_span span = {.start = segment->times[0], .end = segment->times[1]};
        snw_sweep sweep;
        snw_sweep_values(&(snw_animated){segment, c, goal->kind, {0}},
                         &(snw_animated){track, c, goal->kind, {0}}, &span, &sweep);
        const double apart = sweep.bounds[SNW_DIFFERENCE].size;
        error = goal->weights ? error + goal->weights[c] * apart : snw_max(error, apart);
        *size = goal->weights ? *size + goal->weights[c] * sweep.bounds[0].size
                              : snw_max(*size, sweep.bounds[0].size);
    }
    if (goal->kind != SNW_KIND_ROTATION) {
        return error;
    }
    /* Slerp takes the short way whatever the signs, and a cubic does not. */
    const double dot = snw_quat_dot(snw_track_value(segment, 0), snw_track_value(segment, 1));
    const bool is_wide =
        (segment->interpolation == SINEW_INTERPOLATION_LINEAR ? fabs(dot) : dot) < cos(LARGEST_ANGLE / 2);
    return is_wide && segment->interpolation != SINEW_INTERPOLATION_STEP ? INFINITY : 4 * asin(error / 2);
}

/* Bounds the error of a line from the newest key to `end`, and gives the tolerance that floats leave room
 * for. */
static double line_error(const fitter *fit, float end, double *tolerance) {
    sinew_track line = *fit->curve;
    line.interpolation = SINEW_INTERPOLATION_LINEAR;
    line.key_count = 2;
    line.times = fit->times + fit->count - 1;
    line.values = fit->values + (fit->count - 1) * line.width;
    propose(fit, end);
    double size = 0;
    const double error = snw_segment_error(&line, fit->curve, fit->goal, &size);
    /* Finite, since an infinite error must not give a ratio of NaN. */
    *tolerance = snw_min(snw_max(fit->goal->tolerance, 2 * FLT_EPSILON * size), DBL_MAX);
    return error;
}

/* A line's error grows with the square of its length, so the first guess seldom misses. Sets `error`. */
static float farthest_end(fitter *fit, double *error) {
    const float *times = fit->curve->times;
    const double start = fit->times[fit->count - 1];
    const float limit = times[fit->last];
    const float nearest = nextafterf((float)start, limit);
    float good = (float)start;
    float bad = INFINITY;
    double tolerance = 0;
    double guess = start + fit->step;
    for (int trial = 0;; trial++) {
        float end = (float)snw_min(limit, snw_max(guess, nearest));
        if (bad < INFINITY && (end <= good || end >= bad || trial > 4)) {
            end = fmaxf(nearest, (float)(((double)good + bad) / 2));
        }
        const double found = line_error(fit, end, &tolerance);
        const double ratio = found > 0 ? found / tolerance : 0;
        fit->step = (end - start) * snw_max(0.125, snw_min(4, sqrt(0.97 / ratio)));
        guess = snw_max(start + fit->step, ratio <= 1 && trial > 4 ? 2.0 * end - start : start);
        if (ratio <= 1 || end == nearest) {
            good = end;
            *error = found;
        } else {
            bad = end;
        }
        if (good == limit || (good == end && ratio > 0.93) || (double)bad - good < (good - start) / 64 ||
            (good > start && nextafterf(good, bad) == bad)) {
            break;
        }
    }
    /* A line that barely passes one of the curve's keys may have run round a corner, which is the better end.
     */
    const float corner = times[snw_key_at(times, 0, fit->last, good)];
    if (corner < good && corner > start && (double)good - corner < (good - start) / 32) {
        const double found = line_error(fit, corner, &tolerance);
        *error = found <= tolerance ? found : *error;
        good = found <= tolerance ? corner : good;
    }
    return good;
}

/* The next multiple of the frame time, unless the end is as good as there. */
static float next_frame(const fitter *fit) {
    const double fps = fit->goal->fps;
    const float start = fit->times[fit->count - 1];
    const float limit = fit->curve->times[fit->last];
    const double frame = floor(start * fps + 0.001) + 1;
    const double time = (float)fmin(limit, frame / fps) > start ? frame / fps : (frame + 1) / fps;
    return (limit - time) * fps < 0.001 ? limit : fmaxf((float)time, nextafterf(start, limit));
}

static bool make_room(fitter *fit, snw_arena *arena) {
    fit->times = snw_arena_grow(arena, fit->times, fit->count, &fit->time_capacity, sizeof(float));
    fit->values = snw_arena_grow(arena, fit->values, fit->count, &fit->value_capacity,
                                 fit->curve->width * sizeof(float));
    return arena->status == SINEW_OK && fit->times && fit->values;
}

double snw_fit(const sinew_track *curve, const snw_fit_goal *goal, snw_arena *arena, sinew_track *out) {
    fitter fit = {.curve = curve, .goal = goal, .sample = SNW_NEW(arena, double, curve->width)};
    double worst = goal->fps > 0 ? INFINITY : 0;
    /* Keys at one time make a jump, so each run of rising times is a curve of its own. */
    for (uint32_t first = 0; first < curve->key_count && make_room(&fit, arena); first = fit.last + 1) {
        fit.last = first;
        propose(&fit, curve->times[first]);
        fit.count++;
        while (fit.last + 1 < curve->key_count && curve->times[fit.last + 1] > curve->times[fit.last]) {
            fit.last++;
        }
        fit.step = (double)curve->times[first + (fit.last > first)] - curve->times[first];
        while (fit.times[fit.count - 1] < curve->times[fit.last]) {
            if (!make_room(&fit, arena)) {
                return INFINITY;
            }
            double error = 0;
            propose(&fit, goal->fps > 0 ? next_frame(&fit) : farthest_end(&fit, &error));
            fit.count++;
            worst = snw_max(worst, error);
        }
    }
    *out = *curve;
    out->interpolation = SINEW_INTERPOLATION_LINEAR;
    out->key_count = (uint32_t)fit.count;
    out->times = fit.times;
    out->values = fit.values;
    return worst;
}
