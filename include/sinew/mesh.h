/* A mesh holds what a pose moves: vertices, their joints and their morph targets. It is immutable, and takes
 * its rig's allocator and SIMD path. */
#ifndef SINEW_MESH_H
#define SINEW_MESH_H

#include "sinew/evaluate.h"

SINEW_BEGIN_DECLS

typedef struct sinew_mesh sinew_mesh;

/* Differences from a primitive's vertices, each 3 floats. An array that is NULL has none. */
typedef struct sinew_morph_target {
    const uint32_t *vertices; /* Those that the differences are for, rising. NULL: every vertex, in order. */
    uint32_t count;           /* Of `vertices`. */
    const float *positions;
    const float *normals;
    const float *tangents;
} sinew_morph_target;

typedef enum sinew_topology {
    SINEW_TRIANGLES = 0,
    SINEW_TRIANGLE_STRIP = 1,
    SINEW_TRIANGLE_FAN = 2,
    SINEW_LINES = 3,
    SINEW_LINE_STRIP = 4,
    SINEW_LINE_LOOP = 5,
    SINEW_POINTS = 6
} sinew_topology;

/* All arrays but `positions` may be NULL. */
typedef struct sinew_primitive {
    uint32_t vertex_count;
    uint32_t influence_count; /* Per vertex; any number. */
    const float *positions;   /* 3 per vertex. */
    const float *normals;     /* 3 */
    const float *tangents;    /* 4; the last is the handedness, and is kept. */
    const uint32_t *joints;   /* `influence_count`: indices in a skin's list of joints. */
    const float *weights; /* `influence_count`. They are scaled to sum to 1, with negative ones left out. */
    const sinew_morph_target *targets; /* The mesh's `target_count`. */

    /* For drawing; sinew only keeps these. */
    const float *texcoords; /* 2 */
    const float *colors;    /* 4, linear. */
    const uint32_t *indices;
    uint32_t index_count;
    sinew_topology topology;
    const uint32_t *material; /* Its index in the file. */
    const float *base_color;  /* 4, linear: the material's. */
} sinew_primitive;

typedef struct sinew_mesh_desc {
    const char *name;
    const sinew_primitive *primitives;
    uint32_t primitive_count;
    uint32_t target_count;
    const char *const *target_names; /* NULL: none has a name. */
    /* Why a file's mesh could not be read. It then has no primitives, and keeps its index. */
    const char *fault;
} sinew_mesh_desc;

/* Makes a mesh.
 * Ownership: copies `desc`; free with sinew_mesh_destroy. Threads: any. Errors:
 * INVALID for a number that is not finite, an index past the vertices, or joints without an
 * `influence_count`. */
SINEW_API sinew_status sinew_mesh_create(const sinew_rig *rig, const sinew_mesh_desc *desc, sinew_mesh **out,
                                         sinew_error *error);

/* Ends a mesh. Ownership: frees it. Threads: none may be using it. Errors: none. */
SINEW_API void sinew_mesh_destroy(sinew_mesh *mesh);

/* The mesh as it is kept: names are "" where there is none, and each vertex's influences are in falling order
 * of weight and sum to 1, or are all 0. `fault` is NULL for a mesh that was read.
 * Ownership: the mesh's. Threads: any. Errors: none. */
SINEW_API const sinew_mesh_desc *sinew_mesh_describe(const sinew_mesh *mesh);

/* The first morph target of that name.
 * Ownership: borrows. Threads: any. Errors: SINEW_NONE if there is none. */
SINEW_API uint32_t sinew_mesh_find_morph_target(const sinew_mesh *mesh, const char *name);

/* What one character's pose does to a mesh. */
typedef struct sinew_deformation {
    /* What evaluating was given. Its palette skins the mesh; if it has no skin, the mesh is not skinned. */
    const sinew_output *output;
    size_t character;     /* Which of its characters. */
    const float *weights; /* One per morph target. NULL: all 0. */
    /* The node's matrix, which moves every vertex that no joint does. Its layout is that of `output->world`,
     * or else `layout`. NULL: none. */
    const float *world;

    /* In place of `output`, for matrices that the host computed itself. */
    const float *palette; /* NULL: the mesh is not skinned. */
    uint32_t joint_count; /* Of `palette`. */
    sinew_matrix_layout layout;
    size_t stride; /* In bytes, from one matrix of `palette` to the next. 0: no gap. */
} sinew_deformation;

/* The host's vertex buffer. Only each vertex's own floats are written, so the three may be interleaved with
 * each other and with anything else. */
typedef struct sinew_attribute {
    float *data;   /* NULL: not wanted. */
    size_t stride; /* In bytes, and a multiple of 4. 0: no gap. */
} sinew_attribute;

typedef struct sinew_vertices {
    sinew_attribute positions;
    sinew_attribute normals; /* Left alone if the primitive has none; likewise the tangents. */
    sinew_attribute tangents;
} sinew_vertices;

/* The bytes of scratch memory that deforming any of its primitives needs.
 * Ownership: borrows. Threads: any. Errors: none. */
SINEW_API size_t sinew_mesh_scratch_size(const sinew_mesh *mesh);

/* Morphs one primitive and then skins it. Normals go by the inverse transpose, and they and tangents come out
 * at unit length; where a matrix flattens one to nothing, it keeps its direction.
 * Ownership: borrows. Threads: one at a time per scratch. Errors: UNSUPPORTED, with the reason, for a mesh
 * that has a fault; ARGUMENT for a palette with fewer joints than the mesh uses, 4x4 matrices that are not
 * affine, a primitive that it lacks, a weight that is not finite, a stride that is too small, or too little
 * scratch memory. */
SINEW_API sinew_status sinew_mesh_deform(const sinew_mesh *mesh, uint32_t primitive,
                                         const sinew_deformation *deformation, const sinew_vertices *out,
                                         sinew_scratch scratch, sinew_error *error);

/* Empty while min is above max. */
typedef struct sinew_box {
    float min[3];
    float max[3];
} sinew_box;

/* A box that holds every vertex of the mesh under that deformation. It visits joints and morph targets, and
 * no vertex.
 * Ownership: borrows. Threads: any. Errors: as sinew_mesh_deform. */
SINEW_API sinew_status sinew_mesh_bounds(const sinew_mesh *mesh, const sinew_deformation *deformation,
                                         sinew_box *out, sinew_error *error);

/* A box that holds every vertex at every time of a clip, between keys too, with the rig at the origin. `node`
 * gives the morph weights and moves what no joint does; it may be SINEW_NONE, and `skin` may be NULL. This
 * searches, so keep the result.
 * Ownership: borrows; allocates for the call. Threads: any. Errors: UNSUPPORTED for a mesh that has a fault;
 * ARGUMENT for a node that the rig lacks, a skin with fewer joints than the mesh uses, or objects of
 * different rigs. */
SINEW_API sinew_status sinew_mesh_clip_bounds(const sinew_mesh *mesh, uint32_t node, const sinew_skin *skin,
                                              const sinew_clip *clip, sinew_box *out, sinew_error *error);

SINEW_END_DECLS

#endif
