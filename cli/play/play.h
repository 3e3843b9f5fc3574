/* What `play` runs, and the report of it. */
#ifndef CLI_PLAY_H
#define CLI_PLAY_H

#include "model/stage.h"

enum {
    CLI_PLAY_TEXT,
    CLI_PLAY_JSON
};

/* Advances the player, and writes each event as it fires; then the clips' states and the root motion. */
sinew_status cli_play_steps(cli_call *call, const cli_stage *stage, double seconds, uint64_t steps);

#endif
