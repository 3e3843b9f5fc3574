/* What the command does first on Windows. windows.manifest has already made its words and paths UTF-8. */
#include "shell/windows.h"

#ifdef _WIN32

#include "io/text/posix.h"

#include <windows.h>

static UINT console_code_page;

/* The code page belongs to the console, which outlives the command. */
static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(console_code_page);
}

/* The command finds a file's folder by "/", which Windows takes too. A word is a path if its folder exists,
 * so the name of an animation keeps its backslashes. npm/src/disk.js does the same. */
static void use_forward_slashes(char *word) {
    char *equals = strchr(word, '=');
    char *path = equals && strncmp(word, "--", 2) == 0 ? equals + 1 : word;
    char *last = strrchr(path, '\\');
    if (!last) {
        return;
    }
    const char next = last[1];
    last[1] = '\0';
    const bool has_folder = GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES;
    last[1] = next;
    for (; has_folder && (path = strchr(path, '\\')); path++) {
        *path = '/';
    }
}

void cli_prepare_system(int count, char **words) {
    _setmode(STDOUT_FILENO, O_BINARY);
    _setmode(STDERR_FILENO, O_BINARY);
    setvbuf(stdout, NULL, _IOFBF, 1 << 16); /* Or a console would get it byte by byte. */
    console_code_page = GetConsoleOutputCP();
    if (console_code_page && atexit(restore_console) == 0) {
        SetConsoleOutputCP(CP_UTF8);
    }
    for (int i = 1; i < count; i++) {
        use_forward_slashes(words[i]);
    }
}

#else

void cli_prepare_system(int count, char **words) {
    (void)count;
    (void)words;
}

#endif
