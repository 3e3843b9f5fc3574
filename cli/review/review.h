/* The parts of `sinew review`. */
#ifndef CLI_REVIEW_H
#define CLI_REVIEW_H

#include "shell/command.h"
#include "sinew/review.h"

typedef struct cli_paths {
    const char **items;
    size_t count, capacity;
} cli_paths;

/* The operands, with each folder replaced by the models beneath it in the order of their paths. A folder that
 * cannot be read or holds no model is reported, and sets `missed_input`. */
sinew_status cli_find_models(cli_call *call, cli_paths *out);

/* Reviews the files on several threads. Those that cannot be are reported, set `missed_input` and
 * leave `paths`. Each of the others has a review, which the caller destroys. */
sinew_status cli_review_files(cli_call *call, cli_paths *paths, const sinew_review_options *options,
                              sinew_review ***reviews);

/* Opens, writes and closes. A NULL `path` is standard output. */
sinew_status cli_write_report(cli_call *call, const char *path, sinew_review *const *reviews, size_t count,
                              sinew_report_options report);

/* Where one report goes. */
typedef struct cli_destination {
    const char *path; /* NULL: standard output. */
    sinew_report_format format;
    const char *pages; /* For an HTML index: their folder, which ends in a slash. */
    size_t from_index; /* Where, in `pages`, the path from the index starts. */
} cli_destination;

/* Makes the destination an index if it is HTML on more than one file, or is a folder. */
sinew_status cli_plan_index(cli_call *call, cli_destination *to);

/* Writes a page for each review, and lists them in `report`. */
sinew_status cli_write_pages(cli_call *call, const cli_destination *to, const cli_paths *paths,
                             sinew_review *const *reviews, sinew_report_options *report);

/* The codes of the findings. */
cli_choice cli_code_choice;

#endif
