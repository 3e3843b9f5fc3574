/* Holds a document to its limits. Past one, its arena fails, so that all work on it stops. */
#ifndef SNW_GLTF_READ_BUDGET_H
#define SNW_GLTF_READ_BUDGET_H

#include "io/gltf/read/report.h"
#include "runtime/base/limits.h"

/* Raises the limits that grow with the input. */
void snw_document_add_input(snw_document *document, uint64_t bytes);

/* Stops the document at `where`, for a `cause` that names a limit. The first cause stays. */
void snw_document_stop(snw_document *document, const snw_json_path *where, const char *cause);

bool snw_document_within(snw_document *document, const snw_json_path *where, uint64_t count, uint64_t limit,
                         const char *what, const char *field);

/* False, and the document stops, if `count` of `what` are more than that field of its limits allows. */
#define SNW_WITHIN(document, where, field, count, what) \
    ((count) <= (document)->limits.field ||             \
     snw_document_within(document, where, count, (document)->limits.field, what, #field))

/* snw_disk_read into the document's arena, which stops at `where` if the file is past a limit. */
sinew_status snw_document_read_disk(snw_document *document, const snw_json_path *where, const char *path,
                                    const char *name, uint64_t most, snw_bytes *out, sinew_error *error);

#endif
