/* What the verbs that write a glTF share. */
#ifndef CLI_MODEL_OUTPUT_H
#define CLI_MODEL_OUTPUT_H

#include "shell/command.h"
#include "sinew/edit.h"

/* Checks that -o names a glTF, and that the operand is no pack, and opens the output. `json` tells which form
 * its ending asks for. */
sinew_status cli_open_model_output(cli_call *call, bool *json, sinew_writer *writer);

/* Commits the output, and prints the changes. */
sinew_status cli_tell_of_edit(cli_call *call, const sinew_edit *edit, snw_text **out);

/* The values of an option that repeats. Check the arena of the call afterwards. */
sinew_animation_list cli_list_of(cli_call *call, const cli_option *option);

#endif
