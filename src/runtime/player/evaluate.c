/* Evaluates players, a chunk at a time: runs their programs, and goes on to the matrices. */
#include "runtime/player/inertia.h"
#include "runtime/pose/output.h"

size_t sinew_graph_scratch_size(const sinew_graph *graph) {
    return graph ? sinew_rig_scratch_size(graph->rig) + (size_t)snw_emitter_bytes(graph) : 0;
}

static uint64_t program_of(const sinew_player *player) {
    return 2 * player->instance.signature + (player->inertia_count > 0);
}

/* Players with the same program run it together. */
static void evaluate_chunk(const sinew_graph *graph, snw_emitter *emitter, sinew_player *const *players,
                           const snw_chunk *chunk) {
    snw_batch batch;
    batch.graph = graph;
    batch.idle = chunk->idle & ~batch.graph->ik_blocks;
    uint64_t programs[SNW_CHUNK];
    for (size_t i = 0; i < chunk->count; i++) {
        if (players[i]->inertia_count) {
            snw_inertia_measure(players[i], emitter);
        }
        programs[i] = program_of(players[i]);
    }
    bool is_done[SNW_CHUNK] = {0};
    for (size_t first = 0; first < chunk->count; first++) {
        if (is_done[first]) {
            continue;
        }
        size_t count = 0;
        for (size_t i = first; i < chunk->count && count < SNW_BATCH; i++) {
            if (programs[i] == programs[first]) {
                batch.instances[count] = &players[i]->instance;
                batch.final_poses[count++] = chunk->poses[i];
                is_done[i] = true;
            }
        }
        batch.count = count;
        snw_run_program(emitter, &batch, batch.graph->root,
                        players[first]->inertia_count ? snw_inertia_apply : NULL);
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

/* A crowd's players have left the cache since the last frame. A few lines hold a small graph's clocks and
 * weights. */
static void prefetch_player(const sinew_graph *graph, const sinew_player *player) {
    const size_t end = graph->layout.clocks + (size_t)(graph->desc.root_motion ? 11 : 6) * SNW_CACHE_LINE;
    SNW_WILL_WRITE(&player->instance);
    SNW_WILL_WRITE(&player->events);
    for (size_t at = graph->layout.clocks; at < end && at < graph->layout.size; at += SNW_CACHE_LINE) {
        SNW_WILL_WRITE((const char *)(player + 1) + at);
    }
}

/* `players` starts at the window's first. */
static void run_window(sinew_player *const *players, snw_order *order, const double *step, snw_output *output,
                       snw_emitter *emitter) {
    const sinew_graph *graph = players[0]->instance.graph;
    for (size_t i = 0; i < order->count; i++) {
        if (i + SNW_BATCH < order->count) {
            prefetch_player(graph, players[i + SNW_BATCH]);
        }
        if (step) {
            snw_player_advance(players[i], *step);
        }
        snw_player_weigh(players[i]);
        order->keys[i] = snw_order_key(program_of(players[i]));
    }
    snw_order_sort(order, output->wanted, true);
    snw_chunk chunk;
    for (chunk.characters = NULL; snw_output_next_chunk(output, order, &chunk);) {
        sinew_player *chosen[SNW_CHUNK];
        for (size_t i = 0; i < chunk.count; i++) {
            chosen[i] = players[chunk.characters[i]];
        }
        evaluate_chunk(graph, emitter, chosen, &chunk);
        snw_output_finish(output, &chunk);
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
    snw_order order;
    for (const size_t end = first + count; first < end; first += SNW_WINDOW) {
        snw_order_start(&order, first, end);
        run_window(players + first, &order, step, &checked, emitter);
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
