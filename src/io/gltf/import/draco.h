/* The Draco decoder behind a C interface. No exception leaves it. */
#ifndef SNW_GLTF_IMPORT_DRACO_H
#define SNW_GLTF_IMPORT_DRACO_H

#include "sinew/core.h"

SINEW_BEGIN_DECLS

typedef struct snw_draco snw_draco;

typedef struct snw_draco_counts {
    uint32_t points;
    uint32_t faces;
} snw_draco_counts;

/* In a build without Draco, the others decode nothing. */
bool snw_draco_is_built(void);

/* What the data declares, as far as it has been read. */
typedef struct snw_draco_header {
    snw_draco_counts counts;
    uint32_t attributes;
    uint64_t attribute_bytes;
    char damage[128]; /* For SINEW_ERROR_INVALID. */
} snw_draco_header;

/* With a NULL `out`, it stops before the attributes' values. SINEW_ERROR_LIMIT, before they are allocated, if
 * the faces or the attributes need more than `budget` bytes; SINEW_ERROR_INVALID; SINEW_ERROR_OUT_OF_MEMORY.
 */
sinew_status snw_draco_decode(const void *data, size_t size, uint64_t budget, snw_draco_header *declared,
                              snw_draco **out);
void snw_draco_free(snw_draco *decoded);

snw_draco_counts snw_draco_size(const snw_draco *decoded);

/* Three indices for each face. */
void snw_draco_faces(const snw_draco *decoded, uint32_t *out);

/* `width` floats for each point. False if there is no such attribute, or it is of another width. */
bool snw_draco_attribute(snw_draco *decoded, uint32_t id, uint32_t width, bool normalized, float *out);

SINEW_END_DECLS

#endif
