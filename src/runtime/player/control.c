/* The host's commands about time. Each acts on the leaves at or below a node, and on their clocks. */
#include "runtime/player/player.h"

static bool has_chosen_leaf(const snw_instance *instance, uint32_t clock) {
    const snw_clock_plan *plan = &instance->graph->clocks[clock];
    for (uint32_t i = plan->first_leaf; i < plan->first_leaf + plan->leaf_count; i++) {
        if (snw_is_chosen(instance, instance->graph->leaves[i].node)) {
            return true;
        }
    }
    return false;
}

sinew_status sinew_player_command(sinew_player *player, uint32_t node, sinew_command command,
                                  sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    if ((unsigned)command > SINEW_REPLAY) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "there is no command %d", (int)command);
    }
    const snw_instance *instance = &player->instance;
    const sinew_graph *graph = instance->graph;
    const bool keeps_presence = command == SINEW_PAUSE || command == SINEW_RESUME;
    snw_instance_choose_below(instance, node);
    for (uint32_t i = 0; !keeps_presence && i < graph->node_count; i++) {
        if (snw_is_chosen(instance, i)) {
            snw_one_shot_cancel(instance, i);
            /* Stopping leaves the nodes above the leaves as they are, so that playing one clip is enough to
             * see it. */
            snw_presence_set(&snw_nodes(instance)[i],
                             command == SINEW_STOP && graph->nodes[i].leaf != SINEW_NONE ? 0 : 1);
        }
        if (snw_is_chosen(instance, i) && command != SINEW_PLAY && !graph->nodes[i].kind->keeps_state) {
            memset(snw_kind_state(instance, &graph->nodes[i]), 0, graph->nodes[i].state_size);
        }
    }
    for (uint32_t i = 0; i < graph->clock_count; i++) {
        snw_clock *clock = &snw_clocks(instance)[i];
        if (keeps_presence && has_chosen_leaf(instance, i)) {
            clock->flags =
                (clock->flags & ~(uint32_t)SNW_PAUSED) | (command == SINEW_PAUSE ? SNW_PAUSED : 0U);
        } else if (command == SINEW_REPLAY && has_chosen_leaf(instance, i)) {
            snw_clock_rewind(clock);
        }
    }
    snw_player_restructure(player);
    return SINEW_OK;
}

sinew_status sinew_player_set_speed(sinew_player *player, uint32_t node, float speed, sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    if (!isfinite(speed)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the speed is not finite");
    }
    const snw_instance *instance = &player->instance;
    const bool is_leaf = instance->graph->nodes[node].leaf != SINEW_NONE;
    if (!is_leaf) {
        snw_instance_choose_below(instance, node);
    }
    for (uint32_t i = is_leaf ? node : 0; i < (is_leaf ? node + 1 : instance->graph->node_count); i++) {
        if (is_leaf || (snw_is_chosen(instance, i) && instance->graph->nodes[i].leaf != SINEW_NONE)) {
            snw_nodes(instance)[i].speed = speed;
            snw_nodes(instance)[i].flags |= SNW_HOST_SPEED;
        }
    }
    snw_player_invalidate(player);
    return SINEW_OK;
}

sinew_status sinew_player_set_repeat(sinew_player *player, uint32_t node, uint32_t plays,
                                     sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    const snw_instance *instance = &player->instance;
    snw_instance_choose_below(instance, node);
    for (uint32_t i = 0; i < instance->graph->clock_count; i++) {
        if (has_chosen_leaf(instance, i)) {
            snw_clock *clock = &snw_clocks(instance)[i];
            clock->repeat = plays;
            clock->flags |= SNW_HOST_REPEAT;
            snw_clock_resume_if_allowed(clock, snw_clock_length(instance, i));
        }
    }
    snw_instance_summarise(instance);
    snw_player_invalidate(player);
    return SINEW_OK;
}

static void set_phase(snw_clock *clock, double phase) {
    if ((clock->flags & (SNW_FINISHED | SNW_RUNNING)) ==
        SNW_FINISHED) { /* Or playing it would undo the seek. */
        snw_clock_rewind(clock);
    } else if (clock->flags & SNW_FINISHED && phase != clock->phase) { /* Its last play goes on. */
        clock->flags &= ~(uint32_t)SNW_FINISHED;
        clock->completions -= clock->completions > 0;
    }
    clock->phase = phase;
    clock->flags |= SNW_MOVED;
}

static sinew_status go_to(sinew_player *player, uint32_t node, double seconds, bool fires,
                          sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    if (!isfinite(seconds)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the time is not finite");
    }
    const snw_instance *instance = &player->instance;
    const sinew_graph *graph = instance->graph;
    snw_player_weigh(player);
    snw_instance_choose_playing_states(instance, node);
    if (fires) {
        snw_events_clear(&player->events);
    }
    for (uint32_t i = 0; i < graph->clock_count; i++) {
        if (!has_chosen_leaf(instance, i)) {
            continue;
        }
        snw_clock *clock = &snw_clocks(instance)[i];
        double phase = clock->phase;
        snw_clock_move move = {.from = phase};
        if (graph->nodes[node].leaf != SINEW_NONE) {
            move = snw_leaf_go_to(graph, &graph->leaves[graph->nodes[node].leaf], seconds, &phase);
        } else if (graph->clocks[i].group != SINEW_NONE) {
            const double duration = snw_group_duration(instance, i);
            phase = duration > 0 ? seconds / duration * graph->clocks[i].cycles : 0;
        } else {
            phase = seconds;
        }
        set_phase(clock, fmin(fmax(phase, 0), snw_clock_length(instance, i)));
        move.is_reverse = move.wraps > 0 ? move.is_reverse : clock->phase < move.from;
        if (fires) {
            snw_note_crossing(player, i, &move, (snw_stretch){0, 1}, false);
        }
    }
    for (uint32_t i = 0; i < instance->running_count; i++) {
        snw_running(instance)[i].quiet_until = 0;
    }
    player->calm_seconds = 0;
    snw_instance_summarise(instance);
    return SINEW_OK;
}

sinew_status sinew_player_seek(sinew_player *player, uint32_t node, double seconds, sinew_error *error) {
    return go_to(player, node, seconds, false, error);
}

sinew_status sinew_player_scrub(sinew_player *player, uint32_t node, double seconds, sinew_error *error) {
    return go_to(player, node, seconds, true, error);
}
