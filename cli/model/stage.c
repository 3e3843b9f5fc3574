#include "model/stage.h"

#include "io/text/number.h"
#include "runtime/base/nearest.h"
#include "sinew/pack.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

const cli_option cli_graph_option = {.name = "--graph",
                                     .names_input = true,
                                     .alias = "-g",
                                     .value = "G.json",
                                     .help = "Play a blend graph: a file, or the name of one in a pack."};
const cli_option cli_set_option = {.name = "--set",
                                   .value = "NAME=VALUE",
                                   .help = "Set a parameter of the graph, or else a node's weight.",
                                   .repeats = true};

sinew_status cli_stage_check_options(cli_call *call) {
    if (cli_value(call, &cli_set_option) && !cli_value(call, &cli_graph_option)) {
        return CLI_WRONG_CALL(call, "--set needs --graph G.json");
    }
    SNW_TRY(cli_exclude(call, &cli_animation_option, &cli_graph_option));
    return cli_exclude(call, &cli_all_animations_option, &cli_graph_option);
}

sinew_status cli_stage_load(cli_call *call, const sinew_asset *asset, const char *path, cli_stage *stage) {
    /* A name wins, and a word that is no file was meant as one. */
    const sinew_named_graph *named = sinew_asset_graph(asset, sinew_asset_find_graph(asset, path));
    if (named) {
        stage->graph = named->graph;
        return SINEW_OK;
    }
    if (sinew_asset_graph_count(asset) && !strpbrk(path, "./") && access(path, F_OK) != 0) {
        snw_nearest nearest = {.wanted = path};
        for (uint32_t i = 0; i < sinew_asset_graph_count(asset); i++) {
            snw_nearest_offer(&nearest, sinew_asset_graph(asset, i)->name);
        }
        return snw_fail_unknown(&call->error, SINEW_ERROR_ARGUMENT, "graph", &nearest);
    }
    sinew_load_options options = cli_warning_options(call, path);
    options.root = options.root ? options.root : call->pack_folder;
    call->subject = path;
    SNW_TRY(sinew_graph_load_file(asset, path, &options, &stage->loaded, &call->error));
    call->subject = NULL;
    stage->graph = stage->loaded;
    return SINEW_OK;
}

sinew_status cli_stage_build(cli_call *call, const sinew_asset *asset, const sinew_graph_desc *desc,
                             cli_stage *stage) {
    SNW_TRY(sinew_graph_create(sinew_asset_rig(asset), desc, &stage->built, &call->error));
    stage->graph = stage->built;
    return SINEW_OK;
}

static sinew_status set(cli_call *call, const cli_stage *stage, const char *word) {
    const char *equals = strrchr(word, '=');
    double value = 0;
    if (!equals || !snw_parse_double(equals + 1, strlen(equals + 1), &value) || fabs(value) > FLT_MAX) {
        return CLI_WRONG_CALL(call, "--set needs a name and a finite number, as in speed=1.5, not \"%s\"",
                              word);
    }
    char *name = SNW_COPY(&call->arena, char, word, strlen(word) + 1);
    if (!name) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    name[equals - word] = '\0';
    uint32_t index = sinew_graph_find_parameter(stage->graph, name);
    if (index != SINEW_NONE) {
        return sinew_player_set_parameter(stage->player, index, (float)value, &call->error);
    }
    index = sinew_graph_find_node(stage->graph, name);
    if (index != SINEW_NONE) {
        return value < 0
                   ? CLI_WRONG_CALL(call, "--set %s: the weight of \"%s\" cannot be negative", word, name)
                   : sinew_player_set_weight(stage->player, index, (float)value, &call->error);
    }
    const sinew_graph_desc *desc = sinew_graph_describe(stage->graph);
    snw_nearest nearest = {.wanted = name};
    for (const sinew_graph_node *node = desc->nodes; node < desc->nodes + desc->node_count; node++) {
        snw_nearest_offer(&nearest, node->parameter ? node->parameter : node->name);
        snw_nearest_offer(&nearest, node->name);
    }
    cli_unknown(call, "parameter or graph node", name, nearest.best, "`sinew graph` lists them");
    return SINEW_ERROR_ARGUMENT;
}

sinew_status cli_stage_start(cli_call *call, cli_stage *stage) {
    SNW_TRY(sinew_player_create(stage->graph, &stage->player, &call->error));
    size_t cursor = 0;
    for (const char *word = NULL; (word = cli_next_value(call, &cli_set_option, &cursor));) {
        SNW_TRY(set(call, stage, word));
    }
    return SINEW_OK;
}

sinew_status cli_stage_duration(cli_call *call, const cli_stage *stage, double *out) {
    /* The share of a clip that a moment covers tells how long all of it takes. */
    const double moment = 0x1p-40;
    const sinew_graph_desc *desc = sinew_graph_describe(stage->graph);
    SNW_TRY(sinew_player_seek(stage->player, sinew_graph_root(stage->graph), moment, &call->error));
    *out = 0;
    for (uint32_t i = 0; i < desc->node_count; i++) {
        sinew_node_state state;
        SNW_TRY(sinew_player_state(stage->player, i, &state, &call->error));
        const double duration = desc->nodes[i].clip ? sinew_clip_duration(desc->nodes[i].clip) : 0;
        if (state.playing && state.seconds > 0 && state.seconds < duration) {
            *out = fmax(*out, duration * moment / state.seconds);
        }
    }
    return SINEW_OK;
}

void cli_stage_free(cli_stage *stage) {
    sinew_player_destroy(stage->player);
    sinew_graph_destroy(stage->built);
    sinew_graph_destroy(stage->loaded);
}
