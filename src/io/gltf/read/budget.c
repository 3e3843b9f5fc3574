#include "io/gltf/read/budget.h"

#include "io/gltf/read/disk.h"

void snw_document_add_input(snw_document *document, uint64_t bytes) {
    document->input_bytes += bytes;
    document->limits = snw_limits_for(&document->options.limits, document->input_bytes);
    document->arena.limit = document->limits.decoded_bytes;
}

void snw_document_stop(snw_document *document, const snw_json_path *where, const char *cause) {
    if (document->arena.status == SINEW_OK) {
        document->arena.status = SINEW_ERROR_LIMIT;
        snw_error_set(&document->stopped_by, SINEW_ERROR_LIMIT, "%s", cause);
        snw_point_at(&document->stopped_by, where);
    }
}

bool snw_document_within(snw_document *document, const snw_json_path *where, uint64_t count, uint64_t limit,
                         const char *what, const char *field) {
    sinew_error cause;
    if (snw_check_limit(count, limit, what, field, &cause) == SINEW_OK) {
        return true;
    }
    snw_document_stop(document, where, cause.message);
    return false;
}

sinew_status snw_document_status(const snw_document *document, sinew_error *error) {
    if (document->stopped_by.status == SINEW_OK) {
        return snw_arena_status(&document->arena, error);
    }
    if (error) {
        *error = document->stopped_by;
    }
    return SINEW_ERROR_LIMIT;
}

sinew_status snw_document_read_disk(snw_document *document, const snw_json_path *where, const char *path,
                                    const char *name, uint64_t most, snw_bytes *out, sinew_error *error) {
    sinew_error cause;
    const sinew_status status =
        snw_disk_read(&document->arena, path, name, most, &document->options, out, &cause);
    if (status == SINEW_ERROR_LIMIT) {
        snw_document_stop(document, where, cause.message);
    }
    return status == SINEW_OK ? status : SNW_FAIL(error, status, "%s", cause.message);
}
