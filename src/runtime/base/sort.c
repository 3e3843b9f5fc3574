#include "runtime/base/sort.h"

/* A heapsort: qsort may allocate behind the host's back, and costs a call per comparison. */
static void sink(uint64_t *keys, size_t at, size_t count) {
    const uint64_t key = keys[at];
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && keys[child + 1] > keys[child];
        if (keys[child] <= key) {
            break;
        }
        keys[at] = keys[child];
    }
    keys[at] = key;
}

/* Quicker for a few keys, which mostly come nearly in order. */
static void insertion_sort(uint64_t *keys, size_t count) {
    for (size_t next = 1; next < count; next++) {
        const uint64_t key = keys[next];
        size_t at = next;
        for (; at && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
        }
        keys[at] = key;
    }
}

void snw_sort(uint64_t *keys, size_t count) {
    if (count <= 64) {
        insertion_sort(keys, count);
        return;
    }
    for (size_t at = count / 2; at-- > 0;) {
        sink(keys, at, count);
    }
    while (count > 1) {
        const uint64_t largest = keys[0];
        keys[0] = keys[--count];
        keys[count] = largest;
        sink(keys, 0, count);
    }
}

bool snw_sort_times(float *times, size_t count, snw_arena *temporary) {
    uint64_t *keys = snw_arena_uninitialised(temporary, count, sizeof *keys);
    if (!keys) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        keys[i] = snw_time_rank(times[i]);
    }
    snw_sort(keys, count);
    for (size_t i = 0; i < count; i++) {
        memcpy(&times[i], &(uint32_t){(uint32_t)keys[i]}, sizeof *times);
    }
    return true;
}
