/* An asset is one model, checked and immutable: its rig, animations, skins and meshes, and what each node
 * shows. It comes from a glTF file (sinew/gltf.h), from a pack (sinew/pack.h) or from code. */
#ifndef SINEW_ASSET_H
#define SINEW_ASSET_H

#include "sinew/graph.h"
#include "sinew/humanoid.h"
#include "sinew/material.h"
#include "sinew/mesh.h"
#include "sinew/skin.h"

SINEW_BEGIN_DECLS

typedef struct sinew_asset sinew_asset;

/* A file's animation keeps its place even when it cannot be played, so that indices match the file's. */
typedef struct sinew_animation {
    const char *name;
    sinew_clip *clip;          /* NULL if it is unavailable. */
    const char *fault;         /* Why it is unavailable. */
    const char *fault_pointer; /* Where in the file, as a JSON pointer. */
} sinew_animation;

/* What a node shows. */
typedef struct sinew_attachment {
    uint32_t mesh;     /* Or SINEW_NONE. */
    uint32_t skin;     /* Or SINEW_NONE. */
    bool hidden;       /* At rest, by KHR_node_visibility. It hides the node's descendants too. */
    bool out_of_scene; /* The file has scenes, and the default one does not reach the node. */
    bool aims;         /* It has a camera or a light. */
} sinew_attachment;

typedef struct sinew_asset_desc {
    sinew_rig *rig;
    const sinew_animation *animations;
    uint32_t animation_count;
    sinew_skin *const *skins;
    uint32_t skin_count;
    const sinew_attachment *attachments; /* One per node. NULL: no node shows anything. */
    sinew_mesh *const *meshes;
    uint32_t mesh_count;             /* 0 leaves them out, though attachments may still number them. */
    const char *folder;              /* Of the model's file, where a graph file may find clips. NULL: none. */
    const sinew_material *materials; /* By a primitive's `material`. */
    uint32_t material_count;
    const sinew_image *images;
    uint32_t image_count;
    const sinew_avatar *avatar; /* NULL: the model declares no humanoid. */
} sinew_asset_desc;

/* Gathers parts into an asset.
 * Ownership: on success it takes the rig, the clips, the skins and the meshes, and copies the rest; free with
 * sinew_asset_destroy. Threads: any. Errors: ARGUMENT for a part of another rig, or an attachment that does
 * not fit. */
SINEW_API sinew_status sinew_asset_create(const sinew_asset_desc *desc, sinew_asset **out,
                                          sinew_error *error);

/* Ends an asset. Ownership: gives up it and its parts. Threads: any. Errors: none. */
SINEW_API void sinew_asset_destroy(sinew_asset *asset);

/* Its nodes and properties. Ownership: the asset's. Threads: any. Errors: none. */
SINEW_API const sinew_rig *sinew_asset_rig(const sinew_asset *asset);

/* The `folder` of its description, or "". Ownership: the asset's. Threads: any. Errors: none. */
SINEW_API const char *sinew_asset_folder(const sinew_asset *asset);

/* The `avatar` of its description. Ownership: the asset's. Threads: any. Errors: NULL if it has none. */
SINEW_API const sinew_avatar *sinew_asset_avatar(const sinew_asset *asset);

/* The number of animations, available or not. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint32_t sinew_asset_animation_count(const sinew_asset *asset);

/* An animation, whose strings are never NULL.
 * Ownership: the asset's. Threads: any. Errors: NULL past the last. */
SINEW_API const sinew_animation *sinew_asset_animation(const sinew_asset *asset, uint32_t animation);

/* The first animation of that name. Ownership: borrows. Threads: any. Errors: SINEW_NONE if there is none. */
SINEW_API uint32_t sinew_asset_find_animation(const sinew_asset *asset, const char *name);

/* The clip of an animation.
 * Ownership: the asset's. Threads: any. Errors: ARGUMENT if there is no such animation; INVALID, with the
 * reason, if it is unavailable. */
SINEW_API sinew_status sinew_asset_clip(const sinew_asset *asset, uint32_t animation, const sinew_clip **out,
                                        sinew_error *error);

/* The number of skins. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint32_t sinew_asset_skin_count(const sinew_asset *asset);

/* A skin. Ownership: the asset's. Threads: any. Errors: NULL past the last. */
SINEW_API const sinew_skin *sinew_asset_skin(const sinew_asset *asset, uint32_t skin);

/* The number of meshes. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint32_t sinew_asset_mesh_count(const sinew_asset *asset);

/* A mesh. Ownership: the asset's. Threads: any. Errors: NULL past the last. */
SINEW_API const sinew_mesh *sinew_asset_mesh(const sinew_asset *asset, uint32_t mesh);

/* The material of one of its meshes' primitives. Where the asset has none for it, as in a pack from before
 * materials, this is SINEW_DEFAULT_MATERIAL with the primitive's `base_color`.
 * Ownership: the name is the asset's. Threads: any. Errors: none. */
SINEW_API sinew_material sinew_asset_material(const sinew_asset *asset, const sinew_primitive *primitive);

/* The number of images. Of a file's, only those of base colours are kept, each once.
 * Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint32_t sinew_asset_image_count(const sinew_asset *asset);

/* An image. Ownership: the asset's. Threads: any. Errors: NULL past the last. */
SINEW_API const sinew_image *sinew_asset_image(const sinew_asset *asset, uint32_t image);

/* What a node shows. Ownership: the asset's. Threads: any. Errors: NULL past the last node. */
SINEW_API const sinew_attachment *sinew_asset_attachment(const sinew_asset *asset, uint32_t node);

/* One flag for each node: whether KHR_node_visibility shows both it and all its ancestors in that pose.
 * Ownership: borrows. Threads: any. Errors: ARGUMENT for a pose of another rig. */
SINEW_API sinew_status sinew_asset_visibility(const sinew_asset *asset, const sinew_pose *pose, bool *visible,
                                              sinew_error *error);

/* Makes a graph that blends all of the asset's available animations, for a player to fade between. The first
 * plays, and the others are stopped. Each has a node of its own name, or of "#" and its index where that name
 * is empty, repeated or starts with "#". The root is "#". `root_motion` may be NULL.
 * Ownership: free with sinew_graph_destroy. Threads: any. Errors: INVALID if no
 * animation is available; otherwise as sinew_graph_create. */
SINEW_API sinew_status sinew_graph_create_from_asset(const sinew_asset *asset,
                                                     const sinew_root_motion *root_motion, sinew_graph **out,
                                                     sinew_error *error);

SINEW_END_DECLS

#endif
