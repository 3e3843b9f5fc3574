/* Only a skin tells a joint that has other axes from one that rests in a pose. Binding sees just the rigs, so
 * they keep that much of their skins. */
#include "runtime/clip/rest_correction.h"

#include "runtime/math/rotations.h"
#include "runtime/pose/pose.h"

static void note_joint(sinew_rig *rig, uint32_t node, const float *inverse_bind, const float *parents) {
    const snw_affine inverse = snw_affine_from_columns(inverse_bind);
    const snw_affine into_parent = snw_affine_from_columns(parents);
    const snw_affine bind = snw_affine_inverse(&inverse);
    const snw_affine local = snw_affine_product(&into_parent, &bind);
    const sinew_transform rest = snw_transform_read(rig, rig->rest, node);
    const snw_vec3 offset = SNW_VEC3(rest.translation);
    /* For a joint that moves no vertex, some exporters write any matrix. Its bone is then elsewhere. */
    if (snw_affine_determinant(&local) > 0 &&
        snw_vec3_distance(snw_affine_column(&local, 3), offset) < 0.25 * snw_vec3_length(offset)) {
        snw_quat_store_floats(snw_affine_rotation(&local), rig->layout[node].bind);
    }
}

void snw_note_bind_pose(sinew_rig *rig, sinew_skin *const *skins, uint32_t skin_count, snw_arena *temporary) {
    struct place {
        const sinew_skin_desc *skin;
        const float *inverse_bind;
    } *places = SNW_NEW(temporary, struct place, skin_count ? rig->node_count : 0);
    for (uint32_t i = 0; places && i < skin_count; i++) {
        const sinew_skin_desc *skin = sinew_skin_describe(skins[i]);
        const size_t count = skin->inverse_binds ? skin->joint_count : 0;
        for (size_t j = 0; j < count; j++) {
            places[skin->joints[j]] = (struct place){skin, skin->inverse_binds + 16 * j};
        }
        for (size_t j = 0; j < count; j++) {
            const uint32_t parent = rig->nodes[skin->joints[j]].parent;
            if (parent != SINEW_NONE && places[parent].skin == skin) {
                note_joint(rig, skin->joints[j], skin->inverse_binds + 16 * j, places[parent].inverse_bind);
            }
        }
    }
}
