#include "offline/retarget/bones.h"

#include <string.h>

const char *sinew_bone_name(uint32_t bone) {
    static const char *const names[SINEW_BONE_COUNT] = {"hips",
                                                        "spine",
                                                        "chest",
                                                        "upperChest",
                                                        "neck",
                                                        "head",
                                                        "jaw",
                                                        "leftEye",
                                                        "leftUpperLeg",
                                                        "leftLowerLeg",
                                                        "leftFoot",
                                                        "leftToes",
                                                        "leftShoulder",
                                                        "leftUpperArm",
                                                        "leftLowerArm",
                                                        "leftHand",
                                                        "leftThumbMetacarpal",
                                                        "leftThumbProximal",
                                                        "leftThumbDistal",
                                                        "leftIndexProximal",
                                                        "leftIndexIntermediate",
                                                        "leftIndexDistal",
                                                        "leftMiddleProximal",
                                                        "leftMiddleIntermediate",
                                                        "leftMiddleDistal",
                                                        "leftRingProximal",
                                                        "leftRingIntermediate",
                                                        "leftRingDistal",
                                                        "leftLittleProximal",
                                                        "leftLittleIntermediate",
                                                        "leftLittleDistal",
                                                        "rightEye",
                                                        "rightUpperLeg",
                                                        "rightLowerLeg",
                                                        "rightFoot",
                                                        "rightToes",
                                                        "rightShoulder",
                                                        "rightUpperArm",
                                                        "rightLowerArm",
                                                        "rightHand",
                                                        "rightThumbMetacarpal",
                                                        "rightThumbProximal",
                                                        "rightThumbDistal",
                                                        "rightIndexProximal",
                                                        "rightIndexIntermediate",
                                                        "rightIndexDistal",
                                                        "rightMiddleProximal",
                                                        "rightMiddleIntermediate",
                                                        "rightMiddleDistal",
                                                        "rightRingProximal",
                                                        "rightRingIntermediate",
                                                        "rightRingDistal",
                                                        "rightLittleProximal",
                                                        "rightLittleIntermediate",
                                                        "rightLittleDistal"};
    return bone < SINEW_BONE_COUNT ? names[bone] : NULL;
}

uint32_t snw_bone_named(const char *name) {
    for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
        if (strcmp(name, sinew_bone_name(bone)) == 0) {
            return bone;
        }
    }
    return SINEW_NONE;
}

bool snw_bone_is_required(uint32_t bone) {
    const uint32_t left = snw_left_bone(bone);
    return bone == SINEW_BONE_HIPS || bone == SINEW_BONE_SPINE || bone == SINEW_BONE_HEAD ||
           (left >= SINEW_BONE_LEFT_UPPER_LEG && left <= SINEW_BONE_LEFT_FOOT) ||
           (left >= SINEW_BONE_LEFT_UPPER_ARM && left <= SINEW_BONE_LEFT_HAND);
}

static uint32_t direct_parent(uint32_t bone) {
    const uint32_t left = snw_left_bone(bone);
    if (left == SINEW_BONE_HIPS) {
        return SINEW_NONE;
    }
    if (left == SINEW_BONE_LEFT_EYE) {
        return SINEW_BONE_HEAD;
    }
    if (left == SINEW_BONE_LEFT_UPPER_LEG) {
        return SINEW_BONE_HIPS;
    }
    if (left == SINEW_BONE_LEFT_SHOULDER) {
        return SINEW_BONE_UPPER_CHEST;
    }
    const uint32_t finger = left - SINEW_BONE_LEFT_THUMB_METACARPAL;
    return left >= SINEW_BONE_LEFT_THUMB_METACARPAL && finger % 3 == 0 ? bone - finger - 1 : bone - 1;
}

uint32_t snw_bone_parent(const sinew_humanoid *humanoid, uint32_t bone) {
    do {
        bone = direct_parent(bone);
    } while (bone != SINEW_NONE && humanoid->nodes[bone] == SINEW_NONE);
    return bone;
}
