#include "io/gltf/read/disk.h"

#include "io/json/settings.h"
#include "io/text/posix.h"
#include "io/text/text.h"
#include "runtime/base/limits.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LARGEST_READ = 1 << 30 /* Windows counts in an int. */
};

static sinew_status fail_to_read(const char *name, int number, sinew_error *error) {
    char reason[128] = "";
    (void)strerror_r(number, reason, sizeof reason);
    return SNW_FAIL(error, SINEW_ERROR_IO, "cannot read \"%s\": %s%s", name, reason,
                    number == ENOENT ? snw_accent_hint(name) : "");
}

/* Windows and macOS find a file by its name in any case, so a model from there may spell it otherwise. */
static sinew_status fail_to_find(const char *folder, const char *name, sinew_error *error) {
    sinew_status status = fail_to_read(name, ENOENT, error);
    DIR *entries = opendir(folder);
    if (!entries) {
        return status;
    }
    for (const struct dirent *entry = readdir(entries); entry; entry = readdir(entries)) {
        if (snw_same_word(entry->d_name, name) && strcmp(entry->d_name, name) != 0) {
            status = SNW_FAIL(error, SINEW_ERROR_IO,
                              "cannot read \"%s\": the file is called \"%s\", and case matters here", name,
                              entry->d_name);
        }
    }
    closedir(entries);
    return status;
}

static sinew_status read_open_file(snw_arena *arena, int file, const char *name, uint64_t most,
                                   const sinew_limits *limits, snw_bytes *out, sinew_error *error) {
    struct stat facts;
    if (fstat(file, &facts) != 0) {
        return fail_to_read(name, errno, error);
    }
    if (!S_ISREG(facts.st_mode)) {
        return SNW_FAIL(error, SINEW_ERROR_IO, "cannot read \"%s\": it is %s", name,
                        S_ISDIR(facts.st_mode) ? "a folder" : "not a regular file");
    }
    const uint64_t available = (uint64_t)facts.st_size < most ? (uint64_t)facts.st_size : most;
    const sinew_limits allowed = snw_limits_for(limits, 0);
    SNW_TRY(SNW_CHECK_LIMIT(&allowed, file_bytes, available, "bytes in the file", error));
    const size_t wanted = available < SIZE_MAX / 2 ? (size_t)available : SIZE_MAX / 2;
    unsigned char *data = snw_arena_uninitialised(arena, wanted, 1);
    if (!data) {
        return snw_arena_failure(arena, error);
    }
    size_t size = 0;
    while (size < wanted) {
        const ssize_t got =
            read(file, data + size, wanted - size < LARGEST_READ ? wanted - size : LARGEST_READ);
        if (got == 0) {
            break;
        }
        if (got < 0 && errno != EINTR) {
            return fail_to_read(name, errno, error);
        }
        size += got < 0 ? 0 : (size_t)got;
    }
    *out = (snw_bytes){data, size};
    return SINEW_OK;
}

sinew_status snw_disk_read(snw_arena *arena, const char *path, const char *name, uint64_t most,
                           const sinew_load_options *options, snw_bytes *out, sinew_error *error) {
    if (options->uses_file) {
        options->uses_file(options->uses_file_user, path);
    }
    /* Opening a pipe would otherwise wait for a writer. */
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0) {
        return fail_to_read(name, errno, error);
    }
    const sinew_status status = read_open_file(arena, file, name, most, &options->limits, out, error);
    close(file);
    return status;
}

uint64_t snw_disk_size(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? (uint64_t)facts.st_size : 0;
}

const char *snw_disk_folder(snw_arena *arena, const char *path) {
    const size_t size = snw_path_folder_size(path);
    if (size == 0) {
        return "./";
    }
    char *folder = SNW_NEW(arena, char, size + 1);
    return folder ? memcpy(folder, path, size) : NULL;
}

static bool is_inside(const char *path, const char *folder) {
    const size_t size = strlen(folder);
    return strncmp(path, folder, size) == 0 && (folder[size - 1] == '/' || path[size] == '/' || !path[size]);
}

sinew_status snw_disk_resolve(snw_arena *arena, const char *folder, const char *root, const char *path,
                              const char **out, sinew_error *error) {
    char joined[PATH_MAX];
    char real[PATH_MAX];
    char real_root[PATH_MAX];
    *out = NULL;
    const bool is_absolute = path[0] == '/' || snw_path_has_drive(path);
    const bool allows_all = strcmp(root, "/") == 0; /* To Windows it would be one drive. */
    const int size = snprintf(joined, sizeof joined, "%s%s", is_absolute ? "" : folder, path);
    if (size < 0 || size >= PATH_MAX) {
        return fail_to_read(path, ENAMETOOLONG, error);
    }
    if (!allows_all && !realpath(root, real_root)) {
        return fail_to_read(root, errno, error);
    }
    if (!realpath(joined, real)) {
        return errno == ENOENT ? fail_to_find(folder, path, error) : fail_to_read(path, errno, error);
    }
    if (allows_all || is_inside(real, real_root)) {
        *out = snw_arena_string(arena, real);
    }
    return snw_arena_status(arena, error);
}
