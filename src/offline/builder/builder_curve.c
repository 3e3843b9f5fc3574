/* Converts a curve into one track: cuts it at its corners, and fits keys to each piece. */
#include "offline/builder/builder.h"
#include "offline/curve/corners.h"
#include "runtime/base/error.h"
#include "runtime/base/sort.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define SIGN_BIT ((uint64_t)1 << 63)

typedef struct corners {
    snw_arena *arena;
    double from, to;
    uint64_t *times; /* As sort keys. */
    size_t count, capacity;
} corners;

/* Doubles in their order, as unsigned numbers. */
static uint64_t key_of(double seconds) {
    uint64_t bits;
    memcpy(&bits, &seconds, sizeof bits);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

static double time_of(uint64_t key) {
    const uint64_t bits = key & SIGN_BIT ? key ^ SIGN_BIT : ~key;
    double seconds;
    memcpy(&seconds, &bits, sizeof seconds);
    return seconds;
}

static bool add_corner(void *user, double seconds) {
    corners *found = user;
    found->times = snw_arena_grow(found->arena, found->times, found->count, &found->capacity, sizeof seconds);
    if (found->times) {
        found->times[found->count++] = key_of(fmax(found->from, fmin(found->to, seconds)));
    }
    return found->times && found->count < SNW_MOST_FITTED_KEYS;
}

typedef struct curve_source {
    const sinew_curve *curve;
    sinew_color_space color_space; /* The target's. */
} curve_source;

static void sample_curve(const void *source, double seconds, double *value) {
    const curve_source *from = source;
    const sinew_curve_type *type = &sinew_curve_describe(from->curve)->type;
    sinew_curve_sample_clamped(from->curve, seconds, value);
    if (type->kind == SINEW_CURVE_COLOR) {
        sinew_color_convert(value, type->space, from->color_space, value);
    }
}

sinew_status snw_draft_from_curve(snw_draft *draft, const sinew_curve *curve, const double *span,
                                  sinew_error *error) {
    SNW_REQUIRE(curve, error);
    const sinew_curve_info *info = sinew_curve_describe(curve);
    if (info->type.kind == SINEW_CURVE_COLOR && (!draft->is_property || draft->type != SINEW_VALUE_FLOAT)) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID,
                        "the curve gives colours in %s, and the target is not a colour",
                        sinew_color_space_name(info->type.space));
    }
    if (info->type.width != draft->width && !(info->type.kind == SINEW_CURVE_COLOR && draft->width == 3)) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID,
                        "the curve's values have %u numbers, and the target's have %zu", info->type.width,
                        draft->width);
    }
    /* A clip starts at 0, so what a domain has before that is never played. */
    corners found = {.arena = draft->arena,
                     .from = span ? span[0] : fmax(0, info->start),
                     .to = span ? span[1] : info->end};
    if (!(found.from >= -FLT_MAX && found.from < found.to && found.to <= FLT_MAX)) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID,
                        "the curve needs a span that is finite and not empty, but has %g s to %g s",
                        found.from, found.to);
    }
    if (!add_corner(&found, found.from) || !add_corner(&found, found.to) ||
        !add_corner(&found, info->start) || !add_corner(&found, info->end) ||
        !snw_curve_visit_corners(curve, found.from, found.to, add_corner, &found)) {
        SNW_TRY(snw_arena_status(draft->arena, error));
        return SNW_FAIL(error, SINEW_ERROR_LIMIT, "the curve has more than %u corners", SNW_MOST_FITTED_KEYS);
    }
    snw_sort(found.times, found.count);
    draft->interpolation =
        draft->type == SINEW_VALUE_BOOL ? SINEW_INTERPOLATION_STEP : SINEW_INTERPOLATION_CUBICSPLINE;
    const curve_source source = {curve, draft->color_space};
    for (size_t i = 0; i + 1 < found.count; i++) {
        const snw_piece piece = {sample_curve, &source, time_of(found.times[i]), time_of(found.times[i + 1])};
        if ((float)piece.from < (float)piece.to) {
            SNW_TRY(snw_draft_fit(draft, &piece, error));
        }
    }
    /* The very end may be a jump, whose value the clip then holds. */
    return snw_draft_fit(draft, &(snw_piece){sample_curve, &source, found.to, found.to}, error);
}
