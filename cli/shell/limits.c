/* --limit NAME=N, whose names are the fields of sinew_limits. */
#include "runtime/base/nearest.h"
#include "shell/command.h"

#include <string.h>

#define LIMIT(field) \
    { #field "=", offsetof(sinew_limits, field) }

static const struct {
    const char *start;
    size_t offset;
} limits[] = {LIMIT(file_bytes), LIMIT(decoded_bytes), LIMIT(depth),
              LIMIT(nodes),      LIMIT(keys),          LIMIT(graph_nodes)};

_Static_assert(SNW_COUNT_OF(limits) * sizeof(uint64_t) == sizeof(sinew_limits), "each limit has a name");

static const char *limit_start(size_t index) {
    return index < SNW_COUNT_OF(limits) ? limits[index].start : NULL;
}

const cli_option cli_limit_option = {
    .name = "--limit",
    .value = "NAME=N",
    .help = "Raise or lower a limit on input: file_bytes, decoded_bytes, depth, nodes, keys or graph_nodes.",
    .choice = limit_start,
    .repeats = true};

static sinew_status read_limit(cli_call *call, const char *word) {
    const char *equals = strchr(word, '=');
    uint64_t most = 0;
    if (!equals || !cli_parse_whole(equals + 1, &most) || most == 0) {
        return CLI_WRONG_CALL(
            call, "--limit needs a name and a whole number above 0, as in keys=1e9, not \"%s\"", word);
    }
    char start[64];
    snprintf(start, sizeof start, "%.*s", (int)(equals - word) + 1, word);
    snw_nearest nearest = {.wanted = start};
    for (size_t i = 0; i < SNW_COUNT_OF(limits); i++) {
        if (strcmp(start, limits[i].start) == 0) {
            memcpy((char *)&call->limits + limits[i].offset, &most, sizeof most);
            return SINEW_OK;
        }
        snw_nearest_offer(&nearest, limits[i].start);
    }
    cli_unknown(call, "limit", start, nearest.best, "--help lists them");
    return SINEW_ERROR_ARGUMENT;
}

sinew_status cli_read_limits(cli_call *call) {
    size_t cursor = 0;
    for (const char *word = NULL; (word = cli_next_value(call, &cli_limit_option, &cursor));) {
        SNW_TRY(read_limit(call, word));
    }
    return SINEW_OK;
}
