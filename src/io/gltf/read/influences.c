/* Checks the joints and weights of vertices against the skins that their mesh is used with. An exporter
 * repeats a fault in thousands of vertices, so each kind is counted, and reported once for an attribute. */
#include "io/gltf/read/data.h"
#include "io/gltf/read/primitives.h"
#include "io/text/number.h"

#include <math.h>
#include <stdio.h>

typedef enum fault_kind {
    BEYOND_SKIN,
    REPEATED,
    IDLE,
    NEGATIVE,
    NOT_ONE,
    FAULT_KINDS
} fault_kind;

typedef struct tally {
    uint64_t count; /* Of vertices. */
    uint64_t first, last;
    float value; /* At the first. */
} tally;

typedef struct set_survey {
    const float *joints;
    const float *weights;
    tally faults[FAULT_KINDS];
} set_survey;

typedef struct surveyor {
    uint64_t *weighted_at; /* For each joint, the last visit that gave it weight. */
    uint64_t visits;
    snw_map done; /* Primitives may share accessors. From those and the number of joints, into `surveys`. */
    set_survey **surveys;
    size_t capacity;
} surveyor;

typedef struct mesh_use {
    bool has_joints;
    uint32_t joint_count; /* Of its smallest skin; 0 if it has none. */
    uint32_t skin;
} mesh_use;

static void note(tally *fault, uint64_t vertex, float value) {
    if (!fault->count) {
        *fault = (tally){1, vertex, vertex, value};
    }
    fault->count += fault->last != vertex;
    fault->last = vertex;
}

/* The sum is made as the Khronos validator makes it, in floats and in its order, so that both give one
 * verdict.
 */
static void survey_vertex(surveyor *state, set_survey *sets, uint32_t set_count, uint32_t joint_count,
                          size_t vertex) {
    const double slack_per_weight = 2e-7;
    const uint64_t visit = ++state->visits;
    float sum = 0;
    uint32_t terms = 0;
    for (size_t at = 4 * vertex; at < 4 * vertex + 4; at++) {
        for (set_survey *set = sets; set < sets + set_count; set++) {
            const uint32_t joint = (uint32_t)set->joints[at];
            const float weight = set->weights[at];
            if (joint >= joint_count) {
                note(&set->faults[BEYOND_SKIN], vertex, (float)joint);
            } else if (weight != 0) {
                const bool repeated = state->weighted_at[joint] == visit;
                state->weighted_at[joint] = visit;
                if (repeated) {
                    note(&set->faults[REPEATED], vertex, (float)joint);
                }
                if (weight < 0) {
                    note(&set->faults[NEGATIVE], vertex, weight);
                } else if (!repeated) {
                    sum += weight;
                    terms++;
                }
            } else if (joint) {
                note(&set->faults[IDLE], vertex, (float)joint);
            }
        }
    }
    if (fabs((double)sum - 1) > slack_per_weight * terms) {
        for (uint32_t i = 0; i < set_count; i++) {
            note(&sets[i].faults[NOT_ONE], vertex, sum);
        }
    }
}

static const float *vertex_data(snw_document *document, const snw_primitive *primitive, uint32_t index) {
    const snw_accessor *accessor = index == SINEW_NONE ? NULL : &document->accessors[index];
    return accessor && snw_is_stored(accessor) && accessor->count == primitive->vertex_count
               ? snw_accessor_floats(document, index)
               : NULL;
}

/* One for each set, or NULL if some of the data cannot be read. */
static const set_survey *survey(snw_document *document, surveyor *state, const snw_primitive *primitive,
                                uint32_t joint_count) {
    snw_arena *arena = &document->arena;
    const uint32_t set_count = primitive->set_count;
    const size_t key_count = 2 * (size_t)set_count + 1;
    set_survey *sets = SNW_NEW(arena, set_survey, set_count);
    uint32_t *key = SNW_NEW(arena, uint32_t, key_count);
    if (!sets || !key) {
        return NULL;
    }
    for (uint32_t i = 0; i < set_count; i++) {
        sets[i].joints = vertex_data(document, primitive, primitive->sets[i].joints);
        sets[i].weights = vertex_data(document, primitive, primitive->sets[i].weights);
        if (!sets[i].joints || !sets[i].weights) {
            return NULL;
        }
    }
    key[0] = joint_count;
    memcpy(key + 1, primitive->sets, set_count * sizeof *primitive->sets);
    const uint32_t next = (uint32_t)state->done.count;
    state->surveys = snw_arena_grow(arena, state->surveys, next, &state->capacity, sizeof(set_survey *));
    const uint32_t at = snw_map_add(&state->done, arena, key, key_count * sizeof *key, next);
    if (!state->surveys || at == SINEW_NONE) {
        return NULL;
    }
    if (at == next) {
        /* This bounds the time, as primitives can pair a few large accessors in very many ways. */
        if (!snw_document_reserve(document, primitive->vertex_count, sizeof(float[4]) * set_count)) {
            return NULL;
        }
        state->surveys[at] = sets;
        for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
            survey_vertex(state, sets, set_count, joint_count, vertex);
        }
    }
    return state->surveys[at];
}

static void report_set(snw_document *document, const snw_json_path *attributes, uint32_t set,
                       const tally *faults, const mesh_use *use, uint64_t vertex_count) {
    static const struct {
        snw_rule_id rule;
        const char *attribute, *before, *after;
    } forms[FAULT_KINDS] = {
        {SNW_ACCESSOR_JOINTS_INDEX_OOB, "JOINTS", "names joint", ""},
        {SNW_ACCESSOR_JOINTS_INDEX_DUPLICATE, "JOINTS", "weights joint", " twice"},
        {SNW_ACCESSOR_JOINTS_USED_ZERO_WEIGHT, "JOINTS", "names joint", " with a weight of 0"},
        {SNW_ACCESSOR_WEIGHTS_NEGATIVE, "WEIGHTS", "has a weight of", ""},
        {SNW_ACCESSOR_WEIGHTS_NON_NORMALIZED, "WEIGHTS", "has valid weights that sum to", ", not 1"}};
    for (size_t kind = 0; kind < FAULT_KINDS; kind++) {
        const tally *fault = &faults[kind];
        if (!fault->count) {
            continue;
        }
        char name[32];
        char bound[64] = "";
        (void)snprintf(name, sizeof name, "%s_%" PRIu32, forms[kind].attribute, set);
        if (kind == BEYOND_SKIN) {
            (void)snprintf(bound, sizeof bound, ", but the last of skin %" PRIu32 " is %" PRIu32, use->skin,
                           use->joint_count - 1);
        }
        snw_report(document, forms[kind].rule, SNW_AT(attributes, name),
                   "vertex %" PRIu64 " %s %s%s%s (%" PRIu64 " of %" PRIu64 " vertices)", fault->first,
                   forms[kind].before, snw_number_float(fault->value).text, forms[kind].after, bound,
                   fault->count, vertex_count);
    }
}

static void check_pairing(snw_document *document, uint32_t index, mesh_use *use) {
    const snw_node *node = &document->nodes[index];
    const snw_json_path *where = SNW_ITEM(NULL, "nodes", index);
    if (node->skin == SINEW_NONE) {
        if (use->has_joints) {
            snw_report(document, SNW_NODE_SKINNED_MESH_WITHOUT_SKIN, where,
                       "mesh %" PRIu32 " has joints and weights, but node %" PRIu32 " has no skin",
                       node->mesh, index);
        }
        return;
    }
    if (!use->has_joints) {
        snw_report(document, SNW_NODE_SKIN_WITH_NON_SKINNED_MESH, where,
                   "node %" PRIu32 " has a skin, but mesh %" PRIu32 " has no pair of joints and weights",
                   index, node->mesh);
    }
    const uint32_t joint_count = document->skins[node->skin].joints.count;
    if (joint_count && (!use->joint_count || joint_count < use->joint_count)) {
        use->joint_count = joint_count;
        use->skin = node->skin;
    }
}

static void check_mesh(snw_document *document, surveyor *state, uint32_t mesh, const mesh_use *use) {
    const snw_primitives primitives = snw_mesh_primitives(document, mesh);
    for (uint32_t i = 0; i < primitives.count; i++) {
        const snw_primitive *primitive = &primitives.items[i];
        const snw_json_path *where =
            SNW_AT(SNW_ITEM(SNW_ITEM(NULL, "meshes", mesh), "primitives", i), "attributes");
        const set_survey *sets =
            primitive->set_count ? survey(document, state, primitive, use->joint_count) : NULL;
        for (uint32_t set = 0; sets && set < primitive->set_count; set++) {
            report_set(document, where, set, sets[set].faults, use, primitive->vertex_count);
        }
    }
}

void snw_check_influences(snw_document *document) {
    if (document->influences_checked) {
        return;
    }
    document->influences_checked = true;
    uint32_t most_joints = 0;
    for (uint32_t i = 0; i < document->counts[SNW_SKINS]; i++) {
        const uint32_t count = document->skins[i].joints.count;
        most_joints = count > most_joints ? count : most_joints;
    }
    surveyor state = {.weighted_at = SNW_NEW(&document->arena, uint64_t, most_joints)};
    mesh_use *uses = SNW_NEW(&document->arena, mesh_use, document->counts[SNW_MESHES]);
    if (!state.weighted_at || !uses) {
        return;
    }
    for (uint32_t mesh = 0; mesh < document->counts[SNW_MESHES]; mesh++) {
        const snw_primitives primitives = snw_mesh_primitives(document, mesh);
        for (uint32_t i = 0; i < primitives.count; i++) {
            uses[mesh].has_joints = uses[mesh].has_joints || primitives.items[i].set_count;
        }
    }
    for (uint32_t i = 0; i < document->counts[SNW_NODES]; i++) {
        if (document->nodes[i].mesh != SINEW_NONE) {
            check_pairing(document, i, &uses[document->nodes[i].mesh]);
        }
    }
    for (uint32_t mesh = 0; mesh < document->counts[SNW_MESHES]; mesh++) {
        if (uses[mesh].joint_count) {
            check_mesh(document, &state, mesh, &uses[mesh]);
        }
    }
}
