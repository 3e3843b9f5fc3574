/* Merges each clip node's events with its clip's, in the order that they fire going either way. */
#include "base/error.h"
#include "base/sort.h"
#include "graph/graph.h"

#include <string.h>

static float mask_at(const sinew_rig *rig, const sinew_mask *mask, uint32_t node) {
    for (; node != SINEW_NONE; node = rig->nodes[node].parent) {
        for (uint32_t i = mask->entry_count; i-- > 0;) {
            if (mask->entries[i].node == node) {
                return mask->entries[i].weight;
            }
        }
    }
    return mask->others;
}

/* Which graph nodes have a way to the root on which no mask hides one node of the rig. */
typedef struct sight {
    uint32_t target;
    bool *is_open;
} sight;

static bool is_hidden(const sinew_graph *graph, sight *seen, uint32_t clip_node, uint64_t id) {
    const uint32_t target = sinew_rig_find_target(graph->rig, id);
    if (target == SINEW_NONE || !graph->nodes[graph->root].reach) {
        return false;
    }
    if (seen->target != target) {
        seen->target = target;
        memset(seen->is_open, 0, graph->node_count * sizeof *seen->is_open);
        seen->is_open[graph->root] = true;
        for (uint32_t i = graph->node_count; i-- > 0;) {
            const uint32_t index = graph->order[i];
            const sinew_mask *mask = graph->desc.nodes[index].mask;
            seen->is_open[index] = seen->is_open[index] && (!mask || mask_at(graph->rig, mask, target) > 0);
            for (uint32_t k = 0; seen->is_open[index] && k < graph->nodes[index].child_count; k++) {
                seen->is_open[graph->nodes[index].children[k].node] = true;
            }
        }
    }
    return !seen->is_open[clip_node];
}

static const sinew_event *event_at(const sinew_graph *graph, const snw_graph_clip *clip, uint32_t index) {
    const uint32_t own = clip->clip->event_count;
    return index < own ? &clip->clip->events[index] : &graph->desc.nodes[clip->node].events[index - own];
}

static bool list_markers(sinew_graph *graph, snw_graph_clip *clip, sight *seen, snw_arena *temporary) {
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
    sight seen = {SINEW_NONE, SNW_NEW(temporary, bool, graph->node_count)};
    bool listed = seen.is_open != NULL;
    for (uint32_t i = 0; listed && i < graph->clip_count; i++) {
        listed = list_markers(graph, &graph->clips[i], &seen, temporary);
    }
    return listed ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
}
