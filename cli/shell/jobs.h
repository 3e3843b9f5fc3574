/* Runs many independent jobs on all of the machine's cores. */
#ifndef CLI_JOBS_H
#define CLI_JOBS_H

#include <stddef.h>

/* Calls `job` once with each index below `count`, and returns when all are done. They start in order. */
void cli_run_jobs(size_t count, void (*job)(void *user, size_t index), void *user);

#endif
