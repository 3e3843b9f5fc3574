/* A player's life, its weights and parameters, and what it tells of itself. */
#include "runtime/player/player.h"

#include "runtime/base/object.h"
#include "runtime/base/values.h"
#include "runtime/player/inertia.h"

sinew_status snw_player_check(const sinew_player *player, uint32_t node, sinew_error *error) {
    SNW_REQUIRE(player, error);
    return node < player->instance.graph->node_count ? SINEW_OK
                                                     : snw_fail_index(error, "graph", "node", node);
}

void *snw_player_allocate(const sinew_player *player, size_t size) {
    return player->arena.allocator.allocate(player->arena.allocator.user, size);
}

void snw_player_free(const sinew_player *player, void *memory) {
    if (memory) {
        player->arena.allocator.release(player->arena.allocator.user, memory);
    }
}

void snw_player_weigh_stale(const sinew_player *player) {
    sinew_player *cache = (sinew_player *)player;
    snw_lock(&cache->lock);
    if (snw_atomic_load(&cache->is_stale)) {
        snw_instance_weigh(&cache->instance);
        snw_atomic_store(&cache->is_stale, false);
    }
    snw_unlock(&cache->lock);
}

/* Enough for a frame, in which a leaf's events may fall into two stretches and each machine may switch. */
static uint32_t crossing_room(const sinew_graph *graph) {
    return graph->event_leaf_count + (graph->event_leaf_count > 0) + 4 * graph->switch_count;
}

size_t snw_player_block_size(const sinew_graph *graph) {
    return graph->layout.size + crossing_room(graph) * sizeof(snw_crossing) +
           2 * (size_t)graph->slot_count * sizeof(snw_motion_source *);
}

void snw_player_fill_block(const sinew_graph *graph, void *block, snw_instance *instance,
                           snw_events *events) {
    memset(block, 0, snw_player_block_size(graph));
    memcpy(block, graph->first_state, graph->layout.state_size);
    *events = (snw_events){.crossings = (snw_crossing *)((unsigned char *)block + graph->layout.size),
                           .capacity = crossing_room(graph)};
    *instance = (snw_instance){.graph = graph,
                               .memory = block,
                               .slots = (const snw_motion_source **)(events->crossings + events->capacity)};
    snw_object_retain(graph);
}

void snw_player_leave_graph(sinew_player *player) {
    for (size_t i = 0; i < 2 * (size_t)player->instance.graph->slot_count; i++) {
        snw_slot_release(player->instance.slots[i]);
    }
    snw_player_free(player, player->events.is_allocated ? player->events.crossings : NULL);
    snw_player_free(player, player->inertia);
    snw_player_free(player, player->spare);
    snw_player_free(player, player->block);
    snw_object_release(player->instance.graph);
}

sinew_status sinew_player_create(const sinew_graph *graph, sinew_player **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(graph, error);
    sinew_player *player = snw_object_create_from(graph->rig, sizeof *player + snw_player_block_size(graph));
    if (!player) {
        return SNW_OUT_OF_MEMORY(error);
    }
    snw_player_fill_block(graph, player + 1, &player->instance, &player->events);
    player->root_step = SNW_RIGID_IDENTITY;
    snw_player_restructure(player);
    if (graph->has_inertial_switches && !snw_inertia_reserve(player)) {
        sinew_player_destroy(player);
        return SNW_OUT_OF_MEMORY(error);
    }
    *out = player;
    return SINEW_OK;
}

void sinew_player_destroy(sinew_player *player) {
    if (player) {
        snw_player_leave_graph(player);
        snw_object_release(player);
    }
}

const sinew_graph *sinew_player_graph(const sinew_player *player) {
    return player ? player->instance.graph : NULL;
}

sinew_status sinew_player_set_weight(sinew_player *player, uint32_t node, float weight, sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    if (!(weight >= 0 && isfinite(weight))) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "graph node \"%s\": its weight must be finite and not negative, not %g",
                        player->instance.graph->desc.nodes[node].name, weight);
    }
    snw_node_state *state = &snw_nodes(&player->instance)[node];
    if (state->weight != weight) {
        snw_player_invalidate(player);
    }
    state->weight = weight;
    state->flags |= SNW_HOST_WEIGHT;
    return SINEW_OK;
}

static sinew_status check_parameter(const sinew_player *player, uint32_t parameter, sinew_error *error) {
    SNW_REQUIRE(player, error);
    return parameter < player->instance.graph->desc.parameter_count
               ? SINEW_OK
               : snw_fail_index(error, "graph", "parameter", parameter);
}

sinew_status sinew_player_set_parameter(sinew_player *player, uint32_t parameter, float value,
                                        sinew_error *error) {
    SNW_TRY(check_parameter(player, parameter, error));
    const sinew_parameter *declared = &player->instance.graph->desc.parameters[parameter];
    if (!isfinite(value)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the parameter \"%s\" must be finite", declared->name);
    }
    float *own = &snw_parameters(&player->instance)[parameter];
    value = declared->type == SINEW_PARAMETER_NUMBER ? value : (float)(value != 0);
    if (*own != value) {
        player->calm_seconds = 0;
        player->is_stale.value |= player->instance.graph->is_weighed[parameter];
    }
    *own = value;
    return SINEW_OK;
}

sinew_status sinew_player_get_parameter(const sinew_player *player, uint32_t parameter, float *out,
                                        sinew_error *error) {
    SNW_TRY(check_parameter(player, parameter, error));
    SNW_REQUIRE(out, error);
    *out = snw_parameters(&player->instance)[parameter];
    return SINEW_OK;
}

sinew_transform sinew_player_root_motion(const sinew_player *player) {
    const snw_rigid step = player ? player->root_step : SNW_RIGID_IDENTITY;
    const snw_vec3 move = step.translation;
    return (sinew_transform){{(float)snw_within_floats(move.x), (float)snw_within_floats(move.y),
                              (float)snw_within_floats(move.z)},
                             {0, (float)step.y, 0, (float)step.w},
                             {1, 1, 1}};
}

/* In double precision, so that rounding has no bias that would scale the matrix over a long walk. */
void sinew_player_apply_root_motion(const sinew_player *player, float transform[16]) {
    if (!player || !transform || transform == player->moved_transform) {
        return;
    }
    const snw_rigid step = player->root_step;
    const double square = step.y * step.y + step.w * step.w;
    const double sine = 2 * step.y * step.w / square;
    const double cosine = (step.w * step.w - step.y * step.y) / square;
    for (size_t row = 0; row < 3; row++) {
        const snw_vec3 axes = {transform[row], transform[4 + row], transform[8 + row]};
        transform[row] = (float)snw_within_floats(cosine * axes.x - sine * axes.z);
        transform[8 + row] = (float)snw_within_floats(sine * axes.x + cosine * axes.z);
        transform[12 + row] =
            (float)snw_within_floats(transform[12 + row] + snw_vec3_dot(axes, step.translation));
    }
}

sinew_status sinew_player_state(const sinew_player *player, uint32_t node, sinew_node_state *out,
                                sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    SNW_REQUIRE(out, error);
    snw_player_weigh(player);
    const snw_instance *instance = &player->instance;
    const snw_node *at = &instance->graph->nodes[node];
    const snw_node_state *state = &snw_nodes(instance)[node];
    const unsigned marks = snw_marks(instance)[node];
    *out = (sinew_node_state){
        .weight = state->weight,
        .fade = state->presence,
        .effective_weight = snw_weights_for(instance, SNW_FOR_POSE).influence[node],
        .playing = marks & SNW_ANY_PLAYING,
        .state = at->kind->current_child
                     ? instance->graph->edges[at->first_edge + at->kind->current_child(instance, at)].child
                     : SINEW_NONE};
    if (at->leaf == SINEW_NONE) {
        out->paused = out->playing && !(marks & SNW_ANY_UNPAUSED);
        out->finished = out->playing && !(marks & SNW_ANY_UNFINISHED);
        return SINEW_OK;
    }
    const snw_clock *clock = &snw_clocks(instance)[at->clock];
    const snw_running_clock pace = snw_clock_pace(instance, at->clock);
    out->paused = clock->flags & SNW_PAUSED;
    out->finished = clock->flags & SNW_FINISHED;
    out->speed = state->speed;
    out->repeat = clock->repeat;
    out->seconds = snw_leaf_time_at(instance->graph, &instance->graph->leaves[at->leaf],
                                    clock->flags & SNW_MOVED ? clock->phase
                                    : pace.rate < 0          ? pace.length
                                                             : 0)
                       .seconds;
    out->elapsed = clock->elapsed;
    out->completions = clock->completions;
    return SINEW_OK;
}
