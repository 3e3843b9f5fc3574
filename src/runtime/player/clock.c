/* Advancing a player: its clocks, and the root motion that their moves make. */
#include "runtime/base/values.h"
#include "runtime/player/player.h"

#include <math.h>

snw_pace snw_clock_pace(const snw_player_parts *parts, uint32_t index) {
    const sinew_graph *graph = parts->graph;
    const snw_graph_clock *clock = &graph->clocks[index];
    const snw_node_weight *weights = parts->weights.nodes;
    if (clock->group == SINEW_NONE) {
        return (snw_pace){weights[graph->clips[clock->first_clip].node].speed, clock->length};
    }
    const snw_graph_node *group = &graph->nodes[clock->group];
    snw_pace sum = {0};
    double total = 0;
    for (int evenly = 0; evenly < 2 && total == 0; evenly++) { /* With no weight at all, each counts alike. */
        for (uint32_t k = 0; k < group->child_count; k++) {
            const uint32_t child = group->children[k].node;
            if (graph->nodes[child].clip != SINEW_NONE && graph->nodes[child].clock == index) {
                const double weight =
                    evenly ? 1 : snw_edge_weight(group, k, parts->weights) * weights[child].presence;
                sum.speed += weight * weights[child].speed;
                sum.duration += weight * graph->clips[graph->nodes[child].clip].duration;
                total += weight;
            }
        }
    }
    return total > 0 ? (snw_pace){sum.speed / total, sum.duration / total} : sum;
}

double snw_clock_rate(const snw_player_parts *parts, uint32_t clock) {
    const snw_pace pace = snw_clock_pace(parts, clock);
    if (parts->graph->clocks[clock].group == SINEW_NONE || pace.speed == 0) {
        return pace.speed;
    }
    return pace.duration > 0 ? pace.speed / pace.duration : copysign(INFINITY, pace.speed);
}

void snw_clock_face(const snw_player_parts *parts, uint32_t clock) {
    if (!(*snw_clock_flags(parts, clock) & SNW_MOVED)) {
        parts->clocks[clock].phase =
            snw_clock_pace(parts, clock).speed < 0 ? parts->graph->clocks[clock].length : 0;
    }
}

void snw_clock_rewind(const snw_player_parts *parts, uint32_t clock) {
    parts->clocks[clock].elapsed = 0;
    parts->clocks[clock].completions = 0;
    snw_set_flags(snw_clock_flags(parts, clock), SNW_PAUSED | SNW_FINISHED | SNW_ONCE | SNW_MOVED, false);
    snw_clock_face(parts, clock);
}

/* Splits a distance from the start into whole loops and the rest. Within a float's rounding of an end is on
 * it. */
static double wrap(double distance, double length, double *wraps) {
    double rest = fmod(distance, length);
    *wraps = round((distance - rest) / length);
    if ((float)rest >= (float)length) {
        *wraps += 1;
        return 0;
    }
    return (float)snw_within_floats(length + rest) == (float)length ? 0 : rest;
}

/* Reverse play is forward play measured from the other end. `rate` * `seconds` is not 0. */
static snw_move move_clock(snw_clock *clock, uint16_t *flags, double length, double rate, double seconds) {
    const bool is_reverse = (rate < 0) != (seconds < 0);
    if (!(*flags & SNW_MOVED)) {
        clock->phase = is_reverse ? length : 0;
        *flags |= SNW_MOVED;
    }
    const bool has_length = length > 0 && isfinite(rate);
    const double distance = has_length ? snw_within_floats(fabs(rate * seconds)) : 1;
    snw_move move = {.from = clock->phase, .travel = is_reverse ? -distance : distance};
    const double ahead = (is_reverse ? length - clock->phase : clock->phase) + distance;
    if (has_length && (float)snw_within_floats(ahead) < (float)length) {
        clock->phase += move.travel;
        return move;
    }
    move.wraps = 1;
    double rest = has_length ? wrap(ahead, length, &move.wraps) : 0;
    const uint64_t plays = *flags & SNW_ONCE ? 1 : clock->repeat;
    if (plays && (double)clock->completions + move.wraps >= (double)plays) {
        move.wraps = clock->completions < plays ? (double)(plays - clock->completions) : 1;
        move.finishes = true;
        *flags |= SNW_FINISHED;
        rest = length;
    }
    const uint64_t room = UINT64_MAX - clock->completions;
    clock->completions += move.wraps < (double)room ? (uint64_t)move.wraps : room;
    clock->phase = is_reverse ? length - rest : rest;
    return move;
}

void snw_note_crossings(const snw_player_parts *parts, uint32_t index, snw_move move) {
    const snw_graph_clock *clock = &parts->graph->clocks[index];
    const float sign = move.travel < 0 ? -1 : 1;
    uint32_t heaviest = clock->first_clip;
    float most = 0;
    for (uint32_t i = clock->first_clip; i < clock->first_clip + clock->clip_count; i++) {
        const float now = parts->weights.nodes[parts->graph->clips[i].node].influence;
        const float weight = now > 0 ? now : parts->crossings[i].weight;
        parts->crossings[i].weight = 0;
        heaviest = weight > most ? i : heaviest;
        most = weight > most ? weight : most;
    }
    const snw_graph_clip *clip = &parts->graph->clips[heaviest];
    if (clip->marker_count) {
        parts->crossings[heaviest] = (snw_crossing){
            .from = sign * (float)(move.from * clip->seconds_per_phase),
            .to = move.finishes ? -INFINITY : sign * (float)snw_clip_seconds(parts, clip),
            .travel =
                sign * fmaxf((float)snw_within_floats(fabs(move.travel) * clip->seconds_per_phase), FLT_MIN),
            .weight = most,
            .wraps = move.wraps < UINT32_MAX ? (uint32_t)move.wraps : UINT32_MAX};
    }
}

/* The clips' steps mix by their influence on the root motion's node, which the crossings hold meanwhile. */
static void add_root_motion(const snw_player_parts *parts, uint32_t index, snw_move move, snw_rigid *sum) {
    const snw_graph_clock *clock = &parts->graph->clocks[index];
    const double loops = copysign(move.wraps - move.finishes, move.travel);
    for (uint32_t i = clock->first_clip; i < clock->first_clip + clock->clip_count; i++) {
        const snw_graph_clip *clip = &parts->graph->clips[i];
        const double share = parts->crossings[i].travel;
        if (clip->root_path && share > 0) {
            const snw_rigid step = snw_root_step(clip->root_path, move.from * clip->seconds_per_phase, loops,
                                                 snw_clip_seconds(parts, clip));
            for (int c = 0; c < 3; c++) {
                sum->shift[c] += share * step.shift[c];
            }
            sum->yaw += share * step.yaw;
        }
    }
}

static void weigh_for_root_motion(const snw_player_parts *parts) {
    snw_weigh(parts->graph, parts->weights, true);
    for (uint32_t i = 0; i < parts->graph->clip_count; i++) {
        parts->crossings[i].travel = parts->weights.nodes[parts->graph->clips[i].node].influence;
    }
    snw_weigh(parts->graph, parts->weights, false);
}

/* The usual step, in short: a clip with no events and a clock of its own moves forward and does not reach its
 * end. */
static bool creep(snw_clock *clock, unsigned flags, double length, float speed, double seconds) {
    const unsigned state = flags & (SNW_RUNNING | SNW_PAUSED | SNW_FINISHED | SNW_MOVED);
    const double phase = clock->phase + speed * seconds;
    if (state != (SNW_RUNNING | SNW_MOVED) || !(phase > clock->phase && phase < length * (1 - FLT_EPSILON))) {
        return false;
    }
    clock->phase = phase;
    clock->elapsed += fabs(seconds);
    return true;
}

/* True if it finishes. */
static bool advance_clock(const snw_player_parts *parts, uint32_t index, double seconds, snw_rigid *root) {
    const snw_graph_clock *clock = &parts->graph->clocks[index];
    uint16_t *flags = snw_clock_flags(parts, index);
    const bool runs = (*flags & (SNW_RUNNING | SNW_PAUSED | SNW_FINISHED)) == SNW_RUNNING;
    const double rate = runs && seconds != 0 ? snw_clock_rate(parts, index) : 0;
    parts->clocks[index].elapsed += runs ? fabs(seconds) : 0;
    if (rate == 0) {
        for (uint32_t k = 0; k < clock->clip_count; k++) {
            parts->crossings[clock->first_clip + k].weight = 0;
        }
        return false;
    }
    const snw_move move = move_clock(&parts->clocks[index], flags, clock->length, rate, seconds);
    if (parts->graph->desc.root_motion) {
        add_root_motion(parts, index, move, root);
    }
    snw_note_crossings(parts, index, move);
    return move.finishes;
}

void snw_player_advance(sinew_player *player, double seconds) {
    const snw_player_parts parts = snw_parts_of(player);
    const sinew_graph *graph = parts.graph;
    bool is_uneventful = true;
    if (player->is_changing) {
        /* A clip that fades out in this step still fires the step's events, at the weight that it had. */
        for (uint32_t i = 0; i < graph->clip_count; i++) {
            parts.crossings[i].weight = parts.weights.nodes[graph->clips[i].node].influence;
        }
        snw_one_shots_follow(&parts, seconds < 0); /* The host may have changed their clocks. */
        is_uneventful = snw_fades_advance(&parts, fabs(seconds));
        snw_weigh(graph, parts.weights, false);
        player->solo = SINEW_NONE;
    } else {
        for (uint32_t i = 0; i < graph->clip_count; i++) {
            parts.crossings[i].weight = 0;
        }
    }
    if (graph->desc.root_motion) {
        weigh_for_root_motion(&parts);
    }
    snw_rigid root = {.yaw = 0};
    bool any_finishes = false;
    for (uint32_t i = 0; i < graph->clock_count; i++) {
        const snw_graph_clock *clock = &graph->clocks[i];
        const snw_graph_clip *clip = &graph->clips[clock->first_clip];
        if (!(parts.ramps[clip->node].flags & SNW_RUNNING)) {
            continue;
        }
        const bool is_simple = clock->group == SINEW_NONE && !clip->marker_count && !clip->root_path;
        if (!is_simple || !creep(&parts.clocks[i], parts.ramps[clip->node].flags, clock->length,
                                 parts.weights.nodes[clip->node].speed, seconds)) {
            any_finishes |= advance_clock(&parts, i, seconds, &root);
        }
    }
    if (graph->desc.root_motion) {
        for (int c = 0; c < 3; c++) {
            player->root_shift[c] = (float)snw_within_floats(root.shift[c]);
        }
        player->root_yaw = (float)snw_within_floats(root.yaw);
    }
    if (!is_uneventful) {
        snw_one_shots_follow(&parts, seconds < 0);
        snw_player_refresh(player);
    } else if (any_finishes) {
        snw_player_summarise(&parts);
    }
}

sinew_status sinew_player_advance(sinew_player *player, double seconds, sinew_error *error) {
    if (!player || !isfinite(seconds)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the player is NULL, or the step is not finite");
    }
    snw_player_advance(player, seconds);
    return SINEW_OK;
}
