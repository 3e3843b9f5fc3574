/* Walks one character, in three short loops that the processor can run far ahead in: local matrices a lane
 * per joint, then world matrices, then results. A matrix is held in the form that suits the width of the
 * lanes. */
#include "runtime/pose/pose.h"
#include "runtime/pose/walk_lanes.h"

#if QUADS == 1
/* A column in each vector. The local 3x3 matrices stay a lane per joint. */
typedef lanes4 matrix;

SNW_INLINE void store_local(float *to, basis local, const float *translation) {
    (void)translation;
    for (size_t i = 0; i < 9; i++) {
        lanes_store(to + i * SNW_ROW, local.m[i / 3][i % 3]);
    }
}

SNW_INLINE matrix from_columns(const float *columns) {
    return lanes4_load(columns, 4);
}

SNW_INLINE matrix times_local(matrix parent, const snw_walk_link *link, const float *locals,
                              const float *values) {
    const float *local = locals + link->local;
#define COLUMN(at, stride) lanes_splat((at)[0]), lanes_splat((at)[stride]), lanes_splat((at)[2 * (stride)])
    return (lanes4){times_direction(parent, COLUMN(local, 3 * SNW_ROW)),
                    times_direction(parent, COLUMN(local + SNW_ROW, 3 * SNW_ROW)),
                    times_direction(parent, COLUMN(local + 2 * SNW_ROW, 3 * SNW_ROW)),
                    times_point(parent, COLUMN(values + link->translation, SNW_ROW))};
#undef COLUMN
}

SNW_INLINE matrix times_rows(matrix left, const float *rows) {
    return times_uniform(left, rows);
}

SNW_INLINE void emit(float *to, matrix m, bool as_columns) {
    if (as_columns) {
        const matrix last = from_columns(identity_columns);
        lanes4_store(to, 4,
                     (lanes4){lanes_with_w(m.x, last.x), lanes_with_w(m.y, last.y), lanes_with_w(m.z, last.z),
                              lanes_with_w(m.w, last.w)});
        return;
    }
    const lanes4 rows = lanes4_transpose(m);
    lanes_store(to, rows.x);
    lanes_store(to + 4, rows.y);
    lanes_store(to + 8, rows.z);
}
#else
/* Two columns a and b in each vector, as (ax bx az bz, ay by aw bw). A product then takes six multiply-adds,
 * and rows come from shuffles within the quads. The local matrices are stored as pairs of elements to match.
 */
typedef struct matrix {
    lanes left, right;
} matrix;

SNW_INLINE void store_pairs(float *to, lanes a, lanes b) {
    lanes_store(to, lanes_zip_low(a, b));
    lanes_store(to + SNW_ROW, lanes_zip_high(a, b));
}

SNW_INLINE void store_local(float *to, basis local, const float *translation) {
    for (size_t r = 0; r < 3; r++, to += 4 * SNW_ROW) {
        store_pairs(to, local.m[r][0], local.m[r][1]);
        store_pairs(to + 2 * SNW_ROW, local.m[r][2], lanes_load(translation + r * SNW_ROW));
    }
}

SNW_INLINE matrix from_columns(const float *columns) {
    return (matrix){lanes_weave(lanes_load(columns)), lanes_weave(lanes_load(columns + LANES))};
}

/* The right side's rows are `row` floats apart, and the two pairs of each are `pair` floats apart. */
SNW_INLINE matrix times_pairs(matrix m, const float *right, size_t row, size_t pair) {
    /* Adding -0 changes no bit. */
    const lanes4 columns = {lanes_evens(m.left), lanes_odds(m.left), lanes_evens(m.right),
                            lanes_alternate(lanes_splat(-0.0F), m.right)};
#define PAIRS(at) lanes_repeat_pair(at), lanes_repeat_pair((at) + row), lanes_repeat_pair((at) + 2 * row)
    return (matrix){times_direction(columns, PAIRS(right)), times_point(columns, PAIRS(right + pair))};
#undef PAIRS
}

SNW_INLINE matrix times_local(matrix parent, const snw_walk_link *link, const float *locals,
                              const float *values) {
    (void)values;
    return times_pairs(parent, locals + link->local_pairs, 4 * SNW_ROW, 2 * SNW_ROW);
}

SNW_INLINE matrix times_rows(matrix left, const float *rows) {
    return times_pairs(left, rows, 4, 2);
}

SNW_INLINE void emit(float *to, matrix m, bool as_columns) {
    if (as_columns) {
        lanes_store(to, lanes_with_w(lanes_weave(m.left), lanes_load(identity_columns)));
        lanes_store(to + LANES, lanes_with_w(lanes_weave(m.right), lanes_load(identity_columns + LANES)));
    } else {
        lanes_store(to, lanes_pairs_low(m.left, m.right));
        lanes_store_first_quad(to + LANES, lanes_pairs_high(m.left, m.right));
    }
}
#endif

SNW_INLINE matrix at_place(const matrix *worlds, size_t place) {
    return *(const matrix *)((const float *)worlds + place);
}

SNW_INLINE void descend(const snw_walk *walk, const float *values, const float *locals, matrix *worlds,
                        bool has_shears) {
    matrix *next = worlds + 1;
    matrix world = worlds[0];
    for (const snw_walk_link *link = walk->links, *end = link + walk->link_count; link < end; link++) {
        if ((const float *)worlds + link->parent != (const float *)(next - 1)) {
            world = at_place(worlds, link->parent);
        }
        world = times_local(world, link, locals, values);
        *next++ = world = has_shears && link->shear ? times_rows(world, link->shear) : world;
    }
}

SNW_INLINE void emit_all(const snw_walk *walk, const matrix *worlds, const sinew_matrices *matrices,
                         bool has_binds, bool as_columns) {
    float *out = matrices->data;
    const size_t stride = matrices->stride / sizeof(float);
    const uint32_t *places = walk->output_places;
    const float *binds = walk->binds;
    SNW_UNROLL_TWICE
    for (size_t i = 0, count = walk->output_count; i < count; i++) {
        emit(out + i * stride,
             has_binds ? times_rows(at_place(worlds, places[i]), binds + 12 * i)
                       : at_place(worlds, places[i]),
             as_columns);
    }
}

void SNW_KERNEL(snw_walk_alone)(const snw_walk *walk, const sinew_pose *pose, const snw_walk_ends *ends,
                                snw_walk_room *room) {
    const float *values = snw_pose_const_values(pose);
    float *locals = room->values;
    room->constants = 0;
    const snw_walk_offsets *end = walk->blocks + walk->block_count;
    for (const snw_walk_offsets *block = walk->blocks; block < end;
         block++, locals += SNW_LOCAL_BLOCK_FLOATS) {
        for (size_t lane = 0; lane < SNW_ROW; lane += LANES) {
            store_local(locals + lane,
                        compose(values + block->rotation + lane, values + block->scale + lane, SNW_ROW),
                        values + block->translation);
        }
    }
    matrix *worlds = (matrix *)room->worlds;
    worlds[0] = from_columns(ends->roots ? ends->roots : identity_columns);
    if (walk->has_shears) {
        descend(walk, values, room->values, worlds, true);
    } else {
        descend(walk, values, room->values, worlds, false);
    }
    const bool as_columns = ends->matrices.layout == SINEW_MATRIX_4X4_COLUMNS;
    if (walk->binds && as_columns) {
        emit_all(walk, worlds, &ends->matrices, true, true);
    } else if (walk->binds) {
        emit_all(walk, worlds, &ends->matrices, true, false);
    } else {
        emit_all(walk, worlds, &ends->matrices, false, as_columns);
    }
}
