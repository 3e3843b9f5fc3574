/* Walks one character. Local 3x3 matrices are made a lane per joint. A world matrix is then four columns,
 * each repeated in every quad, so that it passes from parent to child in registers with no shuffle. */
#include "pose/pose.h"
#include "pose/walk_lanes.h"

enum {
    PLACE_FLOATS = 16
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

SNW_INLINE void store_columns(float *to, lanes4 columns) {
    lanes_store_first_quad(to, columns.x);
    lanes_store_first_quad(to + 4, columns.y);
    lanes_store_first_quad(to + 8, columns.z);
    lanes_store_first_quad(to + 12, columns.w);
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

SNW_INLINE void emit(float *to, packed m, bool as_columns) {
    if (as_columns) {
        for (size_t i = 0; i < 4 / QUADS; i++) {
            lanes_store(to + i * LANES, lanes_with_w(m.part[i], lanes_load(identity_columns + i * LANES)));
        }
        return;
    }
#if QUADS == 1
    const lanes4 rows = lanes4_transpose((lanes4){m.part[0], m.part[1], m.part[2], m.part[3]});
    lanes_store(to, rows.x);
    lanes_store(to + 4, rows.y);
    lanes_store(to + 8, rows.z);
#else
    lanes_store_rows(to, m.part[0], m.part[1]);
#endif
}

SNW_INLINE void descend(const snw_walk *walk, const float *values, const snw_walk_ends *ends,
                        const snw_walk_room *room, bool has_binds, bool as_columns) {
    const float *locals = room->values;
    float *worlds = room->worlds;
    float *out = ends->matrices.data;
    const size_t stride = ends->matrices.stride / sizeof(float);
    const float *bind = walk->binds;
    lanes4 world = load_columns(ends->roots ? ends->roots : identity_columns);
    store_columns(worlds, world);
    const snw_walk_step *end = walk->steps + walk->step_count;
    for (const snw_walk_step *step = walk->steps; step < end; step++) {
        if (!step->is_first_child) {
            world = load_columns(worlds + (size_t)step->parent * PLACE_FLOATS);
        }
        world = times_local(world, locals + step->local, values + step->in_pose.translation);
        if (SNW_SELDOM(step->has_shear)) {
            world = times_uniform(world, walk->shears[step - walk->steps], 4);
        }
        const size_t output = step->output;
        if (step->is_needed_later) {
            store_columns(worlds + (size_t)step->place * PLACE_FLOATS, world);
        }
        if (output != SINEW_NONE) {
            emit(out + output * stride, has_binds ? times_bind(world, bind) : pack(world), as_columns);
        }
        if (has_binds) {
            bind += SNW_BIND_FLOATS;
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
    } else {
        descend(walk, values, ends, room, false, as_columns);
    }
}
