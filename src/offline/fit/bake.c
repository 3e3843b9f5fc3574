/* The curves on each path from a root to a tip share the tolerance, each by its lever, which proves the
 * result without measuring it. Errors seldom all line up, so where measuring is cheap the shares are then
 * raised together until the measured distance just fits.
 *
 * A curve with the share s takes about cost / sqrt(s) keys. The total on a path is least when shares are in
 * proportion to cost^(2/3), and a node's children count as one curve with the sum of their costs. */
#include "offline/fit/bake.h"

#include "offline/fit/fit.h"
#include "runtime/base/error.h"
#include "runtime/math/track.h"

#define SAFE_SLACK 0.99 /* The rest is for rounding. */

enum {
    MOST_ROUNDS = 7,
    MEASURING_BUDGET = 400000, /* For all of a clip's rounds. */
    WORK_PER_KEY = 16          /* About what measuring takes. */
};

typedef struct snw_node_plan {
    double own;      /* The sum of cost^(2/3) over the curves of its transform. */
    double children; /* The sum of their costs. */
    double share;    /* Of the tolerance, for it and all below it. */
    double error, morph_error;
    uint32_t morph_curves;
} node_plan;

typedef struct snw_curve_plan {
    snw_fit_goal goal;
    double lever;
    double share; /* cost^(2/3) at first. */
} curve_plan;

typedef struct attempt {
    snw_arena arena;
    sinew_clip_desc clip;
    uint64_t key_count;
    sinew_gap gap;
} attempt;

/* Whether the track gets new keys. A boolean steps whatever it declares, so it has no curve to bake. */
static bool is_curve(const snw_baker *b, const sinew_track *track) {
    if (b->reduces) {
        return track->key_count > 2;
    }
    return track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE &&
           (track->path != SINEW_PATH_PROPERTY ||
            sinew_rig_property(b->model->rig, track->index)->type != SINEW_VALUE_BOOL);
}

static node_plan *parent_plan(const snw_baker *b, uint32_t node) {
    const uint32_t parent = b->model->parents[node];
    return &b->nodes[parent != SINEW_NONE && b->levers.extents[parent].moves ? parent : b->model->node_count];
}

static double cost_of(const snw_baker *b, const sinew_track *track, const curve_plan *curve) {
    const uint32_t step = b->reduces ? 2 : 1; /* A LINEAR track bends only at its keys. */
    const snw_animated value = {.track = track, .kind = curve->goal.kind};
    double cost = 0;
    for (uint32_t key = step; key < track->key_count; key++) {
        snw_span span = {.start = track->times[key - step], .end = track->times[key]};
        snw_sweep sweep;
        snw_sweep_values(&value, &value, &span, &sweep);
        cost += sqrt(sweep.bounds[0].deviation * curve->lever / b->options.tolerance *
                     (value.kind == SNW_KIND_ROTATION ? 2 : 1));
    }
    return snw_min(1e30, cost) + 1e-3;
}

static void plan_curve(const snw_baker *b, uint32_t index, snw_arena *arena) {
    const double *levers = b->levers.of_value;
    const sinew_track *track = &b->clip->tracks[index];
    curve_plan *curve = &b->curves[index];
    uint32_t count = 0;
    const uint32_t first = snw_track_values(b->model, track, &count);
    curve->goal.kind = b->model->rest[first].kind;
    curve->lever = 1;
    if (track->path <= SINEW_PATH_SCALE) {
        curve->lever = levers[first];
        curve->share = curve->lever > 0 ? pow(cost_of(b, track, curve), 2.0 / 3) : 0;
        b->nodes[track->node].own += curve->share;
    } else if (track->path != SINEW_PATH_PROPERTY) {
        double *weights = SNW_NEW(arena, double, count);
        for (uint32_t c = 0; weights && c < count;
             c++) { /* A target that moves no vertex may change normals. */
            weights[c] = levers[first + c] > 0 ? levers[first + c] : 1;
        }
        curve->goal.weights = weights;
        b->nodes[track->node].morph_curves++;
    }
}

static void share_tolerance(const snw_baker *b, bool has_morphs) {
    const uint32_t *order = b->levers.nodes;
    node_plan *top = &b->nodes[b->model->node_count];
    for (uint32_t i = b->levers.node_count; i-- > 0;) {
        const node_plan *node = &b->nodes[order[i]];
        const double sum = node->own + pow(node->children, 2.0 / 3);
        parent_plan(b, order[i])->children += sum * sqrt(sum);
    }
    top->share = has_morphs ? 0.5 : 1;
    for (uint32_t i = 0; i < b->levers.node_count; i++) {
        const node_plan *parent = parent_plan(b, order[i]);
        const double below = pow(parent->children, 2.0 / 3);
        b->nodes[order[i]].share = parent->share * (parent->own > 0 ? below / (parent->own + below) : 1);
    }
    for (uint32_t i = 0; i < b->clip->track_count; i++) {
        const sinew_track *track = &b->clip->tracks[i];
        curve_plan *curve = &b->curves[i];
        if (curve->goal.weights) {
            curve->share = (top->children > 0 ? 0.5 : 1) / b->nodes[track->node].morph_curves;
        } else if (curve->share > 0) {
            const node_plan *node = &b->nodes[track->node];
            curve->share *= node->share / (node->own + pow(node->children, 2.0 / 3));
        }
    }
}

/* Fits each curve to `slack` times its share, and returns the bound on the distance that the levers give. */
static double fit_curves(const snw_baker *b, double slack, attempt *made) {
    sinew_track *tracks = SNW_COPY(&made->arena, sinew_track, b->clip->tracks, b->clip->track_count);
    made->clip = (sinew_clip_desc){.tracks = tracks, .track_count = b->clip->track_count};
    for (uint32_t i = 0; i < b->levers.node_count; i++) {
        b->nodes[b->levers.nodes[i]].error = b->nodes[b->levers.nodes[i]].morph_error = 0;
    }
    double worst[3] = {0, 0, 0}; /* Of transforms, weights and properties. */
    for (uint32_t i = 0; made->arena.status == SINEW_OK && i < b->clip->track_count; i++) {
        const sinew_track *track = &b->clip->tracks[i];
        curve_plan *curve = &b->curves[i];
        if (!is_curve(b, track)) {
            continue;
        }
        /* A node that moves no point may carry something once it is in use, so it keeps to its own values. */
        curve->goal.tolerance = b->options.tolerance * (curve->share > 0 ? slack * curve->share / curve->lever
                                                                         : snw_min(slack, SAFE_SLACK));
        const double error =
            (b->reduces ? snw_reduce : snw_fit)(track, &curve->goal, &made->arena, &tracks[i]);
        made->key_count += tracks[i].key_count;
        if (track->path == SINEW_PATH_PROPERTY) {
            worst[2] = snw_max(worst[2], error);
        } else if (track->path > SINEW_PATH_SCALE) {
            worst[1] = snw_max(worst[1], b->nodes[track->node].morph_error += error);
        } else if (curve->lever > 0) {
            b->nodes[track->node].error += curve->lever * error;
        }
    }
    for (uint32_t i = 0; i < b->levers.node_count; i++) {
        const uint32_t node = b->levers.nodes[i];
        worst[0] = snw_max(worst[0], b->nodes[node].error += parent_plan(b, node)->error);
    }
    return snw_max(worst[0] + worst[1], worst[2]);
}

/* Keeps the attempt with the fewest keys that fits or, while none does, the nearest. */
static sinew_status find_best(const snw_baker *b, attempt *best, sinew_error *error) {
    uint64_t budget = MEASURING_BUDGET;
    double slack = SAFE_SLACK;
    double fitting = 0;
    double failing = INFINITY;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        attempt made = {.arena = snw_arena_make(&best->arena.allocator)};
        made.arena.limit = best->arena.limit;
        const double proved = fit_curves(b, slack, &made);
        const bool is_cheap = WORK_PER_KEY * made.key_count < budget;
        budget = is_cheap ? budget : MEASURING_BUDGET / 16;
        const snw_measure_options options = {.tolerance = b->options.tolerance,
                                             .angle = true,
                                             .budget =
                                                 round || proved <= b->options.tolerance ? &budget : NULL};
        sinew_status status = snw_arena_status(&made.arena, error);
        status = status == SINEW_OK
                     ? snw_measure(b->comparison, b->clip, &made.clip, &options, &made.gap, error)
                     : status;
        made.gap.bound = snw_max(made.gap.distance, snw_min(made.gap.bound, proved));
        const sinew_gap gap = made.gap;
        const bool fits = gap.bound <= b->options.tolerance;
        const bool better = !round || (fitting > 0 ? fits && !gap.partial && made.key_count < best->key_count
                                                   : fits || gap.bound < 0.9 * best->gap.bound);
        snw_arena_free(better ? &best->arena : &made.arena);
        if (better) {
            *best = made;
        }
        SNW_TRY(status);
        *(fits ? &fitting : &failing) = slack;
        if (b->options.fps > 0 || !is_cheap || gap.partial || (!better && (fits || fitting == 0)) ||
            failing < 1.1 * fitting) {
            break;
        }
        /* The distance grows about as the slack does. */
        slack *= fmin(16, fmax(0.25, 0.95 * b->options.tolerance / gap.distance));
        slack = fits ? fmax(slack, 1.1 * fitting) : slack;
        slack = slack > fitting && slack < failing ? slack : sqrt(fitting * failing);
    }
    return SINEW_OK;
}

static sinew_status plan(snw_baker *b, snw_arena *arena, sinew_error *error) {
    b->curves = SNW_NEW(arena, curve_plan, b->clip->track_count);
    if (!b->curves) {
        return snw_arena_failure(arena, error);
    }
    snw_levers_find(&b->levers, b->clip);
    b->nodes[b->model->node_count] = (node_plan){0};
    for (uint32_t i = 0; i < b->levers.node_count; i++) {
        b->nodes[b->levers.nodes[i]] = (node_plan){0};
    }
    bool has_morphs = false;
    for (uint32_t i = 0; i < b->clip->track_count; i++) {
        if (is_curve(b, &b->clip->tracks[i])) {
            plan_curve(b, i, arena);
            b->curves[i].goal.fps = b->options.fps;
            has_morphs = has_morphs || b->curves[i].goal.weights;
        }
    }
    share_tolerance(b, has_morphs);
    return snw_arena_status(arena, error);
}

sinew_status snw_baker_init(snw_baker *b, const snw_model *model, sinew_bake_options options,
                            snw_arena *arena, sinew_error *error) {
    *b = (snw_baker){.arena = arena, .model = model, .options = options};
    b->nodes = SNW_NEW(arena, node_plan, (size_t)model->node_count + 1);
    return snw_levers_init(&b->levers, model, arena)
               ? snw_comparison_create(model, model, NULL, arena, &b->comparison, error)
               : snw_arena_failure(arena, error);
}

sinew_status snw_bake_tracks(snw_baker *b, const sinew_clip_desc *clip, sinew_clip_desc *out, sinew_gap *gap,
                             sinew_error *error) {
    snw_arena *arena = b->arena;
    b->clip = clip;
    snw_arena scratch = snw_arena_make(&arena->allocator);
    scratch.limit = arena->limit;
    attempt best = {.arena = scratch};
    sinew_status status = plan(b, &scratch, error);
    status = status == SINEW_OK ? find_best(b, &best, error) : status;
    sinew_track *tracks =
        status == SINEW_OK ? SNW_COPY(arena, sinew_track, best.clip.tracks, clip->track_count) : NULL;
    for (uint32_t i = 0; tracks && i < clip->track_count; i++) {
        if (b->reduces && tracks[i].key_count == clip->tracks[i].key_count) {
            tracks[i] = clip->tracks[i];
        } else if (is_curve(b, &clip->tracks[i])) {
            tracks[i].times = SNW_COPY(arena, float, tracks[i].times, tracks[i].key_count);
            tracks[i].values = SNW_COPY(arena, float, tracks[i].values, snw_track_float_count(&tracks[i]));
        }
    }
    *out = *clip;
    out->tracks = tracks;
    *gap = best.gap;
    snw_arena_free(&best.arena);
    snw_arena_free(&scratch);
    return status == SINEW_OK ? snw_arena_status(arena, error) : status;
}
