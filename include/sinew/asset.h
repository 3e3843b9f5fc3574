/* An asset is one model, checked and immutable: its rig, animations, skins and meshes, and what each node
 * shows. It comes from a glTF file (sinew/gltf.h), from a pack (sinew/pack.h) or from code. */
#ifndef SINEW_ASSET_H
#define SINEW_ASSET_H

#include "sinew/clip.h"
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
    uint64_t reserved[2];
} sinew_animation;

/* What a node shows. */
typedef struct sinew_attachment {
    uint32_t mesh;     /* Or SINEW_NONE. */
    uint32_t skin;     /* Or SINEW_NONE. */
    bool hidden;       /* At rest, by KHR_node_visibility. It hides the node's descendants too. */
    bool out_of_scene; /* The file has scenes, and the default one does not reach the node. */
    bool aims;         /* It has a camera or a light. */
    uint32_t reserved[3];
} sinew_attachment;

typedef struct sinew_asset_desc {
    sinew_rig *rig;
    const sinew_animation *animations;
    uint32_t animation_count;
    sinew_skin *const *skins;
    uint32_t skin_count;
    const sinew_attachment *attachments; /* One per node. NULL: no node shows anything. */
    sinew_mesh *const *meshes;
    uint32_t mesh_count; /* 0 leaves them out, though attachments may still number them. */
    uint64_t reserved[6];
} sinew_asset_desc;

/* Ownership: on success the asset owns the rig, the clips, the skins and the meshes; on failure the caller
 * still does. Everything else is copied. SINEW_ERROR_ARGUMENT if a clip or a skin is of another rig. */
SINEW_API sinew_status sinew_asset_create(const sinew_asset_desc *desc, sinew_asset **out,
                                          sinew_error *error);

/* Destroy whatever was made from the asset's rig first. */
SINEW_API void sinew_asset_destroy(sinew_asset *asset);

SINEW_API const sinew_rig *sinew_asset_rig(const sinew_asset *asset);

SINEW_API uint32_t sinew_asset_animation_count(const sinew_asset *asset);

/* Its strings are never NULL. NULL if there is no such animation. */
SINEW_API const sinew_animation *sinew_asset_animation(const sinew_asset *asset, uint32_t animation);

/* The first animation of that name, or SINEW_NONE. */
SINEW_API uint32_t sinew_asset_find_animation(const sinew_asset *asset, const char *name);

/* The clip of an animation, which the asset owns. SINEW_ERROR_ARGUMENT if there is no such animation, and
 * SINEW_ERROR_INVALID, with the reason, if it is unavailable. */
SINEW_API sinew_status sinew_asset_clip(const sinew_asset *asset, uint32_t animation, const sinew_clip **out,
                                        sinew_error *error);

SINEW_API uint32_t sinew_asset_skin_count(const sinew_asset *asset);

/* NULL if there is no such skin. */
SINEW_API const sinew_skin *sinew_asset_skin(const sinew_asset *asset, uint32_t skin);

SINEW_API uint32_t sinew_asset_mesh_count(const sinew_asset *asset);

/* NULL if there is no such mesh. */
SINEW_API const sinew_mesh *sinew_asset_mesh(const sinew_asset *asset, uint32_t mesh);

/* NULL if there is no such node. */
SINEW_API const sinew_attachment *sinew_asset_attachment(const sinew_asset *asset, uint32_t node);

/* One flag for each node: whether KHR_node_visibility shows both it and all its ancestors in that pose. It
 * takes linear time, and never allocates. SINEW_ERROR_ARGUMENT for a pose of another rig. */
SINEW_API sinew_status sinew_asset_visibility(const sinew_asset *asset, const sinew_pose *pose, bool *visible,
                                              sinew_error *error);

SINEW_END_DECLS

#endif
