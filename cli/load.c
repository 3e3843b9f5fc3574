/* Loads the files that a verb works on, and prints their warnings, which the loader has already grouped. */
#include "command.h"
#include "gltf/pack_file.h"

struct cli_loaded {
    struct cli_loaded *next;
    sinew_asset *asset;
};

static void warn(void *path, const sinew_warning *warning) {
    char message[1024];
    snprintf(message, sizeof message, "%s: %s", warning->code, warning->message);
    cli_say(path, "warning", message, warning->pointer);
}

sinew_status cli_load_options(cli_call *call, sinew_load_options *options) {
    *options = (sinew_load_options){.root = cli_value(call, &cli_root_option), .simd = call->simd};
    return cli_positive_integer(call, &cli_max_bytes_option, &options->max_bytes);
}

sinew_status cli_load_with(cli_call *call, const char *path, const sinew_load_options *options,
                           const sinew_asset **out) {
    struct cli_loaded *loaded = SNW_NEW(&call->arena, struct cli_loaded, 1);
    if (!loaded) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    loaded->next = call->loaded;
    call->loaded = loaded;
    const sinew_status status =
        snw_is_pack(path, (snw_bytes){0})
            ? snw_pack_open(path, (snw_bytes){0}, options, &loaded->asset, &call->error)
            : sinew_gltf_load_file(path, options, &loaded->asset, &call->error);
    call->subject = status == SINEW_OK ? NULL : path;
    *out = loaded->asset;
    return status;
}

sinew_status cli_warning_options(cli_call *call, const char *path, sinew_load_options *options) {
    SNW_TRY(cli_load_options(call, options));
    options->warn = cli_value(call, &cli_quiet_option) ? NULL : warn;
    options->warn_user = (void *)path;
    return SINEW_OK;
}

sinew_status cli_load(cli_call *call, const char *path, const sinew_asset **out) {
    sinew_load_options options;
    SNW_TRY(cli_warning_options(call, path, &options));
    return cli_load_with(call, path, &options, out);
}

sinew_status cli_load_clips(cli_call *call, const char *path, const sinew_asset **out) {
    sinew_load_options options;
    SNW_TRY(cli_warning_options(call, path, &options));
    options.skip_meshes = true;
    return cli_load_with(call, path, &options, out);
}

sinew_status cli_refuse_pack(const char *path, sinew_error *error) {
    return snw_is_pack(path, (snw_bytes){0})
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
