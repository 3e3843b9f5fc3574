/* Evaluates players, a batch at a time: runs their programs, and goes on to the matrices. */
#include "runtime/player/inertia.h"
#include "runtime/pose/output.h"

size_t sinew_graph_scratch_size(const sinew_graph *graph) {
    return graph ? sinew_rig_scratch_size(graph->rig) + (size_t)snw_emitter_bytes(graph) : 0;
}

/* Players whose signatures are equal run one program together. */
static void evaluate_batch(snw_emitter *emitter, sinew_player *const *players, size_t count,
                           sinew_pose *const *poses) {
    snw_batch batch;
    batch.graph = players[0]->instance.graph;
    for (size_t i = 0; i < count; i++) {
        snw_player_weigh(players[i]);
        if (players[i]->inertia_count) {
            snw_inertia_measure(players[i], emitter);
        }
    }
    bool is_done[SNW_BATCH] = {0};
    for (size_t first = 0; first < count; first++) {
        if (is_done[first]) {
            continue;
        }
        const uint64_t signature = players[first]->instance.signature;
        const bool has_inertia = players[first]->inertia_count > 0;
        batch.count = 0;
        for (size_t i = first; i < count; i++) {
            if (players[i]->instance.signature == signature &&
                (players[i]->inertia_count > 0) == has_inertia) {
                batch.instances[batch.count] = &players[i]->instance;
                batch.final_poses[batch.count++] = poses[i];
                is_done[i] = true;
            }
        }
        snw_run_program(emitter, &batch, batch.graph->root, has_inertia ? snw_inertia_apply : NULL);
    }
}

static sinew_status check_players(sinew_player *const *players, size_t first, size_t count,
                                  sinew_error *error) {
    SNW_REQUIRE(players, error);
    for (size_t i = first; i < first + count; i++) {
        if (!players[i] || players[i]->instance.graph != players[first]->instance.graph) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "player %llu is %s", (unsigned long long)i,
                            players[i] ? "of another graph" : "NULL");
        }
    }
    return SINEW_OK;
}

/* A crowd's players have left the cache since the last frame. Six lines hold a small graph's clocks and
 * weights. */
static void prefetch_players(const sinew_graph *graph, sinew_player *const *players, size_t count) {
    const size_t end = graph->layout.clocks + 6 * (size_t)SNW_CACHE_LINE;
    for (size_t i = 0; i < count; i++) {
        SNW_WILL_WRITE(&players[i]->instance);
        SNW_WILL_WRITE(&players[i]->events);
        for (size_t at = graph->layout.clocks; at < end && at < graph->layout.size; at += SNW_CACHE_LINE) {
            SNW_WILL_WRITE((const char *)(players[i] + 1) + at);
        }
    }
}

static sinew_status run(sinew_player *const *players, size_t first, size_t count, const double *step,
                        const sinew_output *output, sinew_scratch scratch, sinew_error *error) {
    if (count == 0) {
        return SINEW_OK;
    }
    SNW_REQUIRE(output, error);
    SNW_TRY(check_players(players, first, count, error));
    const sinew_graph *graph = players[first]->instance.graph;
    snw_output checked;
    SNW_TRY(snw_output_begin(&checked, graph->rig, output, first, count, scratch,
                             sinew_graph_scratch_size(graph), error));
    snw_emitter *emitter = snw_emitter_init(graph, checked.rest_of_scratch, count);
    for (const size_t end = first + count; first < end; first += SNW_BATCH) {
        const size_t batch = end - first < SNW_BATCH ? end - first : SNW_BATCH;
        for (size_t i = 0; step && i < batch; i++) {
            snw_player_advance(players[first + i], *step);
        }
        const size_t left = end - first - batch;
        prefetch_players(graph, players + first + batch, left < SNW_BATCH ? left : SNW_BATCH);
        evaluate_batch(emitter, players + first, batch, snw_output_poses(&checked, first));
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
