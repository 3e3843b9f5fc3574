/* Poses the source at a time, and the target from it. */
#include "offline/retarget/retarget.h"
#include "runtime/math/track.h"

bool snw_retarget_pose_init(snw_retarget_pose *pose, const snw_retargeter *retargeter,
                            const sinew_clip_desc *clip, snw_arena *arena) {
    const snw_skeleton *source = &retargeter->source;
    const snw_skeleton *target = &retargeter->target;
    *pose = (snw_retarget_pose){.retargeter = retargeter,
                                .clip = clip,
                                .source_locals = SNW_NEW(arena, snw_trs, source->count),
                                .locals = SNW_NEW(arena, snw_trs, target->count),
                                .source = SNW_NEW(arena, snw_frame, (size_t)source->count + 1),
                                .target = SNW_NEW(arena, snw_frame, (size_t)target->count + 1),
                                .aims = SNW_NEW(arena, snw_vec3, target->count)};
    if (!pose->source_locals || !pose->locals || !pose->source || !pose->target || !pose->aims) {
        return false;
    }
    for (uint32_t node = 0; node < source->count; node++) {
        pose->source_locals[node] = source->joints[node].local;
    }
    pose->source[source->count] = pose->target[target->count] = SNW_FRAME_IDENTITY;
    return true;
}

static void pose_source(snw_retarget_pose *pose, double seconds) {
    const snw_skeleton *source = &pose->retargeter->source;
    const bool *is_used = pose->retargeter->is_used;
    for (uint32_t i = 0; i < pose->clip->track_count; i++) {
        const sinew_track *track = &pose->clip->tracks[i];
        if (track->path > SINEW_PATH_SCALE || !is_used[track->node]) {
            continue;
        }
        snw_trs *local = &pose->source_locals[track->node];
        if (track->path == SINEW_PATH_ROTATION) {
            snw_track_sample(track, SINEW_VALUE_ROTATION, seconds, 0, 4, local->rotation);
        } else {
            snw_track_sample(track, SINEW_VALUE_FLOAT, seconds, 0, 3,
                             track->path == SINEW_PATH_SCALE ? local->scale : local->translation);
        }
    }
    for (uint32_t i = 0; i < source->count; i++) {
        const uint32_t node = source->order[i];
        if (is_used[node]) {
            pose->source[node] =
                snw_frame_child(&pose->source[source->joints[node].parent], &pose->source_locals[node]);
        }
    }
}

static snw_quat linked_rotation(const snw_retarget_pose *pose, uint32_t node) {
    const snw_retargeter *retargeter = pose->retargeter;
    const snw_link *link = &retargeter->links[node];
    const snw_joint *joint = &retargeter->target.joints[node];
    snw_quat change = snw_from_t_pose(&retargeter->source.joints[link->from], &pose->source[link->from]);
    if (link->next != SINEW_NONE) {
        double ends[2][4];
        double mixed[4];
        snw_quat_store(change, ends[0]);
        snw_quat_store(snw_from_t_pose(&retargeter->source.joints[link->next], &pose->source[link->next]),
                       ends[1]);
        snw_quat_slerp(ends[0], ends[1], snw_vec4_dot(ends[0], ends[1]) < 0 ? -1 : 1, link->share, mixed);
        change = SNW_QUAT(mixed);
    }
    const snw_quat t_pose = snw_quat_product(joint->to_t_pose, joint->reference.rotation);
    return snw_quat_product(snw_quat_product(retargeter->facing, change),
                            snw_quat_relative(retargeter->facing, t_pose));
}

/* The hips go by the point between the legs, since rigs put the joint itself at any height. */
static snw_vec3 linked_position(const snw_retarget_pose *pose, uint32_t node, snw_quat rotation) {
    const snw_retargeter *retargeter = pose->retargeter;
    const snw_skeleton *target = &retargeter->target;
    const snw_link *link = &retargeter->links[node];
    const bool is_hips = retargeter->is_humanoid && node == target->humanoid.nodes[SINEW_BONE_HIPS];
    snw_vec3 from = snw_frame_origin(&pose->source[link->from]);
    snw_vec3 anchor = link->target_anchor;
    if (is_hips && !retargeter->has_same_proportions) {
        const uint32_t *nodes = retargeter->source.humanoid.nodes;
        const snw_vec3 to_legs = snw_vec3_sub(snw_bone_middle(target, SINEW_BONE_LEFT_UPPER_LEG),
                                              snw_joint_position(target, node));
        const snw_quat change =
            snw_quat_product(rotation, snw_quat_conjugate(target->joints[node].reference.rotation));
        from = snw_vec3_lerp(snw_frame_origin(&pose->source[nodes[SINEW_BONE_LEFT_UPPER_LEG]]),
                             snw_frame_origin(&pose->source[nodes[SINEW_BONE_RIGHT_UPPER_LEG]]), 0.5);
        anchor = snw_vec3_sub(anchor, snw_quat_rotate(change, to_legs));
    }
    anchor = is_hips ? snw_vec3_add(anchor, pose->shift) : anchor;
    return snw_vec3_add(anchor, snw_retarget_offset(retargeter, snw_vec3_sub(from, link->source_anchor)));
}

/* In the parent's space, where it is exact under any scale. */
static snw_quat aim(const snw_retarget_pose *pose, uint32_t node, const snw_frame *parent, snw_quat local) {
    const snw_vec3 axis = pose->retargeter->links[node].axis;
    const double *scale = pose->locals[node].scale;
    const snw_vec3 now =
        snw_quat_rotate(local, (snw_vec3){axis.x * scale[0], axis.y * scale[1], axis.z * scale[2]});
    return snw_quat_product(
        snw_quat_swing(now, snw_affine_inverse_direction(&parent->matrix, pose->aims[node])), local);
}

static void pose_node(snw_retarget_pose *pose, uint32_t node) {
    const snw_skeleton *target = &pose->retargeter->target;
    const snw_link *link = &pose->retargeter->links[node];
    const snw_joint *joint = &target->joints[node];
    const snw_frame *parent = &pose->target[joint->parent];
    snw_trs *local = &pose->locals[node];
    *local = joint->local;
    if (link->carrier != SINEW_NONE) {
        const snw_frame *modelled = &target->joints[link->carrier].reference;
        const snw_frame *carrier = &pose->target[link->carrier];
        const snw_vec3 offset = snw_affine_inverse_point(&modelled->matrix, snw_joint_position(target, node));
        const snw_quat rotation = snw_quat_product(
            carrier->rotation, snw_quat_relative(modelled->rotation, joint->reference.rotation));
        snw_vec3_store(snw_affine_inverse_point(&parent->matrix, snw_affine_point(&carrier->matrix, offset)),
                       local->translation);
        snw_quat_store(snw_quat_relative(parent->rotation, rotation), local->rotation);
    }
    if (link->from != SINEW_NONE) {
        snw_quat rotation = linked_rotation(pose, node);
        for (uint32_t side = 0; side < 2; side++) {
            if (node == snw_bone_node(target, SINEW_BONE_LEFT_FOOT, side)) {
                rotation = snw_quat_product(pose->levellings[side], rotation);
            }
        }
        const snw_quat relative = snw_quat_relative(parent->rotation, rotation);
        snw_quat_store(link->tip == SINEW_NONE ? relative : aim(pose, node, parent, relative),
                       local->rotation);
        snw_quat_normalise(local->rotation);
        if (link->travels) {
            snw_vec3_store(snw_affine_inverse_point(&parent->matrix, linked_position(pose, node, rotation)),
                           local->translation);
        }
    }
    pose->target[node] = snw_frame_child(parent, local);
}

void snw_retarget_pose_target(snw_retarget_pose *pose) {
    for (uint32_t i = 0; i < pose->retargeter->target.count; i++) {
        pose_node(pose, pose->retargeter->order[i]);
    }
}

void snw_retarget_pose_at(snw_retarget_pose *pose, double seconds) {
    const snw_retargeter *retargeter = pose->retargeter;
    pose_source(pose, seconds);
    for (uint32_t node = 0; node < retargeter->target.count; node++) {
        const snw_link *link = &retargeter->links[node];
        if (link->tip != SINEW_NONE) {
            pose->aims[node] =
                snw_retarget_offset(retargeter, snw_vec3_sub(snw_frame_origin(&pose->source[link->tip]),
                                                             snw_frame_origin(&pose->source[link->from])));
        }
    }
    pose->shift = (snw_vec3){0, 0, 0};
    pose->levellings[SNW_LEFT] = pose->levellings[SNW_RIGHT] = SNW_QUAT_IDENTITY;
    snw_retarget_pose_target(pose);
}
