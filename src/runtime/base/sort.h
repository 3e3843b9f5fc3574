/* Sorting by a 32-bit rank, with ties in the order of a 32-bit index; the same on every platform. */
#ifndef SNW_BASE_SORT_H
#define SNW_BASE_SORT_H

#include "runtime/base/arena.h"

#include <string.h>

/* Casting the key to uint32_t gives the index back. */
static inline uint64_t snw_sort_key(uint32_t rank, uint32_t index) {
    return (uint64_t)rank << 32 | index;
}

/* A number that sorts as a time that is not negative does. */
static inline uint32_t snw_time_rank(float seconds) {
    uint32_t bits;
    memcpy(&bits, &seconds, sizeof bits);
    return bits & 0x7FFFFFFFU;
}

void snw_sort(uint64_t *keys, size_t count);

/* Of times that are not negative. False if `temporary` failed. */
bool snw_sort_times(float *times, size_t count, snw_arena *temporary);

#endif
