/* Arranges a primitive's vertices in the blocks that runtime/deform/mesh.h describes. */
#include "runtime/deform/mesh.h"

static size_t block_count_of(const sinew_primitive *primitive) {
    return ((size_t)primitive->vertex_count + SNW_VERTEX_BLOCK - 1) / SNW_VERTEX_BLOCK;
}

static void write_rows(const sinew_primitive *primitive, const float *values, size_t width,
                       size_t rows_per_block, float *rows) {
    for (size_t v = 0; values && v < primitive->vertex_count; v++) {
        float *lane = rows + v / SNW_VERTEX_BLOCK * rows_per_block * SNW_VERTEX_BLOCK + v % SNW_VERTEX_BLOCK;
        for (size_t c = 0; c < width; c++) {
            lane[c * SNW_VERTEX_BLOCK] = values[v * width + c];
        }
    }
}

/* Sets how many influences each block has, and the number of joints. Returns the influences of all blocks. */
static size_t count_influences(const sinew_primitive *primitive, uint32_t *counts, uint32_t *joint_count) {
    const size_t width = primitive->influence_count;
    size_t total = 0;
    for (size_t v = 0; v < primitive->vertex_count; v++) {
        uint32_t used = 0;
        for (; used < width && primitive->weights[v * width + used] > 0; used++) {
            const uint32_t after = primitive->joints[v * width + used] + 1;
            *joint_count = after > *joint_count ? after : *joint_count;
        }
        for (uint32_t *count = &counts[v / SNW_VERTEX_BLOCK]; *count == 0 || *count < used; ++*count) {
            total += SNW_VERTEX_BLOCK;
        }
    }
    return total;
}

static void build_influences(const sinew_primitive *primitive, snw_arena *arena, snw_vertex_blocks *out) {
    const size_t width = primitive->influence_count;
    uint32_t *counts = SNW_NEW(arena, uint32_t, block_count_of(primitive));
    const size_t total = counts ? count_influences(primitive, counts, &out->joint_count) : 0;
    uint16_t *offsets = SNW_NEW(arena, uint16_t, total + 4);
    uint16_t *high_offsets =
        out->joint_count > UINT16_MAX / SNW_STAGED_FLOATS ? SNW_NEW(arena, uint16_t, total) : NULL;
    float *weights = snw_arena_floats(arena, total + 4);
    float *heaviest = snw_arena_floats(arena, block_count_of(primitive) * SNW_VERTEX_BLOCK);
    out->influence_counts = counts;
    out->offsets = offsets;
    out->high_offsets = high_offsets;
    out->weights = weights;
    out->heaviest = heaviest;
    for (size_t v = 0, at = 0; counts && offsets && weights && heaviest && v < primitive->vertex_count; v++) {
        /* A vertex with no joint keeps the offset 0, which is the node's matrix. */
        heaviest[v] = primitive->weights[v * width] > 0 ? primitive->weights[v * width] : 1;
        for (size_t i = 0; i < width && primitive->weights[v * width + i] > 0; i++) {
            const uint32_t offset = (primitive->joints[v * width + i] + 1) * SNW_STAGED_FLOATS;
            offsets[at + i] = (uint16_t)offset;
            if (high_offsets) {
                high_offsets[at + i] = (uint16_t)(offset >> 16);
            }
            weights[at + i] = primitive->weights[v * width + i] / heaviest[v];
        }
        at += counts[v / SNW_VERTEX_BLOCK];
    }
}

static bool is_zero(const float *differences, size_t entry) {
    return !differences || (differences[3 * entry] == 0 && differences[3 * entry + 1] == 0 &&
                            differences[3 * entry + 2] == 0);
}

bool snw_target_moves(const sinew_morph_target *target, size_t entry) {
    return !is_zero(target->positions, entry) || !is_zero(target->normals, entry) ||
           !is_zero(target->tangents, entry);
}

/* Counts the blocks that a target changes, and with somewhere to put them, fills them in too. */
static uint32_t visit_morph(const sinew_morph_target *target, size_t rows_per_block, uint32_t *blocks,
                            float *rows) {
    const float *const differences[3] = {target->positions, target->normals, target->tangents};
    uint32_t count = 0;
    uint32_t last = SINEW_NONE;
    for (uint32_t entry = 0; entry < target->count; entry++) {
        if (!snw_target_moves(target, entry)) {
            continue;
        }
        const uint32_t vertex = snw_target_vertex(target, entry);
        count += last != vertex / SNW_VERTEX_BLOCK;
        last = vertex / SNW_VERTEX_BLOCK;
        if (!blocks || !rows) {
            continue;
        }
        blocks[count - 1] = last;
        float *lane = rows + (count - 1) * rows_per_block * SNW_VERTEX_BLOCK + vertex % SNW_VERTEX_BLOCK;
        for (size_t attribute = 0; attribute < 3; attribute++) {
            for (size_t c = 0; differences[attribute] && c < 3; c++, lane += SNW_VERTEX_BLOCK) {
                *lane = differences[attribute][3 * (size_t)entry + c];
            }
        }
    }
    return count;
}

static snw_morph build_morph(const sinew_morph_target *target, snw_arena *arena) {
    const unsigned has[3] = {target->positions != NULL, target->normals != NULL, target->tangents != NULL};
    const size_t rows_per_block = 3 * (size_t)(has[0] + has[1] + has[2]);
    const uint32_t count = rows_per_block ? visit_morph(target, rows_per_block, NULL, NULL) : 0;
    if (!count) {
        return (snw_morph){0};
    }
    uint32_t *blocks = SNW_NEW(arena, uint32_t, count);
    float *rows = snw_arena_floats(arena, count * rows_per_block * SNW_VERTEX_BLOCK);
    visit_morph(target, rows_per_block, blocks, rows);
    return (snw_morph){blocks, rows, count, has[0] | has[1] << 1 | has[2] << 2};
}

bool snw_vertex_blocks_build(const sinew_primitive *primitive, uint32_t target_count, snw_arena *arena,
                             snw_vertex_blocks *out) {
    out->vertex_count = primitive->vertex_count;
    out->target_count = primitive->targets ? target_count : 0;
    out->rows_per_block = primitive->tangents  ? SNW_MOST_VERTEX_ROWS
                          : primitive->normals ? SNW_TANGENT_ROW
                                               : SNW_NORMAL_ROW;
    float *rows = snw_arena_floats(arena, block_count_of(primitive) * out->rows_per_block * SNW_VERTEX_BLOCK);
    snw_morph *morphs = SNW_NEW(arena, snw_morph, out->target_count);
    if (!rows || !morphs) {
        return false;
    }
    write_rows(primitive, primitive->positions, 3, out->rows_per_block, rows);
    write_rows(primitive, primitive->normals, 3, out->rows_per_block,
               rows + SNW_NORMAL_ROW * SNW_VERTEX_BLOCK);
    write_rows(primitive, primitive->tangents, 4, out->rows_per_block,
               rows + SNW_TANGENT_ROW * SNW_VERTEX_BLOCK);
    for (uint32_t i = 0; i < out->target_count; i++) {
        morphs[i] = build_morph(&primitive->targets[i], arena);
    }
    out->rows = rows;
    out->morphs = morphs;
    if (primitive->influence_count) {
        build_influences(primitive, arena, out);
    }
    return arena->status == SINEW_OK;
}
