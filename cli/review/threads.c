/* Reviews many files at once. Each thread takes the next file, and a result has its file's index. */
#include "review/review.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    MOST_THREADS = 64
};

typedef struct batch {
    const cli_paths *paths;
    const sinew_review_options *options;
    sinew_review **reviews;
    sinew_error *errors;
    atomic_size_t next;
    size_t done; /* Under the lock of stderr. */
    bool shows_progress;
} batch;

static void *work(void *user) {
    batch *all = user;
    for (size_t i = all->next++; i < all->paths->count; i = all->next++) {
        if (cli_refuse_pack(all->paths->items[i], &all->errors[i]) == SINEW_OK) {
            sinew_review_load_file(all->paths->items[i], all->options, &all->reviews[i], &all->errors[i]);
        }
        if (all->shows_progress) {
            flockfile(stderr);
            fprintf(stderr, "\rReviewed %zu of %zu files", ++all->done, all->paths->count);
            funlockfile(stderr);
        }
    }
    return NULL;
}

sinew_status cli_review_files(cli_call *call, cli_paths *paths, const sinew_review_options *options,
                              sinew_review ***reviews) {
    batch all = {.paths = paths, .options = options};
    all.shows_progress = paths->count > 1 && isatty(STDERR_FILENO) && !cli_value(call, &cli_quiet_option);
    all.reviews = SNW_NEW(&call->arena, sinew_review *, paths->count);
    all.errors = SNW_NEW(&call->arena, sinew_error, paths->count);
    if (!all.reviews || !all.errors) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    const long processors = sysconf(_SC_NPROCESSORS_ONLN);
    pthread_t threads[MOST_THREADS];
    size_t started = 0;
    while (started < MOST_THREADS && (long)started + 1 < processors && started + 1 < paths->count &&
           pthread_create(&threads[started], NULL, work, &all) == 0) {
        started++;
    }
    work(&all);
    while (started) {
        pthread_join(threads[--started], NULL);
    }
    if (all.shows_progress) {
        fputs("\r\033[K", stderr);
    }
    *reviews = all.reviews;
    size_t kept = 0;
    for (size_t i = 0; i < paths->count; i++) {
        if (all.reviews[i]) {
            paths->items[kept] = paths->items[i];
            all.reviews[kept++] = all.reviews[i];
        } else {
            cli_say(paths->items[i], "error", all.errors[i].message, all.errors[i].pointer);
            call->missed_input = true;
        }
    }
    paths->count = kept;
    return SINEW_OK;
}
