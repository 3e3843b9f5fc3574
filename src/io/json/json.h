/* Reading JSON. Values are small handles into a tree that keeps the text's order and its repeated keys.
 * Every function accepts a value of any type, or an absent one, so lookups chain without checks. */
#ifndef SNW_JSON_JSON_H
#define SNW_JSON_JSON_H

#include "io/json/parser.h"
#include "runtime/base/arena.h"

#include <string.h>

/* With this many readable bytes after a text, parsing does not copy it. */
#define SNW_JSON_PADDING 64

typedef enum snw_json_type {
    SNW_JSON_ABSENT,
    SNW_JSON_NULL,
    SNW_JSON_BOOL,
    SNW_JSON_NUMBER,
    SNW_JSON_STRING,
    SNW_JSON_ARRAY,
    SNW_JSON_OBJECT
} snw_json_type;

typedef struct snw_json { /* {0} is absent. */
    const snw_json_tree *tree;
    const uint64_t *word;
} snw_json;

/* UTF-8 that ends in NUL, and may hold one too. */
typedef struct snw_json_string {
    const char *bytes;
    size_t size;
} snw_json_string;

/* A place in an array or an object. `key` and `value` are set by each step. */
typedef struct snw_json_cursor {
    snw_json_string key;
    snw_json value;
    const uint64_t *next;
    const uint64_t *end;
} snw_json_cursor;

/* `spare` bytes after the text can be read, and `depth` is that of sinew_limits. A syntax error's message
 * gives its line and column. The tree does not refer to the text, and must not move while its values are in
 * use. */
sinew_status snw_json_parse(const char *text, size_t size, size_t spare, uint64_t depth, snw_json_tree *tree,
                            sinew_error *error);

/* The most memory that parsing the text uses, none of which comes from the host's allocator. */
uint64_t snw_json_cost(const char *text, size_t size);

/* How much of that the tree of a text of `size` bytes can still hold. */
uint64_t snw_json_kept(const snw_json_tree *tree, size_t size);

/* Accepts a zeroed tree. */
void snw_json_free(snw_json_tree *tree);

/* The number of items or members; 0 for other types. */
size_t snw_json_count(snw_json container);

/* The last member of that name. It visits every member. */
snw_json snw_json_get(snw_json object, const char *key);

/* The first object after `previous` (absent: from the start) at any depth of `container`, itself included. */
snw_json snw_json_next_object(snw_json container, snw_json previous);

/* The string as a name, with C0 80 for U+0000. It may be the tree's own bytes. NULL if the arena failed. */
const char *snw_json_name(snw_arena *arena, snw_json_string text);

/* "a string", "an array" and so on. */
const char *snw_json_type_name(snw_json_type type);

static inline snw_json snw_json_root(const snw_json_tree *tree) {
    return (snw_json){tree, tree->tape ? tree->tape + 1 : NULL};
}

static inline char snw_json_tag(snw_json value) {
    return (char)(value.word ? *value.word >> 56 : 0);
}

static inline snw_json_type snw_json_type_of(snw_json value) {
    switch (snw_json_tag(value)) {
    case '{':
        return SNW_JSON_OBJECT;
    case '[':
        return SNW_JSON_ARRAY;
    case '"':
        return SNW_JSON_STRING;
    case 'l':
    case 'u':
    case 'd':
        return SNW_JSON_NUMBER;
    case 't':
    case 'f':
        return SNW_JSON_BOOL;
    case 'n':
        return SNW_JSON_NULL;
    default:
        return SNW_JSON_ABSENT;
    }
}

static inline bool snw_json_exists(snw_json value) {
    return value.word != NULL;
}

static inline bool snw_json_is_true(snw_json value) {
    return snw_json_tag(value) == 't';
}

/* 0 for other types. */
static inline double snw_json_number(snw_json value) {
    double number = 0;
    if (!value.word) {
        return number;
    }
    const char tag = snw_json_tag(value);
    if (tag == 'l') {
        number = (double)(int64_t)value.word[1];
    } else if (tag == 'u') {
        number = (double)value.word[1];
    } else if (tag == 'd') {
        memcpy(&number, value.word + 1, sizeof number);
    }
    return number;
}

/* "" for other types. */
static inline snw_json_string snw_json_text(snw_json value) {
    if (!value.word || snw_json_tag(value) != '"') {
        return (snw_json_string){"", 0};
    }
    const uint8_t *stored = value.tree->strings + (*value.word & (UINT64_MAX >> 8));
    uint32_t size;
    memcpy(&size, stored, sizeof size);
    return (snw_json_string){(const char *)stored + sizeof size, size};
}

static inline bool snw_json_equals(snw_json_string string, const char *text) {
    return string.size == strlen(text) && memcmp(string.bytes, text, string.size) == 0;
}

/* The word after a value that exists. */
static inline const uint64_t *snw_json_after(snw_json value) {
    const char tag = (char)(*value.word >> 56);
    if (tag == '{' || tag == '[') {
        return value.tree->tape + (uint32_t)*value.word;
    }
    return value.word + (tag == 'l' || tag == 'u' || tag == 'd' ? 2 : 1);
}

static inline snw_json_cursor snw_json_enter(snw_json container, char tag) {
    snw_json_cursor cursor = {.key = {"", 0}, .value = {container.tree, NULL}};
    if (container.word && snw_json_tag(container) == tag) {
        cursor.next = container.word + 1;
        cursor.end = snw_json_after(container) - 1;
    }
    return cursor;
}

/* for (snw_json_cursor item = snw_json_items(array); snw_json_next_item(&item);) */
static inline snw_json_cursor snw_json_items(snw_json array) {
    return snw_json_enter(array, '[');
}

static inline bool snw_json_next_item(snw_json_cursor *cursor) {
    if (cursor->next == cursor->end) {
        return false;
    }
    cursor->value.word = cursor->next;
    cursor->next = snw_json_after(cursor->value);
    return true;
}

static inline snw_json_cursor snw_json_members(snw_json object) {
    return snw_json_enter(object, '{');
}

static inline bool snw_json_next_member(snw_json_cursor *cursor) {
    if (cursor->next == cursor->end) {
        return false;
    }
    cursor->key = snw_json_text((snw_json){cursor->value.tree, cursor->next++});
    return snw_json_next_item(cursor);
}

#endif
