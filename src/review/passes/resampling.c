/* The error of a receiver that plays a CUBICSPLINE as lines between samples. */
#include "review/passes/curve.h"
#include "runtime/math/quaternion.h"

/* One of the receiver's lines, against the curve from `key` to the next. */
typedef struct line {
    const snw_curve *curve;
    size_t key;
    double start, end;
    double *from, *to, *exact;
} line;

static void evaluate(const snw_curve *curve, size_t key, double seconds, double *value) {
    const double length = (double)curve->times[key + 1] - curve->times[key];
    const double u = length > 0 ? (seconds - curve->times[key]) / length : 1;
    snw_curve_at(curve, key, fmin(fmax(u, 0), 1), value);
    if (curve->is_rotation) {
        snw_quat_normalise(value);
    }
}

static double error_at(void *context, double seconds) {
    const line *played = context;
    const double *from = played->from;
    const double *to = played->to;
    const double u = (seconds - played->start) / (played->end - played->start);
    evaluate(played->curve, played->key, seconds, played->exact);
    if (played->curve->is_rotation) {
        const double dot = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
        double shown[4];
        snw_quat_slerp(from, to, dot < 0 ? -1 : 1, u, shown);
        return snw_degrees_between(shown, played->exact);
    }
    double squared = 0;
    for (size_t c = 0; c < played->curve->width; c++) {
        const double off = from[c] + u * (to[c] - from[c]) - played->exact[c];
        squared += off * off;
    }
    return sqrt(squared);
}

/* The first key of any curve after `seconds`; each cursor only moves on. */
static double next_key_time(const snw_curve *curves, size_t count, size_t *cursors, double seconds) {
    double next = INFINITY;
    for (size_t i = 0; i < count; i++) {
        while (cursors[i] < curves[i].keys && curves[i].times[cursors[i]] <= seconds) {
            cursors[i]++;
        }
        next = cursors[i] < curves[i].keys ? fmin(next, curves[i].times[cursors[i]]) : next;
    }
    return next;
}

snw_peak snw_resampling_error(const snw_curve *curves, size_t count, double rate, double end,
                              double *buffer) {
    const snw_curve *curve = &curves[0];
    const float *times = curve->times;
    snw_peak worst = {0, times[0]};
    if (curve->keys < 2) {
        return worst;
    }
    size_t cursors[SNW_MAX_NODE_CURVES] = {0};
    double frame = floor(times[0] * rate);
    line played = {curve,
                   0,
                   rate > 0 ? frame / rate : times[0],
                   0,
                   buffer,
                   buffer + curve->width,
                   buffer + 2 * curve->width};
    evaluate(curve, 0, played.start, played.from);
    for (size_t key = 0; played.start < times[curve->keys - 1];) {
        frame++;
        played.end = rate > 0 ? fmin(frame / rate, end) : next_key_time(curves, count, cursors, played.start);
        if (played.end <= played.start) {
            break; /* The times are too large for a frame to count. */
        }
        const size_t first = key;
        while (key + 2 < curve->keys && times[key + 1] <= played.end) {
            key++;
        }
        evaluate(curve, key, played.end, played.to);
        for (played.key = first; played.key <= key; played.key++) {
            const double low = fmax(played.start, times[played.key]);
            const double high = fmin(played.end, times[played.key + 1]);
            worst = low < high ? snw_find_peak(error_at, &played, low, high, worst) : worst;
        }
        memcpy(played.from, played.to, curve->width * sizeof(double));
        played.start = played.end;
    }
    return worst;
}
