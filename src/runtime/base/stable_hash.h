/* FNV-1a. Unlike snw_hash it is the same on every platform and in every version, so it may be stored. */
#ifndef SNW_BASE_STABLE_HASH_H
#define SNW_BASE_STABLE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define SNW_STABLE_HASH_START 0xCBF29CE484222325U

/* Continues from `hash`. */
static inline uint64_t snw_stable_hash(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
    }
    return hash;
}

/* Over a number's lowest bytes, from the lowest. */
static inline uint64_t snw_stable_hash_number(uint64_t hash, uint64_t number, int bytes) {
    for (int i = 0; i < bytes; i++, number >>= 8) {
        hash = snw_stable_hash(hash, &(unsigned char){(unsigned char)number}, 1);
    }
    return hash;
}

#endif
