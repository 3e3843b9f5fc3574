/* The input is a graph file for either sample model: it is played, saved, packed and moved to the other. */
#include "mutate.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    return mutate_json(data, size, capacity, &(uint64_t){seed});
}

static const sinew_asset *model(size_t index) {
    static const char *const paths[] = {MODELS "figure.glb", MODELS "arm.glb"};
    static sinew_asset *models[COUNT_OF(paths)];
    if (!models[index]) {
        const sinew_load_options options = {.skip_meshes = true};
        MUST(sinew_gltf_load_file(paths[index], &options, &models[index], &last_error));
    }
    return models[index];
}

static void retarget(const sinew_graph *graph, const sinew_rig *rig, uint64_t *dice) {
    sinew_graph *moved;
    if (accepted(sinew_graph_retarget(graph, rig, NULL, &moved, &last_error))) {
        play_graph(moved, dice);
        sinew_graph_destroy(moved);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const sinew_load_options options = {.limits = SMALL_LIMITS};
    const char *folder = SEEDS "gltf";
    uint64_t dice = size;
    for (size_t i = 0; i < 2; i++) {
        sinew_graph *graph;
        if (!accepted(sinew_graph_load(model(i), data, size, folder, &options, &graph, &last_error))) {
            continue;
        }
        play_graph(graph, &dice);
        save_graph_and_reload(graph, model(i), folder);
        if (!roll(&dice, 8)) {
            const sinew_named_graph named = {.name = "graph", .graph = graph};
            pack_and_reload(model(i), &(sinew_pack_contents){.graphs = &named, .graph_count = 1});
            retarget(graph, sinew_asset_rig(model(1 - i)), &dice);
        }
        sinew_graph_destroy(graph);
    }
    return 0;
}
