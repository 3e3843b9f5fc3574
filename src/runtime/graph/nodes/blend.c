/* A blend is the weighted mean of its children. Its coverage is their total over a divisor, so that weights
 * need not sum to 1. A crossfade is the same mean with no divisor. */
#include "runtime/graph/node_kind.h"

/* Weights that sum to this or more cover fully. */
#define LIGHTEST_TOTAL 0.1F

/* The sums that the divisor comes from. */
typedef struct tally {
    float total;
    float present; /* Of presence * min(1, weight / LIGHTEST_TOTAL). */
} tally;

static tally add_to_tally(tally sum, float weight, float presence) {
    return (tally){sum.total + presence * weight,
                   sum.present + presence * snw_lesser(1, weight * (1 / LIGHTEST_TOTAL))};
}

/* The total weight, kept between 0.1 and 1. It is first divided by how much of the children is present, so
 * that a fade from nothing scales the coverage and is not normalised away. With nothing fading, that changes
 * no result. */
static float divisor_of(tally sum) {
    const float divisor = sum.total / snw_lesser(sum.present > FLT_MIN ? sum.present : FLT_MIN, 1);
    return divisor > LIGHTEST_TOTAL ? snw_lesser(divisor, 1) : LIGHTEST_TOTAL;
}

/* A child counts only as far as its masks reach in `lane`. With SIZE_MAX, they are set aside. */
static float divisor_at(const snw_instance *instance, snw_edge_range edges, size_t lane) {
    const sinew_graph *graph = instance->graph;
    tally sum = {0};
    for (size_t edge = edges.first; edge < edges.end; edge++) {
        const uint32_t child = graph->edges[edge].child;
        const float presence = snw_nodes(instance)[child].presence;
        if (presence > 0) {
            const float reach = lane == SIZE_MAX ? 1 : snw_lane_or_one(graph->nodes[child].mask_reach, lane);
            sum = add_to_tally(sum, snw_edge_weights(instance)[edge] * reach, presence);
        }
    }
    return divisor_of(sum);
}

static float total_pull(const snw_weigher *weigher) {
    float total = 0;
    for (size_t edge = weigher->edges.first; edge < weigher->edges.end; edge++) {
        total += weigher->weights.pull[edge];
    }
    return total;
}

static float cover_blend(const snw_weigher *weigher, const snw_node *node) {
    (void)node;
    const float total = total_pull(weigher);
    const size_t lane = weigher->weighing == SNW_FOR_POSE ? SIZE_MAX : snw_root_lane(weigher->graph);
    return total >= 1 ? 1 : snw_lesser(1, total / divisor_at(weigher->instance, weigher->edges, lane));
}

static float cover_crossfade(const snw_weigher *weigher, const snw_node *node) {
    (void)node;
    return snw_lesser(1, total_pull(weigher));
}

static void share(const snw_weigher *weigher, const snw_node *node, float influence) {
    (void)node;
    const float total = total_pull(weigher);
    for (size_t edge = weigher->edges.first; total > 0 && edge < weigher->edges.end; edge++) {
        snw_pass_on(weigher, edge, influence * (weigher->weights.pull[edge] / total));
    }
}

static snw_operation *emit_mean(snw_emitter *emitter, const snw_emit_frame *frame) {
    snw_operation *operation = snw_emit_mix(emitter, frame, SNW_MIX_MEAN);
    operation->mix.resumes = frame->has_folded;
    operation->mix.mask = emitter->batch->graph->nodes[frame->node].mask;
    return operation;
}

static void fold(snw_emitter *emitter, snw_emit_frame *frame) {
    if (frame->input_count == SNW_MIX_INPUTS) {
        emit_mean(emitter, frame)->mix.is_partial = true;
        frame->has_folded = true;
        frame->input_count = 0;
    }
}

static bool is_even(const snw_node *node, const snw_emit_frame *frame) {
    bool even = !frame->has_folded && !node->mask;
    for (uint32_t k = 0; k < frame->input_count; k++) {
        even &= frame->inputs[k].value.is_uniform &&
                frame->inputs[k].value.coverage == frame->inputs[0].value.coverage;
    }
    return even;
}

static snw_value finish_mean(snw_emitter *emitter, snw_emit_frame *frame,
                             float (*factor)(const snw_instance *, const snw_node *)) {
    if (snw_passes_through(emitter, frame)) {
        return frame->inputs[0].value;
    }
    if (is_even(&emitter->batch->graph->nodes[frame->node], frame)) {
        snw_emit_mix(emitter, frame, SNW_MIX_EVEN);
        return (snw_value){frame->output, true, frame->inputs[0].value.coverage};
    }
    emit_mean(emitter, frame)->factor = factor;
    return (snw_value){.position = frame->output};
}

static snw_value finish_crossfade(snw_emitter *emitter, snw_emit_frame *frame) {
    return finish_mean(emitter, frame, NULL);
}

/* Masks make the divisor differ by lane. This takes the total at the output to the coverage. */
static void run_divide(const snw_operation *operation, const snw_batch *batch) {
    const sinew_graph *graph = batch->graph;
    const snw_node *node = &graph->nodes[operation->node];
    for (size_t i = 0; i < batch->count; i++) {
        float *coverage = snw_coverage_at(batch, i, operation->output);
        const float *mask = node->mask ? node->mask : graph->all_lanes;
        for (size_t row = 0; row < snw_root_lane(graph); row += SNW_ROW) {
            float totals[SNW_ROW] = {0};
            float presents[SNW_ROW] = {0};
            for (size_t edge = node->first_edge, end = edge + node->child_count; edge < end; edge++) {
                const uint32_t child = graph->edges[edge].child;
                const float presence = snw_nodes(batch->instances[i])[child].presence;
                const float weight = snw_edge_weights(batch->instances[i])[edge];
                const float *reach =
                    graph->nodes[child].mask_reach ? graph->nodes[child].mask_reach : graph->all_lanes;
                for (size_t lane = 0; presence > 0 && lane < SNW_ROW; lane++) {
                    const tally sum = add_to_tally((tally){totals[lane], presents[lane]},
                                                   weight * reach[row + lane], presence);
                    totals[lane] = sum.total;
                    presents[lane] = sum.present;
                }
            }
            for (size_t lane = 0; lane < SNW_ROW; lane++) {
                coverage[row + lane] =
                    mask[row + lane] *
                    snw_lesser(1, coverage[row + lane] / divisor_of((tally){totals[lane], presents[lane]}));
            }
        }
    }
}

static float inverse_divisor(const snw_instance *instance, const snw_node *node) {
    return 1 / divisor_at(instance, (snw_edge_range){node->first_edge, node->first_edge + node->child_count},
                          SIZE_MAX);
}

static snw_value finish_blend(snw_emitter *emitter, snw_emit_frame *frame) {
    if (!emitter->batch->graph->nodes[frame->node].has_masks_below) {
        return finish_mean(emitter, frame, inverse_divisor);
    }
    emit_mean(emitter, frame)->mix.keeps_total = true;
    snw_emit(emitter, run_divide, frame->node, frame->output);
    return (snw_value){.position = frame->output};
}

const snw_combiner snw_blend_combiner = {.cover = cover_blend,
                                         .share = share,
                                         .fold = fold,
                                         .finish = finish_blend,
                                         .most_inputs = SNW_MIX_INPUTS};
const snw_combiner snw_crossfade_combiner = {.cover = cover_crossfade,
                                             .share = share,
                                             .fold = fold,
                                             .finish = finish_crossfade,
                                             .most_inputs = SNW_MIX_INPUTS};

const snw_node_kind snw_blend_kind = {.name = "blend", .combiner = &snw_blend_combiner, .may_sync = true};
