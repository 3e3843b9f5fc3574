/* `inspect` for people: a table for each kind of thing, with rounded times. */
#include "inspect/inspect.h"
#include "io/text/escape.h"
#include "io/text/number.h"
#include "io/text/table.h"

#include <inttypes.h>

enum {
    MOST_CHANNELS = 200, /* Listed unasked, over several animations. */
    DEEPEST_INDENT = 20,
    DIGITS = 5
};

static const char *shown_name(const char *name) {
    return *name ? name : "(unnamed)";
}

static void add_span(snw_table *table, float first, float last) {
    const snw_number from = snw_number_rounded(first, DIGITS);
    const snw_number to = snw_number_rounded(last, DIGITS);
    if (first == last) {
        SNW_TABLE_CELL(table, "at %s s", from.text);
    } else {
        SNW_TABLE_CELL(table, "%s to %s s", from.text, to.text);
    }
}

/* Starts the next item of a list that began at `start` in the table's cells. */
static snw_text *next_item(snw_table *table, size_t start) {
    snw_text_add(&table->cells, table->cells.size > start ? ", " : "");
    return &table->cells;
}

static void add_node(snw_table *table, const cli_inspection *file, uint32_t node) {
    if (node == SINEW_NONE) {
        snw_table_heading(table, "-|");
    } else {
        SNW_TABLE_CELL(table, "%u", node);
        SNW_TABLE_CELL(table, "%s", shown_name(cli_node_name(file->rig, node)));
    }
}

static void print_animations(const cli_inspection *file, snw_text *out) {
    snw_table table = snw_table_make("rllrrl");
    snw_table_heading(&table, "#|name|keys span|channels|keys|interpolation");
    for (uint32_t a = file->first_animation; a < file->end_animation; a++) {
        const sinew_animation *animation = sinew_asset_animation(file->asset, a);
        SNW_TABLE_CELL(&table, "%u", a);
        SNW_TABLE_CELL(&table, "%s", shown_name(animation->name));
        if (!animation->clip) {
            snw_table_heading(&table, "unavailable|-|-");
            SNW_TABLE_CELL(&table, "%s (at %s)", animation->fault, animation->fault_pointer);
            continue;
        }
        const cli_clip_summary summary = cli_summarise_clip(animation->clip);
        add_span(&table, summary.first, summary.last);
        SNW_TABLE_CELL(&table, "%u", sinew_clip_track_count(animation->clip));
        SNW_TABLE_CELL(&table, "%" PRIu64, summary.keys);
        const size_t start = table.cells.size;
        for (unsigned mode = 0; mode < SNW_COUNT_OF(summary.modes); mode++) {
            if (summary.modes[mode]) {
                snw_text_add(next_item(&table, start), cli_interpolation_name((sinew_interpolation)mode));
            }
        }
        snw_table_next(&table);
    }
    snw_text_add(out, "\nAnimations\n");
    snw_table_print(&table, out);
}

static void print_channels(const cli_inspection *file, uint32_t index, snw_text *out) {
    const sinew_animation *animation = sinew_asset_animation(file->asset, index);
    if (!animation->clip || sinew_clip_track_count(animation->clip) == 0) {
        return;
    }
    snw_table table = snw_table_make("rllrll");
    snw_table_heading(&table, "node|name|path|keys|keys span|interpolation");
    for (uint32_t t = 0; t < sinew_clip_track_count(animation->clip); t++) {
        const sinew_track *track = sinew_clip_track(animation->clip, t);
        const char *path = track->path <= SINEW_PATH_WEIGHTS
                               ? cli_path_name(track->path)
                               : cli_track_pointer(file->call, file->rig, track);
        add_node(&table, file, cli_track_node(file->rig, track));
        SNW_TABLE_CELL(&table, "%s", path ? path : "");
        SNW_TABLE_CELL(&table, "%u", track->key_count);
        add_span(&table, track->times[0], track->times[track->key_count - 1]);
        SNW_TABLE_CELL(&table, "%s", cli_interpolation_name(track->interpolation));
    }
    snw_text_printf(out, "\nChannels of animation %u, ", index);
    snw_text_terminal(out, shown_name(animation->name));
    snw_text_char(out, '\n');
    snw_table_print(&table, out);
}

static void print_all_channels(const cli_inspection *file, snw_text *out) {
    uint64_t count = 0;
    for (uint32_t a = file->first_animation; a < file->end_animation; a++) {
        const sinew_clip *clip = sinew_asset_animation(file->asset, a)->clip;
        count += clip ? sinew_clip_track_count(clip) : 0;
    }
    if (count > MOST_CHANNELS && !file->all_channels && file->end_animation > 1) {
        snw_text_printf(
            out, "\n--animation A lists one animation's channels, and --channels all %" PRIu64 ".\n", count);
        return;
    }
    for (uint32_t a = file->first_animation; a < file->end_animation; a++) {
        print_channels(file, a, out);
    }
}

static void add_tree_row(snw_table *table, const cli_inspection *file, uint32_t index, uint32_t depth) {
    const sinew_node *node = sinew_rig_node(file->rig, index);
    const sinew_attachment *attachment = sinew_asset_attachment(file->asset, index);
    SNW_TABLE_CELL(table, "%u", index);
    snw_text_repeat(&table->cells, ' ', 2 * (size_t)(depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT));
    SNW_TABLE_CELL(table, "%s", shown_name(node->name));
    const size_t start = table->cells.size;
    if (depth > DEEPEST_INDENT) {
        snw_text_printf(next_item(table, start), "child of %u", node->parent);
    }
    if (attachment->mesh != SINEW_NONE) {
        snw_text_printf(next_item(table, start), "mesh %u", attachment->mesh);
    }
    if (attachment->skin != SINEW_NONE) {
        snw_text_printf(next_item(table, start), "skin %u", attachment->skin);
    }
    if (node->weight_count > 0) {
        snw_text_count(next_item(table, start), node->weight_count, "morph target");
    }
    if (attachment->hidden) {
        snw_text_add(next_item(table, start), "hidden");
    }
    if (attachment->out_of_scene) {
        snw_text_add(next_item(table, start), "not in the default scene");
    }
    snw_table_next(table);
}

static void print_hierarchy(const cli_inspection *file, snw_text *out) {
    snw_table table = snw_table_make("rll");
    snw_table_heading(&table, "node|name|");
    uint32_t depth = 0;
    for (uint32_t node = file->first_root; node != SINEW_NONE;) {
        add_tree_row(&table, file, node, depth);
        if (file->first_child[node] != SINEW_NONE) {
            node = file->first_child[node];
            depth++;
            continue;
        }
        for (; depth > 0 && file->next_sibling[node] == SINEW_NONE; depth--) {
            node = sinew_rig_node(file->rig, node)->parent;
        }
        node = file->next_sibling[node];
    }
    snw_text_add(out, "\nHierarchy\n");
    snw_table_print(&table, out);
}

static void print_skins(const cli_inspection *file, snw_text *out) {
    snw_table table = snw_table_make("rlrl");
    snw_table_heading(&table, "#|name|joints|nodes");
    for (uint32_t s = 0; s < sinew_asset_skin_count(file->asset); s++) {
        const sinew_skin_desc *skin = sinew_skin_describe(sinew_asset_skin(file->asset, s));
        SNW_TABLE_CELL(&table, "%u", s);
        SNW_TABLE_CELL(&table, "%s", shown_name(skin->name));
        SNW_TABLE_CELL(&table, "%u", skin->joint_count);
        const size_t start = table.cells.size;
        for (uint32_t j = 0; j < skin->joint_count; j++) {
            const uint32_t run_start = j;
            snw_text_printf(next_item(&table, start), "%u", skin->joints[j]);
            while (j + 1 < skin->joint_count && skin->joints[j + 1] == skin->joints[j] + 1) {
                j++;
            }
            if (j > run_start) {
                snw_text_printf(&table.cells, "-%u", skin->joints[j]);
            }
        }
        snw_table_next(&table);
    }
    snw_text_add(out, "\nSkins\n");
    snw_table_print(&table, out);
}

static void print_meshes(const cli_inspection *file, snw_text *out) {
    snw_table table = snw_table_make("rlrrrl");
    snw_table_heading(&table, "#|name|primitives|vertices|influences|morph targets");
    for (uint32_t m = 0; m < sinew_asset_mesh_count(file->asset); m++) {
        const sinew_mesh_desc *mesh = sinew_mesh_describe(sinew_asset_mesh(file->asset, m));
        SNW_TABLE_CELL(&table, "%u", m);
        SNW_TABLE_CELL(&table, "%s", shown_name(mesh->name));
        if (mesh->fault) {
            snw_table_heading(&table, "unavailable|-|-");
            SNW_TABLE_CELL(&table, "%s", mesh->fault);
            continue;
        }
        const cli_mesh_summary summary = cli_summarise_mesh(mesh);
        SNW_TABLE_CELL(&table, "%u", mesh->primitive_count);
        SNW_TABLE_CELL(&table, "%" PRIu64, summary.vertices);
        SNW_TABLE_CELL(&table, "%u", summary.influences);
        const size_t start = table.cells.size;
        for (uint32_t t = 0; t < mesh->target_count; t++) {
            snw_text_printf(next_item(&table, start), "[%u] %s", t, shown_name(mesh->target_names[t]));
        }
        snw_table_next(&table);
    }
    snw_text_add(out, "\nMeshes\n");
    snw_table_print(&table, out);
}

static void print_morph_targets(const cli_inspection *file, snw_text *out) {
    snw_table table = snw_table_make("rlrl");
    for (uint32_t node = 0; node < sinew_rig_node_count(file->rig); node++) {
        const uint32_t count = sinew_rig_node(file->rig, node)->weight_count;
        if (count == 0) {
            continue;
        }
        if (table.cells.size == 0) {
            snw_text_add(out, "\nMorph targets\n");
            snw_table_heading(&table, "node|name|targets|weights at rest");
        }
        add_node(&table, file, node);
        SNW_TABLE_CELL(&table, "%u", count);
        (void)sinew_pose_get_weights(file->rest, node, file->values, NULL);
        const size_t start = table.cells.size;
        for (uint32_t w = 0; w < count; w++) {
            const snw_number weight = snw_number_rounded(file->values[w], DIGITS);
            if (file->values[w] != 0) {
                snw_text_printf(next_item(&table, start), "[%u] %s", w, weight.text);
            }
        }
        SNW_TABLE_CELL(&table, "%s", table.cells.size == start ? "all 0" : "");
    }
    snw_table_print(&table, out);
}

static void print_humanoid(const cli_inspection *file, snw_text *out) {
    snw_text_add(out, "\nHumanoid\n");
    snw_table table = snw_table_make("lrl");
    snw_table_heading(&table, "bone|node|name");
    for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
        const uint32_t node = file->humanoid->nodes[bone];
        if (node != SINEW_NONE) {
            SNW_TABLE_CELL(&table, "%s", sinew_bone_name(bone));
            SNW_TABLE_CELL(&table, "%u", node);
            SNW_TABLE_CELL(&table, "%s", cli_node_name(file->rig, node));
        }
    }
    snw_table_print(&table, out);
}

static void print_resting(const cli_inspection *file, snw_text *out) {
    snw_text_printf(out, "\nNodes that can rest: %u of %u\n", file->detail->resting_count,
                    sinew_rig_node_count(file->rig));
    for (uint32_t i = 0; i < file->detail->resting_count; i++) {
        snw_text_printf(out, "  %u ", file->detail->resting[i]);
        snw_text_terminal(out, cli_node_name(file->rig, file->detail->resting[i]));
        snw_text_char(out, '\n');
    }
}

static void print_graphs(const cli_inspection *file, snw_text *out) {
    for (uint32_t g = 0; sinew_asset_graph(file->asset, g); g++) {
        const sinew_named_graph *named = sinew_asset_graph(file->asset, g);
        snw_text_add(out, g ? "  " : "\nGraphs\n  ");
        snw_text_terminal(out, named->name);
        snw_text_add(out, ": ");
        snw_text_count(out, sinew_graph_describe(named->graph)->node_count, "node");
        snw_text_char(out, '\n');
    }
}

void cli_inspect_text(const cli_inspection *file, snw_text *out) {
    snw_text_terminal(out, file->call->operands[0]);
    snw_text_add(out, ": ");
    snw_text_count(out, sinew_asset_animation_count(file->asset), "animation");
    snw_text_add(out, ", ");
    snw_text_count(out, sinew_rig_node_count(file->rig), "node");
    snw_text_add(out, ", ");
    snw_text_count(out, sinew_asset_skin_count(file->asset), "skin");
    snw_text_char(out, '\n');
    if (file->end_animation > 0) {
        print_animations(file, out);
        print_all_channels(file, out);
    }
    if (file->first_root != SINEW_NONE) {
        print_hierarchy(file, out);
    }
    if (file->humanoid) {
        print_humanoid(file, out);
    }
    if (sinew_asset_skin_count(file->asset) > 0) {
        print_skins(file, out);
    }
    if (sinew_asset_mesh_count(file->asset) > 0) {
        print_meshes(file, out);
    }
    print_morph_targets(file, out);
    print_graphs(file, out);
    if (file->detail) {
        print_resting(file, out);
    }
}
