/* Advances a player. While weights change or machines switch, the step is cut into stretches, so that root
 * motion, phases and the weights of events do not depend on the frame rate. */
#include "runtime/player/inertia.h"

enum {
    MOST_STRETCHES = 1 << 16, /* Beyond this, the rest of a step is one stretch. */
    MOST_INSTANT_SWITCHES =
        8 /* Times the number of machines, with no time between; so that a ring of them ends. */
};

/* The weighted sum of the leaves' steps. */
typedef struct root_sum {
    snw_vec3 translation;
    double half_angle;
} root_sum;

static void add_root_motion(const snw_instance *instance, const snw_clock_plan *plan,
                            const snw_clock_move *move, double phase, bool weights_changed, root_sum *sum) {
    const sinew_graph *graph = instance->graph;
    const float *influence = snw_weights_for(instance, SNW_FOR_ROOT_MOTION).influence;
    for (uint32_t i = plan->first_leaf; i < plan->first_leaf + plan->leaf_count; i++) {
        const snw_leaf_node *leaf = &graph->leaves[i];
        const snw_root_curve *curve = snw_source_of(instance, leaf)->root_curve;
        const bool is_mean = weights_changed && instance->root_owner == SINEW_NONE;
        const double weight =
            is_mean ? ((double)influence[leaf->node] + snw_earlier_weights_by_leaf(instance)[i].root) / 2
                    : influence[leaf->node];
        if (!curve || weight == 0) {
            continue;
        }
        const snw_leaf_time from = snw_leaf_time_at(graph, leaf, move->from);
        const snw_leaf_time to = snw_leaf_time_at(graph, leaf, phase);
        const double wraps =
            move->wraps == 0 ? 0
                             : (move->is_reverse ? -move->wraps : move->wraps) * snw_leaf_loops(graph, leaf);
        const snw_rigid step = snw_root_step(curve, &snw_root_samples(instance)[i], from.seconds,
                                             to.loops - from.loops + wraps, to.seconds);
        sum->translation = snw_vec3_add(sum->translation, snw_vec3_scale(step.translation, weight));
        sum->half_angle += weight * snw_rigid_half_angle(step);
    }
}

static snw_rigid finish_root_motion(root_sum sum) {
    const double half = sum.half_angle;
    const double square = half * half;
    if (square < 1e-3) { /* The Taylor series, for a frame's small angle. */
        return (snw_rigid){sum.translation, half - half * square * (1.0 / 6 - square * (1.0 / 120)),
                           1 - square * (0.5 - square * (1.0 / 24))};
    }
    return (snw_rigid){sum.translation, snw_sin(half), snw_cos(half)};
}

/* Moves the running clocks. With `weights_changed`, the weights changed over these seconds. */
static inline snw_rigid move_clocks(sinew_player *player, double seconds, snw_stretch stretch,
                                    bool weights_changed) {
    const snw_instance *instance = &player->instance;
    const sinew_graph *graph = instance->graph;
    const bool has_root_motion = graph->desc.root_motion != NULL;
    const bool has_events = graph->event_leaf_count > 0;
    snw_clock *clocks = snw_clocks(instance);
    root_sum sum = {0};
    bool any_finishes = false;
    for (snw_running_clock *running = snw_running(instance), *end = running + instance->running_count;
         running < end; running++) {
        snw_clock *clock = &clocks[running->clock];
        running->has_just_finished = false;
        if (clock->flags & (SNW_PAUSED | SNW_FINISHED)) {
            continue;
        }
        clock->elapsed += fabs(seconds);
        const double rate = weights_changed ? (running->rate + running->earlier_rate) / 2 : running->rate;
        const double travel =
            graph->has_groups ? snw_clock_travel(instance, running, rate, seconds) : rate * seconds;
        snw_clock_move move = {.from = clock->phase};
        if (travel > 0 && clock->flags & SNW_MOVED &&
            clock->phase + travel < running->length * (1 - FLT_EPSILON)) {
            clock->phase += travel; /* The usual step, in short. */
        } else if (travel > 0 || travel < 0) {
            move = snw_clock_move_by(clock, running->length, travel);
            any_finishes |= running->has_just_finished = move.finishes;
        } else {
            continue;
        }
        if (has_root_motion) {
            add_root_motion(instance, &graph->clocks[running->clock], &move, clock->phase, weights_changed,
                            &sum);
        }
        if (has_events) {
            snw_note_crossing(player, running->clock, &move, stretch, weights_changed);
        }
    }
    if (any_finishes) {
        snw_instance_summarise(instance);
    }
    return has_root_motion ? finish_root_motion(sum) : SNW_RIGID_IDENTITY;
}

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

static void make_switch(sinew_player *player, const snw_switch *change, double progress) {
    const snw_node *node = &player->instance.graph->nodes[change->node];
    snw_note_switch(player, change, progress);
    const bool is_smoothed =
        change->inertial_seconds > 0 && snw_inertia_begin(player, change->node, change->inertial_seconds);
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

static snw_switch next_switch(const sinew_player *player, double direction) {
    const snw_instance *instance = &player->instance;
    const sinew_graph *graph = instance->graph;
    snw_switch first = {.seconds = INFINITY};
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const snw_node *node = &graph->nodes[graph->switches[i]];
        snw_switch change;
        if (snw_marks(instance)[graph->switches[i]] & SNW_PLAYING &&
            node->kind->find_switch(instance, node, false, direction, &change) &&
            change.seconds < first.seconds) {
            first = change;
        }
    }
    return first;
}

/* True if a fade ends. */
static bool play_stretch(sinew_player *player, double seconds, snw_stretch stretch, bool depends_on_weights) {
    const bool weights_changed = depends_on_weights && player->instance.is_fading;
    if (weights_changed) {
        keep_earlier_weights(&player->instance);
    }
    const bool any_ends = player->instance.is_fading && snw_fades_advance(&player->instance, fabs(seconds));
    if (player->instance.is_fading) {
        snw_player_invalidate(player);
    }
    snw_player_weigh(player);
    player->root_step =
        snw_rigid_product(player->root_step, move_clocks(player, seconds, stretch, weights_changed));
    if (player->inertia_count) {
        snw_inertia_advance(player, fabs(seconds));
    }
    return any_ends;
}

static void advance_in_stretches(sinew_player *player, double seconds) {
    const snw_instance *instance = &player->instance;
    const sinew_graph *graph = instance->graph;
    const bool depends_on_weights =
        graph->desc.root_motion || graph->event_leaf_count || graph->has_groups || graph->switch_count;
    const double direction = seconds < 0 ? -1 : 1;
    const double whole = fabs(seconds);
    player->root_step = SNW_RIGID_IDENTITY;
    switch_by_conditions(player, direction);
    double done = 0;
    for (uint32_t count = 0, instant_switches = 0;; count++) {
        const bool may_cut = count < MOST_STRETCHES;
        double longest = instance->has_one_shots ? snw_one_shots_follow(player, direction) : INFINITY;
        if (depends_on_weights) {
            snw_player_weigh(player);
            longest = instance->is_fading ? fmin(longest, snw_fades_even_for(instance)) : longest;
        }
        const snw_switch change = may_cut && instant_switches < MOST_INSTANT_SWITCHES * graph->switch_count
                                      ? next_switch(player, direction)
                                      : (snw_switch){.seconds = INFINITY};
        /* Whole multiples of 2^-20 s, so that the stretches of a round step sum to it exactly. */
        double length = may_cut && longest < whole - done
                            ? fmin(ceil(longest * 0x1p20) * 0x1p-20, whole - done)
                            : whole - done;
        const bool switches = change.seconds <= length + change.rounding;
        length = switches ? fmin(change.seconds, length) : length;
        const snw_stretch stretch = {whole > 0 ? done / whole : 0, whole > 0 ? length / whole : 0};
        const bool is_last = length == whole - done;
        const bool any_ends =
            length > 0 && play_stretch(player, direction * length, stretch, depends_on_weights);
        done = is_last ? whole : done + length;
        instant_switches = length > 0 ? 0 : instant_switches + 1;
        if (switches) {
            make_switch(player, &change, stretch.start + stretch.length);
        }
        if (any_ends) {
            snw_player_restructure(player);
        }
        if (is_last && !switches) {
            break;
        }
    }
    if (instance->has_one_shots) {
        snw_one_shots_follow(player, direction);
    }
    for (uint32_t i = 0; graph->has_triggers && i < graph->desc.parameter_count; i++) {
        if (graph->desc.parameters[i].type == SINEW_PARAMETER_TRIGGER) {
            snw_parameters(instance)[i] = 0;
        }
    }
    for (uint32_t i = 0; i < instance->running_count; i++) {
        snw_running(instance)[i].has_just_finished = false;
    }
    snw_player_weigh(player);
}

void snw_player_advance(sinew_player *player, double seconds) {
    const snw_instance *instance = &player->instance;
    snw_events_clear(&player->events);
    if (instance->is_fading || instance->has_one_shots || player->inertia_count ||
        instance->graph->switch_count || instance->graph->has_triggers) {
        advance_in_stretches(player, seconds);
        return;
    }
    snw_player_weigh(player);
    const snw_rigid step = move_clocks(player, seconds, (snw_stretch){0, 1}, false);
    if (instance->graph->desc.root_motion) {
        player->root_step = step;
    }
}

sinew_status sinew_player_advance(sinew_player *player, double seconds, sinew_error *error) {
    SNW_REQUIRE(player, error);
    if (!isfinite(seconds)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the step is not finite");
    }
    snw_player_advance(player, seconds);
    return SINEW_OK;
}
