/* Decides which units of a pose the graph mixes, and which node of the rig each of their lanes belongs to. */
#include "runtime/clip/track.h"
#include "runtime/graph/compile/compiler.h"

/* Exporters key every joint, most at rest but for rounding. This close, a row is left at rest and never
 * mixed. */
#define AT_REST 2e-6F

/* A block goes by the first of its four rows. */
static size_t first_row_of(const sinew_rig *rig, size_t offset) {
    const bool is_in_block = offset < rig->translations || (offset >= rig->hsl && offset < rig->booleans);
    const size_t start = offset < rig->translations ? 0 : rig->hsl;
    return (is_in_block ? offset - (offset - start) % (4 * SNW_ROW) : offset) / SNW_ROW;
}

size_t snw_lane_of(const sinew_graph *graph, snw_location location, size_t component) {
    const size_t offset = location.offset + component * location.stride;
    const size_t unit = graph->row_units[first_row_of(graph->rig, offset)];
    return unit ? (unit - 1) * SNW_ROW + offset % SNW_ROW : SIZE_MAX;
}

static void mark_target(sinew_graph *graph, sinew_track target) {
    const snw_location location = snw_track_location(graph->rig, &target);
    for (size_t c = 0; c < location.width; c++) {
        graph->row_units[first_row_of(graph->rig, location.offset + c * location.stride)] = 1;
    }
}

static bool leaves_rest(const sinew_rig *rig, size_t offset, const float *row) {
    const bool is_translation = offset >= rig->translations && offset < rig->scales;
    for (size_t lane = 0; row != rig->rest + offset && lane < SNW_ROW; lane++) {
        const float rest = rig->rest[offset + lane];
        float size = offset < rig->translations ? 1 : fabsf(rest);
        for (size_t c = 0; is_translation && c < 3; c++) {
            size = fmaxf(
                size,
                fabsf(rig->rest[offset - (offset - rig->translations) % (3 * SNW_ROW) + c * SNW_ROW + lane]));
        }
        if (!(fabsf(row[lane] - rest) <= AT_REST * size)) {
            return true;
        }
    }
    return false;
}

static void mark_rows(const snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    const sinew_rig *rig = graph->rig;
    bool adds_whole_values = false; /* Then even a value at rest changes the result. */
    /* A slot may move anything, and a change of space any rotation. */
    const uint32_t open_until = graph->slot_count        ? rig->pose_size
                                : graph->has_model_space ? rig->translations
                                                         : 0;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        adds_whole_values |= compiler->descs[i].reference == SINEW_REFERENCE_IDENTITY;
        for (size_t k = 0; k < 2 * (size_t)compiler->descs[i].joint_count; k++) {
            mark_target(graph,
                        (sinew_track){.path = (sinew_path)(k % 2), .node = compiler->descs[i].joints[k / 2]});
        }
    }
    for (uint32_t offset = 0; offset < open_until; offset += SNW_ROW) {
        graph->row_units[first_row_of(rig, offset)] = 1;
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const sinew_clip *clip = compiler->first_users[i] == i ? compiler->descs[i].clip : NULL;
        for (uint32_t offset = 0; clip && offset < rig->pose_size; offset += SNW_ROW) {
            graph->row_units[first_row_of(rig, offset)] |=
                leaves_rest(rig, offset, snw_constants_find(&clip->constants, offset));
        }
        const unsigned char *cursor = clip ? clip->targets : NULL;
        for (uint32_t k = 0; clip && adds_whole_values && k < clip->track_count; k++) {
            mark_target(graph, snw_clip_next_target(clip, &cursor));
        }
    }
    for (sinew_path path = SINEW_PATH_TRANSLATION; graph->desc.root_motion && path <= SINEW_PATH_ROTATION;
         path++) {
        mark_target(graph, (sinew_track){.path = path, .node = graph->desc.root_motion->node});
    }
}

static void number_units(sinew_graph *graph, uint32_t *offsets) {
    uint32_t count = 0;
    for (snw_unit_kind kind = 0; kind < SNW_UNIT_KINDS; kind++) {
        const uint32_t size = snw_unit_rows(kind) * SNW_ROW;
        for (uint32_t offset = snw_region_start(graph->rig, kind);
             offset < snw_region_start(graph->rig, kind + 1); offset += size) {
            if (graph->row_units[offset / SNW_ROW]) {
                offsets[count] = offset;
                graph->row_units[offset / SNW_ROW] = ++count;
                for (uint32_t row = offset; row < offset + size; row += SNW_ROW) {
                    snw_row_set_add(&graph->moving, row);
                }
            }
        }
        graph->units.starts[kind + 1] = count;
    }
    graph->units.offsets = offsets;
    graph->constants = snw_hash(offsets, count * sizeof *offsets) << 2 | 2;
}

static void own_lanes(const sinew_graph *graph, sinew_track target) {
    const snw_location location = snw_track_location(graph->rig, &target);
    for (size_t c = 0; c < location.width; c++) {
        const size_t lane = snw_lane_of(graph, location, c);
        if (lane != SIZE_MAX) {
            graph->lane_nodes[lane] = target.node;
        }
    }
}

static void find_ik_blocks(const snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    for (const sinew_graph_node *desc = compiler->descs; desc < compiler->descs + graph->node_count; desc++) {
        for (uint32_t k = 0; k < desc->joint_count; k++) {
            for (uint32_t node = desc->joints[k]; node != SINEW_NONE; node = graph->rig->nodes[node].parent) {
                graph->ik_blocks |= snw_block_bit(snw_slot_offset(graph->rig->layout[node].slot, 4));
            }
        }
    }
}

sinew_status snw_compile_units(snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    const sinew_rig *rig = graph->rig;
    graph->row_units = SNW_NEW(&graph->arena, uint32_t, rig->pose_size / SNW_ROW);
    uint32_t *offsets = SNW_NEW(&graph->arena, uint32_t, rig->pose_size / SNW_ROW);
    if (!graph->row_units || !offsets) {
        return snw_arena_failure(&graph->arena, compiler->error);
    }
    mark_rows(compiler);
    find_ik_blocks(compiler);
    number_units(graph, offsets);
    graph->lane_nodes = SNW_NEW(&graph->arena, uint32_t, snw_lane_count(graph));
    float *ones = snw_arena_floats(&graph->arena, snw_lane_count(graph));
    if (!graph->lane_nodes || !ones) {
        return snw_arena_failure(&graph->arena, compiler->error);
    }
    for (size_t lane = 0; lane < snw_lane_count(graph); lane++) {
        graph->lane_nodes[lane] = SINEW_NONE;
        ones[lane] = 1;
    }
    graph->all_lanes = ones;
    for (size_t i = 0; i < 4 * (size_t)rig->node_count; i++) {
        own_lanes(graph, (sinew_track){.path = (sinew_path)(i % 4), .node = (uint32_t)(i / 4)});
    }
    for (uint32_t i = 0; i < rig->property_count; i++) {
        own_lanes(graph,
                  (sinew_track){.path = SINEW_PATH_PROPERTY, .node = rig->properties[i].node, .index = i});
    }
    graph->lane_nodes[snw_root_lane(graph)] =
        graph->desc.root_motion ? graph->desc.root_motion->node : SINEW_NONE;
    return SINEW_OK;
}
