/* Uses the runtime alone: an ease from 0 to 10 over a second is at 1.5625 after a quarter of it. */
#include <sinew/sinew.h>

int main(void) {
    const sinew_node node = {.name = "slide", .parent = SINEW_NONE};
    const float times[] = {0, 1}, values[18] = {[12] = 10};
    const sinew_track track = {.path = SINEW_PATH_TRANSLATION,
                               .interpolation = SINEW_INTERPOLATION_CUBICSPLINE,
                               .key_count = 2,
                               .times = times,
                               .values = values};
    sinew_rig *rig = NULL;
    sinew_clip *clip = NULL;
    double value[3] = {0};
    const bool played =
        sinew_rig_create(&(sinew_rig_desc){.nodes = &node, .node_count = 1}, &rig, NULL) == SINEW_OK &&
        sinew_clip_create(rig, &(sinew_clip_desc){.tracks = &track, .track_count = 1}, &clip, NULL) ==
            SINEW_OK &&
        sinew_clip_sample_track(clip, 0, 0.25, value, NULL) == SINEW_OK;
    sinew_clip_destroy(clip);
    sinew_rig_destroy(rig);
    return played && value[0] == 1.5625 ? 0 : 1;
}
