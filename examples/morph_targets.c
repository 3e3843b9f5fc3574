/* Morph targets by name: a clip drives their weights, and the keys set one on top of it. */
#include "actor.h"

/* The first clip that moves a morph weight of the node, or NULL. */
static const sinew_clip *find_morph_clip(const sinew_asset *asset, uint32_t node) {
    for (uint32_t i = 0; i < sinew_asset_animation_count(asset); i++) {
        const sinew_clip *clip = sinew_asset_animation(asset, i)->clip;
        for (uint32_t t = 0; clip && t < sinew_clip_track_count(clip); t++) {
            const sinew_track *track = sinew_clip_track(clip, t);
            const bool weights = track->path == SINEW_PATH_WEIGHTS || track->path == SINEW_PATH_ONE_WEIGHT;
            for (size_t k = track->width;
                 weights && track->node == node && k < (size_t)track->key_count * track->width; k++) {
                if (track->values[k] != track->values[k - track->width]) {
                    return clip;
                }
            }
        }
    }
    return NULL;
}

static const sinew_mesh_desc *find_morph_mesh(const sinew_asset *asset, uint32_t *node) {
    for (*node = 0; *node < sinew_rig_node_count(sinew_asset_rig(asset)); ++*node) {
        const sinew_mesh *mesh = sinew_asset_mesh(asset, sinew_asset_attachment(asset, *node)->mesh);
        if (mesh && sinew_mesh_describe(mesh)->target_count > 0) {
            return sinew_mesh_describe(mesh);
        }
    }
    viewer_fail("the model has no mesh with morph targets");
}

int main(int argc, char **argv) {
    viewer *view =
        viewer_open(argc, argv,
                    &(viewer_desc){.title = "Morph targets and their names",
                                   .keys = "up down  choose a target\nspace  show it in full, while held",
                                   .model = "figure.glb"});
    const sinew_asset *asset = viewer_asset(view);
    const sinew_rig *rig = sinew_asset_rig(asset);
    uint32_t node, chosen = 0;
    const sinew_mesh_desc *mesh = find_morph_mesh(asset, &node);
    const sinew_clip *clip = find_morph_clip(asset, node);
    float *weights = viewer_allocate(view, sinew_rig_node(rig, node)->weight_count, sizeof *weights);
    sinew_pose *pose;
    CHECK(sinew_pose_create(rig, &pose, &viewer_error));

    /* A face wants a closer look. */
    if (find_joint(rig, JOINT_HEAD) != SINEW_NONE) {
        sinew_box box = viewer_bounds(asset);
        box.min[1] = (box.min[1] + box.max[1]) / 2;
        viewer_look_at(view, box);
        viewer_orbit(view, 0.25f, 0.05f);
    }

    while (viewer_frame(view)) {
        const double seconds = viewer_time(view);
        chosen = (chosen + mesh->target_count + viewer_pressed(view, "down") - viewer_pressed(view, "up")) %
                 mesh->target_count;
        sinew_pose_reset(pose);
        if (clip) {
            const double duration = sinew_clip_duration(clip);
            CHECK(sinew_clip_sample(clip, duration > 0 ? fmod(seconds, duration) : 0, pose, &viewer_error));
            viewer_print(view, "\"%s\" drives the mesh \"%s\"", clip_label(clip), mesh->name);
        } else {
            viewer_print(view, "No clip moves the weights of \"%s\", so the chosen one swings", mesh->name);
        }
        CHECK(sinew_pose_get_weights(pose, node, weights, &viewer_error));
        if (viewer_held(view, "space")) {
            weights[chosen] = 1;
        } else if (!clip) {
            weights[chosen] = (float)(1 - cos(3 * seconds)) / 2;
        }
        CHECK(sinew_pose_set_weights(pose, node, weights, &viewer_error));
        viewer_draw_pose(view, asset, pose, NULL);

        const uint32_t top = chosen - chosen % 14;
        for (uint32_t i = top; i < mesh->target_count && i < top + 14; i++) {
            draw_meter(view, i - top, *mesh->target_names[i] ? mesh->target_names[i] : "(no name)",
                       weights[i], i == chosen);
        }
    }
    sinew_pose_destroy(pose);
    viewer_close(view);
    return 0;
}
