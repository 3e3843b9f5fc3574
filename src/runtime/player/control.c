/* The host's commands about time. Each acts on the clips at or below a node, and on their clocks. */
#include "runtime/player/player.h"

#include <math.h>

static bool is_marked(const snw_player_parts *parts, uint32_t node) {
    return parts->ramps[node].flags & SNW_MARKED;
}

static bool has_marked_clip(const snw_player_parts *parts, uint32_t index) {
    const snw_graph_clock *clock = &parts->graph->clocks[index];
    for (uint32_t i = clock->first_clip; i < clock->first_clip + clock->clip_count; i++) {
        if (is_marked(parts, parts->graph->clips[i].node)) {
            return true;
        }
    }
    return false;
}

static snw_player_parts mark(sinew_player *player, uint32_t node) {
    const snw_player_parts parts = snw_parts_of(player);
    snw_mark_below(&parts, node);
    return parts;
}

sinew_status sinew_player_command(sinew_player *player, uint32_t node, sinew_command command,
                                  sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    if ((unsigned)command > SINEW_REPLAY) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "there is no command %d", (int)command);
    }
    const snw_player_parts parts = mark(player, node);
    const bool holds = command == SINEW_PAUSE || command == SINEW_RESUME;
    for (uint32_t i = 0; !holds && i < parts.graph->node_count; i++) {
        if (is_marked(&parts, i)) {
            /* Stopping leaves the nodes above the clips in place, so that playing one clip is enough to see
             * it. */
            parts.weights.nodes[i].presence =
                command == SINEW_STOP && parts.graph->nodes[i].clip != SINEW_NONE ? 0 : 1;
            snw_set_flags(&parts.ramps[i].flags, SNW_FADING_IN | SNW_FADING_OUT, false);
            snw_one_shot_cancel(&parts, i);
        }
    }
    for (uint32_t i = 0; i < parts.graph->clock_count; i++) {
        if (holds && has_marked_clip(&parts, i)) {
            snw_set_flags(snw_clock_flags(&parts, i), SNW_PAUSED, command == SINEW_PAUSE);
        } else if (command == SINEW_REPLAY && has_marked_clip(&parts, i)) {
            snw_clock_rewind(&parts, i);
        }
    }
    snw_player_refresh(player);
    return SINEW_OK;
}

sinew_status sinew_player_set_speed(sinew_player *player, uint32_t node, float speed, sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    if (!isfinite(speed)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the speed is not finite");
    }
    const snw_player_parts parts = mark(player, node);
    for (uint32_t i = 0; i < parts.graph->clip_count; i++) {
        if (is_marked(&parts, parts.graph->clips[i].node)) {
            parts.weights.nodes[parts.graph->clips[i].node].speed = speed;
        }
    }
    snw_player_refresh(player);
    return SINEW_OK;
}

sinew_status sinew_player_set_repeat(sinew_player *player, uint32_t node, uint32_t plays,
                                     sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    const snw_player_parts parts = mark(player, node);
    for (uint32_t i = 0; i < parts.graph->clock_count; i++) {
        if (!has_marked_clip(&parts, i)) {
            continue;
        }
        snw_clock *clock = &parts.clocks[i];
        uint16_t *flags = snw_clock_flags(&parts, i);
        clock->repeat = plays;
        if ((*flags & (SNW_FINISHED | SNW_ONCE)) == SNW_FINISHED && (!plays || plays > clock->completions)) {
            /* The end that it holds has been counted, so it goes on from the start. */
            const bool holds_an_end = clock->phase == 0 || clock->phase == parts.graph->clocks[i].length;
            snw_set_flags(flags, holds_an_end ? SNW_FINISHED | SNW_MOVED : SNW_FINISHED, false);
            snw_clock_face(&parts, i);
        }
    }
    snw_player_summarise(&parts);
    return SINEW_OK;
}

static sinew_status go_to(sinew_player *player, uint32_t node, double seconds, bool fires,
                          sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    if (!isfinite(seconds)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the time is not finite");
    }
    const snw_player_parts parts = mark(player, node);
    const sinew_graph *graph = parts.graph;
    for (uint32_t i = 0; fires && i < graph->clip_count; i++) {
        parts.crossings[i].weight = 0;
    }
    for (uint32_t i = 0; i < graph->clock_count; i++) {
        if (!has_marked_clip(&parts, i)) {
            continue;
        }
        double phase = seconds;
        if (graph->clocks[i].group != SINEW_NONE) {
            const uint32_t named = graph->nodes[node].clip;
            const double duration =
                named == SINEW_NONE ? snw_clock_pace(&parts, i).duration : graph->clips[named].duration;
            phase = duration > 0 ? seconds / duration : 0;
        }
        const double from = parts.clocks[i].phase;
        parts.clocks[i].phase = fmin(fmax(phase, 0), graph->clocks[i].length);
        uint16_t *flags = snw_clock_flags(&parts, i);
        if ((*flags & (SNW_FINISHED | SNW_RUNNING)) ==
            SNW_FINISHED) { /* Or playing it would undo the seek. */
            snw_set_flags(flags, SNW_FINISHED | SNW_ONCE, false);
            parts.clocks[i].completions = 0;
            parts.clocks[i].elapsed = 0;
        } else if ((*flags & SNW_FINISHED) && parts.clocks[i].phase != from) { /* Its last play goes on. */
            snw_set_flags(flags, SNW_FINISHED, false);
            parts.clocks[i].completions--;
        }
        *flags |= SNW_MOVED;
        if (fires) {
            snw_note_crossings(&parts, i, (snw_move){.from = from, .travel = parts.clocks[i].phase - from});
        }
    }
    snw_player_summarise(&parts);
    return SINEW_OK;
}

sinew_status sinew_player_seek(sinew_player *player, uint32_t node, double seconds, sinew_error *error) {
    return go_to(player, node, seconds, false, error);
}

sinew_status sinew_player_scrub(sinew_player *player, uint32_t node, double seconds, sinew_error *error) {
    return go_to(player, node, seconds, true, error);
}
