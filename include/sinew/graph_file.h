/* Blend graphs as files: JSON in and out, and Graphviz. Link with sinew-gltf. docs/graphs.md has the
 * format. */
#ifndef SINEW_GRAPH_FILE_H
#define SINEW_GRAPH_FILE_H

#include "sinew/gltf.h"
#include "sinew/player.h"

SINEW_BEGIN_DECLS

/* Makes a graph of the asset's rig and clips from JSON. A node's `file` is relative to `folder`, and is
 * refused if that is NULL. It is read from the disk, with its buffers, and lies inside `folder`, the asset's
 * folder or the options' `root`. `options`, which may be NULL, apply to the text and to those files, and
 * their `warn` is also told of tracks that find no target. A refusal points into the graph.
 * Ownership: `json` is not kept; free `*out` with sinew_graph_destroy. Threads: any.
 * Errors: INVALID for a fault in the graph; LIMIT; ARGUMENT; OUT_OF_MEMORY; for a `file`, those of
 * sinew_gltf_load_file. */
SINEW_API sinew_status sinew_graph_load(const sinew_asset *asset, const void *json, size_t size,
                                        const char *folder, const sinew_load_options *options,
                                        sinew_graph **out, sinew_error *error);

/* The same from a regular file, with `file` relative to its folder.
 * Ownership: free `*out` with sinew_graph_destroy. Threads: any. Errors: those of
 * sinew_graph_load, and IO for a file that cannot be read. */
SINEW_API sinew_status sinew_graph_load_file(const sinew_asset *asset, const char *path,
                                             const sinew_load_options *options, sinew_graph **out,
                                             sinew_error *error);

/* Writes JSON that loads, against `asset`, as the same graph. Nothing is written until all of it is ready.
 * Ownership: borrows; works in the C heap. Threads: any. Errors: ARGUMENT for an asset of another rig, a clip
 * that is not the asset's and has no `file`, or an event whose target is no node of the rig; IO if the writer
 * fails; OUT_OF_MEMORY. */
SINEW_API sinew_status sinew_graph_save(const sinew_graph *graph, const sinew_asset *asset,
                                        sinew_writer writer, sinew_error *error);

/* Writes the graph for Graphviz, with the weights that `player`, one of its own, has now. NULL: a new one's.
 * Ownership: borrows; works in the C heap. Threads: any, while nothing changes the player. Errors: ARGUMENT;
 * IO if the writer fails; OUT_OF_MEMORY. */
SINEW_API sinew_status sinew_graph_write_dot(const sinew_graph *graph, const sinew_player *player,
                                             sinew_writer writer, sinew_error *error);

SINEW_END_DECLS

#endif
