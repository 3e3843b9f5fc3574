/* Morphs and skins vertices. Each vertex's matrices are blended whole; the blends are then transposed, and
 * the rest runs a lane per vertex. */
#include "runtime/deform/vertex_lanes.h"

enum {
    BUFFERED_BLOCKS = 8, /* In a chunk that goes through buffers on the stack. */
    BUFFERED_VERTICES = BUFFERED_BLOCKS * SNW_VERTEX_BLOCK,
    DIRECT_BLOCKS = 128
};

/* Adds the targets' blocks that lie before `end` to the chunk that starts at block `first`. */
static void morph(const snw_deform_job *job, size_t first, size_t end, float *rows) {
    const size_t block_floats = (size_t)job->blocks->rows_per_block * SNW_VERTEX_BLOCK;
    for (snw_active_morph *active = job->morphs; active < job->morphs + job->morph_count; active++) {
        const lanes weight = lanes_splat(active->weight);
        snw_morph left = active->left;
        for (; left.block_count && *left.blocks < end; left.block_count--, left.blocks++) {
            float *to = rows + (*left.blocks - first) * block_floats;
            for (unsigned attributes = left.attributes; attributes;
                 attributes >>= 1, to += 3 * SNW_VERTEX_BLOCK) {
                for (size_t i = 0; (attributes & 1) && i < 3 * SNW_VERTEX_BLOCK;
                     i += LANES, left.rows += LANES) {
                    lanes_store(to + i, lanes_fma(lanes_load(left.rows), weight, lanes_load(to + i)));
                }
            }
        }
        active->left = left;
    }
}

SNW_INLINE lanes4 uniform_row(const float *row) {
    return (lanes4){lanes_splat(row[0]), lanes_splat(row[1]), lanes_splat(row[2]), lanes_splat(row[3])};
}

#if LANES == SNW_VERTEX_BLOCK
/* Writes the vertices whose matrices are `blended`, and meanwhile blends the next. Each has long waits for
 * results, which the other fills. */
SNW_INLINE matrix write_and_blend(cursor *at, matrix blended, const float *heaviest, influences next,
                                  size_t count, bool is_few) {
    const lanes3 a = blend_quads(next, count, is_few, 0);
    const matrix m = by_vertex(blended);
    const lanes3 b = blend_quads(next, count, is_few, 1);
    write_positions(at, m, lanes_load(heaviest + at->vertex));
    const lanes3 c = blend_quads(next, count, is_few, 2);
    write_directions(at, m);
    return from_quads(a, b, c, blend_quads(next, count, is_few, 3));
}

SNW_INLINE influences skin_vertices(cursor *at, size_t end, size_t block_floats, const uint32_t *counts,
                                    const float *heaviest, influences next) {
    size_t count = counts[0];
    matrix blended = blend(next, count, false);
    for (skip_vertices(&next, count); at->vertex + LANES < end;
         advance(at, block_floats), skip_vertices(&next, count)) {
        count = counts[(at->vertex + LANES) / SNW_VERTEX_BLOCK];
        if (count == 4 && !at->is_careful) {
            blended = write_and_blend(at, blended, heaviest, next, 4, true);
        } else if (count == 1 && !at->is_careful) {
            blended = write_and_blend(at, blended, heaviest, next, 1, true);
        } else if (count < 4 && !at->is_careful) {
            blended = write_and_blend(at, blended, heaviest, next, count, true);
        } else {
            blended = write_and_blend(at, blended, heaviest, next, count, false);
        }
    }
    write_vertices(at, by_vertex(blended), lanes_load(heaviest + at->vertex));
    return next;
}
#else
/* The narrower paths have too few registers to blend and write at once, so vertices wait in between. */
typedef struct waiting {
    lanes3 position, tangent;
    lanes4 normal;
} waiting;

SNW_INLINE void move_block(cursor at, const float *heaviest, influences next, size_t count, bool is_few,
                           waiting *out) {
    SNW_UNROLL_NEVER
    for (size_t lane = 0; lane < SNW_VERTEX_BLOCK; lane += LANES, at.rows += LANES, out++) {
        const matrix m = by_vertex(blend(next, count, is_few));
        out->position = moved_position(&at, m, lanes_load(heaviest + at.vertex + lane));
        if (at.part.to[NORMALS]) {
            out->normal = moved_normal(&at, m);
        }
        if (at.part.to[TANGENTS]) {
            out->tangent = moved_tangent(&at, m);
        }
        skip_vertices(&next, count);
    }
}

SNW_INLINE void store_waiting(cursor *at, size_t end, size_t block_floats, const waiting *next) {
    for (; at->vertex < end; advance(at, block_floats), next++) {
        if (at->part.to[POSITIONS]) {
            store_position(at, next->position);
        }
        if (at->part.to[NORMALS]) {
            store_normal(at, next->normal);
        }
        if (at->part.to[TANGENTS]) {
            store_tangent(at, next->tangent);
        }
    }
}

SNW_INLINE influences skin_vertices(cursor *at, size_t end, size_t block_floats, const uint32_t *counts,
                                    const float *heaviest, influences next) {
    while (at->vertex < end) {
        waiting all[BUFFERED_VERTICES / LANES];
        cursor ahead = *at;
        for (waiting *out = all; ahead.vertex < end && out < all + SNW_COUNT_OF(all);
             out += SNW_VERTEX_BLOCK / LANES) {
            const size_t count = counts[ahead.vertex / SNW_VERTEX_BLOCK];
            if (count == 4 && !at->is_careful) {
                move_block(ahead, heaviest, next, 4, true, out);
            } else if (count == 1 && !at->is_careful) {
                move_block(ahead, heaviest, next, 1, true, out);
            } else if (count < 4 && !at->is_careful) {
                move_block(ahead, heaviest, next, count, true, out);
            } else {
                move_block(ahead, heaviest, next, count, false, out);
            }
            skip_vertices(&next, count * (SNW_VERTEX_BLOCK / LANES));
            ahead.vertex += SNW_VERTEX_BLOCK;
            ahead.rows += block_floats;
        }
        store_waiting(at, ahead.vertex, block_floats, all);
    }
    return next;
}
#endif

/* False if a direction was too long or too short for anything but `is_careful`. That also serves flat
 * matrices, and skins with thousands of joints. `of` moves on past the chunk. */
SNW_INLINE bool deform_chunk(const snw_deform_job *job, chunk part, influences *of, bool is_careful) {
    const size_t block_floats = (size_t)job->blocks->rows_per_block * SNW_VERTEX_BLOCK;
    const size_t end = (part.end - part.first) * SNW_VERTEX_BLOCK;
    cursor at = {part, 0, part.rows, {lanes_splat(1), lanes_splat(1)}, is_careful, job->has_flat_matrix};
    if (!job->is_skinned) {
        const matrix node = {uniform_row(job->staged), uniform_row(job->staged + 4),
                             uniform_row(job->staged + 8)};
        for (; at.vertex < end; advance(&at, block_floats)) {
            write_vertices(&at, node, lanes_splat(1));
        }
        return lanes_all(are_in_range(at.seen.least, at.seen.sum));
    }
    const uint32_t *counts = job->blocks->influence_counts + part.first;
    const float *heaviest = job->blocks->heaviest + part.first * SNW_VERTEX_BLOCK;
    influences next = *of;
    next.high_offsets = is_careful ? next.high_offsets : NULL;
    *of = skin_vertices(&at, end, block_floats, counts, heaviest, next);
    return lanes_all(are_in_range(at.seen.least, at.seen.sum));
}

SNW_NOT_INLINE bool deform_quickly(const snw_deform_job *job, const chunk *part, influences *of) {
    return deform_chunk(job, *part, of, false);
}

SNW_NOT_INLINE void deform_carefully(const snw_deform_job *job, const chunk *part, influences *of) {
    deform_chunk(job, *part, of, true);
}

static size_t width_of(attribute which) {
    return which == TANGENTS ? 4 : 3;
}

SNW_INLINE void copy_strided(float *to, size_t stride, const float *from, size_t width, size_t count) {
    for (size_t v = 0; v < count; v++) {
        memcpy(to + v * stride, from + v * width, width * sizeof(float));
    }
}

/* Whole vectors would touch the host's own data between vertices, or after the last. Such an attribute goes
 * through a buffer. */
static void write_chunk(const snw_deform_job *job, chunk part, influences *of) {
    _Alignas(SNW_CACHE_LINE) float buffers[ATTRIBUTES][4 * BUFFERED_VERTICES];
    const size_t total = job->blocks->vertex_count;
    const size_t first = part.first * SNW_VERTEX_BLOCK;
    const size_t count = (part.end * SNW_VERTEX_BLOCK < total ? part.end * SNW_VERTEX_BLOCK : total) - first;
    for (attribute i = POSITIONS; i < ATTRIBUTES; i++) {
        const sinew_attribute out = job->outputs[i];
        const bool is_direct = count % SNW_VERTEX_BLOCK == 0 && out.stride == width_of(i);
        part.to[i] = !out.data ? NULL : is_direct ? out.data + first * out.stride : buffers[i];
    }
    const influences start = *of;
    if (job->has_flat_matrix || of->high_offsets || !deform_quickly(job, &part, of)) {
        *of = start;
        deform_carefully(job, &part, of);
    }
    for (attribute i = POSITIONS; i < ATTRIBUTES; i++) {
        const sinew_attribute out = job->outputs[i];
        if (part.to[i] == buffers[i] && i == TANGENTS) {
            copy_strided(out.data + first * out.stride, out.stride, buffers[i], 4, count);
        } else if (part.to[i] == buffers[i]) {
            copy_strided(out.data + first * out.stride, out.stride, buffers[i], 3, count);
        }
    }
}

void SNW_KERNEL(snw_deform)(const snw_deform_job *job) {
    _Alignas(SNW_CACHE_LINE) float morphed[BUFFERED_VERTICES * SNW_MOST_VERTEX_ROWS];
    const snw_vertex_blocks *blocks = job->blocks;
    const size_t block_floats = (size_t)blocks->rows_per_block * SNW_VERTEX_BLOCK;
    const size_t full_blocks = blocks->vertex_count / SNW_VERTEX_BLOCK;
    bool is_buffered = job->morph_count;
    for (attribute i = POSITIONS; i < ATTRIBUTES; i++) {
        is_buffered |= job->outputs[i].data && job->outputs[i].stride != width_of(i);
    }
    const size_t most = is_buffered ? BUFFERED_BLOCKS : DIRECT_BLOCKS;
    influences of = {job->staged, blocks->offsets, blocks->high_offsets, blocks->weights};
    for (chunk part = {0}; part.first * SNW_VERTEX_BLOCK < blocks->vertex_count; part.first = part.end) {
        /* A last block that is not full is a chunk by itself. */
        const size_t left = part.first < full_blocks ? full_blocks - part.first : 1;
        part.end = part.first + (left < most ? left : most);
        part.rows = blocks->rows + part.first * block_floats;
        if (job->morph_count) {
            part.rows = memcpy(morphed, part.rows, (part.end - part.first) * block_floats * sizeof(float));
            morph(job, part.first, part.end, morphed);
        }
        write_chunk(job, part, &of);
    }
}
