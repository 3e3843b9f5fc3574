/* Writes a document again with LINEAR keys in place of those of some channels. */
#ifndef SNW_GLTF_WRITE_KEYS_H
#define SNW_GLTF_WRITE_KEYS_H

#include "io/gltf/import/load.h"

typedef struct snw_new_keys {
    uint32_t animation;
    uint32_t channel;
    uint32_t key_count;
    size_t float_count; /* In `values`. */
    const float *times;
    const float *values;
} snw_new_keys;

/* Each of `keys` is for another channel, of an animation that can be played. */
sinew_status snw_write_with_keys(snw_loaded *loaded, const snw_new_keys *keys, size_t count, bool glb,
                                 const sinew_writer *writer, sinew_error *error);

#endif
