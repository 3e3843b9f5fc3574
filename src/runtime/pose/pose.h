/* A pose is this header, with its floats on the next cache line; runtime/rig/rig.h has their layout. */
#ifndef SNW_POSE_POSE_H
#define SNW_POSE_POSE_H

#include "runtime/math/affine.h"
#include "runtime/rig/rig.h"

struct sinew_pose {
    const sinew_rig *rig;
    /* Most of a clip's values never move, and writing them again would cost more than sampling the rest. This
     * is the hash of the constants that the pose holds, or 0 when it holds anything else. */
    uint64_t constants;
    snw_row_set moving; /* With `constants`, the rows that hold anything else. */
    void *allocation;
};

_Static_assert(sizeof(sinew_pose) <= SNW_CACHE_LINE, "a pose's header is one cache line");

static inline float *snw_pose_values(sinew_pose *pose) {
    return (float *)((unsigned char *)pose + SNW_CACHE_LINE);
}

static inline const float *snw_pose_const_values(const sinew_pose *pose) {
    return (const float *)((const unsigned char *)pose + SNW_CACHE_LINE);
}

/* Whole cache lines. */
static inline size_t snw_pose_bytes(const sinew_rig *rig) {
    return SNW_CACHE_LINE + snw_round_up(rig->pose_size * sizeof(float), SNW_CACHE_LINE);
}

/* A pose with undefined values, in memory that starts on a cache line. */
static inline sinew_pose *snw_pose_init(const sinew_rig *rig, void *memory) {
    sinew_pose *pose = memory;
    pose->rig = rig;
    pose->constants = 0;
    return pose;
}

/* These take a node that the rig has. Writing normalises the rotation. */
sinew_transform snw_transform_read(const sinew_rig *rig, const float *values, uint32_t node);
void snw_transform_write(sinew_pose *pose, uint32_t node, const sinew_transform *transform);

/* A node's local matrix, with the shear that the rig gives it. */
snw_affine snw_node_matrix(const sinew_rig *rig, uint32_t node, const double translation[3],
                           const double rotation[4], const double scale[3]);
snw_affine snw_local_matrix(const sinew_rig *rig, const float *values, uint32_t node);

#endif
