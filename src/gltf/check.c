#include "gltf/check.h"

#include "gltf/data.h"

void snw_check_all(snw_document *document) {
    if (document->arena.status != SINEW_OK) {
        return;
    }
    for (uint32_t i = 0; i < document->counts[SNW_ANIMATIONS]; i++) {
        snw_check_keys(document, i);
    }
}
