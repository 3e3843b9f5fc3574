/* The default repairs of skins. They store the numbers that the loader plays. */
#include "io/gltf/read/data.h"
#include "io/gltf/read/primitives.h"
#include "review/repair/repairs.h"

#define SLACK_PER_WEIGHT 2e-7 /* That the Khronos validator allows on a vertex's sum. */

bool snw_repair_inverse_binds(snw_document_repair *repair, uint32_t skin) {
    snw_document *document = repair->rewrite.document;
    snw_arena *arena = &document->arena;
    const uint32_t old = document->skins[skin].inverse_binds;
    snw_branch *reference = snw_tree_at(repair->rewrite.draft.root, "skins/%u/inverseBindMatrices", skin);
    if (!repair->inverse_binds) {
        repair->inverse_binds = (snw_new_accessor **)snw_arena_zeroed(arena, document->counts[SNW_ACCESSORS],
                                                                      sizeof(snw_new_accessor *));
    }
    if (!reference || !repair->inverse_binds) {
        return false;
    }
    const snw_accessor *accessor = &document->accessors[old];
    if (!repair->inverse_binds[old]) {
        float *matrices = snw_arena_copy(arena, accessor->floats, (size_t)accessor->count, sizeof(float[16]));
        for (size_t i = 3; matrices && i < 16 * accessor->count; i += 4) {
            matrices[i] = i % 16 == 15 ? 1 : 0;
        }
        const snw_new_accessor made = {matrices, accessor->count, SNW_F32, SNW_MAT4, 0, SINEW_NONE};
        repair->inverse_binds[old] = SNW_COPY(arena, snw_new_accessor, &made, 1);
    }
    snw_replace_accessor(repair, reference, old, repair->inverse_binds[old]);
    return true;
}

/* The joints and weights of a primitive, and of all that share them. Set s of vertex v is at 4 (s n + v). */
typedef struct snw_influences {
    uint16_t *joints;
    float *weights;
    size_t vertex_count, set_count;
    snw_new_accessor *accessors; /* The joints and then the weights of each set. */
    bool joints_changed, weights_changed;
} influences;

static size_t slot_at(const influences *all, size_t vertex, size_t slot) {
    return 4 * (slot % all->set_count * all->vertex_count + vertex) + slot / all->set_count;
}

/* `seen` has, for each joint, where its weight is, counting from 1; it is left zeroed. */
static void repair_vertex(influences *all, size_t vertex, uint32_t joint_count, size_t *seen) {
    const size_t slot_count = 4 * all->set_count;
    bool lost_weight = false;
    for (size_t slot = 0; slot < slot_count; slot++) {
        const size_t at = slot_at(all, vertex, slot);
        const uint32_t joint = all->joints[at];
        const bool counts = all->weights[at] > 0 && joint < joint_count;
        if (counts && !seen[joint]) {
            seen[joint] = at + 1;
            continue;
        }
        if (counts) {
            all->weights[seen[joint] - 1] += all->weights[at];
        }
        lost_weight |= all->weights[at] != 0;
        all->joints_changed |= joint != 0;
        all->weights[at] = 0;
        all->joints[at] = 0;
    }
    float sum = 0;
    double exact_sum = 0;
    size_t terms = 0;
    for (size_t slot = 0; slot < slot_count; slot++) {
        const size_t at = slot_at(all, vertex, slot);
        seen[all->joints[at]] = 0;
        sum += all->weights[at];
        exact_sum += all->weights[at];
        terms += all->weights[at] > 0;
    }
    /* A vertex with no weight follows its mesh's node, which no weights can say. */
    const bool is_off =
        terms && isfinite(exact_sum) && fabs((double)sum - 1) > SLACK_PER_WEIGHT * (double)terms;
    for (size_t slot = 0; is_off && slot < slot_count; slot++) {
        float *weight = &all->weights[slot_at(all, vertex, slot)];
        *weight = (float)(*weight / exact_sum);
    }
    all->weights_changed |= lost_weight || is_off;
}

static const float *vertex_floats(snw_document *document, uint32_t index, size_t vertex_count) {
    const snw_accessor *accessor = index == SINEW_NONE ? NULL : &document->accessors[index];
    const bool fits =
        accessor && snw_is_stored(accessor) && accessor->shape == SNW_VEC4 && accessor->count == vertex_count;
    return fits && snw_accessor_floats(document, index) && !accessor->fault ? accessor->floats : NULL;
}

/* Nothing changes if some of the data cannot be read. */
static influences read_and_repair(snw_document *document, const snw_primitive *primitive,
                                  uint32_t joint_count) {
    snw_arena *arena = &document->arena;
    influences all = {.vertex_count = (size_t)primitive->vertex_count, .set_count = primitive->set_count};
    const size_t numbers = 4 * all.vertex_count;
    all.joints = snw_arena_zeroed(arena, all.set_count, numbers * sizeof *all.joints);
    all.weights = snw_arena_zeroed(arena, all.set_count, numbers * sizeof *all.weights);
    all.accessors = SNW_NEW(arena, snw_new_accessor, 2 * all.set_count);
    size_t *seen = SNW_NEW(arena, size_t, (size_t)joint_count + 1);
    if (!all.joints || !all.weights || !all.accessors || !seen) {
        return all;
    }
    for (size_t set = 0; set < all.set_count; set++) {
        const float *joints = vertex_floats(document, primitive->sets[set].joints, all.vertex_count);
        const float *weights = vertex_floats(document, primitive->sets[set].weights, all.vertex_count);
        if (!joints || !weights) {
            return all;
        }
        for (size_t i = 0; i < numbers; i++) {
            if (!(joints[i] >= 0 && joints[i] <= UINT16_MAX)) {
                return all;
            }
            all.joints[set * numbers + i] = (uint16_t)joints[i];
        }
        memcpy(all.weights + set * numbers, weights, numbers * sizeof *weights);
        all.accessors[2 * set] = (snw_new_accessor){
            all.joints + set * numbers, all.vertex_count, SNW_U16, SNW_VEC4, SNW_VERTEX_BUFFER, SINEW_NONE};
        all.accessors[2 * set + 1] = (snw_new_accessor){
            all.weights + set * numbers, all.vertex_count, SNW_F32, SNW_VEC4, SNW_VERTEX_BUFFER, SINEW_NONE};
    }
    for (size_t vertex = 0; vertex < all.vertex_count; vertex++) {
        repair_vertex(&all, vertex, joint_count, seen);
    }
    for (size_t set = 0; set < all.set_count; set++) { /* Joints that were bytes stay so. */
        const uint16_t *joints = all.joints + set * numbers;
        uint8_t *bytes = document->accessors[primitive->sets[set].joints].component == SNW_U8
                             ? SNW_NEW(arena, uint8_t, numbers)
                             : NULL;
        for (size_t i = 0; bytes && i < numbers; i++) {
            bytes[i] = (uint8_t)joints[i];
        }
        all.accessors[2 * set].bytes = bytes ? (const void *)bytes : joints;
        all.accessors[2 * set].component = bytes ? SNW_U8 : SNW_U16;
    }
    return all;
}

static bool count_joints(snw_document_repair *repair) {
    snw_document *document = repair->rewrite.document;
    uint32_t *counts = SNW_NEW(&document->arena, uint32_t, document->counts[SNW_MESHES]);
    for (uint32_t i = 0; counts && i < document->counts[SNW_NODES]; i++) {
        const snw_node *node = &document->nodes[i];
        if (node->mesh != SINEW_NONE && node->skin != SINEW_NONE &&
            document->skins[node->skin].joints.count > counts[node->mesh]) {
            counts[node->mesh] = document->skins[node->skin].joints.count;
        }
    }
    repair->joint_counts = counts;
    return counts != NULL;
}

/* NULL if the arena failed. */
static const influences *influences_of(snw_document_repair *repair, const snw_primitive *primitive,
                                       uint32_t joint_count) {
    snw_arena *arena = repair->rewrite.draft.arena;
    const size_t key_count = 2 * (size_t)primitive->set_count + 1;
    const uint32_t next = (uint32_t)repair->influence_indices.count;
    uint32_t *key = SNW_NEW(arena, uint32_t, key_count);
    influences *list =
        snw_arena_grow(arena, repair->influences, next, &repair->influence_capacity, sizeof *list);
    if (!key || !list) {
        return NULL;
    }
    repair->influences = list;
    key[0] = joint_count;
    memcpy(key + 1, primitive->sets, primitive->set_count * sizeof *primitive->sets);
    const uint32_t index = snw_map_add(&repair->influence_indices, arena, key, key_count * sizeof *key, next);
    if (index == next) {
        list[index] = read_and_repair(repair->rewrite.document, primitive, joint_count);
    }
    return index == SINEW_NONE ? NULL : &list[index];
}

bool snw_repair_influences(snw_document_repair *repair, const snw_fault *fault) {
    const snw_primitives primitives = snw_mesh_primitives(repair->rewrite.document, fault->at[0]);
    if (fault->at[1] >= primitives.count || (!repair->joint_counts && !count_joints(repair))) {
        return false;
    }
    const snw_primitive *primitive = &primitives.items[fault->at[1]];
    const influences *all = primitive->draco_view == SINEW_NONE && primitive->set_count
                                ? influences_of(repair, primitive, repair->joint_counts[fault->at[0]])
                                : NULL;
    if (!all) {
        return false;
    }
    snw_branch *attributes = snw_tree_at(repair->rewrite.draft.root, "meshes/%u/primitives/%u/attributes",
                                         fault->at[0], fault->at[1]);
    for (uint32_t i = 0; i < 2 * primitive->set_count; i++) {
        snw_branch *reference = snw_tree_find(attributes, i % 2 ? "WEIGHTS_%u" : "JOINTS_%u", i / 2);
        if (i % 2 ? all->weights_changed : all->joints_changed) {
            snw_replace_accessor(repair, reference,
                                 i % 2 ? primitive->sets[i / 2].weights : primitive->sets[i / 2].joints,
                                 &all->accessors[i]);
        }
    }
    return strstr(fault->pointer, "/WEIGHTS_") ? all->weights_changed
                                               : all->joints_changed || all->weights_changed;
}
