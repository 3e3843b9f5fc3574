/* Walks a character in each lane. Poses are transposed on the way in and matrices on the way out; between, a
 * joint is plain arithmetic. While batches share their constants, only the rows that move are transposed
 * again. */
#include "runtime/pose/pose.h"
#include "runtime/pose/walk_lanes.h"

enum {
    ROW_FLOATS = 4 * LANES,
    PLACE_FLOATS = 3 * ROW_FLOATS
};

/* The lanes past the last character repeat it. */
typedef struct batch {
    const float *from[LANES];
    float *to[LANES];
    size_t ahead;
} batch;

SNW_INLINE void scatter(float *const to[LANES], size_t offset, lanes4 by_lane) {
    const lanes4 quads = lanes4_transpose(by_lane);
    lanes_store_quads(to[0] + offset, to[LANES - 4] + offset, quads.x);
    lanes_store_quads(to[1] + offset, to[LANES - 3] + offset, quads.y);
    lanes_store_quads(to[2] + offset, to[LANES - 2] + offset, quads.z);
    lanes_store_quads(to[3] + offset, to[LANES - 1] + offset, quads.w);
}

SNW_INLINE void take_rows(const batch *all, const snw_row_set *moving, size_t offset, size_t rows,
                          float *values) {
    for (const size_t end = offset + rows * SNW_ROW; offset < end; offset += SNW_ROW) {
        if (!moving || snw_row_set_has(moving, offset)) {
            lanes4_store(values + offset * LANES, LANES, lanes4_gather(all->from, offset));
            lanes4_store(values + (offset + 4) * LANES, LANES, lanes4_gather(all->from, offset + 4));
        }
    }
}

static void take_poses(const snw_walk *walk, const batch *all, const snw_row_set *moving, float *values) {
    const batch local = *all;
    for (const snw_walk_offsets *block = walk->blocks; block < walk->blocks + walk->block_count; block++) {
        take_rows(&local, moving, block->rotation, 4, values);
        take_rows(&local, moving, block->translation, 3, values);
        take_rows(&local, moving, block->scale, 3, values);
    }
}

static void take_roots(const float *roots, size_t count, float *world) {
    const float *from[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        from[lane] = roots ? roots + 16 * (lane < count ? lane : count - 1) : identity_columns;
    }
    for (size_t c = 0; c < 4; c++) {
        const lanes4 column = lanes4_gather(from, 4 * c);
        lanes_store(world + c * LANES, column.x);
        lanes_store(world + ROW_FLOATS + c * LANES, column.y);
        lanes_store(world + 2 * ROW_FLOATS + c * LANES, column.z);
    }
}

SNW_INLINE void step_down(const snw_walk_step *step, const float *values, const float *parent, float *world) {
    const size_t stride = (size_t)SNW_ROW * LANES;
    const basis local = compose(values + (size_t)step->in_pose.rotation * LANES,
                                values + (size_t)step->in_pose.scale * LANES, stride);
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

SNW_INLINE void emit(float *const to[LANES], size_t offset, const float *world, const float *bind,
                     bool as_columns) {
    if (!as_columns) {
        for (size_t r = 0; r < 3; r++) {
            scatter(to, offset + 4 * r, result_row(world, r, bind));
        }
        return;
    }
    const lanes4 x = result_row(world, 0, bind);
    const lanes4 y = result_row(world, 1, bind);
    const lanes4 z = result_row(world, 2, bind);
    scatter(to, offset, (lanes4){x.x, y.x, z.x, lanes_splat(0)});
    scatter(to, offset + 4, (lanes4){x.y, y.y, z.y, lanes_splat(0)});
    scatter(to, offset + 8, (lanes4){x.z, y.z, z.z, lanes_splat(0)});
    scatter(to, offset + 12, (lanes4){x.w, y.w, z.w, lanes_splat(1)});
}

SNW_INLINE void descend(const snw_walk *walk, const batch *all, size_t stride, const snw_walk_room *room,
                        bool has_binds, bool as_columns) {
    const batch local = *all;
    const float *values = room->values;
    float *worlds = room->worlds;
    const float *binds = walk->binds;
    const snw_walk_step *steps = walk->steps;
    for (size_t i = 0, count = walk->step_count; i < count; i++) {
        const size_t output = steps[i].output;
        float *world = worlds + (size_t)steps[i].place * PLACE_FLOATS;
        step_down(&steps[i], values, worlds + (size_t)steps[i].parent * PLACE_FLOATS, world);
        if (SNW_SELDOM(steps[i].shear != NULL)) {
            apply_shear(steps[i].shear, world);
        }
        if (output != SINEW_NONE) {
            if (SNW_SELDOM(local.ahead != 0)) {
                for (size_t lane = 0; lane < LANES; lane++) {
                    SNW_WILL_WRITE(local.to[lane] + output * stride + local.ahead);
                }
            }
            emit(local.to, output * stride, world, has_binds ? binds + output * 12 : NULL, as_columns);
        }
    }
}

void SNW_KERNEL(snw_walk_crowd)(const snw_walk *walk, sinew_pose *const *poses, size_t count,
                                const snw_walk_ends *ends, snw_walk_room *room) {
    const size_t stride = ends->matrices.stride / sizeof(float);
    const bool as_columns = ends->matrices.layout == SINEW_MATRIX_4X4_COLUMNS;
    for (size_t first = 0; first < count; first += LANES) {
        batch all;
        all.ahead = ends->ahead;
        uint64_t constants = poses[first]->constants;
        for (size_t lane = 0; lane < LANES; lane++) {
            const size_t character = first + lane < count ? first + lane : count - 1;
            all.from[lane] = snw_pose_const_values(poses[character]);
            all.to[lane] =
                ends->matrices.data + character * (ends->matrices.character_stride / sizeof(float));
            constants = poses[character]->constants == constants ? constants : 0;
        }
        const bool has_constants = constants && constants == room->constants && walk == room->walk;
        take_poses(walk, &all, has_constants ? &poses[first]->moving : NULL, room->values);
        room->constants = constants;
        room->walk = walk;
        take_roots(ends->roots ? ends->roots + 16 * first : NULL, count - first, room->worlds);
        if (walk->binds && as_columns) {
            descend(walk, &all, stride, room, true, true);
        } else if (walk->binds) {
            descend(walk, &all, stride, room, true, false);
        } else {
            descend(walk, &all, stride, room, false, as_columns);
        }
    }
}
