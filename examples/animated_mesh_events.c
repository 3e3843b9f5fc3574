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

    /* glTF has no events. A synced blend that knows the feet gives its clips one wherever a foot lands. */
    sinew_graph_builder *builder = sinew_graph_builder_create(rig);
    const uint32_t gait = sinew_graph_builder_add(
        builder, SINEW_NONE, (sinew_graph_node){.name = "gait", .type = SINEW_GRAPH_BLEND, .sync = true});
    sinew_graph_builder_joint(builder, gait, sinew_rig_node(rig, left)->name);
    sinew_graph_builder_joint(builder, gait, sinew_rig_node(rig, right)->name);
    sinew_graph_builder_add(builder, gait, (sinew_graph_node){.name = "run", .clip = clip});
    sinew_graph *graph;
    CHECK(sinew_graph_builder_finish(builder, NULL, &graph, &viewer_error));
    sinew_character *who = make_character(view, graph);

    puff puffs[PUFFS] = {0};
    uint32_t count = 0;
    const char *last = "none yet";
    while (viewer_frame(view)) {
        const double seconds = viewer_dt(view) * (viewer_held(view, "space") ? 0.2 : 1);
        CHECK(sinew_character_update(who, seconds, &viewer_error));
        for (sinew_fired_event fired = {0}; sinew_player_next_event(sinew_character_player(who), &fired);) {
            last = sinew_rig_node(rig, sinew_rig_find_target(rig, fired.event->target))->name;
            const float *foot = sinew_character_node_matrix(who, last);
            puffs[count++ % PUFFS] = (puff){foot[12], foot[14], 1};
        }
        viewer_draw_pose(view, viewer_asset(view), sinew_character_pose(who), NULL);
        for (int i = 0; i < PUFFS; i++) {
            puffs[i].life -= 1.3f * (float)seconds;
            if (puffs[i].life > 0) {
                draw_puff(view, puffs[i]);
            }
        }
        viewer_print(view, "footsteps: %u; the last: %s", count, last);
    }
    sinew_character_destroy(who);
    viewer_close(view);
    return 0;
}
