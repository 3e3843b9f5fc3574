/* Spreads each frame of a crowd over threads that last for the whole run, each with a range of its own. They
 * wait by yielding, since waking a sleeping thread takes as long as a frame. */
#include "bench/bench.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct worker {
    struct team *team;
    pthread_t thread;
    cli_range range;
    sinew_error error;
    sinew_status status;
} worker;

typedef struct team {
    cli_crowd_frame *frame;
    void *state;
    worker *workers; /* The first is the calling thread. */
    size_t count;
    uint64_t frame_number;
    atomic_size_t round, busy;
    atomic_bool is_over;
    sinew_error *error;
} team;

static void *work(void *user) {
    worker *self = user;
    team *all = self->team;
    for (size_t done = 0; !all->is_over;) {
        if (all->round == done) {
            sched_yield();
            continue;
        }
        self->range.frame = all->frame_number;
        self->status = all->frame(all->state, &self->range);
        done++;
        all->busy--;
    }
    return NULL;
}

static sinew_status run_round(void *user) {
    team *all = user;
    all->frame_number++;
    all->busy = all->count - 1;
    all->round++;
    all->workers[0].range.frame = all->frame_number;
    all->workers[0].status = all->frame(all->state, &all->workers[0].range);
    while (all->busy) {
        sched_yield();
    }
    for (const worker *each = all->workers; each < all->workers + all->count; each++) {
        if (each->status != SINEW_OK) {
            *all->error = each->error;
            return each->status;
        }
    }
    return SINEW_OK;
}

sinew_status cli_bench_time_crowd(cli_bench *bench, cli_crowd_frame *frame, void *state,
                                  size_t scratch_size) {
    snw_arena *arena = &bench->call->arena;
    team all = {.frame = frame,
                .state = state,
                .workers = SNW_NEW(arena, worker, bench->threads),
                .count = bench->threads,
                .error = &bench->call->error};
    if (!all.workers) {
        return snw_arena_failure(arena, all.error);
    }
    for (size_t i = 0; i < all.count; i++) {
        const size_t first = bench->characters * i / all.count;
        const sinew_scratch scratch = {.memory = snw_arena_uninitialised(arena, scratch_size, 1),
                                       .size = scratch_size};
        all.workers[i].team = &all;
        all.workers[i].range = (cli_range){first, bench->characters * (i + 1) / all.count - first, 0, scratch,
                                           &all.workers[i].error};
    }
    SNW_TRY(snw_arena_status(arena, all.error));
    bench->instances = bench->characters;
    size_t started = 1;
    while (started < all.count &&
           pthread_create(&all.workers[started].thread, NULL, work, &all.workers[started]) == 0) {
        started++;
    }
    sinew_status status = started == all.count
                              ? cli_bench_time(bench, run_round, NULL, &all)
                              : SNW_FAIL(all.error, SINEW_ERROR_LIMIT, "only %zu of %zu threads could start",
                                         started, all.count);
    if (status == SINEW_OK) { /* Frame 0 evaluates every character, for the check. */
        all.frame_number = UINT64_MAX;
        status = run_round(&all);
    }
    all.is_over = true;
    while (started > 1) {
        pthread_join(all.workers[--started].thread, NULL);
    }
    return status;
}
