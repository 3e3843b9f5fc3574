/* Any piece of a track lies within the hull of a few points: its ends, and for a cubic its Bezier handles. A
 * rotation is such a piece scaled to unit length, so it lies within any narrow cone that holds the points. */
#include "runtime/deform/track_range.h"

#include "runtime/clip/track.h"
#include "runtime/math/quaternion.h"

/* The sampler's error, as a fraction of the numbers that it sums. */
#define SAMPLING_ERROR 1e-5

typedef struct hull {
    double points[4][4];
    size_t count;
    double size; /* The largest number that went into them. */
} hull;

/* The number of keys before a time, or with `or_at` not after it. */
static size_t keys_before(const sinew_track *track, double seconds, bool or_at) {
    size_t low = 0;
    for (size_t high = track->key_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (track->times[middle] < seconds || (or_at && track->times[middle] == seconds)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

size_t snw_track_keys_inside(const sinew_track *track, snw_time_span span, double *median) {
    const size_t first = keys_before(track, span.start, true);
    const size_t end = keys_before(track, span.end, false);
    if (end <= first) {
        return 0;
    }
    *median = track->times[first + (end - first) / 2];
    return end - first;
}

/* De Casteljau's steps, each with its own parameter. */
static double blossom(const double control[4], double a, double b, double c) {
    double p[3];
    for (int i = 0; i < 3; i++) {
        p[i] = control[i] + a * (control[i + 1] - control[i]);
    }
    const double left = p[0] + b * (p[1] - p[0]);
    return left + c * (p[1] + b * (p[2] - p[1]) - left);
}

static hull cubic_hull(const sinew_track *track, size_t key, size_t first, size_t count, const double u[2]) {
    const size_t width = track->width;
    const double third = ((double)track->times[key + 1] - track->times[key]) / 3;
    hull out = {.count = 4};
    for (size_t c = 0; c < count; c++) {
        const float *from = snw_track_value(track, key) + first + c;
        const double control[4] = {from[0], from[0] + third * from[width],
                                   from[3 * width] - third * from[2 * width], from[3 * width]};
        for (size_t i = 0; i < 4; i++) {
            out.points[i][c] = blossom(control, u[i > 0], u[i > 1], u[i > 2]);
            out.size = fmax(out.size, fabs(control[i]));
        }
    }
    return out;
}

static hull line_hull(const float *from, const float *to, size_t count, const double u[2]) {
    double ends[2][4] = {{0}};
    hull out = {.count = 2};
    for (size_t c = 0; c < count; c++) {
        ends[0][c] = from[c];
        ends[1][c] = to[c];
        /* Not a second fmax, which crashes GCC 12's vectoriser on AArch64. */
        const double size = fmax(fabs(ends[0][c]), fabs(ends[1][c]));
        out.size = size > out.size ? size : out.size;
        for (size_t i = 0; i < 2; i++) {
            out.points[i][c] = ends[0][c] + u[i] * (ends[1][c] - ends[0][c]);
        }
    }
    if (count == 4) {
        snw_quat_normalise(ends[0]);
        snw_quat_normalise(ends[1]);
        for (size_t i = 0; i < 2; i++) {
            snw_quat_slerp(ends[0], ends[1], snw_quat_direction(from, to), u[i], out.points[i]);
        }
    }
    return out;
}

static double distance_to(const hull *piece, const double middle[4]) {
    double square = 0;
    for (size_t i = 0; i < piece->count; i++) {
        const double *point = piece->points[i];
        const double gap[4] = {point[0] - middle[0], point[1] - middle[1], point[2] - middle[2]};
        square = fmax(square, snw_vec4_dot(gap, gap));
    }
    return sqrt(square) + SAMPLING_ERROR * piece->size;
}

/* Quaternions an angle apart move a unit vector by at most twice its sine. */
static double rotation_distance_to(const hull *piece, const double middle[4]) {
    const double side = snw_vec4_dot(piece->points[0], middle) < 0 ? -1 : 1;
    double square = 0;
    for (size_t i = 0; i < piece->count; i++) {
        const double along = side * snw_vec4_dot(piece->points[i], middle);
        if (along < 1e-5) { /* No cone holds them, or the curve may get too short to have a direction. */
            return 2;
        }
        square = fmax(square, 1 - along * along / snw_vec4_dot(piece->points[i], piece->points[i]));
    }
    return 2 * (sqrt(square) + SAMPLING_ERROR);
}

/* The part of a span that comes after `passed` keys and before the next. */
static hull piece_of(const sinew_track *track, size_t passed, size_t first, size_t count,
                     snw_time_span span) {
    const size_t key = passed ? passed - 1 : 0;
    const float *from = snw_track_value(track, key) + first;
    if (passed == 0 || passed == track->key_count || track->interpolation == SINEW_INTERPOLATION_STEP) {
        return line_hull(from, from, count, (const double[]){0, 0});
    }
    const double start = track->times[key];
    const double length = track->times[passed] - start;
    const double u[2] = {fmax(0, (span.start - start) / length), fmin(1, (span.end - start) / length)};
    return track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE
               ? cubic_hull(track, key, first, count, u)
               : line_hull(from, from + track->width, count, u);
}

snw_track_range snw_track_range_during(const sinew_track *track, size_t first, size_t count,
                                       snw_time_span span) {
    snw_track_range out = {{0}, 0};
    snw_track_sample(track, count == 4 ? SINEW_VALUE_ROTATION : SINEW_VALUE_FLOAT,
                     (span.start + span.end) / 2, first, count, out.middle);
    const float *times = track->times;
    size_t passed = keys_before(track, span.start, true);
    do {
        if (passed == 0 || passed == track->key_count || times[passed - 1] < times[passed]) {
            const hull piece = piece_of(track, passed, first, count, span);
            out.radius = fmax(out.radius, count == 4 ? rotation_distance_to(&piece, out.middle)
                                                     : distance_to(&piece, out.middle));
        }
    } while (passed < track->key_count && times[passed++] < span.end);
    return out;
}
