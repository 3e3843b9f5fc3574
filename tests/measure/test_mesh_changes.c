/* What a diff says of meshes. Two joints hold a strip that is 2 long, whose first target lifts its near end
 * by 0.3 and whose second lifts its far end by as much; the node has a quarter of the first. A second node
 * shows a shorter strip. */
#include "offline/measure/diff.h"

#include "harness/check.h"

#include <math.h>

enum {
    VERTICES = 40,
    STRIP = 2, /* Its node. */
    NO_CHANGE = -1
};

typedef struct recipe {
    bool reorders, rounds, rescales, splits; /* As compressors do. */
    bool bends, stretches;                   /* As modellers do. */
    bool swaps_targets, zeroes_targets, drops_target, renames_target;
    bool repaints, doubles, swaps_meshes;
    bool unnamed, copies, shares, rigid, without_meshes;
} recipe;

static float stored(recipe r, double value) {
    return (float)((r.rounds ? round(value * 1000) / 1000 : value) * (r.rescales ? 512 : 1));
}

static sinew_mesh *make_strip(recipe r, const sinew_rig *rig, const char *name, double length) {
    float positions[VERTICES][3], offsets[2][VERTICES][3] = {0}, weights[VERTICES][2];
    uint32_t joints[VERTICES][2];
    for (int i = 0; i < VERTICES; i++) {
        const int at = r.reorders ? i * 7 % VERTICES : i;
        const int rung = i / 2;
        const double u = rung / 19.0;
        positions[at][0] = stored(r, length * u * (r.stretches ? 1.5 : 1));
        positions[at][1] = stored(r, r.bends ? u * u : 0);
        positions[at][2] = stored(r, i % 2 * (r.stretches ? 0.75 : 0.5));
        offsets[r.swaps_targets][at][1] = stored(r, r.zeroes_targets ? 0 : 0.3 * (1 - u));
        offsets[!r.swaps_targets][at][1] = stored(r, r.zeroes_targets ? 0 : 0.3 * u);
        weights[at][1] = (float)(r.repaints ? u * u : r.rounds ? round(u * 255) / 255 : u);
        weights[at][0] = 1 - weights[at][1];
        joints[at][0] = 0;
        joints[at][1] = 1;
    }
    uint32_t indices[VERTICES];
    for (uint32_t i = 0; i < VERTICES; i++) {
        indices[i] = i;
    }
    const sinew_primitive primitive = {
        .indices = indices,
        .index_count = r.splits ? VERTICES / 2 : VERTICES,
        .vertex_count = VERTICES,
        .influence_count = 2,
        .positions = positions[0],
        .joints = joints[0],
        .weights = weights[0],
        .targets = (const sinew_morph_target[]){{.positions = offsets[0][0]}, {.positions = offsets[1][0]}},
        .topology = SINEW_POINTS};
    sinew_primitive second = primitive;
    second.indices += VERTICES - primitive.index_count;
    const sinew_mesh_desc desc = {.name = r.unnamed ? NULL : name,
                                  .primitives = (const sinew_primitive[]){primitive, second},
                                  .primitive_count = r.doubles || r.splits ? 2 : 1,
                                  .target_count = r.drops_target ? 1 : 2,
                                  .target_names = (const char *[]){"near", r.renames_target ? "tip" : "far"}};
    sinew_mesh *mesh = NULL;
    CHECK_OK(sinew_mesh_create(rig, &desc, &mesh, &last_error));
    return mesh;
}

static sinew_asset *make_asset(recipe r) {
    const uint32_t targets = r.drops_target ? 1 : 2;
    const sinew_node nodes[] = {
        {.name = "a", .parent = SINEW_NONE},
        {.name = "b", .parent = SINEW_NONE},
        {.name = "strip",
         .parent = SINEW_NONE,
         .weight_count = targets,
         .weights = (const float[]){0.25F, 0}},
        {.name = "stub", .parent = SINEW_NONE, .weight_count = r.shares ? targets : 2}};
    sinew_rig *rig = NULL;
    CHECK_OK(sinew_rig_create(&(sinew_rig_desc){.nodes = nodes, .node_count = 4}, &rig, &last_error));
    const float s = r.rescales ? 1.0F / 512 : 1;
    const float binds[2][16] = {{s, [5] = s, [10] = s, [15] = 1}, {s, [5] = s, [10] = s, [15] = 1}};
    sinew_skin *skin = NULL;
    CHECK_OK(sinew_skin_create(
        rig,
        &(sinew_skin_desc){.joints = (const uint32_t[]){0, 1}, .joint_count = 2, .inverse_binds = binds[0]},
        &skin, &last_error));
    sinew_mesh *meshes[2] = {NULL, NULL};
    if (!r.without_meshes) {
        const recipe plain = {
            .reorders = r.reorders, .rounds = r.rounds, .rescales = r.rescales, .unnamed = r.unnamed};
        meshes[0] = make_strip(r, rig, "strip", 2);
        meshes[1] = make_strip(plain, rig, "stub", r.copies ? 2 : 1.25);
    }
    const uint32_t skin_index = r.rigid ? SINEW_NONE : 0;
    const sinew_attachment attachments[] = {{.mesh = SINEW_NONE, .skin = SINEW_NONE},
                                            {.mesh = SINEW_NONE, .skin = SINEW_NONE},
                                            {.mesh = r.swaps_meshes, .skin = skin_index},
                                            {.mesh = !r.swaps_meshes && !r.shares, .skin = skin_index}};
    const sinew_asset_desc desc = {.rig = rig,
                                   .skins = &skin,
                                   .skin_count = 1,
                                   .attachments = attachments,
                                   .meshes = meshes,
                                   .mesh_count = r.without_meshes ? 0 : 2};
    sinew_asset *asset = NULL;
    CHECK_OK(sinew_asset_create(&desc, &asset, &last_error));
    return asset;
}

/* In both directions. A swap is a change of each node, and any other is one change. */
static void check_diff(recipe first, recipe second, int kind, double distance) {
    sinew_asset *assets[2] = {make_asset(first), make_asset(second)};
    snw_arena arena = snw_arena_make(NULL);
    snw_model models[2];
    for (int side = 0; side < 2; side++) {
        CHECK_OK(snw_model_init(&models[side], &arena, assets[side], NULL, &last_error));
    }
    for (int side = 0; side < 2; side++) {
        sinew_diff diff = {0};
        CHECK_OK(snw_diff_models((const snw_model *[]){&models[side], &models[!side]}, 1e-4, &arena, &diff,
                                 &last_error));
        CHECK_EQUAL(diff.different, kind != NO_CHANGE);
        CHECK_EQUAL(diff.node_change_count, (kind != NO_CHANGE) + second.swaps_meshes);
        for (uint32_t i = 0; i < diff.node_change_count; i++) {
            CHECK_EQUAL(diff.node_changes[i].kind,
                        side && kind == SINEW_NODE_PRIMITIVE_ADDED ? SINEW_NODE_PRIMITIVE_REMOVED : kind);
            CHECK_EQUAL(diff.node_changes[i].nodes[0], STRIP + i);
        }
        CHECK_NEAR(diff.gap.distance, distance, 1e-6);
    }
    snw_arena_free(&arena);
    sinew_asset_destroy(assets[0]);
    sinew_asset_destroy(assets[1]);
}

#define TWIN .reorders = true, .rounds = true, .rescales = true
static const recipe original = {0};

static void a_twin_is_no_change(void) {
    check_diff(original, original, NO_CHANGE, 0);
    check_diff(original, (recipe){.reorders = true}, NO_CHANGE, 0);
    check_diff(original, (recipe){.rounds = true}, NO_CHANGE, 0);
    check_diff(original, (recipe){TWIN}, NO_CHANGE, 0);
    check_diff((recipe){.splits = true}, (recipe){TWIN}, NO_CHANGE, 0);
    check_diff(original, (recipe){.without_meshes = true}, NO_CHANGE, 0);
}

static void remodelling_is_no_change(void) {
    check_diff(original, (recipe){.bends = true}, NO_CHANGE, 0);
    check_diff(original, (recipe){.bends = true, .unnamed = true}, NO_CHANGE, 0);
    check_diff(original, (recipe){.stretches = true}, NO_CHANGE, 0);
    check_diff((recipe){.copies = true}, (recipe){.copies = true, .bends = true}, NO_CHANGE, 0);
}

/* An end that rose by a quarter of 0.3 no longer does. */
static void other_targets_on_the_same_vertices_are_measured(void) {
    check_diff(original, (recipe){.swaps_targets = true}, SINEW_NODE_MORPHS_CHANGED, 0.075);
    check_diff(original, (recipe){.zeroes_targets = true}, SINEW_NODE_MORPHS_CHANGED, 0.075);
    check_diff((recipe){.rigid = true}, (recipe){.rigid = true, .swaps_targets = true},
               SINEW_NODE_MORPHS_CHANGED, 0.075);
}

static void a_twin_hides_no_change(void) {
    check_diff(original, (recipe){TWIN, .swaps_targets = true}, SINEW_NODE_MORPHS_CHANGED, 0);
    check_diff(original, (recipe){TWIN, .zeroes_targets = true}, SINEW_NODE_MORPHS_CHANGED, 0);
    check_diff(original, (recipe){TWIN, .repaints = true}, SINEW_NODE_SKIN_WEIGHTS_CHANGED, 0);
    check_diff((recipe){.rigid = true},
               (recipe){.rigid = true, .reorders = true, .rounds = true, .swaps_meshes = true},
               SINEW_NODE_MESH_REPLACED, 0);
}

static void a_target_that_went_or_was_renamed_is_a_change(void) {
    check_diff(original, (recipe){.drops_target = true}, SINEW_NODE_MORPHS_CHANGED, 0);
    check_diff(original, (recipe){.drops_target = true, .without_meshes = true}, SINEW_NODE_MORPHS_CHANGED,
               0);
    check_diff(original, (recipe){.renames_target = true, .bends = true}, SINEW_NODE_MORPHS_CHANGED, 0);
}

static void swapped_meshes_are_known_without_names(void) {
    check_diff((recipe){.unnamed = true}, (recipe){.unnamed = true, .swaps_meshes = true},
               SINEW_NODE_MESH_REPLACED, 0);
}

static void a_primitive_is_named_once_for_all_nodes_that_show_it(void) {
    check_diff(original, (recipe){.doubles = true}, SINEW_NODE_PRIMITIVE_ADDED, 0);
    check_diff((recipe){.shares = true}, (recipe){.shares = true, .doubles = true},
               SINEW_NODE_PRIMITIVE_ADDED, 0);
}

int main(void) {
    const test_case tests[] = {TEST(a_twin_is_no_change),
                               TEST(remodelling_is_no_change),
                               TEST(other_targets_on_the_same_vertices_are_measured),
                               TEST(a_twin_hides_no_change),
                               TEST(a_target_that_went_or_was_renamed_is_a_change),
                               TEST(swapped_meshes_are_known_without_names),
                               TEST(a_primitive_is_named_once_for_all_nodes_that_show_it)};
    return run_tests_once(tests, COUNT_OF(tests));
}
