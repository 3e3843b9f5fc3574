/* Random meshes against the specification's formulas, and what a mesh promises about memory. */
#include "runtime/deform_fixture.h"
#include "runtime/random_model.h"
#include "runtime/reference.h"

#include <math.h>
#include <string.h>

static mesh_draft draft;

typedef struct random_pose {
    sinew_deformation deformation;
    float matrices[16 * (MOST_JOINTS + 1)]; /* The node's, and then the palette. */
    float weights[MOST_TARGETS];
    float size;
} random_pose;

/* The matrices are near enough to each other that no blend of them is close to flat. */
static void make_random_pose(generator *random, uint32_t joint_count, random_pose *out) {
    const float sizes[] = {1, 1, 1e-10F, 1e9F};
    const sinew_matrix_layout layout = (sinew_matrix_layout)random_below(random, 2);
    const size_t floats = layout == SINEW_MATRIX_3X4_ROWS ? 12 : 16;
    const float mirror = random_below(random, 3) ? 1 : -1;
    out->size = sizes[random_below(random, COUNT_OF(sizes))];
    float around[4];
    random_rotation(random, around);
    for (size_t i = 0; i <= joint_count; i++) {
        sinew_transform t;
        for (int c = 0; c < 3; c++) {
            t.translation[c] = out->size * random_between(random, -2, 2);
            t.scale[c] = out->size * random_between(random, 0.6F, 1.5F) * (c == 1 ? mirror : 1);
        }
        for (int c = 0; c < 4; c++) {
            t.rotation[c] = around[c] + random_between(random, -0.15F, 0.15F);
        }
        const matrix m = matrix_compose(&t);
        for (size_t at = 0; at < floats; at++) {
            out->matrices[i * floats + at] = (float)m.m[floats == 12 ? at % 4 * 4 + at / 4 : at];
        }
    }
    for (size_t t = 0; t < MOST_TARGETS; t++) {
        out->weights[t] = random_below(random, 4) ? random_between(random, -1, 1.5F) : 0;
    }
    out->deformation = (sinew_deformation){.layout = layout, .world = out->matrices};
    out->deformation.weights = random_below(random, 6) ? out->weights : NULL;
    out->deformation.palette = random_below(random, 8) ? out->matrices + floats : NULL;
    out->deformation.joint_count = joint_count;
}

static void check_vertex(const random_pose *pose, size_t v, const vertex *got, const vertex *untouched) {
    double want[3][3];
    reference_deform(&draft, &pose->deformation, v, want);
    CHECK_FLOATS(got->position, 1e-5 * pose->size, want[0][0], want[0][1], want[0][2]);
    vertex rest = *got;
    memcpy(rest.position, untouched->position, sizeof rest.position);
    if (draft.primitive.normals) {
        CHECK_FLOATS(got->normal, 1e-5, want[1][0], want[1][1], want[1][2]);
        memcpy(rest.normal, untouched->normal, sizeof rest.normal);
    }
    if (draft.primitive.tangents) {
        CHECK_FLOATS(got->tangent, 1e-5, want[2][0], want[2][1], want[2][2], draft.tangents[4 * v + 3]);
        memcpy(rest.tangent, untouched->tangent, sizeof rest.tangent);
    }
    CHECK(same_bits(&rest, untouched, sizeof rest));
}

/* Tight arrays take another way out of the kernel, and a palette with gaps another way in. */
static void check_other_strides(const sinew_mesh *mesh, const random_pose *pose, const vertex *interleaved) {
    static float tight[3][4 * (MOST_VERTICES + 1)];
    static float spaced[MOST_JOINTS][17];
    sinew_deformation deformation = pose->deformation;
    const size_t floats = deformation.layout == SINEW_MATRIX_3X4_ROWS ? 12 : 16;
    for (size_t i = 0; deformation.palette && i < deformation.joint_count; i++) {
        memcpy(spaced[i], deformation.palette + i * floats, floats * sizeof(float));
    }
    deformation.palette = deformation.palette ? spaced[0] : NULL;
    deformation.stride = sizeof spaced[0];
    memset(tight, 0x55, sizeof tight);
    deform_into(mesh, &deformation,
                &(sinew_vertices){.positions = {.data = tight[0]},
                                  .normals = {.data = tight[1]},
                                  .tangents = {.data = tight[2]}});
    for (size_t v = 0; v <= draft.primitive.vertex_count; v++) {
        CHECK(same_bits(tight[0] + 3 * v, interleaved[v].position, 3 * sizeof(float)));
        CHECK(same_bits(tight[1] + 3 * v, interleaved[v].normal, 3 * sizeof(float)));
        CHECK(same_bits(tight[2] + 4 * v, interleaved[v].tangent, 4 * sizeof(float)));
    }
}

static void check_copy(const sinew_rig *rig, const sinew_mesh *mesh, const random_pose *pose,
                       const vertex *want) {
    static vertex got[MOST_VERTICES + 1];
    sinew_mesh *copy = NULL;
    CHECK_OK(sinew_mesh_create(rig, sinew_mesh_describe(mesh), &copy, &last_error));
    const sinew_primitive *a = sinew_mesh_describe(mesh)->primitives;
    const sinew_primitive *b = sinew_mesh_describe(copy)->primitives;
    const size_t bytes = sizeof(float) * a->vertex_count * a->influence_count;
    CHECK(a->influence_count == b->influence_count);
    CHECK(!bytes || (same_bits(a->weights, b->weights, bytes) && same_bits(a->joints, b->joints, bytes)));
    memset(got, 0x55, sizeof got);
    deform(copy, &pose->deformation, got);
    CHECK(same_bits(got, want, sizeof got));
    sinew_mesh_destroy(copy);
}

static void random_meshes_agree_with_the_formulas(void) {
    static const uint32_t counts[] = {0, 1, 3, 4, 7, 8, 9, 63, 64, 65, 127, 128, 129, MOST_VERTICES};
    static random_pose pose;
    static vertex got[MOST_VERTICES + 1];
    generator random = {6};
    counter memory = {0};
    const sinew_allocator allocator = counting_allocator(&memory);
    sinew_rig *rig = random_rig(&random, &allocator);
    for (size_t round = 0; round < 700; round++) {
        const uint32_t count = counts[round % COUNT_OF(counts)];
        const uint32_t joint_count = round % 3 ? 1 + random_below(&random, 20) : MOST_JOINTS;
        random_mesh(&random, count, joint_count, &draft);
        make_random_pose(&random, joint_count, &pose);
        if (round % 5 == 0) { /* Scaled to sum to 1, the second is too small for a float. */
            draft.weights[0] = 1e30F;
            draft.weights[1] = 1e-30F;
            draft.joints[0] = 0;
        }
        sinew_mesh *mesh = make_mesh(rig, &draft.primitive, draft.target_count);
        const size_t calls = memory.calls;
        sinew_box box;
        memset(got, 0x55, sizeof got);
        deform(mesh, &pose.deformation, got);
        CHECK_OK(sinew_mesh_bounds(mesh, &pose.deformation, &box, &last_error));
        CHECK(memory.calls == calls);
        for (size_t v = 0; v < count; v++) {
            check_vertex(&pose, v, &got[v], &got[MOST_VERTICES]);
            CHECK(box_holds(&box, got[v].position));
        }
        CHECK(same_bits(&got[count], &got[MOST_VERTICES], sizeof got[0]));
        check_other_strides(mesh, &pose, got);
        check_copy(rig, mesh, &pose, got);
        sinew_mesh_destroy(mesh);
    }
    sinew_rig_destroy(rig);
}

static void each_allocation_may_fail(void) {
    generator random = {7};
    counter memory = {0};
    const sinew_allocator allocator = counting_allocator(&memory);
    sinew_rig *rig = random_rig(&random, &allocator);
    sinew_clip *clip = random_clip(&random, rig);
    const size_t live = memory.live;
    for (int round = 0; round < 20; round++) {
        random_mesh(&random, MOST_VERTICES, MOST_JOINTS, &draft);
        const sinew_mesh_desc desc = {
            .primitives = &draft.primitive, .primitive_count = 1, .target_count = draft.target_count};
        sinew_status status = SINEW_ERROR_OUT_OF_MEMORY;
        for (size_t nth = 1; status != SINEW_OK; nth++) {
            sinew_mesh *mesh = NULL;
            sinew_box box;
            memory.fail_at = memory.calls + nth;
            status = sinew_mesh_create(rig, &desc, &mesh, NULL);
            CHECK((status == SINEW_OK) == (mesh != NULL));
            status = mesh ? sinew_mesh_clip_bounds(mesh, SINEW_NONE, NULL, clip, &box, NULL) : status;
            sinew_mesh_destroy(mesh);
            CHECK(status == (memory.calls < memory.fail_at ? SINEW_OK : SINEW_ERROR_OUT_OF_MEMORY));
            CHECK(memory.live == live);
        }
    }
    sinew_clip_destroy(clip);
    sinew_rig_destroy(rig);
}

int main(void) {
    const test_case tests[] = {
        TEST(random_meshes_agree_with_the_formulas),
        TEST(each_allocation_may_fail),
    };
    return run_tests(tests, COUNT_OF(tests));
}
