/* An instance's memory, and which of its nodes and clocks play. */
#include "runtime/graph/clock.h"
#include "runtime/graph/node_kind.h"

#include <string.h>

static uint32_t reserve(uint32_t *size, size_t count, size_t item_size) {
    const uint32_t start = *size;
    *size += (uint32_t)snw_round_up(count * item_size, sizeof(double));
    return start;
}

/* The kinds' own states come first. What a steady frame touches lies around the end of the state. */
void snw_instance_lay_out(sinew_graph *graph, uint32_t kind_state_size) {
    snw_instance_layout *layout = &graph->layout;
    const size_t weight_count = 2 * (size_t)graph->node_count + graph->edge_count;
    const bool has_root_motion = graph->desc.root_motion != NULL;
    uint32_t size = kind_state_size;
    layout->parameters = reserve(&size, graph->desc.parameter_count, sizeof(float));
    layout->nodes = reserve(&size, graph->node_count, sizeof(snw_node_state));
    layout->clocks = reserve(&size, graph->clock_count, sizeof(snw_clock));
    layout->state_size = size;
    layout->running = reserve(&size, graph->clock_count, sizeof(snw_running_clock));
    layout->root_samples = reserve(&size, has_root_motion ? graph->leaf_count : 0, sizeof(snw_root_sample));
    layout->weights[0] = reserve(&size, weight_count, sizeof(float));
    layout->edge_weights = reserve(&size, graph->edge_count, sizeof(float));
    layout->weights[1] = reserve(&size, has_root_motion ? weight_count : 0, sizeof(float));
    layout->sync_weights = reserve(&size, graph->has_groups ? graph->node_count : 0, sizeof(float));
    layout->earlier_weights_by_leaf = reserve(&size, graph->leaf_count, sizeof(snw_earlier_weights));
    layout->playing = reserve(&size, graph->node_count, sizeof(snw_playing_node));
    layout->next_switches = reserve(&size, graph->switch_count, sizeof(snw_switch));
    layout->marks = reserve(&size, graph->node_count, sizeof(uint8_t));
    layout->size = size;
}

void snw_instance_start(snw_instance *instance) {
    const sinew_graph *graph = instance->graph;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const sinew_graph_node *desc = &graph->desc.nodes[i];
        snw_nodes(instance)[i].weight = desc->weight ? *desc->weight : 1;
        snw_nodes(instance)[i].speed = desc->speed ? *desc->speed : 1;
        snw_nodes(instance)[i].presence = desc->stopped ? 0 : 1;
    }
    for (uint32_t i = 0; i < graph->clock_count; i++) {
        snw_clocks(instance)[i].repeat = graph->clocks[i].repeat;
    }
    for (uint32_t i = 0; i < graph->desc.parameter_count; i++) {
        snw_parameters(instance)[i] = graph->desc.parameters[i].value;
    }
    snw_instance_restructure(instance);
    snw_instance_weigh(instance);
}

static void choose(const snw_instance *instance, uint32_t node, bool takes_all_states) {
    const sinew_graph *graph = instance->graph;
    uint8_t *marks = snw_marks(instance);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        marks[i] = (uint8_t)((marks[i] & ~SNW_CHOSEN) | (i == node ? SNW_CHOSEN : 0));
    }
    for (uint32_t i = graph->node_count; i-- > 0;) {
        const snw_node *parent = &graph->nodes[graph->order[i]];
        for (uint32_t k = 0; marks[graph->order[i]] & SNW_CHOSEN && k < parent->child_count; k++) {
            if (takes_all_states || !parent->kind->plays_child ||
                parent->kind->plays_child(instance, parent, k)) {
                marks[graph->edges[parent->first_edge + k].child] |= SNW_CHOSEN;
            }
        }
    }
}

void snw_instance_choose_below(const snw_instance *instance, uint32_t node) {
    choose(instance, node, true);
}

void snw_instance_choose_playing_states(const snw_instance *instance, uint32_t node) {
    choose(instance, node, false);
}

static void mark_playing(snw_instance *instance) {
    const sinew_graph *graph = instance->graph;
    uint8_t *marks = memset(snw_marks(instance), 0, graph->node_count);
    marks[graph->root] = SNW_PLAYING | SNW_CURRENT;
    for (uint32_t i = graph->node_count; i-- > 0;) {
        const uint32_t index = graph->order[i];
        const snw_node_state *state = &snw_nodes(instance)[index];
        if (!marks[index] || (state->presence == 0 && !(state->flags & SNW_FADING))) {
            marks[index] = 0;
            continue;
        }
        const snw_node *node = &graph->nodes[index];
        const bool is_leaving = (state->flags & (SNW_FADING_OUT | SNW_ONE_SHOT)) == SNW_FADING_OUT;
        const uint32_t current =
            node->kind->current_child ? node->kind->current_child(instance, node) : SINEW_NONE;
        marks[index] &= is_leaving ? SNW_PLAYING : UINT8_MAX;
        for (uint32_t k = 0; k < node->child_count; k++) {
            if (!node->kind->plays_child || node->kind->plays_child(instance, node, k)) {
                marks[graph->edges[node->first_edge + k].child] |=
                    current == SINEW_NONE || current == k ? marks[index] : SNW_PLAYING;
            }
        }
    }
}

static snw_edge_range playing_edges(const snw_instance *instance, const snw_node *node) {
    const snw_edge *edges = instance->graph->edges;
    snw_edge_range range = {node->first_edge, node->first_edge + node->child_count};
    while (range.first < range.end && !snw_marks(instance)[edges[range.first].child]) {
        range.first++;
    }
    while (range.first < range.end && !snw_marks(instance)[edges[range.end - 1].child]) {
        range.end--;
    }
    return range;
}

static void list_playing(snw_instance *instance) {
    const sinew_graph *graph = instance->graph;
    instance->playing_count = 0;
    instance->is_fading = instance->has_host_fades = instance->fades_steer_time = false;
    instance->has_one_shots = false;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const uint32_t index = graph->order[i];
        const snw_node *node = &graph->nodes[index];
        const unsigned flags = snw_nodes(instance)[index].flags;
        bool is_fading = flags & SNW_FADING;
        double left = 0;
        if (snw_marks(instance)[index]) {
            snw_playing(instance)[instance->playing_count++] =
                (snw_playing_node){index, playing_edges(instance, node)};
            is_fading |= node->kind->fade_length && node->kind->fade_length(instance, node, &left) > 0;
        } else if (node->state_size && !node->kind->keeps_state) {
            memset(snw_kind_state(instance, node), 0, node->state_size);
        }
        instance->is_fading |= is_fading;
        instance->fades_steer_time |= is_fading && node->steers_time;
        instance->has_host_fades |= (flags & SNW_FADING) != 0;
        instance->has_one_shots |= (flags & SNW_ONE_SHOT) != 0;
    }
}

/* A clock goes back to its start when it stops. One that has finished still says so, until it runs again. */
static void list_running(snw_instance *instance) {
    const sinew_graph *graph = instance->graph;
    instance->running_count = 0;
    for (uint32_t i = 0; i < graph->clock_count; i++) {
        const snw_clock_plan *plan = &graph->clocks[i];
        snw_clock *clock = &snw_clocks(instance)[i];
        bool runs = false;
        for (uint32_t leaf = plan->first_leaf; leaf < plan->first_leaf + plan->leaf_count; leaf++) {
            const uint32_t node = graph->leaves[leaf].node;
            runs |= snw_marks(instance)[node] && !graph->nodes[node].kind->is_empty;
        }
        const bool was_running = clock->flags & SNW_RUNNING;
        const bool has_finished = clock->flags & SNW_FINISHED;
        if ((runs && !was_running && has_finished) || (!runs && was_running && !has_finished)) {
            /* The host paused it, so only the host's own stopping of it ends the pause, and not a machine's.
             */
            const bool is_by_machine =
                graph->switch_count && snw_nodes(instance)[graph->leaves[plan->first_leaf].node].presence > 0;
            (is_by_machine ? snw_clock_restart : snw_clock_rewind)(clock);
        }
        clock->flags = (clock->flags & ~(uint32_t)SNW_RUNNING) | (runs ? SNW_RUNNING : 0U);
        if (runs) {
            snw_running(instance)[instance->running_count++] =
                (snw_running_clock){.clock = i, .length = snw_clock_length(instance, i)};
        }
    }
}

void snw_instance_summarise(const snw_instance *instance) {
    const sinew_graph *graph = instance->graph;
    const unsigned summary = SNW_ANY_PLAYING | SNW_ANY_UNPAUSED | SNW_ANY_UNFINISHED;
    uint8_t *marks = snw_marks(instance);
    for (uint32_t i = 0; i < instance->playing_count; i++) {
        const uint32_t index = snw_playing(instance)[i].node;
        const snw_edge_range edges = snw_playing(instance)[i].edges;
        const snw_node *node = &graph->nodes[index];
        unsigned below = 0;
        if (node->leaf != SINEW_NONE && !node->kind->is_empty) {
            const unsigned flags = snw_clocks(instance)[node->clock].flags;
            below = SNW_ANY_PLAYING | (flags & SNW_PAUSED ? 0U : SNW_ANY_UNPAUSED) |
                    (flags & SNW_FINISHED ? 0U : SNW_ANY_UNFINISHED);
        }
        for (size_t edge = edges.first; edge < edges.end; edge++) {
            below |= marks[graph->edges[edge].child] & summary;
        }
        marks[index] = (uint8_t)((marks[index] & ~summary) | below);
    }
}

void snw_instance_restructure(snw_instance *instance) {
    const snw_instance_layout *layout = &instance->graph->layout;
    memset(instance->memory + layout->weights[0], 0, layout->playing - layout->weights[0]);
    instance->root_owner = SINEW_NONE;
    mark_playing(instance);
    list_playing(instance);
    list_running(instance);
    snw_instance_summarise(instance);
}
