#include "runtime/clip/chain.h"

#include "runtime/clip/track.h"

void snw_chain_sample(const snw_chain *chain, size_t link, sinew_path path, double seconds, double value[4]) {
    const snw_chain_link *at = &chain->links[link];
    const snw_location location =
        snw_track_location(chain->rig, &(sinew_track){.path = path, .node = at->node});
    if (at->tracks[path]) {
        snw_track_sample(at->tracks[path], location.type, seconds, 0, location.width, value);
    }
    for (size_t c = 0; !at->tracks[path] && c < location.width; c++) {
        value[c] = chain->rig->rest[location.offset + c * location.stride];
    }
}

static snw_affine local_matrix(const snw_chain *chain, size_t link, double seconds) {
    double parts[3][4] = {{0}};
    for (sinew_path path = SINEW_PATH_TRANSLATION; path <= SINEW_PATH_SCALE; path++) {
        snw_chain_sample(chain, link, path, seconds, parts[path]);
    }
    return snw_node_matrix(chain->rig, chain->links[link].node, parts[0], parts[1], parts[2]);
}

snw_affine snw_chain_matrix(const snw_chain *chain, double seconds, snw_affine *parent) {
    snw_affine matrix = chain->above;
    for (size_t i = chain->length; i-- > 0;) {
        const snw_affine local = local_matrix(chain, i, seconds);
        *parent = matrix;
        matrix = snw_affine_product(parent, &local);
    }
    return matrix;
}

bool snw_chain_build(snw_chain *chain, const sinew_rig *rig, const sinew_clip_desc *source, uint32_t node,
                     snw_arena *arena) {
    uint32_t depth = 0;
    for (uint32_t at = node; at != SINEW_NONE; at = rig->nodes[at].parent) {
        depth++;
    }
    *chain = (snw_chain){rig, SNW_NEW(arena, snw_chain_link, depth), 0, SNW_AFFINE_IDENTITY};
    if (!chain->links) {
        return false;
    }
    snw_map link_of = {0};
    for (uint32_t i = 0; i < depth; i++, node = rig->nodes[node].parent) {
        chain->links[i].node = node;
        snw_map_add(&link_of, arena, &chain->links[i].node, sizeof node, i);
    }
    for (const sinew_track *track = source->tracks; track < source->tracks + source->track_count; track++) {
        const uint32_t link =
            track->path <= SINEW_PATH_SCALE ? snw_map_find(&link_of, &track->node, sizeof node) : SINEW_NONE;
        if (link != SINEW_NONE) {
            chain->links[link].tracks[track->path] = track;
            chain->length = link < chain->length ? chain->length : (size_t)link + 1;
        }
    }
    for (size_t i = depth; i-- > chain->length;) {
        const snw_affine local = local_matrix(chain, i, 0);
        chain->above = snw_affine_product(&chain->above, &local);
    }
    return arena->status == SINEW_OK;
}
