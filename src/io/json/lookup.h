/* Follows JSON pointers (RFC 6901). Each array or object on the way is indexed once, so that many pointers
 * into one large array do not take quadratic time. */
#ifndef SNW_JSON_LOOKUP_H
#define SNW_JSON_LOOKUP_H

#include "io/json/json.h"
#include "runtime/base/map.h"

typedef struct snw_json_lookup { /* Start from {0}, and use it with one tree and one arena. */
    snw_map containers;
    struct snw_json_children *children;
    size_t capacity;
} snw_json_lookup;

/* Absent if the pointer names nothing, or the arena failed. */
snw_json snw_json_follow(snw_json_lookup *lookup, snw_arena *arena, snw_json from, const char *pointer,
                         size_t size);

/* A pointer's token as an array index, or SINEW_NONE. */
uint32_t snw_json_token_index(const char *token, size_t size);

#endif
