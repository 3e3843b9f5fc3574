/* A player pauses, changes speed, seeks, repeats and cross-fades. Its graph is one blend of all the clips. */
#include "actor.h"

#include <stdio.h>

/* Node 0 is the blend, and only the clip `first` plays. */
static sinew_graph *blend_all(viewer *view, const sinew_clip *first, uint32_t *playing) {
    const sinew_asset *asset = viewer_asset(view);
    const uint32_t most = sinew_asset_animation_count(asset);
    sinew_graph_node *nodes = viewer_allocate(view, most + 1, sizeof *nodes);
    const char **names = viewer_allocate(view, most, sizeof *names);
    uint32_t count = 0;
    for (uint32_t i = 0; i < most; i++) {
        const sinew_clip *clip = sinew_asset_animation(asset, i)->clip;
        if (clip) {
            char *name = viewer_allocate(view, 16, 1); /* A file's own names may be empty, or repeat. */
            snprintf(name, 16, "%u", i);
            names[count++] = name;
            nodes[count] = (sinew_graph_node){.name = name, .clip = clip, .stopped = clip != first};
            *playing = clip == first ? count : *playing;
        }
    }
    nodes[0] =
        (sinew_graph_node){.name = "all", .type = SINEW_GRAPH_BLEND, .children = names, .child_count = count};
    sinew_graph *graph;
    CHECK(sinew_graph_create(sinew_asset_rig(asset),
                             &(sinew_graph_desc){.nodes = nodes, .node_count = count + 1}, &graph,
                             &viewer_error));
    return graph;
}

static void control(const viewer *view, sinew_player *player, uint32_t node, sinew_node_state now) {
    if (viewer_pressed(view, "space")) {
        CHECK(sinew_player_command(player, node, now.paused ? SINEW_RESUME : SINEW_PAUSE, &viewer_error));
    }
    const int faster = viewer_pressed(view, "up") - viewer_pressed(view, "down");
    if (faster) {
        CHECK(sinew_player_set_speed(player, node, now.speed + 0.25f * (float)faster, &viewer_error));
    }
    const int later = viewer_pressed(view, "right") - viewer_pressed(view, "left");
    if (later) {
        CHECK(sinew_player_seek(player, node, now.seconds + 0.1 * later, &viewer_error));
    }
    for (uint32_t plays = 0; plays <= 5; plays++) {
        if (viewer_pressed(view, (char[]){(char)('0' + plays), 0})) {
            CHECK(sinew_player_set_repeat(player, node, plays, &viewer_error));
            CHECK(sinew_player_command(player, node, SINEW_REPLAY, &viewer_error));
        }
    }
}

int main(int argc, char **argv) {
    viewer *view = viewer_open(argc, argv,
                               &(viewer_desc){.title = "A player controls time, and fades between clips",
                                              .keys = "return  next clip\nspace  pause\nup down  speed\nleft "
                                                      "right  seek\n1-5  play that often\n0  loop",
                                              .model = "figure.glb"});
    uint32_t current = 1;
    actor who = actor_create(view, blend_all(view, viewer_clip(view, "walk", 0), &current));
    const sinew_graph_desc *graph = sinew_graph_describe(who.graph);

    while (viewer_frame(view)) {
        if (viewer_pressed(view, "return")) {
            current = current % (graph->node_count - 1) + 1;
            CHECK(sinew_player_fade(who.player, SINEW_SIBLINGS, current, (sinew_fade){.seconds = 0.3},
                                    &viewer_error));
        }
        control(view, who.player, current, actor_state(&who, current));
        actor_update(&who, viewer_dt(view));
        viewer_draw_pose(view, viewer_asset(view), who.pose, NULL);

        const sinew_node_state now = actor_state(&who, current);
        viewer_print(view, "%.2f s at speed %.2f%s", now.seconds, (double)now.speed,
                     now.finished ? ", finished"
                     : now.paused ? ", paused"
                                  : "");
        viewer_print(view, "completed plays: %llu", (unsigned long long)now.completions);
        const uint32_t top = current > 14 ? current - 13 : 1;
        for (uint32_t node = top; node < graph->node_count && node < top + 14; node++) {
            draw_meter(view, node - top, clip_label(graph->nodes[node].clip),
                       actor_state(&who, node).effective_weight, node == current);
        }
    }
    actor_destroy(&who);
    viewer_close(view);
    return 0;
}
