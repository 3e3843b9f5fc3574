/* Clocks: how fast they run, how they move, and the time that they give each of their leaves. */
#ifndef SNW_GRAPH_CLOCK_H
#define SNW_GRAPH_CLOCK_H

#include "runtime/graph/instance.h"
#include "runtime/math/scalar.h"

/* The phase at its end. */
double snw_clock_length(const snw_instance *instance, uint32_t clock);

/* Of a running clock, from the weights. One that has not moved yet goes to the end that it will leave from.
 */
void snw_clock_set_rate(const snw_instance *instance, snw_running_clock *running);

/* The same for any clock, running or not. */
snw_running_clock snw_clock_pace(const snw_instance *instance, uint32_t clock);

/* The seconds that a whole loop of a group takes at a speed of 1. */
double snw_group_duration(const snw_instance *instance, uint32_t clock);

void snw_clock_rewind(snw_clock *clock);

/* The same, but a paused clock stays paused. */
void snw_clock_restart(snw_clock *clock);

/* Lets a finished clock go on, if its count of plays now allows that. */
void snw_clock_resume_if_allowed(snw_clock *clock, double length);

/* The phase that a clock moves in `seconds`, and the seconds that it takes to move by `phase`; each with its
 * sign. With markers, `rate` holds over a whole cycle; within one, the heaviest leaf's own time runs evenly.
 */
double snw_clock_travel(const snw_instance *instance, const snw_running_clock *running, double rate,
                        double seconds);
double snw_clock_travel_time(const snw_instance *instance, const snw_running_clock *running, double phase);

/* Finds `slope` and `quiet_until`. They follow from the state alone, so a restored player takes the same
 * steps. */
void snw_clock_look_ahead(const snw_instance *instance, snw_running_clock *running);

/* The usual step goes forward and passes no event, marker or end. This gives the phase after it, or 0 if
 * the step may be of another kind. */
static inline double snw_usual_step(const snw_running_clock *running, double phase, double rate,
                                    double seconds) {
    const double travel = rate * seconds * running->slope;
    return travel > 0 && phase + travel < running->quiet_until ? phase + travel : 0;
}

/* A clock's move: from a phase, across some ends, to the phase that it has now. */
typedef struct snw_clock_move {
    double from;
    double wraps;  /* Not negative. The end at which it finishes is not counted. */
    double travel; /* If it finishes: how far it would have gone, in its lengths. */
    bool is_reverse, finishes;
} snw_clock_move;

/* `travel` is not 0. */
snw_clock_move snw_clock_move_by(snw_clock *clock, double length, double travel);

/* A leaf's time at a phase of its clock. In a group with markers, a leaf may loop several times in one of the
 * clock's. */
typedef struct snw_leaf_time {
    double seconds;
    double loops;
} snw_leaf_time;

/* The markers that a group has passed, with the fraction of the way to the next. */
static inline double snw_markers_at(const snw_clock_plan *plan, double phase) {
    return (phase + plan->offset) * plan->pattern;
}

static inline snw_leaf_time snw_marked_time(const snw_clock_plan *plan, const snw_leaf_node *leaf,
                                            double phase) {
    const double duration = leaf->source.duration;
    int64_t loops = (int64_t)phase;
    double seconds = (phase - (double)loops) * duration;
    if (leaf->marker_times) {
        const double markers = snw_max(snw_markers_at(plan, phase), 0);
        const int64_t whole = (int64_t)markers;
        const double *times = leaf->marker_times + whole % leaf->marker_count;
        loops = whole / leaf->marker_count;
        seconds = times[0] + (markers - (double)whole) * (times[1] - times[0]);
    }
    /* Within a trace of the end of a loop is on it. */
    const int64_t wraps = seconds >= duration * (1 - 1e-9);
    seconds -= duration * (double)wraps;
    loops += wraps;
    if (SNW_SELDOM(!(seconds > 1e-9 * duration && seconds < duration * (1 - 1e-9)))) {
        loops += seconds > 1e-9 * duration;
        return duration == 0           ? (snw_leaf_time){0, 0}
               : phase == plan->cycles ? (snw_leaf_time){duration, (double)(loops - 1)}
                                       : (snw_leaf_time){0, (double)loops};
    }
    return (snw_leaf_time){seconds, (double)loops};
}

static inline snw_leaf_time snw_leaf_time_at(const sinew_graph *graph, const snw_leaf_node *leaf,
                                             double phase) {
    const snw_clock_plan *plan = &graph->clocks[leaf->clock];
    if (plan->pattern) {
        return snw_marked_time(plan, leaf, phase);
    }
    return (snw_leaf_time){plan->group == SINEW_NONE ? phase : phase * leaf->source.duration, 0};
}

static inline double snw_leaf_seconds(const snw_instance *instance, const snw_leaf_node *leaf) {
    return snw_leaf_time_at(instance->graph, leaf, snw_clocks(instance)[leaf->clock].phase).seconds;
}

/* The first phase at which a leaf has that time. */
double snw_leaf_phase(const sinew_graph *graph, const snw_leaf_node *leaf, double seconds);

/* Moves a clock's `*phase` to where a leaf has that time, within the leaf's present loop. */
snw_clock_move snw_leaf_go_to(const sinew_graph *graph, const snw_leaf_node *leaf, double seconds,
                              double *phase);

#endif
