/* The rules of sinew/core.h, which every function keeps. */
#include "runtime/every_call.h"

/* Under AddressSanitizer an arena takes each item from the allocator, so each of those fails in turn too. */
static void each_allocation_may_fail(void) {
    every_struct all;
    counter counts = {0};
    const sinew_allocator allocator = counting_allocator(&counts);
    every_struct_fill(&all, &allocator);
    CHECK_OK(every_call(&all));
    CHECK(counts.live == 0 && counts.calls > 50);
    for (size_t call = counts.calls; call > 0; call--) {
        counts = (counter){.fail_at = call};
        every_struct_fill(&all, &allocator);
        CHECK_FAILS(every_call(&all), SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
        CHECK(counts.live == 0);
    }
}

static void a_pack_is_held_to_each_limit(void) {
    static const struct {
        sinew_limits limits;
        const char *words; /* NULL: it just fits. The graph brings a second clip, so there are 12 keys. */
    } cases[] = {{{.nodes = 3, .keys = 12, .graph_nodes = 4, .depth = 1}, NULL},
                 {{.nodes = 2}, "3 nodes are more than the limit of 2 (nodes)"},
                 {{.keys = 11}, "12 keys are more than the limit of 11 (keys)"},
                 {{.graph_nodes = 3}, "4 graph nodes are more than the limit of 3 (graph_nodes)"},
                 {{.file_bytes = 100}, "100 (file_bytes)"},
                 {{.decoded_bytes = 100}, "100 (decoded_bytes)"},
                 {{.decoded_bytes = 5000}, "5000 bytes (decoded_bytes)"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        every_struct all;
        every_struct_fill(&all, NULL);
        all.pack.limits = cases[i].limits;
        CHECK_FAILS(every_call(&all), cases[i].words ? SINEW_ERROR_LIMIT : SINEW_OK, cases[i].words);
    }
}

static void null_is_an_empty_object(void) {
    const size_t counts[] = {sinew_rig_node_count(NULL),
                             sinew_rig_property_count(NULL),
                             sinew_rig_scratch_size(NULL),
                             sinew_rig_target_id(NULL, 0) != 0,
                             sinew_clip_track_count(NULL),
                             sinew_clip_event_count(NULL),
                             sinew_clip_duration(NULL) != 0,
                             sinew_clip_name(NULL)[0] != 0,
                             sinew_mesh_scratch_size(NULL),
                             sinew_graph_channel_count(NULL),
                             sinew_graph_scratch_size(NULL),
                             sinew_asset_animation_count(NULL),
                             sinew_asset_skin_count(NULL),
                             sinew_asset_mesh_count(NULL),
                             sinew_asset_graph_count(NULL),
                             sinew_binding_link_count(NULL),
                             sinew_player_next_event(NULL, &(sinew_fired_event){0})};
    const void *const pointers[] = {
        sinew_rig_node(NULL, 0),         sinew_rig_property(NULL, 0),  sinew_clip_rig(NULL),
        sinew_clip_track(NULL, 0),       sinew_clip_event(NULL, 0),    sinew_skin_describe(NULL),
        sinew_mesh_describe(NULL),       sinew_curve_describe(NULL),   sinew_graph_rig(NULL),
        sinew_graph_describe(NULL),      sinew_graph_channel(NULL, 0), sinew_asset_rig(NULL),
        sinew_asset_animation(NULL, 0),  sinew_asset_skin(NULL, 0),    sinew_asset_mesh(NULL, 0),
        sinew_asset_attachment(NULL, 0), sinew_asset_graph(NULL, 0),   sinew_binding_link(NULL, 0)};
    const uint32_t indices[] = {sinew_rig_find_node(NULL, "a"),
                                sinew_rig_find_property(NULL, 0, "a"),
                                sinew_rig_find_target(NULL, 1),
                                sinew_mesh_find_morph_target(NULL, "a"),
                                sinew_graph_root(NULL),
                                sinew_graph_find_node(NULL, "a"),
                                sinew_graph_find_parameter(NULL, "a"),
                                sinew_asset_find_animation(NULL, "a"),
                                sinew_asset_find_graph(NULL, "a")};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        CHECK(counts[i] == 0);
    }
    for (size_t i = 0; i < COUNT_OF(pointers); i++) {
        CHECK(!pointers[i]);
    }
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        CHECK(indices[i] == SINEW_NONE);
    }
    float place[16] = {7};
    double value = 7;
    sinew_pose_reset(NULL);
    sinew_binding_detach(NULL, 0, NULL);
    sinew_player_apply_root_motion(NULL, place);
    sinew_curve_sample_clamped(NULL, 0, &value);
    const sinew_transform step = sinew_player_root_motion(NULL);
    CHECK(place[0] == 7 && value == 7 && step.rotation[3] == 1 && step.translation[2] == 0);
}

int main(void) {
    const test_case tests[] = {TEST(each_allocation_may_fail), TEST(a_pack_is_held_to_each_limit),
                               TEST(null_is_an_empty_object)};
    return run_tests(tests, COUNT_OF(tests));
}
