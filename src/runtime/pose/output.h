/* The last stage of every evaluation: from a batch of local poses to the matrices that the caller wants. */
#ifndef SNW_POSE_OUTPUT_H
#define SNW_POSE_OUTPUT_H

#include "runtime/pose/pose.h"

/* A sinew_output that has been checked, with its strides filled in and the scratch memory divided. */
typedef struct snw_output {
    const sinew_rig *rig;
    const sinew_output *wanted;
    size_t count, end; /* Of the call's range of characters. */
    sinew_matrices world, palette;
    snw_hierarchy_scratch scratch;
    sinew_pose *spare_poses[2 * SNW_BATCH];
    size_t waiting;        /* Characters whose matrices are left until the next batch. */
    void *rest_of_scratch; /* What follows the first sinew_rig_scratch_size bytes; on a cache line. */
} snw_output;

/* `scratch_size` is what the caller must have given. */
sinew_status snw_output_begin(snw_output *output, const sinew_rig *rig, const sinew_output *wanted,
                              size_t first, size_t count, sinew_scratch scratch, size_t scratch_size,
                              sinew_error *error);

/* The poses to fill for the batch that starts at character `first`: the caller's, or spare ones. */
static inline sinew_pose *const *snw_output_poses(const snw_output *output, size_t first) {
    return output->wanted->poses ? output->wanted->poses + first : output->spare_poses + output->waiting;
}

static inline bool snw_output_has_matrices(const snw_output *output) {
    return output->world.data || output->palette.data;
}

/* Writes the matrices of those poses. Batches must come in order and cover the whole range: a path with
 * sixteen lanes leaves a full batch waiting, and writes it with the next. */
void snw_output_write(snw_output *output, size_t first, size_t count);

#endif
