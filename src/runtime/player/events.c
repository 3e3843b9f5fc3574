/* Notes the events of an advance, and reads them back in order. */
#include "runtime/base/values.h"
#include "runtime/player/player.h"

/* Only a step far longer than a frame outgrows the room. If memory then runs out, its later events are lost.
 */
static snw_crossing *add_crossing(sinew_player *player) {
    snw_events *events = &player->events;
    if (events->count == events->capacity) {
        snw_crossing *larger =
            events->count < UINT32_MAX / 256
                ? snw_player_allocate(player, 2 * ((size_t)events->count + 1) * sizeof *larger)
                : NULL;
        if (!larger) {
            return NULL;
        }
        if (events->crossings) {
            memcpy(larger, events->crossings, events->count * sizeof *larger);
        }
        snw_player_free(player, events->is_allocated ? events->crossings : NULL);
        *events = (snw_events){.crossings = larger,
                               .count = events->count,
                               .capacity = 2 * (events->count + 1),
                               .is_allocated = true};
    }
    events->read = UINT64_MAX;
    return &events->crossings[events->count++];
}

void snw_note_crossing(sinew_player *player, uint32_t clock, const snw_clock_move *move, snw_stretch stretch,
                       bool weights_changed) {
    const snw_instance *instance = &player->instance;
    const sinew_graph *graph = instance->graph;
    const snw_clock_plan *plan = &graph->clocks[clock];
    const float *influence = snw_weights_for(instance, SNW_FOR_POSE).influence;
    uint32_t heaviest = plan->first_leaf;
    float most = 0;
    for (uint32_t i = plan->first_leaf; i < plan->first_leaf + plan->leaf_count; i++) {
        const float weight = influence[graph->leaves[i].node] +
                             (weights_changed ? snw_earlier_weights_by_leaf(instance)[i].pose : 0);
        heaviest = weight > most ? i : heaviest;
        most = weight > most ? weight : most;
    }
    const snw_leaf_node *leaf = &graph->leaves[heaviest];
    const snw_motion_source *source = snw_source_of(instance, leaf);
    if (most == 0 || !source->event_count) {
        return;
    }
    const double sign = move->is_reverse ? -1 : 1;
    const snw_leaf_time from = snw_leaf_time_at(graph, leaf, move->from);
    const snw_leaf_time to = snw_leaf_time_at(graph, leaf, snw_clocks(instance)[clock].phase);
    const double loops = snw_min(sign * (to.loops - from.loops) + move->wraps * leaf->loops, UINT32_MAX);
    if (loops < 0) { /* It is still within a trace of the loop's end, which is the next one's start. */
        return;
    }
    const snw_event_key *keys = source->events[move->is_reverse];
    const bool holds_end = move->finishes && to.seconds == (move->is_reverse ? 0 : source->duration);
    const uint32_t begin = snw_events_before(keys, source->event_count, (float)(sign * from.seconds));
    const uint64_t end =
        (uint64_t)loops * source->event_count +
        (holds_end ? source->event_count
                   : snw_events_before(keys, source->event_count, (float)(sign * to.seconds)));
    snw_crossing *crossing = begin < end ? add_crossing(player) : NULL;
    if (crossing) {
        const double travel = move->finishes ? move->travel * leaf->loops * source->duration
                                             : loops * source->duration + sign * (to.seconds - from.seconds);
        const float now = influence[leaf->node];
        *crossing = (snw_crossing){
            .keys = keys,
            .key_count = source->event_count,
            .begin = begin,
            .end = end,
            .stretch = stretch,
            .node = leaf->node,
            .order = player->events.count,
            .from = (float)(sign * from.seconds),
            .travel = fmaxf((float)snw_within_floats(travel), FLT_MIN),
            .duration = (float)source->duration,
            .weights = {weights_changed ? snw_earlier_weights_by_leaf(instance)[heaviest].pose : now, now}};
    }
}

void snw_note_switch(sinew_player *player, const snw_switch *change, double progress) {
    snw_player_weigh(player);
    const float weight = snw_weights_for(&player->instance, SNW_FOR_POSE).influence[change->node];
    for (sinew_event_kind kind = SINEW_EVENT_LEAVE; kind <= SINEW_EVENT_ENTER; kind++) {
        const bool enters = kind == SINEW_EVENT_ENTER;
        const sinew_event *event = enters ? change->enter_event : change->leave_event;
        snw_crossing *crossing = event ? add_crossing(player) : NULL;
        if (crossing) {
            *crossing = (snw_crossing){.event = event,
                                       .end = 1,
                                       .stretch = {progress, progress},
                                       .node = enters ? change->entered : change->left,
                                       .order = player->events.count,
                                       .weights = {weight, weight},
                                       .kind = kind};
        }
    }
}

/* How far through its stretch the crossing's next event lies. */
static double fraction_of(const snw_crossing *crossing) {
    if (crossing->kind != SINEW_EVENT_CLIP) {
        return 0;
    }
    const uint64_t loops = crossing->next / crossing->key_count;
    const double travelled = (double)loops * crossing->duration +
                             crossing->keys[crossing->next % crossing->key_count].key - crossing->from;
    return fmin(travelled / crossing->travel, 1);
}

static void move_to(snw_crossing *crossing, uint64_t next) {
    crossing->next = next;
    const snw_stretch stretch = crossing->stretch;
    crossing->progress =
        snw_min(stretch.start + (stretch.end - stretch.start) * fraction_of(crossing), stretch.end);
}

/* At one moment, stretches and switches go in the order that they came, and a stretch's leaves in that of
 * their nodes. */
static bool is_before(const snw_crossing *a, const snw_crossing *b) {
    if (a->progress != b->progress) {
        return a->progress < b->progress;
    }
    const bool share_stretch =
        a->stretch.start == b->stretch.start && a->kind == SINEW_EVENT_CLIP && b->kind == SINEW_EVENT_CLIP;
    return share_stretch ? a->node < b->node : a->order < b->order;
}

static void swap(snw_crossing *a, snw_crossing *b) {
    const snw_crossing first = *a;
    *a = *b;
    *b = first;
}

static void sift_down(snw_events *events, size_t at) {
    snw_crossing *heap = events->crossings;
    for (size_t child = 2 * at + 1; child < events->heap_size; at = child, child = 2 * at + 1) {
        child += child + 1 < events->heap_size && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &heap[at])) {
            return;
        }
        swap(&heap[child], &heap[at]);
    }
}

static void start_reading(snw_events *events) {
    events->heap_size = events->count;
    events->read = 0;
    for (size_t i = events->count; i-- > 0;) {
        move_to(&events->crossings[i], events->crossings[i].begin);
        sift_down(events, i);
    }
}

static sinew_fired_event take_next(snw_events *events) {
    snw_crossing *first = events->crossings;
    const sinew_fired_event fired = {
        .event = first->kind == SINEW_EVENT_CLIP ? first->keys[first->next % first->key_count].event
                                                 : first->event,
        .kind = first->kind,
        .node = first->node,
        .weight = first->weights[0] + (float)fraction_of(first) * (first->weights[1] - first->weights[0]),
        .progress = first->progress,
        .cursor = ++events->read};
    if (first->next + 1 < first->end) {
        move_to(first, first->next + 1);
    } else {
        swap(first, &events->crossings[--events->heap_size]);
    }
    sift_down(events, 0);
    return fired;
}

/* The heap stands where the last reader left it. Any other reader starts it again, and catches up. */
bool sinew_player_next_event(const sinew_player *player, sinew_fired_event *fired) {
    if (!player || !fired || !player->events.count) {
        return false;
    }
    sinew_player *cache = (sinew_player *)player;
    snw_events *events = &cache->events;
    snw_lock(&cache->lock);
    if (events->read > fired->cursor) {
        start_reading(events);
    }
    while (events->heap_size && events->read < fired->cursor) {
        take_next(events);
    }
    const bool has_next = events->heap_size > 0;
    if (has_next) {
        *fired = take_next(events);
    }
    snw_unlock(&cache->lock);
    return has_next;
}
