/* Checks the parameters and each node by itself, and copies them into the graph. */
#include "runtime/base/object.h"
#include "runtime/base/values.h"
#include "runtime/graph/compile/compiler.h"

#include <math.h>
#include <string.h>

void snw_name_node(sinew_error *error, const sinew_graph_node *desc, const char *key) {
    if (!error) {
        return;
    }
    const sinew_error cause = *error;
    char token[sizeof cause.pointer / 2] = "";
    size_t size = 0;
    for (const char *at = desc->name; *at && size + 2 < sizeof token; at++) {
        const bool is_escaped = *at == '~' || *at == '/';
        token[size++] = is_escaped ? '~' : *at;
        if (is_escaped) {
            token[size++] = *at == '~' ? '0' : '1';
        }
    }
    snw_error_set(error, SINEW_ERROR_INVALID, "graph node \"%s\": %s", desc->name, cause.message);
    snw_error_point(error, "/nodes/%s/%s", token, key);
}

/* The list has room for it. False if the name is taken. */
static bool add_parameter(sinew_graph *graph, sinew_parameter parameter) {
    const uint32_t next = graph->desc.parameter_count++;
    parameter.name = snw_arena_string(&graph->arena, parameter.name);
    ((sinew_parameter *)graph->desc.parameters)[next] = parameter;
    graph->has_triggers |= parameter.type == SINEW_PARAMETER_TRIGGER;
    return !parameter.name || snw_map_add(&graph->parameter_names, &graph->arena, parameter.name,
                                          strlen(parameter.name), next) >= next;
}

sinew_status snw_find_parameter(sinew_graph *graph, const sinew_graph_node *desc, const char *key,
                                const char *name, bool may_add, uint32_t *out, sinew_error *error) {
    *out = sinew_graph_find_parameter(graph, name);
    if (*out == SINEW_NONE && may_add) {
        *out = graph->desc.parameter_count;
        add_parameter(graph, (sinew_parameter){.name = name});
        return snw_arena_status(&graph->arena, error);
    }
    if (*out == SINEW_NONE) {
        snw_graph_fail_unknown_parameter(graph, name, SINEW_ERROR_INVALID, error);
        return snw_blame_node(error, desc, key);
    }
    return SINEW_OK;
}

sinew_status snw_find_number(sinew_graph *graph, const sinew_graph_node *desc, const char *key,
                             const char **name, bool may_add, uint32_t *out, sinew_error *error) {
    *out = SINEW_NONE;
    if (*name) {
        SNW_TRY(snw_find_parameter(graph, desc, key, *name, may_add, out, error));
        *name = graph->desc.parameters[*out].name;
        graph->is_weighed[*out] = true;
    }
    return *name && graph->desc.parameters[*out].type == SINEW_PARAMETER_TRIGGER
               ? SNW_NODE_FAULT(error, desc, key,
                                "the parameter \"%s\" is a trigger, which only a condition can read", *name)
               : SINEW_OK;
}

static const char *parameter_fault(sinew_parameter parameter) {
    if (!parameter.name || !*parameter.name) {
        return "it has no name";
    }
    if ((unsigned)parameter.type > SINEW_PARAMETER_TRIGGER) {
        return "there is no such type";
    }
    if (parameter.type == SINEW_PARAMETER_TRIGGER && parameter.value != 0) {
        return "a trigger cannot start set";
    }
    return isfinite(parameter.value) ? NULL : "its value is not finite";
}

static sinew_status copy_parameters(snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    const sinew_graph_desc *given = compiler->given;
    size_t most = given->parameter_count;
    for (uint32_t i = 0; i < given->node_count; i++) {
        most += (given->nodes[i].parameter ? 1U : 0U) + (given->nodes[i].parameter_y ? 1U : 0U);
    }
    graph->desc.parameters = SNW_NEW(&graph->arena, sinew_parameter, most);
    graph->is_weighed = SNW_NEW(&graph->arena, bool, most);
    for (uint32_t i = 0; graph->arena.status == SINEW_OK && i < given->parameter_count; i++) {
        sinew_parameter parameter = given->parameters[i];
        const char *fault = parameter_fault(parameter);
        parameter.value =
            parameter.type == SINEW_PARAMETER_NUMBER ? parameter.value : (float)(parameter.value != 0);
        if (fault || !add_parameter(graph, parameter)) {
            snw_error_set(compiler->error, SINEW_ERROR_INVALID, "parameter %u \"%s\": %s", i,
                          parameter.name ? parameter.name : "",
                          fault ? fault : "two parameters have this name");
            snw_error_point(compiler->error, "/parameters");
            return SINEW_ERROR_INVALID;
        }
    }
    return snw_arena_status(&graph->arena, compiler->error);
}

static sinew_status check_mask(const sinew_rig *rig, const sinew_graph_node *desc, sinew_error *error) {
    const sinew_mask *mask = desc->mask;
    bool in_range = snw_is_fraction(mask->others);
    for (uint32_t i = 0; i < mask->entry_count; i++) {
        if (!mask->entries || mask->entries[i].node >= rig->node_count) {
            return SNW_NODE_FAULT(error, desc, "mask", "entry %u of its mask is no node of the rig", i);
        }
        in_range &= snw_is_fraction(mask->entries[i].weight);
    }
    return in_range ? SINEW_OK : SNW_NODE_FAULT(error, desc, "mask", "a mask's weights lie from 0 to 1");
}

/* Fields that its kind would ignore. */
static sinew_status check_fields(const sinew_graph_node *desc, const snw_node_kind *kind,
                                 sinew_error *error) {
    const bool is_leaf = kind->combiner == &snw_leaf_combiner;
    const bool has_clip = is_leaf && !kind->is_slot && !kind->is_empty;
    if (is_leaf && desc->child_count) {
        return SNW_NODE_FAULT(error, desc, "children", "a node of the type %s has no children", kind->name);
    }
    if (!is_leaf && (!desc->child_count || !desc->children)) {
        return SNW_NODE_FAULT(error, desc, "children", "it needs at least one child");
    }
    if (kind->edit_pose && desc->child_count != 1) {
        return SNW_NODE_FAULT(error, desc, "children", "it takes one child");
    }
    if (!has_clip && (desc->clip || desc->event_count || desc->marker_count || desc->range[0] != 0 ||
                      desc->range[1] != 0)) {
        return SNW_NODE_FAULT(error, desc, "type", "only a clip node has a clip or events");
    }
    if ((!is_leaf || kind->is_empty) && (desc->speed_parameter || (desc->speed && *desc->speed != 1))) {
        return SNW_NODE_FAULT(error, desc, "speed", "only a clip node or a slot has a speed");
    }
    if (!has_clip && desc->reference == SINEW_REFERENCE_FIRST_FRAME) {
        return SNW_NODE_FAULT(error, desc, "reference", "only a clip node has a first frame");
    }
    if (desc->sync && !is_leaf && !kind->may_sync) {
        return SNW_NODE_FAULT(error, desc, "sync", "only a blend, a blend1d or a blend2d can share a phase");
    }
    if (desc->joint_count && !kind->edit_pose) {
        return SNW_NODE_FAULT(error, desc, "joints", "only an IK node has joints");
    }
    if (desc->foot_count && !desc->sync) {
        return SNW_NODE_FAULT(error, desc, "feet", "only a blend that shares a phase has feet");
    }
    return desc->transition_count && !kind->find_switch
               ? SNW_NODE_FAULT(error, desc, "transitions", "only a machine has transitions")
               : SINEW_OK;
}

static sinew_status check_node(const sinew_rig *rig, const sinew_graph_node *desc, uint32_t index,
                               sinew_error *error) {
    if (!desc->name || !*desc->name) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "graph node %u has no name", index);
    }
    for (uint32_t i = 0; i < desc->joint_count; i++) {
        if (!desc->joints || desc->joints[i] >= rig->node_count) {
            return SNW_NODE_FAULT(error, desc, "joints", "its joint %u is no node of the rig", i);
        }
    }
    if (!snw_kind_of(desc->type)) {
        return SNW_NODE_FAULT(error, desc, "type", "there is no such type");
    }
    if ((unsigned)desc->reference > SINEW_REFERENCE_IDENTITY) {
        return SNW_NODE_FAULT(error, desc, "reference", "there is no such reference");
    }
    if (desc->weight && !(*desc->weight >= 0 && isfinite(*desc->weight))) {
        return SNW_NODE_FAULT(error, desc, "weight", "its weight is %g, and must be finite and not negative",
                              *desc->weight);
    }
    if (desc->speed && !isfinite(*desc->speed)) {
        return SNW_NODE_FAULT(error, desc, "speed", "its speed is not finite");
    }
    for (uint32_t i = 0; i < desc->foot_count; i++) {
        if (!desc->feet || desc->feet[i] >= rig->node_count) {
            return SNW_NODE_FAULT(error, desc, "feet", "foot %u is no node of the rig", i);
        }
    }
    SNW_TRY(desc->mask ? check_mask(rig, desc, error) : SINEW_OK);
    return check_fields(desc, snw_kind_of(desc->type), error);
}

/* Copies what all kinds have. Each kind copies the rest of what it reads, and what it does not read is
 * dropped. */
static void copy_node(snw_arena *arena, sinew_graph_node *desc) {
    desc->name = snw_arena_string(arena, desc->name);
    desc->weight = desc->weight ? SNW_COPY(arena, float, desc->weight, 1) : NULL;
    desc->speed = desc->speed ? SNW_COPY(arena, float, desc->speed, 1) : NULL;
    desc->feet = SNW_COPY(arena, uint32_t, desc->feet, desc->foot_count);
    desc->file = desc->clip ? desc->file : NULL;
    desc->sync &= desc->child_count > 0;
    if (!snw_kind_of(desc->type)->has_positions) {
        desc->parameter = desc->parameter_y = NULL;
        desc->positions = NULL;
    }
    sinew_mask *mask = desc->mask ? SNW_COPY(arena, sinew_mask, desc->mask, 1) : NULL;
    if (mask) {
        mask->entries = SNW_COPY(arena, sinew_mask_entry, mask->entries, mask->entry_count);
    }
    desc->mask = mask;
    desc->joints = SNW_COPY(arena, uint32_t, desc->joints, desc->joint_count);
    const char **children = SNW_NEW(arena, const char *, desc->child_count);
    for (uint32_t i = 0; children && i < desc->child_count; i++) {
        children[i] = snw_arena_string(arena, desc->children[i]);
    }
    desc->children = children;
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
    sinew_retarget_options kept = *given;
    kept.match = SNW_COPY(arena, sinew_match_options, &match, 1);
    kept.unbound = NULL;
    kept.user = NULL;
    return SNW_COPY(arena, sinew_retarget_options, &kept, 1);
}

static sinew_status copy_settings(snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    const sinew_graph_desc *given = compiler->given;
    const sinew_root_motion *motion = given->root_motion;
    if (motion && motion->node >= graph->rig->node_count) {
        return SNW_FAIL(compiler->error, SINEW_ERROR_INVALID, "the root motion's node is %s",
                        motion->node == SINEW_NONE ? "SINEW_NONE, as from a name that was not found"
                                                   : "not in the rig");
    }
    if (motion && motion->axes >= 2 * SINEW_ROOT_YAW) {
        return SNW_FAIL(compiler->error, SINEW_ERROR_INVALID,
                        "the root motion has an axis that does not exist");
    }
    graph->desc.root = snw_arena_string(&graph->arena, given->root ? given->root : given->nodes[0].name);
    graph->desc.root_motion = motion ? SNW_COPY(&graph->arena, sinew_root_motion, motion, 1) : NULL;
    graph->desc.retarget = given->retarget ? copy_retarget(&graph->arena, given->retarget) : NULL;
    graph->desc.humanoid_files = given->humanoid_files;
    graph->desc.planted_feet = given->planted_feet;
    graph->desc.map_file = given->map_file ? snw_arena_string(&graph->arena, given->map_file) : NULL;
    return copy_parameters(compiler);
}

static sinew_status compile_node(snw_compiler *compiler, uint32_t index) {
    sinew_graph *graph = compiler->graph;
    snw_node *node = &graph->nodes[index];
    sinew_graph_node *desc = &compiler->descs[index];
    SNW_TRY(node->kind->compile ? node->kind->compile(graph, node, desc, compiler->error) : SINEW_OK);
    SNW_TRY(snw_arena_status(&graph->arena, compiler->error));
    node->state = compiler->kind_state_size;
    compiler->kind_state_size += (uint32_t)snw_round_up(node->state_size, sizeof(double));
    SNW_TRY(snw_find_number(graph, desc, "weight", &desc->weight_parameter, false, &node->weight_parameter,
                            compiler->error));
    return snw_find_number(graph, desc, "speed", &desc->speed_parameter, false, &node->speed_parameter,
                           compiler->error);
}

/* Nodes that play the same clip of another rig share one bound copy. */
static sinew_status bind_clip(snw_compiler *compiler, uint32_t index, snw_map *users) {
    sinew_graph_node *desc = &compiler->descs[index];
    const uint32_t first =
        snw_map_add(users, &compiler->temporary, &compiler->given->nodes[index].clip, sizeof(void *), index);
    if (first != index) {
        desc->clip = first == SINEW_NONE ? NULL : compiler->descs[first].clip;
        return snw_arena_status(&compiler->temporary, compiler->error);
    }
    sinew_clip *bound = NULL;
    if (desc->clip->rig != compiler->graph->rig) {
        const sinew_status status = sinew_clip_retarget(desc->clip, compiler->graph->rig,
                                                        compiler->given->retarget, &bound, compiler->error);
        SNW_TRY(status == SINEW_ERROR_INVALID
                    ? snw_blame_node(compiler->error, desc, desc->file ? "file" : "animation")
                    : status);
        desc->clip = bound;
    }
    snw_object_keep(compiler->graph, desc->clip);
    snw_object_release(bound);
    return snw_arena_status(&compiler->graph->arena, compiler->error);
}

static sinew_status find_first_users(snw_compiler *compiler) {
    struct key {
        const sinew_clip *clip;
        float range[2];
    } *keys = SNW_NEW(&compiler->temporary, struct key, compiler->graph->node_count);
    compiler->first_users = SNW_NEW(&compiler->temporary, uint32_t, compiler->graph->node_count);
    snw_map clip_users = {0};
    snw_map range_users = {0};
    for (uint32_t i = 0; compiler->first_users && i < compiler->graph->node_count; i++) {
        const sinew_graph_node *desc = &compiler->descs[i];
        SNW_TRY(desc->clip ? bind_clip(compiler, i, &clip_users) : SINEW_OK);
        keys[i].clip = desc->clip;
        memcpy(keys[i].range, desc->range, sizeof desc->range);
        compiler->first_users[i] =
            desc->clip ? snw_map_add(&range_users, &compiler->temporary, &keys[i], sizeof *keys, i)
                       : SINEW_NONE;
    }
    return snw_arena_status(&compiler->temporary, compiler->error);
}

sinew_status snw_compile_nodes(snw_compiler *compiler) {
    sinew_graph *graph = compiler->graph;
    const uint32_t count = compiler->given->node_count;
    SNW_TRY(copy_settings(compiler));
    graph->desc.nodes = compiler->descs =
        SNW_COPY(&graph->arena, sinew_graph_node, compiler->given->nodes, count);
    graph->nodes = SNW_NEW(&graph->arena, snw_node, count);
    if (!compiler->descs || !graph->nodes) {
        return snw_arena_failure(&graph->arena, compiler->error);
    }
    graph->desc.node_count = graph->node_count = count;
    for (uint32_t i = 0; i < count; i++) {
        sinew_graph_node *desc = &compiler->descs[i];
        SNW_TRY(check_node(graph->rig, desc, i, compiler->error));
        copy_node(&graph->arena, desc);
        SNW_TRY(snw_arena_status(&graph->arena, compiler->error));
        if (snw_map_add(&graph->names, &graph->arena, desc->name, strlen(desc->name), i) < i) {
            return SNW_NODE_FAULT(compiler->error, desc, "name", "two nodes have this name");
        }
        graph->nodes[i] = (snw_node){.kind = snw_kind_of(desc->type),
                                     .child_count = desc->child_count,
                                     .leaf = SINEW_NONE,
                                     .has_full_root_motion = desc->full_root_motion};
    }
    /* Blends go first, as they declare the parameters that they read. */
    for (uint32_t i = 0; i < 2 * (size_t)count; i++) {
        SNW_TRY(graph->nodes[i % count].kind->has_positions == (i < count) ? compile_node(compiler, i % count)
                                                                           : SINEW_OK);
    }
    return find_first_users(compiler);
}
