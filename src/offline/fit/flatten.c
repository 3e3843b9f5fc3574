/* Each curve gets a share of the tolerance, from a bound on how far its error can carry a point. Errors
 * seldom all line up, so the shares are then scaled together until the measured distance just fits. */
#include "offline/fit/flatten.h"

#include "offline/fit/fit.h"
#include "runtime/base/error.h"

enum {
    MOST_ROUNDS = 7
};

/* Bounds for one node over the whole clip. */
typedef struct snw_leverage {
    double offset, scale; /* Its largest local translation and scale. */
    double world_scale;
    double reach;          /* To the farthest point that it moves, before its own scale. */
    uint32_t own;          /* Its curves that move it. */
    uint32_t above, below; /* Those of its ancestors, and of its busiest line of descendants. */
    bool aims;             /* It turns a camera or a light. */
} leverage;

bool snw_is_curve(const sinew_rig *rig, const sinew_track *track) {
    return track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE &&
           (track->path != SINEW_PATH_PROPERTY ||
            sinew_rig_property(rig, track->index)->type != SINEW_VALUE_BOOL);
}

static double size_of(sinew_path path, const double v[3]) {
    return path == SINEW_PATH_SCALE ? fmax(fabs(v[0]), fmax(fabs(v[1]), fabs(v[2])))
                                    : snw_vec3_length(SNW_VEC3(v));
}

/* Of a translation or a scale. A cubic stays within its Bezier points. */
static double largest_value(const sinew_track *track) {
    const bool cubic = track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE;
    double largest = 0;
    for (size_t key = 0; key < track->key_count; key++) {
        const float *value = track->values + (cubic ? 9 * key + 3 : 3 * key);
        for (int side = -cubic; side <= cubic; side++) {
            const size_t neighbour = key + (size_t)side < track->key_count ? key + (size_t)side : key;
            const double third = ((double)track->times[neighbour] - track->times[key]) / 3;
            double point[3];
            for (int c = 0; c < 3; c++) {
                point[c] = value[c] + third * value[3 * side + c];
            }
            largest = fmax(largest, size_of(track->path, point));
        }
    }
    return largest;
}

static bool is_constant(const sinew_track *curve) {
    const size_t width = curve->width;
    for (size_t i = 0; i < 3 * width * curve->key_count; i++) {
        if (curve->values[i] != (i / width % 3 == 1 ? curve->values[width + i % width] : 0)) {
            return false;
        }
    }
    return true;
}

static void bound_locally(const snw_flattener *f, const uint32_t *nodes, uint32_t count) {
    const snw_body *body = f->bodies;
    for (uint32_t n = 0; n < count; n++) {
        const uint32_t i = nodes[n];
        leverage *lever = &f->levers[i];
        *lever = (leverage){0};
        lever->offset = size_of(SINEW_PATH_TRANSLATION, body->parts[i].rest + SNW_AT_TRANSLATION);
        lever->scale = size_of(SINEW_PATH_SCALE, body->parts[i].rest + SNW_AT_SCALE);
        lever->aims = body->extents[i].aims;
        for (const snw_corners *corners = body->extents[i].corners; corners; corners = corners->next) {
            for (int c = 0; c < 8; c++) {
                lever->reach = fmax(lever->reach, snw_vec3_length(SNW_VEC3(corners->points[c])));
            }
        }
    }
    for (uint32_t i = 0; f->clip && i < sinew_clip_track_count(f->clip); i++) {
        const sinew_track *track = sinew_clip_track(f->clip, i);
        if (track->path == SINEW_PATH_TRANSLATION) {
            f->levers[track->node].offset = largest_value(track);
        } else if (track->path == SINEW_PATH_SCALE) {
            f->levers[track->node].scale = largest_value(track);
        }
        if (track->path <= SINEW_PATH_SCALE && snw_is_curve(body->rig, track) && !is_constant(track)) {
            f->levers[track->node].own++;
        }
    }
}

static double scale_above(const snw_flattener *f, uint32_t node) {
    const uint32_t parent = f->bodies->parts[node].parent;
    return parent == SINEW_NONE ? 1 : f->levers[parent].world_scale;
}

/* `parts` are in the body's order, which has each node after its parent, and the properties last. */
static void bound(const snw_flattener *f, const uint32_t *parts, uint32_t count) {
    const snw_body *body = f->bodies;
    while (count && parts[count - 1] >= body->node_count) {
        count--;
    }
    bound_locally(f, parts, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t node = parts[i];
        const uint32_t parent = body->parts[node].parent;
        f->levers[node].world_scale = scale_above(f, node) * f->levers[node].scale;
        f->levers[node].above = parent == SINEW_NONE ? 0 : f->levers[parent].above + f->levers[parent].own;
    }
    for (uint32_t i = count; i-- > 0;) {
        const leverage *child = &f->levers[parts[i]];
        const uint32_t parent = body->parts[parts[i]].parent;
        if (parent != SINEW_NONE && body->parts[parent].moves) {
            leverage *lever = &f->levers[parent];
            lever->reach = fmax(lever->reach, child->offset + child->scale * child->reach);
            lever->below =
                lever->below > child->below + child->own ? lever->below : child->below + child->own;
            lever->aims = lever->aims || child->aims;
        }
    }
}

/* A target that moves no vertex may still change normals or colours, so its weight counts by its own value.
 */
static const double *weigh_morphs(const snw_flattener *f, const sinew_track *track, snw_arena *arena) {
    const snw_extent *extent = &f->bodies->extents[track->node];
    const size_t first = track->path == SINEW_PATH_ONE_WEIGHT ? track->index : 0;
    const double scale = extent->morph_scale * f->levers[extent->carrier].world_scale;
    double *weights = SNW_NEW(arena, double, track->width);
    for (size_t c = 0; weights && c < track->width; c++) {
        const double move = extent->morph_moves ? scale * extent->morph_moves[first + c] : 0;
        weights[c] = move > 0 ? move : 1;
    }
    return weights;
}

static snw_fit_goal goal_of(const snw_flattener *f, const sinew_track *track, double slack,
                            snw_arena *arena) {
    const double tolerance = f->options->tolerance;
    snw_fit_goal goal = {SNW_NORM_LARGEST, NULL, tolerance * fmin(slack, 0.99), f->options->fps};
    if (track->path == SINEW_PATH_PROPERTY) {
        const bool turns = f->bodies->parts[snw_body_part_of(f->bodies, track)].is_rotation;
        goal.norm = turns ? SNW_NORM_ANGLE : SNW_NORM_LARGEST;
        return goal;
    }
    if (track->path > SINEW_PATH_SCALE) {
        goal.norm = SNW_NORM_WEIGHTED;
        goal.weights = weigh_morphs(f, track, arena);
        return goal;
    }
    const leverage *lever = &f->levers[track->node];
    double gain = scale_above(f, track->node);
    if (track->path == SINEW_PATH_TRANSLATION) {
        goal.norm = SNW_NORM_LENGTH;
    } else if (track->path == SINEW_PATH_ROTATION) {
        goal.norm = SNW_NORM_ANGLE;
        gain = fmax(lever->world_scale * lever->reach, lever->aims);
    } else {
        gain *= lever->reach;
    }
    /* A node that moves no point may carry something once it is in use, so it keeps to its own values. */
    if (gain > 0) {
        goal.tolerance = slack * tolerance / (gain * fmax(1, lever->above + lever->own + lever->below));
    }
    return goal;
}

static sinew_status attempt(snw_flattener *f, double slack, sinew_clip **out, sinew_gap *gap) {
    snw_arena arena = snw_arena_make(&f->arena->allocator);
    arena.limit = f->arena->limit;
    const uint32_t count = sinew_clip_track_count(f->clip);
    sinew_track *tracks = SNW_NEW(&arena, sinew_track, count);
    for (uint32_t i = 0; tracks && arena.status == SINEW_OK && i < count; i++) {
        tracks[i] = *sinew_clip_track(f->clip, i);
        if (snw_is_curve(f->bodies->rig, &tracks[i])) {
            const snw_fit_goal goal = goal_of(f, &tracks[i], slack, &arena);
            snw_fit(f->clip, i, &goal, &arena, &tracks[i]);
        }
    }
    sinew_status status = snw_arena_status(&arena, f->error);
    if (status == SINEW_OK) {
        const sinew_clip_desc desc = {
            .name = sinew_clip_name(f->clip), .tracks = tracks, .track_count = count};
        status = sinew_clip_create(f->bodies->rig, &desc, out, f->error);
    }
    snw_arena_free(&arena);
    SNW_TRY(status);
    return snw_compare(&f->comparer, (const sinew_clip *const[]){f->clip, *out}, gap, f->error);
}

static uint64_t count_keys(const sinew_clip *clip) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < sinew_clip_track_count(clip); i++) {
        count += sinew_clip_track(clip, i)->key_count;
    }
    return count;
}

/* Keeps the smallest clip that fits or, while none does, the nearest. */
static sinew_status find_best(snw_flattener *f, sinew_clip **best, sinew_gap *best_gap) {
    const double tolerance = f->options->tolerance;
    double slack = 0.99;
    double fitting = 0;
    double failing = INFINITY;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        sinew_clip *clip = NULL;
        sinew_gap gap = SNW_NO_GAP;
        const sinew_status status = attempt(f, slack, &clip, &gap);
        /* Shares that add up to less than the tolerance are safe; larger ones need a whole search. */
        const bool fits = gap.distance <= tolerance && (!gap.partial || slack < 1);
        const bool better =
            status == SINEW_OK && (!*best || (fitting > 0 ? fits && count_keys(clip) < count_keys(*best)
                                                          : fits || gap.distance < 0.9 * best_gap->distance));
        sinew_clip_destroy(better ? *best : clip);
        SNW_TRY(status);
        if (better) {
            *best = clip;
            *best_gap = gap;
        }
        *(fits ? &fitting : &failing) = slack;
        const bool no_gain = !better && (fits || fitting == 0);
        if (f->options->fps > 0 || gap.partial || no_gain || failing < 1.1 * fitting) {
            break;
        }
        /* The distance grows about as the slack does. */
        slack *= fmin(16, fmax(0.25, 0.95 * tolerance / gap.distance));
        slack = fits ? fmax(slack, 1.1 * fitting) : slack;
        slack = slack > fitting && slack < failing ? slack : sqrt(fitting * failing);
    }
    return SINEW_OK;
}

sinew_status snw_flattener_init(snw_flattener *f, snw_body bodies[2], const sinew_bake_options *options,
                                snw_arena *arena, sinew_error *error) {
    *f = (snw_flattener){.bodies = bodies, .options = options, .arena = arena, .error = error};
    f->levers = SNW_NEW(arena, leverage, bodies->node_count);
    uint32_t *partners = SNW_NEW(arena, uint32_t, bodies->part_count);
    if (!partners) {
        return snw_arena_failure(arena, error);
    }
    for (uint32_t i = 0; i < bodies->part_count; i++) {
        partners[i] = i;
    }
    bound(f, bodies->order, bodies->part_count);
    return snw_comparer_init(&f->comparer, bodies, partners, arena, error);
}

sinew_status snw_flatten(snw_flattener *f, const sinew_clip *clip, sinew_clip **out, sinew_gap *gap) {
    *out = NULL;
    if (!snw_body_play(f->bodies, f->arena, clip)) {
        return snw_arena_failure(f->arena, f->error);
    }
    f->clip = clip;
    bound(f, f->bodies->moving, f->bodies->moving_count);
    const sinew_status status = find_best(f, out, gap);
    f->clip = NULL;
    bound(f, f->bodies->moving, f->bodies->moving_count);
    if (status != SINEW_OK) {
        sinew_clip_destroy(*out);
        *out = NULL;
    }
    return status;
}
