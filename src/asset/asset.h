#ifndef SNW_ASSET_ASSET_H
#define SNW_ASSET_ASSET_H

#include "base/arena.h"
#include "sinew/pack.h"

/* What only a pack gives an asset: graphs, and the clips of theirs that are not among its animations. */
typedef struct snw_asset_graphs {
    sinew_named_graph *graphs;
    sinew_clip **clips;
    uint32_t graph_count, clip_count;
} snw_asset_graphs;

struct sinew_asset {
    snw_arena arena;
    sinew_asset_desc parts;
    snw_asset_graphs extra;
};

/* Destroys the objects, and not the arrays that list them. */
void snw_asset_destroy_parts(const sinew_asset_desc *parts, const snw_asset_graphs *extra);

#endif
