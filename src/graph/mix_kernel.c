/* Runs a graph's nodes from the clips up. Each yields values and, for each lane, a coverage. */
#include "graph/mix.h"
#include "graph/mix_lanes.h"

#include <string.h>

typedef struct job {
    const snw_mix_input *inputs;
    size_t input_count;
    const float *rest;
    const float *mask;
    float *values;
    float *coverage;
    bool has_masks_below;
} job;

/* A step's place: `offset` in a pose's values, and `lane` in the lane arrays. */
typedef struct spot {
    size_t offset, lane;
} spot;

SNW_INLINE lanes pull_of(const snw_mix_input *input, spot at) {
    return lanes_mul(lanes_splat(input->weight * input->presence), lanes_load(input->coverage + at.lane));
}

SNW_INLINE void store_result(const job *work, spot at, lanes4 value, lanes coverage, snw_unit_kind kind) {
    store_value(work->values + at.offset, value, kind);
    lanes_store(work->coverage + at.lane,
                work->mask ? lanes_mul(coverage, lanes_load(work->mask + at.lane)) : coverage);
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

/* The first input is the base, whether or not it has values. The root is a base with nothing to add. */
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

SNW_INLINE void mix_units(const sinew_graph *graph, const job *work, size_t live_count, float factor,
                          sinew_graph_node_type type) {
    const lanes factors = lanes_splat(factor);
    const snw_unit *units = graph->units;
    for (size_t i = 0, count = graph->unit_count; i < count; i++) {
        const spot at = {units[i].offset, i * SNW_ROW};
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

static void mix_node(const sinew_graph *graph, const snw_graph_node *node, snw_weights weights,
                     void *scratch) {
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
                      .values = snw_pose_values(snw_node_pose(node, scratch)),
                      .coverage = coverage_room(graph, node, scratch),
                      .has_masks_below = node->has_masks_below};
    if (!live_count) { /* Its children's shares were too small for a float. */
        memcpy(work.values, work.rest, graph->rig->pose_size * sizeof(float));
        memset(work.coverage, 0, snw_root_lane(graph) * sizeof(float));
    } else if (node->type == SINEW_GRAPH_LAYER) {
        mix_units(graph, &work, live_count, 1, SINEW_GRAPH_LAYER);
    } else if (node->type == SINEW_GRAPH_ADD) {
        mix_units(graph, &work, live_count, 1, SINEW_GRAPH_ADD);
    } else {
        mix_units(graph, &work, live_count, 1 / snw_blend_divisor(total, present), SINEW_GRAPH_BLEND);
    }
}

void SNW_KERNEL(snw_mix)(const sinew_graph *graph, snw_weights weights, void *scratch, sinew_pose *out) {
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const uint32_t index = graph->order[i];
        if (weights.nodes[index].influence > 0 && graph->nodes[index].child_count) {
            mix_node(graph, &graph->nodes[index], weights, scratch);
        }
    }
    if (out->constants != graph->constants) {
        sinew_pose_reset(out);
        out->constants = graph->constants;
        out->moving = graph->moving;
    }
    const snw_mix_input root = input_of(graph, graph->root, 1, weights, scratch);
    const job work = {.inputs = &root, .rest = graph->rig->rest, .values = snw_pose_values(out)};
    mix_units(graph, &work, 1, 1, SINEW_GRAPH_ADD);
}
