/* Opens a glTF or a pack for measuring. */
#ifndef SNW_MOTION_SOURCE_H
#define SNW_MOTION_SOURCE_H

#include "io/gltf/import/load.h"
#include "offline/measure/distance.h"

/* The model lives in the document's arena, which is all that a pack's document has. `loaded` is as for
 * snw_load. */
sinew_status snw_source_open(const sinew_source *source, bool takes_pack, snw_loaded *loaded,
                             snw_model *model, sinew_error *error);

/* The same for drawing too. It takes a pack. */
sinew_status snw_source_open_with_images(const sinew_source *source, snw_loaded *loaded, snw_model *model,
                                         sinew_error *error);

#endif
