/* Loading for tools that need the document as well as the asset. */
#ifndef SNW_GLTF_IMPORT_LOAD_H
#define SNW_GLTF_IMPORT_LOAD_H

#include "io/gltf/read/document.h"

typedef struct snw_loaded {
    sinew_load_options options;
    uint64_t warning_counts[SNW_RULE_COUNT];
    snw_document document;
    sinew_asset *asset;
} snw_loaded;

/* From `path` if there is one, and otherwise from `input`, which is borrowed. `loaded` starts zeroed, stays
 * where it is, and is freed whatever the outcome. */
sinew_status snw_load(snw_loaded *loaded, const char *path, snw_bytes input,
                      const sinew_load_options *options, sinew_error *error);
void snw_loaded_free(snw_loaded *loaded);

#endif
