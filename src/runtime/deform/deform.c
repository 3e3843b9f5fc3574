/* Checks a call to deform a primitive, and prepares its matrices and morph targets for the kernel. */
#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/deform/mesh.h"
#include "runtime/math/vector.h"

#include <string.h>

static size_t staged_bytes(const sinew_mesh *mesh) {
    return ((size_t)mesh->joint_count + 1) * SNW_STAGED_FLOATS * sizeof(float);
}

size_t sinew_mesh_scratch_size(const sinew_mesh *mesh) {
    return mesh ? SNW_CACHE_LINE + staged_bytes(mesh) + mesh->desc.target_count * sizeof(snw_active_morph)
                : 0;
}

/* From the host's stride in bytes, where 0 is no gap, to one in floats. */
static sinew_status resolve_stride(size_t bytes, size_t floats, size_t *stride, sinew_error *error) {
    *stride = bytes ? bytes / sizeof(float) : floats;
    if (*stride < floats || bytes % sizeof(float)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "a stride must be a multiple of 4, and at least %zu bytes", floats * sizeof(float));
    }
    return SINEW_OK;
}

/* 3x4 rows that are read as 4x4 columns show their translations in the last row. */
static sinew_status check_layout(const float *m, sinew_matrix_layout layout, const char *name,
                                 sinew_error *error) {
    if ((unsigned)layout > SINEW_MATRIX_3X4_ROWS) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "there is no matrix layout %d", (int)layout);
    }
    if (m && layout == SINEW_MATRIX_4X4_COLUMNS &&
        fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1) > 1e-3F) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "`%s` is read as 4x4 columns, but its last row is not 0, 0, 0, 1: is it 3x4 rows?",
                        name);
    }
    return SINEW_OK;
}

sinew_status snw_deformation_resolve(const sinew_mesh *mesh, const sinew_deformation *deformation,
                                     snw_deformation *out, sinew_error *error) {
    SNW_TRY(snw_mesh_check_available(mesh, error));
    SNW_REQUIRE(deformation, error);
    const sinew_output *output = deformation->output;
    sinew_deformation given = *deformation;
    *out = (snw_deformation){.weights = given.weights, .world = given.world, .world_layout = given.layout};
    if (output && (given.palette || given.joint_count || given.layout || given.stride)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the palette is described twice: give `output` alone");
    }
    if (output) {
        out->world_layout = output->world.layout;
        given.layout = output->palette.layout;
        given.stride = output->palette.stride;
    }
    out->layout = given.layout;
    SNW_TRY(
        resolve_stride(given.stride, given.layout == SINEW_MATRIX_3X4_ROWS ? 12 : 16, &out->stride, error));
    if (output && (output->skin || output->palette.data)) {
        SNW_REQUIRE(output->skin, error);
        SNW_REQUIRE(output->palette.data, error);
        given.joint_count = sinew_skin_describe(output->skin)->joint_count;
        const size_t apart = output->palette.character_stride / sizeof(float);
        given.palette =
            output->palette.data + given.character * (apart ? apart : given.joint_count * out->stride);
    }
    SNW_TRY(given.palette ? snw_mesh_check_joint_count(mesh, given.joint_count, error) : SINEW_OK);
    out->palette = mesh->joint_count ? given.palette : NULL;
    if (given.weights &&
        snw_first_non_finite(given.weights, mesh->desc.target_count) < mesh->desc.target_count) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "a morph weight is not finite");
    }
    SNW_TRY(check_layout(out->palette, out->layout, "palette", error));
    return check_layout(out->world, out->world_layout, "world", error);
}

void snw_deformation_rows(const snw_deformation *deformation, uint32_t joint, float rows[12]) {
    const bool is_joint = deformation->palette && joint != SINEW_NONE;
    const float *from = is_joint ? deformation->palette + joint * deformation->stride : deformation->world;
    if (from && (is_joint ? deformation->layout : deformation->world_layout) == SINEW_MATRIX_3X4_ROWS) {
        memcpy(rows, from, 12 * sizeof(float));
        return;
    }
    for (size_t i = 0; i < 12; i++) {
        rows[i] = from ? from[i % 4 * 4 + i / 4] : (float)(i % 5 == 0);
    }
}

static bool is_flat(const float m[12]) {
    const snw_vec3 x = SNW_VEC3(m), y = SNW_VEC3(m + 4), z = SNW_VEC3(m + 8);
    const double determinant = snw_vec3_dot(x, snw_vec3_cross(y, z));
    return determinant * determinant <
           (double)SNW_FLAT * SNW_FLAT * snw_vec3_dot(x, x) * snw_vec3_dot(y, y) * snw_vec3_dot(z, z);
}

sinew_status sinew_mesh_deform(const sinew_mesh *mesh, uint32_t primitive,
                               const sinew_deformation *deformation, const sinew_vertices *out,
                               sinew_scratch scratch, sinew_error *error) {
    snw_deformation checked;
    SNW_TRY(snw_mesh_check_primitive(mesh, primitive, error));
    SNW_TRY(snw_deformation_resolve(mesh, deformation, &checked, error));
    SNW_REQUIRE(out, error);
    if (!scratch.memory || scratch.size < sinew_mesh_scratch_size(mesh)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "%zu bytes of scratch memory are needed",
                        sinew_mesh_scratch_size(mesh));
    }
    const snw_vertex_blocks *blocks = &mesh->primitives[primitive];
    float *staged = snw_align(scratch.memory, SNW_CACHE_LINE);
    snw_deform_job job = {.blocks = blocks,
                          .staged = staged,
                          .morphs = (snw_active_morph *)((unsigned char *)staged + staged_bytes(mesh)),
                          .is_skinned = checked.palette && blocks->joint_count,

                          .outputs = {out->positions, out->normals, out->tangents}};
    job.outputs[1].data = mesh->desc.primitives[primitive].normals ? out->normals.data : NULL;
    job.outputs[2].data = mesh->desc.primitives[primitive].tangents ? out->tangents.data : NULL;
    for (size_t i = 0; i < 3; i++) {
        if (job.outputs[i].data) {
            SNW_TRY(resolve_stride(job.outputs[i].stride, i == 2 ? 4 : 3, &job.outputs[i].stride, error));
        }
    }
    const uint32_t joint_count = job.is_skinned ? blocks->joint_count : 0;
    for (uint32_t i = 0; i <= joint_count; i++, staged += SNW_STAGED_FLOATS) {
        snw_deformation_rows(&checked, i ? i - 1 : SINEW_NONE, staged);
        memcpy(staged + 12, staged + 8, 4 * sizeof(float));
        job.has_flat_matrix |= job.outputs[1].data && is_flat(staged);
    }
    for (uint32_t i = 0; checked.weights && i < blocks->target_count; i++) {
        if (checked.weights[i] != 0 && blocks->morphs[i].block_count) {
            job.morphs[job.morph_count++] = (snw_active_morph){blocks->morphs[i], checked.weights[i]};
        }
    }
    SNW_DISPATCH_WIDE(mesh->rig->simd, snw_deform)(&job);
    return SINEW_OK;
}
