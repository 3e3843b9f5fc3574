/* Finds the models in folders. Links are followed, and each folder is entered once. */
#include "io/text/posix.h"
#include "review/review.h"
#include "runtime/base/map.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct walk {
    cli_call *call;
    cli_paths *models;
    cli_paths folders; /* Read in turn, and added to meanwhile. */
    snw_map entered;
} walk;

static void add_path(cli_call *call, cli_paths *paths, const char *path) {
    const char **items =
        snw_arena_grow(&call->arena, paths->items, paths->count, &paths->capacity, sizeof *items);
    if (items && path) {
        paths->items = items;
        items[paths->count++] = path;
    }
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* macOS keeps a file's attributes beside it, under its name after "._". */
static bool names_a_model(const char *name) {
    const char *ending = strrchr(name, '.');
    return ending && cli_is_model_ending(ending) && strncmp(name, "._", 2) != 0;
}

static bool is_first_visit(walk *search, const char *folder) {
    struct stat info;
    uint64_t *identity = SNW_NEW(&search->call->arena, uint64_t, 2);
    if (!identity || stat(folder, &info) != 0) {
        return identity != NULL;
    }
    identity[0] = info.st_dev;
    identity[1] = info.st_ino;
    const uint32_t next = (uint32_t)search->entered.count;
    return snw_map_add(&search->entered, &search->call->arena, identity, 2 * sizeof *identity, next) == next;
}

static void add_entry(walk *search, const char *folder, const char *name) {
    const size_t size = strlen(folder) + strlen(name) + 2;
    char *path = SNW_NEW(&search->call->arena, char, size);
    if (!path) {
        return;
    }
    snprintf(path, size, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
    struct stat info;
    const bool known = stat(path, &info) == 0;
    if (known && S_ISDIR(info.st_mode)) {
        add_path(search->call, &search->folders, path);
    } else if (names_a_model(name) && (!known || S_ISREG(info.st_mode))) {
        add_path(search->call, search->models, path);
    }
}

static bool read_folder(walk *search, const char *folder) {
    cli_paths names = {0};
    DIR *stream = opendir(folder);
    for (const struct dirent *entry; stream && (errno = 0, entry = readdir(stream));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            add_path(search->call, &names, snw_arena_string(&search->call->arena, entry->d_name));
        }
    }
    const int cause = errno;
    if (stream) {
        closedir(stream);
    }
    if (cause) {
        cli_say(folder, "error", strerror(cause), NULL);
        return false;
    }
    if (names.count) { /* The order decides by which of its names a linked folder is entered. */
        qsort(names.items, names.count, sizeof *names.items, compare_paths);
    }
    for (size_t i = 0; i < names.count; i++) {
        add_entry(search, folder, names.items[i]);
    }
    return true;
}

static void add_folder(cli_call *call, const char *root, cli_paths *models) {
    walk search = {.call = call, .models = models};
    const size_t first = models->count;
    bool whole = true;
    add_path(call, &search.folders, root);
    for (size_t i = 0; i < search.folders.count; i++) {
        if (is_first_visit(&search, search.folders.items[i])) {
            whole = read_folder(&search, search.folders.items[i]) && whole;
        }
    }
    if (models->count > first) {
        qsort(models->items + first, models->count - first, sizeof *models->items, compare_paths);
    } else if (whole) {
        cli_say(root, "error", "the folder holds no .gltf, .glb, .vrm or .vrma file", NULL);
    }
    call->missed_input |= !whole || models->count == first;
}

sinew_status cli_find_models(cli_call *call, cli_paths *out) {
    for (size_t i = 0; i < call->operand_count; i++) {
        struct stat info;
        if (stat(call->operands[i], &info) == 0 && S_ISDIR(info.st_mode)) {
            add_folder(call, call->operands[i], out);
        } else {
            add_path(call, out, call->operands[i]);
        }
    }
    return snw_arena_status(&call->arena, &call->error);
}
