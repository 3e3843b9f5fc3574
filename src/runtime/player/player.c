/* A player's life, its weights, and what it tells of itself. */
#include "runtime/player/player.h"

#include "runtime/base/object.h"
#include "runtime/base/values.h"

#include <math.h>
#include <string.h>

sinew_status snw_player_check(const sinew_player *player, uint32_t node, sinew_error *error) {
    if (!player) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the player is NULL");
    }
    return node < player->graph->node_count ? SINEW_OK : snw_fail_index(error, "graph", "node", node);
}

/* Passes a flag down from `start`, through the nodes that `passes` allows, and clears it elsewhere. */
static void flood(const snw_player_parts *parts, uint32_t start, snw_flag flag,
                  bool (*passes)(const snw_player_parts *, uint32_t)) {
    const sinew_graph *graph = parts->graph;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        snw_set_flags(&parts->ramps[i].flags, flag, i == start);
    }
    for (uint32_t i = graph->node_count; i-- > 0;) {
        const uint32_t index = graph->order[i];
        const bool is_reached = (parts->ramps[index].flags & flag) && (!passes || passes(parts, index));
        snw_set_flags(&parts->ramps[index].flags, flag, is_reached);
        for (uint32_t k = 0; is_reached && k < graph->nodes[index].child_count; k++) {
            snw_set_flags(&parts->ramps[graph->nodes[index].children[k].node].flags, flag, true);
        }
    }
}

void snw_mark_below(const snw_player_parts *parts, uint32_t node) {
    flood(parts, node, SNW_MARKED, NULL);
}

static bool is_present(const snw_player_parts *parts, uint32_t node) {
    return parts->weights.nodes[node].presence > 0 ||
           (parts->ramps[node].flags & (SNW_FADING_IN | SNW_FADING_OUT));
}

/* A clock goes back to its start when it stops. One that has finished still says so, until it runs again. */
static void start_or_stop(const snw_player_parts *parts, uint32_t index) {
    const snw_graph_clock *clock = &parts->graph->clocks[index];
    uint16_t *flags = snw_clock_flags(parts, index);
    bool runs = false;
    for (uint32_t i = clock->first_clip; i < clock->first_clip + clock->clip_count; i++) {
        runs |= (parts->ramps[parts->graph->clips[i].node].flags & SNW_PLAYING) != 0;
    }
    if (runs != ((*flags & SNW_RUNNING) != 0) && runs == ((*flags & SNW_FINISHED) != 0)) {
        snw_clock_rewind(parts, index);
    }
    snw_set_flags(flags, SNW_RUNNING, runs);
    snw_clock_face(parts, index);
}

static uint32_t find_solo(const snw_player_parts *parts) {
    /* The clip's own influence does not tell: its shares in a layer may sum to more than it covers. */
    const bool is_covered = parts->weights.nodes[parts->graph->root].influence == 1;
    uint32_t solo = SINEW_NONE;
    for (uint32_t i = 0; i < parts->graph->clip_count; i++) {
        const snw_graph_clip *clip = &parts->graph->clips[i];
        const float influence = parts->weights.nodes[clip->node].influence;
        if (influence > 0 && (!is_covered || !clip->is_plain || solo != SINEW_NONE)) {
            return SINEW_NONE;
        }
        solo = influence > 0 ? i : solo;
    }
    /* An add node covers what its children drive even when none of them plays. */
    for (uint32_t i = 0; solo != SINEW_NONE && i < parts->graph->node_count; i++) {
        if (parts->graph->nodes[i].type == SINEW_GRAPH_ADD && parts->weights.nodes[i].influence > 0) {
            return SINEW_NONE;
        }
    }
    return solo;
}

void snw_player_reweigh(sinew_player *player) {
    const snw_player_parts parts = snw_parts_of(player);
    snw_weigh(parts.graph, parts.weights, false);
    player->solo = find_solo(&parts);
    /* Groups come first. Their weights decide which way they play. */
    for (uint32_t i = 0; i < parts.graph->clock_count && parts.graph->clocks[i].group != SINEW_NONE; i++) {
        snw_clock_face(&parts, i);
    }
}

void snw_player_summarise(const snw_player_parts *parts) {
    const sinew_graph *graph = parts->graph;
    const unsigned summary = SNW_ANY_PLAYING | SNW_ANY_UNPAUSED | SNW_ANY_UNFINISHED;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const snw_graph_node *node = &graph->nodes[graph->order[i]];
        uint16_t *flags = &parts->ramps[graph->order[i]].flags;
        unsigned below = 0;
        if (node->clip != SINEW_NONE) {
            const unsigned clock = *snw_clock_flags(parts, node->clock);
            below = SNW_ANY_PLAYING | (clock & SNW_PAUSED ? 0U : SNW_ANY_UNPAUSED) |
                    (clock & SNW_FINISHED ? 0U : SNW_ANY_UNFINISHED);
        }
        for (uint32_t k = 0; k < node->child_count; k++) {
            below |= parts->ramps[node->children[k].node].flags & summary;
        }
        *flags = (uint16_t)((*flags & ~summary) | (*flags & SNW_PLAYING ? below : 0));
    }
}

void snw_player_refresh(sinew_player *player) {
    const snw_player_parts parts = snw_parts_of(player);
    flood(&parts, parts.graph->root, SNW_PLAYING, is_present);
    for (uint32_t i = 0; i < parts.graph->clock_count; i++) {
        start_or_stop(&parts, i);
    }
    player->is_changing = false;
    for (uint32_t i = 0; i < parts.graph->node_count; i++) {
        player->is_changing |= (parts.ramps[i].flags & (SNW_FADING_IN | SNW_FADING_OUT | SNW_ONE_SHOT)) != 0;
    }
    snw_player_summarise(&parts);
    snw_player_reweigh(player);
}

sinew_status sinew_player_create(const sinew_graph *graph, sinew_player **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    if (!graph) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the graph is NULL");
    }
    const size_t size = sizeof(sinew_player) + graph->clock_count * sizeof(snw_clock) +
                        graph->node_count * (sizeof(snw_ramp) + sizeof(snw_node_weight)) +
                        graph->clip_count * sizeof(snw_crossing) + graph->parameter_count * sizeof(float);
    sinew_player *player = graph->arena.allocator.allocate(graph->arena.allocator.user, size);
    if (!player) {
        return SNW_OUT_OF_MEMORY(error);
    }
    memset(player, 0, size);
    player->graph = graph;
    snw_object_retain(graph);
    const snw_player_parts parts = snw_parts_of(player);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const sinew_graph_node *node = &graph->desc.nodes[i];
        parts.weights.nodes[i] = (snw_node_weight){.weight = node->weight ? *node->weight : 1,
                                                   .presence = node->stopped ? 0 : 1,
                                                   .speed = node->speed ? *node->speed : 1};
    }
    for (uint32_t i = 0; i < graph->clock_count; i++) {
        parts.clocks[i].repeat = graph->clocks[i].repeat;
    }
    snw_player_refresh(player);
    *out = player;
    return SINEW_OK;
}

void sinew_player_destroy(sinew_player *player) {
    if (player) {
        const sinew_graph *graph = player->graph;
        graph->arena.allocator.release(graph->arena.allocator.user, player);
        snw_object_release(graph);
    }
}

sinew_status sinew_player_retarget(sinew_player *player, const sinew_graph *graph, sinew_error *error) {
    if (!player || !graph || graph->shape != player->graph->shape) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "the graph does not have the nodes and clips of the player's");
    }
    const sinew_allocator *ours = &player->graph->arena.allocator;
    if (graph->arena.allocator.release != ours->release || graph->arena.allocator.user != ours->user) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the two graphs' rigs have different allocators");
    }
    snw_object_retain(graph);
    snw_object_release(player->graph);
    player->graph = graph;
    snw_player_refresh(player);
    return SINEW_OK;
}

sinew_status sinew_player_set_weight(sinew_player *player, uint32_t node, float weight, sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    if (!(weight >= 0 && isfinite(weight))) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "graph node \"%s\": its weight must be finite and not negative, not %g",
                        player->graph->desc.nodes[node].name, weight);
    }
    snw_parts_of(player).weights.nodes[node].weight = weight;
    snw_player_reweigh(player);
    return SINEW_OK;
}

sinew_status sinew_player_set_parameter(sinew_player *player, uint32_t parameter, float value,
                                        sinew_error *error) {
    SNW_TRY(snw_player_check(player, 0, error));
    if (parameter >= player->graph->parameter_count) {
        return snw_fail_index(error, "graph", "parameter", parameter);
    }
    if (!isfinite(value)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "a parameter must be finite");
    }
    snw_parts_of(player).weights.parameters[parameter] = value;
    snw_player_reweigh(player);
    return SINEW_OK;
}

sinew_transform sinew_player_root_motion(const sinew_player *player) {
    const float *shift = player ? player->root_shift : (const float[3]){0};
    const float half = player ? player->root_yaw / 2 : 0;
    return (sinew_transform){{shift[0], shift[1], shift[2]}, {0, sinf(half), 0, cosf(half)}, {1, 1, 1}};
}

/* In double precision, so that rounding has no bias that would scale the matrix over a long walk. */
void sinew_player_apply_root_motion(const sinew_player *player, float place[16]) {
    if (!player) {
        return;
    }
    const float *shift = player->root_shift;
    const double sine = sin((double)player->root_yaw);
    const double cosine = cos((double)player->root_yaw);
    for (size_t row = 0; row < 3; row++) {
        const double x = place[row];
        const double y = place[4 + row];
        const double z = place[8 + row];
        place[row] = (float)snw_within_floats(cosine * x - sine * z);
        place[8 + row] = (float)snw_within_floats(sine * x + cosine * z);
        place[12 + row] =
            (float)snw_within_floats(place[12 + row] + x * shift[0] + y * shift[1] + z * shift[2]);
    }
}

sinew_status sinew_player_state(const sinew_player *player, uint32_t node, sinew_node_state *out,
                                sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    if (!out) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "`out` is NULL");
    }
    const snw_player_parts parts = snw_parts_of(player);
    const snw_graph_node *at = &parts.graph->nodes[node];
    const snw_node_weight *weight = &parts.weights.nodes[node];
    *out = (sinew_node_state){
        .weight = weight->weight, .fade = weight->presence, .effective_weight = weight->influence};
    const unsigned flags = parts.ramps[node].flags;
    out->playing = flags & SNW_ANY_PLAYING;
    if (at->clip == SINEW_NONE) {
        out->paused = out->playing && !(flags & SNW_ANY_UNPAUSED);
        out->finished = out->playing && !(flags & SNW_ANY_UNFINISHED);
        return SINEW_OK;
    }
    const snw_clock *clock = &parts.clocks[at->clock];
    out->paused = *snw_clock_flags(&parts, at->clock) & SNW_PAUSED;
    out->finished = *snw_clock_flags(&parts, at->clock) & SNW_FINISHED;
    out->speed = weight->speed;
    out->repeat = clock->repeat;
    out->seconds = snw_clip_seconds(&parts, &parts.graph->clips[at->clip]);
    out->elapsed = clock->elapsed;
    out->completions = clock->completions;
    return SINEW_OK;
}
