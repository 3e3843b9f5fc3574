/* Packing for the vertex shader: its sizes and its refusals. tests/shader checks what the shader makes of it.
 */
#include "runtime/fixture.h"

#include <math.h>
#include <stdlib.h>

enum {
    VERTICES = 16 * SINEW_GPU_WIDTH,
    TARGETS = 100
};

static void keeps_targets_sparse(void) {
    sinew_rig *rig = make_rig(&(sinew_node){.parent = SINEW_NONE}, 1, NULL, 0);
    float *positions = make_memory(VERTICES, 3 * sizeof(float));
    positions[3 * 5000] = 1;
    sinew_morph_target targets[TARGETS];
    const uint32_t moved[] = {9000, 9020};
    for (size_t i = 0; i < TARGETS; i++) { /* Every other one is dense in form only. */
        targets[i] = (sinew_morph_target){.vertices = i % 2 ? moved : NULL,
                                          .count = 2,
                                          .positions = i % 2 ? positions + 3 * 4999 : positions};
    }
    const sinew_primitive primitive = {.vertex_count = VERTICES, .positions = positions, .targets = targets};
    const sinew_mesh_desc desc = {.primitives = &primitive, .primitive_count = 1, .target_count = TARGETS};
    sinew_mesh *mesh = NULL;
    CHECK_OK(sinew_mesh_create(rig, &desc, &mesh, &last_error));

    /* A texel for each vertex fills 16 rows, and each target adds three. */
    size_t rows = 0;
    CHECK_OK(sinew_gpu_pack_primitive(mesh, 0, NULL, &rows, &last_error));
    CHECK(rows == 17);
    float *texels = make_memory(rows * SINEW_GPU_WIDTH, 4 * sizeof(float));
    rows = 16;
    CHECK_FAILS(sinew_gpu_pack_primitive(mesh, 0, texels, &rows, &last_error), SINEW_ERROR_ARGUMENT,
                "17 rows");
    CHECK_OK(sinew_gpu_pack_primitive(mesh, 0, texels, &rows, &last_error));
    CHECK_FAILS(sinew_gpu_pack_primitive(mesh, 1, texels, &rows, &last_error), SINEW_ERROR_ARGUMENT,
                "no primitive 1");
    sinew_mesh_destroy(mesh);

    CHECK_OK(sinew_mesh_create(rig, &(sinew_mesh_desc){.fault = "it needs Draco"}, &mesh, &last_error));
    CHECK_FAILS(sinew_gpu_pack_primitive(mesh, 0, NULL, &rows, &last_error), SINEW_ERROR_UNSUPPORTED,
                "Draco");
    sinew_mesh_destroy(mesh);
    free(texels);
    free(positions);
    sinew_rig_destroy(rig);
}

static void lists_only_weights_that_count(void) {
    float texels[3 * 4];
    CHECK_OK(sinew_gpu_pack_weights(FLOATS(0, 0.5F, 0, -2, 0), 5, texels, &last_error));
    CHECK_FAILS(sinew_gpu_pack_weights(FLOATS(1, NAN), 2, texels, &last_error), SINEW_ERROR_ARGUMENT,
                "finite");
    CHECK_FLOATS(texels, 0, 2, 0, 0, 0, 1, 0.5, 0, 0, 3, -2, 0, 0);
}

static void counts_rows(void) {
    CHECK(sinew_gpu_rows(0) == 1 && sinew_gpu_rows(2048) == 1 && sinew_gpu_rows(2049) == 2);
}

int main(void) {
    static const test_case tests[] = {TEST(keeps_targets_sparse), TEST(lists_only_weights_that_count),
                                      TEST(counts_rows)};
    return run_tests(tests, COUNT_OF(tests));
}
