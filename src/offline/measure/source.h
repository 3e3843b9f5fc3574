/* Opens a source as a body. */
#ifndef SNW_MEASURE_SOURCE_H
#define SNW_MEASURE_SOURCE_H

#include "io/gltf/import/load.h"
#include "io/gltf/import/pack_file.h"
#include "offline/measure/body.h"
#include "runtime/base/error.h"

/* The body lives in the document's arena, which is all that a pack's document has. `loaded` is as for
 * snw_load. */
static inline sinew_status snw_source_open(const sinew_source *source, bool takes_pack, snw_loaded *loaded,
                                           snw_body *body, sinew_error *error) {
    if (!source) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the source is NULL");
    }
    sinew_load_options options = source->load ? *source->load : (sinew_load_options){0};
    const snw_bytes input = {source->data, source->size};
    const bool is_pack = takes_pack && snw_is_pack(source->path, input);
    options.skip_meshes = !is_pack; /* A glTF's vertices are measured in the document. */
    if (is_pack) {
        SNW_TRY(snw_check_load_options(&options, error));
        loaded->options = options;
        snw_document_init(&loaded->document, &loaded->options, (snw_sink){0});
        SNW_TRY(snw_pack_open(source->path, input, &options, &loaded->asset, error));
    } else {
        SNW_TRY(snw_load(loaded, source->path, input, &options, error));
    }
    snw_arena *arena = &loaded->document.arena;
    const snw_extent *extents = snw_extents(arena, loaded->asset, is_pack ? NULL : &loaded->document);
    return extents ? snw_body_init(body, arena, sinew_asset_rig(loaded->asset), extents, error)
                   : snw_document_failure(&loaded->document, error);
}

#endif
