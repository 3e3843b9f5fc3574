/* The host's fades and one-shots: which nodes go out, and how the one that comes in is made ready. */
#include "runtime/math/easing.h"
#include "runtime/player/inertia.h"

static uint16_t next_fade_number(const snw_instance *instance) {
    uint16_t highest = 0;
    for (uint32_t i = 0; i < instance->graph->node_count; i++) {
        highest = snw_nodes(instance)[i].fade_id > highest ? snw_nodes(instance)[i].fade_id : highest;
    }
    return (uint16_t)(highest + 1);
}

/* Whether the pose would jump if an empty branch, which is chosen, were taken out and filled at once: it may
 * dilute light siblings in a blend, or share a node with another branch. */
static bool affects_others(const snw_instance *instance, uint32_t node) {
    const sinew_graph *graph = instance->graph;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const snw_node *parent = &graph->nodes[i];
        bool is_counted = false;
        bool is_light = parent->has_masks_below;
        for (size_t edge = parent->first_edge;
             !snw_is_chosen(instance, i) && edge < parent->first_edge + parent->child_count; edge++) {
            const uint32_t child = graph->edges[edge].child;
            const float weight = snw_edge_weights(instance)[edge];
            if (child != node && snw_is_chosen(instance, child)) {
                return true;
            }
            is_counted |= child == node && snw_nodes(instance)[node].presence > 0;
            is_light |= weight > 0 && weight != 1;
        }
        if (parent->kind->combiner == &snw_blend_combiner && is_counted && is_light) {
            return true;
        }
    }
    return false;
}

/* Readies a node that shows nothing now to come in from nothing, which changes no pose. */
static void prepare_arrival(const snw_instance *instance, uint32_t node, const sinew_fade *fade) {
    const sinew_graph *graph = instance->graph;
    snw_node_state *states = snw_nodes(instance);
    if (states[node].weight == 0 && snw_weights_for(instance, SNW_FOR_POSE).influence[node] == 0) {
        states[node].weight = 1;
        states[node].flags |= SNW_HOST_WEIGHT;
        states[node].presence = 0;
    }
    snw_instance_choose_below(instance, node);
    for (uint32_t i = 0; i < graph->leaf_count; i++) {
        if (snw_is_chosen(instance, graph->leaves[i].node) && states[graph->leaves[i].node].presence > 0) {
            return;
        }
    }
    const bool fills_gradually = affects_others(instance, node);
    const uint16_t number = next_fade_number(instance);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        if (snw_is_chosen(instance, i)) {
            snw_one_shot_cancel(instance, i);
            if (fills_gradually) {
                snw_fade_start(&states[i], SNW_FADING_IN, fade, number);
            } else {
                snw_presence_set(&states[i], i == node ? 0 : 1);
            }
        }
    }
}

static bool has_child(const sinew_graph *graph, const snw_node *node, uint32_t child) {
    for (uint32_t k = 0; k < node->child_count; k++) {
        if (graph->edges[node->first_edge + k].child == child) {
            return true;
        }
    }
    return false;
}

static bool are_siblings(const sinew_graph *graph, uint32_t a, uint32_t b) {
    for (uint32_t i = 0; i < graph->node_count; i++) {
        if (has_child(graph, &graph->nodes[i], a) && has_child(graph, &graph->nodes[i], b)) {
            return true;
        }
    }
    return false;
}

static void choose_leaving(const snw_instance *instance, uint32_t from, uint32_t to) {
    const sinew_graph *graph = instance->graph;
    const snw_node_state *states = snw_nodes(instance);
    const bool interrupts = from < graph->node_count && states[from].flags & SNW_FADING;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const bool is_in_its_fade =
            interrupts && states[i].flags & SNW_FADING && states[i].fade_id == states[from].fade_id;
        snw_set_flags(&snw_marks(instance)[i], SNW_CHOSEN, i == from || is_in_its_fade);
    }
    for (uint32_t i = 0; from == SINEW_SIBLINGS && i < graph->node_count; i++) {
        const snw_node *parent = &graph->nodes[i];
        for (uint32_t k = has_child(graph, parent, to) ? parent->child_count : 0; k-- > 0;) {
            snw_marks(instance)[graph->edges[parent->first_edge + k].child] |= SNW_CHOSEN;
        }
    }
}

static void start_fade(sinew_player *player, uint32_t from, uint32_t to, const sinew_fade *fade,
                       unsigned extra_flags) {
    const snw_instance *instance = &player->instance;
    snw_player_weigh(player);
    if (to != SINEW_NOTHING) {
        snw_one_shot_cancel(instance, to);
        prepare_arrival(instance, to, fade);
    }
    choose_leaving(instance, from, to);
    const uint16_t number = next_fade_number(instance);
    const unsigned arrival = SNW_FADING_IN | extra_flags | (fade->full_root_motion ? SNW_FULL_ROOT : 0U);
    for (uint32_t i = 0; i < instance->graph->node_count; i++) {
        if (i == to || snw_is_chosen(instance, i)) {
            snw_fade_start(&snw_nodes(instance)[i], i == to ? arrival : SNW_FADING_OUT, fade, number);
        }
    }
    snw_player_restructure(player);
}

static sinew_status check_seconds(double seconds, sinew_error *error) {
    return seconds >= 0 && isfinite(seconds)
               ? SINEW_OK
               : SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "a fade's time must be finite and not negative");
}

/* A machine's transitions choose its states, so a fade that left one absent would blank the machine for good.
 */
static sinew_status check_fade(sinew_player *player, uint32_t from, uint32_t to, const sinew_fade *fade,
                               bool is_inertial, sinew_error *error) {
    const sinew_graph *graph = player->instance.graph;
    SNW_TRY(check_seconds(fade->seconds, error));
    SNW_TRY(fade->ease == sinew_easing_apply && fade->user ? snw_easing_check(fade->user, error) : SINEW_OK);
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const snw_node *machine = &graph->nodes[graph->switches[i]];
        for (uint32_t k = 0; k < machine->child_count; k++) {
            const uint32_t state = graph->edges[machine->first_edge + k].child;
            if (state == to || state == from ||
                (from == SINEW_SIBLINGS && graph->nodes[state].shared != SINEW_NONE &&
                 are_siblings(graph, state, to))) {
                return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                                "graph node \"%s\" is a state of \"%s\", which only its transitions change",
                                graph->desc.nodes[state].name, graph->desc.nodes[graph->switches[i]].name);
            }
        }
    }
    return !is_inertial || snw_inertia_reserve(player) ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
}

sinew_status sinew_player_fade(sinew_player *player, uint32_t from, uint32_t to, sinew_fade fade,
                               sinew_error *error) {
    if (to == SINEW_SIBLINGS || (from == SINEW_SIBLINGS && to == SINEW_NOTHING)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "SINEW_SIBLINGS is for `from`, and needs a node for `to`");
    }
    SNW_TRY(snw_player_check(player, from == SINEW_SIBLINGS || from == SINEW_NOTHING ? 0 : from, error));
    SNW_TRY(snw_player_check(player, to == SINEW_NOTHING ? 0 : to, error));
    SNW_TRY(check_fade(player, from, to, &fade, fade.inertial, error));
    const bool is_smoothed =
        fade.inertial && fade.seconds > 0 && snw_inertia_begin(player, SINEW_NONE, fade.seconds);
    fade.seconds = is_smoothed ? 0 : fade.seconds;
    start_fade(player, from, to, &fade, 0);
    if (is_smoothed) {
        snw_inertia_commit(player);
    }
    return SINEW_OK;
}

sinew_status sinew_player_one_shot(sinew_player *player, uint32_t node, sinew_fade fade_in,
                                   double fade_out_seconds, sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    SNW_TRY(check_seconds(fade_out_seconds, error));
    const snw_instance *instance = &player->instance;
    const snw_node *at = &instance->graph->nodes[node];
    if (at->clock == SINEW_NONE ||
        (at->group != SINEW_NONE && at->group != node && instance->graph->clocks[at->clock].leaf_count > 1)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "graph node \"%s\" has no clock of its own, which a one-shot needs",
                        instance->graph->desc.nodes[node].name);
    }
    snw_player_weigh(player);
    const bool is_showing =
        snw_marks(instance)[node] & SNW_LIVE && snw_clocks(instance)[at->clock].flags & SNW_MOVED;
    const bool needs_inertia = fade_in.seconds > 0 && (fade_in.inertial || is_showing);
    SNW_TRY(check_fade(player, SINEW_NOTHING, node, &fade_in, needs_inertia, error));
    /* Fades that would overlap shrink alike, or the height of their meeting would depend on the steps. */
    const snw_running_clock pace = snw_clock_pace(instance, at->clock);
    const double both = fade_in.seconds + fade_out_seconds;
    const double fit = pace.rate != 0 && both > 0 ? fmin(pace.length / fabs(pace.rate) / both, 1) : 1;
    fade_in.seconds *= fit;
    const bool is_smoothed = needs_inertia && snw_inertia_begin(player, SINEW_NONE, fade_in.seconds);
    fade_in.seconds = is_smoothed && fade_in.inertial ? 0 : fade_in.seconds;
    start_fade(player, SINEW_NOTHING, node, &fade_in, SNW_ONE_SHOT);
    snw_nodes(instance)[node].fade_out_seconds = (float)fmin(fade_out_seconds * fit, FLT_MAX);
    snw_clock_rewind(&snw_clocks(instance)[at->clock]);
    snw_instance_summarise(instance);
    if (is_smoothed) {
        snw_inertia_commit(player);
    }
    return SINEW_OK;
}
