/* The HTML report on many files: an index, and a page for each. `-o report.html` puts the pages in
 * report-pages/, and `-o FOLDER` puts them in it, beside index.html. */
#include "io/text/posix.h"
#include "review/review.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_STEM = 64
};

static bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

/* The first `size` bytes of `start`, and then `end`. NULL if memory ran out. */
static const char *join(cli_call *call, const char *start, size_t size, const char *end) {
    const size_t capacity = size + strlen(end) + 1;
    char *path = SNW_NEW(&call->arena, char, capacity);
    if (path) {
        snprintf(path, capacity, "%.*s%s", (int)size, start, end);
    }
    return path;
}

static sinew_status make_folder(cli_call *call, const char *path) {
    if (is_folder(path) || mkdir(path, 0777) == 0) {
        return SINEW_OK;
    }
    return SNW_FAIL(&call->error, SINEW_ERROR_IO, "cannot make the folder %s: %s", path, strerror(errno));
}

sinew_status cli_plan_index(cli_call *call, cli_destination *to) {
    const char *given = to->path ? to->path : "";
    const char *ending = strrchr(given, '.'), *slash = strrchr(given, '/');
    const bool ends_in_slash = slash && !slash[1];
    const bool names_folder = ends_in_slash || is_folder(given);
    if (to->format != SINEW_REPORT_HTML ||
        !(names_folder || call->operand_count > 1 || is_folder(call->operands[0]))) {
        return SINEW_OK;
    }
    if (!*given) {
        return CLI_WRONG_CALL(call, "the HTML report on a folder or on several files is an index with a page "
                                    "for each: add -o FOLDER or -o INDEX.html");
    }
    if (ending && strcasecmp(ending, ".html") == 0 && !names_folder) {
        to->pages = join(call, given, (size_t)(ending - given), "-pages/");
        to->from_index = slash ? (size_t)(slash - given) + 1 : 0;
    } else {
        const size_t size = strlen(given) - ends_in_slash;
        *to = (cli_destination){join(call, given, size, "/index.html"), to->format,
                                join(call, given, size, "/"), size + 1};
    }
    return snw_arena_status(&call->arena, &call->error);
}

/* The number keeps namesakes apart, and only characters that mean nothing to a shell or a URL are kept. */
static const char *page_path(cli_call *call, const cli_destination *to, const char *model, size_t number) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.";
    const char *slash = strrchr(model, '/');
    char name[LONGEST_STEM + 32];
    snprintf(name, sizeof name, "%zu-%.*s.html", number, LONGEST_STEM, slash ? slash + 1 : model);
    char *end = name;
    for (const char *letter = name; *letter; letter++) {
        if (strchr(plain, *letter)) {
            *end++ = *letter;
        } else if (end[-1] != '_') {
            *end++ = '_';
        }
    }
    *end = '\0';
    return join(call, to->pages, strlen(to->pages), name);
}

sinew_status cli_write_pages(cli_call *call, const cli_destination *to, const cli_paths *paths,
                             sinew_review *const *reviews, sinew_report_options *report) {
    const char **pages = SNW_NEW(&call->arena, const char *, paths->count);
    const char *slash = strrchr(to->path, '/'), *index_name = slash ? slash + 1 : to->path;
    const bool is_beside = !to->pages[to->from_index];
    sinew_report_options page = *report;
    page.index = join(call, "../", is_beside ? 0 : strlen("../"), index_name);
    SNW_TRY(make_folder(call, to->pages));
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = page_path(call, to, paths->items[i], i + 1);
        if (!pages || !path || !page.index) {
            return SNW_OUT_OF_MEMORY(&call->error);
        }
        SNW_TRY(cli_write_report(call, path, &reviews[i], 1, page));
        pages[i] = path + to->from_index;
    }
    report->pages = pages;
    return SINEW_OK;
}
