/* The public loader: a document, a sink that turns findings into warnings, and the import. */
#include "base/error.h"
#include "gltf/import.h"

#include <inttypes.h>

/* An exporter repeats its mistake in every channel, and nobody reads thousands of warnings. */
enum {
    WARNINGS_PER_RULE = 3
};

typedef struct warnings {
    const sinew_load_options *options;
    uint64_t counts[SNW_RULE_COUNT];
} warnings;

static void warn(const warnings *sink, snw_rule_id rule, const char *pointer, const char *message) {
    if (sink->options->warn) {
        const sinew_warning warning = {snw_rules[rule].code, pointer, message};
        sink->options->warn(sink->options->warn_user, &warning);
    }
}

/* Worse findings stay on their objects, and count only if the import needs those. */
static void take_finding(void *user, const snw_finding *finding) {
    warnings *sink = user;
    if (finding->effect == SNW_EFFECT_WARN && ++sink->counts[finding->rule] <= WARNINGS_PER_RULE) {
        warn(sink, finding->rule, finding->pointer, finding->message);
    }
}

static void finish_warnings(const warnings *sink, const snw_document *document, const sinew_asset *asset) {
    sinew_error text;
    for (size_t rule = 0; rule < SNW_RULE_COUNT; rule++) {
        if (sink->counts[rule] > WARNINGS_PER_RULE) {
            snw_error_set(&text, SINEW_OK, "and %" PRIu64 " more of this kind",
                          sink->counts[rule] - WARNINGS_PER_RULE);
            warn(sink, (snw_rule_id)rule, "", text.message);
        }
    }
    for (uint32_t i = 0; i < sinew_asset_animation_count(asset); i++) {
        const snw_finding *fault =
            sinew_asset_animation(asset, i)->clip ? NULL : snw_animation_fault(document, i);
        if (fault) {
            snw_error_set(&text, SINEW_OK, "animation %" PRIu32 " is unavailable: %s", i, fault->message);
            warn(sink, fault->rule, fault->pointer, text.message);
        }
    }
}

sinew_status snw_check_load_options(const sinew_load_options *options, sinew_error *error) {
    uint64_t reserved = options->reserved32;
    for (size_t i = 0; i < SNW_COUNT_OF(options->reserved); i++) {
        reserved |= options->reserved[i];
    }
    if (reserved) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the reserved fields of the options must be zero");
    }
    if (options->files && !options->files->read) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the option `files` has no `read`");
    }
    if (options->allocator && (!options->allocator->allocate || !options->allocator->release)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the allocator needs both `allocate` and `release`");
    }
    return SINEW_OK;
}

/* From `path` if there is one, and otherwise from `input`. */
static sinew_status load(const char *path, snw_bytes input, const sinew_load_options *given,
                         sinew_asset **out, sinew_error *error) {
    if (!out) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "`out` is NULL");
    }
    *out = NULL;
    if (!path && !input.data) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the path or the data is NULL");
    }
    const sinew_load_options options = given ? *given : (sinew_load_options){0};
    SNW_TRY(snw_check_load_options(&options, error));
    warnings sink = {.options = &options};
    snw_document document;
    snw_document_init(&document, &options, (snw_sink){take_finding, &sink});
    sinew_status status = path ? snw_document_read_file(&document, path, error)
                               : snw_document_read(&document, input.data, input.size, error);
    if (status == SINEW_OK) {
        status = snw_import(&document, &options, out, error);
    }
    if (status == SINEW_OK) {
        finish_warnings(&sink, &document, *out);
    }
    snw_document_free(&document);
    return status;
}

sinew_status sinew_gltf_load(const void *data, size_t size, const sinew_load_options *options,
                             sinew_asset **out, sinew_error *error) {
    return load(NULL, (snw_bytes){size ? data : "", size}, options, out, error);
}

sinew_status sinew_gltf_load_file(const char *path, const sinew_load_options *options, sinew_asset **out,
                                  sinew_error *error) {
    return load(path, (snw_bytes){0}, options, out, error);
}
