#include "runtime/pose/order.h"

#include "runtime/pose/detail.h"

#include <string.h>

enum {
    BUCKETS = 256,
    MOST_PROBES = 8 /* After so many, a key shares another's bucket, which only costs time. */
};

/* A stable counting sort of the characters that are due, by their keys' places in a hash table. */
static void group_by_key(snw_order *order) {
    uint32_t table[BUCKETS] = {0};
    uint16_t starts[BUCKETS + 1] = {0};
    uint8_t buckets[SNW_WINDOW];
    uint16_t given[SNW_WINDOW];
    const size_t count = order->due_count;
    memcpy(given, order->characters, count * sizeof *given);
    for (size_t i = 0; i < count; i++) {
        const uint32_t key = order->keys[given[i]] | 1;
        uint8_t bucket = (uint8_t)(key >> 24);
        for (int probe = 0; table[bucket] != key && table[bucket] && probe < MOST_PROBES; probe++) {
            bucket++;
        }
        table[bucket] = table[bucket] ? table[bucket] : key;
        buckets[i] = bucket;
        starts[bucket + 1]++;
    }
    for (size_t bucket = 1; bucket < BUCKETS; bucket++) {
        starts[bucket] = (uint16_t)(starts[bucket] + starts[bucket - 1]);
    }
    for (size_t i = 0; i < count; i++) {
        order->characters[starts[buckets[i]]++] = given[i];
    }
}

static void group_if_mixed(snw_order *order) {
    for (size_t i = 1; order->due_count > SNW_CHUNK && i < order->due_count; i++) {
        if (order->keys[order->characters[i]] != order->keys[order->characters[0]]) {
            group_by_key(order);
            return;
        }
    }
}

void snw_order_sort(snw_order *order, const sinew_output *output, bool has_keys) {
    const sinew_detail *const *details = output->details ? output->details + order->first : NULL;
    order->due_count = details ? 0 : order->count;
    for (size_t i = 0; !details && i < order->count; i++) {
        order->characters[i] = (uint16_t)i;
    }
    for (size_t i = 0, waiting = order->count; details && i < order->count; i++) {
        const uint32_t interval = details[i] && output->frame ? details[i]->desc.interval : 0;
        const bool is_due = interval < 2 || (output->frame + order->first + i) % interval == 0;
        order->characters[is_due ? order->due_count++ : --waiting] = (uint16_t)i;
    }
    if (has_keys) {
        group_if_mixed(order);
    }
    if (details) {
        for (size_t i = 0; i < order->count; i++) {
            order->keys[i] = snw_order_key((uintptr_t)details[i]);
        }
        group_if_mixed(order);
    }
}
