/* Skins and morphs where players have gone wrong, with values worked out by hand. */
#include "runtime/deform_fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ROOT .parent = SINEW_NONE
#define QUARTER_ABOUT_Z FLOATS(0, 0, HALF_ROOT_F, HALF_ROOT_F)
#define NODES(...) (const sinew_node[]){__VA_ARGS__}, COUNT_OF(((const sinew_node[]){__VA_ARGS__}))
#define BOUND_TO(count, ...) .influence_count = (count), .joints = INDICES(__VA_ARGS__)

/* One vertex, by default at (1, 0, 0), on node 0. The skin has every node and no inverse bind matrices. The
 * clip is empty, or has the one track. */
static vertex pose_vertex(const sinew_node *nodes, uint32_t count, sinew_primitive primitive,
                          const sinew_track *track) {
    uint32_t joints[MOST_JOINTS];
    for (uint32_t i = 0; i < count; i++) {
        joints[i] = i;
    }
    const float one[] = {1, 0, 0};
    primitive.vertex_count = 1;
    primitive.positions = one;
    primitive.weights = primitive.weights ? primitive.weights : one;
    sinew_rig *rig = make_rig(nodes, count, NULL, 0);
    sinew_skin *skin = make_skin(rig, joints, count, NULL);
    sinew_clip *clip = make_clip(rig, track, track != NULL);
    sinew_mesh *mesh = make_mesh(rig, &primitive, nodes[0].weight_count);
    const sinew_deformation deformation = deformation_at(clip, 0, 0, skin);
    vertex out = {0};
    deform(mesh, &deformation, &out);
    sinew_mesh_destroy(mesh);
    sinew_clip_destroy(clip);
    sinew_skin_destroy(skin);
    sinew_rig_destroy(rig);
    return out;
}

static void plain_ancestors_move_their_joints(void) {
    sinew_rig *rig =
        make_rig(NODES({ROOT, .rotation = QUARTER_ABOUT_Z}, {.parent = 0, .translation = FLOATS(1, 0, 0)},
                       {.parent = 1, .translation = FLOATS(0, 2, 0)}, {.parent = 2}),
                 NULL, 0);
    sinew_skin *skin = make_skin(rig, INDICES(1, 3), 2, NULL);
    sinew_clip *clip = make_clip(rig, NULL, 0);
    sinew_mesh *mesh =
        make_mesh(rig,
                  &(sinew_primitive){
                      .vertex_count = 1, .positions = FLOATS(1, 0, 0), BOUND_TO(1, 1), .weights = FLOATS(1)},
                  0);
    const sinew_deformation deformation = deformation_at(clip, 0, 0, skin);
    vertex out;
    deform(mesh, &deformation, &out);
    CHECK_FLOATS(out.position, 1e-6, -2, 2, 0);
    sinew_mesh_destroy(mesh);
    sinew_clip_destroy(clip);
    sinew_skin_destroy(skin);
    sinew_rig_destroy(rig);
}

/* The mesh's node is at (1, 1, 0) in the world; joint 2 is at (0, 0, 100), and joint 3 at (0, 0, 200). */
static vertex on_far_joints(sinew_primitive primitive) {
    return pose_vertex(NODES({.parent = 1, .translation = FLOATS(0, 1, 0)},
                             {ROOT, .translation = FLOATS(1, 0, 0)}, {ROOT, .translation = FLOATS(0, 0, 100)},
                             {ROOT, .translation = FLOATS(0, 0, 200)}),
                       primitive, NULL);
}

/* Inverse binds taken from the rest pose would leave the vertex at (1, 0, 0). */
static void only_joints_count_and_missing_binds_are_identities(void) {
    const vertex out = on_far_joints((sinew_primitive){BOUND_TO(1, 2)});
    CHECK_FLOATS(out.position, 0, 1, 0, 100);
}

static void weights_are_made_to_sum_to_one(void) {
    vertex out = on_far_joints((sinew_primitive){BOUND_TO(1, 2), .weights = FLOATS(0.98F)});
    CHECK_FLOATS(out.position, 0, 1, 0, 100);
    out = on_far_joints((sinew_primitive){BOUND_TO(3, 2, 3, 0), .weights = FLOATS(1, 3, -1)});
    CHECK_FLOATS(out.position, 0, 1, 0, 175);
}

static void with_no_weight_left_a_vertex_follows_its_node(void) {
    vertex out = on_far_joints((sinew_primitive){BOUND_TO(2, 2, 3), .weights = FLOATS(0, 0)});
    CHECK_FLOATS(out.position, 0, 2, 1, 0);
    out = on_far_joints((sinew_primitive){BOUND_TO(1, 9), .weights = FLOATS(-1)});
    CHECK_FLOATS(out.position, 0, 2, 1, 0);
}

static void a_fifth_influence_and_a_257th_joint_count(void) {
    sinew_node nodes[257] = {{ROOT}};
    const float step[] = {0, 1, 0};
    for (uint32_t i = 1; i < 257; i++) {
        nodes[i] = (sinew_node){.parent = i - 1, .translation = step};
    }
    vertex out = pose_vertex(
        nodes, 257,
        (sinew_primitive){BOUND_TO(5, 0, 1, 2, 3, 14), .weights = FLOATS(0.2F, 0.2F, 0.2F, 0.2F, 0.2F)},
        NULL);
    CHECK_FLOATS(out.position, 1e-6, 1, 4, 0);
    out = pose_vertex(nodes, 257, (sinew_primitive){BOUND_TO(1, 256)}, NULL);
    CHECK_FLOATS(out.position, 0, 1, 256, 0);
}

static void morphing_comes_before_skinning(void) {
    const sinew_morph_target target = {
        .positions = FLOATS(4, 0, 0), .normals = FLOATS(0, 2, 0), .tangents = FLOATS(-2, 0, 0)};
    const vertex out =
        pose_vertex(NODES({ROOT, .rotation = QUARTER_ABOUT_Z, .weight_count = 1, .weights = FLOATS(0.5F)}),
                    (sinew_primitive){BOUND_TO(1, 0), .normals = FLOATS(1, 0, 0),
                                      .tangents = FLOATS(0, 1, 0, -1), .targets = &target},
                    NULL);
    CHECK_FLOATS(out.position, 1e-6, 0, 3, 0);
    CHECK_FLOATS(out.normal, 1e-6, -HALF_ROOT, HALF_ROOT, 0);
    CHECK_FLOATS(out.tangent, 1e-6, -HALF_ROOT, -HALF_ROOT, 0, -1);
}

static void each_node_has_its_own_morph_weights(void) {
    sinew_rig *rig = make_rig(
        NODES({ROOT, .weight_count = 1, .weights = FLOATS(0.25F)}, {ROOT, .weight_count = 1}), NULL, 0);
    sinew_clip *clip = make_clip(rig, NULL, 0);
    sinew_mesh *mesh =
        make_mesh(rig,
                  &(sinew_primitive){.vertex_count = 1,
                                     .positions = FLOATS(1, 0, 0),
                                     .targets = &(sinew_morph_target){.positions = FLOATS(0, 8, 0)}},
                  1);
    for (uint32_t node = 0; node < 2; node++) {
        const sinew_deformation deformation = deformation_at(clip, 0, node, NULL);
        vertex out;
        deform(mesh, &deformation, &out);
        CHECK_FLOATS(out.position, 0, 1, node ? 0 : 2, 0);
    }
    sinew_mesh_destroy(mesh);
    sinew_clip_destroy(clip);
    sinew_rig_destroy(rig);
}

static void a_blend_of_mirrored_bones_stays_mirrored(void) {
    const float mirror[] = {1, -1, 1};
    sinew_rig *rig = make_rig(NODES({ROOT, .scale = mirror}), NULL, 0);
    const sinew_track track = {
        .path = SINEW_PATH_SCALE, .key_count = 1, .times = FLOATS(0), .values = mirror};
    sinew_clip *clip = make_clip(rig, &track, 1);
    const sinew_graph_node nodes[] = {
        {.name = "mix", .type = SINEW_GRAPH_BLEND, .children = (const char *[]){"a", "b"}, .child_count = 2},
        {.name = "a", .clip = clip},
        {.name = "b", .clip = clip}};
    sinew_graph *graph = NULL;
    sinew_player *player = NULL;
    CHECK_OK(sinew_graph_create(rig, &(sinew_graph_desc){.nodes = nodes, .node_count = 3, .root = "mix"},
                                &graph, &last_error));
    CHECK_OK(sinew_player_create(graph, &player, &last_error));
    float world[16];
    const sinew_scratch scratch = {make_memory(sinew_graph_scratch_size(graph), 1),
                                   sinew_graph_scratch_size(graph)};
    CHECK_OK(sinew_evaluate_players(&player, 0, 1, &(sinew_output){.world = {.data = world}}, scratch,
                                    &last_error));
    sinew_mesh *mesh = make_mesh(
        rig,
        &(sinew_primitive){.vertex_count = 1, .positions = FLOATS(1, 2, 3), .normals = FLOATS(0.6F, 0.8F, 0)},
        0);
    vertex out;
    deform(mesh, &(sinew_deformation){.world = world}, &out);
    CHECK_FLOATS(out.position, 1e-6, 1, -2, 3);
    CHECK_FLOATS(out.normal, 1e-6, 0.6, -0.8, 0);
    free(scratch.memory);
    sinew_mesh_destroy(mesh);
    sinew_player_destroy(player);
    sinew_graph_destroy(graph);
    sinew_clip_destroy(clip);
    sinew_rig_destroy(rig);
}

static void zero_scale_leaves_directions_as_they_were(void) {
    const sinew_track hide = {
        .path = SINEW_PATH_SCALE, .node = 1, .key_count = 1, .times = FLOATS(0), .values = FLOATS(0, 0, 0)};
    const vertex out = pose_vertex(
        NODES({ROOT, .translation = FLOATS(5, 0, 0), .scale = FLOATS(0, 0, 0)}, {.parent = 0}),
        (sinew_primitive){BOUND_TO(1, 1), .normals = FLOATS(0, 3, 4), .tangents = FLOATS(1, 0, 0, 1)}, &hide);
    CHECK_FLOATS(out.position, 0, 5, 0, 0);
    CHECK_FLOATS(out.normal, 1e-6, 0, 0.6, 0.8);
    CHECK_FLOATS(out.tangent, 1e-6, 1, 0, 0, 1);
}

/* As a scale of z shrinks to 0, every normal tends to that axis, on the side that it faced. The child's turn
 * about z keeps the side, and leaves a determinant that is only rounding. */
static void a_flattened_normal_is_the_limit_of_thin_ones(void) {
    generator random = {3};
    for (int round = 0; round < 200; round++) {
        float q[4];
        random_rotation(&random, q);
        const float side = round % 2 ? 1 : -1;
        const vertex out = pose_vertex(
            NODES({ROOT, .rotation = q, .scale = FLOATS(1, 2, 0)},
                  {.parent = 0, .rotation = FLOATS(0.1F, 0.05F, random_between(&random, -1, 1), 1)}),
            (sinew_primitive){BOUND_TO(1, 1), .normals = FLOATS(0.6F, 0, 0.8F * side)}, NULL);
        CHECK_FLOATS(out.normal, 1e-5, side * 2 * (q[0] * q[2] + q[1] * q[3]),
                     side * 2 * (q[1] * q[2] - q[0] * q[3]), side * (1 - 2 * (q[0] * q[0] + q[1] * q[1])));
    }
}

static void wrong_meshes_and_calls_are_refused(void) {
    sinew_rig *rig = make_rig(NODES({ROOT}), NULL, 0);
    const sinew_primitive sound = {.vertex_count = 1, .positions = FLOATS(0, 0, 0)};
    sinew_primitive primitive = {.vertex_count = 1, .positions = FLOATS(0, NAN, 0)};
    sinew_mesh_desc desc = {.primitives = &primitive,
                            .primitive_count = 1,
                            .target_count = 1,
                            .target_names = (const char *[]){"smile"}};
    sinew_mesh *mesh = NULL;
    CHECK_FAILS(sinew_mesh_create(rig, &desc, &mesh, &last_error), SINEW_ERROR_INVALID, "not finite");
    primitive = sound;
    primitive.targets = &(sinew_morph_target){.vertices = INDICES(1), .count = 1};
    CHECK_FAILS(sinew_mesh_create(rig, &desc, &mesh, &last_error), SINEW_ERROR_INVALID, "do not exist");
    primitive = sound;
    CHECK_OK(sinew_mesh_create(rig, &desc, &mesh, &last_error));
    CHECK(sinew_mesh_find_morph_target(mesh, "smile") == 0 &&
          sinew_mesh_find_morph_target(mesh, "frown") == SINEW_NONE);
    float memory[256];
    vertex out;
    const sinew_scratch scratch = {memory, sizeof memory};
    const sinew_deformation none = {0};
    const sinew_vertices narrow = {.positions = {out.position, 8}};
    CHECK_FAILS(sinew_mesh_deform(mesh, 1, &none, &narrow, scratch, &last_error), SINEW_ERROR_ARGUMENT,
                "primitive 1");
    CHECK_FAILS(sinew_mesh_deform(mesh, 0, &none, &narrow, scratch, &last_error), SINEW_ERROR_ARGUMENT,
                "stride");
    CHECK_FAILS(sinew_mesh_deform(mesh, 0, &none, &narrow, (sinew_scratch){memory, 8}, &last_error),
                SINEW_ERROR_ARGUMENT, "scratch");
    CHECK_FAILS(sinew_mesh_deform(mesh, 0, &(sinew_deformation){.weights = FLOATS(NAN)}, &narrow, scratch,
                                  &last_error),
                SINEW_ERROR_ARGUMENT, "weight");
    sinew_mesh_destroy(mesh);
    desc.fault = "it needs Draco";
    CHECK_OK(sinew_mesh_create(rig, &desc, &mesh, &last_error));
    CHECK_FAILS(sinew_mesh_deform(mesh, 0, &none, &narrow, scratch, &last_error), SINEW_ERROR_UNSUPPORTED,
                "Draco");
    sinew_mesh_destroy(mesh);
    sinew_rig_destroy(rig);
}

/* Joint j moves by (j, 0, 0). Past 4,095 joints, offsets need their high bits; 5,003 vertices are several
 * chunks. */
static void long_meshes_and_large_skins_take_the_right_joints(void) {
    enum {
        VERTICES = 5003,
        MOST = 9000
    };
    static const uint32_t joint_counts[] = {4095, 4096, MOST};
    static float palette[MOST][12], positions[VERTICES][3], weights[VERTICES][4], got[VERTICES][3];
    static uint32_t joints[VERTICES][4];
    for (size_t j = 0; j < MOST; j++) {
        memcpy(palette[j], FLOATS(1, 0, 0, (float)j, 0, 1, 0, 0, 0, 0, 1, 0), sizeof palette[j]);
    }
    sinew_rig *rig = make_rig(NULL, 0, NULL, 0);
    generator random = {1};
    for (size_t i = 0; i < COUNT_OF(joint_counts); i++) {
        for (size_t v = 0; v < VERTICES; v++) {
            const size_t used = 1 + v / 40 % 4;
            positions[v][1] = (float)v;
            for (size_t k = 0; k < 4; k++) {
                joints[v][k] = v % 9 == k ? joint_counts[i] - 1 : random_below(&random, joint_counts[i]);
                weights[v][k] = k < used ? 1.0F / (float)used : 0;
            }
        }
        const sinew_primitive primitive = {.vertex_count = VERTICES,
                                           .influence_count = 4,
                                           .positions = positions[0],
                                           .joints = joints[0],
                                           .weights = weights[0]};
        sinew_mesh *mesh = make_mesh(rig, &primitive, 0);
        const sinew_deformation deformation = {
            .palette = palette[0], .joint_count = joint_counts[i], .layout = SINEW_MATRIX_3X4_ROWS};
        deform_into(mesh, &deformation, &(sinew_vertices){.positions = {.data = got[0]}});
        for (size_t v = 0; v < VERTICES; v++) {
            double x = 0;
            for (size_t k = 0; k < 4; k++) {
                x += (double)weights[v][k] * joints[v][k];
            }
            CHECK_FLOATS(got[v], 0.01, x, (double)v, 0);
        }
        sinew_mesh_destroy(mesh);
    }
    sinew_rig_destroy(rig);
}

int main(void) {
    const test_case tests[] = {
        TEST(plain_ancestors_move_their_joints),
        TEST(only_joints_count_and_missing_binds_are_identities),
        TEST(weights_are_made_to_sum_to_one),

        TEST(with_no_weight_left_a_vertex_follows_its_node),
        TEST(long_meshes_and_large_skins_take_the_right_joints),
        TEST(a_fifth_influence_and_a_257th_joint_count),
        TEST(morphing_comes_before_skinning),
        TEST(each_node_has_its_own_morph_weights),
        TEST(a_blend_of_mirrored_bones_stays_mirrored),
        TEST(zero_scale_leaves_directions_as_they_were),
        TEST(a_flattened_normal_is_the_limit_of_thin_ones),
        TEST(wrong_meshes_and_calls_are_refused),
    };
    return run_tests(tests, COUNT_OF(tests));
}
