/* A player pauses, changes speed, seeks, repeats and cross-fades. With no graph given, a character has a
 * blend of all the clips. */
#include "actor.h"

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
    sinew_character *who = make_character(view, NULL);
    sinew_player *player = sinew_character_player(who);
    const sinew_graph_desc *graph = sinew_graph_describe(sinew_player_graph(player));
    const uint32_t clip_count = graph->node_count - 1; /* The blend is the last node. */
    uint32_t current = 0;
    while (graph->nodes[current].clip != viewer_clip(view, "walk", 0)) {
        current++;
    }
    CHECK(sinew_character_play(who, graph->nodes[current].name, 0, &viewer_error));

    while (viewer_frame(view)) {
        if (viewer_pressed(view, "return")) {
            current = current + 1 < clip_count ? current + 1 : 0;
            CHECK(sinew_character_play(who, graph->nodes[current].name, 0.3, &viewer_error));
        }
        control(view, player, current, node_state(player, current));
        CHECK(sinew_character_update(who, viewer_dt(view), &viewer_error));
        viewer_draw_pose(view, viewer_asset(view), sinew_character_pose(who), NULL);

        const sinew_node_state now = node_state(player, current);
        viewer_print(view, "%.2f s at speed %.2f%s", now.seconds, (double)now.speed,
                     now.finished ? ", finished"
                     : now.paused ? ", paused"
                                  : "");
        viewer_print(view, "completed plays: %llu", (unsigned long long)now.completions);
        const uint32_t top = current > 13 ? current - 13 : 0;
        for (uint32_t node = top; node < clip_count && node < top + 14; node++) {
            draw_meter(view, node - top, clip_label(graph->nodes[node].clip),
                       node_state(player, node).effective_weight, node == current);
        }
    }
    sinew_character_destroy(who);
    viewer_close(view);
    return 0;
}
