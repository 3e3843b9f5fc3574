/* What measuring needs of an asset: its hierarchy, its rest values, and the points that give each node a
 * size. It is made once and never changes, so threads may share it. */
#ifndef SNW_MEASURE_MODEL_H
#define SNW_MEASURE_MODEL_H

#include "offline/measure/sweep.h"
#include "runtime/base/arena.h"
#include "runtime/math/affine.h"
#include "sinew/asset.h"

/* Less than this in a matrix or a position, relative to its size, is the rounding of another export. */
#define SNW_EXPORT_ROUNDING 1e-5

/* A box around the vertices of one mesh that one node moves: the node that shows the mesh, or a joint. */
typedef struct snw_vertex_box {
    uint32_t node;
    uint32_t mesh_node;     /* It shows the mesh, and has its morph weights. */
    uint32_t joint;         /* In the skin, or SINEW_NONE. */
    const snw_affine *bind; /* From the mesh's space to the node's. NULL: they are the same. */
    snw_vec3 low, high;     /* In the mesh's space. */
    double *morph_lengths;  /* For each weight, the farthest that it moves one of them. NULL: no morphs. */
    const struct snw_vertex_box *next_moved; /* By the same node. */
} snw_vertex_box;

/* A target is what tracks drive: each node, and then each property. A node's values are its translation,
 * rotation, scale and weights, so a sinew_path up to SINEW_PATH_WEIGHTS is an offset among them. */
typedef struct snw_model {
    const sinew_asset *asset;
    const sinew_rig *rig;
    uint32_t node_count, target_count;
    uint32_t *parents;
    uint32_t *order;       /* The nodes, parents first. */
    uint32_t *first_child; /* For each node, and then for the roots. SINEW_NONE ends a list. */
    uint32_t *next_sibling;
    uint32_t *first_value; /* For each target, and then the number of values. */
    snw_animated *rest;
    snw_affine **binds; /* For each skin, its inverse bind matrices. */
    const sinew_mesh_desc *const *stand_ins;
    snw_vertex_box *boxes;
    size_t box_count;
    size_t *first_box; /* For each node, of the mesh that it shows; and then the number of boxes. */
    const snw_vertex_box **moved_boxes; /* For each node, a list of those that it moves. */
} snw_model;

/* `stand_ins` may be NULL, or have an entry for each mesh: NULL, or vertices to use in place of some that
 * could not be read. Any joint may move those. The model lives in the arena, and borrows the rest. */
sinew_status snw_model_init(snw_model *model, snw_arena *arena, const sinew_asset *asset,
                            const sinew_mesh_desc *const *stand_ins, sinew_error *error);

static inline uint32_t snw_track_target(const snw_model *model, const sinew_track *track) {
    return track->path == SINEW_PATH_PROPERTY ? model->node_count + track->index : track->node;
}

static inline uint32_t snw_value_count(const snw_model *model, uint32_t target) {
    return model->first_value[target + 1] - model->first_value[target];
}

/* The values that a track drives: `*count` of them, from the one that is returned. */
uint32_t snw_track_values(const snw_model *model, const sinew_track *track, uint32_t *count);

/* Makes a track drive its part of `values`, which is a copy of the model's `rest`. */
void snw_model_drive(const snw_model *model, const sinew_track *track, snw_animated *values);

/* Puts a target's part of `values` back to rest. */
void snw_model_rest(const snw_model *model, uint32_t target, snw_animated *values);

/* points.c: */
void snw_model_add_boxes(snw_model *model, snw_arena *arena);

/* The mesh and the skin that a node shows, or NULL. */
const sinew_mesh_desc *snw_node_mesh(const snw_model *model, uint32_t node);
const sinew_skin_desc *snw_node_skin(const snw_model *model, uint32_t node);

/* The sum of a vertex's weights on joints that the skin has. At 0, the mesh's node moves it. */
double snw_skinned_weight(const sinew_primitive *primitive, size_t vertex, const sinew_skin_desc *skin);

/* How a morph target moves a vertex at a weight of 1. */
snw_vec3 snw_morph_offset(const sinew_primitive *primitive, uint32_t target, uint32_t vertex);

/* Adds the lengths by which each morph target moves a vertex to `lengths`, where those are the longer. */
void snw_add_morph_lengths(const sinew_primitive *primitive, uint32_t vertex, uint32_t target_count,
                           double *lengths);

void snw_grow_box(snw_vertex_box *box, snw_vec3 point);

/* Only `low` and `high` are filled in. */
snw_vertex_box snw_box_around_mesh(const sinew_mesh_desc *mesh);

/* Whether both were read, and have the same positions in the same order. */
bool snw_have_same_vertices(const sinew_mesh_desc *a, const sinew_mesh_desc *b);

/* The farthest from the origin that a transform puts a corner of a box. */
double snw_farthest_corner(const snw_affine *transform, snw_vec3 low, snw_vec3 high);

static inline snw_vec3 snw_box_corner(snw_vec3 low, snw_vec3 high, int corner) {
    return (snw_vec3){corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y, corner & 4 ? high.z : low.z};
}

#endif
