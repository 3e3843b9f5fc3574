/* Reads the events of the last advance. Nothing is queued: a clip's crossings are numbered through its loops,
 * so the next is found by search, and a step of any length costs nothing until it is read. */
#include "runtime/player/player.h"

#include <math.h>

/* The crossings of one clip are the numbers from `begin` up to `end`. */
typedef struct crossed {
    const snw_marker *markers;
    uint64_t count;
    uint64_t begin, end;
    double duration;
    snw_crossing crossing;
} crossed;

static uint64_t markers_before(const crossed *clip, float key) {
    uint64_t low = 0;
    for (uint64_t high = clip->count; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (clip->markers[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static crossed crossed_by(const snw_graph_clip *clip, snw_crossing crossing) {
    crossed all = {.markers = clip->markers[crossing.travel < 0],
                   .count = clip->marker_count,
                   .duration = clip->duration,
                   .crossing = crossing};
    all.begin = markers_before(&all, crossing.from);
    all.end = crossing.wraps * all.count + markers_before(&all, crossing.to);
    return all;
}

static double progress_of(const crossed *clip, uint64_t number) {
    const uint64_t loop = number / clip->count;
    const double travelled =
        (double)loop * clip->duration + clip->markers[number % clip->count].key - clip->crossing.from;
    return fmin(travelled / fabsf(clip->crossing.travel), 1);
}

/* The clip's first crossing after the one last read. At one moment, clips go in the order of their nodes. */
static uint64_t first_unread(const crossed *clip, uint32_t node, const sinew_fired_event *last) {
    if (!last->event) {
        return clip->begin;
    }
    if (node == last->node) {
        return last->cursor + 1;
    }
    uint64_t low = clip->begin;
    for (uint64_t high = clip->end; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        const double progress = progress_of(clip, middle);
        if (progress < last->progress || (progress == last->progress && node < last->node)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool sinew_player_next_event(const sinew_player *player, sinew_fired_event *fired) {
    if (!player || !fired) {
        return false;
    }
    const snw_player_parts parts = snw_parts_of(player);
    sinew_fired_event next = {0};
    for (uint32_t i = 0; i < parts.graph->clip_count; i++) {
        const snw_graph_clip *clip = &parts.graph->clips[i];
        if (parts.crossings[i].weight == 0 || !clip->marker_count) {
            continue;
        }
        const crossed all = crossed_by(clip, parts.crossings[i]);
        const uint64_t number = first_unread(&all, clip->node, fired);
        if (number >= all.end) {
            continue;
        }
        const double progress = progress_of(&all, number);
        if (!next.event || progress < next.progress ||
            (progress == next.progress && clip->node < next.node)) {
            next = (sinew_fired_event){.event = all.markers[number % all.count].event,
                                       .node = clip->node,
                                       .weight = all.crossing.weight,
                                       .progress = progress,
                                       .cursor = number};
        }
    }
    if (next.event) {
        *fired = next;
    }
    return next.event != NULL;
}
