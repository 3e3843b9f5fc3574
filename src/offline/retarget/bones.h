/* VRM's bones: their names, and which hangs from which. A parent comes before its children. */
#ifndef SNW_RETARGET_BONES_H
#define SNW_RETARGET_BONES_H

#include "sinew/retarget.h"

/* A side is 0 for the left and 1 for the right. */
static inline uint32_t snw_sided_bone(uint32_t left_bone, uint32_t side) {
    return left_bone + side * (SINEW_BONE_RIGHT_EYE - SINEW_BONE_LEFT_EYE);
}

static inline uint32_t snw_left_bone(uint32_t bone) {
    return bone >= SINEW_BONE_RIGHT_EYE ? bone - (SINEW_BONE_RIGHT_EYE - SINEW_BONE_LEFT_EYE) : bone;
}

/* SINEW_NONE if there is none. */
uint32_t snw_bone_named(const char *name);

bool snw_bone_is_required(uint32_t bone);

/* The nearest bone above it that the humanoid has, or SINEW_NONE. */
uint32_t snw_bone_parent(const sinew_humanoid *humanoid, uint32_t bone);

#endif
