/* Moves a player to another graph, by the names of its nodes and parameters. */
#include "runtime/player/inertia.h"

static void carry_clock(const snw_instance *to, const snw_node *node, const snw_instance *from,
                        const snw_node *old) {
    const snw_clock *before = &snw_clocks(from)[old->clock];
    snw_clock *clock = &snw_clocks(to)[node->clock];
    const uint32_t repeat = before->flags & SNW_HOST_REPEAT ? before->repeat : clock->repeat;
    const double length = snw_clock_length(to, node->clock);
    const double old_length = snw_clock_length(from, old->clock);
    const snw_clock_plan *plan = &to->graph->clocks[node->clock];
    const snw_clock_plan *old_plan = &from->graph->clocks[old->clock];
    const snw_leaf_node *leaf = &to->graph->leaves[node->leaf];
    const double seconds = snw_leaf_seconds(from, &from->graph->leaves[old->leaf]);
    *clock = *before;
    clock->repeat = repeat;
    clock->phase = before->phase == old_length && old_length > 0 ? length : fmin(clock->phase, length);
    /* A phase means the same only between plain groups. Otherwise the leaf keeps its time. */
    const bool may_mean_otherwise =
        plan->pattern || old_plan->pattern || (plan->group == SINEW_NONE) != (old_plan->group == SINEW_NONE);
    if (may_mean_otherwise && !(before->flags & SNW_FINISHED) && snw_leaf_seconds(to, leaf) != seconds) {
        clock->phase = fmin(fmax(snw_leaf_phase(to->graph, leaf, seconds), 0), length);
    }
    snw_clock_resume_if_allowed(clock, length);
}

static void carry_node(const snw_instance *to, uint32_t index, const snw_instance *from, uint32_t old_index) {
    const snw_node *node = &to->graph->nodes[index];
    const snw_node *old = &from->graph->nodes[old_index];
    const snw_node_state fresh = snw_nodes(to)[index];
    snw_node_state *state = &snw_nodes(to)[index];
    *state = snw_nodes(from)[old_index];
    state->weight = state->flags & SNW_HOST_WEIGHT ? state->weight : fresh.weight;
    state->speed = state->flags & SNW_HOST_SPEED ? state->speed : fresh.speed;
    state->presence = state->flags & SNW_HOST_PRESENCE ? state->presence : fresh.presence;
    if (node->clock == SINEW_NONE && state->flags & SNW_ONE_SHOT) {
        snw_presence_set(state, 0);
    }
    if (node->kind != old->kind) {
        return;
    }
    if (node->kind->carry_over) {
        node->kind->carry_over(to, node, from, old);
    } else if (node->state_size == old->state_size) {
        memcpy(snw_kind_state(to, node), snw_kind_state(from, old), node->state_size);
    }
}

static uint32_t namesake_in(const sinew_graph *other, const sinew_graph *graph, uint32_t node) {
    return sinew_graph_find_node(other, graph->desc.nodes[node].name);
}

/* A clock takes its time from the leaf that showed most, by the player's `influence`. */
static void carry_clocks(const snw_instance *to, const snw_instance *from, const float *influence) {
    const sinew_graph *graph = to->graph;
    for (const snw_clock_plan *plan = graph->clocks; plan < graph->clocks + graph->clock_count; plan++) {
        const snw_node *leader[2] = {NULL, NULL};
        float most = -1;
        for (uint32_t i = plan->first_leaf; i < plan->first_leaf + plan->leaf_count; i++) {
            const snw_node *node = &graph->nodes[graph->leaves[i].node];
            const uint32_t index = namesake_in(from->graph, graph, graph->leaves[i].node);
            if (index == SINEW_NONE || from->graph->nodes[index].kind != node->kind) {
                continue;
            }
            const snw_node *old = &from->graph->nodes[index];
            const float claim = snw_clocks(from)[old->clock].flags & SNW_RUNNING ? 1 + influence[index] : 0;
            if (claim > most) {
                most = claim;
                leader[0] = node;
                leader[1] = old;
            }
        }
        if (leader[0]) {
            carry_clock(to, leader[0], from, leader[1]);
        }
    }
}

/* It touches the instances' states alone. What has no namesake is as in a new player. */
static void carry_state(const snw_instance *to, const snw_instance *from, const sinew_player *player) {
    const sinew_graph *graph = to->graph;
    memcpy(to->memory, graph->first_state, graph->layout.state_size);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const uint32_t old = namesake_in(from->graph, graph, i);
        if (old != SINEW_NONE) {
            carry_node(to, i, from, old);
        }
    }
    carry_clocks(to, from, snw_weights_for(&player->instance, SNW_FOR_POSE).influence);
    for (uint32_t i = 0; i < graph->desc.parameter_count; i++) {
        const uint32_t old = sinew_graph_find_parameter(from->graph, graph->desc.parameters[i].name);
        const sinew_parameter *before = old == SINEW_NONE ? NULL : &from->graph->desc.parameters[old];
        if (before && before->type == graph->desc.parameters[i].type &&
            snw_parameters(from)[old] != before->value) {
            snw_parameters(to)[i] = snw_parameters(from)[old];
        }
    }
}

/* Their offsets are measured again, from the two states in the new graph. */
static void carry_inertia(sinew_player *moved, const sinew_player *player) {
    snw_instance to = moved->instance;
    snw_instance from = player->instance;
    moved->inertia_count = player->inertia_count;
    for (uint32_t i = 0; i < player->inertia_count; i++) {
        const snw_inertia_record *old = &player->inertia->records[i];
        snw_inertia_record *record = &moved->inertia->records[i];
        record->time = old->time;
        record->time.node = old->time.node < from.graph->node_count
                                ? namesake_in(to.graph, from.graph, old->time.node)
                                : SINEW_NONE;
        for (int is_after = 0; is_after < 2; is_after++) {
            to.memory = is_after ? record->after : record->before;
            from.memory = is_after ? old->after : old->before;
            carry_state(&to, &from, player);
        }
    }
}

static sinew_status carry_slot(const snw_instance *to, const snw_node *node, const snw_instance *from,
                               const snw_node *old, sinew_error *error) {
    const snw_motion_source *held =
        node->kind->is_slot && old->kind->is_slot ? from->slots[from->graph->leaves[old->leaf].slot] : NULL;
    if (!held) {
        return SINEW_OK;
    }
    const snw_leaf_node *leaf = &to->graph->leaves[node->leaf];
    sinew_pose *bound = NULL;
    sinew_status status = held->pose && from->graph->rig != to->graph->rig
                              ? snw_slot_bind_pose(from->graph, held->pose, to->graph, &bound, error)
                              : SINEW_OK;
    if (status == SINEW_OK) {
        status = snw_slot_create(to->graph, leaf, held->clip, bound ? bound : held->pose,
                                 &to->slots[leaf->slot], error);
    }
    sinew_pose_destroy(bound);
    return status;
}

static sinew_status carry(sinew_player *moved, const sinew_player *player, sinew_error *error) {
    const snw_instance *to = &moved->instance;
    const snw_instance *from = &player->instance;
    bool any_matches = false;
    for (uint32_t i = 0; i < to->graph->node_count; i++) {
        const uint32_t old = namesake_in(from->graph, to->graph, i);
        SNW_TRY(old == SINEW_NONE
                    ? SINEW_OK
                    : carry_slot(to, &to->graph->nodes[i], from, &from->graph->nodes[old], error));
        any_matches |= old != SINEW_NONE;
    }
    if (!any_matches) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "the graph has no node of the same name as one of the player's");
    }
    if ((to->graph->has_inertial_switches || player->inertia_count) && !snw_inertia_reserve(moved)) {
        return SNW_OUT_OF_MEMORY(error);
    }
    carry_state(to, from, player);
    carry_inertia(moved, player);
    return SINEW_OK;
}

sinew_status sinew_player_retarget(sinew_player *player, const sinew_graph *graph, sinew_error *error) {
    SNW_REQUIRE(player, error);
    SNW_REQUIRE(graph, error);
    sinew_player moved = {.arena = player->arena,
                          .root_step = player->root_step,
                          .moved_transform = player->moved_transform,
                          .block = snw_player_allocate(player, snw_player_block_size(graph))};
    if (!moved.block) {
        return SNW_OUT_OF_MEMORY(error);
    }
    snw_player_weigh(player);
    snw_player_fill_block(graph, moved.block, &moved.instance, &moved.events);
    const sinew_status status = carry(&moved, player, error);
    snw_player_leave_graph(status == SINEW_OK ? player : &moved);
    if (status == SINEW_OK) {
        *player = moved;
        snw_player_restructure(player);
    }
    return status;
}
