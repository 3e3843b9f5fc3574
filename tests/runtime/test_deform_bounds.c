/* Bounds for a pose and for a clip: they hold every vertex, and little else. */
#include "runtime/deform_fixture.h"
#include "runtime/random_model.h"

#include <math.h>

/* A vertex at (1, 0, 0) on one joint, with a morph target that raises it by 1, must have the box `want`: no
 * less, and at most 0.6% of its longest side more. Both keys of the track are given, at 0 s and 1 s. */
static void check_clip_box(sinew_path path, sinew_interpolation interpolation, const float *values,
                           const double want[6]) {
    sinew_rig *rig = make_rig(&(sinew_node){.parent = SINEW_NONE, .weight_count = 1}, 1, NULL, 0);
    sinew_skin *skin = make_skin(rig, INDICES(0), 1, NULL);
    const sinew_track track = {.path = path,
                               .interpolation = interpolation,
                               .key_count = 2,
                               .times = FLOATS(0, 1),
                               .values = values};
    sinew_clip *clip = make_clip(rig, &track, 1);
    const sinew_primitive primitive = {.vertex_count = 1,
                                       .influence_count = 1,
                                       .positions = FLOATS(1, 0, 0),
                                       .joints = INDICES(0),
                                       .weights = FLOATS(1),
                                       .targets = &(sinew_morph_target){.positions = FLOATS(0, 1, 0)}};
    sinew_mesh *mesh = make_mesh(rig, &primitive, 1);
    sinew_box box;
    CHECK_OK(sinew_mesh_clip_bounds(mesh, 0, skin, clip, &box, &last_error));
    const double slack = 0.006 * fmax(want[3] - want[0], fmax(want[4] - want[1], want[5] - want[2]));
    for (int c = 0; c < 3; c++) {
        CHECK_NEAR(box.min[c], want[c] - slack / 2, slack / 2);
        CHECK_NEAR(box.max[c], want[3 + c] + slack / 2, slack / 2);
    }
    const sinew_deformation end = deformation_at(clip, 1, 0, skin);
    vertex moved;
    deform(mesh, &end, &moved);
    CHECK_OK(sinew_mesh_bounds(mesh, &end, &box, &last_error));
    CHECK(box_holds(&box, moved.position));
    CHECK_FLOATS(box.max, 1e-4, moved.position[0], moved.position[1], moved.position[2]);
    CHECK_FAILS(sinew_mesh_clip_bounds(mesh, 1, skin, clip, &box, &last_error), SINEW_ERROR_ARGUMENT,
                "no node 1");
    sinew_mesh_destroy(mesh);
    sinew_clip_destroy(clip);
    sinew_skin_destroy(skin);
    sinew_rig_destroy(rig);
}

static void bounds_follow_a_joint_that_moves_ten_metres(void) {
    check_clip_box(SINEW_PATH_TRANSLATION, SINEW_INTERPOLATION_LINEAR, FLOATS(0, 0, 0, 10, 0, 0),
                   DOUBLES(1, 0, 0, 11, 0, 0));
    check_clip_box(SINEW_PATH_TRANSLATION, SINEW_INTERPOLATION_STEP, FLOATS(0, 0, 0, 10, 0, 0),
                   DOUBLES(1, 0, 0, 11, 0, 0));
}

/* A turn of 120 degrees about z passes (0, 1, 0) between its keys. */
static void bounds_hold_an_arc(void) {
    check_clip_box(SINEW_PATH_ROTATION, SINEW_INTERPOLATION_LINEAR,
                   FLOATS(0, 0, 0, 1, 0, 0, 0.8660254F, 0.5F), DOUBLES(-0.5, 0, 0, 1, 1, 0));
}

/* Between keys of 0, an out-tangent of 27 gives 27 u (1 - u)^2, which peaks at 4. */
static void bounds_hold_a_cubic_overshoot(void) {
    check_clip_box(SINEW_PATH_TRANSLATION, SINEW_INTERPOLATION_CUBICSPLINE, (const float[18]){[8] = 27},
                   DOUBLES(1, 0, 0, 1, 0, 4));
    check_clip_box(SINEW_PATH_WEIGHTS, SINEW_INTERPOLATION_CUBICSPLINE, FLOATS(0, 0, -27, 0, 0, 0),
                   DOUBLES(1, -4, 0, 1, 0, 0));
}

static sinew_skin *random_skin(generator *random, const sinew_rig *rig, uint32_t count) {
    uint32_t joints[MOST_NODES];
    float binds[16 * MOST_NODES];
    for (uint32_t i = 0; i < count; i++) {
        joints[i] = random_below(random, sinew_rig_node_count(rig));
        for (size_t at = 0; at < 16; at++) {
            binds[16 * (size_t)i + at] = random_between(random, -1, 1);
        }
    }
    return make_skin(rig, joints, count, random_below(random, 3) ? binds : NULL);
}

/* Anywhere, or at a key, or just before one. */
static double random_time(generator *random, const sinew_clip *clip) {
    if (!sinew_clip_track_count(clip) || random_below(random, 2)) {
        return random_between(random, -0.01F, 1.01F) * sinew_clip_duration(clip);
    }
    const sinew_track *track = sinew_clip_track(clip, random_below(random, sinew_clip_track_count(clip)));
    const double key = track->times[random_below(random, track->key_count)];
    return key - 1e-4 * random_below(random, 3);
}

static void check_holds(generator *random, const sinew_mesh *mesh, uint32_t node, const sinew_skin *skin,
                        const sinew_clip *clip) {
    static vertex moved[MOST_VERTICES];
    sinew_box whole;
    CHECK_OK(sinew_mesh_clip_bounds(mesh, node, skin, clip, &whole, &last_error));
    for (int i = 0; i < 150; i++) {
        const sinew_deformation deformation = deformation_at(clip, random_time(random, clip), node, skin);
        sinew_box now;
        CHECK_OK(sinew_mesh_bounds(mesh, &deformation, &now, &last_error));
        deform(mesh, &deformation, moved);
        for (size_t v = 0; v < sinew_mesh_describe(mesh)->primitives->vertex_count; v++) {
            CHECK(box_holds(&now, moved[v].position) && box_holds(&whole, moved[v].position));
        }
    }
}

/* With a single vertex a box has no room to spare, so any fault in the limits shows. */
static void no_vertex_leaves_its_bounds(void) {
    static mesh_draft draft;
    generator random = {11};
    for (int round = 0; round < 120; round++) {
        sinew_rig *rig = random_rig(&random, NULL);
        sinew_clip *clip = random_clip(&random, rig);
        const uint32_t joint_count = 1 + random_below(&random, round % 2 ? 1 : 12);
        sinew_skin *skin = round % 7 ? random_skin(&random, rig, joint_count) : NULL;
        random_mesh(&random, round % 2 ? 1 : 30, joint_count, &draft);
        sinew_mesh *mesh = make_mesh(rig, &draft.primitive, draft.target_count);
        uint32_t node = random_below(&random, sinew_rig_node_count(rig));
        while (round % 3 && !sinew_rig_node(rig, node)->weight_count) {
            node = (node + 1) % sinew_rig_node_count(rig);
        }
        check_holds(&random, mesh, node, skin, clip);
        sinew_mesh_destroy(mesh);
        sinew_skin_destroy(skin);
        sinew_clip_destroy(clip);
        sinew_rig_destroy(rig);
    }
}

static void a_sheared_parent_and_a_single_weight_count(void) {
    generator random = {12};
    const sinew_node nodes[] = {
        {.parent = SINEW_NONE, .matrix = FLOATS(0, 2, 0, 0, -1, 3, 0, 0, 1, 1, 1, 0, 4, 5, 6, 1)},
        {.parent = 0, .weight_count = 2}};
    const sinew_track tracks[] = {{.path = SINEW_PATH_ROTATION,
                                   .node = 1,
                                   .key_count = 2,
                                   .times = FLOATS(0, 1),
                                   .values = FLOATS(0, 0, 0, 1, 1, 2, 3, 1)},
                                  {.path = SINEW_PATH_ONE_WEIGHT,
                                   .node = 1,
                                   .index = 1,
                                   .key_count = 2,
                                   .times = FLOATS(0, 2),
                                   .values = FLOATS(0, 3)}};
    const sinew_morph_target targets[] = {{0}, {.positions = FLOATS(0, 1, 0)}};
    sinew_rig *rig = make_rig(nodes, 2, NULL, 0);
    sinew_clip *clip = make_clip(rig, tracks, 2);
    sinew_mesh *mesh = make_mesh(
        rig, &(sinew_primitive){.vertex_count = 1, .positions = FLOATS(1, 2, 3), .targets = targets}, 2);
    check_holds(&random, mesh, 1, NULL, clip);
    sinew_mesh_destroy(mesh);
    sinew_clip_destroy(clip);
    sinew_rig_destroy(rig);
}

int main(void) {
    const test_case tests[] = {
        TEST(bounds_follow_a_joint_that_moves_ten_metres),
        TEST(bounds_hold_an_arc),
        TEST(bounds_hold_a_cubic_overshoot),
        TEST(no_vertex_leaves_its_bounds),
        TEST(a_sheared_parent_and_a_single_weight_count),
    };
    return run_tests(tests, COUNT_OF(tests));
}
