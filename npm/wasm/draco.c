/* Draco's own WebAssembly decoder, through npm/src/draco.js. A snw_draco is the host's handle of a mesh. */
#include "io/gltf/import/draco.h"

#include <host.h>

/* As DECODED and the others in draco.js. */
enum {
    DECODED,
    DAMAGED,
    OVER_LIMIT,
    OUT_OF_MEMORY
};

SNW_IMPORT("dracoDecode")
int host_decode(const void *data, size_t size, double budget, snw_draco **out, char *damage, size_t capacity);
SNW_IMPORT("dracoFree") void host_free(snw_draco *decoded);
SNW_IMPORT("dracoPoints") uint32_t host_points(const snw_draco *decoded);
SNW_IMPORT("dracoFaces") uint32_t host_faces(const snw_draco *decoded);
SNW_IMPORT("dracoIndices") void host_indices(const snw_draco *decoded, uint32_t *out);
SNW_IMPORT("dracoAttribute")
bool host_attribute(snw_draco *decoded, uint32_t id, uint32_t width, bool normalized, float *out);

bool snw_draco_is_built(void) {
    return true;
}

sinew_status snw_draco_decode(const void *data, size_t size, uint64_t budget, snw_draco_header *declared,
                              snw_draco **out) {
    static const sinew_status statuses[] = {[DECODED] = SINEW_OK,
                                            [DAMAGED] = SINEW_ERROR_INVALID,
                                            [OVER_LIMIT] = SINEW_ERROR_LIMIT,
                                            [OUT_OF_MEMORY] = SINEW_ERROR_OUT_OF_MEMORY};
    *declared = (snw_draco_header){0};
    snw_draco *decoded = NULL;
    const int outcome =
        host_decode(data, size, (double)budget, &decoded, declared->damage, sizeof declared->damage);
    if (outcome == DECODED) {
        declared->counts = snw_draco_size(decoded);
    }
    if (out) {
        *out = decoded;
    } else {
        snw_draco_free(decoded);
    }
    return statuses[outcome];
}

void snw_draco_free(snw_draco *decoded) {
    if (decoded) {
        host_free(decoded);
    }
}

snw_draco_counts snw_draco_size(const snw_draco *decoded) {
    return (snw_draco_counts){.points = host_points(decoded), .faces = host_faces(decoded)};
}

void snw_draco_faces(const snw_draco *decoded, uint32_t *out) {
    host_indices(decoded, out);
}

bool snw_draco_attribute(snw_draco *decoded, uint32_t id, uint32_t width, bool normalized, float *out) {
    return host_attribute(decoded, id, width, normalized, out);
}
