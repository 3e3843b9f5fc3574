/* A machine plays one of its children, its current state, and crossfades to another when a transition
 * applies. */
#include "runtime/base/nearest.h"
#include "runtime/graph/clock.h"
#include "runtime/graph/condition.h"
#include "runtime/graph/node_kind.h"
#include "runtime/math/easing.h"
#include "runtime/math/scalar.h"

#include <math.h>

typedef struct transition {
    const sinew_transition *given;
    uint32_t from, to; /* Children. `from` may be SINEW_NONE, for any. */
    uint32_t next;     /* The next transition with the same `from`, or SINEW_NONE. */
    snw_conditions conditions;
} transition;

typedef struct machine {
    const transition *transitions;
    uint32_t transition_count;
    const uint32_t *firsts;    /* The first transition from each state, and then that from any. */
    const sinew_event *events; /* One for each state, with its name. */
} machine;

typedef struct machine_state {
    double elapsed; /* In the fade. */
    uint32_t current;
    uint32_t fade;        /* One more than the transition that is under way; or 0. */
    uint32_t has_started; /* It has reported entering `current`, and not yet leaving it. */
    uint32_t is_waiting;  /* For its fade to end, since `current` had no inertia to start again by. */
    float from[];         /* Each state's weight when the fade began. */
} machine_state;

/* In place of a transition: the machine enters its first state. */
#define START SINEW_NONE

/* Less is only the rounding of a step, and must not decide whether a state keeps its time. */
#define LEAST_WEIGHT 2e-5F

static sinew_status find_state(const sinew_graph_node *desc, const snw_map *states, const char *name,
                               uint32_t *out, sinew_error *error) {
    name = name ? name : "";
    *out = snw_map_find(states, name, strlen(name));
    if (*out != SINEW_NONE) {
        return SINEW_OK;
    }
    snw_nearest nearest = {.wanted = name};
    for (uint32_t k = 0; k < desc->child_count; k++) {
        snw_nearest_offer(&nearest, desc->children[k]);
    }
    snw_fail_unknown(error, SINEW_ERROR_INVALID, "state", &nearest);
    return snw_blame_node(error, desc, "transitions");
}

static sinew_status compile_transition(sinew_graph *graph, const sinew_graph_node *desc,
                                       const snw_map *states, sinew_transition *given, transition *out,
                                       sinew_error *error) {
    *out = (transition){.given = given, .from = SINEW_NONE};
    SNW_TRY(given->from ? find_state(desc, states, given->from, &out->from, error) : SINEW_OK);
    SNW_TRY(find_state(desc, states, given->to, &out->to, error));
    given->from = given->from ? desc->children[out->from] : NULL;
    given->to = desc->children[out->to];
    given->when = given->when ? snw_arena_string(&graph->arena, given->when) : NULL;
    if (!(given->at >= 0 && given->at <= 1)) {
        return SNW_NODE_FAULT(error, desc, "transitions",
                              "the exit point on the way to \"%s\" is %g, and must lie from 0 to 1",
                              given->to, given->at);
    }
    if (!(given->seconds >= 0 && isfinite(given->seconds))) {
        return SNW_NODE_FAULT(error, desc, "transitions",
                              "the length of the transition to \"%s\" is negative or not finite", given->to);
    }
    if (snw_easing_check(&given->easing, error) != SINEW_OK) {
        return snw_blame_node(error, desc, "transitions");
    }
    graph->has_inertial_switches |= (given->inertial || out->from == out->to) && given->seconds > 0;
    return snw_conditions_parse(graph, desc, given->when, &out->conditions, error);
}

static sinew_status check_reachable(snw_arena *temporary, const sinew_graph_node *desc, const machine *made,
                                    sinew_error *error) {
    const uint32_t any = desc->child_count;
    uint32_t *queue = SNW_NEW(temporary, uint32_t, (size_t)any + 1);
    bool *is_reached = SNW_NEW(temporary, bool, any);
    if (!queue || !is_reached) {
        return snw_arena_failure(temporary, error);
    }
    is_reached[0] = true;
    queue[1] = any;
    for (size_t done = 0, count = 2; done < count; done++) {
        for (uint32_t i = made->firsts[queue[done]]; i != SINEW_NONE; i = made->transitions[i].next) {
            const uint32_t to = made->transitions[i].to;
            if (!is_reached[to]) {
                is_reached[to] = true;
                queue[count++] = to;
            }
        }
    }
    for (uint32_t k = 0; k < any; k++) {
        if (!is_reached[k]) {
            return SNW_NODE_FAULT(error, desc, "transitions",
                                  "the state \"%s\" cannot be reached from the entry, \"%s\"",
                                  desc->children[k], desc->children[0]);
        }
    }
    return SINEW_OK;
}

static sinew_status build(sinew_graph *graph, snw_node *node, sinew_graph_node *desc, snw_arena *temporary,
                          sinew_error *error) {
    SNW_REQUIRE_ARRAY(desc->transitions, desc->transition_count, error);
    sinew_transition *given =
        SNW_COPY(&graph->arena, sinew_transition, desc->transitions, desc->transition_count);
    transition *transitions = SNW_NEW(&graph->arena, transition, desc->transition_count);
    sinew_event *events = SNW_NEW(&graph->arena, sinew_event, desc->child_count);
    uint32_t *firsts = SNW_NEW(&graph->arena, uint32_t, (size_t)desc->child_count + 1);
    machine *made = SNW_COPY(&graph->arena, machine,
                             (&(machine){transitions, desc->transition_count, firsts, events}), 1);
    if (!given || !transitions || !events || !firsts || !made) {
        return snw_arena_failure(&graph->arena, error);
    }
    snw_map states = {0};
    for (uint32_t k = 0; k < desc->child_count; k++) {
        events[k].name = desc->children[k];
        if (snw_map_add(&states, temporary, desc->children[k], strlen(desc->children[k]), k) < k) {
            return SNW_NODE_FAULT(error, desc, "children", "it has the state \"%s\" twice",
                                  desc->children[k]);
        }
    }
    SNW_TRY(snw_arena_status(temporary, error));
    for (uint32_t i = 0; i < desc->transition_count; i++) {
        SNW_TRY(compile_transition(graph, desc, &states, &given[i], &transitions[i], error));
    }
    memset(firsts, 0xFF, ((size_t)desc->child_count + 1) * sizeof *firsts); /* SINEW_NONE */
    for (uint32_t i = desc->transition_count; i-- > 0;) {
        uint32_t *first =
            &firsts[transitions[i].from == SINEW_NONE ? desc->child_count : transitions[i].from];
        transitions[i].next = *first;
        *first = i;
    }
    desc->transitions = given;
    node->data = made;
    node->state_size = (uint32_t)(offsetof(machine_state, from) + desc->child_count * sizeof(float));
    return check_reachable(temporary, desc, made, error);
}

static sinew_status compile(sinew_graph *graph, snw_node *node, sinew_graph_node *desc, sinew_error *error) {
    snw_arena temporary = snw_arena_make(&graph->arena.allocator);
    const sinew_status status = build(graph, node, desc, &temporary, error);
    snw_arena_free(&temporary);
    return status;
}

static const sinew_transition *fade_of(const snw_node *node, const machine_state *state) {
    return state->fade ? ((const machine *)node->data)->transitions[state->fade - 1].given : NULL;
}

static float eased_progress(const snw_node *node, const machine_state *state) {
    const sinew_transition *fade = fade_of(node, state);
    return fade ? (float)snw_min(
                      snw_max(sinew_easing_apply(state->elapsed / fade->seconds, &fade->easing), 0), 1)
                : 1;
}

static float state_weight(const machine_state *state, uint32_t k, float progress) {
    return state->from[k] * (1 - progress) + (k == state->current ? progress : 0);
}

static void weigh_children(const snw_instance *instance, const snw_node *node, snw_edge_range edges,
                           float *weights) {
    const machine_state *state = snw_kind_state(instance, node);
    const float progress = eased_progress(node, state);
    for (uint32_t edge = edges.first; edge < edges.end; edge++) {
        weights[edge] *= state_weight(state, edge - node->first_edge, progress);
    }
}

static bool plays_child(const snw_instance *instance, const snw_node *node, uint32_t k) {
    const machine_state *state = snw_kind_state(instance, node);
    return k == state->current || state->from[k] > 0;
}

static uint32_t current_child(const snw_instance *instance, const snw_node *node) {
    return ((const machine_state *)snw_kind_state(instance, node))->current;
}

/* The child whose phase is a node's: its current one, its base, or else its heaviest. */
static const snw_node *leading_child(const snw_instance *instance, const snw_node *node) {
    const sinew_graph *graph = instance->graph;
    uint32_t leader = node->kind->current_child ? node->kind->current_child(instance, node) : 0;
    const float *pulls = snw_weights_for(instance, SNW_FOR_POSE).pull + node->first_edge;
    for (uint32_t k = 1;
         !node->kind->current_child && !node->kind->combiner->is_ordered && k < node->child_count; k++) {
        leader = pulls[k] > pulls[leader] ? k : leader;
    }
    return &graph->nodes[graph->edges[node->first_edge + leader].child];
}

static const snw_leaf_node *leading_leaf(const snw_instance *instance, const snw_node *node) {
    while (node->leaf == SINEW_NONE) {
        node = leading_child(instance, node);
    }
    return &instance->graph->leaves[node->leaf];
}

/* The seconds until the current state crosses the exit point or finishes; 0 if it has finished, and infinity
 * if it stands still. */
static double seconds_to_exit(const snw_instance *instance, const snw_leaf_node *leaf, double exit_point,
                              double direction, double *rounding) {
    const snw_clock *clock = &snw_clocks(instance)[leaf->clock];
    const snw_running_clock pace = snw_clock_pace(instance, leaf->clock);
    if (clock->flags & SNW_FINISHED || pace.length == 0 || isinf(pace.rate)) {
        return 0;
    }
    if (pace.rate == 0 || (clock->flags & (SNW_RUNNING | SNW_PAUSED)) != SNW_RUNNING) {
        return INFINITY;
    }
    /* In reverse, the fraction counts from the end that the state starts at. */
    const double way = (pace.rate < 0) != (direction < 0) ? -1 : 1;
    const double loop = pace.length / leaf->loops;
    const double played = !(clock->flags & SNW_MOVED) ? 0
                          : way < 0                   ? pace.length - clock->phase
                                                      : clock->phase;
    double ahead = exit_point * loop - (played < loop ? played : fmod(played, loop));
    ahead = ahead > FLT_EPSILON * loop / 2 ? ahead : ahead + loop;
    if (clock->flags & SNW_ONCE || (clock->repeat && clock->completions >= clock->repeat - 1)) {
        /* Its last play. One that a seek put at its end still moves a little, to fire its last events. */
        ahead = snw_min(ahead, snw_max(pace.length - played, FLT_EPSILON * loop));
    }
    *rounding = FLT_EPSILON * loop / fabs(pace.rate);
    return fabs(snw_clock_travel_time(instance, &pace, way * ahead));
}

/* A state that still has weight keeps its time, unless that would play nothing new: it is the current state,
 * or has finished. Inertia then hides the restart. */
static bool restarts(const snw_instance *instance, const snw_node *node, uint32_t to) {
    const unsigned marks = snw_marks(instance)[instance->graph->edges[node->first_edge + to].child];
    return to == current_child(instance, node) ||
           (plays_child(instance, node, to) &&
            (marks & (SNW_ANY_PLAYING | SNW_ANY_UNFINISHED)) == SNW_ANY_PLAYING);
}

/* A phase that comes from above the state runs on. */
static void restart(const snw_instance *instance, uint32_t state) {
    const sinew_graph *graph = instance->graph;
    snw_instance_choose_below(instance, state);
    for (const snw_node *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        if (!snw_is_chosen(instance, (uint32_t)(node - graph->nodes))) {
            continue;
        }
        if (node->leaf != SINEW_NONE && (node->group == SINEW_NONE || snw_is_chosen(instance, node->group))) {
            snw_clock_restart(&snw_clocks(instance)[node->clock]);
        } else if (node->state_size && !node->kind->keeps_state) {
            memset(snw_kind_state(instance, node), 0, node->state_size);
        }
    }
}

static snw_switch describe_switch(const snw_instance *instance, const snw_node *node, uint32_t choice,
                                  double seconds) {
    const machine *own = node->data;
    const snw_edge *edges = instance->graph->edges + node->first_edge;
    const uint32_t current = current_child(instance, node);
    const uint32_t to = choice == START ? current : own->transitions[choice].to;
    const bool has_started = ((const machine_state *)snw_kind_state(instance, node))->has_started;
    return (snw_switch){.seconds = seconds,
                        .node = (uint32_t)(node - instance->graph->nodes),
                        .choice = choice,
                        .left = choice == START ? SINEW_NONE : edges[current].child,
                        .entered = edges[to].child,
                        .leave_event = has_started ? &own->events[current] : NULL,
                        .enter_event = has_started || choice == START ? &own->events[to] : NULL};
}

static float inertial_seconds(const snw_instance *instance, const snw_node *node, uint32_t choice) {
    const transition *way = choice == START ? NULL : &((const machine *)node->data)->transitions[choice];
    return way && (way->given->inertial || restarts(instance, node, way->to)) ? way->given->seconds : 0;
}

/* What a machine's transitions are tested against. */
typedef struct query {
    const snw_instance *instance;
    const snw_leaf_node *leaf; /* The leading one. */
    bool at_step_start;
    double direction;
} query;

typedef struct candidate {
    double seconds, rounding;
    uint32_t choice;
} candidate;

/* Exit points count only if they come before `deadline`. */
static candidate first_transition(query asked, const snw_node *node, double deadline) {
    const machine *own = node->data;
    const machine_state *state = snw_kind_state(asked.instance, node);
    const uint32_t current = state->current;
    deadline = state->is_waiting && state->fade ? 0 : deadline;
    candidate first = {INFINITY, 0, START};
    /* Its own transitions and those from any state, in the order that they were given. */
    uint32_t next[2] = {own->firsts[current], own->firsts[node->child_count]};
    while (first.seconds > 0 && next[0] != next[1]) {
        const bool is_from_any = next[1] < next[0];
        candidate found = {.choice = next[is_from_any]};
        const transition *way = &own->transitions[found.choice];
        next[is_from_any] = way->next;
        if ((is_from_any && way->to == current) || (way->given->at == 0 && !asked.at_step_start) ||
            !snw_conditions_hold(way->conditions, asked.instance)) {
            continue;
        }
        if (way->given->at > 0) {
            found.seconds =
                seconds_to_exit(asked.instance, asked.leaf, way->given->at, asked.direction, &found.rounding);
        }
        first = found.seconds < first.seconds &&
                        (way->given->at == 0 || found.seconds + found.rounding < deadline)
                    ? found
                    : first;
    }
    return first;
}

/* A machine inside the current state is not at its end while an exit point takes it on to a later state. This
 * gives the seconds until the first such. */
static double seconds_to_inner_step(query asked, const snw_node *node) {
    double soonest = INFINITY;
    asked.at_step_start = false;
    for (node = leading_child(asked.instance, node); node->leaf == SINEW_NONE;
         node = leading_child(asked.instance, node)) {
        const candidate first = node->kind->current_child == current_child
                                    ? first_transition(asked, node, INFINITY)
                                    : (candidate){.choice = START};
        if (first.choice != START && ((const machine *)node->data)->transitions[first.choice].to >
                                         current_child(asked.instance, node)) {
            soonest = snw_min(first.seconds, soonest);
        }
    }
    return soonest;
}

static bool find_switch(const snw_instance *instance, const snw_node *node, bool at_step_start,
                        double direction, snw_switch *out) {
    const machine_state *state = snw_kind_state(instance, node);
    candidate first = {.choice = START};
    if (state->has_started || !(snw_marks(instance)[node - instance->graph->nodes] & SNW_CURRENT)) {
        const query asked = {instance, leading_leaf(instance, node), at_step_start, direction};
        first = first_transition(asked, node, seconds_to_inner_step(asked, node));
    }
    if (at_step_start ? first.seconds > 0 : isinf(first.seconds)) {
        return false;
    }
    *out = describe_switch(instance, node, first.choice, first.seconds);
    out->rounding = first.rounding;
    return true;
}

static void apply_switch(const snw_instance *instance, const snw_node *node, uint32_t choice,
                         bool is_smoothed) {
    machine_state *state = snw_kind_state(instance, node);
    if (choice == START) {
        state->has_started = true;
        return;
    }
    const transition *way = &((const machine *)node->data)->transitions[choice];
    const bool fades = way->given->seconds > 0 && !is_smoothed;
    const bool should_restart = restarts(instance, node, way->to);
    if (should_restart && !fades) {
        restart(instance, instance->graph->edges[node->first_edge + way->to].child);
    }
    state->is_waiting = should_restart && fades;
    const float progress = eased_progress(node, state);
    for (uint32_t k = 0; k < node->child_count; k++) {
        const float weight = fades ? state_weight(state, k, progress) : 0;
        state->from[k] = weight > LEAST_WEIGHT ? weight : 0;
    }
    state->current = way->to;
    state->fade = fades ? choice + 1 : 0;
    state->elapsed = 0;
}

/* While its state fades out, it goes on switching, but reports nothing. */
static bool leave(const snw_instance *instance, const snw_node *node, snw_switch *out) {
    machine_state *state = snw_kind_state(instance, node);
    *out = describe_switch(instance, node, START, 0);
    out->left = out->entered;
    out->enter_event = NULL;
    state->has_started = false;
    return out->leave_event != NULL;
}

static double fade_length(const snw_instance *instance, const snw_node *node, double *left) {
    const machine_state *state = snw_kind_state(instance, node);
    const sinew_transition *fade = fade_of(node, state);
    *left = fade ? fade->seconds - state->elapsed : 0;
    return fade ? fade->seconds : 0;
}

static bool advance(const snw_instance *instance, const snw_node *node, double seconds) {
    machine_state *state = snw_kind_state(instance, node);
    const sinew_transition *fade = fade_of(node, state);
    state->elapsed = fade ? snw_max(state->elapsed + seconds, 0) : 0;
    if (!fade || state->elapsed < fade->seconds * (1 - FLT_EPSILON)) {
        return false;
    }
    memset(state->from, 0, node->child_count * sizeof *state->from);
    state->elapsed = 0;
    state->fade = state->is_waiting = 0;
    return true;
}

static bool is_valid(const snw_node *node, const void *bytes) {
    const machine_state *state = bytes;
    bool valid = state->current < node->child_count &&
                 state->fade <= ((const machine *)node->data)->transition_count && state->elapsed >= 0 &&
                 state->elapsed <= FLT_MAX;
    for (uint32_t k = 0; k < node->child_count; k++) {
        valid &= state->from[k] >= 0 && state->from[k] <= 2;
    }
    return valid && (!state->fade || fade_of(node, state)->seconds > 0);
}

/* Of the transitions with a length into the current state, one more than the one that is most like the old
 * fade's; or 0. */
static uint32_t find_like_fade(const snw_node *node, uint32_t current, const sinew_transition *old,
                               uint32_t old_fade) {
    const machine *own = node->data;
    uint32_t best = 0;
    int most = 0;
    for (uint32_t i = 0; i < own->transition_count; i++) {
        const sinew_transition *given = own->transitions[i].given;
        const bool has_its_source = strcmp(given->from ? given->from : "", old->from ? old->from : "") == 0;
        const int likeness =
            1 + 4 * has_its_source + 2 * (given->seconds == old->seconds) + (i + 1 == old_fade);
        if (own->transitions[i].to == current && given->seconds > 0 && likeness > most) {
            best = i + 1;
            most = likeness;
        }
    }
    return best;
}

/* States go by name. A fade goes on from those that are left, if a transition into the same state still has a
 * length. */
static void carry_over(const snw_instance *to, const snw_node *node, const snw_instance *from,
                       const snw_node *old) {
    const machine *own = node->data;
    const machine_state *before = snw_kind_state(from, old);
    machine_state *state = snw_kind_state(to, node);
    const sinew_transition *fade = fade_of(old, before);
    bool has_current = false;
    float total = 0;
    for (uint32_t k = 0; k < node->child_count; k++) {
        for (uint32_t i = 0; i < old->child_count; i++) {
            if (plays_child(from, old, i) &&
                strcmp(own->events[k].name, ((const machine *)old->data)->events[i].name) == 0) {
                state->from[k] = before->from[i];
                total += before->from[i];
                state->current = i == before->current ? k : state->current;
                has_current |= i == before->current;
            }
        }
    }
    state->has_started = has_current && before->has_started;
    state->fade =
        fade && has_current && total > 0 ? find_like_fade(node, state->current, fade, before->fade) : 0;
    state->is_waiting = state->fade && before->is_waiting;
    state->elapsed = state->fade ? before->elapsed * (fade_of(node, state)->seconds / fade->seconds) : 0;
    for (uint32_t k = 0; k < node->child_count; k++) {
        state->from[k] = state->fade ? state->from[k] / total : 0;
    }
}

const snw_node_kind snw_machine_kind = {.name = "machine",
                                        .combiner = &snw_crossfade_combiner,
                                        .compile = compile,
                                        .weigh_children = weigh_children,
                                        .plays_child = plays_child,
                                        .current_child = current_child,
                                        .find_switch = find_switch,
                                        .inertial_seconds = inertial_seconds,
                                        .apply_switch = apply_switch,
                                        .leave = leave,
                                        .fade_length = fade_length,
                                        .advance = advance,
                                        .is_valid = is_valid,
                                        .carry_over = carry_over};
