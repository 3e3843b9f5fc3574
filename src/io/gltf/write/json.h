/* Writes parsed JSON again with some edits. All else keeps its order and its exact value.
 *
 * An edit's value is JSON text. If the arena fails, edits are lost: check it before trusting the result. */
#ifndef SNW_GLTF_WRITE_JSON_H
#define SNW_GLTF_WRITE_JSON_H

#include "io/json/json.h"
#include "io/text/text.h"
#include "runtime/base/arena.h"

typedef struct snw_editor {
    snw_arena *arena;
    snw_json root;
    struct snw_edit **edits; /* For each word of the tree, the last edit of the value that starts there. */
} snw_editor;

/* False if the arena failed. */
bool snw_editor_init(snw_editor *editor, snw_arena *arena, snw_json root);

/* Sets an object's member, once for each key, or removes it for a NULL `text`. With a NULL `key`, it adds an
 * item to an array. `key` needs no escapes and is kept, and `text` is copied. */
void snw_edit(snw_editor *editor, snw_json container, const char *key, const char *text);
void snw_edit_number(snw_editor *editor, snw_json object, const char *key, uint64_t number);

/* Leaves an item out of its array. */
void snw_edit_drop(snw_editor *editor, snw_json item);

/* Writes any value of the tree. The outermost `indented_levels` containers have a line for each member. */
void snw_write_json(const snw_editor *editor, snw_json value, size_t indented_levels, snw_text *out);

#endif
