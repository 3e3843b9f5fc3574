/* The pose after each step of `play`: its hash, and its listing with the machines' states. */
#ifndef CLI_TRACE_H
#define CLI_TRACE_H

#include "model/stage.h"
#include "sample/frame.h"

typedef struct cli_trace {
    const cli_stage *stage;
    cli_frame frame; /* The caller destroys its pose. */
    sinew_scratch scratch;
    uint64_t hash; /* Of every pose and world matrix so far. */
} cli_trace;

sinew_status cli_trace_start(cli_call *call, const cli_stage *stage, cli_trace *trace);
sinew_status cli_trace_evaluate(cli_trace *trace, sinew_error *error);

void cli_trace_json(const cli_trace *trace, uint64_t step, snw_emitter *json);
void cli_trace_text(const cli_trace *trace, uint64_t step, snw_text *out);

#endif
