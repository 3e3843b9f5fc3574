/* Loads the files that a verb works on, and prints their warnings without flooding the terminal. */
#include "command.h"

#include <string.h>

enum {
    SHOWN_PER_CODE = 3
};

struct cli_loaded {
    struct cli_loaded *next;
    sinew_asset *asset;
};

typedef struct tally {
    struct tally *next;
    const char *code;
    size_t count;
} tally;

typedef struct warnings {
    cli_call *call;
    const char *path;
    size_t shown_per_code;
    tally *tallies;
} warnings;

static tally *find_tally(warnings *seen, const char *code) {
    tally **link = &seen->tallies;
    while (*link && strcmp((*link)->code, code) != 0) {
        link = &(*link)->next;
    }
    if (!*link) {
        const tally first = {.code = snw_arena_string(&seen->call->arena, code)};
        *link = SNW_COPY(&seen->call->arena, tally, &first, 1);
    }
    return *link;
}

static void warn(void *user, const sinew_warning *warning) {
    warnings *seen = user;
    tally *kind = find_tally(seen, warning->code);
    if (!kind || ++kind->count <= seen->shown_per_code) {
        char message[1024];
        snprintf(message, sizeof message, "%s: %s", warning->code, warning->message);
        cli_say(seen->path, "warning", message, warning->pointer);
    }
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
    const sinew_status status = sinew_gltf_load_file(path, options, &loaded->asset, &call->error);
    call->subject = status == SINEW_OK ? NULL : path;
    *out = loaded->asset;
    return status;
}

sinew_status cli_load(cli_call *call, const char *path, const sinew_asset **out) {
    warnings seen = {.call = call,
                     .path = path,
                     .shown_per_code = cli_value(call, &cli_verbose_option) ? SIZE_MAX : SHOWN_PER_CODE};
    sinew_load_options options;
    SNW_TRY(cli_load_options(call, &options));
    options.warn = cli_value(call, &cli_quiet_option) ? NULL : warn;
    options.warn_user = &seen;
    const sinew_status status = cli_load_with(call, path, &options, out);
    for (const tally *kind = seen.tallies; kind; kind = kind->next) {
        if (kind->count > seen.shown_per_code) {
            cli_note(call, "%zu more of %s; --verbose shows all", kind->count - seen.shown_per_code,
                     kind->code);
        }
    }
    return status;
}

void cli_unload_all(cli_call *call) {
    for (; call->loaded; call->loaded = call->loaded->next) {
        sinew_asset_destroy(call->loaded->asset);
    }
}
