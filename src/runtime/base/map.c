#include "runtime/base/map.h"

#include <string.h>

struct snw_map_entry {
    const void *key; /* NULL: free. */
    size_t size;
    uint32_t hash;
    uint32_t value;
};

static uint64_t stir(uint64_t state, uint64_t word) {
    state = (state ^ word) * 0x9E3779B97F4A7C15U;
    return state ^ (state >> 32);
}

uint64_t snw_hash(const void *bytes, size_t size) {
    const unsigned char *at = bytes;
    uint64_t state = size;
    for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t), at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        state = stir(state, word);
    }
    uint32_t half = 0;
    if (size >= sizeof half) {
        memcpy(&half, at, sizeof half);
    }
    uint64_t tail = half;
    for (size_t i = size & sizeof half; i < size; i++) {
        tail = tail << 8 | at[i];
    }
    return stir(stir(state, tail), 0);
}

/* Most keys are numbers, which need no call to compare. */
static bool are_equal(const void *a, const void *b, size_t size) {
    return size == 4 ? !memcmp(a, b, 4) : size == 8 ? !memcmp(a, b, 8) : !memcmp(a, b, size);
}

/* The key's entry, or the free one where it would go. */
static struct snw_map_entry *probe(const snw_map *map, const void *key, size_t size, uint32_t hash) {
    for (size_t at = hash;; at++) {
        struct snw_map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->size == size && are_equal(entry->key, key, size))) {
            return entry;
        }
    }
}

uint32_t snw_map_find(const snw_map *map, const void *key, size_t size) {
    const struct snw_map_entry *entry =
        map->count ? probe(map, key, size, (uint32_t)snw_hash(key, size)) : NULL;
    return entry && entry->key ? entry->value : SINEW_NONE;
}

static bool grow(snw_map *map, snw_arena *arena) {
    snw_map larger = {.count = map->count, .capacity = map->capacity ? 4 * map->capacity : 16};
    larger.entries = SNW_NEW(arena, struct snw_map_entry, larger.capacity);
    if (!larger.entries) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        const struct snw_map_entry *entry = &map->entries[i];
        if (entry->key) {
            *probe(&larger, entry->key, entry->size, entry->hash) = *entry;
        }
    }
    *map = larger;
    return true;
}

uint32_t snw_map_add(snw_map *map, snw_arena *arena, const void *key, size_t size, uint32_t value) {
    if (4 * map->count >= 3 * map->capacity && !grow(map, arena)) {
        return SINEW_NONE;
    }
    const uint32_t hash = (uint32_t)snw_hash(key, size);
    struct snw_map_entry *entry = probe(map, key, size, hash);
    if (!entry->key) {
        *entry = (struct snw_map_entry){key, size, hash, value};
        map->count++;
    }
    return entry->value;
}
