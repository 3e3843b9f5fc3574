/* The checks that a review needs and loading does not. */
#ifndef SNW_VALIDATE_CHECK_H
#define SNW_VALIDATE_CHECK_H

#include "io/gltf/read/data.h"
#include "io/gltf/read/primitives.h"

/* Runs every check that reading leaves out or leaves until first use, snw_check_keys among them, and goes on
 * with all that can still be read. Call it once, straight after reading, however that went: each fault then
 * reaches the sink once. If the arena fails meanwhile, the checks are incomplete. */
void snw_check_all(snw_document *document);

/* Two of its steps. */
void snw_check_storage(snw_document *document);
void snw_check_skins(snw_document *document);

#endif
