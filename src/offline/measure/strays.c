#include "offline/measure/strays.h"

#include "offline/measure/moments.h"
#include "runtime/base/sort.h"

#include <stdlib.h>

static bool same_track(const sinew_track *a, const sinew_track *b) {
    const size_t slots = a->interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1;
    return a->path == b->path && (a->path != SINEW_PATH_ONE_WEIGHT || a->index == b->index) &&
           a->interpolation == b->interpolation && a->width == b->width && snw_same_times(a, b) &&
           memcmp(a->values, b->values, slots * a->key_count * a->width * sizeof(float)) == 0;
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return a && b ? memcmp(a, b, size) == 0 : a == b;
}

bool snw_same_locally(const snw_body bodies[2], uint32_t index, uint32_t partner) {
    const snw_part *a = &bodies[0].parts[index];
    const snw_part *b = &bodies[1].parts[partner];
    if (a->width != b->width || !same_bytes(a->rest, b->rest, a->width * sizeof(double)) ||
        !same_bytes(a->matrix, b->matrix, 16 * sizeof(float))) {
        return false;
    }
    uint32_t i = a->first_track;
    uint32_t j = b->first_track;
    while (i != SINEW_NONE && j != SINEW_NONE &&
           same_track(sinew_clip_track(bodies[0].clip, i), sinew_clip_track(bodies[1].clip, j))) {
        i = bodies[0].next_track[i];
        j = bodies[1].next_track[j];
    }
    return i == SINEW_NONE && j == SINEW_NONE;
}

static bool moves(const snw_strays *s, uint32_t index) {
    return s->bodies[0].parts[index].moves || s->bodies[1].parts[s->partners[index]].moves;
}

/* Its parent has been looked at already. */
static bool is_same(const snw_strays *s, uint32_t index) {
    const uint32_t parent = s->bodies[0].parts[index].parent;
    const uint32_t other = s->bodies[1].parts[s->partners[index]].parent;
    const bool same_parent =
        parent == SINEW_NONE || other == SINEW_NONE
            ? parent == other
            : s->partners[parent] == other && (moves(s, parent) ? s->same : s->same_at_rest)[parent];
    return same_parent && snw_same_locally(s->bodies, index, s->partners[index]);
}

static int highest_first(const void *left, const void *right) {
    const snw_peak *a = left;
    const snw_peak *b = right;
    return a->value != b->value ? (a->value < b->value) - (a->value > b->value)
                                : (a->at > b->at) - (a->at < b->at);
}

void snw_sort_peaks(snw_peak *peaks, size_t count) {
    qsort(peaks, count, sizeof *peaks, highest_first);
}

static bool is_carried(const snw_body *body, uint32_t index) {
    return index < body->node_count && body->parts[index].width > SNW_AT_WEIGHTS &&
           body->extents[index].carrier != index;
}

static void read_at_rest(snw_strays *s, uint32_t index) {
    const uint32_t partner = s->partners[index];
    s->next_paired[index] = s->first_paired[partner];
    s->first_paired[partner] = index;
    s->same_at_rest[index] = is_same(s, index);
    if (s->same_at_rest[index]) {
        return;
    }
    if ((is_carried(&s->bodies[0], index) || is_carried(&s->bodies[1], partner)) &&
        !snw_same_locally(s->bodies, index, partner)) {
        s->carried[s->carried_count++] = index;
        return;
    }
    const snw_reading gap = snw_read_part(s->bodies, index, partner);
    for (int m = 0; m < SNW_MEASURES; m++) {
        s->at_rest[m][s->at_rest_count] = (snw_peak){fmax(0, gap.of[m]), s->bodies[0].parts[index].place};
    }
    s->at_rest_count++;
}

bool snw_strays_init(snw_strays *s, const snw_body bodies[2], const uint32_t *partners, snw_arena *arena) {
    const size_t count = bodies[0].part_count;
    *s = (snw_strays){.bodies = bodies, .partners = partners};
    s->first_paired = SNW_NEW(arena, uint32_t, bodies[1].part_count);
    s->next_paired = SNW_NEW(arena, uint32_t, count);
    s->same_at_rest = SNW_NEW(arena, bool, count);
    s->same = SNW_NEW(arena, bool, count);
    s->at_rest[SNW_DISTANCE] = SNW_NEW(arena, snw_peak, count);
    s->at_rest[SNW_ANGLE] = SNW_NEW(arena, snw_peak, count);
    s->carried = SNW_NEW(arena, uint32_t, count);
    s->parts = SNW_NEW(arena, uint64_t, count + SNW_MEASURES);
    if (!s->parts) {
        return false;
    }
    memset(s->first_paired, 0xFF, bodies[1].part_count * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        if (partners[bodies[0].order[i]] != SINEW_NONE) {
            read_at_rest(s, bodies[0].order[i]);
        }
    }
    for (int m = 0; m < SNW_MEASURES; m++) {
        snw_sort_peaks(s->at_rest[m], s->at_rest_count);
    }
    return true;
}

/* Each that moves in either body, and of the others only the worst. */
static void gather_places(snw_strays *s) {
    const snw_body *body = &s->bodies[0];
    s->count = 0;
    for (uint32_t i = 0; i < body->moving_count; i++) {
        if (s->partners[body->moving[i]] != SINEW_NONE) {
            s->parts[s->count++] = body->parts[body->moving[i]].place;
        }
    }
    for (uint32_t i = 0; i < s->bodies[1].moving_count; i++) {
        for (uint32_t own = s->first_paired[s->bodies[1].moving[i]]; own != SINEW_NONE;
             own = s->next_paired[own]) {
            if (!body->parts[own].moves) {
                s->parts[s->count++] = body->parts[own].place;
            }
        }
    }
    for (uint32_t i = 0; i < s->carried_count; i++) {
        if (!moves(s, s->carried[i])) {
            s->parts[s->count++] = body->parts[s->carried[i]].place;
        }
    }
    for (int m = 0; m < SNW_MEASURES; m++) {
        for (uint32_t i = 0; i < s->at_rest_count; i++) {
            const uint32_t place = (uint32_t)s->at_rest[m][i].at;
            if (!moves(s, body->order[place])) {
                s->parts[s->count++] = place;
                break;
            }
        }
    }
}

void snw_strays_find(snw_strays *s) {
    gather_places(s);
    snw_sort(s->parts, s->count);
    size_t kept = 0;
    for (size_t i = 0; i < s->count; i++) {
        const uint32_t index = s->bodies[0].order[s->parts[i]];
        s->same[index] = is_same(s, index);
        if (!s->same[index] && !(kept && s->parts[kept - 1] == index)) {
            s->parts[kept++] = index;
        }
    }
    s->count = kept;
}
