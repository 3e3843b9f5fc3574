#include "runtime/deform_fixture.h"

#include "runtime/random_model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

sinew_mesh *make_mesh(const sinew_rig *rig, const sinew_primitive *primitive, uint32_t target_count) {
    const sinew_mesh_desc desc = {
        .primitives = primitive, .primitive_count = 1, .target_count = target_count};
    sinew_mesh *mesh = NULL;
    CHECK_OK(sinew_mesh_create(rig, &desc, &mesh, &last_error));
    return mesh;
}

sinew_skin *make_skin(const sinew_rig *rig, const uint32_t *joints, uint32_t count,
                      const float *inverse_binds) {
    const sinew_skin_desc desc = {.joints = joints, .joint_count = count, .inverse_binds = inverse_binds};
    sinew_skin *skin = NULL;
    CHECK_OK(sinew_skin_create(rig, &desc, &skin, &last_error));
    return skin;
}

void deform_into(const sinew_mesh *mesh, const sinew_deformation *deformation, const sinew_vertices *out) {
    const size_t size = sinew_mesh_scratch_size(mesh);
    unsigned char *memory = memset(make_memory(size + 1, 1), 0xFF, size + 1);
    CHECK_OK(sinew_mesh_deform(mesh, 0, deformation, out, (sinew_scratch){memory + 1, size}, &last_error));
    free(memory);
}

void deform(const sinew_mesh *mesh, const sinew_deformation *deformation, vertex *out) {
    deform_into(mesh, deformation,
                &(sinew_vertices){.positions = {out->position, sizeof *out},
                                  .normals = {out->normal, sizeof *out},
                                  .tangents = {out->tangent, sizeof *out}});
}

sinew_deformation deformation_at(const sinew_clip *clip, double seconds, uint32_t node,
                                 const sinew_skin *skin) {
    static float world[16 * MOST_JOINTS];
    static float palette[16 * MOST_JOINTS];
    static float weights[MOST_WIDTH];
    const sinew_rig *rig = sinew_clip_rig(clip);
    sinew_pose *pose = make_pose(rig);
    const sinew_output output = {
        .poses = &pose, .world = {.data = world}, .skin = skin, .palette = {.data = skin ? palette : NULL}};
    const sinew_scratch scratch = {make_memory(sinew_rig_scratch_size(rig), 1), sinew_rig_scratch_size(rig)};
    CHECK_OK(sinew_evaluate_clips(&(sinew_clip_time){clip, seconds}, 0, 1, &output, scratch, &last_error));
    memset(weights, 0, sizeof weights);
    CHECK_OK(sinew_pose_get_weights(pose, node, weights, &last_error));
    free(scratch.memory);
    sinew_pose_destroy(pose);
    return (sinew_deformation){.weights = weights,
                               .palette = output.palette.data,
                               .joint_count = skin ? sinew_skin_describe(skin)->joint_count : 0,
                               .world = world + 16 * (size_t)node};
}

bool box_holds(const sinew_box *box, const float point[3]) {
    bool holds = true;
    for (int c = 0; c < 3; c++) {
        holds &= box->min[c] <= point[c] && point[c] <= box->max[c];
    }
    return holds;
}

static const float *fill(generator *random, float *values, size_t count, float size) {
    for (size_t i = 0; i < count; i++) {
        values[i] = random_between(random, -size, size);
    }
    return values;
}

/* Far enough from zero that no morph target here cancels one. */
static const float *fill_directions(generator *random, float *values, size_t count, size_t width) {
    fill(random, values, count * width, 1);
    for (size_t v = 0; v < count; v++) {
        values[v * width + random_below(random, 3)] = v % 2 ? 1 : -1;
    }
    return values;
}

static void random_target(generator *random, mesh_draft *mesh, size_t t) {
    sinew_morph_target *target = &mesh->targets[t];
    const uint32_t one_in = 1 + random_below(random, 30);
    *target = (sinew_morph_target){.vertices = random_below(random, 2) ? mesh->moved[t] : NULL};
    for (uint32_t v = 0; target->vertices && v < mesh->primitive.vertex_count; v++) {
        mesh->moved[t][target->count] = v;
        target->count += random_below(random, one_in) == 0;
    }
    const float **arrays[] = {&target->positions, &target->normals, &target->tangents};
    for (size_t a = 0; a < 3; a++) {
        if (random_below(random, 3)) {
            *arrays[a] =
                fill(random, mesh->differences[t][a], 3 * (size_t)mesh->primitive.vertex_count, a ? 0.1F : 1);
        }
    }
}

void random_mesh(generator *random, uint32_t vertex_count, uint32_t joint_count, mesh_draft *out) {
    sinew_primitive *primitive = &out->primitive;
    *primitive =
        (sinew_primitive){.vertex_count = vertex_count, .weights = out->weights, .targets = out->targets};
    primitive->influence_count = random_below(random, MOST_INFLUENCES + 1);
    primitive->joints = primitive->influence_count ? out->joints : NULL;
    primitive->positions = fill(random, out->positions, 3 * (size_t)vertex_count, 1);
    primitive->normals =
        random_below(random, 4) ? fill_directions(random, out->normals, vertex_count, 3) : NULL;
    primitive->tangents =
        random_below(random, 2) ? fill_directions(random, out->tangents, vertex_count, 4) : NULL;
    const uint32_t unused_in_8 = random_below(random, 7);
    for (size_t i = 0; i < (size_t)vertex_count * primitive->influence_count; i++) {
        out->joints[i] = random_below(random, joint_count);
        out->weights[i] = random_below(random, 8) < unused_in_8 ? 0 : random_between(random, -0.05F, 1);
    }
    out->target_count = random_below(random, MOST_TARGETS + 1);
    for (size_t t = 0; t < out->target_count; t++) {
        random_target(random, out, t);
    }
}

static void add_matrix(double sum[3][4], const float *numbers, sinew_matrix_layout layout, double weight) {
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 4; c++) {
            const int at = layout == SINEW_MATRIX_3X4_ROWS ? 4 * r + c : 4 * c + r;
            sum[r][c] += weight * (numbers ? numbers[at] : (float)(r == c));
        }
    }
}

static void blend_matrices(const sinew_primitive *primitive, const sinew_deformation *by, size_t v,
                           double m[3][4]) {
    const size_t floats = by->layout == SINEW_MATRIX_3X4_ROWS ? 12 : 16;
    double total = 0;
    for (size_t i = v * primitive->influence_count; i < (v + 1) * primitive->influence_count; i++) {
        if (by->palette && primitive->weights[i] > 0) {
            add_matrix(m, by->palette + floats * primitive->joints[i], by->layout, primitive->weights[i]);
            total += primitive->weights[i];
        }
    }
    if (total == 0) {
        add_matrix(m, by->world, by->layout, 1);
    }
    for (int i = 0; total > 0 && i < 12; i++) {
        m[i / 4][i % 4] /= total;
    }
}

static void morph_vertex(const mesh_draft *mesh, const float *weights, size_t v, double out[3][3]) {
    for (size_t c = 0; c < 3; c++) {
        out[0][c] = mesh->positions[3 * v + c];
        out[1][c] = mesh->normals[3 * v + c];
        out[2][c] = mesh->tangents[4 * v + c];
    }
    for (size_t t = 0; weights && t < mesh->target_count; t++) {
        const sinew_morph_target *target = &mesh->targets[t];
        const float *arrays[] = {target->positions, target->normals, target->tangents};
        size_t entry = target->vertices ? 0 : v;
        while (target->vertices && entry < target->count && target->vertices[entry] != v) {
            entry++;
        }
        for (size_t i = 0; i < 9 && (!target->vertices || entry < target->count); i++) {
            out[i / 3][i % 3] += arrays[i / 3] ? (double)weights[t] * arrays[i / 3][3 * entry + i % 3] : 0;
        }
    }
}

void reference_deform(const mesh_draft *mesh, const sinew_deformation *deformation, size_t v,
                      double out[3][3]) {
    double m[3][4] = {{0}};
    double in[3][3];
    blend_matrices(&mesh->primitive, deformation, v, m);
    morph_vertex(mesh, deformation->weights, v, in);
    double determinant = 0;
    for (int r = 0; r < 3; r++) {
        out[0][r] = m[r][3];
        out[1][r] = out[2][r] = 0;
        for (int c = 0; c < 3; c++) {
            const double cofactor = m[(r + 1) % 3][(c + 1) % 3] * m[(r + 2) % 3][(c + 2) % 3] -
                                    m[(r + 1) % 3][(c + 2) % 3] * m[(r + 2) % 3][(c + 1) % 3];
            determinant += r == 0 ? m[r][c] * cofactor : 0;
            out[0][r] += m[r][c] * in[0][c];
            out[1][r] += cofactor * in[1][c];
            out[2][r] += m[r][c] * in[2][c];
        }
    }
    for (int a = 1; a < 3; a++) {
        const double length = hypot(hypot(out[a][0], out[a][1]), out[a][2]);
        for (int c = 0; c < 3; c++) {
            out[a][c] /= a == 1 && determinant < 0 ? -length : length;
        }
    }
}
