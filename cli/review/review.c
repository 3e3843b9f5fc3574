/* sinew review: turns the command line into options, reviews the files and writes one report. */
#include "review/review.h"

#include "io/text/posix.h"
#include "shell/verbs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *profile_choice(size_t index) {
    return sinew_profile_builtin_name((uint32_t)index);
}

static const char *level_choice(size_t index) {
    return sinew_severity_name((sinew_severity)index);
}

static const cli_option scene_option = {
    .name = "--scene", .value = "S", .help = "The scene to review, by name or index (default: the file's)."};
static const cli_option profile_option = {
    .name = "--profile",
    .names_input = true,
    .value = "PROFILE",
    .choice = profile_choice,
    .help = "What a receiver plays: a JSON file, or a name that `sinew explain` lists.",
    .repeats = true};
static const cli_option animation_option = {.name = "--animation",
                                            .alias = "-a",
                                            .value = "A",
                                            .help = "Report only on this animation, by name or index.",
                                            .repeats = true};
static const cli_option baseline_option = {.name = "--baseline",
                                           .value = "REPORT",
                                           .help =
                                               "Fail only on findings that this earlier JSON report lacks.",
                                           .names_input = true};
static const cli_option ignore_option = {.name = "--ignore",
                                         .value = "CODE",
                                         .choice = cli_code_choice,
                                         .help =
                                             "Leave out the findings with this code, or with a list of them.",
                                         .repeats = true};
static const cli_option fail_on_option = {.name = "--fail-on",
                                          .value = "LEVEL",
                                          .choice = level_choice,
                                          .help = "Fail on an error (the default), a warning or an info."};
static const cli_option also_option = {.name = "--also",
                                       .value = "OUT",
                                       .help = "Write the report to OUT too, in the format of its ending.",
                                       .repeats = true,
                                       .names_output = true};
static const cli_option channels_option = {.name = "--channels",
                                           .help = "List every channel and every finding in full."};

typedef struct job {
    sinew_review_options options;
    sinew_report_options report;
    cli_destination *destinations;
    size_t destination_count;
    sinew_profile **profiles;
} job;

static sinew_status read_fail_on(cli_call *call, sinew_severity *out) {
    const char *level = cli_value(call, &fail_on_option);
    for (*out = SINEW_SEVERITY_ERROR; *out <= SINEW_SEVERITY_INFO; (*out)++) {
        if (!level || strcmp(level, sinew_severity_name(*out)) == 0) {
            return SINEW_OK;
        }
    }
    cli_unknown(call, "level", level, NULL, "--fail-on takes error, warning or info");
    return SINEW_ERROR_ARGUMENT;
}

static sinew_status read_ignored(cli_call *call, sinew_review_options *options) {
    const char **codes = NULL;
    size_t capacity = 0;
    size_t cursor = 0;
    for (const char *list; (list = cli_next_value(call, &ignore_option, &cursor));) {
        size_t count = 0;
        const char **words = cli_split(call, list, &count);
        for (size_t i = 0; words && i < count; i++) {
            sinew_rule rule;
            SNW_TRY(sinew_rule_find(words[i], &rule, &call->error));
            options->ignored = codes =
                snw_arena_grow(&call->arena, codes, options->ignored_count, &capacity, sizeof *codes);
            if (!codes) {
                return SNW_OUT_OF_MEMORY(&call->error);
            }
            codes[options->ignored_count++] = rule.code;
        }
    }
    return snw_arena_status(&call->arena, &call->error);
}

/* Each --also, and then -o or standard output, so that a log tells of no review whose files were not written.
 */
static sinew_status read_destinations(cli_call *call, job *all) {
    all->destinations = SNW_NEW(&call->arena, cli_destination, call->argument_count + 1);
    if (!all->destinations) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    size_t cursor = 0;
    for (const char *path; (path = cli_next_value(call, &also_option, &cursor));) {
        size_t format = 0;
        if (!cli_format_of_path(call->verb, path, &format)) {
            return CLI_WRONG_CALL(
                call, "--also needs a path that ends in .txt, .json, .md, .sarif or .html, not \"%s\"", path);
        }
        all->destinations[all->destination_count++] =
            (cli_destination){.path = path, .format = (sinew_report_format)format};
    }
    all->destinations[all->destination_count++] =
        (cli_destination){.path = cli_output_path(call), .format = (sinew_report_format)call->format};
    for (cli_destination *to = all->destinations; to < all->destinations + all->destination_count; to++) {
        all->options.keep_motion |= to->format == SINEW_REPORT_HTML;
        SNW_TRY(cli_plan_index(call, to));
    }
    return SINEW_OK;
}

static bool wants_color(const cli_call *call) {
    const char *refused = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(fileno(call->output.stream)) && !(refused && *refused) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

sinew_status cli_write_report(cli_call *call, const char *path, sinew_review *const *reviews, size_t count,
                              sinew_report_options report) {
    snw_text *out = NULL;
    SNW_TRY(cli_open_output_at(call, path, &out));
    report.color = wants_color(call);
    return cli_close_output(call, sinew_report_write((const sinew_review *const *)reviews, count, &report,
                                                     cli_writer(out), &call->error));
}

static const sinew_finding *find_code(const sinew_review *review, const char *code) {
    const sinew_finding *finding = sinew_review_finding(review, 0);
    for (uint32_t i = 1; finding && strcmp(finding->code, code) != 0; i++) {
        finding = sinew_review_finding(review, i);
    }
    return finding;
}

/* A scene or an animation that some files lack is their fault. One that all of them lack is the caller's. */
static sinew_status check_asked_for(cli_call *call, sinew_review *const *reviews, size_t count,
                                    const cli_option *option, const char *code) {
    if (!cli_value(call, option)) {
        return SINEW_OK;
    }
    for (size_t i = 0; i < count; i++) {
        if (!find_code(reviews[i], code)) {
            return SINEW_OK;
        }
    }
    const char *message = find_code(reviews[0], code)->message;
    return count == 1
               ? CLI_WRONG_CALL(call, "%s", message)
               : CLI_WRONG_CALL(call, "no file has that %s; in the first, %s", option->name + 2, message);
}

static sinew_status apply_baseline(cli_call *call, sinew_review *const *reviews, size_t count) {
    const char *path = cli_value(call, &baseline_option);
    if (!path) {
        return SINEW_OK;
    }
    snw_text json = snw_text_make(NULL);
    const sinew_status status =
        cli_read_whole(path, &json)
            ? sinew_review_apply_baseline(reviews, count, snw_text_string(&json), json.size, &call->error)
            : SNW_FAIL(&call->error, SINEW_ERROR_IO, "the baseline cannot be read: %s", strerror(errno));
    snw_text_free(&json);
    call->subject = status == SINEW_OK ? NULL : path;
    return status;
}

static sinew_status write_reports(cli_call *call, job *all, const cli_paths *paths,
                                  sinew_review *const *reviews) {
    SNW_TRY(check_asked_for(call, reviews, paths->count, &scene_option, "SCENE_MISSING"));
    SNW_TRY(check_asked_for(call, reviews, paths->count, &animation_option, "ANIMATION_NOT_FOUND"));
    SNW_TRY(apply_baseline(call, reviews, paths->count));
    size_t failing = 0;
    for (size_t i = 0; i < paths->count; i++) {
        failing += sinew_review_fails(reviews[i], all->report.fail_on);
    }
    for (const cli_destination *to = all->destinations; to < all->destinations + all->destination_count;
         to++) {
        sinew_report_options report = all->report;
        report.format = to->format;
        if (to->pages) {
            SNW_TRY(cli_write_pages(call, to, paths, reviews, &report));
        }
        SNW_TRY(cli_write_report(call, to->path, reviews, paths->count, report));
    }
    call->found_fault = failing > 0;
    if (failing && cli_output_path(call)) {
        cli_note(call, "the review failed for %zu of %zu file%s; %s says why", failing, paths->count,
                 paths->count == 1 ? "" : "s", all->destinations[all->destination_count - 1].path);
    }
    return SINEW_OK;
}

static sinew_status review_and_report(cli_call *call, job *all) {
    cli_paths paths = {0};
    SNW_TRY(cli_find_models(call, &paths));
    /* So that no report can overwrite a model inside a folder. */
    call->operands = paths.items;
    call->operand_count = paths.count;
    for (size_t i = 0; i < all->destination_count; i++) {
        SNW_TRY(cli_check_output(call, all->destinations[i].path));
    }
    sinew_review **reviews = NULL;
    SNW_TRY(cli_review_files(call, &paths, &all->options, &reviews));
    const sinew_status status = paths.count ? write_reports(call, all, &paths, reviews) : SINEW_OK;
    for (size_t i = 0; i < paths.count; i++) {
        sinew_review_destroy(reviews[i]);
    }
    return status;
}

/* The caller destroys the profiles, after a failure too. */
static sinew_status read_profiles_and_animations(cli_call *call, job *all) {
    const char **animations = SNW_NEW(&call->arena, const char *, call->argument_count);
    all->profiles = SNW_NEW(&call->arena, sinew_profile *, call->argument_count);
    if (!animations || !all->profiles) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    sinew_review_options *options = &all->options;
    options->animations = animations;
    options->profiles = (const sinew_profile *const *)all->profiles;
    size_t cursor = 0;
    for (const char *word; (word = cli_next_value(call, &animation_option, &cursor));) {
        animations[options->animation_count++] = word;
    }
    cursor = 0;
    for (const char *name; (name = cli_next_value(call, &profile_option, &cursor));) {
        SNW_TRY(sinew_profile_load_file(name, options->load, &all->profiles[options->profile_count++],
                                        &call->error));
    }
    return SINEW_OK;
}

static sinew_status run(cli_call *call) {
    const sinew_load_options load = cli_load_options(call);
    job all = {.options = {.load = &load, .scene = cli_value(call, &scene_option)},
               .report = {.every_channel = cli_value(call, &channels_option) != NULL}};
    SNW_TRY(read_fail_on(call, &all.report.fail_on));
    SNW_TRY(read_ignored(call, &all.options));
    SNW_TRY(read_destinations(call, &all));
    sinew_status status = read_profiles_and_animations(call, &all);
    if (status == SINEW_OK) {
        status = review_and_report(call, &all);
    }
    for (uint32_t i = 0; i < all.options.profile_count; i++) {
        sinew_profile_destroy(all.profiles[i]);
    }
    return status;
}

const cli_verb cli_review_verb = {
    .name = "review",
    .summary = "Report what files declare, and whether a receiver will play it",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .description = "Sums up each clip. Checks the times, the values, the interpolation and the target of "
                   "every channel, then skins, "
                   "motion, probable mistakes and, with a profile, the receiver. A folder stands for the "
                   "models beneath it. The exit "
                   "code is 1 if the review fails, and 2 if a path cannot be opened.",
    .example = "sinew review arm.glb --profile bevy",
    .options =
        (const cli_option *const[]){&profile_option, &scene_option, &animation_option, &baseline_option,
                                    &ignore_option, &fail_on_option, &channels_option, &also_option, NULL},
    .formats = (const cli_format[]){[SINEW_REPORT_TEXT] = {"text", ".txt"},
                                    [SINEW_REPORT_JSON] = {"json", ".json"},
                                    [SINEW_REPORT_MARKDOWN] = {"markdown", ".md"},
                                    [SINEW_REPORT_SARIF] = {"sarif", ".sarif"},
                                    [SINEW_REPORT_HTML] = {"html", ".html"},
                                    {0}},
    .loads = true,
    .run = run,
};
