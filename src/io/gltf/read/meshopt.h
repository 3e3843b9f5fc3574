/* The meshoptimizer decoder. `packed` holds the bytes of the view's compressed range. */
#ifndef SNW_GLTF_READ_MESHOPT_H
#define SNW_GLTF_READ_MESHOPT_H

#include "io/gltf/read/document.h"

/* What the data needs and this meshoptimizer lacks, or NULL. */
const char *snw_meshopt_missing_feature(const snw_meshopt *meshopt, const unsigned char *packed);

/* Writes `count` times `stride` bytes. False if the data is damaged. */
bool snw_meshopt_decode(const snw_meshopt *meshopt, const unsigned char *packed, void *out);

#endif
