/* Walks one character. Local matrices are made a lane per joint. A world matrix then passes from parent to
 * child in registers, in a form that suits the width of the lanes. */
#include "pose/pose.h"
#include "pose/walk_lanes.h"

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

SNW_INLINE matrix times_local(matrix parent, const snw_walk_step *step, const float *locals,
                              const float *values) {
    const float *local = locals + step->local;
#define COLUMN(at, stride) lanes_splat((at)[0]), lanes_splat((at)[stride]), lanes_splat((at)[2 * (stride)])
    return (lanes4){times_direction(parent, COLUMN(local, 3 * SNW_ROW)),
                    times_direction(parent, COLUMN(local + SNW_ROW, 3 * SNW_ROW)),
                    times_direction(parent, COLUMN(local + 2 * SNW_ROW, 3 * SNW_ROW)),
                    times_point(parent, COLUMN(values + step->in_pose.translation, SNW_ROW))};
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

SNW_INLINE matrix times_local(matrix parent, const snw_walk_step *step, const float *locals,
                              const float *values) {
    (void)values;
    return times_pairs(parent, locals + step->local_pairs, 4 * SNW_ROW, 2 * SNW_ROW);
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

SNW_INLINE void descend(const snw_walk *walk, const float *values, const snw_walk_ends *ends,
                        const snw_walk_room *room, bool has_binds, bool as_columns) {
    const float *locals = room->values;
    matrix *worlds = (matrix *)room->worlds;
    float *out = ends->matrices.data;
    const size_t stride = ends->matrices.stride / sizeof(float);
    const float *bind = walk->binds;
    matrix world = worlds[0] = from_columns(ends->roots ? ends->roots : identity_columns);
    const snw_walk_step *end = walk->steps + walk->step_count;
    for (const snw_walk_step *step = walk->steps; step < end; step++) {
        if (!step->is_first_child) {
            world = worlds[step->parent];
        }
        world = times_local(world, step, locals, values);
        if (SNW_SELDOM(step->has_shear)) {
            world = times_rows(world, walk->shears[step - walk->steps]);
        }
        const size_t output = step->output;
        worlds[step->place] = world;
        if (output != SINEW_NONE) {
            emit(out + output * stride, has_binds ? times_rows(world, bind) : world, as_columns);
        }
        if (has_binds) {
            bind += 12;
        }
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
    const bool as_columns = ends->matrices.layout == SINEW_MATRIX_4X4_COLUMNS;
    if (walk->binds && as_columns) {
        descend(walk, values, ends, room, true, true);
    } else if (walk->binds) {
        descend(walk, values, ends, room, true, false);
    } else {
        descend(walk, values, ends, room, false, as_columns);
    }
}
