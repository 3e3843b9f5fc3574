/* Morphs and skins vertices. Each vertex's matrices are blended whole; the blends are then transposed, and
 * the rest runs a lane per vertex. */
#include "runtime/deform/blend_lanes.h"

enum {
    BUFFERED_BLOCKS = 8, /* In a chunk that goes through buffers on the stack. */
    BUFFERED_VERTICES = BUFFERED_BLOCKS * SNW_VERTEX_BLOCK,
    DIRECT_BLOCKS = 128
};

typedef enum attribute {
    POSITIONS,
    NORMALS,
    TANGENTS,
    ATTRIBUTES
} attribute;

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

SNW_INLINE lanes dot_point(lanes4 row, lanes3 p) {
    return lanes_fma(row.z, p.z, lanes_fma(row.y, p.y, lanes_fma(row.x, p.x, row.w)));
}

/* For directions whose squares a float cannot hold. Where there is nothing left, `original` stands in. */
static lanes3 rescale(lanes3 v, lanes3 original) {
    const lanes largest = lanes_max(lanes_abs(v.x), lanes_max(lanes_abs(v.y), lanes_abs(v.z)));
    const lanes sum = lanes_add(lanes_abs(v.x), lanes_add(lanes_abs(v.y), lanes_abs(v.z)));
    const lanes least = lanes_splat(1e-37F);
    v = lanes3_select(lanes_less(least, largest),
                      lanes3_scale(v, lanes_div(lanes_splat(1), lanes_max(largest, least))), original);
    return lanes3_select(lanes_less(sum, lanes_splat(1e37F)), v, original);
}

/* Never 0, so that nothing divides by it. */
SNW_INLINE lanes square_of(lanes3 v) {
    return lanes_fma(v.z, v.z, lanes_fma(v.y, v.y, lanes_fma(v.x, v.x, lanes_splat(FLT_MIN))));
}

/* Whether squares from `least` to `most` neither underflowed nor overflowed. False for NaN. */
SNW_INLINE lanes are_in_range(lanes least, lanes most) {
    return lanes_select(lanes_less(most, lanes_splat(1e30F)), lanes_less(lanes_splat(1e-30F), least),
                        lanes_splat(0));
}

SNW_INLINE void store_fours(float *to, lanes4 by_lane) {
    float *addresses[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        addresses[lane] = to + 4 * lane;
    }
    lanes4_scatter(addresses, 0, by_lane);
}

/* Some neighbouring blocks. */
typedef struct chunk {
    size_t first, end;
    const float *rows;     /* After morphing. */
    float *to[ATTRIBUTES]; /* With no gaps; or NULL. */
} chunk;

/* The least and the sum of the squared lengths of some directions. */
typedef struct lengths {
    lanes least, sum;
} lengths;

/* `v` at unit length, times `sign`. */
SNW_INLINE lanes3 normalise(lanes3 v, lanes sign, lanes3 original, bool is_careful, lengths *seen) {
    lanes square = square_of(v);
    if (is_careful) {
        v = lanes3_scale(v, sign);
        v = lanes3_select(are_in_range(square, square), v, rescale(v, original));
        square = square_of(v);
        sign = lanes_splat(1);
    }
    *seen = (lengths){lanes_min(seen->least, square), lanes_add(seen->sum, square)};
    return lanes3_scale(v, lanes_div(sign, lanes_sqrt(square)));
}

/* Where the kernel is in a chunk. */
typedef struct cursor {
    chunk part;
    size_t vertex; /* From the chunk's first. */
    const float *rows;
    lengths seen;
    bool is_careful, has_flat_matrix;
} cursor;

SNW_INLINE void write_positions(const cursor *at, matrix m, lanes factor) {
    if (at->part.to[POSITIONS]) {
        const lanes3 p = lanes3_load(at->rows, SNW_VERTEX_BLOCK);
        const lanes3 moved =
            lanes3_scale((lanes3){dot_point(m.x, p), dot_point(m.y, p), dot_point(m.z, p)}, factor);
        lanes_store_triples(at->part.to[POSITIONS] + 3 * at->vertex, moved.x, moved.y, moved.z);
    }
}

SNW_INLINE void write_directions(cursor *at, matrix m) {
    const lanes3 x = {m.x.x, m.x.y, m.x.z}, y = {m.y.x, m.y.y, m.y.z}, z = {m.z.x, m.z.y, m.z.z};
    if (at->part.to[NORMALS]) {
        /* The rows of the inverse transpose are y x z, z x x and x x y, over the determinant. */
        const lanes3 n = lanes3_load(at->rows + SNW_NORMAL_ROW * SNW_VERTEX_BLOCK, SNW_VERTEX_BLOCK);
        const lanes3 first = lanes3_cross(y, z);
        const lanes3 across = lanes3_cross(n, x);
        /* Starting from 0 makes a determinant of -0 positive. */
        lanes determinant =
            lanes_fma(first.z, x.z, lanes_fma(first.y, x.y, lanes_fma(first.x, x.x, lanes_splat(0))));
        if (at->is_careful && at->has_flat_matrix) { /* Or rounding would pick which way each normal faces. */
            determinant = lanes_fma(lanes_mul(lanes3_length(x), lanes3_length(y)),
                                    lanes_mul(lanes3_length(z), lanes_splat(SNW_FLAT)), determinant);
        }
        const lanes second =
            lanes_fnma(across.z, z.z, lanes_fnma(across.y, z.y, lanes_fnma(across.x, z.x, lanes_splat(0))));
        const lanes3 unit = normalise((lanes3){lanes3_dot(first, n), second, lanes3_dot(across, y)},
                                      lanes_flip(lanes_splat(1), determinant), n, at->is_careful, &at->seen);
        lanes_store_triples(at->part.to[NORMALS] + 3 * at->vertex, unit.x, unit.y, unit.z);
    }
    if (at->part.to[TANGENTS]) {
        const lanes4 given = lanes4_load(at->rows + SNW_TANGENT_ROW * SNW_VERTEX_BLOCK, SNW_VERTEX_BLOCK);
        const lanes3 t = {given.x, given.y, given.z};
        const lanes3 unit = normalise((lanes3){lanes3_dot(x, t), lanes3_dot(y, t), lanes3_dot(z, t)},
                                      lanes_splat(1), t, at->is_careful, &at->seen);
        store_fours(at->part.to[TANGENTS] + 4 * at->vertex, (lanes4){unit.x, unit.y, unit.z, given.w});
    }
}

SNW_INLINE void write_vertices(cursor *at, matrix m, lanes factor) {
    write_positions(at, m, factor);
    write_directions(at, m);
}

SNW_INLINE lanes4 uniform_row(const float *row) {
    return (lanes4){lanes_splat(row[0]), lanes_splat(row[1]), lanes_splat(row[2]), lanes_splat(row[3])};
}

SNW_INLINE void advance(cursor *at, size_t block_floats) {
    at->vertex += LANES;
    at->rows += LANES < SNW_VERTEX_BLOCK && at->vertex % SNW_VERTEX_BLOCK
                    ? LANES
                    : LANES + block_floats - SNW_VERTEX_BLOCK;
}

/* Writes the vertices whose matrices are `blended`, and meanwhile blends the next. Each has long waits for
 * results, which the other fills. */
SNW_INLINE matrix write_and_blend(cursor *at, matrix blended, const float *heaviest, influences next,
                                  size_t count, bool is_few) {
    if (LANES == 4) { /* Mixing the two takes more registers than SSE2 has. */
        write_vertices(at, by_vertex(blended), lanes_load(heaviest + at->vertex));
        return blend(next, count, is_few);
    }
    const lanes3 a = blend_quads(next, count, is_few, 0);
    const matrix m = by_vertex(blended);
    const lanes3 b = blend_quads(next, count, is_few, 1);
    write_positions(at, m, lanes_load(heaviest + at->vertex));
    const lanes3 c = blend_quads(next, count, is_few, 2);
    write_directions(at, m);
    return from_quads(a, b, c, blend_quads(next, count, is_few, 3));
}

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
    size_t count = counts[0];
    matrix blended = blend(next, count, false);
    for (skip_vertices(&next, count); at.vertex + LANES < end;
         advance(&at, block_floats), skip_vertices(&next, count)) {
        count = counts[(at.vertex + LANES) / SNW_VERTEX_BLOCK];
        if (count == 4 && !is_careful) {
            blended = write_and_blend(&at, blended, heaviest, next, 4, true);
        } else if (count == 1 && !is_careful) {
            blended = write_and_blend(&at, blended, heaviest, next, 1, true);
        } else if (count < 4 && !is_careful) {
            blended = write_and_blend(&at, blended, heaviest, next, count, true);
        } else {
            blended = write_and_blend(&at, blended, heaviest, next, count, false);
        }
    }
    write_vertices(&at, by_vertex(blended), lanes_load(heaviest + at.vertex));
    *of = next;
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
