/* The part of sampling a full batch that gains from sixteen lanes. */
#include "runtime/clip/compressed/decode.h"

void SNW_KERNEL(snw_decode_batch)(const snw_stored_group *group, const uint32_t *offsets,
                                  const snw_group_batch *batch) {
    decode_group(group, offsets, batch, SNW_BATCH);
}
