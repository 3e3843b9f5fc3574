/* Takes LANES vertices through their matrices, and stores them. */
#ifndef SNW_DEFORM_VERTEX_LANES_H
#define SNW_DEFORM_VERTEX_LANES_H

#include "runtime/deform/blend_lanes.h"

typedef enum attribute {
    POSITIONS,
    NORMALS,
    TANGENTS,
    ATTRIBUTES
} attribute;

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

SNW_INLINE lanes3 moved_position(const cursor *at, matrix m, lanes factor) {
    const lanes3 p = lanes3_load(at->rows, SNW_VERTEX_BLOCK);
    return lanes3_scale((lanes3){dot_point(m.x, p), dot_point(m.y, p), dot_point(m.z, p)}, factor);
}

SNW_INLINE lanes3 given_direction(const cursor *at, size_t row) {
    return lanes3_load(at->rows + row * SNW_VERTEX_BLOCK, SNW_VERTEX_BLOCK);
}

/* At any length. Its w is the matrix's determinant, whose sign it still needs. */
SNW_INLINE lanes4 moved_normal(const cursor *at, matrix m) {
    const lanes3 x = {m.x.x, m.x.y, m.x.z}, y = {m.y.x, m.y.y, m.y.z}, z = {m.z.x, m.z.y, m.z.z};
    /* The rows of the inverse transpose are y x z, z x x and x x y, over the determinant. */
    const lanes3 n = given_direction(at, SNW_NORMAL_ROW);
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
    return (lanes4){lanes3_dot(first, n), second, lanes3_dot(across, y), determinant};
}

/* At any length. */
SNW_INLINE lanes3 moved_tangent(const cursor *at, matrix m) {
    const lanes3 t = given_direction(at, SNW_TANGENT_ROW);
    return (lanes3){lanes3_dot((lanes3){m.x.x, m.x.y, m.x.z}, t),
                    lanes3_dot((lanes3){m.y.x, m.y.y, m.y.z}, t),
                    lanes3_dot((lanes3){m.z.x, m.z.y, m.z.z}, t)};
}

SNW_INLINE void store_position(const cursor *at, lanes3 moved) {
    lanes_store_triples(at->part.to[POSITIONS] + 3 * at->vertex, moved.x, moved.y, moved.z);
}

SNW_INLINE void store_normal(cursor *at, lanes4 moved) {
    const lanes3 unit = normalise((lanes3){moved.x, moved.y, moved.z}, lanes_flip(lanes_splat(1), moved.w),
                                  given_direction(at, SNW_NORMAL_ROW), at->is_careful, &at->seen);
    lanes_store_triples(at->part.to[NORMALS] + 3 * at->vertex, unit.x, unit.y, unit.z);
}

SNW_INLINE void store_tangent(cursor *at, lanes3 moved) {
    const lanes handedness = lanes_load(at->rows + (SNW_TANGENT_ROW + 3) * SNW_VERTEX_BLOCK);
    const lanes3 unit =
        normalise(moved, lanes_splat(1), given_direction(at, SNW_TANGENT_ROW), at->is_careful, &at->seen);
    store_fours(at->part.to[TANGENTS] + 4 * at->vertex, (lanes4){unit.x, unit.y, unit.z, handedness});
}

SNW_INLINE void write_positions(const cursor *at, matrix m, lanes factor) {
    if (at->part.to[POSITIONS]) {
        store_position(at, moved_position(at, m, factor));
    }
}

SNW_INLINE void write_directions(cursor *at, matrix m) {
    if (at->part.to[NORMALS]) {
        store_normal(at, moved_normal(at, m));
    }
    if (at->part.to[TANGENTS]) {
        store_tangent(at, moved_tangent(at, m));
    }
}

SNW_INLINE void write_vertices(cursor *at, matrix m, lanes factor) {
    write_positions(at, m, factor);
    write_directions(at, m);
}

SNW_INLINE void advance(cursor *at, size_t block_floats) {
    at->vertex += LANES;
    at->rows += LANES < SNW_VERTEX_BLOCK && at->vertex % SNW_VERTEX_BLOCK
                    ? LANES
                    : LANES + block_floats - SNW_VERTEX_BLOCK;
}

#endif
