#include "convert/model_output.h"

#include "io/text/escape.h"

#include <string.h>

sinew_animation_list cli_list_of(cli_call *call, const cli_option *option) {
    const char **names = (const char **)snw_arena_zeroed(&call->arena, call->argument_count, sizeof *names);
    sinew_animation_list list = {names, 0};
    size_t cursor = 0;
    for (const char *name; names && (name = cli_next_value(call, option, &cursor));) {
        names[list.count++] = name;
    }
    return list;
}

sinew_status cli_open_model_output(cli_call *call, bool *json, sinew_writer *writer) {
    const char *path = cli_value(call, &cli_output_option);
    const char *ending = path && strrchr(path, '.') ? strrchr(path, '.') : "";
    *json = snw_same_word(ending, ".gltf");
    if (!cli_is_model_ending(ending)) {
        return CLI_WRONG_CALL(call, "%s needs -o with a path that ends in .glb or .gltf", call->verb->name);
    }
    snw_text *out = NULL;
    SNW_TRY(cli_open_output(call, &out));
    *writer = cli_writer(out);
    call->subject = call->operands[0];
    return cli_refuse_pack(call->operands[0], &call->error);
}

sinew_status cli_tell_of_edit(cli_call *call, const sinew_edit *edit, snw_text **out) {
    call->subject = NULL;
    SNW_TRY(cli_open_summary(call, out));
    snw_text_add(*out, "Wrote ");
    snw_text_terminal(*out, cli_value(call, &cli_output_option));
    snw_text_add(*out, edit->change_count ? ".\n" : ", with no change.\n");
    for (uint32_t i = 0; i < edit->change_count; i++) {
        const sinew_change *change = &edit->changes[i];
        snw_text_printf(*out, "  %s%s", change->code ? change->code : "", change->code ? ": " : "");
        snw_text_terminal(*out, change->message);
        snw_text_char(*out, '\n');
    }
    return SINEW_OK;
}
