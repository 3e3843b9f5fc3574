/* Emits a program by going down the live edges of the graph, and runs it. */
#include "runtime/graph/node_kind.h"

#include <string.h>

static size_t whole_lines(size_t bytes) {
    return snw_round_up(bytes, SNW_CACHE_LINE);
}

static size_t bytes_before_stacks(const sinew_graph *graph) {
    return whole_lines(sizeof(snw_emitter)) + whole_lines(graph->depth * sizeof(snw_emit_frame)) +
           whole_lines(graph->shared_count * sizeof(snw_value));
}

uint64_t snw_emitter_bytes(const sinew_graph *graph) {
    return bytes_before_stacks(graph) +
           (uint64_t)SNW_BATCH * graph->stack_size * snw_stack_entry_bytes(graph);
}

snw_emitter *snw_emitter_init(const sinew_graph *graph, void *memory, size_t most) {
    snw_emitter *emitter = memory;
    emitter->signature = 0;
    emitter->frames = (snw_emit_frame *)((unsigned char *)memory + whole_lines(sizeof *emitter));
    emitter->shared_values =
        (snw_value *)((unsigned char *)emitter->frames + whole_lines(graph->depth * sizeof(snw_emit_frame)));
    emitter->stacks = (unsigned char *)memory + bytes_before_stacks(graph);
    for (size_t position = 0; position < graph->stack_size; position++) {
        for (size_t i = 0; i < most && i < SNW_BATCH; i++) {
            snw_pose_init(graph->rig,
                          emitter->stacks + (position * SNW_BATCH + i) * snw_stack_entry_bytes(graph));
        }
    }
    return emitter;
}

static void run_operations(const snw_emitter *emitter) {
    for (uint32_t i = 0; i < emitter->length; i++) {
        emitter->operations[i].run(&emitter->operations[i], emitter->batch);
    }
}

snw_operation *snw_emit(snw_emitter *emitter, snw_operation_run *run, uint32_t node, uint32_t output) {
    if (emitter->length == SNW_PROGRAM_LENGTH) {
        run_operations(emitter);
        emitter->length = 0;
        emitter->fits = false;
    }
    snw_operation *operation = &emitter->operations[emitter->length++];
    operation->run = run;
    operation->node = node;
    operation->output = output;
    operation->is_movable = operation->is_edit = false;
    return operation;
}

void snw_emit_edit(snw_emitter *emitter, snw_operation_run *run, uint32_t node, uint32_t output) {
    snw_emit(emitter, run, node, output)->is_edit = true;
}

static const float *uniform_weight(const snw_instance *instance, const snw_input *input) {
    const snw_weights weights = snw_weights_for(instance, SNW_FOR_POSE);
    return input->edge == SINEW_NONE ? &weights.coverage[input->node] : &weights.pull[input->edge];
}

float snw_input_weight(const snw_instance *instance, const snw_input *input) {
    if (input->node == SINEW_NONE) {
        return 1;
    }
    if (input->value.is_uniform) {
        return *uniform_weight(instance, input);
    }
    return snw_nodes(instance)[input->node].presence *
           (input->edge == SINEW_NONE ? 1 : snw_edge_weights(instance)[input->edge]);
}

/* A mix writes only the graph's units. This sees to it that the other rows of its output are at rest. */
static void prepare_output(const sinew_graph *graph, sinew_pose *pose, bool is_input) {
    if (is_input) {
        pose->constants = 0;
        return;
    }
    sinew_pose_reset(pose);
    pose->constants = graph->constants;
    pose->moving = graph->moving;
}

static void set_input(const snw_batch *batch, snw_input input, size_t k, snw_mix_job *restrict jobs) {
    const sinew_graph *graph = batch->graph;
    const bool is_rest = input.value.position == SINEW_NONE;
    const size_t stride = is_rest ? 0 : batch->entry_bytes / sizeof(float);
    const float *values =
        is_rest ? graph->rig->rest : snw_pose_values(snw_pose_at(batch, 0, input.value.position));
    const float *coverage =
        input.value.coverage ? input.value.coverage : snw_coverage_at(batch, 0, input.value.position);
    const size_t coverage_stride = input.value.coverage ? 0 : stride;
    for (size_t i = 0; i < batch->count; i++) {
        jobs[i].inputs[k] = values + i * stride;
        jobs[i].coverages[k] = coverage + i * coverage_stride;
    }
    if (input.node != SINEW_NONE && input.value.is_uniform) { /* The same place in each instance. */
        const snw_instance *first = batch->instances[0];
        const ptrdiff_t offset = (const unsigned char *)uniform_weight(first, &input) - first->memory;
        for (size_t i = 0; i < batch->count; i++) {
            jobs[i].weights[k] = *(const float *)(batch->instances[i]->memory + offset);
        }
        return;
    }
    for (size_t i = 0; i < batch->count; i++) {
        jobs[i].weights[k] = snw_input_weight(batch->instances[i], &input);
    }
}

static void run_mix(const snw_operation *operation, const snw_batch *batch) {
    const sinew_graph *graph = batch->graph;
    const size_t count = batch->count;
    snw_mix_job jobs[SNW_BATCH];
    bool is_input = operation->mix.resumes;
    for (size_t k = 0; k < operation->mix.input_count; k++) {
        is_input |=
            operation->inputs[k].value.position == operation->output && operation->output != SNW_FINAL_POSE;
        set_input(batch, operation->inputs[k], k, jobs);
    }
    for (size_t i = 0; i < count; i++) {
        sinew_pose *pose = snw_pose_at(batch, i, operation->output);
        if (pose->constants != graph->constants) {
            prepare_output(graph, pose, is_input);
        }
        jobs[i].output = snw_pose_values(pose);
    }
    for (size_t i = 0;
         (operation->mix.rule == SNW_MIX_MEAN || operation->mix.rule == SNW_MIX_OVER) && i < count; i++) {
        jobs[i].coverage = snw_coverage_at(batch, i, operation->output);
        jobs[i].heaviest = jobs[i].coverage + snw_root_lane(graph);
        jobs[i].factor =
            operation->factor ? operation->factor(batch->instances[i], &graph->nodes[operation->node]) : 1;
    }
    snw_units units = graph->units;
    units.idle = batch->idle;
    snw_mix_poses(graph->rig->simd, &units, &operation->mix, jobs, count);
}

snw_operation *snw_emit_mix(snw_emitter *emitter, const snw_emit_frame *frame, snw_mix_rule rule) {
    snw_operation *operation = snw_emit(emitter, run_mix, frame->node, frame->output);
    const sinew_graph *graph = emitter->batch->graph;
    operation->mix = (snw_mix){.rule = rule,
                               .input_count = frame->input_count,
                               .mixes_uncovered = graph->has_model_space,
                               .rest = graph->rig->rest};
    operation->factor = NULL;
    operation->is_movable = rule == SNW_MIX_EVEN || rule == SNW_MIX_ADD;
    memcpy(operation->inputs, frame->inputs, frame->input_count * sizeof *frame->inputs);
    return operation;
}

/* Whether its pose needs no filling up. The signature says this of the root, of `inertia_node` and of an IK
 * node under another. */
static bool is_whole_pose(const snw_emitter *emitter, const snw_input *input) {
    const sinew_graph *graph = emitter->batch->graph;
    const bool is_in_signature = input->edge == SINEW_NONE &&
                                 (input->node == graph->root || input->node == graph->inertia_node ||
                                  (input->node != SINEW_NONE && graph->nodes[input->node].kind->edit_pose));
    return input->value.is_uniform && (input->node == SINEW_NONE || is_in_signature) &&
           snw_input_weight(emitter->instance, input) >= 1 - SNW_UNCOVERED_ROUNDING;
}

/* Has the last operations make their pose in the final one, which saves a copy. False if they cannot. */
static bool move_to_final_pose(snw_emitter *emitter, uint32_t position) {
    snw_operation *end = emitter->operations + emitter->length;
    snw_operation *first = end;
    while (first > emitter->operations && first[-1].is_edit && first[-1].output == position) {
        first--;
    }
    if (first == emitter->operations || !first[-1].is_movable || first[-1].output != position) {
        return false;
    }
    for (first--; first < end; first++) {
        first->output = SNW_FINAL_POSE;
    }
    return true;
}

snw_value snw_emit_whole_pose(snw_emitter *emitter, snw_input input, uint32_t output) {
    const bool is_whole = is_whole_pose(emitter, &input);
    if (!is_whole || (input.value.position != output &&
                      !(output == SNW_FINAL_POSE && move_to_final_pose(emitter, input.value.position)))) {
        snw_emit_mix(emitter, &(snw_emit_frame){.output = output, .input_count = 1, .inputs = {input}},
                     SNW_MIX_ADD);
    }
    return (snw_value){output, true, emitter->batch->graph->all_lanes};
}

bool snw_passes_through(const snw_emitter *emitter, const snw_emit_frame *frame) {
    const snw_input *input = frame->inputs;
    return frame->live_count == 1 && !emitter->batch->graph->nodes[frame->node].mask &&
           (input->value.is_uniform || snw_input_weight(emitter->instance, input) == 1);
}

static void open_frame(const snw_emitter *emitter, snw_emit_frame *frame, uint32_t index, uint32_t output,
                       uint32_t top) {
    const snw_node *node = &emitter->batch->graph->nodes[index];
    const float *pulls = snw_weights_for(emitter->instance, SNW_FOR_POSE).pull + node->first_edge;
    frame->node = index;
    frame->output = node->shared == SINEW_NONE ? output : node->shared;
    frame->top = top;
    frame->next_edge = node->first_edge;
    frame->live_count = frame->input_count = 0;
    frame->has_folded = false;
    for (uint32_t k = 0; k < node->child_count; k++) {
        frame->live_count += pulls[k] > 0;
    }
    frame->children_left = frame->live_count;
}

static void add_input(snw_emitter *emitter, snw_emit_frame *frame, snw_value value) {
    const sinew_graph *graph = emitter->batch->graph;
    frame->inputs[frame->input_count++] =
        (snw_input){value, graph->edges[frame->next_edge].child, frame->next_edge};
    frame->next_edge++;
    if (--frame->children_left) {
        graph->nodes[frame->node].kind->combiner->fold(emitter, frame);
    }
}

static snw_value add_inertia(snw_emitter *emitter, const snw_emit_frame *frame, snw_value value,
                             snw_operation_run *inertia) {
    const snw_value whole =
        snw_emit_whole_pose(emitter, (snw_input){value, frame->node, SINEW_NONE}, frame->output);
    snw_emit_edit(emitter, inertia, frame->node, frame->output);
    return whole;
}

/* Depth first, with a stack of its own. A node with several parents keeps its result at a position to itself.
 */
static snw_value emit_nodes(snw_emitter *emitter, uint32_t root, snw_operation_run *inertia) {
    const sinew_graph *graph = emitter->batch->graph;
    const float *pulls = snw_weights_for(emitter->instance, SNW_FOR_POSE).pull;
    for (uint32_t i = 0; i < graph->shared_count; i++) {
        emitter->shared_values[i].position = SINEW_NONE;
    }
    snw_emit_frame *frame = emitter->frames;
    open_frame(emitter, frame, root, graph->shared_count, graph->shared_count + 1);
    for (;;) {
        const snw_node *node = &graph->nodes[frame->node];
        if (frame->children_left) {
            while (pulls[frame->next_edge] == 0) {
                frame->next_edge++;
            }
            const uint32_t child = graph->edges[frame->next_edge].child;
            const uint32_t shared = graph->nodes[child].shared;
            if (shared != SINEW_NONE && emitter->shared_values[shared].position != SINEW_NONE) {
                add_input(emitter, frame, emitter->shared_values[shared]);
                continue;
            }
            const uint32_t output = frame->live_count == 1 ? frame->output : frame->top + frame->input_count;
            open_frame(emitter, frame + 1, child, output, frame->live_count == 1 ? frame->top : output + 1);
            frame++;
            continue;
        }
        snw_value value = node->kind->combiner->finish(emitter, frame);
        if (node->shared != SINEW_NONE) {
            emitter->shared_values[node->shared] = value;
        }
        if (frame == emitter->frames) {
            return value;
        }
        const bool has_inertia = inertia && frame->node == graph->inertia_node;
        value = has_inertia ? add_inertia(emitter, frame, value, inertia) : value;
        add_input(emitter, --frame, value);
        if (has_inertia) {
            frame->inputs[0].node = SINEW_NONE; /* It has been weighed already. */
        }
    }
}

void snw_run_program(snw_emitter *emitter, snw_batch *batch, uint32_t node, snw_operation_run *inertia) {
    const sinew_graph *graph = batch->graph;
    const uint64_t signature =
        (batch->instances[0]->signature + 2 * (uint64_t)node + (inertia != NULL)) << 1 | 1;
    batch->stacks = emitter->stacks;
    batch->entry_bytes = snw_stack_entry_bytes(graph);
    emitter->batch = batch;
    if (signature != emitter->signature) {
        emitter->instance = batch->instances[0];
        emitter->length = 0;
        emitter->fits = true;
        const bool is_live = snw_marks(emitter->instance)[node] & SNW_LIVE;
        const snw_value value = is_live ? emit_nodes(emitter, node, inertia) : SNW_REST_VALUE(graph);
        snw_emit_whole_pose(emitter, (snw_input){value, node, SINEW_NONE}, SNW_FINAL_POSE);
        if (inertia && (node == graph->inertia_node ||
                        !(snw_marks(emitter->instance)[graph->inertia_node] & SNW_LIVE))) {
            snw_emit_edit(emitter, inertia, node, SNW_FINAL_POSE);
        }
        emitter->signature = emitter->fits ? signature : 0;
    }
    run_operations(emitter);
}
