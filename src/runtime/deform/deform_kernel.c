/* Morphs and skins vertices. Each vertex's matrices are blended whole; the blends are then transposed, and
 * the rest runs a lane per vertex. A chunk goes through one stage at a time, which keeps the loops short and
 * in the cache. */
#include "runtime/deform/mesh.h"
#include "runtime/math/lanes3.h"

#include <string.h>

enum {
    CHUNK_BLOCKS = 8,
    CHUNK = CHUNK_BLOCKS * SNW_VERTEX_BLOCK,
    /* After the matrices, the row of the handedness holds a number whose sign each normal must take. */
    SIGN_ROW = SNW_MOST_VERTEX_ROWS - 1,
    MOVED_FLOATS = SNW_MOST_VERTEX_ROWS * SNW_VERTEX_BLOCK,
    PARTS = SNW_STAGED_FLOATS / LANES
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

/* A staged matrix, or a blend of them. */
typedef struct packed {
    lanes part[PARTS];
} packed;

SNW_INLINE packed add_weighted(packed sum, const float *matrix, lanes weight) {
    for (size_t i = 0; i < PARTS; i++) {
        sum.part[i] = lanes_fma(lanes_load(matrix + i * LANES), weight, sum.part[i]);
    }
    return sum;
}

/* The influences of a block's vertices. */
typedef struct influences {
    const float *staged;
    const uint32_t *matrices;
    const float *weights;
    const float *heaviest;
} influences;

SNW_INLINE packed blend_vertex(influences of, size_t count, size_t vertex) {
    const uint32_t *matrices = of.matrices + vertex * count;
    const float *weights = of.weights + vertex * count;
    const lanes four = lanes_repeat_quad(weights); /* One load for four weights: loads limit this loop. */
    packed sum;
    for (size_t i = 0; i < PARTS; i++) {
        sum.part[i] = lanes_load(of.staged + matrices[0] + i * LANES);
    }
    if (count > 1) {
        sum = add_weighted(sum, of.staged + matrices[1], LANES_SPREAD(four, 1));
    }
    if (count > 2) {
        sum = add_weighted(sum, of.staged + matrices[2], LANES_SPREAD(four, 2));
    }
    if (count > 3) {
        sum = add_weighted(sum, of.staged + matrices[3], LANES_SPREAD(four, 3));
    }
    for (size_t i = 4; i < count; i++) {
        sum = add_weighted(sum, of.staged + matrices[i], lanes_splat(weights[i]));
    }
    return sum;
}

/* The four rows of a vertex's matrix, and in each further quad those of the vertex four on. */
SNW_INLINE lanes4 blend_quads(influences of, size_t count, size_t vertex) {
    const packed a = blend_vertex(of, count, vertex);
#if QUADS == 1
    return (lanes4){a.part[0], a.part[1], a.part[2], a.part[3]};
#elif QUADS == 2
    const packed b = blend_vertex(of, count, vertex + 4);
    return (lanes4){lanes_first_quads(a.part[0], b.part[0]), lanes_last_quads(a.part[0], b.part[0]),
                    lanes_first_quads(a.part[1], b.part[1]), lanes_last_quads(a.part[1], b.part[1])};
#else
    const lanes b = blend_vertex(of, count, vertex + 4).part[0];
    const lanes c = blend_vertex(of, count, vertex + 8).part[0];
    const lanes d = blend_vertex(of, count, vertex + 12).part[0];
    const lanes ab = LANES_PICK_QUADS(a.part[0], b, 0, 1, 0, 1);
    const lanes cd = LANES_PICK_QUADS(c, d, 0, 1, 0, 1);
    const lanes z = LANES_PICK_QUADS(LANES_PICK_QUADS(a.part[0], b, 2, 2, 2, 2),
                                     LANES_PICK_QUADS(c, d, 2, 2, 2, 2), 0, 2, 0, 2);
    return (lanes4){LANES_PICK_QUADS(ab, cd, 0, 2, 0, 2), LANES_PICK_QUADS(ab, cd, 1, 3, 1, 3), z, z};
#endif
}

/* By row, with a lane per vertex. */
typedef struct matrix {
    lanes4 x, y, z;
} matrix;

SNW_INLINE lanes4 uniform_row(const float *row) {
    return (lanes4){lanes_splat(row[0]), lanes_splat(row[1]), lanes_splat(row[2]), lanes_splat(row[3])};
}

SNW_INLINE matrix blend(influences of, size_t count, size_t first) {
    const lanes4 a = blend_quads(of, count, first);
    const lanes4 b = blend_quads(of, count, first + 1);
    const lanes4 c = blend_quads(of, count, first + 2);
    const lanes4 d = blend_quads(of, count, first + 3);
    return (matrix){lanes4_transpose((lanes4){a.x, b.x, c.x, d.x}),
                    lanes4_transpose((lanes4){a.y, b.y, c.y, d.y}),
                    lanes4_transpose((lanes4){a.z, b.z, c.z, d.z})};
}

SNW_INLINE lanes3 load_vector(const float *rows) {
    return (lanes3){lanes_load(rows), lanes_load(rows + SNW_VERTEX_BLOCK),
                    lanes_load(rows + 2 * SNW_VERTEX_BLOCK)};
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

SNW_INLINE void store_vector(float *rows, lanes3 v) {
    lanes_store(rows, v.x);
    lanes_store(rows + SNW_VERTEX_BLOCK, v.y);
    lanes_store(rows + 2 * SNW_VERTEX_BLOCK, v.z);
}

typedef struct wanted_outputs {
    bool positions, normals, tangents;
    bool has_flat_matrix;
} wanted_outputs;

/* From a block's rows to the same rows at `to`, by `factor` times `m`. Directions come at any length. */
SNW_INLINE void transform(const float *rows, matrix m, lanes factor, wanted_outputs wanted, float *to) {
    if (wanted.positions) {
        const lanes3 p = load_vector(rows);
        store_vector(to,
                     lanes3_scale((lanes3){dot_point(m.x, p), dot_point(m.y, p), dot_point(m.z, p)}, factor));
    }
    const lanes3 x = {m.x.x, m.x.y, m.x.z}, y = {m.y.x, m.y.y, m.y.z}, z = {m.z.x, m.z.y, m.z.z};
    if (wanted.normals) {
        /* The rows of the inverse transpose are y x z, z x x and x x y, over the determinant. */
        const lanes3 n = load_vector(rows + SNW_NORMAL_ROW * SNW_VERTEX_BLOCK);
        const lanes3 first = lanes3_cross(y, z);
        const lanes3 across = lanes3_cross(n, x);
        /* Starting from 0 makes a determinant of -0 positive. */
        lanes sign =
            lanes_fma(first.z, x.z, lanes_fma(first.y, x.y, lanes_fma(first.x, x.x, lanes_splat(0))));
        if (SNW_SELDOM(wanted.has_flat_matrix)) { /* Or rounding would pick which way each normal faces. */
            sign = lanes_fma(lanes_mul(lanes3_length(x), lanes3_length(y)),
                             lanes_mul(lanes3_length(z), lanes_splat(SNW_FLAT)), sign);
        }
        const lanes second =
            lanes_fnma(across.z, z.z, lanes_fnma(across.y, z.y, lanes_fnma(across.x, z.x, lanes_splat(0))));
        store_vector(to + SNW_NORMAL_ROW * SNW_VERTEX_BLOCK,
                     (lanes3){lanes3_dot(first, n), second, lanes3_dot(across, y)});
        lanes_store(to + SIGN_ROW * SNW_VERTEX_BLOCK, sign);
    }
    if (wanted.tangents) {
        const lanes3 t = load_vector(rows + SNW_TANGENT_ROW * SNW_VERTEX_BLOCK);
        store_vector(to + SNW_TANGENT_ROW * SNW_VERTEX_BLOCK,
                     (lanes3){lanes3_dot(x, t), lanes3_dot(y, t), lanes3_dot(z, t)});
    }
}

/* Some neighbouring blocks: their rows after morphing, and the same after the matrices. */
typedef struct chunk {
    size_t first, end;
    size_t block_floats;
    const float *rows;
    float *moved;
} chunk;

/* The next block of a chunk. */
typedef struct cursor {
    influences of;
    const uint32_t *count;
    const float *rows;
    float *to;
} cursor;

SNW_INLINE void skin_next(cursor *at, size_t block_floats, size_t count, wanted_outputs wanted) {
    for (size_t lane = 0; lane < SNW_VERTEX_BLOCK; lane += LANES) {
        const lanes factor = lanes_load(at->of.heaviest + lane);
        transform(at->rows + lane, blend(at->of, count, lane), factor, wanted, at->to + lane);
    }
    at->of.matrices += count * SNW_VERTEX_BLOCK;
    at->of.weights += count * SNW_VERTEX_BLOCK;
    at->of.heaviest += SNW_VERTEX_BLOCK;
    at->count++;
    at->rows += block_floats;
    at->to += MOVED_FLOATS;
}

static wanted_outputs outputs_of(const snw_deform_job *job) {
    return (wanted_outputs){job->outputs[0].data, job->outputs[1].data, job->outputs[2].data,
                            job->has_flat_matrix};
}

static influences skin_chunk(const snw_deform_job *job, influences of, const chunk *part) {
    const wanted_outputs wanted = outputs_of(job);
    const size_t block_floats = part->block_floats;
    const uint32_t *end = job->blocks->influence_counts + part->end;
    cursor at = {of, job->blocks->influence_counts + part->first, part->rows, part->moved};
    if (wanted.has_flat_matrix || !wanted.positions) {
        while (at.count < end) {
            skin_next(&at, block_floats, *at.count, wanted);
        }
    }
    /* Even untaken branches cost the usual loop a tenth of its speed. */
    while (at.count < end) {
        while (wanted.normals && at.count < end && *at.count == 4) {
            skin_next(&at, block_floats, 4, (wanted_outputs){true, true, wanted.tangents, false});
        }
        if (at.count < end) {
            skin_next(&at, block_floats, *at.count,
                      (wanted_outputs){true, wanted.normals, wanted.tangents, false});
        }
    }
    return at.of;
}

static void move_with_node(const snw_deform_job *job, const chunk *part) {
    const wanted_outputs wanted = outputs_of(job);
    const matrix node = {uniform_row(job->staged), uniform_row(job->staged + 4),
                         uniform_row(job->staged + 8)};
    for (size_t block = 0; block < part->end - part->first; block++) {
        for (size_t lane = 0; lane < SNW_VERTEX_BLOCK; lane += LANES) {
            transform(part->rows + block * part->block_floats + lane, node, lanes_splat(1), wanted,
                      part->moved + block * MOVED_FLOATS + lane);
        }
    }
}

SNW_INLINE void store_fours(float *to, lanes4 by_lane) {
    float *addresses[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        addresses[lane] = to + 4 * lane;
    }
    lanes4_scatter(addresses, 0, by_lane);
}

typedef enum attribute {
    POSITIONS,
    NORMALS,
    TANGENTS
} attribute;

/* Stores whole blocks side by side. False if a direction was too long or too short, and must be rescaled. */
SNW_INLINE bool store_blocks(const chunk *part, attribute which, bool rescales, float *to) {
    const size_t block_floats = part->block_floats;
    const float *rows = part->rows + 3 * (size_t)which * SNW_VERTEX_BLOCK;
    const float *end = part->moved + (part->end - part->first) * MOVED_FLOATS;
    const lanes one = lanes_splat(1);
    lanes least = one;
    lanes sum = one;
    for (const float *moved = part->moved; moved < end; moved += MOVED_FLOATS, rows += block_floats) {
        for (size_t lane = 0; lane < SNW_VERTEX_BLOCK;
             lane += LANES, to += LANES * (which == TANGENTS ? 4 : 3)) {
            lanes3 v = load_vector(moved + 3 * (size_t)which * SNW_VERTEX_BLOCK + lane);
            if (which != POSITIONS) {
                lanes square = square_of(v);
                lanes sign = which == NORMALS
                                 ? lanes_flip(one, lanes_load(moved + SIGN_ROW * SNW_VERTEX_BLOCK + lane))
                                 : one;
                if (rescales) {
                    v = lanes3_scale(v, sign);
                    v = lanes3_select(are_in_range(square, square), v, rescale(v, load_vector(rows + lane)));
                    square = square_of(v);
                    sign = one;
                }
                least = lanes_min(least, square);
                sum = lanes_add(sum, square);
                v = lanes3_scale(v, lanes_div(sign, lanes_sqrt(square)));
            }
            if (which == TANGENTS) {
                store_fours(to, (lanes4){v.x, v.y, v.z, lanes_load(rows + lane + 3 * SNW_VERTEX_BLOCK)});
            } else {
                lanes_store_triples(to, v.x, v.y, v.z);
            }
        }
    }
    return lanes_all(are_in_range(least, sum));
}

SNW_INLINE void write_attribute(const snw_deform_job *job, const chunk *part, attribute which) {
    float *out = job->outputs[which].data;
    if (!out) {
        return;
    }
    const size_t width = which == TANGENTS ? 4 : 3;
    const size_t stride = job->outputs[which].stride;
    const size_t total = job->blocks->vertex_count;
    const size_t first = part->first * SNW_VERTEX_BLOCK;
    const size_t count =
        part->end * SNW_VERTEX_BLOCK < total ? part->end * SNW_VERTEX_BLOCK - first : total - first;
    /* Whole vectors would touch the host's own data between vertices, or after the last. */
    const bool is_direct = count % SNW_VERTEX_BLOCK == 0 && stride == width;
    _Alignas(SNW_CACHE_LINE) float waiting[4 * CHUNK];
    out += first * stride;
    if (SNW_SELDOM(!store_blocks(part, which, false, is_direct ? out : waiting))) {
        store_blocks(part, which, true, is_direct ? out : waiting);
    }
    for (size_t v = 0; !is_direct && v < count; v++) {
        memcpy(out + v * stride, waiting + width * v, width * sizeof(float));
    }
}

void SNW_KERNEL(snw_deform)(const snw_deform_job *job) {
    _Alignas(SNW_CACHE_LINE) float morphed[CHUNK * SNW_MOST_VERTEX_ROWS];
    _Alignas(SNW_CACHE_LINE) float moved[CHUNK_BLOCKS * MOVED_FLOATS];
    const snw_vertex_blocks *blocks = job->blocks;
    const size_t block_count = ((size_t)blocks->vertex_count + SNW_VERTEX_BLOCK - 1) / SNW_VERTEX_BLOCK;
    influences of = {job->staged, blocks->matrices, blocks->weights, blocks->heaviest};
    chunk part = {.block_floats = (size_t)blocks->rows_per_block * SNW_VERTEX_BLOCK, .moved = moved};
    for (; part.first < block_count; part.first = part.end) {
        part.end = part.first + CHUNK_BLOCKS < block_count ? part.first + CHUNK_BLOCKS : block_count;
        part.rows = blocks->rows + part.first * part.block_floats;
        if (job->morph_count) {
            part.rows =
                memcpy(morphed, part.rows, (part.end - part.first) * part.block_floats * sizeof(float));
            morph(job, part.first, part.end, morphed);
        }
        if (job->is_skinned) {
            of = skin_chunk(job, of, &part);
        } else {
            move_with_node(job, &part);
        }
        write_attribute(job, &part, POSITIONS);
        write_attribute(job, &part, NORMALS);
        write_attribute(job, &part, TANGENTS);
    }
}
