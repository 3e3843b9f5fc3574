#ifndef SNW_ASSET_ASSET_H
#define SNW_ASSET_ASSET_H

#include "runtime/base/map.h"
#include "sinew/pack.h"

/* What only a pack gives an asset: graphs, and the clips of theirs that are not among its animations. */
typedef struct snw_asset_graphs {
    sinew_named_graph *graphs;
    sinew_clip **clips;
    uint32_t graph_count, clip_count;
} snw_asset_graphs;

/* Stands before the host's allocator while a pack opens, since a few bytes can describe a large object. The
 * asset's objects keep it as their allocator, so it is freed after them. */
typedef struct snw_budget {
    sinew_allocator host;
    uint64_t left;
    bool is_lifted, is_exceeded;
} snw_budget;

struct sinew_asset {
    snw_arena arena;
    sinew_asset_desc parts;
    snw_map animation_names;
    snw_asset_graphs extra;
    snw_budget *budget; /* NULL unless it came from a pack. */
};

/* Destroys the objects, and not the arrays that list them. */
void snw_asset_destroy_parts(const sinew_asset_desc *parts, const snw_asset_graphs *extra);

#endif
