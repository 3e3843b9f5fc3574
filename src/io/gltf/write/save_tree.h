/* JSON that is built by pointer, in any order. Whatever a pointer passes through comes into being: an array
 * before a token of digits, with empty objects for the items that it skips, and otherwise an object. Tokens
 * need no escapes. If the arena fails, values are lost: check it before trusting the result. */
#ifndef SNW_GLTF_WRITE_SAVE_TREE_H
#define SNW_GLTF_WRITE_SAVE_TREE_H

#include "io/text/text.h"
#include "runtime/base/map.h"

typedef struct snw_branch {
    struct snw_branch *parent, *first, *last, *next;
    const char *pointer;
    const char *text; /* Of a leaf. */
    uint32_t count;
    bool is_array;
} snw_branch;

typedef struct snw_tree { /* Start from {.arena = ...}. It must then stay where it is. */
    snw_arena *arena;
    snw_branch root;
    snw_map indices; /* From a pointer into `branches`. */
    snw_branch **branches;
    size_t capacity;
} snw_tree;

#define SNW_TREE_MAX_POINTER 256

/* Sets the value at a pointer to a copy of the JSON `text`, unless it has one. NULL makes an object. */
void snw_tree_put(snw_tree *tree, const char *text, const char *format, ...) SNW_PRINTF(3);

/* NULL if there is nothing at that pointer. */
const snw_branch *snw_tree_find(const snw_tree *tree, const char *format, ...) SNW_PRINTF(2);

/* The outermost `indented_levels` containers have a line for each member. */
void snw_tree_write(const snw_tree *tree, size_t indented_levels, snw_text *out);

#endif
