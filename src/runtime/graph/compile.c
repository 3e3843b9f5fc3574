/* Compiles a description into a graph. */
#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/graph/mix.h"

/* Nodes that play the same clip of another rig share one bound copy. */
static sinew_status bind_clips(sinew_graph *graph, const sinew_graph_desc *desc, snw_arena *temporary,
                               sinew_error *error) {
    snw_map first_of = {0};
    for (uint32_t i = 0; i < graph->clip_count; i++) {
        snw_graph_clip *clip = &graph->clips[i];
        clip->first = snw_map_add(&first_of, temporary, &desc->nodes[clip->node].clip, sizeof(void *), i);
        SNW_TRY(snw_arena_status(temporary, error));
        if (clip->clip->rig == graph->rig) {
            snw_object_keep(graph, clip->clip);
            continue;
        }
        if (clip->first == i) {
            const sinew_status status =
                sinew_clip_retarget(clip->clip, graph->rig, desc->retarget, &clip->owned, error);
            if (status == SINEW_ERROR_INVALID) {
                snw_graph_blame(error, desc->nodes[clip->node].name,
                                desc->nodes[clip->node].file ? "file" : "animation");
            }
            SNW_TRY(status);
            snw_object_keep(graph, clip->owned);
            snw_object_release(clip->owned);
            SNW_TRY(snw_arena_status(&graph->arena, error));
        }
        clip->clip = graph->clips[clip->first].owned;
        ((sinew_graph_node *)graph->desc.nodes)[clip->node].clip = clip->clip;
    }
    return SINEW_OK;
}

static sinew_status plan_root_motion(sinew_graph *graph, sinew_error *error) {
    for (uint32_t i = 0; graph->desc.root_motion && i < graph->clip_count; i++) {
        snw_graph_clip *clip = &graph->clips[i];
        clip->root_path = clip->first < i
                              ? graph->clips[clip->first].root_path
                              : snw_root_path_plan(clip->clip, *graph->desc.root_motion, &graph->arena);
    }
    return snw_arena_status(&graph->arena, error);
}

static const float *make_reference(sinew_graph *graph, const sinew_graph_node *node) {
    const sinew_rig *rig = graph->rig;
    if (node->reference == SINEW_REFERENCE_REST) {
        return rig->rest;
    }
    float *memory = snw_arena_floats(&graph->arena, snw_pose_bytes(rig) / sizeof(float));
    if (!memory) {
        return NULL;
    }
    sinew_pose *pose = snw_pose_init(rig, memory);
    if (node->reference == SINEW_REFERENCE_FIRST_FRAME) {
        sinew_clip_sample(node->clip, 0, pose, NULL);
    } else {
        snw_rig_write_identity(rig, snw_pose_values(pose));
    }
    return snw_pose_values(pose);
}

/* `bytes` is for one character of a batch. */
static sinew_status check_scratch(uint64_t bytes, sinew_error *error) {
    return bytes > INT32_MAX / SNW_ROW ? SNW_FAIL(error, SINEW_ERROR_LIMIT,
                                                  "the graph has too many nodes for a rig of this size: it "
                                                  "would need over 2 GB of scratch memory")
                                       : SINEW_OK;
}

/* `is_seen` is false for every node. */
static bool is_flat(const sinew_graph *graph, bool *is_seen) {
    const snw_graph_node *root = &graph->nodes[graph->root];
    bool flat = root->units && !root->mask && root->even_rotations + root->even_floats == graph->unit_count;
    for (const snw_edge *edge = root->children; flat && edge < root->children + root->child_count; edge++) {
        flat = graph->nodes[edge->node].clip != SINEW_NONE && !is_seen[edge->node];
        is_seen[edge->node] = true;
    }
    return flat;
}

static sinew_status plan_mixing(sinew_graph *graph, snw_arena *temporary, sinew_error *error) {
    bool *is_altered = SNW_NEW(temporary, bool, graph->node_count);
    bool *is_seen = SNW_NEW(temporary, bool, graph->node_count);
    if (!is_altered || !is_seen) {
        return snw_arena_failure(temporary, error);
    }
    graph->is_flat = is_flat(graph, is_seen);
    uint64_t bytes = 0;
    uint64_t most_children = 1;
    for (uint32_t i = graph->node_count; i-- > 0;) {
        const uint32_t index = graph->order[i];
        snw_graph_node *node = &graph->nodes[index];
        node->reference = make_reference(graph, &graph->desc.nodes[index]);
        node->scratch = (size_t)bytes;
        bytes += snw_pose_bytes(graph->rig);
        bytes += node->coverage ? 0 : snw_round_up(snw_root_lane(graph) * sizeof(float), SNW_CACHE_LINE);
        most_children = node->child_count > most_children ? node->child_count : most_children;
        is_altered[index] |= node->mask || node->type == SINEW_GRAPH_ADD;
        for (uint32_t k = 0; k < node->child_count; k++) {
            is_altered[node->children[k].node] |= is_altered[index];
        }
        if (node->clip != SINEW_NONE) {
            graph->clips[node->clip].is_plain = !is_altered[index];
        }
    }
    graph->inputs = (size_t)bytes;
    bytes += snw_round_up((size_t)most_children * sizeof(snw_mix_input), SNW_CACHE_LINE);
    graph->scratch_bytes = (size_t)bytes;
    SNW_TRY(check_scratch(bytes, error));
    return snw_arena_status(&graph->arena, error);
}

static sinew_channel channel_at(const sinew_rig *rig, size_t number) {
    const size_t of_nodes = 4 * (size_t)rig->node_count;
    return number < of_nodes
               ? snw_rig_channel(rig, (sinew_path)(number % 4), (uint32_t)(number / 4), 0)
               : snw_rig_channel(rig, SINEW_PATH_PROPERTY, SINEW_NONE, (uint32_t)(number - of_nodes));
}

static sinew_status list_channels(sinew_graph *graph, snw_arena *temporary, sinew_error *error) {
    const size_t of_nodes = 4 * (size_t)graph->rig->node_count;
    bool *is_driven = SNW_NEW(temporary, bool, of_nodes + graph->rig->property_count);
    if (!is_driven) {
        return snw_arena_failure(temporary, error);
    }
    for (uint32_t i = 0; i < graph->clip_count; i++) {
        const sinew_clip *clip = graph->clips[i].clip;
        const unsigned char *cursor = clip->targets;
        for (uint32_t k = 0; graph->clips[i].first == i && k < clip->track_count; k++) {
            const sinew_track target = snw_clip_next_target(clip, &cursor), *track = &target;
            const size_t path = track->path == SINEW_PATH_ONE_WEIGHT ? SINEW_PATH_WEIGHTS : track->path;
            bool *mark = &is_driven[path == SINEW_PATH_PROPERTY ? of_nodes + track->index
                                                                : 4 * (size_t)track->node + path];
            graph->channel_count += !*mark;
            *mark = true;
        }
    }
    graph->channels = SNW_NEW(&graph->arena, sinew_channel, graph->channel_count);
    for (size_t number = 0, listed = 0; graph->channels && listed < graph->channel_count; number++) {
        if (is_driven[number]) {
            graph->channels[listed++] = channel_at(graph->rig, number);
        }
    }
    return snw_arena_status(&graph->arena, error);
}

static sinew_status compile(sinew_graph *graph, const sinew_graph_desc *desc, snw_arena *temporary,
                            sinew_error *error) {
    SNW_TRY(snw_graph_copy(graph, desc, error));
    SNW_TRY(snw_graph_link(graph, temporary, error));
    SNW_TRY(bind_clips(graph, desc, temporary, error));
    SNW_TRY(plan_root_motion(graph, error));
    SNW_TRY(snw_graph_plan_lanes(graph, temporary, error));
    SNW_TRY(snw_graph_plan_events(graph, temporary, error));
    SNW_TRY(plan_mixing(graph, temporary, error));
    return list_channels(graph, temporary, error);
}

sinew_status sinew_graph_create(const sinew_rig *rig, const sinew_graph_desc *desc, sinew_graph **out,
                                sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    if (!rig || !desc || (desc->node_count && !desc->nodes)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "the rig, the graph's description or its nodes are NULL");
    }
    if (!desc->node_count) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the graph has no nodes");
    }
    /* Compiling takes time and memory for each pair of a graph's node and a rig's, so this comes first. */
    SNW_TRY(check_scratch((uint64_t)desc->node_count * snw_pose_bytes(rig), error));
    sinew_graph *graph = snw_object_create_from(rig, sizeof *graph);
    if (!graph) {
        return SNW_OUT_OF_MEMORY(error);
    }
    graph->rig = rig;
    snw_arena temporary = snw_arena_make(&rig->arena.allocator);
    const sinew_status status = compile(graph, desc, &temporary, error);
    snw_arena_free(&temporary);
    if (status == SINEW_OK) {
        *out = graph;
    } else {
        sinew_graph_destroy(graph);
    }
    return status;
}
