/* Checks a call to deform a primitive, and readies its matrices and morph targets for the kernel. */
#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/deform/mesh.h"

#include <string.h>

static size_t staged_bytes(const sinew_mesh *mesh) {
    return ((size_t)mesh->joint_count + 1) * SNW_STAGED_FLOATS * sizeof(float);
}

size_t sinew_mesh_scratch_size(const sinew_mesh *mesh) {
    return mesh ? SNW_CACHE_LINE + staged_bytes(mesh) + mesh->desc.target_count * sizeof(snw_active_morph)
                : 0;
}

static sinew_status settle_stride(size_t given, size_t floats, size_t *stride, sinew_error *error) {
    *stride = given ? given : floats * sizeof(float);
    if (*stride < floats * sizeof(float) || *stride % sizeof(float)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "a stride must be a multiple of 4, and at least %u bytes",
                        (unsigned)(floats * sizeof(float)));
    }
    return SINEW_OK;
}

sinew_status snw_deformation_check(const sinew_mesh *mesh, const sinew_deformation *given,
                                   sinew_deformation *out, sinew_error *error) {
    if (!mesh || !given || (unsigned)given->layout > SINEW_MATRIX_3X4_ROWS) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "the mesh or the deformation is NULL, or has no such layout");
    }
    if (mesh->desc.fault) {
        return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED, "the mesh is unavailable: %s", mesh->desc.fault);
    }
    if (given->weights &&
        snw_first_non_finite(given->weights, mesh->desc.target_count) < mesh->desc.target_count) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "a morph weight is not finite");
    }
    *out = *given;
    return settle_stride(given->stride, given->layout == SINEW_MATRIX_3X4_ROWS ? 12 : 16, &out->stride,
                         error);
}

void snw_deformation_rows(const sinew_deformation *deformation, uint32_t joint, float rows[12]) {
    const float *from = joint == SINEW_NONE
                            ? deformation->world
                            : deformation->palette + joint * (deformation->stride / sizeof(float));
    if (from && deformation->layout == SINEW_MATRIX_3X4_ROWS) {
        memcpy(rows, from, 12 * sizeof(float));
        return;
    }
    for (size_t i = 0; i < 12; i++) {
        rows[i] = from ? from[i % 4 * 4 + i / 4] : (float)(i % 5 == 0);
    }
}

static void stage(const sinew_deformation *deformation, uint32_t joint_count, float *staged) {
    for (uint32_t after = 0; after <= joint_count; after++, staged += SNW_STAGED_FLOATS) {
        memset(staged, 0, SNW_STAGED_FLOATS * sizeof(float));
        if (after <= deformation->joint_count) {
            snw_deformation_rows(deformation, after ? after - 1 : SINEW_NONE, staged);
            staged[12] = 1;
        }
    }
}

static bool is_flat(const float m[12]) {
    double determinant = 0;
    double squares[3] = {0};
    for (int c = 0; c < 3; c++) {
        const int next = (c + 1) % 3;
        const int last = (c + 2) % 3;
        determinant += m[c] * ((double)m[4 + next] * m[8 + last] - (double)m[4 + last] * m[8 + next]);
        for (int r = 0; r < 3; r++) {
            squares[r] += (double)m[4 * r + c] * m[4 * r + c];
        }
    }
    return determinant * determinant < (double)SNW_FLAT * SNW_FLAT * squares[0] * squares[1] * squares[2];
}

sinew_status sinew_mesh_deform(const sinew_mesh *mesh, uint32_t primitive,
                               const sinew_deformation *deformation, const sinew_vertices *out,
                               sinew_scratch scratch, sinew_error *error) {
    sinew_deformation checked;
    SNW_TRY(snw_deformation_check(mesh, deformation, &checked, error));
    if (primitive >= mesh->desc.primitive_count || !out) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the mesh has no primitive %u, or `out` is NULL",
                        primitive);
    }
    if (!scratch.memory || scratch.size < sinew_mesh_scratch_size(mesh)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "%llu bytes of scratch memory are needed",
                        (unsigned long long)sinew_mesh_scratch_size(mesh));
    }
    const snw_vertex_blocks *blocks = &mesh->primitives[primitive];
    float *staged = snw_align(scratch.memory, SNW_CACHE_LINE);
    snw_deform_job job = {.blocks = blocks,
                          .staged = staged,
                          .morphs = (snw_active_morph *)((unsigned char *)staged + staged_bytes(mesh)),
                          .is_skinned = checked.palette && blocks->joint_count,
                          .lacks_joints = checked.joint_count < blocks->joint_count,
                          .outputs = {out->positions, out->normals, out->tangents}};
    job.outputs[1].data = mesh->desc.primitives[primitive].normals ? out->normals.data : NULL;
    job.outputs[2].data = mesh->desc.primitives[primitive].tangents ? out->tangents.data : NULL;
    for (size_t i = 0; i < 3; i++) {
        if (job.outputs[i].data) {
            SNW_TRY(settle_stride(job.outputs[i].stride, i == 2 ? 4 : 3, &job.outputs[i].stride, error));
            job.outputs[i].stride /= sizeof(float);
        }
    }
    const uint32_t joint_count = job.is_skinned ? blocks->joint_count : 0;
    stage(&checked, joint_count, staged);
    for (size_t i = 0; job.outputs[1].data && i <= joint_count; i++) {
        job.has_flat_matrix |= is_flat(staged + i * SNW_STAGED_FLOATS);
    }
    for (uint32_t i = 0; checked.weights && i < blocks->target_count; i++) {
        if (checked.weights[i] != 0 && blocks->morphs[i].block_count) {
            job.morphs[job.morph_count++] = (snw_active_morph){blocks->morphs[i], checked.weights[i]};
        }
    }
    SNW_DISPATCH(mesh->rig->simd, snw_deform)(&job);
    return SINEW_OK;
}
