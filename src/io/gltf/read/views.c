/* Fetches a view's bytes, through meshoptimizer where they are compressed. */
#include "io/gltf/read/data.h"
#include "io/gltf/read/meshopt.h"

static const unsigned char *fetch_range(snw_document *document, snw_view *view, snw_range range) {
    const unsigned char *data = snw_buffer_data(document, range);
    snw_inherit(&view->fault, document->buffers[range.source].fault);
    return data;
}

static const unsigned char *fetch_compressed(snw_document *document, uint32_t index) {
    snw_view *view = &document->views[index];
    const snw_meshopt *meshopt = view->meshopt;
    const snw_json_path *where =
        SNW_AT(SNW_AT(SNW_OBJECT(NULL, "bufferViews", index, view), "extensions"), meshopt->extension);
    const unsigned char *packed = fetch_range(document, view, meshopt->range);
    if (!packed) {
        return NULL;
    }
    const char *missing = snw_meshopt_missing_feature(meshopt, packed);
    if (missing && snw_buffer_has_data(document, view->range.source)) {
        return fetch_range(document, view, view->range);
    }
    if (missing) {
        snw_report(document, SNW_MESHOPT_UNSUPPORTED, where,
                   "the meshopt data uses %s; this build has an older one, and the file has no fallback",
                   missing);
        return NULL;
    }
    const size_t count = meshopt->count < SIZE_MAX ? (size_t)meshopt->count : SIZE_MAX;
    unsigned char *data = snw_arena_uninitialised(&document->arena, count, (size_t)meshopt->stride);
    if (data && !snw_meshopt_decode(meshopt, packed, data)) {
        snw_report(document, SNW_MESHOPT_INVALID, where, "the meshopt data is damaged");
        return NULL;
    }
    return data;
}

const unsigned char *snw_view_data(snw_document *document, uint32_t index) {
    snw_view *view = &document->views[index];
    if (!view->data && !view->fault) {
        view->data =
            view->meshopt ? fetch_compressed(document, index) : fetch_range(document, view, view->range);
    }
    return view->data;
}
