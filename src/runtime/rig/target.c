/* Target ids, and pairing the nodes and properties of two rigs. */
#include "sinew/target.h"

#include "runtime/base/error.h"
#include "runtime/base/stable_hash.h"
#include "runtime/rig/rig.h"

#include <string.h>

uint64_t sinew_target_id(uint64_t parent, const char *name, uint32_t order) {
    const size_t length = name ? strlen(name) : 0;
    uint64_t hash =
        snw_stable_hash_number(snw_stable_hash_number(SNW_STABLE_HASH_START, parent, 8), length, 8);
    hash = snw_stable_hash_number(snw_stable_hash(hash, name, length), order, 4);
    return hash ? hash : 1;
}

sinew_status snw_rig_assign_ids(sinew_rig *rig, snw_arena *temporary, sinew_error *error) {
    uint32_t *namesakes = SNW_NEW(temporary, uint32_t, rig->node_count);
    if (!namesakes) {
        return snw_arena_failure(temporary, error);
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        const uint32_t index = rig->parents_first[i];
        const sinew_node *node = &rig->nodes[index];
        const uint64_t parent = sinew_rig_target_id(rig, node->parent);
        uint64_t *id = &rig->layout[index].id;
        *id = sinew_target_id(parent, node->name, 0);
        const uint32_t first = sinew_rig_find_target(rig, *id);
        if (first != SINEW_NONE) {
            *id = sinew_target_id(parent, node->name, ++namesakes[first]);
        }
        snw_map_add(&rig->ids, &rig->arena, id, sizeof *id, index);
    }
    return snw_arena_status(&rig->arena, error);
}

uint64_t sinew_rig_target_id(const sinew_rig *rig, uint32_t node) {
    return rig && node < rig->node_count ? rig->layout[node].id : 0;
}

uint32_t sinew_rig_find_target(const sinew_rig *rig, uint64_t id) {
    return rig ? snw_map_find(&rig->ids, &id, sizeof id) : SINEW_NONE;
}

typedef struct matching {
    const sinew_rig *from, *to;
    uint32_t *nodes;
    bool *decided; /* By node of `from`. */
    bool *taken;   /* By node of `to`. */
} matching;

static void pair(matching *match, uint32_t node, uint32_t partner) {
    if (!match->decided[node] && partner != SINEW_NONE && !match->taken[partner]) {
        match->nodes[node] = partner;
        match->decided[node] = match->taken[partner] = true;
    }
}

static sinew_status apply_rename(matching *match, sinew_rename rename, sinew_error *error) {
    const uint32_t node = sinew_rig_find_node(match->from, rename.from);
    const uint32_t partner = sinew_rig_find_node(match->to, rename.to);
    if (node == SINEW_NONE) {
        return SINEW_OK; /* One list may serve many files. */
    }
    if (rename.to && partner == SINEW_NONE) {
        return snw_rig_fail_unknown_node(match->to, rename.to, SINEW_ERROR_ARGUMENT, error);
    }
    pair(match, node, partner);
    match->decided[node] = true;
    return SINEW_OK;
}

static uint32_t find_unique(const sinew_rig *rig, const char *name) {
    const uint32_t node = sinew_rig_find_node(rig, name);
    return node == SINEW_NONE || rig->layout[node].has_namesake ? SINEW_NONE : node;
}

static sinew_status match_nodes(matching *match, const sinew_match_options *options, sinew_error *error) {
    const sinew_rig *from = match->from;
    for (uint32_t i = 0; i < from->node_count; i++) {
        match->nodes[i] = SINEW_NONE;
    }
    for (uint32_t i = 0; options && options->renames && i < options->rename_count; i++) {
        SNW_TRY(apply_rename(match, options->renames[i], error));
    }
    for (uint32_t i = 0; i < from->node_count; i++) {
        pair(match, i, sinew_rig_find_target(match->to, from->layout[i].id));
    }
    for (uint32_t i = 0; i < from->node_count; i++) {
        if (find_unique(from, from->nodes[i].name) == i) {
            pair(match, i, find_unique(match->to, from->nodes[i].name));
        }
    }
    return SINEW_OK;
}

/* The same for two properties that pair. A pointer into a node holds that node's index, which is left out. */
static uint64_t property_key(const sinew_property *property, uint32_t node) {
    static const char prefix[] = "/nodes/";
    const char *path = property->path;
    if (property->node != SINEW_NONE && strncmp(path, prefix, sizeof prefix - 1) == 0) {
        path += sizeof prefix - 1;
        path += strspn(path, "0123456789");
    }
    const uint64_t kind = (uint64_t)property->color_space << 16 | property->type;
    return sinew_target_id(kind << 32 | node, path, property->width);
}

static sinew_status match_properties(const matching *match, uint32_t *properties, snw_arena *arena,
                                     sinew_error *error) {
    uint64_t *keys = SNW_NEW(arena, uint64_t, match->to->property_count);
    snw_map by_key = {0};
    for (uint32_t i = 0; keys && i < match->to->property_count; i++) {
        keys[i] = property_key(&match->to->properties[i], match->to->properties[i].node);
        snw_map_add(&by_key, arena, &keys[i], sizeof keys[i], i);
    }
    SNW_TRY(snw_arena_status(arena, error));
    for (uint32_t i = 0; i < match->from->property_count; i++) {
        const sinew_property *property = &match->from->properties[i];
        const uint32_t node = property->node == SINEW_NONE ? SINEW_NONE : match->nodes[property->node];
        const uint64_t key = property_key(property, node);
        const bool lost_its_node = node == SINEW_NONE && property->node != SINEW_NONE;
        properties[i] = lost_its_node ? SINEW_NONE : snw_map_find(&by_key, &key, sizeof key);
    }
    return SINEW_OK;
}

sinew_status sinew_rig_match(const sinew_rig *from, const sinew_rig *to, const sinew_match_options *options,
                             uint32_t *nodes, uint32_t *properties, sinew_error *error) {
    if (!from || !to || !nodes) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "a rig or `nodes` is NULL");
    }
    snw_arena arena = snw_arena_make(&to->arena.allocator);
    matching match = {.from = from, .to = to, .nodes = nodes};
    match.decided = SNW_NEW(&arena, bool, from->node_count);
    match.taken = SNW_NEW(&arena, bool, to->node_count);
    sinew_status status =
        match.decided && match.taken ? match_nodes(&match, options, error) : SNW_OUT_OF_MEMORY(error);
    if (status == SINEW_OK && properties) {
        status = match_properties(&match, properties, &arena, error);
    }
    snw_arena_free(&arena);
    return status;
}
