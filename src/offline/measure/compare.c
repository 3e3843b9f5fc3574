/* Parts are searched a limb at a time, over the keys of that limb and its ancestors alone, so that unrelated
 * parts do not multiply each other's cost. Thousands of nodes beneath thousands of keys still would, so the
 * search has a budget that grows as the input does. Past it, only the likeliest times are read. */
#include "offline/measure/compare.h"

#include "runtime/base/error.h"

enum {
    LEAST_BUDGET = 1 << 23, /* As snw_limb_plan counts. It is a few seconds. */
    BUDGET_PER_ITEM = 64,   /* For each key and each part. */
    LEAST_LIKELY_TIMES = 16,
    MOST_LIKELY_TIMES = 1024
};

static uint64_t finish_limb(snw_limb *limb, bool searches) {
    const uint64_t cost = snw_limb_plan(limb);
    if (searches) {
        snw_limb_search(limb);
    }
    snw_limb_clear(limb);
    return cost;
}

/* Searches each limb, or only counts what that would cost. False as soon as the budget runs out. */
static bool walk_limbs(snw_comparer *comparer, bool searches) {
    const snw_body *body = &comparer->bodies[0];
    snw_limb *limb = &comparer->limb;
    uint64_t spent = 0;
    for (size_t i = 0; i < comparer->strays.count; i++) {
        const uint32_t part = (uint32_t)comparer->strays.parts[i];
        /* A limb ends at a tip, once its own parts pay for the ancestors that the next must move again. */
        if (limb->size && body->parts[part].parent != limb->parts[limb->size - 1] &&
            limb->needed[0].count + limb->needed[1].count <= 4 * (uint64_t)limb->size) {
            spent += finish_limb(limb, searches);
        }
        if (spent > comparer->budget) {
            return false;
        }
        snw_limb_add(limb, part);
    }
    return spent + finish_limb(limb, searches) <= comparer->budget;
}

/* Cuts the part and its partner from their parents, so that it costs only its own keys. */
static void search_alone(snw_limb *alone, uint32_t part) {
    const uint32_t indices[2] = {part, alone->partners[part]};
    uint32_t parents[2];
    for (int side = 0; side < 2; side++) {
        snw_part *cut = &alone->bodies[side].parts[indices[side]];
        parents[side] = cut->parent;
        cut->parent = SINEW_NONE;
        snw_body_move(&alone->bodies[side], indices[side], 0);
        alone->needed[side].parts[0] = indices[side];
        alone->needed[side].count = 1;
    }
    alone->parts[0] = part;
    alone->size = 1;
    alone->worst = (snw_reading){{0}};
    snw_limb_plan(alone);
    snw_limb_search(alone);
    for (int side = 0; side < 2; side++) {
        alone->bodies[side].parts[indices[side]].parent = parents[side];
        snw_body_move(&alone->bodies[side], indices[side], 0);
    }
}

/* Fills the list of each measure, the worst first, and returns their length. */
static size_t find_suspects(snw_comparer *comparer) {
    size_t count = 0;
    for (size_t i = 0; i < comparer->strays.count; i++) {
        const uint32_t part = (uint32_t)comparer->strays.parts[i];
        if (snw_same_locally(comparer->bodies, part, comparer->limb.partners[part])) {
            continue;
        }
        search_alone(&comparer->alone, part);
        for (int m = 0; m < SNW_MEASURES; m++) {
            comparer->suspects[m][count] =
                (snw_peak){comparer->alone.worst.of[m], comparer->alone.worst_times[m]};
        }
        count++;
    }
    for (int m = 0; m < SNW_MEASURES; m++) {
        snw_sort_peaks(comparer->suspects[m], count);
    }
    return count;
}

/* Reads the whole body at the suspects' times and at even steps, and climbs from the worst of those. */
static void search_likely_times(snw_comparer *comparer) {
    const size_t suspects = find_suspects(comparer);
    snw_limb *limb = &comparer->limb;
    for (size_t i = 0; i < comparer->strays.count; i++) {
        snw_limb_add(limb, (uint32_t)comparer->strays.parts[i]);
    }
    const size_t count = (size_t)fmax(
        LEAST_LIKELY_TIMES, fmin(MOST_LIKELY_TIMES, (double)comparer->budget / (4 * (double)limb->cost)));
    double last = 0;
    for (int side = 0; side < 2; side++) {
        last =
            comparer->bodies[side].clip ? fmax(last, sinew_clip_duration(comparer->bodies[side].clip)) : last;
    }
    const double step = last / (double)count;
    for (size_t i = 0; i <= count; i++) {
        snw_limb_read(limb, (double)i * step);
        for (int m = 0; i < suspects && m < SNW_MEASURES; m++) {
            snw_limb_read(limb, comparer->suspects[m][i].at);
        }
    }
    const double peak = limb->worst_times[SNW_DISTANCE];
    snw_limb_climb(limb, SNW_DISTANCE, fmax(0, peak - step), fmin(last, peak + step));
    snw_limb_clear(limb);
}

/* False if the arena failed. */
static bool prepare(snw_comparer *comparer, const sinew_clip *const clips[2]) {
    comparer->limb.worst = (snw_reading){{0}};
    comparer->limb.worst_times[SNW_DISTANCE] = 0;
    comparer->limb.worst_part = SINEW_NONE;
    if (!snw_body_play(&comparer->bodies[0], comparer->arena, clips[0]) ||
        !snw_body_play(&comparer->bodies[1], comparer->arena, clips[1])) {
        return false;
    }
    snw_strays_find(&comparer->strays);
    uint64_t items = comparer->strays.count;
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; clips[side] && i < sinew_clip_track_count(clips[side]); i++) {
            const sinew_track *track = sinew_clip_track(clips[side], i);
            items += (uint64_t)track->key_count * (1 + track->width / 16);
        }
    }
    comparer->budget = LEAST_BUDGET + BUDGET_PER_ITEM * items;
    return true;
}

sinew_status snw_comparer_init(snw_comparer *comparer, snw_body bodies[2], const uint32_t *partners,
                               snw_arena *arena, sinew_error *error) {
    *comparer = (snw_comparer){.bodies = bodies, .arena = arena};
    comparer->suspects[SNW_DISTANCE] = SNW_NEW(arena, snw_peak, bodies[0].part_count);
    comparer->suspects[SNW_ANGLE] = SNW_NEW(arena, snw_peak, bodies[0].part_count);
    const bool is_whole = snw_limb_init(&comparer->limb, bodies, partners, arena) &&
                          snw_limb_init(&comparer->alone, bodies, partners, arena) &&
                          snw_strays_init(&comparer->strays, bodies, partners, arena);
    return is_whole ? SINEW_OK : snw_arena_failure(arena, error);
}

sinew_status snw_compare(snw_comparer *comparer, const sinew_clip *const clips[2], sinew_gap *gap,
                         sinew_error *error) {
    const bool partial =
        prepare(comparer, clips) && !(walk_limbs(comparer, false) && walk_limbs(comparer, true));
    if (partial) {
        search_likely_times(comparer);
    }
    const uint32_t worst = comparer->limb.worst_part;
    *gap = (sinew_gap){.distance = comparer->limb.worst.of[SNW_DISTANCE],
                       .angle = comparer->limb.worst.of[SNW_ANGLE],
                       .seconds = comparer->limb.worst_times[SNW_DISTANCE],
                       .animation = SINEW_NONE,
                       .node = worst,
                       .partial = partial};
    if (worst != SINEW_NONE && worst >= comparer->bodies[0].node_count) {
        const sinew_property *property =
            sinew_rig_property(comparer->bodies[0].rig, worst - comparer->bodies[0].node_count);
        gap->node = property->node;
        gap->property = property->path;
    }
    return snw_arena_status(comparer->arena, error);
}
