/* The least that plays a model: sample a clip into a pose, and draw the pose. */
#include "viewer/viewer.h"

#include <math.h>

int main(int argc, char **argv) {
    viewer *view = viewer_open(
        argc, argv,
        &(viewer_desc){.title = "A skinned mesh loops one clip", .keys = "b  bones", .model = "figure.glb"});
    const sinew_asset *asset = viewer_asset(view);
    const sinew_clip *clip = viewer_clip(view, "run", 0);
    const double duration = sinew_clip_duration(clip);
    sinew_pose *pose;
    CHECK(sinew_pose_create(sinew_asset_rig(asset), &pose, &viewer_error));

    bool bones = false;
    while (viewer_frame(view)) {
        /* A clip never wraps by itself. */
        const double seconds = duration > 0 ? fmod(viewer_time(view), duration) : 0;
        CHECK(sinew_clip_sample(clip, seconds, pose, &viewer_error));
        bones ^= viewer_pressed(view, "b");
        (bones ? viewer_draw_skeleton : viewer_draw_pose)(view, asset, pose, NULL);
        viewer_print(view, "%.2f of %.2f s  %s", seconds, duration, sinew_clip_name(clip));
    }
    sinew_pose_destroy(pose);
    viewer_close(view);
    return 0;
}
