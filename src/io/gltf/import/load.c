/* The public loader: a document, a sink that gives findings as warnings, and the import. */
#include "io/gltf/import/load.h"

#include "io/gltf/import/import.h"
#include "runtime/base/error.h"

#include <inttypes.h>

/* An exporter repeats its mistake in every channel, and nobody reads thousands of warnings. */
enum {
    WARNINGS_PER_RULE = 3
};

static void warn(const snw_loaded *sink, snw_rule_id rule, const char *pointer, const char *message) {
    if (sink->options.warn) {
        const sinew_warning warning = {snw_rules[rule].code, pointer, message};
        sink->options.warn(sink->options.warn_user, &warning);
    }
}

/* Worse findings stay on their objects, and count only if the import needs those. */
static void take_finding(void *user, const snw_finding *finding) {
    snw_loaded *sink = user;
    if (finding->effect == SNW_EFFECT_WARN && ++sink->warning_counts[finding->rule] <= WARNINGS_PER_RULE) {
        warn(sink, finding->rule, finding->pointer, finding->message);
    }
}

static void finish_warnings(const snw_loaded *sink, const snw_document *document, const sinew_asset *asset) {
    sinew_error text;
    for (size_t rule = 0; rule < SNW_RULE_COUNT; rule++) {
        if (sink->warning_counts[rule] > WARNINGS_PER_RULE) {
            snw_error_set(&text, SINEW_OK, "and %" PRIu64 " more of this kind",
                          sink->warning_counts[rule] - WARNINGS_PER_RULE);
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

static void warn_of_meshes(snw_loaded *sink) {
    for (uint32_t i = 0; i < sinew_asset_mesh_count(sink->asset); i++) {
        const snw_finding *fault = sink->document.meshes[i].fault;
        if (fault) {
            sinew_error text;
            snw_error_set(&text, SINEW_OK, "mesh %" PRIu32 " is unavailable: %s", i, fault->message);
            take_finding(sink, &(snw_finding){fault->rule, SNW_EFFECT_WARN, fault->pointer, text.message,
                                              .is_echo = true});
        }
    }
}

sinew_status snw_check_load_options(const sinew_load_options *options, sinew_error *error) {
    if (options->files && !options->files->read) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the option `files` has no `read`");
    }
    if (options->allocator && (!options->allocator->allocate || !options->allocator->release)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the allocator has no `%s`",
                        options->allocator->allocate ? "release" : "allocate");
    }
    return SINEW_OK;
}

sinew_status snw_load(snw_loaded *loaded, const char *path, snw_bytes input,
                      const sinew_load_options *options, sinew_error *error) {
    if (!path && !input.data) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the %s is NULL", input.size ? "data" : "path");
    }
    loaded->options = options ? *options : (sinew_load_options){0};
    SNW_TRY(snw_check_load_options(&loaded->options, error));
    snw_document *document = &loaded->document;
    snw_document_init(document, &loaded->options, (snw_sink){take_finding, loaded});
    document->drops_warnings = !loaded->options.warn;
    SNW_TRY(path ? snw_document_read_file(document, path, error)
                 : snw_document_read(document, input.data, input.size, error));
    SNW_TRY(snw_import(document, &loaded->options, &loaded->asset, error));
    warn_of_meshes(loaded);
    finish_warnings(loaded, document, loaded->asset);
    return SINEW_OK;
}

void snw_loaded_free(snw_loaded *loaded) {
    sinew_asset_destroy(loaded->asset);
    snw_document_free(&loaded->document);
}

static sinew_status load(const char *path, snw_bytes input, const sinew_load_options *options,
                         sinew_asset **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    snw_loaded loaded = {0};
    const sinew_status status = snw_load(&loaded, path, input, options, error);
    *out = loaded.asset;
    snw_document_free(&loaded.document);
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
