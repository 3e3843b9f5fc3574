/* Writes a file through a temporary beside it, so that a failure leaves an earlier file whole. A device, a
 * pipe or a standard stream is written in place. */
#ifndef SNW_TEXT_OUTFILE_H
#define SNW_TEXT_OUTFILE_H

#include "io/text/text.h"

#include <stdio.h>

typedef struct snw_outfile {
    snw_text text; /* What is added here goes to the file. */
    const char *path;
    FILE *stream;
    snw_text temporary; /* Its path; empty when writing in place, and while it has no name. */
    bool is_unnamed;
    char *resolved; /* `path` with its links followed, if it exists. */
    int cause;      /* The errno of the first failure. */
} snw_outfile;

/* A NULL `path` is standard output. After success, `path` and `file` stay where they are until one of the
 * next two calls. `allocator` may be NULL. */
sinew_status snw_outfile_open(snw_outfile *file, const char *path, const sinew_allocator *allocator,
                              sinew_error *error);

/* Gives the file its path, or says why it could not be written. Either way it is closed. */
sinew_status snw_outfile_commit(snw_outfile *file, sinew_error *error);

/* Closes the file and removes the temporary. Accepts a file that is zeroed or already closed. */
void snw_outfile_abandon(snw_outfile *file);

/* Opens, writes and commits. */
sinew_status snw_write_file(const char *path, const void *bytes, size_t size,
                            const sinew_allocator *allocator, sinew_error *error);

#endif
