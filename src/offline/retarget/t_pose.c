/* Brings a humanoid from its reference pose into one T-pose: arms straight out with the palms down, legs
 * straight down. The trunk, the head and the feet stay as they were modelled. A rotation from that pose then
 * means the same on every rig. */
#include "offline/retarget/skeleton.h"

double snw_leg_length(const snw_skeleton *skeleton) {
    double sum = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t *nodes =
            &skeleton->humanoid.nodes[snw_sided_bone(SINEW_BONE_LEFT_UPPER_LEG + i / 2, i % 2)];
        sum += snw_vec3_length(snw_joint_offset(skeleton, nodes[0], nodes[1]));
    }
    return sum / 2;
}

bool snw_is_beside_hand(const snw_skeleton *skeleton, uint32_t node, uint32_t hand) {
    const snw_joint *joints = skeleton->joints;
    return node != hand && joints[node].parent == joints[hand].parent &&
           joints[node].meaning.part >= SNW_PART_PALM;
}

/* The model's axis that is within `limit` of the direction, or else the direction. */
static snw_vec3 snap(snw_vec3 direction, double limit) {
    for (int i = 0; i < 6; i++) {
        const snw_vec3 axis = snw_vec3_scale((snw_vec3){i % 3 == 0, i % 3 == 1, i % 3 == 2}, i < 3 ? 1 : -1);
        if (snw_vec3_angle(direction, axis) < limit) {
            return axis;
        }
    }
    return snw_vec3_normalise(direction);
}

void snw_find_directions(snw_skeleton *skeleton) {
    const uint32_t *nodes = skeleton->humanoid.nodes;
    const snw_vec3 left = snw_vec3_add(
        snw_joint_offset(skeleton, nodes[SINEW_BONE_RIGHT_UPPER_LEG], nodes[SINEW_BONE_LEFT_UPPER_LEG]),
        snw_joint_offset(skeleton, nodes[SINEW_BONE_RIGHT_UPPER_ARM], nodes[SINEW_BONE_LEFT_UPPER_ARM]));
    skeleton->up = snap(snw_vec3_sub(snw_bone_middle(skeleton, SINEW_BONE_LEFT_UPPER_ARM),
                                     snw_bone_middle(skeleton, SINEW_BONE_LEFT_FOOT)),
                        25 * SNW_DEGREE);
    skeleton->left = snw_vec3_normalise(
        snw_vec3_reject(snap(snw_vec3_reject(left, skeleton->up), 2 * SNW_DEGREE), skeleton->up));
    skeleton->forward = snw_vec3_cross(skeleton->left, skeleton->up);
}

static snw_quat then_aim(snw_quat first, snw_vec3 bone, snw_vec3 goal) {
    return snw_quat_product(snw_quat_swing(snw_quat_rotate(first, bone), goal), first);
}

/* A clear bend shows the limb's roll. Without one, the limb is raised sideways, as it was lowered into an
 * A-pose. */
static void straighten_limb(snw_skeleton *skeleton, const uint32_t nodes[3], snw_vec3 goal,
                            snw_vec3 bends_to) {
    const snw_vec3 upper = snw_joint_offset(skeleton, nodes[0], nodes[1]);
    const snw_vec3 lower = snw_joint_offset(skeleton, nodes[1], nodes[2]);
    snw_quat rotation = snw_quat_raise(upper, goal, skeleton->forward);
    const snw_quat roll = snw_quat_twist(goal, snw_quat_rotate(rotation, lower), bends_to);
    if (snw_vec3_angle(upper, lower) > 20 * SNW_DEGREE && snw_quat_angle(roll) < 100 * SNW_DEGREE) {
        rotation = snw_quat_product(roll, rotation);
    }
    skeleton->joints[nodes[0]].to_t_pose = rotation;
    skeleton->joints[nodes[1]].to_t_pose = then_aim(rotation, lower, goal);
}

/* The knuckles show where the hand points and where its palm faces. The forearm rolls with it, or the wrist
 * would be left twisted. */
static void level_hand(snw_skeleton *skeleton, uint32_t side, snw_vec3 outwards) {
    const uint32_t hand = snw_bone_node(skeleton, SINEW_BONE_LEFT_HAND, side);
    const uint32_t index = snw_bone_node(skeleton, SINEW_BONE_LEFT_INDEX_PROXIMAL, side);
    uint32_t last = SINEW_NONE;
    for (uint32_t bone = SINEW_BONE_LEFT_MIDDLE_PROXIMAL; bone <= SINEW_BONE_LEFT_LITTLE_PROXIMAL;
         bone += 3) {
        last = snw_bone_node(skeleton, bone, side) != SINEW_NONE ? snw_bone_node(skeleton, bone, side) : last;
    }
    snw_joint *forearm = &skeleton->joints[snw_bone_node(skeleton, SINEW_BONE_LEFT_LOWER_ARM, side)];
    snw_quat rotation = forearm->to_t_pose;
    if (index != SINEW_NONE && last != SINEW_NONE) {
        const snw_vec3 knuckles = snw_joint_offset(skeleton, last, index);
        rotation = then_aim(
            rotation,
            snw_vec3_add(snw_joint_offset(skeleton, hand, index), snw_joint_offset(skeleton, hand, last)),
            outwards);
        const snw_quat roll =
            snw_quat_twist(outwards, snw_quat_rotate(rotation, knuckles), skeleton->forward);
        forearm->to_t_pose = snw_quat_product(roll, forearm->to_t_pose);
        rotation = snw_quat_product(roll, rotation);
    }
    skeleton->joints[hand].to_t_pose = rotation;
}

static void straighten_fingers(snw_skeleton *skeleton, uint32_t side, snw_vec3 outwards) {
    const uint32_t *nodes = skeleton->humanoid.nodes;
    for (uint32_t i = 0; i < 15; i++) {
        const uint32_t bone = snw_sided_bone(SINEW_BONE_LEFT_THUMB_METACARPAL + i, side);
        if (nodes[bone] == SINEW_NONE) {
            continue;
        }
        const snw_quat above = skeleton->joints[nodes[snw_bone_parent(&skeleton->humanoid, bone)]].to_t_pose;
        const uint32_t next = i % 3 < 2 && nodes[bone + 1] != SINEW_NONE ? nodes[bone + 1] : SINEW_NONE;
        skeleton->joints[nodes[bone]].to_t_pose =
            i < 3 || next == SINEW_NONE
                ? above
                : then_aim(above, snw_joint_offset(skeleton, nodes[bone], next), outwards);
    }
}

/* The joints that are no bones go with the bone above them. */
static void pass_down(snw_skeleton *skeleton) {
    const uint32_t *nodes = skeleton->humanoid.nodes;
    for (uint32_t i = 0; i < skeleton->count; i++) {
        const uint32_t node = skeleton->order[i];
        uint32_t leader = skeleton->joints[node].parent;
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t hand = snw_bone_node(skeleton, SINEW_BONE_LEFT_HAND, side);
            leader = snw_is_beside_hand(skeleton, node, hand) ? hand : leader;
        }
        for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
            leader = nodes[bone] == node ? node : leader;
        }
        skeleton->joints[node].to_t_pose = skeleton->joints[leader].to_t_pose;
    }
}

void snw_find_t_pose(snw_skeleton *skeleton) {
    const uint32_t *nodes = skeleton->humanoid.nodes;
    snw_find_directions(skeleton);
    for (uint32_t side = 0; side < 2; side++) {
        const snw_vec3 outwards = snw_vec3_scale(skeleton->left, side == SNW_LEFT ? 1 : -1);
        straighten_limb(skeleton, &nodes[snw_sided_bone(SINEW_BONE_LEFT_UPPER_LEG, side)],
                        snw_vec3_scale(skeleton->up, -1), snw_vec3_scale(skeleton->forward, -1));
        straighten_limb(skeleton, &nodes[snw_sided_bone(SINEW_BONE_LEFT_UPPER_ARM, side)], outwards,
                        skeleton->forward);
        level_hand(skeleton, side, outwards);
        straighten_fingers(skeleton, side, outwards);
    }
    pass_down(skeleton);
}
