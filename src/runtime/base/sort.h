/* Sorting by a 32-bit rank, with ties in the order of a 32-bit index; the same on every platform. */
#ifndef SNW_BASE_SORT_H
#define SNW_BASE_SORT_H

#include "sinew/core.h"

/* Casting the key to uint32_t gives the index back. */
static inline uint64_t snw_sort_key(uint32_t rank, uint32_t index) {
    return (uint64_t)rank << 32 | index;
}

void snw_sort(uint64_t *keys, size_t count);

#endif
