/* Keeps a foot that the source has on the ground from sliding or sinking.
 *
 * Copying the legs' directions leaves each ankle at some offset from the source's, scaled. That offset
 * wanders with the pose, which is the slide. So it is held for as long as the foot is down, and the leg is
 * bent to fit. Ankle and toes can both stay only if the foot rolls as far as the source's, scaled, so near
 * the ground a foot that is large for its leg tilts less.
 */
#include "offline/retarget/retarget.h"
#include "runtime/math/track.h"

/* Heights of a foot, and the most that the hips sink to let it reach; in leg lengths. */
#define ON_GROUND 0.04
#define IN_AIR 0.25
#define MOST_DROP 0.15

/* A foot that is tilted this far is not rolling on its sole, and keeps the source's tilt. */
#define OFF_SOLE (60 * SNW_DEGREE)

/* One foot of both rigs, in the target's space. */
typedef struct foot {
    snw_vec3 ankle, source_ankle;
    snw_vec3 toes_gap; /* From the ankle to the toes: the target's, less the source's. */
    double lift;       /* Of its lowest part, above where that stands. */
    double source_lift;
    bool is_on_toes;
    snw_quat levelling; /* Added to the target foot's rotation, in model space. */
} foot;

/* 1 up to 0, and easing to 0 at 1. */
static double fade_out(double x) {
    x = fmin(1, fmax(0, x));
    return 1 - x * x * (3 - 2 * x);
}

static double nearness_to_ground(const snw_retargeter *retargeter, double source_lift) {
    return fade_out((source_lift / retargeter->size - ON_GROUND) / (IN_AIR - ON_GROUND));
}

/* From the ankle to the toes, as the figure stands. */
static snw_vec3 standing_foot(const snw_skeleton *skeleton, uint32_t side) {
    const uint32_t toes = snw_bone_node(skeleton, SINEW_BONE_LEFT_TOES, side);
    return toes == SINEW_NONE
               ? snw_vec3_scale(skeleton->forward, 0.17 * snw_leg_length(skeleton))
               : snw_joint_offset(skeleton, snw_bone_node(skeleton, SINEW_BONE_LEFT_FOOT, side), toes);
}

/* The share of the tilt that is kept is the one that best matches the two feet's toes, by least squares. */
static snw_quat find_levelling(snw_quat rotation, snw_vec3 standing, snw_vec3 source_standing, snw_vec3 up,
                               double weight) {
    const snw_vec3 tilted = snw_quat_rotate(rotation, up);
    const double tilt = snw_vec3_angle(tilted, up);
    const double kept =
        fmax(0.25, fmin(1, snw_vec3_dot(standing, source_standing) / snw_vec3_dot(standing, standing)));
    return snw_quat_from_axis_angle(snw_vec3_normalise(snw_vec3_cross(tilted, up)),
                                    weight * fade_out(tilt / OFF_SOLE) * (1 - kept) * tilt);
}

static foot measure(const snw_retarget_pose *pose, uint32_t side) {
    const snw_retargeter *retargeter = pose->retargeter;
    const snw_skeleton *source = &retargeter->source;
    const snw_skeleton *target = &retargeter->target;
    const snw_vec3 up = target->up;
    const uint32_t from = snw_bone_node(source, SINEW_BONE_LEFT_FOOT, side);
    const uint32_t to = snw_bone_node(target, SINEW_BONE_LEFT_FOOT, side);
    foot out = {.ankle = snw_frame_origin(&pose->target[to]),
                .source_ankle =
                    snw_retarget_offset(retargeter, snw_vec3_sub(snw_frame_origin(&pose->source[from]),
                                                                 snw_joint_position(source, from)))};
    const snw_vec3 source_standing = snw_retarget_offset(retargeter, standing_foot(source, side));
    const snw_vec3 source_toes = snw_retarget_offset(
        retargeter, snw_quat_rotate(snw_from_t_pose(&source->joints[from], &pose->source[from]),
                                    standing_foot(source, side)));
    const double source_toes_lift = snw_vec3_dot(snw_vec3_sub(source_toes, source_standing), up);
    out.source_lift = snw_vec3_dot(out.source_ankle, up) + fmin(0, source_toes_lift);
    out.is_on_toes = source_toes_lift < -0.005 * retargeter->size;

    const snw_vec3 standing = standing_foot(target, side);
    const snw_quat rotation = snw_from_t_pose(&target->joints[to], &pose->target[to]);
    out.levelling = find_levelling(rotation, standing, source_standing, up,
                                   nearness_to_ground(retargeter, out.source_lift));
    const snw_vec3 toes = snw_quat_rotate(snw_quat_product(out.levelling, rotation), standing);
    out.toes_gap = snw_vec3_sub(toes, source_toes);
    out.lift = snw_vec3_dot(snw_vec3_sub(out.ankle, snw_joint_position(target, to)), up) +
               fmin(0, snw_vec3_dot(snw_vec3_sub(toes, standing), up));
    return out;
}

static snw_vec3 free_offset(const foot *at, snw_vec3 up) {
    return snw_vec3_reject(snw_vec3_sub(at->ankle, at->source_ankle), up);
}

/* Through one contact the offset changes only as the foot rolls over its toes. It keeps the clip's first and
 * last pose, so that a loop still closes, and otherwise its mean. */
static void hold(const snw_footing *footing, const foot *feet, snw_vec3 *offsets, size_t first, size_t last,
                 snw_vec3 up) {
    snw_vec3 mean = {0, 0, 0};
    offsets[first] = free_offset(&feet[first], up);
    for (size_t i = first + 1; i <= last; i++) {
        const snw_vec3 roll = snw_vec3_reject(snw_vec3_sub(feet[i].toes_gap, feet[i - 1].toes_gap), up);
        offsets[i] =
            snw_vec3_sub(offsets[i - 1], snw_vec3_scale(roll, feet[i].is_on_toes || feet[i - 1].is_on_toes));
        mean = snw_vec3_lerp(mean, snw_vec3_sub(free_offset(&feet[i], up), offsets[i]),
                             1.0 / (double)(i - first + 1));
    }
    const bool ends_clip = last + 1 == footing->count;
    const snw_vec3 shift = ends_clip ? snw_vec3_sub(free_offset(&feet[last], up), offsets[last]) : mean;
    for (size_t i = first + (first == 0); i <= last && (first > 0 || ends_clip); i++) {
        const double share = first > 0 ? 1 : (double)footing->times[i] / footing->times[last];
        offsets[i] = snw_vec3_add(offsets[i], snw_vec3_scale(shift, share));
    }
}

/* In the air, the correction goes evenly from one contact's to the next one's. */
static void bridge(const snw_footing *footing, const foot *feet, snw_vec3 *offsets, size_t first, size_t last,
                   snw_vec3 up) {
    const float *times = footing->times;
    const snw_vec3 start = snw_vec3_sub(offsets[first], free_offset(&feet[first], up));
    const snw_vec3 end = snw_vec3_sub(offsets[last], free_offset(&feet[last], up));
    for (size_t i = first + 1; i < last; i++) {
        const double share = ((double)times[i] - times[first]) / ((double)times[last] - times[first]);
        offsets[i] = snw_vec3_add(free_offset(&feet[i], up), snw_vec3_lerp(start, end, share));
    }
}

static void find_offsets(const snw_footing *footing, const snw_retargeter *retargeter, const foot *feet,
                         snw_vec3 *offsets) {
    const snw_vec3 up = retargeter->target.up;
    const double ground = ON_GROUND * retargeter->size;
    const size_t end = footing->count - 1;
    size_t settled = 0;
    offsets[0] = free_offset(&feet[0], up);
    offsets[end] = free_offset(&feet[end], up);
    for (size_t first = 0; first <= end; first++) {
        if (feet[first].source_lift < ground) {
            size_t last = first;
            while (last < end && feet[last + 1].source_lift < ground) {
                last++;
            }
            hold(footing, feet, offsets, first, last, up);
            bridge(footing, feet, offsets, settled, first, up);
            settled = first = last;
        }
    }
    bridge(footing, feet, offsets, settled, end, up);
}

bool snw_find_footing(snw_footing *footing, snw_retarget_pose *pose, const float *times, size_t count,
                      snw_arena *arena) {
    *footing =
        (snw_footing){times, count, {SNW_NEW(arena, snw_vec3, count), SNW_NEW(arena, snw_vec3, count)}};
    foot *feet = SNW_NEW(arena, foot, 2 * count);
    if (!feet || !footing->offsets[0] || !footing->offsets[1]) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        snw_retarget_pose_at(pose, times[i]);
        feet[i] = measure(pose, SNW_LEFT);
        feet[count + i] = measure(pose, SNW_RIGHT);
    }
    find_offsets(footing, pose->retargeter, feet, footing->offsets[SNW_LEFT]);
    find_offsets(footing, pose->retargeter, feet + count, footing->offsets[SNW_RIGHT]);
    return true;
}

static snw_vec3 ankle_goal(const snw_footing *footing, const snw_retargeter *retargeter, const foot *now,
                           uint32_t side, float seconds) {
    const snw_vec3 up = retargeter->target.up;
    const float *times = footing->times;
    const size_t key = snw_key_at(times, 0, footing->count - 1, seconds);
    const size_t next = key + (key + 1 < footing->count);
    const snw_vec3 offset =
        snw_vec3_lerp(footing->offsets[side][key], footing->offsets[side][next],
                      next > key ? ((double)seconds - times[key]) / (times[next] - times[key]) : 0);
    const snw_vec3 correction = snw_vec3_add(snw_vec3_sub(offset, free_offset(now, up)),
                                             snw_vec3_scale(up, now->source_lift - now->lift));
    return snw_vec3_add(now->ankle,
                        snw_vec3_scale(correction, nearness_to_ground(retargeter, now->source_lift)));
}

typedef struct leg {
    const uint32_t *nodes;
    snw_vec3 span; /* From the hip to the ankle's goal. */
    double upper, lower;
} leg;

/* Two-bone IK as directions, since the foot need not be the shin's child. The knee keeps its hinge. */
static void bend(snw_retarget_pose *pose, const leg *at) {
    const snw_skeleton *target = &pose->retargeter->target;
    const uint32_t thigh = at->nodes[0];
    const snw_vec3 hinge =
        snw_quat_rotate(snw_from_t_pose(&target->joints[thigh], &pose->target[thigh]), target->left);
    const snw_vec3 upper = snw_vec3_normalise(pose->aims[thigh]);
    const snw_vec3 lower = snw_vec3_normalise(pose->aims[at->nodes[1]]);
    const snw_vec3 along = snw_vec3_normalise(at->span);
    const snw_vec3 normal = snw_vec3_add(snw_vec3_cross(upper, lower), snw_vec3_scale(hinge, 0.2));
    const snw_vec3 forward = snw_vec3_normalise(snw_vec3_cross(along, normal));
    const double distance = snw_vec3_length(at->span);
    const double cosine =
        fmax(-1, fmin(1, (at->upper * at->upper + distance * distance - at->lower * at->lower) /
                             (2 * at->upper * distance)));
    pose->aims[thigh] = snw_vec3_add(snw_vec3_scale(along, at->upper * cosine),
                                     snw_vec3_scale(forward, at->upper * sqrt(1 - cosine * cosine)));
    pose->aims[at->nodes[1]] = snw_vec3_sub(at->span, pose->aims[thigh]);
}

void snw_plant_feet(const snw_footing *footing, snw_retarget_pose *pose, float seconds) {
    const snw_skeleton *target = &pose->retargeter->target;
    leg legs[2];
    double drop = 0;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t *nodes = &target->humanoid.nodes[snw_sided_bone(SINEW_BONE_LEFT_UPPER_LEG, side)];
        const snw_vec3 hip = snw_frame_origin(&pose->target[nodes[0]]);
        const snw_vec3 knee = snw_frame_origin(&pose->target[nodes[1]]);
        const foot now = measure(pose, side);
        pose->levellings[side] = now.levelling;
        legs[side] = (leg){
            nodes, snw_vec3_sub(ankle_goal(footing, pose->retargeter, &now, side, seconds), hip),
            snw_vec3_distance(hip, knee), snw_vec3_distance(knee, snw_frame_origin(&pose->target[nodes[2]]))};
        const double length = legs[side].upper + legs[side].lower;
        const double aside = snw_vec3_length(snw_vec3_reject(legs[side].span, target->up));
        const double depth = -snw_vec3_dot(legs[side].span, target->up);
        /* A leg that lies flat gains nothing from lower hips. */
        const double steepness = fmin(1, 2 * depth / length);
        drop = fmax(drop,
                    steepness > 0 ? steepness * (depth - sqrt(fmax(0, length * length - aside * aside))) : 0);
    }
    pose->shift = snw_vec3_scale(target->up, -fmin(drop, MOST_DROP * pose->retargeter->size));
    for (uint32_t side = 0; side < 2; side++) {
        legs[side].span = snw_vec3_sub(legs[side].span, pose->shift);
        bend(pose, &legs[side]);
    }
    snw_retarget_pose_target(pose);
}
