/* Cuts a span at the keys of both values, and bounds each piece in closed form. */
#include "offline/measure/sweep.h"

#include "runtime/math/quaternion.h"
#include "runtime/math/track.h"

#include <float.h>

/* A function on a piece of length 1 leaves the parabola through its ends and its middle by at most this times
 * its third derivative. It is sqrt(3) / 216, rounded up. */
#define PARABOLA_ERROR 0.00802

/* snw_track_sample holds the earlier key where a cubic quaternion is shorter than this. */
#define SHORTEST_QUATERNION 1e-6

/* A value between two times with no key between them. */
typedef struct piece {
    double ends[2][4];
    double sag[4];    /* From the chord's middle to the value there. */
    double third[4];  /* Its third derivative, if it is a polynomial. */
    double remainder; /* Otherwise a bound on that. */
    double arc;       /* The angle that a quaternion covers at an even rate, or -1 if it does not. */
} piece;

size_t snw_keys_before(const sinew_track *track, double seconds, bool inclusive) {
    size_t low = 0;
    for (size_t high = track ? track->key_count : 0; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (track->times[middle] < seconds || (inclusive && track->times[middle] == seconds)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static size_t width_of(snw_value_kind kind) {
    return kind == SNW_KIND_ROTATION ? 4 : kind >= SNW_KIND_NUMBER ? 1 : 3;
}

static double dot(const double a[4], const double b[4]) {
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

static double norm(snw_value_kind kind, const double a[4]) {
    return kind == SNW_KIND_SCALE ? snw_max(fabs(a[0]), snw_max(fabs(a[1]), fabs(a[2]))) : sqrt(dot(a, a));
}

static void subtract(const double a[4], const double b[4], double out[4]) {
    for (int c = 0; c < 4; c++) {
        out[c] = a[c] - b[c];
    }
}

static double distance(snw_value_kind kind, const double a[4], const double b[4]) {
    double difference[4];
    subtract(a, b, difference);
    return norm(kind, difference);
}

static void negate(double a[4]) {
    subtract((const double[4]){0}, a, a);
}

static void read_key(const snw_animated *value, size_t key, double out[4]) {
    const float *stored = snw_track_value(value->track, key) + value->component;
    for (size_t c = 0; c < 4; c++) {
        out[c] = c < width_of(value->kind) ? stored[c] : 0;
    }
    if (value->kind == SNW_KIND_ROTATION) {
        snw_quat_normalise(out);
    } else if (value->kind == SNW_KIND_BOOL) {
        out[0] = out[0] != 0;
    }
}

static void slerp_piece(const snw_animated *value, size_t key, const double u[2], piece *out) {
    double keys[2][4];
    read_key(value, key, keys[0]);
    read_key(value, key + 1, keys[1]);
    if (snw_quat_direction(value->track->values + 4 * key, value->track->values + 4 * key + 4) < 0) {
        negate(keys[1]);
    }
    for (int end = 0; end < 2; end++) {
        if (u[end] == 0 || u[end] == 1) {
            memcpy(out->ends[end], keys[u[end] == 1], sizeof keys[0]);
        } else {
            snw_quat_slerp(keys[0], keys[1], 1, u[end], out->ends[end]);
        }
    }
    const double sine = distance(value->kind, out->ends[0], out->ends[1]) / 2;
    const double stretch = 1 / sqrt(1 - sine * sine) - 1;
    for (int c = 0; c < 4; c++) {
        out->sag[c] = stretch * (out->ends[0][c] + out->ends[1][c]) / 2;
    }
    out->arc = 2 * asin(sine);
    out->remainder = out->arc * out->arc * out->arc;
}

/* Turns a cubic's piece into that of its unit quaternion. `terms` are its Taylor series about the middle. The
 * first three derivatives of x / |x| at length 1 have the norms 1, 2 / sqrt(3) and 3. */
static void normalise_piece(const snw_animated *value, size_t key, double terms[4][4], piece *out) {
    double lengths[4];
    for (int i = 0; i < 4; i++) {
        lengths[i] = sqrt(dot(terms[i], terms[i]));
    }
    snw_quat_normalise(terms[0]);
    const double shortest = snw_min(dot(out->ends[0], terms[0]), dot(out->ends[1], terms[0])) -
                            lengths[2] / 4 - 6 * PARABOLA_ERROR * lengths[3];
    for (int end = 0; end < 2; end++) {
        if (dot(out->ends[end], out->ends[end]) < SHORTEST_QUATERNION * SHORTEST_QUATERNION) {
            read_key(value, key, out->ends[end]);
        }
        snw_quat_normalise(out->ends[end]);
    }
    const bool is_smooth = shortest >= SHORTEST_QUATERNION;
    for (int c = 0; c < 4; c++) {
        out->sag[c] = is_smooth ? terms[0][c] - (out->ends[0][c] + out->ends[1][c]) / 2 : 0;
        out->third[c] = 0;
    }
    out->arc = -1;
    if (is_smooth) {
        const double speed = (lengths[1] + lengths[2] + 0.75 * lengths[3]) / shortest;
        const double acceleration = (2 * lengths[2] + 3 * lengths[3]) / shortest;
        out->remainder = 6 * lengths[3] / shortest + speed * (3.47 * acceleration + 3 * speed * speed);
    } else if (lengths[0] + lengths[1] / 2 + lengths[2] / 4 + lengths[3] / 8 >= SHORTEST_QUATERNION) {
        out->remainder = 2 / PARABOLA_ERROR; /* It may be anywhere on the unit sphere. */
    }
}

static void cubic_piece(const snw_animated *value, size_t key, const double u[2], piece *out) {
    const size_t width = value->track->width;
    const float *from = snw_track_value(value->track, key) + value->component;
    const double seconds = (double)value->track->times[key + 1] - value->track->times[key];
    const double middle = (u[0] + u[1]) / 2;
    const double length = u[1] - u[0];
    double terms[4][4] = {{0}};
    bool only_flips =
        value->kind == SNW_KIND_ROTATION; /* From q straight to -q, which is the same rotation. */
    for (size_t c = 0; c < width_of(value->kind); c++) {
        const double leaving = seconds * from[width + c];
        const double arriving = seconds * from[2 * width + c];
        const double change = (double)from[3 * width + c] - from[c];
        const double square = 3 * change - 2 * leaving - arriving;
        const double cube = leaving + arriving - 2 * change;
        only_flips = only_flips && leaving == 0 && arriving == 0 && from[3 * width + c] == -from[c];
        terms[0][c] = from[c] + middle * (leaving + middle * (square + middle * cube));
        terms[1][c] = length * (leaving + middle * (2 * square + 3 * middle * cube));
        terms[2][c] = length * length * (square + 3 * middle * cube);
        terms[3][c] = length * length * length * cube;
        for (int end = 0; end < 2; end++) {
            out->ends[end][c] = from[c] + u[end] * (leaving + u[end] * (square + u[end] * cube));
        }
        out->sag[c] = -terms[2][c] / 4;
        out->third[c] = 6 * terms[3][c];
    }
    if (only_flips) {
        *out = (piece){0};
        read_key(value, key, out->ends[0]);
        read_key(value, key, out->ends[1]);
    } else if (value->kind == SNW_KIND_ROTATION) {
        normalise_piece(value, key, terms, out);
    }
}

/* glTF forbids equal times, so keys at neighbouring floats are how it stores a jump. No time lies between. */
static bool is_jump(const sinew_track *track, size_t key) {
    const float *times = track->times + key;
    return times[1] - times[0] <= FLT_EPSILON * times[1] && nextafterf(times[0], INFINITY) == times[1];
}

/* `passed` is the number of keys before the piece. */
static void make_piece(const snw_animated *value, size_t passed, double start, double end, piece *out) {
    const sinew_track *track = value->track;
    *out = (piece){0};
    if (!track || !passed || passed == track->key_count || value->kind == SNW_KIND_BOOL ||
        track->interpolation == SINEW_INTERPOLATION_STEP || is_jump(track, passed - 1)) {
        memcpy(out->ends[0], value->constant, sizeof value->constant);
        if (track) {
            read_key(value, passed ? passed - 1 : 0, out->ends[0]);
        }
        memcpy(out->ends[1], out->ends[0], sizeof out->ends[0]);
        return;
    }
    const size_t key = passed - 1;
    const double seconds = (double)track->times[passed] - track->times[key];
    const double u[2] = {(start - track->times[key]) / seconds, (end - track->times[key]) / seconds};
    if (track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE) {
        cubic_piece(value, key, u, out);
    } else if (value->kind == SNW_KIND_ROTATION) {
        slerp_piece(value, key, u, out);
    } else {
        const float *from = snw_track_value(track, key) + value->component;
        for (size_t c = 0; c < width_of(value->kind); c++) {
            const double change = (double)from[track->width + c] - from[c];
            out->ends[0][c] = from[c] + u[0] * change;
            out->ends[1][c] = from[c] + u[1] * change;
        }
    }
}

/* Gives a quaternion's piece the sign that puts its start nearer to `other`. */
static void align_piece(piece *p, const double other[4]) {
    if (dot(p->ends[0], other) < 0) {
        negate(p->ends[0]);
        negate(p->ends[1]);
        negate(p->sag);
    }
}

/* Fills in the third of `pieces`, and bounds how far each leaves its own chord. */
static void bound_pieces(snw_value_kind kind, piece pieces[3], double deviations[3]) {
    piece *difference = &pieces[SNW_DIFFERENCE];
    subtract(pieces[0].ends[0], pieces[1].ends[0], difference->ends[0]);
    subtract(pieces[0].ends[1], pieces[1].ends[1], difference->ends[1]);
    subtract(pieces[0].sag, pieces[1].sag, difference->sag);
    subtract(pieces[0].third, pieces[1].third, difference->third);
    difference->remainder = pieces[0].remainder + pieces[1].remainder;
    for (int i = 0; i < 3; i++) {
        deviations[i] =
            norm(kind, pieces[i].sag) +
            PARABOLA_ERROR * (kind == SNW_KIND_ROTATION ? pieces[i].remainder : norm(kind, pieces[i].third));
    }
    if (kind == SNW_KIND_ROTATION && pieces[0].arc >= 0 && pieces[1].arc >= 0) {
        /* A slerp's second derivative is -arc^2 times itself, so that of the difference is as small as it is.
         */
        const double squares[2] = {pieces[0].arc * pieces[0].arc, pieces[1].arc * pieces[1].arc};
        const double apart = snw_max(norm(kind, difference->ends[0]), norm(kind, difference->ends[1]));
        deviations[SNW_DIFFERENCE] =
            snw_min(deviations[SNW_DIFFERENCE],
                    (squares[0] * apart + fabs(squares[0] - squares[1])) / (8 - squares[0]));
    }
}

static void note_keys(snw_span *span, const sinew_track *track, size_t first, size_t count) {
    const double middle = (span->start + span->end) / 2;
    for (size_t key = first; key < first + count; key++) {
        if (!span->key_count++ || fabs(track->times[key] - middle) < fabs(span->middle_key - middle)) {
            span->middle_key = track->times[key];
        }
    }
    if (count > span->densest_key_count) {
        span->densest = track;
        span->densest_key_count = count;
    }
}

typedef struct sweeper {
    const snw_animated *values[2];
    snw_value_kind kind;
    bool is_same;
    size_t passed[2]; /* The keys before the current piece. */
    piece pieces[3];
    double chords[3][2][4]; /* The ends of the whole span. */
} sweeper;

static void make_pieces(sweeper *s, const size_t passed[2], double start, double end, const double *near) {
    make_piece(s->values[0], passed[0], start, end, &s->pieces[0]);
    if (s->kind == SNW_KIND_ROTATION && near) {
        align_piece(&s->pieces[0], near);
    }
    if (s->is_same) {
        s->pieces[1] = s->pieces[0];
        return;
    }
    make_piece(s->values[1], passed[1], start, end, &s->pieces[1]);
    if (s->kind == SNW_KIND_ROTATION) {
        align_piece(&s->pieces[1], s->pieces[0].ends[0]);
    }
}

/* Takes the current pieces into the bounds. They cover these fractions of the span. */
static void add_pieces(sweeper *s, const double fractions[2], snw_bounds bounds[3]) {
    double deviations[3];
    bound_pieces(s->kind, s->pieces, deviations);
    const bool is_whole = fractions[0] == 0 && fractions[1] == 1;
    for (int i = 0; i < (s->is_same ? 1 : 3); i++) {
        for (int end = 0; end < 2; end++) {
            double on_chord[4];
            for (int c = 0; !is_whole && c < 4; c++) {
                on_chord[c] = s->chords[i][0][c] + fractions[end] * (s->chords[i][1][c] - s->chords[i][0][c]);
            }
            const double *value = s->pieces[i].ends[end];
            bounds[i].size = snw_max(bounds[i].size, norm(s->kind, value) + deviations[i]);
            bounds[i].deviation = snw_max(
                bounds[i].deviation, (is_whole ? 0 : distance(s->kind, value, on_chord)) + deviations[i]);
        }
    }
}

static void take_ends(sweeper *s, int end) {
    memcpy(s->chords[0][end], s->pieces[0].ends[end], sizeof s->chords[0][end]);
    memcpy(s->chords[1][end], s->pieces[1].ends[end], sizeof s->chords[1][end]);
    subtract(s->chords[0][end], s->chords[1][end], s->chords[SNW_DIFFERENCE][end]);
}

/* Where the current piece ends. */
static double next_key(const sweeper *s, double limit) {
    for (int side = 0; side < 2; side++) {
        const sinew_track *track = s->values[side]->track;
        if (track && s->passed[side] < track->key_count) {
            limit = snw_min(limit, track->times[s->passed[side]]);
        }
    }
    return limit;
}

static void pass_keys(const sweeper *s, double seconds, bool inclusive, size_t passed[2]) {
    for (int side = 0; side < 2; side++) {
        const sinew_track *track = s->values[side]->track;
        while (
            track && passed[side] < track->key_count &&
            (track->times[passed[side]] < seconds || (inclusive && track->times[passed[side]] == seconds))) {
            passed[side]++;
        }
    }
}

static void sweep_pieces(sweeper *s, snw_span *span, snw_bounds bounds[3]) {
    double end = next_key(s, span->end);
    make_pieces(s, s->passed, span->start, end, NULL);
    take_ends(s, 0);
    if (end == span->end) {
        take_ends(s, 1);
        add_pieces(s, (const double[]){0, 1}, bounds);
        return;
    }
    const piece first[2] = {s->pieces[0], s->pieces[1]};
    size_t last[2] = {s->passed[0], s->passed[1]};
    pass_keys(s, span->end, false, last);
    for (int side = 0; side < (s->is_same ? 1 : 2); side++) {
        note_keys(span, s->values[side]->track, s->passed[side], last[side] - s->passed[side]);
    }
    make_pieces(s, last, span->end, span->end, s->chords[0][0]);
    take_ends(s, 1);
    memcpy(s->pieces, first, sizeof first);
    const double length = span->end - span->start;
    for (double start = span->start;;) {
        add_pieces(s, (const double[]){(start - span->start) / length, (end - span->start) / length}, bounds);
        if (end == span->end) {
            return;
        }
        start = end;
        pass_keys(s, start, true, s->passed);
        end = next_key(s, span->end);
        make_pieces(s, s->passed, start, end, s->chords[0][0]);
    }
}

void snw_sweep_values(const snw_animated *first, const snw_animated *second, snw_span *span, snw_sweep *out) {
    const snw_value_kind kind = first->kind;
    memset(out->bounds, 0, sizeof out->bounds);
    if (!first->track && !second->track && kind != SNW_KIND_ROTATION) { /* Most translations and scales. */
        for (int i = 0; i < 4; i++) {
            memcpy(out->values[i / 2][i % 2], (i / 2 ? second : first)->constant, sizeof first->constant);
        }
        out->bounds[0].size = norm(kind, first->constant);
        out->bounds[1].size = norm(kind, second->constant);
        out->bounds[SNW_DIFFERENCE].size = distance(kind, first->constant, second->constant);
        return;
    }
    sweeper s;
    s.kind = kind;
    s.is_same = first->track && first->track == second->track && first->component == second->component;
    for (int side = 0; side < 2; side++) {
        s.values[side] = side ? second : first;
        s.passed[side] = snw_keys_before(s.values[side]->track, span->start, true);
    }
    sweep_pieces(&s, span, out->bounds);
    memcpy(out->values, s.chords, sizeof out->values);
    for (int i = 0; i < 3; i++) {
        out->bounds[i].change = distance(kind, s.chords[i][0], s.chords[i][1]);
        if (kind == SNW_KIND_ROTATION) {
            out->bounds[i].size = i == SNW_DIFFERENCE ? snw_min(2, out->bounds[i].size) : 1;
        }
    }
    out->bounds[1] = out->bounds[s.is_same ? 0 : 1];
}
