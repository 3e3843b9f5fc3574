#include "runtime/biped.h"

#include <stdlib.h>

sinew_rig *biped_rig(bool reproducible, const sinew_allocator *allocator) {
    /* The head's own axes are a quarter turn about X from the model's. */
    const sinew_node nodes[BIPED_NODES] = {
        {.name = "root", .parent = SINEW_NONE},
        {.name = "pelvis", .parent_name = "root", .translation = FLOATS(0, 1, 0)},
        {.name = "left hip", .parent_name = "pelvis", .translation = FLOATS(0.25F, 0, 0)},
        {.name = "left knee", .parent_name = "left hip", .translation = FLOATS(0, -0.4F, 0.3F)},
        {.name = "left ankle", .parent_name = "left knee", .translation = FLOATS(0, -0.4F, -0.3F)},
        {.name = "right hip", .parent_name = "pelvis", .translation = FLOATS(-0.25F, 0, 0)},
        {.name = "right knee", .parent_name = "right hip", .translation = FLOATS(0, -0.4F, 0.3F)},
        {.name = "right ankle", .parent_name = "right knee", .translation = FLOATS(0, -0.4F, -0.3F)},
        {.name = "chest", .parent_name = "pelvis", .translation = FLOATS(0, 0.25F, 0)},
        {.name = "head",
         .parent_name = "chest",
         .translation = FLOATS(0, 0.25F, 0),
         .rotation = FLOATS(HALF_ROOT_F, 0, 0, HALF_ROOT_F)}};
    const sinew_rig_desc desc = {.nodes = nodes,
                                 .node_count = BIPED_NODES,
                                 .simd = test_path,
                                 .allocator = allocator,
                                 .reproducible = reproducible};
    sinew_rig *rig = NULL;
    CHECK_OK(sinew_rig_create(&desc, &rig, &last_error));
    return rig;
}

enum {
    KEYS = 5,
    CLIPS = 8
};

/* Every joint rotates, the pelvis by a spline, and the root travels and turns. */
static sinew_clip *make_motion(const sinew_rig *rig, uint64_t seed) {
    generator random = {seed};
    float times[KEYS];
    float values[BIPED_NODES + 1][3 * KEYS * 4];
    sinew_track tracks[BIPED_NODES + 1];
    for (size_t key = 0; key < KEYS; key++) {
        times[key] = key ? times[key - 1] + (float)(4 + random_below(&random, 8)) / 32 : 0;
    }
    for (uint32_t i = 0; i <= BIPED_NODES; i++) {
        for (size_t k = 0; k < COUNT_OF(values[i]); k++) {
            values[i][k] = (float)random_below(&random, 64) / 128 + (k % 4 == 3 ? 0.75F : -0.25F);
        }
        tracks[i] = (sinew_track){.path = i < BIPED_NODES ? SINEW_PATH_ROTATION : SINEW_PATH_TRANSLATION,
                                  .node = i % BIPED_NODES,
                                  .interpolation = i == PELVIS ? SINEW_INTERPOLATION_CUBICSPLINE
                                                               : SINEW_INTERPOLATION_LINEAR,
                                  .key_count = KEYS,
                                  .times = times,
                                  .values = values[i]};
    }
    return make_clip(rig, tracks, COUNT_OF(tracks));
}

static void add_moves(sinew_graph_builder *builder, uint32_t machine, sinew_clip *const *clips) {
    static const char *const gaits[] = {"walk", "run", "left", "right"};
    static const float positions[][2] = {{0, 1}, {0, 3}, {-1, 0}, {1, 0}};
    static const sinew_event markers[] = {{0.1F, .name = "L"}, {0.3F, .name = "R"}};
    static const sinew_transition transitions[] = {
        {NULL, "leap", "jump", .seconds = 0.15F, .inertial = true},
        {"idle", "move", "y > 0.5", .seconds = 0.3F, .easing = {.kind = SINEW_EASING_SINE_IN_OUT}},
        {"move", "idle", "y <= 0.5", .seconds = 0.4F, .easing = {.kind = SINEW_EASING_EXPONENTIAL_OUT}},
        {"leap", "idle", .at = 1, .seconds = 0.25F, .inertial = true}};
    sinew_graph_builder_add(builder, machine, (sinew_graph_node){.name = "idle", .clip = clips[4]});
    const uint32_t move = sinew_graph_builder_add(
        builder, machine,
        (sinew_graph_node){
            .name = "move", .type = SINEW_GRAPH_BLEND2D, .sync = true, .parameter = "x", .parameter_y = "y"});
    for (size_t i = 0; i < COUNT_OF(gaits); i++) {
        const uint32_t gait = sinew_graph_builder_add(
            builder, move,
            (sinew_graph_node){.name = gaits[i], .clip = clips[i], .markers = markers, .marker_count = 2});
        sinew_graph_builder_set(builder, gait, SINEW_NODE_X, positions[i][0]);
        sinew_graph_builder_set(builder, gait, SINEW_NODE_Y, positions[i][1]);
    }
    sinew_graph_builder_add(
        builder, machine,
        (sinew_graph_node){.name = "leap", .clip = clips[5], .repeat = 1, .range = {0.125F, 0.5F}});
    for (size_t i = 0; i < COUNT_OF(transitions); i++) {
        sinew_graph_builder_transition(builder, machine, transitions[i]);
    }
}

sinew_graph *biped_graph(const sinew_rig *rig) {
    static const sinew_parameter parameters[] = {
        {.name = "x"}, {.name = "y"}, {"jump", .type = SINEW_PARAMETER_TRIGGER}, {.name = "aiming"}};
    sinew_clip *clips[CLIPS];
    for (size_t i = 0; i < CLIPS; i++) {
        clips[i] = make_motion(rig, i + 1);
    }
    sinew_graph_builder *builder = sinew_graph_builder_create(rig);
    const uint32_t look = sinew_graph_builder_add(
        builder, SINEW_NONE, (sinew_graph_node){.name = "look", .type = SINEW_GRAPH_AIM});
    const uint32_t feet = sinew_graph_builder_add(
        builder, look, (sinew_graph_node){.name = "feet", .type = SINEW_GRAPH_GROUND});
    for (uint32_t node = PELVIS; node < BIPED_NODES; node++) {
        sinew_graph_builder_joint(builder, node < CHEST ? feet : look, sinew_rig_node(rig, node)->name);
    }
    const uint32_t stack = sinew_graph_builder_add(
        builder, feet, (sinew_graph_node){.name = "stack", .type = SINEW_GRAPH_LAYER});
    add_moves(builder,
              sinew_graph_builder_add(builder, stack,
                                      (sinew_graph_node){.name = "body", .type = SINEW_GRAPH_MACHINE}),
              clips);
    sinew_graph_builder_mask(builder,
                             sinew_graph_builder_add(builder, stack,
                                                     (sinew_graph_node){.name = "aim",
                                                                        .clip = clips[6],
                                                                        .model_space = true,
                                                                        .weight_parameter = "aiming"}),
                             "chest", 1);
    sinew_graph_builder_mask(
        builder,
        sinew_graph_builder_add(builder, stack,
                                (sinew_graph_node){.name = "wave", .clip = clips[7], .stopped = true}),
        "chest", 0.5F);
    const sinew_graph_desc settings = {.parameters = parameters,
                                       .parameter_count = COUNT_OF(parameters),
                                       .root_motion = &(sinew_root_motion){.node = BIPED_ROOT}};
    sinew_graph *graph = NULL;
    CHECK_OK(sinew_graph_builder_finish(builder, &settings, &graph, &last_error));
    for (size_t i = 0; i < CLIPS; i++) {
        sinew_clip_destroy(clips[i]);
    }
    return graph;
}

void biped_steer(sinew_player *player, uint64_t seed, uint32_t frame) {
    const sinew_graph *graph = sinew_player_graph(player);
    generator random = {seed << 32 | frame};
    const uint32_t choice = random_below(&random, 80);
    const float value = (float)random_below(&random, 64) / 16 - 1;
    if (choice < 8) {
        CHECK_OK(sinew_player_set_parameter(player, choice < 4 ? choice : choice % 2, value, &last_error));
    } else if (choice == 8) {
        CHECK_OK(sinew_player_one_shot(player, sinew_graph_find_node(graph, "wave"),
                                       (sinew_fade){.seconds = 0.2}, 0.2, &last_error));
    } else if (choice < 11) {
        const sinew_goal goal = {{value, value / 8, 2}, {value / 8, 1, 0.125F}};
        CHECK_OK(sinew_player_set_goals(player, sinew_graph_find_node(graph, choice == 9 ? "look" : "feet"),
                                        &goal, 1, (value + 1) / 4, &last_error));
    }
}

biped_matrices biped_evaluate(sinew_player *player) {
    biped_matrices world;
    const size_t size = sinew_graph_scratch_size(sinew_player_graph(player));
    const sinew_scratch scratch = {malloc(size), size};
    CHECK_OK(sinew_evaluate_players(&player, 0, 1, &(sinew_output){.world.data = world.of[0]}, scratch,
                                    &last_error));
    free(scratch.memory);
    return world;
}
