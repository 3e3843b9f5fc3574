/* sinew deform: the scene's vertices in world space, morphed and skinned, one primitive at a time. */
#include "sample/deform.h"

#include "io/text/emit.h"
#include "model/stage.h"
#include "shell/verbs.h"

enum {
    FORMAT_OBJ,
    FORMAT_JSON
};

static const cli_option time_option = {.name = "--time",
                                       .alias = "-t",
                                       .value = "T",
                                       .help = "The time in the animation, in seconds (default: 0)."};

typedef struct scene {
    cli_call *call;
    const sinew_asset *asset;
    const sinew_rig *rig;
    cli_played played; /* No clip and no graph: the rest pose. */
    cli_stage stage;
    double seconds;
    sinew_pose *pose;
    sinew_scratch scratch;
    bool *visible;
    float *world;
    float **palettes; /* By skin, once needed. */
    float *weights;
    float *positions; /* These two have room for the largest primitive. */
    float *normals;
    snw_emitter json;
    cli_obj obj;
} scene;

static const sinew_mesh *mesh_in_scene(const scene *posed, uint32_t node) {
    const sinew_attachment *attachment = sinew_asset_attachment(posed->asset, node);
    return attachment->out_of_scene ? NULL : sinew_asset_mesh(posed->asset, attachment->mesh);
}

static sinew_status check_meshes(const scene *posed) {
    cli_call *call = posed->call;
    bool has_mesh = false;
    for (uint32_t node = 0; node < sinew_rig_node_count(posed->rig); node++) {
        const sinew_mesh *mesh = mesh_in_scene(posed, node);
        if (mesh && sinew_mesh_describe(mesh)->fault) {
            call->subject = call->operands[0];
            return SNW_FAIL(&call->error, SINEW_ERROR_INVALID, "mesh %u is unavailable: %s",
                            sinew_asset_attachment(posed->asset, node)->mesh,
                            sinew_mesh_describe(mesh)->fault);
        }
        if (sinew_asset_attachment(posed->asset, node)->mesh != SINEW_NONE &&
            !sinew_asset_mesh_count(posed->asset)) {
            call->subject = call->operands[0];
            return SNW_FAIL(&call->error, SINEW_ERROR_INVALID, "the pack was made without its meshes");
        }
        has_mesh |= mesh != NULL;
    }
    if (!has_mesh) {
        cli_note(call, "the scene has no mesh; `sinew sample` gives the positions of its nodes");
    }
    return SINEW_OK;
}

static sinew_status allocate(scene *posed) {
    snw_arena *arena = &posed->call->arena;
    size_t vertices = 0;
    size_t scratch = posed->stage.graph ? sinew_graph_scratch_size(posed->stage.graph)
                                        : sinew_rig_scratch_size(posed->rig);
    for (uint32_t i = 0; i < sinew_asset_mesh_count(posed->asset); i++) {
        const sinew_mesh *mesh = sinew_asset_mesh(posed->asset, i);
        const sinew_mesh_desc *desc = sinew_mesh_describe(mesh);
        scratch = sinew_mesh_scratch_size(mesh) > scratch ? sinew_mesh_scratch_size(mesh) : scratch;
        for (uint32_t p = 0; p < desc->primitive_count; p++) {
            vertices =
                desc->primitives[p].vertex_count > vertices ? desc->primitives[p].vertex_count : vertices;
        }
    }
    posed->scratch = (sinew_scratch){snw_arena_uninitialised(arena, scratch, 1), scratch};
    posed->visible = SNW_NEW(arena, bool, sinew_rig_node_count(posed->rig));
    posed->world = snw_arena_floats(arena, 16 * (size_t)sinew_rig_node_count(posed->rig));
    posed->palettes = SNW_NEW(arena, float *, sinew_asset_skin_count(posed->asset));
    posed->weights = cli_value_room(posed->call, posed->rig);
    posed->positions = snw_arena_floats(arena, 3 * vertices);
    posed->normals = snw_arena_floats(arena, 3 * vertices);
    return posed->normals ? SINEW_OK : SNW_OUT_OF_MEMORY(&posed->call->error);
}

static sinew_status evaluate_pose(scene *posed) {
    sinew_error *error = &posed->call->error;
    SNW_TRY(sinew_pose_create(posed->rig, &posed->pose, error));
    const sinew_output output = {.poses = &posed->pose, .world = {.data = posed->world}};
    const sinew_clip_time moment = {posed->played.clip, posed->seconds};
    if (posed->stage.graph) {
        SNW_TRY(cli_stage_go_to(&posed->stage, posed->seconds, error));
        SNW_TRY(sinew_evaluate_players(&posed->stage.player, 0, 1, &output, posed->scratch, error));
    } else {
        SNW_TRY(moment.clip ? sinew_evaluate_clips(&moment, 0, 1, &output, posed->scratch, error)
                            : sinew_evaluate_poses(0, 1, &output, posed->scratch, error));
    }
    return sinew_asset_visibility(posed->asset, posed->pose, posed->visible, error);
}

static sinew_status find_palette(scene *posed, uint32_t index, sinew_deformation *deformation) {
    const sinew_skin *skin = sinew_asset_skin(posed->asset, index);
    if (!skin) {
        return SINEW_OK;
    }
    deformation->joint_count = sinew_skin_describe(skin)->joint_count;
    if (!posed->palettes[index]) {
        posed->palettes[index] = snw_arena_floats(&posed->call->arena, 16 * (size_t)deformation->joint_count);
        SNW_TRY(snw_arena_status(&posed->call->arena, &posed->call->error));
        const sinew_output output = {
            .poses = &posed->pose, .skin = skin, .palette = {.data = posed->palettes[index]}};
        SNW_TRY(sinew_evaluate_poses(0, 1, &output, posed->scratch, &posed->call->error));
    }
    deformation->palette = posed->palettes[index];
    return SINEW_OK;
}

static void emit_shape(snw_emitter *json, const cli_shape *shape) {
    const size_t floats = 3 * (size_t)shape->primitive->vertex_count;
    snw_emit_object(json, NULL);
    snw_emit_index(json, "node", shape->node);
    snw_emit_string(json, "name", shape->name);
    snw_emit_index(json, "mesh", shape->mesh);
    snw_emit_index(json, "primitive", shape->index);
    snw_emit_bool(json, "visible", shape->visible);
    snw_emit_floats(json, "positions", shape->positions, floats);
    snw_emit_floats(json, "normals", shape->normals, shape->normals ? floats : 0);
    snw_emit_end(json);
}

static sinew_status write_node(scene *posed, uint32_t node, const sinew_mesh *mesh) {
    sinew_error *error = &posed->call->error;
    const sinew_attachment *attachment = sinew_asset_attachment(posed->asset, node);
    const sinew_mesh_desc *desc = sinew_mesh_describe(mesh);
    const sinew_vertices vertices = {.positions.data = posed->positions, .normals.data = posed->normals};
    sinew_deformation deformation = {.weights = posed->weights, .world = posed->world + 16 * (size_t)node};
    SNW_TRY(sinew_pose_get_weights(posed->pose, node, posed->weights, error));
    SNW_TRY(find_palette(posed, attachment->skin, &deformation));
    for (uint32_t i = 0; i < desc->primitive_count; i++) {
        SNW_TRY(sinew_mesh_deform(mesh, i, &deformation, &vertices, posed->scratch, error));
        const cli_shape shape = {.node = node,
                                 .name = cli_node_name(posed->rig, node),
                                 .mesh = attachment->mesh,
                                 .index = i,
                                 .visible = posed->visible[node],
                                 .primitive = &desc->primitives[i],
                                 .deformation = &deformation,
                                 .positions = posed->positions,
                                 .normals = desc->primitives[i].normals ? posed->normals : NULL};
        if (posed->call->format == FORMAT_JSON) {
            emit_shape(&posed->json, &shape);
        } else {
            cli_obj_add(&posed->obj, &shape);
        }
    }
    return SINEW_OK;
}

static sinew_status write_scene(scene *posed) {
    snw_text *out = NULL;
    SNW_TRY(cli_open_output(posed->call, &out));
    posed->obj.out = out;
    snw_emitter *json = &posed->json;
    *json = snw_emitter_make(out, 3);
    if (posed->call->format == FORMAT_JSON) {
        const bool is_one = posed->played.animation != SINEW_NONE;
        snw_emit_object(json, NULL);
        snw_emit_integer(json, "version", 1);
        snw_emit_index(json, "animation", posed->played.animation);
        snw_emit_string(json, "name", is_one ? sinew_clip_name(posed->played.clip) : NULL);
        snw_emit_double(json, "time", posed->played.clip || posed->stage.graph ? posed->seconds : 0);
        snw_emit_array(json, "primitives");
    }
    for (uint32_t node = 0; node < sinew_rig_node_count(posed->rig) && out->status == SINEW_OK; node++) {
        const sinew_mesh *mesh = mesh_in_scene(posed, node);
        if (mesh) {
            SNW_TRY(write_node(posed, node, mesh));
        }
    }
    while (json->depth > 0) {
        snw_emit_end(json);
    }
    return SINEW_OK;
}

static sinew_status deform(cli_call *call, scene *posed) {
    SNW_TRY(cli_number(call, &time_option, &posed->seconds));
    SNW_TRY(cli_stage_check_options(call));
    SNW_TRY(cli_load(call, call->operands[0], &posed->asset));
    posed->rig = sinew_asset_rig(posed->asset);
    if (cli_value(call, &cli_graph_option)) {
        SNW_TRY(cli_stage_load(call, posed->asset, cli_value(call, &cli_graph_option), &posed->stage));
        SNW_TRY(cli_stage_start(call, &posed->stage));
    } else if (cli_value(call, &cli_animation_option) || cli_value(call, &cli_all_animations_option)) {
        SNW_TRY(cli_choose_clip(call, posed->asset, &posed->played));
    } else if (cli_value(call, &time_option)) {
        cli_note(call, "without --animation this is the rest pose, whatever the --time");
    }
    SNW_TRY(check_meshes(posed));
    SNW_TRY(allocate(posed));
    SNW_TRY(evaluate_pose(posed));
    return write_scene(posed);
}

static sinew_status run(cli_call *call) {
    scene posed = {.call = call, .played.animation = SINEW_NONE};
    const sinew_status status = deform(call, &posed);
    sinew_pose_destroy(posed.pose);
    cli_stage_free(&posed.stage);
    sinew_clip_destroy(posed.played.made);
    return status;
}

const cli_verb cli_deform_verb = {
    .name = "deform",
    .summary = "Write the morphed and skinned meshes at one moment",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Morphs and skins every primitive of the default scene, hidden ones too, and writes its "
                   "positions and normals in world space, in the file's order. Without --animation, "
                   "--all-animations or --graph, the model is at rest.",
    .example = "sinew deform arm.glb --animation 0 --time 1.5 -o arm.obj",
    .options = (const cli_option *const[]){&cli_animation_option, &cli_all_animations_option,
                                           &cli_graph_option, &cli_set_option, &time_option, NULL},
    .formats = (const cli_format[]){{"obj", ".obj"}, {"json", ".json"}, {0}},
    .loads = true,
    .run = run,
};
