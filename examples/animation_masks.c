/* Masks give each part of the body its own clip, or none. The graph has one node for each part and clip. */
#include "actor.h"

#include <stdio.h>

enum {
    PARTS = 6,
    LIMBS = PARTS - 1,
    CLIPS = 4
};

static const char *const part_names[PARTS] = {"head",     "left arm",  "right arm",
                                              "left leg", "right leg", "the rest"};
static const char *const part_joints[LIMBS] = {JOINT_HEAD, JOINT_LEFT_ARM, JOINT_RIGHT_ARM, JOINT_LEFT_LEG,
                                               JOINT_RIGHT_LEG};

/* The node of a part and a clip is number part * CLIPS + clip. */
static sinew_graph *build(const sinew_rig *rig, const sinew_clip *const *clips, const uint32_t *joints) {
    /* A limb's mask holds its joint and all below. The last mask holds everything but the limbs. */
    sinew_mask_entry included[LIMBS], excluded[LIMBS];
    sinew_mask masks[PARTS] = {[LIMBS] = {.entries = excluded, .others = 1}};
    for (int part = 0; part < LIMBS; part++) {
        if (joints[part] != SINEW_NONE) {
            included[part] = (sinew_mask_entry){joints[part], 1};
            masks[part] = (sinew_mask){.entries = &included[part], .entry_count = 1};
            excluded[masks[LIMBS].entry_count++] = (sinew_mask_entry){joints[part], 0};
        }
    }
    if (masks[LIMBS].entry_count == 0) {
        viewer_fail(
            "the model has no node that is named as a head, an arm or a leg, such as LeftArm or UpperLeg.R");
    }

    char names[PARTS * CLIPS][32];
    const char *children[PARTS * CLIPS];
    sinew_graph_node nodes[PARTS * CLIPS + 1] = {
        [PARTS * CLIPS] = {
            .name = "body", .type = SINEW_GRAPH_LAYER, .children = children, .child_count = PARTS * CLIPS}};
    for (int i = 0; i < PARTS * CLIPS; i++) {
        snprintf(names[i], sizeof names[i], "%s %d", part_names[i / CLIPS], i % CLIPS);
        children[i] = names[i];
        nodes[i] = (sinew_graph_node){.name = names[i], .clip = clips[i % CLIPS], .mask = &masks[i / CLIPS]};
    }
    sinew_graph *graph;
    CHECK(sinew_graph_create(
        rig, &(sinew_graph_desc){.nodes = nodes, .node_count = PARTS * CLIPS + 1, .root = "body"}, &graph,
        &viewer_error));
    return graph;
}

int main(int argc, char **argv) {
    viewer *view = viewer_open(argc, argv,
                               &(viewer_desc){.title = "Masks play a clip on each part of the body",
                                              .keys = "1-6  that part's next clip",
                                              .model = "figure.glb"});
    const sinew_rig *rig = sinew_asset_rig(viewer_asset(view));
    const sinew_clip *clips[CLIPS] = {viewer_clip(view, "idle", 0), viewer_clip(view, "walk", 1),
                                      viewer_clip(view, "run", 2), viewer_clip(view, "wave", 3)};
    uint32_t joints[PARTS] = {0};
    for (int part = 0; part < LIMBS; part++) {
        joints[part] = find_joint(rig, part_joints[part]);
    }
    actor who = actor_create(view, build(rig, clips, joints));

    uint32_t choices[PARTS] = {0, 2, 3, 1, 1, 1}; /* CLIPS stands for none. */
    while (viewer_frame(view)) {
        for (uint32_t part = 0; part < PARTS; part++) {
            const uint32_t choice =
                (choices[part] + viewer_pressed(view, (char[]){(char)('1' + part), 0})) % (CLIPS + 1);
            choices[part] = choice;
            /* Weights, and not stops, so that two legs on one clip stay in step. */
            for (uint32_t clip = 0; clip < CLIPS; clip++) {
                CHECK(sinew_player_set_weight(who.player, part * CLIPS + clip, clip == choice ? 1 : 0,
                                              &viewer_error));
            }
            if (joints[part] == SINEW_NONE || choice == CLIPS) {
                viewer_print(view, "%u %s: %s", part + 1, part_names[part],
                             joints[part] == SINEW_NONE ? "no such joint" : "none");
            } else {
                viewer_print(view, "%u %s: \"%s\"", part + 1, part_names[part], clip_label(clips[choice]));
            }
        }
        actor_update(&who, viewer_dt(view));
        viewer_draw_pose(view, viewer_asset(view), who.pose, NULL);
    }
    actor_destroy(&who);
    viewer_close(view);
    return 0;
}
