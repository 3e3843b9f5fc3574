/* Opens a source as a body. */
#ifndef SNW_MEASURE_SOURCE_H
#define SNW_MEASURE_SOURCE_H

#include "base/error.h"
#include "gltf/load.h"
#include "measure/body.h"

/* The body lives in the document's arena. `loaded` is as for snw_load. */
static inline sinew_status snw_source_open(const sinew_source *source, snw_loaded *loaded, snw_body *body,
                                           sinew_error *error) {
    if (!source) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the source is NULL");
    }
    sinew_load_options options = source->options ? *source->options : (sinew_load_options){0};
    options.skip_meshes = true; /* Vertices are measured in the document. */
    SNW_TRY(snw_load(loaded, source->path, (snw_bytes){source->data, source->size}, &options, error));
    snw_arena *arena = &loaded->document.arena;
    const snw_extent *extents = snw_document_extents(&loaded->document);
    return extents ? snw_body_init(body, arena, sinew_asset_rig(loaded->asset), extents, error)
                   : snw_arena_failure(arena, error);
}

#endif
