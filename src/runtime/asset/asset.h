#ifndef SNW_ASSET_ASSET_H
#define SNW_ASSET_ASSET_H

#include "runtime/base/map.h"
#include "sinew/pack.h"

struct sinew_asset {
    snw_arena arena;
    sinew_asset_desc parts;
    snw_map animation_names;
    sinew_named_graph *graphs; /* Only a pack has them. */
    uint32_t graph_count;
};

/* As sinew_asset_create, but the caller keeps its own references to the parts. */
sinew_status snw_asset_share_parts(const sinew_asset_desc *desc, sinew_asset **out, sinew_error *error);

sinew_status snw_check_materials(const sinew_asset_desc *desc, sinew_error *error);

/* Replaces the materials and images in `parts` with copies in the asset's arena, which may fail. */
void snw_copy_materials(sinew_asset *asset);

#endif
