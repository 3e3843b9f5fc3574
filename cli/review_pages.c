/* The HTML report on many files: an index, and a page for each. `-o report.html` puts the pages in
 * report-pages/, and `-o FOLDER` puts them in it, beside index.html. */
#include "review.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum {
    LONGEST_STEM = 64
};

static bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool cli_wants_index(const cli_call *call) {
    return call->operand_count > 1 || is_folder(call->operands[0]);
}

/* The first `size` bytes of `start`, and then `end`. NULL if memory ran out. */
static const char *join(cli_call *call, const char *start, size_t size, const char *end) {
    const size_t room = size + strlen(end) + 1;
    char *path = SNW_NEW(&call->arena, char, room);
    if (path) {
        snprintf(path, room, "%.*s%s", (int)size, start, end);
    }
    return path;
}

static sinew_status make_folder(cli_call *call, const char *path) {
    if (is_folder(path) || mkdir(path, 0777) == 0) {
        return SINEW_OK;
    }
    return SNW_FAIL(&call->error, SINEW_ERROR_IO, "cannot make the folder %s: %s", path, strerror(errno));
}

sinew_status cli_open_index(cli_call *call, cli_site *site, snw_text **out) {
    const char *given = cli_value(call, &cli_output_option);
    if (!given || !*given || strcmp(given, "-") == 0) {
        return CLI_WRONG_CALL(call, "the HTML report on a folder or on several files is an index with a page "
                                    "for each: add -o FOLDER or -o INDEX.html");
    }
    const char *ending = strrchr(given, '.'), *slash = strrchr(given, '/');
    if (ending && strcasecmp(ending, ".html") == 0 && !is_folder(given)) {
        site->folder = join(call, given, (size_t)(ending - given), "-pages/");
        site->from_index = slash ? (size_t)(slash - given) + 1 : 0;
        return site->folder ? cli_open_output(call, out) : SNW_OUT_OF_MEMORY(&call->error);
    }
    const size_t size = strlen(given) - (slash && !slash[1]);
    const char *index = join(call, given, size, "/index.html");
    *site = (cli_site){join(call, given, size, "/"), size + 1};
    if (!index || !site->folder) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    SNW_TRY(make_folder(call, site->folder));
    return cli_open_output_at(call, index, out);
}

/* The number keeps namesakes apart, and only characters that mean nothing to a shell or a URL are kept. */
static const char *page_path(cli_call *call, const cli_site *site, const char *model, size_t number) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.";
    const char *slash = strrchr(model, '/');
    char name[LONGEST_STEM + 32];
    snprintf(name, sizeof name, "%zu-%.*s.html", number, LONGEST_STEM, slash ? slash + 1 : model);
    for (char *letter = name + strspn(name, plain); *letter; letter += strspn(letter, plain)) {
        *letter++ = '_';
    }
    return join(call, site->folder, strlen(site->folder), name);
}

static sinew_status write_page(cli_call *call, const char *path, sinew_review *review,
                               const sinew_report_options *report) {
    snw_outfile file;
    SNW_TRY(snw_outfile_open(&file, path, NULL, &call->error));
    const sinew_status status = cli_write_report(call, &review, 1, report, &file.text);
    if (status != SINEW_OK) {
        snw_outfile_abandon(&file);
        return status;
    }
    return snw_outfile_commit(&file, &call->error);
}

sinew_status cli_write_pages(cli_call *call, const cli_site *site, const cli_paths *paths,
                             sinew_review *const *reviews, sinew_report_options *report) {
    const char **pages = SNW_NEW(&call->arena, const char *, paths->count);
    SNW_TRY(make_folder(call, site->folder));
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = page_path(call, site, paths->items[i], i + 1);
        if (!pages || !path) {
            return SNW_OUT_OF_MEMORY(&call->error);
        }
        SNW_TRY(write_page(call, path, reviews[i], report));
        pages[i] = path + site->from_index;
    }
    report->pages = pages;
    return SINEW_OK;
}
