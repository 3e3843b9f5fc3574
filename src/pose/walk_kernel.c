/* Runs a walk. Each quad of the lanes is one character, and holds one row of a 3x4 matrix, so a result is
 * stored as it stands and a character's bits do not depend on its neighbour. */
#include "base/lanes.h"
#include "pose/pose.h"

#define MATRIX_FLOATS ((size_t)3 * LANES)

typedef struct matrix {
    lanes row[3];
} matrix;

/* A matrix's row with each element spread over the quad, ready to be the left side of several products. */
typedef struct spread_row {
    lanes x, y, z, origin;
} spread_row;

SNW_INLINE matrix load(const float *from) {
    return (matrix){{lanes_load(from), lanes_load(from + LANES), lanes_load(from + 2 * LANES)}};
}

SNW_INLINE void store(float *to, matrix m) {
    lanes_store(to, m.row[0]);
    lanes_store(to + LANES, m.row[1]);
    lanes_store(to + 2 * LANES, m.row[2]);
}

SNW_INLINE matrix repeat(const float *rows) {
    return (matrix){{lanes_repeat_quad(rows), lanes_repeat_quad(rows + 4), lanes_repeat_quad(rows + 8)}};
}

SNW_INLINE spread_row spread(lanes row) {
    return (spread_row){LANES_SPREAD(row, 0), LANES_SPREAD(row, 1), LANES_SPREAD(row, 2), lanes_keep_w(row)};
}

SNW_INLINE lanes row_times(spread_row left, matrix right) {
    return lanes_fma(left.z, right.row[2],
                     lanes_fma(left.y, right.row[1], lanes_fma(left.x, right.row[0], left.origin)));
}

SNW_INLINE matrix times(const spread_row left[3], matrix right) {
    return (matrix){{row_times(left[0], right), row_times(left[1], right), row_times(left[2], right)}};
}

/* Turns one row of four joints' matrices from a lane per joint into a quad per joint. */
SNW_INLINE void store_row_of_four(float *to, lanes4 row) {
    lanes4_store(to, MATRIX_FLOATS, lanes4_transpose(row));
}

/* Where four joints' rotations, translations and scales start. */
typedef struct joints {
    const float *rotation, *translation, *scale;
} joints;

SNW_INLINE joints joints_at(const sinew_pose *pose, const snw_walk_quad *quad) {
    const float *values = snw_pose_const_values(pose);
    return (joints){values + quad->rotation, values + quad->translation, values + quad->scale};
}

SNW_INLINE void compose(joints a, joints b, float *locals) {
#define COMPONENT(part, c) lanes_load_quads(a.part + (c)*SNW_ROW, b.part + (c)*SNW_ROW)
    const lanes one = lanes_splat(1);
    const lanes x = COMPONENT(rotation, 0);
    const lanes y = COMPONENT(rotation, 1);
    const lanes z = COMPONENT(rotation, 2);
    const lanes w = COMPONENT(rotation, 3);
    const lanes x2 = lanes_add(x, x);
    const lanes y2 = lanes_add(y, y);
    const lanes z2 = lanes_add(z, z);
    const lanes wx = lanes_mul(w, x2);
    const lanes wy = lanes_mul(w, y2);
    const lanes wz = lanes_mul(w, z2);
    const lanes less_zz = lanes_fnma(z, z2, one);
    const lanes sx = COMPONENT(scale, 0);
    const lanes sy = COMPONENT(scale, 1);
    const lanes sz = COMPONENT(scale, 2);
    store_row_of_four(locals,
                      (lanes4){lanes_mul(lanes_fnma(y, y2, less_zz), sx), lanes_mul(lanes_fms(x, y2, wz), sy),
                               lanes_mul(lanes_fma(x, z2, wy), sz), COMPONENT(translation, 0)});
    store_row_of_four(locals + LANES,
                      (lanes4){lanes_mul(lanes_fma(x, y2, wz), sx), lanes_mul(lanes_fnma(x, x2, less_zz), sy),
                               lanes_mul(lanes_fms(y, z2, wx), sz), COMPONENT(translation, 1)});
    store_row_of_four(locals + 2 * LANES,
                      (lanes4){lanes_mul(lanes_fms(x, z2, wy), sx), lanes_mul(lanes_fma(y, z2, wx), sy),
                               lanes_mul(lanes_fnma(x, x2, lanes_fnma(y, y2, one)), sz),
                               COMPONENT(translation, 2)});
#undef COMPONENT
}

static void apply_shears(const snw_walk *walk, float *locals) {
    for (uint32_t i = 0; i < walk->shear_count; i++) {
        float *local = locals + walk->shears[i].local * MATRIX_FLOATS;
        const matrix m = load(local);
        const spread_row left[3] = {spread(m.row[0]), spread(m.row[1]), spread(m.row[2])};
        store(local, times(left, repeat(walk->shears[i].rows)));
    }
}

SNW_INLINE matrix from_columns(const float *a, const float *b) {
    const lanes4 rows =
        lanes4_transpose((lanes4){lanes_load_quads(a, b), lanes_load_quads(a + 4, b + 4),
                                  lanes_load_quads(a + 8, b + 8), lanes_load_quads(a + 12, b + 12)});
    return (matrix){{rows.x, rows.y, rows.z}};
}

SNW_INLINE lanes4 output_quads(matrix m, bool as_columns) {
    static const float last_row[4] = {0, 0, 0, 1};
    const lanes4 rows = {m.row[0], m.row[1], m.row[2], lanes_repeat_quad(last_row)};
    return as_columns ? lanes4_transpose(rows) : rows;
}

SNW_INLINE void emit(float *a, float *b, matrix m, bool as_columns) {
    const lanes4 quads = output_quads(m, as_columns);
    if (as_columns) {
        lanes_store_quads(a + 12, b + 12, quads.w);
    }
    lanes_store_quads(a, b, quads.x);
    lanes_store_quads(a + 4, b + 4, quads.y);
    lanes_store_quads(a + 8, b + 8, quads.z);
}

SNW_INLINE void descend(const snw_walk *walk, float *locals, float *out_a, float *out_b, size_t stride,
                        bool has_binds, bool as_columns) {
    const float *binds = walk->binds;
    const snw_walk_step *end = walk->steps + walk->step_count;
    const snw_walk_step *child = walk->steps + 1;
    for (const snw_walk_step *step = walk->steps; step < end; step++) {
        const matrix world = load(locals + step->local * MATRIX_FLOATS);
        const spread_row left[3] = {spread(world.row[0]), spread(world.row[1]), spread(world.row[2])};
        const size_t output = step->output;
        for (const snw_walk_step *last = child + step->child_count; child < last; child++) {
            float *local = locals + child->local * MATRIX_FLOATS;
            store(local, times(left, load(local)));
        }
        if (output != SINEW_NONE) {
            emit(out_a + output * stride, out_b + output * stride,
                 has_binds ? times(left, repeat(binds + 12 * output)) : world, as_columns);
        }
    }
}

static const float identity[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

/* One character in each quad; they may be the same. */
SNW_INLINE void walk_together(const snw_walk *walk, sinew_pose *const *poses, size_t a, size_t b,
                              const float *roots, const sinew_matrices *matrices, float *locals) {
    for (size_t i = 0, count = walk->quad_count; i < count; i++) {
        compose(joints_at(poses[a], &walk->quads[i]), joints_at(poses[b], &walk->quads[i]),
                locals + 4 * i * MATRIX_FLOATS);
    }
    apply_shears(walk, locals);
    store(locals + walk->steps[0].local * MATRIX_FLOATS,
          roots ? from_columns(roots + 16 * a, roots + 16 * b) : repeat(identity));
    const size_t stride = matrices->stride / sizeof(float);
    const bool as_columns = matrices->layout == SINEW_MATRIX_4X4_COLUMNS;
    float *out_a = matrices->data + a * (matrices->character_stride / sizeof(float));
    float *out_b = matrices->data + b * (matrices->character_stride / sizeof(float));
    if (walk->binds && as_columns) {
        descend(walk, locals, out_a, out_b, stride, true, true);
    } else if (walk->binds) {
        descend(walk, locals, out_a, out_b, stride, true, false);
    } else {
        descend(walk, locals, out_a, out_b, stride, false, as_columns);
    }
}

#if QUADS == 2
/* A lone character fills the second quad with its own work: the next four joints while composing, and then
 * the palette matrix beside the first child. Each number goes through the same operations as above. */

SNW_INLINE void store_first_quad(float *to, matrix m) {
    for (size_t row = 0; row < 3; row++) {
        lanes_store_first_quad(to + row * LANES, m.row[row]);
    }
}

SNW_INLINE matrix repeat_local(const float *from) {
    return (matrix){
        {lanes_repeat_quad(from), lanes_repeat_quad(from + LANES), lanes_repeat_quad(from + 2 * LANES)}};
}

SNW_INLINE void emit_second_quad(float *to, matrix m, bool as_columns) {
    const lanes4 quads = output_quads(m, as_columns);
    lanes_store(to, lanes_second_quads(quads.x, quads.y));
    if (as_columns) {
        lanes_store(to + LANES, lanes_second_quads(quads.z, quads.w));
    } else {
        lanes_store_first_quad(to + LANES, lanes_second_quads(quads.z, quads.z));
    }
}

SNW_INLINE void descend_alone(const snw_walk *walk, float *locals, float *out, size_t stride,
                              bool as_columns) {
    const float *binds = walk->binds;
    const snw_walk_step *end = walk->steps + walk->step_count;
    const snw_walk_step *child = walk->steps + 1;
    for (const snw_walk_step *step = walk->steps; step < end; step++) {
        const matrix world = repeat_local(locals + step->alone);
        const spread_row left[3] = {spread(world.row[0]), spread(world.row[1]), spread(world.row[2])};
        const size_t output = step->output;
        const snw_walk_step *last = child + step->child_count;
        if (output != SINEW_NONE && child < last) {
            float *local = locals + child++->alone;
            const float *bind = binds + 12 * output;
            const matrix both = times(
                left, (matrix){{lanes_load_quads(local, bind), lanes_load_quads(local + LANES, bind + 4),
                                lanes_load_quads(local + 2 * LANES, bind + 8)}});
            store_first_quad(local, both);
            emit_second_quad(out + output * stride, both, as_columns);
        } else if (output != SINEW_NONE) {
            emit_second_quad(out + output * stride, times(left, repeat(binds + 12 * output)), as_columns);
        }
        for (; child < last; child++) {
            float *local = locals + child->alone;
            store_first_quad(local, times(left, repeat_local(local)));
        }
    }
}

static void walk_alone(const snw_walk *walk, const sinew_pose *pose, const float *root,
                       const sinew_matrices *matrices, float *out, float *locals) {
    for (size_t i = 0, count = walk->quad_count; i < count; i += 2) {
        compose(joints_at(pose, &walk->quads[i]), joints_at(pose, &walk->quads[i + (i + 1 < count)]),
                locals + 2 * i * MATRIX_FLOATS);
    }
    store_first_quad(locals + walk->steps[0].alone, root ? from_columns(root, root) : repeat(identity));
    if (matrices->layout == SINEW_MATRIX_4X4_COLUMNS) {
        descend_alone(walk, locals, out, matrices->stride / sizeof(float), true);
    } else {
        descend_alone(walk, locals, out, matrices->stride / sizeof(float), false);
    }
}
#endif

void SNW_KERNEL(snw_walk_run)(const snw_walk *walk, sinew_pose *const *poses, size_t count,
                              const float *roots, const sinew_matrices *matrices, void *scratch) {
#if QUADS == 2
    if (count % 2 && walk->binds && !walk->shear_count) {
        count--;
        walk_alone(walk, poses[count], roots ? roots + 16 * count : NULL, matrices,
                   matrices->data + count * (matrices->character_stride / sizeof(float)), scratch);
    }
#endif
    for (size_t a = 0; a < count; a += QUADS) {
        walk_together(walk, poses, a, a + QUADS <= count ? a + QUADS - 1 : a, roots, matrices, scratch);
    }
}
