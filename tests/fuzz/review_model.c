/* Any bytes get a review, and whatever names they hold, each report stays well-formed. */
#include "fuzz.h"

#include "io/json/json.h"
#include "io/text/escape.h"

static bool is_utf8(const char *text) {
    while (*text) {
        if (snw_next_character(&text) == SNW_NOT_UTF8) {
            return false;
        }
    }
    return true;
}

static void check_report(const sinew_review *review, const sinew_report_options *options) {
    bytes report = {0};
    MUST(sinew_report_write(&review, 1, options, append_to(&report), &last_error));
    snw_arena arena = snw_arena_make(NULL);
    char *text = SNW_NEW(&arena, char, report.size + 1);
    REQUIRE(text && report.size && is_utf8(memcpy(text, report.data, report.size)));
    REQUIRE(!memchr(report.data, 0, report.size) && !memchr(report.data, '\033', report.size));
    if (options->format == SINEW_REPORT_JSON || options->format == SINEW_REPORT_SARIF) {
        snw_json root;
        MUST(snw_json_parse(&arena, text, report.size, 64, &root, &last_error));
    }
    snw_arena_free(&arena);
    free(report.data);
}

void review_model(const void *data, size_t size, sinew_review_options options, uint64_t *dice) {
    const sinew_report_options report = {.format = (sinew_report_format)roll(dice, SINEW_REPORT_HTML + 1),
                                         .every_channel = roll(dice, 2)};
    options.keep_motion = report.format == SINEW_REPORT_HTML;
    sinew_review *review;
    MUST(sinew_review_load(data, size, &options, &review, &last_error));
    const sinew_finding *finding;
    for (uint32_t i = 0; (finding = sinew_review_finding(review, i)); i++) {
        REQUIRE(finding->code[0] && finding->message[0]);
    }
    check_report(review, &report);
    sinew_review_destroy(review);
}
