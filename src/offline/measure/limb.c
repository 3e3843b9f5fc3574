/* Each interval between two moments is sampled, and each peak that could be the highest is then climbed. */
#include "offline/measure/limb.h"

#include "offline/measure/climb.h"

enum {
    LEAST_STEPS = 6,    /* In an interval. */
    STEPS_IN_ALL = 128, /* So that a long interval gets more. */
    CLIMBING_STEPS = 24
};

/* Below this a gap is the rounding of doubles, whose peaks are not worth climbing. */
#define NOISE 1e-11

snw_reading snw_limb_read(snw_limb *limb, double seconds) {
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < limb->needed[side].count; i++) {
            snw_body_move(&limb->bodies[side], limb->needed[side].parts[i], seconds);
        }
    }
    snw_reading most = {{0, 0}};
    for (uint32_t i = 0; i < limb->size; i++) {
        const snw_reading part = snw_read_part(limb->bodies, limb->parts[i], limb->partners[limb->parts[i]]);
        if (part.of[SNW_DISTANCE] > limb->worst.of[SNW_DISTANCE]) {
            limb->worst_part = limb->parts[i];
        }
        for (int m = 0; m < SNW_MEASURES; m++) {
            most.of[m] = fmax(most.of[m], part.of[m]);
            if (part.of[m] > limb->worst.of[m]) {
                limb->worst.of[m] = part.of[m];
                limb->worst_times[m] = seconds;
            }
        }
    }
    return most;
}

static double distance_at(void *limb, double seconds) {
    return snw_limb_read(limb, seconds).of[SNW_DISTANCE];
}

static double angle_at(void *limb, double seconds) {
    return snw_limb_read(limb, seconds).of[SNW_ANGLE];
}

void snw_limb_climb(snw_limb *limb, snw_measure m, double near, double far) {
    snw_climb(m == SNW_DISTANCE ? distance_at : angle_at, limb, near, far, CLIMBING_STEPS);
}

static void search_interval(snw_limb *limb, double start, double end, size_t steps) {
    snw_reading readings[LEAST_STEPS + STEPS_IN_ALL + 1];
    const double step = (end - start) / (double)steps;
    for (size_t i = 0; i <= steps; i++) {
        readings[i] = snw_limb_read(limb, i < steps ? start + (double)i * step : end);
    }
    for (size_t i = 0; i <= steps; i++) {
        const size_t before = i ? i - 1 : i;
        const size_t after = i < steps ? i + 1 : i;
        for (snw_measure m = SNW_DISTANCE; m < SNW_MEASURES; m++) {
            const double here = readings[i].of[m];
            const double left = readings[before].of[m];
            const double right = readings[after].of[m];
            /* A parabola tops its highest sample by at most a quarter of the drop; this allows twice that. */
            const double hope = here + (here - fmin(left, right)) / 2;
            if (here < left || here < right || !(hope > limb->worst.of[m] + NOISE)) {
                continue;
            }
            const bool at_end = before == i || after == i;
            if (!at_end || snw_limb_read(limb, i ? end - step / 256 : start + step / 256).of[m] > here) {
                snw_limb_climb(limb, m, start + (double)before * step,
                               fmin(end, start + (double)after * step));
            }
        }
    }
}

uint64_t snw_limb_plan(snw_limb *limb) {
    snw_moments_start(&limb->moments, limb->arena);
    for (int side = 0; side < 2; side++) {
        const snw_body *body = &limb->bodies[side];
        for (uint32_t i = 0; i < limb->needed[side].count; i++) {
            const snw_part *part = &body->parts[limb->needed[side].parts[i]];
            for (uint32_t t = part->first_track; t != SINEW_NONE; t = body->next_track[t]) {
                const sinew_track *track = sinew_clip_track(body->clip, t);
                snw_moments_add(&limb->moments, limb->arena, track,
                                part->is_rotation || track->path == SINEW_PATH_ROTATION);
            }
        }
    }
    snw_moments_finish(&limb->moments);
    return limb->moments.count * limb->cost;
}

void snw_limb_search(snw_limb *limb) {
    if (limb->arena->status != SINEW_OK) {
        return;
    }
    const uint64_t *bits = limb->moments.bits;
    const double last = snw_moment_time(bits[limb->moments.count - 1]);
    for (size_t i = 1; i < limb->moments.count; i++) {
        /* It ends one float short of the next key, which may be a jump. */
        const double start = snw_moment_time(bits[i - 1]);
        const double end = snw_moment_time(bits[i] - 1);
        search_interval(limb, start, end, LEAST_STEPS + (size_t)(STEPS_IN_ALL * (end - start) / last));
    }
    snw_limb_read(limb, last);
}

void snw_limb_clear(snw_limb *limb) {
    limb->size = 0;
    limb->cost = 0;
    for (snw_needs *needed = limb->needed; needed < limb->needed + 2; needed++) {
        while (needed->count) {
            needed->listed[needed->parts[--needed->count]] = false;
        }
    }
}

static uint64_t cost_of(const snw_part *part) {
    return 1 + part->width / 16;
}

static void need(snw_limb *limb, int side, uint32_t part) {
    const snw_body *body = &limb->bodies[side];
    snw_needs *needed = &limb->needed[side];
    uint32_t low = needed->count;
    for (; part != SINEW_NONE && body->parts[part].moves && !needed->listed[part];
         part = body->parts[part].parent) {
        limb->cost += cost_of(&body->parts[part]);
        needed->listed[part] = true;
        needed->parts[needed->count++] = part;
    }
    for (uint32_t high = needed->count; low + 1 < high; low++) {
        const uint32_t swapped = needed->parts[--high];
        needed->parts[high] = needed->parts[low];
        needed->parts[low] = swapped;
    }
}

void snw_limb_add(snw_limb *limb, uint32_t index) {
    limb->parts[limb->size++] = index;
    limb->cost += cost_of(&limb->bodies[0].parts[index]);
    for (int side = 0; side < 2; side++) {
        const snw_body *body = &limb->bodies[side];
        const uint32_t part = side ? limb->partners[index] : index;
        need(limb, side, part);
        if (part < body->node_count && body->parts[part].width > SNW_AT_WEIGHTS) {
            need(limb, side, body->extents[part].carrier);
        }
    }
}

bool snw_limb_init(snw_limb *limb, snw_body bodies[2], const uint32_t *partners, snw_arena *arena) {
    *limb = (snw_limb){.bodies = bodies, .partners = partners, .arena = arena, .worst_part = SINEW_NONE};
    for (int side = 0; side < 2; side++) {
        limb->needed[side].parts = SNW_NEW(arena, uint32_t, bodies[side].part_count);
        limb->needed[side].listed = SNW_NEW(arena, bool, bodies[side].part_count);
    }
    limb->parts = SNW_NEW(arena, uint32_t, bodies[0].part_count);
    return limb->parts != NULL;
}
