#include "runtime/graph/clock.h"

#include "runtime/base/values.h"
#include "runtime/math/scalar.h"

#include <math.h>

double snw_clock_length(const snw_instance *instance, uint32_t clock) {
    const snw_clock_plan *plan = &instance->graph->clocks[clock];
    return plan->group == SINEW_NONE
               ? snw_source_of(instance, &instance->graph->leaves[plan->first_leaf])->duration
               : plan->cycles;
}

static double speed_of(const snw_instance *instance, const snw_leaf_node *leaf) {
    const uint32_t parameter = instance->graph->nodes[leaf->node].speed_parameter;
    return (double)snw_nodes(instance)[leaf->node].speed *
           (parameter == SINEW_NONE ? 1 : snw_parameters(instance)[parameter]);
}

typedef struct group_pace {
    double speed, duration; /* Of one cycle. */
    uint32_t leader;
} group_pace;

/* The weighted means, and the heaviest leaf. With no weight at all, each counts alike. */
static group_pace pace_of(const snw_instance *instance, const snw_clock_plan *plan) {
    const snw_leaf_node *leaves = instance->graph->leaves;
    group_pace sum = {.leader = plan->first_leaf};
    double total = 0;
    double heaviest = 0;
    for (int evenly = 0; evenly < 2 && total == 0; evenly++) {
        for (uint32_t i = plan->first_leaf; i < plan->first_leaf + plan->leaf_count; i++) {
            const double weight = evenly ? 1 : snw_sync_weights(instance)[leaves[i].node];
            if (weight > 0) {
                sum.speed += weight * speed_of(instance, &leaves[i]);
                sum.duration += weight * leaves[i].cycle_seconds;
                sum.leader = weight > heaviest ? i : sum.leader;
                heaviest = weight > heaviest ? weight : heaviest;
                total += weight;
            }
        }
    }
    return (group_pace){sum.speed / total, sum.duration / total, sum.leader};
}

double snw_group_duration(const snw_instance *instance, uint32_t clock) {
    const snw_clock_plan *plan = &instance->graph->clocks[clock];
    return pace_of(instance, plan).duration * plan->cycles;
}

static void find_rate(const snw_instance *instance, snw_running_clock *running) {
    const snw_clock_plan *plan = &instance->graph->clocks[running->clock];
    if (plan->group == SINEW_NONE) {
        running->leader = plan->first_leaf;
        running->rate = speed_of(instance, &instance->graph->leaves[plan->first_leaf]);
        return;
    }
    const group_pace pace = pace_of(instance, plan);
    running->leader = pace.leader;
    running->rate = pace.speed == 0     ? 0
                    : pace.duration > 0 ? pace.speed / pace.duration
                                        : copysign(INFINITY, pace.speed);
}

void snw_clock_set_rate(const snw_instance *instance, snw_running_clock *running) {
    snw_clock *clock = &snw_clocks(instance)[running->clock];
    const uint32_t leader = running->leader;
    find_rate(instance, running);
    running->quiet_until = running->leader == leader ? running->quiet_until : 0;
    if (!(clock->flags & SNW_MOVED)) {
        clock->phase = running->rate < 0 ? running->length : 0;
    }
}

snw_running_clock snw_clock_pace(const snw_instance *instance, uint32_t clock) {
    snw_running_clock pace = {.clock = clock, .length = snw_clock_length(instance, clock)};
    find_rate(instance, &pace);
    return pace;
}

void snw_clock_rewind(snw_clock *clock) {
    *clock = (snw_clock){.flags = clock->flags & (SNW_RUNNING | SNW_HOST_REPEAT), .repeat = clock->repeat};
}

void snw_clock_restart(snw_clock *clock) {
    const uint32_t paused = clock->flags & SNW_PAUSED;
    snw_clock_rewind(clock);
    clock->flags |= paused;
}

void snw_clock_resume_if_allowed(snw_clock *clock, double length) {
    if ((clock->flags & (SNW_FINISHED | SNW_ONCE)) == SNW_FINISHED &&
        (!clock->repeat || clock->repeat > clock->completions)) {
        /* The end that it holds has been counted, so it goes on from the start. */
        const bool holds_an_end = clock->phase == 0 || clock->phase == length;
        clock->flags &= ~(uint32_t)(holds_an_end ? SNW_FINISHED | SNW_MOVED : SNW_FINISHED);
    }
}

/* Where a leaf stands between two of its markers. */
typedef struct marker_interval {
    const double *times; /* Of those two. */
    double loops, fraction;
} marker_interval;

static inline marker_interval interval_at(const snw_leaf_node *leaf, double markers) {
    const double whole = snw_floor(markers);
    const double loops = snw_floor(whole / leaf->marker_count);
    const double number = snw_min(snw_max(whole - loops * leaf->marker_count, 0), leaf->marker_count - 1);
    return (marker_interval){leaf->marker_times + (int64_t)number, loops, markers - whole};
}

/* With markers, a leaf is at the same fraction between the same two markers as all the others. These two map
 * between the phase and its time, with neither wrapped. */
static inline double unwrapped_seconds(const snw_clock_plan *plan, const snw_leaf_node *leaf, double phase) {
    if (!leaf->marker_times) {
        return phase * leaf->source.duration;
    }
    const marker_interval at = interval_at(leaf, snw_markers_at(plan, phase));
    return at.loops * leaf->source.duration + at.times[0] + at.fraction * (at.times[1] - at.times[0]);
}

static double unwrapped_phase(const snw_clock_plan *plan, const snw_leaf_node *leaf, double seconds) {
    const double duration = leaf->source.duration;
    const double *times = leaf->marker_times;
    if (!times) {
        return duration > 0 ? seconds / duration : 0;
    }
    const double loops = snw_floor((seconds - times[0]) / duration);
    const double within = seconds - loops * duration;
    size_t last = 0;
    while (last + 1 < leaf->marker_count && times[last + 1] <= within) {
        last++;
    }
    const double markers =
        loops * leaf->marker_count + (double)last + (within - times[last]) / (times[last + 1] - times[last]);
    return markers / plan->pattern - plan->offset;
}

double snw_leaf_phase(const sinew_graph *graph, const snw_leaf_node *leaf, double seconds) {
    const snw_clock_plan *plan = &graph->clocks[leaf->clock];
    if (plan->group == SINEW_NONE) {
        return seconds;
    }
    const double phase = unwrapped_phase(plan, leaf, fmin(fmax(seconds, 0), leaf->source.duration));
    if (!leaf->marker_times) {
        return phase;
    }
    const double cycles = (double)leaf->marker_count / plan->pattern;
    return phase - floor(phase / cycles + 1e-9) * cycles;
}

snw_clock_move snw_leaf_go_to(const sinew_graph *graph, const snw_leaf_node *leaf, double seconds,
                              double *phase) {
    const snw_clock_plan *plan = &graph->clocks[leaf->clock];
    const snw_leaf_time now = snw_leaf_time_at(graph, leaf, *phase);
    const double duration = leaf->source.duration;
    const double to =
        plan->pattern
            ? unwrapped_phase(plan, leaf, now.loops * duration + snw_min(snw_max(seconds, 0), duration))
            : snw_leaf_phase(graph, leaf, seconds);
    /* With markers, the leaf's loop may lie across an end of the clock. */
    const bool wraps = plan->pattern && (to < -1e-9 || to > plan->cycles + 1e-9);
    const snw_clock_move move = {.from = *phase, .wraps = wraps, .is_reverse = to < *phase};
    *phase = wraps ? to - copysign(plan->cycles, to) : to;
    return move;
}

static const snw_leaf_node *marked_leader(const snw_instance *instance, const snw_running_clock *running) {
    const snw_leaf_node *leader = &instance->graph->leaves[running->leader];
    return instance->graph->clocks[running->clock].pattern && leader->marker_times ? leader : NULL;
}

/* How much faster than its mean rate the phase goes, between the two markers around it. */
static double slope_at(const snw_clock_plan *plan, const snw_leaf_node *leader, double phase) {
    const double *times = interval_at(leader, snw_markers_at(plan, phase)).times;
    return leader->cycle_seconds / (plan->pattern * (times[1] - times[0]));
}

double snw_clock_travel(const snw_instance *instance, const snw_running_clock *running, double rate,
                        double seconds) {
    const snw_leaf_node *leader = marked_leader(instance, running);
    if (!leader || fabs(rate * seconds) > 1e9) {
        return rate * seconds;
    }
    const snw_clock_plan *plan = &instance->graph->clocks[running->clock];
    const double phase = snw_clocks(instance)[running->clock].phase;
    const double travel = rate * seconds * slope_at(plan, leader, phase);
    if (snw_floor(snw_markers_at(plan, phase + travel)) == snw_floor(snw_markers_at(plan, phase))) {
        return travel; /* The same bits as the usual step. */
    }
    return unwrapped_phase(plan, leader,
                           unwrapped_seconds(plan, leader, phase) + rate * seconds * leader->cycle_seconds) -
           phase;
}

/* A little short of the leaf's next event, whose time a float rounds. */
static double phase_before_event(const snw_instance *instance, const snw_leaf_node *leaf, double phase) {
    const snw_clock_plan *plan = &instance->graph->clocks[leaf->clock];
    const snw_motion_source *source = snw_source_of(instance, leaf);
    const snw_leaf_time now = snw_leaf_time_at(instance->graph, leaf, phase);
    const uint32_t next = snw_events_before(source->events[0], source->event_count, (float)now.seconds);
    const bool is_in_next_loop = next == source->event_count;
    const double seconds = (now.loops + is_in_next_loop) * source->duration +
                           source->events[0][is_in_next_loop ? 0 : next].key -
                           2 * FLT_EPSILON * source->duration;
    return plan->group == SINEW_NONE ? seconds : unwrapped_phase(plan, leaf, seconds);
}

void snw_clock_look_ahead(const snw_instance *instance, snw_running_clock *running) {
    const sinew_graph *graph = instance->graph;
    const snw_clock_plan *plan = &graph->clocks[running->clock];
    const snw_clock *clock = &snw_clocks(instance)[running->clock];
    const snw_leaf_node *leader = marked_leader(instance, running);
    double until = clock->flags & SNW_MOVED ? running->length * (1 - FLT_EPSILON) : 0;
    running->slope = leader ? slope_at(plan, leader, clock->phase) : 1;
    if (leader) {
        const double next = snw_floor(snw_markers_at(plan, clock->phase)) + 1;
        until = snw_min(next / plan->pattern - plan->offset - 1e-9, until);
    }
    for (uint32_t i = plan->first_leaf; graph->event_leaf_count && i < plan->first_leaf + plan->leaf_count;
         i++) {
        if (snw_source_of(instance, &graph->leaves[i])->event_count) {
            until = snw_min(phase_before_event(instance, &graph->leaves[i], clock->phase), until);
        }
    }
    running->quiet_until = until;
}

double snw_clock_travel_time(const snw_instance *instance, const snw_running_clock *running, double phase) {
    const snw_leaf_node *leader = marked_leader(instance, running);
    if (!leader) {
        return phase / running->rate;
    }
    const snw_clock_plan *plan = &instance->graph->clocks[running->clock];
    const double from = snw_clocks(instance)[running->clock].phase;
    return (unwrapped_seconds(plan, leader, from + phase) - unwrapped_seconds(plan, leader, from)) /
           (running->rate * leader->cycle_seconds);
}

/* Splits a distance from the start into whole loops and the rest. Within a float's rounding of an end is on
 * it. */
static double wrap(double distance, double length, double *wraps) {
    const double rest = fmod(distance, length);
    *wraps = round((distance - rest) / length);
    if ((float)rest >= (float)length) {
        *wraps += 1;
        return 0;
    }
    return (float)snw_within_floats(length + rest) == (float)length ? 0 : rest;
}

/* Reverse play is forward play measured from the other end. A clock of no length completes once. */
snw_clock_move snw_clock_move_by(snw_clock *clock, double length, double travel) {
    const bool is_reverse = travel < 0;
    if (!(clock->flags & SNW_MOVED)) {
        clock->phase = is_reverse ? length : 0;
        clock->flags |= SNW_MOVED;
    }
    const bool has_length = length > 0 && isfinite(travel);
    const double distance = snw_within_floats(fabs(travel));
    snw_clock_move move = {.from = clock->phase, .is_reverse = is_reverse};
    const double ahead = (is_reverse ? length - clock->phase : clock->phase) + distance;
    if (has_length && (float)snw_within_floats(ahead) < (float)length) {
        clock->phase += travel;
        return move;
    }
    move.wraps = 1;
    double rest = has_length ? wrap(ahead, length, &move.wraps) : 0;
    const uint64_t plays = clock->flags & SNW_ONCE ? 1 : clock->repeat;
    if (plays && (double)clock->completions + move.wraps >= (double)plays) {
        move.wraps = clock->completions < plays ? (double)(plays - clock->completions) : 1;
        move.finishes = true;
        move.travel = has_length ? distance / length : 1;
        clock->flags |= SNW_FINISHED;
        rest = length;
    }
    const uint64_t room = UINT64_MAX - clock->completions;
    clock->completions += move.wraps < (double)room ? (uint64_t)move.wraps : room;
    clock->phase = is_reverse ? length - rest : rest;
    move.wraps -= move.finishes;
    return move;
}
