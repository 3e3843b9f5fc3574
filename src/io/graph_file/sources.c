/* The other files that a graph takes clips from, and the report of what did not bind. */
#include "io/gltf/import/pack_file.h"
#include "io/gltf/read/disk.h"
#include "io/graph_file/reader.h"
#include "io/text/text.h"
#include "runtime/base/nearest.h"
#include "sinew/retarget.h"

static const snw_field document = {0};
static const snw_field all_nodes = {.parent = &document, .key = "nodes"};

static void warn(const snw_graph_reader *in, const snw_graph_source *source, const char *code,
                 const char *message) {
    sinew_error where = {0};
    const snw_field node = {.parent = &all_nodes, .key = source->first_user};
    snw_field_point(&where, &(snw_field){.parent = &node, .key = "file"});
    in->options.warn(in->options.warn_user, &(sinew_warning){code, where.pointer, message});
}

static void restate(sinew_error *out, sinew_status status, const char *file, const char *message,
                    const char *pointer) {
    snw_error_set(out, status, "in \"%s\"%s%s: %s", file, *pointer ? " at " : "", pointer, message);
}

static void pass_warning(void *user, const sinew_warning *warning) {
    const snw_graph_reader *in = user;
    const snw_graph_source *source = &in->sources[in->source_count];
    sinew_error text;
    restate(&text, SINEW_OK, source->name, warning->message, warning->pointer);
    warn(in, source, warning->code, text.message);
}

static sinew_status load_source(snw_graph_reader *in, const char *path, const char *name, const char *root) {
    snw_graph_source *source = &in->sources[in->source_count];
    *source = (snw_graph_source){.name = name, .first_user = in->node};
    sinew_load_options options = in->options;
    options.warn = options.warn ? pass_warning : NULL;
    options.warn_user = in;
    options.skip_meshes = true;
    options.root = root;
    options.files = NULL; /* The host's paths start from the model's folder, not this file's. */
    sinew_error cause;
    const sinew_status status = snw_is_pack(path, (snw_bytes){0})
                                    ? snw_pack_open(path, (snw_bytes){0}, &options, &source->asset, &cause)
                                    : sinew_gltf_load_file(path, &options, &source->asset, &cause);
    if (status != SINEW_OK) {
        restate(in->error, status, name, cause.message, cause.pointer);
        return status;
    }
    const sinew_rig *rig = sinew_asset_rig(source->asset);
    const void *key = snw_arena_copy(&in->arena, &rig, 1, sizeof(void *));
    source->unbound = SNW_NEW(&in->arena, uint32_t, (size_t)sinew_rig_node_count(rig) + 1);
    if (key) {
        snw_map_add(&in->sources_by_rig, &in->arena, key, sizeof(void *), in->source_count);
    }
    in->source_count++;
    return snw_arena_status(&in->arena, in->error);
}

/* The real path of a file that the graph names. `*out_root` gets the options' root, if it lies in that. */
static sinew_status resolve(snw_graph_reader *in, const char *name, const char **out, const char **out_root) {
    if (!in->folder) {
        return SNW_FAIL(in->error, SINEW_ERROR_IO, "cannot read \"%s\": the graph was given no folder", name);
    }
    const char *path = NULL;
    const char *root = in->options.root;
    const char *model_folder = sinew_asset_folder(in->asset);
    SNW_TRY(root ? snw_disk_resolve(&in->arena, in->folder, root, name, &path, in->error) : SINEW_OK);
    *out_root = path ? root : NULL;
    SNW_TRY(path ? SINEW_OK : snw_disk_resolve(&in->arena, in->folder, in->folder, name, &path, in->error));
    if (!path && *model_folder) {
        SNW_TRY(snw_disk_resolve(&in->arena, in->folder, model_folder, name, &path, in->error));
    }
    if (!path) {
        return SNW_FAIL(
            in->error, SINEW_ERROR_IO,
            "\"%s\" is outside the folders of the graph and the model; name a wider root to allow it", name);
    }
    *out = path;
    return SINEW_OK;
}

static sinew_status open_source(snw_graph_reader *in, const char *name, const sinew_asset **out) {
    const char *path = NULL;
    const char *root = NULL;
    SNW_TRY(resolve(in, name, &path, &root));
    const uint32_t index =
        snw_map_add(&in->sources_by_path, &in->arena, path, strlen(path), in->source_count);
    SNW_TRY(snw_arena_status(&in->arena, in->error));
    if (index == in->source_count) {
        SNW_TRY(load_source(in, path, name, root));
    }
    *out = in->sources[index].asset;
    return SINEW_OK;
}

sinew_status snw_graph_open_source(snw_graph_reader *in, const snw_field *field, const char *name,
                                   const sinew_asset **out) {
    const sinew_status status = open_source(in, name, out);
    if (status != SINEW_OK) {
        snw_field_blame(in, field);
    }
    return status;
}

static void count_unbound(void *user, const sinew_clip *clip, uint32_t index) {
    const snw_graph_reader *in = user;
    const sinew_rig *rig = sinew_clip_rig(clip);
    const sinew_track *track = sinew_clip_track(clip, index);
    const uint32_t node =
        track->path == SINEW_PATH_PROPERTY ? sinew_rig_property(rig, track->index)->node : track->node;
    const snw_graph_source *source = &in->sources[snw_map_find(&in->sources_by_rig, &rig, sizeof(void *))];
    source->unbound[node == SINEW_NONE ? sinew_rig_node_count(rig) : node]++;
}

static sinew_status need_source_node(const snw_graph_reader *in, const snw_field *field) {
    for (uint32_t i = 0; i < in->source_count; i++) {
        if (sinew_rig_find_node(sinew_asset_rig(in->sources[i].asset), field->key) != SINEW_NONE) {
            return SINEW_OK;
        }
    }
    snw_nearest nearest = {.wanted = field->key};
    for (uint32_t i = 0; i < in->source_count; i++) {
        const sinew_rig *rig = sinew_asset_rig(in->sources[i].asset);
        for (uint32_t node = 0; node < sinew_rig_node_count(rig); node++) {
            snw_nearest_offer(&nearest, sinew_rig_node(rig, node)->name);
        }
    }
    (void)snw_fail_unknown(in->error, SINEW_ERROR_INVALID, "node in the other files named", &nearest);
    snw_field_blame(in, field);
    return SINEW_ERROR_INVALID;
}

sinew_status snw_graph_read_retarget(snw_graph_reader *in, const snw_field *field,
                                     sinew_retarget_options *bind) {
    SNW_TRY(snw_field_object(
        in, field, (const char *const[]){"rename", "keep_lengths", "humanoid", "plant_feet", "map", NULL},
        0));
    const snw_field keep_lengths = snw_field_member(field, "keep_lengths");
    const snw_field rename = snw_field_member(field, "rename");
    snw_field *items = NULL;
    uint32_t count = 0;
    SNW_TRY(snw_field_list(in, &rename, SNW_JSON_OBJECT, &items, &count));
    sinew_rename *renames = SNW_NEW(&in->arena, sinew_rename, count);
    for (uint32_t i = 0; renames && i < count; i++) {
        SNW_TRY(need_source_node(in, &items[i]));
        renames[i].from = items[i].key;
        if (snw_json_type_of(items[i].value) != SNW_JSON_NULL) {
            uint32_t node = 0;
            SNW_TRY(snw_field_node(in, &items[i], &node));
            renames[i].to = sinew_rig_node(in->rig, node)->name;
            if (sinew_rig_find_node(in->rig, renames[i].to) != node) {
                return SNW_FIELD_FAULT(
                    in, &items[i], "a rename goes by name, and an earlier node has that of node %u", node);
            }
        }
    }
    const sinew_match_options match = {.renames = renames, .rename_count = count};
    *bind = (sinew_retarget_options){
        .match = SNW_COPY(&in->arena, sinew_match_options, &match, 1), .unbound = count_unbound, .user = in};
    SNW_TRY(snw_arena_status(&in->arena, in->error));
    return snw_field_bool(in, &keep_lengths, &bind->keep_lengths);
}

static sinew_status read_map(snw_graph_reader *in, const snw_field *field, const char *name,
                             sinew_asset_retarget_options *options) {
    const char *path = NULL;
    const char *root = NULL;
    snw_bytes text = {0};
    sinew_status status = resolve(in, name, &path, &root);
    if (status == SINEW_OK) {
        status = snw_disk_read(&in->arena, path, name, UINT64_MAX, &in->options, &text, in->error);
    }
    if (status != SINEW_OK) {
        snw_field_blame(in, field);
    }
    options->map = text.size ? (const char *)text.data : "";
    options->map_size = text.size;
    return status;
}

static sinew_status retarget_node(snw_graph_reader *in, sinew_graph_node *node, const snw_field *map,
                                  const sinew_asset_retarget_options *options, snw_map *made) {
    const void *key = snw_arena_copy(&in->arena, (const void *)&node->clip, 1, sizeof(void *));
    const uint32_t index = key ? snw_map_add(made, &in->arena, key, sizeof(void *), in->retargeted_count) : 0;
    SNW_TRY(snw_arena_status(&in->arena, in->error));
    if (index == in->retargeted_count) {
        const sinew_rig *rig = sinew_clip_rig(node->clip);
        const snw_graph_source *source =
            &in->sources[snw_map_find(&in->sources_by_rig, (const void *)&rig, sizeof(void *))];
        const sinew_status status = sinew_asset_retarget(source->asset, node->clip, in->asset, options,
                                                         &in->retargeted[in->retargeted_count++], in->error);
        if (status == SINEW_ERROR_ARGUMENT) { /* Only a map leads to this. */
            snw_field_point(in->error, map);
            return in->error->status = SINEW_ERROR_INVALID;
        }
        if (status != SINEW_OK) {
            const snw_field user = {.parent = &all_nodes, .key = node->name};
            snw_field_point(in->error, &(snw_field){.parent = &user, .key = "file"});
            return status;
        }
        snw_reserve(&in->arena, 1, sinew_clip_bytes(in->retargeted[index]));
    }
    node->clip = in->retargeted[index];
    return SINEW_OK;
}

sinew_status snw_graph_retarget_humanoids(snw_graph_reader *in, const snw_field *field,
                                          sinew_graph_desc *desc) {
    const snw_field humanoid = snw_field_member(field, "humanoid");
    const snw_field plant_feet = snw_field_member(field, "plant_feet");
    SNW_TRY(snw_field_bool(in, &humanoid, &desc->humanoid_files));
    SNW_TRY(snw_field_bool(in, &plant_feet, &desc->planted_feet));
    const snw_field map = snw_field_member(field, "map");
    SNW_TRY(snw_field_text(in, &map, &desc->map_file));
    if (!desc->humanoid_files) {
        const snw_field *option = desc->map_file ? &map : desc->planted_feet ? &plant_feet : NULL;
        return option ? SNW_FIELD_FAULT(in, option, "\"%s\" needs \"humanoid\"", option->key) : SINEW_OK;
    }
    if (desc->retarget->match->rename_count) {
        return SNW_FIELD_FAULT(in, &humanoid, "\"humanoid\" finds the bones itself, and takes no \"rename\"");
    }
    sinew_asset_retarget_options options = {.plant_feet = desc->planted_feet,
                                            .allocator = in->options.allocator};
    SNW_TRY(desc->map_file ? read_map(in, &map, desc->map_file, &options) : SINEW_OK);
    sinew_graph_node *nodes = (sinew_graph_node *)desc->nodes;
    snw_map made = {0};
    in->retargeted = SNW_NEW(&in->arena, sinew_clip *, desc->node_count);
    for (uint32_t i = 0; in->retargeted && i < desc->node_count; i++) {
        SNW_TRY(nodes[i].file ? retarget_node(in, &nodes[i], &map, &options, &made) : SINEW_OK);
    }
    return snw_arena_status(&in->arena, in->error);
}

static sinew_status warn_of_unbound(const snw_graph_reader *in, const snw_graph_source *source) {
    const sinew_rig *rig = sinew_asset_rig(source->asset);
    uint64_t total = 0;
    for (size_t node = 0; node <= sinew_rig_node_count(rig); node++) {
        total += source->unbound[node];
    }
    if (!total) {
        return SINEW_OK;
    }
    snw_text message = snw_text_make(&in->arena.allocator);
    snw_text_add(&message, "there is no target here for ");
    snw_text_count(&message, total, "track");
    snw_text_printf(&message, " of \"%s\"", source->name);
    char separator = ':';
    for (uint32_t node = 0; node < sinew_rig_node_count(rig); node++) {
        if (source->unbound[node]) {
            snw_text_printf(&message, "%c %u on node %u \"%s\"", separator, source->unbound[node], node,
                            sinew_rig_node(rig, node)->name);
            separator = ',';
        }
    }
    if (source->unbound[sinew_rig_node_count(rig)]) {
        snw_text_printf(&message, "%c %u on no node", separator, source->unbound[sinew_rig_node_count(rig)]);
    }
    const sinew_status status = snw_text_flush(&message, in->error);
    if (status == SINEW_OK) {
        warn(in, source, "TRACKS_UNBOUND", snw_text_string(&message));
    }
    snw_text_free(&message);
    return status;
}

sinew_status snw_graph_report_unbound(snw_graph_reader *in) {
    for (uint32_t i = 0; in->options.warn && i < in->source_count; i++) {
        SNW_TRY(warn_of_unbound(in, &in->sources[i]));
    }
    return SINEW_OK;
}
