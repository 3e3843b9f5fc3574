/* A graph with one player, for the verbs that play one. */
#ifndef CLI_STAGE_H
#define CLI_STAGE_H

#include "model/choose.h"
#include "sinew/graph_file.h"

extern const cli_option cli_graph_option, cli_set_option;

typedef struct cli_stage { /* Start from {0}, and free it whatever happens. */
    sinew_graph *loaded;
    sinew_graph *built;       /* It may borrow the clips of `loaded`. */
    const sinew_graph *graph; /* The one that plays. */
    sinew_player *player;
    void *start; /* A snapshot. */
    size_t start_size;
} cli_stage;

/* Refuses the options that do not go with --graph, or need it. */
sinew_status cli_stage_check_options(cli_call *call);

/* Each gives the stage its graph. */
sinew_status cli_stage_load(cli_call *call, const sinew_asset *asset, const char *path, cli_stage *stage);
sinew_status cli_stage_build(cli_call *call, const sinew_asset *asset, const sinew_graph_desc *desc,
                             cli_stage *stage);

/* Makes the player, and applies each --set. */
sinew_status cli_stage_start(cli_call *call, cli_stage *stage);

/* NAME=VALUE, from `option`: a parameter, an IK node's goal, or a node's weight. */
sinew_status cli_stage_set(cli_call *call, const cli_stage *stage, const cli_option *option,
                           const char *word);

sinew_status cli_stage_find_node(cli_call *call, const cli_stage *stage, const char *name, uint32_t *out);

/* Takes the player's present state as the start, and goes back to it. Starting the stage marks it too. */
sinew_status cli_stage_mark(cli_call *call, cli_stage *stage);
sinew_status cli_stage_rewind(const cli_stage *stage, sinew_error *error);

/* Seeks. A graph with a machine is played from its start instead, so that its transitions are taken. */
sinew_status cli_stage_go_to(const cli_stage *stage, double seconds, sinew_error *error);

/* The time at which the last clip ends, a sync group lasting its mean duration. It moves the player. */
sinew_status cli_stage_duration(cli_call *call, const cli_stage *stage, double *out);

void cli_stage_free(cli_stage *stage);

#endif
