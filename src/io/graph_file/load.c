/* Loads a graph file: its top level, and the life of all that reading it needs. */
#include "io/gltf/read/disk.h"
#include "io/graph_file/reader.h"
#include "runtime/base/limits.h"

static sinew_status read_root_motion(snw_graph_reader *in, const snw_field *field,
                                     sinew_root_motion *motion) {
    SNW_TRY(snw_field_object(in, field, (const char *const[]){"node", "axes", NULL}, 1));
    const snw_field node = snw_field_member(field, "node");
    const snw_field axes = snw_field_member(field, "axes");
    snw_field *items = NULL;
    uint32_t count = 0;
    SNW_TRY(snw_field_list(in, &axes, SNW_JSON_ARRAY, &items, &count));
    if (snw_json_exists(axes.value) && !count) {
        return SNW_FIELD_FAULT(in, &axes, "\"axes\" needs at least one of x, y, z and yaw");
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t axis = 0;
        SNW_TRY(snw_field_choice(in, &items[i], snw_graph_axes, &axis));
        motion->axes |= 1U << axis;
    }
    return snw_field_node(in, &node, &motion->node);
}

static sinew_status read_nodes(snw_graph_reader *in, const snw_field *document, sinew_graph_desc *desc) {
    const snw_field list = snw_field_member(document, "nodes");
    const sinew_limits limits = snw_limits_for(&in->options.limits, 0);
    if (SNW_CHECK_LIMIT(&limits, graph_nodes, snw_json_count(list.value), "graph nodes", in->error) !=
        SINEW_OK) {
        snw_field_blame(in, &list);
        return SINEW_ERROR_LIMIT;
    }
    snw_field *items = NULL;
    SNW_TRY(snw_field_list(in, &list, SNW_JSON_OBJECT, &items, &desc->node_count));
    sinew_graph_node *nodes = SNW_NEW(&in->arena, sinew_graph_node, desc->node_count);
    in->sources = SNW_NEW(&in->arena, snw_graph_source, desc->node_count);
    if (!nodes || !in->sources) {
        return snw_arena_failure(&in->arena, in->error);
    }
    for (uint32_t i = 0; i < desc->node_count; i++) {
        in->node = items[i].key;
        SNW_TRY(snw_graph_read_node(in, &items[i], &nodes[i]));
    }
    in->node = NULL;
    desc->nodes = nodes;
    return SINEW_OK;
}

/* The order of JSON's keys means nothing, so the default is the one node that is no other's child. */
static sinew_status find_root(snw_graph_reader *in, const snw_field *field, sinew_graph_desc *desc) {
    snw_map children = {0};
    const sinew_graph_node *end = desc->nodes + desc->node_count;
    for (const sinew_graph_node *node = desc->nodes; node < end; node++) {
        for (uint32_t i = 0; i < node->child_count; i++) {
            snw_map_add(&children, &in->arena, node->children[i], strlen(node->children[i]), 0);
        }
    }
    SNW_TRY(snw_arena_status(&in->arena, in->error));
    for (const sinew_graph_node *node = desc->nodes; node < end; node++) {
        if (snw_map_find(&children, node->name, strlen(node->name)) != SINEW_NONE) {
            continue;
        }
        if (desc->root) {
            return SNW_FIELD_FAULT(in, field, "\"root\" is missing, and could be \"%s\" or \"%s\"",
                                   desc->root, node->name);
        }
        desc->root = node->name;
    }
    return SINEW_OK;
}

/* Each node of a graph takes memory in proportion to a pose, and to its clip's events. */
static sinew_status reserve_for_graph(snw_graph_reader *in, const sinew_graph_desc *desc) {
    const uint64_t node_bytes = 1024;
    const uint64_t float_bytes = 16;
    const uint64_t event_bytes = 64;
    uint64_t floats = 0;
    for (uint32_t i = 0; i < sinew_rig_node_count(in->rig); i++) {
        floats += sizeof(sinew_transform) / sizeof(float) + sinew_rig_node(in->rig, i)->weight_count;
    }
    for (uint32_t i = 0; i < sinew_rig_property_count(in->rig); i++) {
        floats += sinew_rig_property(in->rig, i)->width;
    }
    for (const sinew_graph_node *node = desc->nodes; node < desc->nodes + desc->node_count; node++) {
        const uint64_t events = node->clip ? sinew_clip_event_count(node->clip) : 0;
        snw_reserve(&in->arena, 1,
                    node_bytes + floats * float_bytes +
                        (events + node->event_count + node->marker_count) * event_bytes);
    }
    return snw_arena_status(&in->arena, in->error);
}

static sinew_status read_graph(snw_graph_reader *in, snw_json json, sinew_graph **out) {
    static const char *const keys[] = {"nodes",    "root",       "version", "root_motion",
                                       "retarget", "parameters", "$schema", NULL};
    const snw_field document = {.value = json};
    const snw_field version = snw_field_member(&document, "version");
    const snw_field root = snw_field_member(&document, "root");
    const snw_field root_motion = snw_field_member(&document, "root_motion");
    const snw_field retarget = snw_field_member(&document, "retarget");
    if (snw_json_exists(version.value) && snw_json_number(version.value) != 1) {
        return SNW_FIELD_FAULT(in, &version, "\"version\" must be 1");
    }
    SNW_TRY(snw_field_object(in, &document, keys, 1));
    sinew_root_motion motion = {0};
    sinew_retarget_options bind = {0};
    sinew_graph_desc desc = {.root_motion = snw_json_exists(root_motion.value) ? &motion : NULL,
                             .retarget = &bind};
    SNW_TRY(snw_field_text(in, &root, &desc.root));
    SNW_TRY(read_root_motion(in, &root_motion, &motion));
    SNW_TRY(snw_graph_read_parameters(in, &document, &desc));
    SNW_TRY(read_nodes(in, &document, &desc));
    SNW_TRY(snw_graph_read_retarget(in, &retarget, &bind));
    SNW_TRY(snw_graph_retarget_humanoids(in, &retarget, &desc));
    /* A misspelt child also leaves two roots, and is the better thing to report. */
    const sinew_status rooted = desc.root ? SINEW_OK : find_root(in, &root, &desc);
    SNW_TRY(reserve_for_graph(in, &desc));
    SNW_TRY(sinew_graph_create(in->rig, &desc, out, in->error));
    SNW_TRY(rooted);
    return snw_graph_report_unbound(in);
}

/* Where the text comes from: `path` if there is one. */
typedef struct origin {
    const char *path, *folder;
    snw_bytes text;
} origin;

static sinew_status read_origin(snw_graph_reader *in, origin from, sinew_graph **out) {
    if (from.path) {
        SNW_TRY(
            snw_disk_read(&in->arena, from.path, from.path, UINT64_MAX, &in->options, &from.text, in->error));
        in->folder = snw_disk_folder(&in->arena, from.path);
    } else if (from.folder) {
        const size_t size = strlen(from.folder);
        char *folder = SNW_NEW(&in->arena, char, size + 2);
        if (folder && size) {
            memcpy(folder, from.folder, size + 1);
            folder[size] = '/';
        }
        in->folder = folder;
    }
    SNW_TRY(snw_arena_status(&in->arena, in->error));
    snw_json json;
    SNW_TRY(snw_settings_parse(&in->arena, from.text.data, from.text.size, &in->options.limits, &json,
                               in->error));
    return read_graph(in, json, out);
}

static sinew_status load(const sinew_asset *asset, origin from, const sinew_load_options *options,
                         sinew_graph **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    if (!asset || (!from.path && !from.text.data)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the %s is NULL",
                        !asset           ? "asset"
                        : from.text.size ? "graph's text"
                                         : "graph's path");
    }
    SNW_TRY(options ? snw_check_load_options(options, error) : SINEW_OK);
    sinew_error unread;
    snw_graph_reader in = {.arena = snw_arena_make(options ? options->allocator : NULL),
                           .asset = asset,
                           .rig = sinew_asset_rig(asset),
                           .options = options ? *options : (sinew_load_options){0},
                           .error = error ? error : &unread};
    const sinew_status status = read_origin(&in, from, out);
    if (status != SINEW_OK) {
        sinew_graph_destroy(*out);
        *out = NULL;
    }
    for (uint32_t i = 0; i < in.retargeted_count; i++) {
        sinew_clip_destroy(in.retargeted[i]);
    }
    for (uint32_t i = 0; i < in.source_count; i++) {
        sinew_asset_destroy(in.sources[i].asset);
    }
    snw_arena_free(&in.arena);
    return status;
}

sinew_status sinew_graph_load(const sinew_asset *asset, const void *json, size_t size, const char *folder,
                              const sinew_load_options *options, sinew_graph **out, sinew_error *error) {
    return load(asset, (origin){.folder = folder, .text = {size ? json : "", size}}, options, out, error);
}

sinew_status sinew_graph_load_file(const sinew_asset *asset, const char *path,
                                   const sinew_load_options *options, sinew_graph **out, sinew_error *error) {
    return load(asset, (origin){.path = path}, options, out, error);
}
