/* The parts of `sinew review`. */
#ifndef CLI_REVIEW_H
#define CLI_REVIEW_H

#include "command.h"
#include "sinew/review.h"

typedef struct cli_paths {
    const char **items;
    size_t count, capacity;
} cli_paths;

/* The operands, with each folder replaced by the models beneath it in the order of their paths. A folder that
 * cannot be read or holds no model is reported, and sets `missed_input`. */
sinew_status cli_find_models(cli_call *call, cli_paths *out);

/* Reviews the files on several threads. Those that cannot be are reported, and set `missed_input`. The
 * others' reviews keep their order, and the caller destroys them. */
sinew_status cli_review_files(cli_call *call, const cli_paths *paths, const sinew_review_options *options,
                              sinew_review ***reviews, size_t *count);

/* The rule with that code, in any case. */
sinew_status cli_find_rule(cli_call *call, const char *word, sinew_rule *out);

extern const char *const cli_severities[SINEW_SEVERITY_INFO + 1];

#endif
