/* All that the loader asks of the file system. */
#ifndef SNW_GLTF_READ_DISK_H
#define SNW_GLTF_READ_DISK_H

#include "io/gltf/read/document.h"

/* Reads up to `most` bytes of a regular file, which messages call `name`. It tells `uses_file` of the
 * options, and keeps to their `file_bytes`. */
sinew_status snw_disk_read(snw_arena *arena, const char *path, const char *name, uint64_t most,
                           const sinew_load_options *options, snw_bytes *out, sinew_error *error);

/* 0 for anything but a regular file. */
uint64_t snw_disk_size(const char *path);

/* The folder of a file's path, with a slash at its end. NULL if the arena failed. */
const char *snw_disk_folder(snw_arena *arena, const char *path);

/* Finds the real path of `path`, which is absolute or relative to `folder`. `*out` is NULL, with SINEW_OK, if
 * it lies outside `root`. */
sinew_status snw_disk_resolve(snw_arena *arena, const char *folder, const char *root, const char *path,
                              const char **out, sinew_error *error);

#endif
