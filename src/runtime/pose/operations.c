/* The public operations on whole poses. */
#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/math/affine.h"
#include "runtime/math/decompose.h"
#include "runtime/pose/mix.h"

static sinew_status check_rigs(const sinew_pose *a, const sinew_pose *b, sinew_error *error) {
    return a->rig == b->rig ? SINEW_OK
                            : SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the poses are of different rigs");
}

sinew_status sinew_pose_copy(sinew_pose *pose, const sinew_pose *source, sinew_error *error) {
    SNW_REQUIRE(pose, error);
    SNW_REQUIRE(source, error);
    SNW_TRY(check_rigs(pose, source, error));
    memmove(snw_pose_values(pose), snw_pose_const_values(source), pose->rig->pose_size * sizeof(float));
    pose->constants = source->constants;
    pose->moving = source->moving;
    return SINEW_OK;
}

/* Mixes every unit of a pose, a list at a time. */
static void mix_all(sinew_pose *pose, const snw_mix *mix, snw_mix_job job) {
    const sinew_rig *rig = pose->rig;
    uint32_t offsets[64];
    job.output = snw_pose_values(pose);
    for (snw_unit_kind kind = 0; kind < SNW_UNIT_KINDS; kind++) {
        for (uint32_t offset = snw_region_start(rig, kind), end = snw_region_start(rig, kind + 1);
             offset < end;) {
            snw_units units = {.offsets = offsets};
            uint32_t count = 0;
            for (; count < SNW_COUNT_OF(offsets) && offset < end; offset += snw_unit_rows(kind) * SNW_ROW) {
                offsets[count++] = offset;
            }
            for (size_t later = kind + 1; later <= SNW_UNIT_KINDS; later++) {
                units.starts[later] = count;
            }
            snw_mix_poses(rig->simd, &units, mix, &job, 1);
        }
    }
    pose->constants = 0;
}

sinew_status sinew_pose_blend(sinew_pose *pose, const sinew_pose *from, const sinew_pose *to, float weight,
                              sinew_error *error) {
    SNW_REQUIRE(pose, error);
    SNW_REQUIRE(from, error);
    SNW_REQUIRE(to, error);
    SNW_TRY(check_rigs(pose, from, error));
    SNW_TRY(check_rigs(pose, to, error));
    if (!(weight >= 0 && weight <= 1)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the weight is not from 0 to 1");
    }
    if (weight == 0 || weight == 1) {
        return sinew_pose_copy(pose, weight == 0 ? from : to, error);
    }
    mix_all(pose, &(snw_mix){.rule = SNW_MIX_EVEN, .input_count = 2},
            (snw_mix_job){.inputs = {snw_pose_const_values(from), snw_pose_const_values(to)},
                          .weights = {1 - weight, weight}});
    return SINEW_OK;
}

sinew_status sinew_pose_add(sinew_pose *pose, const sinew_pose *additive, const sinew_pose *reference,
                            float weight, sinew_error *error) {
    SNW_REQUIRE(pose, error);
    SNW_REQUIRE(additive, error);
    SNW_TRY(check_rigs(pose, additive, error));
    SNW_TRY(check_rigs(pose, reference ? reference : pose, error));
    if (!(weight >= 0 && isfinite(weight))) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the weight is negative or not finite");
    }
    const snw_mix mix = {.rule = SNW_MIX_ADD,
                         .input_count = 2,
                         .reference = reference ? snw_pose_const_values(reference) : pose->rig->rest};
    mix_all(pose, &mix,
            (snw_mix_job){.inputs = {snw_pose_values(pose), snw_pose_const_values(additive)},
                          .weights = {1, weight}});
    return SINEW_OK;
}

/* An array with `floats` numbers for each node, which are checked if it is an input. */
static sinew_status check_array(const sinew_pose *pose, const void *array, uint32_t count, size_t floats,
                                sinew_error *error) {
    SNW_REQUIRE(pose, error);
    SNW_REQUIRE_ARRAY(array, count, error);
    if (count != pose->rig->node_count) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the array has %u items, and the rig has %u nodes",
                        count, pose->rig->node_count);
    }
    const size_t first = snw_first_non_finite(array, count * floats);
    return !floats || first == count * floats
               ? SINEW_OK
               : SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "a number of node %u is not finite",
                          (uint32_t)(first / floats));
}

sinew_status sinew_pose_get_transforms(const sinew_pose *pose, sinew_transform *out, uint32_t count,
                                       sinew_error *error) {
    SNW_TRY(check_array(pose, out, count, 0, error));
    for (uint32_t node = 0; node < count; node++) {
        out[node] = snw_transform_read(pose->rig, snw_pose_const_values(pose), node);
    }
    return SINEW_OK;
}

sinew_status sinew_pose_set_transforms(sinew_pose *pose, const sinew_transform *transforms, uint32_t count,
                                       sinew_error *error) {
    SNW_TRY(check_array(pose, transforms, count, sizeof *transforms / sizeof(float), error));
    for (uint32_t node = 0; node < count; node++) {
        snw_transform_write(pose, node, &transforms[node]);
    }
    return SINEW_OK;
}

static void store_columns(const snw_affine *matrix, float *columns) {
    for (int i = 0; i < 16; i++) {
        columns[i] = i % 4 < 3 ? (float)snw_within_floats(matrix->rows[i % 4][i / 4]) : i == 15 ? 1.0F : 0.0F;
    }
}

static snw_affine parent_matrix(const sinew_rig *rig, const float *matrices, uint32_t node) {
    const uint32_t parent = rig->nodes[node].parent;
    return parent == SINEW_NONE ? SNW_AFFINE_IDENTITY
                                : snw_affine_from_columns(matrices + 16 * (size_t)parent);
}

sinew_status sinew_pose_to_model(const sinew_pose *pose, float *matrices, uint32_t count,
                                 sinew_error *error) {
    SNW_TRY(check_array(pose, matrices, count, 0, error));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t node = pose->rig->parents_first[i];
        const snw_affine parent = parent_matrix(pose->rig, matrices, node);
        const snw_affine local = snw_local_matrix(pose->rig, snw_pose_const_values(pose), node);
        const snw_affine model = snw_affine_product(&parent, &local);
        store_columns(&model, matrices + 16 * (size_t)node);
    }
    return SINEW_OK;
}

sinew_status sinew_pose_from_model(sinew_pose *pose, const float *matrices, uint32_t count,
                                   sinew_error *error) {
    SNW_TRY(check_array(pose, matrices, count, 16, error));
    for (uint32_t node = 0; node < count; node++) {
        const snw_affine parent = parent_matrix(pose->rig, matrices, node);
        const snw_affine model = snw_affine_from_columns(matrices + 16 * (size_t)node);
        const snw_affine inverse = snw_affine_inverse(&parent);
        const snw_affine local = snw_affine_product(&inverse, &model);
        float columns[16];
        float shear[12];
        sinew_transform parts;
        store_columns(&local, columns);
        snw_decompose(columns, &parts, shear);
        if (snw_affine_determinant(&parent) != 0 && snw_first_non_finite(parts.scale, 3) == 3) {
            snw_transform_write(pose, node, &parts);
        }
    }
    return SINEW_OK;
}
