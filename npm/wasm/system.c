/* The way into the command, and the calls on paths that wasi-libc lacks or answers without asking the host.
 */
#include <errno.h>
#include <host.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    WORKING_FOLDER = 3 /* As in npm/src/wasi.js. */
};

int main(int argc, char **argv);

SNW_EXPORT("command") int run_command(int argc, char **argv) {
    const int status = main(argc, argv);
    (void)fflush(NULL);
    return status;
}

/* Both return 0 or an errno. */
SNW_IMPORT("realPath") int host_real_path(const char *path, char *out, size_t capacity);
SNW_IMPORT("access") int host_access(const char *path, int for_writing);

char *realpath(const char *path, char *resolved) {
    char found[PATH_MAX];
    errno = host_real_path(path, resolved ? resolved : found, PATH_MAX);
    if (errno) {
        return NULL;
    }
    return resolved ? resolved : strdup(found);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker and libc fix these names.
 */

int __wrap_access(const char *path, int mode) {
    errno = host_access(path, mode & W_OK);
    return errno ? -1 : 0;
}

/* wasi-libc would look for each path in a list of open folders. This gives it to the host as it was typed, so
 * that `..` and `C:/` mean what they do there. */
int __wasilibc_find_relpath(const char *path, const char **prefix, char **relative, size_t capacity) {
    (void)capacity;
    *prefix = "";
    *relative = (char *)path;
    return WORKING_FOLDER;
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
