/* Which joints the meshes' vertices are weighted to, and how many influence one vertex. */
#include "io/gltf/read/primitives.h"
#include "review/passes/passes.h"

enum {
    MAX_SETS = 16,
    JOINT_INDICES = 1 << 16
};

typedef struct joint_list {
    uint32_t *items;
    size_t count, capacity;
    bool unknown; /* The weights cannot be read, so any joint may have some. */
} joint_list;

static const float *read_vectors(snw_document *document, uint32_t index, uint64_t count) {
    if (index == SINEW_NONE) {
        return NULL;
    }
    const snw_accessor *accessor = &document->accessors[index];
    const bool fits = accessor->shape == SNW_VEC4 && accessor->count == count && snw_is_stored(accessor);
    return fits ? snw_accessor_floats(document, index) : NULL;
}

/* `last_mesh` tells for each joint index the last mesh, counted from 1, that lists it. */
static void read_primitive(snw_reviewer *reviewer, uint32_t mesh, const snw_primitive *primitive,
                           uint32_t *last_mesh, joint_list *list) {
    snw_document *document = &reviewer->document;
    const uint64_t vertices = primitive->vertex_count;
    const uint32_t sets = primitive->set_count < MAX_SETS ? primitive->set_count : MAX_SETS;
    const float *joints[MAX_SETS];
    const float *weights[MAX_SETS];
    for (uint32_t set = 0; set < sets; set++) {
        joints[set] = read_vectors(document, primitive->sets[set].joints, vertices);
        weights[set] = read_vectors(document, primitive->sets[set].weights, vertices);
        /* Primitives may share accessors, so the charge is what bounds the work. */
        if (!joints[set] || !weights[set] || !snw_document_reserve(document, vertices, 1)) {
            list->unknown = true;
            reviewer->influences[mesh] = SINEW_NONE;
            return;
        }
    }
    for (size_t vertex = 0; vertex < vertices; vertex++) {
        uint32_t count = 0;
        for (size_t i = 0; i < 4 * (size_t)sets; i++) {
            const float joint = joints[i / 4][4 * vertex + i % 4];
            if (weights[i / 4][4 * vertex + i % 4] == 0 || !(joint >= 0 && joint < JOINT_INDICES)) {
                continue;
            }
            count++;
            if (last_mesh[(uint32_t)joint] != mesh + 1) {
                last_mesh[(uint32_t)joint] = mesh + 1;
                list->items = snw_arena_grow(&reviewer->scratch, list->items, list->count, &list->capacity,
                                             sizeof(uint32_t));
                if (!list->items) {
                    *list = (joint_list){.unknown = true};
                    return;
                }
                list->items[list->count++] = (uint32_t)joint;
            }
        }
        reviewer->influences[mesh] = count > reviewer->influences[mesh] ? count : reviewer->influences[mesh];
    }
}

static bool same_sets(const snw_primitive *a, const snw_primitive *b) {
    return a->set_count == b->set_count && memcmp(a->sets, b->sets, a->set_count * sizeof *a->sets) == 0;
}

static void flag_joints(snw_indices joints, bool *flags) {
    for (uint32_t i = 0; i < joints.count; i++) {
        if (joints.values[i] != SINEW_NONE) {
            flags[joints.values[i]] = true;
        }
    }
}

void snw_flag_joints_of(snw_reviewer *reviewer, const bool *users, bool *flags) {
    const snw_document *document = &reviewer->document;
    bool *seen = SNW_NEW(&reviewer->scratch, bool, document->counts[SNW_SKINS]);
    for (uint32_t i = 0; seen && i < document->counts[SNW_NODES]; i++) {
        const uint32_t skin = document->nodes[i].skin;
        if (users[i] && skin != SINEW_NONE && !seen[skin]) {
            seen[skin] = true;
            flag_joints(document->skins[skin].joints, flags);
        }
    }
}

static void flag_weighted(snw_reviewer *reviewer, const joint_list *lists, bool *weighted) {
    const snw_document *document = &reviewer->document;
    uint32_t(*pairs)[2] = snw_arena_zeroed(&reviewer->scratch, document->counts[SNW_NODES], sizeof *pairs);
    snw_map seen = {0};
    for (uint32_t i = 0; pairs && i < document->counts[SNW_NODES]; i++) {
        const snw_node *node = &document->nodes[i];
        if (node->mesh == SINEW_NONE || node->skin == SINEW_NONE) {
            continue;
        }
        const joint_list *list = &lists[node->mesh];
        const snw_indices joints = document->skins[node->skin].joints;
        pairs[i][0] = node->skin;
        pairs[i][1] = list->unknown ? SINEW_NONE : node->mesh;
        if (snw_map_add(&seen, &reviewer->scratch, pairs[i], sizeof *pairs, i) != i) {
            continue;
        }
        if (list->unknown || list->count > joints.count) {
            flag_joints(joints, weighted);
            continue;
        }
        for (size_t j = 0; j < list->count; j++) {
            if (list->items[j] < joints.count && joints.values[list->items[j]] != SINEW_NONE) {
                weighted[joints.values[list->items[j]]] = true;
            }
        }
    }
}

void snw_find_weighted_joints(snw_reviewer *reviewer, bool *weighted) {
    const snw_document *document = &reviewer->document;
    const uint32_t *counts = document->counts;
    bool *is_joint = SNW_NEW(&reviewer->scratch, bool, counts[SNW_NODES]);
    reviewer->is_joint = is_joint;
    reviewer->influences = SNW_NEW(&reviewer->scratch, uint32_t, counts[SNW_MESHES]);
    if (!counts[SNW_SKINS]) {
        return;
    }
    joint_list *lists = SNW_NEW(&reviewer->scratch, joint_list, counts[SNW_MESHES]);
    uint32_t *last_mesh = SNW_NEW(&reviewer->scratch, uint32_t, JOINT_INDICES);
    if (!is_joint || !reviewer->influences || !lists || !last_mesh) {
        return;
    }
    for (uint32_t i = 0; i < counts[SNW_SKINS]; i++) {
        flag_joints(document->skins[i].joints, is_joint);
    }
    for (uint32_t mesh = 0; mesh < counts[SNW_MESHES]; mesh++) {
        const snw_primitives all = snw_mesh_primitives(&reviewer->document, mesh);
        for (uint32_t i = 0; document->arena.status == SINEW_OK && i < all.count; i++) {
            if (all.items[i].set_count && !(i && same_sets(&all.items[i], &all.items[i - 1]))) {
                read_primitive(reviewer, mesh, &all.items[i], last_mesh, &lists[mesh]);
            }
        }
    }
    flag_weighted(reviewer, lists, weighted);
}
