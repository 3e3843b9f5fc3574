/* Makes what a leaf plays: the lanes that it covers, its root curve, and its events in the order that they
 * fire. */
#include "runtime/base/sort.h"
#include "runtime/clip/track.h"
#include "runtime/graph/compile/compiler.h"

/* Each node lists its clip's events anew, so a small file could ask for billions. */
#define MOST_EVENTS (1U << 24)

static sinew_status fit_root_curve(const sinew_graph *graph, snw_motion_source *source, snw_arena *arena,
                                   sinew_error *error) {
    const sinew_root_motion *motion = graph->desc.root_motion;
    snw_arena temporary = snw_arena_make(&arena->allocator);
    sinew_clip_desc tracks;
    snw_chain chain;
    sinew_status status = snw_clip_unpack(source->clip, &temporary, &tracks, error);
    if (status == SINEW_OK) {
        status = snw_chain_build(&chain, graph->rig, &tracks, motion->node, &temporary)
                     ? snw_root_curve_fit(&chain, motion->axes, source->start, source->duration, arena,
                                          &temporary, &source->root_curve, error)
                     : SNW_OUT_OF_MEMORY(error);
    }
    snw_arena_free(&temporary);
    return status;
}

static void cover_target(const sinew_graph *graph, sinew_track target, float *lanes) {
    const snw_location location = snw_track_location(graph->rig, &target);
    for (size_t c = 0; c < location.width; c++) {
        const size_t lane = snw_lane_of(graph, location, c);
        if (lane != SIZE_MAX) {
            lanes[lane] = 1;
        }
    }
}

/* The part that does not depend on the node: the root curve, and the coverage with masks aside. */
static sinew_status study_clip(const sinew_graph *graph, snw_motion_source *source, snw_arena *arena,
                               sinew_error *error) {
    SNW_TRY(graph->desc.root_motion ? fit_root_curve(graph, source, arena, error) : SINEW_OK);
    float *lanes = snw_arena_floats(arena, snw_lane_count(graph));
    if (!lanes) {
        return snw_arena_failure(arena, error);
    }
    const unsigned char *cursor = source->clip->targets;
    for (uint32_t i = 0; i < source->clip->track_count; i++) {
        cover_target(graph, snw_clip_next_target(source->clip, &cursor), lanes);
    }
    for (sinew_path path = SINEW_PATH_TRANSLATION; source->root_curve && path <= SINEW_PATH_ROTATION;
         path++) {
        if (source->root_curve->is_carried) {
            cover_target(graph, (sinew_track){.path = path, .node = graph->desc.root_motion->node}, lanes);
        }
    }
    source->coverage = lanes;
    return SINEW_OK;
}

static void apply_mask(const sinew_graph *graph, const snw_leaf_node *leaf, snw_motion_source *source,
                       snw_arena *arena) {
    const float *mask = graph->nodes[leaf->node].mask;
    float *lanes = mask ? snw_arena_floats(arena, snw_lane_count(graph)) : NULL;
    for (size_t lane = 0; lanes && lane < snw_lane_count(graph); lane++) {
        lanes[lane] = source->coverage[lane] * mask[lane];
    }
    source->coverage = lanes ? lanes : source->coverage;
}

static size_t listed_event_count(const sinew_graph *graph, const snw_leaf_node *leaf,
                                 const sinew_clip *clip) {
    return (size_t)sinew_clip_event_count(clip) + graph->desc.nodes[leaf->node].event_count +
           leaf->marker_count;
}

/* The clip's own, then the node's, then its markers. One outside the range gets a negative key. */
static snw_event_key event_at(const sinew_graph *graph, const snw_leaf_node *leaf,
                              const snw_motion_source *source, uint32_t i) {
    const sinew_graph_node *desc = &graph->desc.nodes[leaf->node];
    if (i < source->clip->event_count) {
        const sinew_event *event = &source->clip->events[i];
        const double seconds = event->seconds - source->start;
        return (snw_event_key){seconds <= source->duration ? (float)seconds : -1, event};
    }
    i -= source->clip->event_count;
    const sinew_event *event =
        i < desc->event_count ? &desc->events[i] : &leaf->markers[i - desc->event_count];
    return (snw_event_key){fminf(event->seconds, (float)source->duration), event};
}

static bool list_events(const sinew_graph *graph, const snw_leaf_node *leaf, snw_motion_source *source,
                        snw_arena *arena, snw_arena *temporary) {
    const size_t count = listed_event_count(graph, leaf, source->clip);
    uint64_t *order = SNW_NEW(temporary, uint64_t, count);
    for (uint32_t i = 0; order && i < count; i++) {
        const snw_event_key listed = event_at(graph, leaf, source, i);
        const uint32_t target = sinew_rig_find_target(graph->rig, listed.event->target);
        const bool is_hidden =
            leaf->visible && target != SINEW_NONE && !(leaf->visible[target / 64] >> target % 64 & 1);
        if (listed.key >= 0 && !is_hidden) {
            order[source->event_count++] = snw_sort_key(snw_time_rank(listed.key), i);
        }
    }
    for (int reverse = 0; order && reverse < 2; reverse++) {
        snw_event_key *keys = SNW_NEW(arena, snw_event_key, source->event_count);
        snw_sort(order, source->event_count);
        for (uint32_t i = 0; keys && i < source->event_count; i++) {
            keys[i] = event_at(graph, leaf, source, (uint32_t)order[i]);
            keys[i].key = reverse ? -keys[i].key : keys[i].key;
            order[i] ^= snw_sort_key(UINT32_MAX, 0); /* Times fall next time, and ties keep their order. */
        }
        source->events[reverse] = keys;
    }
    return source->events[1] != NULL;
}

sinew_status snw_slot_source_build(const sinew_graph *graph, const snw_leaf_node *leaf,
                                   const sinew_clip *clip, sinew_pose *pose, snw_arena *arena,
                                   snw_motion_source *out, sinew_error *error) {
    *out = (snw_motion_source){.clip = clip, .pose = pose, .duration = sinew_clip_duration(clip)};
    if (clip) {
        SNW_TRY(study_clip(graph, out, arena, error));
        list_events(graph, leaf, out, arena, arena);
    } else { /* A copy, as a signature tells slots apart by this address. */
        out->coverage = SNW_COPY(arena, float, graph->all_lanes, snw_lane_count(graph));
    }
    SNW_TRY(snw_arena_status(arena, error));
    apply_mask(graph, leaf, out, arena);
    return snw_arena_status(arena, error);
}

sinew_status snw_compile_sources(snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    uint64_t total = 0;
    for (const snw_leaf_node *leaf = graph->leaves; leaf < graph->leaves + graph->leaf_count; leaf++) {
        total += listed_event_count(graph, leaf, leaf->source.clip);
    }
    if (total > MOST_EVENTS) {
        return SNW_FAIL(compiler->error, SINEW_ERROR_LIMIT,
                        "the graph's clip nodes have more than %u events between them", MOST_EVENTS);
    }
    /* Clips that cover the same lanes get the same array, which lets them mix evenly. */
    snw_map coverages = {0};
    for (uint32_t i = 0; i < graph->node_count; i++) {
        if (!compiler->descs[i].clip) {
            continue;
        }
        snw_motion_source *source = &graph->leaves[graph->nodes[i].leaf].source;
        uint32_t alike = compiler->first_users[i];
        if (alike == i) {
            SNW_TRY(study_clip(graph, source, &graph->arena, compiler->error));
            alike = snw_map_add(&coverages, &compiler->temporary, source->coverage,
                                snw_root_lane(graph) * sizeof(float), i);
            SNW_TRY(snw_arena_status(&compiler->temporary, compiler->error));
        }
        source->root_curve = graph->leaves[graph->nodes[compiler->first_users[i]].leaf].source.root_curve;
        source->coverage = graph->leaves[graph->nodes[alike].leaf].source.coverage;
    }
    for (snw_leaf_node *leaf = graph->leaves; leaf < graph->leaves + graph->leaf_count; leaf++) {
        if (leaf->source.clip) {
            apply_mask(graph, leaf, &leaf->source, &graph->arena);
            if (!list_events(graph, leaf, &leaf->source, &graph->arena, &compiler->temporary)) {
                return SNW_OUT_OF_MEMORY(compiler->error);
            }
        }
        graph->event_leaf_count += leaf->source.event_count || leaf->slot != SINEW_NONE;
    }
    return snw_arena_status(&graph->arena, compiler->error);
}
