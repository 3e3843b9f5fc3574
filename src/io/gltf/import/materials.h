/* Reads a document's materials, and the images of their base colours. */
#ifndef SNW_GLTF_IMPORT_MATERIALS_H
#define SNW_GLTF_IMPORT_MATERIALS_H

#include "io/gltf/read/document.h"

typedef struct snw_materials {
    sinew_material *materials;
    sinew_image *images;
    uint32_t material_count, image_count;
    /* Reads the images that have URIs. It is apart from the model's document, so that a missing or huge image
     * is that image's fault alone. */
    snw_document image_reader;
} snw_materials;

/* `out` starts zeroed. Free it whatever the outcome; it also points into the document. */
sinew_status snw_import_materials(snw_document *document, bool skip_images, snw_materials *out,
                                  sinew_error *error);
void snw_materials_free(snw_materials *materials);

/* NULL for a format that glTF and its extensions do not use. */
const char *snw_image_type(snw_bytes bytes);

#endif
