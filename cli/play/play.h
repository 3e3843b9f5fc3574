/* What `play` runs, and the report of it. */
#ifndef CLI_PLAY_H
#define CLI_PLAY_H

#include "model/stage.h"

enum {
    CLI_PLAY_TEXT,
    CLI_PLAY_JSON
};

extern const cli_option cli_at_option, cli_one_shot_option, cli_fade_option, cli_trace_option;

/* One --at or --one-shot. */
typedef struct cli_cue {
    uint64_t step;
    const cli_option *option;
    const char *text; /* After the colon. */
} cli_cue;

typedef struct cli_script {
    uint64_t steps;
    double seconds; /* Of one step. */
    double fade_seconds;
    cli_cue *cues;
    size_t cue_count;
} cli_script;

/* Adds the cues to a script that has its steps, and marks the stage's start. */
sinew_status cli_script_read(cli_call *call, cli_stage *stage, cli_script *script);

/* Applies that step's cues, and advances. */
sinew_status cli_script_step(cli_call *call, const cli_stage *stage, const cli_script *script, uint64_t step);

/* Advances the player, and writes each event as it fires; then the clips' states and the root motion. */
sinew_status cli_play_steps(cli_call *call, const cli_stage *stage, const cli_script *script);

#endif
