/* Bounds a probe over the current span. Transforms are swept when a probe first needs them.
 *
 * The difference of two products is P L - P' L' = (P - P') L + P' (L - L'). Each term has a difference in it,
 * so the bound on two motions that are nearly equal is small, however fast they are. */
#include "offline/measure/comparison.h"

static snw_bounds product_difference(snw_bounds difference_p, snw_bounds second_p, snw_bounds difference_l,
                                     snw_bounds first_l) {
    return snw_bounds_sum(snw_bounds_product(difference_p, first_l),
                          snw_bounds_product(second_p, difference_l));
}

static snw_bounds tighter(snw_bounds a, snw_bounds b) {
    return (snw_bounds){snw_min(a.size, b.size), snw_min(a.change, b.change),
                        snw_min(a.deviation, b.deviation)};
}

static void add_scaled(snw_affine *sum, const snw_affine *term, double factor) {
    for (int i = 0; i < 12; i++) {
        sum->rows[i / 4][i % 4] += factor * term->rows[i / 4][i % 4];
    }
}

static uint64_t valid_for(const snw_comparison *c, const snw_target_state *target) {
    return target->moves ? c->span_number : UINT64_MAX;
}

/* A rotation takes v to q v q*, so its matrix is bounded as the product of two quaternions. */
static void store_local(snw_target_state *node, const snw_sweep trs[3], int side) {
    snw_swept_transform *local = &node->local;
    for (int end = 0; end < 2; end++) {
        local->matrices[end] = node->matrix
                                   ? snw_affine_from_columns(node->matrix)
                                   : snw_affine_from_trs(trs[0].values[side][end], trs[1].values[side][end],
                                                         trs[2].values[side][end]);
        local->rotations[end] = SNW_QUAT(trs[1].values[side][end]);
    }
    const snw_bounds q = trs[1].bounds[side];
    local->own = (snw_transform_bounds){snw_bounds_product(snw_bounds_product(q, q), trs[2].bounds[side]),
                                        trs[0].bounds[side], q};
    if (node->matrix) {
        local->own.linear = (snw_bounds){snw_affine_max_scale(&local->matrices[0]), 0, 0};
    }
}

/* Sweeps a node together with its partner, or with itself if it has none. */
static void sweep_local(snw_comparison *c, int side, uint32_t node) {
    const uint32_t partner = c->sides[side].targets[node].partner;
    snw_target_state *states[2];
    const snw_animated *values[2];
    for (int i = 0; i < 2; i++) {
        const snw_side *from = &c->sides[partner == SINEW_NONE ? side : i];
        const uint32_t index = from == &c->sides[side] ? node : partner;
        states[i] = &from->targets[index];
        values[i] = from->values + from->model->first_value[index];
    }
    snw_sweep trs[3];
    for (int path = 0; path < 3; path++) {
        snw_sweep_values(values[0] + path, values[1] + path, &c->span, &trs[path]);
    }
    for (int i = 0; i < 2; i++) {
        store_local(states[i], trs, i);
        states[i]->local.span = valid_for(c, states[i]);
    }
    const snw_bounds *q = trs[1].bounds;
    const snw_bounds rotation = product_difference(q[SNW_DIFFERENCE], q[1], q[SNW_DIFFERENCE], q[0]);
    snw_bounds linear = product_difference(rotation, snw_bounds_product(q[1], q[1]),
                                           trs[2].bounds[SNW_DIFFERENCE], trs[2].bounds[0]);
    if (states[0]->matrix || states[1]->matrix) {
        snw_affine at_start = states[0]->local.matrices[0];
        add_scaled(&at_start, &states[1]->local.matrices[0], -1);
        linear = snw_bounds_sum(states[0]->local.own.linear, states[1]->local.own.linear);
        linear.size = snw_affine_max_scale(&at_start) + linear.change + linear.deviation;
    }
    states[0]->local.difference =
        (snw_transform_bounds){linear, trs[0].bounds[SNW_DIFFERENCE], q[SNW_DIFFERENCE]};
    c->work++;
}

/* The node's parent is swept already. */
static void sweep_world(snw_comparison *c, int side, uint32_t node) {
    snw_target_state *state = &c->sides[side].targets[node];
    if (state->local.span < c->span_number) {
        sweep_local(c, side, node);
    }
    const uint32_t parent = c->sides[side].model->parents[node];
    const snw_swept_transform *local = &state->local;
    snw_swept_transform *world = &state->world;
    if (parent == SINEW_NONE) {
        *world = *local;
    } else {
        const snw_swept_transform *above = &c->sides[side].targets[parent].world;
        for (int end = 0; end < 2; end++) {
            world->matrices[end] = snw_affine_product(&above->matrices[end], &local->matrices[end]);
            world->rotations[end] = snw_quat_product(above->rotations[end], local->rotations[end]);
        }
        world->own = (snw_transform_bounds){
            snw_bounds_product(above->own.linear, local->own.linear),
            snw_bounds_sum(above->own.translation,
                           snw_bounds_product(above->own.linear, local->own.translation)),
            snw_bounds_product(above->own.rotation, local->own.rotation)};
    }
    world->span = valid_for(c, state);
}

/* Lists the node and those of its ancestors that are not swept yet, the topmost last. */
static uint32_t list_path(const snw_comparison *c, int side, uint32_t node) {
    const snw_side *s = &c->sides[side];
    uint32_t count = 0;
    for (; node != SINEW_NONE && s->targets[node].world.span < c->span_number;
         node = s->model->parents[node]) {
        s->path[count++] = node;
    }
    return count;
}

static const snw_swept_transform *second_world(snw_comparison *c, uint32_t node) {
    for (uint32_t i = list_path(c, 1, node); i-- > 0;) {
        sweep_world(c, 1, c->sides[1].path[i]);
    }
    return &c->sides[1].targets[node].world;
}

static void bound_difference(snw_comparison *c, uint32_t node) {
    snw_target_state *state = &c->sides[0].targets[node];
    snw_transform_bounds *out = &state->world.difference;
    const snw_transform_bounds *own = &state->world.own;
    if (state->partner == SINEW_NONE) {
        *out = *own;
        return;
    }
    const snw_transform_bounds *other = &second_world(c, state->partner)->own;
    const uint32_t parents[2] = {c->sides[0].model->parents[node],
                                 c->sides[1].model->parents[state->partner]};
    *out = (snw_transform_bounds){snw_bounds_sum(own->linear, other->linear),
                                  snw_bounds_sum(own->translation, other->translation),
                                  snw_bounds_sum(own->rotation, other->rotation)};
    if (parents[0] == SINEW_NONE && parents[1] == SINEW_NONE) {
        *out = state->local.difference;
    } else if (parents[0] != SINEW_NONE && parents[1] != SINEW_NONE &&
               c->sides[0].targets[parents[0]].partner == parents[1]) {
        const snw_transform_bounds *above = &c->sides[0].targets[parents[0]].world.difference;
        const snw_transform_bounds *second = &c->sides[1].targets[parents[1]].world.own;
        const snw_swept_transform *local = &state->local;
        out->linear = tighter(out->linear, product_difference(above->linear, second->linear,
                                                              local->difference.linear, local->own.linear));
        out->translation =
            tighter(out->translation,
                    snw_bounds_sum(above->translation, product_difference(above->linear, second->linear,
                                                                          local->difference.translation,
                                                                          local->own.translation)));
        out->rotation =
            tighter(out->rotation, product_difference(above->rotation, second->rotation,
                                                      local->difference.rotation, local->own.rotation));
    } else { /* The hierarchies differ here, so only the matrices themselves can show that the two agree. */
        snw_affine at_start = state->world.matrices[0];
        add_scaled(&at_start, &c->sides[1].targets[state->partner].world.matrices[0], -1);
        out->linear.size = snw_affine_max_scale(&at_start) + out->linear.change + out->linear.deviation;
    }
}

static const snw_swept_transform *first_world(snw_comparison *c, uint32_t node) {
    for (uint32_t i = list_path(c, 0, node); i-- > 0;) {
        sweep_world(c, 0, c->sides[0].path[i]);
        bound_difference(c, c->sides[0].path[i]);
    }
    return &c->sides[0].targets[node].world;
}

/* A weight that the partner lacks is 0 there. Without a partner, the weights are the same on both sides. */
static const snw_sweep *sweep_weights(snw_comparison *c, int side, uint32_t node, uint32_t count) {
    static const snw_animated zero = {.kind = SNW_KIND_NUMBER};
    snw_target_state *state = &c->sides[side].targets[node];
    const snw_side *other = &c->sides[!side];
    for (uint32_t i = SINEW_PATH_WEIGHTS;
         state->weights_span < c->span_number && i < SINEW_PATH_WEIGHTS + count; i++) {
        const snw_animated *values[2];
        values[0] = values[1] = &c->sides[side].values[c->sides[side].model->first_value[node] + i];
        if (state->partner != SINEW_NONE) {
            values[!side] = i < snw_value_count(other->model, state->partner)
                                ? &other->values[other->model->first_value[state->partner] + i]
                                : &zero;
        }
        snw_sweep_values(values[0], values[1], &c->span, &state->weights[i - SINEW_PATH_WEIGHTS]);
    }
    state->weights_span = valid_for(c, state);
    c->work += count / 16;
    return state->weights;
}

void snw_add_influence(const snw_influence *influence, const snw_affine *const worlds[2],
                       snw_affine sums[2]) {
    for (int side = 0; side < 2; side++) {
        if (worlds[side] && influence->weights[side] != 0) {
            const snw_affine placed = influence->binds[side]
                                          ? snw_affine_product(worlds[side], influence->binds[side])
                                          : *worlds[side];
            add_scaled(&sums[side], &placed, influence->weights[side]);
        }
    }
}

/* A vertex p with the morph m, under the matrix M, differs by (M - M') p + (M - M') m + M' (m - m'). This
 * adds the last two terms. `linear` bounds M - M' and M', and `sums` has those matrices at each end.
 * For the weights w of the targets d, m - m' is the sum of (w - w') d + w' (d - d'). */
static void add_morphs(snw_comparison *c, const snw_probe *probe, const snw_bounds linear[2],
                       snw_affine sums[2][2], snw_reading *reading, snw_bounds *total) {
    const uint32_t count =
        snw_value_count(c->sides[probe->side].model, probe->mesh_node) - SINEW_PATH_WEIGHTS;
    const snw_sweep *weights = sweep_weights(c, probe->side, probe->mesh_node, count);
    snw_bounds morph[2] = {0}; /* Of m, and of m - m'. */
    double lengths[2][2] = {{0}, {0}};
    for (uint32_t i = 0; i < count; i++) {
        const double length = probe->morph_lengths[i];
        const double gap = probe->morph_gaps ? probe->morph_gaps[i] : 0;
        morph[0] = snw_bounds_sum(morph[0], snw_bounds_scale(weights[i].bounds[0], length));
        morph[1] = snw_bounds_sum(morph[1], snw_bounds_scale(weights[i].bounds[SNW_DIFFERENCE], length));
        morph[1] = snw_bounds_sum(morph[1], snw_bounds_scale(weights[i].bounds[1], gap));
        for (int end = 0; end < 2; end++) {
            lengths[end][0] += length * fabs(weights[i].values[0][end][0]);
            lengths[end][1] += length * fabs(weights[i].values[0][end][0] - weights[i].values[1][end][0]);
            lengths[end][1] += gap * fabs(weights[i].values[1][end][0]);
        }
    }
    for (int i = 0; i < 2; i++) {
        *total = snw_bounds_sum(*total, snw_bounds_product(linear[i], morph[i]));
        for (int end = 0; end < 2; end++) {
            reading->ends[end] += lengths[end][i] * snw_affine_max_scale(&sums[end][i]);
        }
    }
}

static snw_reading read_points(snw_comparison *c, const snw_probe *probe) {
    snw_affine sums[2][2] = {0}; /* By end, and then by side. */
    snw_bounds total = {0};
    snw_bounds linear[2] = {0};
    for (const snw_influence *in = probe->influences; in < probe->influences + probe->influence_count; in++) {
        const snw_swept_transform *first = in->nodes[0] == SINEW_NONE ? NULL : first_world(c, in->nodes[0]);
        const snw_swept_transform *second = in->nodes[1] == SINEW_NONE ? NULL : second_world(c, in->nodes[1]);
        for (int end = 0; end < 2; end++) {
            snw_add_influence(in,
                              (const snw_affine *[]){first ? &first->matrices[end] : NULL,
                                                     second ? &second->matrices[end] : NULL},
                              sums[end]);
        }
        if (first) {
            total = snw_bounds_sum(
                total, snw_bounds_sum(snw_bounds_scale(first->difference.linear, in->reach[0]),
                                      snw_bounds_scale(first->difference.translation, in->weights[0])));
            linear[0] = snw_bounds_sum(linear[0], snw_bounds_scale(first->difference.linear, in->scale[0]));
        }
        if (second) {
            total = snw_bounds_sum(
                total, snw_bounds_sum(
                           snw_bounds_scale(second->own.linear, in->reach[SNW_DIFFERENCE]),
                           snw_bounds_scale(second->own.translation, fabs(in->weights[0] - in->weights[1]))));
            linear[0] =
                snw_bounds_sum(linear[0], snw_bounds_scale(second->own.linear, in->scale[SNW_DIFFERENCE]));
            linear[1] = snw_bounds_sum(linear[1], snw_bounds_scale(second->own.linear, in->scale[1]));
        }
    }
    snw_reading reading;
    for (int end = 0; end < 2; end++) {
        add_scaled(&sums[end][0], &sums[end][1], -1);
        reading.ends[end] = snw_farthest_corner(&sums[end][0], probe->low, probe->high);
    }
    if (probe->morph_lengths) {
        add_morphs(c, probe, linear, sums, &reading, &total);
    }
    reading.bound = snw_min(total.size, snw_max(reading.ends[0], reading.ends[1]) + total.deviation);
    return reading;
}

/* `ends` are by side and then by end. q and -q are one rotation, so the sum bounds the angle as the
 * difference does. */
static snw_reading read_angle(double ends[2][2][4], const snw_bounds bounds[3]) {
    snw_reading reading;
    double squares[2] = {0, 0}; /* The largest of the difference, and of the sum. */
    for (int end = 0; end < 2; end++) {
        double apart[2] = {0, 0};
        for (int i = 0; i < 8; i++) {
            const double part = ends[0][end][i % 4] + (i < 4 ? -1 : 1) * ends[1][end][i % 4];
            apart[i / 4] += part * part;
        }
        squares[0] = snw_max(squares[0], apart[0]);
        squares[1] = snw_max(squares[1], apart[1]);
        reading.ends[end] = snw_quat_angle_between(ends[0][end], ends[1][end]);
    }
    const double chord =
        snw_min(snw_min(bounds[SNW_DIFFERENCE].size, sqrt(squares[0]) + bounds[SNW_DIFFERENCE].deviation),
                sqrt(squares[1]) + bounds[0].deviation + bounds[1].deviation);
    reading.bound = 4 * asin(snw_min(chord, sqrt(2)) / 2);
    return reading;
}

snw_reading snw_read_probe(snw_comparison *c, const snw_probe *probe) {
    if (probe->kind == SNW_PROBE_POINTS) {
        c->work += probe->influence_count > 1 || probe->influences->binds[0];
        return read_points(c, probe);
    }
    const uint32_t targets[2] = {probe->target, c->sides[0].targets[probe->target].partner};
    snw_sweep sweep;
    if (probe->kind != SNW_PROBE_VALUE) {
        const snw_swept_transform *worlds[2] = {first_world(c, targets[0]), second_world(c, targets[1])};
        for (int i = 0; i < 4; i++) {
            snw_quat_store(worlds[i / 2]->rotations[i % 2], sweep.values[i / 2][i % 2]);
        }
        return read_angle(sweep.values, (const snw_bounds[]){worlds[0]->own.rotation, worlds[1]->own.rotation,
                                                             worlds[0]->difference.rotation});
    }
    const snw_animated *first =
        &c->sides[0].values[c->sides[0].model->first_value[targets[0]] + probe->value];
    snw_sweep_values(first, &c->sides[1].values[c->sides[1].model->first_value[targets[1]] + probe->value],
                     &c->span, &sweep);
    c->work++;
    if (first->kind == SNW_KIND_ROTATION) {
        return read_angle(sweep.values, sweep.bounds);
    }
    return (snw_reading){{fabs(sweep.values[0][0][0] - sweep.values[1][0][0]),
                          fabs(sweep.values[0][1][0] - sweep.values[1][1][0])},
                         sweep.bounds[SNW_DIFFERENCE].size};
}
