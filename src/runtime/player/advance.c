/* Advances a player. While weights change or machines switch, the step is cut into stretches, so that root
 * motion, phases and the weights of events do not depend on the frame rate. */
#include "runtime/player/inertia.h"

enum {
    MOST_STRETCHES = 1 << 16, /* Beyond this, the rest of a step is one stretch. */
    MOST_INSTANT_SWITCHES =
        8 /* Times the number of machines, with no time between; so that a ring of them ends. */
};

static void keep_earlier_weights(const snw_instance *instance) {
    const sinew_graph *graph = instance->graph;
    const float *pose = snw_weights_for(instance, SNW_FOR_POSE).influence;
    const float *root =
        snw_weights_for(instance, graph->desc.root_motion ? SNW_FOR_ROOT_MOTION : SNW_FOR_POSE).influence;
    for (snw_running_clock *running = snw_running(instance), *end = running + instance->running_count;
         running < end; running++) {
        const snw_clock_plan *plan = &graph->clocks[running->clock];
        running->earlier_rate = running->rate;
        for (uint32_t i = plan->first_leaf; i < plan->first_leaf + plan->leaf_count; i++) {
            snw_earlier_weights_by_leaf(instance)[i] =
                (snw_earlier_weights){pose[graph->leaves[i].node], root[graph->leaves[i].node]};
        }
    }
}

/* The machines inside a state report that they leave their own states, from the innermost out. */
static void leave_machines_below(sinew_player *player, uint32_t state, double progress) {
    const snw_instance *instance = &player->instance;
    const sinew_graph *graph = instance->graph;
    if (graph->switch_count == 1 || graph->nodes[state].leaf != SINEW_NONE) {
        return;
    }
    snw_instance_choose_below(instance, state);
    for (uint32_t i = graph->switch_count; i-- > 0;) {
        const snw_node *node = &graph->nodes[graph->switches[i]];
        snw_switch change;
        if (snw_is_chosen(instance, graph->switches[i]) && node->kind->leave(instance, node, &change)) {
            snw_note_switch(player, &change, progress);
            snw_next_switches(instance)[i].seconds = INFINITY;
        }
    }
}

static void make_switch(sinew_player *player, const snw_switch *change, double progress) {
    const snw_node *node = &player->instance.graph->nodes[change->node];
    player->calm_seconds = 0;
    if (change->left != SINEW_NONE) {
        leave_machines_below(player, change->left, progress);
    }
    snw_note_switch(player, change, progress);
    const float seconds = node->kind->inertial_seconds(&player->instance, node, change->choice);
    const bool is_smoothed = seconds > 0 && snw_inertia_begin(player, change->node, seconds);
    node->kind->apply_switch(&player->instance, node, change->choice, is_smoothed);
    if (change->left != SINEW_NONE) {
        snw_player_restructure(player);
    }
    if (is_smoothed) {
        snw_inertia_commit(player);
    }
}

/* From the top down, so that a machine that has just been entered sees the same parameters. */
static void switch_by_conditions(sinew_player *player, double direction) {
    const snw_instance *instance = &player->instance;
    const sinew_graph *graph = instance->graph;
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const snw_node *node = &graph->nodes[graph->switches[i]];
        snw_switch change = {.left = SINEW_NONE};
        while (change.left == SINEW_NONE && snw_marks(instance)[graph->switches[i]] & SNW_PLAYING) {
            snw_player_weigh(player);
            if (!node->kind->find_switch(instance, node, true, direction, &change)) {
                break;
            }
            make_switch(player, &change, 0);
        }
    }
}

/* The first switch that time will bring. `calm_seconds` ends just before it, or at once if a fade may
 * change when it comes. */
static snw_switch next_switch(sinew_player *player, double direction) {
    const snw_instance *instance = &player->instance;
    const sinew_graph *graph = instance->graph;
    snw_switch first = {.seconds = INFINITY};
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const snw_node *node = &graph->nodes[graph->switches[i]];
        snw_switch *change = &snw_next_switches(instance)[i];
        if (!(snw_marks(instance)[graph->switches[i]] & SNW_PLAYING &&
              node->kind->find_switch(instance, node, false, direction, change))) {
            *change = (snw_switch){.seconds = INFINITY};
        }
        first = change->seconds < first.seconds ? *change : first;
    }
    player->calm_seconds =
        instance->fades_steer_time
            ? 0
            : snw_min(first.seconds * (1 - 1e-6) - 2 * first.rounding, player->calm_seconds);
    return first;
}

/* Of those that next_switch found, all that `seconds` have brought: an exit point that has been crossed is
 * not found again. */
static void make_due_switches(sinew_player *player, double seconds, double progress) {
    const snw_instance *instance = &player->instance;
    for (uint32_t i = 0; i < instance->graph->switch_count; i++) {
        const snw_switch *due = &snw_next_switches(instance)[i];
        const unsigned marks = snw_marks(instance)[instance->graph->switches[i]];
        const bool was_entered_again = !due->enter_event && marks & SNW_CURRENT;
        if (due->seconds <= seconds + due->rounding && marks & SNW_PLAYING && !was_entered_again) {
            make_switch(player, due, progress);
        }
    }
}

static void forget_finishes(snw_instance *instance) {
    for (uint32_t i = 0; instance->has_just_finished && i < instance->running_count; i++) {
        snw_running(instance)[i].has_just_finished = false;
    }
    instance->has_just_finished = false;
}

/* True if a fade ends. With `is_even`, the weights are taken to change evenly meanwhile. */
static bool play_stretch(sinew_player *player, double seconds, snw_stretch stretch, bool is_even) {
    snw_instance *instance = &player->instance;
    if (is_even) {
        keep_earlier_weights(instance);
    }
    const bool any_ends = instance->is_fading && snw_fades_advance(instance, fabs(seconds));
    if (instance->is_fading && !player->is_stale.value) {
        snw_instance_weigh_fades(instance);
    }
    snw_player_weigh(player);
    forget_finishes(instance);
    player->calm_seconds -= fabs(seconds);
    snw_move_clocks_in_stretch(player, seconds, stretch, is_even);
    if (player->inertia_count) {
        snw_inertia_advance(player, fabs(seconds));
    }
    return any_ends;
}

static void clear_triggers(sinew_player *player) {
    const sinew_graph *graph = player->instance.graph;
    float *values = snw_parameters(&player->instance);
    for (uint32_t i = 0; graph->has_triggers && i < graph->desc.parameter_count; i++) {
        if (graph->desc.parameters[i].type == SINEW_PARAMETER_TRIGGER && values[i] != 0) {
            values[i] = 0;
            player->calm_seconds = 0;
        }
    }
}

/* How long the next stretch may be, of the `seconds` that are left. `*is_even` tells whether anything in it
 * depends on the weights along the way. */
static double longest_stretch(sinew_player *player, double seconds, bool *is_even) {
    const snw_instance *instance = &player->instance;
    const sinew_graph *graph = instance->graph;
    const double longest =
        instance->has_one_shots ? snw_one_shots_follow(player, copysign(1, seconds)) : INFINITY;
    *is_even = false;
    if (!graph->desc.root_motion && !graph->event_leaf_count && !graph->has_groups && !graph->switch_count) {
        return longest;
    }
    snw_player_weigh(player);
    if (!instance->is_fading) {
        return longest;
    }
    *is_even = graph->desc.root_motion || instance->fades_steer_time ||
               (graph->event_leaf_count && !snw_clocks_stay_quiet(instance, seconds));
    return snw_min(longest, snw_fades_last_for(instance, *is_even));
}

static void advance_in_stretches(sinew_player *player, double seconds, bool starts_calm) {
    const snw_instance *instance = &player->instance;
    const double direction = seconds < 0 ? -1 : 1;
    const double whole = fabs(seconds);
    player->root_step = SNW_RIGID_IDENTITY;
    if (!starts_calm) {
        snw_player_weigh(player);
        player->calm_seconds = seconds > 0 ? INFINITY : 0;
        switch_by_conditions(player, direction);
    }
    double done = 0;
    for (uint32_t count = 0, instant_switches = 0;; count++) {
        const bool may_cut = count < MOST_STRETCHES;
        bool is_even = false;
        const double longest = longest_stretch(player, direction * (whole - done), &is_even);
        const bool may_switch = may_cut &&
                                instant_switches < MOST_INSTANT_SWITCHES * instance->graph->switch_count &&
                                !(starts_calm && whole - done < player->calm_seconds);
        const snw_switch change =
            may_switch ? next_switch(player, direction) : (snw_switch){.seconds = INFINITY};
        /* Whole multiples of 2^-20 s, so that the stretches of a round step sum to it exactly. */
        double length = may_cut && longest < whole - done
                            ? snw_min(-snw_floor(-longest * 0x1p20) * 0x1p-20, whole - done)
                            : whole - done;
        const bool switches = change.seconds <= length + change.rounding;
        length = switches ? snw_min(change.seconds, length) : length;
        const bool is_last = length == whole - done;
        const double later = is_last ? whole : done + length;
        const snw_stretch stretch = {whole > 0 ? done / whole : 0, whole > 0 ? later / whole : 0};
        const bool any_ends = length > 0 && play_stretch(player, direction * length, stretch, is_even);
        done = later;
        instant_switches = length > 0 ? 0 : instant_switches + 1;
        if (any_ends) { /* First, so that a state whose fade has just ended starts afresh. */
            snw_player_restructure(player);
        }
        if (switches && length > 0) {
            make_due_switches(player, length, stretch.end);
        } else if (switches) {
            make_switch(player, &change, stretch.end);
        }
        if (is_last && !switches) {
            break;
        }
    }
    if (instance->has_one_shots) {
        snw_one_shots_follow(player, direction);
    }
    if (!starts_calm) {
        clear_triggers(player);
    }
    snw_player_weigh(player);
}

void snw_player_advance(sinew_player *player, double seconds) {
    snw_instance *instance = &player->instance;
    const bool is_calm = seconds > 0 && seconds < player->calm_seconds;
    snw_events_clear(&player->events);
    player->moved_transform = NULL;
    if (is_calm && !instance->is_fading && !instance->has_one_shots) { /* The fast path: one stretch. */
        player->calm_seconds -= seconds;
        snw_move_clocks(player, seconds);
        if (player->inertia_count) {
            snw_inertia_advance(player, seconds);
        }
    } else {
        advance_in_stretches(player, seconds, is_calm);
    }
    forget_finishes(instance);
}

sinew_status sinew_player_advance(sinew_player *player, double seconds, sinew_error *error) {
    SNW_REQUIRE(player, error);
    if (!isfinite(seconds)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the step is not finite");
    }
    snw_player_advance(player, seconds);
    return SINEW_OK;
}
