/* Decides what each node of the target takes from the source. */
#include "offline/retarget/retarget.h"

enum {
    MOST_IN_CHAIN = 32
};

/* The joints from the bone `first` to the bone `last`, after the bone that they hang from. */
static uint32_t list_chain(const snw_skeleton *skeleton, uint32_t first, uint32_t last,
                           uint32_t chain[MOST_IN_CHAIN]) {
    const uint32_t *nodes = skeleton->humanoid.nodes;
    uint32_t count = 0;
    chain[count++] = nodes[snw_bone_parent(&skeleton->humanoid, first)];
    for (uint32_t bone = first; bone <= last; bone++) {
        if (nodes[bone] == SINEW_NONE) {
            continue;
        }
        const uint32_t above = chain[count - 1];
        uint32_t steps = skeleton->joints[nodes[bone]].depth - skeleton->joints[above].depth;
        steps = count > 1 && snw_joint_holds(skeleton, above, nodes[bone]) && steps <= MOST_IN_CHAIN / 3
                    ? steps
                    : 1;
        for (uint32_t i = steps, node = nodes[bone]; i-- > 0; node = skeleton->joints[node].parent) {
            chain[count + i] = node;
        }
        count += steps;
    }
    return count;
}

/* Spreads the bend of a spine or a neck over as many joints as the target has. */
static void link_chain(snw_retargeter *retargeter, uint32_t first, uint32_t last) {
    uint32_t from[MOST_IN_CHAIN] = {0};
    uint32_t to[MOST_IN_CHAIN] = {0};
    const uint32_t from_steps = list_chain(&retargeter->source, first, last, from) - 1;
    const uint32_t to_steps = list_chain(&retargeter->target, first, last, to) - 1;
    for (uint32_t i = 1; i <= to_steps; i++) {
        snw_link *link = &retargeter->links[to[i]];
        const uint32_t whole = i * from_steps / to_steps;
        link->from = from[whole];
        link->share = (double)(i * from_steps % to_steps) / to_steps;
        link->next = link->share > 0 ? from[whole + 1] : SINEW_NONE;
    }
    for (uint32_t i = 1; to_steps && i <= from_steps; i++) {
        retargeter->partners[from[i]] = to[(i * to_steps + from_steps - 1) / from_steps];
    }
}

static bool is_limb(uint32_t bone) {
    const uint32_t left = snw_left_bone(bone);
    return left == SINEW_BONE_LEFT_UPPER_LEG || left == SINEW_BONE_LEFT_LOWER_LEG ||
           left == SINEW_BONE_LEFT_UPPER_ARM || left == SINEW_BONE_LEFT_LOWER_ARM;
}

static void link_bone(snw_retargeter *retargeter, uint32_t bone) {
    const snw_skeleton *target = &retargeter->target;
    const uint32_t *from = retargeter->source.humanoid.nodes;
    const uint32_t *to = target->humanoid.nodes;
    const uint32_t parent = snw_bone_parent(&target->humanoid, bone);
    snw_link *link = &retargeter->links[to[bone]];
    if (parent != SINEW_NONE && !snw_joint_holds(target, to[parent], to[bone])) {
        link->carrier = to[parent];
    }
    if (bone > SINEW_BONE_HIPS && bone <= SINEW_BONE_HEAD) {
        return;
    }
    if (from[bone] != SINEW_NONE) {
        snw_pair_joints(retargeter, from[bone], to[bone]);
    }
    if (is_limb(bone) && !retargeter->has_same_proportions) {
        const snw_joint *joint = &target->joints[to[bone]];
        const snw_joint *tip = &target->joints[to[bone + 1]];
        const bool is_child = snw_joint_holds(target, to[bone], to[bone + 1]);
        link->tip = from[bone + 1];
        link->axis = snw_affine_inverse_point(is_child ? &joint->rest.matrix : &joint->reference.matrix,
                                              snw_frame_origin(is_child ? &tip->rest : &tip->reference));
    }
}

/* A shoulder or toes that the source lacks keep their modelled pose, whatever the rest pose is. A source with
 * both a wrist and a hand bends at both. */
static void link_leftovers(snw_retargeter *retargeter, uint32_t side) {
    const snw_skeleton *source = &retargeter->source;
    const snw_skeleton *target = &retargeter->target;
    for (uint32_t left = SINEW_BONE_LEFT_TOES; left <= SINEW_BONE_LEFT_SHOULDER; left++) {
        const uint32_t bone = snw_sided_bone(left, side);
        if (target->humanoid.nodes[bone] != SINEW_NONE && source->humanoid.nodes[bone] == SINEW_NONE) {
            retargeter->links[target->humanoid.nodes[bone]].from =
                source->humanoid.nodes[snw_bone_parent(&source->humanoid, bone)];
        }
    }
    const uint32_t hand = snw_bone_node(target, SINEW_BONE_LEFT_HAND, side);
    const uint32_t wrist = snw_bone_node(source, SINEW_BONE_LEFT_HAND, side);
    const uint32_t below = source->joints[wrist].first_child;
    if (!retargeter->has_same_proportions && below != SINEW_NONE &&
        source->joints[below].next_sibling == SINEW_NONE &&
        source->joints[below].meaning.part == SNW_PART_HAND && retargeter->partners[below] == SINEW_NONE) {
        snw_pair_joints(retargeter, below, hand);
    }
    for (uint32_t node = 0; node < target->count; node++) {
        if (snw_is_beside_hand(target, node, hand)) {
            retargeter->links[node].carrier = hand;
        }
    }
}

/* The nearest joint above the hips, or SINEW_NONE. */
static uint32_t find_root(const snw_skeleton *skeleton) {
    const bool has_skin = sinew_asset_skin_count(skeleton->asset) > 0;
    const snw_joint *joints = skeleton->joints;
    for (uint32_t node = joints[skeleton->humanoid.nodes[SINEW_BONE_HIPS]].parent; node != skeleton->count;
         node = joints[node].parent) {
        if ((has_skin && joints[node].is_bone) || joints[node].meaning.part == SNW_PART_ROOT) {
            return node;
        }
    }
    return SINEW_NONE;
}

static bool have_same_proportions(const snw_retargeter *retargeter) {
    const snw_skeleton *source = &retargeter->source;
    const snw_skeleton *target = &retargeter->target;
    const uint32_t *from = source->humanoid.nodes;
    const uint32_t *to = target->humanoid.nodes;
    for (uint32_t bone = 1; bone < SINEW_BONE_COUNT; bone++) {
        uint32_t parent = bone;
        do {
            parent = snw_bone_parent(&source->humanoid, parent);
        } while (to[parent] == SINEW_NONE);
        if (from[bone] != SINEW_NONE && to[bone] != SINEW_NONE &&
            fabs(retargeter->scale * snw_vec3_length(snw_joint_offset(source, from[parent], from[bone])) -
                 snw_vec3_length(snw_joint_offset(target, to[parent], to[bone]))) > 1e-4 * retargeter->size) {
            return false;
        }
    }
    return true;
}

/* Under the middle of the hips, at the height of the ankles. The hips' distance from here goes with the
 * length of the legs, so the feet meet the ground. */
static snw_vec3 standing_point(const snw_skeleton *skeleton) {
    const snw_vec3 ankles = snw_bone_middle(skeleton, SINEW_BONE_LEFT_FOOT);
    const snw_vec3 hips = snw_bone_middle(skeleton, SINEW_BONE_LEFT_UPPER_LEG);
    return snw_vec3_add(ankles, snw_vec3_reject(snw_vec3_sub(hips, ankles), skeleton->up));
}

static void link_travel(snw_retargeter *retargeter, uint32_t root) {
    const snw_skeleton *source = &retargeter->source;
    const snw_skeleton *target = &retargeter->target;
    const uint32_t hips = target->humanoid.nodes[SINEW_BONE_HIPS];
    const bool is_twin = retargeter->has_same_proportions;
    const snw_vec3 from =
        is_twin ? snw_bone_middle(source, SINEW_BONE_LEFT_UPPER_LEG) : standing_point(source);
    const snw_vec3 to = is_twin ? snw_bone_middle(target, SINEW_BONE_LEFT_UPPER_LEG) : standing_point(target);
    for (uint32_t node = 0; node < target->count; node++) {
        snw_link *link = &retargeter->links[node];
        link->travels = link->from != SINEW_NONE &&
                        (node == hips || node == root ||
                         (is_twin && link->share == 0 && retargeter->partners[link->from] == node));
        link->source_anchor = link->travels && node == root ? snw_joint_position(source, link->from) : from;
        link->target_anchor = link->travels && node == root ? snw_joint_position(target, node) : to;
    }
}

static snw_quat orientation(const snw_skeleton *skeleton) {
    return snw_quat_from_axes(skeleton->left, skeleton->up);
}

static sinew_status link_humanoids(snw_retargeter *retargeter, const snw_retarget_map *map,
                                   sinew_error *error) {
    snw_skeleton *source = &retargeter->source;
    snw_skeleton *target = &retargeter->target;
    snw_find_t_pose(source);
    snw_find_t_pose(target);
    retargeter->facing = snw_quat_product(orientation(target), snw_quat_conjugate(orientation(source)));
    retargeter->size = snw_leg_length(target);
    retargeter->scale = retargeter->size / snw_leg_length(source);
    retargeter->has_same_proportions = have_same_proportions(retargeter);
    for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
        if (target->humanoid.nodes[bone] != SINEW_NONE) {
            link_bone(retargeter, bone);
        }
    }
    link_chain(retargeter, SINEW_BONE_SPINE, SINEW_BONE_UPPER_CHEST);
    link_chain(retargeter, SINEW_BONE_NECK, SINEW_BONE_HEAD);
    const uint32_t root = find_root(target);
    const uint32_t above_hips = source->joints[source->humanoid.nodes[SINEW_BONE_HIPS]].parent;
    if (root != SINEW_NONE && above_hips != source->count) {
        snw_pair_joints(retargeter, above_hips, root);
    }
    SNW_TRY(snw_pair_other_joints(retargeter, map, error));
    link_leftovers(retargeter, SNW_LEFT);
    link_leftovers(retargeter, SNW_RIGHT);
    link_travel(retargeter, root);
    if (retargeter->has_same_proportions) {
        snw_align_paired_joints(retargeter);
    }
    return SINEW_OK;
}

/* A carrier is a bone, so each pass places at least one more bone's nodes, or none ever will. */
static sinew_status order_target(snw_retargeter *retargeter, snw_arena *arena, sinew_error *error) {
    const snw_skeleton *target = &retargeter->target;
    bool *is_placed = SNW_NEW(arena, bool, (size_t)target->count + 1);
    if (!is_placed) {
        return snw_arena_failure(arena, error);
    }
    is_placed[target->count] = true;
    for (uint32_t count = 0, before = SINEW_NONE; count < target->count;) {
        if (count == before) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID,
                            "a bone of the target is above one that it should hang from");
        }
        before = count;
        for (uint32_t i = 0; i < target->count; i++) {
            const uint32_t node = target->order[i];
            const uint32_t carrier = retargeter->links[node].carrier;
            if (!is_placed[node] && is_placed[target->joints[node].parent] &&
                (carrier == SINEW_NONE || is_placed[carrier])) {
                is_placed[node] = true;
                retargeter->order[count++] = node;
            }
        }
    }
    return SINEW_OK;
}

static sinew_status check_not_mirrored(const snw_skeleton *skeleton, uint32_t node, const char *role,
                                       sinew_error *error) {
    const snw_joint *joint = &skeleton->joints[node];
    const double *scale = joint->local.scale;
    return snw_affine_determinant(&joint->rest.matrix) > 0 && scale[0] > 0 && scale[1] > 0
               ? SINEW_OK
               : SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED,
                          "the %s's joint \"%s\" has a scale that is negative or zero; apply its scale and "
                          "export again",
                          role, joint->name);
}

static sinew_status mark_used(snw_retargeter *retargeter, sinew_error *error) {
    const snw_skeleton *source = &retargeter->source;
    for (uint32_t i = source->count; i-- > 0;) {
        const uint32_t node = source->order[i];
        if (retargeter->partners[node] != SINEW_NONE) {
            SNW_TRY(check_not_mirrored(source, node, "source", error));
            SNW_TRY(check_not_mirrored(&retargeter->target, retargeter->partners[node], "target", error));
            retargeter->is_used[node] = true;
        }
        retargeter->is_used[source->joints[node].parent] |= retargeter->is_used[node];
    }
    return SINEW_OK;
}

static bool names_any(const uint32_t *nodes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (nodes[i] < SNW_UNSAID) {
            return true;
        }
    }
    return false;
}

static sinew_status find_modelled_poses(snw_retargeter *retargeter, const snw_retarget_map *map,
                                        sinew_error *error) {
    retargeter->source.is_modelled |= map->stands[0];
    retargeter->target.is_modelled |= map->stands[1];
    SNW_TRY(snw_find_modelled_pose(&retargeter->source, &map->bones[0], error));
    SNW_TRY(snw_find_modelled_pose(&retargeter->target, &map->bones[1], error));
    if (!retargeter->source.is_modelled && retargeter->target.is_modelled &&
        snw_find_humanoid(&retargeter->target, &map->bones[1], NULL) == SINEW_OK) {
        snw_borrow_modelled_pose(&retargeter->source, &retargeter->target, retargeter->namesakes);
    }
    return SINEW_OK;
}

static sinew_status check_modelled(snw_skeleton *skeleton, const char *role, sinew_error *error) {
    if (skeleton->is_modelled) {
        return SINEW_OK;
    }
    snw_error_set(
        error, SINEW_ERROR_INVALID,
        "how the %s stands is in doubt: it has no bind pose, and at rest %s; export it with its skin, "
        "in its rest pose, or with a clip named \"T-Pose\"; if it was modelled so, map \"stands\" to true",
        role, snw_why_posed(skeleton));
    snw_error_point(error, "/%s", role);
    return SINEW_ERROR_INVALID;
}

/* A rig need be no humanoid if the map pairs joints, and gives it no bones. */
static sinew_status find_humanoids(snw_retargeter *retargeter, const snw_retarget_map *map,
                                   sinew_error *error) {
    retargeter->is_humanoid = true;
    for (int i = 0; i < 2; i++) {
        const char *role = i ? "target" : "source";
        snw_skeleton *skeleton = i ? &retargeter->target : &retargeter->source;
        sinew_error cause;
        if (snw_find_humanoid(skeleton, &map->bones[i], &cause) == SINEW_OK) {
            continue;
        }
        if (names_any(map->bones[i].nodes, SINEW_BONE_COUNT) ||
            !names_any(map->partners, retargeter->source.count)) {
            snw_error_set(error, SINEW_ERROR_INVALID, "found no humanoid in the %s: %s%s", role,
                          cause.message,
                          skeleton->is_modelled ? "" : "; if it rests in a pose, export it with its skin");
            snw_error_point(error, "/%s", role);
            return SINEW_ERROR_INVALID;
        }
        retargeter->is_humanoid = false;
    }
    return SINEW_OK;
}

sinew_status snw_link_skeletons(snw_retargeter *retargeter, const snw_retarget_map *map, snw_arena *arena,
                                sinew_error *error) {
    retargeter->links = SNW_NEW(arena, snw_link, retargeter->target.count);
    retargeter->order = SNW_NEW(arena, uint32_t, retargeter->target.count);
    retargeter->partners = SNW_NEW(arena, uint32_t, (size_t)retargeter->source.count + 1);
    retargeter->namesakes = SNW_NEW(arena, uint32_t, retargeter->source.count);
    retargeter->is_used = SNW_NEW(arena, bool, (size_t)retargeter->source.count + 1);
    if (!retargeter->links || !retargeter->order || !retargeter->partners || !retargeter->namesakes ||
        !retargeter->is_used) {
        return snw_arena_failure(arena, error);
    }
    memset(retargeter->partners, 0xFF, ((size_t)retargeter->source.count + 1) * sizeof(uint32_t));
    for (uint32_t node = 0; node < retargeter->target.count; node++) {
        retargeter->links[node] =
            (snw_link){.from = SINEW_NONE, .next = SINEW_NONE, .tip = SINEW_NONE, .carrier = SINEW_NONE};
    }
    SNW_TRY(sinew_rig_match(sinew_asset_rig(retargeter->source.asset),
                            sinew_asset_rig(retargeter->target.asset), NULL, retargeter->namesakes, NULL,
                            error));
    SNW_TRY(find_modelled_poses(retargeter, map, error));
    SNW_TRY(find_humanoids(retargeter, map, error));
    if (retargeter->is_humanoid) {
        SNW_TRY(check_modelled(&retargeter->source, "source", error));
        SNW_TRY(check_modelled(&retargeter->target, "target", error));
        SNW_TRY(link_humanoids(retargeter, map, error));
    } else {
        SNW_TRY(snw_pair_other_joints(retargeter, map, error));
        snw_fit_paired_joints(retargeter);
        snw_align_paired_joints(retargeter);
    }
    SNW_TRY(mark_used(retargeter, error));
    return order_target(retargeter, arena, error);
}
