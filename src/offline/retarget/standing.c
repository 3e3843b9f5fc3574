/* With no skin, nothing says that the nodes rest as the figure was modelled: an export of animations alone
 * often rests in a frame of one. Up, the front, the ground, and the level of the head and the feet would all
 * be taken from that frame. So a pose is trusted only if the figure stands in it. */
#include "offline/retarget/skeleton.h"

enum {
    MOST_POSES = 8 /* Clips that are tried. */
};

/* In leg lengths. */
#define MOST_ASYMMETRY 0.05
#define HIGHEST_ANKLE 0.4

#define MOST_LEAN (15 * SNW_DEGREE)

static bool is_symmetric(const snw_skeleton *skeleton) {
    const snw_vec3 left = skeleton->left;
    const snw_vec3 middle = snw_bone_middle(skeleton, SINEW_BONE_LEFT_UPPER_LEG);
    const uint32_t head = skeleton->humanoid.nodes[SINEW_BONE_HEAD];
    double most = fabs(snw_vec3_dot(snw_vec3_sub(snw_joint_position(skeleton, head), middle), left));
    for (uint32_t bone = SINEW_BONE_LEFT_UPPER_LEG; bone <= SINEW_BONE_LEFT_HAND; bone++) {
        const uint32_t own = snw_bone_node(skeleton, bone, SNW_LEFT);
        const uint32_t twin = snw_bone_node(skeleton, bone, SNW_RIGHT);
        if (own != SINEW_NONE && twin != SINEW_NONE) {
            most = fmax(most, snw_vec3_length(snw_vec3_reject(snw_joint_offset(skeleton, twin, own), left)));
            most =
                fmax(most, fabs(snw_vec3_dot(snw_vec3_sub(snw_bone_middle(skeleton, bone), middle), left)));
        }
    }
    return most < MOST_ASYMMETRY * snw_leg_length(skeleton);
}

static snw_vec3 between(const snw_skeleton *skeleton, uint32_t from_bone, uint32_t to_bone) {
    return snw_vec3_sub(snw_bone_middle(skeleton, to_bone), snw_bone_middle(skeleton, from_bone));
}

const char *snw_why_posed(snw_skeleton *skeleton) {
    snw_find_directions(skeleton);
    const snw_vec3 up = skeleton->up;
    const double ankles =
        snw_vec3_dot(snw_bone_middle(skeleton, SINEW_BONE_LEFT_FOOT), up) / snw_leg_length(skeleton);
    const bool is_on_ground = ankles > -0.05 && ankles < HIGHEST_ANKLE;
    /* Another axis than glTF's is up only if the feet are on its ground. */
    if ((up.y != 1 && !(is_on_ground && fmax(fabs(up.x), fabs(up.z)) == 1)) ||
        snw_vec3_angle(between(skeleton, SINEW_BONE_LEFT_UPPER_LEG, SINEW_BONE_LEFT_UPPER_ARM), up) >
            MOST_LEAN ||
        snw_vec3_angle(between(skeleton, SINEW_BONE_LEFT_FOOT, SINEW_BONE_LEFT_UPPER_LEG), up) > MOST_LEAN) {
        return "it is not upright";
    }
    /* A creature may be modelled with bent knees, and then shows it by holding its arms out. */
    const snw_vec3 arm = snw_joint_offset(skeleton, skeleton->humanoid.nodes[SINEW_BONE_LEFT_UPPER_ARM],
                                          skeleton->humanoid.nodes[SINEW_BONE_LEFT_HAND]);
    if (snw_vec3_angle(between(skeleton, SINEW_BONE_LEFT_FOOT, SINEW_BONE_LEFT_LOWER_LEG),
                       between(skeleton, SINEW_BONE_LEFT_LOWER_LEG, SINEW_BONE_LEFT_UPPER_LEG)) >
            2 * MOST_LEAN &&
        !(is_on_ground && snw_vec3_angle(arm, skeleton->left) < 50 * SNW_DEGREE)) {
        return "its knees are bent";
    }
    return is_symmetric(skeleton) ? NULL : "its left and right differ";
}

/* Such as "T-Pose", "A_TPose" and "Rest Pose". It lets others through, in which the figure does not stand. */
static bool names_a_modelled_pose(const char *name) {
    char letters[64];
    size_t size = 0;
    for (; *name && size + 1 < sizeof letters; name++) {
        letters[size] = (char)(*name | 0x20);
        size += letters[size] >= 'a' && letters[size] <= 'z';
    }
    letters[size] = 0;
    return strstr(letters, "tpose") || strstr(letters, "apose") || strstr(letters, "bindpose");
}

static bool stands(snw_skeleton *skeleton, const sinew_humanoid *given) {
    return snw_find_humanoid(skeleton, given, NULL) == SINEW_OK && !snw_why_posed(skeleton);
}

/* The clip's first frame becomes the reference, if the figure stands in it. */
static sinew_status try_clip(snw_skeleton *skeleton, const sinew_humanoid *given, const sinew_clip *clip,
                             sinew_error *error) {
    sinew_pose *pose = NULL;
    SNW_TRY(sinew_pose_create(sinew_clip_rig(clip), &pose, error));
    const sinew_status status = sinew_clip_sample(clip, 0, pose, error);
    for (uint32_t i = 0; i < skeleton->count; i++) {
        snw_joint *joint = &skeleton->joints[skeleton->order[i]];
        sinew_transform local = {0};
        sinew_pose_get_transform(pose, skeleton->order[i], &local, NULL);
        joint->reference = snw_frame_child(&skeleton->joints[joint->parent].reference, &SNW_TRS(local));
    }
    sinew_pose_destroy(pose);
    skeleton->is_modelled = stands(skeleton, given);
    for (uint32_t node = 0; !skeleton->is_modelled && node < skeleton->count; node++) {
        skeleton->joints[node].reference = skeleton->joints[node].rest;
    }
    return status;
}

sinew_status snw_find_modelled_pose(snw_skeleton *skeleton, const sinew_humanoid *given, sinew_error *error) {
    const uint32_t count = sinew_asset_animation_count(skeleton->asset);
    for (uint32_t i = 0, poses = 0; !skeleton->is_modelled && i < count && poses < MOST_POSES; i++) {
        const sinew_animation *animation = sinew_asset_animation(skeleton->asset, i);
        if (animation->clip && names_a_modelled_pose(animation->name)) {
            SNW_TRY(try_clip(skeleton, given, animation->clip, error));
            poses++;
        }
    }
    skeleton->is_modelled = skeleton->is_modelled || stands(skeleton, given);
    return SINEW_OK;
}

static bool are_alike(const snw_affine *a, const snw_affine *b) {
    bool same = true;
    for (int c = 0; c < 3; c++) {
        const snw_vec3 axis = snw_affine_column(a, c);
        same &= snw_vec3_distance(axis, snw_affine_column(b, c)) < 1e-3 * snw_vec3_length(axis);
    }
    return same;
}

/* The same bones under a like armature. A pose moves the hips, and feet that hang from the root. */
static bool is_twin(const snw_skeleton *skeleton, const snw_skeleton *other, const uint32_t *namesakes) {
    const uint32_t *bones = other->humanoid.nodes;
    uint32_t lacking = 0;
    for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
        lacking += snw_bone_is_required(bone);
    }
    for (uint32_t node = 0; node < skeleton->count; node++) {
        if (namesakes[node] == SINEW_NONE || !other->joints[namesakes[node]].is_bone) {
            continue;
        }
        const snw_joint *own = &skeleton->joints[node];
        const snw_joint *twin = &other->joints[namesakes[node]];
        const snw_joint *above = &other->joints[twin->parent];
        if (above->is_bone ? own->parent == skeleton->count || namesakes[own->parent] != twin->parent
                           : !are_alike(&skeleton->joints[own->parent].rest.matrix, &above->rest.matrix)) {
            return false;
        }
        const snw_vec3 gap =
            snw_affine_direction(&above->rest.matrix, snw_vec3_sub(SNW_VEC3(own->local.translation),
                                                                   SNW_VEC3(twin->local.translation)));
        for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
            if (bones[bone] == namesakes[node] &&
                snw_joint_holds(other, bones[SINEW_BONE_HIPS], twin->parent) &&
                snw_vec3_length(gap) > 0.01 * snw_leg_length(other)) {
                return false;
            }
            lacking -= bones[bone] == namesakes[node] && snw_bone_is_required(bone);
        }
    }
    return !lacking;
}

void snw_borrow_modelled_pose(snw_skeleton *skeleton, const snw_skeleton *other, const uint32_t *namesakes) {
    if (!is_twin(skeleton, other, namesakes)) {
        return;
    }
    for (uint32_t i = 0; i < skeleton->count; i++) {
        snw_joint *joint = &skeleton->joints[skeleton->order[i]];
        const uint32_t twin = namesakes[skeleton->order[i]];
        joint->reference = twin != SINEW_NONE && other->joints[twin].is_bone
                               ? other->joints[twin].reference
                               : snw_frame_child(&skeleton->joints[joint->parent].reference, &joint->local);
    }
    skeleton->is_modelled = true;
}
