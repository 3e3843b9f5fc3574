/* A rig is everything that can be animated in one model: a hierarchy of nodes with their rest transforms
 * and morph weights, and any other properties. It is immutable. Poses, clips and skins belong to one rig,
 * and take its allocator and SIMD path. */
#ifndef SINEW_RIG_H
#define SINEW_RIG_H

#include "sinew/color.h"

SINEW_BEGIN_DECLS

typedef struct sinew_rig sinew_rig;

/* A node, in any order relative to its parent. A NULL array means glTF's default.
 *
 * Write a rig with `parent_name`, and leave `parent` out everywhere: a node that names no parent is then a
 * root, so a forgotten field cannot hang it under node 0. `parent` is for importers, whose names may repeat;
 * if one node sets it, it is read for all, and 0 is node 0. A finished rig gives every node's `parent`. */
typedef struct sinew_node {
    const char *name;
    uint32_t parent;          /* An index, or SINEW_NONE for a root. */
    uint32_t weight_count;    /* The number of morph targets. */
    const float *translation; /* 3 */
    const float *rotation;    /* 4; need not be of unit length. */
    const float *scale;       /* 3 */
    const float
        *matrix; /* 16, column-major. In place of the three above; if they say otherwise, it is an error. */
    const float *weights;    /* weight_count */
    uint32_t activity;       /* For speed only: nodes are stored from the highest to the lowest, so give
                                those that turn in most clips the highest, and those no skin needs 0. */
    const char *parent_name; /* NULL for a root. */
} sinew_node;

/* How a property's values are mixed. */
typedef enum sinew_value_type {
    SINEW_VALUE_FLOAT = 0,    /* By component. */
    SINEW_VALUE_ROTATION = 1, /* A quaternion; its width is 4. */
    SINEW_VALUE_BOOL = 2      /* 0 or 1, and never in between; its width is 1. */
} sinew_value_type;

/* An animated value that is not a node's transform or morph weights. */
typedef struct sinew_property {
    const char *path; /* From glTF, the JSON pointer: "/materials/0/emissiveFactor". */
    uint32_t node;    /* The node that it belongs to, or SINEW_NONE. */
    sinew_value_type type;
    uint32_t width;                /* The number of floats in one value. */
    sinew_color_space color_space; /* In which keys and poses hold it, if it is a colour. */
    const float *rest;             /* NULL: zeros, or no rotation. */
} sinew_property;

typedef struct sinew_rig_desc {
    const sinew_node *nodes;
    uint32_t node_count;
    const sinew_property *properties;
    uint32_t property_count;
    sinew_simd simd;
    const sinew_allocator *allocator; /* Copied. NULL: the C heap. */
    /* Poses and matrices have the same bits on every SIMD path and platform, at some cost in speed. */
    bool reproducible;
} sinew_rig_desc;

/* Makes a rig.
 * Ownership: copies `desc`; free with sinew_rig_destroy. Threads: any. Errors: INVALID if the nodes are not
 * trees, or a value is not finite; LIMIT for a pose of over 2^28 numbers (2^24 with 32-bit pointers);
 * UNSUPPORTED for the SIMD path. */
SINEW_API sinew_status sinew_rig_create(const sinew_rig_desc *desc, sinew_rig **out, sinew_error *error);

/* Ends a rig. Ownership: gives it up. Threads: any. Errors: none. */
SINEW_API void sinew_rig_destroy(sinew_rig *rig);

/* The number of nodes. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint32_t sinew_rig_node_count(const sinew_rig *rig);

/* The node as it was given, with "" for no name. The rest values with every default filled in are those of a
 * new pose.
 * Ownership: the rig's. Threads: any. Errors: NULL past the last. */
SINEW_API const sinew_node *sinew_rig_node(const sinew_rig *rig, uint32_t node);

/* The first node of that name. Ownership: borrows. Threads: any. Errors: SINEW_NONE if there is none. */
SINEW_API uint32_t sinew_rig_find_node(const sinew_rig *rig, const char *name);

/* The number of properties. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint32_t sinew_rig_property_count(const sinew_rig *rig);

/* The property as it was given. Ownership: the rig's. Threads: any. Errors: NULL past the last. */
SINEW_API const sinew_property *sinew_rig_property(const sinew_rig *rig, uint32_t property);

/* The first property with that path on `node`; for SINEW_NONE, on any node or on none.
 * Ownership: borrows. Threads: any. Errors: SINEW_NONE if there is none. */
SINEW_API uint32_t sinew_rig_find_property(const sinew_rig *rig, uint32_t node, const char *path);

SINEW_END_DECLS

#endif
