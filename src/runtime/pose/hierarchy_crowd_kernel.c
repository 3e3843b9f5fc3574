/* The hierarchy pass with a character in each lane. Poses are transposed on the way in and matrices on the
 * way out; between, a joint is plain arithmetic. While batches share their constants, only the rows that move
 * are transposed again. */
#include "runtime/pose/hierarchy_lanes.h"
#include "runtime/pose/pose.h"

enum {
    ROW_FLOATS = 4 * LANES,
    MATRIX_FLOATS = 3 * ROW_FLOATS
};

/* The lanes past the last character repeat it. */
typedef struct batch {
    const float *from[LANES];
    float *to[LANES];
    float *const *ahead; /* The matrices to fetch meanwhile, or NULL. */
} batch;

SNW_INLINE void transpose_rows(const batch *all, const snw_row_set *moving, size_t offset, size_t rows,
                               float *values) {
    for (const size_t end = offset + rows * SNW_ROW; offset < end; offset += SNW_ROW) {
        if (!moving || snw_row_set_has(moving, offset)) {
            lanes4_store(values + offset * LANES, LANES, lanes4_gather(all->from, offset));
            lanes4_store(values + (offset + 4) * LANES, LANES, lanes4_gather(all->from, offset + 4));
        }
    }
}

static void transpose_poses(const snw_hierarchy *hierarchy, const batch *all, const snw_row_set *moving,
                            float *values) {
    const batch local = *all;
    for (const snw_transform_offsets *block = hierarchy->blocks;
         block < hierarchy->blocks + hierarchy->block_count; block++) {
        transpose_rows(&local, moving, block->rotation, 4, values);
        transpose_rows(&local, moving, block->translation, 3, values);
        transpose_rows(&local, moving, block->scale, 3, values);
    }
}

static void transpose_roots(const float *const from[LANES], float *world) {
    for (size_t c = 0; c < 4; c++) {
        const lanes4 column = lanes4_gather(from, 4 * c);
        lanes_store(world + c * LANES, column.x);
        lanes_store(world + ROW_FLOATS + c * LANES, column.y);
        lanes_store(world + 2 * ROW_FLOATS + c * LANES, column.z);
    }
}

SNW_INLINE void compute_world(const snw_crowd_step *step, const float *values, const float *parent,
                              float *world) {
    const size_t stride = (size_t)SNW_ROW * LANES;
    const basis local = compose(lanes4_load(values + (size_t)step->in_pose.rotation * LANES, stride),
                                lanes3_load(values + (size_t)step->in_pose.scale * LANES, stride));
    const float *translation = values + (size_t)step->in_pose.translation * LANES;
    for (size_t r = 0; r < 3; r++) {
        const lanes4 row = lanes4_load(parent + r * ROW_FLOATS, LANES);
        for (size_t c = 0; c < 3; c++) {
            lanes_store(world + r * ROW_FLOATS + c * LANES,
                        times_direction(row, local.m[0][c], local.m[1][c], local.m[2][c]));
        }
        lanes_store(world + r * ROW_FLOATS + 3 * LANES,
                    times_point(row, lanes_load(translation), lanes_load(translation + stride),
                                lanes_load(translation + 2 * stride)));
    }
}

static void apply_shear(const float *shear, float *world) {
    for (size_t r = 0; r < 3; r++) {
        lanes4_store(world + r * ROW_FLOATS, LANES,
                     times_uniform(lanes4_load(world + r * ROW_FLOATS, LANES), shear));
    }
}

SNW_INLINE lanes4 result_row(const float *world, size_t r, const float *bind) {
    const lanes4 row = lanes4_load(world + r * ROW_FLOATS, LANES);
    return bind ? times_uniform(row, bind) : row;
}

#if QUADS == 4
/* One store for each character's matrix, where a store for each row would take three times as long. Each
 * vector has a row of four characters, which are at every fourth address. */
SNW_INLINE void store_rows(float *const *to, size_t offset, lanes x, lanes y, lanes z) {
    const lanes first = LANES_PICK_QUADS(x, y, 0, 1, 0, 1);
    const lanes last = LANES_PICK_QUADS(x, y, 2, 3, 2, 3);
    lanes_store_three_quads(to[0] + offset, LANES_PICK_QUADS(first, z, 0, 2, 0, 0));
    lanes_store_three_quads(to[4] + offset, LANES_PICK_QUADS(first, z, 1, 3, 1, 1));
    lanes_store_three_quads(to[8] + offset, LANES_PICK_QUADS(last, z, 0, 2, 2, 2));
    lanes_store_three_quads(to[12] + offset, LANES_PICK_QUADS(last, z, 1, 3, 3, 3));
}
#else
SNW_INLINE void store_rows(float *const *to, size_t offset, lanes x, lanes y, lanes z) {
    lanes_scatter_quads(to, offset, x);
    lanes_scatter_quads(to, offset + 4, y);
    lanes_scatter_quads(to, offset + 8, z);
}
#endif

/* The three rows of each character's matrix: for columns a lane per character, and otherwise a quad. */
typedef struct result {
    lanes4 x, y, z;
} result;

SNW_INLINE result result_of(const float *world, const float *bind, bool as_columns) {
    const result m = {result_row(world, 0, bind), result_row(world, 1, bind), result_row(world, 2, bind)};
    return as_columns ? m : (result){lanes4_transpose(m.x), lanes4_transpose(m.y), lanes4_transpose(m.z)};
}

SNW_INLINE void write_matrices(float *const to[LANES], size_t offset, result m, bool as_columns) {
    if (as_columns) {
        lanes4_scatter(to, offset, (lanes4){m.x.x, m.y.x, m.z.x, lanes_splat(0)});
        lanes4_scatter(to, offset + 4, (lanes4){m.x.y, m.y.y, m.z.y, lanes_splat(0)});
        lanes4_scatter(to, offset + 8, (lanes4){m.x.z, m.y.z, m.z.z, lanes_splat(0)});
        lanes4_scatter(to, offset + 12, (lanes4){m.x.w, m.y.w, m.z.w, lanes_splat(1)});
        return;
    }
    store_rows(to, offset, m.x.x, m.y.x, m.z.x);
    store_rows(to + 1, offset, m.x.y, m.y.y, m.z.y);
    store_rows(to + 2, offset, m.x.z, m.y.z, m.z.z);
    store_rows(to + 3, offset, m.x.w, m.y.w, m.z.w);
}

SNW_INLINE void prefetch(const batch *all, size_t offset) {
    for (size_t lane = 0; SNW_SELDOM(all->ahead != NULL) && lane < LANES; lane++) {
        SNW_WILL_WRITE(all->ahead[lane] + offset);
    }
}

SNW_INLINE void write_each_follower(const snw_follower *follower, const batch *all, size_t stride,
                                    const float *world, bool as_columns) {
    const batch local = *all;
    while (follower) {
        const result shared = result_of(world, follower->bind, as_columns);
        do {
            prefetch(&local, follower->output * stride);
            write_matrices(local.to, follower->output * stride, shared, as_columns);
        } while ((follower = follower->next) && !follower->bind);
    }
}

SNW_NOT_INLINE void write_followers(const snw_follower *follower, const batch *all, size_t stride,
                                    const float *world, bool as_columns) {
    if (as_columns) {
        write_each_follower(follower, all, stride, world, true);
    } else {
        write_each_follower(follower, all, stride, world, false);
    }
}

SNW_INLINE void run_steps(const snw_hierarchy *hierarchy, const batch *all, size_t stride,
                          const snw_hierarchy_scratch *scratch, bool has_binds, bool as_columns) {
    const batch local = *all;
    const float *values = scratch->values;
    float *worlds = scratch->worlds;
    const float *binds = hierarchy->binds;
    const snw_crowd_step *steps = hierarchy->crowd_steps;
    for (size_t i = 0, count = hierarchy->step_count; i < count; i++) {
        const size_t output = steps[i].output;
        float *world = worlds + (size_t)steps[i].level * MATRIX_FLOATS;
        compute_world(&steps[i], values, worlds + (size_t)steps[i].parent_level * MATRIX_FLOATS, world);
        if (SNW_SELDOM(steps[i].shear != NULL)) {
            apply_shear(steps[i].shear, world);
        }
        if (output != SINEW_NONE) {
            prefetch(&local, output * stride);
            write_matrices(local.to, output * stride,
                           result_of(world, has_binds ? binds + output * 12 : NULL, as_columns), as_columns);
        }
        if (SNW_SELDOM(steps[i].followers != NULL)) {
            write_followers(steps[i].followers, all, stride, world, as_columns);
        }
    }
}

void SNW_KERNEL(snw_hierarchy_crowd)(const snw_hierarchy *hierarchy, sinew_pose *const *poses, size_t count,
                                     const snw_hierarchy_buffers *buffers, snw_hierarchy_scratch *scratch) {
    const size_t stride = buffers->matrices.stride / sizeof(float);
    const size_t apart = buffers->matrices.character_stride / sizeof(float);
    const bool as_columns = buffers->matrices.layout == SINEW_MATRIX_4X4_COLUMNS;
    for (size_t first = 0; first < count; first += LANES) {
        batch all;
        const float *roots[LANES];
        float *ahead[LANES];
        for (size_t lane = 0; buffers->ahead && lane < LANES; lane++) {
            ahead[lane] = buffers->matrices.data + buffers->ahead[first + lane] * apart;
        }
        all.ahead = buffers->ahead ? ahead : NULL;
        uint64_t constants = poses[first]->constants;
        for (size_t lane = 0; lane < LANES; lane++) {
            const size_t i = first + lane < count ? first + lane : count - 1;
            const size_t character = buffers->characters[i];
            all.from[lane] = snw_pose_const_values(poses[i]);
            all.to[lane] = buffers->matrices.data + character * apart;
            roots[lane] = buffers->roots ? buffers->roots + 16 * character : identity_columns;
            constants = poses[i]->constants == constants ? constants : 0;
        }
        const bool has_constants =
            constants && constants == scratch->constants && hierarchy == scratch->hierarchy;
        transpose_poses(hierarchy, &all, has_constants ? &poses[first]->moving : NULL, scratch->values);
        scratch->constants = constants;
        scratch->hierarchy = hierarchy;
        transpose_roots(roots, scratch->worlds);
        if (hierarchy->followers) {
            write_followers(hierarchy->followers, &all, stride, scratch->worlds, as_columns);
        }
        if (hierarchy->binds && as_columns) {
            run_steps(hierarchy, &all, stride, scratch, true, true);
        } else if (hierarchy->binds) {
            run_steps(hierarchy, &all, stride, scratch, true, false);
        } else {
            run_steps(hierarchy, &all, stride, scratch, false, as_columns);
        }
    }
}
