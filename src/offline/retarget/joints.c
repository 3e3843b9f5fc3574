/* Pairs and aligns the joints that are no bones of a humanoid: a tail, a cape, or all of an animal's. */
#include "offline/retarget/retarget.h"

enum {
    MOST_SIBLINGS = 64 /* That are compared by shape. */
};

static bool is_free(const snw_retargeter *retargeter, uint32_t node) {
    return node != SINEW_NONE && retargeter->links[node].from == SINEW_NONE;
}

/* From a joint to another, as it lies in the first one's T-pose. */
static snw_vec3 t_pose_offset(const snw_skeleton *skeleton, uint32_t from, uint32_t to) {
    return snw_quat_rotate(skeleton->joints[from].to_t_pose, snw_joint_offset(skeleton, from, to));
}

/* The child of `parent` with a bone of the same length and as many descendants, which points most alike. */
static uint32_t find_same_shape(const snw_retargeter *retargeter, uint32_t node, uint32_t parent) {
    const snw_joint *own = &retargeter->source.joints[node];
    const snw_joint *joints = retargeter->target.joints;
    const snw_vec3 offset =
        snw_retarget_offset(retargeter, t_pose_offset(&retargeter->source, own->parent, node));
    const double tolerance = 1e-4 * retargeter->size;
    uint32_t best = SINEW_NONE;
    double least = INFINITY;
    uint32_t child = joints[parent].first_child;
    for (int i = 0; child != SINEW_NONE && i < MOST_SIBLINGS; i++, child = joints[child].next_sibling) {
        const snw_vec3 other = t_pose_offset(&retargeter->target, parent, child);
        const double distance = snw_vec3_distance(offset, other);
        if (is_free(retargeter, child) && joints[child].is_bone == own->is_bone &&
            joints[child].bone_count == own->bone_count &&
            fabs(snw_vec3_length(offset) - snw_vec3_length(other)) < tolerance &&
            distance < least - tolerance) {
            least = distance;
            best = child;
        }
    }
    return best;
}

static bool holds_a_bone(const snw_skeleton *skeleton, uint32_t node) {
    for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
        if (snw_joint_holds(skeleton, node, skeleton->humanoid.nodes[bone])) {
            return true;
        }
    }
    return false;
}

/* Among humanoids a name alone is not enough: the joint must hang from the same place. */
static uint32_t find_partner(const snw_retargeter *retargeter, uint32_t node, uint32_t namesake) {
    if (!retargeter->is_humanoid) {
        return retargeter->source.joints[node].is_bone ? namesake : SINEW_NONE;
    }
    const uint32_t parent = retargeter->partners[retargeter->source.joints[node].parent];
    if (parent == SINEW_NONE) {
        return SINEW_NONE;
    }
    const bool fits = is_free(retargeter, namesake) && retargeter->target.joints[namesake].parent == parent;
    if (retargeter->has_same_proportions) {
        return fits ? namesake : find_same_shape(retargeter, node, parent);
    }
    return fits && retargeter->target.joints[namesake].is_bone && !holds_a_bone(&retargeter->target, namesake)
               ? namesake
               : SINEW_NONE;
}

sinew_status snw_pair_other_joints(snw_retargeter *retargeter, const snw_retarget_map *map,
                                   sinew_error *error) {
    const snw_skeleton *source = &retargeter->source;
    for (uint32_t node = 0; node < source->count; node++) {
        const uint32_t partner = map->partners[node];
        if (partner >= SNW_UNSAID || retargeter->links[partner].from == node) {
            continue;
        }
        if (!is_free(retargeter, partner)) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                            "the map pairs \"%s\" with \"%s\", which already follows \"%s\"",
                            source->joints[node].name, retargeter->target.joints[partner].name,
                            source->joints[retargeter->links[partner].from].name);
        }
        snw_pair_joints(retargeter, node, partner);
    }
    for (uint32_t i = 0; i < source->count; i++) {
        const uint32_t node = source->order[i];
        if (retargeter->partners[node] == SINEW_NONE && map->partners[node] == SNW_UNSAID) {
            const uint32_t partner = find_partner(retargeter, node, retargeter->namesakes[node]);
            if (is_free(retargeter, partner)) {
                snw_pair_joints(retargeter, node, partner);
            }
        }
    }
    return SINEW_OK;
}

/* Lists up to `most` of the nearest linked joints below a node of the target, and returns how many. */
static uint32_t linked_children(const snw_retargeter *retargeter, uint32_t node, uint32_t *children,
                                uint32_t most) {
    const snw_skeleton *target = &retargeter->target;
    uint32_t count = 0;
    for (uint32_t i = target->joints[node].rank + 1; i < target->joints[node].end && count < most;) {
        const uint32_t below = target->order[i];
        if (is_free(retargeter, below)) {
            i++;
        } else {
            children[count++] = below;
            i = target->joints[below].end;
        }
    }
    return count;
}

/* The rotation about Y and the scale that best lay the source's joints on the target's. Models face along an
 * axis, so a rotation near a quarter turn is taken for one. */
static void fit_facing_and_scale(snw_retargeter *retargeter) {
    snw_vec3 sums[2] = {0};
    double squares[2] = {0};
    double along = 0;
    double across = 0;
    double count = 0;
    for (uint32_t node = 0; node < retargeter->target.count; node++) {
        if (!is_free(retargeter, node)) {
            const snw_vec3 from = snw_joint_position(&retargeter->source, retargeter->links[node].from);
            const snw_vec3 to = snw_joint_position(&retargeter->target, node);
            sums[0] = snw_vec3_add(sums[0], from);
            sums[1] = snw_vec3_add(sums[1], to);
            squares[0] += snw_vec3_dot(from, from);
            squares[1] += snw_vec3_dot(to, to);
            along += from.x * to.x + from.z * to.z;
            across += snw_vec3_cross(from, to).y;
            count++;
        }
    }
    along -= (sums[0].x * sums[1].x + sums[0].z * sums[1].z) / count;
    across -= snw_vec3_cross(sums[0], sums[1]).y / count;
    const double from_spread = sqrt((squares[0] - snw_vec3_dot(sums[0], sums[0]) / count) / count);
    const double to_spread = sqrt((squares[1] - snw_vec3_dot(sums[1], sums[1]) / count) / count);
    const bool has_size = count > 1 && from_spread > 0 && to_spread > 0;
    double angle =
        has_size && hypot(along, across) > 0.01 * count * from_spread * to_spread ? atan2(across, along) : 0;
    angle -= fabs(remainder(angle, SNW_PI / 2)) < 20 * SNW_DEGREE ? remainder(angle, SNW_PI / 2) : 0;
    retargeter->facing = snw_quat_from_axis_angle((snw_vec3){0, 1, 0}, angle);
    retargeter->scale = has_size ? to_spread / from_spread : 1;
    retargeter->size = has_size ? to_spread : 1;
}

/* A joint at its model's origin is a root, whose offset to its child is no bone. */
static bool is_root(const snw_retargeter *retargeter, uint32_t node) {
    const snw_skeleton *target = &retargeter->target;
    return retargeter->is_humanoid
               ? (node != target->humanoid.nodes[SINEW_BONE_HIPS] &&
                  snw_joint_holds(target, node, target->humanoid.nodes[SINEW_BONE_HIPS]))
               : retargeter->links[node].travels &&
                     snw_vec3_length(snw_joint_position(target, node)) < 0.01 * retargeter->size;
}

void snw_fit_paired_joints(snw_retargeter *retargeter) {
    const snw_skeleton *target = &retargeter->target;
    fit_facing_and_scale(retargeter);
    for (uint32_t i = 0; i < target->count;) {
        const uint32_t node = target->order[i];
        snw_link *link = &retargeter->links[node];
        if (link->from != SINEW_NONE) {
            link->travels = true;
            link->source_anchor = snw_joint_position(&retargeter->source, link->from);
            link->target_anchor = snw_joint_position(target, node);
        }
        i = link->travels && !is_root(retargeter, node) ? target->joints[node].end : i + 1;
    }
}

/* A joint with one child points at it. One with more can be laid on its partner only if they are alike. */
static void align_joint(snw_retargeter *retargeter, uint32_t node) {
    snw_quat *rotation = &retargeter->target.joints[node].to_t_pose;
    uint32_t children[MOST_SIBLINGS];
    const uint32_t count = linked_children(retargeter, node, children, MOST_SIBLINGS);
    snw_vec3 axis = {0, 0, 0};
    for (uint32_t i = 0; i < count && (count == 1 || retargeter->has_same_proportions); i++) {
        const snw_vec3 own = t_pose_offset(&retargeter->target, node, children[i]);
        const snw_vec3 goal =
            snw_retarget_offset(retargeter, t_pose_offset(&retargeter->source, retargeter->links[node].from,
                                                          retargeter->links[children[i]].from));
        if (fmin(snw_vec3_length(snw_vec3_reject(own, axis)), snw_vec3_length(goal)) <
            0.01 * retargeter->size) {
            continue;
        }
        if (!snw_vec3_is_zero(axis)) {
            *rotation = snw_quat_product(snw_quat_twist(axis, own, goal), *rotation);
            return;
        }
        *rotation = snw_quat_product(snw_quat_swing(own, goal), *rotation);
        axis = snw_vec3_normalise(goal);
    }
}

void snw_align_paired_joints(snw_retargeter *retargeter) {
    snw_skeleton *target = &retargeter->target;
    for (uint32_t i = 0; i < target->count; i++) {
        const uint32_t node = target->order[i];
        if (!retargeter->is_humanoid) {
            target->joints[node].to_t_pose = target->joints[target->joints[node].parent].to_t_pose;
        }
        if (!is_free(retargeter, node) && !is_root(retargeter, node)) {
            align_joint(retargeter, node);
        }
    }
}
