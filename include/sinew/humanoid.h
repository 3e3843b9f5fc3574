/* The bones of a humanoid, which are those of VRM 1.0, and what a VRM file declares about its figure. */
#ifndef SINEW_HUMANOID_H
#define SINEW_HUMANOID_H

#include "sinew/core.h"

SINEW_BEGIN_DECLS

typedef enum sinew_bone {
    SINEW_BONE_HIPS,
    SINEW_BONE_SPINE,
    SINEW_BONE_CHEST,
    SINEW_BONE_UPPER_CHEST,
    SINEW_BONE_NECK,
    SINEW_BONE_HEAD,
    SINEW_BONE_JAW,
    SINEW_BONE_LEFT_EYE,
    SINEW_BONE_LEFT_UPPER_LEG,
    SINEW_BONE_LEFT_LOWER_LEG,
    SINEW_BONE_LEFT_FOOT,
    SINEW_BONE_LEFT_TOES,
    SINEW_BONE_LEFT_SHOULDER,
    SINEW_BONE_LEFT_UPPER_ARM,
    SINEW_BONE_LEFT_LOWER_ARM,
    SINEW_BONE_LEFT_HAND,
    SINEW_BONE_LEFT_THUMB_METACARPAL,
    SINEW_BONE_LEFT_THUMB_PROXIMAL,
    SINEW_BONE_LEFT_THUMB_DISTAL,
    SINEW_BONE_LEFT_INDEX_PROXIMAL,
    SINEW_BONE_LEFT_INDEX_INTERMEDIATE,
    SINEW_BONE_LEFT_INDEX_DISTAL,
    SINEW_BONE_LEFT_MIDDLE_PROXIMAL,
    SINEW_BONE_LEFT_MIDDLE_INTERMEDIATE,
    SINEW_BONE_LEFT_MIDDLE_DISTAL,
    SINEW_BONE_LEFT_RING_PROXIMAL,
    SINEW_BONE_LEFT_RING_INTERMEDIATE,
    SINEW_BONE_LEFT_RING_DISTAL,
    SINEW_BONE_LEFT_LITTLE_PROXIMAL,
    SINEW_BONE_LEFT_LITTLE_INTERMEDIATE,
    SINEW_BONE_LEFT_LITTLE_DISTAL,
    SINEW_BONE_RIGHT_EYE,
    SINEW_BONE_RIGHT_UPPER_LEG,
    SINEW_BONE_RIGHT_LOWER_LEG,
    SINEW_BONE_RIGHT_FOOT,
    SINEW_BONE_RIGHT_TOES,
    SINEW_BONE_RIGHT_SHOULDER,
    SINEW_BONE_RIGHT_UPPER_ARM,
    SINEW_BONE_RIGHT_LOWER_ARM,
    SINEW_BONE_RIGHT_HAND,
    SINEW_BONE_RIGHT_THUMB_METACARPAL,
    SINEW_BONE_RIGHT_THUMB_PROXIMAL,
    SINEW_BONE_RIGHT_THUMB_DISTAL,
    SINEW_BONE_RIGHT_INDEX_PROXIMAL,
    SINEW_BONE_RIGHT_INDEX_INTERMEDIATE,
    SINEW_BONE_RIGHT_INDEX_DISTAL,
    SINEW_BONE_RIGHT_MIDDLE_PROXIMAL,
    SINEW_BONE_RIGHT_MIDDLE_INTERMEDIATE,
    SINEW_BONE_RIGHT_MIDDLE_DISTAL,
    SINEW_BONE_RIGHT_RING_PROXIMAL,
    SINEW_BONE_RIGHT_RING_INTERMEDIATE,
    SINEW_BONE_RIGHT_RING_DISTAL,
    SINEW_BONE_RIGHT_LITTLE_PROXIMAL,
    SINEW_BONE_RIGHT_LITTLE_INTERMEDIATE,
    SINEW_BONE_RIGHT_LITTLE_DISTAL,
    SINEW_BONE_COUNT
} sinew_bone;

typedef struct sinew_humanoid {
    uint32_t nodes[SINEW_BONE_COUNT]; /* For each sinew_bone, its node or SINEW_NONE. */
} sinew_humanoid;

/* One morph target that an expression drives. */
typedef struct sinew_expression_morph {
    uint32_t node, index;
    float weight; /* When the expression is at 1. */
} sinew_expression_morph;

/* The kinds of expression that another may suppress. */
typedef enum sinew_expression_group {
    SINEW_EXPRESSION_MOUTH = 1,
    SINEW_EXPRESSION_BLINK = 2
} sinew_expression_group;

typedef struct sinew_expression {
    const char *name; /* A preset has its name in VRM 1.0. */
    uint32_t driver;  /* In an animation file, the node whose X is its weight. Otherwise SINEW_NONE. */
    const sinew_expression_morph *morphs;
    uint32_t morph_count;
    bool is_binary;
    uint32_t blocks, fades; /* The groups that it stops, and those that it weakens by its weight. */
} sinew_expression;

/* From the extension VRMC_vrm, VRM or VRMC_vrm_animation. */
typedef struct sinew_avatar {
    sinew_humanoid humanoid;
    const sinew_expression *expressions;
    uint32_t expression_count;
} sinew_avatar;

SINEW_END_DECLS

#endif
