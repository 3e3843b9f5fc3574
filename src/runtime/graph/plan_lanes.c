/* Works out what a graph can know ahead for each target: which rows need mixing at all, and for each node its
 * mask, its reach and what it covers. */
#include "runtime/base/error.h"
#include "runtime/graph/graph.h"

#include <math.h>
#include <string.h>

/* Exporters key every joint, most at rest but for rounding. This close, a row is left at rest and never
 * mixed. */
#define AT_REST 2e-6F

typedef struct planner {
    sinew_graph *graph;
    const sinew_rig *rig;
    snw_arena *temporary;
    size_t lane_count;
    uint32_t *unit_of;    /* By row of the pose: one more than its unit. */
    uint32_t *lane_nodes; /* The rig's node of each lane, or SINEW_NONE. */
    float *node_masks;    /* Room for a mask's value on each of the rig's nodes. */
    float **driven;       /* By the first clip node that plays a clip, lanes: 1 where that drives anything. */
    float **ever;         /* By graph node, lanes: 1 where it may cover anything. */
    float **evenly;       /* 1 where it covers as much as it covers anywhere, whatever the weights. */
} planner;

typedef struct snw_patch {
    uint32_t offset;
    float values[SNW_ROW];
} snw_patch;

static snw_location location_of(const sinew_rig *rig, const sinew_track *track) {
    snw_location location = {0};
    snw_rig_locate(rig, track->path, track->node, track->index, &location);
    return location;
}

/* A rotation's unit goes by the first of its four rows. */
static size_t row_of(const sinew_rig *rig, size_t offset) {
    return offset < rig->translations ? offset / SNW_ROW / 4 * 4 : offset / SNW_ROW;
}

static void mark_location(planner *plan, snw_location location) {
    for (size_t c = 0; c < location.width; c++) {
        plan->unit_of[row_of(plan->rig, location.offset + c * location.stride)] = 1;
    }
}

static bool leaves_rest(const sinew_rig *rig, const snw_patch *patch) {
    const bool is_translation = patch->offset >= rig->translations && patch->offset < rig->scales;
    for (size_t lane = 0; lane < SNW_ROW; lane++) {
        const float rest = rig->rest[patch->offset + lane];
        float size = patch->offset < rig->translations ? 1 : fabsf(rest);
        for (size_t c = 0; is_translation && c < 3; c++) {
            const size_t block = patch->offset - (patch->offset - rig->translations) % (3 * SNW_ROW);
            size = fmaxf(size, fabsf(rig->rest[block + c * SNW_ROW + lane]));
        }
        if (!(fabsf(patch->values[lane] - rest) <= AT_REST * size)) {
            return true;
        }
    }
    return false;
}

static void mark_rows(planner *plan) {
    const sinew_graph *graph = plan->graph;
    bool adds_whole_values = false; /* Then even a value at rest changes the result. */
    for (uint32_t i = 0; i < graph->node_count; i++) {
        adds_whole_values |= graph->desc.nodes[i].reference == SINEW_REFERENCE_IDENTITY;
    }
    for (uint32_t i = 0; i < graph->clip_count; i++) {
        const sinew_clip *clip = graph->clips[i].clip;
        if (graph->clips[i].first < i) {
            continue;
        }
        for (snw_patch row = {0}; row.offset < plan->rig->pose_size; row.offset += SNW_ROW) {
            memcpy(row.values, snw_constants_find(&clip->constants, row.offset), sizeof row.values);
            plan->unit_of[row_of(plan->rig, row.offset)] |= leaves_rest(plan->rig, &row);
        }
        const unsigned char *cursor = clip->targets;
        for (uint32_t k = 0; adds_whole_values && k < clip->track_count; k++) {
            const sinew_track target = snw_clip_next_target(clip, &cursor);
            mark_location(plan, location_of(plan->rig, &target));
        }
    }
    for (sinew_path path = SINEW_PATH_TRANSLATION; graph->desc.root_motion && path <= SINEW_PATH_ROTATION;
         path++) {
        mark_location(plan, location_of(plan->rig,
                                        &(sinew_track){.path = path, .node = graph->desc.root_motion->node}));
    }
}

static snw_unit_kind kind_at(const sinew_rig *rig, uint32_t offset) {
    if (offset < rig->translations) {
        return SNW_UNIT_ROTATION;
    }
    if (offset >= rig->scales && offset < rig->floats) {
        return SNW_UNIT_SCALE;
    }
    return offset < rig->booleans ? SNW_UNIT_FLOAT : SNW_UNIT_BOOL;
}

static bool list_units(planner *plan) {
    sinew_graph *graph = plan->graph;
    const uint32_t rows = plan->rig->pose_size / SNW_ROW;
    plan->unit_of = SNW_NEW(plan->temporary, uint32_t, rows);
    snw_unit *units = SNW_NEW(plan->temporary, snw_unit, rows);
    if (!plan->unit_of || !units) {
        return false;
    }
    mark_rows(plan);
    for (uint32_t row = 0; row < rows; row++) {
        if (plan->unit_of[row]) {
            units[graph->unit_count] =
                (snw_unit){row * SNW_ROW, graph->unit_count * SNW_ROW, kind_at(plan->rig, row * SNW_ROW)};
            plan->unit_of[row] = ++graph->unit_count;
            for (size_t i = 0; i < (row * SNW_ROW < plan->rig->translations ? 4 : 1); i++) {
                snw_row_set_add(&graph->moving, (row + i) * SNW_ROW);
            }
        }
    }
    graph->units = SNW_COPY(&graph->arena, snw_unit, units, graph->unit_count);
    graph->constants = snw_hash(units, graph->unit_count * sizeof *units) << 2 | 2; /* A clip's is odd. */
    plan->lane_count = snw_root_lane(graph) + SNW_ROW;
    return graph->units != NULL;
}

/* The lane of a value's component, or SIZE_MAX if it is not mixed. */
static size_t lane_of(const planner *plan, snw_location location, size_t component) {
    const size_t offset = location.offset + component * location.stride;
    const size_t unit = plan->unit_of[row_of(plan->rig, offset)];
    return unit ? (unit - 1) * SNW_ROW + offset % SNW_ROW : SIZE_MAX;
}

static void own_lanes(planner *plan, sinew_track target) {
    const snw_location location = location_of(plan->rig, &target);
    for (size_t c = 0; c < location.width; c++) {
        const size_t lane = lane_of(plan, location, c);
        if (lane != SIZE_MAX) {
            plan->lane_nodes[lane] = target.node;
        }
    }
}

static void find_lane_nodes(planner *plan) {
    const sinew_root_motion *motion = plan->graph->desc.root_motion;
    memset(plan->lane_nodes, 0xFF, plan->lane_count * sizeof *plan->lane_nodes);
    for (uint32_t node = 0; node < plan->rig->node_count; node++) {
        for (sinew_path path = SINEW_PATH_TRANSLATION; path <= SINEW_PATH_WEIGHTS; path++) {
            own_lanes(plan, (sinew_track){.path = path, .node = node});
        }
    }
    for (uint32_t i = 0; i < plan->rig->property_count; i++) {
        own_lanes(plan, (sinew_track){
                            .path = SINEW_PATH_PROPERTY, .node = plan->rig->properties[i].node, .index = i});
    }
    plan->lane_nodes[snw_root_lane(plan->graph)] = motion ? motion->node : SINEW_NONE;
}

static void spread_mask(const planner *plan, const sinew_mask *mask, float *lanes) {
    float *values = plan->node_masks;
    snw_mask_spread(mask, plan->rig, values);
    for (size_t lane = 0; lane < plan->lane_count; lane++) {
        lanes[lane] = plan->lane_nodes[lane] == SINEW_NONE ? mask->others : values[plan->lane_nodes[lane]];
    }
}

static void mark_track(const planner *plan, const sinew_track *track, float *lanes) {
    const snw_location location = location_of(plan->rig, track);
    for (size_t c = 0; c < location.width; c++) {
        const size_t lane = lane_of(plan, location, c);
        if (lane != SIZE_MAX) {
            lanes[lane] = 1;
        }
    }
}

static void mark_driven(const planner *plan, const snw_graph_clip *clip, float *lanes) {
    const unsigned char *cursor = clip->clip->targets;
    for (uint32_t i = 0; i < clip->clip->track_count; i++) {
        const sinew_track target = snw_clip_next_target(clip->clip, &cursor);
        mark_track(plan, &target, lanes);
    }
    if (clip->root_path && snw_root_is_carried(clip->root_path)) {
        const uint32_t node = plan->graph->desc.root_motion->node;
        mark_track(plan, &(sinew_track){.path = SINEW_PATH_TRANSLATION, .node = node}, lanes);
        mark_track(plan, &(sinew_track){.path = SINEW_PATH_ROTATION, .node = node}, lanes);
    }
    lanes[snw_root_lane(plan->graph)] = clip->root_path != NULL;
}

static bool find_driven(planner *plan) {
    const sinew_graph *graph = plan->graph;
    plan->driven = SNW_NEW(plan->temporary, float *, graph->clip_count);
    for (uint32_t i = 0; plan->driven && i < graph->clip_count; i++) {
        plan->driven[i] =
            graph->clips[i].first == i ? SNW_NEW(plan->temporary, float, plan->lane_count) : NULL;
        if (plan->driven[i]) {
            mark_driven(plan, &graph->clips[i], plan->driven[i]);
        }
    }
    return plan->temporary->status == SINEW_OK;
}

/* Fills `ever` and `evenly` from the children, masks aside, and finds which of them hide those before. */
static void gather_children(const planner *plan, snw_graph_node *node, float *ever, float *evenly) {
    for (uint32_t k = 0; k < node->child_count; k++) {
        snw_edge *edge = &node->children[k];
        edge->is_opaque = true;
        node->has_masks_below |= plan->graph->nodes[edge->node].reach != NULL;
        for (size_t lane = 0; lane < plan->lane_count; lane++) {
            edge->is_opaque &= ever[lane] <= plan->evenly[edge->node][lane];
            ever[lane] = fmaxf(ever[lane], plan->ever[edge->node][lane]);
            evenly[lane] = fminf(k ? evenly[lane] : 1, plan->evenly[edge->node][lane]);
        }
    }
}

static void find_reach(const planner *plan, const snw_graph_node *node, float *reach) {
    for (size_t lane = 0; lane < plan->lane_count; lane++) {
        float below = node->child_count ? 0 : 1;
        for (uint32_t k = 0; k < node->child_count; k++) {
            below = fmaxf(below, snw_lane_or_one(plan->graph->nodes[node->children[k].node].reach, lane));
        }
        reach[lane] = snw_lane_or_one(node->mask, lane) * below;
    }
}

static bool is_even(const sinew_graph *graph, const snw_graph_node *node, snw_unit unit) {
    const float *first = graph->nodes[node->children[0].node].coverage;
    bool even = !node->has_masks_below && unit.kind != SNW_UNIT_BOOL;
    for (uint32_t k = 0; even && k < node->child_count; k++) {
        const float *coverage = graph->nodes[node->children[k].node].coverage;
        even = first && coverage;
        for (size_t lane = unit.lane; even && lane < unit.lane + SNW_ROW; lane++) {
            even = coverage[lane] == first[lane];
        }
    }
    return even;
}

static bool order_blend_units(sinew_graph *graph, snw_graph_node *node) {
    snw_unit *units = SNW_NEW(&graph->arena, snw_unit, graph->unit_count);
    uint32_t uneven = graph->unit_count;
    for (uint32_t i = 0; units && i < graph->unit_count; i++) {
        const snw_unit unit = graph->units[i];
        if (!is_even(graph, node, unit)) {
            units[--uneven] = unit;
            continue;
        }
        units[node->even_rotations + node->even_floats] = unit; /* Rotations come first in a pose. */
        ++*(unit.kind == SNW_UNIT_ROTATION ? &node->even_rotations : &node->even_floats);
    }
    node->units = units;
    return units != NULL;
}

static bool plan_node(planner *plan, uint32_t index) {
    sinew_graph *graph = plan->graph;
    snw_graph_node *node = &graph->nodes[index];
    const sinew_mask *given_mask = graph->desc.nodes[index].mask;
    const bool is_fixed = node->type == SINEW_GRAPH_CLIP || node->type == SINEW_GRAPH_ADD;
    float *ever = plan->ever[index] = snw_arena_floats(plan->temporary, plan->lane_count);
    float *evenly = plan->evenly[index] = snw_arena_floats(plan->temporary, plan->lane_count);
    if (!ever || !evenly) {
        return false;
    }
    gather_children(plan, node, ever, evenly);
    float *mask = given_mask ? snw_arena_floats(&graph->arena, plan->lane_count) : NULL;
    float *reach =
        given_mask || node->has_masks_below ? snw_arena_floats(&graph->arena, plan->lane_count) : NULL;
    float *coverage = is_fixed ? snw_arena_floats(&graph->arena, plan->lane_count) : NULL;
    if (graph->arena.status != SINEW_OK) {
        return false;
    }
    node->mask = mask;
    node->reach = reach;
    node->coverage = coverage;
    if (mask) {
        spread_mask(plan, given_mask, mask);
    }
    if (reach) {
        find_reach(plan, node, reach);
    }
    if (node->type == SINEW_GRAPH_CLIP) {
        memcpy(ever, plan->driven[graph->clips[node->clip].first], plan->lane_count * sizeof *ever);
    }
    for (size_t lane = 0; lane < plan->lane_count; lane++) {
        const float share = snw_lane_or_one(mask, lane);
        if (coverage) {
            coverage[lane] = ever[lane] * share;
        }
        evenly[lane] = share < 1 ? 0 : is_fixed ? ever[lane] : evenly[lane];
        ever[lane] = share > 0 ? ever[lane] : 0;
    }
    return is_fixed || node->type == SINEW_GRAPH_LAYER || order_blend_units(graph, node);
}

sinew_status snw_graph_plan_lanes(sinew_graph *graph, snw_arena *temporary, sinew_error *error) {
    planner plan = {.graph = graph, .rig = graph->rig, .temporary = temporary};
    bool planned = list_units(&plan);
    plan.lane_nodes = SNW_NEW(temporary, uint32_t, plan.lane_count);
    plan.node_masks = SNW_NEW(temporary, float, graph->rig->node_count);
    plan.ever = SNW_NEW(temporary, float *, graph->node_count);
    plan.evenly = SNW_NEW(temporary, float *, graph->node_count);
    planned = planned && plan.lane_nodes && plan.node_masks && plan.ever && plan.evenly && find_driven(&plan);
    if (planned) {
        find_lane_nodes(&plan);
    }
    for (uint32_t i = 0; planned && i < graph->node_count; i++) {
        planned = plan_node(&plan, graph->order[i]);
    }
    return planned ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
}
