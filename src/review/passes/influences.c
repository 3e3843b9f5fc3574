/* Which joints the meshes' vertices are weighted to, and how many influence one vertex. */
#include "review/passes/passes.h"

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

/* For each index into a skin, up to `count`: whether a vertex of the mesh is weighted to it. */
typedef struct used_joints {
    bool *flags;
    uint32_t count;
} used_joints;

/* Returns the most influences on one vertex. The loader has dropped those on joints past `used`. */
static uint32_t read_mesh(const sinew_mesh_desc *mesh, used_joints used) {
    uint32_t most = 0;
    for (const sinew_primitive *part = mesh->primitives;
         part && part < mesh->primitives + mesh->primitive_count; part++) {
        for (size_t i = 0; part->weights && i < (size_t)part->vertex_count * part->influence_count; i++) {
            if (part->weights[i] > 0 && part->joints[i] < used.count) {
                const uint32_t rank =
                    (uint32_t)(i % part->influence_count) + 1; /* The heaviest come first. */
                most = rank > most ? rank : most;
                used.flags[part->joints[i]] = true;
            }
        }
    }
    return most;
}

void snw_find_weighted_joints(snw_reviewer *reviewer) {
    const snw_document *document = &reviewer->document;
    const uint32_t *counts = document->counts;
    reviewer->is_joint = SNW_NEW(&reviewer->scratch, bool, counts[SNW_NODES]);
    reviewer->is_weighted = SNW_NEW(&reviewer->scratch, bool, counts[SNW_NODES]);
    reviewer->influences = SNW_NEW(&reviewer->scratch, uint32_t, counts[SNW_MESHES]);
    used_joints *used = SNW_NEW(&reviewer->scratch, used_joints, counts[SNW_MESHES]);
    if (!reviewer->is_joint || !reviewer->is_weighted || !reviewer->influences || !used) {
        return;
    }
    for (uint32_t i = 0; i < counts[SNW_SKINS]; i++) {
        flag_joints(document->skins[i].joints, reviewer->is_joint);
    }
    for (const snw_node *node = document->nodes; node < document->nodes + counts[SNW_NODES]; node++) {
        if (node->mesh != SINEW_NONE && node->skin != SINEW_NONE &&
            document->skins[node->skin].joints.count > used[node->mesh].count) {
            used[node->mesh].count = document->skins[node->skin].joints.count;
        }
    }
    for (uint32_t i = 0; i < counts[SNW_MESHES]; i++) {
        const sinew_mesh_desc *mesh =
            reviewer->asset ? sinew_mesh_describe(sinew_asset_mesh(reviewer->asset, i)) : NULL;
        used[i].flags = mesh && !mesh->fault && snw_document_reserve(&reviewer->document, used[i].count, 1)
                            ? SNW_NEW(&reviewer->scratch, bool, used[i].count)
                            : NULL;
        reviewer->influences[i] = !used[i].count ? 0 : used[i].flags ? read_mesh(mesh, used[i]) : SINEW_NONE;
    }
    for (const snw_node *node = document->nodes; node < document->nodes + counts[SNW_NODES]; node++) {
        const snw_indices joints = node->mesh == SINEW_NONE || node->skin == SINEW_NONE
                                       ? (snw_indices){0}
                                       : document->skins[node->skin].joints;
        /* Many nodes can share a large skin, so the memory limit bounds the time. */
        const bool fits = snw_document_reserve(&reviewer->document, joints.count, 1);
        for (uint32_t i = 0; fits && i < joints.count; i++) {
            if (joints.values[i] != SINEW_NONE && (!used[node->mesh].flags || used[node->mesh].flags[i])) {
                reviewer->is_weighted[joints.values[i]] = true;
            }
        }
    }
}
