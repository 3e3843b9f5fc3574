/* The last stage of every evaluation: from a chunk of local poses to the matrices that the caller wants. */
#ifndef SNW_POSE_OUTPUT_H
#define SNW_POSE_OUTPUT_H

#include "runtime/pose/order.h"

/* A sinew_output that has been checked, with its strides filled in and the scratch memory divided. */
typedef struct snw_output {
    const sinew_rig *rig;
    const sinew_output *wanted;
    size_t count; /* Of the call's characters. */
    sinew_matrices world, palette;
    snw_hierarchy_scratch scratch;
    sinew_pose *spare_poses[SNW_CHUNK];
    void *rest_of_scratch; /* What follows the first sinew_rig_scratch_size bytes; on a cache line. */
} snw_output;

/* `scratch_size` is what the caller must have given. */
sinew_status snw_output_begin(snw_output *output, const sinew_rig *rig, const sinew_output *wanted,
                              size_t first, size_t count, sinew_scratch scratch, size_t scratch_size,
                              sinew_error *error);

static inline bool snw_output_has_matrices(const snw_output *output) {
    return output->world.data || output->palette.data;
}

/* Characters of one level of detail that go to matrices together. */
typedef struct snw_chunk {
    size_t first;               /* The character that the numbers count from. */
    const uint16_t *characters; /* Those of the window's later chunks follow. */
    size_t count, later_count;
    const sinew_detail *detail;
    snw_idle_blocks idle;
    sinew_pose *poses[SNW_CHUNK]; /* To fill: the caller's, or spare ones. */
} snw_chunk;

/* Moves to the next chunk, from one whose `characters` is NULL. False after the last. */
bool snw_output_next_chunk(const snw_output *output, const snw_order *order, snw_chunk *chunk);

/* Writes the matrices of the chunk's poses. */
void snw_output_write(snw_output *output, const snw_chunk *chunk);

/* The same, once the poses have been filled. It first puts the resting nodes of the caller's at rest. */
void snw_output_finish(snw_output *output, const snw_chunk *chunk);

/* In short, for a call with one character at full detail. */
void snw_output_write_one(snw_output *output, size_t character, const sinew_pose *pose);

#endif
