/* Makes an asset from a document. */
#ifndef SNW_GLTF_IMPORT_IMPORT_H
#define SNW_GLTF_IMPORT_IMPORT_H

#include "io/gltf/read/document.h"

/* Fetches and checks the data that an asset needs, which may give further findings. Fails on a fault in the
 * file as a whole, in a node or in a skin, and on one in a clip's data whose effect is a refusal. */
sinew_status snw_import(snw_document *document, const sinew_load_options *options, sinew_asset **out,
                        sinew_error *error);

/* Why an animation cannot be played, as far as it has been checked; or NULL. */
const snw_finding *snw_animation_fault(const snw_document *document, uint32_t index);

/* costs.c. The clip is one without a fault. */
void snw_reserve_for_rig(snw_document *document);
void snw_reserve_for_skins(snw_document *document);
void snw_reserve_for_clip(snw_document *document, const snw_animation *animation);

#endif
