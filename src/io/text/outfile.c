#include "io/text/outfile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TEMPORARY_ATTEMPTS = 1000
};

static void note_failure(snw_outfile *file, bool failed) {
    if (failed && file->cause == 0) {
        file->cause = errno ? errno : EIO;
    }
}

static bool write_bytes(void *user, const char *bytes, size_t size) {
    snw_outfile *file = user;
    note_failure(file, fwrite(bytes, 1, size, file->stream) != size);
    return file->cause == 0;
}

static sinew_status give_up(snw_outfile *file, sinew_error *error) {
    snw_outfile_abandon(file);
    if (file->cause == ENOMEM) {
        return SNW_OUT_OF_MEMORY(error);
    }
    char reason[128] = "";
    (void)strerror_r(file->cause, reason, sizeof reason);
    return SNW_FAIL(error, SINEW_ERROR_IO, "cannot write %s: %s", file->path ? file->path : "standard output",
                    reason);
}

static const char *destination(const snw_outfile *file) {
    return file->resolved ? file->resolved : file->path;
}

static FILE *open_temporary(snw_outfile *file) {
    const char *path = destination(file);
    const char *slash = strrchr(path, '/');
    for (unsigned attempt = 0; attempt < TEMPORARY_ATTEMPTS; attempt++) {
        snw_text_bytes(&file->temporary, path, slash ? (size_t)(slash - path) + 1 : 0);
        snw_text_printf(&file->temporary, ".sinew-%ld-%u.tmp", (long)getpid(), attempt);
        errno = ENOMEM;
        FILE *stream = file->temporary.status == SINEW_OK ? fopen(file->temporary.bytes, "wbx") : NULL;
        if (stream) {
            return stream;
        }
        snw_text_clear(&file->temporary);
        if (errno != EEXIST) {
            break;
        }
    }
    return NULL;
}

static bool is_open_as(const struct stat *target, int descriptor) {
    struct stat open;
    return fstat(descriptor, &open) == 0 && open.st_dev == target->st_dev && open.st_ino == target->st_ino;
}

/* A link to a file that is yet to be made must stay a link. Only a file that exists has a real path. */
static bool follow_dangling(snw_outfile *file) {
    FILE *made = fopen(file->path, "ab");
    if (made && fclose(made) == 0) {
        file->resolved = realpath(file->path, NULL);
    }
    return file->resolved && remove(file->resolved) == 0;
}

static FILE *open_stream(snw_outfile *file) {
    struct stat target;
    if (!file->path) {
        return stdout;
    }
    if (stat(file->path, &target) != 0) {
        return lstat(file->path, &target) != 0 || follow_dangling(file) ? open_temporary(file) : NULL;
    }
    if (is_open_as(&target, STDOUT_FILENO)) {
        return stdout;
    }
    if (is_open_as(&target, STDERR_FILENO)) {
        return stderr;
    }
    if (!S_ISREG(target.st_mode)) {
        return fopen(file->path, "wb");
    }
    file->resolved = realpath(file->path, NULL);
    FILE *stream = file->resolved && access(file->resolved, W_OK) == 0 ? open_temporary(file) : NULL;
    if (stream) {
        /* Some file systems have no modes, and the content matters more. */
        (void)fchmod(fileno(stream), target.st_mode & 0777);
    }
    return stream;
}

sinew_status snw_outfile_open(snw_outfile *file, const char *path, const sinew_allocator *allocator,
                              sinew_error *error) {
    *file = (snw_outfile){.text = snw_text_stream(allocator, write_bytes, file),
                          .path = path,
                          .temporary = snw_text_make(allocator)};
    file->stream = open_stream(file);
    note_failure(file, !file->stream);
    return file->stream ? SINEW_OK : give_up(file, error);
}

static void close_stream(snw_outfile *file) {
    if (file->stream) {
        const bool borrowed = file->stream == stdout || file->stream == stderr;
        note_failure(file, (borrowed ? fflush(file->stream) : fclose(file->stream)) != 0);
        file->stream = NULL;
    }
}

sinew_status snw_outfile_commit(snw_outfile *file, sinew_error *error) {
    if (snw_text_flush(&file->text, NULL) == SINEW_ERROR_OUT_OF_MEMORY) {
        file->cause = ENOMEM;
    }
    close_stream(file);
    if (file->cause == 0 && file->temporary.size > 0) {
        note_failure(file, rename(file->temporary.bytes, destination(file)) != 0);
    }
    if (file->cause != 0) {
        return give_up(file, error);
    }
    snw_text_clear(&file->temporary);
    snw_outfile_abandon(file);
    return SINEW_OK;
}

void snw_outfile_abandon(snw_outfile *file) {
    close_stream(file);
    if (file->temporary.size > 0) {
        (void)remove(file->temporary.bytes);
    }
    snw_text_free(&file->temporary);
    snw_text_free(&file->text);
    free(file->resolved);
    file->resolved = NULL;
}

sinew_status snw_write_file(const char *path, const void *bytes, size_t size,
                            const sinew_allocator *allocator, sinew_error *error) {
    snw_outfile file;
    SNW_TRY(snw_outfile_open(&file, path, allocator, error));
    if (size > 0) {
        (void)write_bytes(&file, bytes, size);
    }
    return snw_outfile_commit(&file, error);
}
