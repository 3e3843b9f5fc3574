/* Reads back what saving keeps under "extras": {"sinew": ...}, because glTF has no field for it. An entry
 * that makes no sense is left out, with a warning. */
#ifndef SNW_GLTF_IMPORT_EXTRAS_H
#define SNW_GLTF_IMPORT_EXTRAS_H

#include "io/gltf/read/document.h"

static inline snw_json snw_saved(snw_json owner, const char *key) {
    return snw_json_get(snw_json_get(snw_json_get(owner, "extras"), "sinew"), key);
}

/* Fills `properties` from the root's list, and returns their number. `indices` gets, for each of the
 * document's properties, its index among them or SINEW_NONE. */
uint32_t snw_read_saved_properties(snw_document *document, sinew_property *properties, uint32_t *indices);

/* Gives `desc` the animation's events and duration, and takes away a track that only stands in. */
void snw_read_saved_clip(snw_document *document, uint32_t animation, snw_json json, sinew_clip_desc *desc);

#endif
