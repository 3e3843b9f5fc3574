/* What --at and --one-shot do to the player, and before which step. */
#include "play/play.h"

#include "io/text/number.h"

#include <string.h>

const cli_option cli_at_option = {.name = "--at",
                                  .value = "STEP:NAME=VALUE",
                                  .help = "As --set, before that step; `true` sets a trigger.",
                                  .repeats = true};
const cli_option cli_one_shot_option = {.name = "--one-shot",
                                        .value = "STEP:NODE",
                                        .help = "Play a node of the graph once, from that step.",
                                        .repeats = true};
const cli_option cli_fade_option = {
    .name = "--fade", .value = "SECONDS", .help = "The length of a one-shot's fades (default: 0.2)."};

static sinew_status read_cues(cli_call *call, const cli_option *option, cli_script *script) {
    size_t cursor = 0;
    for (const char *word = NULL; (word = cli_next_value(call, option, &cursor));) {
        const char *colon = strchr(word, ':');
        cli_cue *cue = &script->cues[script->cue_count++];
        *cue = (cli_cue){.option = option, .text = colon ? colon + 1 : NULL};
        if (!colon || !snw_parse_unsigned(word, (size_t)(colon - word), &cue->step)) {
            return CLI_WRONG_CALL(call, "%s needs %s, not \"%s\"", option->name, option->value, word);
        }
        if (cue->step >= script->steps) {
            return CLI_WRONG_CALL(call, "%s %s comes after the last step; steps count from 0", option->name,
                                  word);
        }
    }
    return SINEW_OK;
}

static sinew_status apply(cli_call *call, const cli_stage *stage, const cli_script *script,
                          const cli_cue *cue) {
    if (cue->option == &cli_at_option) {
        return cli_stage_set(call, stage, cue->option, cue->text);
    }
    uint32_t node = 0;
    SNW_TRY(cli_stage_find_node(call, stage, cue->text, &node));
    return sinew_player_one_shot(stage->player, node, (sinew_fade){.seconds = script->fade_seconds},
                                 script->fade_seconds, &call->error);
}

sinew_status cli_script_read(cli_call *call, cli_stage *stage, cli_script *script) {
    script->cues = SNW_NEW(&call->arena, cli_cue, call->argument_count);
    script->fade_seconds = 0.2;
    SNW_TRY(snw_arena_status(&call->arena, &call->error));
    SNW_TRY(cli_number(call, &cli_fade_option, &script->fade_seconds));
    SNW_TRY(read_cues(call, &cli_at_option, script));
    SNW_TRY(read_cues(call, &cli_one_shot_option, script));
    /* A rehearsal finds any mistake before the output starts. */
    SNW_TRY(cli_stage_mark(call, stage));
    for (size_t i = 0; i < script->cue_count; i++) {
        SNW_TRY(apply(call, stage, script, &script->cues[i]));
    }
    return cli_stage_rewind(stage, &call->error);
}

sinew_status cli_script_step(cli_call *call, const cli_stage *stage, const cli_script *script,
                             uint64_t step) {
    for (size_t i = 0; i < script->cue_count; i++) {
        SNW_TRY(script->cues[i].step == step ? apply(call, stage, script, &script->cues[i]) : SINEW_OK);
    }
    return sinew_player_advance(stage->player, script->seconds, &call->error);
}
