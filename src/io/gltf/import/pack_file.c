#include "io/gltf/import/pack_file.h"

#include "io/gltf/read/disk.h"
#include "runtime/base/limits.h"
#include "sinew/pack.h"

#include <string.h>

enum {
    MAGIC_SIZE = sizeof SINEW_PACK_MAGIC - 1
};

bool snw_is_pack(const char *path, snw_bytes input) {
    snw_arena arena = snw_arena_make(NULL);
    const bool is_read = !path || snw_disk_read(&arena, path, path, MAGIC_SIZE, &(sinew_load_options){0},
                                                &input, NULL) == SINEW_OK;
    const bool is_pack =
        is_read && input.data && input.size &&
        memcmp(input.data, SINEW_PACK_MAGIC, input.size < MAGIC_SIZE ? input.size : MAGIC_SIZE) == 0;
    snw_arena_free(&arena);
    return is_pack;
}

sinew_status snw_pack_open(const char *path, snw_bytes input, const sinew_load_options *options,
                           sinew_asset **out, sinew_error *error) {
    const sinew_pack_options opening = {.allocator = options->allocator,
                                        .simd = options->simd,
                                        .reproducible = options->reproducible,
                                        .skip_meshes = options->skip_meshes,
                                        .limits = options->limits};
    snw_arena arena = snw_arena_make(options->allocator);
    arena.limit = options->limits.decoded_bytes;
    sinew_status status =
        path ? snw_disk_read(&arena, path, path, UINT64_MAX, options, &input, error) : SINEW_OK;
    status = status == SINEW_OK ? sinew_pack_load(input.data, input.size, &opening, out, error) : status;
    snw_arena_free(&arena);
    return status;
}
