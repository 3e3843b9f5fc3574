/* Fades and one-shots. A fade takes each of its nodes' presence from where it stands to 1 or to 0 along one
 * easing, so presences that summed to 1 keep doing so, however often it is interrupted. */
#include "runtime/player/player.h"

#include "runtime/base/error.h"

#include <math.h>

/* A fade's progress is a float: this near its end, the rest is the rounding of the steps. */
#define ARRIVED 0.99999F

/* A one-shot's fading out waits here for its clip to finish, so that the clip's last events fire. */
#define ALL_BUT_ARRIVED 0.9999F

static void follow(const snw_player_parts *parts, uint32_t node) {
    snw_ramp *ramp = &parts->ramps[node];
    const float goal = ramp->flags & SNW_FADING_IN ? 1 : 0;
    if (goal == 0 && (ramp->flags & SNW_ONE_SHOT)) {
        ramp->progress = snw_lesser(ramp->progress, ALL_BUT_ARRIVED);
    }
    if (ramp->progress >= ARRIVED) {
        parts->weights.nodes[node].presence = goal;
        snw_set_flags(&ramp->flags, SNW_FADING_IN | SNW_FADING_OUT, false);
    } else if (ramp->progress > 0) {
        const double eased = ramp->ease ? ramp->ease(ramp->progress, ramp->user) : ramp->progress;
        parts->weights.nodes[node].presence =
            (float)(ramp->from + (goal - ramp->from) * (eased > 0 ? (eased < 1 ? eased : 1) : 0));
    }
}

bool snw_fades_advance(const snw_player_parts *parts, double seconds) {
    bool is_uneventful = true;
    for (uint32_t i = 0; i < parts->graph->node_count; i++) {
        snw_ramp *ramp = &parts->ramps[i];
        if (ramp->flags & (SNW_FADING_IN | SNW_FADING_OUT)) {
            const double progress = ramp->progress + seconds / ramp->seconds;
            ramp->progress = progress < 1 ? (float)progress : 1;
            follow(parts, i);
            is_uneventful &= (ramp->flags & (SNW_FADING_IN | SNW_FADING_OUT)) != 0;
        }
        is_uneventful &= !(ramp->flags & SNW_ONE_SHOT);
    }
    return is_uneventful;
}

static void start(const snw_player_parts *parts, uint32_t node, snw_flag direction, sinew_fade fade,
                  uint16_t number) {
    snw_ramp *ramp = &parts->ramps[node];
    const float presence = parts->weights.nodes[node].presence;
    const float seconds = (float)fmin(fade.seconds, FLT_MAX);
    const bool is_gone = direction == SNW_FADING_OUT && presence == 0;
    *ramp = (snw_ramp){fade.ease, fade.user, presence,   seconds > 0 && !is_gone ? 0 : 1,
                       seconds,   number,    ramp->flags};
    snw_set_flags(&ramp->flags, SNW_FADING_IN | SNW_FADING_OUT | SNW_ONE_SHOT, false);
    snw_set_flags(&ramp->flags, direction, true);
    follow(parts, node);
}

static void follow_one_shot(const snw_player_parts *parts, uint32_t node, bool is_step_back) {
    snw_ramp *ramp = &parts->ramps[node];
    const uint32_t index = parts->graph->nodes[node].clock;
    const snw_clock *clock = &parts->clocks[index];
    const double length = parts->graph->clocks[index].length;
    const double rate = snw_clock_rate(parts, index);
    const unsigned flags = *snw_clock_flags(parts, index);
    if (flags & SNW_FINISHED) {
        start(parts, node, SNW_FADING_OUT, (sinew_fade){0}, ramp->fade);
        return;
    }
    if (rate == 0 || (flags & (SNW_PAUSED | SNW_MOVED)) != SNW_MOVED) {
        ramp->seconds = ramp->flags & SNW_FADING_OUT ? FLT_MAX : ramp->seconds; /* It waits for its clip. */
        return;
    }
    const double left = ((rate < 0) != is_step_back ? clock->phase : length - clock->phase) / fabs(rate);
    const double seconds = fmin(clock->fade_out_seconds, length / fabs(rate));
    if (ramp->flags & SNW_FADING_OUT) { /* It still ends with the clip after a change of speed. */
        ramp->seconds = (float)fmin(fmax(left / (1 - ramp->progress), FLT_MIN), FLT_MAX);
    } else if (left < seconds) {
        start(parts, node, SNW_FADING_OUT,
              (sinew_fade){.seconds = seconds, .ease = ramp->ease, .user = ramp->user}, ramp->fade);
        snw_set_flags(&ramp->flags, SNW_FADING_OUT | SNW_ONE_SHOT, true);
        ramp->progress = (float)(1 - left / seconds);
        follow(parts, node);
    }
}

void snw_one_shots_follow(const snw_player_parts *parts, bool is_step_back) {
    for (uint32_t i = 0; i < parts->graph->node_count; i++) {
        if (parts->ramps[i].flags & SNW_ONE_SHOT) {
            follow_one_shot(parts, i, is_step_back);
        }
    }
}

void snw_one_shot_cancel(const snw_player_parts *parts, uint32_t node) {
    if (parts->ramps[node].flags & SNW_ONE_SHOT) {
        snw_set_flags(snw_clock_flags(parts, parts->graph->nodes[node].clock), SNW_ONCE, false);
        snw_set_flags(&parts->ramps[node].flags, SNW_ONE_SHOT, false);
    }
}

/* Whether the pose would change if an empty branch, which is marked, were taken out and filled: it may dilute
 * light siblings in a blend, or share a node with another branch. */
static bool is_felt(const snw_player_parts *parts, uint32_t node) {
    for (uint32_t i = 0; i < parts->graph->node_count; i++) {
        const snw_graph_node *parent = &parts->graph->nodes[i];
        const bool normalises = parent->type == SINEW_GRAPH_BLEND || parent->type == SINEW_GRAPH_BLEND1D;
        bool is_counted = false;
        bool is_light = parent->has_masks_below;
        for (uint32_t k = 0; !(parts->ramps[i].flags & SNW_MARKED) && k < parent->child_count; k++) {
            const uint32_t child = parent->children[k].node;
            const float weight = snw_edge_weight(parent, k, parts->weights);
            if (child != node && (parts->ramps[child].flags & SNW_MARKED)) {
                return true;
            }
            is_counted |= child == node && parts->weights.nodes[node].presence > 0;
            is_light |= weight > 0 && weight != 1;
        }
        if (normalises && is_counted && is_light) {
            return true;
        }
    }
    return false;
}

/* Readies a node that shows nothing now to come in from nothing, which changes no pose. */
static void prepare_arrival(sinew_player *player, uint32_t node, sinew_fade fade) {
    const snw_player_parts parts = snw_parts_of(player);
    snw_node_weight *weights = parts.weights.nodes;
    if (weights[node].weight == 0 && weights[node].influence == 0) {
        weights[node].weight = 1;
        weights[node].presence = 0;
    }
    snw_mark_below(&parts, node);
    for (uint32_t i = 0; i < parts.graph->clip_count; i++) {
        const uint32_t clip = parts.graph->clips[i].node;
        if ((parts.ramps[clip].flags & SNW_MARKED) && weights[clip].presence > 0) {
            return;
        }
    }
    const bool fills_gradually = is_felt(&parts, node);
    player->last_fade++;
    for (uint32_t i = 0; i < parts.graph->node_count; i++) {
        if (!(parts.ramps[i].flags & SNW_MARKED)) {
            continue;
        }
        snw_one_shot_cancel(&parts, i);
        if (fills_gradually) {
            start(&parts, i, SNW_FADING_IN, fade, player->last_fade);
        } else {
            weights[i].presence = i == node ? 0 : 1;
            snw_set_flags(&parts.ramps[i].flags, SNW_FADING_IN | SNW_FADING_OUT, false);
        }
    }
}

static bool has_child(const snw_graph_node *node, uint32_t child) {
    for (uint32_t k = 0; k < node->child_count; k++) {
        if (node->children[k].node == child) {
            return true;
        }
    }
    return false;
}

static void mark_leaving(const snw_player_parts *parts, uint32_t from, uint32_t to) {
    const sinew_graph *graph = parts->graph;
    const unsigned fading = SNW_FADING_IN | SNW_FADING_OUT;
    const bool interrupts = from < graph->node_count && (parts->ramps[from].flags & fading);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const bool in_its_fade =
            interrupts && (parts->ramps[i].flags & fading) && parts->ramps[i].fade == parts->ramps[from].fade;
        snw_set_flags(&parts->ramps[i].flags, SNW_MARKED, i == from || in_its_fade);
    }
    for (uint32_t i = 0; from == SINEW_SIBLINGS && i < graph->node_count; i++) {
        const snw_graph_node *parent = &graph->nodes[i];
        for (uint32_t k = has_child(parent, to) ? parent->child_count : 0; k-- > 0;) {
            snw_set_flags(&parts->ramps[parent->children[k].node].flags, SNW_MARKED, true);
        }
    }
}

static sinew_status check_seconds(double seconds, sinew_error *error) {
    return seconds >= 0 && isfinite(seconds)
               ? SINEW_OK
               : SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "a fade's time must be finite and not negative");
}

sinew_status sinew_player_fade(sinew_player *player, uint32_t from, uint32_t to, sinew_fade fade,
                               sinew_error *error) {
    if (to == SINEW_SIBLINGS || (from == SINEW_SIBLINGS && to == SINEW_NOTHING)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "SINEW_SIBLINGS is for `from`, and needs a node for `to`");
    }
    SNW_TRY(snw_player_check(player, from == SINEW_SIBLINGS || from == SINEW_NOTHING ? 0 : from, error));
    SNW_TRY(snw_player_check(player, to == SINEW_NOTHING ? 0 : to, error));
    SNW_TRY(check_seconds(fade.seconds, error));
    const snw_player_parts parts = snw_parts_of(player);
    if (to != SINEW_NOTHING) {
        snw_one_shot_cancel(&parts, to);
        prepare_arrival(player, to, fade);
    }
    mark_leaving(&parts, from, to);
    player->last_fade++;
    for (uint32_t i = 0; i < parts.graph->node_count; i++) {
        if (i == to || (parts.ramps[i].flags & SNW_MARKED)) {
            start(&parts, i, i == to ? SNW_FADING_IN : SNW_FADING_OUT, fade, player->last_fade);
        }
    }
    snw_player_refresh(player);
    return SINEW_OK;
}

sinew_status sinew_player_one_shot(sinew_player *player, uint32_t node, sinew_fade fade_in,
                                   double fade_out_seconds, sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    SNW_TRY(check_seconds(fade_out_seconds, error));
    const snw_player_parts parts = snw_parts_of(player);
    const snw_graph_node *at = &parts.graph->nodes[node];
    if (at->clock == SINEW_NONE ||
        (at->clip != SINEW_NONE && parts.graph->clocks[at->clock].clip_count > 1)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "graph node \"%s\" has no clock of its own, which a one-shot needs",
                        parts.graph->desc.nodes[node].name);
    }
    SNW_TRY(sinew_player_fade(player, SINEW_NOTHING, node, fade_in, error));
    snw_clock_rewind(&parts, at->clock);
    /* Fades that would overlap shrink alike, or the height of their meeting would depend on the steps. */
    const double rate = fabs(snw_clock_rate(&parts, at->clock));
    const double both = fade_in.seconds + fade_out_seconds;
    const double fit =
        rate > 0 && both > 0 ? fmin(parts.graph->clocks[at->clock].length / rate / both, 1) : 1;
    parts.ramps[node].seconds = fmaxf((float)(parts.ramps[node].seconds * fit), FLT_MIN);
    parts.clocks[at->clock].fade_out_seconds = (float)fmin(fade_out_seconds * fit, FLT_MAX);
    snw_set_flags(snw_clock_flags(&parts, at->clock), SNW_ONCE, true);
    snw_set_flags(&parts.ramps[node].flags, SNW_ONE_SHOT, true);
    snw_player_summarise(&parts);
    player->is_changing = true;
    return SINEW_OK;
}
