/* A hash map from bytes to an index, in an arena. It keeps pointers to its keys, not copies. */
#ifndef SNW_BASE_MAP_H
#define SNW_BASE_MAP_H

#include "runtime/base/arena.h"

typedef struct snw_map { /* Start from {0}. */
    struct snw_map_entry *entries;
    size_t count;
    size_t capacity;
} snw_map;

/* Fast, and for this process only: never store it. */
uint64_t snw_hash(const void *bytes, size_t size);

/* The key's value, or SINEW_NONE. */
uint32_t snw_map_find(const snw_map *map, const void *key, size_t size);

/* The key's value if it has one; otherwise `value`, which it then has. SINEW_NONE if the arena failed. */
uint32_t snw_map_add(snw_map *map, snw_arena *arena, const void *key, size_t size, uint32_t value);

#endif
