/* A clip of events alone. The player reports each as it crosses it, in either direction. */
#include "viewer/viewer.h"

#include <math.h>

enum {
    SECONDS = 4,
    EVENT_COUNT = 3
};

/* The payload is the host's to use: here, a colour. */
static const sinew_event events[EVENT_COUNT] = {{.seconds = 0, .name = "ready", .payload = 0xEF6F6C},
                                                {.seconds = 1.25F, .name = "steady", .payload = 0xF2B84B},
                                                {.seconds = 2.5F, .name = "go!", .payload = 0x5CC98B}};

static void draw_timeline(viewer *view, double seconds) {
    const float left = 160;
    const float width = VIEWER_WIDTH - 2 * left;
    viewer_rectangle(view, (viewer_style){.x = left, .y = 438, .color = viewer_rgb(0x59616E)}, width, 4);
    for (int i = 0; i < EVENT_COUNT; i++) {
        viewer_style mark = {.x = left + width * events[i].seconds / SECONDS,
                             .y = 440,
                             .centred = true,
                             .color = viewer_rgb((uint32_t)events[i].payload)};
        viewer_rectangle(view, mark, 16, 16);
        mark.y += 36;
        viewer_text(view, mark, "%s", events[i].name);
    }
    const float now = left + width * (float)seconds / SECONDS;
    viewer_rectangle(view, (viewer_style){.x = now, .y = 440, .centred = true}, 4, 36);
}

int main(int argc, char **argv) {
    viewer *view = viewer_open(
        argc, argv, &(viewer_desc){.title = "Events set a message", .keys = "r  reverse", .flat = true});

    /* Nothing moves, so the rig is empty. */
    sinew_rig *rig = NULL;
    sinew_clip *clip = NULL;
    const sinew_clip_desc countdown = {.events = events, .event_count = EVENT_COUNT, .duration = SECONDS};
    CHECK(sinew_rig_create(&(sinew_rig_desc){0}, &rig, &viewer_error));
    CHECK(sinew_clip_create(rig, &countdown, &clip, &viewer_error));

    const sinew_graph_node loop = {.name = "loop", .clip = clip};
    sinew_graph *graph = NULL;
    sinew_player *player = NULL;
    CHECK(
        sinew_graph_create(rig, &(sinew_graph_desc){.nodes = &loop, .node_count = 1}, &graph, &viewer_error));
    CHECK(sinew_player_create(graph, &player, &viewer_error));
    const uint32_t root = sinew_graph_root(graph);

    const sinew_event *message = NULL;
    double fired_at = 0;
    while (viewer_frame(view)) {
        CHECK(sinew_player_advance(player, viewer_dt(view), &viewer_error));
        for (sinew_fired_event fired = {0}; sinew_player_next_event(player, &fired);) {
            message = fired.event;
            /* `progress` places the event within the frame, however long that was. */
            fired_at = viewer_time(view) - (1 - fired.progress) * viewer_dt(view);
        }

        sinew_node_state state;
        CHECK(sinew_player_state(player, root, &state, &viewer_error));
        if (viewer_pressed(view, "r")) {
            CHECK(sinew_player_set_speed(player, root, -state.speed, &viewer_error));
        }

        draw_timeline(view, state.seconds);
        if (message) {
            viewer_style style = {.x = VIEWER_WIDTH / 2.0F,
                                  .y = 240,
                                  .centred = true,
                                  .scale = 6,
                                  .color = viewer_rgb((uint32_t)message->payload)};
            style.color.a = (float)exp(fired_at - viewer_time(view));
            viewer_text(view, style, "%s", message->name);
        }
    }
    sinew_player_destroy(player);
    sinew_graph_destroy(graph);
    sinew_clip_destroy(clip);
    sinew_rig_destroy(rig);
    viewer_close(view);
    return 0;
}
