/* Moves fades and one-shots. A fade takes each of its nodes' presence from where it stands to 1 or to 0 along
 * one easing, so presences that summed to 1 keep doing so, however often it is interrupted. */
#include "runtime/base/values.h"
#include "runtime/math/easing.h"
#include "runtime/player/player.h"

/* A fade's progress is a float: this near its end, the rest is the rounding of the steps. */
#define ARRIVED 0.99999F

/* A one-shot's fading out waits here for its clip to finish, so that the clip's last events fire. */
#define ALL_BUT_ARRIVED 0.9999F

enum {
    STRETCHES_PER_FADE = 32
};

typedef struct host_easing {
    sinew_ease ease;
    const void *user;
} host_easing;

_Static_assert(sizeof(host_easing) <= sizeof(((snw_node_state *)0)->easing_words),
               "a host's easing fits a node's state");

static void store_easing(snw_node_state *state, const sinew_fade *fade) {
    const sinew_easing *own = fade->ease == sinew_easing_apply ? fade->user : NULL;
    memset(state->easing_words, 0, sizeof state->easing_words);
    state->easing = own ? (uint8_t)own->kind : SINEW_EASING_LINEAR;
    if (fade->ease && fade->ease != sinew_easing_apply) {
        state->easing = SNW_HOST_EASING;
        memcpy(state->easing_words, &(host_easing){fade->ease, fade->user}, sizeof(host_easing));
    } else if (own && own->kind == SINEW_EASING_STEPS) {
        state->easing_words[0] = own->steps;
        state->easing_words[1] = own->jump;
    } else if (own && own->kind == SINEW_EASING_ELASTIC) {
        memcpy(state->easing_words, &own->omega, sizeof own->omega);
    } else if (own && own->kind == SINEW_EASING_CUBIC_BEZIER) {
        const float handles[] = {(float)own->x1, (float)snw_within_floats(own->y1), (float)own->x2,
                                 (float)snw_within_floats(own->y2)};
        memcpy(state->easing_words, handles, sizeof handles);
    }
}

static sinew_easing load_easing(const snw_node_state *state) {
    sinew_easing easing = {.kind = (sinew_easing_kind)state->easing};
    float handles[4];
    memcpy(handles, state->easing_words, sizeof handles);
    if (easing.kind == SINEW_EASING_STEPS) {
        easing.steps = state->easing_words[0];
        easing.jump = (sinew_jump)(state->easing_words[1] & 3);
    } else if (easing.kind == SINEW_EASING_ELASTIC) {
        memcpy(&easing.omega, state->easing_words, sizeof easing.omega);
    } else if (easing.kind == SINEW_EASING_CUBIC_BEZIER) {
        easing = (sinew_easing){
            .kind = easing.kind, .x1 = handles[0], .y1 = handles[1], .x2 = handles[2], .y2 = handles[3]};
    }
    return easing;
}

static double ease(const snw_node_state *state) {
    if (state->easing == SINEW_EASING_LINEAR) {
        return state->progress;
    }
    if (state->easing == SNW_HOST_EASING) {
        host_easing host;
        memcpy(&host, state->easing_words, sizeof host);
        return host.ease(state->progress, host.user);
    }
    const sinew_easing easing = load_easing(state);
    return sinew_easing_apply(state->progress, &easing);
}

bool snw_fade_is_valid(const snw_node_state *state) {
    if (state->easing == SNW_HOST_EASING) {
        return false;
    }
    const sinew_easing easing = load_easing(state);
    return state->weight >= 0 && state->weight <= FLT_MAX && isfinite(state->speed) &&
           snw_is_fraction(state->presence) && snw_is_fraction(state->from) &&
           snw_is_fraction(state->progress) && state->seconds >= (state->flags & SNW_FADING ? FLT_MIN : 0) &&
           state->seconds <= FLT_MAX && state->fade_out_seconds >= 0 && state->fade_out_seconds <= FLT_MAX &&
           (state->flags & SNW_FADING) != SNW_FADING && snw_easing_check(&easing, NULL) == SINEW_OK;
}

void snw_presence_set(snw_node_state *state, float presence) {
    const unsigned flags = (state->flags & (SNW_HOST_WEIGHT | SNW_HOST_SPEED)) | SNW_HOST_PRESENCE;
    *state = (snw_node_state){
        .weight = state->weight, .speed = state->speed, .presence = presence, .flags = (uint8_t)flags};
}

/* Sets the presence from the progress. True if the fade ends. */
static bool follow(snw_node_state *state) {
    const float goal = state->flags & SNW_FADING_IN ? 1 : 0;
    if (goal == 0 && state->flags & SNW_ONE_SHOT) {
        state->progress = snw_lesser(state->progress, ALL_BUT_ARRIVED);
    }
    if (state->progress < ARRIVED) {
        const double eased = state->progress > 0 ? ease(state) : 0;
        state->presence =
            (float)(state->from + (goal - state->from) * (eased > 0 ? (eased < 1 ? eased : 1) : 0));
        return false;
    }
    if (state->flags & SNW_ONE_SHOT) { /* It keeps its easing, for the way out. */
        state->presence = goal;
        snw_set_flags(&state->flags, SNW_FADING, false);
    } else {
        snw_presence_set(state, goal);
    }
    return true;
}

void snw_fade_start(snw_node_state *state, unsigned flags, const sinew_fade *fade, uint16_t number) {
    const bool is_gone = flags & SNW_FADING_OUT && state->presence == 0;
    snw_presence_set(state, state->presence);
    store_easing(state, fade);
    state->from = state->presence;
    state->seconds = (float)fmin(fmax(fade->seconds, FLT_MIN), FLT_MAX);
    state->progress = fade->seconds > 0 && !is_gone ? 0 : 1;
    state->fade_id = number;
    snw_set_flags(&state->flags, flags, true);
    follow(state);
}

bool snw_fades_advance(const snw_instance *instance, double seconds) {
    const sinew_graph *graph = instance->graph;
    bool any_ends = false;
    for (uint32_t i = 0; instance->has_host_fades && i < graph->node_count; i++) {
        snw_node_state *state = &snw_nodes(instance)[i];
        if (state->flags & SNW_FADING) {
            state->progress = (float)snw_min(snw_max(state->progress + seconds / state->seconds, 0), 1);
            any_ends |= follow(state);
        }
    }
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const snw_node *node = &graph->nodes[graph->switches[i]];
        any_ends |= snw_marks(instance)[graph->switches[i]] && node->kind->advance(instance, node, seconds);
    }
    return any_ends;
}

double snw_fades_last_for(const snw_instance *instance, bool evenly) {
    const sinew_graph *graph = instance->graph;
    const double most = evenly ? 1.0 / STRETCHES_PER_FADE : 1;
    double longest = INFINITY;
    for (uint32_t i = 0; instance->has_host_fades && i < instance->playing_count; i++) {
        const snw_node_state *state = &snw_nodes(instance)[snw_playing(instance)[i].node];
        if (state->flags & SNW_FADING && state->progress < ALL_BUT_ARRIVED) {
            longest = snw_min(longest, state->seconds * snw_min(1 - state->progress, most));
        }
    }
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const snw_node *node = &graph->nodes[graph->switches[i]];
        double left = 0;
        const double length = node->kind->fade_length(instance, node, &left);
        longest = length > 0 ? snw_min(longest, snw_min(left, length * most)) : longest;
    }
    return snw_max(longest, FLT_MIN);
}

void snw_one_shot_cancel(const snw_instance *instance, uint32_t node) {
    snw_node_state *state = &snw_nodes(instance)[node];
    if (state->flags & SNW_ONE_SHOT) {
        snw_clocks(instance)[instance->graph->nodes[node].clock].flags &= ~(uint32_t)SNW_ONCE;
        snw_set_flags(&state->flags, SNW_ONE_SHOT, false);
    }
}

/* One that has finished ends, as does one whose branch has stopped. Gives the seconds until it next needs
 * this. */
static double follow_one_shot(sinew_player *player, uint32_t node, double direction) {
    const snw_instance *instance = &player->instance;
    snw_node_state *state = &snw_nodes(instance)[node];
    const uint32_t index = instance->graph->nodes[node].clock;
    snw_clock *clock = &snw_clocks(instance)[index];
    if (clock->flags & SNW_FINISHED || !(snw_marks(instance)[node] & SNW_ANY_PLAYING)) {
        snw_presence_set(state, 0);
        snw_player_restructure(player);
        return INFINITY;
    }
    clock->flags |= SNW_ONCE;
    if (instance->graph->has_groups) {
        snw_player_weigh(player);
    }
    const snw_running_clock pace = snw_clock_pace(instance, index);
    if (pace.rate == 0 || clock->flags & SNW_PAUSED) {
        state->seconds =
            state->flags & SNW_FADING_OUT ? FLT_MAX : state->seconds; /* It waits for its clip. */
        return INFINITY;
    }
    const double ahead = !(clock->flags & SNW_MOVED)          ? pace.length
                         : (pace.rate < 0) != (direction < 0) ? clock->phase
                                                              : pace.length - clock->phase;
    const double left = ahead / fabs(pace.rate);
    const double seconds = fmin(state->fade_out_seconds, pace.length / fabs(pace.rate));
    if (!(state->flags & SNW_FADING_OUT) && (left > seconds * (1 + FLT_EPSILON) || seconds == 0)) {
        return fmax(left - seconds, FLT_MIN);
    }
    if (!(state->flags & SNW_FADING_OUT)) {
        state->flags = (uint8_t)((state->flags & ~SNW_FADING_IN) | SNW_FADING_OUT);
        state->from = state->presence;
        state->progress = (float)fmax(1 - left / seconds, 0);
        follow(state);
        snw_player_restructure(player);
    }
    state->seconds = (float)fmin(fmax(left / (1 - state->progress), FLT_MIN),
                                 FLT_MAX); /* It ends with the clip, at any speed. */
    return fmax(left, FLT_MIN);
}

double snw_one_shots_follow(sinew_player *player, double direction) {
    double soonest = INFINITY;
    for (uint32_t i = 0; i < player->instance.graph->node_count; i++) {
        if (snw_nodes(&player->instance)[i].flags & SNW_ONE_SHOT) {
            soonest = fmin(soonest, follow_one_shot(player, i, direction));
        }
    }
    return soonest;
}
