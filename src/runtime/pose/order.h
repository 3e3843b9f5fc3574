/* The order in which a crowd is evaluated. Characters that do the same work go together, wherever they stand
 * in the crowd, so that they share SIMD lanes and the processor predicts their branches. */
#ifndef SNW_POSE_ORDER_H
#define SNW_POSE_ORDER_H

#include "runtime/pose/pose.h"

enum {
    SNW_WINDOW = 1024,        /* So many neighbours are ordered at a time. */
    SNW_CHUNK = 2 * SNW_BATCH /* The most that a rig's `hierarchy_batch` can be. */
};

typedef struct snw_order {
    size_t first, count;             /* Of the window's characters. */
    size_t due_count;                /* Those to evaluate in this frame. They come first. */
    uint16_t characters[SNW_WINDOW]; /* Counted from `first`. */
    uint32_t keys[SNW_WINDOW];       /* By character. Equal keys mostly mean the same work. */
} snw_order;

static inline uint32_t snw_order_key(uint64_t value) {
    return (uint32_t)(value * 0x9E3779B97F4A7C15U >> 32);
}

/* Starts on the window from `first`, in a range that ends before `end`. */
static inline void snw_order_start(snw_order *order, size_t first, size_t end) {
    order->first = first;
    order->count = end - first < SNW_WINDOW ? end - first : SNW_WINDOW;
}

/* Orders by level of detail, and within each by the keys, if the caller has set them. */
void snw_order_sort(snw_order *order, const sinew_output *output, bool has_keys);

#endif
