/* The steps of snw_check_all. Each needs a document whose arena has not failed. */
#ifndef SNW_VALIDATE_PARTS_H
#define SNW_VALIDATE_PARTS_H

#include "io/gltf/read/data.h"
#include "io/gltf/read/primitives.h"

void snw_check_storage(snw_document *document);
void snw_check_skins(snw_document *document);
void snw_check_influences(snw_document *document);

/* Holds what Draco data declares to the limits, as loading it would. Its damage is left to loading. */
void snw_check_draco_sizes(snw_document *document);

#endif
