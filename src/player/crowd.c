/* Evaluates players: samples the clips that have any influence, mixes them, and goes on to the matrices. */
#include "graph/mix.h"
#include "player/output.h"
#include "player/player.h"

#include <math.h>

/* Clips go to the kernel this many at a time, so that their searches for keys overlap. */
enum {
    CLIPS_AT_ONCE = 8
};

size_t sinew_graph_scratch_size(const sinew_graph *graph) {
    return sinew_rig_scratch_size(graph->rig) + graph->scratch_bytes;
}

static void sample_clips(const snw_player_parts *parts, void *scratch) {
    const sinew_graph *graph = parts->graph;
    snw_sample_kernel *sample = SNW_DISPATCH(graph->rig->simd, snw_sample);
    sinew_clip_time times[CLIPS_AT_ONCE];
    sinew_pose *poses[CLIPS_AT_ONCE];
    size_t count = 0;
    const snw_graph_clip *end = graph->clips + graph->clip_count;
    for (const snw_graph_clip *clip = graph->clips; clip < end; clip++) {
        if (parts->weights.nodes[clip->node].influence > 0) {
            times[count] = (sinew_clip_time){clip->clip, snw_clip_seconds(parts, clip)};
            poses[count++] = snw_node_pose(&graph->nodes[clip->node], scratch);
        }
        if (count == CLIPS_AT_ONCE || clip + 1 == end) {
            sample(times, poses, count);
            count = 0;
        }
    }
    /* It writes the same values each time, so a clip node's pose still holds its other constants. */
    for (const snw_graph_clip *clip = graph->clips; graph->desc.root_motion && clip < end; clip++) {
        if (clip->root_path && parts->weights.nodes[clip->node].influence > 0) {
            snw_root_remove(clip->root_path, snw_clip_seconds(parts, clip),
                            snw_pose_values(snw_node_pose(&graph->nodes[clip->node], scratch)));
        }
    }
}

static void evaluate(const sinew_player *player, void *scratch, sinew_pose *pose) {
    const snw_player_parts parts = snw_parts_of(player);
    const sinew_simd simd = parts.graph->rig->simd;
    if (player->solo != SINEW_NONE && !parts.graph->desc.root_motion) {
        const snw_graph_clip *clip = &parts.graph->clips[player->solo];
        SNW_DISPATCH(simd, snw_sample)
        (&(sinew_clip_time){clip->clip, snw_clip_seconds(&parts, clip)}, &pose, 1);
        return;
    }
    sample_clips(&parts, scratch);
    SNW_DISPATCH(simd, snw_mix)(parts.graph, parts.weights, scratch, pose);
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
    for (uint32_t i = 0; i < graph->clip_count; i++) {
        snw_pose_place(graph->rig,
                       snw_node_pose(&graph->nodes[graph->clips[i].node], checked.rest_of_scratch));
    }
    for (const size_t end = first + count; first < end; first += SNW_BATCH) {
        const size_t batch = end - first < SNW_BATCH ? end - first : SNW_BATCH;
        for (size_t i = 0; step && i < batch; i++) {
            snw_player_advance(players[first + i], *step);
        }
        for (size_t i = 0; i < batch; i++) {
            evaluate(players[first + i], checked.rest_of_scratch, snw_output_poses(&checked, first)[i]);
        }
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
