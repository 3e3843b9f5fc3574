/* Short ways to make and deform a mesh, random meshes, and the specification's formulas for them. */
#ifndef TESTS_RUNTIME_DEFORM_FIXTURE_H
#define TESTS_RUNTIME_DEFORM_FIXTURE_H

#include "runtime/fixture.h"

#define INDICES(...) ((const uint32_t[]){__VA_ARGS__})

enum {
    MOST_VERTICES = 200,
    MOST_INFLUENCES = 12,
    MOST_JOINTS = 300,
    MOST_TARGETS = 4
};

/* One vertex of an interleaved buffer. */
typedef struct vertex {
    float position[3], gap, normal[3], tangent[4], last_gap;
} vertex;

sinew_mesh *make_mesh(const sinew_rig *rig, const sinew_primitive *primitive, uint32_t target_count);
sinew_skin *make_skin(const sinew_rig *rig, const uint32_t *joints, uint32_t count,
                      const float *inverse_binds);

/* Each deforms the first primitive, with misaligned scratch memory whose every byte is 0xFF. */
void deform_into(const sinew_mesh *mesh, const sinew_deformation *deformation, const sinew_vertices *out);
void deform(const sinew_mesh *mesh, const sinew_deformation *deformation, vertex *out);

/* What a clip does to a mesh on a node. It lasts until the next call. `skin` may be NULL. */
sinew_deformation deformation_at(const sinew_clip *clip, double seconds, uint32_t node,
                                 const sinew_skin *skin);

bool box_holds(const sinew_box *box, const float point[3]);

/* A primitive with the arrays that it points to. */
typedef struct mesh_draft {
    sinew_primitive primitive;
    uint32_t target_count;
    float positions[3 * MOST_VERTICES], normals[3 * MOST_VERTICES], tangents[4 * MOST_VERTICES];
    uint32_t joints[MOST_INFLUENCES * MOST_VERTICES];
    float weights[MOST_INFLUENCES * MOST_VERTICES];
    sinew_morph_target targets[MOST_TARGETS];
    uint32_t moved[MOST_TARGETS][MOST_VERTICES];
    float differences[MOST_TARGETS][3][3 * MOST_VERTICES];
} mesh_draft;

void random_mesh(generator *random, uint32_t vertex_count, uint32_t joint_count, mesh_draft *out);

/* A vertex's position, normal and tangent, in double precision. The deformation has no stride. */
void reference_deform(const mesh_draft *mesh, const sinew_deformation *deformation, size_t v,
                      double out[3][3]);

#endif
