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
    return (matrix){{lanes_load(from), lanes_load(from + LANES), lanes_load(from + (size_t)2 * LANES)}};
}

SNW_INLINE void store(float *to, matrix m) {
    lanes_store(to, m.row[0]);
    lanes_store(to + LANES, m.row[1]);
    lanes_store(to + (size_t)2 * LANES, m.row[2]);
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

SNW_INLINE void compose_locals(const snw_walk *walk, const sinew_rig *rig, const float *a, const float *b,
                               float *locals) {
    const size_t translations = rig->translations;
    const size_t scales = rig->scales;
    const lanes one = lanes_splat(1);
    const snw_walk_quad *end = walk->quads + walk->quad_count;
    for (const snw_walk_quad *quad = walk->quads; quad < end; quad++, locals += 4 * MATRIX_FLOATS) {
#define COMPONENT(offset, c) \
    lanes_load_quads(a + (offset) + (size_t)(c)*SNW_ROW, b + (offset) + (size_t)(c)*SNW_ROW)
        const size_t rotation = quad->rotation;
        const size_t translation = translations + quad->vector;
        const size_t scale = scales + quad->vector;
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
        store_row_of_four(locals, (lanes4){lanes_mul(lanes_fnma(y, y2, less_zz), sx),
                                           lanes_mul(lanes_fms(x, y2, wz), sy),
                                           lanes_mul(lanes_fma(x, z2, wy), sz), COMPONENT(translation, 0)});
        store_row_of_four(locals + LANES,
                          (lanes4){lanes_mul(lanes_fma(x, y2, wz), sx),
                                   lanes_mul(lanes_fnma(x, x2, less_zz), sy),
                                   lanes_mul(lanes_fms(y, z2, wx), sz), COMPONENT(translation, 1)});
        store_row_of_four(locals + (size_t)2 * LANES,
                          (lanes4){lanes_mul(lanes_fms(x, z2, wy), sx), lanes_mul(lanes_fma(y, z2, wx), sy),
                                   lanes_mul(lanes_fnma(x, x2, lanes_fnma(y, y2, one)), sz),
                                   COMPONENT(translation, 2)});
#undef COMPONENT
    }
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

SNW_INLINE void emit(float *a, float *b, matrix m, bool as_columns) {
    static const float last_row[4] = {0, 0, 0, 1};
    lanes4 quads = {m.row[0], m.row[1], m.row[2], lanes_repeat_quad(last_row)};
    if (as_columns) {
        quads = lanes4_transpose(quads);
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

void SNW_KERNEL(snw_walk_run)(const snw_walk *walk, sinew_pose *const *poses, size_t count,
                              const float *roots, const sinew_matrices *matrices, void *scratch) {
    static const float identity[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    float *locals = scratch;
    const size_t stride = matrices->stride / sizeof(float);
    const size_t character_stride = matrices->character_stride / sizeof(float);
    const bool as_columns = matrices->layout == SINEW_MATRIX_4X4_COLUMNS;
    for (size_t a = 0; a < count; a += QUADS) {
        const size_t b = a + QUADS <= count ? a + QUADS - 1 : a; /* An odd one out is paired with itself. */
        compose_locals(walk, poses[a]->rig, snw_pose_const_values(poses[a]), snw_pose_const_values(poses[b]),
                       locals);
        apply_shears(walk, locals);
        store(locals + walk->steps[0].local * MATRIX_FLOATS,
              roots ? from_columns(roots + 16 * a, roots + 16 * b) : repeat(identity));
        float *out_a = matrices->data + a * character_stride;
        float *out_b = matrices->data + b * character_stride;
        if (walk->binds && as_columns) {
            descend(walk, locals, out_a, out_b, stride, true, true);
        } else if (walk->binds) {
            descend(walk, locals, out_a, out_b, stride, true, false);
        } else {
            descend(walk, locals, out_a, out_b, stride, false, as_columns);
        }
    }
}
