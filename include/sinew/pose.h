/* A pose holds one character's local transforms, morph weights and properties. Only its creation
 * allocates. */
#ifndef SINEW_POSE_H
#define SINEW_POSE_H

#include "sinew/rig.h"

SINEW_BEGIN_DECLS

typedef struct sinew_pose sinew_pose;

/* Relative to the parent: the matrix is translation * rotation * scale. */
typedef struct sinew_transform {
    float translation[3];
    float rotation[4];
    float scale[3];
} sinew_transform;

/* The kinds of value that a pose holds. */
typedef enum sinew_path {
    SINEW_PATH_TRANSLATION = 0,
    SINEW_PATH_ROTATION = 1,
    SINEW_PATH_SCALE = 2,
    SINEW_PATH_WEIGHTS = 3,    /* All of a node's morph weights. */
    SINEW_PATH_ONE_WEIGHT = 4, /* The node's morph weight number `index`. */
    SINEW_PATH_PROPERTY = 5    /* The rig's property number `index`; `node` is not read. */
} sinew_path;

/* One animated value of a rig. */
typedef struct sinew_channel {
    uint64_t target;  /* The target id of its node; 0 for a property of no node. */
    const char *name; /* "translation", "rotation", "scale", "weights", or the property's path. */
    sinew_path path;
    uint32_t node;  /* Or SINEW_NONE. */
    uint32_t index; /* Of the property, or of the one weight. */
    uint32_t width;
} sinew_channel;

/* Makes a pose at rest.
 * Ownership: free with sinew_pose_destroy. Threads: any. Errors: the usual. */
SINEW_API sinew_status sinew_pose_create(const sinew_rig *rig, sinew_pose **out, sinew_error *error);

/* Ends a pose. Ownership: frees it. Threads: none may be using it. Errors: none. */
SINEW_API void sinew_pose_destroy(sinew_pose *pose);

/* Puts everything back at rest. Ownership: borrows. Threads: one at a time per pose. Errors: none. */
SINEW_API void sinew_pose_reset(sinew_pose *pose);

/* Gives `pose` the values of `source`.
 * Ownership: borrows. Threads: one at a time per `pose`. Errors: ARGUMENT for poses of different rigs. */
SINEW_API sinew_status sinew_pose_copy(sinew_pose *pose, const sinew_pose *source, sinew_error *error);

/* Sets `pose` to a mix of two, from all `from` at 0 to all `to` at 1, as a graph's blend does. Any of the
 * three may be the same pose. Ownership: borrows. Threads: one at a time per `pose`. Errors: ARGUMENT for
 * poses of different rigs, or a weight outside that range. */
SINEW_API sinew_status sinew_pose_blend(sinew_pose *pose, const sinew_pose *from, const sinew_pose *to,
                                        float weight, sinew_error *error);

/* Adds to `pose` the difference of `additive` from `reference`, times `weight`, as a graph's add node does. A
 * NULL `reference` is the rest pose. Ownership: borrows. Threads: one at a time per `pose`. Errors: ARGUMENT
 * for poses of different rigs, or a weight that is negative or not finite. */
SINEW_API sinew_status sinew_pose_add(sinew_pose *pose, const sinew_pose *additive,
                                      const sinew_pose *reference, float weight, sinew_error *error);

/* Reads every node's local transform. `count` is the length of `out`.
 * Ownership: borrows. Threads: any. Errors: ARGUMENT unless `count` is the rig's number of nodes. */
SINEW_API sinew_status sinew_pose_get_transforms(const sinew_pose *pose, sinew_transform *out, uint32_t count,
                                                 sinew_error *error);

/* Sets every node's local transform, and normalises the rotations.
 * Ownership: borrows. Threads: one at a time per pose. Errors: as above, or for a number that is not finite.
 */
SINEW_API sinew_status sinew_pose_set_transforms(sinew_pose *pose, const sinew_transform *transforms,
                                                 uint32_t count, sinew_error *error);

/* Gives every node's matrix in model space: 16 floats each, column-major. For crowds, see sinew/evaluate.h.
 * Ownership: borrows. Threads: any. Errors: ARGUMENT unless `count` is the rig's number of nodes. */
SINEW_API sinew_status sinew_pose_to_model(const sinew_pose *pose, float *matrices, uint32_t count,
                                           sinew_error *error);

/* Sets the local transforms that give those matrices, as from a ragdoll. A local transform has no shear, so
 * any is lost; a node whose parent's matrix is singular stays as it is. Ownership: borrows. Threads: one at a
 * time per pose. Errors: as above, or for a number that is not finite. */
SINEW_API sinew_status sinew_pose_from_model(sinew_pose *pose, const float *matrices, uint32_t count,
                                             sinew_error *error);

/* Reads a node's local transform.
 * Ownership: borrows. Threads: any. Errors: ARGUMENT for a node that the rig lacks. */
SINEW_API sinew_status sinew_pose_get_transform(const sinew_pose *pose, uint32_t node, sinew_transform *out,
                                                sinew_error *error);

/* Sets a node's local transform, and normalises its rotation.
 * Ownership: borrows. Threads: one at a time per pose. Errors: ARGUMENT for a node that the rig lacks, or a
 * number that is not finite. */
SINEW_API sinew_status sinew_pose_set_transform(sinew_pose *pose, uint32_t node,
                                                const sinew_transform *transform, sinew_error *error);

/* Reads the node's `weight_count` morph weights.
 * Ownership: borrows. Threads: any. Errors: ARGUMENT for a node that the rig lacks. */
SINEW_API sinew_status sinew_pose_get_weights(const sinew_pose *pose, uint32_t node, float *weights,
                                              sinew_error *error);

/* Sets the node's `weight_count` morph weights.
 * Ownership: borrows. Threads: one at a time per pose. Errors: ARGUMENT for a node that the rig lacks, or a
 * number that is not finite. */
SINEW_API sinew_status sinew_pose_set_weights(sinew_pose *pose, uint32_t node, const float *weights,
                                              sinew_error *error);

/* Reads a property's `width` floats.
 * Ownership: borrows. Threads: any. Errors: ARGUMENT for a property that the rig lacks. */
SINEW_API sinew_status sinew_pose_get_property(const sinew_pose *pose, uint32_t property, float *value,
                                               sinew_error *error);

/* Sets a property's `width` floats, and normalises a rotation.
 * Ownership: borrows. Threads: one at a time per pose. Errors: ARGUMENT for a property that the rig lacks, or
 * a number that is not finite. */
SINEW_API sinew_status sinew_pose_set_property(sinew_pose *pose, uint32_t property, const float *value,
                                               sinew_error *error);

/* Reads the `width` floats of a channel that a graph or a binding lists.
 * Ownership: borrows. Threads: any. Errors: ARGUMENT for a channel that the pose's rig lacks. */
SINEW_API sinew_status sinew_pose_get_channel(const sinew_pose *pose, const sinew_channel *channel,
                                              float *value, sinew_error *error);

SINEW_END_DECLS

#endif
