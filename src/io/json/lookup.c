#include "io/json/lookup.h"

typedef struct snw_json_children {
    snw_json *values;
    size_t count;
    snw_map keys;
} snw_json_children;

uint32_t snw_json_token_index(const char *token, size_t size) {
    if (size == 0 || size > 9 || (size > 1 && token[0] == '0')) {
        return SINEW_NONE;
    }
    uint32_t index = 0;
    for (size_t i = 0; i < size; i++) {
        if (token[i] < '0' || token[i] > '9') {
            return SINEW_NONE;
        }
        index = 10 * index + (uint32_t)(token[i] - '0');
    }
    return index;
}

static bool list_children(snw_json_children *children, snw_arena *arena, snw_json container) {
    children->values = SNW_NEW(arena, snw_json, snw_json_count(container));
    if (!children->values) {
        return false;
    }
    for (snw_json_cursor item = snw_json_items(container); snw_json_next_item(&item);) {
        children->values[children->count++] = item.value;
    }
    for (snw_json_cursor member = snw_json_members(container); snw_json_next_member(&member);) {
        const uint32_t slot = snw_map_add(&children->keys, arena, member.key.bytes, member.key.size,
                                          (uint32_t)children->count++);
        if (slot == SINEW_NONE) {
            return false;
        }
        children->values[slot] = member.value;
    }
    return true;
}

static const snw_json_children *children_of(snw_json_lookup *lookup, snw_arena *arena, snw_json container) {
    const uint32_t known = snw_map_find(&lookup->containers, &container, sizeof container);
    if (known != SINEW_NONE) {
        return &lookup->children[known];
    }
    const size_t count = lookup->containers.count;
    snw_json_children *all = snw_arena_grow(arena, lookup->children, count, &lookup->capacity, sizeof *all);
    if (!all) {
        return NULL;
    }
    lookup->children = all;
    all[count] = (snw_json_children){0};
    const snw_json *key = SNW_COPY(arena, snw_json, &container, 1);
    const bool added =
        key && list_children(&all[count], arena, container) &&
        snw_map_add(&lookup->containers, arena, key, sizeof *key, (uint32_t)count) != SINEW_NONE;
    return added ? &all[count] : NULL;
}

static uint32_t find_key(const snw_map *keys, snw_arena *arena, const char *token, size_t size) {
    if (!memchr(token, '~', size)) {
        return snw_map_find(keys, token, size);
    }
    char *key = SNW_NEW(arena, char, size);
    size_t length = 0;
    for (size_t i = 0; key && i < size; i++) {
        char c = token[i];
        if (c == '~') {
            if (++i == size || (token[i] != '0' && token[i] != '1')) {
                return SINEW_NONE;
            }
            c = token[i] == '0' ? '~' : '/';
        }
        key[length++] = c;
    }
    return key ? snw_map_find(keys, key, length) : SINEW_NONE;
}

snw_json snw_json_follow(snw_json_lookup *lookup, snw_arena *arena, snw_json from, const char *pointer,
                         size_t size) {
    const char *end = pointer + size;
    while (pointer < end) {
        const snw_json_children *children =
            *pointer == '/' && snw_json_count(from) ? children_of(lookup, arena, from) : NULL;
        if (!children) {
            return (snw_json){0};
        }
        const char *token = pointer + 1;
        const char *slash = memchr(token, '/', (size_t)(end - token));
        pointer = slash ? slash : end;
        const size_t length = (size_t)(pointer - token);
        const uint32_t slot = snw_json_type_of(from) == SNW_JSON_ARRAY
                                  ? snw_json_token_index(token, length)
                                  : find_key(&children->keys, arena, token, length);
        from = slot < children->count ? children->values[slot] : (snw_json){0};
    }
    return from;
}
