#include "runtime/pose/output.h"

#include "runtime/base/error.h"
#include "runtime/pose/skin.h"

size_t sinew_rig_scratch_size(const sinew_rig *rig) {
    if (!rig) {
        return 0;
    }
    return SNW_CACHE_LINE + snw_walk_value_bytes(rig) + snw_walk_world_bytes(rig) +
           SNW_BATCH * snw_pose_bytes(rig);
}

static inline sinew_status fill_in_strides(const sinew_matrices *given, size_t count,
                                           sinew_matrices *complete, sinew_error *error) {
    *complete = *given;
    if (!given->data) {
        return SINEW_OK;
    }
    if ((unsigned)given->layout > SINEW_MATRIX_3X4_ROWS) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "there is no matrix layout %d", (int)given->layout);
    }
    const size_t size = (given->layout == SINEW_MATRIX_3X4_ROWS ? 12 : 16) * sizeof(float);
    complete->stride = given->stride ? given->stride : size;
    complete->character_stride = given->character_stride ? given->character_stride : count * complete->stride;
    /* Characters may be interleaved, so their stride need not span all of one's matrices. */
    if (complete->stride < size || (count && complete->character_stride < size) ||
        (complete->stride | complete->character_stride) % sizeof(float)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "a stride must be a multiple of 4, and at least %u bytes", (unsigned)size);
    }
    return SINEW_OK;
}

sinew_status snw_output_begin(snw_output *output, const sinew_rig *rig, const sinew_output *wanted,
                              size_t first, size_t count, sinew_scratch scratch, size_t scratch_size,
                              sinew_error *error) {
    if (!scratch.memory || scratch.size < scratch_size) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "%llu bytes of scratch memory are needed",
                        (unsigned long long)scratch_size);
    }
    if (wanted->palette.data && (!wanted->skin || wanted->skin->rig != rig)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "a palette needs a skin of the characters' rig, and `skin` is %s",
                        wanted->skin ? "of another rig" : "NULL");
    }
    for (size_t i = first; wanted->poses && i < first + count; i++) {
        if (!wanted->poses[i] || wanted->poses[i]->rig != rig) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the pose of character %llu is %s",
                            (unsigned long long)i, wanted->poses[i] ? "of another rig" : "NULL");
        }
    }
    SNW_TRY(fill_in_strides(&wanted->world, rig->node_count, &output->world, error));
    SNW_TRY(fill_in_strides(&wanted->palette, wanted->palette.data ? wanted->skin->desc.joint_count : 0,
                            &output->palette, error));
    output->rig = rig;
    output->wanted = wanted;
    output->count = count;
    output->end = first + count;
    unsigned char *next = snw_align(scratch.memory, SNW_CACHE_LINE);
    output->room =
        (snw_walk_room){.values = (float *)next, .worlds = (float *)(next + snw_walk_value_bytes(rig))};
    next += snw_walk_value_bytes(rig) + snw_walk_world_bytes(rig);
    for (size_t i = 0; i < SNW_BATCH && i < count; i++) {
        output->spare_poses[i] = snw_pose_init(rig, next + i * snw_pose_bytes(rig));
    }
    output->rest_of_scratch = next + SNW_BATCH * snw_pose_bytes(rig);
    return SINEW_OK;
}

static snw_walk_ends ends_at(const snw_output *output, sinew_matrices matrices, size_t character) {
    const float *roots = output->wanted->roots;
    matrices.data += character * (matrices.character_stride / sizeof(float));
    const bool fetches = output->count * matrices.character_stride > SNW_CACHED_BYTES &&
                         character + 2 * SNW_BATCH <= output->end;
    return (snw_walk_ends){roots ? roots + 16 * character : NULL, matrices,
                           fetches ? SNW_BATCH * matrices.character_stride / sizeof(float) : 0};
}

static inline void run(snw_output *output, const snw_walk *walk, const sinew_matrices *matrices, size_t first,
                       size_t count) {
    const sinew_simd simd = output->rig->simd;
    sinew_pose *const *poses = snw_output_poses(output, first);
    if (count > SNW_BATCH / 2) { /* Fewer are faster one by one. */
        const snw_walk_ends ends = ends_at(output, *matrices, first);
        SNW_DISPATCH(simd, snw_walk_crowd)(walk, poses, count, &ends, &output->room);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const snw_walk_ends ends = ends_at(output, *matrices, first + i);
        SNW_DISPATCH(simd, snw_walk_alone)(walk, poses[i], &ends, &output->room);
    }
}

void snw_output_write(snw_output *output, size_t first, size_t count) {
    if (output->world.data) {
        run(output, &output->rig->world, &output->world, first, count);
    }
    if (output->palette.data) {
        run(output, &output->wanted->skin->palette, &output->palette, first, count);
    }
}

sinew_status sinew_evaluate_poses(size_t first, size_t count, const sinew_output *output,
                                  sinew_scratch scratch, sinew_error *error) {
    if (count == 0) {
        return SINEW_OK;
    }
    SNW_REQUIRE(output, error);
    SNW_REQUIRE(output->poses, error);
    SNW_REQUIRE(output->poses[first], error);
    const sinew_rig *rig = output->poses[first]->rig;
    snw_output checked;
    SNW_TRY(
        snw_output_begin(&checked, rig, output, first, count, scratch, sinew_rig_scratch_size(rig), error));
    snw_output_write(&checked, first, count);
    return SINEW_OK;
}
