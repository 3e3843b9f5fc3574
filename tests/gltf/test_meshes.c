/* Importing meshes. Each test lays out numbers, and describes them in JSON. */
#include "gltf/mesh_fixture.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    float positions[9];
    uint8_t joints[12];
    float weights[12];
    uint32_t indices[3];
    float differences[6];
    uint8_t colors[12];
    float broken[9];
} numbers = {{0, 0, 0, 1, 0, 0, 0, 1, 0},
             {0, 1, 0, 0, 9, 1, 0, 0, 9, 0, 0, 0},
             {1, 3, 0, 0, 0.5F, 0.5F, 0, 0, 1, 0, 0, 0},
             {2, 0, 16777217},
             {1, 2, 3, 4, 5, 6},
             {255, 0, 51, 0, 255, 0, 0, 0, 255},
             {NAN}};

enum {
    JSON_ROOM = 3000
};

/* Accessors: 0 positions, 1 joints, 2 weights, 3 two indices, 4 three, 5 and 6 sparse at vertices 2 and 0,
 * 7 colours, 8 a NaN, 9 a million zeros. */
static loaded load_mesh(const char *primitives, const char *rest, sinew_load_options options) {
    char json[JSON_ROOM];
    (void)snprintf(
        json, sizeof json,
        "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':3},"
        "{'bufferView':0,'byteOffset':36,'componentType':5121,'type':'VEC4','count':3},"
        "{'bufferView':0,'byteOffset':48,'componentType':5126,'type':'VEC4','count':3},"
        "{'bufferView':0,'byteOffset':96,'componentType':5125,'type':'SCALAR','count':2},"
        "{'bufferView':0,'byteOffset':96,'componentType':5125,'type':'SCALAR','count':3},"
        "{'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':1,'indices':{'bufferView':0,"
        "'byteOffset':96,'componentType':5125},'values':{'bufferView':0,'byteOffset':108}}},"
        "{'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':1,'indices':{'bufferView':0,"
        "'byteOffset':100,'componentType':5125},'values':{'bufferView':0,'byteOffset':120}}},"
        "{'bufferView':0,'byteOffset':132,'componentType':5121,'normalized':true,'type':'VEC3','count':3},"
        "{'bufferView':0,'byteOffset':144,'componentType':5126,'type':'VEC3','count':3},"
        "{'componentType':5126,'type':'VEC3','count':1e6}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[0.5,0.25,0,1]}}],"
        "'meshes':[{'extras':{'targetNames':['smile']},'primitives':[%s]}]%s",
        primitives, rest);
    return load_with_buffer(json, &numbers, sizeof numbers, options);
}

static void attributes_indices_and_material_are_kept(void) {
    const loaded result = load_mesh(
        "{'attributes':{}},{'attributes':{'POSITION':0,'COLOR_0':7},'indices':3,'mode':1,'material':0}", "",
        DEFAULTS);
    const sinew_primitive *primitives = first_mesh(&result)->primitives;
    CHECK_STRING(result.warnings, "");
    CHECK_EQUAL(primitives[0].vertex_count, 0);
    CHECK(same_bits(primitives[1].positions, numbers.positions, sizeof numbers.positions));
    CHECK_EQUAL(primitives[1].index_count, 2);
    CHECK(same_bits(primitives[1].indices, numbers.indices, 8));
    CHECK_EQUAL(primitives[1].topology, SINEW_LINES);
    CHECK(same_bits(primitives[1].colors, ((float[]){1, 0, 0.2F, 1, 0, 1, 0, 1}), 32));
    CHECK(same_bits(primitives[1].base_color, ((float[]){0.5F, 0.25F, 0, 1}), 16));
    sinew_asset_destroy(result.asset);
}

static void sparse_targets_stay_sparse(void) {
    const loaded result = load_mesh("{'attributes':{'POSITION':0,'NORMAL':0},"
                                    "'targets':[{'POSITION':5,'NORMAL':6},{'POSITION':0,'NORMAL':5}]}",
                                    "", DEFAULTS);
    const sinew_mesh_desc *mesh = first_mesh(&result);
    const sinew_morph_target *targets = mesh->primitives[0].targets;
    CHECK_STRING(mesh->target_names[0], "smile");
    CHECK_STRING(mesh->target_names[1], "");
    CHECK_EQUAL(targets[0].count, 2);
    CHECK(same_bits(targets[0].vertices, ((uint32_t[]){0, 2}), 8));
    CHECK(same_bits(targets[0].positions, ((float[]){0, 0, 0, 1, 2, 3}), 24));
    CHECK(same_bits(targets[0].normals, ((float[]){4, 5, 6, 0, 0, 0}), 24));
    CHECK(!targets[1].vertices);
    CHECK(same_bits(targets[1].normals, ((float[]){0, 0, 0, 0, 0, 0, 1, 2, 3}), 36));
    sinew_asset_destroy(result.asset);
}

#define SKINNED \
    "{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'indices':3,'targets':[{'POSITION':5}]}"
#define WORN ",'nodes':[{'mesh':0,'skin':0},{},{}],'skins':[{'joints':[1,2]}]"

static void bad_influences_warn_and_are_dropped(void) {
    const loaded result = load_mesh(SKINNED, WORN, DEFAULTS);
    const sinew_primitive *primitive = first_mesh(&result)->primitives;
    CHECK_STRING(result.warnings,
                 "ACCESSOR_JOINTS_INDEX_OOB /meshes/0/primitives/0/attributes/JOINTS_0\n"
                 "ACCESSOR_WEIGHTS_NON_NORMALIZED /meshes/0/primitives/0/attributes/WEIGHTS_0\n");
    CHECK_EQUAL(primitive->influence_count, 2);
    CHECK(same_bits(primitive->joints, ((uint32_t[]){1, 0, 1, 0, 0, 0}), 24));
    CHECK(same_bits(primitive->weights, ((float[]){0.75F, 0.25F, 1, 0, 0, 0}), 24));
    sinew_asset_destroy(result.asset);
}

static void an_unreadable_mesh_has_a_fault(void) {
    static const char *const cases[][3] = {
        {"{'attributes':{'POSITION':8}}", "NaN", "ACCESSOR_INVALID_FLOAT"},
        {"{'attributes':{'POSITION':2}}", "must be VEC3", "INVALID_FORMAT"},
        {"{'attributes':{'POSITION':99}}", "no accessor 99", "UNRESOLVED_REFERENCE"},
        {"{'attributes':{'POSITION':0},'indices':4}", "past its vertices", "MESH_UNUSABLE"},
        {"{'attributes':{'POSITION':0},'indices':0}", "unsigned", "MESH_UNUSABLE"},
        {"{'attributes':{'POSITION':0},'targets':[{'POSITION':8}]}", "NaN", "ACCESSOR_INVALID_FLOAT"},
        {"{'attributes':{'POSITION':0,'JOINTS_0':1}}", "WEIGHTS", "JOINTS_WEIGHTS_MISMATCH"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        check_mesh_fault(load_mesh(cases[i][0], "", DEFAULTS), cases[i][1], cases[i][2]);
    }
}

static void bad_normals_are_left_out(void) {
    const loaded result = load_mesh("{'attributes':{'POSITION':0,'NORMAL':8}}", "", DEFAULTS);
    CHECK(!first_mesh(&result)->fault);
    CHECK(!first_mesh(&result)->primitives[0].normals);
    CHECK_STRING(result.warnings, "ACCESSOR_INVALID_FLOAT /meshes/0/primitives/0/attributes/NORMAL\n");
    sinew_asset_destroy(result.asset);
}

static void every_copy_counts_against_decoded_bytes(void) {
#define HUGE_ONE "{'attributes':{'POSITION':9}}"
    sinew_load_options options = {.limits.decoded_bytes = 50000000};
    loaded result = load_mesh(HUGE_ONE, "", options);
    CHECK_EQUAL(first_mesh(&result)->primitives[0].vertex_count, 1000000);
    sinew_asset_destroy(result.asset);
    check_refused(load_mesh(HUGE_ONE "," HUGE_ONE, "", options), SINEW_ERROR_LIMIT, "", "decoded_bytes");
    options.skip_meshes = true;
    result = load_mesh(HUGE_ONE "," HUGE_ONE, "", options);
    CHECK_EQUAL(result.status, SINEW_OK);
    CHECK_EQUAL(sinew_asset_mesh_count(result.asset), 0);
    sinew_asset_destroy(result.asset);
}

static void a_high_joint_counts_against_decoded_bytes(void) {
    static const struct {
        float weights[4];
        uint16_t joints[4];
    } vertex = {{1}, {UINT16_MAX}};
    static const char json[] =
        "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':1},"
        "{'bufferView':0,'byteOffset':16,'componentType':5123,'type':'VEC4','count':1},"
        "{'bufferView':0,'componentType':5126,'type':'VEC4','count':1}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}]";
    check_refused(
        load_with_buffer(json, &vertex, sizeof vertex, (sinew_load_options){.limits.decoded_bytes = 1000000}),
        SINEW_ERROR_LIMIT, "", "decoded_bytes");
}

static void a_saved_mesh_comes_back(void) {
    const loaded first = load_mesh(SKINNED, WORN, DEFAULTS);
    const sinew_save_desc desc = {.rig = sinew_asset_rig(first.asset), .asset = first.asset};
    CHECK_EQUAL(sinew_gltf_save_file(&desc, SCRATCH "mesh.glb", NULL), SINEW_OK);
    const loaded second = load_path(SCRATCH "mesh.glb", DEFAULTS);
    const sinew_primitive *primitive = first_mesh(&second)->primitives;
    CHECK(same_bits(primitive->positions, numbers.positions, sizeof numbers.positions));
    CHECK(same_bits(primitive->weights, first_mesh(&first)->primitives[0].weights, 24));
    CHECK_EQUAL(primitive->targets[0].vertices[0], 2);
    CHECK(same_bits(primitive->targets[0].positions, numbers.differences, 12));
    CHECK_STRING(first_mesh(&second)->target_names[0], "smile");
    CHECK_EQUAL(sinew_asset_attachment(second.asset, 0)->skin, 0);
    sinew_asset_destroy(first.asset);
    sinew_asset_destroy(second.asset);
}

static void *allocate_until(void *counts, size_t size) {
    int *turns_and_live = counts;
    if (turns_and_live[0]-- == 0) {
        return NULL;
    }
    turns_and_live[1]++;
    return malloc(size);
}

static void release_counted(void *counts, void *memory) {
    ((int *)counts)[1]--;
    free(memory);
}

static void no_failed_allocation_leaks(void) {
    int counts[2] = {-1, 0};
    for (int turn = 0; counts[0] < 0; turn++) {
        counts[0] = turn;
        const sinew_allocator allocator = {allocate_until, release_counted, counts};
        const loaded result = load_mesh(SKINNED, WORN, (sinew_load_options){.allocator = &allocator});
        CHECK_EQUAL(result.status, counts[0] < 0 ? SINEW_ERROR_OUT_OF_MEMORY : SINEW_OK);
        sinew_asset_destroy(result.asset);
        CHECK_EQUAL(counts[1], 0);
    }
}

int main(void) {
    const test_case tests[] = {TEST(attributes_indices_and_material_are_kept),
                               TEST(sparse_targets_stay_sparse),
                               TEST(bad_influences_warn_and_are_dropped),
                               TEST(an_unreadable_mesh_has_a_fault),
                               TEST(bad_normals_are_left_out),
                               TEST(every_copy_counts_against_decoded_bytes),
                               TEST(a_high_joint_counts_against_decoded_bytes),
                               TEST(a_saved_mesh_comes_back),
                               TEST(no_failed_allocation_leaks)};
    return run_tests_once(tests, COUNT_OF(tests));
}
