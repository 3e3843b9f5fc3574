/* The POSIX calls on files and terminals. On Windows it gives their names to the functions of
 * posix_windows.c, where the C library's are missing or mean something else. */
#ifndef SNW_TEXT_POSIX_H
#define SNW_TEXT_POSIX_H

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef _WIN32

/* The C library's has no inode, and so cannot tell that two paths name one file. */
struct snw_stat {
    uint64_t st_dev, st_ino;
    int64_t st_size;
    time_t st_mtime;
    unsigned st_mode;
};

struct snw_dirent {
    char d_name[3 * FILENAME_MAX]; /* A UTF-16 unit takes up to three bytes. */
};

/* Paths are in the process's code page, as for fopen. */
int snw_stat(const char *path, struct snw_stat *out);
int snw_fstat(int descriptor, struct snw_stat *out);
int snw_open(const char *path, int flags, ...); /* Reads a file or a folder, or with O_EXCL makes a file. */
int snw_rename(const char *from, const char *to);
char *snw_realpath(const char *path, char *out); /* With forward slashes. */
_WDIR *snw_opendir(const char *path);
struct snw_dirent *snw_readdir(_WDIR *folder); /* Valid until this thread's next call. */
int snw_isatty(int descriptor); /* True for a console that takes escape codes, which this turns on. */

#undef PATH_MAX
#undef stat
#undef fstat
#undef pthread_sigmask
#define PATH_MAX 4096
#define O_CLOEXEC 0
#define O_NOCTTY 0
#define O_NONBLOCK 0
#define stat snw_stat
#define lstat snw_stat
#define fstat snw_fstat
#define open snw_open
#define rename snw_rename
#define realpath snw_realpath
#define dirent snw_dirent
#define DIR _WDIR
#define opendir snw_opendir
#define readdir snw_readdir
#define closedir _wclosedir
#define isatty snw_isatty
#define read(descriptor, bytes, size) _read(descriptor, bytes, (unsigned)(size))
#define mkdir(path, mode) mkdir(path)
#define fchmod(descriptor, mode) 0
#define strerror_r(number, text, size) strerror_s(text, size, number)
#define sysconf(processors) pthread_num_processors_np()
#define flockfile _lock_file
#define funlockfile _unlock_file
#define sigset_t int
#define sigfillset(set) ((void)(set))
#define pthread_sigmask(how, set, before) ((void)(set))

#endif

/* Why the last call on a stream failed. */
static inline int snw_stream_errno(void) {
#ifdef _WIN32
    /* The C library has no errno for ERROR_NO_DATA and ERROR_PIPE_NOT_CONNECTED. */
    if (errno == EINVAL && (_doserrno == 232 || _doserrno == 233)) {
        return EPIPE;
    }
#endif
    return errno ? errno : EIO;
}

/* How many bytes of a path come before the file's name. */
static inline size_t snw_path_folder_size(const char *path) {
    size_t size = 0;
    for (size_t i = 0; path[i]; i++) {
#ifdef _WIN32
        size = path[i] == '\\' || (path[i] == ':' && i == 1) ? i + 1 : size;
#endif
        size = path[i] == '/' ? i + 1 : size;
    }
    return size;
}

/* Whether a path starts as "C:/" does. The host of WebAssembly may be Windows too. */
static inline bool snw_path_has_drive(const char *path) {
#if defined(_WIN32) || defined(__wasm__)
    return path[0] && path[1] == ':' && (path[2] == '/' || path[2] == '\\');
#else
    (void)path;
    return false;
#endif
}

#endif
