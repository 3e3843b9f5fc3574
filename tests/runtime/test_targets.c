/* Target ids, pairing two rigs, and binding clips, graphs and players to another rig. */
#include "runtime/graph_fixture.h"

#include <string.h>

#define NONE SINEW_NONE
#define RIG(...) \
    make_rig((sinew_node[]){__VA_ARGS__}, sizeof((sinew_node[]){__VA_ARGS__}) / sizeof(sinew_node), NULL, 0)

/* From a separate FNV-1a over: the parent's id and the name's length in 8 bytes each, the name, and the order
 * in 4 bytes, all little-endian. */
static void ids_are_fixed(void) {
    const uint64_t ids[] = {0x7F93D4A215786E4FU, 0xE3AC5A550B17A458U, 0xD66E6EEBADD4CE30U,
                            0x83A7065D614D60E9U, 0xEE85FAFD354B0935U, 0xF9B8D8F8D0DF3FAFU};
    sinew_rig *rig = RIG({"a", .parent = NONE}, {"b", .parent = 0}, {"ab", .parent = NONE},
                         {"b", .parent = 0}, {.parent = NONE}, {"\xC3\xA9", .parent = NONE});
    for (uint32_t i = 0; i < COUNT_OF(ids); i++) {
        CHECK(sinew_rig_target_id(rig, i) == ids[i] && sinew_rig_find_target(rig, ids[i]) == i);
    }
    CHECK(sinew_target_id(ids[0], "b", 1) == ids[3] && sinew_target_id(0, NULL, 0) == ids[4]);
    CHECK(sinew_rig_target_id(rig, 6) == 0 && sinew_rig_find_target(rig, 0) == NONE);
    sinew_rig_destroy(rig);
}

static void nodes_pair_by_rename_then_id_then_unique_name(void) {
    sinew_rig *from = RIG({"root", .parent = NONE}, {"twin", .parent = 0}, {"twin", .parent = 0},
                          {"hand", .parent = 1}, {"tip", .parent = 3}, {.parent = 3});
    sinew_rig *to = RIG({"twin", .parent = 2}, {"twin", .parent = 2, .activity = 2}, {"root", .parent = NONE},
                        {"hand", .parent = 2}, {"tip", .parent = 0}, {"tip", .parent = 1}, {.parent = 2});
    uint32_t nodes[6];
    CHECK_OK(sinew_rig_match(from, to, NULL, nodes, NULL, &last_error));
    CHECK(same_bits(nodes, (uint32_t[]){2, 0, 1, 3, NONE, NONE}, sizeof nodes)); /* No name is not a name. */

    sinew_match_options options = {
        .renames = (sinew_rename[]){{"tip", "hand"}, {"root", NULL}, {"absent", "root"}}, .rename_count = 3};
    CHECK_OK(sinew_rig_match(from, to, &options, nodes, NULL, &last_error));
    CHECK(same_bits(nodes, (uint32_t[]){NONE, 0, 1, NONE, 3, NONE}, sizeof nodes));

    options = (sinew_match_options){.renames = &(sinew_rename){"tip", "hnad"}, .rename_count = 1};
    CHECK_FAILS(sinew_rig_match(from, to, &options, nodes, NULL, &last_error), SINEW_ERROR_ARGUMENT,
                "\"hand\"");
    sinew_rig_destroy(from);
    sinew_rig_destroy(to);
}

/* A figure, a clip on it, and the figure again: in another order, under another ancestor, and with no tail.
 */
typedef struct figures {
    sinew_rig *first, *second;
    sinew_clip *clip;
} figures;

enum {
    SECOND_HAND,
    SECOND_ARM,
    SECOND_HIPS
};

static figures make_figures(const sinew_allocator *allocator) {
    const sinew_node first[] = {{"armature", .parent = NONE},
                                {"hips", .parent = 0},
                                {"arm", .parent = 1},
                                {"hand", .parent = 2, .weight_count = 1},
                                {"tail", .parent = 1}};
    const sinew_node second[] = {{"hand", .parent = 1, .weight_count = 2},
                                 {"arm", .parent = 2, .translation = FLOATS(3, 0, 0)},
                                 {"hips", .parent = 3},
                                 {"scene", .parent = NONE}};
    const sinew_property glow = {.path = "/nodes/3/glow", .node = 3, .width = 1};
    const sinew_property properties[] = {{.path = "/nodes/1/glow", .node = 1, .width = 1},
                                         {.path = "/nodes/0/glow", .node = 0, .width = 1}};
    figures made = {0};
    sinew_rig_desc desc = {first, COUNT_OF(first), &glow, 1, test_path, .allocator = allocator};
    CHECK_OK(sinew_rig_create(&desc, &made.first, &last_error));
    desc = (sinew_rig_desc){second, COUNT_OF(second), properties, 2, test_path, .allocator = allocator};
    CHECK_OK(sinew_rig_create(&desc, &made.second, &last_error));
    const sinew_track tracks[] = {
        {.node = 1, .key_count = 2, .times = FLOATS(0, 2), .values = FLOATS(0, 0, 0, 8, 0, 0)},
        graph_key(SINEW_PATH_TRANSLATION, 2, FLOATS(5, 0, 0)),
        graph_key(SINEW_PATH_ROTATION, 2, FLOATS(0.6F, 0, 0, 0.8F)),
        graph_key(SINEW_PATH_SCALE, 2, FLOATS(2, 2, 2)),
        graph_key(SINEW_PATH_WEIGHTS, 3, FLOATS(1)),
        graph_key(SINEW_PATH_TRANSLATION, 4, FLOATS(1, 0, 0)),
        graph_key(SINEW_PATH_PROPERTY, 0, FLOATS(7))};
    made.clip = make_clip(made.first, tracks, COUNT_OF(tracks));
    return made;
}

static void drop_first(const figures *both) {
    sinew_clip_destroy(both->clip);
    sinew_rig_destroy(both->first);
}

static void note_unbound(void *user, const sinew_clip *clip, uint32_t track) {
    CHECK(sinew_clip_track(clip, track));
    *(unsigned *)user |= 1U << track;
}

static void a_clip_plays_on_another_rig(void) {
    for (int keep = 0; keep < 2; keep++) {
        const figures both = make_figures(NULL);
        unsigned unbound = 0;
        const sinew_retarget_options options = {
            .keep_lengths = keep, .unbound = note_unbound, .user = &unbound};
        sinew_clip *bound = NULL;
        CHECK_OK(sinew_clip_retarget(both.clip, both.second, &options, &bound, &last_error));
        drop_first(&both);
        CHECK(unbound == (1U << 4 | 1U << 5)); /* Morphs of another count, and the tail. */
        sinew_pose *pose = make_pose(both.second);
        CHECK_OK(sinew_clip_sample(bound, 1, pose, &last_error));
        CHECK_FLOATS(transform_of(pose, SECOND_HIPS).translation, 1e-6, 4, 0, 0);
        const sinew_transform arm = transform_of(pose, SECOND_ARM);
        CHECK(arm.translation[0] == (keep ? 3 : 5) && arm.scale[0] == (keep ? 1 : 2));
        CHECK_ROTATION(arm.rotation, 1e-6, 0.6, 0, 0, 0.8);
        float glow = 0;
        CHECK_OK(sinew_pose_get_property(pose, 1, &glow, &last_error));
        CHECK(glow == 7);
        sinew_pose_destroy(pose);
        sinew_clip_destroy(bound);
        sinew_rig_destroy(both.second);
    }
}

static void an_event_of_a_clip_follows_its_node(void) {
    const figures both = make_figures(NULL);
    const sinew_event grab = {.target = sinew_rig_target_id(both.first, 3)};
    sinew_clip *clip = NULL;
    sinew_clip *bound = NULL;
    CHECK_OK(sinew_clip_create(both.first, &(sinew_clip_desc){.events = &grab, .event_count = 1}, &clip,
                               &last_error));
    CHECK_OK(sinew_clip_retarget(clip, both.second, NULL, &bound, &last_error));
    CHECK(sinew_clip_event(bound, 0)->target == sinew_rig_target_id(both.second, SECOND_HAND));
    sinew_clip_destroy(bound);
    sinew_clip_destroy(clip);
    drop_first(&both);
    sinew_rig_destroy(both.second);
}

static void colours_pair_only_within_one_space(void) {
    const sinew_property colors[] = {
        {.path = "tint", .node = NONE, .width = 3},
        {.path = "tint", .node = NONE, .width = 3, .color_space = SINEW_COLOR_OKLAB}};
    sinew_rig *from = make_rig(NULL, 0, colors, 2);
    sinew_rig *to = make_rig(NULL, 0, colors + 1, 1);
    uint32_t no_nodes = 0;
    uint32_t properties[2];
    CHECK_OK(sinew_rig_match(from, to, NULL, &no_nodes, properties, &last_error));
    CHECK(properties[0] == NONE && properties[1] == 0);
    sinew_rig_destroy(from);
    sinew_rig_destroy(to);
}

/* The mask's first entry is on the ancestor that the second figure lacks. */
static sinew_status make_masked(const sinew_rig *rig, const sinew_clip *clip, sinew_graph **out) {
    const sinew_event event = {.seconds = 1.5F, .name = "grab", .target = sinew_rig_target_id(rig, 3)};
    return sinew_graph_create(rig,
                              GRAPH_OF({"top", OVER(BLEND1D, "clip"), .parameter = "p",
                                        .positions = FLOATS(0), MASKED(0, {0, 1}, {2, 0.5F})},
                                       {"clip", .clip = clip, .reference = SINEW_REFERENCE_FIRST_FRAME,
                                        .events = &event, .event_count = 1}),
                              out, &last_error);
}

static void a_player_moves_to_a_hierarchy_spawned_again(void) {
    const figures both = make_figures(NULL);
    sinew_graph *graph = NULL;
    sinew_graph *bound = NULL;
    sinew_graph *unlike = NULL;
    sinew_player *player = NULL;
    CHECK_OK(make_masked(both.first, both.clip, &graph));
    CHECK_OK(sinew_player_create(graph, &player, &last_error));
    CHECK_OK(sinew_player_advance(player, 1, &last_error));
    CHECK_OK(sinew_graph_create(both.second, GRAPH_OF({"unlike", .clip = both.clip}), &unlike, &last_error));
    CHECK_FAILS(sinew_player_retarget(player, unlike, &last_error), SINEW_ERROR_ARGUMENT, "name");
    CHECK_OK(sinew_graph_retarget(graph, both.second, NULL, &bound, &last_error));
    CHECK_OK(sinew_player_retarget(player, bound, &last_error));
    sinew_graph_destroy(unlike);
    sinew_graph_destroy(graph);
    drop_first(&both);

    sinew_pose *pose = make_pose(both.second);
    CHECK_OK(sinew_player_advance(player, 0.75, &last_error));
    graph_evaluate(bound, &player, 0, 1, &pose);
    CHECK_FLOATS(transform_of(pose, SECOND_HIPS).translation, 1e-6, 7, 0, 0);
    CHECK_FLOATS(transform_of(pose, SECOND_ARM).translation, 1e-6, 4, 0, 0);
    sinew_fired_event fired = {0};
    CHECK(sinew_player_next_event(player, &fired) && strcmp(fired.event->name, "grab") == 0);
    CHECK(fired.event->target == sinew_rig_target_id(both.second, SECOND_HAND));
    sinew_pose_destroy(pose);
    sinew_player_destroy(player);
    sinew_graph_destroy(bound);
    sinew_rig_destroy(both.second);
}

static void a_clip_of_which_nothing_matches_is_refused(void) {
    const figures both = make_figures(NULL);
    sinew_rig *stranger = make_rig(&(sinew_node){.name = "stranger", .parent = SINEW_NONE}, 1, NULL, 0);
    sinew_clip *clip = NULL;
    sinew_graph *graph = NULL;
    CHECK_FAILS(sinew_clip_retarget(both.clip, stranger, NULL, &clip, &last_error), SINEW_ERROR_INVALID,
                "nothing in the rig matches");
    CHECK_FAILS(sinew_graph_create(stranger, GRAPH_OF({"a", .clip = both.clip}), &graph, &last_error),
                SINEW_ERROR_INVALID, "nothing in the rig matches");
    sinew_rig_destroy(stranger);
    drop_first(&both);
    sinew_rig_destroy(both.second);
}

static void a_still_track_is_no_match_for_a_clip_that_moves(void) {
    static const float times[] = {0, 1}, still[] = {1, 2, 3, 1, 2, 3}, slide[] = {0, 0, 0, 1, 0, 0};
    static const struct {
        const float *root, *leg;
        const char *refusal;
    } cases[] = {
        {still, slide, "any of the 1 moving tracks of the clip \"Walk\", such as the translation of \"leg\""},
        {slide, slide, NULL},
        {still, still, NULL}};
    sinew_rig *from = RIG({"root", .parent = NONE}, {"leg", .parent = 0});
    sinew_rig *to = RIG({"root", .parent = NONE}, {"wing", .parent = 0});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const sinew_track tracks[] = {{.node = 0, .key_count = 2, .times = times, .values = cases[i].root},
                                      {.node = 1, .key_count = 2, .times = times, .values = cases[i].leg}};
        sinew_clip *clip = NULL;
        sinew_clip *bound = NULL;
        CHECK_OK(sinew_clip_create(from, &(sinew_clip_desc){"Walk", tracks, .track_count = 2}, &clip,
                                   &last_error));
        CHECK_FAILS(sinew_clip_retarget(clip, to, NULL, &bound, &last_error),
                    cases[i].refusal ? SINEW_ERROR_INVALID : SINEW_OK, cases[i].refusal);
        CHECK_EQUAL(sinew_clip_track_count(bound), cases[i].refusal ? 0 : 1);
        sinew_clip_destroy(bound);
        sinew_clip_destroy(clip);
    }
    sinew_rig_destroy(to);
    sinew_rig_destroy(from);
}

static void a_node_that_names_no_parent_is_a_root(void) {
    const sinew_node nodes[] = {
        {.name = "a", .parent = SINEW_NONE}, {.name = "b"}, {.name = "c", .parent_name = "a"}};
    sinew_rig *rig = make_rig(nodes, 3, NULL, 0);
    CHECK_EQUAL(sinew_rig_node(rig, 1)->parent, SINEW_NONE);
    sinew_rig_destroy(rig);
    rig = make_rig((sinew_node[]){{.name = "a"}, {.name = "b"}}, 2, NULL, 0);
    CHECK(sinew_rig_node(rig, 0)->parent == SINEW_NONE && sinew_rig_node(rig, 1)->parent == SINEW_NONE);
    sinew_rig_destroy(rig);
}

static void a_node_may_name_its_parent(void) {
    sinew_node nodes[] = {{.name = "hand", .parent_name = "arm"},
                          {.name = "hips", .parent = SINEW_NONE},
                          {.name = "arm", .parent_name = "hips"}};
    sinew_rig *rig = make_rig(nodes, 3, NULL, 0);
    CHECK(sinew_rig_node(rig, 0)->parent == 2 && sinew_rig_node(rig, 2)->parent == 1);
    sinew_rig_destroy(rig);
    nodes[2].parent_name = "hip";
    CHECK_FAILS(sinew_rig_create(&(sinew_rig_desc){.nodes = nodes, .node_count = 3}, &rig, &last_error),
                SINEW_ERROR_INVALID, "\"hips\"");
}

static void each_allocation_may_fail(void) {
    counter counts = {0};
    const sinew_allocator allocator = counting_allocator(&counts);
    const figures both = make_figures(&allocator);
    const size_t live = counts.live;
    size_t failures = 0;
    for (sinew_status status = SINEW_ERROR_OUT_OF_MEMORY; status != SINEW_OK; failures++) {
        counts.fail_at = counts.calls + failures + 1;
        sinew_graph *graph = NULL;
        sinew_graph *bound = NULL;
        sinew_player *player = NULL;
        status = make_masked(both.first, both.clip, &graph);
        status = graph ? sinew_graph_retarget(graph, both.second, NULL, &bound, &last_error) : status;
        status = bound ? sinew_player_create(bound, &player, &last_error) : status;
        CHECK(status == (counts.calls < counts.fail_at ? SINEW_OK : SINEW_ERROR_OUT_OF_MEMORY));
        sinew_player_destroy(player);
        sinew_graph_destroy(bound);
        sinew_graph_destroy(graph);
        CHECK(counts.live == live);
    }
    CHECK(failures > 6);
    drop_first(&both);
    sinew_rig_destroy(both.second);
}

int main(void) {
    const test_case tests[] = {TEST(ids_are_fixed),
                               TEST(a_clip_of_which_nothing_matches_is_refused),
                               TEST(a_still_track_is_no_match_for_a_clip_that_moves),
                               TEST(a_node_that_names_no_parent_is_a_root),
                               TEST(a_node_may_name_its_parent),
                               TEST(each_allocation_may_fail),
                               TEST(a_clip_plays_on_another_rig),
                               TEST(an_event_of_a_clip_follows_its_node),
                               TEST(colours_pair_only_within_one_space),
                               TEST(nodes_pair_by_rename_then_id_then_unique_name),
                               TEST(a_player_moves_to_a_hierarchy_spawned_again)};
    return run_tests(tests, COUNT_OF(tests));
}
