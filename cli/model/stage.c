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
                                   .help = "Set a parameter, a node's weight, or an IK node's goal X,Y,Z.",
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

static sinew_status fail_unknown(cli_call *call, const cli_stage *stage, const char *name,
                                 bool has_parameters) {
    const sinew_graph_desc *desc = sinew_graph_describe(stage->graph);
    snw_nearest nearest = {.wanted = name};
    for (uint32_t i = 0; has_parameters && i < desc->parameter_count; i++) {
        snw_nearest_offer(&nearest, desc->parameters[i].name);
    }
    for (uint32_t i = 0; i < desc->node_count; i++) {
        snw_nearest_offer(&nearest, desc->nodes[i].name);
    }
    cli_unknown(call, has_parameters ? "parameter or graph node" : "graph node", name, nearest.best,
                "`sinew graph` lists them");
    return SINEW_ERROR_ARGUMENT;
}

sinew_status cli_stage_find_node(cli_call *call, const cli_stage *stage, const char *name, uint32_t *out) {
    *out = sinew_graph_find_node(stage->graph, name);
    return *out == SINEW_NONE ? fail_unknown(call, stage, name, false) : SINEW_OK;
}

/* Up to six, between commas; `true` and `false` are 1 and 0. The count is 0 if there is anything else. */
static size_t parse_numbers(const char *text, float numbers[6]) {
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        numbers[0] = *text == 't' ? 1 : 0;
        return 1;
    }
    for (size_t count = 0; count < 6; text += strcspn(text, ",") + 1) {
        double value = 0;
        if (!snw_parse_double(text, strcspn(text, ","), &value) || fabs(value) > FLT_MAX) {
            break;
        }
        numbers[count++] = (float)value;
        if (!strchr(text, ',')) {
            return count;
        }
    }
    return 0;
}

sinew_status cli_stage_set(cli_call *call, const cli_stage *stage, const cli_option *option,
                           const char *word) {
    const char *equals = strrchr(word, '=');
    char *name = SNW_COPY(&call->arena, char, word, strlen(word) + 1);
    if (!name) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    name[equals ? equals - word : 0] = '\0';
    const uint32_t parameter = sinew_graph_find_parameter(stage->graph, name);
    const uint32_t node = sinew_graph_find_node(stage->graph, name);
    float numbers[6] = {0};
    const size_t count = equals ? parse_numbers(equals + 1, numbers) : 0;
    if (count && count % 3 == 0 && node != SINEW_NONE &&
        sinew_graph_describe(stage->graph)->nodes[node].joint_count) {
        const sinew_goal goal = {{numbers[0], numbers[1], numbers[2]}, {numbers[3], numbers[4], numbers[5]}};
        return sinew_player_set_goals(stage->player, node, &goal, 1, 1, &call->error);
    }
    if (count != 1) {
        return CLI_WRONG_CALL(call, "%s needs a name and a finite number, as in speed=1.5, not \"%s\"",
                              option->name, word);
    }
    if (parameter != SINEW_NONE) {
        return sinew_player_set_parameter(stage->player, parameter, numbers[0], &call->error);
    }
    if (node == SINEW_NONE) {
        return fail_unknown(call, stage, name, true);
    }
    return numbers[0] < 0 ? CLI_WRONG_CALL(call, "%s %s: the weight of \"%s\" cannot be negative",
                                           option->name, word, name)
                          : sinew_player_set_weight(stage->player, node, numbers[0], &call->error);
}

sinew_status cli_stage_start(cli_call *call, cli_stage *stage) {
    SNW_TRY(sinew_player_create(stage->graph, &stage->player, &call->error));
    size_t cursor = 0;
    for (const char *word = NULL; (word = cli_next_value(call, &cli_set_option, &cursor));) {
        SNW_TRY(cli_stage_set(call, stage, &cli_set_option, word));
    }
    return cli_stage_mark(call, stage);
}

sinew_status cli_stage_mark(cli_call *call, cli_stage *stage) {
    const size_t capacity = sinew_graph_snapshot_size(stage->graph);
    stage->start = stage->start ? stage->start : snw_arena_uninitialised(&call->arena, capacity, 1);
    SNW_TRY(snw_arena_status(&call->arena, &call->error));
    return sinew_player_save(stage->player, stage->start, capacity, &stage->start_size, &call->error);
}

sinew_status cli_stage_rewind(const cli_stage *stage, sinew_error *error) {
    return sinew_player_restore(stage->player, stage->start, stage->start_size, error);
}

sinew_status cli_stage_go_to(const cli_stage *stage, double seconds, sinew_error *error) {
    const sinew_graph_desc *desc = sinew_graph_describe(stage->graph);
    for (uint32_t i = 0; i < desc->node_count; i++) {
        if (desc->nodes[i].transition_count) {
            SNW_TRY(cli_stage_rewind(stage, error));
            return sinew_player_advance(stage->player, fmax(0, seconds), error);
        }
    }
    return sinew_player_seek(stage->player, sinew_graph_root(stage->graph), seconds, error);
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
        const float *range = desc->nodes[i].range;
        const double duration =
            range[1] > 0 ? (double)range[1] - range[0] : sinew_clip_duration(desc->nodes[i].clip);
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
