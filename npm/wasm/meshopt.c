/* meshoptimizer's own WebAssembly decoder, through npm/src/meshopt.js. */
#include "io/gltf/read/meshopt.h"

#include <host.h>

SNW_IMPORT("meshoptDecode")
bool host_meshopt_decode(void *out, size_t count, size_t stride, const void *packed, size_t size,
                         uint32_t mode, uint32_t filter);

const char *snw_meshopt_missing_feature(const snw_meshopt *meshopt, const unsigned char *packed) {
    (void)meshopt;
    (void)packed;
    return NULL;
}

bool snw_meshopt_decode(const snw_meshopt *meshopt, const unsigned char *packed, void *out) {
    return host_meshopt_decode(out, (size_t)meshopt->count, (size_t)meshopt->stride, packed,
                               (size_t)meshopt->range.length, meshopt->mode, meshopt->filter);
}
