/* JSON that can be built and changed in any order, and is then given to an emitter.
 *
 * A path is a relative JSON pointer that needs no escapes, such as "nodes/3/name", in which "-" is a new item
 * of an array. What it passes through comes into being: an array before digits or "-", with empty objects for
 * the items that it skips, and otherwise an object. Once the arena has failed, branches are NULL, which every
 * function accepts. */
#ifndef SNW_GLTF_WRITE_TREE_H
#define SNW_GLTF_WRITE_TREE_H

#include "io/json/json.h"
#include "io/text/emit.h"

#define SNW_TREE_MAX_PATH 256

typedef struct snw_branch {
    snw_arena *arena;
    struct snw_branch *parent, **children;
    size_t count, capacity;
    const char *key;
    const char *text;   /* Of a string, or the spelling of any other scalar. */
    snw_json_type type; /* SNW_JSON_ABSENT once it is removed. */
} snw_branch;

/* An empty object. */
snw_branch *snw_tree_make(snw_arena *arena);

/* The branch at a path, which is made if need be; or NULL if there is none. */
snw_branch *snw_tree_at(snw_branch *from, const char *format, ...) SNW_PRINTF(2);
snw_branch *snw_tree_find(snw_branch *from, const char *format, ...) SNW_PRINTF(2);

/* A new member, for a key that the caller knows the object lacks. Unlike a path, it searches nothing. */
snw_branch *snw_tree_add(snw_branch *object, const char *key);

static inline uint32_t snw_tree_count(const snw_branch *array) {
    return array ? (uint32_t)array->count : 0;
}

/* Each replaces what is at the path; "" is `from` itself. Strings are copied. */
snw_branch *snw_tree_array(snw_branch *from, const char *path); /* An empty one. */
void snw_tree_integer(snw_branch *from, const char *path, uint64_t value);
void snw_tree_double(snw_branch *from, const char *path, double value);
void snw_tree_float(snw_branch *from, const char *path, float value);
void snw_tree_floats(snw_branch *from, const char *path, const float *values, size_t count);
void snw_tree_bool(snw_branch *from, const char *path, bool value);
void snw_tree_string(snw_branch *from, const char *path, const char *value);

/* A copy of parsed JSON, with its order, its repeated keys and its exact values. It borrows the strings. */
snw_branch *snw_tree_copy(snw_branch *from, const char *path, snw_json value);

/* An array's later items keep their paths, and move up only when it is written. */
void snw_tree_remove(snw_branch *from, const char *path);

/* False if it is nested more deeply than an emitter can be. */
bool snw_tree_emit(const snw_branch *root, snw_emitter *json);

#endif
