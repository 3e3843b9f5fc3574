/* A rig and its clips on their way to a file. */
#ifndef SNW_GLTF_WRITE_SAVE_H
#define SNW_GLTF_WRITE_SAVE_H

#include "io/gltf/write/draft.h"

typedef struct snw_saver {
    snw_arena arena;
    const sinew_rig *rig;
    const sinew_asset *asset; /* Or NULL. */
    sinew_pose *rest;
    snw_draft draft;
    snw_map timelines;     /* From key times to their accessor. */
    const char **pointers; /* One for each of the rig's properties. */
} snw_saver;

/* This needs `asset`, and comes before the nodes. */
sinew_status snw_save_meshes(snw_saver *saver, sinew_error *error);

/* Gives a node's JSON its mesh, skin and weights. */
void snw_save_attachment(snw_saver *saver, uint32_t node, snw_branch *json);

/* In this order, after the nodes. */
void snw_save_properties(snw_saver *saver);
sinew_status snw_save_clip(snw_saver *saver, const sinew_clip *clip, uint32_t index, sinew_error *error);

#endif
