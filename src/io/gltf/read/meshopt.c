#include "io/gltf/read/meshopt.h"

#include <meshoptimizer.h>

#define HAS_STREAM_VERSION_1 (MESHOPTIMIZER_VERSION >= 230)
#define HAS_COLOR_FILTER (MESHOPTIMIZER_VERSION >= 250)

const char *snw_meshopt_missing_feature(const snw_meshopt *meshopt, const unsigned char *packed) {
    const unsigned char version_1 = 0xA1;
    if (!HAS_STREAM_VERSION_1 && meshopt->mode == SNW_MESHOPT_ATTRIBUTES && packed[0] == version_1) {
        return "stream version 1, which needs meshoptimizer 0.23";
    }
    if (!HAS_COLOR_FILTER && meshopt->filter == SNW_FILTER_COLOR) {
        return "the COLOR filter, which needs meshoptimizer 0.25";
    }
    return NULL;
}

bool snw_meshopt_decode(const snw_meshopt *meshopt, const unsigned char *packed, void *out) {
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
