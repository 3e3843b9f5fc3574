/* One node's matrix in the scene as a clip plays, in double precision from source tracks. */
#ifndef SNW_CLIP_CHAIN_H
#define SNW_CLIP_CHAIN_H

#include "runtime/pose/pose.h"

/* The node or one of its ancestors, and the clip's tracks for it, by path. */
typedef struct snw_chain_link {
    uint32_t node;
    const sinew_track *tracks[3];
} snw_chain_link;

typedef struct snw_chain {
    const sinew_rig *rig;
    snw_chain_link *links; /* From the node up to the highest ancestor that the clip drives. */
    size_t length;         /* 0 if it drives none of them. */
    snw_affine above;      /* Everything higher. */
} snw_chain;

/* The tracks are kept. False if the arena failed. */
bool snw_chain_build(snw_chain *chain, const sinew_rig *rig, const sinew_clip_desc *source, uint32_t node,
                     snw_arena *arena);

/* A translation, a rotation or a scale of one link. */
void snw_chain_sample(const snw_chain *chain, size_t link, sinew_path path, double seconds, double value[4]);

/* The node's matrix. `parent` gets its parent's, unless the chain is empty. */
snw_affine snw_chain_matrix(const snw_chain *chain, double seconds, snw_affine *parent);

#endif
