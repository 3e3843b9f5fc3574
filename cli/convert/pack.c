/* sinew pack: writes a model and its graphs as one block that the runtime opens by itself. */
#include "sinew/pack.h"
#include "convert/compress.h"
#include "io/text/escape.h"
#include "model/stage.h"
#include "runtime/base/map.h"
#include "shell/verbs.h"

#include <string.h>

static const cli_option animation_option = {.name = "--animation",
                                            .alias = "-a",
                                            .value = "A",
                                            .help =
                                                "Keep only these animations, and those that a graph plays.",
                                            .repeats = true};
static const cli_option graph_option = {.name = "--graph",
                                        .names_input = true,
                                        .alias = "-g",
                                        .value = "G.json",
                                        .help = "Add a blend graph, named as its file is, less the ending.",
                                        .repeats = true};
static const cli_option no_meshes_option = {.name = "--no-meshes", .help = "Leave out the meshes."};
static const cli_option no_images_option = {.name = "--no-images",
                                            .help = "Leave out the materials' images."};
static const cli_option tolerance_option = {.name = "--tolerance",
                                            .value = "METRES",
                                            .help = "Compress the clips, so that no point moves farther than "
                                                    "this in the world (default: keep them exact)."};

enum {
    FORMAT_TEXT,
    FORMAT_JSON
};

typedef struct packing {
    cli_call *call;
    const sinew_asset *asset;
    sinew_pack_contents contents;
    cli_packed_clips clips;
    cli_stage *stages; /* One for each --graph. */
    size_t stage_count;
    snw_text *out;
    uint64_t size;
} packing;

static const char *stem_of(snw_arena *arena, const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *dot = strrchr(name, '.');
    const size_t size = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    char *stem = SNW_COPY(arena, char, name, size + 1);
    if (stem) {
        stem[size] = '\0';
    }
    return stem;
}

/* Those that are given, and then those of the input that they do not replace. */
static sinew_status gather_graphs(packing *pack) {
    cli_call *call = pack->call;
    const uint32_t own = sinew_asset_graph_count(pack->asset);
    sinew_named_graph *graphs = SNW_NEW(&call->arena, sinew_named_graph, own + call->argument_count);
    pack->stages = SNW_NEW(&call->arena, cli_stage, call->argument_count);
    if (!graphs || !pack->stages) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    snw_map names = {0};
    uint32_t count = 0;
    size_t cursor = 0;
    for (const char *path = NULL; (path = cli_next_value(call, &graph_option, &cursor)); count++) {
        cli_stage *stage = &pack->stages[pack->stage_count++];
        SNW_TRY(cli_stage_load(call, pack->asset, path, stage));
        const char *name = stem_of(&call->arena, path);
        if (!name) {
            return SNW_OUT_OF_MEMORY(&call->error);
        }
        graphs[count] = (sinew_named_graph){.name = name, .graph = stage->graph};
        snw_map_add(&names, &call->arena, name, strlen(name), count);
    }
    for (uint32_t i = 0; i < own; i++) {
        const sinew_named_graph *named = sinew_asset_graph(pack->asset, i);
        if (snw_map_find(&names, named->name, strlen(named->name)) == SINEW_NONE) {
            graphs[count++] = *named;
        }
    }
    pack->contents.graphs = graphs;
    pack->contents.graph_count = count;
    return snw_arena_status(&call->arena, &call->error);
}

/* They keep the file's order. */
static sinew_status choose_animations(packing *pack) {
    cli_call *call = pack->call;
    const uint32_t count = sinew_asset_animation_count(pack->asset);
    uint32_t *kept = SNW_NEW(&call->arena, uint32_t, count);
    bool *is_named = SNW_NEW(&call->arena, bool, count);
    if (!kept || !is_named) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    size_t cursor = 0;
    for (const char *word = NULL; (word = cli_next_value(call, &animation_option, &cursor));) {
        uint32_t animation = 0;
        SNW_TRY(cli_find_animation(call, pack->asset, word, &animation));
        is_named[animation] = true;
    }
    snw_map played = {0};
    for (uint32_t g = 0; g < pack->contents.graph_count; g++) {
        const sinew_graph_desc *desc = sinew_graph_describe(pack->contents.graphs[g].graph);
        for (uint32_t i = 0; i < desc->node_count; i++) {
            snw_map_add(&played, &call->arena, &desc->nodes[i].clip, sizeof(void *), 0);
        }
    }
    const bool keeps_all = !cli_value(call, &animation_option);
    for (uint32_t i = 0; i < count; i++) {
        const sinew_clip *clip = sinew_asset_animation(pack->asset, i)->clip;
        if (keeps_all || is_named[i] || (clip && snw_map_find(&played, &clip, sizeof(void *)) == 0)) {
            kept[pack->contents.animation_count++] = i;
        }
    }
    pack->contents.animations = kept;
    return snw_arena_status(&call->arena, &call->error);
}

static bool write_counted(void *user, const char *bytes, size_t size) {
    packing *pack = user;
    pack->size += size;
    snw_text_bytes(pack->out, bytes, size); /* A failure sticks, and closing the output reports it. */
    return true;
}

static void summarise(const packing *pack, const char *path) {
    snw_text *out = pack->out;
    const uint32_t meshes = pack->contents.skip_meshes ? 0 : sinew_asset_mesh_count(pack->asset);
    if (pack->clips.tolerance > 0 && pack->clips.count) {
        cli_print_clips(out, &pack->clips);
    }
    snw_text_add(out, "Wrote ");
    snw_text_terminal(out, path);
    snw_text_add(out, ": ");
    snw_text_count(out, pack->contents.animation_count, "animation");
    snw_text_add(out, ", ");
    snw_text_count(out, pack->contents.graph_count, "graph");
    snw_text_printf(out, " and %u %s in ", meshes, meshes == 1 ? "mesh" : "meshes");
    snw_text_count(out, pack->size, "byte");
    snw_text_add(out, ".\n");
}

static void summarise_as_json(const packing *pack) {
    snw_emitter json = snw_emitter_make(pack->out, 2);
    snw_emit_object(&json, NULL);
    snw_emit_integer(&json, "version", 1);
    snw_emit_integer(&json, "bytes", (int64_t)pack->size);
    cli_emit_clips(&json, &pack->clips);
    snw_emit_end(&json);
}

static sinew_status write_pack(packing *pack) {
    cli_call *call = pack->call;
    const char *path = cli_value(call, &cli_output_option);
    if (!path) {
        return CLI_WRONG_CALL(call, "pack needs -o OUT.sinew");
    }
    if (call->format == FORMAT_JSON && !cli_output_path(call)) {
        return CLI_WRONG_CALL(call,
                              "the pack and its summary cannot both go to standard output; give -o a file");
    }
    SNW_TRY(cli_positive_number(call, &tolerance_option, &pack->clips.tolerance));
    pack->contents.skip_meshes = cli_value(call, &no_meshes_option) != NULL;
    pack->contents.skip_images = cli_value(call, &no_images_option) != NULL;
    sinew_load_options load = cli_warning_options(call, call->operands[0]);
    load.skip_meshes = pack->contents.skip_meshes && !(pack->clips.tolerance > 0);
    load.skip_images = pack->contents.skip_meshes || pack->contents.skip_images;
    SNW_TRY(cli_load_with(call, call->operands[0], &load, &pack->asset));
    pack->clips.path = call->operands[0];
    pack->clips.asset = pack->asset;
    SNW_TRY(gather_graphs(pack));
    SNW_TRY(choose_animations(pack));
    SNW_TRY(cli_open_output(call, &pack->out));
    SNW_TRY(cli_prepare_clips(call, &pack->clips, &pack->contents));
    SNW_TRY(sinew_pack_save(pack->asset, &pack->contents, (sinew_writer){write_counted, pack}, &call->error));
    if (strcmp(path, "-") != 0) {
        SNW_TRY(cli_open_summary(call, &pack->out));
        if (call->format == FORMAT_JSON) {
            summarise_as_json(pack);
        } else {
            summarise(pack, path);
        }
    }
    return SINEW_OK;
}

static sinew_status run(cli_call *call) {
    packing pack = {.call = call};
    const sinew_status status = write_pack(&pack);
    cli_free_clips(&pack.clips);
    for (size_t i = 0; i < pack.stage_count; i++) {
        cli_stage_free(&pack.stages[i]);
    }
    return status;
}

const cli_verb cli_pack_verb = {
    .name = "pack",
    .summary = "Write a model and its graphs as a pack, which needs no glTF loader",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Writes the hierarchy, clips, events, skins, meshes and images, and any graphs, to the pack that -o "
        "names. "
        "It loses nothing unless --tolerance is given, which compresses the clips and lists the bytes and "
        "the error of each. "
        "The runtime library opens it by itself, and so do inspect, sample, play, deform, graph, diff, pack "
        "and bench.",
    .example = "sinew pack hero.glb --graph moves.json --tolerance 0.001 -o hero.sinew",
    .options = (const cli_option *const[]){&graph_option, &animation_option, &no_meshes_option,
                                           &no_images_option, &tolerance_option, NULL},
    .formats = (const cli_format[]){{"text", ""}, {"json", ""}, {0}},
    .loads = true,
    .run = run,
};
