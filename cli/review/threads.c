/* Reviews many files at once. A result has its file's index. */
#include "io/text/posix.h"
#include "review/review.h"
#include "shell/jobs.h"

typedef struct batch {
    const cli_paths *paths;
    const sinew_review_options *options;
    sinew_review **reviews;
    sinew_error *errors;
    size_t done; /* Under the lock of stderr. */
    bool shows_progress;
} batch;

static void review_one(void *user, size_t i) {
    batch *all = user;
    if (cli_refuse_pack(all->paths->items[i], &all->errors[i]) == SINEW_OK) {
        sinew_review_load_file(all->paths->items[i], all->options, &all->reviews[i], &all->errors[i]);
    }
    if (all->shows_progress) {
        flockfile(stderr);
        fprintf(stderr, "\rReviewed %zu of %zu files", ++all->done, all->paths->count);
        funlockfile(stderr);
    }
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
    cli_run_jobs(paths->count, review_one, &all);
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
