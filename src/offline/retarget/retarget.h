/* Retargeting works in model space. Each node of the target has a link, which says what it takes from the
 * source. A clip is posed through the links at many times, and the keys that are not needed are dropped. */
#ifndef SNW_RETARGET_RETARGET_H
#define SNW_RETARGET_RETARGET_H

#include "offline/retarget/skeleton.h"

/* What a map file says. */
typedef struct snw_retarget_map {
    sinew_humanoid bones[2]; /* Of the source and the target, with SNW_UNSAID for those left open. */
    bool stands[2];          /* Its rest pose is the one that it was modelled in. */
    uint32_t *partners;      /* For each node of the source: one of the target, SINEW_NONE or SNW_UNSAID. */
} snw_retarget_map;

typedef struct snw_link {
    /* It rotates from the T-pose as `from` does, mixed by `share` with `next`. SINEW_NONE: it rests. */
    uint32_t from, next;
    double share;
    /* For a limb: its own `axis` points as the source's `from` does to `tip`. Otherwise SINEW_NONE. */
    uint32_t tip;
    snw_vec3 axis;
    /* Its position is the source's, scaled, between two anchors that correspond. */
    bool travels;
    snw_vec3 source_anchor, target_anchor;
    /* It moves as a child of this node would, though it is none. Otherwise SINEW_NONE. */
    uint32_t carrier;
} snw_link;

typedef struct snw_retargeter {
    snw_skeleton source, target;
    snw_link *links;     /* For each node of the target. */
    uint32_t *partners;  /* For each node of the source: the node that it stands for, or SINEW_NONE. */
    uint32_t *namesakes; /* For each node of the source: the one that sinew_rig_match gives it. */
    bool *is_used;       /* For each node of the source: its motion reaches the target. */
    uint32_t *order;     /* The target's nodes, each after its parent and its carrier. */
    bool is_humanoid;
    bool has_same_proportions;
    snw_quat facing; /* From the source's model space to the target's. */
    double scale;    /* The same for lengths. */
    double size;     /* Of the target, for tolerances: the length of a leg. */
} snw_retargeter;

/* links.c: the skeletons have been made. */
sinew_status snw_link_skeletons(snw_retargeter *retargeter, const snw_retarget_map *map, snw_arena *arena,
                                sinew_error *error);

static inline void snw_pair_joints(snw_retargeter *retargeter, uint32_t from, uint32_t to) {
    retargeter->links[to].from = from;
    retargeter->partners[from] = to;
}

/* An offset in the source's model space, as one in the target's. */
static inline snw_vec3 snw_retarget_offset(const snw_retargeter *retargeter, snw_vec3 offset) {
    return snw_vec3_scale(snw_quat_rotate(retargeter->facing, offset), retargeter->scale);
}

/* joints.c: the joints that are no bones of a humanoid. */

/* Pairs them by the map and by name, and for two humanoids of the same proportions by their shape. */
sinew_status snw_pair_other_joints(snw_retargeter *retargeter, const snw_retarget_map *map,
                                   sinew_error *error);

/* For rigs that are no humanoids: finds the facing, the scale and the joints that travel. */
void snw_fit_paired_joints(snw_retargeter *retargeter);

/* Changes the target's `to_t_pose`, so that its bones point as their partners do. */
void snw_align_paired_joints(snw_retargeter *retargeter);

/* pose.c */

/* Both rigs at one time of a clip. The frames have one more, for the parent of the roots. */
typedef struct snw_retarget_pose {
    const snw_retargeter *retargeter;
    const sinew_clip_desc *clip;
    snw_trs *source_locals, *locals;
    snw_frame *source, *target;
    snw_vec3 *aims;         /* For each limb bone of the target, where it points. */
    snw_vec3 shift;         /* Added to the position of the hips. */
    snw_quat levellings[2]; /* Added to the rotation of each foot, in model space. */
} snw_retarget_pose;

/* False if the arena failed. */
bool snw_retarget_pose_init(snw_retarget_pose *pose, const snw_retargeter *retargeter,
                            const sinew_clip_desc *clip, snw_arena *arena);

void snw_retarget_pose_at(snw_retarget_pose *pose, double seconds);

/* Poses the target again, after a change to `aims`, `shift` or `levellings`. */
void snw_retarget_pose_target(snw_retarget_pose *pose);

/* The rotation of a joint from its T-pose, in its own model space. */
static inline snw_quat snw_from_t_pose(const snw_joint *joint, const snw_frame *frame) {
    return snw_quat_product(
        frame->rotation, snw_quat_conjugate(snw_quat_product(joint->to_t_pose, joint->reference.rotation)));
}

/* plant.c */

typedef struct snw_footing {
    const float *times;
    size_t count;
    snw_vec3 *offsets[2]; /* For each foot and time: over the ground, from the source's ankle to its own. */
} snw_footing;

/* Finds where the feet stand through a clip. False if the arena failed. */
bool snw_find_footing(snw_footing *footing, snw_retarget_pose *pose, const float *times, size_t count,
                      snw_arena *arena);

/* Bends the legs of a pose that is at that time. */
void snw_plant_feet(const snw_footing *footing, snw_retarget_pose *pose, float seconds);

/* keys.c */

typedef struct snw_track_list {
    sinew_track *tracks;
    size_t count, capacity;
} snw_track_list;

/* A failure sticks in the arena, here and below. */
void snw_track_list_add(snw_track_list *list, sinew_track track, snw_arena *arena);

/* The times to pose a clip at: 0, its end, the keys of the marked nodes' transforms, the instant before each
 * jump, and more in long gaps. Returns their number, which is 0 if the arena failed. */
size_t snw_list_key_times(const sinew_clip_desc *clip, const bool *nodes, snw_arena *arena, float **out);

/* Adds the target's rotations and translations. */
void snw_retarget_transforms(const snw_retargeter *retargeter, const sinew_clip_desc *clip, bool plant_feet,
                             snw_track_list *list, snw_arena *arena);

/* morphs.c */

/* Adds the target's morph weights, and marks the source's nodes whose tracks went into them. */
sinew_status snw_retarget_morphs(const snw_retargeter *retargeter, const sinew_clip_desc *clip,
                                 snw_track_list *list, bool *is_carried, snw_arena *arena,
                                 sinew_error *error);

/* clip.c */
sinew_status snw_retarget_clip(const snw_retargeter *retargeter, const sinew_clip *clip,
                               const sinew_asset_retarget_options *options, snw_arena *arena,
                               sinew_clip **out, sinew_error *error);

#endif
