/* The HTML report's one file: the styles and modules of web/ as data: URLs, and the data that they draw. */
#include "review/report/html.h"

#include "io/text/escape.h"

#include <nettle/base64.h>
#include <nettle/sha2.h>
#include <string.h>

static void add_base64(snw_text *out, const void *bytes, size_t size) {
    enum {
        PIECE = 3 * 1024
    };
    char encoded[BASE64_ENCODE_RAW_LENGTH(PIECE)];
    for (size_t done = 0; done < size; done += PIECE) {
        const size_t piece = size - done < PIECE ? size - done : PIECE;
        base64_encode_raw(encoded, piece, (const uint8_t *)bytes + done);
        snw_text_bytes(out, encoded, BASE64_ENCODE_RAW_LENGTH(piece));
    }
}

/* Adds `bytes` with every < and & spelled as given. */
static void add_without_markup(snw_text *out, const char *bytes, size_t size, const char *less,
                               const char *ampersand) {
    size_t start = 0;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '<' || bytes[i] == '&') {
            snw_text_bytes(out, bytes + start, i - start);
            snw_text_add(out, bytes[i] == '<' ? less : ampersand);
            start = i + 1;
        }
    }
    snw_text_bytes(out, bytes + start, size - start);
}

static void say_title(snw_text *text, const snw_report_job *job) {
    const size_t failing = snw_failing_reviews(job);
    if (!job->options.pages) {
        snw_text_terminal(text, job->reviews[0]->path);
        snw_text_add(text, failing ? ": review FAILED" : ": review passed");
    } else {
        snw_text_add(text, failing ? "Review FAILED for " : "Review passed for ");
        if (failing) {
            snw_text_printf(text, "%zu of ", failing);
        }
        snw_text_count(text, job->count, "file");
    }
    snw_text_add(text, ", ");
    snw_say_totals(text, job->reviews, job->count);
}

static void add_title(snw_text *out, const snw_html *page) {
    add_without_markup(out, snw_text_string(page->title), page->title->size, "&lt;", "&amp;");
}

static bool has_ending(const snw_web_file *file, const char *ending) {
    const char *dot = strrchr(file->name, '.');
    return dot && strcmp(dot, ending) == 0;
}

static void add_import_map(snw_text *map) {
    const char *separator = "";
    snw_text_add(map, "{\"imports\":{");
    for (const snw_web_file *file = snw_web_files; file->name; file++) {
        if (has_ending(file, ".js")) {
            snw_text_printf(map, "%s\n\"%s\":\"data:text/javascript;base64,", separator, file->name);
            add_base64(map, file->bytes, file->size);
            snw_text_char(map, '"');
            separator = ",";
        }
    }
    snw_text_add(map, "}}");
}

/* The policy forbids every request, and every inline script but the import map. */
static void add_policy(snw_text *out, const snw_text *map) {
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&hash);
    sha256_update(&hash, map->size, (const uint8_t *)snw_text_string(map));
    sha256_digest(&hash, sizeof digest, digest);
    snw_text_add(out, "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                      "base-uri 'none'; form-action 'none'; img-src data:; style-src data:; "
                      "script-src data: 'wasm-unsafe-eval' 'sha256-");
    add_base64(out, digest, sizeof digest);
    snw_text_add(out, "'\">\n");
}

static void add_head(snw_text *out, const snw_html *page) {
    snw_text map = snw_text_make(&out->allocator);
    add_import_map(&map);
    snw_text_add(out, "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n");
    add_policy(out, &map);
    snw_text_add(out, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                      "<link rel=\"icon\" href=\"data:,\">\n<title>");
    add_title(out, page);
    snw_text_add(out, "</title>\n");
    for (const snw_web_file *file = snw_web_files; file->name; file++) {
        if (has_ending(file, ".css")) {
            snw_text_add(out, "<link rel=\"stylesheet\" href=\"data:text/css;base64,");
            add_base64(out, file->bytes, file->size);
            snw_text_add(out, "\">\n");
        }
    }
    snw_text_printf(out, "<script type=\"importmap\">%s</script>\n</head>\n", snw_text_string(&map));
    snw_text_finish(&map, out);
}

static void add_player(snw_text *out) {
    for (const snw_web_file *file = snw_web_files; file->name; file++) {
        if (has_ending(file, ".wasm") || has_ending(file, ".glsl")) {
            snw_text_printf(out, "<script type=\"text/plain\" id=\"%s\">", file->name);
            add_base64(out, file->bytes, file->size);
            snw_text_add(out, "</script>\n");
        }
    }
}

void snw_write_html(const snw_html *page, snw_text *out, snw_arena *scratch) {
    if (page->title->status != SINEW_OK || page->data->status != SINEW_OK) {
        scratch->status = SINEW_ERROR_OUT_OF_MEMORY;
        return;
    }
    add_head(out, page);
    snw_text_add(out, "<body>\n<noscript><h1>");
    add_title(out, page);
    snw_text_add(out, "</h1><p>Open this file in a browser with JavaScript to see the findings, and what was "
                      "and was not checked.</p></noscript>\n<script type=\"application/json\" id=\"data\">");
    /* JSON has < and & only inside strings, where no name may end the script element. */
    add_without_markup(out, snw_text_string(page->data), page->data->size, "\\u003c", "\\u0026");
    snw_text_add(out, "</script>\n");
    if (page->part_count) {
        snw_text_add(out, "<script type=\"text/plain\" id=\"words\">");
        snw_add_words(out, page->parts, page->part_count, scratch);
        snw_text_add(out, "</script>\n");
    }
    if (page->has_player) {
        add_player(out);
    }
    snw_text_add(out, "<script type=\"module\" src=\"data:text/javascript,import'main.js'\"></script>\n"
                      "</body>\n</html>\n");
}

const char *snw_why_no_player(const sinew_review *review) {
    return review->no_pack ? review->no_pack : *snw_web_player_missing ? snw_web_player_missing : NULL;
}

void snw_write_html_report(const snw_report_job *job) {
    const sinew_review *review = job->reviews[0];
    snw_text title = snw_text_make(&job->out->allocator), data = snw_text_make(&job->out->allocator);
    say_title(&title, job);
    snw_write_html_data(job, &data);
    snw_write_html(&(snw_html){.title = &title,
                               .data = &data,
                               .parts = {&review->floats, &review->pack},
                               .part_count = job->options.pages ? 0 : 2,
                               .has_player = !job->options.pages && !snw_why_no_player(review)},
                   job->out, job->scratch);
    snw_text_free(&title);
    snw_text_free(&data);
}
