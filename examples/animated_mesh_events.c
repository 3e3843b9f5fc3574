/* Events that target a joint: each footstep raises dust where that foot is. */
#include "actor.h"

enum {
    PUFFS = 8,
    GRAINS = 9
};

typedef struct puff {
    float x, z;
    float life; /* From 1 down to 0. */
} puff;

static void draw_puff(viewer *view, puff dust) {
    const float size = viewer_size(view), age = 1 - dust.life;
    for (int i = 0; i < GRAINS; i++) {
        const float angle = 2.4f * (float)i, spread = size * (0.04f + 0.1f * sqrtf(age));
        const float centre[] = {dust.x + spread * sinf(angle), size * age * 0.035f * (float)(1 + i % 3),
                                dust.z + spread * cosf(angle) - 0.4f * size * age};
        viewer_draw_ball(view, centre, 0.022f * size * dust.life, viewer_rgb(0xd9c7a3));
    }
}

int main(int argc, char **argv) {
    viewer *view = viewer_open(argc, argv,
                               &(viewer_desc){.title = "Footstep events raise dust",
                                              .keys = "space  slow motion, while held",
                                              .model = "figure.glb"});
    const sinew_rig *rig = sinew_asset_rig(viewer_asset(view));
    const sinew_clip *clip = viewer_clip(view, "run", 0);
    const uint32_t left = find_joint(rig, JOINT_LEFT_FOOT), right = find_joint(rig, JOINT_RIGHT_FOOT);
    if (left == SINEW_NONE || right == SINEW_NONE) {
        viewer_fail(
            "the model has no nodes that are named as a left and a right foot, such as LeftFoot or Foot.L");
    }

    /* glTF has no events, so the graph adds them to the clip. */
    const sinew_event steps[] = {footfall(view, clip, left), footfall(view, clip, right)};
    const sinew_graph_node node = {.name = "run", .clip = clip, .events = steps, .event_count = 2};
    sinew_graph *graph;
    CHECK(
        sinew_graph_create(rig, &(sinew_graph_desc){.nodes = &node, .node_count = 1}, &graph, &viewer_error));
    actor who = actor_create(view, graph);

    puff puffs[PUFFS] = {0};
    uint32_t count = 0;
    const char *last = "none yet";
    while (viewer_frame(view)) {
        const double seconds = viewer_dt(view) * (viewer_held(view, "space") ? 0.2 : 1);
        actor_update(&who, seconds);
        for (sinew_fired_event fired = {0}; sinew_player_next_event(who.player, &fired);) {
            const uint32_t foot = sinew_rig_find_target(rig, fired.event->target);
            puffs[count++ % PUFFS] = (puff){who.world[16 * foot + 12], who.world[16 * foot + 14], 1};
            last = sinew_rig_node(rig, foot)->name;
        }
        viewer_draw_pose(view, viewer_asset(view), who.pose, NULL);
        for (int i = 0; i < PUFFS; i++) {
            puffs[i].life -= 1.3f * (float)seconds;
            if (puffs[i].life > 0) {
                draw_puff(view, puffs[i]);
            }
        }
        viewer_print(view, "footsteps: %u; the last: %s", count, last);
    }
    actor_destroy(&who);
    viewer_close(view);
    return 0;
}
