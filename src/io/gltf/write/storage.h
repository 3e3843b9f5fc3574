/* Writes a document again as one file, with its buffers and images inside it. Accessors and views keep their
 * indices. The caller makes its own edits between snw_rewrite_layout and snw_rewrite_finish. */
#ifndef SNW_GLTF_WRITE_STORAGE_H
#define SNW_GLTF_WRITE_STORAGE_H

#include "io/gltf/import/load.h"
#include "io/gltf/write/json.h"

typedef struct snw_rewrite {
    snw_loaded *loaded;
    snw_document *document;
    snw_editor editor;
    snw_json *items[SNW_ACCESSORS + 1]; /* The JSON of each buffer, view and accessor. */
    bool *pinned[SNW_ACCESSORS + 1]; /* For views and accessors: something besides a sampler may name it. */
    bool frozen;                     /* Bytes must stay where they are in their buffers. */
    bool *retired;                   /* Set by the caller, for each accessor whose data it replaces. */
    bool *emptied;                   /* For each view: it held only retired data, and is to be used again. */
    uint32_t home;                   /* The buffer that takes new data, or SINEW_NONE for a new one. */
    uint32_t home_index;             /* Its index in the result. */
    uint32_t view_count;
    snw_text binary; /* The home buffer's bytes. */
    snw_text new_views;
    snw_text scratch;
} snw_rewrite;

/* `rewrite` is freed whatever the outcome. Fails if a buffer cannot be read. */
sinew_status snw_rewrite_init(snw_rewrite *rewrite, snw_loaded *loaded, sinew_error *error);
void snw_rewrite_free(snw_rewrite *rewrite);

/* Places the old bytes, less those that only retired accessors used. False if the arena failed. */
bool snw_rewrite_layout(snw_rewrite *rewrite);

/* Stores bytes and gives their view: `wanted` if that is emptied, and otherwise a new one. */
uint32_t snw_rewrite_store(snw_rewrite *rewrite, snw_bytes bytes, uint32_t wanted);

sinew_status snw_rewrite_finish(snw_rewrite *rewrite, bool glb, const sinew_writer *writer,
                                sinew_error *error);

/* write_layout.c: fills in `pinned` and `frozen`. */
void snw_rewrite_find_pins(snw_rewrite *rewrite);

/* The items of an array, for use by index. NULL if the arena failed. */
snw_json *snw_list_items(snw_arena *arena, snw_json array);

/* Makes `scratch` an edit's text, and empties it. */
void snw_rewrite_edit(snw_rewrite *rewrite, snw_json container, const char *key);

/* The same with a buffer's bytes as its data: URI. */
void snw_rewrite_embed(snw_rewrite *rewrite, snw_json buffer, snw_bytes bytes);

#endif
