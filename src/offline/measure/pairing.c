#include "offline/measure/pairing.h"

#include "runtime/base/error.h"
#include "runtime/base/map.h"
#include "runtime/base/sort.h"

typedef struct pairing {
    const snw_model *const *models;
    uint32_t **partners;
    uint64_t *candidates[2]; /* Each is a hash of what must agree, and then an index. */
    size_t counts[2];
} pairing;

static bool init_pairing(pairing *p, const uint32_t counts[2], snw_arena *arena) {
    for (int side = 0; side < 2; side++) {
        p->candidates[side] = SNW_NEW(arena, uint64_t, counts[side]);
        p->partners[side] = SNW_NEW(arena, uint32_t, counts[side]);
        if (!p->partners[side]) {
            return false;
        }
        memset(p->partners[side], 0xFF, counts[side] * sizeof(uint32_t));
    }
    return true;
}

static void pair(const pairing *p, uint32_t first, uint32_t second) {
    if (first != SINEW_NONE && second != SINEW_NONE && p->partners[0][first] == SINEW_NONE &&
        p->partners[1][second] == SINEW_NONE) {
        p->partners[0][first] = second;
        p->partners[1][second] = first;
    }
}

/* What two siblings must have in common in each round: their name, their rest translation, and then nothing.
 */
static uint32_t likeness(const snw_model *model, uint32_t node, int round) {
    const char *name = sinew_rig_node(model->rig, node)->name;
    const uint64_t hashes[] = {snw_hash(name, strlen(name)),
                               snw_hash(model->rest[model->first_value[node]].constant, 3 * sizeof(double)),
                               0};
    return (uint32_t)hashes[round];
}

/* A parent is a node, or the count of nodes for the roots. */
static void pair_children(pairing *p, const uint32_t parents[2]) {
    for (int round = 0; round < 3; round++) {
        for (int side = 0; side < 2; side++) {
            const snw_model *model = p->models[side];
            p->counts[side] = 0;
            for (uint32_t node = model->first_child[parents[side]]; node != SINEW_NONE;
                 node = model->next_sibling[node]) {
                if (p->partners[side][node] == SINEW_NONE) {
                    p->candidates[side][p->counts[side]++] = snw_sort_key(likeness(model, node, round), node);
                }
            }
            snw_sort(p->candidates[side], p->counts[side]);
        }
        for (size_t i = 0, j = 0; i < p->counts[0] && j < p->counts[1];) {
            const uint64_t first = p->candidates[0][i];
            const uint64_t second = p->candidates[1][j];
            if (first >> 32 == second >> 32) {
                pair(p, (uint32_t)first, (uint32_t)second);
            }
            i += first >> 32 <= second >> 32;
            j += first >> 32 >= second >> 32;
        }
    }
}

static void pair_renamed_nodes(pairing *p) {
    const snw_model *first = p->models[0];
    for (uint32_t i = first->node_count; i-- > 0;) {
        const uint32_t partner = p->partners[0][first->order[i]];
        if (partner != SINEW_NONE) {
            pair(p, first->parents[first->order[i]], p->models[1]->parents[partner]);
        }
    }
    pair_children(p, (const uint32_t[]){first->node_count, p->models[1]->node_count});
    for (uint32_t i = 0; i < first->node_count; i++) {
        if (p->partners[0][first->order[i]] != SINEW_NONE) {
            pair_children(p, (const uint32_t[]){first->order[i], p->partners[0][first->order[i]]});
        }
    }
}

/* By their node, path, type, width and colour space. A pointer into a node holds its index, which is left
 * out. */
static void pair_properties(const pairing *p, snw_arena *arena) {
    snw_map by_key = {0};
    for (int side = 1; side >= 0; side--) {
        const snw_model *model = p->models[side];
        for (uint32_t target = model->node_count; target < model->target_count; target++) {
            const sinew_property *property = sinew_rig_property(model->rig, target - model->node_count);
            const bool has_node = property->node != SINEW_NONE;
            const char *path = property->path;
            if (has_node && strncmp(path, "/nodes/", strlen("/nodes/")) == 0) {
                path += strlen("/nodes/") + strspn(path + strlen("/nodes/"), "0123456789");
            }
            const uint64_t parts[] = {snw_hash(path, strlen(path)),
                                      has_node,
                                      has_node && !side ? p->partners[0][property->node] : property->node,
                                      property->type,
                                      property->width,
                                      property->color_space};
            const uint64_t *key = side ? SNW_COPY(arena, uint64_t, parts, SNW_COUNT_OF(parts)) : NULL;
            if (key) {
                snw_map_add(&by_key, arena, key, sizeof parts, target);
            } else if (!side) {
                pair(p, target, snw_map_find(&by_key, parts, sizeof parts));
            }
        }
    }
}

sinew_status snw_pair_targets(const snw_model *const models[2], snw_arena *arena, uint32_t *partners[2],
                              sinew_error *error) {
    pairing p = {.models = models, .partners = partners};
    if (!init_pairing(&p, (const uint32_t[]){models[0]->target_count, models[1]->target_count}, arena)) {
        return snw_arena_failure(arena, error);
    }
    SNW_TRY(sinew_rig_match(models[0]->rig, models[1]->rig, NULL, partners[0], NULL, error));
    for (uint32_t node = 0; node < models[0]->node_count; node++) {
        if (partners[0][node] != SINEW_NONE) {
            partners[1][partners[0][node]] = node;
        }
    }
    pair_renamed_nodes(&p);
    pair_properties(&p, arena);
    return snw_arena_status(arena, error);
}

sinew_status snw_pair_animations(const snw_model *const models[2], snw_arena *arena, uint32_t *partners[2],
                                 sinew_error *error) {
    const uint32_t counts[2] = {sinew_asset_animation_count(models[0]->asset),
                                sinew_asset_animation_count(models[1]->asset)};
    pairing p = {.models = models, .partners = partners};
    snw_map names[2] = {{0}, {0}};
    bool *repeated[2] = {SNW_NEW(arena, bool, counts[0]), SNW_NEW(arena, bool, counts[1])};
    if (!init_pairing(&p, counts, arena)) {
        return snw_arena_failure(arena, error);
    }
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < counts[side]; i++) {
            const char *name = sinew_asset_animation(models[side]->asset, i)->name;
            const uint32_t first = snw_map_add(&names[side], arena, name, strlen(name), i);
            if (first != SINEW_NONE && (first != i || !*name)) {
                repeated[side][first] = repeated[side][i] = true;
            }
        }
    }
    for (uint32_t i = 0; i < counts[0]; i++) {
        const char *name = sinew_asset_animation(models[0]->asset, i)->name;
        const uint32_t other = repeated[0][i] ? SINEW_NONE : snw_map_find(&names[1], name, strlen(name));
        pair(&p, i, other == SINEW_NONE || repeated[1][other] ? SINEW_NONE : other);
    }
    for (uint32_t i = 0; i < counts[0] && i < counts[1]; i++) {
        pair(&p, i, i);
    }
    return snw_arena_status(arena, error);
}
