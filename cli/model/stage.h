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
} cli_stage;

/* Refuses the options that do not go with --graph, or need it. */
sinew_status cli_stage_check_options(cli_call *call);

/* Each gives the stage its graph. */
sinew_status cli_stage_load(cli_call *call, const sinew_asset *asset, const char *path, cli_stage *stage);
sinew_status cli_stage_build(cli_call *call, const sinew_asset *asset, const sinew_graph_desc *desc,
                             cli_stage *stage);

/* Makes the player, and applies each --set. */
sinew_status cli_stage_start(cli_call *call, cli_stage *stage);

/* The time at which the last clip ends, a sync group lasting its mean duration. It moves the player. */
sinew_status cli_stage_duration(cli_call *call, const cli_stage *stage, double *out);

void cli_stage_free(cli_stage *stage);

#endif
