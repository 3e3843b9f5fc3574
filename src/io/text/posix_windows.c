/* The calls that posix.h declares for Windows. */
#include "io/text/posix.h"

#ifdef _WIN32

#include "runtime/base/map.h"

#include <errno.h>
#include <windows.h>

/* Sets errno from the last error of Windows, and returns -1. */
static int fail(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT:
        errno = EACCES;
        break;
    case ERROR_FILE_EXISTS:
        errno = EEXIST;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    case ERROR_FILENAME_EXCED_RANGE:
        errno = ENAMETOOLONG;
        break;
    default:
        errno = EIO;
    }
    return -1;
}

/* It opens folders too. Others may remove the file meanwhile, as the handler of Ctrl+C does. */
static HANDLE open_handle(const char *path, DWORD rights, DWORD creation) {
    return CreateFileA(path, rights, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, creation,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static HANDLE handle_of(int descriptor) {
    return (HANDLE)_get_osfhandle(descriptor); /* NOLINT(performance-no-int-to-ptr) */
}

/* Writes the path of an open file, with its links followed, in up to PATH_MAX bytes. */
static int final_path(HANDLE file, char *out) {
    wchar_t wide[PATH_MAX / 3];
    const DWORD length = GetFinalPathNameByHandleW(file, wide, ARRAYSIZE(wide), 0);
    if (length >= ARRAYSIZE(wide)) {
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    }
    if (length == 0 || length >= ARRAYSIZE(wide)) {
        return fail();
    }
    for (wchar_t *at = wide; *at; at++) {
        *at = *at == L'\\' ? L'/' : *at;
    }
    /* It is //?/C:/folder, or //?/UNC/host/folder for //host/folder. */
    wchar_t *start = wide + wcslen(L"//?/");
    if (wcsncmp(start, L"UNC/", 4) == 0) {
        start += 2;
        *start = L'/';
    }
    return WideCharToMultiByte(CP_ACP, 0, start, -1, out, PATH_MAX, NULL, NULL) ? 0 : fail();
}

static int describe(HANDLE file, struct snw_stat *out) {
    const DWORD type = GetFileType(file);
    if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE) {
        /* These have no identity, so each gets one that matches no other. */
        *out = (struct snw_stat){.st_dev = UINT64_MAX, .st_ino = (uintptr_t)out, .st_mode = S_IFCHR};
        return 0;
    }
    BY_HANDLE_FILE_INFORMATION facts;
    if (!GetFileInformationByHandle(file, &facts)) {
        return fail();
    }
    const uint64_t ticks_per_second = 10000000;
    const time_t seconds_from_1601_to_1970 = 11644473600;
    const uint64_t ticks =
        (uint64_t)facts.ftLastWriteTime.dwHighDateTime << 32 | facts.ftLastWriteTime.dwLowDateTime;
    *out =
        (struct snw_stat){.st_dev = facts.dwVolumeSerialNumber,
                          .st_ino = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow,
                          .st_size = (int64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                          .st_mtime = (time_t)(ticks / ticks_per_second) - seconds_from_1601_to_1970,
                          .st_mode = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? S_IFDIR : S_IFREG};
    /* Some network drives number no file, and then its path is its identity. */
    char path[PATH_MAX];
    if (out->st_ino == 0 && final_path(file, path) == 0) {
        out->st_ino = snw_hash(path, strlen(path));
    }
    return 0;
}

int snw_stat(const char *path, struct snw_stat *out) {
    HANDLE file = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE) {
        return fail();
    }
    const int result = describe(file, out);
    CloseHandle(file);
    return result;
}

int snw_fstat(int descriptor, struct snw_stat *out) {
    return describe(handle_of(descriptor), out);
}

int snw_open(const char *path, int flags, ...) {
    HANDLE file = flags & O_EXCL ? open_handle(path, GENERIC_WRITE, CREATE_NEW)
                                 : open_handle(path, GENERIC_READ, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE) {
        return fail();
    }
    const int descriptor = _open_osfhandle((intptr_t)file, O_BINARY);
    if (descriptor < 0) {
        CloseHandle(file);
    }
    return descriptor;
}

int snw_rename(const char *from, const char *to) {
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : fail();
}

char *snw_realpath(const char *path, char *out) {
    char found[PATH_MAX];
    HANDLE file = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE) {
        fail();
        return NULL;
    }
    const int result = final_path(file, out ? out : found);
    CloseHandle(file);
    return result != 0 ? NULL : out ? out : _strdup(found);
}

/* The C library's own would fail on a name of over 260 bytes, which 87 Chinese characters have. */
_WDIR *snw_opendir(const char *path) {
    wchar_t wide[PATH_MAX];
    errno = ENAMETOOLONG;
    return MultiByteToWideChar(CP_ACP, 0, path, -1, wide, PATH_MAX) ? _wopendir(wide) : NULL;
}

struct snw_dirent *snw_readdir(_WDIR *folder) {
    static _Thread_local struct snw_dirent entry;
    const struct _wdirent *wide = _wreaddir(folder);
    if (!wide) {
        return NULL;
    }
    WideCharToMultiByte(CP_ACP, 0, wide->d_name, -1, entry.d_name, sizeof entry.d_name, NULL, NULL);
    return &entry;
}

int snw_isatty(int descriptor) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(descriptor), &mode) &&
           SetConsoleMode(handle_of(descriptor), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

#endif
