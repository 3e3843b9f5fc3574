/* A clip node samples a range of its clip, and takes the root motion out of the result. */
#include "runtime/graph/clock.h"
#include "runtime/graph/node_kind.h"

#include <math.h>

static sinew_status copy_events(sinew_graph *graph, const sinew_graph_node *desc, const char *key,
                                const sinew_event **events, uint32_t count, sinew_error *error) {
    const double duration =
        desc->range[1] > 0 ? (double)desc->range[1] - desc->range[0] : desc->clip->duration;
    for (uint32_t i = 0; i < count; i++) {
        const float seconds = *events ? (*events)[i].seconds : NAN;
        if (!(seconds >= 0 && seconds <= duration + FLT_EPSILON * desc->range[1])) {
            return SNW_NODE_FAULT(error, desc, key,
                                  "event %u at %.9g s is outside the clip, which runs from 0 to %.9g s", i,
                                  seconds, duration);
        }
    }
    *events = snw_events_copy(&graph->arena, *events, count);
    return snw_arena_status(&graph->arena, error);
}

static sinew_status compile(sinew_graph *graph, snw_node *node, sinew_graph_node *desc, sinew_error *error) {
    (void)node;
    if (!desc->clip) {
        return SNW_NODE_FAULT(error, desc, "animation", "a clip node needs a clip");
    }
    const float *range = desc->range;
    if ((range[0] != 0 || range[1] != 0) &&
        !(range[0] >= 0 && range[0] < range[1] && range[1] <= desc->clip->duration * (1 + 1e-6))) {
        return SNW_NODE_FAULT(error, desc, "range",
                              "its range, %g to %g s, is no span of the clip, which runs from 0 to %.9g s",
                              range[0], range[1], desc->clip->duration);
    }
    desc->file = desc->file ? snw_arena_string(&graph->arena, desc->file) : NULL;
    SNW_TRY(copy_events(graph, desc, "events", &desc->events, desc->event_count, error));
    return copy_events(graph, desc, "markers", &desc->markers, desc->marker_count, error);
}

static const snw_motion_source *source_of(const snw_instance *instance, const snw_node *node) {
    return snw_source_of(instance, &instance->graph->leaves[node->leaf]);
}

static float cover(const snw_weigher *weigher, const snw_node *node) {
    const snw_motion_source *source = source_of(weigher->instance, node);
    return (weigher->weighing == SNW_FOR_POSE ? source->coverage != NULL : source->root_curve != NULL) ? 1
                                                                                                       : 0;
}

/* The root motion's node may lie in lanes that the clip holds constant. So while the node is written over,
 * the pose's `constants` is another number, which stands for all the other lanes. */
static void sample_in_place(const snw_batch *batch, const snw_leaf_node *leaf,
                            const snw_motion_source *source, const sinew_clip_time *times,
                            const double *seconds, sinew_pose *const *poses) {
    const sinew_graph *graph = batch->graph;
    const uint64_t hash = source->clip->constants.hash;
    const snw_root_curve curve = *source->root_curve; /* No store to a pose can change a copy. */
    const uint64_t altered =
        hash ^ (4 * (uint64_t)curve.translation + (curve.turns ? 2U : 4U)) * 0x9E3779B97F4A7C15U;
    bool is_new = false;
    for (size_t i = 0; i < batch->count; i++) {
        is_new |= poses[i]->constants != altered;
        poses[i]->constants = poses[i]->constants == altered ? hash : poses[i]->constants;
    }
    source->clip->sample(times, poses, batch->count, batch->idle, false);
    const size_t sample =
        graph->layout.root_samples + (size_t)(leaf - graph->leaves) * sizeof(snw_root_sample);
    for (size_t i = 0, count = batch->count; i < count; i++) {
        const snw_root_sample *last = (const snw_root_sample *)(batch->instances[i]->memory + sample);
        snw_root_remove(&curve, last, seconds[i], snw_pose_values(poses[i]));
        poses[i]->constants = altered;
        if (is_new) {
            snw_root_add_rows(source->root_curve, &poses[i]->moving);
        }
    }
}

static void run_sample(const snw_operation *operation, const snw_batch *batch) {
    const sinew_graph *graph = batch->graph;
    const snw_leaf_node *leaf = operation->leaf;
    const snw_motion_source *source = operation->source;
    sinew_clip_time times[SNW_BATCH];
    double seconds[SNW_BATCH];
    sinew_pose *poses[SNW_BATCH];
    const size_t clock = graph->layout.clocks + leaf->clock * sizeof(snw_clock);
    const bool is_in_group = graph->clocks[leaf->clock].group != SINEW_NONE;
    for (size_t i = 0; i < batch->count; i++) {
        const double phase = ((const snw_clock *)(batch->instances[i]->memory + clock))->phase;
        seconds[i] = is_in_group ? snw_leaf_time_at(graph, leaf, phase).seconds : phase;
        times[i] = (sinew_clip_time){source->clip, source->start + seconds[i]};
        poses[i] = snw_pose_at(batch, i, operation->output);
    }
    if (source->root_curve && source->root_curve->moves) {
        sample_in_place(batch, leaf, source, times, seconds, poses);
    } else if (source->clip) {
        source->clip->sample(times, poses, batch->count, batch->idle, false);
    }
    for (size_t i = 0; source->pose && i < batch->count; i++) {
        sinew_pose_copy(poses[i], source->pose, NULL);
    }
}

static snw_value finish(snw_emitter *emitter, snw_emit_frame *frame) {
    const snw_node *node = &emitter->batch->graph->nodes[frame->node];
    snw_operation *operation = snw_emit(emitter, run_sample, frame->node, frame->output);
    operation->is_movable = true;
    operation->leaf = &emitter->batch->graph->leaves[node->leaf];
    operation->source = source_of(emitter->instance, node);
    return (snw_value){frame->output, !node->mask, operation->source->coverage};
}

const snw_combiner snw_leaf_combiner = {.cover = cover, .finish = finish, .has_fixed_coverage = true};

const snw_node_kind snw_clip_kind = {.name = "clip", .combiner = &snw_leaf_combiner, .compile = compile};
