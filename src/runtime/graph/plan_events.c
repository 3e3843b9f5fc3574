/* Merges each clip node's events with its clip's, in the order that they fire going either way. */
#include "runtime/base/error.h"
#include "runtime/base/sort.h"
#include "runtime/graph/graph.h"

#include <string.h>

/* Each node lists its clip's events anew, so a small file could ask for billions. */
#define MOST_EVENTS (1U << 24)

/* For each graph node, a bit for each of the rig's nodes: on some way to the root, no mask hides it. */
typedef struct sight {
    uint64_t *bits; /* NULL: nothing is masked. */
    size_t words;   /* For one graph node. */
} sight;

static bool find_sight(const sinew_graph *graph, snw_arena *temporary, sight *seen) {
    const sinew_rig *rig = graph->rig;
    seen->words = rig->node_count / 64 + 1;
    seen->bits = SNW_NEW(temporary, uint64_t, graph->node_count * seen->words);
    float *weights = SNW_NEW(temporary, float, rig->node_count);
    if (!seen->bits || !weights) {
        return false;
    }
    memset(seen->bits + graph->root * seen->words, 0xFF, seen->words * sizeof *seen->bits);
    for (uint32_t i = graph->node_count; i-- > 0;) {
        const uint32_t index = graph->order[i];
        uint64_t *own = seen->bits + index * seen->words;
        if (graph->desc.nodes[index].mask) {
            snw_mask_spread(graph->desc.nodes[index].mask, rig, weights);
            for (uint32_t node = 0; node < rig->node_count; node++) {
                own[node / 64] &= ~((uint64_t)(weights[node] == 0) << node % 64);
            }
        }
        for (uint32_t k = 0; k < graph->nodes[index].child_count; k++) {
            uint64_t *child = seen->bits + graph->nodes[index].children[k].node * seen->words;
            for (size_t word = 0; word < seen->words; word++) {
                child[word] |= own[word];
            }
        }
    }
    return true;
}

static bool is_hidden(const sinew_graph *graph, const sight *seen, uint32_t clip_node, uint64_t id) {
    const uint32_t target = sinew_rig_find_target(graph->rig, id);
    return seen->bits && target != SINEW_NONE &&
           !(seen->bits[clip_node * seen->words + target / 64] >> target % 64 & 1);
}

static const sinew_event *event_at(const sinew_graph *graph, const snw_graph_clip *clip, uint32_t index) {
    const uint32_t own = clip->clip->event_count;
    return index < own ? &clip->clip->events[index] : &graph->desc.nodes[clip->node].events[index - own];
}

static bool list_markers(sinew_graph *graph, snw_graph_clip *clip, const sight *seen, snw_arena *temporary) {
    const uint32_t count = clip->clip->event_count + graph->desc.nodes[clip->node].event_count;
    uint64_t *keys = SNW_NEW(temporary, uint64_t, count);
    if (!keys) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const sinew_event *event = event_at(graph, clip, i);
        uint32_t bits; /* Of floats that are not negative, the bits are in the same order. */
        memcpy(&bits, &event->seconds, sizeof bits);
        if (!is_hidden(graph, seen, clip->node, event->target)) {
            keys[clip->marker_count++] = snw_sort_key(bits & 0x7FFFFFFFU, i);
        }
    }
    for (int reverse = 0; reverse < 2; reverse++) {
        snw_marker *markers = SNW_NEW(&graph->arena, snw_marker, clip->marker_count);
        snw_sort(keys, clip->marker_count);
        for (uint32_t i = 0; markers && i < clip->marker_count; i++) {
            const sinew_event *event = event_at(graph, clip, (uint32_t)keys[i]);
            markers[i] = (snw_marker){reverse ? -event->seconds : event->seconds, event};
            keys[i] ^= snw_sort_key(UINT32_MAX, 0); /* Times fall next time, and ties keep their order. */
        }
        clip->markers[reverse] = markers;
    }
    return clip->markers[1] != NULL;
}

sinew_status snw_graph_plan_events(sinew_graph *graph, snw_arena *temporary, sinew_error *error) {
    uint64_t total = 0;
    for (const snw_graph_clip *clip = graph->clips; clip < graph->clips + graph->clip_count; clip++) {
        total += (uint64_t)clip->clip->event_count + graph->desc.nodes[clip->node].event_count;
    }
    if (total > MOST_EVENTS) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT,
                        "the graph's clip nodes have more than %u events between them", MOST_EVENTS);
    }
    sight seen = {0};
    bool listed = !graph->nodes[graph->root].reach || find_sight(graph, temporary, &seen);
    for (uint32_t i = 0; listed && i < graph->clip_count; i++) {
        listed = list_markers(graph, &graph->clips[i], &seen, temporary);
    }
    return listed ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
}
