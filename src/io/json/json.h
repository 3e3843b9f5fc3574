/* Reading JSON. Values are small handles into a tree that keeps the text's order and its repeated keys.
 * Every function accepts a value of any type, or an absent one, so lookups chain without checks. */
#ifndef SNW_JSON_JSON_H
#define SNW_JSON_JSON_H

#include "io/json/parser.h"
#include "runtime/base/arena.h"

#include <string.h>

typedef struct snw_json { /* {0} is absent. */
    const snw_json_node *node;
} snw_json;

/* UTF-8 that ends in NUL, and may hold one too. */
typedef struct snw_json_string {
    const char *bytes;
    size_t size;
} snw_json_string;

/* Steps through an array or an object. `key` and `value` are set by each step. */
typedef struct snw_json_cursor {
    snw_json_string key;
    snw_json value;
    const snw_json_node *next;
    const snw_json_node *end;
} snw_json_cursor;

/* The tree lives in the arena, and does not refer to the text. `depth` is that of sinew_limits. A syntax
 * error's message gives its line and column. */
sinew_status snw_json_parse(snw_arena *arena, const char *text, size_t size, uint64_t depth, snw_json *root,
                            sinew_error *error);

/* The last member of that name. It visits every member. */
snw_json snw_json_get(snw_json object, const char *key);

/* The first value, or object, after `previous` (absent: from the start) at any depth of `container`, itself
 * included. */
snw_json snw_json_next_value(snw_json container, snw_json previous);
snw_json snw_json_next_object(snw_json container, snw_json previous);

/* The string as a name, with C0 80 for U+0000. It may be the tree's own bytes. NULL if the arena failed. */
const char *snw_json_name(snw_arena *arena, snw_json_string text);

/* "a string", "an array" and so on. */
const char *snw_json_type_name(snw_json_type type);

static inline bool snw_json_exists(snw_json value) {
    return value.node != NULL;
}

static inline snw_json_type snw_json_type_of(snw_json value) {
    return value.node ? (snw_json_type)value.node->type : SNW_JSON_ABSENT;
}

static inline bool snw_json_is_true(snw_json value) {
    return snw_json_type_of(value) == SNW_JSON_BOOL && value.node->as.whole;
}

/* Whether it is written as plain digits and fits in 64 bits. If so, `*out` is its exact value. */
static inline bool snw_json_unsigned(snw_json value, uint64_t *out) {
    if (!value.node || value.node->form != SNW_JSON_UNSIGNED) {
        return false;
    }
    *out = value.node->as.whole;
    return true;
}

/* 0 for other types. */
static inline double snw_json_number(snw_json value) {
    if (snw_json_type_of(value) != SNW_JSON_NUMBER) {
        return 0;
    }
    if (value.node->form == SNW_JSON_REAL) {
        return value.node->as.real;
    }
    return value.node->form == SNW_JSON_UNSIGNED ? (double)value.node->as.whole
                                                 : (double)value.node->as.negative;
}

/* "" for other types. */
static inline snw_json_string snw_json_text(snw_json value) {
    const snw_json_node *node = value.node;
    return snw_json_type_of(value) == SNW_JSON_STRING
               ? (snw_json_string){(const char *)node + node->as.string.distance, node->as.string.size}
               : (snw_json_string){"", 0};
}

static inline bool snw_json_equals(snw_json_string string, const char *text) {
    return string.size == strlen(text) && memcmp(string.bytes, text, string.size) == 0;
}

/* The number of items or members; 0 for other types. */
static inline size_t snw_json_count(snw_json container) {
    return snw_json_type_of(container) >= SNW_JSON_ARRAY ? container.node->as.container.count : 0;
}

/* The node after a value that exists, and after all that it holds. */
static inline const snw_json_node *snw_json_after(snw_json value) {
    return value.node + 1 + (value.node->type >= SNW_JSON_ARRAY ? value.node->as.container.descendants : 0);
}

static inline snw_json_cursor snw_json_enter(snw_json container, snw_json_type type) {
    snw_json_cursor cursor = {.key = {"", 0}};
    if (container.node && container.node->type == type) {
        cursor.next = container.node + 1;
        cursor.end = snw_json_after(container);
    }
    return cursor;
}

/* for (snw_json_cursor item = snw_json_items(array); snw_json_next_item(&item);) */
static inline snw_json_cursor snw_json_items(snw_json array) {
    return snw_json_enter(array, SNW_JSON_ARRAY);
}

static inline bool snw_json_next_item(snw_json_cursor *cursor) {
    if (cursor->next == cursor->end) {
        return false;
    }
    cursor->value.node = cursor->next;
    cursor->next = snw_json_after(cursor->value);
    return true;
}

static inline snw_json_cursor snw_json_members(snw_json object) {
    return snw_json_enter(object, SNW_JSON_OBJECT);
}

static inline bool snw_json_next_member(snw_json_cursor *cursor) {
    const snw_json_node *node = cursor->next;
    if (!node || !snw_json_next_item(cursor)) {
        return false;
    }
    cursor->key = (snw_json_string){(const char *)node + node->key_distance, node->key_size};
    return true;
}

#endif
