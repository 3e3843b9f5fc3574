/* sinew graph: checks a graph file against a model, and prints it as JSON or for Graphviz. */
#include "model/stage.h"
#include "shell/verbs.h"

enum {
    FORMAT_JSON,
    FORMAT_DOT
};

static sinew_status print_graph(cli_call *call, cli_stage *stage) {
    if (call->format == FORMAT_JSON && cli_value(call, &cli_set_option)) {
        return CLI_WRONG_CALL(call, "--set changes only the drawing, so it needs --format dot");
    }
    const sinew_asset *asset = NULL;
    snw_text *out = NULL;
    SNW_TRY(cli_load_clips(call, call->operands[0], &asset));
    SNW_TRY(cli_stage_load(call, asset, call->operands[1], stage));
    SNW_TRY(cli_stage_start(call, stage));
    SNW_TRY(cli_open_output(call, &out));
    const sinew_writer writer = cli_writer(out);
    return call->format == FORMAT_DOT
               ? sinew_graph_write_dot(stage->graph, stage->player, writer, &call->error)
               : sinew_graph_save(stage->graph, asset, writer, &call->error);
}

static sinew_status run(cli_call *call) {
    cli_stage stage = {0};
    const sinew_status status = print_graph(call, &stage);
    cli_stage_free(&stage);
    return status;
}

const cli_verb cli_graph_verb = {
    .name = "graph",
    .summary = "Check a blend graph, and print it as JSON or for Graphviz",
    .operands = "FILE G.json",
    .least_operands = 2,
    .most_operands = 2,
    .description =
        "Loads a graph against a model. The JSON is the graph in normal form: names where they are unique, "
        "and no defaults. The drawing shows each node's weight and its share of the pose.",
    .example = "sinew graph hero.glb moves.json --set speed=2 --format dot | dot -Tsvg -o moves.svg",
    .options = (const cli_option *const[]){&cli_set_option, NULL},
    .formats = (const cli_format[]){{"json", ".json"}, {"dot", ".dot"}, {0}},
    .loads = true,
    .run = run,
};
