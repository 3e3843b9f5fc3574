/* Writes a document again as one file, with its buffers and images inside it. The caller sets `retired`, and
 * makes its own changes between snw_rewrite_layout and snw_rewrite_finish. Until then, accessors and views
 * have the document's indices. */
#ifndef SNW_GLTF_WRITE_STORAGE_H
#define SNW_GLTF_WRITE_STORAGE_H

#include "io/gltf/import/load.h"
#include "io/gltf/write/draft.h"

typedef struct snw_rewrite {
    snw_draft draft; /* Its JSON starts as a copy of the document's. */
    snw_loaded *loaded;
    snw_document *document;
    /* For views and accessors: how often something besides a sampler, or a view's own accessors, may name it.
     */
    uint32_t *pins[SNW_ACCESSORS + 1];
    bool *fixed[SNW_ACCESSORS + 1]; /* Extras or an extension may name it, so it keeps its index. */
    bool *indivisible;              /* For each view: it stays or goes whole. */
    bool frozen;                    /* Bytes must stay where they are in their buffers. */
    bool *retired;                  /* For each accessor: its data is not wanted, and it may be used again. */
    bool *emptied;                  /* For each view: the same. */
} snw_rewrite;

/* Fails if a buffer cannot be read. The caller frees the draft's `binary` whatever the outcome. */
sinew_status snw_rewrite_init(snw_rewrite *rewrite, snw_loaded *loaded, sinew_error *error);

/* What is still retired or emptied leaves its list. */
sinew_status snw_rewrite_finish(snw_rewrite *rewrite, bool glb, const sinew_writer *writer,
                                sinew_error *error);

/* A GLB's whole chunks that are neither JSON nor binary, each padded. Only a GLB is written with them. */
snw_bytes snw_unknown_chunks(snw_document *document);

/* layout.c: fills in `pins`, `fixed`, `indivisible` and `frozen`. */
void snw_rewrite_find_pins(snw_rewrite *rewrite);

/* Pins the accessors of a sampler that stays. */
void snw_rewrite_pin_keys(const snw_rewrite *rewrite, const snw_sampler *sampler);

/* Places the old bytes, less those that only retired accessors used. False if the arena failed. */
bool snw_rewrite_layout(snw_rewrite *rewrite);

/* renumber.c, for snw_rewrite_finish. */
void snw_rewrite_renumber(snw_rewrite *rewrite);

#endif
