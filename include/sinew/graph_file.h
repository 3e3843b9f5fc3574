/* Blend graphs as files: JSON in and out, and Graphviz. Link with sinew-gltf. docs/graph-files.md has the
 * format. */
#ifndef SINEW_GRAPH_FILE_H
#define SINEW_GRAPH_FILE_H

#include "sinew/gltf.h"
#include "sinew/player.h"

SINEW_BEGIN_DECLS

/* Makes a graph of the asset's rig and clips; destroy it, with sinew_graph_destroy, before the asset. A
 * `file` is read from the disk, relative to `folder`, and is refused if that is NULL. `options`, which may be
 * NULL, apply to those files, and their `warn` is also told of the tracks that find no target. A refusal has
 * its JSON pointer into the graph. */
SINEW_API sinew_status sinew_graph_load(const sinew_asset *asset, const void *json, size_t size,
                                        const char *folder, const sinew_load_options *options,
                                        sinew_graph **out, sinew_error *error);

/* The same, with `file` relative to the graph's own folder. */
SINEW_API sinew_status sinew_graph_load_file(const sinew_asset *asset, const char *path,
                                             const sinew_load_options *options, sinew_graph **out,
                                             sinew_error *error);

/* Writes JSON that loads as the same graph. SINEW_ERROR_ARGUMENT, with nothing written, for a clip that is
 * not the asset's and has no `file`, or an event whose target is no node of the rig. */
SINEW_API sinew_status sinew_graph_save(const sinew_graph *graph, const sinew_asset *asset,
                                        sinew_writer writer, sinew_error *error);

/* Writes the graph for Graphviz, with the weights that one of its players has now. NULL: a new player's. */
SINEW_API sinew_status sinew_graph_write_dot(const sinew_graph *graph, const sinew_player *player,
                                             sinew_writer writer, sinew_error *error);

SINEW_END_DECLS

#endif
