#include "offline/retarget/skeleton.h"

enum {
    JOINTS_IN_A_TRUNK = 4
};

static void order_depth_first(snw_skeleton *skeleton) {
    snw_joint *joints = skeleton->joints;
    const uint32_t top = skeleton->count;
    for (uint32_t node = top; node-- > 0;) {
        joints[node].next_sibling = joints[joints[node].parent].first_child;
        joints[joints[node].parent].first_child = node;
    }
    uint32_t count = 0;
    for (uint32_t node = joints[top].first_child; node != SINEW_NONE;) {
        joints[node].rank = count;
        joints[node].depth = joints[joints[node].parent].depth + 1;
        skeleton->order[count++] = node;
        uint32_t next = joints[node].first_child;
        for (; next == SINEW_NONE && node != top; node = joints[node].parent) {
            joints[node].end = count;
            next = joints[node].next_sibling;
        }
        node = next;
    }
    joints[top].end = count;
}

/* For a joint that moves no vertex, some exporters write the identity, or the armature's axes. */
static bool is_usable(const snw_affine *inverse_bind) {
    return snw_affine_determinant(inverse_bind) != 0 &&
           snw_vec3_length(snw_affine_column(inverse_bind, 3)) > 1e-6;
}

static snw_affine inverse_bind_of(const sinew_skin_desc *skin, size_t joint) {
    return snw_affine_from_columns(skin->inverse_binds + 16 * joint);
}

/* Where the rest pose puts the part of the mesh that one joint moves. */
static snw_affine skinning_matrix(const snw_skeleton *skeleton, const sinew_skin_desc *skin, uint32_t joint) {
    const snw_affine inverse_bind = inverse_bind_of(skin, joint);
    return snw_affine_product(&skeleton->joints[skin->joints[joint]].rest.matrix, &inverse_bind);
}

static double angle_between(const snw_affine *a, const snw_affine *b) {
    return snw_quat_angle(snw_quat_relative(snw_affine_rotation(a), snw_affine_rotation(b)));
}

/* glTF does not say what space the bind pose is in. It is taken to be that of an armature above the top
 * joint, or the model's, if the joints' `centre` is then above the origin or the top joint near its rest.
 * Otherwise the top joint is taken to rest where it was bound. */
static snw_affine find_bind_space(const snw_skeleton *skeleton, const sinew_skin_desc *skin, uint32_t top,
                                  snw_vec3 centre) {
    const snw_joint *joint = &skeleton->joints[skin->joints[top]];
    const snw_affine resting = skinning_matrix(skeleton, skin, top);
    const snw_affine inverse_bind = inverse_bind_of(skin, top);
    const snw_vec3 bound_at = snw_affine_inverse_point(&inverse_bind, (snw_vec3){0, 0, 0});
    snw_affine best = resting;
    double least = INFINITY;
    for (uint32_t node = joint->parent; node != SINEW_NONE; node = skeleton->joints[node].parent) {
        const snw_affine *space = &skeleton->joints[node].rest.matrix;
        const snw_vec3 height = snw_affine_direction(space, centre);
        const double angle = angle_between(space, &resting);
        const double distance =
            snw_vec3_distance(snw_affine_point(space, bound_at), snw_frame_origin(&joint->rest));
        const bool stands = height.y > 0.95 * snw_vec3_length(height);
        const bool is_near = angle < 45 * SNW_DEGREE && distance < 0.5 * snw_vec3_length(height);
        const double cost = angle + distance / snw_vec3_length(height);
        if (!skeleton->joints[node].is_bone &&
            fabs(snw_affine_determinant(space) / snw_affine_determinant(&resting) - 1) < 0.05 &&
            (stands || is_near) && cost < least) {
            least = cost;
            best = *space;
        }
    }
    return best;
}

/* Gives the skin's joints their bind pose, unless the rest pose is that already. */
static void read_bind_pose(snw_skeleton *skeleton, const sinew_skin_desc *skin, bool *is_bound) {
    uint32_t top = SINEW_NONE;
    uint32_t most = 0;
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        const snw_joint *joint = &skeleton->joints[skin->joints[i]];
        const snw_affine inverse_bind = inverse_bind_of(skin, i);
        if (is_usable(&inverse_bind) && joint->end - joint->rank > most) {
            most = joint->end - joint->rank;
            top = i;
        }
    }
    if (top == SINEW_NONE) {
        return;
    }
    skeleton->is_modelled = true;
    const snw_affine resting = skinning_matrix(skeleton, skin, top);
    snw_vec3 centre = {0, 0, 0};
    uint32_t usable = 0;
    uint32_t unposed = 0;
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        const snw_affine inverse_bind = inverse_bind_of(skin, i);
        const snw_affine own = skinning_matrix(skeleton, skin, i);
        if (is_usable(&inverse_bind)) {
            centre = snw_vec3_lerp(centre, snw_affine_inverse_point(&inverse_bind, (snw_vec3){0, 0, 0}),
                                   1.0 / ++usable);
            unposed += angle_between(&own, &resting) < 0.5 * SNW_DEGREE;
        }
    }
    /* If the trunk rests as it was bound, only the limbs are posed, and the figure stands where it should. */
    const snw_affine space =
        unposed >= JOINTS_IN_A_TRUNK ? resting : find_bind_space(skeleton, skin, top, centre);
    for (uint32_t i = 0; unposed < usable && i < skin->joint_count; i++) {
        const snw_affine inverse_bind = inverse_bind_of(skin, i);
        const snw_affine bind = snw_affine_inverse(&inverse_bind);
        const snw_affine matrix = snw_affine_product(&space, &bind);
        if (is_usable(&inverse_bind) && snw_affine_determinant(&matrix) > 0) {
            skeleton->joints[skin->joints[i]].reference = (snw_frame){matrix, snw_affine_rotation(&matrix)};
            is_bound[skin->joints[i]] = true;
        } else if (unposed < JOINTS_IN_A_TRUNK &&
                   snw_joint_holds(skeleton, skin->joints[i], skin->joints[top])) {
            snw_joint *root = &skeleton->joints[skin->joints[i]]; /* It may have travelled from the origin. */
            root->reference = root->rest;
            for (int row = 0; row < 3; row++) {
                root->reference.matrix.rows[row][3] = space.rows[row][3];
            }
            is_bound[skin->joints[i]] = true;
        }
    }
}

static void read_skins(snw_skeleton *skeleton, bool *is_bound) {
    const sinew_skin_desc *largest = NULL;
    for (uint32_t i = 0; i < sinew_asset_skin_count(skeleton->asset); i++) {
        const sinew_skin_desc *skin = sinew_skin_describe(sinew_asset_skin(skeleton->asset, i));
        largest =
            skin->inverse_binds && (!largest || skin->joint_count > largest->joint_count) ? skin : largest;
        for (uint32_t j = 0; j < skin->joint_count; j++) {
            skeleton->joints[skin->joints[j]].is_bone = true;
        }
    }
    if (largest) {
        read_bind_pose(skeleton, largest, is_bound);
    }
}

static sinew_status read_nodes(snw_skeleton *skeleton, sinew_error *error) {
    const sinew_rig *rig = sinew_asset_rig(skeleton->asset);
    sinew_pose *rest = NULL;
    SNW_TRY(sinew_pose_create(rig, &rest, error));
    for (uint32_t i = 0; i < skeleton->count; i++) {
        const sinew_node *node = sinew_rig_node(rig, i);
        sinew_transform local = {0};
        sinew_pose_get_transform(rest, i, &local, NULL);
        skeleton->joints[i] =
            (snw_joint){.name = node->name,
                        .meaning = snw_read_joint_name(node->name),
                        .parent = node->parent == SINEW_NONE ? skeleton->count : node->parent,
                        .first_child = SINEW_NONE,
                        .is_bone = !sinew_asset_skin_count(skeleton->asset),
                        .local = SNW_TRS(local),
                        .to_t_pose = SNW_QUAT_IDENTITY};
        snw_quat_normalise(skeleton->joints[i].local.rotation);
    }
    sinew_pose_destroy(rest);
    skeleton->joints[skeleton->count] = (snw_joint){.name = "",
                                                    .parent = SINEW_NONE,
                                                    .first_child = SINEW_NONE,
                                                    .rest = SNW_FRAME_IDENTITY,
                                                    .reference = SNW_FRAME_IDENTITY,
                                                    .to_t_pose = SNW_QUAT_IDENTITY};
    return SINEW_OK;
}

sinew_status snw_skeleton_init(snw_skeleton *skeleton, const sinew_asset *asset, snw_arena *arena,
                               sinew_error *error) {
    const uint32_t count = sinew_rig_node_count(sinew_asset_rig(asset));
    snw_joint *joints = SNW_NEW(arena, snw_joint, (size_t)count + 1);
    bool *is_bound = SNW_NEW(arena, bool, count);
    *skeleton = (snw_skeleton){
        .asset = asset, .count = count, .joints = joints, .order = SNW_NEW(arena, uint32_t, count)};
    skeleton->is_modelled = sinew_asset_avatar(asset) != NULL; /* VRM requires a T-pose. */
    memset(&skeleton->humanoid, 0xFF, sizeof skeleton->humanoid);
    if (!joints || !is_bound || !skeleton->order) {
        return snw_arena_failure(arena, error);
    }
    SNW_TRY(read_nodes(skeleton, error));
    order_depth_first(skeleton);
    for (uint32_t i = 0; i < count; i++) {
        snw_joint *joint = &joints[skeleton->order[i]];
        joint->rest = snw_frame_child(&joints[joint->parent].rest, &joint->local);
    }
    read_skins(skeleton, is_bound);
    for (uint32_t i = 0; i < count; i++) {
        snw_joint *joint = &joints[skeleton->order[i]];
        if (!is_bound[skeleton->order[i]]) {
            joint->reference = snw_frame_child(&joints[joint->parent].reference, &joint->local);
        }
    }
    for (uint32_t i = count; i-- > 0;) {
        const uint32_t node = skeleton->order[i];
        const uint32_t parent = joints[node].parent;
        if (joints[node].is_bone || joints[node].bone_count) {
            const double length = snw_vec3_length(snw_joint_offset(skeleton, parent, node));
            joints[parent].bone_count += joints[node].bone_count + joints[node].is_bone;
            joints[parent].reach = fmax(joints[parent].reach, joints[node].reach + length);
        }
    }
    return SINEW_OK;
}
