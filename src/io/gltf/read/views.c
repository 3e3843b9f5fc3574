/* Fetches a view's bytes, through meshoptimizer where they are compressed. */
#include "io/gltf/read/data.h"

#include <meshoptimizer.h>

#define HAS_STREAM_VERSION_1 (MESHOPTIMIZER_VERSION >= 230)
#define HAS_COLOR_FILTER (MESHOPTIMIZER_VERSION >= 250)

/* What the data needs and this meshoptimizer lacks, or NULL. */
static const char *missing_feature(const snw_meshopt *meshopt, const unsigned char *packed) {
    const unsigned char version_1 = 0xA1;
    if (!HAS_STREAM_VERSION_1 && meshopt->mode == SNW_MESHOPT_ATTRIBUTES && packed[0] == version_1) {
        return "stream version 1, which needs meshoptimizer 0.23";
    }
    if (!HAS_COLOR_FILTER && meshopt->filter == SNW_FILTER_COLOR) {
        return "the COLOR filter, which needs meshoptimizer 0.25";
    }
    return NULL;
}

static bool decompress(const snw_meshopt *meshopt, const unsigned char *packed, void *out) {
    const size_t count = (size_t)meshopt->count;
    const size_t stride = (size_t)meshopt->stride;
    const size_t size = (size_t)meshopt->range.length;
    if (meshopt->mode == SNW_MESHOPT_TRIANGLES) {
        return meshopt_decodeIndexBuffer(out, count, stride, packed, size) == 0;
    }
    if (meshopt->mode == SNW_MESHOPT_INDICES) {
        return meshopt_decodeIndexSequence(out, count, stride, packed, size) == 0;
    }
    if (meshopt_decodeVertexBuffer(out, count, stride, packed, size) != 0) {
        return false;
    }
    if (meshopt->filter == SNW_FILTER_OCTAHEDRAL) {
        meshopt_decodeFilterOct(out, count, stride);
    } else if (meshopt->filter == SNW_FILTER_QUATERNION) {
        meshopt_decodeFilterQuat(out, count, stride);
    } else if (meshopt->filter == SNW_FILTER_EXPONENTIAL) {
        meshopt_decodeFilterExp(out, count, stride);
    }
#if HAS_COLOR_FILTER
    if (meshopt->filter == SNW_FILTER_COLOR) {
        meshopt_decodeFilterColor(out, count, stride);
    }
#endif
    return true;
}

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
    const char *missing = missing_feature(meshopt, packed);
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
    if (data && !decompress(meshopt, packed, data)) {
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
