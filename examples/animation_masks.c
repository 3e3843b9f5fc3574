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

/* The node of a part and a clip is number 1 + part * CLIPS + clip. */
static sinew_graph *build(const sinew_rig *rig, const sinew_clip *const *clips, const uint32_t *joints) {
    sinew_graph_builder *builder = sinew_graph_builder_create(rig);
    const uint32_t body = sinew_graph_builder_add(
        builder, SINEW_NONE, (sinew_graph_node){.name = "body", .type = SINEW_GRAPH_LAYER});
    char names[PARTS * CLIPS][32];
    for (int i = 0; i < PARTS * CLIPS; i++) {
        const int part = i / CLIPS;
        snprintf(names[i], sizeof names[i], "%s %d", part_names[part], i % CLIPS);
        const uint32_t node = sinew_graph_builder_add(
            builder, body, (sinew_graph_node){.name = names[i], .clip = clips[i % CLIPS]});
        /* A limb's mask holds its joint and all below. The last mask holds everything but the limbs. */
        for (int limb = 0; limb < LIMBS; limb++) {
            if (joints[limb] != SINEW_NONE && (part == limb || part == LIMBS)) {
                sinew_graph_builder_mask(builder, node, sinew_rig_node(rig, joints[limb])->name,
                                         part == limb ? 1 : 0);
            }
        }
    }
    sinew_graph *graph;
    CHECK(sinew_graph_builder_finish(builder, NULL, &graph, &viewer_error));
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
    bool has_limb = false;
    for (int part = 0; part < LIMBS; part++) {
        joints[part] = find_joint(rig, part_joints[part]);
        has_limb = has_limb || joints[part] != SINEW_NONE;
    }
    if (!has_limb) {
        viewer_fail(
            "the model has no node that is named as a head, an arm or a leg, such as LeftArm or UpperLeg.R");
    }
    sinew_character *who = make_character(view, build(rig, clips, joints));

    uint32_t choices[PARTS] = {0, 2, 3, 1, 1, 1}; /* CLIPS stands for none. */
    while (viewer_frame(view)) {
        for (uint32_t part = 0; part < PARTS; part++) {
            const uint32_t choice =
                (choices[part] + viewer_pressed(view, (char[]){(char)('1' + part), 0})) % (CLIPS + 1);
            choices[part] = choice;
            /* Weights, and not stops, so that two legs on one clip stay in step. */
            for (uint32_t clip = 0; clip < CLIPS; clip++) {
                CHECK(sinew_player_set_weight(sinew_character_player(who), 1 + part * CLIPS + clip,
                                              clip == choice && joints[part] != SINEW_NONE ? 1 : 0,
                                              &viewer_error));
            }
            if (joints[part] == SINEW_NONE || choice == CLIPS) {
                viewer_print(view, "%u %s: %s", part + 1, part_names[part],
                             joints[part] == SINEW_NONE ? "no such joint" : "none");
            } else {
                viewer_print(view, "%u %s: \"%s\"", part + 1, part_names[part], clip_label(clips[choice]));
            }
        }
        CHECK(sinew_character_update(who, viewer_dt(view), &viewer_error));
        viewer_draw_pose(view, viewer_asset(view), sinew_character_pose(who), NULL);
    }
    sinew_character_destroy(who);
    viewer_close(view);
    return 0;
}
