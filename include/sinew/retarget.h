/* Plays one character's clips on another, whatever their names, axes, rest poses and sizes. Link with
 * sinew-gltf. docs/authoring.md has the rules and the format of a map. */
#ifndef SINEW_RETARGET_H
#define SINEW_RETARGET_H

#include "sinew/asset.h"

SINEW_BEGIN_DECLS

/* A sinew_bone's name in VRM, such as "leftUpperArm".
 * Ownership: static. Threads: any. Errors: NULL past the last. */
SINEW_API const char *sinew_bone_name(uint32_t bone);

/* Finds the bones from what a VRM file declares, or else from the joints' names and the skeleton's shape.
 * `allocator` may be NULL.
 * Ownership: borrows; allocates for the call. Threads: any. Errors: INVALID, with what is missing or in
 * doubt, for a rig that is no humanoid; `out` then has the bones that were found. */
SINEW_API sinew_status sinew_asset_find_humanoid(const sinew_asset *asset, const sinew_allocator *allocator,
                                                 sinew_humanoid *out, sinew_error *error);

/* Start from {0}. */
typedef struct sinew_asset_retarget_options {
    const char *map; /* The text of a map file, which corrects the bones or pairs joints. May be NULL. */
    size_t map_size;
    bool plant_feet; /* Bends the legs so that a foot on the ground neither slides nor sinks. */
    /* Told of each joint of either rig that has no partner, and of each other node of the source whose
     * motion in the clip is left out. May be NULL. */
    void (*unpaired)(void *user, const sinew_asset *asset, uint32_t node);
    void *user;
    const sinew_allocator *allocator; /* For the call. NULL: the C heap. */
} sinew_asset_retarget_options;

/* Makes a clip for `target` that moves it as `clip` moves `source`. `options` may be NULL.
 * Ownership: borrows; free `*out` with sinew_clip_destroy. Threads: any. Errors: INVALID, with the pointer
 * "/source" or "/target", for a rig that is no humanoid, or that rests in a pose and has no bind pose;
 * ARGUMENT for a faulty map, or a clip that is not the source's; UNSUPPORTED for a mirrored skeleton. */
SINEW_API sinew_status sinew_asset_retarget(const sinew_asset *source, const sinew_clip *clip,
                                            const sinew_asset *target,
                                            const sinew_asset_retarget_options *options, sinew_clip **out,
                                            sinew_error *error);

/* Writes a map file to start from: the bones that were found, and null for what is missing. As it is, it
 * lifts a refusal only between two rigs that are no humanoids and share a skeleton. `allocator` may be NULL.
 * Ownership: borrows. Threads: any. Errors: IO if the writer fails. */
SINEW_API sinew_status sinew_retarget_write_map(const sinew_asset *source, const sinew_asset *target,
                                                const sinew_allocator *allocator, sinew_writer writer,
                                                sinew_error *error);

SINEW_END_DECLS

#endif
