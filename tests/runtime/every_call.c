#include "runtime/every_call.h"

#include "runtime/base/error.h"

#include <stdlib.h>
#include <string.h>

static void fill_model(every_struct *all) {
    static const float times[] = {0, 1};
    static const float slide[] = {0, 0, 0, 0, 0, 2};
    static const float turn[] = {0, 0, 0, 1, 0, HALF_ROOT_F, 0, HALF_ROOT_F};
    static const float bone[] = {0, 1, 0};
    static const uint32_t joints[] = {0, 1};
    all->nodes[0] = (sinew_node){.name = "hip", .parent = SINEW_NONE, .weight_count = 1};
    all->nodes[1] = (sinew_node){.name = "knee", .parent = 0, .translation = bone};
    all->nodes[2] = (sinew_node){.name = "foot", .parent = 1, .translation = bone};
    all->property = (sinew_property){.path = "/glow", .width = 1};
    all->rig = (sinew_rig_desc){.nodes = all->nodes,
                                .node_count = 3,
                                .properties = &all->property,
                                .property_count = 1,
                                .simd = test_path};
    all->field = (sinew_field){.name = "watts", .size = sizeof(float)};
    all->type = (sinew_type){.name = "Lamp", .size = sizeof(float), .fields = &all->field, .field_count = 1};
    all->hosted = (sinew_host_property){.path = "Lamp.watts", .type = &all->type, .object = bone};
    all->tracks[0] = (sinew_track){.key_count = 2, .times = times, .values = slide};
    all->tracks[1] =
        (sinew_track){.path = SINEW_PATH_ROTATION, .node = 1, .key_count = 2, .times = times, .values = turn};
    all->tracks[2] =
        (sinew_track){.path = SINEW_PATH_PROPERTY, .key_count = 2, .times = times, .values = times};
    all->event = all->node_event = all->built_event =
        (sinew_event){.name = "step", .target = sinew_target_id(0, "hip", 0)};
    all->clip = (sinew_clip_desc){
        .name = "walk", .tracks = all->tracks, .track_count = 3, .events = &all->event, .event_count = 1};
    all->skin = (sinew_skin_desc){.joints = joints, .joint_count = 2};
    all->morph_target.positions = bone;
    all->primitive = (sinew_primitive){.vertex_count = 1,
                                       .influence_count = 2,
                                       .positions = bone,
                                       .joints = joints,
                                       .weights = times,
                                       .targets = &all->morph_target};
    all->mesh = (sinew_mesh_desc){.primitives = &all->primitive, .primitive_count = 1, .target_count = 1};
    all->attachments[1] = all->attachments[2] = (sinew_attachment){.mesh = SINEW_NONE, .skin = SINEW_NONE};
    all->asset = (sinew_asset_desc){.animations = &all->animation,
                                    .animation_count = 1,
                                    .skin_count = 1,
                                    .attachments = all->attachments,
                                    .mesh_count = 1};
}

void every_struct_fill(every_struct *all, const sinew_allocator *allocator) {
    static const sinew_rename rename = {"foot", "foot"};
    static const sinew_mask_entry entry = {1, 1};
    static const char *const children[] = {"gait", "lean", "walk"};
    static const float position = 0;
    static const double rise[] = {0, 1};
    memset(all, 0, sizeof *all);
    fill_model(all);
    all->rig.allocator = all->pack.allocator = allocator;
    all->match = (sinew_match_options){.renames = &rename, .rename_count = 1};
    all->retarget = (sinew_retarget_options){.match = &all->match, .keep_lengths = true};
    all->mask = (sinew_mask){.entries = &entry, .entry_count = 1};
    all->graph_nodes[0] =
        (sinew_graph_node){.name = "all", .type = SINEW_GRAPH_ADD, .children = children, .child_count = 2};
    all->graph_nodes[1] = (sinew_graph_node){.name = "gait",
                                             .type = SINEW_GRAPH_BLEND1D,
                                             .children = children + 2,
                                             .child_count = 1,
                                             .parameter = "pace",
                                             .positions = &position,
                                             .sync = true};
    all->graph_nodes[2] = (sinew_graph_node){.name = "walk", .events = &all->node_event, .event_count = 1};
    all->graph_nodes[3] =
        (sinew_graph_node){.name = "lean", .reference = SINEW_REFERENCE_FIRST_FRAME, .mask = &all->mask};
    all->graph = (sinew_graph_desc){.nodes = all->graph_nodes,
                                    .node_count = 4,
                                    .root_motion = &all->root_motion,
                                    .retarget = &all->retarget};
    all->reach = (sinew_reach){.middle = 1, .end = 2, .target = {1, 1, 0}};
    all->curve = (sinew_curve_desc){
        .source = SINEW_CURVE_CATMULL_ROM, .values = rise, .count = 2, .end = 1, .allocator = allocator};
    all->adaptor = (sinew_adaptor){.kind = SINEW_ADAPT_RESAMPLE, .count = 40};
    all->builder.name = "built";
    all->key.value = &position;
    all->named_graph.name = "moves";
    all->contents = (sinew_pack_contents){.graphs = &all->named_graph, .graph_count = 1};
    all->pack.simd = test_path;
}

typedef struct made {
    sinew_rig *rig, *hosted;
    sinew_clip *clip, *retargeted, *built;
    sinew_skin *skin;
    sinew_detail *detail;
    sinew_mesh *mesh;
    sinew_asset *asset, *opened;
    sinew_graph *graph, *moved, *blend;
    sinew_player *player;
    sinew_pose *pose;
    sinew_binding *binding;
    sinew_curve *curve;
    sinew_builder *builder;
    sinew_scratch scratch;
    char pack[4096];
    size_t pack_size;
} made;

/* `out` starts as something that is not NULL, so that a call must clear it. */
#define MAKE(out, call)                                 \
    do {                                                \
        (out) = (void *)&last_error;                    \
        const sinew_status making = (call);             \
        CHECK((making == SINEW_OK) == ((out) != NULL)); \
        SNW_TRY(making);                                \
    } while (0)

static sinew_status make_model(every_struct *all, made *m) {
    sinew_box box;
    MAKE(m->rig, sinew_rig_create(&all->rig, &m->rig, &last_error));
    MAKE(m->clip, sinew_clip_create(m->rig, &all->clip, &m->clip, &last_error));
    MAKE(m->skin, sinew_skin_create(m->rig, &all->skin, &m->skin, &last_error));
    MAKE(m->detail, sinew_detail_create(m->rig, &(sinew_detail_desc){m->skin, &(uint32_t){1}, 1, 2},
                                        &m->detail, &last_error));
    MAKE(m->mesh, sinew_mesh_create(m->rig, &all->mesh, &m->mesh, &last_error));
    SNW_TRY(sinew_mesh_clip_bounds(m->mesh, 0, m->skin, m->clip, &box, &last_error));
    all->animation.clip = m->clip;
    all->asset.rig = m->rig;
    all->asset.skins = &m->skin;
    all->asset.meshes = &m->mesh;
    MAKE(m->asset, sinew_asset_create(&all->asset, &m->asset, &last_error));
    return SINEW_OK;
}

static sinew_status make_graphs(every_struct *all, made *m) {
    uint32_t nodes[3];
    uint32_t property;
    MAKE(m->hosted, sinew_rig_create_hosted(&all->rig, &all->hosted, 1, &m->hosted, &last_error));
    SNW_TRY(sinew_rig_match(m->rig, m->hosted, &all->match, nodes, &property, &last_error));
    MAKE(m->retargeted, sinew_clip_retarget(m->clip, m->hosted, &all->retarget, &m->retargeted, &last_error));
    all->graph_nodes[2].clip = m->clip;
    all->graph_nodes[3].clip = m->retargeted;
    MAKE(m->graph, sinew_graph_create(m->rig, &all->graph, &m->graph, &last_error));
    MAKE(m->moved, sinew_graph_retarget(m->graph, m->hosted, &all->retarget, &m->moved, &last_error));
    MAKE(m->blend, sinew_graph_create_from_asset(m->asset, &all->root_motion, &m->blend, &last_error));
    return SINEW_OK;
}

static sinew_status play(every_struct *all, made *m) {
    MAKE(m->player, sinew_player_create(m->graph, &m->player, &last_error));
    MAKE(m->pose, sinew_pose_create(m->rig, &m->pose, &last_error));
    all->binding.graph = m->graph;
    MAKE(m->binding, sinew_binding_create(&all->binding, &m->binding, &last_error));
    m->scratch.size = sinew_graph_scratch_size(m->graph) + sinew_mesh_scratch_size(m->mesh);
    m->scratch.memory = make_memory(m->scratch.size, 1);
    all->output.poses = &m->pose;
    SNW_TRY(sinew_player_fade(m->player, 3, SINEW_NOTHING, all->fade, &last_error));
    SNW_TRY(sinew_update_players(&m->player, 0, 1, 0.5, &all->output, m->scratch, &last_error));
    SNW_TRY(sinew_pose_reach(m->pose, &all->reach, 1, &last_error));
    SNW_TRY(sinew_pose_aim(m->pose, &all->aim, 1, &last_error));
    return sinew_mesh_deform(m->mesh, 0, &all->deformation, &all->vertices, m->scratch, &last_error);
}

static sinew_status build(every_struct *all, made *m) {
    sinew_curve *other = NULL;
    MAKE(m->curve, sinew_curve_create(&all->curve, &m->curve, &last_error));
    MAKE(other, sinew_curve_create(&all->curve, &other, &last_error));
    SNW_TRY(sinew_curve_adapt(&m->curve, &(sinew_adaptor){.kind = SINEW_ADAPT_CONTINUE, .other = other},
                              &last_error));
    SNW_TRY(sinew_curve_adapt(&m->curve, &all->adaptor, &last_error));
    MAKE(m->builder, sinew_builder_create(m->rig, &all->builder, &m->builder, &last_error));
    sinew_builder_add_curve(m->builder, (sinew_address){.path = "/glow"}, m->curve, NULL);
    sinew_builder_add_keys(m->builder, (sinew_address){.node = "hip", .path = "weights"}, &all->key, 1);
    sinew_builder_add_event(m->builder, &all->built_event);
    MAKE(m->built, sinew_builder_finish(m->builder, &m->built, NULL, &last_error));
    return SINEW_OK;
}

static bool keep_pack(void *user, const char *bytes, size_t size) {
    made *m = user;
    CHECK(m->pack_size + size <= sizeof m->pack);
    memcpy(m->pack + m->pack_size, bytes, size);
    m->pack_size += size;
    return true;
}

static sinew_status run(every_struct *all, made *m) {
    SNW_TRY(make_model(all, m));
    SNW_TRY(make_graphs(all, m));
    SNW_TRY(play(all, m));
    SNW_TRY(build(all, m));
    all->named_graph.graph = m->graph;
    SNW_TRY(sinew_pack_save(m->asset, &all->contents, (sinew_writer){keep_pack, m}, &last_error));
    MAKE(m->opened, sinew_pack_load(m->pack, m->pack_size, &all->pack, &m->opened, &last_error));
    return SINEW_OK;
}

sinew_status every_call(every_struct *all) {
    made *m = make_memory(1, sizeof *m);
    const sinew_status status = run(all, m);
    free(m->scratch.memory);
    sinew_asset_destroy(m->opened);
    sinew_detail_destroy(m->detail);
    sinew_clip_destroy(m->built);
    sinew_builder_destroy(m->builder);
    sinew_curve_destroy(m->curve);
    sinew_binding_destroy(m->binding);
    sinew_pose_destroy(m->pose);
    sinew_player_destroy(m->player);
    sinew_graph_destroy(m->blend);
    sinew_graph_destroy(m->moved);
    sinew_graph_destroy(m->graph);
    sinew_clip_destroy(m->retargeted);
    sinew_rig_destroy(m->hosted);
    if (m->asset) {
        sinew_asset_destroy(m->asset);
    } else {
        sinew_mesh_destroy(m->mesh);
        sinew_skin_destroy(m->skin);
        sinew_clip_destroy(m->clip);
        sinew_rig_destroy(m->rig);
    }
    free(m);
    return status;
}
