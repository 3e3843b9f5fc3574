/* Loads the files that a verb works on, and prints their warnings, which the loader has already grouped. */
#include "io/text/posix.h"
#include "runtime/base/limits.h"
#include "shell/command.h"
#include "sinew/pack.h"

#include <libgen.h>
#include <string.h>

const cli_option cli_reproducible_option = {
    .name = "--reproducible", .help = "Compute the same bits on every processor, a little more slowly."};

struct cli_loaded {
    struct cli_loaded *next;
    sinew_asset *asset;
};

static void warn(void *path, const sinew_warning *warning) {
    char message[1024];
    snprintf(message, sizeof message, "%s: %s", warning->code, warning->message);
    cli_say(path, "warning", message, warning->pointer);
}

sinew_load_options cli_load_options(const cli_call *call) {
    return (sinew_load_options){.root = cli_value(call, &cli_root_option),
                                .limits = call->limits,
                                .simd = call->simd,
                                .reproducible = cli_value(call, &cli_reproducible_option) != NULL,
                                .uses_file = cli_use_file,
                                .uses_file_user = (void *)call};
}

bool cli_read_whole(const char *path, snw_text *bytes) {
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        return false;
    }
    char block[16384];
    while (bytes->status == SINEW_OK && !feof(stream) && !ferror(stream)) {
        snw_text_bytes(bytes, block, fread(block, 1, sizeof block, stream));
    }
    const bool whole = bytes->status == SINEW_OK && !ferror(stream);
    fclose(stream);
    return whole;
}

bool cli_is_pack(const char *path) {
    struct stat facts; /* Opening a pipe would wait for a writer. */
    FILE *stream = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : NULL;
    if (!stream) {
        return false;
    }
    char start[sizeof SINEW_PACK_MAGIC - 1];
    const size_t size = fread(start, 1, sizeof start, stream);
    fclose(stream);
    return size && memcmp(start, SINEW_PACK_MAGIC, size) == 0;
}

sinew_status cli_open_pack(cli_call *call, const void *data, size_t size, const sinew_load_options *options,
                           sinew_asset **out) {
    const sinew_pack_options opening = {.simd = options->simd,
                                        .reproducible = options->reproducible,
                                        .skip_meshes = options->skip_meshes,
                                        .limits = options->limits};
    return sinew_pack_load(data, size, &opening, out, &call->error);
}

static sinew_status load_pack(cli_call *call, const char *path, const sinew_load_options *options,
                              sinew_asset **out) {
    const sinew_limits limits = snw_limits_for(&options->limits, 0);
    struct stat facts;
    if (stat(path, &facts) == 0) {
        SNW_TRY(SNW_CHECK_LIMIT(&limits, file_bytes, (uint64_t)facts.st_size, "bytes", &call->error));
    }
    char *folder = (char *)snw_arena_string(&call->arena, path);
    call->pack_folder = folder ? dirname(folder) : NULL;
    snw_text bytes = snw_text_make(NULL);
    const sinew_status status =
        cli_read_whole(path, &bytes)
            ? cli_open_pack(call, bytes.bytes, bytes.size, options, out)
            : SNW_FAIL(&call->error, SINEW_ERROR_IO, "cannot read the pack into memory");
    snw_text_free(&bytes);
    return status;
}

sinew_status cli_load_with(cli_call *call, const char *path, const sinew_load_options *options,
                           const sinew_asset **out) {
    struct cli_loaded *loaded = SNW_NEW(&call->arena, struct cli_loaded, 1);
    if (!loaded) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    loaded->next = call->loaded;
    call->loaded = loaded;
    const sinew_status status = cli_is_pack(path)
                                    ? load_pack(call, path, options, &loaded->asset)
                                    : sinew_gltf_load_file(path, options, &loaded->asset, &call->error);
    call->subject = status == SINEW_OK ? NULL : path;
    *out = loaded->asset;
    return status;
}

sinew_load_options cli_warning_options(const cli_call *call, const char *path) {
    sinew_load_options options = cli_load_options(call);
    options.warn = cli_value(call, &cli_quiet_option) ? NULL : warn;
    options.warn_user = (void *)path;
    return options;
}

sinew_status cli_load(cli_call *call, const char *path, const sinew_asset **out) {
    sinew_load_options options = cli_warning_options(call, path);
    return cli_load_with(call, path, &options, out);
}

sinew_status cli_load_clips(cli_call *call, const char *path, const sinew_asset **out) {
    sinew_load_options options = cli_warning_options(call, path);
    options.skip_meshes = true;
    return cli_load_with(call, path, &options, out);
}

sinew_status cli_refuse_pack(const char *path, sinew_error *error) {
    return cli_is_pack(path)
               ? SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED,
                          "the file is a sinew pack, which no longer has what its glTF declared: give the "
                          "glTF that it was made from")
               : SINEW_OK;
}

void cli_unload_all(cli_call *call) {
    for (; call->loaded; call->loaded = call->loaded->next) {
        sinew_asset_destroy(call->loaded->asset);
    }
}
