/* Curves in a clip: each cube slides and turns along an easing, and a ping-pong brings it back. */
#include "viewer/viewer.h"

#include <math.h>

enum {
    CUBES = 4
};

/* Each cube's node is named after its easing. */
static const struct {
    const char *easing;
    uint32_t color;
} cubes[CUBES] = {{"cubic_in_out", 0x4F9DDE},
                  {"back_in_out", 0x5CC98B},
                  {"bounce_out", 0xF2B84B},
                  {"elastic_out", 0xEF6F6C}};

/* The builder fits keys to the curve, so the clip needs neither curve nor easing when it plays. */
static void add_motion(sinew_builder *builder, sinew_address address, sinew_curve_type type,
                       const double *ends) {
    sinew_curve_desc there = {.type = type, .values = ends, .count = 2, .end = 2};
    CHECK(sinew_easing_parse(address.node, &there.easing, &viewer_error));
    sinew_curve *curve = NULL;
    CHECK(sinew_curve_create(&there, &curve, &viewer_error));
    CHECK(sinew_curve_adapt(&curve, &(sinew_adaptor){.kind = SINEW_ADAPT_PING_PONG}, &viewer_error));
    sinew_builder_add_curve(builder, address, curve, NULL);
    sinew_curve_destroy(curve);
}

static float lane(int cube) {
    return 1.8F * ((float)cube - (CUBES - 1) / 2.0F);
}

static sinew_clip *build_clip(const sinew_rig *rig) {
    sinew_builder *builder = NULL;
    CHECK(sinew_builder_create(rig, NULL, &builder, &viewer_error));
    for (int i = 0; i < CUBES; i++) {
        const double slide[] = {-3, 0.5, lane(i), /**/ 3, 0.5, lane(i)};
        const double quarter_turn[] = {0, 0, 0, 1, /**/ 0, sqrt(0.5), 0, sqrt(0.5)};
        add_motion(builder, (sinew_address){.node = cubes[i].easing, .path = "translation"},
                   (sinew_curve_type){.width = 3}, slide);
        add_motion(builder, (sinew_address){.node = cubes[i].easing, .path = "rotation"},
                   (sinew_curve_type){.kind = SINEW_CURVE_ROTATION}, quarter_turn);
    }
    sinew_clip *clip = NULL;
    CHECK(sinew_builder_finish(builder, &clip, NULL, &viewer_error));
    sinew_builder_destroy(builder);
    return clip;
}

int main(int argc, char **argv) {
    viewer *view = viewer_open(argc, argv, &(viewer_desc){.title = "Easings in a clip, there and back"});
    viewer_look_at(view, (sinew_box){{-3.5F, 0, -2.5F}, {3.5F, 1, 2.5F}});
    viewer_orbit(view, 0, 0.8F);

    sinew_node nodes[CUBES];
    for (int i = 0; i < CUBES; i++) {
        nodes[i] = (sinew_node){.name = cubes[i].easing};
    }
    sinew_rig *rig = NULL;
    CHECK(sinew_rig_create(&(sinew_rig_desc){.nodes = nodes, .node_count = CUBES}, &rig, &viewer_error));
    sinew_clip *clip = build_clip(rig);
    const size_t scratch_size = sinew_rig_scratch_size(rig);
    const sinew_scratch scratch = {viewer_allocate(view, 1, scratch_size), scratch_size};

    while (viewer_frame(view)) {
        float world[CUBES][16];
        const sinew_clip_time now = {clip, fmod(viewer_time(view), sinew_clip_duration(clip))};
        CHECK(sinew_evaluate_clips(&now, 0, 1, &(sinew_output){.world.data = world[0]}, scratch,
                                   &viewer_error));
        for (int i = 0; i < CUBES; i++) {
            const viewer_color color = viewer_rgb(cubes[i].color);
            viewer_draw_box(view, world[i], color);
            viewer_draw_line(view, (float[]){-3, 0.01F, lane(i)}, (float[]){3, 0.01F, lane(i)}, color);
            viewer_text(view, (viewer_style){.x = 16, .y = 50 + 24 * (float)i, .color = color}, "%s",
                        cubes[i].easing);
        }
    }
    sinew_clip_destroy(clip);
    sinew_rig_destroy(rig);
    viewer_close(view);
    return 0;
}
