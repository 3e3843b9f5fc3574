/* Reads and writes the joints of up to LANES characters, a lane each. */
#ifndef SNW_IK_CHAIN_LANES_H
#define SNW_IK_CHAIN_LANES_H

#include "runtime/ik/arc_lanes.h"
#include "runtime/ik/solvers.h"
#include "runtime/pose/hierarchy_lanes.h"
#include "runtime/pose/mix_lanes.h"

/* The lanes past the last character repeat it. */
typedef struct characters {
    lanes weight;
    const sinew_rig *rig;
    size_t count;
    float *values[LANES];
    const float *goals[LANES];
} characters;

SNW_INLINE characters characters_from(const snw_ik_batch *batch, size_t first) {
    characters all = {.rig = batch->rig,
                      .count = batch->count - first < LANES ? batch->count - first : LANES};
    float weights[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        const size_t i = first + (lane < all.count ? lane : all.count - 1);
        all.values[lane] = batch->values[i];
        all.goals[lane] = (const float *)batch->goals[i];
        weights[lane] = LANE_FROM_MEMORY(batch->weights[i]);
    }
    all.weight = lanes_load(weights);
    return all;
}

SNW_INLINE lanes read_value(const characters *all, size_t offset) {
    float row[LANES];
    SNW_UNROLL_FULLY
    for (size_t lane = 0; lane < LANES; lane++) {
        row[lane] = LANE_FROM_MEMORY(all->values[lane][offset]);
    }
    return lanes_load(row);
}

SNW_INLINE lanes3 read_vector(const characters *all, size_t offset) {
    return (lanes3){read_value(all, offset), read_value(all, offset + SNW_ROW),
                    read_value(all, offset + 2 * SNW_ROW)};
}

SNW_INLINE lanes4 read_rotation(const characters *all, size_t offset) {
    const lanes3 vector = read_vector(all, offset);
    return (lanes4){vector.x, vector.y, vector.z, read_value(all, offset + 3 * SNW_ROW)};
}

/* A character keeps its values if the new ones are not finite, as under a scale near a float's limits. */
SNW_INLINE void write_values(const characters *all, size_t offset, lanes4 values, size_t count) {
    float rows[5][LANES];
    lanes4_store((float *)rows, LANES, values);
    lanes_store(rows[4], lanes4_dot(values, values));
    for (size_t lane = 0; lane < all->count; lane++) {
        for (size_t row = 0; rows[4][lane] < FLT_MAX && row < count; row++) {
            all->values[lane][offset + row * SNW_ROW] = rows[row][lane];
        }
    }
}

typedef struct goal {
    lanes3 position, direction;
} goal;

SNW_INLINE lanes largest_component(lanes3 v) {
    return lanes_max(lanes_abs(v.x), lanes_max(lanes_abs(v.y), lanes_abs(v.z)));
}

/* A point that is too far for its square to be a float comes nearer along its line. */
SNW_INLINE goal read_goal(const characters *all, size_t index) {
    const lanes4 first = lanes4_gather(all->goals, 6 * index);
    const lanes4 last = lanes4_gather(all->goals, 6 * index + 2);
    const lanes3 position = {first.x, first.y, first.z}, direction = {last.y, last.z, last.w};
    const lanes farthest = lanes_splat(1e12F);
    const lanes size = lanes_max(largest_component(direction), lanes_splat(1e-30F));
    return (goal){
        lanes3_scale(position, lanes_div(farthest, lanes_max(largest_component(position), farthest))),
        direction_of((lanes3){lanes_div(direction.x, size), lanes_div(direction.y, size),
                              lanes_div(direction.z, size)})};
}

/* An affine matrix, by columns. */
typedef struct space {
    lanes3 x, y, z, origin;
} space;

SNW_INLINE space identity_space(void) {
    return (space){lanes3_splat(1, 0, 0), lanes3_splat(0, 1, 0), lanes3_splat(0, 0, 1),
                   lanes3_splat(0, 0, 0)};
}

SNW_INLINE lanes3 vector_out_of(const space *m, lanes3 v) {
    return lanes3_add_scaled(lanes3_add_scaled(lanes3_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

SNW_INLINE lanes3 point_out_of(const space *m, lanes3 point) {
    return lanes3_add(vector_out_of(m, point), m->origin);
}

/* The rows of a space's inverse. Zeros if it is scaled flat. */
typedef struct inverse {
    lanes3 x, y, z;
} inverse;

SNW_INLINE inverse inverse_of(const space *m) {
    const lanes3 x = lanes3_cross(m->y, m->z);
    const lanes determinant = lanes3_dot(m->x, x);
    const lanes scale = lanes_select(lanes_less(lanes_splat(1e-30F), lanes_abs(determinant)),
                                     lanes_div(lanes_splat(1), determinant), lanes_splat(0));
    return (inverse){lanes3_scale(x, scale), lanes3_scale(lanes3_cross(m->z, m->x), scale),
                     lanes3_scale(lanes3_cross(m->x, m->y), scale)};
}

SNW_INLINE lanes3 vector_into(const inverse *m, lanes3 v) {
    return (lanes3){lanes3_dot(m->x, v), lanes3_dot(m->y, v), lanes3_dot(m->z, v)};
}

/* `out` may be either of the others. */
SNW_NOT_INLINE void multiply(const space *a, const space *b, space *out) {
    *out = (space){vector_out_of(a, b->x), vector_out_of(a, b->y), vector_out_of(a, b->z),
                   point_out_of(a, b->origin)};
}

SNW_NOT_INLINE void read_local(const characters *all, uint32_t node, space *out) {
    const snw_rig_node *layout = &all->rig->layout[node];
    const snw_transform_offsets at = snw_offsets_of(all->rig, layout->slot);
    const basis b = compose(read_rotation(all, at.rotation), read_vector(all, at.scale));
    *out = (space){{b.m[0][0], b.m[1][0], b.m[2][0]},
                   {b.m[0][1], b.m[1][1], b.m[2][1]},
                   {b.m[0][2], b.m[1][2], b.m[2][2]},
                   read_vector(all, at.translation)};
    const float *shear = layout->shear;
    if (SNW_SELDOM(shear != NULL)) {
        const space after = {
            lanes3_splat(shear[0], shear[4], shear[8]), lanes3_splat(shear[1], shear[5], shear[9]),
            lanes3_splat(shear[2], shear[6], shear[10]), lanes3_splat(shear[3], shear[7], shear[11])};
        multiply(out, &after, out);
    }
}

SNW_INLINE uint32_t parent_of(const characters *all, uint32_t node) {
    return all->rig->nodes[node].parent;
}

/* From the space of `node` to that of `top`, which is it or an ancestor; SINEW_NONE is the model. */
SNW_NOT_INLINE void read_chain(const characters *all, uint32_t node, uint32_t top, space *out) {
    if (node == top) {
        *out = identity_space();
        return;
    }
    read_local(all, node, out);
    while ((node = parent_of(all, node)) != top) {
        space local;
        read_local(all, node, &local);
        multiply(&local, out, out);
    }
}

/* Takes `model` from the model-space matrix of `top` to that of its descendant `node`. */
SNW_INLINE void go_down(const characters *all, uint32_t top, uint32_t node, space *model) {
    if (node != top) {
        space below;
        read_chain(all, node, top, &below);
        multiply(model, &below, model);
    }
}

/* Rotates a node in its parent's space, by that share of `change`. */
SNW_NOT_INLINE void rotate_node(const characters *all, uint32_t node, lanes4 change, lanes share) {
    const lanes is_partial = lanes_less(share, lanes_splat(1));
    if (lanes_any(is_partial)) {
        change = lanes4_select(is_partial, rotation_power(change, share), change);
    }
    const size_t offset = snw_slot_offset(all->rig->layout[node].slot, 4);
    write_values(all, offset, lanes4_normalise(lanes4_quat_product(change, read_rotation(all, offset))), 4);
}

#endif
