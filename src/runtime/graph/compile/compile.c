/* Compiles a description into a graph. */
#include "runtime/base/object.h"
#include "runtime/graph/compile/compiler.h"

#include <string.h>

static sinew_status check_size(uint64_t bytes, sinew_error *error) {
    return bytes > INT32_MAX
               ? SNW_FAIL(
                     error, SINEW_ERROR_LIMIT,
                     "the graph has too many nodes for a rig of this size: it would need over 2 GB of memory")
               : SINEW_OK;
}

/* A node with one child leaves its result where the child's was. One with more keeps its inputs above that.
 */
static sinew_status size_stack(snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    uint32_t *depths = SNW_NEW(&compiler->temporary, uint32_t, graph->node_count);
    uint32_t *positions = SNW_NEW(&compiler->temporary, uint32_t, graph->node_count);
    if (!depths || !positions) {
        return snw_arena_failure(&compiler->temporary, compiler->error);
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const uint32_t index = graph->order[i];
        const snw_node *node = &graph->nodes[index];
        for (uint32_t k = 0; k < node->child_count; k++) {
            const uint32_t child = graph->edges[node->first_edge + k].child;
            const uint32_t most = node->kind->combiner->most_inputs;
            const uint32_t needed = positions[child] + (node->child_count == 1 ? 0 : k < most ? k + 1 : most);
            positions[index] = needed > positions[index] ? needed : positions[index];
            depths[index] = depths[child] + 1 > depths[index] ? depths[child] + 1 : depths[index];
        }
    }
    graph->depth = depths[graph->root] + 1;
    graph->stack_size =
        graph->shared_count + 1 + positions[graph->root] + (graph->has_model_space ? SNW_SPARE_POSITIONS : 0);
    return check_size(snw_emitter_bytes(graph), compiler->error);
}

static sinew_channel channel_at(const sinew_rig *rig, size_t number) {
    const size_t of_nodes = 4 * (size_t)rig->node_count;
    return number < of_nodes
               ? snw_rig_channel(rig, (sinew_path)(number % 4), (uint32_t)(number / 4), 0)
               : snw_rig_channel(rig, SINEW_PATH_PROPERTY, SINEW_NONE, (uint32_t)(number - of_nodes));
}

static sinew_status list_channels(snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    const size_t of_nodes = 4 * (size_t)graph->rig->node_count;
    const size_t count = of_nodes + graph->rig->property_count;
    bool *is_driven = SNW_NEW(&compiler->temporary, bool, count);
    if (!is_driven) {
        return snw_arena_failure(&compiler->temporary, compiler->error);
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const sinew_clip *clip = compiler->first_users[i] == i ? compiler->descs[i].clip : NULL;
        const unsigned char *cursor = clip ? clip->targets : NULL;
        for (uint32_t k = 0; clip && k < clip->track_count; k++) {
            const sinew_track track = snw_clip_next_target(clip, &cursor);
            const size_t path = track.path == SINEW_PATH_ONE_WEIGHT ? SINEW_PATH_WEIGHTS : track.path;
            is_driven[path == SINEW_PATH_PROPERTY ? of_nodes + track.index : 4 * (size_t)track.node + path] =
                true;
        }
    }
    for (const sinew_graph_node *node = compiler->descs; node < compiler->descs + graph->node_count; node++) {
        for (size_t k = 0; k < 2 * (size_t)node->joint_count; k++) {
            is_driven[4 * (size_t)node->joints[k / 2] + k % 2] = true;
        }
    }
    for (size_t number = 0; number < count; number++) {
        is_driven[number] |=
            graph->slot_count && channel_at(graph->rig, number).width; /* A slot may drive anything. */
        graph->channel_count += is_driven[number];
    }
    graph->channels = SNW_NEW(&graph->arena, sinew_channel, graph->channel_count);
    for (size_t number = 0, listed = 0; graph->channels && number < count; number++) {
        if (is_driven[number]) {
            graph->channels[listed++] = channel_at(graph->rig, number);
        }
    }
    return snw_arena_status(&graph->arena, compiler->error);
}

static sinew_status lay_out_instances(snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    SNW_TRY(check_size(256 * (uint64_t)graph->node_count + 16 * (uint64_t)graph->edge_count +
                           compiler->kind_state_size,
                       compiler->error));
    snw_instance_lay_out(graph, compiler->kind_state_size);
    snw_instance first = {.graph = graph,
                          .slots =
                              SNW_NEW(&compiler->temporary, const snw_motion_source *, graph->slot_count),
                          .memory = SNW_NEW(&compiler->temporary, unsigned char, graph->layout.size)};
    if (!first.slots || !first.memory) {
        return snw_arena_failure(&compiler->temporary, compiler->error);
    }
    snw_instance_start(&first);
    graph->first_state = SNW_COPY(&graph->arena, unsigned char, first.memory, graph->layout.state_size);
    graph->fingerprint = snw_graph_fingerprint(graph, first.memory);
    return snw_arena_status(&graph->arena, compiler->error);
}

sinew_status sinew_graph_create(const sinew_rig *rig, const sinew_graph_desc *desc, sinew_graph **out,
                                sinew_error *error) {
    static sinew_status (*const steps[])(snw_compiler *) = {
        snw_compile_nodes,    snw_compile_edges, snw_compile_clocks, snw_compile_markers,
        snw_compile_units,    size_stack,        snw_compile_masks,  snw_compile_sources,
        snw_compile_coverage, list_channels,     lay_out_instances};
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(rig, error);
    SNW_REQUIRE(desc, error);
    SNW_REQUIRE_ARRAY(desc->nodes, desc->node_count, error);
    SNW_REQUIRE_ARRAY(desc->parameters, desc->parameter_count, error);
    if (!desc->node_count) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the graph has no nodes");
    }
    /* Compiling takes time and memory for each pair of a graph's node and a rig's, so this comes first. */
    SNW_TRY(check_size((uint64_t)SNW_BATCH * desc->node_count * snw_pose_bytes(rig), error));
    snw_compiler compiler = {.graph = snw_object_create_from(rig, sizeof(sinew_graph)),
                             .given = desc,
                             .temporary = snw_arena_make(&rig->arena.allocator),
                             .error = error};
    if (!compiler.graph) {
        return SNW_OUT_OF_MEMORY(error);
    }
    compiler.graph->rig = rig;
    sinew_status status = SINEW_OK;
    for (size_t i = 0; status == SINEW_OK && i < SNW_COUNT_OF(steps); i++) {
        status = steps[i](&compiler);
    }
    snw_arena_free(&compiler.temporary);
    *out = snw_object_finish(compiler.graph, status);
    return status;
}
