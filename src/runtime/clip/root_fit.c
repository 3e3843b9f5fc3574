/* Fits a root curve: a cubic between each two keys, halved until it is within the tolerance. */
#include "runtime/base/error.h"
#include "runtime/base/sort.h"
#include "runtime/base/values.h"
#include "runtime/clip/root_motion.h"
#include "runtime/clip/track.h"

/* Of a rotation's components, and of a translation as a share of its size where that is over 1. */
#define TOLERANCE 2e-6

/* A smaller yaw, as the y of its quaternion, is a float's rounding of none. */
#define LEAST_YAW 1e-7

enum {
    MOST_HALVINGS = 12,  /* A node that turns upside down has no yaw there, which no cubic can fit. */
    PIECES_PER_KEY = 32, /* On average, so that a wild clip takes bounded memory. */
    SPARE_PIECES = 1024,
    MOST_WORK = 1 << 26 /* Keys times links. */
};

typedef struct fitter {
    const snw_chain *chain;
    uint32_t axes;
    snw_affine first; /* The node's matrix at the start. */
    snw_arena *temporary;
    snw_root_piece *pieces;
    float *starts; /* Of each. */
    size_t count, capacity, starts_capacity, budget;
    bool moves, turns;
} fitter;

/* The twist about Y of the rotation that takes the node's axes at the start to those in `now`. */
static snw_rigid yaw_of(const fitter *fit, const snw_affine *now) {
    double sine = 0;
    double cosine = 0;
    for (int c = 0; c < 3 && (fit->axes & SINEW_ROOT_YAW); c++) {
        const snw_vec3 from = snw_vec3_normalise(snw_affine_column(&fit->first, c));
        const snw_vec3 to = snw_vec3_normalise(snw_affine_column(now, c));
        sine += to.x * from.z - to.z * from.x;
        cosine += to.x * from.x + to.z * from.z;
    }
    const double length = sqrt(sine * sine + cosine * cosine);
    const snw_vec3 half = snw_vec3_normalise(cosine >= 0 ? (snw_vec3){sine, length + cosine, 0}
                                                         : (snw_vec3){length - cosine, sine, 0});
    return snw_vec3_is_zero(half) || fabs(half.x) < LEAST_YAW ? SNW_RIGID_IDENTITY
                                                              : (snw_rigid){.y = half.x, .w = half.y};
}

static void measure(const fitter *fit, double seconds, double values[SNW_ROOT_CHANNELS]) {
    snw_affine parent;
    const snw_affine now = snw_chain_matrix(fit->chain, seconds, &parent);
    const snw_vec3 from = snw_affine_column(&fit->first, 3);
    const snw_vec3 at = snw_affine_column(&now, 3);
    const snw_vec3 taken = {fit->axes & SINEW_ROOT_X ? at.x : from.x,
                            fit->axes & SINEW_ROOT_Y ? at.y : from.y,
                            fit->axes & SINEW_ROOT_Z ? at.z : from.z};
    const snw_rigid yaw = yaw_of(fit, &now);
    snw_vec3_store(snw_vec3_sub(taken, snw_rotate_about_y(yaw.y, yaw.w, from)), values + SNW_ROOT_MOVE);
    values[SNW_ROOT_YAW] = yaw.y;
    values[SNW_ROOT_YAW + 1] = yaw.w;

    double *rotation = values + SNW_ROOT_ROTATION;
    snw_chain_sample(fit->chain, 0, SINEW_PATH_TRANSLATION, seconds, values + SNW_ROOT_TRANSLATION);
    snw_chain_sample(fit->chain, 0, SINEW_PATH_ROTATION, seconds, rotation);
    const double determinant = snw_affine_determinant(&parent);
    if (isnormal(determinant)) { /* Under a singular parent nothing can be moved back. */
        const snw_vec3 left = snw_vec3_add(from, snw_rotate_about_y(-yaw.y, yaw.w, snw_vec3_sub(at, taken)));
        snw_vec3_store(snw_affine_inverse_point(&parent, left), values + SNW_ROOT_TRANSLATION);
        /* In a mirrored parent the rotation goes the other way. */
        const snw_vec3 axis =
            snw_vec3_scale(snw_vec3_normalise(snw_affine_inverse_direction(&parent, (snw_vec3){0, 1, 0})),
                           determinant < 0 ? yaw.y : -yaw.y);
        snw_quat_store(snw_quat_product((snw_quat){axis.x, axis.y, axis.z, yaw.w}, SNW_QUAT(rotation)),
                       rotation);
    }
}

/* Negates a quaternion, or its y and w alone, if that brings it nearer to `near`. */
static void align(double *q, const double *near, size_t count) {
    double dot = 0;
    for (size_t c = 0; c < count; c++) {
        dot += q[c] * near[c];
    }
    for (size_t c = 0; dot < 0 && c < count; c++) {
        q[c] = -q[c];
    }
}

/* The cubic through four of seven even samples from `start` to `last`. True if it is near enough to the other
 * three. A time is rounded to a float to find its key, so `last` is the float before the piece's end. */
static bool fit_piece(fitter *fit, double start, double last, snw_root_piece *piece) {
    double samples[7][SNW_ROOT_CHANNELS];
    for (int i = 0; i < 7; i++) {
        measure(fit, i == 6 ? last : start + (last - start) * i / 6, samples[i]);
        align(samples[i] + SNW_ROOT_ROTATION, samples[i - (i > 0)] + SNW_ROOT_ROTATION, 4);
        align(samples[i] + SNW_ROOT_YAW, samples[i - (i > 0)] + SNW_ROOT_YAW, 2);
        fit->turns |= samples[i][SNW_ROOT_YAW] != 0;
        fit->moves |= fit->turns || !snw_vec3_is_zero(SNW_VEC3(samples[i] + SNW_ROOT_MOVE));
    }
    for (size_t c = 0; c < 3; c++) {
        piece->origin[c] = (float)snw_within_floats(samples[0][SNW_ROOT_MOVE + c]);
    }
    piece->per_second = last - start > 1e-30 ? (float)(1 / (last - start)) : 0;
    bool fits = true;
    for (size_t c = 0; c < SNW_ROOT_CHANNELS; c++) {
        const double first = samples[0][c];
        const double a = samples[2][c] - first, b = samples[4][c] - first, d = samples[6][c] - first;
        const bool has_origin = c < SNW_ROOT_TRANSLATION;
        const double terms[4] = {has_origin ? first - piece->origin[c] : first, 9 * a - 4.5 * b + d,
                                 -22.5 * a + 18 * b - 4.5 * d, 13.5 * (a - b) + 4.5 * d};
        const double size = fmax(
            1, has_origin ? fmax(fabs(d), snw_vec3_length(snw_affine_column(&fit->first, 3))) : fabs(first));
        for (int i = 1; i < 7; i += 2) {
            const double u = i / 6.0;
            fits &= !(fabs(first + u * (terms[1] + u * (terms[2] + u * terms[3])) - samples[i][c]) >
                      TOLERANCE * size);
        }
        for (size_t power = 0; power < 4; power++) {
            piece->terms[c / 4][power][c % 4] =
                (float)snw_within_floats(4 * terms[power]) / 4; /* So that their sum is finite. */
        }
    }
    return fits;
}

/* A node that holds still takes one piece, however many keys say so. */
static bool holds_on(const snw_root_piece *previous, const snw_root_piece *piece) {
    bool holds = snw_vec3_is_zero(snw_vec3_sub(SNW_VEC3(previous->origin), SNW_VEC3(piece->origin)));
    for (size_t i = 0; holds && i < 4 * (size_t)SNW_ROOT_CHANNELS; i++) {
        const size_t power = i / 4 % 4;
        const float term = piece->terms[i / 16][power][i % 4];
        holds = term == previous->terms[i / 16][power][i % 4] && (power == 0 || term == 0);
    }
    return holds;
}

static bool add_piece(fitter *fit, float start, const snw_root_piece *piece) {
    if (fit->count && holds_on(&fit->pieces[fit->count - 1], piece)) {
        fit->pieces[fit->count - 1].per_second = 0;
        return true;
    }
    fit->pieces = snw_arena_grow(fit->temporary, fit->pieces, fit->count, &fit->capacity, sizeof *piece);
    fit->starts =
        snw_arena_grow(fit->temporary, fit->starts, fit->count, &fit->starts_capacity, sizeof start);
    if (!fit->pieces || !fit->starts) {
        return false;
    }
    fit->starts[fit->count] = start;
    fit->pieces[fit->count++] = *piece;
    return true;
}

static bool build_timeline(const fitter *fit, snw_arena *arena, snw_timeline *timeline) {
    float *times = SNW_NEW(arena, float, fit->count + 3);
    for (size_t i = 0; times && i <= fit->count; i++) {
        times[i] = i < fit->count ? fit->starts[i] : INFINITY;
    }
    return times && snw_timeline_build(timeline, times, (uint32_t)fit->count, arena);
}

static bool fit_span(fitter *fit, float start, float end) {
    float ends[MOST_HALVINGS + 1] = {end};
    for (size_t depth = 1; depth;) {
        const float until = ends[depth - 1];
        const float middle = start / 2 + until / 2;
        snw_root_piece piece;
        const bool fits = fit_piece(fit, start, nextafterf(until, start), &piece);
        if (!fits && depth <= MOST_HALVINGS && fit->count < fit->budget && start < middle && middle < until) {
            ends[depth++] = middle;
        } else if (add_piece(fit, start, &piece)) {
            start = until;
            depth--;
        } else {
            return false;
        }
    }
    return true;
}

/* The range's ends and the chain's key times between them, each once. */
static float *list_times(const snw_chain *chain, float start, float end, snw_arena *temporary,
                         size_t *count) {
    size_t most = 2;
    for (size_t i = 0; i < 3 * chain->length; i++) {
        most += chain->links[i / 3].tracks[i % 3] ? chain->links[i / 3].tracks[i % 3]->key_count : 0;
    }
    float *times = SNW_NEW(temporary, float, most);
    size_t listed = 0;
    for (size_t i = 0; times && i < 3 * chain->length; i++) {
        const sinew_track *track = chain->links[i / 3].tracks[i % 3];
        for (size_t key = 0; track && key < track->key_count; key++) {
            times[listed] = track->times[key];
            listed += track->times[key] > start && track->times[key] < end;
        }
    }
    if (times) {
        times[listed++] = start;
        times[listed++] = end;
        times = snw_sort_times(times, listed, temporary) ? times : NULL;
    }
    *count = 0;
    for (size_t i = 0; times && i < listed; i++) {
        times[*count] = times[i];
        *count += !i || times[i] != times[*count - 1];
    }
    return times;
}

sinew_status snw_root_curve_fit(const snw_chain *chain, uint32_t axes, double start, double duration,
                                snw_arena *arena, snw_arena *temporary, const snw_root_curve **out,
                                sinew_error *error) {
    *out = NULL;
    if (!chain->length) {
        return SINEW_OK;
    }
    size_t count = 0;
    const float *times = list_times(chain, (float)start, (float)(start + duration), temporary, &count);
    if (!times) {
        return snw_arena_failure(temporary, error);
    }
    if ((uint64_t)count * chain->length > MOST_WORK) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT,
                        "the root motion's node is under too many animated nodes with keys of their own");
    }
    snw_affine parent;
    fitter fit = {.chain = chain,
                  .axes = axes ? axes : SINEW_ROOT_X | SINEW_ROOT_Z | SINEW_ROOT_YAW,
                  .first = snw_chain_matrix(chain, start, &parent),
                  .temporary = temporary,
                  .budget = SPARE_PIECES + count * PIECES_PER_KEY};
    bool is_fitted = true;
    for (size_t i = 1; is_fitted && i < count; i++) {
        is_fitted = fit_span(&fit, times[i - 1], times[i]);
    }
    snw_root_piece last;
    fit_piece(&fit, start + duration, start + duration, &last);
    if (!is_fitted || !add_piece(&fit, (float)(start + duration), &last)) {
        return snw_arena_failure(temporary, error);
    }
    double end[SNW_ROOT_CHANNELS];
    measure(&fit, start + duration, end);
    const uint32_t node = chain->links[0].node;
    snw_root_curve curve = {
        .pieces = SNW_COPY(arena, snw_root_piece, fit.pieces, fit.count),
        .start = start,
        .translation =
            snw_track_location(chain->rig, &(sinew_track){.path = SINEW_PATH_TRANSLATION, .node = node})
                .offset,
        .rotation =
            snw_track_location(chain->rig, &(sinew_track){.path = SINEW_PATH_ROTATION, .node = node}).offset,
        .moves = fit.moves,
        .turns = fit.turns,
        .is_carried = chain->length > 1,
        .loop = {SNW_VEC3(end + SNW_ROOT_MOVE), end[SNW_ROOT_YAW], end[SNW_ROOT_YAW + 1]}};
    *out = build_timeline(&fit, arena, &curve.timeline) ? SNW_COPY(arena, snw_root_curve, &curve, 1) : NULL;
    return snw_arena_status(arena, error);
}
