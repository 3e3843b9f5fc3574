/* A blend graph whose weights change as it plays, and which is saved to a file and loaded from one. */
#include "actor.h"

#include <errno.h>
#include <sinew/graph_file.h>
#include <stdio.h>

static sinew_graph *build(const viewer *view) {
    const sinew_graph_node nodes[] = {
        {.name = "root",
         .type = SINEW_GRAPH_BLEND,
         .children = (const char *[]){"idle", "gait"},
         .child_count = 2},
        {.name = "idle", .clip = viewer_clip(view, "idle", 0), .weight = &(float){0.2f}},
        {.name = "gait",
         .type = SINEW_GRAPH_BLEND,
         .children = (const char *[]){"walk", "run"},
         .child_count = 2,
         .sync = true},
        {.name = "walk", .clip = viewer_clip(view, "walk", 1)},
        {.name = "run", .clip = viewer_clip(view, "run", 2), .weight = &(float){0.5f}}};
    sinew_graph *graph;
    CHECK(sinew_graph_create(sinew_asset_rig(viewer_asset(view)),
                             &(sinew_graph_desc){.nodes = nodes, .node_count = 5}, &graph, &viewer_error));
    return graph;
}

static bool write_bytes(void *file, const char *bytes, size_t size) {
    return fwrite(bytes, 1, size, file) == size;
}

/* A graph is immutable, so the player's weights go into a copy. Returns what happened. */
static const char *save(viewer *view, const sinew_player *player, const char *path) {
    sinew_graph_desc desc = *sinew_graph_describe(sinew_player_graph(player));
    sinew_graph_node *nodes = viewer_allocate(view, desc.node_count, sizeof *nodes);
    float *weights = viewer_allocate(view, desc.node_count, sizeof *weights);
    for (uint32_t i = 0; i < desc.node_count; i++) {
        weights[i] = node_state(player, i).weight;
        nodes[i] = desc.nodes[i];
        nodes[i].weight = &weights[i];
    }
    desc.nodes = nodes;
    char draft[FILENAME_MAX]; /* So that a failure leaves the earlier file whole. */
    snprintf(draft, sizeof draft, "%s.new", path);
    FILE *file = fopen(draft, "wb");
    if (!file) {
        return strerror(errno);
    }
    sinew_graph *copy;
    CHECK(sinew_graph_create(sinew_graph_rig(sinew_player_graph(player)), &desc, &copy, &viewer_error));
    const sinew_status status =
        sinew_graph_save(copy, viewer_asset(view), (sinew_writer){write_bytes, file}, &viewer_error);
    sinew_graph_destroy(copy);
    if (fclose(file) == 0 && status == SINEW_OK && rename(draft, path) == 0) {
        return "saved";
    }
    const char *cause = status == SINEW_OK ? strerror(errno) : viewer_error.message;
    remove(draft);
    return cause;
}

int main(int argc, char **argv) {
    const char *given = NULL;
    viewer *view =
        viewer_open(argc, argv,
                    &(viewer_desc){.title = "A blend graph with live weights",
                                   .keys = "up down  choose a node\nleft right  its weight\ns  save\nl  load",
                                   .model = "figure.glb",
                                   .options = {{.name = "--graph",
                                                .help = "a graph file to start from, and to save to",
                                                .text = &given}}});
    const char *path = given ? given : "animation_graph.json", *news = given ? "loaded" : "not saved yet";
    sinew_graph *graph = given ? NULL : build(view);
    if (given) {
        CHECK(sinew_graph_load_file(viewer_asset(view), path, NULL, &graph, &viewer_error));
    }
    sinew_character *who = make_character(view, graph);

    uint32_t chosen = 1;
    while (viewer_frame(view)) {
        if (viewer_pressed(view, "s")) {
            news = save(view, sinew_character_player(who), path);
        }
        if (viewer_pressed(view, "l")) {
            news = viewer_error.message;
            if (sinew_graph_load_file(viewer_asset(view), path, NULL, &graph, &viewer_error) == SINEW_OK) {
                sinew_character_destroy(who);
                who = make_character(view, graph);
                news = "loaded";
            }
        }
        sinew_player *player = sinew_character_player(who);
        const sinew_graph_desc *desc = sinew_graph_describe(sinew_player_graph(player));
        chosen = (chosen + desc->node_count + viewer_pressed(view, "down") - viewer_pressed(view, "up")) %
                 desc->node_count;
        const double change = viewer_dt(view) * (viewer_held(view, "right") - viewer_held(view, "left"));
        const float weight = node_state(player, chosen).weight;
        CHECK(sinew_player_set_weight(
            player, chosen, fminf(fmaxf(weight + (float)change, 0), fmaxf(weight, 1)), &viewer_error));

        CHECK(sinew_character_update(who, viewer_dt(view), &viewer_error));
        viewer_draw_pose(view, viewer_asset(view), sinew_character_pose(who), NULL);
        viewer_print(view, "%s: %s", path, news);
        for (uint32_t i = 0; i < desc->node_count; i++) {
            const sinew_node_state state = node_state(player, i);
            draw_meter(view, i, desc->nodes[i].name, state.weight, i == chosen);
            if (desc->nodes[i].clip) {
                viewer_print(view, "%3.0f%% of the pose is \"%s\"", 100.0 * state.effective_weight,
                             clip_label(desc->nodes[i].clip));
            }
        }
    }
    sinew_character_destroy(who);
    viewer_close(view);
    return 0;
}
