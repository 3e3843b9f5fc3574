/* Branch and bound over time. A span is split for the probes whose bound there is above the farthest distance
 * seen, and for those alone, so unrelated nodes do not multiply each other's keys. A probe that no track
 * moves costs a clip nothing. */
#include "offline/measure/comparison.h"

#include "runtime/base/error.h"
#include "runtime/base/sort.h"
#include "runtime/base/values.h"

/* The bound is narrowed to within this fraction of the distance, or of the tolerance if that is larger. */
#define PRECISION 1e-3

/* A span that is shorter than this fraction of its time is a single instant. */
#define INSTANT 0x1p-44

enum {
    LEAST_BUDGET = 1 << 22,
    BUDGET_PER_ITEM = 256, /* For each key and each probe. */
    VERDICT_BUDGETS = 8,   /* A verdict is worth more work than another digit. */
    POLISHING_STEPS = 22
};

typedef struct snw_pending_span {
    double start, end;
    size_t list, count;         /* Its probes, in the comparison's `lists`. */
    const sinew_track *densest; /* It is split unread while this has more than `most_keys` inside it. */
    size_t most_keys;
} pending_span;

typedef struct peak {
    double value, seconds;
    double span_length; /* Of the span that found it. */
    const snw_probe *probe;
} peak;

typedef struct search {
    snw_comparison *comparison;
    const snw_measure_options *options;
    peak peaks[2];                           /* Of the distance, and of the angle. */
    double bound;                            /* On the distance, in the spans that are finished. */
    uint64_t precision_limit, verdict_limit; /* On the comparison's work. */
    size_t pending_count;
} search;

static void begin_span(snw_comparison *c, double start, double end) {
    c->span = (snw_span){.start = start, .end = end};
    c->span_number++;
}

/* Returns the probe's bound on the current span. A transform that has overflowed is infinitely far. */
static double read_probe(search *s, const snw_probe *probe) {
    const snw_span *span = &s->comparison->span;
    const snw_reading reading = snw_read_probe(s->comparison, probe);
    peak *best = &s->peaks[probe->kind == SNW_PROBE_ANGLE];
    for (int end = 0; end < 2; end++) {
        const double value = isnan(reading.ends[end]) ? INFINITY : reading.ends[end];
        if (value > best->value * (1 + 1e-13)) { /* Rounding must not choose among equals. */
            *best = (peak){value, end ? span->end : span->start, span->end - span->start, probe};
        }
    }
    if (span->end - span->start <= INSTANT * span->end) {
        return 0;
    }
    return isnan(reading.bound) ? INFINITY : reading.bound;
}

static double precise_enough(const search *s, double value) {
    return value + PRECISION * snw_max(value, snw_min(s->options->tolerance, SINEW_DEFAULT_TOLERANCE));
}

/* A probe is finished on a span where its bound is at most this. */
static double threshold(const search *s, bool is_angle) {
    const uint64_t work = s->comparison->work;
    const double value = s->peaks[is_angle].value;
    const bool narrows = !s->options->only_verdict && work < s->precision_limit;
    const bool decides = !is_angle && value <= s->options->tolerance && work < s->verdict_limit;
    return snw_min(narrows ? precise_enough(s, value) : INFINITY, decides ? s->options->tolerance : INFINITY);
}

static void set_listed(snw_comparison *c, size_t at, uint32_t probe) {
    uint32_t *lists = snw_arena_grow(c->arena, c->lists, at, &c->list_capacity, sizeof *lists);
    if (lists) {
        c->lists = lists;
        lists[at] = probe;
    }
}

static void push(search *s, pending_span span) {
    snw_comparison *c = s->comparison;
    pending_span *pending =
        snw_arena_grow(c->arena, c->pending, s->pending_count, &c->pending_capacity, sizeof span);
    if (pending) {
        c->pending = pending;
        pending[s->pending_count++] = span;
    }
}

/* The half that is nearer the peak comes first, as it is the likelier to raise it. */
static void split(search *s, pending_span span, double cut) {
    pending_span halves[2] = {span, span};
    halves[0].end = halves[1].start = cut;
    const bool later_first = s->peaks[0].seconds > cut;
    push(s, halves[!later_first]);
    push(s, halves[later_first]);
}

static void search_span(search *s, pending_span span) {
    snw_comparison *c = s->comparison;
    const size_t first = snw_keys_before(span.densest, span.start, true);
    const size_t last = snw_keys_before(span.densest, span.end, false);
    if (span.densest && last > first + span.most_keys && threshold(s, false) < INFINITY) {
        split(s, span, span.densest->times[first + (last - first) / 2]);
        return;
    }
    const uint64_t work_before = c->work;
    const size_t list = span.list + span.count;
    size_t count = 0;
    begin_span(c, span.start, span.end);
    for (size_t i = span.list; i < list; i++) {
        const snw_probe *probe = &c->probes[c->lists[i]];
        const bool is_angle = probe->kind == SNW_PROBE_ANGLE;
        const double bound = read_probe(s, probe);
        if (bound > threshold(s, is_angle)) {
            set_listed(c, list + count++, c->lists[i]);
        } else if (!is_angle) {
            s->bound = snw_max(s->bound, bound);
        }
    }
    const snw_span *read = &c->span;
    if (count) {
        /* Reading every half would read each key once for each level. So go straight to spans whose keys cost
         * about what their nodes do. */
        const size_t share =
            read->key_count ? (size_t)(read->densest_key_count * (c->work - work_before) / read->key_count)
                            : 0;
        split(s, (pending_span){span.start, span.end, list, count, read->densest, 1 + share},
              read->key_count ? read->middle_key : (span.start + span.end) / 2);
    }
    c->work += 1 + read->key_count / 4;
}

/* The bound leaves the last digits of a peak open, so this climbs to its top. */
static void polish(search *s, peak *best, double last) {
    double step = best->span_length;
    for (int i = 0; best->probe && step > 0 && i < POLISHING_STEPS; i++) {
        step /= 2;
        for (int direction = -1; direction <= 1; direction += 2) {
            const double seconds = snw_min(last, snw_max(0, best->seconds + direction * step));
            begin_span(s->comparison, seconds, seconds);
            read_probe(s, best->probe);
        }
    }
}

static void mark_moving(snw_comparison *c, int side, uint32_t target) {
    snw_target_state *state = target == SINEW_NONE ? NULL : &c->sides[side].targets[target];
    if (state && !state->moves) {
        state->moves = true;
        state->local.span = state->world.span = state->weights_span = 0;
        c->moving[c->moving_count++] = 2 * (uint64_t)target + (uint64_t)side;
    }
}

static void rest_target(const snw_side *side, uint32_t target) {
    const snw_model *model = side->model;
    snw_model_rest(model, target, side->values);
    side->targets[target].moves = false;
    side->targets[target].matrix =
        target < model->node_count ? sinew_rig_node(model->rig, target)->matrix : NULL;
}

static bool have_same_keys(const sinew_track *a, const sinew_track *b) {
    const size_t floats =
        (size_t)a->key_count * a->width * (a->interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1);
    return a->interpolation == b->interpolation && a->key_count == b->key_count && a->width == b->width &&
           memcmp(a->times, b->times, a->key_count * sizeof(float)) == 0 &&
           memcmp(a->values, b->values, floats * sizeof(float)) == 0;
}

/* Gives a target of the second side its partner's tracks where the keys are the same, so their difference is
 * 0. */
static void share_tracks(const snw_comparison *c, uint32_t target, uint32_t partner) {
    const snw_animated *first = c->sides[0].values + c->sides[0].model->first_value[partner];
    snw_animated *second = c->sides[1].values + c->sides[1].model->first_value[target];
    const sinew_track *compared[2] = {NULL, NULL};
    bool same = false;
    for (uint32_t i = 0;
         i < snw_value_count(c->sides[1].model, target) && i < snw_value_count(c->sides[0].model, partner);
         i++) {
        if (first[i].track && second[i].track) {
            same = first[i].track == compared[0] && second[i].track == compared[1]
                       ? same
                       : have_same_keys(first[i].track, second[i].track);
            compared[0] = first[i].track;
            compared[1] = second[i].track;
            second[i].track = same ? first[i].track : second[i].track;
        }
    }
}

/* Lists the probes that the tracks move, and of the others the farthest. Returns their number. */
static size_t list_probes(snw_comparison *c, bool angles) {
    size_t count = 0;
    c->clip_number++;
    for (size_t i = 0; i < c->moving_count; i++) {
        const int side = (int)(c->moving[i] & 1);
        const uint32_t target = (uint32_t)(c->moving[i] / 2);
        const snw_model *model = c->sides[side].model;
        const snw_target_state *state = &c->sides[side].targets[target];
        mark_moving(c, !side, state->partner);
        for (uint32_t child = target < model->node_count ? model->first_child[target] : SINEW_NONE;
             child != SINEW_NONE; child = model->next_sibling[child]) {
            mark_moving(c, side, child);
        }
        if (side && state->partner != SINEW_NONE) {
            share_tracks(c, target, state->partner);
        }
        for (const snw_probe_link *link = state->probes; link; link = link->next) {
            snw_probe *probe = &c->probes[link->probe];
            if (probe->listed_for != c->clip_number && (angles || probe->kind != SNW_PROBE_ANGLE)) {
                probe->listed_for = c->clip_number;
                set_listed(c, count++, link->probe);
            }
        }
    }
    for (int is_angle = 0; is_angle <= angles; is_angle++) {
        const uint64_t *ranked = c->by_rest_gap[is_angle];
        while (*ranked != UINT64_MAX && c->probes[(uint32_t)*ranked].listed_for == c->clip_number) {
            ranked++;
        }
        if (*ranked != UINT64_MAX) {
            set_listed(c, count++, (uint32_t)*ranked);
        }
    }
    return count;
}

/* Returns the time of the last key, and adds to the count of keys. */
static double play(snw_comparison *c, int side, const sinew_clip_desc *clip, uint64_t *key_count) {
    const snw_side *s = &c->sides[side];
    double last = 0;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const sinew_track *track = &clip->tracks[i];
        snw_model_drive(s->model, track, s->values);
        mark_moving(c, side, snw_track_target(s->model, track));
        if (track->path <= SINEW_PATH_SCALE) {
            s->targets[track->node].matrix = NULL;
        }
        last = snw_max(last, track->times[track->key_count - 1]);
        *key_count += (uint64_t)track->key_count * (1 + track->width / 16);
    }
    return last;
}

static void stop_playing(snw_comparison *c) {
    while (c->moving_count) {
        const uint64_t target = c->moving[--c->moving_count];
        rest_target(&c->sides[target & 1], (uint32_t)(target / 2));
    }
}

static sinew_gap gap_of(const search *s) {
    const snw_model *model = s->comparison->sides[0].model;
    const peak *best = &s->peaks[0];
    sinew_gap gap = {.distance = best->value,
                     .bound = snw_max(s->bound, best->value),
                     .angle = s->peaks[1].value,
                     .seconds = best->seconds,
                     .animation = SINEW_NONE,
                     .node = best->probe ? best->probe->target : SINEW_NONE};
    gap.partial = gap.bound > precise_enough(s, gap.distance);
    if (best->probe && best->probe->kind == SNW_PROBE_VALUE) {
        const sinew_property *property = sinew_rig_property(model->rig, gap.node - model->node_count);
        gap.node = property->node;
        gap.property = property->path;
    }
    return gap;
}

sinew_status snw_measure(snw_comparison *c, const sinew_clip_desc *first, const sinew_clip_desc *second,
                         const snw_measure_options *options, sinew_gap *gap, sinew_error *error) {
    uint64_t items = 0;
    const double first_end = play(c, 0, first, &items);
    const double last = snw_max(first_end, play(c, 1, second, &items));
    const size_t count = list_probes(c, options->angle);
    const uint64_t budget = options->budget ? *options->budget
                                            : (options->may_give_up ? LEAST_BUDGET / 128 : LEAST_BUDGET) +
                                                  BUDGET_PER_ITEM * (items + count);
    search s = {.comparison = c,
                .options = options,
                .precision_limit = budget,
                .verdict_limit = options->budget ? budget : VERDICT_BUDGETS * budget};
    c->work = 0;
    push(&s, (pending_span){.start = last, .end = last, .count = count});
    push(&s, (pending_span){.end = last, .count = count});
    while (s.pending_count && c->arena->status == SINEW_OK) {
        search_span(&s, c->pending[--s.pending_count]);
    }
    for (int i = 0; i < 2 && !options->only_verdict; i++) {
        polish(&s, &s.peaks[i], last);
    }
    stop_playing(c);
    if (options->budget) {
        *options->budget -= c->work < budget ? c->work : budget;
    }
    *gap = gap_of(&s);
    return snw_arena_status(c->arena, error);
}

uint64_t snw_last_measure_work(const snw_comparison *c) {
    return c->work;
}

sinew_status snw_sample_distance(snw_comparison *c, const sinew_clip_desc *first,
                                 const sinew_clip_desc *second, double end, uint32_t steps, float *distances,
                                 sinew_error *error) {
    uint64_t key_count = 0;
    play(c, 0, first, &key_count);
    play(c, 1, second, &key_count);
    const size_t count = list_probes(c, false);
    for (uint32_t step = 0; step <= steps && c->arena->status == SINEW_OK; step++) {
        search s = {.comparison = c};
        begin_span(c, end * step / steps, end * step / steps);
        for (size_t i = 0; i < count; i++) {
            read_probe(&s, &c->probes[c->lists[i]]);
        }
        distances[step] = (float)snw_within_floats(s.peaks[0].value);
    }
    stop_playing(c);
    return snw_arena_status(c->arena, error);
}

static void init_side(snw_side *side, const snw_model *model, snw_arena *arena) {
    side->model = model;
    side->values = SNW_NEW(arena, snw_animated, model->first_value[model->target_count]);
    side->path = SNW_NEW(arena, uint32_t, model->node_count);
    side->targets = SNW_NEW(arena, snw_target_state, model->target_count);
    for (uint32_t i = 0; side->targets && i < model->target_count; i++) {
        side->targets[i].partner = SINEW_NONE;
        if (i < model->node_count && snw_value_count(model, i) > SINEW_PATH_WEIGHTS) {
            side->targets[i].weights =
                SNW_NEW(arena, snw_sweep, snw_value_count(model, i) - SINEW_PATH_WEIGHTS);
        }
        rest_target(side, i);
    }
}

/* Each list ends in UINT64_MAX, and leaves out the probes whose gap at rest is 0. */
static void rank_at_rest(snw_comparison *c) {
    size_t counts[2] = {0, 0};
    begin_span(c, 0, 0);
    for (uint32_t i = 0; i < c->probe_count; i++) {
        const float gap = (float)snw_within_floats(snw_read_probe(c, &c->probes[i]).ends[0]);
        const bool is_angle = c->probes[i].kind == SNW_PROBE_ANGLE;
        uint32_t bits = 0;
        memcpy(&bits, &gap, sizeof bits);
        if (gap > 0) {
            c->by_rest_gap[is_angle][counts[is_angle]++] = snw_sort_key(~bits, i);
        }
    }
    for (int i = 0; i < 2; i++) {
        snw_sort(c->by_rest_gap[i], counts[i]);
        c->by_rest_gap[i][counts[i]] = UINT64_MAX;
    }
}

sinew_status snw_comparison_create(const snw_model *first, const snw_model *second, const uint32_t *partners,
                                   snw_arena *arena, snw_comparison **out, sinew_error *error) {
    snw_comparison *c = *out = SNW_NEW(arena, snw_comparison, 1);
    if (!c) {
        return snw_arena_failure(arena, error);
    }
    c->arena = arena;
    init_side(&c->sides[0], first, arena);
    init_side(&c->sides[1], second, arena);
    c->moving = SNW_NEW(arena, uint64_t, (size_t)first->target_count + second->target_count);
    if (!c->moving) {
        return snw_arena_failure(arena, error);
    }
    for (uint32_t i = 0; i < first->target_count; i++) {
        const uint32_t partner = c->sides[0].targets[i].partner = partners ? partners[i] : i;
        if (partner != SINEW_NONE) {
            c->sides[1].targets[partner].partner = i;
        }
    }
    snw_add_probes(c);
    c->by_rest_gap[0] = SNW_NEW(arena, uint64_t, c->probe_count + 1);
    c->by_rest_gap[1] = SNW_NEW(arena, uint64_t, c->probe_count + 1);
    if (!c->by_rest_gap[1]) {
        return snw_arena_failure(arena, error);
    }
    rank_at_rest(c);
    return SINEW_OK;
}

void snw_gap_merge(sinew_gap *worst, const sinew_gap *other) {
    const sinew_gap before = *worst;
    *worst = other->distance > before.distance ? *other : before;
    worst->angle = fmax(before.angle, other->angle);
    worst->bound = fmax(before.bound, other->bound);
    worst->partial = before.bound > other->bound ? before.partial : other->partial;
}

void snw_gap_name(sinew_gap *gap, snw_arena *arena, const sinew_asset *asset) {
    const sinew_animation *animation = sinew_asset_animation(asset, gap->animation);
    const sinew_node *node = sinew_rig_node(sinew_asset_rig(asset), gap->node);
    gap->animation_name = animation ? snw_arena_string(arena, animation->name) : NULL;
    gap->node_name = node ? snw_arena_string(arena, node->name) : NULL;
    gap->property = gap->property ? snw_arena_string(arena, gap->property) : NULL;
}
