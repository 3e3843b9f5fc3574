#include "io/text/outfile.h"

#include "io/text/posix.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    TEMPORARY_ATTEMPTS = 1000,
    STALE_SECONDS = 24 * 60 * 60
};

static void note_failure(snw_outfile *file, bool failed) {
    if (failed && file->cause == 0) {
        file->cause = snw_stream_errno();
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
    return SNW_FAIL(error, SINEW_ERROR_IO, "cannot write %s: %s", file->path ? file->path : "standard output",
                    strerror(file->cause));
}

static const char *destination(const snw_outfile *file) {
    return file->resolved ? file->resolved : file->path;
}

/* Sets `temporary` to the destination's folder, and returns it. NULL if memory ran out. */
static const char *start_temporary(snw_outfile *file) {
    const char *path = destination(file);
    const size_t size = snw_path_folder_size(path);
    snw_text_clear(&file->temporary);
    snw_text_bytes(&file->temporary, size ? path : "./", size ? size : 2);
    errno = ENOMEM;
    return file->temporary.status == SINEW_OK ? file->temporary.bytes : NULL;
}

static FILE *stream_of(int descriptor) {
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!stream && descriptor >= 0) {
        close(descriptor);
    }
    return stream;
}

/* Fails with EEXIST if the name is taken. */
static bool take_name(snw_outfile *file, const char *name) {
#ifdef O_TMPFILE
    if (file->is_unnamed) {
        char unnamed[32];
        snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", fileno(file->stream));
        return linkat(AT_FDCWD, unnamed, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    }
#endif
    const int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    file->stream = stream_of(descriptor);
    if (!file->stream && descriptor >= 0) {
        (void)remove(name);
    }
    return file->stream != NULL;
}

/* Gives a free name to the stream's unnamed file, or to a new stream if there is none. */
static bool name_temporary(snw_outfile *file) {
    for (unsigned attempt = 0; attempt < TEMPORARY_ATTEMPTS && start_temporary(file); attempt++) {
        snw_text_printf(&file->temporary, ".sinew-%ld-%u.tmp", (long)getpid(), attempt);
        if (file->temporary.status == SINEW_OK && take_name(file, file->temporary.bytes)) {
            return true;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    snw_text_clear(&file->temporary);
    return false;
}

/* Removes the temporaries that killed writes left over a day ago. */
static void remove_stale(const char *path) {
    static _Thread_local struct stat last; /* A review writes thousands of pages into one folder. */
    struct stat facts;
    if (stat(path, &facts) != 0 || (facts.st_dev == last.st_dev && facts.st_ino == last.st_ino)) {
        return;
    }
    last = facts;
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char stale[PATH_MAX];
        int size = 0;
        (void)sscanf(entry->d_name, ".sinew-%*[0-9]-%*[0-9].tmp%n", &size);
        if (size && !entry->d_name[size] &&
            snprintf(stale, sizeof stale, "%s%s", path, entry->d_name) < PATH_MAX &&
            stat(stale, &facts) == 0 && time(NULL) - facts.st_mtime > STALE_SECONDS) {
            (void)unlink(stale);
        }
    }
    if (folder) {
        closedir(folder);
    }
}

/* Where the system allows, the file has no name until it is whole, so that no kill can leave it behind. */
static FILE *open_temporary(snw_outfile *file) {
    const char *folder = start_temporary(file);
    if (!folder) {
        return NULL;
    }
    remove_stale(folder);
#ifdef O_TMPFILE
    const int unnamed =
        access("/proc/self/fd", X_OK) == 0 ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
    if (unnamed >= 0) {
        snw_text_clear(&file->temporary);
        file->is_unnamed = true;
        file->stream = stream_of(unnamed);
        return file->stream;
    }
#endif
    return name_temporary(file) ? file->stream : NULL;
}

static bool is_open_as(const struct stat *target, int descriptor) {
    struct stat facts;
    return fstat(descriptor, &facts) == 0 && facts.st_dev == target->st_dev && facts.st_ino == target->st_ino;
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
    note_failure(file, fflush(file->stream) != 0);
    sigset_t all, before; /* A signal waits while the temporary has a name. */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    note_failure(file, file->cause == 0 && file->is_unnamed && !name_temporary(file));
    close_stream(file);
    if (file->cause == 0 && file->temporary.size > 0) {
        note_failure(file, rename(file->temporary.bytes, destination(file)) != 0);
    }
    if (file->cause == 0) {
        snw_text_clear(&file->temporary);
    }
    snw_outfile_abandon(file);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return file->cause == 0 ? SINEW_OK : give_up(file, error);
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
