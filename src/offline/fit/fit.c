/* Each line is made as long as the tolerance allows, across the curve's own keys too. */
#include "offline/fit/fit.h"

#include "runtime/math/affine.h"
#include "runtime/math/quaternion.h"

#include <float.h>
#include <string.h>

enum {
    SAMPLES = 10 /* In each piece of the curve under a line. */
};

/* A third of a turn. Near a half turn, players disagree on the way round. */
#define LONGEST_TURN 2.0943951

typedef struct fitter {
    const sinew_clip *clip;
    uint32_t index;
    const sinew_track *curve;
    const snw_fit_goal *goal;
    snw_arena *arena;
    double *from, *to, *exact, *line; /* A value each. */
    float *times, *values;
    size_t count, time_capacity, value_capacity;
    uint32_t piece; /* The curve's last key that is not after the newest of ours. */
    uint32_t last;  /* The curve's last key before a jump or its end. */
} fitter;

static double difference(const fitter *fit, const double *a, const double *b) {
    const snw_norm norm = fit->goal->norm;
    if (norm == SNW_NORM_ANGLE) {
        return snw_quat_angle_between(a, b);
    }
    double total = 0;
    for (size_t c = 0; c < fit->curve->width; c++) {
        const double gap = fabs(a[c] - b[c]);
        if (norm == SNW_NORM_LARGEST) {
            total = fmax(total, gap);
        } else {
            total += gap * (norm == SNW_NORM_LENGTH ? gap : fit->goal->weights[c]);
        }
    }
    return norm == SNW_NORM_LENGTH ? sqrt(total) : total;
}

static void read_key(const fitter *fit, uint32_t key, double *value) {
    const size_t width = fit->curve->width;
    for (size_t c = 0; c < width; c++) {
        value[c] = fit->curve->values[(3 * (size_t)key + 1) * width + c];
    }
}

static void normalise(const fitter *fit, double *value) {
    if (fit->goal->norm == SNW_NORM_ANGLE) {
        snw_quat_normalise(value);
    }
}

/* Sets `to` to the key that would be stored at a time, on the same side as `from` if it is a rotation. */
static void propose(const fitter *fit, float time) {
    if (time == fit->curve->times[fit->last]) {
        read_key(fit, fit->last, fit->to);
    } else {
        sinew_clip_sample_track(fit->clip, fit->index, time, fit->to, NULL);
    }
    normalise(fit, fit->to);
    double dot = 0;
    for (size_t c = 0; fit->goal->norm == SNW_NORM_ANGLE && c < 4; c++) {
        dot += fit->from[c] * fit->to[c];
    }
    for (size_t c = 0; c < fit->curve->width; c++) {
        fit->to[c] = (float)fmax(-FLT_MAX, fmin(FLT_MAX, dot < 0 ? -fit->to[c] : fit->to[c]));
    }
}

static bool add_key(fitter *fit, float time) {
    const size_t width = fit->curve->width;
    fit->times = snw_arena_grow(fit->arena, fit->times, fit->count, &fit->time_capacity, sizeof(float));
    fit->values =
        snw_arena_grow(fit->arena, fit->values, fit->count, &fit->value_capacity, width * sizeof(float));
    if (!fit->times || !fit->values) {
        return false;
    }
    propose(fit, time);
    for (size_t c = 0; c < width; c++) {
        fit->from[c] = fit->to[c];
        fit->values[fit->count * width + c] = (float)fit->to[c];
    }
    normalise(fit, fit->from);
    fit->times[fit->count++] = time;
    while (fit->piece < fit->last && fit->curve->times[fit->piece + 1] <= time) {
        fit->piece++;
    }
    return true;
}

static double error_at(const fitter *fit, float end, double time) {
    const double start = fit->times[fit->count - 1];
    const double u = (time - start) / (end - start);
    /* A time that rounds to the end would read past a jump there. */
    if ((float)time >= end) {
        return 0;
    }
    sinew_clip_sample_track(fit->clip, fit->index, time, fit->exact, NULL);
    if (fit->goal->norm == SNW_NORM_ANGLE) {
        snw_quat_slerp(fit->from, fit->to, 1, u, fit->line);
    } else {
        for (size_t c = 0; c < fit->curve->width; c++) {
            fit->line[c] = fit->from[c] + u * (fit->to[c] - fit->from[c]);
        }
    }
    return difference(fit, fit->exact, fit->line);
}

/* The least tolerance that rounding the line's ends to floats leaves room for. */
static double finest(const fitter *fit) {
    if (fit->goal->norm == SNW_NORM_ANGLE) {
        return 2 * FLT_EPSILON;
    }
    for (size_t c = 0; c < fit->curve->width; c++) {
        fit->line[c] = fmax(fabs(fit->from[c]), fabs(fit->to[c]));
        fit->exact[c] = 0;
    }
    return FLT_EPSILON * difference(fit, fit->line, fit->exact);
}

static bool piece_fits(const fitter *fit, float end, double low, double high, double tolerance) {
    const double step = (high - low) / SAMPLES;
    double errors[SAMPLES + 1];
    for (int i = 0; i <= SAMPLES; i++) {
        errors[i] = error_at(fit, end, low + i * step);
        if (errors[i] > tolerance) {
            return false;
        }
    }
    for (int i = 1; i < SAMPLES; i++) {
        const double bend = 2 * errors[i] - errors[i - 1] - errors[i + 1];
        if (errors[i] >= errors[i - 1] && errors[i] >= errors[i + 1] && bend > 0) {
            const double peak = i + (errors[i + 1] - errors[i - 1]) / (2 * bend);
            if (error_at(fit, end, low + peak * step) > tolerance) {
                return false;
            }
        }
    }
    return true;
}

/* Whether a line from the newest key to `end` stays near enough. */
static bool line_fits(const fitter *fit, float end) {
    const float *times = fit->curve->times;
    propose(fit, end);
    normalise(fit, fit->to);
    if (fit->goal->norm == SNW_NORM_ANGLE && snw_quat_angle_between(fit->from, fit->to) > LONGEST_TURN) {
        return false;
    }
    const double tolerance = fmax(fit->goal->tolerance, finest(fit));
    for (uint32_t key = fit->piece; key < fit->last && times[key] < end; key++) {
        if (!piece_fits(fit, end, fmaxf(times[key], fit->times[fit->count - 1]), fminf(times[key + 1], end),
                        tolerance)) {
            return false;
        }
    }
    return true;
}

/* Doubles the line until it fails, and then halves the doubt. */
static float farthest_end(const fitter *fit) {
    const float *times = fit->curve->times;
    const float start = fit->times[fit->count - 1];
    const float limit = times[fit->last];
    float good = nextafterf(start, limit);
    float bad = times[fit->piece + 1];
    if (fit->count > 1 && fit->times[fit->count - 2] < start) {
        bad = (float)fmin(bad, fmax(good, start + 1.25 * ((double)start - fit->times[fit->count - 2])));
    }
    while (good < limit && line_fits(fit, bad)) {
        good = bad;
        bad = (float)fmin(limit, fmax(nextafterf(bad, limit), 2.0 * bad - start));
    }
    while ((double)bad - good > ((double)good - start) / 512 && nextafterf(good, bad) < bad) {
        const float middle = (float)(((double)good + bad) / 2);
        *(line_fits(fit, middle) ? &good : &bad) = middle;
    }
    /* A line that barely passes one of the curve's keys has run round a corner, which is the better end. */
    uint32_t key = fit->piece;
    while (key < fit->last && times[key + 1] <= good) {
        key++;
    }
    const bool barely = times[key] > start && (double)good - times[key] < ((double)good - start) / 64;
    return barely && line_fits(fit, times[key]) ? times[key] : good;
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

bool snw_fit(const sinew_clip *clip, uint32_t track, const snw_fit_goal *goal, snw_arena *arena,
             sinew_track *out) {
    const sinew_track *curve = sinew_clip_track(clip, track);
    const size_t width = curve->width;
    double *room = SNW_NEW(arena, double, 4 * width);
    if (!room) {
        return false;
    }
    fitter fit = {.clip = clip,
                  .index = track,
                  .curve = curve,
                  .goal = goal,
                  .arena = arena,
                  .from = room,
                  .to = room + width,
                  .exact = room + 2 * width,
                  .line = room + 3 * width};
    /* Keys at one time make a jump, so each run of rising times is a curve of its own. */
    for (uint32_t first = 0; first < curve->key_count; first = fit.last + 1) {
        fit.piece = fit.last = first;
        bool added = add_key(&fit, curve->times[first]);
        while (fit.last + 1 < curve->key_count && curve->times[fit.last + 1] > curve->times[fit.last]) {
            fit.last++;
        }
        while (added && fit.piece < fit.last) {
            added = add_key(&fit, goal->fps > 0 ? next_frame(&fit) : farthest_end(&fit));
        }
        if (!added) {
            return false;
        }
    }
    *out = *curve;
    out->interpolation = SINEW_INTERPOLATION_LINEAR;
    out->key_count = (uint32_t)fit.count;
    out->times = fit.times;
    out->values = fit.values;
    return true;
}
