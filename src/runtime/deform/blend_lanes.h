/* Blends the joint matrices of LANES vertices. */
#ifndef SNW_DEFORM_BLEND_LANES_H
#define SNW_DEFORM_BLEND_LANES_H

#include "runtime/deform/mesh.h"
#include "runtime/math/lanes3.h"

enum {
    PARTS = SNW_STAGED_FLOATS / LANES
};

/* A staged matrix, or a blend of them. */
typedef struct packed {
    lanes part[PARTS];
} packed;

/* Those of the next vertices, as snw_vertex_blocks has them. */
typedef struct influences {
    const float *staged;
    const uint16_t *offsets, *high_offsets;
    const float *weights;
} influences;

/* By row, with a lane per vertex. */
typedef struct matrix {
    lanes4 x, y, z;
} matrix;

SNW_INLINE packed add_weighted(packed sum, const float *staged, lanes weight) {
    for (size_t i = 0; i < PARTS; i++) {
        sum.part[i] = lanes_fma(lanes_load(staged + i * LANES), weight, sum.part[i]);
    }
    return sum;
}

SNW_INLINE packed load_packed(const float *staged) {
    packed loaded;
    for (size_t i = 0; i < PARTS; i++) {
        loaded.part[i] = lanes_load(staged + i * LANES);
    }
    return loaded;
}

SNW_INLINE const float *staged_matrix(influences of, size_t i) {
    return of.staged + of.offsets[i] + (of.high_offsets ? (size_t)of.high_offsets[i] << 16 : 0);
}

/* With `is_few`, there are at most four influences, and no high offsets. */
SNW_INLINE packed blend_vertex(influences of, size_t count, bool is_few, size_t vertex) {
    const size_t first = vertex * count;
    if (!is_few) {
        packed sum = load_packed(staged_matrix(of, first));
        for (size_t i = first + 1; i < first + count; i++) {
            sum = add_weighted(sum, staged_matrix(of, i), lanes_splat(of.weights[i]));
        }
        return sum;
    }
    /* Loads limit the speed, so one takes four offsets (little-endian), and another four weights. */
    uint64_t offsets;
    memcpy(&offsets, of.offsets + first, sizeof offsets);
    const lanes weights = lanes_repeat_quad(of.weights + first);
    packed sum = load_packed(of.staged + (uint16_t)offsets);
    if (count > 1) {
        sum = add_weighted(sum, of.staged + ((uint32_t)offsets >> 16), LANES_SPREAD(weights, 1));
    }
    if (count > 2) {
        sum = add_weighted(sum, of.staged + (uint16_t)(offsets >> 32), LANES_SPREAD(weights, 2));
    }
    if (count > 3) {
        sum = add_weighted(sum, of.staged + (offsets >> 48), LANES_SPREAD(weights, 3));
    }
    return sum;
}

/* The three rows of a vertex's matrix, and in each further quad those of the vertex four on. */
SNW_INLINE lanes3 blend_quads(influences of, size_t count, bool is_few, size_t vertex) {
    const packed a = blend_vertex(of, count, is_few, vertex);
#if QUADS == 1
    return (lanes3){a.part[0], a.part[1], a.part[2]};
#elif QUADS == 2
    const packed b = blend_vertex(of, count, is_few, vertex + 4);
    return (lanes3){lanes_first_quads(a.part[0], b.part[0]), lanes_last_quads(a.part[0], b.part[0]),
                    lanes_join_quads(a.part[1], b.part[1])};
#else
    const lanes b = blend_vertex(of, count, is_few, vertex + 4).part[0];
    const lanes c = blend_vertex(of, count, is_few, vertex + 8).part[0];
    const lanes d = blend_vertex(of, count, is_few, vertex + 12).part[0];
    const lanes ab = LANES_PICK_QUADS(a.part[0], b, 0, 1, 0, 1);
    const lanes cd = LANES_PICK_QUADS(c, d, 0, 1, 0, 1);
    return (lanes3){LANES_PICK_QUADS(ab, cd, 0, 2, 0, 2), LANES_PICK_QUADS(ab, cd, 1, 3, 1, 3),
                    lanes_third_quads(a.part[0], b, c, d)};
#endif
}

/* From the results of blend_quads for the vertices 0 to 3. */
SNW_INLINE matrix from_quads(lanes3 a, lanes3 b, lanes3 c, lanes3 d) {
    return (matrix){{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
}

SNW_INLINE matrix blend(influences of, size_t count, bool is_few) {
    const lanes3 a = blend_quads(of, count, is_few, 0);
    const lanes3 b = blend_quads(of, count, is_few, 1);
    const lanes3 c = blend_quads(of, count, is_few, 2);
    return from_quads(a, b, c, blend_quads(of, count, is_few, 3));
}

/* Moves on by LANES vertices, which each have `count` influences. */
SNW_INLINE void skip_vertices(influences *next, size_t count) {
    next->offsets += count * LANES;
    next->high_offsets = next->high_offsets ? next->high_offsets + count * LANES : NULL;
    next->weights += count * LANES;
}

/* The last step of transposing them. */
SNW_INLINE matrix by_vertex(matrix blended) {
    return (matrix){lanes4_transpose(blended.x), lanes4_transpose(blended.y), lanes4_transpose(blended.z)};
}

#endif
