/* Evaluates players: samples the clips that have any influence, mixes them, and goes on to the matrices. */
#include "runtime/graph/mix.h"
#include "runtime/player/player.h"
#include "runtime/pose/output.h"

#include <math.h>

/* Each character of a batch has its own copy of the graph's scratch memory. */
size_t sinew_graph_scratch_size(const sinew_graph *graph) {
    return graph ? sinew_rig_scratch_size(graph->rig) + SNW_BATCH * graph->scratch_bytes : 0;
}

typedef struct member {
    snw_player_parts parts;
    void *scratch;
    sinew_pose *pose;
    bool is_solo; /* Its one clip is sampled straight into its pose. */
} member;

/* Clip by clip, so that the kernel gets the characters that share one together. */
static void sample_clip(const sinew_graph *graph, const snw_graph_clip *clip, const member *members,
                        size_t count) {
    sinew_clip_time times[SNW_BATCH];
    sinew_pose *poses[SNW_BATCH];
    size_t wanted = 0;
    for (const member *at = members; at < members + count; at++) {
        if (at->parts.weights.nodes[clip->node].influence > 0) {
            times[wanted] = (sinew_clip_time){clip->clip, snw_clip_seconds(&at->parts, clip)};
            poses[wanted++] = at->is_solo ? at->pose : snw_node_pose(&graph->nodes[clip->node], at->scratch);
        }
    }
    if (wanted) {
        clip->clip->sample(times, poses, wanted, false);
    }
    /* It writes the same values each time, so a clip node's pose still holds its other constants. */
    for (size_t i = 0; clip->root_path && i < wanted; i++) {
        snw_root_remove(clip->root_path, times[i].seconds, snw_pose_values(poses[i]));
    }
}

static void evaluate(sinew_player *const *players, size_t count, unsigned char *scratch,
                     sinew_pose *const *poses) {
    const sinew_graph *graph = players[0]->graph;
    member members[SNW_BATCH];
    for (size_t i = 0; i < count; i++) {
        members[i] = (member){snw_parts_of(players[i]), scratch + i * graph->scratch_bytes, poses[i],
                              players[i]->solo != SINEW_NONE && !graph->desc.root_motion};
    }
    for (uint32_t i = 0; i < graph->clip_count; i++) {
        sample_clip(graph, &graph->clips[i], members, count);
    }
    snw_mix_character mixed[SNW_BATCH];
    size_t mixed_count = 0;
    for (const member *at = members; at < members + count; at++) {
        if (!at->is_solo) {
            mixed[mixed_count++] = (snw_mix_character){at->parts.weights, at->scratch, at->pose};
        }
    }
    SNW_DISPATCH(graph->rig->simd, snw_mix)(graph, mixed, mixed_count);
}

static sinew_status run(sinew_player *const *players, size_t first, size_t count, const double *step,
                        const sinew_output *output, sinew_scratch scratch, sinew_error *error) {
    if (count == 0) {
        return SINEW_OK;
    }
    if (!players || !output) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the players or the output are NULL");
    }
    for (size_t i = first; i < first + count; i++) {
        if (!players[i] || players[i]->graph != players[first]->graph) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "player %llu is NULL, or of another graph",
                            (unsigned long long)i);
        }
    }
    const sinew_graph *graph = players[first]->graph;
    snw_output checked;
    SNW_TRY(snw_output_begin(&checked, graph->rig, output, first, count, scratch,
                             sinew_graph_scratch_size(graph), error));
    for (size_t copy = 0; copy < count && copy < SNW_BATCH; copy++) {
        void *own = (unsigned char *)checked.rest_of_scratch + copy * graph->scratch_bytes;
        for (uint32_t i = 0; i < graph->clip_count; i++) {
            snw_pose_init(graph->rig, snw_node_pose(&graph->nodes[graph->clips[i].node], own));
        }
    }
    for (const size_t end = first + count; first < end; first += SNW_BATCH) {
        const size_t batch = end - first < SNW_BATCH ? end - first : SNW_BATCH;
        for (size_t i = 0; step && i < batch; i++) {
            snw_player_advance(players[first + i], *step);
        }
        evaluate(players + first, batch, checked.rest_of_scratch, snw_output_poses(&checked, first));
        snw_output_write(&checked, first, batch);
    }
    return SINEW_OK;
}

sinew_status sinew_evaluate_players(sinew_player *const *players, size_t first, size_t count,
                                    const sinew_output *output, sinew_scratch scratch, sinew_error *error) {
    return run(players, first, count, NULL, output, scratch, error);
}

sinew_status sinew_update_players(sinew_player *const *players, size_t first, size_t count, double seconds,
                                  const sinew_output *output, sinew_scratch scratch, sinew_error *error) {
    if (!isfinite(seconds)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the step is not finite");
    }
    return run(players, first, count, &seconds, output, scratch, error);
}
