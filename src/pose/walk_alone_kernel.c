/* Walks one character. Local 3x3 matrices are made a lane per joint. A world matrix is then four columns,
 * each repeated in every quad, so that it passes from parent to child in registers with no shuffle. */
#include "pose/pose.h"
#include "pose/walk_lanes.h"

enum {
    PLACE_FLOATS = 4 * LANES
};

SNW_INLINE void compose_blocks(const snw_walk *walk, const float *values, float *locals) {
    const snw_walk_offsets *end = walk->blocks + walk->block_count;
    for (const snw_walk_offsets *block = walk->blocks; block < end; block++, locals += 9 * SNW_ROW) {
        for (size_t lane = 0; lane < SNW_ROW; lane += LANES) {
            const basis local =
                compose(values + block->rotation + lane, values + block->scale + lane, SNW_ROW);
            for (size_t i = 0; i < 9; i++) {
                lanes_store(locals + i * SNW_ROW + lane, local.m[i / 3][i % 3]);
            }
        }
    }
}

SNW_INLINE lanes4 load_columns(const float *from) {
    return (lanes4){lanes_repeat_quad(from), lanes_repeat_quad(from + 4), lanes_repeat_quad(from + 8),
                    lanes_repeat_quad(from + 12)};
}

SNW_INLINE lanes4 times_local(lanes4 parent, const float *local, const float *translation) {
#define COLUMN(at, stride) lanes_splat((at)[0]), lanes_splat((at)[stride]), lanes_splat((at)[2 * (stride)])
    return (lanes4){times_direction(parent, COLUMN(local, 3 * SNW_ROW)),
                    times_direction(parent, COLUMN(local + SNW_ROW, 3 * SNW_ROW)),
                    times_direction(parent, COLUMN(local + 2 * SNW_ROW, 3 * SNW_ROW)),
                    times_point(parent, COLUMN(translation, SNW_ROW))};
#undef COLUMN
}

/* A matrix's 16 floats, column after column. */
typedef struct packed {
    lanes part[4 / QUADS];
} packed;

SNW_INLINE packed pack(lanes4 columns) {
#if QUADS == 1
    return (packed){{columns.x, columns.y, columns.z, columns.w}};
#else
    return (packed){{lanes_join_quads(columns.x, columns.y), lanes_join_quads(columns.z, columns.w)}};
#endif
}

SNW_INLINE packed times_bind(lanes4 world, const float *bind) {
    packed product;
    world.w = lanes_join_quads(lanes_splat(-0.0F), world.w); /* Adding -0 changes no bit. */
    for (size_t i = 0; i < 4 / QUADS; i++, bind += LANES) {
        const lanes x = lanes_load(bind);
        const lanes y = lanes_load(bind + 16);
        const lanes z = lanes_load(bind + 32);
        product.part[i] = i + 1 < 4 / QUADS ? times_direction(world, x, y, z) : times_point(world, x, y, z);
    }
    return product;
}

SNW_INLINE void emit_columns(float *to, lanes4 world, const float *bind, bool has_bind) {
    const packed m = has_bind ? times_bind(world, bind) : pack(world);
    for (size_t i = 0; i < 4 / QUADS; i++) {
        lanes_store(to + i * LANES, lanes_with_w(m.part[i], lanes_load(identity_columns + i * LANES)));
    }
}

#if QUADS == 1
SNW_INLINE lanes4 load_root(const float *from, bool as_columns) {
    (void)as_columns;
    return load_columns(from);
}

SNW_INLINE void emit_rows(float *to, lanes4 world, const float *bind, bool has_bind) {
    const lanes4 rows = lanes4_transpose(has_bind ? times_uniform(world, bind) : world);
    lanes_store(to, rows.x);
    lanes_store(to + 4, rows.y);
    lanes_store(to + 8, rows.z);
}
#else
/* For rows, a column is held as (x x z z, y y z z). Two columns of the result then come from each product,
 * and two shuffles within the quads make rows of them; moving lanes between quads would cost more than the
 * products. */
SNW_INLINE lanes4 load_root(const float *from, bool as_columns) {
    return as_columns ? load_columns(from)
                      : (lanes4){lanes_fan_out(from), lanes_fan_out(from + 4), lanes_fan_out(from + 8),
                                 lanes_fan_out(from + 12)};
}

SNW_INLINE void emit_rows(float *to, lanes4 world, const float *bind, bool has_bind) {
    lanes left = lanes_alternate(world.x, world.y);
    lanes right = lanes_alternate(world.z, world.w);
    if (has_bind) {
        world.w = lanes_alternate(lanes_splat(-0.0F), world.w);
        left = times_direction(world, lanes_repeat_pair(bind), lanes_repeat_pair(bind + 4),
                               lanes_repeat_pair(bind + 8));
        right = times_point(world, lanes_repeat_pair(bind + 2), lanes_repeat_pair(bind + 6),
                            lanes_repeat_pair(bind + 10));
    }
    lanes_store(to, lanes_pairs_low(left, right));
    lanes_store_first_quad(to + 8, lanes_pairs_high(left, right));
}
#endif

SNW_INLINE void descend(const snw_walk *walk, const float *values, const snw_walk_ends *ends,
                        const snw_walk_room *room, bool has_binds, bool as_columns) {
    const float *locals = room->values;
    float *worlds = room->worlds;
    float *out = ends->matrices.data;
    const size_t stride = ends->matrices.stride / sizeof(float);
    const float *bind = as_columns ? walk->spread_binds : walk->binds;
    lanes4 world = load_root(ends->roots ? ends->roots : identity_columns, as_columns);
    lanes4_store(worlds, LANES, world);
    const snw_walk_step *end = walk->steps + walk->step_count;
    for (const snw_walk_step *step = walk->steps; step < end; step++) {
        if (!step->is_first_child) {
            world = lanes4_load(worlds + (size_t)step->parent * PLACE_FLOATS, LANES);
        }
        world = times_local(world, locals + step->local, values + step->in_pose.translation);
        if (SNW_SELDOM(step->has_shear)) {
            world = times_uniform(world, walk->shears[step - walk->steps]);
        }
        const size_t output = step->output;
        if (step->is_needed_later) {
            lanes4_store(worlds + (size_t)step->place * PLACE_FLOATS, LANES, world);
        }
        if (output != SINEW_NONE && as_columns) {
            emit_columns(out + output * stride, world, bind, has_binds);
        } else if (output != SINEW_NONE) {
            emit_rows(out + output * stride, world, bind, has_binds);
        }
        if (has_binds) {
            bind += as_columns ? 48 : 12;
        }
    }
}

void SNW_KERNEL(snw_walk_alone)(const snw_walk *walk, const sinew_pose *pose, const snw_walk_ends *ends,
                                snw_walk_room *room) {
    const float *values = snw_pose_const_values(pose);
    const bool as_columns = ends->matrices.layout == SINEW_MATRIX_4X4_COLUMNS;
    room->constants = 0;
    compose_blocks(walk, values, room->values);
    if (walk->binds && as_columns) {
        descend(walk, values, ends, room, true, true);
    } else if (walk->binds) {
        descend(walk, values, ends, room, true, false);
    } else if (as_columns) {
        descend(walk, values, ends, room, false, true);
    } else {
        descend(walk, values, ends, room, false, false);
    }
}
