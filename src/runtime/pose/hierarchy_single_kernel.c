/* The hierarchy pass for one character: first the local matrices, a lane per joint, and then each node's
 * world matrix and result. A matrix is held in the form that suits the width of the lanes. */
#include "runtime/pose/hierarchy_lanes.h"
#include "runtime/pose/pose.h"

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

SNW_INLINE matrix times_local(matrix parent, const snw_single_step *step, const float *locals,
                              const float *values) {
    const float *local = locals + step->local;
#define COLUMN(at, stride) lanes_splat((at)[0]), lanes_splat((at)[stride]), lanes_splat((at)[2 * (stride)])
    return (lanes4){times_direction(parent, COLUMN(local, 3 * SNW_ROW)),
                    times_direction(parent, COLUMN(local + SNW_ROW, 3 * SNW_ROW)),
                    times_direction(parent, COLUMN(local + 2 * SNW_ROW, 3 * SNW_ROW)),
                    times_point(parent, COLUMN(values + step->translation, SNW_ROW))};
#undef COLUMN
}

SNW_INLINE matrix times_rows(matrix left, const float *rows) {
    return times_uniform(left, rows);
}

SNW_INLINE void write_matrix(float *to, matrix m, bool as_columns) {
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
#elif QUADS == 2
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

SNW_INLINE matrix times_local(matrix parent, const snw_single_step *step, const float *locals,
                              const float *values) {
    (void)values;
    return times_pairs(parent, locals + step->local, 4 * SNW_ROW, 2 * SNW_ROW);
}

SNW_INLINE matrix times_rows(matrix left, const float *rows) {
    return times_pairs(left, rows, 4, 2);
}

SNW_INLINE void write_matrix(float *to, matrix m, bool as_columns) {
    if (as_columns) {
        lanes_store(to, lanes_with_w(lanes_weave(m.left), lanes_load(identity_columns)));
        lanes_store(to + LANES, lanes_with_w(lanes_weave(m.right), lanes_load(identity_columns + LANES)));
    } else {
        lanes_store(to, lanes_pairs_low(m.left, m.right));
        lanes_store_first_quad(to + LANES, lanes_pairs_high(m.left, m.right));
    }
}
#else
/* A row in each of the first three quads. The local matrices are stored as rows too, two blocks together. */
typedef lanes matrix;

SNW_INLINE lanes3 load_two_blocks(const float *first, const float *second) {
    return (lanes3){lanes_load_rows(first, second), lanes_load_rows(first + SNW_ROW, second + SNW_ROW),
                    lanes_load_rows(first + 2 * SNW_ROW, second + 2 * SNW_ROW)};
}

SNW_INLINE void compute_locals(const snw_hierarchy *hierarchy, const float *values, float *locals) {
    const snw_transform_offsets *blocks = hierarchy->blocks;
    for (size_t i = 0, count = hierarchy->block_count; i < count;
         i += 2, locals += 2 * SNW_LOCAL_BLOCK_FLOATS) {
        const snw_transform_offsets a = blocks[i];
        const snw_transform_offsets b = blocks[i + 1 < count ? i + 1 : i];
        const lanes3 q = load_two_blocks(values + a.rotation, values + b.rotation);
        const lanes w = lanes_load_rows(values + a.rotation + 3 * SNW_ROW, values + b.rotation + 3 * SNW_ROW);
        const basis local =
            compose((lanes4){q.x, q.y, q.z, w}, load_two_blocks(values + a.scale, values + b.scale));
        const lanes3 t = load_two_blocks(values + a.translation, values + b.translation);
        const lanes translation[3] = {t.x, t.y, t.z};
        for (size_t r = 0; r < 3; r++) {
            lanes4_store(
                locals + r * 4 * LANES, LANES,
                lanes4_transpose((lanes4){local.m[r][0], local.m[r][1], local.m[r][2], translation[r]}));
        }
    }
}

SNW_INLINE matrix from_columns(const float *columns) {
    return lanes_transpose(lanes_load(columns));
}

/* The right side's rows are `stride` floats apart. */
SNW_INLINE matrix times_strided_rows(matrix m, const float *rows, size_t stride) {
    /* Adding -0 changes no bit. */
    const lanes4 columns = {LANES_SPREAD(m, 0), LANES_SPREAD(m, 1), LANES_SPREAD(m, 2),
                            lanes_with_w(lanes_splat(-0.0F), m)};
    return times_point(columns, lanes_repeat_quad(rows), lanes_repeat_quad(rows + stride),
                       lanes_repeat_quad(rows + 2 * stride));
}

SNW_INLINE matrix times_local(matrix parent, const snw_single_step *step, const float *locals,
                              const float *values) {
    (void)values;
    return times_strided_rows(parent, locals + step->local, 4 * LANES);
}

SNW_INLINE matrix times_rows(matrix left, const float *rows) {
    return times_strided_rows(left, rows, 4);
}

SNW_INLINE void write_matrix(float *to, matrix m, bool as_columns) {
    if (as_columns) {
        lanes_store(to, lanes_with_w(lanes_transpose(m), lanes_load(identity_columns)));
    } else {
        lanes_store_three_quads(to, m);
    }
}
#endif

#if QUADS <= 2
SNW_INLINE void compute_locals(const snw_hierarchy *hierarchy, const float *values, float *locals) {
    const snw_transform_offsets *end = hierarchy->blocks + hierarchy->block_count;
    for (const snw_transform_offsets *block = hierarchy->blocks; block < end;
         block++, locals += SNW_LOCAL_BLOCK_FLOATS) {
        for (size_t lane = 0; lane < SNW_ROW; lane += LANES) {
            store_local(locals + lane,
                        compose(lanes4_load(values + block->rotation + lane, SNW_ROW),
                                lanes3_load(values + block->scale + lane, SNW_ROW)),
                        values + block->translation);
        }
    }
}
#endif

SNW_INLINE void write_followers(const snw_follower *follower, matrix world, sinew_matrices matrices) {
    for (matrix result = world; follower; follower = follower->next) {
        if (follower->bind) {
            result = times_rows(world, follower->bind);
        }
        write_matrix((float *)((char *)matrices.data + follower->output * matrices.stride), result,
                     matrices.layout == SINEW_MATRIX_4X4_COLUMNS);
    }
}

/* It takes copies, which no store of a matrix can change. */
SNW_INLINE void run_steps(snw_hierarchy hierarchy, const float *values, snw_hierarchy_scratch scratch,
                          sinew_matrices matrices, bool is_plain, bool has_binds, bool as_columns) {
    matrix world = *(const matrix *)scratch.worlds;
    size_t last = 0;
    for (const snw_single_step *step = hierarchy.single_steps, *end = step + hierarchy.step_count; step < end;
         step++) {
        if (step->parent != last) {
            world = *(const matrix *)(scratch.worlds + step->parent);
        }
        world = times_local(world, step, scratch.values, values);
        if (!is_plain && step->shear) {
            world = times_rows(world, step->shear);
        }
        last = step->world;
        *(matrix *)(scratch.worlds + last) = world;
        const size_t output = step->output;
        if (output != SINEW_NONE) {
            write_matrix((float *)((char *)matrices.data + output * matrices.stride),
                         has_binds ? times_rows(world, step->bind) : world, as_columns);
        }
        if (!is_plain) {
            write_followers(step->followers, world, matrices);
        }
    }
}

void SNW_KERNEL(snw_hierarchy_single)(const snw_hierarchy *hierarchy, const sinew_pose *pose,
                                      const snw_hierarchy_buffers *buffers, snw_hierarchy_scratch *scratch) {
    const float *values = snw_pose_const_values(pose);
    scratch->constants = 0;
    compute_locals(hierarchy, values, scratch->values);
    *(matrix *)scratch->worlds = from_columns(buffers->roots ? buffers->roots : identity_columns);
    const bool as_columns = buffers->matrices.layout == SINEW_MATRIX_4X4_COLUMNS;
    if (!hierarchy->is_plain) {
        write_followers(hierarchy->followers, *(const matrix *)scratch->worlds, buffers->matrices);
        run_steps(*hierarchy, values, *scratch, buffers->matrices, false, hierarchy->binds, as_columns);
    } else if (as_columns) {
        run_steps(*hierarchy, values, *scratch, buffers->matrices, true, true, true);
    } else {
        run_steps(*hierarchy, values, *scratch, buffers->matrices, true, true, false);
    }
}
