/* A clip animates a struct that sinew has never heard of: the scale, rotation and colour of some text. */
#include "viewer/viewer.h"

/* Paths name these fields. The colour is stored as sRGB, and keyed and mixed in Oklab. */
SINEW_NAMED_TYPE(label_type, "Label", viewer_style, SINEW_FLOAT(viewer_style, scale),
                 SINEW_FLOAT(viewer_style, rotation),
                 SINEW_COLOR(viewer_style, color, SINEW_COLOR_SRGB, SINEW_COLOR_OKLAB));

static sinew_clip *build_clip(const sinew_rig *rig) {
    const sinew_key scale[] = {{.seconds = 0, .kind = SINEW_KEY_HERMITE, .value = (float[]){3}},
                               {.seconds = 1.5F, .kind = SINEW_KEY_HERMITE, .value = (float[]){8}},
                               {.seconds = 3, .value = (float[]){3}}};
    const sinew_key rotation[] = {{.seconds = 0, .kind = SINEW_KEY_HERMITE, .value = (float[]){-0.3F}},
                                  {.seconds = 1, .kind = SINEW_KEY_HERMITE, .value = (float[]){0.3F}},
                                  {.seconds = 3, .value = (float[]){-0.3F}}};
    const float coral[] = {0.72F, 0.15F, 0.08F, 1};
    const float mint[] = {0.85F, -0.14F, 0.04F, 1};
    const float violet[] = {0.68F, 0.07F, -0.15F, 1};
    const sinew_key color[] = {{.seconds = 0, .value = coral},
                               {.seconds = 1, .value = mint},
                               {.seconds = 2, .value = violet},
                               {.seconds = 3, .value = coral}};
    sinew_builder *builder = NULL;
    sinew_clip *clip = NULL;
    CHECK(sinew_builder_create(rig, NULL, &builder, &viewer_error));
    sinew_builder_add_keys(builder, (sinew_address){.path = "Label.scale"}, scale, 3);
    sinew_builder_add_keys(builder, (sinew_address){.path = "Label.rotation"}, rotation, 3);
    sinew_builder_add_keys(builder, (sinew_address){.path = "Label.color"}, color, 4);
    CHECK(sinew_builder_finish(builder, &clip, NULL, &viewer_error));
    sinew_builder_destroy(builder);
    return clip;
}

int main(int argc, char **argv) {
    viewer *view = viewer_open(argc, argv,
                               &(viewer_desc){.title = "A clip writes the fields of a struct", .flat = true});
    viewer_style label = {.x = VIEWER_WIDTH / 2.0F, .y = VIEWER_HEIGHT / 2.0F, .centred = true};

    /* The rig has no nodes, only a property for each field. */
    const sinew_host_property fields[] = {{.path = "Label.scale", .type = &label_type},
                                          {.path = "Label.rotation", .type = &label_type},
                                          {.path = "Label.color", .type = &label_type}};
    sinew_rig *rig = NULL;
    CHECK(sinew_rig_create_hosted(NULL, fields, 3, &rig, &viewer_error));
    sinew_clip *clip = build_clip(rig);

    const sinew_graph_node loop = {.name = "loop", .clip = clip};
    sinew_graph *graph = NULL;
    sinew_player *player = NULL;
    CHECK(
        sinew_graph_create(rig, &(sinew_graph_desc){.nodes = &loop, .node_count = 1}, &graph, &viewer_error));
    CHECK(sinew_player_create(graph, &player, &viewer_error));

    /* Paths are resolved once, here. A property of no node has the target 0. */
    sinew_binding *binding = NULL;
    CHECK(sinew_binding_create(&(sinew_binding_desc){.graph = graph}, &binding, &viewer_error));
    CHECK(sinew_binding_attach(binding, 0, &label_type, &label, &viewer_error));

    while (viewer_frame(view)) {
        CHECK(sinew_binding_update(binding, player, viewer_dt(view), &viewer_error));
        viewer_text(view, label, "sinew");
        viewer_print(view, "Label.scale = %.2f", label.scale);
        viewer_print(view, "Label.rotation = %.2f", label.rotation);
        viewer_print(view, "Label.color = %.2f %.2f %.2f", label.color.r, label.color.g, label.color.b);
    }
    sinew_binding_destroy(binding);
    sinew_player_destroy(player);
    sinew_graph_destroy(graph);
    sinew_clip_destroy(clip);
    sinew_rig_destroy(rig);
    viewer_close(view);
    return 0;
}
