#include "runtime/pose/output.h"

#include "runtime/base/error.h"
#include "runtime/pose/detail.h"
#include "runtime/pose/skin.h"

size_t sinew_rig_scratch_size(const sinew_rig *rig) {
    return rig ? snw_output_scratch_size(rig) : 0;
}

/* Characters may be interleaved in any way, so this looks for two matrices that share a byte. */
static bool characters_overlap(const sinew_matrices *matrices, size_t size, size_t count, size_t characters) {
    const size_t apart = matrices->character_stride;
    for (size_t i = 1; i < count; i++) {
        /* The first character that starts late enough to reach into matrix i of character 0. */
        const size_t start = i * matrices->stride;
        const size_t character = (start - size) / apart + 1;
        if (character < characters && character * apart < start + size) {
            return true;
        }
    }
    return false;
}

sinew_status snw_check_strides(const sinew_matrices *given, size_t count, size_t characters,
                               sinew_matrices *complete, sinew_error *error) {
    if ((unsigned)given->layout > SINEW_MATRIX_3X4_ROWS) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "there is no matrix layout %d", (int)given->layout);
    }
    const size_t size = (given->layout == SINEW_MATRIX_3X4_ROWS ? 12 : 16) * sizeof(float);
    complete->stride = given->stride ? given->stride : size;
    complete->character_stride = given->character_stride ? given->character_stride : count * complete->stride;
    if (complete->stride < size || (count && complete->character_stride < size) ||
        (complete->stride | complete->character_stride) % sizeof(float)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "a stride must be a multiple of 4, and at least %u bytes", (unsigned)size);
    }
    if (complete->character_stride < count * complete->stride &&
        characters_overlap(complete, size, count, characters)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "with a character_stride of %llu bytes, characters overwrite each other; one's "
                        "matrices take %llu",
                        (unsigned long long)complete->character_stride,
                        (unsigned long long)(count * complete->stride));
    }
    return SINEW_OK;
}

sinew_status snw_check_characters(const sinew_rig *rig, const sinew_output *wanted, size_t first,
                                  size_t count, sinew_error *error) {
    for (size_t i = first; wanted->poses && i < first + count; i++) {
        if (!wanted->poses[i] || wanted->poses[i]->rig != rig) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the pose of character %llu is %s",
                            (unsigned long long)i, wanted->poses[i] ? "of another rig" : "NULL");
        }
    }
    for (size_t i = first; wanted->details && i < first + count; i++) {
        const sinew_detail *detail = wanted->details[i];
        if (detail && (detail->rig != rig || (wanted->palette.data && detail->desc.skin != wanted->skin))) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the level of detail of character %llu %s",
                            (unsigned long long)i,
                            detail->rig != rig ? "is of another rig" : "was not made with this skin");
        }
    }
    return SINEW_OK;
}

static snw_hierarchy_buffers buffers_at(const snw_output *output, sinew_matrices matrices, size_t character) {
    const float *roots = output->wanted->roots;
    matrices.data += character * (matrices.character_stride / sizeof(float));
    return (snw_hierarchy_buffers){roots ? roots + 16 * character : NULL, matrices, NULL, NULL};
}

static inline void write_one(snw_output *output, const snw_hierarchy *hierarchy, sinew_matrices matrices,
                             size_t character, const sinew_pose *pose) {
    const snw_hierarchy_buffers buffers = buffers_at(output, matrices, character);
    SNW_DISPATCH_WIDE(output->rig->simd, snw_hierarchy_single)(hierarchy, pose, &buffers, &output->scratch);
}

bool snw_output_next_chunk(const snw_output *output, const snw_order *order, snw_chunk *chunk) {
    const sinew_output *wanted = output->wanted;
    const uint16_t *next = chunk->characters ? chunk->characters + chunk->count : order->characters;
    const size_t left = order->due_count - (size_t)(next - order->characters);
    if (!left) {
        return false;
    }
    size_t count = left < output->rig->hierarchy_batch ? left : output->rig->hierarchy_batch;
    const sinew_detail *detail = wanted->details ? wanted->details[order->first + *next] : NULL;
    for (size_t i = 1; wanted->details && i < count; i++) {
        count = wanted->details[order->first + next[i]] == detail ? count : i;
    }
    for (size_t i = 0; i < count; i++) {
        chunk->poses[i] = wanted->poses ? wanted->poses[order->first + next[i]] : output->spare_poses[i];
    }
    chunk->first = order->first;
    chunk->characters = next;
    chunk->count = count;
    chunk->later_count = left - count;
    chunk->detail = detail;
    chunk->idle = wanted->poses || !detail ? 0
                  : output->world.data     ? detail->world.idle
                                           : detail->palette.idle;
    return true;
}

static void write_many(snw_output *output, const snw_hierarchy *hierarchy, const sinew_matrices *matrices,
                       const snw_chunk *chunk) {
    if (chunk->count <= SNW_BATCH / 2) { /* So few are faster one by one. */
        for (size_t i = 0; i < chunk->count; i++) {
            write_one(output, hierarchy, *matrices, chunk->first + chunk->characters[i], chunk->poses[i]);
        }
        return;
    }
    snw_hierarchy_buffers buffers = buffers_at(output, *matrices, chunk->first);
    buffers.characters = chunk->characters;
    if (output->count * matrices->character_stride > SNW_CACHED_BYTES &&
        chunk->later_count >= output->rig->hierarchy_batch) {
        buffers.ahead = chunk->characters + chunk->count;
    }
    SNW_DISPATCH_WIDE(output->rig->simd, snw_hierarchy_crowd)
    (hierarchy, chunk->poses, chunk->count, &buffers, &output->scratch);
}

void snw_output_write(snw_output *output, const snw_chunk *chunk) {
    if (output->world.data) {
        write_many(output, chunk->detail ? &chunk->detail->world : &output->rig->world, &output->world,
                   chunk);
    }
    if (output->palette.data) {
        write_many(output, chunk->detail ? &chunk->detail->palette : &output->wanted->skin->palette,
                   &output->palette, chunk);
    }
}

void snw_output_finish(snw_output *output, const snw_chunk *chunk) {
    for (size_t i = 0; chunk->detail && output->wanted->poses && i < chunk->count; i++) {
        snw_detail_rest(chunk->detail, chunk->poses[i]);
    }
    snw_output_write(output, chunk);
}

void snw_output_write_one(snw_output *output, size_t character, const sinew_pose *pose) {
    if (output->world.data) {
        write_one(output, &output->rig->world, output->world, character, pose);
    }
    if (output->palette.data) {
        write_one(output, &output->wanted->skin->palette, output->palette, character, pose);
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
    snw_order order;
    for (const size_t end = first + count; first < end; first += SNW_WINDOW) {
        snw_order_start(&order, first, end);
        snw_order_sort(&order, output, false);
        snw_chunk chunk;
        for (chunk.characters = NULL; snw_output_next_chunk(&checked, &order, &chunk);) {
            snw_output_write(&checked, &chunk);
        }
    }
    return SINEW_OK;
}
