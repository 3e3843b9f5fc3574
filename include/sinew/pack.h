/* A pack is an asset and its graphs in one checked block of bytes, which the runtime opens with no JSON
 * parser. It loses nothing of what it is given, and every later version opens it. docs/packs.md has the
 * format. */
#ifndef SINEW_PACK_H
#define SINEW_PACK_H

#include "sinew/asset.h"

SINEW_BEGIN_DECLS

/* The first 8 bytes of every pack. */
#define SINEW_PACK_MAGIC "\x89SINEW\r\n"

typedef struct sinew_named_graph {
    const char *name; /* Unique in its pack. */
    const sinew_graph *graph;
} sinew_named_graph;

typedef struct sinew_clip_replacement {
    const sinew_clip *clip, *with;
} sinew_clip_replacement;

typedef struct sinew_pack_contents {
    const uint32_t *animations; /* Those to keep, in their new order. NULL: all. */
    uint32_t animation_count;
    bool skip_images;
    const sinew_named_graph *graphs; /* Of the asset's rig. Each brings the clips that it plays. */
    uint32_t graph_count;
    bool skip_meshes;
    /* Clips to write in place of an animation's or a graph's, such as those from sinew/compress.h. */
    const sinew_clip_replacement *replacements;
    uint32_t replacement_count;
} sinew_pack_contents;

/* Writes a pack. `contents` may be NULL, for all of the asset, with any graphs that it has. The same input
 * gives the same bytes. Ownership: borrows; allocates for the call. Threads: any. Errors: ARGUMENT for an
 * animation that the asset lacks, a graph or a replacement of another rig, or a repeated name; IO if the
 * writer fails. */
SINEW_API sinew_status sinew_pack_save(const sinew_asset *asset, const sinew_pack_contents *contents,
                                       sinew_writer writer, sinew_error *error);

typedef struct sinew_pack_options {
    const sinew_allocator *allocator; /* Copied. NULL: the C heap. */
    sinew_simd simd;
    /* Compressed clips read their keys from `data`, which may be a read-only mapping. It must start on a
     * multiple of 4 bytes, and stay unchanged while any of the pack's clips is in use. */
    bool in_place;
    bool skip_meshes;    /* The asset has none, which is quicker where only the clips are wanted. */
    sinew_limits limits; /* All but `depth` apply. */
    bool reproducible;   /* As in sinew_rig_desc. */
} sinew_pack_options;

/* Opens a pack. `options` may be NULL, and `data` may have any alignment.
 * Ownership: `data` is kept only with `in_place`; free with sinew_asset_destroy. Threads: any. Errors:
 * INVALID for a pack that is cut short or damaged; UNSUPPORTED for one that needs a newer version, or for
 * bytes that are no pack; LIMIT past a limit. */
SINEW_API sinew_status sinew_pack_load(const void *data, size_t size, const sinew_pack_options *options,
                                       sinew_asset **out, sinew_error *error);

/* The number of graphs that came in the asset's pack. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint32_t sinew_asset_graph_count(const sinew_asset *asset);

/* One of those graphs, with its name. Ownership: the asset's. Threads: any. Errors: NULL past the last. */
SINEW_API const sinew_named_graph *sinew_asset_graph(const sinew_asset *asset, uint32_t graph);

/* The graph of that name. Ownership: borrows. Threads: any. Errors: SINEW_NONE if there is none. */
SINEW_API uint32_t sinew_asset_find_graph(const sinew_asset *asset, const char *name);

SINEW_END_DECLS

#endif
