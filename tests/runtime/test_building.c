/* Making rigs, clips, skins and assets: what is refused, what it costs, and what a failure leaves behind. */
#include "runtime/fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void refuse_rig(sinew_rig_desc desc, const char *words) {
    sinew_rig *rig = NULL;
    CHECK_FAILS(sinew_rig_create(&desc, &rig, &last_error), SINEW_ERROR_INVALID, words);
    CHECK(!rig);
}

static void a_rig_must_be_finite_trees(void) {
    const sinew_node looped[] = {{.parent = 1}, {.parent = 2}, {.parent = 1}};
    refuse_rig((sinew_rig_desc){.nodes = looped, .node_count = 3}, "node 1 is its own ancestor");
    refuse_rig((sinew_rig_desc){.nodes = looped, .node_count = 2}, "node 1: its parent does not exist");
    refuse_rig((sinew_rig_desc){.nodes = &(sinew_node){.parent = SINEW_NONE, .scale = FLOATS(1, NAN, 1)},
                                .node_count = 1},
               "not finite");
    const float too_long[16] = {1, 1, 0, 0, -3e38F, 3e38F, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    const float too_sheared[16] = {1e-30F, 0, 0, 0, 1e15F, 1e15F, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    for (int i = 0; i < 2; i++) {
        const sinew_node node = {.parent = SINEW_NONE, .matrix = i ? too_sheared : too_long};
        refuse_rig((sinew_rig_desc){.nodes = &node, .node_count = 1}, "too large for a float");
    }
    const sinew_property narrow = {.node = SINEW_NONE, .type = SINEW_VALUE_ROTATION, .width = 3};
    refuse_rig((sinew_rig_desc){.properties = &narrow, .property_count = 1}, "width");
}

static void a_matrix_may_not_contradict_the_other_form(void) {
    const float *identity = FLOATS(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    const float *turned = FLOATS(0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1);
    const sinew_node wrong[] = {{.matrix = identity, .translation = FLOATS(0, 0.01F, 0)},
                                {.matrix = identity, .rotation = FLOATS(0, 1, 0, 1)},
                                {.matrix = turned, .scale = FLOATS(3, 3, 3)}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        refuse_rig((sinew_rig_desc){.nodes = &wrong[i], .node_count = 1}, "its matrix contradicts");
    }
    const sinew_node right[] = {{.matrix = turned,
                                 .translation = FLOATS(0, 0, 0),
                                 .rotation = FLOATS(0, 0, 0, 1),
                                 .scale = FLOATS(1, 1, 1)},
                                {.matrix = turned,
                                 .translation = FLOATS(5, 0, 0),
                                 .rotation = FLOATS(0, 0, 1, 1),
                                 .scale = FLOATS(2, 2, 2)}};
    sinew_rig_destroy(make_rig(right, 2, NULL, 0));
}

static void names_are_opaque_and_may_repeat(void) {
    const sinew_node nodes[] = {
        {.parent = SINEW_NONE}, {.name = "A / B"}, {.name = "Wheel"}, {.name = "Wheel"}};
    const sinew_property properties[] = {{.path = "glow", .node = 2, .width = 1},
                                         {.path = "glow", .node = 3, .width = 1}};
    sinew_rig *rig = make_rig(nodes, 4, properties, 2);
    CHECK(strcmp(sinew_rig_node(rig, 0)->name, "") == 0 && !sinew_rig_node(rig, 4));
    CHECK(sinew_rig_find_node(rig, "A / B") == 1 && sinew_rig_find_node(rig, "Wheel") == 2);
    CHECK(sinew_rig_find_node(rig, "A") == SINEW_NONE && sinew_rig_find_node(rig, "") == SINEW_NONE);
    CHECK(sinew_rig_find_property(rig, 3, "glow") == 1 &&
          sinew_rig_find_property(rig, SINEW_NONE, "glow") == 0);
    CHECK(sinew_rig_find_property(rig, 1, "glow") == SINEW_NONE);
    sinew_rig_destroy(rig);
}

static void a_faulty_track_is_named(void) {
    const sinew_track good = {.key_count = 2, .times = FLOATS(0, 1), .values = FLOATS(0, 0, 0, 1, 1, 1)};
    sinew_track faulty[] = {good, good, good, good, good, good, good};
    const char *words[] = {"key 1 at 0.25 s is before key 0 at 0.5 s",
                           "time of key 1",
                           "value of key 1",
                           "target",
                           "target",
                           "4 numbers",
                           "no keys"};
    faulty[0].times = FLOATS(0.5F, 0.25F);
    faulty[1].times = FLOATS(0, INFINITY);
    faulty[2].values = FLOATS(0, 0, 0, 1, NAN, 1);
    faulty[3].node = 1;
    faulty[4].path = SINEW_PATH_WEIGHTS;
    faulty[5].width = 4;
    faulty[6].key_count = 0;
    sinew_rig *rig = make_rig(&(sinew_node){.parent = SINEW_NONE}, 1, NULL, 0);
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        const sinew_clip_desc desc = {.tracks = (sinew_track[]){good, faulty[i]}, .track_count = 2};
        sinew_clip *clip = NULL;
        CHECK_FAILS(sinew_clip_create(rig, &desc, &clip, &last_error), SINEW_ERROR_INVALID, words[i]);
        CHECK(!clip && strcmp(last_error.pointer, "/tracks/1") == 0);
    }
    sinew_rig_destroy(rig);
}

static void a_refused_edit_changes_nothing(void) {
    sinew_rig *rig = make_rig(&(sinew_node){.parent = SINEW_NONE}, 1, NULL, 0);
    sinew_pose *pose = make_pose(rig);
    sinew_pose *copy = make_pose(rig);
    sinew_clip *empty = make_clip(rig, NULL, 0);
    sinew_transform edit = {{1, 2, 3}, {0, 0, 0, 1}, {1, 1, NAN}};
    CHECK_FAILS(sinew_pose_set_transform(pose, 0, &edit, &last_error), SINEW_ERROR_ARGUMENT, "not finite");
    CHECK_FLOATS(transform_of(pose, 0).translation, 0, 0, 0, 0);
    edit.scale[2] = 1;
    CHECK_FAILS(sinew_pose_set_transform(pose, 1, &edit, &last_error), SINEW_ERROR_ARGUMENT, "no node 1");
    CHECK_OK(sinew_pose_set_transform(pose, 0, &edit, &last_error));
    CHECK_FAILS(sinew_clip_sample(empty, NAN, pose, &last_error), SINEW_ERROR_ARGUMENT, "NaN");
    CHECK_OK(sinew_pose_copy(copy, pose, &last_error));
    CHECK_FLOATS(transform_of(copy, 0).translation, 0, 1, 2, 3);
    sinew_clip_destroy(empty);
    sinew_pose_destroy(copy);
    sinew_pose_destroy(pose);
    sinew_rig_destroy(rig);
}

static sinew_status build_asset(const sinew_allocator *allocator, sinew_asset **asset) {
    const sinew_node nodes[] = {{.name = "hip",
                                 .parent = SINEW_NONE,
                                 .matrix = FLOATS(1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)},
                                {.name = "knee", .weight_count = 2}};
    const sinew_track track = {.path = SINEW_PATH_ROTATION,
                               .node = 1,
                               .key_count = 2,
                               .times = FLOATS(0.5F, 2),
                               .values = FLOATS(0, 0, 0, 1, 0, 1, 0, 0)};
    const sinew_skin_desc joints = {
        .joints = (uint32_t[]){1}, .joint_count = 1, .inverse_binds = nodes[0].matrix};
    sinew_animation animations[2] = {
        {0}, {.name = "Broken", .fault = "times fall", .fault_pointer = "/animations/1"}};
    sinew_skin *skin = NULL;
    sinew_asset_desc parts = {
        .animations = animations, .animation_count = 2, .skins = &skin, .skin_count = 1};
    sinew_status status = sinew_rig_create(
        &(sinew_rig_desc){.nodes = nodes, .node_count = 2, .allocator = allocator}, &parts.rig, &last_error);
    if (status == SINEW_OK) {
        status = sinew_clip_create(parts.rig,
                                   &(sinew_clip_desc){.name = "Kick", .tracks = &track, .track_count = 1},
                                   &animations[0].clip, &last_error);
    }
    status = status == SINEW_OK ? sinew_skin_create(parts.rig, &joints, &skin, &last_error) : status;
    status = status == SINEW_OK ? sinew_asset_create(&parts, asset, &last_error) : status;
    if (status != SINEW_OK) {
        sinew_skin_destroy(skin);
        sinew_clip_destroy(animations[0].clip);
        sinew_rig_destroy(parts.rig);
    }
    return status;
}

static void an_asset_keeps_unavailable_animations_in_place(void) {
    sinew_asset *asset = NULL;
    const sinew_clip *clip = NULL;
    CHECK_OK(build_asset(NULL, &asset));
    CHECK_OK(sinew_asset_clip(asset, sinew_asset_find_animation(asset, "Kick"), &clip, &last_error));
    CHECK_NEAR(sinew_clip_duration(clip), 2, 0);
    CHECK_FAILS(sinew_asset_clip(asset, 1, &clip, &last_error), SINEW_ERROR_INVALID, "times fall");
    CHECK(!clip && strcmp(last_error.pointer, "/animations/1") == 0);
    CHECK_FAILS(sinew_asset_clip(asset, 2, &clip, &last_error), SINEW_ERROR_ARGUMENT, "no animation 2");
    CHECK(sinew_asset_attachment(asset, 1)->mesh == SINEW_NONE);
    sinew_asset_destroy(asset);
}

static void a_graph_of_an_asset_names_each_available_animation(void) {
    static const char *const given[] = {"Broken", "Walk", "", "Walk", "#2", "Run"};
    static const char *const wanted[] = {"Walk", "#2", "#3", "#4", "Run", "#"};
    sinew_rig *rig = make_rig(&(sinew_node){.parent = SINEW_NONE}, 1, NULL, 0);
    sinew_animation animations[COUNT_OF(given)];
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        animations[i] = (sinew_animation){.name = given[i], .clip = i ? make_clip(rig, NULL, 0) : NULL};
    }
    sinew_asset *asset = NULL;
    sinew_graph *graph = NULL;
    CHECK_OK(sinew_asset_create(
        &(sinew_asset_desc){.rig = rig, .animations = animations, .animation_count = COUNT_OF(given)}, &asset,
        &last_error));
    CHECK(sinew_asset_find_animation(asset, "Walk") == 1 &&
          sinew_asset_find_animation(asset, "") == SINEW_NONE);
    CHECK_OK(sinew_graph_create_from_asset(asset, &(sinew_root_motion){.axes = SINEW_ROOT_Y}, &graph,
                                           &last_error));
    const sinew_graph_desc *desc = sinew_graph_describe(graph);
    CHECK(desc->node_count == 6 && sinew_graph_root(graph) == 5 && desc->nodes[5].child_count == 5);
    CHECK(desc->root_motion->axes == SINEW_ROOT_Y && sinew_graph_find_node(graph, "#") == 5);
    for (uint32_t i = 0; i < 5; i++) {
        CHECK(sinew_graph_find_node(graph, wanted[i]) == i && desc->nodes[i].stopped == (i > 0));
        CHECK(desc->nodes[i].clip == animations[i + 1].clip);
    }
    sinew_graph_destroy(graph);
    sinew_asset_destroy(asset);
    CHECK_OK(sinew_asset_create(&(sinew_asset_desc){.rig = make_rig(NULL, 0, NULL, 0),
                                                    .animations = animations,
                                                    .animation_count = 1},
                                &asset, &last_error));
    CHECK_FAILS(sinew_graph_create_from_asset(asset, NULL, &graph, &last_error), SINEW_ERROR_INVALID,
                "no animation");
    sinew_asset_destroy(asset);
}

static void each_allocation_may_fail(void) {
    counter counts = {0};
    const sinew_allocator allocator = counting_allocator(&counts);
    sinew_asset *asset = NULL;
    CHECK_OK(build_asset(&allocator, &asset));
    sinew_asset_destroy(asset);
    for (size_t call = counts.calls; call > 0; call--) {
        counts = (counter){.fail_at = call};
        CHECK_FAILS(build_asset(&allocator, &asset), SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
        CHECK(counts.live == 0);
    }
}

/* Everything that making the clip asks of the allocator, when each of `count` nodes has its own timeline. */
static size_t clip_bytes(uint32_t node_count, uint32_t track_count, uint32_t key_count) {
    generator random = {1};
    counter counts = {0};
    const sinew_allocator allocator = counting_allocator(&counts);
    sinew_node *nodes = make_memory(node_count, sizeof *nodes);
    nodes[0].parent = SINEW_NONE;
    sinew_track *tracks = make_memory(track_count, sizeof *tracks);
    float *numbers = make_memory((size_t)track_count * key_count, 5 * sizeof(float));
    for (uint32_t i = 0; i < track_count; i++) {
        float *times = numbers + (size_t)5 * i * key_count;
        tracks[i] = (sinew_track){.path = SINEW_PATH_ROTATION,
                                  .node = i,
                                  .key_count = key_count,
                                  .times = times,
                                  .values = times + key_count};
        for (size_t key = 0; key < key_count; key++) {
            times[key] = (float)key + random_between(&random, 0, 0.9F);
            random_rotation(&random, times + key_count + 4 * key);
        }
    }
    sinew_rig *rig = NULL;
    CHECK_OK(
        sinew_rig_create(&(sinew_rig_desc){.nodes = nodes, .node_count = node_count, .allocator = &allocator},
                         &rig, &last_error));
    counts.bytes = 0;
    sinew_clip_destroy(make_clip(rig, tracks, track_count));
    sinew_rig_destroy(rig);
    free(numbers);
    free(tracks);
    free(nodes);
    return counts.bytes;
}

static void a_clip_grows_with_its_keys_and_not_with_the_rig(void) {
    const size_t key_bytes = 5 * sizeof(float) * 64 * 500;
    CHECK(clip_bytes(64, 64, 500) < 4 * key_bytes);
    CHECK(clip_bytes(20000, 1, 2) == clip_bytes(20, 1, 2));
}

int main(void) {
    const test_case tests[] = {
        TEST(a_rig_must_be_finite_trees),
        TEST(a_matrix_may_not_contradict_the_other_form),
        TEST(names_are_opaque_and_may_repeat),
        TEST(a_faulty_track_is_named),
        TEST(a_refused_edit_changes_nothing),
        TEST(an_asset_keeps_unavailable_animations_in_place),
        TEST(a_graph_of_an_asset_names_each_available_animation),
        TEST(each_allocation_may_fail),
        TEST(a_clip_grows_with_its_keys_and_not_with_the_rig),
    };
    return run_tests(tests, COUNT_OF(tests));
}
