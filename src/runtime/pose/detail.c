#include "runtime/pose/detail.h"

#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/pose/pose.h"
#include "runtime/pose/skin.h"

static sinew_status check(const sinew_rig *rig, const sinew_detail_desc *desc, const sinew_rig *skin_rig,
                          sinew_error *error) {
    SNW_REQUIRE_ARRAY(desc->resting, desc->resting_count, error);
    for (uint32_t i = 0; i < desc->resting_count; i++) {
        if (desc->resting[i] >= rig->node_count) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID,
                            "resting node %u is node %u, and the rig has %u nodes", i, desc->resting[i],
                            rig->node_count);
        }
    }
    return skin_rig == rig ? SINEW_OK : SNW_FAIL(error, SINEW_ERROR_INVALID, "the skin is of another rig");
}

/* By node. A node that is evaluated is its own anchor. */
static snw_resting *find_anchors(const sinew_rig *rig, const sinew_detail_desc *desc, snw_arena *temporary) {
    snw_resting *all = SNW_NEW(temporary, snw_resting, rig->node_count);
    for (uint32_t node = 0; all && node < rig->node_count; node++) {
        all[node] = (snw_resting){node, SNW_AFFINE_IDENTITY};
    }
    for (uint32_t i = 0; all && i < desc->resting_count; i++) {
        all[desc->resting[i]].anchor = SINEW_NONE;
    }
    for (uint32_t i = 0; all && i < rig->node_count; i++) {
        const uint32_t node = rig->parents_first[i];
        const uint32_t parent = rig->nodes[node].parent;
        const snw_resting above =
            parent == SINEW_NONE ? (snw_resting){SINEW_NONE, SNW_AFFINE_IDENTITY} : all[parent];
        if (all[node].anchor != node || above.anchor != parent) {
            const snw_affine local = snw_local_matrix(rig, rig->rest, node);
            all[node] = (snw_resting){above.anchor, snw_affine_product(&above.offset, &local)};
        }
    }
    return all;
}

static sinew_status build(sinew_detail *detail, const sinew_detail_desc *desc, snw_arena *temporary,
                          sinew_error *error) {
    const sinew_rig *rig = detail->rig;
    const snw_resting *anchors = find_anchors(rig, desc, temporary);
    uint32_t *resting = SNW_NEW(&detail->arena, uint32_t, rig->node_count);
    if (!anchors || !resting || !snw_object_keep(detail, desc->skin)) {
        return SNW_OUT_OF_MEMORY(error);
    }
    detail->desc = (sinew_detail_desc){.skin = desc->skin, .resting = resting, .interval = desc->interval};
    for (uint32_t node = 0; node < rig->node_count; node++) {
        if (anchors[node].anchor != node) {
            resting[detail->desc.resting_count++] = node;
        }
    }
    const snw_hierarchy_desc world = {.count = rig->node_count, .resting = anchors};
    SNW_TRY(snw_hierarchy_plan(rig, &world, &detail->arena, &detail->world, error));
    if (!desc->skin) {
        return SINEW_OK;
    }
    const sinew_skin_desc *skin = &desc->skin->desc;
    const snw_hierarchy_desc palette = {skin->joints, skin->joint_count, skin->inverse_binds, anchors};
    return snw_hierarchy_plan(rig, &palette, &detail->arena, &detail->palette, error);
}

sinew_status sinew_detail_create(const sinew_rig *rig, const sinew_detail_desc *desc, sinew_detail **out,
                                 sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(rig, error);
    SNW_REQUIRE(desc, error);
    SNW_TRY(check(rig, desc, desc->skin ? desc->skin->rig : rig, error));
    sinew_detail *detail = snw_object_create_from(rig, sizeof *detail);
    if (!detail) {
        return SNW_OUT_OF_MEMORY(error);
    }
    detail->rig = rig;
    snw_arena temporary = snw_arena_make_temporary(&rig->arena.allocator);
    const sinew_status status = build(detail, desc, &temporary, error);
    snw_arena_free(&temporary);
    *out = snw_object_finish(detail, status);
    return status;
}

void sinew_detail_destroy(sinew_detail *detail) {
    snw_object_release(detail);
}

const sinew_detail_desc *sinew_detail_describe(const sinew_detail *detail) {
    return detail ? &detail->desc : NULL;
}

void snw_detail_rest(const sinew_detail *detail, sinew_pose *pose) {
    const sinew_rig *rig = detail->rig;
    float *values = snw_pose_values(pose);
    for (uint32_t i = 0; i < detail->desc.resting_count; i++) {
        const snw_transform_offsets at = snw_offsets_of(rig, rig->layout[detail->desc.resting[i]].slot);
        for (size_t row = 0; row < 3 * SNW_ROW; row += SNW_ROW) {
            values[at.translation + row] = rig->rest[at.translation + row];
            values[at.rotation + row] = rig->rest[at.rotation + row];
            values[at.scale + row] = rig->rest[at.scale + row];
        }
        values[at.rotation + 3 * SNW_ROW] = rig->rest[at.rotation + 3 * SNW_ROW];
        pose->constants = 0;
    }
}
