#ifndef SNW_GLTF_IMPORT_VRM_H
#define SNW_GLTF_IMPORT_VRM_H

#include "io/gltf/read/document.h"

/* What VRMC_vrm, VRMC_vrm_animation or VRM declares, in the document's arena. A bone or a morph target that
 * does not exist is left out. NULL if the file has none of them, or if the arena failed. */
const sinew_avatar *snw_import_avatar(snw_document *document);

#endif
