/* Checks each node of a description by itself, and copies it into the graph. */
#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/graph/graph.h"

#include <math.h>
#include <string.h>

void snw_graph_blame(sinew_error *error, const char *name, const char *key) {
    if (!error) {
        return;
    }
    const sinew_error cause = *error;
    char token[sizeof cause.pointer / 2] = "";
    size_t size = 0;
    for (const char *at = name; *at && size + 2 < sizeof token; at++) {
        const bool is_escaped = *at == '~' || *at == '/';
        token[size++] = is_escaped ? '~' : *at;
        if (is_escaped) {
            token[size++] = *at == '~' ? '0' : '1';
        }
    }
    snw_error_set(error, cause.status, "graph node \"%s\": %s", name, cause.message);
    snw_error_point(error, "/nodes/%s/%s", token, key);
}

static bool is_share(float value) {
    return value >= 0 && value <= 1;
}

static sinew_status check_mask(const sinew_rig *rig, const sinew_graph_node *node, sinew_error *error) {
    const sinew_mask *mask = node->mask;
    bool in_range = is_share(mask->others);
    for (uint32_t i = 0; i < mask->entry_count; i++) {
        if (!mask->entries || mask->entries[i].node >= rig->node_count) {
            return SNW_NODE_FAULT(error, node->name, "mask", "entry %u of its mask is no node of the rig", i);
        }
        in_range &= is_share(mask->entries[i].weight);
    }
    return in_range ? SINEW_OK
                    : SNW_NODE_FAULT(error, node->name, "mask", "a mask's weights lie from 0 to 1");
}

static sinew_status check_clip(const sinew_graph_node *node, sinew_error *error) {
    if (!node->clip) {
        return SNW_NODE_FAULT(error, node->name, "animation", "a clip node needs a clip");
    }
    if (node->child_count) {
        return SNW_NODE_FAULT(error, node->name, "children", "a clip node has no children");
    }
    if (node->speed && !isfinite(*node->speed)) {
        return SNW_NODE_FAULT(error, node->name, "speed", "its speed is not finite");
    }
    for (uint32_t i = 0; i < node->event_count; i++) {
        const float seconds = node->events ? node->events[i].seconds : NAN;
        if (!(seconds >= 0 && seconds <= node->clip->duration)) {
            return SNW_NODE_FAULT(error, node->name, "events",
                                  "event %u at %.9g s is outside the clip, which runs from 0 to %.9g s", i,
                                  seconds, node->clip->duration);
        }
    }
    return SINEW_OK;
}

static sinew_status check_parent(const sinew_graph_node *node, sinew_error *error) {
    const bool is_blend = node->type == SINEW_GRAPH_BLEND || node->type == SINEW_GRAPH_BLEND1D;
    if (!node->child_count || !node->children) {
        return SNW_NODE_FAULT(error, node->name, "children", "it needs at least one child");
    }
    if (node->clip || node->event_count) {
        return SNW_NODE_FAULT(error, node->name, "type", "only a clip node has a clip or events");
    }
    if (node->sync && !is_blend) {
        return SNW_NODE_FAULT(error, node->name, "sync", "only a blend or a blend1d can share a phase");
    }
    if (node->reference == SINEW_REFERENCE_FIRST_FRAME) {
        return SNW_NODE_FAULT(error, node->name, "reference", "only a clip node has a first frame");
    }
    if (node->type != SINEW_GRAPH_BLEND1D) {
        return SINEW_OK;
    }
    if (!node->parameter || !*node->parameter) {
        return SNW_NODE_FAULT(error, node->name, "parameter", "a blend1d needs a parameter");
    }
    if (!node->positions || snw_first_non_finite(node->positions, node->child_count) < node->child_count ||
        snw_first_out_of_order(node->positions, node->child_count, true) < node->child_count) {
        return SNW_NODE_FAULT(error, node->name, "positions",
                              "it needs a finite position for each child, in rising order");
    }
    return SINEW_OK;
}

static sinew_status check_node(const sinew_rig *rig, const sinew_graph_node *node, uint32_t index,
                               sinew_error *error) {
    if (!node->name || !*node->name) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "graph node %u has no name", index);
    }
    if ((unsigned)node->type > SINEW_GRAPH_ADD || (unsigned)node->reference > SINEW_REFERENCE_IDENTITY) {
        return SNW_NODE_FAULT(error, node->name, "type", "there is no such type or reference");
    }
    if (node->weight && !(*node->weight >= 0 && isfinite(*node->weight))) {
        return SNW_NODE_FAULT(error, node->name, "weight",
                              "its weight is %g, and must be finite and not negative", *node->weight);
    }
    if (node->mask) {
        SNW_TRY(check_mask(rig, node, error));
    }
    return node->type == SINEW_GRAPH_CLIP ? check_clip(node, error) : check_parent(node, error);
}

static void copy_node(snw_arena *arena, sinew_graph_node *node) {
    const bool is_blend1d = node->type == SINEW_GRAPH_BLEND1D;
    node->name = snw_arena_string(arena, node->name);
    node->file = node->file ? snw_arena_string(arena, node->file) : NULL;
    node->parameter = is_blend1d ? snw_arena_string(arena, node->parameter) : NULL;
    node->positions = is_blend1d ? SNW_COPY(arena, float, node->positions, node->child_count) : NULL;
    node->weight = node->weight ? SNW_COPY(arena, float, node->weight, 1) : NULL;
    node->speed = node->speed ? SNW_COPY(arena, float, node->speed, 1) : NULL;
    node->events = snw_events_copy(arena, node->events, node->event_count);
    sinew_mask *mask = node->mask ? SNW_COPY(arena, sinew_mask, node->mask, 1) : NULL;
    if (mask) {
        mask->entries = SNW_COPY(arena, sinew_mask_entry, mask->entries, mask->entry_count);
    }
    node->mask = mask;
    const char **children = SNW_NEW(arena, const char *, node->child_count);
    for (uint32_t i = 0; children && i < node->child_count; i++) {
        children[i] = snw_arena_string(arena, node->children[i]);
    }
    node->children = children;
}

/* Saving needs the renames. The callback is not kept. */
static const sinew_retarget_options *copy_retarget(snw_arena *arena, const sinew_retarget_options *given) {
    const uint32_t count = given->match && given->match->renames ? given->match->rename_count : 0;
    sinew_rename *renames = SNW_NEW(arena, sinew_rename, count);
    for (uint32_t i = 0; renames && i < count; i++) {
        const sinew_rename rename = given->match->renames[i];
        renames[i] = (sinew_rename){snw_arena_string(arena, rename.from),
                                    rename.to ? snw_arena_string(arena, rename.to) : NULL};
    }
    const sinew_match_options match = {.renames = renames, .rename_count = count};
    const sinew_retarget_options kept = {.match = SNW_COPY(arena, sinew_match_options, &match, 1),
                                         .keep_lengths = given->keep_lengths};
    return SNW_COPY(arena, sinew_retarget_options, &kept, 1);
}

sinew_status snw_graph_copy(sinew_graph *graph, const sinew_graph_desc *desc, sinew_error *error) {
    snw_arena *arena = &graph->arena;
    const sinew_root_motion *motion = desc->root_motion;
    if (motion && motion->node >= graph->rig->node_count) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the root motion's node is %s",
                        motion->node == SINEW_NONE ? "SINEW_NONE, as from a name that was not found"
                                                   : "not in the rig");
    }
    if (motion && motion->axes >= 2 * SINEW_ROOT_YAW) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the root motion has an axis that does not exist");
    }
    sinew_graph_node *nodes = SNW_COPY(arena, sinew_graph_node, desc->nodes, desc->node_count);
    if (!nodes) {
        return snw_arena_failure(arena, error);
    }
    for (uint32_t i = 0; i < desc->node_count; i++) {
        SNW_TRY(check_node(graph->rig, &nodes[i], i, error));
        copy_node(arena, &nodes[i]);
        SNW_TRY(snw_arena_status(arena, error));
        if (snw_map_add(&graph->names, arena, nodes[i].name, strlen(nodes[i].name), i) < i) {
            return SNW_NODE_FAULT(error, nodes[i].name, "name", "two nodes have this name");
        }
    }
    graph->node_count = desc->node_count;
    graph->desc =
        (sinew_graph_desc){.nodes = nodes,
                           .node_count = desc->node_count,
                           .root = snw_arena_string(arena, desc->root ? desc->root : nodes[0].name),
                           .root_motion = motion ? SNW_COPY(arena, sinew_root_motion, motion, 1) : NULL,
                           .retarget = desc->retarget ? copy_retarget(arena, desc->retarget) : NULL};
    return snw_arena_status(arena, error);
}
