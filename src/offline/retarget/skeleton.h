/* What retargeting needs of an asset: its hierarchy, its rest pose, and the pose that it was modelled in. */
#ifndef SNW_RETARGET_SKELETON_H
#define SNW_RETARGET_SKELETON_H

#include "offline/retarget/bones.h"
#include "offline/retarget/names.h"
#include "runtime/base/arena.h"
#include "runtime/base/error.h"
#include "runtime/math/rotations.h"

typedef struct snw_joint {
    const char *name;
    snw_name_meaning meaning;
    uint32_t parent, first_child, next_sibling;
    uint32_t depth;
    uint32_t rank, end;  /* It and its descendants are `order[rank]` up to `order[end]`. */
    bool is_bone;        /* A skin has it, or the asset has no skins. */
    double reach;        /* The length of the longest chain of bones below it. */
    uint32_t bone_count; /* Below it. */
    snw_trs local;       /* At rest. */
    snw_frame rest;
    snw_frame reference; /* As it was modelled, if that is known; or else at rest. */
    snw_quat to_t_pose;  /* In model space, from its reference rotation to that of a T-pose. */
} snw_joint;

typedef struct snw_skeleton {
    const sinew_asset *asset;
    uint32_t count;
    snw_joint *joints; /* For each node; and one more, which is the parent of the roots. */
    uint32_t *order;   /* Depth first. */
    bool is_modelled;  /* The joints' `reference` is known to be no frame of an animation. */
    sinew_humanoid humanoid;
    snw_vec3 left, up, forward; /* The figure's directions in model space. */
} snw_skeleton;

/* It lives in the arena, and has no bones yet. */
sinew_status snw_skeleton_init(snw_skeleton *skeleton, const sinew_asset *asset, snw_arena *arena,
                               sinew_error *error);

static inline snw_vec3 snw_joint_position(const snw_skeleton *skeleton, uint32_t node) {
    return snw_frame_origin(&skeleton->joints[node].reference);
}

static inline snw_vec3 snw_joint_offset(const snw_skeleton *skeleton, uint32_t from, uint32_t to) {
    return snw_vec3_sub(snw_joint_position(skeleton, to), snw_joint_position(skeleton, from));
}

static inline uint32_t snw_bone_node(const snw_skeleton *skeleton, uint32_t left_bone, uint32_t side) {
    return skeleton->humanoid.nodes[snw_sided_bone(left_bone, side)];
}

/* Halfway between a bone of the left side and its twin on the right. */
static inline snw_vec3 snw_bone_middle(const snw_skeleton *skeleton, uint32_t left_bone) {
    return snw_vec3_lerp(snw_joint_position(skeleton, snw_bone_node(skeleton, left_bone, SNW_LEFT)),
                         snw_joint_position(skeleton, snw_bone_node(skeleton, left_bone, SNW_RIGHT)), 0.5);
}

/* Whether `node` is `top` or below it. False if either is SINEW_NONE. */
static inline bool snw_joint_holds(const snw_skeleton *skeleton, uint32_t top, uint32_t node) {
    return top != SINEW_NONE && node != SINEW_NONE &&
           (top == skeleton->count ||
            (skeleton->joints[top].rank <= skeleton->joints[node].rank &&
             skeleton->joints[node].rank < skeleton->joints[top].end && node != skeleton->count));
}

/* limbs.c */

/* In place of a node: the bone is to be found. */
#define SNW_UNSAID (SINEW_NONE - 1)

/* The topmost joint below `top` whose name says that part and side, or SINEW_NONE. */
uint32_t snw_find_part(const snw_skeleton *skeleton, uint32_t top, snw_part part, uint32_t side);

/* Fills in the arms and legs that are SNW_UNSAID, with SINEW_NONE where it finds none. */
sinew_status snw_find_limbs(snw_skeleton *skeleton, sinew_error *error);

/* humanoid.c */

/* Fills in the skeleton's `humanoid`, as far as it can even when it fails. `given` may be NULL, and has
 * SNW_UNSAID for the bones that it leaves open. */
sinew_status snw_find_humanoid(snw_skeleton *skeleton, const sinew_humanoid *given, sinew_error *error);

/* standing.c: for a skeleton that has no bind pose. */

/* Looks for a pose in which the figure stands: a clip that is named as one, or else the rest pose. It is no
 * failure to find none. */
sinew_status snw_find_modelled_pose(snw_skeleton *skeleton, const sinew_humanoid *given, sinew_error *error);

/* Takes the pose from the humanoid `other`, if that is the same skeleton. `namesakes` has a node of it for
 * each node. */
void snw_borrow_modelled_pose(snw_skeleton *skeleton, const snw_skeleton *other, const uint32_t *namesakes);

/* What shows that a humanoid does not simply stand in its reference pose, or NULL. */
const char *snw_why_posed(snw_skeleton *skeleton);

/* t_pose.c */

/* Sets a humanoid's `left`, `up` and `forward`. */
void snw_find_directions(snw_skeleton *skeleton);

/* Sets a humanoid's directions, and each joint's `to_t_pose`. */
void snw_find_t_pose(snw_skeleton *skeleton);

/* The mean length from hip to ankle. */
double snw_leg_length(const snw_skeleton *skeleton);

/* Whether a node is a palm or a finger that lies beside the hand in the hierarchy, and not below it. */
bool snw_is_beside_hand(const snw_skeleton *skeleton, uint32_t node, uint32_t hand);

#endif
