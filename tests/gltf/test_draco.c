/* Draco meshes. It runs against the build's adapter, and again against one compiled without the library. */
#include "gltf/mesh_fixture.h"
#include "io/gltf/import/draco.h"

#include <sys/resource.h>

/* Written by hand from the bitstream's specification: one triangle, in the sequential encoding. */
// clang-format off
static const unsigned char triangle[] = {
    'D', 'R', 'A', 'C', 'O', 2, 2, 1, 0, 0, 0, /* Version 2.2, a mesh, no flags. */
    1, 3, 1, 2, 0, 1,                          /* One face, three points, and plain indices. */
    1, 1, 0, 2, 3, 0, 7, 0,                    /* One attribute: positions, as 3 unsigned bytes, with id 7. */
    0, 0, 0, 255, 0, 0, 0, 51, 0};
// clang-format on

#define MODEL(id)                                                                                       \
    "'accessors':[{'componentType':5121,'normalized':true,'type':'VEC3','count':3},"                    \
    "{'componentType':5126,'type':'SCALAR','count':1},{'componentType':5126,'type':'VEC3','count':1}]," \
    "'nodes':[{'mesh':0}],'animations':[{'samplers':[{'input':1,'output':2}],"                          \
    "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}],"                            \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'extensions':{'KHR_draco_mesh_compression':" \
    "{'bufferView':0,'attributes':{'POSITION':" id "}}}}]}]"

static void check_only_clips_play(loaded result, const char *cause, const char *code) {
    CHECK_EQUAL(result.status, SINEW_OK);
    CHECK(sinew_asset_animation(result.asset, 0)->clip);
    check_mesh_fault(result, cause, code);
}

static void a_triangle_decodes(void) {
    const loaded result = load_with_buffer(MODEL("7"), triangle, sizeof triangle, DEFAULTS);
    CHECK(!first_mesh(&result)->fault);
    const sinew_primitive *primitive = first_mesh(&result)->primitives;
    CHECK_EQUAL(primitive->index_count, 3);
    CHECK(same_bits(primitive->indices, ((uint32_t[]){2, 0, 1}), 12));
    CHECK(same_bits(primitive->positions, ((float[]){0, 0, 0, 1, 0, 0, 0, 0.2F, 0}), 36));
    sinew_asset_destroy(result.asset);
}

static void damage_spoils_the_mesh_alone(void) {
    check_only_clips_play(load_with_buffer(MODEL("0"), triangle, sizeof triangle, DEFAULTS), "no attribute 0",
                          "DRACO_INVALID");
    for (size_t size = 1; size < sizeof triangle; size++) {
        check_only_clips_play(load_with_buffer(MODEL("7"), triangle, size, DEFAULTS), "Draco",
                              "DRACO_INVALID");
    }
}

static void metadata_is_read_only_if_it_is_all_there(void) {
    static unsigned char data[40000] = {'D', 'R', 'A', 'C', 'O', 2, 2, 1, 0, 0, 0x80};
    /* For attribute 7, nothing; for the file, the entry k=v, and the empty children a and b. */
    static const unsigned char metadata[] = {1, 7, 0, 0, 1, 1, 'k', 1, 'v', 2, 1, 'a', 0, 0, 1, 'b', 0, 0};
    memcpy(data + 11, metadata, sizeof metadata);
    memcpy(data + 11 + sizeof metadata, triangle + 11, sizeof triangle - 11);
    const loaded result = load_with_buffer(MODEL("7"), data, sizeof triangle + sizeof metadata, DEFAULTS);
    CHECK(!first_mesh(&result)->fault);
    sinew_asset_destroy(result.asset);
    /* 1,000 levels that each claim 32,768 children, for which the library would take 786 MB. */
    for (size_t level = 0; level < 1000; level++) {
        memcpy(data + 11 + 5 * level, (const unsigned char[]){0, 0, 0x80, 0x80, 2}, 5);
    }
    check_only_clips_play(load_with_buffer(MODEL("7"), data, sizeof data, DEFAULTS), "Draco",
                          "DRACO_INVALID");
    struct rusage used;
    CHECK_EQUAL(getrusage(RUSAGE_SELF, &used), 0);
    CHECK_RANGE(used.ru_maxrss, 1, 200 << 10);
}

static void the_missing_library_is_named(void) {
    check_only_clips_play(load_with_buffer(MODEL("7"), triangle, sizeof triangle, DEFAULTS),
                          "built without Draco", "DRACO_UNSUPPORTED");
}

int main(void) {
    const test_case with[] = {TEST(a_triangle_decodes), TEST(damage_spoils_the_mesh_alone),
                              TEST(metadata_is_read_only_if_it_is_all_there)};
    const test_case without[] = {TEST(the_missing_library_is_named)};
    return snw_draco_is_built() ? run_tests_once(with, COUNT_OF(with))
                                : run_tests_once(without, COUNT_OF(without));
}
