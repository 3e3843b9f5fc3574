/* The last stage of every evaluation: from a chunk of local poses to the matrices that the caller wants. */
#ifndef SNW_POSE_OUTPUT_H
#define SNW_POSE_OUTPUT_H

#include "runtime/base/error.h"
#include "runtime/pose/order.h"
#include "runtime/pose/skin.h"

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

static inline size_t snw_output_scratch_size(const sinew_rig *rig) {
    return SNW_CACHE_LINE + snw_hierarchy_value_bytes(rig) + snw_hierarchy_world_bytes(rig) +
           rig->hierarchy_batch * snw_pose_bytes(rig);
}

sinew_status snw_check_strides(const sinew_matrices *given, size_t count, size_t characters,
                               sinew_matrices *complete, sinew_error *error);
sinew_status snw_check_characters(const sinew_rig *rig, const sinew_output *wanted, size_t first,
                                  size_t count, sinew_error *error);

static inline sinew_status snw_fill_in_strides(const sinew_matrices *given, size_t count, size_t characters,
                                               sinew_matrices *complete, sinew_error *error) {
    const size_t size = (given->layout == SINEW_MATRIX_3X4_ROWS ? 12 : 16) * sizeof(float);
    *complete = (sinew_matrices){given->data, given->layout, size, count * size};
    return given->data && (given->stride || given->character_stride ||
                           (unsigned)given->layout > SINEW_MATRIX_3X4_ROWS)
               ? snw_check_strides(given, count, characters, complete, error)
               : SINEW_OK;
}

/* `scratch_size` is what the caller must have given. This is inline for the sake of calls with one character.
 */
SNW_INLINE sinew_status snw_output_begin(snw_output *output, const sinew_rig *rig, const sinew_output *wanted,
                                         size_t first, size_t count, sinew_scratch scratch,
                                         size_t scratch_size, sinew_error *error) {
    if (!scratch.memory || scratch.size < scratch_size) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "%llu bytes of scratch memory are needed",
                        (unsigned long long)scratch_size);
    }
    if (wanted->palette.data && (!wanted->skin || wanted->skin->rig != rig)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "a palette needs a skin of the characters' rig, and `skin` is %s",
                        wanted->skin ? "of another rig" : "NULL");
    }
    SNW_TRY(wanted->poses || wanted->details ? snw_check_characters(rig, wanted, first, count, error)
                                             : SINEW_OK);
    SNW_TRY(snw_fill_in_strides(&wanted->world, rig->node_count, first + count, &output->world, error));
    SNW_TRY(snw_fill_in_strides(&wanted->palette, wanted->palette.data ? wanted->skin->desc.joint_count : 0,
                                first + count, &output->palette, error));
    output->rig = rig;
    output->wanted = wanted;
    output->count = count;
    unsigned char *next = snw_align(scratch.memory, SNW_CACHE_LINE);
    output->scratch = (snw_hierarchy_scratch){.values = (float *)next,
                                              .worlds = (float *)(next + snw_hierarchy_value_bytes(rig))};
    next += snw_hierarchy_value_bytes(rig) + snw_hierarchy_world_bytes(rig);
    for (size_t i = 0; i < rig->hierarchy_batch && i < count; i++) {
        output->spare_poses[i] = snw_pose_init(rig, next + i * snw_pose_bytes(rig));
    }
    output->rest_of_scratch = next + rig->hierarchy_batch * snw_pose_bytes(rig);
    return SINEW_OK;
}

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

/* The same, once the poses have been filled. In the caller's poses, it first puts the resting nodes at rest.
 */
void snw_output_finish(snw_output *output, const snw_chunk *chunk);

/* A fast path, for a call with one character at full detail. */
void snw_output_write_one(snw_output *output, size_t character, const sinew_pose *pose);

#endif
