/* How a palette gets from evaluating to deforming, and what is refused on the way. */
#include "runtime/deform_fixture.h"

static sinew_rig *rig;
static sinew_skin *skin;
static sinew_mesh *mesh;
static sinew_clip *clip;
static float memory[1 << 14];
static const sinew_scratch scratch = {memory, sizeof memory};

/* Vertex 0 is half on each of two joints, and vertex 1 on none. At t seconds, joint 0 is at (t, 0, 0), and
 * joint 1 at (0, 10, 0). */
static void make_model(void) {
    const sinew_node nodes[] = {{.parent = SINEW_NONE},
                                {.parent = SINEW_NONE, .translation = FLOATS(0, 10, 0)}};
    const sinew_primitive primitive = {.vertex_count = 2,
                                       .positions = FLOATS(0, 0, 1, 0, 0, 2),
                                       .influence_count = 2,
                                       .joints = INDICES(0, 1, 0, 0),
                                       .weights = FLOATS(0.5F, 0.5F, 0, 0)};
    rig = make_rig(nodes, 2, NULL, 0);
    skin = make_skin(rig, INDICES(0, 1), 2, NULL);
    mesh = make_mesh(rig, &primitive, 0);
    clip = make_clip(
        rig, &(sinew_track){.key_count = 2, .times = FLOATS(0, 8), .values = FLOATS(0, 0, 0, 8, 0, 0)}, 1);
}

static void destroy_model(void) {
    sinew_clip_destroy(clip);
    sinew_mesh_destroy(mesh);
    sinew_skin_destroy(skin);
    sinew_rig_destroy(rig);
}

static void check_refused(sinew_deformation deformation, const char *words) {
    float positions[6];
    sinew_box box;
    CHECK_FAILS(sinew_mesh_deform(mesh, 0, &deformation, &(sinew_vertices){.positions.data = positions},
                                  scratch, &last_error),
                SINEW_ERROR_ARGUMENT, words);
    CHECK_FAILS(sinew_mesh_bounds(mesh, &deformation, &box, &last_error), SINEW_ERROR_ARGUMENT, words);
}

static void an_output_is_read_as_it_was_written(void) {
    make_model();
    const sinew_clip_time characters[] = {{clip, 0}, {clip, 2}, {clip, 4}};
    for (unsigned form = 0; form < 16; form++) {
        float palettes[3 * 64], world[3][2 * 16];
        const sinew_output output = {
            .skin = skin,
            .palette = {palettes, (sinew_matrix_layout)(form & 1), form & 2 ? 80 : 0, form & 4 ? 256 : 0},
            .world = {world[0], (sinew_matrix_layout)(form >> 3), 0, sizeof world[0]}};
        CHECK_OK(sinew_evaluate_clips(characters, 0, 3, &output, scratch, &last_error));
        for (size_t i = 0; i < 3; i++) {
            const sinew_deformation deformation = {.output = &output, .character = i, .world = world[i]};
            vertex out[2];
            sinew_box box;
            deform(mesh, &deformation, out);
            CHECK_FLOATS(out[0].position, 1e-6, characters[i].seconds / 2, 5, 1);
            CHECK_FLOATS(out[1].position, 1e-6, characters[i].seconds, 0, 2);
            CHECK_OK(sinew_mesh_bounds(mesh, &deformation, &box, &last_error));
            CHECK_FLOATS(box.max, 1e-4, characters[i].seconds, 10, 2);
        }
    }
    destroy_model();
}

static void a_short_palette_is_refused_with_both_counts(void) {
    make_model();
    const float *palette = deformation_at(clip, 1, 0, skin).palette;
    check_refused((sinew_deformation){.palette = palette},
                  "uses 2 joints, but the palette's `joint_count` is 0");
    check_refused((sinew_deformation){.palette = palette, .joint_count = 1},
                  "uses 2 joints, but the palette's `joint_count` is 1");
    sinew_skin *small = make_skin(rig, INDICES(0), 1, NULL);
    sinew_box box;
    check_refused((sinew_deformation){.output = &(sinew_output){.skin = small, .palette.data = memory}},
                  "uses 2 joints");
    CHECK_FAILS(sinew_mesh_clip_bounds(mesh, 0, small, clip, &box, &last_error), SINEW_ERROR_ARGUMENT,
                "uses 2 joints");
    sinew_skin_destroy(small);
    destroy_model();
}

static void a_palette_cannot_be_read_in_another_layout(void) {
    make_model();
    float rows[2 * 16] = {0};
    const sinew_output output = {.skin = skin, .palette = {.data = rows, .layout = SINEW_MATRIX_3X4_ROWS}};
    CHECK_OK(sinew_evaluate_clips(&(sinew_clip_time){clip, 0}, 0, 1, &output, scratch, &last_error));
    check_refused((sinew_deformation){.palette = rows, .joint_count = 2}, "`palette` is read as 4x4");
    check_refused((sinew_deformation){.world = rows}, "`world` is read as 4x4");
    check_refused((sinew_deformation){.output = &output, .joint_count = 2}, "described twice");
    check_refused((sinew_deformation){.output = &(sinew_output){.skin = skin}},
                  "`output->palette.data` is NULL");
    destroy_model();
}

static void joints_need_an_influence_count(void) {
    make_model();
    const sinew_primitive primitive = {
        .vertex_count = 1, .positions = FLOATS(0, 0, 0), .joints = INDICES(0), .weights = FLOATS(1)};
    sinew_mesh *unskinned = NULL;
    CHECK_FAILS(sinew_mesh_create(rig, &(sinew_mesh_desc){.primitives = &primitive, .primitive_count = 1},
                                  &unskinned, &last_error),
                SINEW_ERROR_INVALID, "`influence_count` is 0");
    destroy_model();
}

int main(void) {
    const test_case tests[] = {
        TEST(an_output_is_read_as_it_was_written), TEST(a_short_palette_is_refused_with_both_counts),
        TEST(a_palette_cannot_be_read_in_another_layout), TEST(joints_need_an_influence_count)};
    return run_tests(tests, COUNT_OF(tests));
}
