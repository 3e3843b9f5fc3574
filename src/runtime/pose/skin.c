#include "runtime/pose/skin.h"

#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/base/values.h"

static sinew_status check(const sinew_rig *rig, const sinew_skin_desc *desc, sinew_error *error) {
    SNW_REQUIRE(rig, error);
    SNW_REQUIRE(desc, error);
    SNW_REQUIRE_ARRAY(desc->joints, desc->joint_count, error);
    for (uint32_t i = 0; i < desc->joint_count; i++) {
        if (desc->joints[i] >= rig->node_count) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID, "joint %u is node %u, and the rig has %u nodes", i,
                            desc->joints[i], rig->node_count);
        }
        if (desc->inverse_binds && snw_first_non_finite(desc->inverse_binds + 16 * (size_t)i, 16) < 16) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID, "the inverse bind matrix of joint %u is not finite",
                            i);
        }
    }
    return SINEW_OK;
}

sinew_status sinew_skin_create(const sinew_rig *rig, const sinew_skin_desc *desc, sinew_skin **out,
                               sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_TRY(check(rig, desc, error));
    sinew_skin *skin = snw_object_create_from(rig, sizeof *skin);
    if (!skin) {
        return SNW_OUT_OF_MEMORY(error);
    }
    snw_arena *arena = &skin->arena;
    skin->rig = rig;
    skin->desc.name = snw_arena_string(arena, desc->name);
    skin->desc.joints = SNW_COPY(arena, uint32_t, desc->joints, desc->joint_count);
    skin->desc.joint_count = desc->joint_count;
    if (desc->inverse_binds) {
        skin->desc.inverse_binds =
            snw_arena_copy(arena, desc->inverse_binds, desc->joint_count, 16 * sizeof(float));
    }
    const sinew_status status = snw_hierarchy_plan(
        rig, &(snw_hierarchy_desc){desc->joints, desc->joint_count, desc->inverse_binds, NULL}, arena,
        &skin->palette, error);
    *out = snw_object_finish(skin, status);
    return status;
}

void sinew_skin_destroy(sinew_skin *skin) {
    snw_object_release(skin);
}

const sinew_skin_desc *sinew_skin_describe(const sinew_skin *skin) {
    return skin ? &skin->desc : NULL;
}
