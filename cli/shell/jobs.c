#include "shell/jobs.h"

#include "io/text/posix.h"

#include <stdatomic.h>

enum {
    MOST_THREADS = 64
};

typedef struct queue {
    void (*job)(void *user, size_t index);
    void *user;
    size_t count;
    atomic_size_t next;
} queue;

static void *work(void *user) {
    queue *jobs = user;
    for (size_t i = jobs->next++; i < jobs->count; i = jobs->next++) {
        jobs->job(jobs->user, i);
    }
    return NULL;
}

void cli_run_jobs(size_t count, void (*job)(void *user, size_t index), void *user) {
    queue jobs = {.job = job, .user = user, .count = count};
    const long processors = sysconf(_SC_NPROCESSORS_ONLN);
    pthread_t threads[MOST_THREADS];
    size_t started = 0;
    while (started < MOST_THREADS && (long)started + 1 < processors && started + 1 < count &&
           pthread_create(&threads[started], NULL, work, &jobs) == 0) {
        started++;
    }
    work(&jobs);
    while (started) {
        pthread_join(threads[--started], NULL);
    }
}
