#include "person.h"

#include <stdio.h>

enum {
    KEY_COUNT = 5
};

static const snw_vec3 x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

/* In a T-pose, with each joint's offset from its parent. */
static const struct {
    uint32_t parent;
    snw_vec3 offset;
} layout[] = {[ARMATURE] = {SINEW_NONE, {0, 0, 0}},    [ROOT] = {ARMATURE, {0, 0, 0}},
              [HIPS] = {ROOT, {0, 0.98, -0.02}},       [SPINE] = {HIPS, {0, 0.1, 0.02}},
              [CHEST] = {SPINE, {0, 0.12, 0}},         [UPPER_CHEST] = {CHEST, {0, 0.13, -0.01}},
              [NECK] = {UPPER_CHEST, {0, 0.16, 0}},    [HEAD] = {NECK, {0, 0.1, 0.02}},
              [HEAD_TOP] = {HEAD, {0, 0.2, 0}},        [SHOULDER] = {UPPER_CHEST, {0.03, 0.11, 0.03}},
              [ARM] = {SHOULDER, {0.15, 0, -0.06}},    [FOREARM] = {ARM, {0.29, -0.01, -0.02}},
              [HAND] = {FOREARM, {0.26, 0, 0.02}},     [INDEX_1] = {HAND, {0.1, 0, 0.03}},
              [INDEX_2] = {INDEX_1, {0.04, -0.01, 0}}, [LITTLE_1] = {HAND, {0.09, 0, -0.03}},
              [THIGH] = {HIPS, {0.09, -0.05, 0.02}},   [SHIN] = {THIGH, {0.01, -0.42, 0.02}},
              [FOOT] = {SHIN, {0, -0.41, -0.03}},      [TOES] = {FOOT, {0.01, -0.08, 0.14}}};

/* From ROOT on. A % stands for the side. */
static const struct {
    const char *prefix, *sides[2], *names;
} conventions[] = {
    {"mixamorig1:",
     {"Left", "Right"},
     "Root,Hips,Spine,Spine1,Spine2,Neck,Head,HeadTop_End,%Shoulder,%Arm,%ForeArm,%Hand,%HandIndex1,%"
     "HandIndex2,"
     "%HandPinky1,%UpLeg,%Leg,%Foot,%ToeBase"},
    {"",
     {"l", "r"},
     "root,pelvis,spine_01,spine_02,spine_03,neck_01,head,head_leaf,clavicle_%,upperarm_%,lowerarm_%,hand_%,"
     "index_01_%,index_02_%,pinky_01_%,thigh_%,calf_%,foot_%,ball_%"},
    {"DEF-",
     {"L", "R"},
     "root,spine,spine.001,spine.002,spine.003,spine.004,spine.006,spine.006_end,shoulder.%,upper_arm.%,"
     "forearm.%,"
     "hand.%,f_index.01.%,f_index.02.%,f_pinky.01.%,thigh.%,shin.%,foot.%,toe.%"},
    {"Bip001",
     {"L", "R"},
     ", Pelvis, Spine, Spine1, Spine2, Neck, Head, HeadNub, % Clavicle, % UpperArm, % Forearm, % Hand, % "
     "Finger1,"
     " % Finger11, % Finger4, % Thigh, % Calf, % Foot, % Toe0"},
    {"CC_Base_",
     {"L", "R"},
     "BoneRoot,Hip_02,Waist_03,Spine01_04,Spine02_05,NeckTwist01_06,Head_07,FacialBone,%_Clavicle,%_Upperarm_"
     "050,"
     "%_Forearm_051,%_Hand,%_Index1,%_Index2,%_Pinky1,%_Thigh,%_Calf,%_Foot,%_ToeBase"},
    {"J_Bip_",
     {"L", "R"},
     "Root,C_Hips,C_Spine,C_Chest,C_UpperChest,C_Neck,C_Head,C_Hair,%_Shoulder,%_UpperArm,%_LowerArm,%_Hand,"
     "%_Index1,%_Index2,%_Little1,%_UpperLeg,%_LowerLeg,%_Foot,%_ToeBase"}};

static uint32_t left_node(uint32_t node) {
    return node > TOES ? node - TO_RIGHT : node;
}

static void write_name(const person_options *options, uint32_t node, char name[48]) {
    if (options->names == NUMBERED || node == ARMATURE) {
        snprintf(name, 48, "Bone.%03u", node);
        return;
    }
    const char *text = conventions[options->names].names;
    for (uint32_t i = ROOT; i < left_node(node); i++) {
        text += strcspn(text, ",") + 1;
    }
    const int size = (int)strcspn(text, ",");
    const int before = (int)strcspn(text, ",%");
    const int after = before + (before < size);
    const char *side = conventions[options->names].sides[(node > TOES) != options->swapped_sides];
    snprintf(name, 48, "%s%.*s%s%.*s", conventions[options->names].prefix, before, text,
             before < size ? side : "", size - after, text + after);
}

static uint32_t body_parent(uint32_t node) {
    const uint32_t parent = layout[left_node(node)].parent;
    return node > TOES && parent >= SHOULDER ? parent + TO_RIGHT : parent;
}

static uint32_t rig_parent(const person_options *options, uint32_t node) {
    const uint32_t parent = body_parent(node);
    if (options->short_spine && (node == UPPER_CHEST || node == NECK)) {
        return ARMATURE;
    }
    if (options->short_spine && (parent == UPPER_CHEST || parent == NECK)) {
        return CHEST;
    }
    if (options->without_toes && left_node(node) == TOES) {
        return ARMATURE;
    }
    return options->feet_on_root && left_node(node) == FOOT ? ROOT : parent;
}

static snw_quat random_rotation(uint32_t seed) {
    double parts[4];
    for (int c = 0; c < 4; c++) {
        seed = (seed ^ seed >> 15) * 2246822519U + 1;
        parts[c] = (seed >> 8) / 8388608.0 - 1;
    }
    return snw_quat_normalised(SNW_QUAT(parts));
}

static snw_vec3 body_offset(const person_options *options, uint32_t node) {
    const uint32_t left = left_node(node);
    snw_vec3 offset = layout[left].offset;
    if (options->is_stocky) {
        offset.x *= left == THIGH ? 2 : 1;
        offset.y = left == HIPS ? 0.565 : offset.y * (left == SHIN || left == FOOT ? 0.5 : 1);
    }
    offset.x *= node > TOES ? -1 : 1;
    return offset;
}

/* A joint's rotation from the T-pose, in the body's axes. Key -1 is the pose that it was modelled in. */
static snw_quat bend(const person_options *options, uint32_t node, int key) {
    if (key >= 0) {
        const snw_vec3 axis =
            snw_vec3_normalise(snw_quat_vector(random_rotation(node * 977 + (uint32_t)key)));
        return node == ROOT ? snw_quat_from_axis_angle(y_axis, 0.3 * key)
                            : snw_quat_from_axis_angle(axis, 0.5);
    }
    if (options->on_all_fours && node == SPINE) {
        return snw_quat_from_axis_angle(x_axis, 1.4);
    }
    const double drop = options->a_pose * ((left_node(node) == ARM) * 0.8 - (left_node(node) == THIGH) * 0.1);
    return snw_quat_from_axis_angle(z_axis, node > TOES ? drop : -drop);
}

/* The joints' transforms in the armature, and from those each one's in its parent. */
static void pose_rig(const person_options *options, int key, snw_frame *frames, sinew_transform *locals) {
    const double unit = options->centimetres ? 0.01 : 1;
    const snw_quat tilt = snw_quat_from_axis_angle(x_axis, options->z_up * SNW_PI / 2);
    snw_frame body[NODE_COUNT] = {{SNW_AFFINE_IDENTITY, SNW_QUAT_IDENTITY}};
    frames[ARMATURE] = body[ARMATURE];
    for (uint32_t node = ROOT; node < NODE_COUNT; node++) {
        snw_trs parts = {.scale = {1, 1, 1}};
        const snw_vec3 travel = {0.02 * key * (node == HIPS), -0.03 * key * (node == HIPS),
                                 0.25 * key * (node == ROOT)};
        snw_vec3_store(snw_vec3_add(body_offset(options, node), snw_vec3_scale(travel, key > 0)),
                       parts.translation);
        snw_quat_store(bend(options, node, key), parts.rotation);
        body[node] = snw_frame_child(&body[body_parent(node)], &parts);
        const snw_quat axes = snw_quat_product(
            snw_quat_from_axis_angle(node == HEAD ? y_axis : x_axis,
                                     node == options->rolled ? options->roll : 0),
            options->axes_seed ? random_rotation(options->axes_seed * 7919 + node) : SNW_QUAT_IDENTITY);
        snw_vec3_store(snw_quat_rotate(tilt, snw_vec3_scale(snw_frame_origin(&body[node]), 1 / unit)),
                       parts.translation);
        snw_quat_store(snw_quat_product(tilt, snw_quat_product(body[node].rotation, axes)), parts.rotation);
        frames[node] = snw_frame_child(&frames[ARMATURE], &parts);
        const snw_frame *parent = &frames[rig_parent(options, node)];
        const snw_vec3 offset = snw_affine_inverse_point(&parent->matrix, snw_frame_origin(&frames[node]));
        locals[node] =
            (sinew_transform){{(float)offset.x, (float)offset.y, (float)offset.z}, .scale = {1, 1, 1}};
        snw_quat_store_floats(snw_quat_relative(parent->rotation, frames[node].rotation),
                              locals[node].rotation);
    }
    locals[ARMATURE] = (sinew_transform){.scale = {(float)unit, (float)unit, (float)unit}};
    snw_quat_store_floats(
        snw_quat_product(snw_quat_from_axis_angle(y_axis, options->facing), snw_quat_conjugate(tilt)),
        locals[ARMATURE].rotation);
}

static sinew_clip *make_motion(const person_options *options, const sinew_rig *rig, bool is_still) {
    const size_t slots = options->interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1;
    float values[NODE_COUNT + 2][3 * 4 * KEY_COUNT] = {0};
    sinew_track tracks[NODE_COUNT + 2];
    static const float times[KEY_COUNT] = {0, 0.25F, 0.5F, 0.75F, 1};
    for (size_t key = 0; key < KEY_COUNT; key++) {
        snw_frame frames[NODE_COUNT];
        sinew_transform locals[NODE_COUNT];
        pose_rig(options, is_still ? -1 : (int)key, frames, locals);
        for (uint32_t i = ROOT; i < NODE_COUNT + 2; i++) {
            const bool rotates = i < NODE_COUNT;
            const uint32_t node = rotates ? i : ROOT + i - NODE_COUNT;
            const size_t width = 3 + (size_t)rotates;
            memcpy(values[i] + (key * slots + slots / 2) * width,
                   rotates ? locals[node].rotation : locals[node].translation, width * sizeof(float));
            tracks[i] = (sinew_track){rotates ? SINEW_PATH_ROTATION : SINEW_PATH_TRANSLATION,
                                      node,
                                      .interpolation = options->interpolation,
                                      .key_count = KEY_COUNT,
                                      .times = times,
                                      .values = values[i]};
        }
    }
    sinew_clip *clip = NULL;
    CHECK_OK(sinew_clip_create(rig, &(sinew_clip_desc){"Move", tracks + ROOT, .track_count = NODE_COUNT + 1},
                               &clip, &last_error));
    return clip;
}

static sinew_skin *make_skin(const sinew_rig *rig, const snw_frame *modelled) {
    uint32_t joints[NODE_COUNT];
    float inverse_binds[NODE_COUNT][16] = {0};
    for (uint32_t node = ROOT; node < NODE_COUNT; node++) {
        const snw_affine inverse = snw_affine_inverse(&modelled[node].matrix);
        joints[node] = node;
        for (int i = 0; i < 12; i++) {
            inverse_binds[node][i / 3 * 4 + i % 3] = (float)inverse.rows[i % 3][i / 3];
        }
        inverse_binds[node][15] = 1;
    }
    sinew_skin *skin = NULL;
    CHECK_OK(sinew_skin_create(
        rig, &(sinew_skin_desc){"", joints + ROOT, NODE_COUNT - 1, inverse_binds[ROOT]}, &skin, &last_error));
    return skin;
}

sinew_asset *make_person(person_options options) {
    snw_frame frames[NODE_COUNT];
    sinew_transform locals[NODE_COUNT];
    sinew_node nodes[NODE_COUNT];
    char names[NODE_COUNT][48];
    pose_rig(&options, options.rests_posed ? 3 : -1, frames, locals);
    if (options.only_posed) {
        float *rotation = locals[options.only_posed].rotation;
        snw_quat_store_floats(snw_quat_product(SNW_QUAT(rotation), snw_quat_from_axis_angle(x_axis, 1)),
                              rotation);
    }
    for (uint32_t node = 0; node < NODE_COUNT; node++) {
        write_name(&options, node, names[node]);
        nodes[node] =
            (sinew_node){names[node], rig_parent(&options, node), .translation = locals[node].translation,
                         .rotation = locals[node].rotation, .scale = locals[node].scale};
    }
    sinew_rig *rig = NULL;
    CHECK_OK(sinew_rig_create(&(sinew_rig_desc){nodes, .node_count = NODE_COUNT}, &rig, &last_error));
    pose_rig(&options, -1, frames, locals);
    sinew_skin *skin = options.without_skin ? NULL : make_skin(rig, frames);
    const sinew_animation animations[] = {
        {.clip = make_motion(&options, rig, false)},
        {.name = options.pose_clip, .clip = options.pose_clip ? make_motion(&options, rig, true) : NULL}};
    sinew_asset *asset = NULL;
    CHECK_OK(sinew_asset_create(&(sinew_asset_desc){rig, animations, options.pose_clip ? 2 : 1, &skin,
                                                    .skin_count = !options.without_skin},
                                &asset, &last_error));
    return asset;
}

const sinew_clip *first_clip(const sinew_asset *asset) {
    return sinew_asset_animation(asset, 0)->clip;
}

sinew_transform local_at(const sinew_clip *clip, double seconds, uint32_t node) {
    sinew_pose *pose = NULL;
    sinew_transform local;
    CHECK_OK(sinew_pose_create(sinew_clip_rig(clip), &pose, &last_error));
    CHECK_OK(sinew_clip_sample(clip, seconds, pose, &last_error));
    CHECK_OK(sinew_pose_get_transform(pose, node, &local, &last_error));
    sinew_pose_destroy(pose);
    return local;
}

void check_same_rotations(const sinew_clip *expected, const sinew_clip *clip) {
    for (uint32_t node = ROOT; node < NODE_COUNT; node++) {
        const sinew_transform wanted = local_at(expected, 0.61, node);
        const sinew_transform got = local_at(clip, 0.61, node);
        CHECK_RANGE(snw_quat_angle(snw_quat_relative(SNW_QUAT(wanted.rotation), SNW_QUAT(got.rotation))), 0,
                    1e-5);
    }
}

void positions_at(const sinew_clip *clip, double seconds, snw_vec3 *positions) {
    const sinew_rig *rig = sinew_clip_rig(clip);
    sinew_pose *pose = NULL;
    CHECK_OK(sinew_pose_create(rig, &pose, &last_error));
    CHECK_OK(sinew_clip_sample(clip, seconds, pose, &last_error));
    for (uint32_t i = 0; i < sinew_rig_node_count(rig); i++) {
        positions[i] = (snw_vec3){0, 0, 0};
        for (uint32_t node = i; node != SINEW_NONE; node = sinew_rig_node(rig, node)->parent) {
            sinew_transform local;
            CHECK_OK(sinew_pose_get_transform(pose, node, &local, &last_error));
            const snw_vec3 scaled = {positions[i].x * local.scale[0], positions[i].y * local.scale[1],
                                     positions[i].z * local.scale[2]};
            positions[i] =
                snw_vec3_add(snw_quat_rotate(SNW_QUAT(local.rotation), scaled), SNW_VEC3(local.translation));
        }
    }
    sinew_pose_destroy(pose);
}

double farthest_apart(const sinew_clip *expected, const sinew_clip *clip, double facing, uint32_t first) {
    double farthest = 0;
    for (int step = 0; step <= 44; step++) {
        snw_vec3 positions[2][NODE_COUNT] = {0};
        positions_at(expected, step / 44.0, positions[0]);
        positions_at(clip, step / 44.0, positions[1]);
        for (uint32_t node = first; node < NODE_COUNT; node++) {
            const snw_vec3 turned =
                snw_quat_rotate(snw_quat_from_axis_angle(y_axis, facing), positions[0][node]);
            farthest = fmax(farthest, snw_vec3_distance(turned, positions[1][node]));
        }
    }
    return farthest;
}
