/* `inspect` for scripts: everything, with nothing rounded. */
#include "inspect/inspect.h"
#include "io/text/emit.h"

static void emit_channel(snw_emitter *json, const cli_inspection *file, const sinew_track *track) {
    const uint32_t node = cli_track_node(file->rig, track);
    snw_emit_object(json, NULL);
    snw_emit_index(json, "node", node);
    snw_emit_string(json, "name", cli_node_name(file->rig, node));
    snw_emit_string(json, "path", cli_path_name(track->path));
    snw_emit_string(json, "pointer", cli_track_pointer(file->call, file->rig, track));
    snw_emit_string(json, "interpolation", cli_interpolation_name(track->interpolation));
    snw_emit_integer(json, "keys", track->key_count);
    snw_emit_float(json, "first", track->times[0]);
    snw_emit_float(json, "last", track->times[track->key_count - 1]);
    snw_emit_end(json);
}

static void emit_animation(snw_emitter *json, const cli_inspection *file, uint32_t index) {
    const sinew_animation *animation = sinew_asset_animation(file->asset, index);
    const sinew_clip *clip = animation->clip;
    snw_emit_object(json, NULL);
    snw_emit_index(json, "animation", index);
    snw_emit_string(json, "name", animation->name);
    snw_emit_bool(json, "available", clip != NULL);
    if (clip) {
        const cli_clip_summary summary = cli_summarise_clip(clip);
        snw_emit_float(json, "first", summary.first);
        snw_emit_float(json, "last", summary.last);
        snw_emit_float(json, "duration", (float)sinew_clip_duration(clip));
        snw_emit_integer(json, "keys", (int64_t)summary.keys);
        snw_emit_integer(json, "bytes", (int64_t)sinew_clip_bytes(clip));
    } else {
        snw_emit_string(json, "fault", animation->fault);
        snw_emit_string(json, "pointer", animation->fault_pointer);
    }
    snw_emit_array(json, "channels");
    for (uint32_t t = 0; clip && t < sinew_clip_track_count(clip); t++) {
        emit_channel(json, file, sinew_clip_track(clip, t));
    }
    snw_emit_end(json);
    snw_emit_end(json);
}

static void emit_node(snw_emitter *json, const cli_inspection *file, uint32_t index) {
    const sinew_node *node = sinew_rig_node(file->rig, index);
    const sinew_attachment *attachment = sinew_asset_attachment(file->asset, index);
    snw_emit_object(json, NULL);
    snw_emit_index(json, "node", index);
    snw_emit_string(json, "name", node->name);
    snw_emit_index(json, "parent", node->parent);
    snw_emit_array(json, "children");
    for (uint32_t child = file->first_child[index]; child != SINEW_NONE; child = file->next_sibling[child]) {
        snw_emit_index(json, NULL, child);
    }
    snw_emit_end(json);
    snw_emit_index(json, "mesh", attachment->mesh);
    snw_emit_index(json, "skin", attachment->skin);
    snw_emit_bool(json, "in_scene", !attachment->out_of_scene);
    snw_emit_bool(json, "visible", !attachment->hidden);
    sinew_transform rest = {0};
    (void)sinew_pose_get_transform(file->rest, index, &rest, NULL);
    snw_emit_floats(json, "translation", rest.translation, 3);
    snw_emit_floats(json, "rotation", rest.rotation, 4);
    snw_emit_floats(json, "scale", rest.scale, 3);
    if (node->matrix) {
        snw_emit_floats(json, "local_matrix", node->matrix, 16);
    }
    snw_emit_integer(json, "morph_targets", node->weight_count);
    if (node->weight_count > 0) {
        (void)sinew_pose_get_weights(file->rest, index, file->values, NULL);
        snw_emit_floats(json, "weights", file->values, node->weight_count);
    }
    snw_emit_end(json);
}

static void emit_skin(snw_emitter *json, const cli_inspection *file, uint32_t index) {
    const sinew_skin_desc *skin = sinew_skin_describe(sinew_asset_skin(file->asset, index));
    snw_emit_object(json, NULL);
    snw_emit_index(json, "skin", index);
    snw_emit_string(json, "name", skin->name);
    snw_emit_array(json, "joints");
    for (uint32_t j = 0; j < skin->joint_count; j++) {
        snw_emit_object(json, NULL);
        snw_emit_index(json, "node", skin->joints[j]);
        snw_emit_string(json, "name", cli_node_name(file->rig, skin->joints[j]));
        snw_emit_end(json);
    }
    snw_emit_end(json);
    snw_emit_end(json);
}

static void emit_mesh(snw_emitter *json, const cli_inspection *file, uint32_t index) {
    const sinew_mesh_desc *mesh = sinew_mesh_describe(sinew_asset_mesh(file->asset, index));
    snw_emit_object(json, NULL);
    snw_emit_index(json, "mesh", index);
    snw_emit_string(json, "name", mesh->name);
    snw_emit_bool(json, "available", !mesh->fault);
    if (mesh->fault) {
        snw_emit_string(json, "fault", mesh->fault);
    } else {
        const cli_mesh_summary summary = cli_summarise_mesh(mesh);
        snw_emit_integer(json, "primitives", mesh->primitive_count);
        snw_emit_integer(json, "vertices", (int64_t)summary.vertices);
        snw_emit_integer(json, "influences", summary.influences);
    }
    snw_emit_array(json, "target_names");
    for (uint32_t t = 0; t < mesh->target_count; t++) {
        snw_emit_string(json, NULL, mesh->target_names[t]);
    }
    snw_emit_end(json);
    snw_emit_end(json);
}

static void emit_humanoid(snw_emitter *json, const sinew_humanoid *humanoid) {
    if (!humanoid) {
        snw_emit_null(json, "humanoid");
        return;
    }
    snw_emit_object(json, "humanoid");
    for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
        if (humanoid->nodes[bone] != SINEW_NONE) {
            snw_emit_index(json, sinew_bone_name(bone), humanoid->nodes[bone]);
        }
    }
    snw_emit_end(json);
}

void cli_inspect_json(const cli_inspection *file, snw_text *out) {
    snw_emitter json = snw_emitter_make(out, 4);
    snw_emit_object(&json, NULL);
    snw_emit_integer(&json, "version", 1);
    snw_emit_string(&json, "path", file->call->operands[0]);
    snw_emit_integer(&json, "clip_bytes", (int64_t)cli_clip_bytes(file->asset));
    snw_emit_array(&json, "animations");
    for (uint32_t a = file->first_animation; a < file->end_animation; a++) {
        emit_animation(&json, file, a);
    }
    snw_emit_end(&json);
    snw_emit_array(&json, "nodes");
    json.indented_levels = 2;
    for (uint32_t n = 0; n < sinew_rig_node_count(file->rig); n++) {
        emit_node(&json, file, n);
    }
    json.indented_levels = 4;
    snw_emit_end(&json);
    emit_humanoid(&json, file->humanoid);
    if (file->detail) {
        snw_emit_array(&json, "resting");
        for (uint32_t i = 0; i < file->detail->resting_count; i++) {
            snw_emit_index(&json, NULL, file->detail->resting[i]);
        }
        snw_emit_end(&json);
    }
    snw_emit_array(&json, "skins");
    for (uint32_t s = 0; s < sinew_asset_skin_count(file->asset); s++) {
        emit_skin(&json, file, s);
    }
    snw_emit_end(&json);
    snw_emit_array(&json, "meshes");
    for (uint32_t m = 0; m < sinew_asset_mesh_count(file->asset); m++) {
        emit_mesh(&json, file, m);
    }
    snw_emit_end(&json);
    snw_emit_array(&json, "graphs");
    for (uint32_t g = 0; sinew_asset_graph(file->asset, g); g++) {
        const sinew_named_graph *named = sinew_asset_graph(file->asset, g);
        snw_emit_object(&json, NULL);
        snw_emit_string(&json, "name", named->name);
        snw_emit_string(&json, "root", sinew_graph_describe(named->graph)->root);
        snw_emit_integer(&json, "nodes", sinew_graph_describe(named->graph)->node_count);
        snw_emit_end(&json);
    }
    snw_emit_end(&json);
    snw_emit_end(&json);
}
