/* A mesh, and its vertices arranged for the kernel: in order, in blocks of SNW_VERTEX_BLOCK, a lane each. */
#ifndef SNW_DEFORM_MESH_H
#define SNW_DEFORM_MESH_H

#include "runtime/rig/rig.h"
#include "sinew/mesh.h"

#include <float.h>

#define SNW_VERTEX_BLOCK 16

/* Before a call, matrices are copied ("staged") into scratch memory, each as 3x4 rows with the last row
 * twice, which fills one cache line and puts that row in both halves of a vector of eight. The node's matrix
 * comes first, and then the joints'. */
#define SNW_STAGED_FLOATS 16

/* Only the blocks that a morph target changes. Each has a row of x, y and z for each of its `attributes`. */
typedef struct snw_morph {
    const uint32_t *blocks;
    const float *rows;
    uint32_t block_count;
    uint32_t attributes; /* Bit 0 for positions, 1 for normals, 2 for tangents. */
} snw_morph;

/* The rows of a block. It ends after the last attribute that the primitive has. */
enum {
    SNW_POSITION_ROW = 0,
    SNW_NORMAL_ROW = 3,
    SNW_TANGENT_ROW = 6,
    SNW_MOST_VERTEX_ROWS = 10
};

typedef struct snw_vertex_blocks {
    const float *rows;
    /* Each vertex of a block has as many influences as the one with most; the spare ones have no weight. */
    const uint32_t *influence_counts; /* By block. NULL if no vertex has a joint. */
    /* By vertex and influence: the offset of a staged matrix, in floats. Its high 16 bits are kept apart, and
     * are NULL unless the skin has thousands of joints. */
    const uint16_t *offsets, *high_offsets;
    const float *weights; /* Likewise. These and `offsets` are padded, so that four may be read anywhere. */
    /* By vertex, its first weight. `weights` are relative to it: the first matrix then needs no product, and
     * directions never need it at all. */
    const float *heaviest;
    const snw_morph *morphs;
    uint32_t rows_per_block;
    uint32_t vertex_count, target_count;
    uint32_t joint_count; /* One more than the highest with a weight. */
} snw_vertex_blocks;

struct sinew_mesh {
    snw_arena arena;
    const sinew_rig *rig;
    sinew_mesh_desc desc;
    snw_vertex_blocks *primitives;
    uint32_t joint_count;

    /* Of the vertices before morphing, and of each target's differences with 0 among them. */
    sinew_box unweighted;
    sinew_box *joint_boxes;
    sinew_box *target_boxes;
};

/* `primitive` is the mesh's own copy. False if the arena failed. */
bool snw_vertex_blocks_build(const sinew_primitive *primitive, uint32_t target_count, snw_arena *arena,
                             snw_vertex_blocks *out);

/* False if the arena failed. */
bool snw_mesh_measure(sinew_mesh *mesh);

#define SNW_EMPTY_BOX ((sinew_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

void snw_box_include(sinew_box *box, const float point[3]);

/* How far morphing can move a vertex along each axis. */
typedef struct snw_morph_range {
    double low[3], high[3];
} snw_morph_range;

/* Adds a target, by the box of its differences, at any weight from `least` to `most`. */
void snw_morph_range_add(snw_morph_range *range, const sinew_box *box, double least, double most);

static inline uint32_t snw_target_vertex(const sinew_morph_target *target, uint32_t entry) {
    return target->vertices ? target->vertices[entry] : entry;
}

static inline uint32_t snw_target_size(const sinew_morph_target *target, uint32_t vertex_count) {
    return target->vertices ? target->count : vertex_count;
}

/* Whether any of that entry's differences is not 0. */
bool snw_target_moves(const sinew_morph_target *target, size_t entry);

/* Checks that the calls on a mesh share. */
sinew_status snw_mesh_check_available(const sinew_mesh *mesh, sinew_error *error);
sinew_status snw_mesh_check_primitive(const sinew_mesh *mesh, uint32_t primitive, sinew_error *error);
sinew_status snw_mesh_check_joint_count(const sinew_mesh *mesh, uint32_t joint_count, sinew_error *error);

/* A deformation after checking, whichever way it gave its palette. */
typedef struct snw_deformation {
    const float *weights, *world, *palette;
    sinew_matrix_layout world_layout, layout;
    size_t stride; /* In floats. */
} snw_deformation;

sinew_status snw_deformation_resolve(const sinew_mesh *mesh, const sinew_deformation *deformation,
                                     snw_deformation *out, sinew_error *error);

/* The 3x4 rows of a joint's matrix; for SINEW_NONE, or with no palette, of the node's. */
void snw_deformation_rows(const snw_deformation *deformation, uint32_t joint, float rows[12]);

/* A morph target that has a weight, and how far through its blocks the kernel is. */
typedef struct snw_active_morph {
    snw_morph left;
    float weight;
} snw_active_morph;

/* A determinant under this fraction of the product of its rows' lengths is only rounding. */
#define SNW_FLAT 2e-6F

typedef struct snw_deform_job {
    const snw_vertex_blocks *blocks;
    const float *staged;
    snw_active_morph *morphs;
    size_t morph_count;
    bool is_skinned;
    bool has_flat_matrix;

    sinew_attribute outputs[3]; /* Strides are in floats. */
} snw_deform_job;

typedef void snw_deform_kernel(const snw_deform_job *job);
SNW_DECLARE_WIDE_KERNEL(snw_deform_kernel, snw_deform);

#endif
