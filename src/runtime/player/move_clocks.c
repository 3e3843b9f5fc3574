/* Moves a player's clocks over one stretch, and gathers the root motion and the events that they cross. */
#include "runtime/player/player.h"

/* How far the clocks go. */
typedef struct clock_step {
    double seconds;
    snw_stretch stretch;
    bool weights_changed; /* During the step. */
} clock_step;

SNW_INLINE double root_weight(const snw_instance *instance, const float *influence, uint32_t leaf,
                              bool weights_changed) {
    const double now = influence[instance->graph->leaves[leaf].node];
    return weights_changed && instance->root_owner == SINEW_NONE
               ? (now + snw_earlier_weights_by_leaf(instance)[leaf].root) / 2
               : now;
}

/* `wraps` is negative in reverse. */
static void add_root_motion(const snw_instance *instance, uint32_t clock, double from, double wraps,
                            bool weights_changed, snw_root_sum *sum) {
    const sinew_graph *graph = instance->graph;
    const snw_clock_plan *plan = &graph->clocks[clock];
    const float *influence = snw_weights_for(instance, SNW_FOR_ROOT_MOTION).influence;
    for (uint32_t i = plan->first_leaf; i < plan->first_leaf + plan->leaf_count; i++) {
        const snw_leaf_node *leaf = &graph->leaves[i];
        const snw_root_curve *curve = snw_source_of(instance, leaf)->root_curve;
        const double weight = root_weight(instance, influence, i, weights_changed);
        if (curve && curve->moves && weight != 0) {
            const snw_leaf_time start = snw_leaf_time_at(graph, leaf, from);
            const snw_leaf_time end = snw_leaf_time_at(graph, leaf, snw_clocks(instance)[clock].phase);
            snw_root_add_step(curve, &snw_root_samples(instance)[i], start.seconds,
                              end.loops - start.loops + wraps * leaf->loops, end.seconds, weight, sum);
        }
    }
}

static double mean_rate(const snw_running_clock *running, bool weights_changed) {
    return weights_changed ? (running->rate + running->earlier_rate) / 2 : running->rate;
}

/* A step that snw_usual_step turned down. */
SNW_NOT_INLINE void move_clock(sinew_player *player, snw_running_clock *running, clock_step step,
                               snw_root_sum *sum) {
    snw_instance *instance = &player->instance;
    const double travel =
        snw_clock_travel(instance, running, mean_rate(running, step.weights_changed), step.seconds);
    if (!(travel > 0 || travel < 0)) {
        return;
    }
    const snw_clock_move move =
        snw_clock_move_by(&snw_clocks(instance)[running->clock], running->length, travel);
    if (sum) {
        add_root_motion(instance, running->clock, move.from, move.is_reverse ? -move.wraps : move.wraps,
                        step.weights_changed, sum);
    }
    if (instance->graph->event_leaf_count) {
        snw_note_crossing(player, running->clock, &move, step.stretch, step.weights_changed);
    }
    running->quiet_until = 0;
    if (move.finishes) {
        const double needed =
            move.wraps * running->length + (move.is_reverse ? move.from : running->length - move.from);
        running->has_just_finished = fabs(travel) - needed <= fabs(running->rate) * SNW_INSTANT;
        instance->has_just_finished = true;
        player->calm_seconds = 0;
        snw_instance_summarise(instance);
    } else if (travel > 0) {
        snw_clock_look_ahead(instance, running);
    }
}

SNW_INLINE void move_each(sinew_player *player, clock_step step, snw_root_sum *sum) {
    const snw_instance *instance = &player->instance;
    const sinew_graph *graph = instance->graph;
    const float *influence = sum ? snw_weights_for(instance, SNW_FOR_ROOT_MOTION).influence : NULL;
    snw_root_sample *samples = snw_root_samples(instance);
    snw_clock *clocks = snw_clocks(instance);
    for (snw_running_clock *running = snw_running(instance), *end = running + instance->running_count;
         running < end; running++) {
        snw_clock *clock = &clocks[running->clock];
        if (clock->flags & (SNW_PAUSED | SNW_FINISHED)) {
            continue;
        }
        clock->elapsed += fabs(step.seconds);
        const double from = clock->phase;
        const double to =
            snw_usual_step(running, from, mean_rate(running, step.weights_changed), step.seconds);
        if (SNW_SELDOM(to == 0)) {
            move_clock(player, running, step, sum);
            continue;
        }
        clock->phase = to;
        if (sum && graph->clocks[running->clock].group != SINEW_NONE) {
            add_root_motion(instance, running->clock, from, 0, step.weights_changed, sum);
        } else if (sum) { /* Outside a group, the phase is the time of the one leaf. */
            const uint32_t leaf = running->leader;
            const snw_root_curve *curve = snw_source_of(instance, &graph->leaves[leaf])->root_curve;
            const double weight = root_weight(instance, influence, leaf, step.weights_changed);
            if (curve && curve->moves && weight != 0) {
                snw_root_add_step(curve, &samples[leaf], from, 0, to, weight, sum);
            }
        }
    }
}

SNW_INLINE void move_all(sinew_player *player, clock_step step, snw_rigid *root_step) {
    if (!player->instance.graph->desc.root_motion) {
        move_each(player, step, NULL);
        return;
    }
    snw_root_sum sum = {0};
    move_each(player, step, &sum);
    *root_step = snw_root_sum_finish(sum);
}

void snw_move_clocks(sinew_player *player, double seconds) {
    move_all(player, (clock_step){seconds, {0, 1}, false}, &player->root_step);
}

void snw_move_clocks_in_stretch(sinew_player *player, double seconds, snw_stretch stretch,
                                bool weights_changed) {
    snw_rigid step = SNW_RIGID_IDENTITY;
    move_all(player, (clock_step){seconds, stretch, weights_changed}, &step);
    player->root_step = snw_rigid_product(player->root_step, step);
}

bool snw_clocks_stay_quiet(const snw_instance *instance, double seconds) {
    for (snw_running_clock *running = snw_running(instance), *end = running + instance->running_count;
         running < end; running++) {
        const snw_clock *clock = &snw_clocks(instance)[running->clock];
        if (clock->flags & (SNW_PAUSED | SNW_FINISHED) || running->rate == 0 ||
            snw_usual_step(running, clock->phase, running->rate, seconds) != 0) {
            continue;
        }
        snw_clock_look_ahead(instance, running);
        if (snw_usual_step(running, clock->phase, running->rate, seconds) == 0) {
            return false;
        }
    }
    return true;
}
