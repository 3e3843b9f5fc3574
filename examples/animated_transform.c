/* A rig and a clip made in code: keys of translation, rotation and scale, each carried down the hierarchy. */
#include "viewer/viewer.h"

#include <math.h>

enum {
    PLANET,
    ORBIT,
    MOON,
    NODE_COUNT
};

static const sinew_node nodes[NODE_COUNT] = {
    [PLANET] = {.name = "planet"},
    [ORBIT] = {.name = "orbit",
               .parent_name = "planet"}, /* Never drawn: turning it swings the moon around. */
    [MOON] = {.name = "moon", .parent_name = "orbit", .translation = (const float[]){1.2F, 0, 0}},
};

/* The ends have the same value, so the clip loops. */
static const float corners[][3] = {{1, 1, 1}, {-1, 1, 1}, {-1, 1, -1}, {1, 1, -1}, {1, 1, 1}};

static sinew_clip *build_clip(const sinew_rig *rig) {
    sinew_builder *builder = NULL;
    CHECK(sinew_builder_create(rig, NULL, &builder, &viewer_error));

    /* A Hermite key with no tangents is level, so the planet comes to rest at each corner. */
    sinew_key path[5];
    for (int i = 0; i < 5; i++) {
        path[i] = (sinew_key){.seconds = (float)i, .kind = SINEW_KEY_HERMITE, .value = corners[i]};
    }
    sinew_builder_add_keys(builder, (sinew_address){.node = "planet", .path = "translation"}, path, 5);

    /* Rotations take the short way, so a whole turn needs keys that are less than half a turn apart. */
    const float half = sqrtf(0.5F);
    const sinew_key turn[] = {{.seconds = 0, .value = (float[]){0, 0, 0, 1}},
                              {.seconds = 1, .value = (float[]){0, half, 0, half}},
                              {.seconds = 2, .value = (float[]){0, 1, 0, 0}},
                              {.seconds = 3, .value = (float[]){0, half, 0, -half}},
                              {.seconds = 4, .value = (float[]){0, 0, 0, -1}}};
    sinew_builder_add_keys(builder, (sinew_address){.node = "orbit", .path = "rotation"}, turn, 5);
    sinew_builder_add_keys(builder, (sinew_address){.node = "moon", .path = "rotation"}, turn, 5);

    const sinew_key swell[] = {{.seconds = 0, .value = (float[]){0.25F, 0.25F, 0.25F}},
                               {.seconds = 2, .value = (float[]){0.6F, 0.6F, 0.6F}},
                               {.seconds = 4, .value = (float[]){0.25F, 0.25F, 0.25F}}};
    sinew_builder_add_keys(builder, (sinew_address){.node = "moon", .path = "scale"}, swell, 3);

    /* Any mistake above is reported here. */
    sinew_clip *clip = NULL;
    CHECK(sinew_builder_finish(builder, &clip, NULL, &viewer_error));
    sinew_builder_destroy(builder);
    return clip;
}

int main(int argc, char **argv) {
    viewer *view =
        viewer_open(argc, argv, &(viewer_desc){.title = "Translation, rotation and scale, keyed in code"});
    viewer_look_at(view, (sinew_box){{-1.5F, 0, -1.5F}, {1.5F, 1.5F, 1.5F}});
    viewer_orbit(view, 0.4F, 0.6F);

    sinew_rig *rig = NULL;
    CHECK(sinew_rig_create(&(sinew_rig_desc){.nodes = nodes, .node_count = NODE_COUNT}, &rig, &viewer_error));
    sinew_clip *clip = build_clip(rig);
    const size_t scratch_size = sinew_rig_scratch_size(rig);
    const sinew_scratch scratch = {viewer_allocate(view, 1, scratch_size), scratch_size};

    while (viewer_frame(view)) {
        float world[NODE_COUNT][16];
        const sinew_clip_time now = {clip, fmod(viewer_time(view), sinew_clip_duration(clip))};
        CHECK(sinew_evaluate_clips(&now, 0, 1, &(sinew_output){.world.data = world[0]}, scratch,
                                   &viewer_error));

        viewer_draw_sphere(view, world[PLANET], viewer_rgb(0x4F9DDE));
        viewer_draw_box(view, world[MOON], viewer_rgb(0xF2B84B));
        viewer_draw_line(view, &world[PLANET][12], &world[MOON][12], viewer_rgb(0xF2B84B));
        for (int i = 0; i < 4; i++) {
            viewer_draw_line(view, corners[i], corners[i + 1], viewer_rgb(0x4F9DDE));
        }
    }
    sinew_clip_destroy(clip);
    sinew_rig_destroy(rig);
    viewer_close(view);
    return 0;
}
