/* Blending, adding and changing the space of whole poses; and a character, which is made of such calls. */
#include "runtime/graph_fixture.h"

#include <math.h>

static const sinew_transform turned = {{4, 0, 0}, {0, 0, HALF_ROOT_F, HALF_ROOT_F}, {3, 3, 3}};

static sinew_rig *make_arm(void) {
    const sinew_node nodes[] = {{.name = "hand", .parent = 1, .translation = FLOATS(1, 0, 0)},
                                {.name = "arm", .parent = SINEW_NONE}};
    return make_rig(nodes, 2, NULL, 0);
}

static void poses_blend_add_and_go_to_model_space_and_back(void) {
    sinew_rig *rig = make_arm();
    sinew_pose *pose = make_pose(rig);
    sinew_pose *other = make_pose(rig);
    sinew_transform all[2];
    CHECK_OK(sinew_pose_get_transforms(other, all, 2, &last_error));
    all[1] = turned;
    CHECK_OK(sinew_pose_set_transforms(other, all, 2, &last_error));
    CHECK_OK(sinew_pose_blend(pose, pose, other, 0.5F, &last_error));
    CHECK_FLOATS(transform_of(pose, 1).translation, 1e-6, 2, 0, 0);
    CHECK_ROTATION(transform_of(pose, 1).rotation, 1e-6, 0, 0, sin(PI / 8), cos(PI / 8));
    CHECK_OK(sinew_pose_add(pose, other, NULL, 0.5F, &last_error));
    float matrices[2][16];
    CHECK_OK(sinew_pose_to_model(pose, matrices[0], 2, &last_error));
    CHECK_FLOATS(matrices[0], 2e-6, 0, 4, 0, 0, -4, 0, 0, 0, 0, 0, 4, 0, 4, 4, 0,
                 1); /* A quarter turn, at a scale of 2 * 2. */
    matrices[0][13] = 12;
    CHECK_OK(sinew_pose_from_model(other, matrices[0], 2, &last_error));
    CHECK_FLOATS(transform_of(other, 0).translation, 2e-6, 3, 0, 0);
    CHECK_FLOATS(transform_of(other, 1).scale, 2e-6, 4, 4, 4);
    CHECK_FAILS(sinew_pose_to_model(pose, matrices[0], 1, &last_error), SINEW_ERROR_ARGUMENT, "2");
    CHECK_FAILS(sinew_pose_blend(pose, pose, other, 2, &last_error), SINEW_ERROR_ARGUMENT, "weight");
    sinew_rig_destroy(rig);
    sinew_pose_destroy(pose);
    sinew_pose_destroy(other);
}

static void a_graph_mixes_hues_the_short_way(void) {
    for (size_t is_oklch = 0; is_oklch < 2; is_oklch++) {
        const sinew_property tint = {.path = "/tint",
                                     .node = SINEW_NONE,
                                     .width = 3,
                                     .color_space = is_oklch ? SINEW_COLOR_OKLCH : SINEW_COLOR_HSL};
        sinew_rig *rig = make_rig(&(sinew_node){.parent = SINEW_NONE}, 1, &tint, 1);
        sinew_clip *clips[2];
        for (size_t i = 0; i < 2; i++) {
            float color[3] = {0.5F, 0.25F, 0.5F};
            color[2 * is_oklch] = i ? 30 : 350;
            const sinew_track key = graph_key(SINEW_PATH_PROPERTY, 0, color);
            clips[i] = make_clip(rig, &key, 1);
        }
        sinew_graph *graph = NULL;
        sinew_player *player = NULL;
        sinew_pose *pose = make_pose(rig);
        CHECK_OK(sinew_graph_create(
            rig, GRAPH_OF({"mix", OVER(BLEND, "a", "b")}, {"a", .clip = clips[0]}, {"b", .clip = clips[1]}),
            &graph, &last_error));
        CHECK_OK(sinew_player_create(graph, &player, &last_error));
        graph_evaluate(graph, &player, 0, 1, &pose);
        float mixed[3];
        CHECK_OK(sinew_pose_get_property(pose, 0, mixed, &last_error));
        CHECK_NEAR(mixed[2 * is_oklch], 10, 1e-4);
        sinew_rig_destroy(rig);
        sinew_clip_destroy(clips[0]);
        sinew_clip_destroy(clips[1]);
        sinew_graph_destroy(graph);
        sinew_player_destroy(player);
        sinew_pose_destroy(pose);
    }
}

/* The arm has a skinned vertex that follows the hand, and the hand has a plain one. The second animation
 * raises the arm by 8. */
static sinew_asset *make_asset(const char *first, const char *second) {
    sinew_rig *rig = make_arm();
    const sinew_track still = graph_key(SINEW_PATH_TRANSLATION, 1, FLOATS(0, 0, 0));
    const sinew_track moved = graph_key(SINEW_PATH_TRANSLATION, 1, FLOATS(0, 8, 0));
    const sinew_animation animations[] = {{.name = first, .clip = make_clip(rig, &still, 1)},
                                          {.name = second, .clip = make_clip(rig, &moved, 1)}};
    const sinew_primitive primitive = {.vertex_count = 1,
                                       .influence_count = 1,
                                       .positions = FLOATS(0, 0, 2),
                                       .joints = &(uint32_t){0},
                                       .weights = FLOATS(1)};
    sinew_mesh *mesh = NULL;
    sinew_skin *skin = NULL;
    CHECK_OK(sinew_mesh_create(rig, &(sinew_mesh_desc){.primitives = &primitive, .primitive_count = 1}, &mesh,
                               &last_error));
    CHECK_OK(sinew_skin_create(rig, &(sinew_skin_desc){.joints = &(uint32_t){0}, .joint_count = 1}, &skin,
                               &last_error));
    const sinew_asset_desc desc = {
        rig,   animations,     2, &skin, 1, (const sinew_attachment[]){{.skin = SINEW_NONE}, {0}},
        &mesh, .mesh_count = 1};
    sinew_asset *asset = NULL;
    CHECK_OK(sinew_asset_create(&desc, &asset, &last_error));
    return asset;
}

static void a_character_fades_by_name_and_gives_its_vertices(void) {
    sinew_asset *asset = make_asset("Walk", "Run");
    sinew_character *character = NULL;
    CHECK_OK(sinew_character_create(asset, NULL, &character, &last_error));
    sinew_asset_destroy(asset);
    sinew_character_transform(character)[12] = 100;
    CHECK_FAILS(sinew_character_play(character, "run", 1, &last_error), SINEW_ERROR_ARGUMENT, "\"Run\"");
    CHECK_OK(sinew_character_play(character, "Run", 1, &last_error));
    CHECK_OK(sinew_character_update(character, 0.25, &last_error));
    CHECK_FLOATS(sinew_character_node_matrix(character, "hand") + 12, 1e-6, 101, 2, 0);
    sinew_vertices vertices;
    for (uint32_t part = 0; part < 2; part++) {
        CHECK_OK(sinew_character_deform(character, part, &vertices, &last_error));
        CHECK_FLOATS(vertices.positions.data, 1e-6, 101, 2, 2);
        CHECK(!vertices.normals.data);
    }
    for (uint32_t shown = 2; shown-- > 0;) { /* Hiding the arm hides the hand too. */
        uint32_t count = 0;
        CHECK_OK(sinew_character_hide(character, "hand", shown == 1, &last_error));
        CHECK_OK(sinew_character_hide(character, "arm", shown == 0, &last_error));
        CHECK_OK(sinew_character_update(character, 0, &last_error));
        const sinew_part *parts = sinew_character_parts(character, &count);
        CHECK(count == shown && (!count || (parts->node == 1 && parts->joint_count == 1)));
    }
    CHECK_FAILS(sinew_character_deform(character, 0, &vertices, &last_error), SINEW_ERROR_ARGUMENT, "part");
    sinew_character_destroy(character);
}

static void a_character_carries_on_in_a_model_that_is_loaded_again(void) {
    sinew_asset *assets[] = {make_asset("Walk", "Run"), make_asset("Walk", "Run")};
    sinew_character *character = NULL;
    CHECK_OK(sinew_character_create(assets[0], NULL, &character, &last_error));
    sinew_character_transform(character)[12] = 100;
    CHECK_OK(sinew_character_hide(character, "hand", true, &last_error));
    CHECK_OK(sinew_character_play(character, "Run", 1, &last_error));
    CHECK_OK(sinew_character_update(character, 0.25, &last_error));
    sinew_graph *graph = NULL;
    CHECK_OK(sinew_graph_create_from_asset(assets[1], NULL, &graph, &last_error));
    CHECK_FAILS(sinew_character_retarget(character, assets[0], graph, &last_error), SINEW_ERROR_ARGUMENT,
                "another rig");
    CHECK_OK(sinew_player_retarget(sinew_character_player(character), graph, &last_error));
    CHECK_FAILS(sinew_character_update(character, 1, &last_error), SINEW_ERROR_ARGUMENT,
                "sinew_character_retarget");
    CHECK_OK(sinew_character_retarget(character, assets[1], NULL, &last_error));
    sinew_graph_destroy(graph);
    sinew_asset_destroy(assets[0]);
    sinew_asset_destroy(assets[1]);
    CHECK_OK(sinew_character_update(character, 0.25, &last_error));
    CHECK_FLOATS(sinew_character_node_matrix(character, "hand") + 12, 1e-6, 101, 4, 0);
    uint32_t count = 0;
    CHECK(sinew_character_parts(character, &count)->node == 1 && count == 1);
    sinew_character_destroy(character);
}

static void a_character_keeps_its_animation_whichever_comes_first(void) {
    static const struct {
        const char *playing, *first, *second;
        float height;
    } cases[] = {{NULL, "Fall", "Walk", 8},
                 {NULL, "Run", "Walk", 8},
                 {"Run", "Fall", "Run", 8},
                 {"Run", "Run", "Walk", 0},
                 {"Run", "Fall", "Walk", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sinew_asset *assets[] = {make_asset("Walk", "Run"), make_asset(cases[i].first, cases[i].second)};
        sinew_character *character = NULL;
        CHECK_OK(sinew_character_create(assets[0], NULL, &character, &last_error));
        CHECK_OK(cases[i].playing ? sinew_character_play(character, cases[i].playing, 0, &last_error)
                                  : SINEW_OK);
        CHECK_OK(sinew_character_retarget(character, assets[1], NULL, &last_error));
        CHECK_FLOATS(sinew_character_node_matrix(character, "hand") + 12, 1e-6, 1, cases[i].height, 0);
        sinew_node_state root;
        CHECK_OK(sinew_player_state(sinew_character_player(character), 2, &root, &last_error));
        CHECK(root.playing);
        sinew_character_destroy(character);
        sinew_asset_destroy(assets[0]);
        sinew_asset_destroy(assets[1]);
    }
}

int main(void) {
    const test_case tests[] = {TEST(poses_blend_add_and_go_to_model_space_and_back),
                               TEST(a_graph_mixes_hues_the_short_way),
                               TEST(a_character_carries_on_in_a_model_that_is_loaded_again),
                               TEST(a_character_keeps_its_animation_whichever_comes_first),
                               TEST(a_character_fades_by_name_and_gives_its_vertices)};
    return run_tests(tests, COUNT_OF(tests));
}
