/* sinew inspect: what a file holds, as the runtime will play it. */
#include "inspect/inspect.h"

#include "shell/verbs.h"

#include <math.h>

enum {
    FORMAT_TEXT,
    FORMAT_JSON
};

static const cli_option animation_option = {.name = "--animation",
                                            .alias = "-a",
                                            .value = "A",
                                            .help = "Show only this animation, by name or index."};
static const cli_option channels_option = {
    .name = "--channels",
    .help = "List every channel in the text, however many there are. JSON always does."};

static const cli_option detail_option = {
    .name = "--detail",
    .value = "METRES",
    .help = "List the nodes that a level of detail can leave at rest, with no clip farther off than this."};

cli_clip_summary cli_summarise_clip(const sinew_clip *clip) {
    cli_clip_summary summary = {0};
    for (uint32_t t = 0; t < sinew_clip_track_count(clip); t++) {
        const sinew_track *track = sinew_clip_track(clip, t);
        const float last = track->times[track->key_count - 1];
        summary.first = t ? fminf(summary.first, track->times[0]) : track->times[0];
        summary.last = t ? fmaxf(summary.last, last) : last;
        summary.keys += track->key_count;
        summary.modes[track->interpolation] = true;
    }
    return summary;
}

cli_mesh_summary cli_summarise_mesh(const sinew_mesh_desc *mesh) {
    cli_mesh_summary summary = {0};
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const uint32_t influences = mesh->primitives[i].influence_count;
        summary.vertices += mesh->primitives[i].vertex_count;
        summary.influences = influences > summary.influences ? influences : summary.influences;
    }
    return summary;
}

const char *cli_interpolation_name(sinew_interpolation interpolation) {
    static const char *const names[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    return names[interpolation];
}

static sinew_status link_hierarchy(cli_inspection *file) {
    const uint32_t count = sinew_rig_node_count(file->rig);
    file->first_child = SNW_NEW(&file->call->arena, uint32_t, count);
    file->next_sibling = SNW_NEW(&file->call->arena, uint32_t, count);
    if (!file->next_sibling) {
        return SNW_OUT_OF_MEMORY(&file->call->error);
    }
    file->first_root = SINEW_NONE;
    for (uint32_t node = 0; node < count; node++) {
        file->first_child[node] = SINEW_NONE;
    }
    for (uint32_t node = count; node-- > 0;) {
        const uint32_t parent = sinew_rig_node(file->rig, node)->parent;
        uint32_t *first = parent == SINEW_NONE ? &file->first_root : &file->first_child[parent];
        file->next_sibling[node] = *first;
        *first = node;
    }
    return SINEW_OK;
}

static sinew_status propose_detail(const cli_inspection *file, sinew_detail **out) {
    sinew_detail_options options = {0};
    const sinew_clip *chosen = NULL;
    SNW_TRY(cli_positive_number(file->call, &detail_option, &options.tolerance));
    if (options.tolerance == 0) {
        return SINEW_OK;
    }
    cli_note_missing_vertices(file->call, file->asset);
    if (cli_value(file->call, &animation_option)) {
        SNW_TRY(sinew_asset_clip(file->asset, file->first_animation, &chosen, &file->call->error));
        options.clips = &chosen;
        options.clip_count = 1;
    }
    return sinew_detail_propose(file->asset, &options, out, &file->call->error);
}

static sinew_status print(cli_inspection *file) {
    cli_call *call = file->call;
    snw_text *out = NULL;
    SNW_TRY(cli_open_output(call, &out));
    SNW_TRY(sinew_pose_create(file->rig, &file->rest, &call->error));
    (call->format == FORMAT_JSON ? cli_inspect_json : cli_inspect_text)(file, out);
    sinew_pose_destroy(file->rest);
    return snw_arena_status(&call->arena, &call->error);
}

static sinew_status run(cli_call *call) {
    const char *chosen = cli_value(call, &animation_option);
    cli_inspection file = {.call = call, .all_channels = chosen || cli_value(call, &channels_option)};
    SNW_TRY(cli_load(call, call->operands[0], &file.asset));
    SNW_TRY(cli_unpack_tracks(call, file.asset));
    file.rig = sinew_asset_rig(file.asset);
    file.end_animation = sinew_asset_animation_count(file.asset);
    if (chosen) {
        SNW_TRY(cli_find_animation(call, file.asset, chosen, &file.first_animation));
        file.end_animation = file.first_animation + 1;
    }
    file.values = cli_value_room(call, file.rig);
    SNW_TRY(link_hierarchy(&file));
    sinew_humanoid humanoid;
    const sinew_status found = sinew_asset_find_humanoid(file.asset, NULL, &humanoid, &call->error);
    SNW_TRY(found == SINEW_ERROR_INVALID ? SINEW_OK : found);
    file.humanoid = found == SINEW_OK ? &humanoid : NULL;
    sinew_detail *detail = NULL;
    SNW_TRY(propose_detail(&file, &detail));
    file.detail = sinew_detail_describe(detail);
    const sinew_status status = print(&file);
    sinew_detail_destroy(detail);
    return status;
}

const cli_verb cli_inspect_verb = {
    .name = "inspect",
    .summary = "List animations, channels, hierarchy, skins, meshes and morph targets",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Lists the animations with the span of their keys, and for each channel the node, the path, "
        "the keys and the interpolation that is played. Then come the hierarchy, a humanoid's bones, the "
        "skins, the meshes and "
        "the morph targets.",
    .example = "sinew inspect arm.glb",
    .options = (const cli_option *const[]){&animation_option, &channels_option, &detail_option, NULL},
    .formats = (const cli_format[]){{"text", ".txt"}, {"json", ".json"}, {0}},
    .loads = true,
    .run = run,
};
