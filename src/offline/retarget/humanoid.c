/* Finds the rest of a humanoid from its limbs, and checks the whole against its shape. */
#include "offline/retarget/skeleton.h"

#include <stdio.h>

/* Sets a bone unless it was given, and returns its node. */
static uint32_t settle(snw_skeleton *skeleton, uint32_t bone, uint32_t node) {
    uint32_t *nodes = skeleton->humanoid.nodes;
    if (nodes[bone] == SNW_UNSAID) {
        for (uint32_t other = 0; other < SINEW_BONE_COUNT; other++) {
            node = nodes[other] == node ? SINEW_NONE : node;
        }
        nodes[bone] = node == skeleton->count ? SINEW_NONE : node;
    }
    return nodes[bone];
}

static uint32_t common_ancestor(const snw_skeleton *skeleton, uint32_t a, uint32_t b) {
    while (!snw_joint_holds(skeleton, a, b)) {
        a = skeleton->joints[a].parent;
    }
    return a;
}

static uint32_t fork_of(const snw_skeleton *skeleton, uint32_t left_bone) {
    return common_ancestor(skeleton, snw_bone_node(skeleton, left_bone, SNW_LEFT),
                           snw_bone_node(skeleton, left_bone, SNW_RIGHT));
}

/* The child that goes on along the middle of the body, away from the hips; or SINEW_NONE. */
static uint32_t next_upwards(const snw_skeleton *skeleton, uint32_t node) {
    const snw_vec3 up = snw_vec3_sub(snw_bone_middle(skeleton, SINEW_BONE_LEFT_UPPER_ARM),
                                     snw_bone_middle(skeleton, SINEW_BONE_LEFT_UPPER_LEG));
    uint32_t best = SINEW_NONE;
    double highest = 0;
    for (uint32_t child = skeleton->joints[node].first_child; child != SINEW_NONE;
         child = skeleton->joints[child].next_sibling) {
        const snw_joint *joint = &skeleton->joints[child];
        const double height = snw_vec3_dot(snw_joint_offset(skeleton, node, child), up);
        const bool has_one_arm =
            snw_joint_holds(skeleton, child, snw_bone_node(skeleton, SINEW_BONE_LEFT_UPPER_ARM, SNW_LEFT)) !=
            snw_joint_holds(skeleton, child, snw_bone_node(skeleton, SINEW_BONE_LEFT_UPPER_ARM, SNW_RIGHT));
        if (joint->is_bone && joint->meaning.side == SNW_NO_SIDE && joint->meaning.part != SNW_PART_HELPER &&
            joint->meaning.part != SNW_PART_JAW && !has_one_arm && height > highest) {
            highest = height;
            best = child;
        }
    }
    return best;
}

/* With no name to go by, the head ends the chain that rises from the chest. A bare tip after a neck and a
 * head only marks the top of the skull. */
static uint32_t find_head(const snw_skeleton *skeleton) {
    const snw_joint *joints = skeleton->joints;
    const uint32_t chest = fork_of(skeleton, SINEW_BONE_LEFT_UPPER_ARM);
    uint32_t head = snw_find_part(skeleton, chest, SNW_PART_HEAD, SNW_NO_SIDE);
    head = head != SINEW_NONE ? head : snw_find_part(skeleton, skeleton->count, SNW_PART_HEAD, SNW_NO_SIDE);
    if (head != SINEW_NONE) {
        return head;
    }
    head = snw_find_part(skeleton, chest, SNW_PART_SPINE, SNW_NO_SIDE);
    head = head != SINEW_NONE ? head : next_upwards(skeleton, chest);
    uint32_t steps = 1;
    for (uint32_t next = 0; head != SINEW_NONE && (next = next_upwards(skeleton, head)) != SINEW_NONE;
         steps++) {
        const bool branches = joints[joints[head].first_child].next_sibling != SINEW_NONE;
        const bool is_tip = joints[next].first_child == SINEW_NONE && steps >= 2;
        if (joints[next].meaning.part == SNW_PART_UNKNOWN && (branches || is_tip)) {
            break;
        }
        head = next;
    }
    return head;
}

/* Of the ancestors of `node` that are below `top`, the nearest to a point. */
static uint32_t nearest_ancestor(const snw_skeleton *skeleton, uint32_t node, uint32_t top, snw_vec3 point) {
    uint32_t best = SINEW_NONE;
    double least = INFINITY;
    for (node = skeleton->joints[node].parent; node != top && node != skeleton->count;
         node = skeleton->joints[node].parent) {
        const double distance = snw_vec3_distance(snw_joint_position(skeleton, node), point);
        best = distance < least ? node : best;
        least = fmin(least, distance);
    }
    return best;
}

static uint32_t find_hips(const snw_skeleton *skeleton, uint32_t head) {
    const snw_joint *joints = skeleton->joints;
    const uint32_t fork = common_ancestor(skeleton, fork_of(skeleton, SINEW_BONE_LEFT_UPPER_LEG), head);
    const snw_vec3 between_legs = snw_bone_middle(skeleton, SINEW_BONE_LEFT_UPPER_LEG);
    if (fork == skeleton->count || snw_vec3_distance(snw_joint_position(skeleton, fork), between_legs) >
                                       0.7 * snw_leg_length(skeleton)) {
        return nearest_ancestor(skeleton, head, fork, between_legs); /* The legs hang from the root. */
    }
    /* 3ds Max hangs the legs from the spine. */
    return joints[fork].meaning.part == SNW_PART_SPINE &&
                   joints[joints[fork].parent].meaning.part == SNW_PART_HIPS
               ? joints[fork].parent
               : fork;
}

static uint32_t ancestor_at(const snw_skeleton *skeleton, uint32_t node, uint32_t depth) {
    while (skeleton->joints[node].depth > depth) {
        node = skeleton->joints[node].parent;
    }
    return node;
}

static void find_trunk(snw_skeleton *skeleton) {
    const snw_joint *joints = skeleton->joints;
    const uint32_t head = settle(skeleton, SINEW_BONE_HEAD, find_head(skeleton));
    const uint32_t hips =
        settle(skeleton, SINEW_BONE_HIPS, head == SINEW_NONE ? head : find_hips(skeleton, head));
    if (hips == head || !snw_joint_holds(skeleton, hips, head)) {
        return;
    }
    uint32_t chest =
        common_ancestor(skeleton, fork_of(skeleton, SINEW_BONE_LEFT_UPPER_ARM), joints[head].parent);
    if (joints[chest].depth <= joints[hips].depth) { /* The arms hang elsewhere. */
        const snw_vec3 breast = snw_vec3_lerp(snw_bone_middle(skeleton, SINEW_BONE_LEFT_UPPER_ARM),
                                              snw_bone_middle(skeleton, SINEW_BONE_LEFT_UPPER_LEG), 0.25);
        chest = nearest_ancestor(skeleton, head, hips, breast);
    } else if (joints[chest].meaning.part == SNW_PART_NECK && joints[chest].parent != hips) {
        chest = joints[chest].parent; /* 3ds Max hangs them from the neck. */
    }
    if (chest == SINEW_NONE) {
        return;
    }
    uint32_t first = joints[hips].depth + 1;
    first += first < joints[chest].depth &&
             joints[ancestor_at(skeleton, chest, first)].meaning.part == SNW_PART_HIPS;
    const uint32_t count = joints[chest].depth + 1 - first;
    settle(skeleton, SINEW_BONE_SPINE, ancestor_at(skeleton, chest, first));
    settle(skeleton, SINEW_BONE_CHEST, ancestor_at(skeleton, chest, first + count / 2));
    settle(skeleton, SINEW_BONE_UPPER_CHEST, chest);
    settle(skeleton, SINEW_BONE_NECK, ancestor_at(skeleton, head, joints[chest].depth + 1));
    settle(skeleton, SINEW_BONE_JAW, snw_find_part(skeleton, head, SNW_PART_JAW, SNW_NO_SIDE));
}

static uint32_t find_shoulder(const snw_skeleton *skeleton, uint32_t side) {
    const uint32_t parent = skeleton->joints[snw_bone_node(skeleton, SINEW_BONE_LEFT_UPPER_ARM, side)].parent;
    const uint32_t named = snw_find_part(skeleton, skeleton->count, SNW_PART_SHOULDER, side);
    const bool is_shared =
        snw_joint_holds(skeleton, parent, snw_bone_node(skeleton, SINEW_BONE_LEFT_UPPER_ARM, 1 - side));
    if (snw_joint_holds(skeleton, named, parent) ||
        skeleton->joints[parent].meaning.part == SNW_PART_HELPER) {
        return named;
    }
    return is_shared ? SINEW_NONE : parent;
}

static uint32_t find_toes(const snw_skeleton *skeleton, uint32_t side) {
    const uint32_t foot = snw_bone_node(skeleton, SINEW_BONE_LEFT_FOOT, side);
    const uint32_t named = snw_find_part(skeleton, foot, SNW_PART_TOES, side);
    const uint32_t child = skeleton->joints[foot].first_child;
    const bool has_one_bone = child != SINEW_NONE && skeleton->joints[child].next_sibling == SINEW_NONE &&
                              skeleton->joints[child].is_bone &&
                              skeleton->joints[child].meaning.part != SNW_PART_HELPER;
    return named == SINEW_NONE && has_one_bone ? child : named;
}

static void find_extremities(snw_skeleton *skeleton, uint32_t side) {
    const uint32_t head = skeleton->humanoid.nodes[SINEW_BONE_HEAD];
    const uint32_t hand = snw_bone_node(skeleton, SINEW_BONE_LEFT_HAND, side);
    settle(skeleton, snw_sided_bone(SINEW_BONE_LEFT_EYE, side),
           snw_find_part(skeleton, head, SNW_PART_EYE, side));
    settle(skeleton, snw_sided_bone(SINEW_BONE_LEFT_SHOULDER, side), find_shoulder(skeleton, side));
    settle(skeleton, snw_sided_bone(SINEW_BONE_LEFT_TOES, side), find_toes(skeleton, side));
    for (uint32_t finger = 0; finger < 5; finger++) {
        uint32_t node =
            skeleton->joints[hand].meaning.part == SNW_PART_PALM ? skeleton->joints[hand].parent : hand;
        for (uint32_t i = 0; i < 3; i++) {
            node = settle(skeleton, snw_sided_bone(SINEW_BONE_LEFT_THUMB_METACARPAL + 3 * finger + i, side),
                          snw_find_part(skeleton, node, (snw_part)(SNW_PART_THUMB + finger), side));
        }
    }
}

/* Those that are SNW_UNSAID are still to be found. */
static sinew_status check_required(const sinew_humanoid *humanoid, const char *before, const char *after,
                                   sinew_error *error) {
    char list[256] = "";
    size_t size = 0;
    for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
        if (snw_bone_is_required(bone) && humanoid->nodes[bone] == SINEW_NONE) {
            size += (size_t)snprintf(list + size, sizeof list - size, "%s%s", size ? ", " : "",
                                     sinew_bone_name(bone));
        }
    }
    return size ? SNW_FAIL(error, SINEW_ERROR_INVALID, "%s %s%s", before, list, after) : SINEW_OK;
}

static sinew_status check_hierarchy(const snw_skeleton *skeleton, sinew_error *error) {
    const uint32_t *nodes = skeleton->humanoid.nodes;
    for (uint32_t bone = 1; bone < SINEW_BONE_COUNT; bone++) {
        for (uint32_t other = 0; other < bone && nodes[bone] != SINEW_NONE; other++) {
            if (nodes[other] == nodes[bone]) {
                return SNW_FAIL(error, SINEW_ERROR_INVALID, "\"%s\" is both %s and %s",
                                skeleton->joints[nodes[bone]].name, sinew_bone_name(other),
                                sinew_bone_name(bone));
            }
        }
        const uint32_t parent = snw_bone_parent(&skeleton->humanoid, bone);
        if (snw_joint_holds(skeleton, nodes[bone], nodes[parent])) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID, "its %s \"%s\" is above its %s \"%s\"",
                            sinew_bone_name(bone), skeleton->joints[nodes[bone]].name,
                            sinew_bone_name(parent), skeleton->joints[nodes[parent]].name);
        }
        const uint32_t left = snw_left_bone(bone);
        if (snw_bone_is_required(bone) && left > SINEW_BONE_LEFT_UPPER_LEG &&
            left != SINEW_BONE_LEFT_UPPER_ARM &&
            !(snw_vec3_length(snw_joint_offset(skeleton, nodes[parent], nodes[bone])) > 0)) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID, "its %s \"%s\" has no length",
                            sinew_bone_name(parent), skeleton->joints[nodes[parent]].name);
        }
    }
    return SINEW_OK;
}

static snw_vec3 leftwards(const snw_skeleton *skeleton, uint32_t left_bone) {
    return snw_joint_offset(skeleton, snw_bone_node(skeleton, left_bone, SNW_RIGHT),
                            snw_bone_node(skeleton, left_bone, SNW_LEFT));
}

/* A fox has the names of a humanoid, and a rig's left and right may be swapped. A figure whose hips were
 * given may stand in any posture. That does not settle its sides, which a map may just repeat. */
static sinew_status check_shape(snw_skeleton *skeleton, bool was_given, sinew_error *error) {
    const snw_vec3 between_legs = snw_bone_middle(skeleton, SINEW_BONE_LEFT_UPPER_LEG);
    const snw_vec3 up = snw_vec3_sub(between_legs, snw_bone_middle(skeleton, SINEW_BONE_LEFT_FOOT));
    const snw_vec3 trunk = snw_vec3_sub(snw_bone_middle(skeleton, SINEW_BONE_LEFT_UPPER_ARM), between_legs);
    const snw_vec3 left = leftwards(skeleton, SINEW_BONE_LEFT_UPPER_LEG);
    if (!was_given && snw_vec3_angle(up, trunk) > 50 * SNW_DEGREE) {
        memset(&skeleton->humanoid, 0xFF, sizeof skeleton->humanoid);
        return SNW_FAIL(error, SINEW_ERROR_INVALID,
                        "it lacks an upright spine: its trunk is at %d degrees to its legs, as on all fours",
                        (int)(snw_vec3_angle(up, trunk) / SNW_DEGREE));
    }
    if (!(snw_vec3_dot(left, leftwards(skeleton, SINEW_BONE_LEFT_UPPER_ARM)) > 0)) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID,
                        "its sides are in doubt: its left arm and its left leg are on opposite sides");
    }
    const uint32_t toes = snw_bone_node(skeleton, SINEW_BONE_LEFT_TOES, SNW_LEFT);
    if (!sinew_asset_avatar(skeleton->asset) && toes != SINEW_NONE &&
        snw_affine_determinant(&skeleton->joints[toes].rest.matrix) > 0 &&
        snw_vec3_angle(
            snw_joint_offset(skeleton, snw_bone_node(skeleton, SINEW_BONE_LEFT_FOOT, SNW_LEFT), toes),
            snw_vec3_cross(left, up)) > 110 * SNW_DEGREE) {
        return SNW_FAIL(
            error, SINEW_ERROR_INVALID,
            "its sides are in doubt: by the way that its toes point, \"%s\" is on its right; swap "
            "left and right in a map, or map leftToes to null if they do point backwards",
            skeleton->joints[toes].name);
    }
    return SINEW_OK;
}

static sinew_status find_unsaid(snw_skeleton *skeleton, sinew_error *error) {
    SNW_TRY(snw_find_limbs(skeleton, error));
    SNW_TRY(check_required(&skeleton->humanoid, "it lacks", "", error));
    find_trunk(skeleton);
    find_extremities(skeleton, SNW_LEFT);
    find_extremities(skeleton, SNW_RIGHT);
    return SINEW_OK;
}

sinew_status snw_find_humanoid(snw_skeleton *skeleton, const sinew_humanoid *given, sinew_error *error) {
    const sinew_avatar *avatar = sinew_asset_avatar(skeleton->asset);
    uint32_t *nodes = skeleton->humanoid.nodes;
    for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
        nodes[bone] = avatar ? avatar->humanoid.nodes[bone] : SNW_UNSAID;
        nodes[bone] = given && given->nodes[bone] != SNW_UNSAID ? given->nodes[bone] : nodes[bone];
    }
    const bool was_given = nodes[SINEW_BONE_HIPS] != SNW_UNSAID;
    const sinew_status status = avatar ? SINEW_OK : find_unsaid(skeleton, error);
    for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
        settle(skeleton, bone, SINEW_NONE);
    }
    if (given) {
        SNW_TRY(check_required(given, "the map has null for",
                               "; name each, or take it out to have it looked for", error));
    }
    SNW_TRY(status);
    SNW_TRY(check_required(&skeleton->humanoid, "it lacks", "", error));
    SNW_TRY(check_hierarchy(skeleton, error));
    return check_shape(skeleton, was_given, error);
}

sinew_status sinew_asset_find_humanoid(const sinew_asset *asset, const sinew_allocator *allocator,
                                       sinew_humanoid *out, sinew_error *error) {
    SNW_REQUIRE(asset, error);
    SNW_REQUIRE(out, error);
    snw_arena arena = snw_arena_make(allocator);
    snw_skeleton skeleton;
    sinew_status status = snw_skeleton_init(&skeleton, asset, &arena, error);
    status = status == SINEW_OK ? snw_find_modelled_pose(&skeleton, NULL, error) : status;
    status = status == SINEW_OK ? snw_find_humanoid(&skeleton, NULL, error) : status;
    *out = skeleton.humanoid;
    snw_arena_free(&arena);
    return status;
}
