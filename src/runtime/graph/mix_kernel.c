/* Runs a graph's nodes from the clips up. Each yields values and, for each lane, a coverage. */
#include "runtime/graph/mix.h"
#include "runtime/graph/mix_lanes.h"

#include <string.h>

typedef struct job {
    const snw_mix_input *inputs;
    size_t input_count;
    const float *rest;
    const float *mask;
    float *values;
    float *coverage;
    bool has_masks_below;
    bool is_root; /* Then `values` is the final pose, and what is left uncovered is filled with rest. */
    float presence;
} job;

/* A step's place: `offset` in a pose's values, and `lane` in the lane arrays. */
typedef struct spot {
    size_t offset, lane;
} spot;

SNW_INLINE lanes pull_of(const snw_mix_input *input, spot at) {
    return lanes_mul(lanes_splat(input->weight * input->presence), lanes_load(input->coverage + at.lane));
}

SNW_INLINE void store_result(const job *work, spot at, lanes4 value, lanes coverage, snw_unit_kind kind) {
    coverage = work->mask ? lanes_mul(coverage, lanes_load(work->mask + at.lane)) : coverage;
    if (work->is_root) {
        value = fill_with_rest(value, lanes_mul(coverage, lanes_splat(work->presence)),
                               load_value(work->rest + at.offset, kind), kind);
    } else {
        lanes_store(work->coverage + at.lane, coverage);
    }
    store_value(work->values + at.offset, value, kind);
}

/* The inverse of snw_blend_divisor, where masks make it differ by target. */
SNW_INLINE lanes masked_factor(const snw_mix_input *inputs, size_t count, spot at) {
    const lanes one = lanes_splat(1);
    lanes total = lanes_splat(0);
    lanes present = total;
    for (const snw_mix_input *input = inputs; input < inputs + count; input++) {
        const lanes weight =
            lanes_mul(lanes_splat(input->weight), input->reach ? lanes_load(input->reach + at.lane) : one);
        const lanes presence = lanes_splat(input->presence);
        total = lanes_fma(presence, weight, total);
        present = lanes_fma(presence, lanes_min(one, lanes_mul(weight, lanes_splat(1 / SNW_LIGHTEST_TOTAL))),
                            present);
    }
    const lanes factor = lanes_div(lanes_min(present, one), lanes_max(total, lanes_splat(FLT_MIN)));
    return lanes_min(lanes_max(factor, one), lanes_splat(1 / SNW_LIGHTEST_TOTAL));
}

SNW_INLINE void blend(const job *work, size_t live_count, lanes factor, spot at, snw_unit_kind kind) {
    const snw_mix_input *input = work->inputs;
    mean sum = mean_start(load_value(input->values + at.offset, kind), pull_of(input, at), kind);
    for (input++; input < work->inputs + live_count; input++) {
        sum = mean_add(sum, load_value(input->values + at.offset, kind), pull_of(input, at), kind);
    }
    if (work->has_masks_below) {
        factor = masked_factor(work->inputs, work->input_count, at);
    }
    store_result(work, at, mean_finish(sum, kind), lanes_min(lanes_mul(sum.total, factor), lanes_splat(1)),
                 kind);
}

SNW_INLINE void layer(const job *work, size_t live_count, spot at, snw_unit_kind kind) {
    const snw_mix_input *input = work->inputs;
    lanes4 value = load_value(input->values + at.offset, kind);
    lanes coverage = pull_of(input, at);
    for (input++; input < work->inputs + live_count; input++) {
        const lanes pull = pull_of(input, at);
        const mean below = mean_start(value, lanes_fnma(pull, coverage, coverage), kind);
        const mean sum = mean_add(below, load_value(input->values + at.offset, kind), pull, kind);
        value = mean_finish(sum, kind);
        coverage = sum.total;
    }
    store_result(work, at, value, coverage, kind);
}

/* The first input is the base, whether or not it has values. A clip or an add node at the root is a base with
 * nothing to add. */
SNW_INLINE void add(const job *work, size_t live_count, spot at, snw_unit_kind kind) {
    const snw_mix_input *input = work->inputs;
    lanes4 value = load_value(work->rest + at.offset, kind);
    if (input->values) {
        value = fill_with_rest(load_value(input->values + at.offset, kind), pull_of(input, at), value, kind);
    }
    for (input++; input < work->inputs + live_count; input++) {
        value = add_difference(value, load_value(input->values + at.offset, kind),
                               load_value(input->reference + at.offset, kind), pull_of(input, at), kind);
    }
    store_value(work->values + at.offset, value, kind);
}

SNW_INLINE void mix_unit(const job *work, size_t live_count, lanes factor, spot at,
                         sinew_graph_node_type type, snw_unit_kind kind) {
    for (size_t step = 0; step < SNW_ROW; step += LANES) {
        const spot here = {at.offset + step, at.lane + step};
        if (type == SINEW_GRAPH_LAYER) {
            layer(work, live_count, here, kind);
        } else if (type == SINEW_GRAPH_ADD) {
            add(work, live_count, here, kind);
        } else {
            blend(work, live_count, factor, here, kind);
        }
    }
}

SNW_INLINE void mix_units(const snw_unit *units, size_t count, const job *work, size_t live_count,
                          float factor, sinew_graph_node_type type) {
    const lanes factors = lanes_splat(factor);
    for (size_t i = 0; i < count; i++) {
        const spot at = {units[i].offset, units[i].lane};
        if (units[i].kind == SNW_UNIT_ROTATION) {
            mix_unit(work, live_count, factors, at, type, SNW_UNIT_ROTATION);
        } else if (units[i].kind == SNW_UNIT_BOOL) {
            mix_unit(work, live_count, factors, at, type, SNW_UNIT_BOOL);
        } else if (units[i].kind == SNW_UNIT_SCALE && type == SINEW_GRAPH_ADD) {
            mix_unit(work, live_count, factors, at, type, SNW_UNIT_SCALE);
        } else {
            mix_unit(work, live_count, factors, at, type, SNW_UNIT_FLOAT);
        }
    }
}

/* The most children that a blend's even units are unrolled for. */
enum {
    FEW = 4
};

/* Few children that cover alike, with their shares of the mean. */
typedef struct even_blend {
    const float *values[FEW];
    lanes shares[FEW];
    const float *driven; /* 1 in the lanes that they cover. */
    float coverage;
} even_blend;

SNW_INLINE lanes4 even_mean(const even_blend *of, size_t count, size_t offset, snw_unit_kind kind) {
    const lanes4 first = load_value(of->values[0] + offset, kind);
    mean sum = mean_start(first, of->shares[0], kind);
    for (size_t k = 1; k < count; k++) {
        const lanes4 value = load_value(of->values[k] + offset, kind);
        if (kind == SNW_UNIT_ROTATION) {
            sum = mean_add(sum, value, of->shares[k], kind);
        } else { /* On differences, so that a value that all agree on keeps its bits. */
            sum.value.x = lanes_fma(lanes_sub(value.x, first.x), of->shares[k], sum.value.x);
        }
    }
    return mean_finish(sum, kind);
}

/* With `is_final`, they cover fully and go straight to the final pose. */
SNW_INLINE void blend_even_units(const job *work, const even_blend *of, size_t count, const snw_unit *units,
                                 size_t unit_count, bool is_final, snw_unit_kind kind) {
    float *values = work->values;
    const float *rest = work->rest;
    for (const snw_unit *unit = units; unit < units + unit_count; unit++) {
        for (size_t step = 0; step < SNW_ROW; step += LANES) {
            const spot at = {unit->offset + step, unit->lane + step};
            const lanes4 value = even_mean(of, count, at.offset, kind);
            const lanes driven = lanes_load(of->driven + at.lane);
            if (!is_final) {
                store_result(work, at, value, lanes_mul(driven, lanes_splat(of->coverage)), kind);
            } else if (kind == SNW_UNIT_ROTATION) {
                store_value(values + at.offset,
                            select_value(lanes_less(lanes_splat(0), driven), value,
                                         load_value(rest + at.offset, kind)),
                            kind);
            } else {
                store_value(values + at.offset, value, kind);
            }
        }
    }
}

SNW_INLINE void blend_evenly(const snw_graph_node *node, const job *work, size_t count, float factor) {
    even_blend of;
    float total = 0;
    for (size_t k = 0; k < count; k++) {
        total += work->inputs[k].weight * work->inputs[k].presence;
    }
    const lanes inverse = lanes_splat(1 / (total > FLT_MIN ? total : FLT_MIN));
    for (size_t k = 0; k < count; k++) {
        of.values[k] = work->inputs[k].values;
        of.shares[k] = lanes_mul(lanes_splat(work->inputs[k].weight * work->inputs[k].presence), inverse);
    }
    of.driven = work->inputs[0].coverage;
    of.coverage = snw_lesser(total * factor, 1);
    const snw_unit *floats = node->units + node->even_rotations;
    if (work->is_root && !work->mask && of.coverage * work->presence >= 1 - UNCOVERED_ROUNDING) {
        blend_even_units(work, &of, count, node->units, node->even_rotations, true, SNW_UNIT_ROTATION);
        blend_even_units(work, &of, count, floats, node->even_floats, true, SNW_UNIT_FLOAT);
    } else {
        blend_even_units(work, &of, count, node->units, node->even_rotations, false, SNW_UNIT_ROTATION);
        blend_even_units(work, &of, count, floats, node->even_floats, false, SNW_UNIT_FLOAT);
    }
}

static void blend_node(const sinew_graph *graph, const snw_graph_node *node, const job *work,
                       size_t live_count, float factor) {
    const size_t even = live_count <= FEW ? node->even_rotations + node->even_floats : 0;
    if (even && live_count == 2) {
        blend_evenly(node, work, 2, factor);
    } else if (even && live_count == 3) {
        blend_evenly(node, work, 3, factor);
    } else if (even) {
        blend_evenly(node, work, live_count, factor);
    }
    mix_units(node->units + even, graph->unit_count - even, work, live_count, factor, SINEW_GRAPH_BLEND);
}

static float *coverage_room(const sinew_graph *graph, const snw_graph_node *node, void *scratch) {
    return (float *)((unsigned char *)snw_node_pose(node, scratch) + snw_pose_bytes(graph->rig));
}

SNW_INLINE snw_mix_input input_of(const sinew_graph *graph, uint32_t index, float weight, snw_weights weights,
                                  void *scratch) {
    const snw_graph_node *node = &graph->nodes[index];
    const bool is_live = weights.nodes[index].influence > 0;
    return (snw_mix_input){.values = is_live ? snw_pose_values(snw_node_pose(node, scratch)) : NULL,
                           .coverage = node->coverage ? node->coverage : coverage_room(graph, node, scratch),
                           .reach = node->reach,
                           .reference = node->reference,
                           .weight = weight,
                           .presence = weights.nodes[index].presence};
}

/* With `final`, the node is the root, and that pose gets the result. */
static void mix_node(const sinew_graph *graph, const snw_graph_node *node, snw_weights weights, void *scratch,
                     sinew_pose *final) {
    /* The live inputs come first, in order, and then those that only count in a blend's total. */
    snw_mix_input *inputs = (snw_mix_input *)((unsigned char *)scratch + graph->inputs);
    size_t count = 0;
    size_t live_count = 0;
    float total = 0;
    float present = 0;
    for (uint32_t k = 0; k < node->child_count; k++) {
        const uint32_t child = node->children[k].node;
        const bool is_base = k == 0 && node->type == SINEW_GRAPH_ADD;
        const float presence = weights.nodes[child].presence;
        const float weight = presence > 0 ? snw_edge_weight(node, k, weights) : 0;
        if (weight == 0 && !is_base) {
            continue;
        }
        total += presence * weight;
        present += presence * snw_lesser(1, weight * (1 / SNW_LIGHTEST_TOTAL));
        size_t at = count++;
        if (weights.nodes[child].influence > 0 || is_base) {
            if (at != live_count) {
                inputs[at] = inputs[live_count];
            }
            at = live_count++;
        }
        inputs[at] = input_of(graph, child, weight, weights, scratch);
    }
    const job work = {.inputs = inputs,
                      .input_count = count,
                      .rest = graph->rig->rest,
                      .mask = node->mask,
                      .values = snw_pose_values(final ? final : snw_node_pose(node, scratch)),
                      .coverage = coverage_room(graph, node, scratch),
                      .has_masks_below = node->has_masks_below,
                      .is_root = final != NULL,
                      .presence = weights.nodes[graph->root].presence};
    if (!live_count) { /* Its children's shares were too small for a float. */
        memcpy(work.values, work.rest, graph->rig->pose_size * sizeof(float));
        memset(work.coverage, 0, snw_root_lane(graph) * sizeof(float));
    } else if (node->type == SINEW_GRAPH_LAYER) {
        mix_units(graph->units, graph->unit_count, &work, live_count, 1, SINEW_GRAPH_LAYER);
    } else if (node->type == SINEW_GRAPH_ADD) {
        mix_units(graph->units, graph->unit_count, &work, live_count, 1, SINEW_GRAPH_ADD);
    } else {
        blend_node(graph, node, &work, live_count, 1 / snw_blend_divisor(total, present));
    }
}

static void mix_nodes(const sinew_graph *graph, snw_weights weights, void *scratch, sinew_pose *out) {
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const uint32_t index = graph->order[i];
        const snw_graph_node *node = &graph->nodes[index];
        if (node->child_count && weights.nodes[index].influence > 0) {
            const bool is_final = index == graph->root && node->type != SINEW_GRAPH_ADD;
            mix_node(graph, node, weights, scratch, is_final ? out : NULL);
            if (is_final) {
                return;
            }
        }
    }
    const snw_mix_input root = input_of(graph, graph->root, 1, weights, scratch);
    const job work = {.inputs = &root, .rest = graph->rig->rest, .values = snw_pose_values(out)};
    mix_units(graph->units, graph->unit_count, &work, 1, 1, SINEW_GRAPH_ADD);
}

/* A character whose few clips cover a flat graph in full. Their influences are then their shares. */
typedef struct flat_blend {
    const float *values[FEW];
    float shares[FEW];
    size_t count;
    float *out;
} flat_blend;

SNW_INLINE bool take_flat(const sinew_graph *graph, const snw_mix_character *character, flat_blend *flat) {
    const snw_node_weight *weights = character->weights.nodes;
    const snw_graph_node *root = &graph->nodes[graph->root];
    size_t count = 0;
    for (const snw_edge *edge = root->children; edge < root->children + root->child_count; edge++) {
        if (weights[edge->node].influence > 0) {
            if (count == FEW) {
                return false;
            }
            flat->values[count] =
                snw_pose_values(snw_node_pose(&graph->nodes[edge->node], character->scratch));
            flat->shares[count++] = weights[edge->node].influence;
        }
    }
    flat->count = count;
    flat->out = snw_pose_values(character->out);
    return count && weights[graph->root].influence >= 1 - UNCOVERED_ROUNDING;
}

SNW_INLINE void blend_flat(const sinew_graph *graph, const flat_blend *flat, size_t count) {
    const snw_graph_node *root = &graph->nodes[graph->root];
    even_blend of;
    for (size_t k = 0; k < count; k++) {
        of.values[k] = flat->values[k];
        of.shares[k] = lanes_splat(flat->shares[k]);
    }
    of.driven = graph->nodes[root->children->node].coverage;
    const job work = {.rest = graph->rig->rest, .values = flat->out};
    blend_even_units(&work, &of, count, root->units, root->even_rotations, true, SNW_UNIT_ROTATION);
    blend_even_units(&work, &of, count, root->units + root->even_rotations, root->even_floats, true,
                     SNW_UNIT_FLOAT);
}

void SNW_KERNEL(snw_mix)(const sinew_graph *graph, const snw_mix_character *characters, size_t count) {
    flat_blend flats[SNW_ROW];
    flat_blend *end = flats;
    for (const snw_mix_character *at = characters; at < characters + count; at++) {
        if (at->out->constants != graph->constants) {
            sinew_pose_reset(at->out);
            at->out->constants = graph->constants;
            at->out->moving = graph->moving;
        }
        if (graph->is_flat && take_flat(graph, at, end)) {
            end++;
        } else {
            mix_nodes(graph, at->weights, at->scratch, at->out);
        }
    }
    for (const flat_blend *flat = flats; flat < end; flat++) {
        if (flat->count == 2) {
            blend_flat(graph, flat, 2);
        } else if (flat->count == 3) {
            blend_flat(graph, flat, 3);
        } else {
            blend_flat(graph, flat, flat->count);
        }
    }
}
